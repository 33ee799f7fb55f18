//! Decides, from `-W` options and pragmas, whether a diagnostic is dropped, a warning or an error.

use hlsl::{Diagnostic, Severity, SourceMap, WarningControl, WarningPragma};

/// The groups that must be asked for.
const OFF_BY_DEFAULT: &[&str] = &[
    "double-promotion",
    "hlsl-legacy-literal",
    "shadow",
    "sign-compare",
    "sign-conversion",
    "uninitialized",
    "unused-function",
    "unused-parameter",
    "unused-variable",
];

/// The groups that, as in DXC, say nothing of what macros make.
const QUIET_IN_MACROS: &[&str] =
    &["bitwise-op-parentheses", "logical-op-parentheses", "unused-comparison", "unused-value"];

/// The groups that `-WX` leaves as warnings, as it does in DXC.
const EXEMPT_FROM_WX: &[&str] = &["#pragma-messages", "ignored-initializer"];

/// The groups that take in others.
const SUBGROUPS: &[(&str, &[&str])] = &[
    ("all", &["unused", "parentheses", "switch", "unknown-pragmas"]),
    ("extra", &["sign-compare", "unused-parameter", "ignored-qualifiers"]),
    ("unused", &["unused-function", "unused-variable", "unused-value"]),
    ("unused-value", &["unused-comparison", "unused-result"]),
    ("parentheses", &["bitwise-op-parentheses", "logical-op-parentheses", "shift-op-parentheses"]),
    ("attributes", &["ignored-attributes", "unknown-attributes"]),
    (
        "conversion",
        &[
            "bool-conversion",
            "constant-conversion",
            "enum-conversion",
            "float-conversion",
            "literal-conversion",
            "shorten-64-to-32",
        ],
    ),
    (
        "payload-access-qualifier",
        &["payload-access-trace", "payload-access-shader", "payload-access-perf", "payload-access-call"],
    ),
    ("hlsl-202x-extensions", &["hlsl-groupshared-202x"]),
];

fn covers(named: &str, group: &str) -> bool {
    let subgroups = SUBGROUPS.iter().filter(|(parent, _)| *parent == named).flat_map(|(_, subgroups)| *subgroups);
    named == group || named == "everything" || subgroups.into_iter().any(|subgroup| covers(subgroup, group))
}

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

    /// Whether the command line leaves `group` on.
    pub fn enables(&self, group: &str) -> bool {
        self.treatment(group, false).enabled
    }

    /// The severity that `diagnostic` ends up with, or `None` if it is not to be shown.
    pub(super) fn severity(
        &self,
        diagnostic: &Diagnostic,
        pragmas: &[WarningPragma],
        sources: &SourceMap,
    ) -> Option<Severity> {
        let Some(group) = diagnostic.group else { return Some(diagnostic.severity) };
        if QUIET_IN_MACROS.contains(&group) && sources.is_in_macro(diagnostic.span) {
            return None;
        }
        let mut treatment = self.treatment(group, diagnostic.is_error());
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
        (treatment.enabled && (is_error || !self.silent)).then_some(severity)
    }

    fn treatment(&self, group: &str, is_error: bool) -> Treatment {
        let is_error = if EXEMPT_FROM_WX.contains(&group) { Some(false) } else { is_error.then_some(true) };
        let mut treatment = Treatment { enabled: !OFF_BY_DEFAULT.contains(&group), is_error };
        for option in &self.options {
            let (wanted, named) = option.strip_prefix("no-").map_or((true, option.as_str()), |named| (false, named));
            match named.strip_prefix("error=") {
                Some(named) if covers(named, group) => {
                    treatment = Treatment { enabled: treatment.enabled || wanted, is_error: Some(wanted) };
                }
                None if covers(named, group) => treatment.enabled = wanted,
                _ => {}
            }
        }
        treatment
    }
}
