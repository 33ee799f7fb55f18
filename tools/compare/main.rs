//! `./x compare`: checks the compiler on lists of real compile jobs. See docs/trust.md.

mod compile;
mod determinism;
mod judge;
mod plant;
mod search;
#[cfg(test)]
mod tests;
mod truncation;
mod values;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use hlslc_jobs::{Job, read_list};
use regex_lite::Regex;

const COMPILE_LIMIT: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, ValueEnum)]
enum Check {
    /// Execute our output and DXC's, and compare the results
    Values,
    /// Spoil one instruction of each job, and count how often `values` notices
    Planted,
    /// Cut each input at 20 places, and look for crashes and hangs
    Truncation,
    /// Build alone, in batches on one and many threads, and in --copy, and compare the bytes
    Determinism,
}

/// Checks hlslc on lists of compile jobs
#[derive(Parser)]
#[command(name = "./x compare")]
struct Options {
    /// Files with one job a line: {"id": …, "repo": "owner/name", "args": […]}
    #[arg(required = true)]
    lists: Vec<PathBuf>,
    /// The folder that holds each repository as owner+name
    #[arg(long)]
    sources: PathBuf,
    /// A copy of the sources at another path, for `--check determinism`
    #[arg(long, value_name = "FOLDER")]
    copy: Option<PathBuf>,
    /// What to check
    #[arg(long, value_enum, default_value = "values")]
    check: Check,
    /// The compiler to check
    #[arg(long, env = "HLSLC")]
    compiler: PathBuf,
    /// A further argument for the compiler to check, as in --with=-Od
    #[arg(long, value_name = "ARGUMENT")]
    with: Vec<String>,
    /// Microsoft's compiler
    #[arg(long, default_value = "dxc")]
    dxc: PathBuf,
    /// Keep DXC's containers here for later runs; empty it when DXC, the jobs or the sources change
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// The most sets of inputs that are tried on a job
    #[arg(long, default_value_t = 100)]
    rounds: u64,
    /// Take only the jobs whose ID and arguments match
    #[arg(long, value_name = "REGEX")]
    filter: Option<Regex>,
    /// Take only every Nth job
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Print a line for every job, not only for failures
    #[arg(long, short)]
    verbose: bool,
}

/// Counts the results by their labels.
#[derive(Default)]
struct Report {
    verbose: bool,
    counts: BTreeMap<&'static str, usize>,
    failed: bool,
}

impl Report {
    fn note(&mut self, label: &'static str, job: &Job, detail: &str) {
        *self.counts.entry(label).or_default() += 1;
        if self.verbose {
            println!("{label:12} {}  {detail}", job.id);
        }
    }

    fn fail(&mut self, label: &'static str, job: &Job, detail: &str) {
        *self.counts.entry(label).or_default() += 1;
        self.failed = true;
        println!("{label:12} {}  {detail}", job.id);
    }
}

fn run(options: Options) -> io::Result<bool> {
    let lists: Vec<Vec<Job>> = options.lists.iter().map(|list| read_list(list)).collect::<Result<_, _>>()?;
    let is_wanted = |job: &Job| {
        options.filter.as_ref().is_none_or(|filter| filter.is_match(&format!("{} {}", job.id, job.args.join(" "))))
    };
    let jobs: Vec<Job> = lists.into_iter().flatten().filter(is_wanted).step_by(options.every.get()).collect();
    if jobs.is_empty() {
        return Err(io::Error::other("no job was selected"));
    }
    let mut report = Report { verbose: options.verbose, ..Report::default() };
    let check = match options.check {
        Check::Values => values::compare,
        Check::Planted => values::plant,
        Check::Truncation => truncation::check,
        Check::Determinism => determinism::check,
    };
    check(&jobs, &options, &mut report)?;
    let counts: Vec<String> = report.counts.iter().map(|(label, count)| format!("{count} {label}")).collect();
    println!("{} jobs: {}", jobs.len(), counts.join(", "));
    Ok(!report.failed)
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
