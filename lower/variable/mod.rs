//! Variables, split by field into SSA slots and flat arrays of one scalar type.
//!
//! What is not in an array lives in slots, and so do objects. The arrays around a field merge into one
//! *plane* for it, so `struct { float a; int b[2]; } s[3]` is a `[3 x float]` and a `[6 x i32]`. Only a long
//! vector stays one in memory.

mod access;
pub mod build;

use std::ops::Range;

use hlsl::hir::GlobalId;
use hlsl::types::{Scalar, TypeId};

use crate::ffi::Value;

/// Longer vectors lie in memory, where a run-time index costs no chain of selects.
pub const MOST_COMPONENTS_IN_SLOTS: u32 = 16;

/// Where a variable's planes are put.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// Slots, and allocas for arrays.
    Thread,
    /// Allocas alone, so that control flow needs no phis for it.
    Stack,
    /// Globals that every function of a library sees.
    Module,
    GroupShared,
    Constant,
}

pub struct Variable<'a> {
    ty: TypeId,
    home: Home,
    /// The static that this is, which callees can name too.
    pub global: Option<GlobalId>,
    /// The depth of the call that declared it.
    pub depth: usize,
    tree: Node,
    pub planes: Vec<Plane<'a>>,
}

enum Node {
    /// One plane for all components of a number or an object, or a plane for each.
    Leaf(Range<usize>),
    Struct(Vec<Node>),
}

/// `count` elements of `width` values each.
pub struct Plane<'a> {
    pub count: u32,
    pub width: u32,
    pub backing: Backing<'a>,
}

#[derive(Clone, Copy)]
pub enum Backing<'a> {
    Slots(usize),
    /// An array of the scalar as memory holds it.
    Memory(Value<'a>, Scalar),
    /// An array of long vectors of it.
    Vectors(Value<'a>, Scalar),
}

impl<'a> Variable<'a> {
    pub fn is_shared(&self) -> bool {
        self.home == Home::GroupShared
    }

    pub fn has_slots(&self) -> bool {
        self.planes.iter().any(|plane| matches!(plane.backing, Backing::Slots(_)))
    }

    /// The planes of the part that these fields lead to, which have it for every element of the arrays on the way.
    pub fn planes_of(&self, fields: impl Iterator<Item = u32>) -> &[Plane<'a>] {
        let node = fields.fold(&self.tree, |node, field| match node {
            Node::Struct(fields) => fields.get(field as usize).unwrap_or(node),
            leaf => leaf,
        });
        &self.planes[node.planes()]
    }

    /// The slots in [`Self::planes_of`].
    pub fn slots(&self, fields: impl Iterator<Item = u32>) -> impl Iterator<Item = usize> {
        self.planes_of(fields).iter().flat_map(|plane| match plane.backing {
            Backing::Slots(start) => start..start + (plane.count * plane.width) as usize,
            Backing::Memory(..) | Backing::Vectors(..) => 0..0,
        })
    }
}

impl Node {
    fn planes(&self) -> Range<usize> {
        match self {
            Self::Leaf(planes) => planes.clone(),
            Self::Struct(fields) => {
                let mut ranges = fields.iter().map(Self::planes).filter(|range| !range.is_empty());
                let first = ranges.next().unwrap_or(0..0);
                first.start..ranges.next_back().map_or(first.end, |last| last.end)
            }
        }
    }
}
