//! Factors sums of products by Horner's rule, and moves out of a loop the part of a sum that the loop does not change.
//!
//! It works on trees of arithmetic whose inner nodes have no other user, and builds one again only if that takes
//! fewer instructions, or as many with fewer of them in loops.

use std::cell::OnceCell;

use dxil::Op;
use smallvec::SmallVec;

use super::Arithmetic;
use crate::ffi::{Builder, Function, Opcode, Type, Value};
use crate::ir::graph::{Graph, Loops, Tree};

/// The most instructions of one tree. What lies below these is left as it is.
const MOST_NODES: usize = 64;

/// A value that a tree starts from.
#[derive(Clone, Copy, PartialEq)]
struct Leaf<'a> {
    value: Value<'a>,
    /// How many of the loops around the tree change it.
    level: usize,
}

#[derive(Clone)]
struct Term<'a> {
    coefficient: u32,
    factors: SmallVec<[Leaf<'a>; 4]>,
}

/// A plan for a tree.
enum Expression<'a> {
    Leaf(Leaf<'a>),
    Constant(u32),
    Binary { opcode: Opcode, operands: Box<[Expression<'a>; 2]>, level: usize },
}

impl<'a> Expression<'a> {
    fn binary(opcode: Opcode, left: Self, right: Self) -> Self {
        let level = left.level().max(right.level());
        let swaps = opcode != Opcode::Sub && matches!(left, Self::Constant(_));
        Self::Binary { opcode, operands: Box::new(if swaps { [right, left] } else { [left, right] }), level }
    }

    fn level(&self) -> usize {
        match *self {
            Self::Leaf(Leaf { level, .. }) | Self::Binary { level, .. } => level,
            Self::Constant(_) => 0,
        }
    }

    fn times(self, factor: Self) -> Self {
        if matches!(self, Self::Constant(1)) { factor } else { Self::binary(Opcode::Mul, self, factor) }
    }

    /// How many of its instructions are `counted`, by their level and whether they join two run-time values.
    fn count(&self, counted: &impl Fn(usize, bool) -> bool) -> usize {
        let Self::Binary { operands, level, .. } = self else { return 0 };
        let joins = !operands.iter().any(|operand| matches!(operand, Self::Constant(_)));
        usize::from(counted(*level, joins)) + operands.iter().map(|operand| operand.count(counted)).sum::<usize>()
    }

    fn of_product(Term { coefficient, mut factors }: Term<'a>) -> Self {
        factors.sort_by_key(|factor| factor.level);
        factors.into_iter().fold(Self::Constant(coefficient), |product, factor| product.times(Self::Leaf(factor)))
    }

    fn of_sum(mut terms: Vec<Term<'a>>) -> Self {
        // Each is added, or else subtracted.
        let mut parts: Vec<(bool, Self)> = Vec::new();
        while let Some(factor) = commonest(terms.iter().map(|term| &term.factors[..])) {
            let mut sharing: Vec<Term> = terms.extract_if(.., |term| term.factors.contains(&factor)).collect();
            for Term { factors, .. } in &mut sharing {
                factors.remove(factors.iter().position(|&it| it == factor).expect("the term has the factor"));
            }
            parts.push((true, Self::of_sum(sharing).times(Self::Leaf(factor))));
        }
        while let Some(&Term { coefficient, .. }) = terms.first() {
            let is_unit = coefficient == 1 || coefficient == u32::MAX;
            let is_alike = |term: &Term| term.coefficient == coefficient && !term.factors.is_empty();
            if !is_unit && is_alike(&terms[0]) && terms[1..].iter().any(is_alike) {
                let alike = terms.extract_if(.., |term| is_alike(term)).map(|term| Term { coefficient: 1, ..term });
                parts.push((true, Self::of_sum(alike.collect()).times(Self::Constant(coefficient))));
                continue;
            }
            let term = terms.remove(0);
            let is_added = coefficient != u32::MAX || term.factors.is_empty();
            parts.push((is_added, Self::of_product(if is_added { term } else { Term { coefficient: 1, ..term } })));
        }
        // A constant goes last of its level, where a driver makes it the offset of an address.
        let is_constant = |part: &Self| matches!(part, Self::Constant(_));
        let lowest = parts.iter().filter(|(_, part)| !is_constant(part)).map(|(_, part)| part.level()).min();
        parts.sort_by_key(|(is_added, part)| (part.level().max(lowest.unwrap_or(0)), is_constant(part), !is_added));
        let first = parts.iter().position(|&(is_added, _)| is_added);
        let start = first.map_or(Self::Constant(0), |first| parts.remove(first).1);
        parts.into_iter().fold(start, |sum, (is_added, part)| {
            Self::binary(if is_added { Opcode::Add } else { Opcode::Sub }, sum, part)
        })
    }
}

/// The factor that most terms have, if two do.
fn commonest<'a: 't, 't>(terms: impl Iterator<Item = &'t [Leaf<'a>]> + Clone) -> Option<Leaf<'a>> {
    let count = |factor: &Leaf| terms.clone().filter(|factors| factors.contains(factor)).count();
    let counts = terms.clone().flatten().map(|factor| (count(factor), *factor));
    counts.filter(|&(count, _)| count > 1).max_by_key(|&(count, _)| count).map(|(_, factor)| factor)
}

/// `instructions` is the function's arithmetic, each after its operands. Says whether any has changed.
pub fn run<'a>(
    function: Function<'a>,
    graph: &Graph<'a>,
    dominators: &Tree,
    instructions: &[(Value<'a>, usize)],
) -> bool {
    let word = function.context().i32();
    let loops = OnceCell::<Loops>::new();
    let builder = Builder::new(function.context());
    let mut changed = false;
    for &(root, block) in instructions {
        let is_inner = root.only_user().is_some_and(|user| absorbs(user, root, word));
        if is_inner || !root.operands().any(|operand| absorbs(root, operand, word)) {
            continue;
        }
        let loops = loops.get_or_init(|| graph.loops());
        let mut headers: SmallVec<[usize; 4]> = loops.around(block).collect();
        headers.reverse();
        let mut tree = SumTree { graph, word, root, headers, nodes: Vec::new(), terms: Vec::new() };
        tree.add_sum(root, 1);
        changed |= tree.rebuild(&builder, dominators, loops);
    }
    changed
}

/// Whether `operand` is an inner node of the tree of `user`.
fn absorbs<'a>(user: Value<'a>, operand: Value<'a>, word: Type<'a>) -> bool {
    use Arithmetic::*;
    let Some((outer, inner)) = Arithmetic::of(user, word).zip(Arithmetic::of(operand, word)) else { return false };
    let fits = match (outer, inner) {
        (Add(..) | Subtract(..), _) | (_, Multiply(..) | Scale(..)) => true,
        (Scale(..), Add(_, addend)) => addend.is_constant(),
        _ => false,
    };
    fits && operand.only_user().is_some() && operand.block() == user.block()
}

struct SumTree<'a, 'g> {
    graph: &'g Graph<'a>,
    word: Type<'a>,
    root: Value<'a>,
    /// Of the loops around it, outermost first.
    headers: SmallVec<[usize; 4]>,
    /// Each before its operands.
    nodes: Vec<Value<'a>>,
    terms: Vec<Term<'a>>,
}

impl<'a> SumTree<'a, '_> {
    /// Takes a value apart if it is a node of this tree.
    fn open(&mut self, value: Value<'a>, takes_sums: bool) -> Option<Arithmetic<'a>> {
        let arithmetic = Arithmetic::of(value, self.word)?;
        let is_product = matches!(arithmetic, Arithmetic::Multiply(..) | Arithmetic::Scale(..));
        let is_own = value == self.root || value.only_user().is_some_and(|user| absorbs(user, value, self.word));
        (is_own && (takes_sums || is_product) && self.nodes.len() < MOST_NODES).then(|| {
            self.nodes.push(value);
            arithmetic
        })
    }

    fn add_sum(&mut self, value: Value<'a>, coefficient: u32) {
        let mut term = Term { coefficient, factors: SmallVec::new() };
        match self.open(value, true) {
            Some(Arithmetic::Add(a, b)) => return [a, b].into_iter().for_each(|side| self.add_sum(side, coefficient)),
            Some(Arithmetic::Subtract(a, b)) => {
                self.add_sum(a, coefficient);
                return self.add_sum(b, coefficient.wrapping_neg());
            }
            Some(Arithmetic::Scale(a, factor)) => return self.add_sum(a, coefficient.wrapping_mul(factor)),
            Some(Arithmetic::Multiply(a, b)) => [a, b].into_iter().for_each(|side| self.add_factor(side, &mut term)),
            None => self.add_leaf(value, &mut term),
        }
        match self.terms.iter_mut().find(|known| known.factors == term.factors) {
            Some(known) => known.coefficient = known.coefficient.wrapping_add(term.coefficient),
            None => self.terms.push(term),
        }
    }

    fn add_factor(&mut self, value: Value<'a>, term: &mut Term<'a>) {
        match self.open(value, false) {
            Some(Arithmetic::Multiply(a, b)) => [a, b].into_iter().for_each(|side| self.add_factor(side, term)),
            Some(Arithmetic::Scale(a, factor)) => {
                term.coefficient = term.coefficient.wrapping_mul(factor);
                self.add_factor(a, term);
            }
            _ => self.add_leaf(value, term),
        }
    }

    fn add_leaf(&self, value: Value<'a>, term: &mut Term<'a>) {
        match value.as_int() {
            Some(number) => term.coefficient = term.coefficient.wrapping_mul(number as u32),
            None => term.factors.push(Leaf { value, level: self.level(constant_read(value).map_or(value, handle_of)) }),
        }
    }

    /// The value dominates the tree, as the headers do, so it is in the loops whose headers come before it.
    fn level(&self, value: Value) -> usize {
        let block = value.is_instruction().then(|| self.graph.number(value.block())).flatten();
        block.map_or(0, |block| self.headers.iter().filter(|&&header| header <= block).count())
    }

    fn rebuild(mut self, builder: &Builder<'a>, dominators: &Tree, loops: &Loops) -> bool {
        let mut terms = std::mem::take(&mut self.terms);
        terms.retain(|term| term.coefficient != 0);
        let plan = Expression::of_sum(terms);
        // The place before each loop, unless the way there is through another loop.
        let before = |&header: &usize| {
            let block = dominators.parent(header).filter(|&block| loops.stays_inside(block, header))?;
            self.graph.blocks[block].terminator()
        };
        let places: SmallVec<[Option<Value>; 4]> = self.headers.iter().map(before).collect();
        let place = |level: usize| places[level..].iter().flatten().next().copied();
        let size = plan.count(&|_, _| true);
        // Moving `n + 1` alone would only keep one more value alive through the loop.
        let hoists = plan.count(&|level, joins| joins && place(level).is_some()) > 0;
        if size > self.nodes.len() || size == self.nodes.len() && !hoists {
            return false;
        }
        let better = self.build(&plan, builder, &place);
        self.root.replace_uses(better);
        self.nodes.into_iter().for_each(Value::erase);
        true
    }

    fn build(
        &self,
        plan: &Expression<'a>,
        builder: &Builder<'a>,
        place: &impl Fn(usize) -> Option<Value<'a>>,
    ) -> Value<'a> {
        let (opcode, operands, level) = match plan {
            Expression::Leaf(leaf) => return leaf.value,
            Expression::Constant(number) => return self.word.const_int((*number).into()),
            Expression::Binary { opcode, operands, level } => (*opcode, operands, *level),
        };
        let [left, right] = operands.each_ref().map(|operand| self.build(operand, builder, place));
        builder.take_place_of(self.root);
        if let Some(place) = place(level) {
            let depth = self.level(place);
            let reads = [left, right].into_iter().filter_map(|field| Some([constant_read(field)?, field]));
            reads.flatten().filter(|&it| self.level(it) > depth).for_each(|it| it.move_before(place));
            builder.position_before(place);
        }
        match right.as_int() {
            Some(factor) if opcode == Opcode::Mul && factor.is_power_of_two() => {
                builder.shl(left, self.word.const_int(factor.ilog2().into()))
            }
            _ => builder.binary(opcode, left, right),
        }
    }
}

/// The read of a fixed row of a constant buffer that a value is a field of. It may move up as far as its handle,
/// where the buffer is read anyway.
fn constant_read(field: Value<'_>) -> Option<Value<'_>> {
    let read = field.is(Opcode::ExtractValue).then(|| field.operand(0))?;
    (read.operation() == Some(Op::CBufferLoadLegacy) && read.operand(1).is_constant()).then_some(read)
}

fn handle_of(read: Value<'_>) -> Value<'_> {
    read.operand(0)
}
