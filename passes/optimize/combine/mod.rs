//! `combine`: peephole rules for scalars, in one walk down the dominator tree.
//!
//! It finds in linear time most of what InstCombine finds in a shader. Integer rules take `i32` and `i1` alone, since a
//! minimum-precision `i16` need not wrap. Float rules round nothing differently. Dead code should be gone before.

mod bounds;
mod choices;
mod comparisons;
mod facts;
mod fields;
mod floats;
mod integers;
mod logic;
mod reversal;
mod stores;

use bounds::Bounds;
use facts::Facts;
use smallvec::SmallVec;
use stores::Stores;

use super::fold::fold;
use super::tables::uniform_element;
use crate::ffi::{Builder, Change, Function, InstructionMap, Opcode, Type, Value};
use crate::ir::graph::Graph;
use crate::passes::{Result, Scope};

/// How many rewrites may follow from one instruction.
const MOST_REWRITES: u32 = 32;

pub fn run<'a>(function: Function<'a>, scope: Scope<'a>) -> Result<Change> {
    let graph = scope.graph();
    let dominators = graph.dominators();
    let context = function.context();
    let mut combiner = Combiner {
        graph,
        builder: Builder::new(context),
        word: context.i32(),
        flag: context.i1(),
        group_size: scope.target.group_size,
        notes: InstructionMap::default(),
        facts: Facts::default(),
        stores: Stores::default(),
        change: Change::None,
    };
    for number in dominators.preorder() {
        combiner.facts.enter(number, graph, &dominators);
        let mut next = graph.blocks[number].first();
        while let Some(instruction) = next {
            next = instruction.next();
            combiner.settle(instruction, next, 0);
        }
    }
    Ok(combiner.change)
}

/// What the walk keeps for an instruction.
#[derive(Clone, Copy, Default)]
struct Note {
    bounds: Bounds,
    /// Whether it is new or has a new operand, so that it may fold although `share-values` has run.
    may_fold: bool,
}

struct Combiner<'a> {
    graph: &'a Graph<'a>,
    builder: Builder<'a>,
    word: Type<'a>,
    flag: Type<'a>,
    group_size: Option<[u32; 3]>,
    notes: InstructionMap<Note>,
    facts: Facts<'a>,
    stores: Stores<'a>,
    change: Change,
}

impl<'a> Combiner<'a> {
    /// Rewrites an instruction, and then what was built in its place, which lies before `end`.
    fn settle(&mut self, instruction: Value<'a>, end: Option<Value<'a>>, mut rewrites: u32) {
        let mut next = Some(instruction);
        while let Some(current) = next.filter(|_| next != end) {
            let Some(opcode) = current.opcode() else { return };
            let before = current.previous();
            let first_phi = (opcode == Opcode::Phi).then(|| current.block().first());
            next = current.next();
            if rewrites > 0 {
                self.notes.item(current).may_fold = true;
            }
            let Some(better) = (rewrites < MOST_REWRITES).then(|| self.improve(current, opcode)).flatten() else {
                continue;
            };
            rewrites += 1;
            let first = current.block().first();
            let first_built = before.map_or(first, Value::next);
            self.replace(current, better);
            match first_phi {
                // A new phi stands first in its block.
                Some(old) => {
                    first.filter(|_| first != old).into_iter().for_each(|it| self.settle(it, it.next(), rewrites))
                }
                None if first_built != Some(current) => next = first_built,
                None => {}
            }
        }
    }

