//! Marks what the instructions use: signature components, buffer variables, 64-bit atomics, mesh payloads.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Directory, Handle};
use crate::ir::{BinaryOp, Function, Instruction, InstructionId, Opcode, TypeId, Value};
use crate::program::{DataType, FieldLayout, ResourceClass, ResourceKind, StageProperties};
use crate::{Module, Op, Program};

/// Fills in every field of `program` that records a use.
pub(crate) fn mark_usage(module: &Module, program: &mut Program) {
    let directory = Directory::of(program);
    let mut reads = Reads::default();
    for (_, function) in module.definitions() {
        let mut rows = ConstantParts { module, function, known: FxHashMap::default() };
        for instruction in &function.instructions {
            if let Opcode::ExtractValue(component) = instruction.opcode {
                note_read(program, &directory, &mut rows, instruction, component, &mut reads);
            }
            match module.as_op(instruction) {
                Some((Op::AtomicBinOp | Op::AtomicCompareExchange, operands)) if instruction.ty == TypeId::I64 => {
                    if let Some(id) = Handle::of(module, program, &directory, function, operands[0]).atomic64_target() {
                        program.resources[ResourceClass::Uav][id].atomic64 = true;
                    }
                }
                Some((Op::DispatchMesh, operands)) => mark_payload(module, program, function, operands[3]),
                Some((op, operands)) if !program.model.is_library() => {
                    mark_component(module, program, op, operands);
                }
                _ => {}
            }
        }
    }
    for ((class, id), offsets) in reads {
        if let Some(DataType::Struct(variables)) = &mut program.resources[class][id].contents {
            mark_variables(&mut Arc::make_mut(variables).fields, &offsets);
        }
    }
}

/// The offsets that are read from each constant or texture buffer, by its class and ID.
type Reads = FxHashMap<(ResourceClass, usize), Vec<u32>>;

/// The variable that holds an offset is the last one that starts at or before it.
fn mark_variables(variables: &mut [FieldLayout], offsets: &[u32]) {
    let mut by_offset = Vec::from_iter(variables);
    by_offset.sort_by_key(|variable| variable.offset);
    for &offset in offsets {
        let started = by_offset.partition_point(|variable| variable.offset <= offset);
        if let Some(holder) = by_offset[..started].last_mut() {
            holder.used = true;
        }
    }
}

fn mark_payload(module: &Module, program: &mut Program, function: &Function, payload: Value) {
    let entry = program.entries.iter_mut().find(|entry| entry.function == function.name);
    if let Some(StageProperties::Amplification { payload_size: size @ 0, .. }) =
        entry.map(|entry| &mut entry.properties)
        && let Some((ty, _)) = module.types.pointee(module.type_of(function, payload))
    {
        *size = module.size_of(ty).try_into().unwrap_or(u32::MAX);
    }
}

fn mark_component(module: &Module, program: &mut Program, op: Op, operands: &[Value]) -> Option<()> {
    let signatures = &mut program.entries.first_mut()?.signatures;
    let signature = match op {
        Op::LoadInput => &mut signatures.input,
        Op::StoreOutput | Op::StoreVertexOutput => &mut signatures.output,
        Op::LoadPatchConstant | Op::StorePatchConstant | Op::StorePrimitiveOutput => &mut signatures.patch_or_primitive,
        _ => return None,
    };
    let element = signature.get_mut(module.as_int(operands[0])? as usize)?;
    let column = 1 << module.as_int(operands[2]).filter(|&column| column < 4)?;
    element.usage_mask |= column;
    if module.as_int(operands[1]).is_none() {
        element.dynamic_mask |= column;
    }
    Some(())
}

/// Notes what `extract` takes from a row of a constant or texture buffer.
fn note_read(
    program: &Program,
    directory: &Directory,
    rows: &mut ConstantParts,
    extract: &Instruction,
    component: u32,
    reads: &mut Reads,
) -> Option<()> {
    let module = rows.module;
    let function = rows.function;
    let (Op::CBufferLoadLegacy | Op::BufferLoad, load) = module.as_op(function.definition(extract.operands[0])?)?
    else {
        return None;
    };
    let (class, id) = Handle::of(module, program, directory, function, load[0]).resource?;
    let resource = &program.resources[class][id];
    if !matches!(resource.properties.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) {
        return None;
    }
    let offset = rows.of(load[1], 0).wrapping_mul(16).wrapping_add(component * module.size_of(extract.ty) as u32);
    // A texture buffer is read in words, and a word may hold two 16-bit variables.
    let is_shared = resource.properties.kind == ResourceKind::TextureBuffer && module.native_16_bit;
    reads.entry((class, id)).or_default().extend([offset].into_iter().chain(is_shared.then_some(offset | 2)));
    Some(())
}

/// Finds the constant part of row indices, which tells the array that a run-time index goes into.
struct ConstantParts<'a> {
    module: &'a Module,
    function: &'a Function,
    known: FxHashMap<InstructionId, u32>,
}

impl ConstantParts<'_> {
    const MAX_DEPTH: u32 = 64;

    fn of(&mut self, value: Value, depth: u32) -> u32 {
        let Value::Instruction(id) = value else { return self.module.as_int(value).unwrap_or(0) as u32 };
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        if depth == Self::MAX_DEPTH {
            return 0;
        }
        // A phi that leads back to itself finds this zero, which ends the cycle.
        self.known.insert(id, 0);
        let instruction = &self.function[id];
        let parts = instruction.operands.iter().map(|&operand| self.of(operand, depth + 1));
        let part = match instruction.opcode {
            Opcode::Binary { op: BinaryOp::Add, .. } => parts.fold(0, u32::wrapping_add),
            Opcode::Binary { op: BinaryOp::Sub, .. } => parts.reduce(u32::wrapping_sub).unwrap_or(0),
            Opcode::Binary { op: BinaryOp::Or, .. } => parts.fold(0, |left, right| left | right),
            Opcode::Select => parts.skip(1).min().unwrap_or(0),
            Opcode::Phi(_) => parts.min().unwrap_or(0),
            _ => 0,
        };
        self.known.insert(id, part);
        part
    }
}
