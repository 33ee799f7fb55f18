//! Errors and warnings as users see them.

mod clang;
mod snippet;
mod warnings;

use std::fmt;
use std::path::Path;

use hlsl::{Diagnostic, Interner, SourceMap, Span, WarningPragma};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::json;

use clang::Surroundings;
pub(crate) use warnings::WarningOptions;

/// The text of the notes that make up an include chain.
const INCLUDED_FROM: &str = "included from here";

/// An error or warning. It displays as text with the source line, without colour.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Message {
    /// Whether it fails the compile.
    pub severity: Severity,
    /// One sentence, without the location.
    pub text: String,
    /// The name by which `-W` controls it.
    pub group: Option<String>,
    /// Where it is, unless it is about no place in the source.
    pub location: Option<Location>,
    /// Related places and advice.
    pub notes: Vec<Note>,
    /// The human format, with ANSI colours.
    rendered: String,
    #[serde(default)]
    surroundings: Surroundings,
}

/// How serious a [`Message`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The compile goes on.
    Warning,
    /// The compile fails.
    Error,
}

/// A place in a source file, as `#line` directives count it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The path by which the file was found.
    pub file: String,
    /// From one.
    pub line: u32,
    /// In bytes, from one.
    pub column: u32,
}

/// Something that explains a [`Message`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// What there is to say.
    pub text: String,
    /// The place that it is said of.
    pub location: Option<Location>,
    #[serde(default)]
    surroundings: Surroundings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MessageFormat {
    #[default]
    Human,
    Clang,
    Short,
    Msvc,
    Json,
    Github,
}

impl MessageFormat {
    pub const NAMES: &[(&str, Self)] = &[
        ("human", Self::Human),
        ("clang", Self::Clang),
        ("short", Self::Short),
        ("vi", Self::Short),
        ("msvc", Self::Msvc),
        ("msvc-fallback", Self::Msvc),
        ("json", Self::Json),
        ("github", Self::Github),
    ];

    /// The messages as whole lines, with any colours.
    pub fn render(self, messages: &[Message]) -> String {
        match self {
            Self::Clang => clang::render(messages),
            _ => messages.iter().map(|message| message.format(self)).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MessageStyle {
    pub format: MessageFormat,
    /// Zero for no limit.
    pub error_limit: usize,
    pub show_groups: bool,
}

impl Default for MessageStyle {
    fn default() -> Self {
        Self { format: MessageFormat::Human, error_limit: 20, show_groups: true }
    }
}

/// What turns diagnostics into messages.
pub(crate) struct Reporter<'a> {
    pub sources: &'a SourceMap,
    pub interner: &'a Interner,
    pub pragmas: &'a [WarningPragma],
    pub warnings: &'a WarningOptions,
    pub style: MessageStyle,
}

impl Reporter<'_> {
    /// Whether any of `diagnostics` ends up as an error.
    pub fn has_error(&self, diagnostics: &[Diagnostic]) -> bool {
        let mut severity = self.severities();
        diagnostics.iter().any(|diagnostic| severity(diagnostic) == Some(Severity::Error))
    }

    /// The messages to show, each once and in the order of the source, up to the limit on errors.
    pub fn messages(&self, diagnostics: &[Diagnostic]) -> Vec<Message> {
        let mut seen = FxHashSet::default();
        let distinct = diagnostics.iter().filter(|diagnostic| seen.insert((diagnostic.span, &diagnostic.message)));
        let mut severity = self.severities();
        let mut shown: Vec<_> = distinct.filter_map(|it| Some((it, severity(it)?))).collect();
        shown.sort_by_cached_key(|(diagnostic, _)| {
            // An error without a place, such as a missing entry point, is about the whole source and follows the rest.
            let is_last = diagnostic.span.is_nowhere() && diagnostic.is_error();
            (is_last, self.sources.reading_order(diagnostic.span))
        });
        let mut messages = Vec::new();
        let mut errors = 0;
        for (diagnostic, severity) in shown {
            errors += usize::from(severity == Severity::Error);
            if self.style.error_limit != 0 && errors > self.style.error_limit {
                messages.push(Message::error("further errors are left out; -ferror-limit=0 shows all"));
                break;
            }
            messages.push(self.message(diagnostic, severity));
        }
        messages
    }

    /// Tells how a diagnostic is shown, if at all.
    fn severities(&self) -> impl FnMut(&Diagnostic) -> Option<Severity> {
        let mut filter = warnings::Filter::new(self.warnings, self.pragmas, self.sources);
        move |diagnostic| match filter.severity(diagnostic)? {
            hlsl::Severity::Warning => Some(Severity::Warning),
            hlsl::Severity::Error => Some(Severity::Error),
        }
    }

    fn message(&self, diagnostic: &Diagnostic, severity: Severity) -> Message {
        let mut labels: Vec<(Span, String)> =
            diagnostic.labels.iter().filter(|(span, _)| !span.is_nowhere()).cloned().collect();
        let macros = ends_of(self.sources.expansions(diagnostic.span));
        let in_macro = |name| format!("in macro `{}`", &self.interner[name]);
        labels.extend(macros.iter().map(|step| (step.spelled_at, in_macro(step.name))));
        let note = |span, text: &str| Note {
            text: text.to_owned(),
            location: self.location(span),
            surroundings: self.surroundings(span),
        };
        let includes = ends_of(self.sources.include_chain(diagnostic.span).collect());
        let advice = diagnostic.notes.iter().map(|text| note(Span::default(), text));
        let footnotes: Vec<Note> = includes.into_iter().map(|span| note(span, INCLUDED_FROM)).chain(advice).collect();
        let mut message = Message {
            severity,
            text: diagnostic.message.clone(),
            group: diagnostic.group.filter(|_| self.style.show_groups).map(|group| group.facts().name.to_owned()),
            location: self.location(diagnostic.span),
            notes: labels.iter().map(|(span, text)| note(*span, text)).chain(footnotes.iter().cloned()).collect(),
            rendered: String::new(),
            surroundings: self.surroundings(diagnostic.span),
        };
        message.rendered = snippet::render(self.sources, &message, diagnostic.span, &labels, &footnotes);
        message
    }

    fn surroundings(&self, span: Span) -> Surroundings {
        let mut includers: Vec<_> = self.sources.include_chain(span).filter_map(|at| self.location(at)).collect();
        includers.reverse();
        Surroundings { includers, excerpt: clang::excerpt(self.sources, span).unwrap_or_default() }
    }

    fn location(&self, span: Span) -> Option<Location> {
        let hlsl::Location { file, line, column } = self.sources.location(span)?;
        Some(Location { file: file.to_owned(), line, column })
    }
}

/// Drops the middle of a long chain.
fn ends_of<T>(mut chain: Vec<T>) -> Vec<T> {
    const KEPT_AT_EACH_END: usize = 4;
    if chain.len() > 2 * KEPT_AT_EACH_END {
        chain.drain(KEPT_AT_EACH_END..chain.len() - KEPT_AT_EACH_END);
    }
    chain
}

impl Message {
    /// An error that is about no place in a source.
    pub(crate) fn error(text: impl Into<String>) -> Self {
        Self::unplaced(Severity::Error, text.into())
    }

