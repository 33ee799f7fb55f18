//! Rewrites each instruction that gives or takes an illegal integer, lane by lane, as arithmetic on words.

use rustc_hash::FxHashMap;

use super::wide::{Arithmetic, Wide};
use crate::ffi::{Builder, Function, IntPredicate, Opcode, Type, Value};
use crate::ir::graph::Graph;
use crate::ir::storage::{Access, View, accessed, from_words, holds, to_words};
use crate::ir::vocabulary::{BRANCH_HINT, lane_count};
use crate::passes::{Failure, Result, Target};

/// The lanes of a vector, or a scalar alone.
type Lanes<'a> = Vec<Wide<'a>>;

/// Rewrites the instructions that are `due`, which include all that give or take the same illegal integers.
pub fn run(function: Function, target: Target, is_due: impl Fn(Value) -> bool) -> Result<()> {
    let builder = &Builder::new(function.context());
    let mut rewriter = Rewriter {
        builder,
        math: Arithmetic { builder, has_i64: target.has_i64 },
        target,
        values: FxHashMap::default(),
    };
    let blocks = Graph::of(function).blocks;
    let refused: Vec<Value> = blocks.iter().flat_map(|block| block.instructions()).filter(|&it| is_due(it)).collect();
    for &instruction in &refused {
        builder.take_place_of(instruction);

        rewriter.rewrite(instruction)?;
    }
    refused.iter().filter(|it| it.is(Opcode::Phi)).try_for_each(|&phi| rewriter.complete(phi))?;

    refused.iter().filter(|old| old.is_used()).for_each(|old| old.replace_uses(old.ty().undef()));
    refused.into_iter().for_each(Value::erase);
    function.erase_dead_instructions();
    Ok(())
}

struct Rewriter<'a> {
    builder: &'a Builder<'a>,
    math: Arithmetic<'a>,
    target: Target,
    values: FxHashMap<Value<'a>, Lanes<'a>>,
}

