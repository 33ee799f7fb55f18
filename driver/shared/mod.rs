//! What the compiles of one process share. All of it is keyed by contents, so nothing here can go stale.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use hlsl::{Precedents, SourceText};

/// How many bytes of sources are remembered. When there are more, all are forgotten.
const CAPACITY: usize = 16 << 20;
/// What a source counts for at least, since it has more than its text.
const LEAST_SIZE: usize = 1 << 10;

pub(crate) static PRECEDENTS: LazyLock<Precedents> = LazyLock::new(Precedents::default);
static TEXTS: LazyLock<Mutex<Texts>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Texts {
    by_contents: HashMap<Vec<u8>, Arc<SourceText>, foldhash::fast::RandomState>,
    size: usize,
}

/// Decodes a source. Compiles that have the same bytes get the same text, and so share its lexing.
pub(crate) fn text(bytes: &[u8]) -> Arc<SourceText> {
    let texts = || TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = texts().by_contents.get(bytes) {
        return known.clone();
    }
    let text = Arc::new(SourceText::decode(bytes));
    texts().add(bytes, &text);
    text
}

impl Texts {
    fn add(&mut self, bytes: &[u8], text: &Arc<SourceText>) {
        let size = bytes.len().max(LEAST_SIZE);
        if size > CAPACITY {
            return;
        }
        if self.size + size > CAPACITY {
            *self = Self::default();
        }
        self.size += size;
        self.by_contents.insert(bytes.to_vec(), text.clone());
    }
}

#[test]
fn the_texts_that_are_kept_stay_within_the_capacity() {
    let mut texts = Texts::default();
    let text = Arc::new(SourceText::decode(b""));
    for (fill, size) in (0..).zip([CAPACITY / 2, CAPACITY / 2, 1, CAPACITY + 1]) {
        texts.add(&vec![fill; size], &text);
    }
    assert_eq!(Vec::from_iter(texts.by_contents.into_keys()), [[2]]);
}
