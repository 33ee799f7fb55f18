//! Exports the blocks and plain instructions of a function.

use dxil::ir::{self, BinaryOp, BlockId, ConstantKind, FunctionId, Instruction, Opcode};
use dxil::ir::{InstructionId, Operands, TypeId, Value, attachment};

use rustc_hash::FxHashMap;

use super::notes::{Note, Noted};
use super::{Exporter, Result, illegal};
use crate::ffi::{self, FloatPredicate, InstructionMap, LoopHint, Opcode as Llvm};
use crate::ir::graph::Graph;
use crate::ir::opcodes::{CASTS, FLOAT_PREDICATES, INTEGER_PREDICATES, ON_FLOATS, ON_INTEGERS};
use crate::ir::vocabulary::{BRANCH_HINT, BranchHint};

pub(super) struct FunctionExporter<'e, 'a> {
    pub exporter: &'e mut Exporter<'a>,
    id: FunctionId,
    graph: &'e Graph<'a>,
    arguments: FxHashMap<ffi::Value<'a>, Value>,
    /// What the instructions have become so far.
    pub results: InstructionMap<Option<Value>>,
    /// The typed addresses that the current block has computed, by pointer and by the type wanted there.
    pub addresses: FxHashMap<(ffi::Value<'a>, ffi::Type<'a>), Value>,
    /// Those that were computed in the block of their pointer, which dominates all its users.
    pub lasting_addresses: FxHashMap<(ffi::Value<'a>, ffi::Type<'a>), Value>,
    pub location: Option<ffi::LocationId>,
}

impl<'e, 'a> FunctionExporter<'e, 'a> {
    pub fn export(exporter: &'e mut Exporter<'a>, function: ffi::Function<'a>, id: FunctionId) -> Result<()> {
        let graph = Graph::of(function);
        let mut this = FunctionExporter {
            exporter,
            id,
            graph: &graph,
            arguments: function.parameters().zip((0..).map(Value::Argument)).collect(),
            results: InstructionMap::default(),
            addresses: FxHashMap::default(),
            lasting_addresses: FxHashMap::default(),
            location: None,
        };
        this.create_fixed_handles(function)?;
        let mut phis = Vec::new();
        for block in &graph.blocks {
            for instruction in block.instructions() {
                this.location = instruction.location().or(this.location);
                instruction.described_before().for_each(|(piece, value)| this.note(piece, value));
                if let Some(value) = this.instruction(instruction)? {
                    *this.results.item(instruction) = Some(value);
                }
                phis.extend(instruction.is(Llvm::Phi).then_some(instruction));
            }
            let is_at_home = |pointer: ffi::Value| pointer.is_instruction() && pointer.block() == *block;
            this.lasting_addresses.extend(this.addresses.drain().filter(|&((pointer, _), _)| is_at_home(pointer)));
        }
        phis.into_iter().try_for_each(|phi| this.complete_phi(phi.expect_phi()))
    }

    /// Records the value of a piece of a variable, for debug information.
    fn note(&mut self, piece: u32, value: Option<ffi::Value>) {
        let noted = value.and_then(|value| match (value.as_bits(), value.ty().bits()) {
            (Some(bits), width) if value.ty().is_float() => Some(Noted::Float { width, bits }),
            (Some(bits), width) => Some(Noted::Int { width, bits }),
            (None, _) => self.local(value).map(Noted::Computed),
        });
        let before = InstructionId::new(self.exporter.module[self.id].instructions.len());
        self.exporter.notes.push(Note {
            function: self.id,
            before,
            piece,
            value: noted.unwrap_or(Noted::OptimizedAway),
        });
    }

    pub fn module(&mut self) -> &mut ir::Module {
        &mut self.exporter.module
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.exporter.module.type_of(&self.exporter.module[self.id], value)
    }

    pub fn push(&mut self, opcode: Opcode, ty: TypeId, operands: impl IntoIterator<Item = Value>) -> Value {
        let instruction =
            Instruction { location: self.location.map(|id| id.0), ..Instruction::new(opcode, ty, operands) };
        self.exporter.module[self.id].push(instruction)
    }

