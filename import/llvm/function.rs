//! Translates the blocks and the plain instructions of a prepared function.

use rustc_hash::FxHashMap;

use super::check::is_handle;
use super::values::scalar_count;
use super::{Importer, Lanes, Result};
use crate::ffi::{Block, Function, Linkage, Opcode, Phi, Type, Value};
use crate::ir::graph::Graph;
use crate::ir::vocabulary::BranchHint;

/// What `!hlsl.controlflow.hint` can say.
const BRANCH_HINTS: [BranchHint; 2] = [BranchHint::Branch, BranchHint::Flatten];

type Blocks<'f, 'a> = FxHashMap<Block<'f>, Block<'a>>;

/// Where the member that an `extractvalue` or `insertvalue` names lies among the lanes of the whole.
fn member_range(instruction: Value) -> std::ops::Range<usize> {
    let mut ty = instruction.operand(0).ty();
    let mut start = 0;
    for index in instruction.indices() {
        start += ty.members().take(index as usize).map(scalar_count).sum::<usize>();
        ty = ty.member(index);
    }
    start..start + scalar_count(ty)
}

impl<'f, 'a> Importer<'f, 'a> {
    pub(super) fn function(&mut self, name: &str, inlined: Function<'f>) -> Result<()> {
        let function = self.module.add_function(name, self.module.context().void().function(&[]), Linkage::External);
        if let Some(mode) = self.settings.denormals {
            function.add_string_attribute("fp32-denorm-mode", mode);
        }
        let order = Graph::of(inlined).blocks;
        let starts: Blocks = order.iter().map(|&block| (block, function.append_block())).collect();
        let locations = &self.source.locations;
        self.find_chosen_resources(inlined)?;
        // A choice of resources splits a block, so each may end in another than it starts in.
        let mut ends = Blocks::default();
        for &block in &order {
            self.b.position_at_end(starts[&block]);
            for instruction in block.instructions() {
                self.instruction(instruction, &starts).map_err(|problem| locations.about(instruction, &problem))?;
            }
            ends.insert(block, self.b.block());
        }
        for phi in order.iter().flat_map(|block| block.phis()) {
            self.complete(phi, &ends).map_err(|problem| locations.about(*phi, &problem))?;
        }
        Ok(())
    }

