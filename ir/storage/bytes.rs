//! Reads and writes ranges of bytes, using only the scalars that the memory holds.

use super::view::{Cell, View};
use super::words::{Words, from_words, to_words};
use super::{gcd, scaled_address};
use crate::ffi::{Builder, IntPredicate, Layout, Opcode, Type, Value};

/// The memory at a pointer.
#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub pointer: Value<'a>,
    pub view: View<'a>,
    pub layout: Layout<'a>,
    /// Of the pointer.
    pub alignment: u32,
    pub is_volatile: bool,
}

/// Scalars that were read, in order and without gaps.
pub struct Bytes<'a>(Vec<Piece<'a>>);

struct Piece<'a> {
    start: i64,
    size: i64,
    value: Value<'a>,
    /// Made when first needed.
    words: Words<'a>,
}

/// The mask of bytes `from..to` of a word.
fn byte_mask(from: i64, to: i64) -> u64 {
    (1 << (8 * to)) - (1 << (8 * from))
}

impl<'a> Bytes<'a> {
    /// Scalars that follow each other from `start`, with their sizes.
    pub fn new(mut start: i64, values: impl IntoIterator<Item = (Value<'a>, i64)>) -> Self {
        let piece = |(value, size)| {
            start += size;
            Piece { start: start - size, size, value, words: Words::new() }
        };
        Self(values.into_iter().map(piece).collect())
    }

    /// The scalar that covers exactly these bytes.
    fn whole(&self, start: i64, size: i64) -> Option<Value<'a>> {
        let piece = &self.0[self.0.binary_search_by_key(&start, |piece| piece.start).ok()?];
        (piece.size == size).then_some(piece.value)
    }

    /// The word at `start`, in which the bytes outside `from..to` are zero.
    pub fn word(&mut self, builder: &Builder<'a>, start: i64, from: i64, to: i64) -> Value<'a> {
        let from = from.max(start);
        let to = to.min(start + 4);
        let mut result = builder.context().const_i32(0);
        let first = self.0.partition_point(|piece| piece.start + piece.size <= from);
        for piece in self.0[first..].iter_mut().take_while(|piece| piece.start < to && from < to) {
            if piece.words.is_empty() {
                piece.words = to_words(builder, piece.value);
            }
            for (source, &word) in (piece.start..).step_by(4).zip(&piece.words) {
                let size = piece.size.min(4);
                let low = from.max(source) - source;
                let high = to.min(source + size) - source;
                if low < high {
                    let kept = if high - low == size { word } else { builder.mask(word, byte_mask(low, high)) };
                    let direction = if source < start { Opcode::LShr } else { Opcode::Shl };
                    result =
                        builder.merge(result, builder.shift_by(direction, kept, 8 * source.abs_diff(start) as u32));
                }
            }
        }
        result
    }

    /// The bytes of a whole cell, as its type.
    pub fn scalar(&mut self, builder: &Builder<'a>, Cell { start, size, ty, .. }: Cell<'a>) -> Value<'a> {
        if let Some(value) = self.whole(start, size).filter(|value| value.ty().bits() == ty.bits()) {
            return builder.bitcast(value, ty);
        }
        let words: Words =
            (start..start + size).step_by(4).map(|word| self.word(builder, word, start, start + size)).collect();
        from_words(builder, &words, ty)
    }
}

