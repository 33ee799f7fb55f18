//! What LLVM's verifier checks: that operands have the right types and are computed before they are used.

use super::flow::Flow;
use super::{Place, Report, Rule};
use crate::Module;
use crate::ir::{BinaryOp, BlockId, CastOp, Function, FunctionId, Instruction, InstructionId, Opcode, Predicate};
use crate::ir::{Type, TypeId, Types, Value};

pub(super) fn check(module: &Module, id: FunctionId, flow: &Flow, report: &mut Report) {
    let function = &module[id];
    report.place = Place::Function(id);
    report.require_of(flow.predecessors[0].is_empty(), Rule::Valid, "a branch goes to the first block");
    let mut types = Vec::new();
    for block in function.blocks() {
        let range = function.block_range(block);
        for index in range.clone() {
            let instruction = &function.instructions[index];
            report.place = Place::Instruction(id, InstructionId::new(index));
            types.clear();
            types.extend(instruction.operands.iter().map(|&operand| module.type_of(function, operand)));
            report.require_of(is_well_typed(module, function, instruction, &types), Rule::Valid, "types do not match");
            let is_available = |operand: Value, user: BlockId, before: usize| match operand {
                Value::Instruction(definition) if function.block_range(user).contains(&definition.index()) => {
                    definition.index() < before
                }
                Value::Instruction(definition) => flow.dominates(function.block_of(definition), user),
                _ => true,
            };
            let mut operands = instruction.operands.iter();
            let is_in_order = match &instruction.opcode {
                Opcode::Phi(sources) => {
                    let is_first =
                        index == range.start || matches!(function.instructions[index - 1].opcode, Opcode::Phi(_));
                    let fits = is_first && covers_edges(instruction, sources, &flow.predecessors[block.index()]);
                    report.require_of(fits, Rule::Valid, "a phi does not match the edges into its block");
                    operands.zip(sources).all(|(&operand, &source)| is_available(operand, source, usize::MAX))
                }
                Opcode::Debug { .. } => true,
                _ => operands.all(|&operand| is_available(operand, block, index)),
            };
            report.require_of(is_in_order, Rule::Valid, "a value is used where it may not have been computed");
        }
    }
}

/// Whether a phi has one operand for each edge, and the same one for all edges from a block.
fn covers_edges(phi: &Instruction, sources: &[BlockId], predecessors: &[BlockId]) -> bool {
    let mut incoming: smallvec::SmallVec<[_; 8]> = sources.iter().zip(&phi.operands).collect();
    incoming.sort_by_key(|&(source, _)| source);
    let has_each_edge = incoming.iter().map(|&(source, _)| source).eq(predecessors);
    let mut by_block = incoming.chunk_by(|(a, _), (b, _)| a == b);
    has_each_edge && by_block.all(|edges| edges.iter().all(|edge| *edge == edges[0]))
}

fn is_integer(types: &Types, ty: TypeId) -> bool {
    matches!(types[types.scalar(ty)], Type::Int(_))
}

fn lanes(types: &Types, ty: TypeId) -> Option<u32> {
    if let Type::Vector { length, .. } = types[ty] { Some(length) } else { None }
}

