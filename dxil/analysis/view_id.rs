//! Which output components depend on which inputs and on the view ID. Drivers use it to run the
//! view-independent part of a shader once for all views, so it may overstate but never understate.

use std::ops::BitOrAssign;

use rustc_hash::FxHashMap;

use super::control_dependence::deciding_blocks;
use super::pointer_root;
use crate::flags::ShaderFlags;
use crate::ir::{BlockId, Function, Opcode, Value};
use crate::program::{Entry, SignatureElement};
use crate::signature::{COMPONENTS, stream_count};
use crate::{Module, Op, Program, Stage};

/// What a value depends on. Bit `4 * row + column` stands for a component.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: u128,
    patch_constants: u128,
    view_id: bool,
}

impl BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Self) {
        self.inputs |= other.inputs;
        self.patch_constants |= other.patch_constants;
        self.view_id |= other.view_id;
    }
}

/// The contents of `dx.viewIdState`; empty if the program has none. The shader flags must be final.
pub fn view_id_state(module: &Module, program: &Program) -> Vec<u32> {
    let Some(entry) = program.sole_entry().filter(|entry| !entry.signatures.is_empty()) else { return Vec::new() };
    let stage = entry.stage();
    let streams = stream_count(stage).into();
    let blank = vec![Sources::default(); COMPONENTS as usize];
    let mut outputs = Outputs { module, entry, streams: vec![blank.clone(); streams], patch_or_primitive: blank };
    for name in [Some(entry.function.as_str()), entry.properties.patch_constant_function()] {
        if let Some(function) = name.and_then(|name| module.function_named(name)) {
            outputs.trace(&module[function]);
        }
    }

    let uses_view_id = program.flags.contains(ShaderFlags::VIEW_ID);
    let inputs = components_used(&entry.signatures.input, 0);
    let extras = components_used(&entry.signatures.patch_or_primitive, 0);
    let mut state = vec![inputs as u32];
    let mut add_outputs = |outputs: &[Sources]| {
        state.push(outputs.len() as u32);
        if uses_view_id {
            state.extend(mask(outputs, |sources| sources.view_id));
        }
        state.extend((0..inputs).flat_map(|input| mask(outputs, move |sources| sources.inputs >> input & 1 != 0)));
    };
    let stream = |index: usize| &outputs.streams[index][..components_used(&entry.signatures.output, index as u8)];
    (0..streams).for_each(|index| add_outputs(stream(index)));
    match stage {
        Stage::Hull | Stage::Mesh => add_outputs(&outputs.patch_or_primitive[..extras]),
        Stage::Domain => {
            state.push(extras as u32);
            for constant in 0..extras {
                state.extend(mask(stream(0), |sources| sources.patch_constants >> constant & 1 != 0));
            }
        }
        _ => {}
    }
    if state.iter().all(|&word| word == 0) { Vec::new() } else { state }
}

/// One bit for each output, in words.
fn mask(outputs: &[Sources], is_set: impl Fn(&Sources) -> bool) -> impl Iterator<Item = u32> {
    outputs
        .chunks(32)
        .map(move |chunk| chunk.iter().rev().fold(0, |word, sources| word << 1 | u32::from(is_set(sources))))
}

/// One more than the last component in use.
fn components_used(signature: &[SignatureElement], stream: u8) -> usize {
    let ends = signature.iter().filter(|element| element.stream == stream).filter_map(|element| {
        let start = element.start?;
        Some((start.row + element.rows()).saturating_sub(1) as usize * 4 + usize::from(start.column + element.columns))
    });
    ends.max().unwrap_or(0).min(COMPONENTS as usize)
}

fn bits(set: u128) -> impl Iterator<Item = usize> {
    let rest = |set: u128| (set != 0).then_some(set);
    std::iter::successors(rest(set), move |set| rest(set & (set - 1))).map(|set| set.trailing_zeros() as usize)
}

/// The sources of each output component.
struct Outputs<'a> {
    module: &'a Module,
    entry: &'a Entry,
    streams: Vec<Vec<Sources>>,
    patch_or_primitive: Vec<Sources>,
}