impl<'a> Region<'a> {
    /// The cells that hold any of the bytes `from..to`.
    pub fn cells(&self, from: i64, to: i64) -> impl Iterator<Item = Cell<'a>> {
        let cell_at = move |position| (position < to).then(|| self.view.cell_at(self.layout, position));
        std::iter::successors(cell_at(from), move |cell| cell_at(cell.end()))
    }

    /// A type to step over so as to move by `bytes`, and its size. It is `preferred` if that can be.
    fn unit_for(&self, bytes: i64, preferred: Type<'a>) -> (Type<'a>, i64) {
        let nearby = self.cells(0, 16).map(|cell| cell.ty);
        let sized = std::iter::once(preferred).chain(nearby).map(|ty| (ty, self.layout.size_of(ty) as i64));
        sized
            .chain([(preferred.context().i32(), 4)])
            .find(|&(_, size)| bytes % size == 0)
            .unwrap_or((preferred.context().i8(), 1))
    }

    fn address_of(&self, builder: &Builder<'a>, cell: Cell<'a>) -> Value<'a> {
        let index = |bytes: i64, size: i64| builder.context().const_i32((bytes / size) as u32);
        if cell.start == 0 {
            return self.pointer;
        }
        // A pointer into the middle of a scalar was made from one that is not.
        if cell.start % cell.size != 0 {
            let mut address = scaled_address(self.pointer, self.layout);
            address.offset += cell.start;
            if address.offset % cell.size == 0 {
                return builder.element(cell.ty, address.base, builder.distance(&address, cell.size));
            }
        }
        let (unit, size) = self.unit_for(cell.start, cell.ty);
        builder.gep(unit, self.pointer, &[index(cell.start, size)])
    }

    /// The region that starts `count` times `period` bytes on, where the same types lie from `position`.
    pub fn advanced(self, builder: &Builder<'a>, count: Value<'a>, period: i64, position: i64) -> Self {
        let (unit, size) = self.unit_for(period, self.view.cell_at(self.layout, position).ty);
        let pointer = builder.gep(unit, self.pointer, &[builder.times(count, period / size)]);
        Self { pointer, alignment: self.alignment_at(period), ..self }
    }

    /// The region at `pointer`, which is `bytes` after this one's.
    pub fn moved_to(self, pointer: Value<'a>, bytes: i64) -> Self {
        Self {
            pointer,
            view: View { offset: self.view.offset + bytes, ..self.view },
            alignment: self.alignment_at(bytes),
            ..self
        }
    }

    fn alignment_at(&self, offset: i64) -> u32 {
        gcd(self.alignment.into(), offset.unsigned_abs()) as u32
    }

    fn finish(&self, access: Value<'a>, alignment: u32) -> Value<'a> {
        access.set_alignment(alignment);
        access.set_volatile(self.is_volatile);
        access
    }

    pub fn load(&self, builder: &Builder<'a>, cell: Cell<'a>) -> Value<'a> {
        self.finish(builder.load(cell.ty, self.address_of(builder, cell)), self.alignment_at(cell.start))
    }

    /// Needs an exact view, as does [`Region::write`].
    pub fn read(&self, builder: &Builder<'a>, from: i64, to: i64) -> Bytes<'a> {
        let start = self.view.cell_at(self.layout, from).start;
        Bytes::new(start, self.cells(from, to).map(|cell| (self.load(builder, cell), cell.size)))
    }

    /// Writes `from..to`, and leaves alone the other bytes of the scalars at its ends.
    pub fn write(&self, builder: &Builder<'a>, from: i64, to: i64, bytes: &mut Bytes<'a>) {
        for cell in self.cells(from, to) {
            let address = self.address_of(builder, cell);
            let value = if from <= cell.start && cell.end() <= to {
                bytes.scalar(builder, cell)
            } else {
                let old = self.finish(builder.load(cell.ty, address), self.alignment_at(cell.start));
                let mut words = to_words(builder, old);
                for (start, word) in (cell.start..).step_by(4).zip(&mut words) {
                    let replaced = byte_mask((from - start).clamp(0, 4), (to - start).clamp(0, 4));
                    let new = bytes.word(builder, start, from, to.min(cell.end()));
                    *word = builder.merge(builder.mask(*word, !replaced), new);
                }
                from_words(builder, &words, cell.ty)
            };
            self.finish(builder.store(value, address), self.alignment_at(cell.start));
        }
    }

    /// The byte at a position that is known only at run time, in the low bits of a word.
    pub fn read_byte(&self, builder: &Builder<'a>, position: Value<'a>) -> Value<'a> {
        let found = self.find_byte(builder, position);
        builder.mask(builder.lshr(found.word(builder), found.shift), 0xff)
    }

    /// `byte` is a word whose other bits are zero.
    pub fn write_byte(&self, builder: &Builder<'a>, position: Value<'a>, byte: Value<'a>) {
        let mut found = self.find_byte(builder, position);
        let hole = builder.not(builder.shl(byte.ty().const_int(0xff), found.shift));
        let new = builder.or(builder.and(found.word(builder), hole), builder.shl(byte, found.shift));
        for (word, &is_it) in found.words.iter_mut().zip(&found.is_in_word) {
            *word = builder.select(is_it, new, *word);
        }
        let store = builder.store(from_words(builder, &found.words, found.load.ty()), found.load.operand(0));
        self.finish(store, found.load.alignment());
    }

    fn find_byte(&self, builder: &Builder<'a>, position: Value<'a>) -> FoundByte<'a> {
        let word = position.ty();
        let period = self.layout.size_of(self.view.ty) as i64;
        let smallest = self.cells(0, period.min(256)).min_by_key(|cell| cell.size).expect("a view is not empty");
        let (unit, size) =
            if period % smallest.size == 0 { (smallest.ty, smallest.size) } else { (word.context().i8(), 1) };

        let address = self.pointer.address(self.layout);
        let mut base = self.pointer;
        let mut position = position;
        let mut alignment = self.alignment_at(size);
        if !self.view.is_exact || self.view.offset % size != 0 {
            (base, position) = (address.base, builder.sum(builder.distance(&address, 1), position));
            alignment = base.allocated_type().map_or(1, |_| gcd(base.alignment().max(1).into(), size as u64) as u32);
        }
        let index = builder.shift_by(Opcode::AShr, position, size.ilog2());
        let load = self.finish(builder.load(unit, builder.gep(unit, base, &[index])), alignment);
        let words = to_words(builder, load);
        let word_index = builder.mask(position, (size as u64 - 1) & !3);
        let is_in_word = (0..words.len() as u64)
            .map(|index| builder.icmp(IntPredicate::Eq, word_index, word.const_int(4 * index)))
            .collect();
        FoundByte { load, words, is_in_word, shift: builder.times(builder.mask(position, size.min(4) as u64 - 1), 8) }
    }
}

/// The scalar around a byte, and where in it the byte is.
struct FoundByte<'a> {
    load: Value<'a>,
    words: Words<'a>,
    is_in_word: Words<'a>,
    shift: Value<'a>,
}

impl<'a> FoundByte<'a> {
    fn word(&self, builder: &Builder<'a>) -> Value<'a> {
        let later = self.words.iter().zip(&self.is_in_word).skip(1);
        later.fold(self.words[0], |earlier, (&word, &is_it)| builder.select(is_it, word, earlier))
    }
}
