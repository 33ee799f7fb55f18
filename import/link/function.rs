//! Imports one copy of a function's body, in place of a call.

use dxil::container::demangled;
use dxil::ir::{BlockId, CastOp, Function, Instruction, InstructionId, Opcode, TypeId, Value, attachment};
use smallvec::smallvec;

use super::values::{flattened, lane_types};
use super::{Definition, Lanes, Linker, Result};
use crate::ffi::{self, IntPredicate, LoopHint, Opcode as Llvm};
use crate::import::{MAX_DEPTH, MAX_INSTRUCTIONS};
use crate::ir::opcodes::{ATOMICS, CASTS, FLOAT_PREDICATES, INTEGER_PREDICATES, ON_FLOATS, ON_INTEGERS};
use crate::ir::vocabulary::BRANCH_HINT;

pub(super) struct Body<'l, 'a> {
    pub linker: &'l mut Linker<'a>,
    pub library: usize,
    pub module: &'a dxil::Module,
    pub code: &'a Function,
    /// The location of the call that this copy stands for.
    pub call: Option<ffi::LocationId>,
    arguments: Vec<Lanes<'a>>,
    results: Vec<Lanes<'a>>,
    blocks: Vec<ffi::Block<'a>>,
}

impl<'a> Linker<'a> {
    /// Emits a function's body where the builder is, and gives what it returns.
    pub(super) fn inline(
        &mut self,
        function: Definition,
        arguments: Vec<Lanes<'a>>,
        call: Option<ffi::LocationId>,
    ) -> Result<Lanes<'a>> {
        let code = self.code(function);
        self.instruction_count += code.instructions.len();
        if self.calls.contains(&function) {
            return Err(format!("`{}` calls itself", demangled(&code.name)));
        } else if self.calls.len() == MAX_DEPTH || self.instruction_count > MAX_INSTRUCTIONS {
            return Err(format!(
                "inlining exceeds the limit of {MAX_DEPTH} calls deep or {MAX_INSTRUCTIONS} instructions"
            ));
        }
        self.calls.push(function);
        let target = self.b.function();
        let blocks = code.blocks().map(|_| target.append_block()).collect();
        let module = &self.libraries[function.0].module;
        let results = vec![Lanes::new(); code.instructions.len()];
        let result = Body { linker: self, library: function.0, module, code, call, arguments, results, blocks }.emit();
        self.calls.pop();
        self.return_to(call);
        result
    }
}

