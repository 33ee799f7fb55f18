//! Errors and warnings, as data. The driver filters and renders them.

mod groups;

pub use groups::{Group, GroupFacts, Shown};

use crate::Span;

/// Whether a diagnostic stops the compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does not, unless `-WX` or a pragma makes it an error.
    Warning,
    /// No output is written.
    Error,
}

/// A message about the user's program.
///
/// Stages report every warning they find; `-W` options and pragmas are applied afterwards, by group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Before options and pragmas have had their say.
    pub severity: Severity,
    /// What `-W` options call it. An error that has one can be turned off like a warning.
    pub group: Option<Group>,
    /// Where it is; `Span::default()` if it is about no place in the source.
    pub span: Span,
    /// One sentence in lower case, without a full stop.
    pub message: String,
    /// Other places that explain it.
    pub labels: Vec<(Span, String)>,
    /// Advice that belongs to no place.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, group: None, span, message, labels: Vec::new(), notes: Vec::new() }
    }

    /// A warning at `span` that `-Wno-<group>` turns off.
    pub fn warning(group: Group, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message).in_group(group) }
    }

    /// Puts the diagnostic under the control of `-W<group>`.
    pub fn in_group(mut self, group: Group) -> Self {
        self.group = Some(group);
        self
    }

    /// Points at a related place.
    pub fn with_label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push((span, message.into()));
        self
    }

    /// Shows the calls that lead to the place, given innermost first.
    pub fn with_callers(self, calls: impl Iterator<Item = Span>) -> Self {
        const SHOWN: usize = 4;
        calls.take(SHOWN).fold(self, |diagnostic, call| diagnostic.with_label(call, "called from here"))
    }

    /// Adds a line of advice.
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Whether this is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

bitflags::bitflags! {
    /// The work that the checker does only to find warnings.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Analyses: u8 {
        /// Follows each scalar `out` parameter through its function.
        const OUT_PARAMETERS = 1 << 0;
        /// Follows ray payloads through a library.
        const PAYLOADS = 1 << 1;
        /// Follows each component of each local.
        const UNINITIALIZED = 1 << 2;
        /// Looks for names that nothing refers to.
        const UNUSED = 1 << 3;
        /// Looks up each local's name before it is declared.
        const SHADOWING = 1 << 4;
        /// Asks of each converted scalar whether it is a constant.
        const CONVERSIONS = 1 << 5;
    }
}
