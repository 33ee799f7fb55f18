//! Turns a function's instructions into steps.

use dxil::ir::{
    BlockId, Function, FunctionId, GlobalId, Instruction, InstructionId, Opcode, Predicate, TypeId, Value, attachment,
};
use dxil::{Module, Program};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::order::{Stop, stops};
use super::values::{count, flat, member_range, offsets, scalars};
use super::{Action, Code, Edge, Slot, Slots, Step, usage};
use crate::{Cell, Fault, Launch, Scalar, Shader, unsupported};

/// The most steps that inlining may give. It also ends recursion, which DXIL forbids.
const MAX_STEPS: usize = 4_000_000;
const MAX_CALL_DEPTH: usize = 64;

pub(super) struct Lowering<'a> {
    pub module: &'a Module,
    pub program: &'a Program,
    pub code: Code,
    pub constants: FxHashMap<Value, Slots>,
    pub globals: FxHashMap<GlobalId, Cell>,
    /// The pointers that the entry point is given, whose contents go back to its caller.
    pub passed_back: Vec<(Slots, TypeId)>,
    pub widens_minimum_precision: bool,
    order_seed: Option<u64>,
    depth: usize,
    /// The instruction that is being lowered, and whether it is fast.
    origin: (FunctionId, InstructionId),
    fast: bool,
    has_constant: bool,
}

/// One inlined call.
pub(super) struct Frame<'a> {
    pub function: &'a Function,
    pub arguments: Vec<Slots>,
    /// By instruction.
    pub values: Vec<Slots>,
    /// Each block has two labels from here on: its start, and the end of the loop that it heads.
    first_label: usize,
    exit_label: usize,
    results: Slots,
}

pub(crate) fn lower(shader: &Shader, name: &str, launch: &Launch) -> Result<Code, Fault> {
    let Shader { module, program, .. } = shader;
    let function = module.function_named(name).filter(|&id| !module[id].is_declaration());
    let function = function.ok_or_else(|| unsupported(format!("{name}, which has no body")))?;
    let mut lowering = Lowering {
        module,
        program,
        code: Code::default(),
        constants: FxHashMap::default(),
        globals: FxHashMap::default(),
        passed_back: Vec::new(),
        widens_minimum_precision: launch.widens_minimum_precision && !module.native_16_bit,
        order_seed: launch.perturbation.map(|perturbation| perturbation.seed),
        depth: 0,
        origin: (function, InstructionId(0)),
        fast: false,
        has_constant: false,
    };
    lowering.entry(function)?;
    lowering.emit(Action::Exit, &[], &[]);
    lowering.code.usage = usage::of_slots(&lowering.code);
    Ok(lowering.code)
}

