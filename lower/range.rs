//! Numbers the ranges of resources as the code comes to them.

use hlsl::Span;
use hlsl::interface::resources::{Range, RangeSource};
use hlsl::types::TypeId;
use rustc_hash::FxHashMap;

use crate::ffi::Value;
use crate::ir::RangeId;

/// The ranges in use, numbered as they are met.
#[derive(Default)]
pub struct Ranges {
    pub list: Vec<Range>,
    pub has_heap: bool,
    numbers: FxHashMap<(RangeSource, Option<TypeId>), RangeId>,
}

impl Ranges {
    /// The range that a constant names.
    pub fn of(&self, number: Value) -> Option<&Range> {
        self.list.get(RangeId::of(number)?.index())
    }

    pub fn number(&mut self, source: RangeSource, ty: Option<TypeId>, span: Span) -> RangeId {
        self.has_heap |= source == RangeSource::Heap;
        *self.numbers.entry((source, ty)).or_insert_with_key(|(source, _)| {
            self.list.push(Range { source: source.clone(), ty, span });
            RangeId::new(self.list.len() - 1)
        })
    }
}
