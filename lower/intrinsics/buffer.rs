//! Structured and byte-address buffers.

use dxil::Op;
use hlsl::builtins::{BufferOp, ObjectKind};
use hlsl::layout::{Packing, scalar_size};
use hlsl::types::{Orientation, Scalar, Type, TypeId};
use smallvec::SmallVec;

use super::call::Call;
use super::geometry;
use super::object::Resource;
use super::words::{Words, mask};
use crate::ffi::Value;
use crate::ir::vocabulary::WIDEST_ACCESS;
use crate::lower::builder::Builder;
use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::{Access, Place, ResourceAddress, Step, Storage};
use crate::lower::value::{Index, Parts};

pub fn lower<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>, op: BufferOp) -> Result<Place<'a>> {
    let b = cx.b;
    let resource = Resource::of(cx, call)?;
    let count = |by: i8| resource.call(b, Op::BufferUpdateCounter, b.context.void(), &[b.i8(by as u8)]);
    let position = match op {
        BufferOp::IncrementCounter => return Ok(call.returns([count(1)])),
        BufferOp::DecrementCounter => return Ok(call.returns([count(-1)])),
        BufferOp::Append => count(1),
        BufferOp::Consume => count(-1),
        BufferOp::Element | BufferOp::Load | BufferOp::Store => cx.load(&call.arguments[0])?[0],
    };
    if let (BufferOp::Store | BufferOp::Append, Some(source)) = (op, call.arguments.last()) {
        let ty = resource.object.element.unwrap_or_else(|| call.hir.arguments[1].ty);
        cx.copy(&Place::in_storage(Bytes::at(resource, position, ty), ty), source)?;
        return Ok(call.returns([]));
    }
    let ty = resource.object.element.unwrap_or(call.result);
    let bytes = Bytes::at(resource, position, ty);
    if call.has_outputs() {
        let first = bytes.load_start(cx);
        call.set_status(cx, &[first])?;
    }
    let place = Place::in_storage(bytes, ty);
    if op == BufferOp::Load && matches!(cx.types.get(ty), Type::Matrix { orientation: Orientation::ColumnMajor, .. }) {
        // DXC's `Load` reads a matrix that is in no struct row by row, whatever its orientation, and hosts write it so.
        return Ok(call.returns(geometry::transpose(&cx.load(&place)?, cx.shape_of(ty))));
    }
    Ok(if op == BufferOp::Element { place } else { Place::of(cx.read(&place)?, ty) })
}

/// An element of a structured buffer, or a value somewhere in a byte-address buffer.
pub struct Bytes<'a> {
    pub resource: Resource<'a>,
    /// The index in a structured buffer.
    element: Option<Value<'a>>,
    start: Index<'a>,
    ty: TypeId,
}

impl<'a> Bytes<'a> {
    pub fn at(resource: Resource<'a>, position: Value<'a>, ty: TypeId) -> Self {
        match resource.object.kind {
            ObjectKind::ByteAddressBuffer(_) => Self { resource, element: None, start: position.into(), ty },
            _ => Self { resource, element: Some(position), start: Index::default(), ty },
        }
    }

    /// The two operands that address a byte.
    pub fn coordinates(&self, b: &Builder<'a>, offset: Index<'a>) -> [Value<'a>; 2] {
        match self.element {
            Some(element) => [element, offset.value(b)],
            None => [offset.value(b), b.context.i32().undef()],
        }
    }

    /// The offset of the first lane of an access.
    pub fn offset_of_first(&self, cx: &FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Index<'a> {
        self.offset(cx, access).plus(cx.b, access.lanes[0].offset(cx.b, cx.strides(access.ty, Packing::Natural)))
    }

    /// The offset of the number, vector or matrix that an access goes to.
    fn offset(&self, cx: &FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Index<'a> {
        let b = cx.b;
        let types = cx.types;
        access.steps(types, self.ty).fold(self.start, |offset, (outer, step)| match (step, types.get(outer)) {
            (Step::Element(index), Type::Array(element, _)) => {
                offset.plus(b, index.times(b, cx.layouts.stride(types, element, Packing::Natural)))
            }
            (Step::Field(field), _) => {
                offset.plus(b, cx.layouts.fields(types, outer, Packing::Natural).offsets[field as usize])
            }
            (Step::Element(_), _) => unreachable!("an element of something that is no array"),
        })
    }

    /// The load that reading all of the value starts with.
    fn load_start(&self, cx: &FunctionBuilder<'a>) -> Value<'a> {
        let mut ty = cx.types.without_arrays(self.ty);
        while let Some(first) = cx.types.fields(ty).first() {
            ty = cx.types.without_arrays(first.ty);
        }
        let (scalar, count) = cx.types.numeric(ty).unwrap_or((Scalar::U32, 1));
        let words = Words::raw(cx, scalar);
        if cx.can_be_whole(ty) {
            return self.load_vector(cx.b, words, self.start, count);
        }
        self.load_words(cx, words, self.start, (count * words.per_value()).min(WIDEST_ACCESS))
    }

    fn alignment(&self, words: Words) -> u32 {
        if self.element.is_some() { words.size() } else { words.size().min(4) }
    }

    fn load_words(&self, cx: &FunctionBuilder<'a>, words: Words, offset: Index<'a>, count: u32) -> Value<'a> {
        let b = cx.b;
        let ty = cx.b.ty(words.word);
        let [first, second] = self.coordinates(b, offset);
        if !cx.model.at_least(Op::RawBufferLoad.minor_model()) {
            return self.resource.load(b, Op::BufferLoad, ty, &[first, second]);
        }
        self.resource.load(b, Op::RawBufferLoad, ty, &[first, second, mask(b, count), b.i32(self.alignment(words))])
    }