impl<'a> Rewriter<'a> {
    /// The bits of any number or vector of numbers, be it legal or not.
    fn lanes(&self, value: Value<'a>, user: Value<'a>) -> Result<Lanes<'a>> {
        if let Some(known) = self.values.get(&value) {
            return Ok(known.clone());
        }
        let bits = value.ty().scalar().bits();
        let value = if value.is_undef() { value.ty().zero() } else { value };
        if bits == 0 || (self.target.lacks(value.ty().scalar()) && !value.is_constant()) {
            return Err(Failure::illegal(
                user,
                "an integer of a width that DXIL lacks comes from outside the function",
            ));
        }
        let wide = |lane: Value<'a>| {
            let words = to_words(self.builder, if lane.is_undef() { lane.ty().zero() } else { lane });
            Wide { words, bits }
        };
        Ok(self.builder.lanes(value).into_iter().map(wide).collect())
    }

    fn operand(&self, instruction: Value<'a>, index: u32) -> Result<Lanes<'a>> {
        self.lanes(instruction.operand(index), instruction)
    }

    fn define(&mut self, instruction: Value<'a>, lanes: Lanes<'a>) {
        let scalar = instruction.ty().scalar();
        if self.target.lacks(scalar) {
            self.values.insert(instruction, lanes);
        } else {
            self.replace(instruction, lanes.iter().map(|lane| from_words(self.builder, &lane.words, scalar)).collect());
        }
    }

    fn replace(&self, instruction: Value, lanes: Vec<Value>) {
        instruction.replace_uses(if instruction.ty().is_vector() { self.builder.vector(&lanes) } else { lanes[0] });
    }

    fn rewrite(&mut self, instruction: Value<'a>) -> Result<()> {
        let unknown = || Failure::illegal(instruction, "this cannot be done in a width that DXIL has");
        let builder = self.builder;
        let math = self.math;
        let ty = instruction.ty();
        let opcode = instruction.opcode().ok_or_else(unknown)?;
        let bits = ty.scalar().bits();
        let operand = |index| self.operand(instruction, index);
        let pairs = |first: u32| Ok(operand(first)?.into_iter().zip(operand(first + 1)?));
        let lanes = match opcode {
            _ if opcode.is_binary() => pairs(0)?.map(|(a, b)| math.binary(opcode, &a, &b)).collect(),
            Opcode::Trunc | Opcode::ZExt | Opcode::SExt => {
                operand(0)?.iter().map(|lane| math.resize(lane, bits, opcode == Opcode::SExt)).collect()
            }
            Opcode::FPToUI | Opcode::FPToSI => builder
                .lanes(instruction.operand(0))
                .into_iter()
                .map(|lane| math.of_float(lane, bits, opcode == Opcode::FPToSI))
                .collect(),
            Opcode::UIToFP | Opcode::SIToFP => {
                self.replace(
                    instruction,
                    operand(0)?.iter().map(|lane| math.to_float(lane, ty.scalar(), opcode == Opcode::SIToFP)).collect(),
                );
                return Ok(());
            }
            Opcode::ICmp => {
                let predicate = instruction.int_predicate().ok_or_else(unknown)?;
                self.replace(instruction, pairs(0)?.map(|(a, b)| math.compare(predicate, &a, &b)).collect());
                return Ok(());
            }
            Opcode::BitCast => self.split(&self.join(&operand(0)?), ty),
            Opcode::Freeze => operand(0)?,
            Opcode::Select => {
                let conditions = builder.lanes(instruction.operand(0));
                pairs(1)?
                    .zip(conditions.iter().cycle())
                    .map(|((yes, no), &condition)| math.select(condition, &yes, &no))
                    .collect()
            }
            Opcode::Phi if bits != 0 => {
                let phi = |_| *builder.phi(instruction.block(), builder.context().i32());
                (0..lane_count(ty)).map(|_| Wide { words: (0..bits.div_ceil(32)).map(phi).collect(), bits }).collect()
            }
            Opcode::ExtractElement | Opcode::InsertElement if self.target.lacks(ty.scalar()) => {
                self.element(instruction)?
            }
            Opcode::ShuffleVector => {
                let sources = [operand(0)?, operand(1)?].concat();
                instruction.shuffle_mask().map(|lane| sources[lane.unwrap_or(0) as usize].clone()).collect()
            }
            Opcode::Load if bits != 0 => {
                let words = self.access(instruction)?.read_words(builder);
                self.split(&math.cut(words, ty.bits()), ty)
            }
            Opcode::Store => {
                self.access(instruction)?
                    .write(builder, self.join(&operand(0)?).words.into_iter().map(|word| (word, 4)));
                return Ok(());
            }
            Opcode::Switch => return self.switch(instruction),
            Opcode::Gep | Opcode::ExtractElement | Opcode::InsertElement => return self.narrow_indices(instruction),
            _ => return Err(unknown()),
        };
        self.define(instruction, lanes);
        Ok(())
    }

    fn access(&self, access: Value<'a>) -> Result<Access<'a>> {
        let (module, (pointer, _)) = (self.builder.module(), accessed(access).expect("this is a load or a store"));
        let is_legal = |view: &View| !holds(view.ty, &|scalar| self.target.lacks(scalar) || scalar.bits() == 1);
        let view = View::of(module, pointer).filter(is_legal);
        Access::new(
            self.builder,
            access,
            view.unwrap_or_else(|| View::as_array_of(module, pointer, module.context().i32())),
        )
    }

    /// The lanes side by side, the first lowest.
    fn join(&self, lanes: &[Wide<'a>]) -> Wide<'a> {
        let math = self.math;
        let bits = lanes[0].bits;
        let total = bits * lanes.len() as u32;
        let placed = (0..)
            .zip(lanes)
            .map(|(index, lane)| math.shift_by(Opcode::Shl, &math.resize(lane, total, false), index * bits));
        if let [only] = lanes {
            only.clone()
        } else {
            placed.fold(math.cut([], total), |all, lane| math.binary(Opcode::Or, &all, &lane))
        }
    }

    fn split(&self, all: &Wide<'a>, ty: Type<'a>) -> Lanes<'a> {
        let math = self.math;
        let bits = ty.scalar().bits();
        let lane = |index| {
            if bits == all.bits {
                all.clone()
            } else {
                math.resize(&math.shift_by(Opcode::LShr, all, index * bits), bits, false)
            }
        };
        (0..lane_count(ty)).map(lane).collect()
    }

    fn element(&self, instruction: Value<'a>) -> Result<Lanes<'a>> {
        let builder = self.builder;
        let math = self.math;
        let index = self.operand(instruction, instruction.operand_count() - 1)?[0].words[0];
        let lanes = (0..).zip(self.operand(instruction, 0)?);
        let chosen =
            lanes.map(|(number, lane)| (builder.icmp(IntPredicate::Eq, index, index.ty().const_int(number)), lane));
        if instruction.is(Opcode::ExtractElement) {
            return Ok(Vec::from_iter(
                chosen
                    .reduce(|(_, earlier), (is_it, lane)| (is_it, math.select(is_it, &lane, &earlier)))
                    .map(|it| it.1),
            ));
        }
        let new = &self.operand(instruction, 1)?[0];
        Ok(chosen.map(|(is_it, old)| math.select(is_it, new, &old)).collect())
    }

    fn narrow_indices(&self, instruction: Value<'a>) -> Result<()> {
        let copy = self.builder.copy(instruction);
        self.builder.position_before(copy);
        for (position, index) in
            (0..).zip(instruction.operands()).filter(|(_, index)| self.target.lacks(index.ty().scalar()))
        {
            let [index] = &self.lanes(index, instruction)?[..] else {
                return Err(Failure::illegal(instruction, "DXIL has no vectors of pointers"));
            };
            copy.set_operand(position, self.math.resize(index, 32, instruction.is(Opcode::Gep)).words[0]);
        }
        instruction.replace_uses(copy);
        Ok(())
    }

    /// A selector of several words is first turned into the number of its case.
    fn switch(&self, old: Value<'a>) -> Result<()> {
        let builder = self.builder;
        let selector = self.operand(old, 0)?.remove(0);
        let mut number = selector.words[0];
        let mut cases = Vec::new();
        if selector.bits > 32 {
            number = number.ty().zero();
        }
        for (place, (label, block)) in (1..).zip(old.cases()) {
            let label = self.lanes(label, old)?.remove(0);
            let code = if selector.bits > 32 { number.ty().const_int(place) } else { label.words[0] };
            if selector.bits > 32 {
                number = builder.select(self.math.compare(IntPredicate::Eq, &selector, &label), code, number);
            }
            cases.push((code, block));
        }
        let new = builder.switch(number, old.successor(0));
        cases.into_iter().for_each(|(code, block)| new.add_case(code, block));
        new.copy_metadata(old, &[BRANCH_HINT, "llvm.loop"]);
        Ok(())
    }

    fn complete(&self, old: Value<'a>) -> Result<()> {
        let words = |lanes: &[Wide<'a>]| lanes.iter().flat_map(|lane| lane.words.clone()).collect::<Vec<_>>();
        let phis = words(&self.values[&old]);
        for (value, block) in old.expect_phi().incoming() {
            phis.iter()
                .zip(words(&self.lanes(value, old)?))
                .for_each(|(phi, word)| phi.expect_phi().add_incoming(word, block));
        }
        Ok(())
    }
}
