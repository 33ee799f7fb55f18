//! Value numbering of linear forms, which is straight-line strength reduction.
//!
//! After `a = (y * w + x) * 4`, the address `(y * w + (x + 1)) * 4` is `a + 4`, however each was written. One
//! instruction always takes the place of one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Arithmetic;
use crate::ffi::{Builder, Function, Opcode, Type, Value};
use crate::ir::graph::{Graph, Tree};

/// A sum of more terms counts as one unknown.
const MOST_TERMS: usize = 6;

/// Pairs of an unknown and its coefficient, which is not zero, in the order of the unknowns.
type Terms = SmallVec<[(u32, u32); 4]>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Form {
    terms: Terms,
    constant: u32,
}

impl Form {
    fn of_unknown(unknown: u32) -> Self {
        Self { terms: Terms::from_slice(&[(unknown, 1)]), constant: 0 }
    }

    /// `self + factor * other`
    fn plus(mut self, factor: u32, other: &Self) -> Self {
        for &(unknown, coefficient) in &other.terms {
            let added = coefficient.wrapping_mul(factor);
            match self.terms.binary_search_by_key(&unknown, |term| term.0) {
                Ok(place) => self.terms[place].1 = self.terms[place].1.wrapping_add(added),
                Err(place) => self.terms.insert(place, (unknown, added)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        self
    }
}

/// A value whose form is known.
struct Node<'a> {
    /// `None` once it is erased.
    value: Option<Value<'a>>,
    form: Form,
    block: usize,
}

struct Sums<'a, 't> {
    dominators: &'t Tree,
    builder: Builder<'a>,
    word: Type<'a>,
    nodes: Vec<Node<'a>>,
    numbers: FxHashMap<Value<'a>, usize>,
    /// The nodes with each list of terms. Only the last few are looked at.
    by_terms: FxHashMap<Terms, SmallVec<[usize; 2]>>,
    /// The unknown that stands for the product of two lists of terms.
    products: FxHashMap<[Terms; 2], u32>,
    unknowns: u32,
    changed: bool,
}

/// Says whether anything changed, and gives the arithmetic that remains, each after its operands and with its block.
pub fn share<'a>(function: Function<'a>, graph: &Graph<'a>, dominators: &Tree) -> (bool, Vec<(Value<'a>, usize)>) {
    let mut sums = Sums {
        dominators,
        builder: Builder::new(function.context()),
        word: function.context().i32(),
        nodes: Vec::new(),
        numbers: FxHashMap::default(),
        by_terms: FxHashMap::default(),
        products: FxHashMap::default(),
        unknowns: 0,
        changed: false,
    };
    for block in dominators.preorder() {
        for instruction in graph.blocks[block].instructions() {
            if let Some(arithmetic) = Arithmetic::of(instruction, sums.word) {
                sums.visit(instruction, arithmetic, block);
            }
        }
    }
    let remaining = sums.nodes.iter().filter_map(|node| Some((node.value?, node.block)));
    (sums.changed, remaining.filter(|&(value, _)| Arithmetic::of(value, sums.word).is_some()).collect())
}

