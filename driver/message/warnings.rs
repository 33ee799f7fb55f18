//! Decides, from `-W` options and pragmas, whether a diagnostic is dropped, a warning or an error.

use hlsl::{Analyses, Diagnostic, Severity, SourceMap, Span, WarningControl, WarningPragma};

use super::groups::{self, GROUPS, Group, Scope, covers};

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

    /// The analyses whose warnings can be shown somewhere in a source with these pragmas.
    pub fn analyses(&self, pragmas: &[WarningPragma]) -> Analyses {
        let is_wanted = |group: &&Group| {
            let turns_on = |pragma: &WarningPragma| match &pragma.control {
                WarningControl::Warn(named) | WarningControl::Deny(named) => covers(named, group.name),
                _ => false,
            };
            let treatment = self.treatment(group, false);
            treatment.enabled && (!self.silent || treatment.is_error == Some(true)) || pragmas.iter().any(turns_on)
        };
        let costly = GROUPS.iter().filter(|group| !group.analysis.is_empty());
        costly.filter(is_wanted).map(|group| group.analysis).collect()
    }

    /// Warnings about the options and pragmas that name no group.
    pub fn unknown_groups(&self, pragmas: &[WarningPragma]) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let mut check = |named: &str, group, span| {
            if !groups::is_known(named) {
                warnings.push(Diagnostic::warning(group, span, format!("there is no warning group `{named}`")));
            }
        };
        for request in self.options.iter().map(|option| Request::parse(option)) {
            if let Request::Show(named, _) | Request::Deny(named, _) = request {
                check(named, "unknown-warning-option", Span::default());
            }
        }
        for WarningPragma { control, span } in pragmas {
            if let WarningControl::Ignore(named) | WarningControl::Warn(named) | WarningControl::Deny(named) = control {
                check(named, "unknown-pragmas", *span);
            }
        }
        warnings
    }

    /// The severity that `diagnostic` ends up with, or `None` if it is not to be shown.
    pub(super) fn severity(
        &self,
        diagnostic: &Diagnostic,
        pragmas: &[WarningPragma],
        sources: &SourceMap,
    ) -> Option<Severity> {
        let Some(group) = diagnostic.group else { return Some(diagnostic.severity) };
        let facts = groups::find(group);
        let mut treatment = self.treatment(&facts, diagnostic.is_error());
        let position = if pragmas.is_empty() { Vec::new() } else { sources.reading_order(diagnostic.span) };
        let mut pushed = Vec::new();
        for pragma in pragmas.iter().take_while(|pragma| sources.reading_order(pragma.span) < position) {
            match &pragma.control {
                WarningControl::Push => pushed.push(treatment),
                WarningControl::Pop => treatment = pushed.pop().unwrap_or(treatment),
                WarningControl::Ignore(named) if covers(named, group) => treatment.enabled = false,
                WarningControl::Warn(named) if covers(named, group) => {
                    treatment = Treatment { enabled: true, is_error: Some(false) }
                }
                WarningControl::Deny(named) if covers(named, group) => {
                    treatment = Treatment { enabled: true, is_error: Some(true) }
                }
                _ => {}
            }
        }
        let all_are_errors = || {
            let last = self.options.iter().rfind(|option| matches!(option.as_str(), "error" | "no-error"));
            !self.silent && last.is_some_and(|option| option == "error")
        };
        let is_error = treatment.is_error.unwrap_or_else(all_are_errors);
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        let is_in_scope = || match facts.scope {
            Scope::Everywhere => true,
            Scope::OutsideMacros => !sources.is_in_macro(diagnostic.span),
            Scope::MainFile => sources.include_chain(diagnostic.span).next().is_none(),
        };
        (treatment.enabled && (is_error || !self.silent) && is_in_scope()).then_some(severity)
    }

    fn treatment(&self, group: &Group, is_error: bool) -> Treatment {
        let is_error = if group.is_exempt_from_wx { Some(false) } else { is_error.then_some(true) };
        let mut treatment = Treatment { enabled: group.is_on_by_default, is_error };
        for option in &self.options {
            match Request::parse(option) {
                Request::Deny(named, wanted) if covers(named, group.name) => {
                    treatment = Treatment { enabled: treatment.enabled || wanted, is_error: Some(wanted) };
                }
                Request::Show(named, wanted) if covers(named, group.name) => treatment.enabled = wanted,
                _ => {}
            }
        }
        treatment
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
