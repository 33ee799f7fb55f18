//! What a compile is asked to do, read from dxc's command-line arguments.

mod hand_over;
#[cfg(test)]
mod manual;
mod parse;
mod resolve;
pub(crate) mod table;

use std::fmt;
use std::path::Path;

pub(crate) use self::hand_over::HandOver;
use self::resolve::Draft;
use super::Artifact;
use super::message::{MessageFormat, MessageStyle, WarningOptions};
use super::text_formats::Encoding;
use crate::ir::Settings;
use crate::passes::Tracing;

/// The options of one compile.
///
/// ```
/// let options = hlslc::Options::parse(["-T", "ps_6_0", "-D", "FOG=1", "lit.hlsl"])?;
/// assert_eq!(options.input(), "lit.hlsl");
/// # Ok::<(), hlslc::UsageError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) action: Action,
    pub(crate) input: String,
    /// The name and value of each option that was given, for debug information.
    pub(crate) arguments: Vec<(String, String)>,
    /// The files that some of the arguments were read from.
    pub(crate) response_files: Vec<String>,
    pub(crate) defines: Vec<String>,
    pub(crate) include_directories: Vec<String>,
    pub(crate) legacy_macro_expansion: bool,
    pub(crate) ignore_line_directives: bool,
    pub(crate) settings: Settings,
    pub(crate) warnings: WarningOptions,
    pub(crate) style: MessageStyle,
    /// What to make besides the object, and the file for it if one was named.
    pub(crate) outputs: Vec<(Artifact, Option<String>)>,
    pub(crate) header_variable: Option<String>,
    pub(crate) encoding: Encoding,
    /// `-MP`
    pub(crate) phony_dependencies: bool,
    pub(crate) edits: ContainerEdits,
    pub(crate) inspection: Inspection,
    /// Debug information stays in the container only because it has nowhere else to go.
    embeds_for_want_of_pdb: bool,
    /// Warnings about the command line itself.
    pub(crate) remarks: Vec<String>,
    /// They came through [`Options::parse_for_dxcompiler`].
    pub(crate) is_for_dxcompiler: bool,
    /// The compile is not ours, and the rest of the options only say what it reads and writes.
    pub(crate) hand_over: Option<HandOver>,
}

/// The job that the input is given to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    #[default]
    Compile,
    Preprocess,
    ListDependencies,
    /// Stop after the checker.
    Check,
    /// The input is a container.
    Load,
    Link,
    Help,
    Version,
}

/// Changes to a finished container. The strings are paths.
#[derive(Clone, Debug, Default)]
pub(crate) struct ContainerEdits {
    pub strip_debug: bool,
    pub strip_private: bool,
    pub strip_root_signature: bool,
    pub set_private: Option<String>,
    pub set_root_signature: Option<String>,
    pub verify_root_signature: Option<String>,
    pub extract_root_signature: bool,
}

/// What to report about the compiler's own work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inspection {
    pub includes: bool,
    pub tracing: Tracing,
    pub statistics: bool,
}

impl Options {
    /// Reads arguments as dxc spells them. `@file` is left to the program, since it needs the file system.
    pub fn parse<S: AsRef<str>>(arguments: impl IntoIterator<Item = S>) -> Result<Self, UsageError> {
        Self::parse_from(Draft::new(), arguments)
    }

    /// Reads arguments as DXC's library does. [`Artifact::Messages`] has Clang's layout unless an option names another,
    /// `-Fd` needs no `-Zi`, all inputs but the last are ignored in silence, and `-encoding` is left to the caller.
    pub fn parse_for_dxcompiler<S: AsRef<str>>(arguments: impl IntoIterator<Item = S>) -> Result<Self, UsageError> {
        let mut draft = Draft::new();
        draft.options.style.format = MessageFormat::Clang;
        draft.options.is_for_dxcompiler = true;
        Self::parse_from(draft, arguments)
    }

    /// Reads the program's arguments. Messages are in `format` unless an option names another.
    pub(crate) fn parse_command(arguments: &[String], format: MessageFormat) -> Result<Self, UsageError> {
        let mut draft = Draft::new();
        draft.options.style.format = format;
        Self::parse_from(draft, arguments)
    }

