//! Scalars as little-endian 32-bit words. Going through vectors keeps out the 16- and 64-bit integers that a shader
//! with only halves or doubles does not have.

use smallvec::{SmallVec, smallvec};

use crate::ffi::{Builder, Opcode, Type, TypeKind, Value};

/// The words of a scalar. One that is narrower than a word has zeros above it.
pub type Words<'a> = SmallVec<[Value<'a>; 2]>;

pub fn to_words<'a>(builder: &Builder<'a>, value: Value<'a>) -> Words<'a> {
    let ty = value.ty();
    let word = builder.context().i32();
    let count = ty.bits().div_ceil(32);
    if let Some(bits) = value.as_bits() {
        return (0..count).map(|index| word.const_int(bits >> (32 * index))).collect();
    }
    match ty.kind() {
        TypeKind::Float(16) => {
            let pair = builder.insert_element(ty.vector(2).zero(), value, word.zero());
            smallvec![builder.bitcast(pair, word)]
        }
        TypeKind::Float(32) => smallvec![builder.bitcast(value, word)],
        TypeKind::Float(_) => builder.lanes(builder.bitcast(value, word.vector(count))).into(),
        _ => (0..count)
            .map(|index| builder.resize(builder.shift_by(Opcode::LShr, value, 32 * index), word, false))
            .collect(),
    }
}

/// Bits beyond the width of `ty` are dropped.
pub fn from_words<'a>(builder: &Builder<'a>, words: &[Value<'a>], ty: Type<'a>) -> Value<'a> {
    let bits = words.iter().rev().try_fold(0, |bits: u64, word| Some(bits << 32 | word.as_int()?));
    if let Some(bits) = bits.filter(|_| ty.bits() <= 64 && words.len() <= 2) {
        return ty.const_bits(bits);
    }
    match ty.kind() {
        TypeKind::Float(16) => builder.extract_element(builder.bitcast(words[0], ty.vector(2)), words[0].ty().zero()),
        TypeKind::Float(32) => builder.bitcast(words[0], ty),
        TypeKind::Float(_) => builder.bitcast(builder.vector(words), ty),
        _ => (0..).zip(words).fold(ty.zero(), |sum, (index, &word)| {
            builder.merge(sum, builder.shift_by(Opcode::Shl, builder.resize(word, ty, false), 32 * index))
        }),
    }
}

/// Integer operations that emit nothing where a constant makes them trivial.
impl<'a> Builder<'a> {
    pub fn shift_by(&self, opcode: Opcode, value: Value<'a>, amount: u32) -> Value<'a> {
        if amount == 0 { value } else { self.binary(opcode, value, value.ty().const_int(amount.into())) }
    }

    pub fn merge(&self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.unless_zero(Opcode::Or, left, right)
    }

    pub fn sum(&self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.unless_zero(Opcode::Add, left, right)
    }

    fn unless_zero(&self, opcode: Opcode, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        match (left.is_zero(), right.is_zero()) {
            (true, _) => right,
            (_, true) => left,
            _ => self.binary(opcode, left, right),
        }
    }

    pub fn times(&self, value: Value<'a>, factor: i64) -> Value<'a> {
        match factor {
            1.. if factor.count_ones() == 1 && factor.ilog2() < value.ty().scalar().bits() => {
                self.shift_by(Opcode::Shl, value, factor.ilog2())
            }
            _ => self.mul(value, value.ty().const_int(factor as u64)),
        }
    }

    pub fn mask(&self, value: Value<'a>, bits: u64) -> Value<'a> {
        let mask = value.ty().const_int(bits);
        match mask.as_signed() {
            Some(0) => mask,
            Some(-1) => value,
            _ => self.and(value, mask),
        }
    }
}
