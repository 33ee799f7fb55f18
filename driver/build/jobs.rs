//! The jobs of a build, and how they are read from a list.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hlsl::{Diagnostic, Severity, SourceMap, SourceText, Span};
use serde::Deserialize;

use super::command::Choices;
use super::manifest::{self, Axes};
use super::pipeline::Pipeline;
use super::quote::{self, Quote};
use super::sources::Sources;
use crate::driver::cli::Arguments;
use crate::driver::paths::resolve;
use crate::driver::{Artifact, Message};

/// The value of each macro that has several.
pub(super) type Permutation = BTreeMap<String, String>;

/// One compile.
#[derive(Default)]
pub(super) struct Job {
    pub id: String,
    /// The shader that it is a permutation of.
    pub name: String,
    pub permutation: Permutation,
    /// The macros of the permutation. The jobs of one `[[shader]]` share them.
    pub axes: Arc<Axes>,
    pub arguments: Arguments,
    /// The outputs whose paths in the arguments are relative to the output folder.
    pub own_outputs: Vec<Artifact>,
    /// What the other paths in the arguments are relative to.
    pub directory: PathBuf,
    /// The folder in and below which a glob found the source.
    pub searched: Option<String>,
    /// Where it is written in the manifest or list.
    pub origin: Range<usize>,
}

/// What a manifest or list asks for.
#[derive(Default)]
pub(super) struct Contents {
    pub jobs: Vec<Job>,
    pub pipelines: Vec<Pipeline>,
}

/// A mistake in a manifest or list, with the bytes that it is about.
pub(super) type Mistake = (Range<usize>, String);

/// The bytes of a mistake that is in the command line.
pub(super) const NOWHERE: Range<usize> = usize::MAX..usize::MAX;

/// A manifest, or a list of jobs.
pub(super) struct List {
    pub path: PathBuf,
    pub is_job_list: bool,
    pub jobs: Vec<Job>,
    pub pipelines: Vec<Pipeline>,
    text: Arc<SourceText>,
}

/// A name as one line of plain text. In a CI log a line break, or `##[` anywhere, could start a command.
pub(super) fn label(name: &str) -> String {
    let visible = |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
    name.chars().map(visible).collect::<String>().replace("##[", r"##\[")
}

impl Job {
    pub fn label(&self) -> String {
        label(&self.id)
    }

    pub fn is_same_compile(&self, other: &Self) -> bool {
        self.id == other.id
            && self.arguments.words == other.arguments.words
            && resolve(&self.directory) == resolve(&other.directory)
    }
}

impl List {
    pub fn load(path: &Path, is_job_list: bool, choices: &Choices, sources: &Sources) -> Result<Self, Vec<Message>> {
        let text = match sources.within(Path::new("")).text(path) {
            Ok(Some(text)) => text,
            Ok(None) => return Err(vec![Message::error(format!("file `{}` not found", path.display()))]),
            Err(error) => return Err(vec![Message::error(format!("cannot read `{}`: {error}", path.display()))]),
        };
        let contents = if is_job_list {
            read_list(text.as_str(), choices, sources)
        } else {
            manifest::read(text.as_str(), choices, &sources.within(path.parent().unwrap_or(Path::new(""))))
        };
        let empty = Self { path: path.to_owned(), is_job_list, jobs: Vec::new(), pipelines: Vec::new(), text };
        match contents {
            Ok(Contents { jobs, pipelines }) => Ok(Self { jobs, pipelines, ..empty }),
            Err(mistakes) => Err(empty.report(mistakes)),
        }
    }

    /// Messages that show each mistake at its line.
    pub fn report(&self, mistakes: Vec<Mistake>) -> Vec<Message> {
        let (map, whole) = self.source_map();
        let span = |bytes| if bytes == NOWHERE { Span::default() } else { whole.slice(bytes) };
        let diagnostics: Vec<_> =
            mistakes.into_iter().map(|(bytes, text)| Diagnostic::error(span(bytes), text)).collect();
        quote::render(&map, &diagnostics)
    }

    /// A warning about some bytes of the list.
    pub fn warning(&self, bytes: Range<usize>, text: String, advice: String) -> Vec<Message> {
        let (map, whole) = self.source_map();
        let warning = Diagnostic { severity: Severity::Warning, ..Diagnostic::error(whole.slice(bytes), text) };
        quote::render(&map, &[warning.with_note(advice)])
    }

    pub fn quote(&self, bytes: Range<usize>) -> Option<Quote> {
        let (map, whole) = self.source_map();
        Quote::of(&map, whole.slice(bytes), Path::new(""))
    }

    /// A map of the list alone, and the span of all its text.
    fn source_map(&self) -> (SourceMap, Span) {
        let mut map = SourceMap::default();
        let file = map.add_file(self.path.to_string_lossy().into(), self.text.clone(), Span::default());
        (map, file.map_or(Span::default(), |(_, span)| span))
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

fn read_list(text: &str, choices: &Choices, sources: &Sources) -> Result<Contents, Vec<Mistake>> {
    let mut jobs = Vec::new();
    let mut mistakes = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() {
            match read_line(line.trim_end(), start, choices, sources) {
                Ok(job) => jobs.push(job),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        start += line.len();
    }
    if mistakes.is_empty() { Ok(Contents { jobs, pipelines: Vec::new() }) } else { Err(mistakes) }
}

fn read_line(text: &str, start: usize, choices: &Choices, sources: &Sources) -> Result<Job, Mistake> {
    let line: Line = serde_json::from_str(text).map_err(|error| {
        let at = start + error.column().saturating_sub(1);
        let message = error.to_string();
        (at..at, message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message).to_owned())
    })?;
    let id = match line.id {
        Id::Text(text) => text,
        Id::Number(number) => number.to_string(),
    };
    let directory = line.cwd.unwrap_or_default();
    let origin = start..start + text.len();
    let mut arguments =
        Arguments::expand(line.args, &sources.within(&directory)).map_err(|message| (origin.clone(), message))?;
    arguments.words.extend(choices.arguments.iter().cloned().chain(choices.include_options(&directory)));
    arguments.words.extend(choices.defines.iter().flat_map(|definition| ["-D".to_owned(), definition.clone()]));
    Ok(Job { name: id.clone(), id, arguments, directory, origin, ..Job::default() })
}
