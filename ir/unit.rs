//! A program between a front end and the container.

use hlsl::{Diagnostic, SourceMap, Span, hir};

use super::failure::Failure;
use super::foreign::ModuleLocations;
use super::library::{Library, LibraryLocations};
use super::location::SourceLocations;
use super::range::Ranges;
use crate::ffi::{LocationId, OwnedModule};

/// What every front end makes, the passes change, and `emit` turns into DXIL.
pub struct Unit<'a> {
    /// The code, in the spelling of [`super::vocabulary`].
    pub module: OwnedModule,
    /// The entry points. Resources are added once it is known which are used.
    pub program: dxil::Program,
    pub ranges: Ranges,
    pub locations: Locations<'a>,
}

/// What the locations of a unit's instructions stand for, which depends on its front end.
pub enum Locations<'a> {
    Source {
        tree: &'a hir::Program,
        files: &'a SourceMap,
        table: SourceLocations,
    },
    Libraries {
        libraries: &'a [Library],
        table: LibraryLocations,
    },
    /// `file` is the name and the text of a module of LLVM IR. Bitcode has no text.
    Module {
        file: (&'a str, &'a str),
        table: &'a ModuleLocations<'a>,
    },
}

impl Locations<'_> {
    /// An error at an instruction's location, with the calls that lead there.
    pub fn error(&self, location: Option<LocationId>, message: impl Into<String>) -> Diagnostic {
        match (self, location) {
            (Self::Source { table, .. }, Some(location)) => table.error(table[location], message),
            (Self::Module { file: (name, _), table }, Some(location)) => {
                let message = ModuleLocations::describe(table[location], &message.into());
                Diagnostic::error(Span::default(), format!("{name}: {message}"))
            }
            _ => Diagnostic::error(Span::default(), message),
        }
    }

    pub fn span(&self, location: Option<LocationId>) -> Span {
        match (self, location) {
            (Self::Source { table, .. }, Some(location)) => table[location].span,
            _ => Span::default(),
        }
    }

    /// The failure as an error, with its labels.
    pub fn diagnose(&self, failure: Failure) -> Diagnostic {
        // The input's own instruction says more than what the passes have made of it.
        let names_instruction = matches!(self, Self::Module { .. }) && failure.location.is_some();
        let message = failure.problem.filter(|_| names_instruction).unwrap_or(failure.message);
        let mut error = self.error(failure.location, message);
        for (location, label) in failure.labels {
            error = error.with_label(self.span(Some(location)), label);
        }
        error
    }

    /// The name and text of each file that the code comes from, the main one first.
    pub fn files(&self) -> Vec<(&str, &str)> {
        match self {
            Self::Source { files, .. } => {
                let texts = files.files().map(|file| (files.name(file), files.text(file).as_str()));
                // The preprocessor's own texts have names such as `<command line>`.
                texts.filter(|(name, _)| !name.starts_with('<')).collect()
            }
            Self::Module { file, .. } => vec![*file],
            Self::Libraries { libraries, table } => {
                // The main file is that of the shader, or of the first export.
                let first = table.functions.first().map(|&(_, library, _)| &libraries[library]);
                let libraries = first.into_iter().chain(*libraries);
                libraries.flat_map(|library| dxil::debug::embedded_files(&library.module)).collect()
            }
        }
    }
}
