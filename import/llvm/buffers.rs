//! Reads and writes the bytes of a buffer's element with DXIL's operations.

use std::cell::Cell;

use dxil::Op;
use dxil::program::{ResourceClass, ResourceKind};

use super::memory::{Memory, Offset, size_of};
use super::resources::Bound;
use super::{Importer, Lanes, Result};
use crate::ffi::{AtomicOp, Builder, Type, Value};
use crate::ir::opcodes::BUFFER_ATOMICS;
use crate::ir::storage::gcd;
use crate::ir::vocabulary::{Access, WIDEST_ACCESS};

const CHUNK: usize = WIDEST_ACCESS as usize;
/// The bytes in a row of a constant buffer.
pub(super) const ROW: i64 = 16;
/// The first shader model, 6.x, whose raw buffers carry 64-bit scalars.
const WIDE_ACCESSES: u8 = 3;

/// An element of a buffer. In a byte-address buffer the index counts bytes, and a constant buffer has one element.
pub(super) struct Element<'i, 'f, 'a> {
    importer: &'i Importer<'f, 'a>,
    b: &'i Builder<'a>,
    resource: Bound<'f, 'a>,
    index: Value<'a>,
    /// What the first load gave, whose last field is its status.
    first_load: Cell<Option<Value<'a>>>,
}

impl<'f, 'a> Importer<'f, 'a> {
    pub(super) fn element(&self, resource: Bound<'f, 'a>, index: Value<'a>) -> Element<'_, 'f, 'a> {
        Element { importer: self, b: &self.b, resource, index, first_load: Cell::new(None) }
    }

    pub(super) fn handle(&self, resource: Bound<'f, 'a>) -> Value<'a> {
        self.b.handle(resource.range.to_value(self.b.context()), resource.index)
    }
}

fn mask<'a>(b: &Builder<'a>, count: usize) -> Value<'a> {
    b.context().const_i8((1 << count) - 1)
}

