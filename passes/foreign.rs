//! The passes that IR from another front end goes through before it is imported.
//!
//! That front end has run InstCombine, or nothing, and the import takes vectors apart. So both extension points stand
//! here, where pointers into resources still show the types behind them.

use super::runner::Runner;
use super::{Contents, Report, Result, Target, Tracing, legalize};
use crate::ffi::{ExtensionPoint, Function, LlvmPass, Module, Opcode, Value, ValueKind};
use crate::ir::Ranges;
use crate::ir::storage::accessed;

/// How often SROA runs in a row. Each round frees the variables whose addresses the round before held.
const MOST_ROUNDS: u32 = 16;

/// Takes `functions`, in which every call is inlined, to plain loads and stores of legal widths.
///
/// Guarantees that no pointer is chosen, that LLVM's own intrinsics have become instructions or DXIL operations, and
/// that the cases of a switch whose default is `unreachable` meet again.
/// No pass here draws conclusions from undefined behaviour, of which foreign IR has plenty.
pub fn prepare_foreign(module: &Module, functions: &[Function], tracing: &Tracing) -> Result<Report> {
    let llvm = |name| LlvmPass::find(name).expect("the shim has this pass");
    let sroa = llvm("sroa").with("preserve-cfg").expect("SROA has this switch");
    Runner::drive(module, &Ranges::default(), tracing, Target::of_foreign(functions), |runner| {
        for &function in functions {
            for _ in 0..MOST_ROUNDS {
                if !runner.llvm(sroa, function)? {
                    break;
                }
            }
            runner.ours(&legalize::HANDLE_CASTS, function)?;
            runner.point(ExtensionPoint::Peephole, function)?;
            runner.ours(&legalize::CHOICES, function)?;
            runner.point(ExtensionPoint::PreScalarizer, function)?;
            define_lane_indices(function);
            runner.llvm(llvm("scalarizer"), function)?;
            for pass in [&legalize::INTRINSICS, &legalize::AGGREGATES, &legalize::INTEGERS, &legalize::INSTRUCTIONS] {
                runner.ours(pass, function)?;
            }
            function.erase_dead_instructions();
        }
        Ok(())
    })
}

/// LLVM's scalarizer crashes on a constant index past the end of a vector. The result is poison, so any lane will do.
fn define_lane_indices(function: Function) {
    for instruction in
        function.instructions().filter(|it| it.is(Opcode::ExtractElement) || it.is(Opcode::InsertElement))
    {
        let position = instruction.operand_count() - 1;
        let index = instruction.operand(position);
        let lanes = instruction.operand(0).ty().member_count();
        if index.is_constant() && index.as_int().is_none_or(|index| index >= lanes) {
            instruction.set_operand(position, index.ty().zero());
        }
    }
}

impl Target {
    /// An optimiser makes `i16` and `i64` of code that has neither, so it takes more than an instruction of such a type
    /// to show that the source asks for the hardware.
    fn of_foreign(functions: &[Function]) -> Self {
        let needs: Contents = functions.iter().flat_map(|function| function.instructions()).map(needs_of).collect();
        Self {
            exports: true,
            optimizes: false,
            vectors: false,
            has_i16: needs.contains(Contents::NEEDS_16_BITS),
            has_i64: needs.contains(Contents::I64),
            group_size: None,
        }
    }
}

/// The types that an instruction shows the source to have.
fn needs_of(instruction: Value) -> Contents {
    use Opcode::*;
    let of_values =
        || Contents::from_iter(instruction.operands().chain([instruction]).map(|it| Contents::of_type(it.ty())));
    let is_dx = instruction.callee().is_some_and(|callee| callee.name().starts_with("llvm.dx."));
    match instruction.opcode() {
        Some(Call) if is_dx => {
            let element = instruction.ty().first_parameter();
            element.map_or(Contents::empty(), Contents::of_type) | of_values()
        }
        _ if instruction.ty().scalar().is_float() && instruction.ty().scalar().bits() == 16 => of_values(),
        // In words these are slow, and an optimiser narrows them but never widens them.
        Some(UDiv | SDiv | URem | SRem | UIToFP | SIToFP | FPToUI | FPToSI | AtomicRmw | CmpXchg) => {
            of_values() & Contents::I64
        }
        _ => {
            let layout = instruction.block().function().layout();
            let variable = accessed(instruction).map(|(pointer, _)| pointer.address(layout).base);
            let shared = variable.filter(|variable| variable.kind() == ValueKind::Global && !variable.is_read_only());
            shared.and_then(Value::allocated_type).map_or(Contents::empty(), Contents::of_type)
        }
    }
}