    fn store_words(&self, cx: &FunctionBuilder<'a>, words: Words, offset: Index<'a>, values: &[Value<'a>]) {
        let b = cx.b;
        let mut operands = SmallVec::<[Value; 8]>::from_slice(&self.coordinates(b, offset));
        operands.extend(b.padded(values, words.word, WIDEST_ACCESS as usize));
        operands.push(mask(b, values.len() as u32));
        let is_raw = cx.model.at_least(Op::RawBufferStore.minor_model());
        operands.extend(is_raw.then(|| b.i32(self.alignment(words))));
        self.resource.call(b, if is_raw { Op::RawBufferStore } else { Op::BufferStore }, b.ty(words.word), &operands);
    }

    fn load_vector(&self, b: &Builder<'a>, words: Words, offset: Index<'a>, count: u32) -> Value<'a> {
        let ([first, second], ty) = (self.coordinates(b, offset), b.ty(words.word).vector(count));
        self.resource.load(b, Op::RawBufferVectorLoad, ty, &[first, second, b.i32(self.alignment(words))])
    }

    fn store_vector(&self, b: &Builder<'a>, words: Words, offset: Index<'a>, vector: Value<'a>) {
        let [first, second] = self.coordinates(b, offset);
        let vector = words.of(b, vector)[0];
        let operands = [first, second, vector, b.i32(self.alignment(words))];
        self.resource.call(b, Op::RawBufferVectorStore, vector.ty(), &operands);
    }
}

impl<'a> Storage<'a> for Bytes<'a> {
    fn atomic_operands(
        &self,
        cx: &mut FunctionBuilder<'a>,
        access: &Access<'_, 'a>,
    ) -> Result<Option<ResourceAddress<'a>>> {
        let offset = self.offset_of_first(cx, access);
        Ok(Some(self.resource.address(cx.b.padded(&self.coordinates(cx.b, offset), Scalar::U32, 3))))
    }

    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        let b = cx.b;
        let shape = cx.shape_of(access.ty);
        let strides = cx.strides(access.ty, Packing::Natural);
        let words = Words::raw(cx, shape.scalar);
        let start = self.offset(cx, access);
        if cx.is_whole(access) {
            let loaded = self.load_vector(b, words, start, shape.count());
            return Ok(b.llvm.lanes(words.value(b, loaded, 0)).into());
        }
        let size = shape.count() * scalar_size(shape.scalar);
        let chunk_size = WIDEST_ACCESS * words.size();
        // Whole chunks are loaded, so that the optimiser can merge the loads for different components.
        let mut chunks: SmallVec<[(u32, Value); 4]> = SmallVec::new();
        let values = access.lanes.iter().map(|lane| {
            let offset = lane.offset(b, strides);
            let Some(offset) = offset.as_fixed() else {
                return words.value(b, self.load_words(cx, words, start.plus(b, offset), words.per_value()), 0);
            };
            let base = offset - offset % chunk_size;
            let within = offset % chunk_size;
            let known = chunks.iter().rfind(|chunk| chunk.0 == base).map(|chunk| chunk.1);
            let chunk = known.unwrap_or_else(|| {
                let chunk =
                    self.load_words(cx, words, start.plus(b, base), (size - base).min(chunk_size) / words.size());
                chunks.push((base, chunk));
                chunk
            });
            words.value(b, chunk, within / scalar_size(shape.scalar))
        });
        Ok(values.collect())
    }

    fn store(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Result<()> {
        if self.resource.is_read_only() {
            return Err(Error::unplaced("this buffer is read-only and cannot be assigned"));
        }
        let b = cx.b;
        let scalar = cx.scalar_of(access.ty);
        let strides = cx.strides(access.ty, Packing::Natural);
        let words = Words::raw(cx, scalar);
        let start = self.offset(cx, access);
        if let Some(vector) = cx.stored_vector(access, values) {
            self.store_vector(b, words, start, vector);
            return Ok(());
        }
        let mut placed: Vec<_> = access.lanes.iter().map(|lane| lane.offset(b, strides)).zip(values).collect();
        placed.sort_by_key(|(offset, _)| offset.fixed);
        let adjoin =
            |(left, _): &(Index<'a>, _), (right, _): &(Index<'a>, _)| left.plus(b, scalar_size(scalar)) == *right;
        let per_store = (WIDEST_ACCESS / words.per_value()) as usize;
        for run in placed.chunk_by(adjoin).flat_map(|run| run.chunks(per_store)) {
            let stored: Parts = run.iter().flat_map(|&(_, &value)| words.of(b, value)).collect();
            self.store_words(cx, words, start.plus(b, run[0].0), &stored);
        }
        Ok(())
    }

    fn is_read_only(&self) -> bool {
        self.resource.is_read_only()
    }

    fn indexes_lanes(&self) -> bool {
        true
    }
}
