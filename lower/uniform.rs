//! What the host supplies: the members of constant and texture buffers, and the resources among globals.

use dxil::Op;
use hlsl::Span;
use hlsl::builtins::ObjectKind;
use hlsl::hir::{BinaryOp, BufferId, GlobalId, GlobalKind};
use hlsl::interface::resources::RangeSource;
use hlsl::layout::{Packing, ROW_SIZE, scalar_size};
use hlsl::types::{Scalar, Type, TypeId};
use smallvec::{SmallVec, smallvec};

use super::builder::Builder;
use super::error::{Error, Result};
use super::function_builder::FunctionBuilder;
use super::intrinsics::join_words;
use super::place::{Access, Place, Step, Storage};
use super::value::{Index, Parts};
use crate::ffi::Value;

/// A global that the host supplies, which may mix data and resources.
struct Uniform<'a> {
    global: GlobalId,
    /// The global's type, or the `T` of its `ConstantBuffer<T>`.
    ty: TypeId,
    data: Option<Rows<'a>>,
}

/// Data in the 16-byte rows of a buffer.
struct Rows<'a> {
    resource: Parts<'a>,
    is_texture_buffer: bool,
    ty: TypeId,
    offset: u32,
}

impl<'a> FunctionBuilder<'a> {
    pub fn uniform(&mut self, global: GlobalId, buffer: Option<BufferId>, first_use: Span) -> Place<'a> {
        let ty = self.program[global].ty;
        let data = buffer.and_then(|buffer| {
            let position = self.program[buffer].members.binary_search(&global).ok()?;
            let range = self.shared.ranges.number(RangeSource::Buffer(buffer), None, first_use);
            let offset = self.layouts.members(self.program, buffer).offsets[position];
            let resource = smallvec![range.to_value(self.b.context), self.b.i32(0)];
            Some(Rows { resource, is_texture_buffer: self.program[buffer].is_texture_buffer, ty, offset })
        });
        Place::in_storage(Uniform { global, ty, data }, ty)
    }

    /// The `T` in a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    pub fn buffer_contents(&mut self, buffer: &Place<'a>) -> Result<Place<'a>> {
        let Type::Object(hlsl::types::Object { kind, element: Some(ty), .. }) = self.types.get(buffer.ty) else {
            return Err(Error::unplaced("this has no members"));
        };
        let rows =
            Rows { resource: self.load(buffer)?, is_texture_buffer: kind == ObjectKind::TextureBuffer, ty, offset: 0 };
        Ok(match buffer.storage().and_then(Storage::uniform).filter(|_| buffer.path.is_empty()) {
            Some(global) => Place::in_storage(Uniform { global, ty, data: Some(rows) }, ty),
            None => Place::in_storage(rows, ty),
        })
    }

    /// The number of the range that `steps` lead to, after the constant steps in `path`.
    fn range_number(
        &mut self,
        global: GlobalId,
        path: &mut Vec<u32>,
        steps: &[(TypeId, Step<'a>)],
        ty: TypeId,
    ) -> Value<'a> {
        let b = self.b;
        let Some((&(outer, step), rest)) = steps.split_first() else {
            let span = self.program[global].span;
            return self
                .shared
                .ranges
                .number(RangeSource::Global { global, path: path.clone() }, Some(ty), span)
                .to_value(b.context);
        };
        let length = self.member_count(outer).unwrap_or(1);
        let through = |i| {
            path.push(i);
            let number = self.range_number(global, path, rest, ty);
            path.pop();
            number
        };
        match step {
            Step::Field(field) => Index::from(field).choose(b, length, through),
            Step::Element(index) => index.choose(b, length, through),
        }
    }
}

pub fn is_in_constant_buffer(place: &Place) -> bool {
    place.storage().is_some_and(Storage::is_in_constant_buffer)
}

impl<'a> Storage<'a> for Uniform<'a> {
    fn is_in_constant_buffer(&self) -> bool {
        true
    }

    fn uniform(&self) -> Option<GlobalId> {
        Some(self.global)
    }

    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        if !matches!(cx.types.get(access.ty), Type::Object(_)) {
            return match &self.data {
                Some(rows) => rows.load(cx, access),
                None => Err(Error::unplaced("this global lies in no buffer, so it has no value")),
            };
        }
        // An array of resources is one range, but DXC binds each element apart in a struct or a `cbuffer`.
        let steps: SmallVec<[_; 4]> = access.steps(cx.types, self.ty).collect();
        let in_block = matches!(cx.program[self.global].kind, GlobalKind::Uniform(Some(BufferId(1..))));
        let is_split = in_block || steps.iter().any(|(_, step)| matches!(step, Step::Field(_)));
        let bounded = steps.iter().take_while(|(outer, _)| !matches!(cx.types.get(*outer), Type::Array(_, None)));
        let (apart, arrays) = steps.split_at(if is_split { bounded.count() } else { 0 });
        if arrays.iter().any(|(_, step)| matches!(step, Step::Field(_))) {
            return Err(Error::unplaced("an unbounded array of structs cannot hold resources"));
        }
        let indexed = apart.iter().filter(|(_, step)| matches!(step, Step::Element(index) if index.dynamic.is_some()));
        let lengths = indexed.map(|&(array, _)| u64::from(cx.member_count(array).unwrap_or(1)));
        cx.check_choice(lengths.fold(1, u64::saturating_mul))?;
        let mut index = Index::default();
        for &(array, step) in arrays {
            if let (Type::Array(_, length), Step::Element(element)) = (cx.types.get(array), step) {
                index = index.times(cx.b, length.unwrap_or(0)).plus(cx.b, element);
            }
        }
        let ty = arrays.first().map_or(access.ty, |&(array, _)| array);
        Ok(smallvec![cx.range_number(self.global, &mut vec![], apart, ty), index.value(cx.b)])
    }

    fn is_read_only(&self) -> bool {
        true
    }

    fn indexes_lanes(&self) -> bool {
        true
    }
}

