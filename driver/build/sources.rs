//! One build's view of the disk: each file is read once, and each compile's questions about files are recorded.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use hlsl::SourceText;
use serde::{Deserialize, Serialize};

use super::cache::Digest;
use crate::driver::files::if_present;
use crate::driver::{FileLoader, FileSystem};

/// A map in which each value is computed once, without holding up threads that want other values.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        slot.get_or_init(compute).clone()
    }
}

/// Something that a compile asked of the disk. The same answers make the same compile.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Question {
    /// A file that was looked for in vain counts too, since it would shadow the one that was found.
    Contents(String),
    IgnoringCase(String),
    SameFile(String, String),
}

pub(super) struct File {
    bytes: Vec<u8>,
    digest: Digest,
}

/// A file's size and time; `None` if there is no file.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

type Contents = Result<Option<Arc<File>>, io::ErrorKind>;

#[derive(Default)]
pub(super) struct Sources {
    files: Memo<OsString, (Stamp, Contents)>,
    /// By contents, so that all spellings of a path share their tokens.
    texts: Memo<Digest, Arc<SourceText>>,
    /// Keyed by the folder and the path in it.
    spellings: Memo<(OsString, String), Vec<String>>,
    identities: Memo<(OsString, String, String), bool>,
}

impl Sources {
    pub fn file(&self, path: &Path) -> io::Result<Option<Arc<File>>> {
        let (_, contents) = self.files.get(path.into(), || {
            let stamp = stamp(path);
            let bytes = if_present(FileSystem::read_path(path)).map_err(|error| error.kind());
            (stamp, bytes.map(|bytes| bytes.map(|bytes| Arc::new(File { digest: Digest::of(&bytes), bytes }))))
        });
        Ok(contents?)
    }

    pub fn text(&self, file: &File) -> Arc<SourceText> {
        self.texts.get(file.digest, || Arc::new(SourceText::decode(&file.bytes)))
    }

    fn paths_ignoring_case(&self, directory: &Path, path: &str) -> Vec<String> {
        self.spellings.get((directory.into(), path.to_owned()), || FileSystem::new(directory).paths_ignoring_case(path))
    }

    fn is_same_file(&self, directory: &Path, first: &str, second: &str) -> bool {
        let key = (directory.into(), first.to_owned(), second.to_owned());
        self.identities.get(key, || FileSystem::new(directory).is_same_file(first, second))
    }

    /// The answer to a question about the files in `directory`; `None` for "no".
    pub fn answer(&self, directory: &Path, question: &Question) -> io::Result<Option<Digest>> {
        Ok(match question {
            Question::Contents(path) => self.file(&directory.join(path))?.map(|file| file.digest),
            Question::IgnoringCase(path) => Some(Digest::of_parts(self.paths_ignoring_case(directory, path))),
            Question::SameFile(first, second) => self.is_same_file(directory, first, second).then(|| Digest::of(b"")),
        })
    }

    /// Whether any file that was read, or looked for, is different now.
    pub fn changed_on_disk(&self) -> bool {
        let files = self.files.0.lock().unwrap_or_else(PoisonError::into_inner);
        files.iter().any(|(path, slot)| slot.get().is_some_and(|(before, _)| *before != stamp(path.as_ref())))
    }
}

/// The loader of one compile.
pub(super) struct Recorder<'a> {
    pub sources: &'a Sources,
    pub directory: &'a Path,
    pub questions: RefCell<Vec<Question>>,
}

impl Recorder<'_> {
    fn file(&self, path: &str) -> io::Result<Option<Arc<File>>> {
        self.questions.borrow_mut().push(Question::Contents(path.to_owned()));
        self.sources.file(&self.directory.join(path))
    }
}

impl FileLoader for Recorder<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(self.file(path)?.ok_or(io::ErrorKind::NotFound)?.bytes.clone())
    }
}

impl hlsl::FileLoader for Recorder<'_> {
    fn load(&self, path: &str) -> io::Result<Option<Arc<SourceText>>> {
        Ok(self.file(path)?.map(|file| self.sources.text(&file)))
    }

    fn paths_ignoring_case(&self, path: &str) -> Vec<String> {
        self.questions.borrow_mut().push(Question::IgnoringCase(path.to_owned()));
        self.sources.paths_ignoring_case(self.directory, path)
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        self.questions.borrow_mut().push(Question::SameFile(first.to_owned(), second.to_owned()));
        self.sources.is_same_file(self.directory, first, second)
    }
}
