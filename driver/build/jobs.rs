//! The jobs of a build, and how they are read from a list.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hlsl::{Diagnostic, Interner, SourceMap, Span};
use serde::Deserialize;

use super::manifest;
use super::sources::Sources;
use crate::driver::Message;
use crate::driver::cli::expand_response_files;
use crate::driver::message::Reporter;

/// One compile.
pub(super) struct Job {
    pub id: String,
    /// The shader that it is a permutation of.
    pub name: String,
    pub permutation: BTreeMap<String, String>,
    pub arguments: Vec<String>,
    /// What the paths in the arguments are relative to.
    pub directory: PathBuf,
    /// Where it is written in the manifest or list.
    pub origin: Range<usize>,
}

/// A mistake in a manifest or list, with the bytes that it is about.
pub(super) type Mistake = (Range<usize>, String);

/// Reads a manifest, or a list of jobs.
pub(super) fn load(path: &Path, is_list: bool, sources: &Sources) -> Result<Vec<Job>, Vec<Message>> {
    let text = match sources.file(path) {
        Ok(Some(file)) => sources.text(&file),
        Ok(None) => return Err(vec![Message::error(format!("file `{}` not found", path.display()))]),
        Err(error) => return Err(vec![Message::error(format!("cannot read `{}`: {error}", path.display()))]),
    };
    let mut mistakes = Vec::new();
    let jobs = if is_list {
        read_list(text.as_str(), &mut mistakes)
    } else {
        manifest::read(text.as_str(), path.parent().unwrap_or(Path::new("")), &mut mistakes)
    };
    mistakes.extend(first_clash(&jobs));
    if mistakes.is_empty() {
        return Ok(jobs);
    }
    let mut map = SourceMap::default();
    let whole =
        map.add_file(path.to_string_lossy().into(), text, Span::default()).map_or(Span::default(), |(_, span)| span);
    let diagnostics: Vec<_> =
        mistakes.into_iter().map(|(bytes, text)| Diagnostic::error(whole.slice(bytes), text)).collect();
    let (interner, warnings) = (Interner::new(), Default::default());
    let reporter =
        Reporter { sources: &map, interner: &interner, pragmas: &[], warnings: &warnings, style: Default::default() };
    Err(reporter.messages(&diagnostics))
}

/// Two jobs whose files would be one on a disk that ignores case.
fn first_clash(jobs: &[Job]) -> Option<Mistake> {
    let mut ids = HashMap::new();
    jobs.iter().find_map(|job| {
        let earlier = ids.insert(job.id.to_lowercase(), &job.id)?;
        Some((job.origin.clone(), format!("`{}` would overwrite the output of the earlier `{earlier}`", job.id)))
    })
}

#[derive(Deserialize)]
struct Line {
    id: Id,
    args: Vec<String>,
    cwd: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the id must be a string or a whole number")]
enum Id {
    Text(String),
    Number(u64),
}

fn read_list(text: &str, mistakes: &mut Vec<Mistake>) -> Vec<Job> {
    let mut jobs = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() {
            match read_line(line.trim_end(), start) {
                Ok(job) => jobs.push(job),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        start += line.len();
    }
    jobs
}

fn read_line(text: &str, start: usize) -> Result<Job, Mistake> {
    let line: Line = serde_json::from_str(text).map_err(|error| {
        let (at, message) = (start + error.column().saturating_sub(1), error.to_string());
        (at..at, message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message).to_owned())
    })?;
    let id = match line.id {
        Id::Text(text) => text,
        Id::Number(number) => number.to_string(),
    };
    let (directory, origin) = (line.cwd.unwrap_or_default(), start..start + text.len());
    let arguments = expand_response_files(line.args, &directory).map_err(|message| (origin.clone(), message))?;
    Ok(Job { name: id.clone(), id, permutation: BTreeMap::new(), arguments, directory, origin })
}
