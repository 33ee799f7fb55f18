//! Ranges: the resources, and arrays of them, that code can name.

use crate::Span;
use crate::hir::{BufferId, GlobalId};
use crate::types::TypeId;

/// A declared resource or array of resources, or a descriptor heap seen as one type.
#[derive(Clone, Debug)]
pub struct Range {
    /// What the source declares.
    pub source: RangeSource,
    /// The object type with its array dimensions; `None` for a buffer of globals.
    pub ty: Option<TypeId>,
    /// Where it was first used.
    pub span: Span,
}

/// Where a [`Range`] comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RangeSource {
    /// A global, or a member of one. Several dimensions of resources count in row order.
    Global {
        /// The global.
        global: GlobalId,
        /// The index of each field, and of each element that is bound apart.
        path: Vec<u32>,
    },
    /// A `cbuffer`, a `tbuffer` or `$Globals`.
    Buffer(BufferId),
    /// A descriptor heap. The type says which, whichever the source named: no sampler is in the heap of resources.
    Heap,
    /// Any resource of the type that one function of a `lib_6_x` library passes to another.
    Passed,
}
