//! The one record of what a compile read or looked for.
//!
//! The depfile, the guard against replacing an input, the cache, `index.json`, `--watch` and cargo are all fed from it.

use std::cell::RefCell;
use std::io;
use std::sync::Arc;

use hlsl::{SourceText, normalize_path};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::files::{if_present, no_such_file};
use super::{FileLoader, Options};

/// Something that a compile asked of its files. The same answers make the same compile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Question {
    Contents(String),
    IgnoringCase(String),
    SameFile(String, String),
}

/// A compile's questions in order, each with whether the answer was "yes".
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record(Vec<(Question, bool)>);

impl Record {
    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.0.iter().map(|(question, _)| question)
    }

    /// The files that were found, the source first.
    pub fn found(&self) -> Vec<String> {
        // `#pragma once` skipped these, and they only spell an earlier path in another way.
        let respelled: FxHashSet<&String> = (self.0.iter())
            .filter_map(|entry| match entry {
                (Question::SameFile(first, second), true) if is_respelling(first, second) => Some(second),
                _ => None,
            })
            .collect();
        self.paths(true).filter(|path| !respelled.contains(path)).cloned().collect()
    }

    /// The paths at which a file was looked for in vain. One that appeared there would be read.
    pub fn absent(&self) -> Vec<String> {
        self.paths(false).cloned().collect()
    }

    fn paths(&self, found: bool) -> impl Iterator<Item = &String> {
        self.0.iter().filter_map(move |entry| match entry {
            (Question::Contents(path), answer) if *answer == found => Some(path),
            _ => None,
        })
    }
}

/// Of two paths that lead to one file: whether they do so without the help of a link, which could change.
fn is_respelling(first: &str, second: &str) -> bool {
    let first = normalize_path(first);
    let second = normalize_path(second);
    first == second || cfg!(any(windows, target_os = "macos")) && first.to_lowercase() == second.to_lowercase()
}

/// Files as bytes, and as the text that the preprocessor reads.
pub(crate) trait Files: FileLoader + hlsl::FileLoader {}

impl<T: FileLoader + hlsl::FileLoader> Files for T {}

/// The only way by which a compile gets at files.
pub(crate) struct Recorder<'a> {
    files: &'a dyn Files,
    asked: RefCell<Vec<(Question, bool)>>,
}

impl<'a> Recorder<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, asked: RefCell::default() }
    }

    pub fn note(&self, question: Question, answer: bool) {
        self.asked.borrow_mut().push((question, answer));
    }

    /// How many questions have been asked so far.
    pub fn count(&self) -> usize {
        self.asked.borrow().len()
    }

    /// The questions so far, some perhaps more than once.
    pub fn record(&self) -> Record {
        Record(self.asked.borrow().clone())
    }

    /// The files that the options name count as read, even if the compile ended before it came to them.
    pub fn finish(self, options: &Options) -> Record {
        let named = options.named_inputs().map(|path| (Question::Contents(path.to_owned()), true));
        let mut asked = self.asked.into_inner();
        asked.extend(named);
        let mut seen = FxHashSet::default();
        let is_first: Vec<bool> = asked.iter().map(|(question, _)| seen.insert(question)).collect();
        Record(asked.into_iter().zip(is_first).filter_map(|(entry, is_first)| is_first.then_some(entry)).collect())
    }

    /// A file that cannot be read is there all the same.
    fn note_contents<T>(&self, path: &str, contents: io::Result<Option<T>>) -> io::Result<Option<T>> {
        self.note(Question::Contents(path.to_owned()), !matches!(contents, Ok(None)));
        contents
    }
}

impl FileLoader for Recorder<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.note_contents(path, if_present(self.files.read(path)))?.ok_or_else(no_such_file)
    }
}

impl hlsl::FileLoader for Recorder<'_> {
    fn load(&self, path: &str) -> io::Result<Option<Arc<SourceText>>> {
        self.note_contents(path, self.files.load(path))
    }

    fn paths_ignoring_case(&self, path: &str) -> Vec<String> {
        let paths = hlsl::FileLoader::paths_ignoring_case(self.files, path);
        self.note(Question::IgnoringCase(path.to_owned()), !paths.is_empty());
        paths
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        let is_same = hlsl::FileLoader::is_same_file(self.files, first, second);
        self.note(Question::SameFile(first.to_owned(), second.to_owned()), is_same);
        is_same
    }

    fn wants_names_as_written(&self) -> bool {
        hlsl::FileLoader::wants_names_as_written(self.files)
    }
}
