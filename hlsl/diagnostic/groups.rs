//! The groups of warnings that `-W` options and pragmas can name. Names, defaults and nesting are DXC's.

use super::Analyses;

/// How the warnings of a [`Group`] are treated until an option or a pragma says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct GroupFacts {
    /// As it is written after `-W`.
    pub name: &'static str,
    /// Off for what DXC does not warn of by default, since many projects build with `-WX`.
    pub is_on_by_default: bool,
    /// Whether `-WX` leaves it a warning.
    pub is_exempt_from_wx: bool,
    /// Warnings elsewhere are dropped, whatever the options.
    pub shown: Shown,
    /// What the checker must do to find its warnings.
    pub analysis: Analyses,
}

/// Where a group's warnings are shown.
#[derive(Clone, Copy, Debug)]
pub enum Shown {
    /// In every file and macro.
    Everywhere,
    /// Neither in a macro's body nor in its arguments.
    OutsideMacros,
    /// Not in included files.
    InMainFile,
}

const fn on(name: &'static str) -> GroupFacts {
    GroupFacts {
        name,
        is_on_by_default: true,
        is_exempt_from_wx: false,
        shown: Shown::Everywhere,
        analysis: Analyses::empty(),
    }
}

const fn off(name: &'static str, analysis: Analyses) -> GroupFacts {
    GroupFacts { is_on_by_default: false, analysis, ..on(name) }
}

impl GroupFacts {
    const fn found_by(self, analysis: Analyses) -> Self {
        Self { analysis, ..self }
    }

    const fn only(self, shown: Shown) -> Self {
        Self { shown, ..self }
    }

    const fn exempt_from_wx(self) -> Self {
        Self { is_exempt_from_wx: true, ..self }
    }
}

macro_rules! groups {
    ($($group:ident = $kind:ident($name:literal $(, $analysis:expr)?) $(.$method:ident($($argument:expr)?))*,)*) => {
        /// A group that has warnings. `docs/warnings.md` says what each one finds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Group {
            $(#[doc = concat!("`-W", $name, "`")] $group,)*
        }

        impl Group {
            /// Every group, in the order of their names.
            pub const ALL: &[Self] = &[$(Self::$group),*];
        }

        const FACTS: &[GroupFacts] = &[$($kind($name $(, $analysis)?) $(.$method($($argument)?))*),*];
    };
}

