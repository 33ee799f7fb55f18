//! Where sources come from: the disk, or a loader of the caller's.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use hlsl::SourceText;

use super::company::Company;

/// Supplies the files that a compile reads. Paths have forward slashes.
///
/// Functions from a path to its bytes are loaders, and so are maps of paths to contents.
pub trait FileLoader {
    /// The bytes of a file. After [`io::ErrorKind::NotFound`], an `#include` goes on to the next directory.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The existing paths that differ from `path` only in letter case. Asked when an `#include` has no exact match.
    fn paths_ignoring_case(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether two paths that have the same contents lead to one file, for `#pragma once`.
    fn is_same_file(&self, first: &str, second: &str) -> bool {
        hlsl::normalize_path(first).eq_ignore_ascii_case(&hlsl::normalize_path(second))
    }

    /// Whether the paths of includes keep every `./`, as DXC's do. A loader that matches on DXC's spellings needs that.
    fn wants_names_as_written(&self) -> bool {
        false
    }
}

impl<F: Fn(&str) -> io::Result<Vec<u8>>> FileLoader for F {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self(path)
    }
}

impl<Contents: AsRef<[u8]>, S: BuildHasher> FileLoader for HashMap<String, Contents, S> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let contents = self.get(path).or_else(|| self.get(&hlsl::normalize_path(path)));
        Ok(contents.ok_or(io::ErrorKind::NotFound)?.as_ref().to_vec())
    }
}

/// Loads files from the disk. Names in the wrong letter case are found, as they are on Windows.
#[derive(Clone, Debug, Default)]
pub struct FileSystem {
    directory: PathBuf,
    /// By directory, if they are cached.
    listings: Option<Arc<Mutex<HashMap<PathBuf, Listing>>>>,
}

/// The names in a directory, by their spelling in lower case.
type Listing = HashMap<String, Vec<String>>;

fn list(directory: &Path) -> Listing {
    let mut listing = Listing::new();
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    for name in entries.filter_map(|entry| entry.file_name().into_string().ok()) {
        listing.entry(name.to_lowercase()).or_default().push(name);
    }
    listing
}

impl FileSystem {
    /// Takes paths as relative to `directory`. The default is the working directory.
    pub fn new(directory: impl Into<PathBuf>) -> Self {
        Self { directory: directory.into(), listings: None }
    }

    /// Lists each directory only once for names in the wrong case, and so misses such files that appear later.
    pub fn with_cached_listings(self) -> Self {
        Self { listings: Some(Arc::default()), ..self }
    }

    pub(crate) fn read_path(path: &Path) -> io::Result<Vec<u8>> {
        // Windows denies access to a directory, where Unix says what it is.
        fs::read(path).map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied if path.is_dir() => io::ErrorKind::IsADirectory.into(),
            _ => error,
        })
    }

    /// The names in `directory` that equal `name` but for case; `name` alone if it exists.
    fn names_ignoring_case(&self, directory: &str, name: &str) -> Vec<String> {
        let directory = self.directory.join(directory).join(".");
        if name.is_empty() || directory.join(name).exists() {
            return vec![name.to_owned()];
        }
        let find = |listing: &Listing| listing.get(&name.to_lowercase()).cloned().unwrap_or_default();
        let Some(listings) = &self.listings else { return find(&list(&directory)) };
        let mut listings = listings.lock().unwrap_or_else(PoisonError::into_inner);
        find(listings.entry(directory).or_insert_with_key(|directory| list(directory)))
    }
}

impl FileLoader for FileSystem {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Self::read_path(&self.directory.join(path))
    }

    fn paths_ignoring_case(&self, path: &str) -> Vec<String> {
        let mut found = vec![String::new()];
        for part in path.split_inclusive('/') {
            let (name, slash) = part.strip_suffix('/').map_or((part, ""), |name| (name, "/"));
            let extend = |prefix: &String| -> Vec<String> {
                self.names_ignoring_case(prefix, name).iter().map(|name| [prefix, name, slash].concat()).collect()
            };
            found = found.iter().flat_map(extend).collect();
        }
        found.retain(|path| self.directory.join(path).is_file());
        found.sort();
        found
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        let canonical = |path: &str| Path::canonicalize(&self.directory.join(path)).ok();
        canonical(first) == canonical(second)
    }
}

/// Turns the errors that mean "no file here" into `None`.
pub(crate) fn if_present(read: io::Result<Vec<u8>>) -> io::Result<Option<Vec<u8>>> {
    use io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
    match read {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory | InvalidFilename) => Ok(None),
        other => other.map(Some),
    }
}

pub(crate) fn no_such_file() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file")
}

/// A loader's files as decoded text. Each is read once, however many compiles on however many threads include it.
pub(crate) struct SourceCache<L> {
    loader: L,
    company: Company,
    texts: Mutex<HashMap<String, Option<Arc<SourceText>>>>,
}

impl<L> SourceCache<L> {
    pub fn new(loader: L, company: Company) -> Self {
        Self { loader, company, texts: Mutex::default() }
    }
}

impl<L: FileLoader> FileLoader for SourceCache<L> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.loader.read(path)
    }
}

impl<L: FileLoader> hlsl::FileLoader for SourceCache<L> {
    fn load(&self, path: &str) -> io::Result<Option<Arc<SourceText>>> {
        let mut texts = self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = texts.get(path) {
            return Ok(known.clone());
        }
        let text = if_present(self.loader.read(path))?.map(|bytes| self.company.decode(&bytes));
        texts.insert(path.to_owned(), text.clone());
        Ok(text)
    }

    fn paths_ignoring_case(&self, path: &str) -> Vec<String> {
        self.loader.paths_ignoring_case(path)
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        self.loader.is_same_file(first, second)
    }

    fn wants_names_as_written(&self) -> bool {
        self.loader.wants_names_as_written()
    }
}
