//! The compiles to time.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// A line of the lists that `hlslc build --jobs` reads.
#[derive(Deserialize, Serialize)]
pub struct Job {
    pub id: String,
    /// dxc's arguments, without outputs.
    pub args: Vec<String>,
    #[serde(default)]
    pub cwd: PathBuf,
    #[serde(default, skip_serializing)]
    repo: Option<String>,
    /// The name of the list.
    #[serde(skip)]
    pub group: String,
}

impl Job {
    pub fn new(group: &str, id: String, arguments: &str, file: &Path) -> Result<Self> {
        let file = path::absolute(file)?;
        let args = arguments.split_whitespace().map(str::to_owned).chain([file.display().to_string()]).collect();
        Ok(Self { id, args, cwd: file.with_file_name(""), repo: None, group: group.to_owned() })
    }
}

pub fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().display().to_string()
}

pub fn of_lists(lists: &[PathBuf], sources: &Path) -> Result<Vec<Job>> {
    let mut jobs = vec![];
    for list in lists {
        let text = fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
        for job in serde_json::Deserializer::from_str(&text).into_iter::<Job>() {
            let job = job.with_context(|| format!("in {}", list.display()))?;
            let folder = job
                .repo
                .as_ref()
                .map_or_else(|| Path::new(".").join(&job.cwd), |repo| sources.join(repo.replace('/', "+")));
            let group = stem(list);
            jobs.push(Job { id: format!("{group}/{}", job.id), cwd: path::absolute(folder)?, group, ..job });
        }
    }
    Ok(jobs)
}

/// Each `// run:` of the shader tests.
pub fn of_project() -> Result<Vec<Job>> {
    let mut jobs = vec![];
    for group in ["execute", "inspect"] {
        for file in shaders_in(&Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("tests").join(group))? {
            let text = fs::read_to_string(&file)?;
            for (number, arguments) in text.lines().filter_map(|line| line.strip_prefix("// run:")).enumerate() {
                jobs.push(Job::new(group, format!("{group}/{}-{number}", stem(&file)), arguments, &file)?);
            }
        }
    }
    Ok(jobs)
}

/// In the order of their names.
pub fn shaders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "hlsl"));
    files.sort();
    Ok(files)
}