impl<'a> Sums<'a, '_> {
    fn visit(&mut self, instruction: Value<'a>, arithmetic: Arithmetic<'a>, block: usize) {
        let mut form = self.form_of_arithmetic(arithmetic);
        if form.terms.len() > MOST_TERMS {
            form = Form::of_unknown(self.new_unknown());
        }
        let Some(better) = self.derive(instruction, &form, block) else {
            return self.add_node(instruction, form, block);
        };
        self.changed = true;
        instruction.replace_uses(better);
        self.erase(instruction);
        if !better.is_constant() && !self.numbers.contains_key(&better) {
            self.add_node(better, form, block);
        }
    }

    fn new_unknown(&mut self) -> u32 {
        self.unknowns += 1;
        self.unknowns
    }

    fn add_node(&mut self, value: Value<'a>, form: Form, block: usize) {
        self.numbers.insert(value, self.nodes.len());
        self.by_terms.entry(form.terms.clone()).or_default().push(self.nodes.len());
        self.nodes.push(Node { value: Some(value), form, block });
    }

    fn form_of(&mut self, value: Value<'a>) -> Form {
        if let Some(constant) = value.as_int() {
            return Form { terms: Terms::new(), constant: constant as u32 };
        }
        if let Some(&node) = self.numbers.get(&value) {
            return self.nodes[node].form.clone();
        }
        // Whatever has an unknown in its form comes after it, so it serves as if it were made at the entry.
        let form = Form::of_unknown(self.new_unknown());
        self.add_node(value, form.clone(), 0);
        form
    }

    fn form_of_arithmetic(&mut self, arithmetic: Arithmetic<'a>) -> Form {
        match arithmetic {
            Arithmetic::Add(a, b) => self.form_of(a).plus(1, &self.form_of(b)),
            Arithmetic::Subtract(a, b) => self.form_of(a).plus(u32::MAX, &self.form_of(b)),
            Arithmetic::Scale(a, factor) => Form::default().plus(factor, &self.form_of(a)),
            Arithmetic::Multiply(a, b) => {
                let a = self.form_of(a);
                let b = self.form_of(b);
                self.product(a, b)
            }
        }
    }

    /// `(A + a) * (B + b)` is `A * B + a * (B + b) + b * A`, of which the first is an unknown.
    fn product(&mut self, a: Form, b: Form) -> Form {
        let variable_part = Form { terms: a.terms.clone(), constant: 0 };
        let linear = Form::default().plus(a.constant, &b).plus(b.constant, &variable_part);
        if a.terms.is_empty() || b.terms.is_empty() {
            return linear;
        }
        let mut factors = [a.terms, b.terms];
        factors.sort_unstable();
        let fresh = self.new_unknown();
        linear.plus(1, &Form::of_unknown(*self.products.entry(factors).or_insert(fresh)))
    }

    /// The values with these terms that an instruction in `block` may use, earliest first, each with its constant.
    fn available(&self, terms: &Terms, block: usize) -> impl Iterator<Item = (Value<'a>, u32)> {
        /// The first is the base of a long run, and the last ones are nearest.
        const MOST_CANDIDATES: usize = 8;
        let all = self.by_terms.get(terms).map_or(&[][..], |nodes| nodes);
        let recent = &all[all.len().saturating_sub(MOST_CANDIDATES).max(all.len().min(1))..];
        let nodes = all.first().into_iter().chain(recent).map(|&node| &self.nodes[node]);
        let dominating = nodes.filter(move |node| self.dominators.dominates(node.block, block));
        dominating.filter_map(|node| Some((node.value?, node.form.constant)))
    }

    fn equal_to(&self, form: &Form, block: usize) -> Option<Value<'a>> {
        self.available(&form.terms, block).find(|&(_, constant)| constant == form.constant).map(|(value, _)| value)
    }

    /// A cheaper way to an instruction's value.
    fn derive(&self, instruction: Value<'a>, form: &Form, block: usize) -> Option<Value<'a>> {
        let number = |number: u32| self.word.const_int(number.into());
        if form.terms.is_empty() {
            return Some(number(form.constant));
        }
        if let Some(equal) = self.equal_to(form, block) {
            return Some(reused(equal));
        }
        let dies = |operand: &Value<'a>| operand.only_user().is_some() && Arithmetic::of(*operand, self.word).is_some();
        let dying: SmallVec<[Value; 2]> = instruction.operands().filter(dies).collect();
        let pays = |operands: [Value<'a>; 2]| dying.iter().any(|old| !operands.contains(old));
        let build = |opcode, [a, b]: [Value<'a>; 2]| {
            self.builder.take_place_of(instruction);
            self.builder.binary(opcode, reused(a), reused(b))
        };
        if let Some((base, constant)) = self.available(&form.terms, block).next() {
            let operands = [base, number(form.constant.wrapping_sub(constant))];
            if pays(operands) {
                return Some(build(Opcode::Add, operands));
            }
        }
        // One term, or one step of it, is added to or taken from an earlier sum.
        form.terms.iter().filter(|_| !dying.is_empty()).find_map(|&(unknown, coefficient)| {
            let steps = [(Opcode::Add, coefficient), (Opcode::Add, 1), (Opcode::Sub, 1)];
            steps.into_iter().find_map(|(opcode, count)| {
                let step = Form { terms: Terms::from_slice(&[(unknown, count)]), constant: 0 };
                let rest = form.clone().plus(if opcode == Opcode::Add { u32::MAX } else { 1 }, &step);
                let operands = [self.equal_to(&rest, block)?, self.equal_to(&step, block)?];
                pays(operands).then(|| build(opcode, operands))
            })
        })
    }

    /// Erases an instruction and the arithmetic that only it used.
    fn erase(&mut self, instruction: Value<'a>) {
        let mut dead = SmallVec::<[Value; 8]>::from_slice(&[instruction]);
        while let Some(instruction) = dead.pop() {
            let operands = [instruction.operand(0), instruction.operand(1)];
            if let Some(node) = self.numbers.remove(&instruction) {
                self.nodes[node].value = None;
            }
            instruction.erase();
            for operand in operands {
                if !operand.is_used() && Arithmetic::of(operand, self.word).is_some() && !dead.contains(&operand) {
                    dead.push(operand);
                }
            }
        }
    }
}

/// What LLVM has found about a value, such as that it does not wrap, may not hold for a new user.
fn reused(value: Value<'_>) -> Value<'_> {
    if value.is_instruction() {
        value.drop_poison_flags();
    }
    value
}