    /// What is to stand for an instruction. Anything new is built right before it, or after the phis.
    fn improve(&mut self, instruction: Value<'a>, opcode: Opcode) -> Option<Value<'a>> {
        use Opcode::*;
        if let Some(dead) = self.stores.pass(instruction, opcode) {
            self.change = self.change.max(Change::Instructions);
            self.erase(dead);
        }
        if matches!(opcode, ExtractValue | Alloca | Ret | Unreachable) {
            return None;
        }
        if opcode != Phi && self.facts.substitute(instruction) {
            self.change = self.change.max(Change::Instructions);
            self.notes.item(instruction).may_fold = true;
        }
        if opcode == Br {
            self.swap_negated_branch(instruction);
        }
        if matches!(opcode, Br | Switch | Gep | Store) || !instruction.is_used() {
            return None;
        }
        let ty = instruction.ty();
        if ty != self.word && ty != self.flag && !ty.is_float() {
            return None;
        }
        if self.notes.get(instruction).may_fold {
            self.builder.take_place_of(instruction);
            if let Some(simpler) = fold(&self.builder, instruction) {
                return Some(simpler);
            }
        }
        if ty == self.word {
            let bounds = self.compute_bounds(instruction, opcode);
            self.notes.item(instruction).bounds = bounds;
            if bounds.most == 0 && instruction.is_speculatable() {
                return Some(ty.zero());
            }
        }
        match opcode {
            Phi => self.phi(instruction),
            Select => self.select(instruction),
            Load => uniform_element(instruction),
            _ => self.rule_for(instruction, opcode).or_else(|| self.of_constant_choice(instruction)),
        }
    }

    fn rule_for(&self, instruction: Value<'a>, opcode: Opcode) -> Option<Value<'a>> {
        let ty = instruction.ty();
        match opcode {
            Opcode::ICmp => self.comparison(instruction),
            Opcode::FCmp => self.float_comparison(instruction),
            _ if ty == self.word => self.integer(instruction, opcode),
            _ if ty == self.flag => self.logic(instruction, opcode),
            _ => self.float(instruction, opcode),
        }
    }

    /// The builder, ready to make what replaces an instruction.
    fn at(&self, instruction: Value<'a>) -> &Builder<'a> {
        self.builder.take_place_of(instruction);
        &self.builder
    }

    fn number(&self, number: u32) -> Value<'a> {
        self.word.const_int(number.into())
    }

    fn replace(&mut self, instruction: Value<'a>, better: Value<'a>) {
        self.change = self.change.max(Change::Instructions);
        instruction.users().for_each(|user| self.notes.item(user).may_fold = true);
        instruction.replace_uses(better);
        self.erase(instruction);
    }

    /// Erases an instruction and the arithmetic that only it used, so that rules see true counts of uses.
    fn erase(&mut self, instruction: Value<'a>) {
        let mut dead = SmallVec::<[Value; 8]>::from_slice(&[instruction]);
        while let Some(instruction) = dead.pop() {
            let operands: SmallVec<[Value; 4]> = instruction.operands().collect();
            // The operands of a loop's phi may lie ahead of the walk.
            let is_behind = !instruction.is(Opcode::Phi) || !self.is_in_header(instruction);
            // A new instruction may get its address.
            *self.notes.item(instruction) = Note::default();
            instruction.erase();
            for operand in operands.into_iter().filter(|it| is_behind && it.is_instruction() && !it.is_used()) {
                if !operand.is(Opcode::Phi) && operand.is_speculatable() && !dead.contains(&operand) {
                    dead.push(operand);
                }
            }
        }
    }

    fn is_in_header(&self, instruction: Value) -> bool {
        self.graph.number(instruction.block()).is_none_or(|block| self.graph.is_header(block))
    }
}

/// Whether a value dies with its one user.
fn is_single(value: Value) -> bool {
    value.is_instruction() && value.only_user().is_some()
}

/// Of a value that is known to be an `i32`.
fn constant(value: Value) -> Option<u32> {
    value.as_int().map(|number| number as u32)
}

/// The operands of `x OP constant` in `i32`.
fn with_constant(value: Value<'_>, opcode: Opcode) -> Option<(Value<'_>, u32)> {
    value.is(opcode).then(|| Some((value.operand(0), constant(value.operand(1))?)))?
}
