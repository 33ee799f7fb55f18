//! The form that the machine runs: one list of steps on scalar slots, with all calls inlined.
//!
//! Steps are ordered so that a wave which always runs its lanes with the lowest position first joins them again as
//! early as possible.

mod calls;
mod lower;
mod order;
mod usage;
mod values;

use std::rc::Rc;

use dxil::Op;
use dxil::ir::{AtomicOp, BinaryOp, CastOp, FunctionId, InstructionId, Predicate};
use dxil::program::ResourceClass;
use smallvec::SmallVec;

use crate::{Cell, Scalar};
pub(crate) use lower::lower;
pub(crate) use usage::Usage;
pub(crate) use values::advanced;

/// The index of a scalar that every thread has.
pub(crate) type Slot = usize;
pub(crate) type Slots = SmallVec<[Slot; 4]>;

#[derive(Default)]
pub(crate) struct Code {
    pub steps: Vec<Step>,
    /// The position of each label in `steps`.
    pub labels: Vec<usize>,
    /// By slot.
    pub types: Vec<Scalar>,
    /// By slot.
    pub usage: Vec<Usage>,
    pub constants: Vec<(Slot, Cell)>,
    /// A pointer has an index into these in its upper half, and an offset in scalars in its lower.
    pub variables: Vec<Variable>,
    /// The first contents of each thread's memory.
    pub private: Vec<Cell>,
    /// The first contents of each group's memory, which also holds the constant tables.
    pub shared: Vec<Cell>,
}

pub(crate) struct Variable {
    pub is_shared: bool,
    pub start: usize,
    pub length: usize,
    /// What a library's global stands for: the class and ID of a resource, and the scalars in each of its elements.
    pub resource: Option<(ResourceClass, usize, usize)>,
}

pub(crate) struct Step {
    pub action: Action,
    pub operands: Slots,
    pub results: std::ops::Range<Slot>,
    /// The type that the action works on.
    pub ty: Scalar,
    /// Whether the compiler and the driver may round it as they like.
    pub fast: bool,
    /// Whether an operand of its instruction is a constant.
    pub has_constant: bool,
    pub origin: (FunctionId, InstructionId),
}

pub(crate) enum Action {
    Binary(BinaryOp),
    Compare(Predicate),
    Cast(CastOp),
    Select,
    /// `[index, elements...]`
    Pick,
    /// `[pointer, index]`: moves the pointer by this many scalars for each unit of the index.
    Offset(usize),
    /// `[pointer]`
    Load,
    /// `[pointer, values...]`
    Store,
    Atomic(AtomicOp),
    CompareExchange,
    Operation(Op),
    /// A call that leaves the shader: its operands are outputs, and its results inputs.
    Exchange(Rc<str>),
    /// `[]` or `[selector]`: takes the edge of the selector's case, or else the default.
    Branch {
        cases: Vec<(u64, Edge)>,
        default: Edge,
    },
    Exit,
    Unreachable,
}

pub(crate) struct Edge {
    pub label: usize,
    /// Copies from the second slot to the first, which all happen at once.
    pub moves: Vec<(Slot, Slot)>,
}
