//! Which keywords a declaration may have.

use super::Checker;
use super::specifier::Declared;
use crate::Version;
use crate::ast::{Keywords, Specifier};
use crate::hir::Modifiers;

/// What a declaration declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Global,
    Local,
    Field,
    Parameter,
    Function,
    Method,
    Typedef,
}

const INTERPOLATION: Keywords = SMOOTH.union(Keywords::NOINTERPOLATION);
const SMOOTH: Keywords = Keywords::LINEAR
    .union(Keywords::CENTROID)
    .union(Keywords::NOPERSPECTIVE)
    .union(Keywords::SAMPLE)
    .union(Keywords::CENTER);
const TOPOLOGY: Keywords = Keywords::POINT
    .union(Keywords::LINE)
    .union(Keywords::TRIANGLE)
    .union(Keywords::LINEADJ)
    .union(Keywords::TRIANGLEADJ);
const MESH_OUTPUT: Keywords = Keywords::INDICES.union(Keywords::VERTICES).union(Keywords::PRIMITIVES);
const MESH: Keywords = MESH_OUTPUT.union(Keywords::PAYLOAD);
const DIRECTION: Keywords = Keywords::IN.union(Keywords::OUT);

/// Keywords that may stand only in some places.
const PLACES: &[(Keywords, &[Place])] = {
    use Place::*;
    &[
        (Keywords::EXTERN, &[Global, Function]),
        (Keywords::STATIC, &[Global, Local, Field, Function, Method]),
        (Keywords::SHARED, &[Global]),
        (Keywords::GROUPSHARED.union(Keywords::UNIFORM), &[Global, Parameter]),
        (DIRECTION.union(TOPOLOGY).union(MESH), &[Parameter]),
        (INTERPOLATION, &[Parameter, Field, Function]),
        (Keywords::EXPORT, &[Function]),
        (Keywords::INLINE, &[Function, Method]),
        (Keywords::TYPEDEF, &[Typedef]),
    ]
};

/// No keyword of the first set goes with another of the second.
const CONFLICTS: &[(Keywords, Keywords)] = &[
    (Keywords::STATIC, Keywords::SHARED.union(Keywords::UNIFORM).union(Keywords::EXPORT).union(Keywords::EXTERN)),
    (Keywords::GROUPSHARED, DIRECTION.union(Keywords::EXTERN)),
    (Keywords::NOINTERPOLATION, SMOOTH),
    (Keywords::UNIFORM, INTERPOLATION.union(TOPOLOGY).union(Keywords::OUT)),
    (TOPOLOGY, TOPOLOGY.union(INTERPOLATION)),
    (MESH, MESH),
    (Keywords::SNORM, Keywords::UNORM),
];

impl Place {
    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "a global variable",
            Self::Local => "a local variable",
            Self::Field => "a field",
            Self::Parameter => "a parameter",
            Self::Function => "a function",
            Self::Method => "a method",
            Self::Typedef => "a typedef",
        }
    }
}

/// The keywords that the typed tree keeps.
pub(super) fn modifiers(keywords: Keywords, declared: Declared) -> Modifiers {
    let mut modifiers = Modifiers::from_bits_truncate(keywords.bits() as u32);
    modifiers.set(Modifiers::CONST, declared.is_const);
    modifiers
}

/// The spelling of the first of these keywords.
fn spelling(keywords: Keywords) -> String {
    keywords.iter_names().next().map_or_else(String::new, |(name, _)| name.to_ascii_lowercase())
}

impl Checker<'_> {
    pub(super) fn check_keywords(&mut self, specifier: &Specifier, place: Place) {
        if specifier.keywords.is_empty() {
            return;
        }
        if let Some(problem) = keyword_problem(specifier.keywords, place) {
            self.error(specifier.span, problem);
        }
        let is_shared_parameter = place == Place::Parameter && specifier.keywords.contains(Keywords::GROUPSHARED);
        if is_shared_parameter && self.options.version < Version::V202x {
            self.warn("hlsl-groupshared-202x", specifier.span, "a `groupshared` parameter is an HLSL 202x extension");
        }
    }
}

fn keyword_problem(keywords: Keywords, place: Place) -> Option<String> {
    let misplaced = PLACES.iter().find(|(words, places)| keywords.intersects(*words) && !places.contains(&place));
    if let Some(&(words, _)) = misplaced {
        return Some(format!("{} cannot be `{}`", place.name(), spelling(keywords & words)));
    }
    for &(first, second) in CONFLICTS {
        let Some(word) = (keywords & first).iter().next() else { continue };
        if keywords.intersects(second - word) {
            return Some(format!("`{}` does not go with `{}`", spelling(word), spelling(keywords & (second - word))));
        }
    }
    if place == Place::Field && keywords & (Keywords::CONST | Keywords::STATIC) == Keywords::CONST {
        Some("a field cannot be `const` unless it is `static`".to_owned())
    } else if keywords.intersects(MESH_OUTPUT) && !keywords.contains(Keywords::OUT) {
        Some(format!("`{}` needs `out`", spelling(keywords & MESH_OUTPUT)))
    } else if keywords.contains(Keywords::PAYLOAD) && !keywords.contains(Keywords::IN) {
        Some("`payload` needs `in`".to_owned())
    } else {
        None
    }
}
