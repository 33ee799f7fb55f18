//! Integers of any width as 32-bit words, and their arithmetic.

use smallvec::smallvec;

use crate::ffi::{Builder, FloatPredicate, IntPredicate, Opcode, Type, Value};
use crate::ir::storage::Words;

/// An integer of `bits` bits, lowest word first. The bits of the last word beyond those are zero.
#[derive(Clone)]
pub struct Wide<'a> {
    pub words: Words<'a>,
    pub bits: u32,
}

/// Emits operations on [`Wide`] integers.
#[derive(Clone, Copy)]
pub struct Arithmetic<'a> {
    pub builder: &'a Builder<'a>,
    pub has_i64: bool,
}

impl<'a> Arithmetic<'a> {
    fn word(self, number: u32) -> Value<'a> {
        self.builder.context().const_i32(number)
    }

    /// Drops what `words` has beyond `bits`, and adds the zeros that it lacks.
    pub fn cut(self, words: impl IntoIterator<Item = Value<'a>>, bits: u32) -> Wide<'a> {
        let padded = words.into_iter().chain(std::iter::repeat(self.word(0)));
        let mut words: Words = padded.take(bits.div_ceil(32) as usize).collect();
        let last = words.last_mut().expect("an integer has bits");
        *last = self.builder.mask(*last, (u32::MAX >> spare(bits)).into());
        Wide { words, bits }
    }

    /// The words with the sign in the spare bits.
    pub fn signed_words(self, Wide { words, bits }: &Wide<'a>) -> Words<'a> {
        let mut words = words.clone();
        let last = words.last_mut().expect("an integer has bits");
        *last =
            self.builder.shift_by(Opcode::AShr, self.builder.shift_by(Opcode::Shl, *last, spare(*bits)), spare(*bits));
        words
    }

    pub fn resize(self, value: &Wide<'a>, bits: u32, signed: bool) -> Wide<'a> {
        if bits < value.bits {
            return self.cut(value.words.clone(), bits);
        }
        let mut words = if signed { self.signed_words(value) } else { value.words.clone() };
        let count = bits.div_ceil(32) as usize;
        let last = words[words.len() - 1];
        let fill =
            if signed && count > words.len() { self.builder.shift_by(Opcode::AShr, last, 31) } else { self.word(0) };
        words.resize(count, fill);
        if signed { self.cut(words, bits) } else { Wide { words, bits } }
    }

    pub fn binary(self, opcode: Opcode, left: &Wide<'a>, right: &Wide<'a>) -> Wide<'a> {
        let builder = self.builder;
        let bits = left.bits;
        let pairs = left.words.iter().zip(&right.words);
        match opcode {
            Opcode::Or => Wide { words: pairs.map(|(&a, &b)| builder.merge(a, b)).collect(), bits },
            Opcode::And | Opcode::Xor => {
                Wide { words: pairs.map(|(&a, &b)| builder.binary(opcode, a, b)).collect(), bits }
            }
            Opcode::Add | Opcode::Sub => self.cut(self.add(opcode, &left.words, &right.words), bits),
            Opcode::Mul => self.cut(self.multiply(&left.words, &right.words), bits),
            Opcode::Shl | Opcode::LShr | Opcode::AShr => self.shift(opcode, left, right.words[0]),
            _ => self.divide(opcode, left, right),
        }
    }

    /// `Add` or `Sub`.
    fn add(self, opcode: Opcode, left: &[Value<'a>], right: &[Value<'a>]) -> Words<'a> {
        let builder = self.builder;
        let step = |a: Value<'a>, b: Value<'a>, carries: bool| {
            let result = if opcode == Opcode::Add || b.is_zero() { builder.sum(a, b) } else { builder.sub(a, b) };
            let (small, large) = if opcode == Opcode::Add { (result, a) } else { (a, b) };
            let overflows = (carries && result != a && (opcode == Opcode::Sub || result != b))
                .then(|| builder.icmp(IntPredicate::Ult, small, large));
            (result, overflows.map_or(self.word(0), |overflows| builder.resize(overflows, a.ty(), false)))
        };
        let mut carry = self.word(0);
        let add_words = |(index, (&a, &b))| {
            let (partial, first) = step(a, b, index + 1 < left.len());
            let (result, second) = step(partial, carry, index + 1 < left.len());
            carry = builder.merge(first, second);
            result
        };
        left.iter().zip(right).enumerate().map(add_words).collect()
    }

    fn multiply(self, left: &[Value<'a>], right: &[Value<'a>]) -> Words<'a> {
        let count = left.len();
        let mut total: Words = smallvec![self.word(0); count];
        for (i, &a) in left.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
            for (j, &b) in right[..count - i].iter().enumerate().filter(|(_, b)| !b.is_zero()) {
                let mut product: Words = smallvec![self.word(0); count];
                product[i + j] = self.builder.mul(a, b);
                if let Some(high) = product.get_mut(i + j + 1) {
                    *high = self.high_product(a, b);
                }
                total = self.add(Opcode::Add, &total, &product);
            }
        }
        total
    }

    fn high_product(self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        let builder = self.builder;
        if self.has_i64 {
            let [a_wide, b_wide] = [a, b].map(|word| builder.resize(word, builder.context().i64(), false));
            return builder.resize(builder.shift_by(Opcode::LShr, builder.mul(a_wide, b_wide), 32), a.ty(), false);
        }
        let low = |word| builder.mask(word, 0xffff);
        let high = |word| builder.shift_by(Opcode::LShr, word, 16);
        let [a_low, a_high, b_low, b_high] = [low(a), high(a), low(b), high(b)];
        let first = builder.add(builder.mul(a_high, b_low), high(builder.mul(a_low, b_low)));
        let second = builder.add(builder.mul(a_low, b_high), low(first));
        builder.add(builder.add(builder.mul(a_high, b_high), high(first)), high(second))
    }

    pub fn shift_by(self, opcode: Opcode, value: &Wide<'a>, amount: u32) -> Wide<'a> {
        self.shift(opcode, value, self.word(amount))
    }

    fn shift(self, opcode: Opcode, value: &Wide<'a>, amount: Value<'a>) -> Wide<'a> {
        let builder = self.builder;
        let mut words = if opcode == Opcode::AShr { self.signed_words(value) } else { value.words.clone() };
        let count = words.len();
        if count == 1 {
            let shifted = if amount.is_zero() { words[0] } else { builder.binary(opcode, words[0], amount) };
            return if opcode == Opcode::LShr {
                Wide { words: smallvec![shifted], ..*value }
            } else {
                self.cut([shifted], value.bits)
            };
        }
        let fill = if opcode == Opcode::AShr { builder.shift_by(opcode, words[count - 1], 31) } else { self.word(0) };
        // In this order, bits always move to earlier words.
        let (along, against) = if opcode == Opcode::Shl { (opcode, Opcode::LShr) } else { (Opcode::LShr, Opcode::Shl) };
        if opcode == Opcode::Shl {
            words.reverse();
        }
        let at = |words: &Words<'a>, index: usize| words.get(index).copied().unwrap_or(fill);
        for step in (0..).map(|power| 1 << power).take_while(|&step| step < count) {
            let moves = builder.icmp(IntPredicate::Ne, builder.mask(amount, 32 * step as u64), self.word(0));
            words = (0..count).map(|index| builder.select(moves, at(&words, index + step), words[index])).collect();
        }
        let within = builder.mask(amount, 31);
        if !within.is_zero() {
            // Two steps, as one of 32 bits would give poison.
            let rest = builder.xor(within, self.word(31));
            let incoming = |word| builder.binary(against, builder.shift_by(against, word, 1), rest);
            words = (0..count)
                .map(|index| {
                    builder.merge(builder.binary(along, words[index], within), incoming(at(&words, index + 1)))
                })
                .collect();
        }
        if opcode == Opcode::Shl {
            words.reverse();
        }
        self.cut(words, value.bits)
    }

    fn divide(self, opcode: Opcode, left: &Wide<'a>, right: &Wide<'a>) -> Wide<'a> {
        let builder = self.builder;
        let bits = left.bits;
        let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
        if bits <= 32 {
            let [a, b] = [left, right].map(|side| if is_signed { self.signed_words(side)[0] } else { side.words[0] });
            return self.cut([builder.binary(opcode, a, b)], bits);
        }
        let [left_sign, right_sign] = [left, right].map(|side| self.is_negative(side, is_signed));
        let [quotient, remainder] =
            self.long_division(&self.negate_if(left_sign, left), &self.negate_if(right_sign, right));
        match opcode {
            Opcode::UDiv | Opcode::SDiv => self.negate_if(builder.xor(left_sign, right_sign), &quotient),
            _ => self.negate_if(left_sign, &remainder),
        }
    }

    /// The quotient and the remainder, by a loop that shifts the dividend into the remainder a bit at a time.
    fn long_division(self, dividend: &Wide<'a>, divisor: &Wide<'a>) -> [Wide<'a>; 2] {
        let builder = self.builder;
        let bits = dividend.bits;
        let count = dividend.words.len();
        let divisor = self.resize(divisor, bits + 1, false);
        let unpack = |words: &[Value<'a>]| {
            [Wide { words: words[..count].into(), bits }, Wide { words: words[count..].into(), bits }]
        };
        let initial = [dividend.words.to_vec(), vec![self.word(0); count]].concat();
        unpack(&builder.repeat(self.word(bits), &initial, |_, words| {
            let [quotient, remainder] = unpack(words);
            let mut remainder = self.shift_by(Opcode::Shl, &self.resize(&remainder, bits + 1, false), 1);
            remainder.words[0] =
                builder.or(remainder.words[0], self.shift_by(Opcode::LShr, &quotient, bits - 1).words[0]);
            let fits = self.compare(IntPredicate::Uge, &remainder, &divisor);
            let remainder = self.select(fits, &self.binary(Opcode::Sub, &remainder, &divisor), &remainder);
            let mut quotient = self.shift_by(Opcode::Shl, &quotient, 1);
            quotient.words[0] = builder.or(quotient.words[0], builder.resize(fits, quotient.words[0].ty(), false));
            [&quotient.words[..], &remainder.words[..count]].concat()
        }))
    }

    fn is_negative(self, value: &Wide<'a>, is_signed: bool) -> Value<'a> {
        let zero = self.cut([], value.bits);
        if is_signed { self.compare(IntPredicate::Slt, value, &zero) } else { self.builder.context().const_bool(false) }
    }

    fn negate_if(self, condition: Value<'a>, value: &Wide<'a>) -> Wide<'a> {
        if condition.is_zero() {
            return value.clone();
        }
        self.select(condition, &self.binary(Opcode::Sub, &self.cut([], value.bits), value), value)
    }

    pub fn select(self, condition: Value<'a>, yes: &Wide<'a>, no: &Wide<'a>) -> Wide<'a> {
        Wide {
            words: yes.words.iter().zip(&no.words).map(|(&a, &b)| self.builder.select(condition, a, b)).collect(),
            ..*yes
        }
    }

    pub fn compare(self, predicate: IntPredicate, left: &Wide<'a>, right: &Wide<'a>) -> Value<'a> {
        let builder = self.builder;
        let [left, right] =
            [left, right].map(|side| if predicate.is_signed() { self.signed_words(side) } else { side.words.clone() });
        // The highest word that differs decides, and only the last has a sign.
        let decide = |lower: Option<Value<'a>>, (index, (&a, &b)): (usize, (&Value<'a>, &Value<'a>))| {
            let here = builder.icmp(if index + 1 == left.len() { predicate } else { predicate.unsigned() }, a, b);
            Some(lower.map_or(here, |lower| match predicate {
                IntPredicate::Eq => builder.and(lower, here),
                IntPredicate::Ne => builder.or(lower, here),
                _ => builder.select(builder.icmp(IntPredicate::Eq, a, b), lower, here),
            }))
        };
        left.iter().zip(&right).enumerate().fold(None, decide).expect("an integer has words")
    }

    /// Rounds once, to the nearest.
    pub fn to_float(self, value: &Wide<'a>, to: Type<'a>, is_signed: bool) -> Value<'a> {
        let builder = self.builder;
        if value.bits <= 32 {
            let (opcode, word) = if is_signed {
                (Opcode::SIToFP, self.signed_words(value)[0])
            } else {
                (Opcode::UIToFP, value.words[0])
            };
            return builder.cast(opcode, word, to);
        }
        let ty = if to.bits() < 32 { builder.context().f32() } else { to };
        let power = |exponent: i32| ty.const_float(2f64.powi(exponent));
        let sign = self.is_negative(value, is_signed);
        let bits = value.bits.next_power_of_two();
        let mut normal = self.resize(&self.negate_if(sign, value), bits, false);
        let mut scale = power(0);
        for step in (0..bits.ilog2()).rev().map(|power| 1 << power) {
            let top = self.shift_by(Opcode::LShr, &normal, bits - step);
            let is_empty = self.compare(IntPredicate::Eq, &top, &self.cut([], bits));
            normal = self.select(is_empty, &self.shift_by(Opcode::Shl, &normal, step), &normal);
            scale = builder.select(is_empty, scale, builder.fmul(scale, power(step as i32)));
        }
        // The words that are too low to count only break ties.
        let (low, high) = normal.words.split_at(normal.words.len() - ty.bits() as usize / 32);
        let rest = low.iter().fold(self.word(0), |rest, &word| builder.merge(rest, word));
        let sticky = builder.resize(builder.icmp(IntPredicate::Ne, rest, self.word(0)), rest.ty(), false);
        let mut fraction = builder.cast(Opcode::UIToFP, builder.merge(high[0], sticky), ty);
        if let Some(&highest) = high.get(1) {
            fraction = builder.fadd(builder.cast(Opcode::UIToFP, highest, ty), builder.fmul(fraction, power(-32)));
        }
        let magnitude = builder.fmul(builder.fmul(fraction, power(-31)), scale);
        let signed =
            if is_signed { builder.select(sign, builder.fsub(ty.zero(), magnitude), magnitude) } else { magnitude };
        builder.cast(Opcode::FPTrunc, signed, to)
    }

    pub fn of_float(self, value: Value<'a>, bits: u32, is_signed: bool) -> Wide<'a> {
        let builder = self.builder;
        let word = self.builder.context().i32();
        if bits <= 32 {
            return self
                .cut([builder.cast(if is_signed { Opcode::FPToSI } else { Opcode::FPToUI }, value, word)], bits);
        }
        let ty = if value.ty().bits() < 32 { builder.context().f32() } else { value.ty() };
        let value = builder.cast(Opcode::FPExt, value, ty);
        let sign = builder.fcmp(FloatPredicate::Olt, value, ty.zero());
        let mut rest = builder.select(sign, builder.fsub(ty.zero(), value), value);
        let count = bits.div_ceil(32).min(if ty.bits() == 32 { 4 } else { 32 });
        let mut words: Words = smallvec![word.zero(); count as usize];
        for (index, word) in words.iter_mut().enumerate().rev() {
            let weight = 2f64.powi(32 * index as i32);
            *word = builder.cast(Opcode::FPToUI, builder.fmul(rest, ty.const_float(weight.recip())), word.ty());
            rest = builder.fsub(rest, builder.fmul(builder.cast(Opcode::UIToFP, *word, ty), ty.const_float(weight)));
        }
        self.negate_if(sign, &self.cut(words, bits))
    }
}

/// How many bits of its last word an integer leaves unused.
fn spare(bits: u32) -> u32 {
    bits.next_multiple_of(32) - bits
}
