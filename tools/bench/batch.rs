//! Whole builds: `hlslc build --jobs` beside two dxc processes at a time.

use std::sync::Mutex;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result};
use hlslc_jobs::Job;

use crate::process::{Bench, Cost, compile, run};

/// The seconds of each kind of build.
pub struct Builds {
    pub theirs: f64,
    pub one_thread: f64,
    pub two_threads: f64,
    pub unchanged: f64,
}

pub fn measure(bench: &Bench, jobs: &[&Job]) -> Result<Builds> {
    let list = bench.file("jobs.jsonl");
    let folder = bench.file("build");
    fs::write(&list, jobs.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?.join("\n"))?;
    let build = |threads: &str| {
        run(hlslc_jobs::command(&bench.ours)
            .args(["build", "-j", threads, "--jobs"])
            .arg(&list)
            .arg("--out")
            .arg(&folder))
    };
    let cold = |threads| {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        build(threads)
    };
    let seconds = |cost: Option<Cost>| cost.map(|cost| cost.seconds).context("`hlslc build` fails");
    eprintln!("whole builds");
    let theirs = || two_at_a_time(bench, jobs).map(|seconds| Some(Cost { seconds, bytes: 0.0 }));
    let [one_thread, two_threads, unchanged, theirs] =
        bench.fastest([&|| cold("1"), &|| cold("2"), &|| build("2"), &theirs])?.map(seconds);
    Ok(Builds { one_thread: one_thread?, two_threads: two_threads?, unchanged: unchanged?, theirs: theirs? })
}

fn two_at_a_time(bench: &Bench, jobs: &[&Job]) -> Result<f64> {
    let waiting = Mutex::new(jobs.iter());
    let start = Instant::now();
    let work = |output: &str| {
        let mut turns = std::iter::from_fn(|| waiting.lock().ok()?.next());
        turns.try_for_each(|job| run(&mut compile(&bench.theirs, job, &bench.file(output))).map(drop))
    };
    thread::scope(|scope| {
        let other = scope.spawn(|| work("second.dxil"));
        work("first.dxil").and(other.join().expect("a worker does not panic"))
    })?;
    Ok(start.elapsed().as_secs_f64())
}
