//! Whether a compile has its process to itself, and what follows from that.

use std::sync::Arc;

use hlsl::{Precedents, SourceText};

use super::shared;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Company {
    /// Other compiles may come before, beside and after it.
    Others,
    /// The process ends with this compile, so there is nothing to share and nothing to free.
    Alone,
}

impl Company {
    /// Freeing a syntax tree or an LLVM module piece by piece is a good part of a small compile's time.
    pub fn release<T>(self, value: T) {
        if self == Self::Alone {
            std::mem::forget(value);
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Arc<SourceText> {
        match self {
            Self::Others => shared::text(bytes),
            Self::Alone => Arc::new(SourceText::decode(bytes)),
        }
    }

    pub fn precedents(self) -> Option<&'static Precedents> {
        (self == Self::Others).then(|| &*shared::PRECEDENTS)
    }
}
