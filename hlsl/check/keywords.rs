//! Which keywords a declaration may have.

use super::Checker;
use super::specifier::Declared;
use crate::ast::Specifier;
use crate::hir::Modifiers;
use crate::{Group, Version};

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

const INTERPOLATION: Modifiers = SMOOTH.union(Modifiers::NOINTERPOLATION);
const SMOOTH: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER);
const TOPOLOGY: Modifiers = Modifiers::POINT
    .union(Modifiers::LINE)
    .union(Modifiers::TRIANGLE)
    .union(Modifiers::LINEADJ)
    .union(Modifiers::TRIANGLEADJ);
const MESH_OUTPUT: Modifiers = Modifiers::INDICES.union(Modifiers::VERTICES).union(Modifiers::PRIMITIVES);
const MESH: Modifiers = MESH_OUTPUT.union(Modifiers::PAYLOAD);
const DIRECTION: Modifiers = Modifiers::IN.union(Modifiers::OUT);

/// Keywords that may stand only in some places.
const PLACES: &[(Modifiers, &[Place])] = {
    use Place::*;
    &[
        (Modifiers::EXTERN, &[Global, Function]),
        (Modifiers::STATIC, &[Global, Local, Field, Function, Method]),
        (Modifiers::SHARED, &[Global]),
        (Modifiers::GROUPSHARED.union(Modifiers::UNIFORM), &[Global, Parameter]),
        (DIRECTION.union(TOPOLOGY).union(MESH), &[Parameter]),
        (INTERPOLATION, &[Parameter, Field, Function]),
        (Modifiers::EXPORT, &[Function]),
        (Modifiers::INLINE, &[Function, Method]),
        (Modifiers::TYPEDEF, &[Typedef]),
    ]
};

/// No keyword of the first set goes with another of the second.
const CONFLICTS: &[(Modifiers, Modifiers)] = &[
    (Modifiers::STATIC, Modifiers::SHARED.union(Modifiers::UNIFORM).union(Modifiers::EXPORT).union(Modifiers::EXTERN)),
    (Modifiers::GROUPSHARED, DIRECTION.union(Modifiers::EXTERN)),
    (Modifiers::NOINTERPOLATION, SMOOTH),
    (Modifiers::UNIFORM, INTERPOLATION.union(TOPOLOGY).union(Modifiers::OUT)),
    (TOPOLOGY, TOPOLOGY.union(INTERPOLATION)),
    (MESH, MESH),
    (Modifiers::SNORM, Modifiers::UNORM),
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

/// The keywords of a declaration, with the `const` that a typedef may bring.
pub(super) fn modifiers(mut keywords: Modifiers, declared: Declared) -> Modifiers {
    keywords.set(Modifiers::CONST, declared.is_const);
    keywords
}

/// The spelling of the first of these keywords.
fn spelling(keywords: Modifiers) -> String {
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
        let is_shared_parameter = place == Place::Parameter && specifier.keywords.contains(Modifiers::GROUPSHARED);
        if is_shared_parameter && self.options.version < Version::V202x {
            self.warn(
                Group::HlslGroupshared202x,
                specifier.span,
                "a `groupshared` parameter is an HLSL 202x extension",
            );
        }
    }
}

fn keyword_problem(keywords: Modifiers, place: Place) -> Option<String> {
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
    if place == Place::Field && keywords & (Modifiers::CONST | Modifiers::STATIC) == Modifiers::CONST {
        Some("a field cannot be `const` unless it is `static`".to_owned())
    } else if keywords.intersects(MESH_OUTPUT) && !keywords.contains(Modifiers::OUT) {
        Some(format!("`{}` needs `out`", spelling(keywords & MESH_OUTPUT)))
    } else if keywords.contains(Modifiers::PAYLOAD) && !keywords.contains(Modifiers::IN) {
        Some("`payload` needs `in`".to_owned())
    } else {
        None
    }
}
