//! Hashes the beginnings of a program.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::RandomState;

use crate::{CheckOptions, Interner, Token, TokenFlags, TokenKind, sym};

/// Stands for some options and all the tokens up to some place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

/// A place outside all braces but those of namespaces, where a declaration may have ended.
pub(super) struct Boundary {
    /// How many tokens come before it.
    pub position: u32,
    pub key: Key,
}

/// All boundaries, in order.
pub(super) fn boundaries(
    tokens: &[Token],
    names: &Interner,
    options: &CheckOptions,
    state: &RandomState,
) -> Vec<Boundary> {
    // Each compile numbers its symbols in its own way.
    let spellings: Vec<u64> = names.strings().map(|string| state.hash_one(string)).collect();
    let mut hasher = state.build_hasher();
    // The checker asks only whether there is an entry point.
    CheckOptions { entry: options.entry.as_ref().map(|_| String::new()), ..options.clone() }.hash(&mut hasher);

    let mut boundaries = Vec::new();
    let mut depth = 0u32;
    let mut opens_namespace = false;
    for (token, position) in tokens.iter().zip(1..) {
        // The other flags are layout, which the parser looks at only after an error.
        let packing = token.flags & (TokenFlags::PACK_ROW_MAJOR | TokenFlags::PACK_COLUMN_MAJOR);
        hasher.write_u64(spellings[token.symbol.index()] ^ (token.kind as u64) << 8 ^ u64::from(packing.bits()));
        opens_namespace |= token.symbol == sym::NAMESPACE;
        match token.kind {
            TokenKind::LeftBrace => depth += u32::from(depth > 0 || !opens_namespace),
            TokenKind::RightBrace => depth = depth.saturating_sub(1),
            TokenKind::Semicolon => {}
            _ => continue,
        }
        opens_namespace = false;
        if depth == 0 {
            boundaries.push(Boundary { position, key: Key(hasher.finish()) });
        }
    }
    boundaries
}
