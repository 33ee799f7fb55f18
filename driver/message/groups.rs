//! The groups of warnings that `-W` options and pragmas can name. Names, defaults and nesting are DXC's.

use hlsl::Analyses;

/// A group that has warnings.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub name: &'static str,
    pub is_on_by_default: bool,
    /// Whether `-WX` leaves it a warning.
    pub is_exempt_from_wx: bool,
    pub scope: Scope,
    /// What the checker must do to find its warnings.
    pub analysis: Analyses,
}

/// Where a group's warnings are shown.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Everywhere,
    OutsideMacros,
    MainFile,
}

const fn on(name: &'static str) -> Group {
    Group {
        name,
        is_on_by_default: true,
        is_exempt_from_wx: false,
        scope: Scope::Everywhere,
        analysis: Analyses::empty(),
    }
}

const fn off(name: &'static str, analysis: Analyses) -> Group {
    Group { is_on_by_default: false, analysis, ..on(name) }
}

impl Group {
    const fn found_by(self, analysis: Analyses) -> Self {
        Self { analysis, ..self }
    }

    const fn only(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    const fn exempt_from_wx(self) -> Self {
        Self { is_exempt_from_wx: true, ..self }
    }
}

pub(super) const GROUPS: &[Group] = &[
    on("#pragma-messages").exempt_from_wx(),
    on("#warnings"),
    on("ambig-lit-shift"),
    on("array-bounds"),
    on("attribute-statement"),
    on("bitwise-op-parentheses").only(Scope::OutsideMacros),
    on("builtin-macro-redefined"),
    on("c++11-extensions"),
    on("c++14-extensions"),
    on("comma-in-init"),
    on("constant-conversion"),
    on("conversion"),
    on("deprecated"),
    on("deprecated-declarations"),
    off("double-promotion", Analyses::CONVERSIONS),
    on("duplicate-decl-specifier"),
    on("effects-syntax"),
    on("extra-tokens"),
    off("float-conversion", Analyses::CONVERSIONS),
    on("for-redefinition"),
    on("hlsl-2021-extensions"),
    on("hlsl-202x-extensions"),
    on("hlsl-availability-constant"),
    on("hlsl-groupshared-202x"),
    on("ignored-attributes"),
    on("ignored-initializer").exempt_from_wx(),
    on("ignored-pragmas"),
    on("inline-asm"),
    on("invalid-source-encoding"),
    on("invalid-token-paste"),
    on("literal-conversion"),
    on("logical-op-parentheses").only(Scope::OutsideMacros),
    on("macro-redefined"),
    off("matrix-bounds", Analyses::empty()),
    on("misplaced-attributes"),
    on("packoffset-mix"),
    on("parameter-usage").found_by(Analyses::OUT_PARAMETERS),
    on("parentheses"),
    on("payload-access-call").found_by(Analyses::PAYLOADS),
    on("payload-access-perf").found_by(Analyses::PAYLOADS),
    on("payload-access-qualifier"),
    on("payload-access-shader").found_by(Analyses::PAYLOADS),
    on("payload-access-trace").found_by(Analyses::PAYLOADS),
    on("return-type"),
    on("semantic-identifier-collision"),
    off("shadow", Analyses::SHADOWING),
    on("shift-op-parentheses"),
    off("sign-compare", Analyses::CONVERSIONS),
    off("sign-conversion", Analyses::CONVERSIONS),
    on("switch"),
    on("unexported-function"),
    off("uninitialized", Analyses::UNINITIALIZED),
    on("unknown-attributes"),
    on("unknown-pragmas"),
    on("unknown-warning-option").exempt_from_wx(),
    on("unroll"),
    on("unused-comparison").only(Scope::OutsideMacros),
    off("unused-const-variable", Analyses::UNUSED).only(Scope::MainFile),
    off("unused-function", Analyses::UNUSED),
    off("unused-parameter", Analyses::UNUSED),
    off("unused-static-variable", Analyses::UNUSED).only(Scope::MainFile),
    on("unused-value").only(Scope::OutsideMacros),
    off("unused-variable", Analyses::UNUSED),
];

/// The groups that take in others.
const SUBGROUPS: &[(&str, &[&str])] = &[
    ("all", &["most", "parentheses", "switch"]),
    ("attributes", &["ignored-attributes", "unknown-attributes"]),
    ("c++0x-extensions", &["c++11-extensions"]),
    ("c++1y-extensions", &["c++14-extensions"]),
    ("conversion", &["constant-conversion", "float-conversion", "literal-conversion", "sign-conversion"]),
    ("deprecated", &["deprecated-declarations"]),
    ("endif-labels", &["extra-tokens"]),
    ("extra", &["sign-compare", "unused-parameter"]),
    ("hlsl-202x-extensions", &["hlsl-groupshared-202x"]),
    ("most", &["matrix-bounds", "return-type", "uninitialized", "unknown-pragmas", "unused"]),
    ("non-gcc", &["conversion", "sign-compare"]),
    ("parentheses", &["bitwise-op-parentheses", "logical-op-parentheses", "shift-op-parentheses"]),
    (
        "payload-access-qualifier",
        &["payload-access-call", "payload-access-perf", "payload-access-shader", "payload-access-trace"],
    ),
    ("pragmas", &["ignored-pragmas", "unknown-pragmas"]),
    ("unused", &["unused-function", "unused-value", "unused-variable"]),
    ("unused-value", &["unused-comparison"]),
    ("unused-variable", &["unused-const-variable", "unused-static-variable"]),
];

/// The other groups that DXC knows. They are accepted, and have no effect.
const WITHOUT_EFFECT: &str = include_str!("groups_without_effect.txt");

/// The facts about the group of a diagnostic.
pub(super) fn find(name: &'static str) -> Group {
    GROUPS.iter().find(|group| group.name == name).copied().unwrap_or(on(name))
}

pub(super) fn is_known(named: &str) -> bool {
    named == "everything"
        || GROUPS.iter().any(|group| group.name == named)
        || SUBGROUPS.iter().any(|&(parent, _)| parent == named)
        || WITHOUT_EFFECT.split_ascii_whitespace().any(|name| name == named)
}

/// Whether what is asked of the group `named` applies to `group`.
pub(super) fn covers(named: &str, group: &str) -> bool {
    let subgroups = SUBGROUPS.iter().filter(|(parent, _)| *parent == named).flat_map(|(_, subgroups)| *subgroups);
    named == group || named == "everything" || subgroups.into_iter().any(|subgroup| covers(subgroup, group))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_group_once() {
        let manual = include_str!("../../docs/warnings.md");
        let (with_effect, without) = manual.split_once("## Groups without effect").unwrap();
        let names = || GROUPS.iter().map(|group| group.name).chain(SUBGROUPS.iter().map(|&(parent, _)| parent));
        for name in names() {
            assert!(with_effect.contains(&format!("`{name}`")), "{name}");
            assert!(WITHOUT_EFFECT.split_ascii_whitespace().all(|other| other != name), "{name}");
        }
        assert!(without.contains(WITHOUT_EFFECT));
    }
}
