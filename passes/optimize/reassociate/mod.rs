//! `reassociate-integers`: regroups sums and products of `i32`, which are exact however they wrap.
//!
//! It derives each sum from an earlier one that is nearly the same, and then factors what is left. Floats and other
//! widths are never touched. Dead code should be gone before.

mod factor;
mod sums;

use crate::ffi::{Change, Function, Opcode, Type, Value};
use crate::passes::{Result, Scope};

pub fn run<'a>(function: Function<'a>, scope: Scope<'a>) -> Result<Change> {
    let graph = scope.graph();
    let dominators = graph.dominators();
    let (is_shared, remaining) = sums::share(function, graph, &dominators);
    let is_factored = factor::run(function, graph, &dominators, &remaining);
    Ok(Change::Instructions.when(is_shared || is_factored))
}

/// An instruction of the ring of `i32`.
#[derive(Clone, Copy)]
enum Arithmetic<'a> {
    Add(Value<'a>, Value<'a>),
    Subtract(Value<'a>, Value<'a>),
    Multiply(Value<'a>, Value<'a>),
    /// A product with a constant, which may be written as a shift.
    Scale(Value<'a>, u32),
}

impl<'a> Arithmetic<'a> {
    fn of(value: Value<'a>, word: Type<'a>) -> Option<Self> {
        use Opcode::*;
        let opcode = value.opcode().filter(|opcode| matches!(opcode, Add | Sub | Mul | Shl))?;
        if value.ty() != word || !value.is_instruction() {
            return None;
        }
        let a = value.operand(0);
        let b = value.operand(1);
        match (opcode, b.as_int().map(|number| number as u32)) {
            (Add, _) => Some(Self::Add(a, b)),
            (Sub, _) => Some(Self::Subtract(a, b)),
            (Mul, None) => Some(Self::Multiply(a, b)),
            (Mul, Some(factor)) => Some(Self::Scale(a, factor)),
            (_, count) => Some(Self::Scale(a, 1u32.checked_shl(count?)?)),
        }
    }
}
