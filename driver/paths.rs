//! Tells whether two paths mean one file, through links, other spellings and other letter cases.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// Where a file is or would be. Places ignore letter case everywhere, so that what builds on Linux builds on Windows.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Place(String);

impl Place {
    pub fn of(path: &Path) -> Self {
        Self::of_resolved(&resolve(path))
    }

    pub fn of_resolved(path: &Path) -> Self {
        Self(path.to_string_lossy().to_lowercase())
    }
}

/// The absolute path without links. Unlike [`Path::canonicalize`], this needs no part of the path to exist.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    resolve_counting(path, &mut 0)
}

fn resolve_counting(path: &Path, links: &mut usize) -> PathBuf {
    let path = if path == OsStr::new("") { Path::new(".") } else { path };
    if let Ok(canonical) = path.canonicalize() {
        return canonical;
    }
    let Some(parent) = path.parent().filter(|_| path != Path::new(".")) else { return path.to_owned() };
    let mut resolved = resolve_counting(parent, links);
    match path.components().next_back() {
        Some(Component::ParentDir) => drop(resolved.pop()),
        last => resolved.extend(last),
    }
    match fs::read_link(&resolved) {
        Ok(target) if *links < MAX_LINKS => {
            *links += 1;
            resolve_counting(&folder_of(&resolved).join(target), links)
        }
        _ => resolved,
    }
}

/// The folder that holds `path`, in a form that the system takes.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether both paths lead to one existing file or folder.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    file_id::get_file_id(first).is_ok_and(|first| file_id::get_file_id(second).is_ok_and(|second| first == second))
}