impl Outputs<'_> {
    /// The stream and components that a load or store of a signature element may touch.
    fn accessed(&self, signature: &[SignatureElement], operands: &[Value]) -> Option<(usize, u128)> {
        let element = signature.get(self.module.as_int(operands[0])? as usize)?;
        let start = element.start?;
        let column = u32::from(start.column) + self.module.as_int(operands[2])? as u32 % 4;
        let fixed_row = self.module.as_int(operands[1]);
        let rows = (0..element.rows()).filter(|&row| fixed_row.is_none_or(|fixed| fixed == row.into()));
        let set = rows.filter_map(|row| 1u128.checked_shl((start.row + row) * 4 + column)).sum();
        Some((element.stream.into(), set))
    }

    /// What an operation itself reads.
    fn read_by(&self, op: Op, operands: &[Value]) -> Sources {
        let signatures = &self.entry.signatures;
        let components = |signature| self.accessed(signature, operands).map_or(0, |(_, set)| set);
        let mut sources = Sources::default();
        match (op, self.entry.stage()) {
            (Op::ViewID, _) => sources.view_id = true,
            (Op::LoadInput, _) | (Op::LoadOutputControlPoint, Stage::Domain) => {
                sources.inputs = components(&signatures.input);
            }
            (Op::LoadOutputControlPoint, _) => {
                bits(components(&signatures.output)).for_each(|output| sources |= self.streams[0][output]);
            }
            (Op::LoadPatchConstant, Stage::Domain) => {
                sources.patch_constants = components(&signatures.patch_or_primitive);
            }
            _ => {}
        }
        sources
    }

    fn trace(&mut self, function: &Function) {
        let sources = self.sources_of_instructions(function);
        let signatures = &self.entry.signatures;
        for (instruction, &sources) in function.instructions.iter().zip(&sources) {
            let (is_output, signature, operands) = match self.module.as_op(instruction) {
                Some((Op::StoreOutput | Op::StoreVertexOutput, operands)) => (true, &signatures.output, operands),
                Some((Op::StorePatchConstant | Op::StorePrimitiveOutput, operands)) => {
                    (false, &signatures.patch_or_primitive, operands)
                }
                _ => continue,
            };
            let Some((stream, set)) = self.accessed(signature, operands) else { continue };
            if let Some(outputs) =
                if is_output { self.streams.get_mut(stream) } else { Some(&mut self.patch_or_primitive) }
            {
                bits(set).for_each(|output| outputs[output] |= sources);
            }
        }
    }

    /// Spreads sources through operands, memory and control flow until nothing changes.
    fn sources_of_instructions(&self, function: &Function) -> Vec<Sources> {
        let module = self.module;
        let deciders = deciding_blocks(function);
        let own = function.instructions.iter().map(|instruction| module.as_op(instruction));
        let mut values: Vec<Sources> =
            own.map(|op| op.map_or_else(Sources::default, |(op, operands)| self.read_by(op, operands))).collect();
        let mut memory: FxHashMap<Value, Sources> = FxHashMap::default();
        // A function that is not inlined may move any value that it can reach into any memory.
        let mut escaped = Sources::default();
        let terminator = |block: BlockId| function.block_range(block).end - 1;

        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in function.blocks() {
                let mut control = Sources::default();
                deciders[block.index()].iter().for_each(|&decider| control |= values[terminator(decider)]);
                for index in function.block_range(block) {
                    let instruction = &function.instructions[index];
                    let mut sources = values[index];
                    sources |= control;
                    for operand in &instruction.operands {
                        if let Value::Instruction(id) = operand {
                            sources |= values[id.index()];
                        }
                    }
                    match &instruction.opcode {
                        Opcode::Phi(blocks) => blocks.iter().for_each(|&from| sources |= values[terminator(from)]),
                        Opcode::Load { .. } | Opcode::Store { .. } | Opcode::Atomic(_) | Opcode::CompareExchange => {
                            let stored =
                                memory.entry(pointer_root(module, function, instruction.operands[0])).or_default();
                            sources |= *stored;
                            sources |= escaped;
                            if !matches!(instruction.opcode, Opcode::Load { .. }) {
                                *stored = sources;
                            }
                        }
                        Opcode::Call(callee) if !module[*callee].is_declaration() => {
                            memory.values().for_each(|&stored| sources |= stored);
                            escaped |= sources;
                        }
                        _ => {}
                    }
                    changed |= std::mem::replace(&mut values[index], sources) != sources;
                }
            }
            changed &= function.block_ends.len() > 1;
        }
        values
    }
}