    /// Reads the arguments of a job in a build, which makes the object although no option names a file for it.
    pub(crate) fn parse_job(arguments: &[String]) -> Result<Self, String> {
        let draft = Draft { makes_object: true, ..Draft::new() };
        parse::parse(arguments, draft)
            .and_then(Draft::resolve)
            .or_else(|error| HandOver::options(arguments).ok_or(error))
    }

    fn parse_from<S: AsRef<str>>(draft: Draft, arguments: impl IntoIterator<Item = S>) -> Result<Self, UsageError> {
        let arguments: Vec<String> = arguments.into_iter().map(|argument| argument.as_ref().to_owned()).collect();
        parse::parse(&arguments, draft).and_then(Draft::resolve).map_err(UsageError)
    }

    /// Checks each of some arguments on its own, which need not make a whole command line.
    pub(crate) fn check_spelling(arguments: &[String]) -> Result<(), String> {
        parse::parse(arguments, Draft::new()).map(drop)
    }

    /// What those of some arguments that are valid ask for, without defaults.
    pub(crate) fn sketch(arguments: &[String]) -> Self {
        let mut draft = Draft::new();
        parse::split(arguments).for_each(|argument| drop(argument.apply(&mut draft)));
        draft.options
    }

    /// Whether `-encoding` asks for text in wide characters.
    pub fn wants_wide_text(&self) -> bool {
        self.encoding != Encoding::Utf8
    }

    /// Each option that was given, by its first name without a dash, with its value or an empty string.
    pub fn arguments(&self) -> &[(String, String)] {
        &self.arguments
    }

    /// The path of the source; empty if the arguments named none.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The options without what only the preprocessor, debug information and the writing of files need. Whatever is
    /// not cleared here, such as a new field, keeps two compiles with equal tokens apart.
    pub(crate) fn after_preprocessing(&self) -> Self {
        let mut options = self.clone();
        options.arguments.clear();
        options.response_files.clear();
        options.defines.clear();
        options.include_directories.clear();
        options.outputs.iter_mut().filter_map(|(_, path)| path.as_mut()).for_each(String::clear);
        options
    }

    /// Whether the input is a module of LLVM IR, which its extension tells.
    pub(crate) fn reads_llvm_ir(&self) -> bool {
        let extension = Path::new(&self.input).extension().unwrap_or_default();
        let is_source = !matches!(self.action, Action::Load | Action::Link);
        is_source && ["ll", "bc"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// The entry point, if `-E` is given.
    pub(crate) fn named_entry(&self) -> Option<&str> {
        self.arguments.iter().any(|(name, _)| name == "E").then_some(&self.settings.entry)
    }

    /// The inputs of `-link`.
    pub(crate) fn libraries(&self) -> impl Iterator<Item = &str> {
        self.input.split(';').filter(|path| self.action == Action::Link && !path.is_empty())
    }

    /// The files that options name as inputs, besides the source.
    pub(crate) fn named_inputs(&self) -> impl Iterator<Item = &str> {
        let edits = &self.edits;
        let parts = [&edits.set_root_signature, &edits.verify_root_signature, &edits.set_private];
        self.libraries().chain(parts.into_iter().flatten().chain(&self.response_files).map(String::as_str))
    }

    /// Asks for `artifact` to be in the [`Output`](crate::Output) where it applies, although no option names a file.
    #[must_use]
    pub fn with(mut self, artifact: Artifact) -> Self {
        if artifact == Artifact::Pdb && self.embeds_for_want_of_pdb {
            self.settings.debug.embed = false;
        }
        if !self.wants(artifact) {
            self.outputs.push((artifact, None));
        }
        self
    }

    /// The file that an option names for `artifact`.
    pub fn path(&self, artifact: Artifact) -> Option<&str> {
        self.outputs.iter().find(|(wanted, _)| *wanted == artifact)?.1.as_deref()
    }

    pub(crate) fn wants(&self, artifact: Artifact) -> bool {
        self.outputs.iter().any(|(wanted, _)| *wanted == artifact)
    }

    fn set_path(&mut self, artifact: Artifact, path: &str) {
        self.outputs.retain(|(wanted, _)| *wanted != artifact);
        self.outputs.push((artifact, Some(path.to_owned())));
    }
}

/// Arguments that are unknown, unsupported or contradictory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsageError(String);

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}
