//! Spares a compile the declarations that an earlier one has checked, and that it does not use.
//!
//! The shaders of an engine begin with the same headers, and each uses a small part of them. Where a program has the
//! same tokens as an earlier one up to the end of a declaration, checking that declaration has the same outcome. If the
//! outcome was no message and no effect but a new name, and nothing mentions the name, it is neither parsed nor
//! checked.
//!
//! Tokens are compared after preprocessing, so paths, comments and macros that a header does not use make no
//! difference. No code comes from here: all that a program uses is checked anew.

mod learn;
mod prefix;
mod prune;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use foldhash::quality::RandomState;
use rustc_hash::FxHashMap;

use crate::check::check_omitting;
use crate::hir::Program;
use crate::{Analyses, CheckOptions, Diagnostic, Interner, Token};
use prefix::{Boundary, Key};

/// How many declarations are remembered, at about 60 bytes each. When there are more, all are forgotten.
const CAPACITY: usize = 1 << 17;

/// What earlier compiles have found out about declarations. Any number of threads may share it.
#[derive(Default)]
pub struct Precedents {
    hasher: RandomState,
    known: RwLock<Known>,
}

#[derive(Default)]
struct Known {
    /// Each declaration and then its methods, under the key of the tokens up to its end.
    by_prefix: FxHashMap<Key, Box<[Omittable]>>,
    count: usize,
}

/// A declaration that matters only to code that mentions its name. Its numbers are indices of tokens.
#[derive(Clone)]
struct Omittable {
    tokens: Range<u32>,
    name: u32,
}

impl Precedents {
    /// As [`check`](crate::check), but the program may be [abridged](Program::is_abridged).
    ///
    /// A library may export only the functions that are marked as shaders or with `export`.
    pub fn check(
        &self,
        tokens: &[Token],
        names: Interner,
        options: &CheckOptions,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Program {
        // These look at the whole program once it is checked.
        if options.analyses().intersects(Analyses::UNUSED | Analyses::UNINITIALIZED) {
            return crate::check(tokens, names, options, diagnostics);
        }
        let boundaries = prefix::boundaries(tokens, &names, options, &self.hasher);
        let (omittable, unknown) = self.recall(boundaries);
        let omitted = prune::unmentioned(tokens, &omittable, &names, options.entry.as_deref());

        let arena = bumpalo::Bump::new();
        let (mut program, inert) = check_omitting(tokens, Some(&omitted), &arena, names, options, diagnostics);
        program.is_abridged = !omitted.is_empty();
        self.remember(learn::omittable(tokens, &inert, &unknown, &program.names, options));
        program
    }

    /// The declarations that end at these boundaries, and the boundaries for which none is known.
    fn recall(&self, mut boundaries: Vec<Boundary>) -> (Vec<Omittable>, Vec<Boundary>) {
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        let mut omittable = Vec::new();
        boundaries.retain(|boundary| {
            let found = known.by_prefix.get(&boundary.key);
            found.inspect(|found| omittable.extend_from_slice(found)).is_none()
        });
        (omittable, boundaries)
    }

    fn remember(&self, learned: Vec<(Key, Box<[Omittable]>)>) {
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        for (key, declarations) in learned {
            if known.count + declarations.len() > CAPACITY {
                *known = Known::default();
            }
            known.count += declarations.len();
            known.by_prefix.insert(key, declarations);
        }
    }
}
