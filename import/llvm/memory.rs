//! Follows each pointer to its variable or resource, and takes each access apart into runs of scalars.

use smallvec::{SmallVec, smallvec};

use super::{Importer, Lanes, Result};
use crate::ffi::{Address, Builder, IntPredicate, Layout, Opcode, Type, TypeKind, Value};
use crate::ir::storage::{accessed, scaled_address};
use crate::ir::vocabulary::is_resource_pointer;

const WORD_BITS: usize = 32;

/// A pointer's address, seen through casts of its address space.
pub(super) fn address_of<'f>(pointer: Value<'f>, layout: Layout<'f>) -> Address<'f> {
    let mut address = scaled_address(pointer, layout);
    while matches!(address.base.opcode(), Some(Opcode::AddrSpaceCast | Opcode::BitCast | Opcode::Freeze)) {
        let inner = scaled_address(address.base.operand(0), layout);
        address.base = inner.base;
        address.offset = address.offset.wrapping_add(inner.offset);
        address.terms.extend(inner.terms);
    }
    address
}

/// The scalars and vectors that a value of type `ty` has in memory, each with its offset.
pub(super) fn parts<'f>(ty: Type<'f>, layout: Layout<'f>) -> Vec<(Type<'f>, i64)> {
    if !ty.is_aggregate() {
        return vec![(ty, 0)];
    }
    let of_member = |(index, member): (u32, Type<'f>)| {
        let is_field = ty.kind() == TypeKind::Struct;
        let start = if is_field { layout.offset_of(ty, index) } else { u64::from(index) * layout.size_of(member) };
        parts(member, layout).into_iter().map(move |(part, offset)| (part, start as i64 + offset))
    };
    (0..).zip(ty.members()).flat_map(of_member).collect()
}

/// The scalar that a part has in memory, and how many of it. An `i1` takes a word, and those of a vector share words.
pub(super) fn stored_scalars<'f>(part: Type<'f>, layout: Layout<'f>) -> Result<(Type<'f>, usize)> {
    let count = part.member_count().max(1) as usize;
    match part.scalar().bits() {
        1 if !part.is_vector() && layout.size_of(part) == 4 => Ok((part.context().i32(), 1)),
        1 if count.is_multiple_of(WORD_BITS) => Ok((part.context().i32(), count / WORD_BITS)),
        1 => Err(format!("DXIL cannot keep `{part}` in memory")),
        _ => Ok((part.scalar(), count)),
    }
}

pub(super) fn size_of(scalar: Type) -> i64 {
    (scalar.bits() / 8).into()
}

/// A number of bytes: `fixed` and the sum of each word times its stride.
#[derive(Clone, Default)]
pub(super) struct Offset<'a> {
    pub fixed: i64,
    pub terms: SmallVec<[(Value<'a>, i64); 2]>,
}

impl<'a> Offset<'a> {
    pub fn of(index: Value<'a>, stride: i64) -> Self {
        match index.as_signed() {
            Some(index) => Self { fixed: index.wrapping_mul(stride), ..Self::default() },
            None => Self { fixed: 0, terms: smallvec![(index, stride)] },
        }
    }

    pub fn plus(&self, bytes: i64) -> Self {
        Self { fixed: self.fixed.wrapping_add(bytes), terms: self.terms.clone() }
    }

    /// Whether the part that varies is a multiple of `size`.
    pub fn moves_by(&self, size: i64) -> bool {
        self.terms.iter().all(|(_, stride)| stride % size == 0)
    }

    /// How many whole `size`s this is. `size` is a power of two.
    pub fn divided(&self, b: &Builder<'a>, size: i64) -> Value<'a> {
        if !self.moves_by(size) {
            return b.shift_by(Opcode::LShr, self.divided(b, 1), size.ilog2());
        }
        let word = b.context().i32();
        let varying =
            self.terms.iter().fold(word.zero(), |sum, &(index, stride)| b.sum(sum, b.times(index, stride / size)));
        b.sum(varying, word.const_int(self.fixed.div_euclid(size) as u64))
    }

    /// Refuses an offset that is known to lie between two multiples of `size`.
    pub fn require_multiple_of(&self, size: i64) -> Result<()> {
        let is_between = self.moves_by(size) && self.fixed % size != 0;
        if is_between { Err(format!("the address must be a multiple of {size} bytes")) } else { Ok(()) }
    }
}

/// Some memory that runs of scalars can be read from and written to.
pub(super) trait Memory<'a> {
    fn read(&self, offset: &Offset<'a>, scalar: Type<'a>, count: usize) -> Result<Lanes<'a>>;
    fn write(&self, offset: &Offset<'a>, lanes: &[Value<'a>]) -> Result<()>;
    /// `operands` follow the pointer of an `atomicrmw` or a `cmpxchg`. It gives the old value.
    fn update(&self, offset: &Offset<'a>, atomic: Value, operands: &[Value<'a>]) -> Result<Value<'a>>;
}

