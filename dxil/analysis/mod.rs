//! Facts read off the final instructions, which metadata and the container's parts record.

pub(crate) mod barrier;
mod control_dependence;
mod counters;
mod handle;
mod usage;
mod view_id;

pub use barrier::Barrier;
pub use counters::Counters;
pub use handle::{Directory, Handle};
pub(crate) use usage::mark_usage;
pub use view_id::view_id_state;

use crate::Module;
use crate::ir::{ConstantKind, Function, FunctionId, GlobalId, Opcode, Value, address_space};

/// The functions that `function` calls, once for each call.
pub fn callees(function: &Function) -> impl Iterator<Item = FunctionId> + '_ {
    function.instructions.iter().filter_map(|instruction| match instruction.opcode {
        Opcode::Call(callee) => Some(callee),
        _ => None,
    })
}

/// Merges each function's entry of `facts` into its callers' until `merge` reports no more change.
pub(crate) fn spread_to_callers<T: Clone>(module: &Module, facts: &mut [T], mut merge: impl FnMut(&mut T, &T) -> bool) {
    let mut callers = vec![Vec::new(); module.functions.len()];
    for (caller, function) in module.definitions() {
        for callee in callees(function).filter(|&callee| !module[callee].is_declaration()) {
            callers[callee.index()].push(caller.index());
        }
    }
    let mut pending: Vec<usize> = (0..callers.len()).filter(|&callee| !callers[callee].is_empty()).collect();
    while let Some(callee) = pending.pop() {
        let fact = facts[callee].clone();
        pending.extend(callers[callee].iter().filter(|&&caller| merge(&mut facts[caller], &fact)));
    }
}

/// The variable, argument or call result that a pointer is derived from.
pub(crate) fn pointer_root(module: &Module, function: &Function, mut pointer: Value) -> Value {
    // Damaged bitcode can hold a cycle, so the walk is bounded.
    for _ in 0..=function.instructions.len() + module.constant_count() {
        let source = match pointer {
            Value::Instruction(id) if matches!(function[id].opcode, Opcode::GetElementPtr { .. } | Opcode::Cast(_)) => {
                function[id].operands.first()
            }
            Value::Constant(id) if !matches!(module[id].kind, ConstantKind::Aggregate(_)) => {
                module[id].kind.operands().first()
            }
            _ => None,
        };
        match source {
            Some(&source) => pointer = source,
            None => break,
        }
    }
    pointer
}

/// The global variables that a function's own instructions mention, in order of their ids.
pub fn globals_used(module: &Module, function: &Function) -> Vec<GlobalId> {
    let operands = function.instructions.iter().flat_map(|instruction| &instruction.operands);
    let roots = operands.filter(|operand| matches!(operand, Value::Global(_) | Value::Constant(_)));
    let mut globals: Vec<GlobalId> = roots
        .filter_map(|&operand| match pointer_root(module, function, operand) {
            Value::Global(global) => Some(global),
            _ => None,
        })
        .collect();
    globals.sort_unstable();
    globals.dedup();
    globals
}

/// The bytes of group-shared memory that `globals` take.
pub(crate) fn group_shared_size(module: &Module, globals: impl IntoIterator<Item = GlobalId>) -> u32 {
    let shared = globals.into_iter().filter(|&global| module[global].address_space == address_space::GROUP_SHARED);
    let size = shared.fold(0u64, |size, global| size.saturating_add(module.size_of(module[global].ty)));
    size.try_into().unwrap_or(u32::MAX)
}