impl<'a> Storage<'a> for Rows<'a> {
    fn is_in_constant_buffer(&self) -> bool {
        true
    }

    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        if matches!(cx.types.get(access.ty), Type::Object(_)) {
            return Err(Error::unplaced(
                "a resource inside a `ConstantBuffer` or `TextureBuffer` can only be reached through the buffer's global",
            ));
        }
        let b = cx.b;
        let types = cx.types;
        let shape = cx.shape_of(access.ty);
        let mut row = Index::default();
        let mut bytes = self.offset;
        for (outer, step) in access.steps(types, self.ty) {
            match (step, types.get(outer)) {
                (Step::Element(index), Type::Array(element, _)) => {
                    row = row.plus(b, index.times(b, cx.layouts.stride(types, element, Packing::Rows) / ROW_SIZE));
                }
                (Step::Field(field), _) => {
                    bytes += cx.layouts.fields(types, outer, Packing::Rows).offsets[field as usize]
                }
                (Step::Element(_), _) => unreachable!("an element of something that is no array"),
            }
        }
        let strides = cx.strides(access.ty, Packing::Rows);
        let mut reader =
            Reader { b, handle: b.handle(&self.resource), rows: self, scalar: shape.scalar, loaded: SmallVec::new() };
        let values = access.lanes.iter().map(|lane| {
            // An axis that moves by whole rows is part of the address; within a row, values are selected.
            let mut row = row;
            let [down, across] = [(lane.row, strides[0]), (lane.column, strides[1])].map(|(index, stride)| {
                if stride % ROW_SIZE != 0 {
                    return index;
                }
                row = row.plus(b, index.times(b, stride / ROW_SIZE));
                Index::default()
            });
            down.choose(b, shape.rows, |i| {
                across.choose(b, shape.columns, |j| reader.scalar(row, bytes + i * strides[0] + j * strides[1]))
            })
        });
        Ok(values.collect())
    }

    fn is_read_only(&self) -> bool {
        true
    }

    fn indexes_lanes(&self) -> bool {
        true
    }
}

/// Takes scalars of one type out of rows, loading each row once.
struct Reader<'r, 'a> {
    b: &'r Builder<'a>,
    handle: Value<'a>,
    rows: &'r Rows<'a>,
    scalar: Scalar,
    loaded: SmallVec<[(Index<'a>, Value<'a>); 4]>,
}

impl<'a> Reader<'_, 'a> {
    fn scalar(&mut self, row: Index<'a>, bytes: u32) -> Value<'a> {
        let b = self.b;
        let scalar = self.scalar;
        let row = self.row(row.plus(b, bytes / ROW_SIZE));
        let within = bytes % ROW_SIZE;
        if !self.rows.is_texture_buffer {
            return b.to_value(b.extract(row, within / scalar_size(scalar)), scalar);
        }
        let word = b.extract(row, within / 4);
        match scalar_size(scalar) {
            8 => join_words(b, scalar, word, b.extract(row, within / 4 + 1)),
            2 => {
                let lowered = b.binary(BinaryOp::ShiftRight, Scalar::U32, word, b.i32(within % 4 * 8));
                b.bitcast(b.convert(lowered, Scalar::U32, Scalar::U16), scalar)
            }
            _ if scalar.is_float() => b.convert(b.bitcast(word, Scalar::F32), Scalar::F32, scalar),
            _ => b.convert(word, Scalar::U32, scalar),
        }
    }

    fn row(&mut self, row: Index<'a>) -> Value<'a> {
        if let Some(&(_, value)) = self.loaded.iter().find(|(loaded, _)| *loaded == row) {
            return value;
        }
        let b = self.b;
        let value = if self.rows.is_texture_buffer {
            let word = b.ty(Scalar::U32);
            b.dx(Op::BufferLoad, word, &[self.handle, row.value(b), word.undef()])
        } else {
            b.dx(Op::CBufferLoadLegacy, b.memory_ty(self.scalar), &[self.handle, row.value(b)])
        };
        if row.dynamic.is_some() {
            value.set_indexed_variable(self.rows.offset);
        }
        self.loaded.push((row, value));
        value
    }
}
