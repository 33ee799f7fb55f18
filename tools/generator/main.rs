//! `./x fuzz programs`: checks many generated programs, and keeps those that fail.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use clap::Parser;
use hlslc_generator::{Checker, Family};

/// Compiles generated programs at -Od and -O3, runs them, and compares with the values that they must give.
#[derive(Parser)]
#[command(bin_name = "./x fuzz programs")]
struct Arguments {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to check
    #[arg(long, default_value_t = 20_000)]
    count: u64,
    /// Make only this kind of program
    #[arg(long, value_enum)]
    only: Option<Family>,
    /// Stop after this many have failed
    #[arg(long, default_value_t = 5)]
    failures: u64,
    /// Keep failing programs as they are
    #[arg(long)]
    no_shrink: bool,
    /// Where failing programs are written
    #[arg(long, default_value = "target/findings")]
    out: PathBuf,
    /// The number of threads [default: all cores]
    #[arg(short)]
    jobs: Option<NonZeroUsize>,
    /// The compiler to check
    #[arg(long, env = "HLSLC")]
    compiler: PathBuf,
    /// A further argument for it, as in --with=-Gis
    #[arg(long, value_name = "ARGUMENT")]
    with: Vec<String>,
    /// The folder of Microsoft's dxv, which must then accept every container
    #[arg(long, env = "DXC_BIN")]
    dxc_bin: Option<PathBuf>,
}

fn main() -> std::io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let checker = Checker {
        compiler: arguments.compiler,
        arguments: arguments.with,
        validator: arguments.dxc_bin.map(|folder| folder.join("dxv")),
        shrinks: !arguments.no_shrink,
    };
    std::fs::create_dir_all(&arguments.out)?;
    let [next, passed, failed] = [arguments.seed, 0, 0].map(AtomicU64::new);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for seed in seeds
            .take_while(|seed| seed - arguments.seed < arguments.count && failed.load(Relaxed) < arguments.failures)
        {
            let Some(finding) = checker.check(arguments.only.unwrap_or(Family::of(seed)), seed) else {
                passed.fetch_add(1, Relaxed);
                continue;
            };
            failed.fetch_add(1, Relaxed);
            let path = arguments.out.join(format!("{seed}.hlsl"));
            std::fs::write(&path, finding.to_string())?;
            println!("{} ({})", finding.summary(), path.display());
        }
        std::io::Result::Ok(())
    };
    let jobs = arguments.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker has reported its panic"))
    })?;
    let passed = passed.into_inner();
    let failed = failed.into_inner();
    println!("{passed} passed, {failed} failed");
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
