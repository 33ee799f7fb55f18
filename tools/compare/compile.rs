//! Runs a compiler on one job.

use std::fs;
use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use hlslc_jobs::Job;
use wait_timeout::ChildExt;

/// How a compile ended.
pub struct Compiled {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub messages: String,
    /// Empty unless it succeeded.
    pub container: Vec<u8>,
}

impl Compiled {
    pub fn first_error(&self) -> String {
        let line = self.messages.lines().find(|line| line.contains("error"));
        match (line, self.status) {
            (_, None) => "out of time".to_owned(),
            (Some(line), _) => line.to_owned(),
            (None, Some(status)) => status.to_string(),
        }
    }
}

pub fn compile(job: &Job, compiler: &Path, sources: &Path, limit: Duration) -> io::Result<Compiled> {
    let scratch = tempfile::tempdir()?;
    let object = scratch.path().join("shader.dxil");
    let log = scratch.path().join("messages");
    let folder = job.folder(sources);
    let mut command = hlslc_jobs::command(compiler);
    command.args(&job.args).arg("-Fo").arg(&object).current_dir(&folder);
    let started = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(fs::File::create(&log)?).spawn();
    let mut child = started.map_err(|error| {
        io::Error::other(format!("cannot run {} in {}: {error}", compiler.display(), folder.display()))
    })?;
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let container = if status.is_some_and(|status| status.success()) { fs::read(object).ok() } else { None };
    let messages = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    Ok(Compiled { status, messages, container: container.unwrap_or_default() })
}
