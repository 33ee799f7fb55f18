//! `legalize-integers`: an integer of a width that DXIL lacks becomes one or more `i32`s.
//!
//! `i16` and `i64` count as such widths in a module that came without them. Needs nothing. Guarantees that no
//! instruction has such a type, but for the constant bytes that calls take, or fails on a function's signature.

mod masks;
mod rewrite;
mod wide;
pub mod widen;

use super::{aggregates, choices, intrinsics, memory};
use crate::ffi::{Change, Function, Opcode, Type, TypeKind, Value};
use crate::ir::storage::{Transfer, accessed, holds, retype};
use crate::passes::{Failure, Result, Scope, Target};

impl Target {
    /// Whether this is an integer type that DXIL, or the hardware that the module is content with, lacks.
    pub(super) fn lacks(self, ty: Type) -> bool {
        match ty.kind() {
            TypeKind::Int(1 | 32) => false,
            TypeKind::Int(16) => !self.has_i16,
            TypeKind::Int(64) => !self.has_i64,
            kind => matches!(kind, TypeKind::Int(_)),
        }
    }

    /// Whether an instruction gives or takes a type that is lacking.
    fn refuses(self, instruction: Value) -> bool {
        let is_illegal = |ty: Type| holds(ty, &|scalar| self.lacks(scalar)) && !aggregates::is_opaque(ty);
        is_illegal(instruction.ty())
            || match instruction.opcode() {
                Some(Opcode::Call) => instruction
                    .expect_call()
                    .arguments()
                    .any(|argument| !argument.is_constant() && is_illegal(argument.ty())),
                Some(Opcode::BitCast) if masks::is_cast(instruction) => true,
                Some(Opcode::Alloca) => instruction.allocated_type().is_some_and(is_illegal),
                _ => instruction.operands().any(|operand| is_illegal(operand.ty())),
            }
    }

    /// The same, but quicker, and blind where only an operand that another instruction made is at fault.
    fn suspects(self, instruction: Value) -> bool {
        let is_plain = |opcode: Opcode| {
            opcode.is_binary() || matches!(opcode, Opcode::Call | Opcode::Phi | Opcode::Select | Opcode::Br)
        };
        match instruction.opcode() {
            Some(Opcode::ExtractValue) => self.lacks(instruction.ty().scalar()),
            Some(Opcode::Call)
                if instruction.ty().is_aggregate() && self.exports && instruction.operation().is_some() =>
            {
                false
            }
            Some(opcode) if is_plain(opcode) => {
                holds(instruction.ty(), &|scalar| self.lacks(scalar)) && self.refuses(instruction)
            }
            _ => self.refuses(instruction),
        }
    }
}

pub fn run(function: Function, scope: Scope) -> Result<Change> {
    let target = scope.target;
    let takes_illegal = function.parameters().any(|parameter| target.lacks(parameter.ty().scalar()));
    if !takes_illegal && !function.instructions().any(|instruction| target.suspects(instruction)) {
        return Ok(Change::None);
    }
    let refused = || function.instructions().filter(|&instruction| target.refuses(instruction)).collect::<Vec<_>>();

    // First all that has no rule below becomes plain arithmetic, in whatever width.
    function.remove_unreachable_blocks();
    for call in refused().into_iter().filter(|call| call.is(Opcode::Call)) {
        if Transfer::of(call).is_some() {
            memory::expand(call, memory::most_unrolled(function))?;
        } else {
            intrinsics::expand(call, target)?;
        }
    }
    if refused()
        .iter()
        .any(|instruction| instruction.operands().chain([*instruction]).any(|value| value.ty().is_aggregate()))
    {
        aggregates::run(function, scope)?;
    }
    if refused().iter().any(|instruction| instruction.may_read_memory() || instruction.may_write_memory()) {
        choices::remove(function)?;
    }
    masks::reduce(&refused(), target);
    retype_variables(function, target)?;
    rewrite::run(function, target, |instruction| target.refuses(instruction))?;
    Ok(Change::Flow)
}

/// Turns each variable of the function that holds an illegal integer into an array of words.
fn retype_variables(function: Function, target: Target) -> Result<()> {
    let module = function.module();
    for instruction in function.instructions() {
        let Some(pointer) =
            accessed(instruction).map(|it| it.0).or(instruction.is(Opcode::Alloca).then_some(instruction))
        else {
            continue;
        };
        let variable = pointer.address(module.layout()).base;
        let is_illegal = |ty: Type| holds(ty, &|scalar| target.lacks(scalar)) && !aggregates::is_opaque(ty);
        // A later alloca has its own turn.
        let is_due = variable == instruction || !variable.is_instruction();
        if is_due
            && variable.allocated_type().is_some_and(is_illegal)
            && retype(module, variable, module.context().i32()).is_none()
        {
            return Err(Failure::illegal(instruction, "this variable cannot be turned into words"));
        }
    }
    Ok(())
}
