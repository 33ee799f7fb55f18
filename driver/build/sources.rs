//! One build's view of the disk, in which each file is read once and each question has one answer.

use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hlsl::SourceText;

use super::cache::Digest;
use super::glob::Glob;
use crate::driver::files::{if_present, no_such_file};
use crate::driver::record::{Question, Record};
use crate::driver::{FileLoader, FileSystem};

/// A map in which each value is computed once, without holding up threads that want other values.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.slot(key).get_or_init(compute).clone()
    }

    fn slot(&self, key: K) -> Arc<OnceLock<V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
    }

    fn entries(&self) -> Vec<(K, V)> {
        let slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.iter().filter_map(|(key, slot)| Some((key.clone(), slot.get()?.clone()))).collect()
    }
}

#[derive(PartialEq)]
struct File {
    digest: Digest,
    bytes: Vec<u8>,
}

type Contents = Result<Option<Arc<File>>, io::ErrorKind>;

fn read(path: &Path) -> Contents {
    let bytes = if_present(FileSystem::read_path(path)).map_err(|error| error.kind())?;
    Ok(bytes.map(|bytes| Arc::new(File { digest: Digest::of(&bytes), bytes })))
}

#[derive(Default)]
pub(super) struct Sources {
    files: Memo<OsString, Contents>,
    /// By contents, so that all spellings of a path share their tokens.
    texts: Memo<Digest, Arc<SourceText>>,
    /// Keyed by the folder and the path in it.
    spellings: Memo<(OsString, String), Vec<String>>,
    identities: Memo<(OsString, String, String), bool>,
    matches: Memo<(OsString, Glob), Result<Vec<String>, String>>,
}

impl Sources {
    /// The files as seen from `directory`.
    pub fn within<'a>(&'a self, directory: &'a Path) -> View<'a> {
        View { sources: self, directory, disk: FileSystem::new(directory).with_cached_listings(), admit: &|_| Ok(()) }
    }

    /// Every path at which a file was read or looked for.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.entries().into_iter().map(|(path, _)| path.into()).collect()
    }

    /// Whether the disk now has another answer to any question that was asked.
    pub fn have_changed(&self) -> bool {
        let disk = FileSystem::new;
        (self.files.entries().into_iter()).any(|(path, contents)| read(path.as_ref()) != contents)
            || (self.spellings.entries().into_iter())
                .any(|((folder, path), paths)| disk(folder).paths_ignoring_case(&path) != paths)
            || (self.identities.entries().into_iter())
                .any(|((folder, first, second), is_same)| disk(folder).is_same_file(&first, &second) != is_same)
            || (self.matches.entries().into_iter()).any(|((folder, glob), found)| glob.search(folder.as_ref()) != found)
    }
}

/// The loader of one job.
pub(super) struct View<'a> {
    pub sources: &'a Sources,
    pub directory: &'a Path,
    /// Each job has its own, since an earlier job may have added to a folder.
    pub disk: FileSystem,
    /// Is asked before the build first reads a path, and refuses a file that is still to be written.
    pub admit: &'a dyn Fn(&Path) -> io::Result<()>,
}

impl View<'_> {
    /// The digest of the answers that the record's questions get now.
    pub fn answers(&self, record: &Record) -> io::Result<Digest> {
        use hlsl::FileLoader;
        let answer = |question: &Question| {
            Ok(match question {
                Question::Contents(path) => self.file(path.as_ref())?.map(|file| file.digest),
                Question::IgnoringCase(path) => Some(Digest::of_parts(FileLoader::paths_ignoring_case(self, path))),
                Question::SameFile(first, second) => {
                    FileLoader::is_same_file(self, first, second).then(Digest::default)
                }
            })
        };
        let answers: Vec<Option<Digest>> = record.questions().map(answer).collect::<io::Result<_>>()?;
        let bytes = answers.iter().flat_map(|it| it.map_or([u8::MAX; 16], Digest::to_bytes));
        Ok(Digest::of(&bytes.collect::<Vec<u8>>()))
    }

    /// What [`Glob::search`] finds from here.
    pub fn matches(&self, glob: &Glob) -> Result<Vec<String>, String> {
        self.sources.matches.get((self.directory.into(), glob.clone()), || glob.search(self.directory))
    }

    pub fn text(&self, path: &Path) -> io::Result<Option<Arc<SourceText>>> {
        let decode =
            |file: Arc<File>| self.sources.texts.get(file.digest, || Arc::new(SourceText::decode(&file.bytes)));
        Ok(self.file(path)?.map(decode))
    }

    fn file(&self, path: &Path) -> io::Result<Option<Arc<File>>> {
        let path = self.directory.join(path);
        let slot = self.sources.files.slot(path.clone().into());
        if slot.get().is_none() {
            (self.admit)(&path)?;
        }
        Ok(slot.get_or_init(|| read(&path)).clone()?)
    }
}

impl FileLoader for View<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(self.file(path.as_ref())?.ok_or_else(no_such_file)?.bytes.clone())
    }
}

impl hlsl::FileLoader for View<'_> {
    fn load(&self, path: &str) -> io::Result<Option<Arc<SourceText>>> {
        self.text(path.as_ref())
    }

    fn paths_ignoring_case(&self, path: &str) -> Vec<String> {
        let key = (self.directory.into(), path.to_owned());
        self.sources.spellings.get(key, || self.disk.paths_ignoring_case(path))
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        let key = (self.directory.into(), first.to_owned(), second.to_owned());
        self.sources.identities.get(key, || self.disk.is_same_file(first, second))
    }
}
