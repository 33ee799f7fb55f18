//! One process a job, with each compiler in turn.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use dxil::container::{Container, Part};
use hlslc_jobs::Job;

use crate::process::{Bench, Cost, compile, run};

/// What one compiler made of a job.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub cost: Cost,
    pub instructions: f64,
}

pub struct Timed<'j> {
    pub job: &'j Job,
    pub ours: Outcome,
    pub theirs: Outcome,
    /// The seconds of each of our stages, in order.
    pub stages: Vec<(String, f64)>,
}

impl Timed<'_> {
    pub fn speed_up(&self) -> f64 {
        self.theirs.cost.seconds / self.ours.cost.seconds
    }
}

/// Leaves out, and names, the jobs that either compiler fails.
pub fn measure<'j>(bench: &Bench, jobs: &'j [Job]) -> Result<Vec<Timed<'j>>> {
    let mut finished = vec![];
    for (job, done) in jobs.iter().zip(1..) {
        match runs(bench, job, done).with_context(|| format!("in job {}", job.id))? {
            [Some(ours), Some(theirs)] => finished.push((job, ours, theirs, stages(bench, job)?)),
            [ours, _] => {
                eprintln!("{}: left out, since {} fails", job.id, if ours.is_some() { "dxc" } else { "hlslc" })
            }
        }
        if done % 100 == 0 {
            eprintln!("{done} of {} jobs", jobs.len());
        }
    }
    // Only now, since a child's peak of memory counts as no less than this process's.
    let count = |(job, ours, theirs, stages)| Ok(Timed { job, ours: outcome(ours)?, theirs: outcome(theirs)?, stages });
    finished.into_iter().map(count).collect()
}

/// A compile that succeeded, and a copy of its output.
struct Run {
    cost: Cost,
    output: PathBuf,
}

/// Ours and dxc's.
fn runs(bench: &Bench, job: &Job, number: usize) -> Result<[Option<Run>; 2]> {
    let [our_file, their_file] = ["ours.dxil", "theirs.dxil"].map(|name| bench.file(name));
    let time = |compiler, output| run(&mut compile(compiler, job, output));
    let [ours, theirs] = bench.fastest([&|| time(&bench.ours, &our_file), &|| time(&bench.theirs, &their_file)])?;
    let keep = |cost: Option<Cost>, file: &Path| {
        let output = file.with_extension(number.to_string());
        cost.map(|cost| fs::copy(file, &output).map(|_| Run { cost, output })).transpose()
    };
    Ok([keep(ours, &our_file)?, keep(theirs, &their_file)?])
}

fn outcome(Run { cost, output }: Run) -> Result<Outcome> {
    let module = Container::parse(&fs::read(output)?)?.module(Part::PROGRAM)?;
    let instructions: usize = module.definitions().map(|(_, function)| function.iter().count()).sum();
    Ok(Outcome { cost, instructions: instructions.max(1) as f64 })
}

fn stages(bench: &Bench, job: &Job) -> Result<Vec<(String, f64)>> {
    let start = Instant::now();
    let output = compile(&bench.ours, job, &bench.file("ours.dxil")).arg("--time-passes").output()?;
    let whole = start.elapsed().as_secs_f64();
    let mut stages: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().filter_map(stage_time).collect();
    stages.push(("start, files and exit".to_owned(), whole - stages.iter().map(|(_, seconds)| seconds).sum::<f64>()));
    Ok(stages)
}

/// Reads a line of `--time-passes`, unless it is indented: those are the passes within a stage.
fn stage_time(line: &str) -> Option<(String, f64)> {
    let (milliseconds, name) = line.split_once(" ms  ").filter(|(_, name)| !name.starts_with(' '))?;
    Some((name.to_owned(), milliseconds.trim().parse::<f64>().ok()? / 1e3))
}

#[test]
fn only_whole_stages_are_timed() {
    assert_eq!(stage_time("  2500.000 ms  check"), Some(("check".to_owned(), 2.5)));
    assert_eq!(stage_time("     0.196 ms    early-cse"), None);
}
