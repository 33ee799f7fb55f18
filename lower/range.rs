//! Numbers the ranges of resources as the code comes to them.

use hlsl::Span;
use hlsl::hir::{BufferId, GlobalId};
use hlsl::types::TypeId;
use rustc_hash::FxHashMap;

use crate::ffi::Value;
use crate::ir::RangeId;

/// A declared resource or array of resources, or a descriptor heap seen as one type.
#[derive(Clone, Debug)]
pub struct Range {
    pub source: RangeSource,
    /// The object type with its array dimensions; `None` for a buffer of globals.
    pub ty: Option<TypeId>,
    /// Where it was first used.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RangeSource {
    /// A global, or a member of one: `path` holds the index of each field and of each element that is
    /// bound apart. Several dimensions of resources count in row order.
    Global { global: GlobalId, path: Vec<u32> },
    /// A `cbuffer`, a `tbuffer` or `$Globals`.
    Buffer(BufferId),
    /// A descriptor heap. The type says which, whichever the source named: no sampler is in the heap of resources.
    Heap,
    /// Any resource of the type that one function of a `lib_6_x` library passes to another.
    Passed,
}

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