    pub(crate) fn unplaced(severity: Severity, text: String) -> Self {
        let mut message = Self {
            severity,
            text,
            group: None,
            location: None,
            notes: Vec::new(),
            rendered: String::new(),
            surroundings: Surroundings::default(),
        };
        message.rendered = snippet::render(&SourceMap::default(), &message, Span::default(), &[], &[]);
        message
    }

    /// Adds a line of advice.
    pub(crate) fn with_note(mut self, text: String) -> Self {
        self.rendered = format!("{}\n = {text}\n\n", self.rendered.trim_end());
        self.notes.push(Note { text, location: None, surroundings: Surroundings::default() });
        self
    }

    /// The message of a compile that ran in `directory`, with paths that are valid from here.
    pub(crate) fn within(mut self, directory: &Path) -> Self {
        let own = self.location.iter_mut().chain(&mut self.surroundings.includers);
        let notes = self.notes.iter_mut().filter_map(|note| note.location.as_mut());
        let mut moved = FxHashSet::default();
        for location in own.chain(notes).filter(|location| !location.file.starts_with('<')) {
            let path = directory.join(&location.file).to_string_lossy().into_owned();
            if moved.insert(path.clone()) {
                self.rendered = self.rendered.replace(&format!(" {}:", location.file), &format!(" {path}:"));
            }
            location.file = path;
        }
        self
    }

    fn headline(&self) -> String {
        match &self.group {
            Some(group) => format!("{} [-W{group}]", self.text),
            None => self.text.clone(),
        }
    }

    /// The message as whole lines. Only the human format has colours.
    pub(crate) fn format(&self, format: MessageFormat) -> String {
        let lines = |place: fn(&Location) -> String| {
            let line = |location: &Option<Location>, kind: &str, text: &str| {
                format!("{}: {kind}: {text}\n", location.as_ref().map_or("hlslc".to_owned(), place))
            };
            let notes = self.notes.iter().map(|note| line(&note.location, "note", &note.text));
            line(&self.location, self.severity.name(), &self.headline()) + &notes.collect::<String>()
        };
        match format {
            MessageFormat::Human => self.rendered.clone(),
            MessageFormat::Clang => clang::render(std::slice::from_ref(self)),
            MessageFormat::Short => lines(Location::to_string),
            MessageFormat::Msvc => lines(|at| format!("{}({},{})", at.file, at.line, at.column)),
            MessageFormat::Json => format!("{}\n", self.to_json()),
            MessageFormat::Github => self.github_annotation(),
        }
    }

    /// The message in Clang's layout, as DXC shows it: `file:line:col: error: text`, the source line and a caret.
    pub fn to_clang_layout(&self) -> String {
        self.format(MessageFormat::Clang)
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        let notes: Vec<_> =
            self.notes.iter().map(|note| json!({"text": note.text, "location": note.location})).collect();
        json!({
            "severity": self.severity,
            "text": self.text,
            "group": self.group,
            "location": self.location,
            "notes": notes,
            "rendered": self.to_string(),
            "version": 1,
        })
    }

    fn github_annotation(&self) -> String {
        let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let place = self.location.as_ref().map_or(String::new(), |at| {
            format!(
                " file={},line={},col={}",
                escape(&at.file).replace(':', "%3A").replace(',', "%2C"),
                at.line,
                at.column
            )
        });
        format!("::{}{place}::{}\n", self.severity.name(), escape(&self.headline()))
    }
}

impl Note {
    fn is_includer(&self) -> bool {
        self.text == INCLUDED_FROM
    }
}

impl Severity {
    fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        anstream::adapter::strip_str(&self.rendered).fmt(f)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