fn is_well_typed(module: &Module, function: &Function, instruction: &Instruction, operands: &[TypeId]) -> bool {
    let types = &module.types;
    let ty = instruction.ty;
    let points_to = |pointer, pointee| types.pointee(pointer).is_some_and(|(found, _)| found == pointee);
    let is_mask_for = |mask, shape| types.scalar(mask) == TypeId::I1 && lanes(types, mask) == lanes(types, shape);
    match (&instruction.opcode, operands) {
        (Opcode::Binary { op, .. }, &[left, right]) => {
            let takes_floats =
                matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::SDiv | BinaryOp::SRem);
            let fits = if types.is_float(ty) { takes_floats } else { is_integer(types, ty) };
            left == ty && right == ty && fits
        }
        (&Opcode::Compare { predicate, .. }, &[left, right]) => {
            let fits = if predicate < Predicate::Eq { types.is_float(left) } else { is_integer(types, left) };
            left == right && fits && is_mask_for(ty, left)
        }
        (&Opcode::Cast(op), &[from]) => is_cast(types, op, from, ty),
        (Opcode::Select, &[condition, a, b]) => {
            a == ty && b == ty && (condition == TypeId::I1 || is_mask_for(condition, ty))
        }
        (&Opcode::ExtractValue(index), &[whole]) => types.member(whole, index as usize) == Some(ty),
        (&Opcode::InsertValue(index), &[whole, part]) => whole == ty && types.member(ty, index as usize) == Some(part),
        (Opcode::ExtractElement, &[vector, index]) => {
            types.is_vector(vector) && types.scalar(vector) == ty && is_integer(types, index)
        }
        (Opcode::InsertElement, &[vector, element, index]) => {
            vector == ty && types.is_vector(ty) && types.scalar(ty) == element && is_integer(types, index)
        }
        (Opcode::ShuffleVector, &[a, b, mask]) => {
            a == b && types.is_vector(a) && lanes(types, mask) == lanes(types, ty)
        }
        (Opcode::Alloca { .. }, &[count]) => types.pointee(ty).is_some() && is_integer(types, count),
        (Opcode::GetElementPtr { .. }, [pointer, indices @ ..]) => {
            let element = types.pointee(*pointer).and_then(|(root, space)| {
                let mut path = instruction.operands.iter().skip(2).map(|&index| module.as_int(index).unwrap_or(0));
                Some((path.try_fold(root, |ty, index| types.member(ty, index as usize))?, space))
            });
            element.is_some() && element == types.pointee(ty) && indices.iter().all(|&index| is_integer(types, index))
        }
        (Opcode::Load { .. }, &[pointer]) => points_to(pointer, ty),
        (Opcode::Store { .. }, &[pointer, value]) => points_to(pointer, value),
        (Opcode::Atomic(_), &[pointer, value]) => points_to(pointer, value) && value == ty && is_integer(types, ty),
        (Opcode::CompareExchange, &[pointer, a, b]) => points_to(pointer, a) && a == b && is_integer(types, a),
        (&Opcode::Call(callee), _) => types.signature(module[callee].ty) == (ty, operands),
        (Opcode::Phi(sources), _) => sources.len() == operands.len() && operands.iter().all(|&operand| operand == ty),
        (Opcode::Branch(_), &[condition]) => condition == TypeId::I1,
        (Opcode::Switch { cases, .. }, &[selector]) => {
            let mut values: Vec<_> = cases.iter().map(|&(case, _)| case).collect();
            values.sort_unstable();
            values.iter().all(|&case| module[case].ty == selector) && values.windows(2).all(|pair| pair[0] != pair[1])
        }
        (Opcode::Return, [] | [_]) => types.signature(function.ty).0 == *operands.first().unwrap_or(&TypeId::VOID),
        (Opcode::Jump(_) | Opcode::Unreachable, []) | (Opcode::Debug { .. }, _) => true,
        _ => false,
    }
}

fn is_cast(types: &Types, op: CastOp, from: TypeId, to: TypeId) -> bool {
    let growth = types.bits(to).cmp(&types.bits(from));
    let integers = [from, to].map(|ty| is_integer(types, ty));
    let floats = [from, to].map(|ty| types.is_float(ty));
    let spaces = [from, to].map(|ty| types.pointee(ty).map(|(_, space)| space));
    let size = |ty| u64::from(types.bits(ty)) * u64::from(lanes(types, ty).unwrap_or(1));
    let fits = match op {
        CastOp::Bitcast => return spaces[0] == spaces[1] && size(from) == size(to),
        CastOp::Trunc => integers == [true; 2] && growth.is_lt(),
        CastOp::ZExt | CastOp::SExt => integers == [true; 2] && growth.is_gt(),
        CastOp::FpTrunc => floats == [true; 2] && growth.is_lt(),
        CastOp::FpExt => floats == [true; 2] && growth.is_gt(),
        CastOp::FpToUi | CastOp::FpToSi => floats[0] && integers[1],
        CastOp::UiToFp | CastOp::SiToFp => integers[0] && floats[1],
        CastOp::PtrToInt => spaces[0].is_some() && integers[1],
        CastOp::IntToPtr => integers[0] && spaces[1].is_some(),
        CastOp::AddrSpaceCast => spaces.iter().all(Option::is_some) && spaces[0] != spaces[1],
    };
    fits && lanes(types, from) == lanes(types, to)
}
