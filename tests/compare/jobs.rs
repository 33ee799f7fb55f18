//! Lists of compile jobs, and running a compiler on one.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use serde::Deserialize;
use wait_timeout::ChildExt;

/// One line of a job list.
#[derive(Clone, Debug, Deserialize)]
pub struct Job {
    pub id: String,
    /// `owner/name`. The job runs in the folder `owner+name` of the sources.
    pub repo: String,

    /// dxc's arguments, with the input last and no outputs.
    pub args: Vec<String>,
}

pub fn read_list(path: &Path) -> io::Result<Vec<Job>> {
    let in_file = |error: &dyn std::error::Error| io::Error::other(format!("{}: {error}", path.display()));
    let text = fs::read_to_string(path).map_err(|error| in_file(&error))?;
    serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>().map_err(|error| in_file(&error))
}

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

impl Job {
    pub fn folder(&self, sources: &Path) -> PathBuf {
        sources.join(self.repo.replace('/', "+"))
    }

    pub fn with(&self, more: &[impl AsRef<str>]) -> Job {
        let args = self.args.iter().map(String::as_str).chain(more.iter().map(AsRef::as_ref));
        Job { args: args.map(str::to_owned).collect(), ..self.clone() }
    }

    pub fn compile(&self, compiler: &Path, sources: &Path, limit: Duration) -> io::Result<Compiled> {
        let scratch = tempfile::tempdir()?;
        let (object, log) = (scratch.path().join("shader.dxil"), scratch.path().join("messages"));
        let folder = self.folder(sources);
        let mut command = Command::new(compiler);
        // Cargo's search path would make Microsoft's programs load our own dxcompiler library.
        command.env_remove("LD_LIBRARY_PATH").args(&self.args).arg("-Fo").arg(&object).current_dir(&folder);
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
}
