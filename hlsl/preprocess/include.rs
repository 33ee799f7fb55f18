//! Finds and enters the files that `#include` names.

use std::hash::BuildHasher;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Preprocessor;
use crate::{Diagnostic, FileId, SourceText, Span, Token, TokenKind};

const MAX_INCLUDE_DEPTH: usize = 200;
const MAX_INCLUSIONS: usize = 100_000;
/// The folder that the bundled headers appear to be in.
const BUNDLED: &str = "<built-in>";

/// Where the preprocessor gets files from. Paths have forward slashes.
pub trait FileLoader {
    /// The file at `path`, or `None` if there is none.
    fn load(&self, path: &str) -> io::Result<Option<Arc<SourceText>>>;

    /// The existing paths that differ from `path` only in letter case, sorted. Asked when no exact match exists.
    fn paths_ignoring_case(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether two paths that have the same contents lead to one file, which `#pragma once` needs to know.
    fn is_same_file(&self, first: &str, second: &str) -> bool {
        normalize_path(first).eq_ignore_ascii_case(&normalize_path(second))
    }

    /// Whether paths keep every `./`, as DXC's do, and get one where the including file has no directory.
    fn wants_names_as_written(&self) -> bool {
        false
    }
}

/// `path` with forward slashes, and with `.` and `..` resolved as if there were no symbolic links.
pub fn normalize_path(path: &str) -> String {
    let mut parts = Vec::new();
    for (index, part) in path.split(['/', '\\']).enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "")) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Keeps `..`, which only the file system can resolve.
fn join(directory: &str, name: &str) -> String {
    if Path::new(name).is_absolute() {
        return name.replace('\\', "/");
    }
    // On Windows, DXC takes a root without a drive for no root. Engines use such names for folders of their own.
    let name = name.trim_start_matches(std::path::is_separator);
    let separator = if directory.is_empty() || directory.ends_with(['/', '\\']) { "" } else { "/" };
    [directory, separator, name].concat().replace('\\', "/")
}

fn without_dots(path: String) -> String {
    // This dot belongs to one of Windows' ways to start an absolute path.
    if let Some(rest) = path.strip_prefix("//./") {
        return format!("//./{}", without_dots(rest.to_owned()));
    }
    let path = path.replace("/./", "/");
    path.strip_prefix("./").map_or(path.as_str(), |rest| rest.trim_start_matches('/')).to_owned()
}

fn directory_of(path: &str) -> &str {
    path.rfind(['/', '\\']).map_or("", |slash| &path[..=slash])
}

/// The files that have had `#pragma once`, under a key that equal texts share.
#[derive(Default)]
pub(super) struct IncludedOnce(FxHashMap<u64, SmallVec<[FileId; 1]>>);

impl IncludedOnce {
    /// Hashing all of a large header would cost more than it saves. The ends and the length tell nearly all apart.
    fn key(text: &SourceText) -> u64 {
        const SAMPLE: usize = 256;
        let bytes = text.as_str().as_bytes();
        let sample = bytes.len().min(SAMPLE);
        FxBuildHasher.hash_one((bytes.len(), &bytes[..sample], &bytes[bytes.len() - sample..]))
    }
}