impl<'a> Element<'_, '_, 'a> {
    /// Whether the memory that has been read is mapped.
    pub fn status(&self) -> Value<'a> {
        self.first_load.get().map_or(self.b.context().const_bool(true), |loaded| {
            self.b.dx_math(Op::CheckAccessFullyMapped, &[self.b.extract_value(loaded, WIDEST_ACCESS)])
        })
    }

    fn kind(&self) -> ResourceKind {
        self.resource.properties.kind
    }

    /// Calls an operation on the resource. It takes as many of `operands` as it has a place for.
    fn call(&self, op: Op, overload: Type<'a>, operands: &[Value<'a>]) -> Value<'a> {
        let is_writable = self.resource.properties.class == ResourceClass::Uav;
        let is_immutable = !is_writable && op != Op::CBufferLoadLegacy;
        let handle = self.importer.handle(self.resource);
        let operands: Vec<_> = [handle].iter().chain(operands).copied().take(op.operands().len()).collect();
        self.b.dx_load(op, overload, &operands, if is_immutable { Access::Immutable } else { Access::Writable })
    }

    fn load(&self, op: Op, word: Type<'a>, operands: &[Value<'a>], count: usize) -> Lanes<'a> {
        let loaded = self.call(op, word, operands);
        self.first_load.set(self.first_load.get().or(Some(loaded)));
        (0..count as u32).map(|lane| self.b.extract_value(loaded, lane)).collect()
    }

    /// The two operands that address a byte.
    fn coordinates(&self, offset: &Offset<'a>) -> [Value<'a>; 2] {
        let undef = self.index.ty().undef();
        match self.kind() {
            ResourceKind::StructuredBuffer => [self.index, offset.divided(self.b, 1)],
            ResourceKind::RawBuffer => [self.b.sum(self.index, offset.divided(self.b, 1)), undef],
            _ => [self.index, undef],
        }
    }

    /// The scalar in which this buffer's operations carry `scalar`.
    fn word_for(&self, scalar: Type<'a>) -> Type<'a> {
        let has_wide = self.kind() != ResourceKind::TypedBuffer && self.importer.source.model.at_least(WIDE_ACCESSES);
        if scalar.bits() == 64 && !has_wide { self.b.context().i32() } else { scalar }
    }

    /// Before shader model 6.2, raw buffers share the operations of typed ones.
    fn raw_or(&self, raw: Op, typed: Op) -> Op {
        if self.importer.source.model.at_least(raw.minor_model()) { raw } else { typed }
    }

    fn alignment(&self, offset: &Offset<'a>, word: Type<'a>) -> Result<Value<'a>> {
        let least = size_of(word).min(4);
        offset.require_multiple_of(least)?;
        let stride = u64::from(self.resource.properties.size);
        let known = if self.kind() == ResourceKind::RawBuffer { 1 } else { gcd(stride, offset.fixed.unsigned_abs()) };
        Ok(self.b.context().const_i32(gcd(known, size_of(word) as u64).max(least as u64) as u32))
    }

    fn read_raw(&self, offset: &Offset<'a>, scalar: Type<'a>, count: usize) -> Result<Lanes<'a>> {
        let word = self.word_for(scalar);
        let total = count * (scalar.bits() / word.bits()) as usize;
        let mut words = Lanes::new();
        for start in (0..total).step_by(CHUNK) {
            let length = CHUNK.min(total - start);
            let [first, second] = self.coordinates(&offset.plus(start as i64 * size_of(word)));
            let operands = [first, second, mask(self.b, length), self.alignment(offset, word)?];
            words.extend(self.load(self.raw_or(Op::RawBufferLoad, Op::BufferLoad), word, &operands, length));
        }
        self.importer.regroup(&words, scalar)
    }

    fn write_raw(&self, offset: &Offset<'a>, lanes: &[Value<'a>]) -> Result<()> {
        let word = self.word_for(lanes[0].ty());
        for (start, chunk) in (0..).step_by(CHUNK).zip(self.importer.regroup(lanes, word)?.chunks(CHUNK)) {
            let mut operands = self.coordinates(&offset.plus(start * size_of(word))).to_vec();
            operands.extend((0..CHUNK).map(|lane| chunk.get(lane).copied().unwrap_or(word.undef())));
            operands.extend([mask(self.b, chunk.len()), self.alignment(offset, word)?]);
            self.call(self.raw_or(Op::RawBufferStore, Op::BufferStore), word, &operands);
        }
        Ok(())
    }

    /// The scalar in which a typed buffer's operations carry its element, and how many of them.
    fn texel(&self) -> Result<(Type<'a>, usize)> {
        let word = self.word_for(self.importer.scalar_type(self.resource.element.scalar())?);
        Ok((word, (self.resource.element.bits() / word.bits()) as usize))
    }

    /// The whole element of a typed buffer, in pieces no wider than `scalar`, and the first piece at `offset`.
    fn texel_pieces(&self, offset: &Offset<'a>, scalar: Type<'a>) -> Result<(Lanes<'a>, Value<'a>)> {
        let (word, count) = self.texel()?;
        let words = self.load(Op::BufferLoad, word, &self.coordinates(offset), count);
        let piece = if scalar.bits() < word.bits() { scalar } else { word };
        offset.require_multiple_of(size_of(piece))?;
        Ok((self.importer.regroup(&words, piece)?, offset.divided(self.b, size_of(piece))))
    }

    fn position(&self, first: Value<'a>, distance: usize) -> Value<'a> {
        self.b.sum(first, self.b.context().const_i32(distance as u32))
    }

    fn read_typed(&self, offset: &Offset<'a>, scalar: Type<'a>, count: usize) -> Result<Lanes<'a>> {
        let (pieces, first) = self.texel_pieces(offset, scalar)?;
        let wanted = count * (scalar.bits() / pieces[0].ty().bits()) as usize;
        let picked: Lanes = (0..wanted).map(|it| self.importer.pick(&pieces, self.position(first, it))).collect();
        self.importer.regroup(&picked, scalar)
    }

    /// A typed buffer is written in whole elements. Where all is replaced, the load is left unused.
    fn write_typed(&self, offset: &Offset<'a>, lanes: &[Value<'a>]) -> Result<()> {
        let (mut pieces, first) = self.texel_pieces(offset, lanes[0].ty())?;
        for (distance, new) in self.importer.regroup(lanes, pieces[0].ty())?.into_iter().enumerate() {
            self.importer.replace(&mut pieces, self.position(first, distance), new);
        }
        let word = self.texel()?.0;
        let words = self.importer.regroup(&pieces, word)?;
        let mut operands = self.coordinates(offset).to_vec();
        // The validator wants all four components, whatever the format.
        operands.extend((0..CHUNK).map(|lane| *words.get(lane).unwrap_or(&words[0])));
        operands.push(mask(self.b, CHUNK));
        self.call(Op::BufferStore, word, &operands);
        Ok(())
    }

    fn read_constant(&self, offset: &Offset<'a>, scalar: Type<'a>) -> Result<Value<'a>> {
        let size = size_of(scalar);
        offset.require_multiple_of(size)?;
        let row = self.call(Op::CBufferLoadLegacy, scalar, &[offset.divided(self.b, ROW)]);
        let per_row = ROW / size;
        if offset.moves_by(ROW) {
            return Ok(self.b.extract_value(row, (offset.fixed.rem_euclid(ROW) / size) as u32));
        }
        let lanes: Lanes = (0..per_row as u32).map(|lane| self.b.extract_value(row, lane)).collect();
        Ok(self.importer.pick(&lanes, self.b.mask(offset.divided(self.b, size), per_row as u64 - 1)))
    }

    fn require_writable(&self) -> Result<()> {
        let is_writable = self.resource.properties.class == ResourceClass::Uav;
        if is_writable { Ok(()) } else { Err("this buffer is read-only".into()) }
    }
}