impl<'a> Body<'_, 'a> {
    fn emit(mut self) -> Result<Lanes<'a>> {
        let code = self.code;
        let exit = self.linker.b.function().append_block();
        let returned = self.phis(exit, self.module.types.signature(code.ty).0)?;
        self.linker.b.br(self.blocks[0]);
        // Calls split blocks, so each may end in another than it starts in.
        let mut ends = vec![None; self.blocks.len()];
        let order = code.reverse_post_order();
        for &block in &order {
            self.linker.b.position_at_end(self.blocks[block.index()]);
            for index in code.block_range(block) {
                let instruction = &code.instructions[index];
                self.locate(instruction);
                self.results[index] = match instruction.opcode {
                    Opcode::Debug { .. } => {
                        self.describe(InstructionId::new(index));
                        continue;
                    }
                    Opcode::Phi(_) => self.phis(self.blocks[block.index()], instruction.ty)?,
                    Opcode::Return => self.leave(instruction, &returned, exit)?,
                    _ => self.instruction(instruction)?,
                };
            }
            ends[block.index()] = Some(self.linker.b.block());
        }
        for index in order.into_iter().flat_map(|block| code.block_range(block)) {
            self.complete_phi(InstructionId::new(index), &ends)?;
        }
        for (block, _) in self.blocks.iter().zip(ends).filter(|(_, end)| end.is_none()) {
            block.erase();
        }
        self.linker.b.position_at_end(exit);
        Ok(returned)
    }

    fn phis(&mut self, block: ffi::Block<'a>, ty: TypeId) -> Result<Lanes<'a>> {
        Ok(self.lane_types(ty)?.into_iter().map(|lane| *self.linker.b.phi(block, lane)).collect())
    }

    fn complete_phi(&mut self, id: InstructionId, ends: &[Option<ffi::Block>]) -> Result<()> {
        let phi = &self.code[id];
        let Opcode::Phi(sources) = &phi.opcode else { return Ok(()) };
        for (&operand, source) in phi.operands.iter().zip(sources) {
            let Some(end) = ends[source.index()] else { continue };
            self.linker.b.position_before(end.terminator().expect("each block is complete"));
            let lanes = self.value(operand)?;
            if !lanes.iter().map(|lane| lane.ty()).eq(self.results[id.index()].iter().map(|lane| lane.ty())) {
                return Err("a choice between pointers to resources cannot be linked".into());
            }
            self.results[id.index()].iter().zip(lanes).for_each(|(phi, lane)| phi.expect_phi().add_incoming(lane, end));
        }
        Ok(())
    }

    fn leave(
        &mut self,
        instruction: &Instruction,
        returned: &[ffi::Value<'a>],
        exit: ffi::Block<'a>,
    ) -> Result<Lanes<'a>> {
        let lanes = instruction.operands.first().map(|&result| self.value(result)).transpose()?;
        let b = &self.linker.b;
        returned
            .iter()
            .zip(lanes.into_iter().flatten())
            .for_each(|(phi, lane)| phi.expect_phi().add_incoming(lane, b.block()));
        b.br(exit);
        Ok(Lanes::new())
    }

    pub fn ty(&mut self, ty: TypeId) -> Result<ffi::Type<'a>> {
        self.linker.ty(self.library, ty)
    }

    fn lane_types(&mut self, ty: TypeId) -> Result<Vec<ffi::Type<'a>>> {
        let mut lanes = Vec::new();
        lane_types(self.ty(ty)?, &mut lanes);
        Ok(lanes)
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.code, value)
    }

    pub fn value(&mut self, value: Value) -> Result<Lanes<'a>> {
        match value {
            Value::Argument(index) => Ok(self.arguments[index as usize].clone()),
            Value::Instruction(id) => Ok(self.results[id.index()].clone()),
            _ => self.linker.constant(self.library, value),
        }
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<Lanes<'a>> {
        let operands: Vec<_> =
            instruction.operands.iter().map(|&operand| self.value(operand)).collect::<Result<_>>()?;
        self.linker.b.set_fast_math(match instruction.opcode {
            Opcode::Binary { flags, .. } | Opcode::Compare { flags, .. } => flags != 0,
            _ => instruction.attachment(attachment::PRECISE).is_none(),
        });
        match instruction.opcode {
            Opcode::Call(callee) => self.call(instruction, callee, operands),
            Opcode::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast)
                if self.module.types.pointee(instruction.ty).is_some() =>
            {
                Ok(operands[0].clone())
            }
            Opcode::Alloca { .. } | Opcode::GetElementPtr { .. } | Opcode::Load { .. } | Opcode::Store { .. } => {
                self.memory(instruction, &operands)
            }
            ref opcode if opcode.is_terminator() => self.branch(instruction, &operands).map(|()| Lanes::new()),
            _ => {
                let types = self.lane_types(instruction.ty)?;
                let lanes = (0..).zip(&types).map(|(lane, &ty)| self.compute(instruction, &operands, lane, ty));
                match instruction.opcode {
                    Opcode::ExtractValue(index) => self.extract(instruction.operands[0], &operands[0], index),
                    Opcode::Binary { .. } | Opcode::Compare { .. } | Opcode::Cast(_) | Opcode::Select
                        if let Some(whole) = self.compute_whole(instruction, &operands, &types) =>
                    {
                        Ok(whole)
                    }
                    Opcode::CompareExchange => {
                        Ok(self.linker.split(self.linker.b.cmpxchg(operands[0][0], operands[1][0], operands[2][0])))
                    }
                    _ => lanes
                        .collect::<Option<_>>()
                        .ok_or_else(|| format!("this cannot be linked: {:?}", instruction.opcode)),
                }
            }
        }
    }

    /// The lanes of an instruction's result, if that is a vector which stays whole.
    fn compute_whole(
        &self,
        instruction: &Instruction,
        operands: &[Lanes<'a>],
        types: &[ffi::Type<'a>],
    ) -> Option<Lanes<'a>> {
        let b = &self.linker.b;
        let length = types.len() as u32;
        let is_lane_wise = self.module.types.is_vector(instruction.ty) && operands.last()?.len() == types.len();
        if !is_lane_wise || !self.linker.stays_whole(length) {
            return None;
        }
        let whole = |lanes: &Lanes<'a>| if lanes.len() == 1 { lanes.clone() } else { smallvec![b.gather(lanes)] };
        let operands: Vec<Lanes> = operands.iter().map(whole).collect();
        Some(b.lanes(self.compute(instruction, &operands, 0, types[0].vector(length))?).into())
    }

    /// One lane, of type `ty`, of an instruction's result.
    fn compute(
        &self,
        instruction: &Instruction,
        operands: &[Lanes<'a>],
        lane: usize,
        ty: ffi::Type<'a>,
    ) -> Option<ffi::Value<'a>> {
        let b = &self.linker.b;
        let own = |index: usize| operands[index].get(lane).copied();
        let is_lane =
            |index: ffi::Value<'a>, lane: usize| b.icmp(IntPredicate::Eq, index, index.ty().const_int(lane as u64));
        let choose = |lanes: &[ffi::Value<'a>], index: ffi::Value<'a>| {
            (1..lanes.len()).fold(lanes[0], |other, lane| b.select(is_lane(index, lane), lanes[lane], other))
        };
        Some(match instruction.opcode {
            Opcode::Binary { op, .. } if ty.scalar().is_float() => b.binary(ON_FLOATS.to_llvm(op)?, own(0)?, own(1)?),
            Opcode::Binary { op, .. } => match ON_INTEGERS.to_llvm(op)? {
                op @ (Llvm::UDiv | Llvm::SDiv | Llvm::URem | Llvm::SRem) => b.divide(op, own(0)?, own(1)?),
                op @ (Llvm::Shl | Llvm::LShr | Llvm::AShr) => b.shift(op, own(0)?, own(1)?),
                op => b.binary(op, own(0)?, own(1)?),
            },
            Opcode::Compare { predicate, .. } => match INTEGER_PREDICATES.to_llvm(predicate) {
                Some(predicate) => b.icmp(predicate, own(0)?, own(1)?),
                None => b.fcmp(FLOAT_PREDICATES.to_llvm(predicate)?, own(0)?, own(1)?),
            },
            Opcode::Cast(op @ (CastOp::FpToUi | CastOp::FpToSi)) => b.float_to_int(own(0)?, ty, op == CastOp::FpToSi),
            Opcode::Cast(CastOp::FpTrunc | CastOp::FpExt) => b.resize_float(own(0)?, ty, self.linker.min_precision),
            Opcode::Cast(CastOp::Bitcast) if own(0)?.ty().bits() != ty.bits() => return None,
            Opcode::Cast(op) => b.cast(CASTS.to_llvm(op)?, own(0)?, ty),
            Opcode::Select if own(1)?.ty() == own(2)?.ty() => {
                b.select(own(0).unwrap_or(operands[0][0]), own(1)?, own(2)?)
            }
            Opcode::ExtractElement => choose(&operands[0], operands[1][0]),
            Opcode::InsertElement => match operands[2][0].as_int() {
                Some(index) => {
                    if index == lane as u64 {
                        operands[1][0]
                    } else {
                        own(0)?
                    }
                }
                None => b.select(is_lane(operands[2][0], lane), operands[1][0], own(0)?),
            },
            Opcode::ShuffleVector => {
                *operands[0].iter().chain(&operands[1]).nth(own(2)?.as_int().unwrap_or(0) as usize)?
            }
            Opcode::Atomic(op) => b.atomic_rmw(ATOMICS.to_llvm(op)?, own(0)?, own(1)?),
            _ => return None,
        })
    }

    fn extract(&mut self, aggregate: Value, lanes: &[ffi::Value<'a>], index: u32) -> Result<Lanes<'a>> {
        if let &[whole] = lanes
            && whole.ty().is_aggregate()
        {
            return Ok(self.linker.split(self.linker.b.extract_value(whole, index)));
        }
        let types = &self.module.types;
        let ty = self.type_of(aggregate);
        let mut range = 0..0;
        for member in (0..=index as usize).filter_map(|index| types.member(ty, index)) {
            range = range.end..range.end + self.lane_types(member)?.len();
        }
        Ok(lanes[range].into())
    }

    fn memory(&mut self, instruction: &Instruction, operands: &[Lanes<'a>]) -> Result<Lanes<'a>> {
        let accessed = match instruction.opcode {
            Opcode::Alloca { .. } => {
                let contents = self.module.types.pointee(instruction.ty).map_or(instruction.ty, |(ty, _)| ty);
                let ty = flattened(self.ty(contents)?);
                return Ok(smallvec![self.linker.b.alloca(ty)]);
            }
            Opcode::GetElementPtr { .. } => {
                let indices: Lanes = operands[1..].iter().flatten().copied().collect();
                let mut address =
                    self.linker.address(self.library, self.type_of(instruction.operands[0]), &operands[0], &indices)?;
                if let ([_, index], Some(_)) = (&mut address[..], instruction.attachment(attachment::NON_UNIFORM)) {
                    *index = self.linker.b.non_uniform(*index);
                }
                return Ok(address);
            }
            Opcode::Load { .. } => instruction.ty,
            _ => self.type_of(instruction.operands[1]),
        };
        let (&[pointer], ty) = (&operands[0][..], self.ty(accessed)?) else {
            return if operands.len() == 1 { Ok(operands[0].clone()) } else { Err("a resource is assigned to".into()) };
        };
        let b = &self.linker.b;
        let mut addresses = Vec::new();
        if ty.is_vector() && self.linker.stays_whole(ty.member_count() as u32) {
            let access =
                operands.get(1).map_or_else(|| b.load(ty, pointer), |stored| b.store(b.gather(stored), pointer));
            return Ok(self.linker.split(access));
        }
        self.linker.lane_addresses(pointer, ty, &mut addresses);
        match operands.get(1) {
            Some(stored) => addresses.iter().zip(stored).for_each(|(&(address, _), &lane)| _ = b.store(lane, address)),
            None => return Ok(addresses.into_iter().map(|(address, ty)| b.load(ty, address)).collect()),
        }
        Ok(Lanes::new())
    }

    fn branch(&mut self, instruction: &Instruction, operands: &[Lanes<'a>]) -> Result<()> {
        let block = |this: &Self, id: BlockId| this.blocks[id.index()];
        let branch = match instruction.opcode {
            Opcode::Jump(target) => self.linker.b.br(block(self, target)),
            Opcode::Branch([yes, no]) => self.linker.b.cond_br(operands[0][0], block(self, yes), block(self, no)),
            Opcode::Switch { default, ref cases } => {
                let switch = self.linker.b.switch(operands[0][0], block(self, default));
                for &(case, target) in cases {
                    switch.add_case(self.value(Value::Constant(case))?[0], block(self, target));
                }
                switch
            }
            _ => self.linker.b.unreachable(),
        };
        let module = self.module;
        let operand = |kind, index: usize| *module.md_operands(instruction.attachment(kind)?)?.get(index)?;
        if let Some(hint) = operand(attachment::CONTROL_FLOW_HINTS, 2).and_then(|hint| module.md_as_int(hint)) {
            branch.set_tag(BRANCH_HINT, hint as u32);
        }
        let property = operand(attachment::LOOP, 1)
            .and_then(|property| module.md_as_str((*module.md_operands(property)?.first()?)?));
        if property == Some("llvm.loop.unroll.disable") {
            branch.set_loop_hint(Some(LoopHint::DontUnroll));
        }
        Ok(())
    }
}
