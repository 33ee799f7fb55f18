//! Methods that are called on what the host supplies. As in DXC, they need not be `const`, but must not write.

use rustc_hash::FxHashSet;

use super::certain::{self, Use, variable_of};
use crate::builtins::Yields;
use crate::hir::{ExprId, ExprKind, FunctionId, GlobalKind, Program};
use crate::types::Type;
use crate::{Diagnostic, Span};

/// Whether an expression is part of what the host supplies and the shader can only read.
pub fn is_host_data(program: &Program, id: ExprId) -> bool {
    match program[id].kind {
        _ if matches!(program.types.get(program[id].ty), Type::Object(_)) => true,
        ExprKind::Global(global) => matches!(program[global].kind, GlobalKind::Uniform(_)),
        ExprKind::Intrinsic(ref call) => call.yields == Yields::ReadOnlyPlace,
        ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Comma(_, base) => is_host_data(program, base),
        _ => false,
    }
}

/// The error for a method that is called on the host's data at `call`, and changes it at `write`.
pub fn write_to_host_data(call: Span, write: Option<Span>) -> Diagnostic {
    let message = "this method writes to its object, which is in a constant buffer or a read-only resource";
    let error = Diagnostic::error(call, message).with_note("call it on a copy in a local or `static` variable");
    write.into_iter().fold(error, |error, write| error.with_label(write, "it writes here"))
}

/// Where a method is certain to write to its object, itself or through the methods that it calls on it.
pub(super) fn certain_write(program: &Program, method: FunctionId) -> Option<Span> {
    let mut seen = FxHashSet::default();
    let mut waiting = vec![method];
    while let Some(method) = waiting.pop() {
        for (used, id) in certain::uses(program, method) {
            match used {
                Use::WriteOfThis => return Some(program[id].span),
                Use::Call { function, this: Some(this) } => {
                    let is_own_object = matches!(program[variable_of(program, this)].kind, ExprKind::This);
                    if is_own_object && seen.insert(function) {
                        waiting.push(function);
                    }
                }
                _ => {}
            }
        }
    }
    None
}
