//! The compiles to time. Each has an ID that starts with its group, and an absolute `cwd`.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use hlslc_jobs::{Job, read_list};

pub fn of_file(id: String, arguments: &str, file: &Path) -> Result<Job> {
    let file = path::absolute(file)?;
    let args = arguments.split_whitespace().map(str::to_owned).chain([file.display().to_string()]).collect();
    Ok(Job { id, args, cwd: file.with_file_name(""), repo: None, commit: None })
}

/// The name of the list or folder that a job is from.
pub fn group(job: &Job) -> &str {
    job.id.split('/').next().unwrap_or_default()
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().display().to_string()
}

pub fn of_lists(lists: &[PathBuf], sources: &Path) -> Result<Vec<Job>> {
    let mut jobs = vec![];
    for list in lists {
        for job in read_list(list)? {
            jobs.push(Job {
                id: format!("{}/{}", stem(list), job.id),
                cwd: path::absolute(job.folder(sources))?,
                ..job
            });
        }
    }
    Ok(jobs)
}

/// The lists behind the figures in docs/performance.md.
pub fn engine_lists() -> Result<Vec<PathBuf>> {
    files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("lists"), "jsonl")
}

/// Each `// run:` of the shader tests.
pub fn of_project() -> Result<Vec<Job>> {
    let mut jobs = vec![];
    for group in ["execute", "inspect"] {
        for file in shaders_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(group))? {
            let text = fs::read_to_string(&file)?;
            for (number, arguments) in text.lines().filter_map(|line| line.strip_prefix("// run:")).enumerate() {
                jobs.push(of_file(format!("{group}/{}-{number}", stem(&file)), arguments, &file)?);
            }
        }
    }
    Ok(jobs)
}

fn shaders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    files_in(folder, "hlsl")
}

/// In the order of their names.
fn files_in(folder: &Path, wanted: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == wanted));
    files.sort();
    Ok(files)
}