groups! {
    PragmaMessages = on("#pragma-messages").exempt_from_wx(),
    WarningDirective = on("#warnings"),
    AmbigLitShift = on("ambig-lit-shift"),
    ArrayBounds = on("array-bounds"),
    AttributeStatement = on("attribute-statement"),
    BitwiseOpParentheses = on("bitwise-op-parentheses").only(Shown::OutsideMacros),
    BuiltinMacroRedefined = on("builtin-macro-redefined"),
    Cxx11Extensions = on("c++11-extensions"),
    Cxx14Extensions = on("c++14-extensions"),
    CommaInInit = on("comma-in-init"),
    ConstantConversion = on("constant-conversion"),
    Conversion = on("conversion"),
    Deprecated = on("deprecated"),
    DeprecatedDeclarations = on("deprecated-declarations"),
    DoublePromotion = off("double-promotion", Analyses::CONVERSIONS),
    DuplicateDeclSpecifier = on("duplicate-decl-specifier"),
    EffectsSyntax = on("effects-syntax"),
    ExtraTokens = on("extra-tokens"),
    FloatConversion = off("float-conversion", Analyses::CONVERSIONS),
    ForRedefinition = on("for-redefinition"),
    Hlsl2021Extensions = on("hlsl-2021-extensions"),
    Hlsl202xExtensions = on("hlsl-202x-extensions"),
    HlslAvailabilityConstant = on("hlsl-availability-constant"),
    HlslGroupshared202x = on("hlsl-groupshared-202x"),
    IgnoredAttributes = on("ignored-attributes"),
    IgnoredInitializer = on("ignored-initializer").exempt_from_wx(),
    IgnoredPragmas = on("ignored-pragmas"),
    InlineAsm = on("inline-asm"),
    InvalidSourceEncoding = on("invalid-source-encoding"),
    InvalidTokenPaste = on("invalid-token-paste"),
    LiteralConversion = on("literal-conversion"),
    LogicalOpParentheses = on("logical-op-parentheses").only(Shown::OutsideMacros),
    MacroRedefined = on("macro-redefined"),
    MatrixBounds = off("matrix-bounds", Analyses::empty()),
    MisplacedAttributes = on("misplaced-attributes"),
    PackoffsetMix = on("packoffset-mix"),
    ParameterUsage = on("parameter-usage").found_by(Analyses::OUT_PARAMETERS),
    Parentheses = on("parentheses"),
    PayloadAccessCall = on("payload-access-call").found_by(Analyses::PAYLOADS),
    PayloadAccessPerf = on("payload-access-perf").found_by(Analyses::PAYLOADS),
    PayloadAccessQualifier = on("payload-access-qualifier"),
    PayloadAccessShader = on("payload-access-shader").found_by(Analyses::PAYLOADS),
    PayloadAccessTrace = on("payload-access-trace").found_by(Analyses::PAYLOADS),
    ReturnType = on("return-type"),
    SemanticIdentifierCollision = on("semantic-identifier-collision"),
    Shadow = off("shadow", Analyses::SHADOWING),
    ShiftOpParentheses = on("shift-op-parentheses"),
    SignCompare = off("sign-compare", Analyses::CONVERSIONS),
    SignConversion = off("sign-conversion", Analyses::CONVERSIONS),
    Switch = on("switch"),
    UnexportedFunction = on("unexported-function"),
    Uninitialized = off("uninitialized", Analyses::UNINITIALIZED),
    UnknownAttributes = on("unknown-attributes"),
    UnknownPragmas = on("unknown-pragmas"),
    UnknownWarningOption = on("unknown-warning-option").exempt_from_wx(),
    Unroll = on("unroll"),
    UnusedComparison = on("unused-comparison").only(Shown::OutsideMacros),
    UnusedConstVariable = off("unused-const-variable", Analyses::UNUSED).only(Shown::InMainFile),
    UnusedFunction = off("unused-function", Analyses::UNUSED),
    UnusedParameter = off("unused-parameter", Analyses::UNUSED),
    UnusedStaticVariable = off("unused-static-variable", Analyses::UNUSED).only(Shown::InMainFile),
    UnusedValue = on("unused-value").only(Shown::OutsideMacros),
    UnusedVariable = off("unused-variable", Analyses::UNUSED),
}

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

impl Group {
    /// Its row of the table.
    pub fn facts(self) -> &'static GroupFacts {
        &FACTS[self as usize]
    }

    /// Whether DXC accepts `-W<named>`.
    pub fn is_known_name(named: &str) -> bool {
        named == "everything"
            || FACTS.iter().any(|facts| facts.name == named)
            || SUBGROUPS.iter().any(|&(parent, _)| parent == named)
            || WITHOUT_EFFECT.split_ascii_whitespace().any(|name| name == named)
    }

    /// Whether what an option or a pragma asks of `named` applies to this group.
    pub fn is_within(self, named: &str) -> bool {
        named == "everything" || covers(named, self.facts().name)
    }
}

fn covers(named: &str, group: &str) -> bool {
    let mut subgroups = SUBGROUPS.iter().filter(|(parent, _)| *parent == named).flat_map(|(_, subgroups)| *subgroups);
    named == group || subgroups.any(|subgroup| covers(subgroup, group))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_group_once() {
        let manual = include_str!("../../docs/warnings.md");
        let (with_effect, without) = manual.split_once("## Groups without effect").unwrap();
        let names = || FACTS.iter().map(|facts| facts.name).chain(SUBGROUPS.iter().map(|&(parent, _)| parent));
        for name in names() {
            assert!(with_effect.contains(&format!("`{name}`")), "{name}");
            assert!(WITHOUT_EFFECT.split_ascii_whitespace().all(|other| other != name), "{name}");
        }
        assert!(without.contains(WITHOUT_EFFECT));
    }
}
