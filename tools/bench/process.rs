//! Runs a compiler and measures what that costs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use hlslc_jobs::Job;
use tempfile::TempDir;
use wait4::Wait4;

pub struct Bench {
    pub ours: PathBuf,
    pub theirs: PathBuf,
    pub repeats: u32,
    /// The folder for all outputs.
    pub scratch: TempDir,
}

#[derive(Clone, Copy)]
pub struct Cost {
    /// From the start of the process to its end, by the clock.
    pub seconds: f64,
    /// The peak of resident memory.
    pub bytes: f64,
}

impl Cost {
    pub fn least(self, other: Self) -> Self {
        Self { seconds: self.seconds.min(other.seconds), bytes: self.bytes.min(other.bytes) }
    }
}

impl Bench {
    pub fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The least that each of some runs costs when repeated; `None` for one that fails. They take turns, so that a
    /// drift in the machine's speed reaches them all.
    pub fn fastest<const N: usize>(&self, runs: [&dyn Fn() -> Result<Option<Cost>>; N]) -> Result<[Option<Cost>; N]> {
        let mut least = [Some(Cost { seconds: f64::INFINITY, bytes: f64::INFINITY }); N];
        for _ in 0..self.repeats {
            for (least, run) in least.iter_mut().zip(runs) {
                *least = least.zip(run()?).map(|(least, cost)| least.least(cost));
            }
        }
        Ok(least)
    }
}

pub fn compile(compiler: &Path, job: &Job, output: &Path) -> Command {
    let mut command = hlslc_jobs::command(compiler);
    command.args(&job.args).arg("-Fo").arg(output).current_dir(&job.cwd);
    command
}

/// `None` if the command fails.
pub fn run(command: &mut Command) -> Result<Option<Cost>> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let ended =
        command.spawn().and_then(|mut child| child.wait4()).with_context(|| format!("cannot run {command:?}"))?;
    let cost = Cost { seconds: start.elapsed().as_secs_f64(), bytes: ended.rusage.maxrss as f64 };
    Ok(ended.status.success().then_some(cost))
}
