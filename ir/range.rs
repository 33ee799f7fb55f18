//! Ranges: the resources that a unit can name. In LLVM IR, a resource is its range's number and an index.

use std::ops::Index;

use dxil::program::{Binding, Resource, ResourceClass, ResourceProperties};
use hlsl::{Diagnostic, Span};

use crate::ffi::{Context, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RangeId(u32);

impl RangeId {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The range that a constant names.
    pub fn of(value: Value) -> Option<Self> {
        Some(Self(value.as_int()? as u32))
    }

    pub fn to_value(self, context: Context<'_>) -> Value<'_> {
        context.const_i32(self.0)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub enum Range {
    /// A resource, or an array of them, that is bound to registers.
    Declared(Box<Declaration>),
    /// A descriptor heap, seen as one type.
    Heap(ResourceProperties),
    /// Any resource of the type that one function of a `lib_6_x` library passes to another.
    Passed(ResourceProperties),
    /// An object that DXIL has no resource for. No handle to it may remain.
    Unbound,
}

pub struct Declaration {
    pub resource: Resource,
    /// Resources get their IDs, and their automatic registers, in this order. Equal ranks go by their range's number.
    pub rank: usize,
    pub span: Span,
    pub liveness: Liveness,
    /// For a buffer of several variables, the offsets at which they start.
    pub variables: Vec<u32>,
    /// What is wrong with the resource, which matters only if it is live.
    pub fault: Option<Diagnostic>,
}

impl Declaration {
    /// A resource that has no place in a source, and no rank but its range's number.
    pub fn new(resource: Resource) -> Self {
        let span = Span::default();
        Self { resource, rank: 0, span, liveness: Liveness::IfUsed, variables: Vec::new(), fault: None }
    }
}

/// When a declared resource is part of the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liveness {
    IfUsed,
    /// Also if only optimisation removes its last use. The passes then make it [`Liveness::Always`].
    IfUsedUnoptimized,
    Always,
}

impl Range {
    pub fn properties(&self) -> Option<ResourceProperties> {
        match self {
            Self::Declared(declaration) => Some(declaration.resource.properties),
            Self::Heap(properties) | Self::Passed(properties) => Some(*properties),
            Self::Unbound => None,
        }
    }

    pub fn declaration(&self) -> Option<&Declaration> {
        match self {
            Self::Declared(declaration) => Some(declaration),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Ranges {
    list: Vec<Range>,
    /// Registers that automatic binding must leave free.
    pub reserved: Vec<(ResourceClass, Binding)>,
}

impl Ranges {
    pub fn push(&mut self, range: Range) -> RangeId {
        self.list.push(range);
        RangeId::new(self.list.len() - 1)
    }

    /// `None` for a number that names no range, as code that never runs may have.
    pub fn get(&self, id: RangeId) -> Option<&Range> {
        self.list.get(id.index())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (RangeId, &Range)> {
        self.list.iter().enumerate().map(|(index, range)| (RangeId::new(index), range))
    }

    pub fn into_list(self) -> Vec<Range> {
        self.list
    }

    /// Whether any resource's liveness depends on the code before optimisation.
    pub fn need_unoptimized_uses(&self) -> bool {
        self.list.iter().filter_map(Range::declaration).any(|it| it.liveness == Liveness::IfUsedUnoptimized)
    }

    /// Records that the code uses a range before it is optimised.
    pub fn note_unoptimized_use(&mut self, id: RangeId) {
        if let Some(Range::Declared(declaration)) = self.list.get_mut(id.index())
            && declaration.liveness == Liveness::IfUsedUnoptimized
        {
            declaration.liveness = Liveness::Always;
        }
    }

    /// Keeps a range bound, whether or not it is still used.
    pub fn keep(&mut self, id: RangeId) {
        if let Some(Range::Declared(declaration)) = self.list.get_mut(id.index()) {
            declaration.liveness = Liveness::Always;
        }
    }
}

impl Index<RangeId> for Ranges {
    type Output = Range;

    fn index(&self, id: RangeId) -> &Range {
        &self.list[id.index()]
    }
}