impl<'a> Memory<'a> for Element<'_, '_, 'a> {
    fn read(&self, offset: &Offset<'a>, scalar: Type<'a>, count: usize) -> Result<Lanes<'a>> {
        match self.kind() {
            ResourceKind::ConstantBuffer if !self.index.is_zero() => Err("a constant buffer has one element".into()),
            ResourceKind::ConstantBuffer => {
                (0..count as i64).map(|lane| self.read_constant(&offset.plus(lane * size_of(scalar)), scalar)).collect()
            }
            ResourceKind::TypedBuffer => self.read_typed(offset, scalar, count),
            _ => self.read_raw(offset, scalar, count),
        }
    }

    fn write(&self, offset: &Offset<'a>, lanes: &[Value<'a>]) -> Result<()> {
        self.require_writable()?;
        if self.kind() == ResourceKind::TypedBuffer {
            self.write_typed(offset, lanes)
        } else {
            self.write_raw(offset, lanes)
        }
    }

    fn update(&self, offset: &Offset<'a>, atomic: Value, operands: &[Value<'a>]) -> Result<Value<'a>> {
        self.require_writable()?;
        let ty = operands[0].ty();
        let element = self.resource.element;
        if self.kind() == ResourceKind::TypedBuffer && (!element.is_int() || element.bits() != ty.bits()) {
            return Err("an atomic operation on a typed buffer needs an element of its own type".into());
        }
        let [first, second] = self.coordinates(offset);
        let third = first.ty().undef();
        let (op, value) = match atomic.atomic_op() {
            None => {
                return Ok(self.call(Op::AtomicCompareExchange, ty, &[first, second, third, operands[0], operands[1]]));
            }
            Some(AtomicOp::Sub) => (AtomicOp::Add, self.b.neg(operands[0])),
            Some(op) => (op, operands[0]),
        };
        let code = BUFFER_ATOMICS.to_dxil(op).ok_or("DXIL has no such atomic operation on a buffer")?;
        Ok(self.call(Op::AtomicBinOp, ty, &[self.b.context().const_i32(code), first, second, third, value]))
    }
}