    fn complete(&self, phi: Phi<'f>, ends: &Blocks<'f, 'a>) -> Result<()> {
        let news = self.lanes(*phi)?;
        for (value, block) in phi.incoming() {
            let Some(&end) = ends.get(&block) else { continue };
            news.iter().zip(self.lanes(value)?).for_each(|(new, lane)| new.expect_phi().add_incoming(lane, end));
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: Value<'f>, blocks: &Blocks<'f, 'a>) -> Result<()> {
        if let Some(location) = instruction.location() {
            self.b.set_location(location);
        }
        let is_precise = instruction.is_float_math() && !instruction.is_fast();
        self.b.set_fast_math(!is_precise && !self.settings.ieee_strict);
        let ty = instruction.ty();
        if ty.is_pointer() || is_handle(ty) {
            return Ok(());
        }
        let types = self.lane_types(ty)?;
        let lanes = match instruction.opcode().ok_or("DXIL has no such instruction")? {
            Opcode::Br | Opcode::Switch => return self.branch(instruction, blocks),
            Opcode::Ret | Opcode::Unreachable => {
                self.b.ret(None);
                return Ok(());
            }
            Opcode::Phi => types.iter().map(|&ty| *self.b.phi(self.b.block(), ty)).collect(),
            Opcode::Call => self.call(instruction.expect_call())?,
            Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg => self.access(instruction)?,
            Opcode::ICmp if instruction.operand(0).ty().is_pointer() => self.compare_pointers(instruction)?,
            opcode => self.compute(instruction, opcode, &types)?,
        };
        if !lanes.iter().map(|lane| lane.ty()).eq(types) {
            return Err("DXIL cannot give this type here".into());
        }
        self.values.insert(instruction, lanes);
        Ok(())
    }

    fn branch(&self, instruction: Value<'f>, blocks: &Blocks<'f, 'a>) -> Result<()> {
        let target = |index| blocks[&instruction.successor(index)];
        let branch = match instruction.condition().map(|condition| self.scalar(condition)).transpose()? {
            None => self.b.br(target(0)),
            Some(condition) if instruction.is(Opcode::Br) => self.b.cond_br(condition, target(0), target(1)),
            Some(selector) => {
                let switch = self.b.switch(selector, target(0));
                for (value, block) in instruction.cases() {
                    switch.add_case(self.scalar(value)?, blocks[&block]);
                }
                switch
            }
        };
        let code = instruction.metadata("hlsl.controlflow.hint").and_then(|node| node.node_operand(1)?.as_int());
        let hint = BRANCH_HINTS.into_iter().find(|&hint| code == Some(hint as u64));
        let preferred = self.settings.prefer_flow_control.map(|branches| BRANCH_HINTS[usize::from(!branches)]);
        if let Some(hint) = hint.or(preferred).filter(|_| branch.condition().is_some()) {
            branch.set_branch_hint(hint);
        }
        Ok(())
    }

    /// An instruction that only computes. `types` are those of its lanes.
    fn compute(&self, instruction: Value<'f>, opcode: Opcode, types: &[Type<'a>]) -> Result<Lanes<'a>> {
        let mut operands: Vec<Lanes> = instruction.operands().map(|it| self.lanes(it)).collect::<Result<_>>()?;
        Ok(match opcode {
            Opcode::Freeze => operands.swap_remove(0),
            Opcode::BitCast => self.regroup(&operands[0], types[0])?,
            Opcode::ExtractElement => Lanes::from_elem(self.pick(&operands[0], operands[1][0]), 1),
            Opcode::InsertElement => {
                let mut lanes = operands[0].clone();
                self.replace(&mut lanes, operands[2][0], operands[1][0]);
                lanes
            }
            Opcode::ShuffleVector => {
                let both = operands.concat();
                instruction.shuffle_mask().map(|lane| lane.map_or(types[0].zero(), |it| both[it as usize])).collect()
            }
            Opcode::ExtractValue => operands[0][member_range(instruction)].into(),
            Opcode::InsertValue => {
                let mut lanes = operands[0].clone();
                lanes[member_range(instruction)].copy_from_slice(&operands[1]);
                lanes
            }
            _ => {
                // One condition may serve all the lanes of a select.
                let at = |lane: usize| operands.iter().map(|lanes| lanes[lane % lanes.len()]).collect::<Lanes>();
                let lanes = types.iter().enumerate().map(|(lane, &ty)| self.lane(instruction, opcode, &at(lane), ty));
                lanes.collect::<Option<_>>().ok_or("DXIL has no such instruction")?
            }
        })
    }

    fn lane(&self, instruction: Value<'f>, opcode: Opcode, x: &[Value<'a>], ty: Type<'a>) -> Option<Value<'a>> {
        use Opcode::*;
        let b = &self.b;
        let is_arithmetic = matches!(opcode, Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr);
        Some(match opcode {
            // DXIL has only logic on `i1`.
            _ if is_arithmetic && ty.bits() == 1 => {
                let word = b.context().i32();
                let words: Lanes = x.iter().map(|&bit| b.resize(bit, word, false)).collect();
                b.resize(self.lane(instruction, opcode, &words, word)?, ty, false)
            }
            UDiv | SDiv | URem | SRem => b.divide(opcode, x[0], x[1]),
            Shl | LShr | AShr => b.shift(opcode, x[0], x[1]),
            FPToUI | FPToSI => b.float_to_int(x[0], ty, opcode == FPToSI),
            FNeg => b.fneg(x[0]),
            ICmp => b.icmp(instruction.int_predicate()?, x[0], x[1]),
            FCmp => b.fcmp(instruction.float_predicate()?, x[0], x[1]),
            Select => b.select(x[0], x[1], x[2]),
            _ if opcode.is_binary() => b.binary(opcode, x[0], x[1]),
            _ if opcode.is_cast() => b.cast(opcode, x[0], ty),
            _ => return None,
        })
    }
}
