//! Tells which declarations are *inert*: checking them gives no message, and changes nothing that others declare.

use super::Checker;
use crate::ast::{Decl, Ident, Position};
use crate::hir::{Global, GlobalKind, Modifiers};
use crate::parse::Extent;

#[derive(Default)]
pub(super) struct Effects {
    count: usize,
    /// The names of the inert declarations, in order.
    inert: Vec<Position>,
}

impl Effects {
    /// Says that the declaration being checked is not inert.
    pub fn note(&mut self) {
        self.count += 1;
    }
}

/// Any other takes room or a register, or has an initializer that may run though nothing uses it.
fn exists_only_if_used(global: &Global) -> bool {
    match global.kind {
        GlobalKind::Static => global.modifiers.contains(Modifiers::CONST),
        kind => kind == GlobalKind::StaticLocal,
    }
}

impl<'a> Checker<'a> {
    /// A declaration of the file or of a namespace.
    pub(super) fn outer_declaration(&mut self, declaration: Decl<'a>) {
        let earlier_effects = self.effects.count;
        let earlier_globals = self.program.globals.len();
        self.declaration(declaration);
        if self.effects.count == earlier_effects
            && self.program.globals[earlier_globals..].iter().all(exists_only_if_used)
        {
            self.effects.inert.extend(declaration.sole_name().map(|name| name.position));
        }
    }

    /// After an error there are none, since what rests on a failed declaration is not reported.
    pub(super) fn inert_among(&self, mut extents: Vec<Extent<'a>>) -> Vec<Extent<'a>> {
        let inert = if self.errors == 0 { &self.effects.inert[..] } else { &[] };
        let is_inert = |name: Ident| inert.binary_search(&name.position).is_ok();
        extents.retain(|extent| extent.declaration.sole_name().is_some_and(is_inert));
        extents
    }
}