impl Lowering<'_> {
    /// Adds a step that works on the type of its first operand.
    pub fn emit(&mut self, action: Action, operands: &[Slot], results: &[Scalar]) -> Slots {
        let ty = operands.first().map_or(Scalar::WORD, |&slot| self.code.types[slot]);
        self.emit_on(ty, action, operands, results)
    }

    pub fn emit_on(&mut self, ty: Scalar, action: Action, operands: &[Slot], results: &[Scalar]) -> Slots {
        let results = self.new_slots(results);
        self.code.steps.push(Step {
            action,
            operands: operands.into(),
            results: results.clone(),
            ty: self.held_as(ty),
            fast: self.fast,
            has_constant: self.has_constant,
            origin: self.origin,
        });
        results.collect()
    }

    fn place_label(&mut self, label: usize) {
        self.code.labels[label] = self.code.steps.len();
    }

    fn jump(&mut self, edge: Edge) {
        self.emit(Action::Branch { cases: Vec::new(), default: edge }, &[], &[]);
    }

    /// Lowers a function in place, and gives its result.
    pub fn inline(&mut self, id: FunctionId, arguments: Vec<Slots>) -> Result<Slots, Fault> {
        if self.depth == MAX_CALL_DEPTH || self.code.steps.len() > MAX_STEPS {
            return Err(unsupported("so many nested calls"));
        }
        self.depth += 1;
        let module = self.module;
        let function = &module[id];
        let first_label = self.code.labels.len();
        let exit_label = first_label + 2 * function.block_ends.len();
        self.code.labels.resize(exit_label + 1, usize::MAX);
        let results = self.new_slots(&scalars(module, module.types.signature(function.ty).0)).collect();
        let phi_slots = |instruction: &Instruction| match instruction.opcode {
            Opcode::Phi(_) => self.new_slots(&scalars(module, instruction.ty)).collect(),
            _ => Slots::new(),
        };
        let values = function.instructions.iter().map(phi_slots).collect();
        let mut frame = Frame { function, arguments, values, first_label, exit_label, results };
        for stop in stops(function, self.order_seed) {
            match stop {
                Stop::Block(block) => self.block(id, &mut frame, block)?,
                Stop::LoopEnd(header) => {
                    let label = first_label + 2 * header.index();
                    self.place_label(label + 1);
                    self.jump(Edge { label, moves: Vec::new() });
                }
            }
        }
        self.place_label(exit_label);
        self.depth -= 1;
        Ok(frame.results)
    }

    fn block(&mut self, id: FunctionId, frame: &mut Frame, block: BlockId) -> Result<(), Fault> {
        self.place_label(frame.first_label + 2 * block.index());
        for index in frame.function.block_range(block) {
            let instruction = &frame.function.instructions[index];
            self.origin = (id, InstructionId::new(index));
            self.fast = match instruction.opcode {
                Opcode::Binary { flags, .. } | Opcode::Compare { flags, .. } => flags != 0,
                _ => instruction.attachment(attachment::PRECISE).is_none(),
            };
            self.has_constant = instruction.operands.iter().any(|operand| matches!(operand, Value::Constant(_)));
            match instruction.opcode {
                Opcode::Phi(_) | Opcode::Debug { .. } => {}
                _ if instruction.opcode.is_terminator() => self.terminator(frame, block, instruction),
                _ => frame.values[index] = self.instruction(frame, instruction)?,
            }
        }
        Ok(())
    }

    fn instruction(&mut self, frame: &Frame, instruction: &Instruction) -> Result<Slots, Fault> {
        let module = self.module;
        let mut operands: Vec<Slots> = instruction.operands.iter().map(|&value| self.slots(frame, value)).collect();
        let first_type = || module.type_of(frame.function, instruction.operands[0]);
        let types = scalars(module, instruction.ty);
        Ok(match instruction.opcode {
            Opcode::Binary { op, .. } => self.for_each_scalar(|| Action::Binary(op), &operands, &types),
            Opcode::Compare { predicate, .. } => self.for_each_scalar(|| Action::Compare(predicate), &operands, &types),
            Opcode::Cast(op) if operands[0].len() == types.len() => {
                self.for_each_scalar(|| Action::Cast(op), &operands, &types)
            }
            Opcode::Select => self.for_each_scalar(|| Action::Select, &operands, &types),
            Opcode::ExtractValue(index) => operands[0][member_range(module, first_type(), index as usize)].into(),
            Opcode::InsertValue(index) => {
                let mut aggregate = operands.swap_remove(0);
                aggregate[member_range(module, instruction.ty, index as usize)].copy_from_slice(&operands[0]);
                aggregate
            }
            Opcode::ExtractElement => self.pick(operands[1][0], &operands[0]),
            Opcode::InsertElement => self.insert(operands[2][0], &operands[0], operands[1][0]),
            Opcode::ShuffleVector => {
                let elements = [&operands[0][..], &operands[1][..]].concat();
                operands[2].iter().flat_map(|&index| self.pick(index, &elements)).collect()
            }
            Opcode::Alloca { .. } => smallvec![self.local(count(module, self.pointee(instruction.ty)))],
            Opcode::GetElementPtr { .. } => {
                let (constant, scaled) = offsets(module, first_type(), &instruction.operands[1..]);
                let mut indices: Vec<_> =
                    scaled.iter().map(|&(at, stride)| (self.slots(frame, at)[0], stride)).collect();
                if constant != 0 {
                    indices.push((self.constant(Scalar::WORD, Cell::new(constant as u64)), 1));
                }
                indices.into_iter().fold(operands.swap_remove(0), |pointer, (index, stride)| {
                    self.emit_on(self.code.types[index], Action::Offset(stride), &[pointer[0], index], &types)
                })
            }
            Opcode::Load { .. } => self.emit(Action::Load, &operands[0], &types),
            Opcode::Store { .. } => self.emit(Action::Store, &flat(&operands), &[]),
            Opcode::Atomic(op) => self.emit_on(types[0], Action::Atomic(op), &flat(&operands), &types),
            Opcode::CompareExchange => self.emit_on(types[0], Action::CompareExchange, &flat(&operands), &types),
            Opcode::Call(callee) => self.call(frame, instruction, callee, operands)?,
            _ => return Err(unsupported(module.instruction_text(frame.function, self.origin.1))),
        })
    }

    /// What a pointer type points to; `void` for other types.
    pub fn pointee(&self, ty: TypeId) -> TypeId {
        self.module.types.pointee(ty).map_or(TypeId::VOID, |(pointee, _)| pointee)
    }

    /// One step for each element of a vector. Scalar operands go to all of them.
    pub fn for_each_scalar(&mut self, action: impl Fn() -> Action, operands: &[Slots], types: &[Scalar]) -> Slots {
        let element = |(index, &ty): (usize, &Scalar)| {
            let operands: Slots = operands.iter().map(|slots| slots[index % slots.len()]).collect();
            self.emit(action(), &operands, &[ty])
        };
        types.iter().enumerate().flat_map(element).collect()
    }

    fn pick(&mut self, index: Slot, elements: &[Slot]) -> Slots {
        self.emit(Action::Pick, &[&[index], elements].concat(), &[self.code.types[elements[0]]])
    }

    fn insert(&mut self, index: Slot, elements: &[Slot], new: Slot) -> Slots {
        let element = |(position, &old): (u64, &Slot)| {
            let position = self.constant(self.code.types[index], Cell::new(position));
            let is_here = self.emit(Action::Compare(Predicate::Eq), &[index, position], &[Scalar::Int(1)]);
            self.emit(Action::Select, &[is_here[0], new, old], &[self.code.types[old]])
        };
        (0..).zip(elements).flat_map(element).collect()
    }

    fn terminator(&mut self, frame: &Frame, block: BlockId, instruction: &Instruction) {
        let operand = instruction.operands.first().map(|&value| self.slots(frame, value)).unwrap_or_default();
        let (default, cases) = match &instruction.opcode {
            Opcode::Jump(target) => (*target, Vec::new()),
            Opcode::Branch([taken, other]) => (*other, vec![(1, *taken)]),
            Opcode::Switch { default, cases } => {
                let value = |id| self.module.as_int(Value::Constant(id)).unwrap_or(0);
                (*default, cases.iter().map(|&(id, target)| (value(id), target)).collect())
            }
            Opcode::Return => {
                let moves = frame.results.iter().copied().zip(operand).collect();
                return self.jump(Edge { label: frame.exit_label, moves });
            }
            _ => return drop(self.emit(Action::Unreachable, &[], &[])),
        };
        let cases = cases.into_iter().map(|(value, target)| (value, self.edge(frame, block, target))).collect();
        let default = self.edge(frame, block, default);
        self.emit(Action::Branch { cases, default }, &operand, &[]);
    }

    fn edge(&mut self, frame: &Frame, from: BlockId, to: BlockId) -> Edge {
        let mut moves = Vec::new();
        for index in frame.function.block_range(to) {
            let phi = &frame.function.instructions[index];
            let Opcode::Phi(blocks) = &phi.opcode else { break };
            if let Some(position) = blocks.iter().position(|&block| block == from) {
                moves.extend(frame.values[index].iter().copied().zip(self.slots(frame, phi.operands[position])));
            }
        }
        let start = frame.first_label + 2 * to.index();
        let goes_back = self.code.labels[start] != usize::MAX;
        Edge { label: start + usize::from(goes_back), moves }
    }
}
