//! What the branches that lead to a block have decided.
//!
//! Only constants take the place of a value. Putting one run-time value for another would undo waterfall loops.

use rustc_hash::FxHashMap;

use super::logic::negated;
use crate::ffi::{FloatPredicate, IntPredicate, Opcode, Value};
use crate::ir::graph::{Graph, Tree};

/// How far a condition is taken apart.
const DEPTH: u32 = 4;

/// The value that a comparison shows to be a constant, where it `holds` or does not, and that constant.
pub fn known_constant(test: Value<'_>, holds: bool) -> Option<(Value<'_>, Value<'_>)> {
    let is_fixed = match test.opcode()? {
        Opcode::ICmp => {
            test.int_predicate() == Some(if holds { IntPredicate::Eq } else { IntPredicate::Ne })
                && test.operand(1).as_int().is_some()
        }
        // A zero equals the other zero, and denormals may too.
        Opcode::FCmp => {
            test.float_predicate() == Some(if holds { FloatPredicate::Oeq } else { FloatPredicate::Une })
                && test.operand(1).as_float().is_some_and(|number| (number as f32).is_normal())
        }
        _ => false,
    };
    // With minimum precision, a device may compare fewer bits than it holds.
    let x = is_fixed.then(|| test.operand(0)).filter(|x| !x.is_constant() && x.ty().bits() >= 32)?;
    Some((x, test.operand(1)))
}

#[derive(Clone, Copy)]
enum Fact<'a> {
    Equals(Value<'a>),
    /// The value is the left side of this comparison, whose verdict is known.
    Tested(Value<'a>, bool),
}

/// How to take a fact back, once the walk leaves what `block` dominates.
struct Undo<'a> {
    block: usize,
    value: Value<'a>,
    earlier: Option<Fact<'a>>,
}

#[derive(Default)]
pub struct Facts<'a> {
    known: FxHashMap<Value<'a>, Fact<'a>>,
    log: Vec<Undo<'a>>,
}

impl<'a> Facts<'a> {
    /// Blocks must come in a preorder of the dominator tree.
    pub fn enter(&mut self, block: usize, graph: &Graph<'a>, dominators: &Tree) {
        while let Some(Undo { value, earlier, .. }) = self.log.pop_if(|it| !dominators.dominates(it.block, block)) {
            match earlier {
                Some(fact) => self.known.insert(value, fact),
                None => self.known.remove(&value),
            };
        }
        if let [fork] = graph.predecessors[block][..]
            && let Some(branch) = graph.blocks[fork].terminator().filter(|last| last.is(Opcode::Br))
            && let Some(condition) = branch.condition()
        {
            self.learn(condition, branch.successor(0) == graph.blocks[block], block, DEPTH);
        }
    }

    fn learn(&mut self, condition: Value<'a>, holds: bool, block: usize, depth: u32) {
        if condition.is_constant() || depth == 0 {
            return;
        }
        self.add(condition, Fact::Equals(condition.context().const_bool(holds)), block);
        if let Some(opposite) = negated(condition) {
            self.learn(opposite, !holds, block, depth - 1);
        } else if condition.is(if holds { Opcode::And } else { Opcode::Or }) {
            condition.operands().for_each(|part| self.learn(part, holds, block, depth - 1));
        } else if let Some((x, number)) = known_constant(condition, holds) {
            self.add(x, Fact::Equals(number), block);
        } else if condition.is(Opcode::ICmp) && !condition.operand(0).is_constant() {
            self.add(condition.operand(0), Fact::Tested(condition, holds), block);
        }
    }

    fn add(&mut self, value: Value<'a>, fact: Fact<'a>, block: usize) {
        let earlier = self.known.insert(value, fact);
        self.log.push(Undo { block, value, earlier });
    }

    /// Gives an instruction the constants that its operands are known to be, and says whether there were any.
    pub fn substitute(&self, instruction: Value<'a>) -> bool {
        let mut changed = false;
        for (index, operand) in (0..).zip(instruction.operands()).take_while(|_| !self.log.is_empty()) {
            if let Some(&Fact::Equals(constant)) = self.known.get(&operand) {
                instruction.set_operand(index, constant);
                changed = true;
            }
        }
        changed
    }

    /// What a comparison must give, after an earlier one of its left side.
    pub fn verdict(&self, comparison: Value<'a>) -> Option<bool> {
        match *self.known.get(&comparison.operand(0))? {
            Fact::Tested(earlier, holds) => earlier.implies(holds, comparison),
            Fact::Equals(_) => None,
        }
    }
}