    /// Attaches metadata to the instruction that was pushed last.
    pub fn attach(&mut self, kind: &'static str, node: ir::MetadataId) {
        let last = self.exporter.module[self.id].instructions.last_mut().expect("an instruction was pushed");
        last.attachments.push((kind.into(), node));
    }

    /// An operation on two `i32`s.
    pub fn integer(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Opcode::Binary { op, flags: 0 }, TypeId::I32, [left, right])
    }

    /// `value + addend`, without an instruction where either makes it trivial.
    pub fn add_constant(&mut self, value: Value, addend: u32) -> Value {
        match self.module().as_int(value) {
            Some(constant) => self.module().i32((constant as u32).wrapping_add(addend)),
            None if addend == 0 => value,
            None => {
                let addend = self.module().i32(addend);
                self.integer(BinaryOp::Add, value, addend)
            }
        }
    }

    /// What an instruction or an argument has become.
    fn local(&self, value: ffi::Value) -> Option<Value> {
        if value.is_instruction() { self.results.get(value) } else { self.arguments.get(&value).copied() }
    }

    /// `None` for an unreachable block.
    fn block(&self, block: ffi::Block) -> Option<BlockId> {
        self.graph.number(block).map(BlockId::new)
    }

    fn target(&self, block: ffi::Block) -> BlockId {
        self.block(block).expect("a branch reaches it")
    }

    pub fn value(&mut self, value: ffi::Value<'a>) -> Result<Value> {
        match self.local(value) {
            Some(known) => Ok(known),
            None if value.is_instruction() => Err(illegal("DXIL cannot use this as a value", value)),
            None => self.exporter.constant(value),
        }
    }

    fn complete_phi(&mut self, phi: ffi::Phi<'a>) -> Result<()> {
        let mut blocks = Vec::new();
        let mut operands = Operands::new();
        for (value, block) in phi.incoming() {
            if let Some(block) = self.block(block) {
                blocks.push(block);
                operands.push(self.value(value)?);
            }
        }
        let Some(Value::Instruction(InstructionId(index))) = self.local(*phi) else { unreachable!("a phi stays one") };
        let exported = &mut self.exporter.module[self.id].instructions[index as usize];
        (exported.opcode, exported.operands) = (Opcode::Phi(blocks), operands);
        Ok(())
    }

    /// Exports an instruction, and gives what its users are to use.
    fn instruction(&mut self, instruction: ffi::Value<'a>) -> Result<Option<Value>> {
        let unknown = || illegal("DXIL has no such instruction", instruction);
        let value = match instruction.opcode().ok_or_else(unknown)? {
            // Each access works out its own typed address.
            Llvm::Gep => return Ok(None),
            Llvm::Call => return self.call(instruction.expect_call()),
            Llvm::Ret | Llvm::Br | Llvm::Switch | Llvm::Unreachable => {
                return self.terminator(instruction).map(|()| None);
            }
            Llvm::Alloca => self.alloca(instruction)?,
            Llvm::Load => self.load(instruction)?,
            Llvm::Store => return self.store(instruction).map(|()| None),
            Llvm::AtomicRmw | Llvm::CmpXchg => self.atomic(instruction)?,
            _ if instruction.ty().is_pointer() => return Err(illegal("DXIL cannot compute a pointer", instruction)),

            opcode => {
                let (opcode, operands) = self.computation(opcode, instruction)?.ok_or_else(unknown)?;
                let ty = self.exporter.ty(instruction.ty())?;
                self.push(opcode, ty, operands)
            }
        };
        Ok(Some(value))
    }

    fn computation(&mut self, opcode: Llvm, instruction: ffi::Value<'a>) -> Result<Option<(Opcode, Operands)>> {
        if opcode == Llvm::Phi {
            return Ok(Some((Opcode::Phi(Vec::new()), Operands::new())));
        }
        let mut operands: Operands =
            instruction.operands().map(|operand| self.value(operand)).collect::<Result<_>>()?;
        // DXIL's `fast` lets a driver assume that there are no NaNs.
        let needs_nans = instruction.float_predicate().is_some_and(FloatPredicate::tells_of_nans);
        let flags = if instruction.is_fast() && !needs_nans { Opcode::FAST } else { 0 };
        let only_index = || <[u32; 1]>::try_from(&instruction.indices()[..]).ok().map(|[index]| index);
        let opcode = match opcode {
            Llvm::ICmp | Llvm::FCmp => {
                let on_floats = instruction.float_predicate().and_then(|it| FLOAT_PREDICATES.to_dxil(it));
                let predicate = on_floats.or_else(|| INTEGER_PREDICATES.to_dxil(instruction.int_predicate()?));
                predicate.map(|predicate| Opcode::Compare { predicate, flags })
            }
            Llvm::Select => Some(Opcode::Select),
            Llvm::ExtractValue => only_index().map(Opcode::ExtractValue),
            Llvm::InsertValue => only_index().map(Opcode::InsertValue),
            Llvm::ExtractElement => Some(Opcode::ExtractElement),
            Llvm::InsertElement => Some(Opcode::InsertElement),
            Llvm::ShuffleVector => {
                let lanes: Vec<_> = instruction.shuffle_mask().map(|lane| lane.unwrap_or(0).into()).collect();
                let ty = self.module().types.vector(TypeId::I32, lanes.len() as u32);
                operands.push(self.module().constant(ty, ConstantKind::Data(lanes)));
                Some(Opcode::ShuffleVector)
            }
            _ if opcode.is_cast() => CASTS.to_dxil(opcode).map(Opcode::Cast),
            _ => {
                ON_FLOATS.to_dxil(opcode).or_else(|| ON_INTEGERS.to_dxil(opcode)).map(|op| Opcode::Binary { op, flags })
            }
        };
        Ok(opcode.map(|opcode| (opcode, operands)))
    }

    fn terminator(&mut self, last: ffi::Value<'a>) -> Result<()> {
        let target = |index| self.target(last.successor(index));

        let (opcode, operand) = match (last.opcode(), last.condition()) {
            (Some(Llvm::Br), None) => (Opcode::Jump(target(0)), None),
            (Some(Llvm::Br), condition) => (Opcode::Branch([target(0), target(1)]), condition),
            (Some(Llvm::Switch), selector) => {
                let default = target(0);
                let cases = last.cases().map(|(case, block)| match self.value(case)? {
                    Value::Constant(case) => Ok((case, self.target(block))),
                    _ => Err(illegal("a case is not a number", last)),
                });
                (Opcode::Switch { default, cases: cases.collect::<Result<_>>()? }, selector)
            }
            (Some(Llvm::Ret), _) => (Opcode::Return, last.operands().next()),
            _ => (Opcode::Unreachable, None),
        };
        let operand = operand.map(|operand| self.value(operand)).transpose()?;
        self.push(opcode, TypeId::VOID, operand);

        // DXIL has no other hints, and passes may have made a branch of a switch.
        let applies = |&hint: &u32| {
            if hint == BranchHint::ForceCase as u32 {
                return last.is(Llvm::Switch);
            }
            [BranchHint::Branch as u32, BranchHint::Flatten as u32].contains(&hint) && operand.is_some()
        };
        if let Some(hint) = last.tag(BRANCH_HINT).filter(applies) {
            let module = self.module();
            let operands = [module.md_string(attachment::CONTROL_FLOW_HINTS), module.md_i32(hint)];
            let node = module.md_self_node(operands);
            self.attach(attachment::CONTROL_FLOW_HINTS, node);
        }
        if let Some(hint) = last.loop_hint() {
            let module = self.module();
            let property = match hint {
                LoopHint::DontUnroll => vec![module.md_string("llvm.loop.unroll.disable")],
                LoopHint::Unroll => vec![module.md_string("llvm.loop.unroll.full")],
                LoopHint::UnrollCount(count) => vec![module.md_string("llvm.loop.unroll.count"), module.md_i32(count)],
            };
            let property = module.md_node(property);
            let node = module.md_self_node([property]);
            self.attach(attachment::LOOP, node);
        }
        Ok(())
    }
}
