//! Tells whether two paths mean one file, through links, other spellings and other letter cases.

use std::ffi::OsStr;
use std::fs;
use std::path::{self, Component, Path, PathBuf, Prefix};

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
    if cfg!(windows) {
        // Windows settles `..`, and dots and spaces at the end of a name, before it looks at the disk.
        let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
        return without_verbatim_prefix(resolve_counting(&path, &mut 0));
    }
    resolve_counting(path, &mut 0)
}

/// `C:\a` for `\\?\C:\a`, which users and other programs do not expect. Rust's library puts it back on a long path.
fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return path };
    let plain = match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()),
        _ => return path,
    };
    Path::new(&plain).components().chain(path.components().skip(1)).collect()
}

/// Whether Windows takes a file of this name, in any folder and with any extension, for a device.
pub(crate) fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["AUX", "CON", "CONIN$", "CONOUT$", "NUL", "PRN"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number))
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

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_lose_their_verbatim_prefix() {
        for (verbatim, plain) in [(r"\\?\C:\a\b", r"C:\a\b"), (r"\\?\UNC\host\share\a", r"\\host\share\a")] {
            assert_eq!(without_verbatim_prefix(verbatim.into()).as_os_str(), plain);
        }
    }
}
