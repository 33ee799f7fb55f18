//! What the tests and benchmarks share: lists of compiles, and starting a compiler. It is no API for users.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde::{Deserialize, Serialize};

/// A command that starts our program or one of Microsoft's, from whichever folder it is then given.
pub fn command(program: impl AsRef<Path>) -> Command {
    let program = program.as_ref();
    // A bare name is looked up on the PATH.
    let anchored = path::absolute(program).ok().filter(|_| program.components().count() > 1);
    let mut command = Command::new(anchored.as_deref().unwrap_or(program));
    // Cargo's search path would make Microsoft's programs load our own dxcompiler library.
    command.env_remove("LD_LIBRARY_PATH");
    command
}

/// A line of a list of compiles, as `hlslc build --jobs` reads it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Job {
    pub id: String,
    /// dxc's arguments, with the input last and no outputs.
    pub args: Vec<String>,
    #[serde(default)]
    pub cwd: PathBuf,
    /// `owner/name`, in place of `cwd`: the job runs in the folder `owner+name` of the sources.
    #[serde(default, skip_serializing)]
    pub repo: Option<String>,
    /// The revision of that repository.
    #[serde(default, skip_serializing)]
    pub commit: Option<String>,
}

impl Job {
    /// Where it runs, if the repositories are in `sources`.
    pub fn folder(&self, sources: &Path) -> PathBuf {
        self.repo.as_ref().map_or_else(|| Path::new(".").join(&self.cwd), |repo| sources.join(repo.replace('/', "+")))
    }

    /// The same job with more arguments.
    pub fn with(&self, more: &[impl AsRef<str>]) -> Job {
        let args = self.args.iter().map(String::as_str).chain(more.iter().map(AsRef::as_ref));
        Job { args: args.map(str::to_owned).collect(), ..self.clone() }
    }
}

pub fn read_list(path: &Path) -> io::Result<Vec<Job>> {
    let in_file = |error: &dyn std::error::Error| io::Error::other(format!("{}: {error}", path.display()));
    let text = fs::read_to_string(path).map_err(|error| in_file(&error))?;
    serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>().map_err(|error| in_file(&error))
}
