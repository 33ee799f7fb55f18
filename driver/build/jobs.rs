//! The jobs of a build, and how they are read from a list.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hlsl::{Diagnostic, Interner, SourceMap, SourceText, Span};
use serde::Deserialize;

use super::manifest;
use super::sources::Sources;
use crate::driver::Message;
use crate::driver::cli::Arguments;
use crate::driver::message::Reporter;
use crate::driver::paths::resolve;

/// One compile.
pub(super) struct Job {
    pub id: String,
    /// The shader that it is a permutation of.
    pub name: String,
    pub permutation: BTreeMap<String, String>,
    pub arguments: Arguments,
    /// What the paths in the arguments are relative to.
    pub directory: PathBuf,
    /// Where it is written in the manifest or list.
    pub origin: Range<usize>,
}

/// A mistake in a manifest or list, with the bytes that it is about.
pub(super) type Mistake = (Range<usize>, String);

/// A manifest, or a list of jobs.
pub(super) struct List {
    pub path: PathBuf,
    pub is_job_list: bool,
    pub jobs: Vec<Job>,
    text: Arc<SourceText>,
}

impl Job {
    /// The id as one line of plain text. In a CI log a line break, or `##[` anywhere, could start a command.
    pub fn label(&self) -> String {
        let visible =
            |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
        self.id.chars().map(visible).collect::<String>().replace("##[", r"##\[")
    }

    pub fn is_same_compile(&self, other: &Self) -> bool {
        self.id == other.id
            && self.arguments.words == other.arguments.words
            && resolve(&self.directory) == resolve(&other.directory)
    }
}

impl List {
    pub fn load(path: &Path, is_job_list: bool, sources: &Sources) -> Result<Self, Vec<Message>> {
        let text = match sources.within(Path::new("")).text(path) {
            Ok(Some(text)) => text,
            Ok(None) => return Err(vec![Message::error(format!("file `{}` not found", path.display()))]),
            Err(error) => return Err(vec![Message::error(format!("cannot read `{}`: {error}", path.display()))]),
        };
        let mut mistakes = Vec::new();
        let jobs = if is_job_list {
            read_list(text.as_str(), sources, &mut mistakes)
        } else {
            manifest::read(text.as_str(), &sources.within(path.parent().unwrap_or(Path::new(""))), &mut mistakes)
        };
        let list = Self { path: path.to_owned(), is_job_list, jobs, text };
        if mistakes.is_empty() { Ok(list) } else { Err(list.report(mistakes)) }
    }

    /// Messages that show each mistake at its line.
    pub fn report(&self, mistakes: Vec<Mistake>) -> Vec<Message> {
        let mut map = SourceMap::default();
        let file = map.add_file(self.path.to_string_lossy().into(), self.text.clone(), Span::default());
        let whole = file.map_or(Span::default(), |(_, span)| span);
        let diagnostics: Vec<_> =
            mistakes.into_iter().map(|(bytes, text)| Diagnostic::error(whole.slice(bytes), text)).collect();
        let reporter = Reporter {
            sources: &map,
            interner: &Interner::new(),
            pragmas: &[],
            warnings: &Default::default(),
            style: Default::default(),
        };
        reporter.messages(&diagnostics)
    }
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

fn read_list(text: &str, sources: &Sources, mistakes: &mut Vec<Mistake>) -> Vec<Job> {
    let mut jobs = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() {
            match read_line(line.trim_end(), start, sources) {
                Ok(job) => jobs.push(job),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        start += line.len();
    }
    jobs
}

fn read_line(text: &str, start: usize, sources: &Sources) -> Result<Job, Mistake> {
    let line: Line = serde_json::from_str(text).map_err(|error| {
        let (at, message) = (start + error.column().saturating_sub(1), error.to_string());
        (at..at, message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message).to_owned())
    })?;
    let id = match line.id {
        Id::Text(text) => text,
        Id::Number(number) => number.to_string(),
    };
    let directory = line.cwd.unwrap_or_default();
    let origin = start..start + text.len();
    let arguments =
        Arguments::expand(line.args, &sources.within(&directory)).map_err(|message| (origin.clone(), message))?;
    Ok(Job { name: id.clone(), id, permutation: BTreeMap::new(), arguments, directory, origin })
}
