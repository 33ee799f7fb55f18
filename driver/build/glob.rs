//! The sources that a path with `*`, `?` or `**` stands for.

use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path};

use ::glob::{MatchOptions, Pattern};
use walkdir::{DirEntry, WalkDir};

const WILDCARDS: [char; 2] = ['*', '?'];
/// Letter case is ignored, as on Windows. Hidden files are what editors and tools leave behind.
const RULES: MatchOptions =
    MatchOptions { case_sensitive: false, require_literal_separator: true, require_literal_leading_dot: true };

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Glob {
    /// The folders before the first wildcard, with their last slash.
    base: String,
    below: Pattern,
}

impl Glob {
    /// `None` for a plain path. Brackets are no wildcards, since a file's name can have them on any system.
    pub fn parse(path: &str) -> Result<Option<Self>, String> {
        // The `?` of Windows' prefix for long paths is no wildcard either.
        let start = if path.starts_with("//?/") { "//?/".len() } else { 0 };
        let Some(wildcard) = path[start..].find(WILDCARDS) else { return Ok(None) };
        let (base, below) = path.split_at(path[..start + wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let below = Pattern::new(&below.replace('[', "[[]")).map_err(|error| error.msg.to_owned())?;
        Ok(Some(Self { base: base.to_owned(), below }))
    }

    /// The folder in and below which it looks.
    pub fn folder(&self) -> &str {
        if self.base.is_empty() { "." } else { &self.base }
    }

    /// The whole path of a match.
    pub fn path_of(&self, below: &str) -> String {
        format!("{}{below}", self.base)
    }

    /// The files that match if the glob starts in `directory`, sorted, as seen from [`Self::folder`].
    pub fn search(&self, directory: &Path) -> Result<Vec<String>, String> {
        let root = directory.join(self.folder());
        let pattern = self.below.as_str();
        let depth = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };
        let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(&root).min_depth(1).max_depth(depth).follow_links(true);
        let mut matches = Vec::new();
        for entry in walk.into_iter().filter_entry(is_visible) {
            let entry = match entry {
                Ok(entry) => entry,
                // A missing folder, a link to nothing and a link back up hold no further files.
                Err(error) if error.io_error().is_none_or(|error| error.kind() == ErrorKind::NotFound) => continue,
                Err(error) => return Err(format!("cannot search `{}`: {error}", root.display())),
            };
            let below = entry.path().strip_prefix(&root).unwrap_or(entry.path());
            let below = below.to_string_lossy().replace(MAIN_SEPARATOR, "/");
            if entry.file_type().is_file() && self.below.matches_with(&below, RULES) {
                matches.push(below);
            }
        }
        matches.sort();
        Ok(matches)
    }
}
