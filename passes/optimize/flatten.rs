//! `flatten`: if-conversion. An `if` whose arms are a little arithmetic becomes selects.
//!
//! LLVM's own flattening ignores `[branch]`, and has a processor's costs. This leaves a `[branch]` alone, and takes
//! any amount of arithmetic under `[flatten]`. No access to memory or to a resource, and no wave operation, moves.

use dxil::Op;
use rustc_hash::FxHashSet;

use crate::ffi::{Block, Builder, Change, Function, Opcode, Phi, Value};
use crate::ir::vocabulary::{BRANCH_HINT, BranchHint, Marker, lane_count};
use crate::passes::{Result, Scope};

/// What both arms together may cost, in simple operations: about as much as a divergent branch does.
const MOST_COST: u32 = 12;
const SLOW_COST: u32 = 4;
/// The most selects that are made for phis which other edges keep anyway.
const MOST_EXTRA_SELECTS: usize = 3;

pub fn run(function: Function, scope: Scope) -> Result<Change> {
    let builder = Builder::new(function.context());
    let mut erased = FxHashSet::default();
    for &block in &scope.graph().blocks {
        // Flattening an inner `if` may make a plain arm of it.
        let mut next = Some(block).filter(|block| !erased.contains(block));
        let mut has_changed = false;
        while let Some(fork) = next {
            if let Some(diamond) = Diamond::at(fork).filter(Diamond::pays) {
                diamond.flatten(&builder, &mut erased);
                has_changed = true;
            } else {
                next = only(fork.predecessors()).filter(|_| std::mem::take(&mut has_changed));
            }
        }
    }
    Ok(Change::Flow.when(!erased.is_empty()))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// `None` for what must not run where the program would not.
pub(super) fn cost(instruction: Value) -> Option<u32> {
    use Op::*;
    let of_one = match instruction.opcode()? {
        Opcode::Br | Opcode::ExtractValue | Opcode::BitCast | Opcode::Freeze | Opcode::FNeg | Opcode::Gep => 0,
        Opcode::Call if instruction.operation() == Some(Discard) => 0,
        Opcode::Load | Opcode::Phi => return None,
        // Wherever its handle is at hand, the buffer is read anyway.
        Opcode::Call if instruction.operation() == Some(CBufferLoadLegacy) && instruction.operand(1).is_constant() => 1,
        _ if !instruction.is_speculatable() => return None,
        Opcode::FDiv | Opcode::FRem | Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem => SLOW_COST,
        Opcode::Call => match instruction.operation() {
            Some(FAbs | Saturate) => 0,
            Some(Cos | Sin | Exp | Log | Sqrt | Rsqrt | Dot2 | Dot3 | Dot4) => SLOW_COST,
            Some(Tan | Acos | Asin | Atan | Hcos | Hsin | Htan) => 4 * SLOW_COST,
            None if matches!(instruction.marker(), Some(Marker::Guarded(opcode)) if opcode.is_binary()) => {
                4 * SLOW_COST
            }
            _ => 1,
        },
        _ => 1,
    };
    Some(if instruction.is(Opcode::InsertElement) { of_one } else { of_one * lane_count(instruction.ty()) })
}

/// A branch whose two ways meet again after one block at most.
struct Diamond<'a> {
    branch: Value<'a>,
    /// For the true and for the false way, the block that enters the join: an arm, or the fork itself.
    ways: [Block<'a>; 2],
    join: Block<'a>,
}

impl<'a> Diamond<'a> {
    fn at(fork: Block<'a>) -> Option<Self> {
        let branch = fork.terminator().filter(|last| last.is(Opcode::Br) && last.condition().is_some())?;
        let [yes, no] = [0, 1].map(|side| branch.successor(side));
        let after = |arm: Block<'a>| only(arm.predecessors()).and(only(arm.successors()));
        let (ways, join) = match (after(yes), after(no)) {
            (Some(join), Some(other)) if join == other => ([yes, no], join),
            (Some(join), _) if join == no => ([yes, fork], join),
            (_, Some(join)) if join == yes => ([fork, no], join),
            _ => return None,
        };
        Some(Self { branch, ways, join }).filter(|_| join != fork)
    }

    fn arms(&self) -> impl Iterator<Item = Block<'a>> {
        self.ways.into_iter().filter(|&way| way != self.branch.block())
    }

    fn pays(&self) -> bool {
        let limit = match self.branch.tag(BRANCH_HINT) {
            None => MOST_COST,
            Some(hint) if hint == BranchHint::Flatten as u32 => u32::MAX,
            Some(_) => 0,
        };
        // Finding its entries in a phi of very many takes longer than flattening gains.
        let is_crowded = self.join.predecessors().nth(64).is_some();
        let is_back_edge = |way: &Block| way.terminator().is_some_and(|last| last.loop_hint().is_some());
        let mut instructions = self.arms().flat_map(Block::instructions);
        let is_empty = || self.join.phis().next().is_none() && self.arms().all(|arm| arm.first() == arm.last());
        if is_crowded || self.ways.iter().any(is_back_edge) {
            return false;
        }
        match limit {
            0 if !is_empty() => return false,
            // `[flatten]` takes any number of selects.
            u32::MAX => {}
            _ if self.extra_selects() > MOST_EXTRA_SELECTS => return false,
            _ => {}
        }
        instructions.try_fold(0u32, |total, it| total.checked_add(cost(it)?).filter(|&total| total <= limit)).is_some()
    }

    fn extra_selects(&self) -> usize {
        let differs = |phi: &Phi| {
            let [yes, no] = self.ways.map(|way| phi.incoming().find(|&(_, from)| from == way).map(|(value, _)| value));
            yes != no
        };
        if self.join.predecessors().nth(2).is_none() { 0 } else { self.join.phis().filter(differs).count() }
    }

    fn flatten(&self, builder: &Builder<'a>, erased: &mut FxHashSet<Block<'a>>) {
        let branch = self.branch;
        let fork = self.branch.block();
        let condition = branch.condition().expect("a fork has a condition");
        builder.take_place_of(branch);
        for arm in self.arms() {
            for instruction in arm.instructions().filter(|it| !it.is(Opcode::Br)) {
                if instruction.operation() == Some(Op::Discard) {
                    let is_reached = if arm == self.ways[0] { condition } else { builder.not(condition) };
                    instruction
                        .set_operand(0, builder.select(is_reached, instruction.operand(0), condition.ty().zero()));
                }
                instruction.move_before(branch);
            }
        }
        for phi in self.join.phis() {
            let [yes, no] = self.ways.map(|way| {
                let index = phi.index_of(way);
                let value = phi.operand(index);
                phi.remove_incoming(index);
                value
            });

            phi.add_incoming(builder.select(condition, yes, no), fork);
        }
        let arms: Vec<Block> = self.arms().collect();
        builder.br(self.join);
        branch.erase();
        arms.iter().for_each(|arm| arm.erase());
        erased.extend(arms);
        erased.extend(self.join.merge_into_predecessor().then_some(self.join));
    }
}
