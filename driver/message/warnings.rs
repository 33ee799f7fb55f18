//! Decides, from `-W` options and pragmas, whether a diagnostic is dropped, a warning or an error.

use hlsl::{Diagnostic, Group, MacroUses, Severity, Shown, SourceMap, Span, WarningControl, WarningPragma};
use rustc_hash::FxHashMap;

/// The command line's say on warnings.
#[derive(Clone, Debug, Default)]
pub(crate) struct WarningOptions {
    /// `-no-warnings`, which also overrides `-WX`.
    pub silent: bool,
    /// Each `-W` option without that prefix, in order.
    options: Vec<String>,
}

/// What has been decided for one group so far.
#[derive(Clone, Copy)]
struct Treatment {
    enabled: bool,
    /// `None` leaves it to `-WX`.
    is_error: Option<bool>,
}

impl WarningOptions {
    pub fn add(&mut self, option: &str) {
        self.options.push(option.to_owned());
    }

    /// The groups whose warnings are shown nowhere in a source with these pragmas.
    pub fn hidden_groups(&self, pragmas: &[WarningPragma]) -> Vec<Group> {
        let is_hidden = |&group: &Group| {
            let turns_on = |pragma: &WarningPragma| match &pragma.control {
                WarningControl::Warn(named) | WarningControl::Deny(named) => group.is_within(named),
                _ => false,
            };
            let treatment = self.treatment(group, false);
            let is_silenced = self.silent && treatment.is_error != Some(true);
            (!treatment.enabled || is_silenced) && !pragmas.iter().any(turns_on)
        };
        Group::ALL.iter().copied().filter(is_hidden).collect()
    }

    /// Warnings about the options and pragmas that name no group.
    pub fn unknown_groups(&self, pragmas: &[WarningPragma]) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let mut check = |named: &str, group, span| {
            if !Group::is_known_name(named) {
                warnings.push(Diagnostic::warning(group, span, format!("there is no warning group `{named}`")));
            }
        };
        for request in self.options.iter().map(|option| Request::parse(option)) {
            if let Request::Show(named, _) | Request::Deny(named, _) = request {
                check(named, Group::UnknownWarningOption, Span::default());
            }
        }
        for WarningPragma { control, span } in pragmas {
            if let WarningControl::Ignore(named) | WarningControl::Warn(named) | WarningControl::Deny(named) = control {
                check(named, Group::UnknownPragmas, *span);
            }
        }
        warnings
    }

    /// Whether `-WX` is in effect.
    fn all_are_errors(&self) -> bool {
        let last = self.options.iter().rfind(|option| matches!(option.as_str(), "error" | "no-error"));
        !self.silent && last.is_some_and(|option| option == "error")
    }

    fn treatment(&self, group: Group, is_error: bool) -> Treatment {
        let facts = group.facts();
        let is_error = if facts.is_exempt_from_wx { Some(false) } else { is_error.then_some(true) };
        let mut treatment = Treatment { enabled: facts.is_on_by_default, is_error };
        for option in &self.options {
            match Request::parse(option) {
                Request::Deny(named, wanted) if group.is_within(named) => {
                    treatment = Treatment { enabled: treatment.enabled || wanted, is_error: Some(wanted) };
                }
                Request::Show(named, wanted) if group.is_within(named) => treatment.enabled = wanted,
                _ => {}
            }
        }
        treatment
    }
}

/// Applies the options and the pragmas of one source to its diagnostics. Its indices are made on first use.
pub(super) struct Filter<'a> {
    options: &'a WarningOptions,
    pragmas: &'a [WarningPragma],
    sources: &'a SourceMap,
    /// Where each pragma takes effect, in reading order.
    positions: Option<Vec<Vec<u32>>>,
    /// For a group's warnings or errors, the treatment at the start and after each pragma.
    histories: FxHashMap<(Group, bool), Vec<Treatment>>,
    macro_uses: Option<MacroUses<'a>>,
}

impl<'a> Filter<'a> {
    pub fn new(options: &'a WarningOptions, pragmas: &'a [WarningPragma], sources: &'a SourceMap) -> Self {
        Self { options, pragmas, sources, positions: None, histories: FxHashMap::default(), macro_uses: None }
    }

    /// The severity that `diagnostic` ends up with, or `None` if it is not to be shown.
    pub fn severity(&mut self, diagnostic: &Diagnostic) -> Option<Severity> {
        let Some(group) = diagnostic.group else { return Some(diagnostic.severity) };
        let pragmas_before = self.pragmas_before(diagnostic.span);
        let treatment = self.history(group, diagnostic.is_error())[pragmas_before];
        let is_error = treatment.is_error.unwrap_or_else(|| self.options.all_are_errors());
        let is_silenced = self.options.silent && !is_error;
        if !treatment.enabled || is_silenced || !self.is_shown_at(group, diagnostic.span) {
            return None;
        }
        Some(if is_error { Severity::Error } else { Severity::Warning })
    }

    fn pragmas_before(&mut self, span: Span) -> usize {
        if self.pragmas.is_empty() {
            return 0;
        }
        let positions = self.positions.get_or_insert_with(|| {
            // A macro can expand its arguments out of order, but no pragma takes effect before an earlier one.
            let mut furthest = Vec::new();
            let position = |pragma: &WarningPragma| {
                furthest = self.sources.reading_order(pragma.span).max(std::mem::take(&mut furthest));
                furthest.clone()
            };
            self.pragmas.iter().map(position).collect()
        });
        let position = self.sources.reading_order(span);
        positions.partition_point(|pragma| *pragma < position)
    }

    fn history(&mut self, group: Group, is_error: bool) -> &[Treatment] {
        self.histories.entry((group, is_error)).or_insert_with(|| {
            let mut treatment = self.options.treatment(group, is_error);
            let mut history = vec![treatment];
            let mut pushed = Vec::new();
            for pragma in self.pragmas {
                match &pragma.control {
                    WarningControl::Push => pushed.push(treatment),
                    WarningControl::Pop => treatment = pushed.pop().unwrap_or(treatment),
                    WarningControl::Ignore(named) if group.is_within(named) => treatment.enabled = false,
                    WarningControl::Warn(named) if group.is_within(named) => {
                        treatment = Treatment { enabled: true, is_error: Some(false) }
                    }
                    WarningControl::Deny(named) if group.is_within(named) => {
                        treatment = Treatment { enabled: true, is_error: Some(true) }
                    }
                    _ => {}
                }
                history.push(treatment);
            }
            history
        })
    }

    fn is_shown_at(&mut self, group: Group, span: Span) -> bool {
        match group.facts().shown {
            Shown::Everywhere => true,
            Shown::OutsideMacros => !self.macro_uses.get_or_insert_with(|| self.sources.macro_uses()).contains(span),
            Shown::InMainFile => self.sources.include_chain(span).next().is_none(),
        }
    }
}

/// What a `-W` option asks for. The flag is false after `no-`.
enum Request<'a> {
    Show(&'a str, bool),
    Deny(&'a str, bool),
    /// It names no group, as `-Werror` does.
    Other,
}

impl<'a> Request<'a> {
    fn parse(option: &'a str) -> Self {
        let wanted = !option.starts_with("no-");
        let named = option.strip_prefix("no-").unwrap_or(option);
        match named.strip_prefix("error=").or(named.strip_prefix("error-")) {
            Some(named) => Self::Deny(named, wanted),
            None if named == "error" || named.starts_with("fatal-errors") => Self::Other,
            None if named.is_empty() => Self::Show("extra", wanted),
            None => Self::Show(named, wanted),
        }
    }
}
