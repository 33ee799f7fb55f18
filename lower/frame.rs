//! What the builder of a function keeps about the calls that it is inside of, and about the globals that it has met.

use std::rc::Rc;

use hlsl::hir::FunctionId;
use hlsl::types::TypeId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Effects;
use super::place::{Place, Rvalue};
use super::slots::Edge;
use crate::ffi::Value;
use crate::ir::Piece;

/// A call whose body is being emitted.
pub struct Frame<'a> {
    pub function: FunctionId,
    pub effects: Rc<Effects>,
    pub this: Option<Place<'a>>,
    pub locals: Vec<Option<Place<'a>>>,
    /// The loops and switches around the current statement, innermost last.
    pub breakables: Vec<Breakable<'a>>,
    pub returns: Vec<(Edge<'a>, Rvalue<'a>)>,
    pub watched: Watched<'a>,
}

/// A loop or switch that `break` can leave.
#[derive(Default)]
pub struct Breakable<'a> {
    pub is_loop: bool,
    /// What names a loop that is not unrolled to the passes.
    pub token: Option<Value<'a>>,
    pub breaks: Vec<Edge<'a>>,
    pub continues: Vec<Edge<'a>>,
}

/// A temporary that is copied to an argument when the call ends.
#[derive(Clone)]
pub struct CopyOut<'a> {
    pub temporary: Place<'a>,
    pub target: Place<'a>,
    /// The argument's type.
    pub ty: TypeId,
}

/// What is being described of one call.
#[derive(Default)]
pub struct Watched<'a> {
    pub slots: Vec<WatchedSlot<'a>>,
    /// By the address of their root.
    pub regions: FxHashMap<*const (), Vec<Region<'a>>>,
}

pub struct WatchedSlot<'a> {
    pub piece: u32,
    pub slot: usize,
    pub described: Option<Value<'a>>,
}

/// A variable that is described by its loads and stores.
pub struct Region<'a> {
    pub place: Place<'a>,
    pub whole: Piece,
    /// The loads that have a note, if the variable never changes.
    pub described: FxHashSet<Value<'a>>,
}

#[derive(Clone)]
pub struct BoundGlobal<'a> {
    pub place: Place<'a>,
    pub guard: Option<Guard<'a>>,
}

/// A `bool` that says whether an initialiser has run, where that can be in doubt.
#[derive(Clone, Copy)]
pub enum Guard<'a> {
    Slot(usize),
    Memory(Value<'a>),
}
