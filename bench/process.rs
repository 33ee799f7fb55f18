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

    /// The least that repeated runs cost; `None` if one fails.
    pub fn fastest(&self, mut run: impl FnMut() -> Result<Option<Cost>>) -> Result<Option<Cost>> {
        let costs: Option<Vec<Cost>> = (0..self.repeats).map(|_| run()).collect::<Result<_>>()?;
        Ok(costs.and_then(|costs| costs.into_iter().reduce(Cost::least)))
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
