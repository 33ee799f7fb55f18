//! The functions that a front end may call: DXIL operations, and markers that keep LLVM from changing a meaning.
//!
//! An operation is `dx.<Name>.<overload>`, without its opcode operand, so that each has attributes of its own. A marker
//! is `hl.<name>.<types>`. The pipeline removes every marker but those of resources. The methods that this module adds
//! to the builder are the only way to call either, and they fold constants on the spot.

mod directx;
mod fold;
mod markers;
mod operations;
mod vectors;

pub use directx::{CAST_HANDLE, is_handle_cast, is_resource_pointer};
use dxil::Op;
pub use fold::{fold_marker, fold_operation};
pub use markers::{BRANCH_HINT, BREAK_TABLE, BranchHint, MOST_TRIPS, Marker, OPTIONAL_UNROLL};
pub use operations::{Access, WIDEST_ACCESS, has_overload, pointee_of};

pub use vectors::{LONGEST_SHORT_VECTOR, are_equal, lane_count, whole_of};

use crate::ffi::{Call, Function, Module, Type, TypeKind, Value};

/// What a declaration stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Callee {
    Operation(Op),
    Marker(Marker),
}

impl Callee {
    /// `None` for a user's function or an LLVM intrinsic.
    pub fn of(function: Function) -> Option<Self> {
        let (prefix, rest) = function.name().split_at_checked(3)?;
        let name = &rest[..rest.bytes().position(|byte| byte == b'.').unwrap_or(rest.len())];
        match prefix {
            "dx." => Op::from_name(name).map(Self::Operation),
            "hl." => Marker::from_name(name).map(Self::Marker),
            _ => None,
        }
    }
}

impl Value<'_> {
    /// The DXIL operation that this value is a call of.
    pub fn operation(self) -> Option<Op> {
        match Callee::of(self.callee()?)? {
            Callee::Operation(op) => Some(op),
            Callee::Marker(_) => None,
        }
    }

    /// The marker that this value is a call of.
    pub fn marker(self) -> Option<Marker> {
        match Callee::of(self.callee()?)? {
            Callee::Marker(marker) => Some(marker),
            Callee::Operation(_) => None,
        }
    }
}

/// Appends the part of a name that stands for a type, such as `.f32` or `.v4i16`.
fn push_type_name(name: &mut String, ty: Type) {
    use std::fmt::Write;
    name.push('.');
    if let TypeKind::Vector(_, lanes) = ty.kind() {
        _ = write!(name, "v{lanes}");
    }
    _ = match ty.scalar().kind() {
        TypeKind::Int(bits) => write!(name, "i{bits}"),
        TypeKind::Float(bits) => write!(name, "f{bits}"),
        _ => name.write_str(ty.name().unwrap_or("void")),
    };
}

impl<'a> Function<'a> {
    /// This function's calls of the operations and markers that are `wanted`, in an order that is the same on each run.
    pub fn calls_of(self, wanted: impl Fn(Callee) -> bool) -> Vec<Call<'a>> {
        let module = self.module();
        let mut callees = self.possible_callees();
        callees.retain(|callee| Callee::of(*callee).is_some_and(&wanted));
        if callees.is_empty() || module.definitions().nth(1).is_none() {
            let mut calls: Vec<Call> = callees.iter().flat_map(|callee| callee.calls()).collect();
            calls.reverse();
            return calls;
        }
        // In a library, most calls are those of other functions.
        self.instructions()
            .filter_map(Value::as_call)
            .filter(|call| call.callee().is_some_and(|callee| callees.contains(&callee)))
            .collect()
    }

    pub fn markers(self, marker: Marker) -> Vec<Call<'a>> {
        self.calls_of(|callee| callee == Callee::Marker(marker))
    }
}

/// The calls of [`Marker::Handle`] whose handle something uses.
pub fn used_handles(module: &Module) -> impl Iterator<Item = Call<'_>> {
    let marker = module.functions().find(|&function| Callee::of(function) == Some(Callee::Marker(Marker::Handle)));
    marker.into_iter().flat_map(Function::calls).filter(|call| call.is_used())
}