impl<'f, 'a> Importer<'f, 'a> {
    pub(super) fn layout(&self) -> Layout<'f> {
        self.source.module.layout()
    }

    fn offset(&self, address: &Address<'f>) -> Result<Offset<'a>> {
        let word = self.module.context().i32();
        let term = |&(index, stride): &(Value<'f>, i64)| Ok((self.b.resize(self.scalar(index)?, word, true), stride));
        Ok(Offset { fixed: address.offset, terms: address.terms.iter().map(term).collect::<Result<_>>()? })
    }

    /// A load, a store or an atomic.
    pub(super) fn access(&mut self, access: Value<'f>) -> Result<Lanes<'a>> {
        let (pointer, _) = accessed(access).expect("this is an access");
        let address = address_of(pointer, self.layout());
        let offset = self.offset(&address)?;
        let base = address.base;
        if is_resource_pointer(base) {
            let index = self.scalar(base.operand(1))?;
            self.with_resource(base.operand(0), |this, resource| {
                this.access_in(&this.element(resource, index), &offset, access)
            })
        } else if let Some((buffer, start)) = self.constant_buffer_of(base)? {
            let buffer = self.element(buffer, self.module.context().const_i32(0));
            self.access_in(&buffer, &offset.plus(start), access)
        } else if base.is_undef() || base.is_zero() {
            // An optimiser leaves such accesses in code that it takes never to run.
            Ok(self.lane_types(access.ty())?.into_iter().map(Type::zero).collect())
        } else {
            let array = self.array(base)?;
            self.access_in(&self.in_array(array, access.is_volatile()), &offset, access)
        }
    }

    fn access_in(&self, memory: &impl Memory<'a>, offset: &Offset<'a>, access: Value<'f>) -> Result<Lanes<'a>> {
        match access.opcode() {
            Some(Opcode::Load) => self.read(memory, offset, access.ty()),
            Some(Opcode::Store) => self.write(memory, offset, access.operand(0)).map(|()| Lanes::new()),
            _ => {
                let operands: Lanes = access.operands().skip(1).map(|it| self.scalar(it)).collect::<Result<_>>()?;
                if !operands[0].ty().is_int() || operands[0].ty().bits() < 32 {
                    return Err("DXIL's atomic operations are on `i32` and `i64`".into());
                }
                let old = memory.update(offset, access, &operands)?;
                let is_exchanged = || self.b.icmp(IntPredicate::Eq, old, operands[0]);
                Ok([old].into_iter().chain(access.is(Opcode::CmpXchg).then(is_exchanged)).collect())
            }
        }
    }

    pub(super) fn read(&self, memory: &impl Memory<'a>, offset: &Offset<'a>, ty: Type<'f>) -> Result<Lanes<'a>> {
        let mut lanes = Lanes::new();
        for (part, start) in parts(ty, self.layout()) {
            let (stored, count) = stored_scalars(part, self.layout())?;
            let run = memory.read(&offset.plus(start), self.scalar_type(stored)?, count)?;
            if part.scalar().bits() == 1 {
                lanes.extend((0..part.bits() as usize).map(|position| self.bit(&run, position)));
            } else {
                lanes.extend(run);
            }
        }
        Ok(lanes)
    }

    pub(super) fn write(&self, memory: &impl Memory<'a>, offset: &Offset<'a>, value: Value<'f>) -> Result<()> {
        let mut lanes = self.lanes(value)?.into_iter();
        for (part, start) in parts(value.ty(), self.layout()) {
            stored_scalars(part, self.layout())?;
            let mut run: Lanes = lanes.by_ref().take(part.member_count().max(1) as usize).collect();
            if part.scalar().bits() == 1 {
                run = run.chunks(WORD_BITS).map(|bits| self.word_of(bits)).collect();
            }
            memory.write(&offset.plus(start), &run)?;
        }
        Ok(())
    }

    fn bit(&self, words: &[Value<'a>], position: usize) -> Value<'a> {
        let shifted = self.b.shift_by(Opcode::LShr, words[position / WORD_BITS], (position % WORD_BITS) as u32);
        self.b.resize(shifted, self.b.context().i1(), false)
    }

    fn word_of(&self, bits: &[Value<'a>]) -> Value<'a> {
        let b = &self.b;
        let word = b.context().i32();
        let placed =
            (0..).zip(bits).map(|(position, &bit)| b.shift_by(Opcode::Shl, b.resize(bit, word, false), position));
        placed.fold(word.zero(), |all, bit| b.merge(all, bit))
    }

    /// Pointers into one variable compare as their offsets do.
    pub(super) fn compare_pointers(&self, comparison: Value<'f>) -> Result<Lanes<'a>> {
        let [left, right] = [0, 1].map(|side| address_of(comparison.operand(side), self.layout()));
        let predicate = comparison.int_predicate().filter(|_| left.base == right.base);
        let predicate = predicate.ok_or("DXIL can compare pointers only within one variable")?;
        let [left, right] = [self.offset(&left)?, self.offset(&right)?].map(|offset| offset.divided(&self.b, 1));
        Ok(smallvec![self.b.icmp(predicate.signed(), left, right)])
    }
}