struct HeaderName {
    name: String,
    angled: bool,
    span: Span,
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, word: Token, operand: &[Token]) {
        let Some(header) = self.header_name(word, operand) else { return };
        let limit = |what| Diagnostic::error(header.span, format!("#include exceeds the limit of {what}"));
        match self.find(&header) {
            Err(error) => self.stop(error),
            Ok(None) => self.stop(self.not_found(&header)),
            Ok(Some((path, text))) if self.was_included_once(&path, &text) => {}
            Ok(Some(_)) if self.files.len() > MAX_INCLUDE_DEPTH => {
                let error = limit(format!("{MAX_INCLUDE_DEPTH} nested files"));
                self.stop(error.with_note("headers that include each other need guards or #pragma once"));
            }
            Ok(Some(_)) if self.output.sources.files().len() > MAX_INCLUSIONS => {
                self.stop(limit(format!("{MAX_INCLUSIONS} inclusions")));
            }
            Ok(Some((path, text))) => drop(self.enter_file(path.into(), text, header.span)),
        }
    }

    pub(super) fn has_include(&mut self, word: Token, operand: &[Token]) -> bool {
        let Some(header) = self.header_name(word, operand) else { return false };
        self.find(&header).map_err(|error| self.report(error)).is_ok_and(|found| found.is_some())
    }

    fn header_name(&mut self, word: Token, operand: &[Token]) -> Option<HeaderName> {
        let expanded;
        let mut tokens = operand;
        if operand.first().is_some_and(|first| first.kind == TokenKind::Identifier) {
            expanded = self.expand_all(operand);
            tokens = &expanded;
        }
        let last = match tokens.first().map(|first| first.kind) {
            Some(TokenKind::String) => Some(0),
            Some(TokenKind::Less) => tokens.iter().position(|token| token.kind == TokenKind::Greater),
            _ => None,
        };
        let Some(last) = last else {
            self.error(operand.first().unwrap_or(&word).span, "expected a file name in quotes or angle brackets");
            return None;
        };
        self.expect_end_of_line(&tokens[last + 1..]);
        let written = self.spell(&tokens[..=last]);
        let span = tokens[0].span.to(tokens[last].span);
        Some(HeaderName { name: written[1..written.len() - 1].to_owned(), angled: last > 0, span })
    }

    /// As in DXC and MSVC, a name in quotes is looked for beside every open file, innermost first, and then in `-I`.
    fn candidates(&self, header: &HeaderName) -> Vec<String> {
        let includers = self.files.iter().rev().filter(|_| !header.angled);
        let beside_includers = includers.map(|file| directory_of(self.output.sources.name(file.id)));
        let directories = beside_includers.chain(self.options.include_directories.iter().map(String::as_str));
        let path_in = |directory: &str| match self.loader.wants_names_as_written() {
            true => join(if directory.is_empty() { "." } else { directory }, &header.name),
            false => without_dots(join(directory, &header.name)),
        };
        let mut paths: Vec<String> = directories.map(path_in).collect();
        if paths.is_empty() && Path::new(&header.name).is_absolute() {
            paths.push(path_in(""));
        }
        paths.dedup();
        paths
    }

    fn find(&mut self, header: &HeaderName) -> Result<Option<(String, Arc<SourceText>)>, Diagnostic> {
        let mut candidates = self.candidates(header);
        if header.angled {
            candidates.push(without_dots(join(BUNDLED, &header.name)));
        }
        for path in &candidates {
            if let Some(text) = self.load(path, header.span)? {
                return Ok(Some((path.clone(), text)));
            }
        }
        for path in candidates.iter().filter(|path| !path.starts_with(BUNDLED)) {
            match self.loader.paths_ignoring_case(path).as_slice() {
                [] => {}
                [only] => return Ok(self.load(only, header.span)?.map(|text| (only.clone(), text))),
                [first, second, ..] => {
                    let message =
                        format!("`{}` could be `{first}` or `{second}`, which differ only in case", header.name);
                    return Err(Diagnostic::error(header.span, message));
                }
            }
        }
        Ok(None)
    }

    fn load(&mut self, path: &str, span: Span) -> Result<Option<Arc<SourceText>>, Diagnostic> {
        if let Some(known) = self.loaded.get(path) {
            return Ok(known.clone());
        }
        let text = match path.strip_prefix(BUNDLED) {
            Some(name) => crate::headers::bundled_header(normalize_path(name).trim_start_matches('/'))
                .map(|text| Arc::new(SourceText::new(text.to_owned()))),
            None => self
                .loader
                .load(path)
                .map_err(|error| Diagnostic::error(span, format!("cannot read `{path}`: {error}")))?,
        };
        text.iter().for_each(|text| text.open());
        self.loaded.insert(path.to_owned(), text.clone());
        Ok(text)
    }

    fn not_found(&self, header: &HeaderName) -> Diagnostic {
        let error = Diagnostic::error(header.span, format!("file `{}` not found", header.name));
        match self.candidates(header).join(", ") {
            tried if tried.is_empty() => {
                error.with_note("a name in angle brackets is looked for only in -I directories")
            }
            tried => error.with_note(format!("tried {tried}")),
        }
    }

    /// `#pragma once`
    pub(super) fn include_only_once(&mut self) {
        if let Some(file) = self.files.last() {
            let key = IncludedOnce::key(self.output.sources.text(file.id));
            self.included_once.0.entry(key).or_default().push(file.id);
        }
    }

    fn was_included_once(&self, path: &str, text: &SourceText) -> bool {
        let sources = &self.output.sources;
        let is_this = |&file: &FileId| {
            let name = sources.name(file);
            name == path || (sources.text(file).as_str() == text.as_str() && self.loader.is_same_file(name, path))
        };
        self.included_once.0.get(&IncludedOnce::key(text)).is_some_and(|files| files.iter().any(is_this))
    }
}
