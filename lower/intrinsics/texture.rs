//! The texels of textures and typed buffers, and the sizes of resources.

use dxil::Op;
use hlsl::builtins::{Dimension, ObjectKind, TextureOp};
use hlsl::interface::Misuse;
use hlsl::layout::Packing;
use hlsl::types::Scalar;

use super::call::Call;
use super::object::Resource;
use super::sample;
use super::words::{Words, mask};
use crate::ffi::Value;
use crate::lower::builder::Builder;
use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::{Access, Place, ResourceAddress, Storage};
use crate::lower::value::Parts;

/// The channels of a texel. A store must write them all.
const CHANNELS: u32 = 4;

pub fn lower<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>, op: TextureOp) -> Result<Place<'a>> {
    let b = cx.b;
    let resource = Resource::of(cx, call)?;
    let inputs = call.inputs(cx)?;
    let texel = |resource: Resource<'a>, position: &Parts<'a>, level| {
        let element = resource.element();
        Place::in_storage(Texel { resource, position: position.clone(), level, offset: Parts::new() }, element)
    };
    let parts = match op {
        TextureOp::Texel => return Ok(texel(resource, &inputs[0], b.i32(0))),
        TextureOp::TexelAt => return Ok(texel(resource, &inputs[1], inputs[0][0])),
        TextureOp::Load => load(cx, call, resource, inputs)?,
        TextureOp::Dimensions => {
            let sizes = dimensions(cx, &resource, inputs.first().map(|level| level[0]));
            call.set_outputs(cx, sizes)?;
            Parts::new()
        }
        TextureOp::SamplePosition => {
            b.members(resource.call(b, Op::Texture2DMSGetSamplePosition, b.context.void(), &inputs[0]), 2)
        }
        TextureOp::LevelOfDetail { clamped } => sample::level_of_detail(b, &resource, &inputs, clamped),
        TextureOp::Sample(level) => sample::sample(cx, call, &resource, inputs, level, false)?,
        TextureOp::SampleCompare(level) => sample::sample(cx, call, &resource, inputs, level, true)?,
        TextureOp::WriteFeedback(level) => sample::write_feedback(b, &resource, inputs, level),
        TextureOp::Gather(kind) => sample::gather(cx, call, &resource, inputs, kind)?,
    };
    Ok(call.returns(parts))
}

fn load<'a>(
    cx: &mut FunctionBuilder<'a>,
    call: &Call<'_, 'a>,
    resource: Resource<'a>,
    inputs: Vec<Parts<'a>>,
) -> Result<Parts<'a>> {
    let b = cx.b;
    let mut inputs = inputs.into_iter();
    let mut position = inputs.next().unwrap_or_default();
    let level = match resource.object.kind.dimension() {
        Some(dimension) if dimension.is_multisample() => inputs.next().map(|sample| sample[0]),
        Some(_) if resource.is_read_only() => position.pop(),
        _ => None,
    };
    let texel =
        Texel { resource, position, level: level.unwrap_or(b.i32(0)), offset: inputs.next().unwrap_or_default() };
    let shape = cx.shape_of(call.result);
    let (words, loaded) = texel.fetch(b, shape.scalar);
    call.set_status(cx, &[loaded])?;
    Ok((0..shape.count()).map(|channel| words.value(b, loaded, channel)).collect())
}

/// The extents, and then the stride or the number of levels or samples.
fn dimensions<'a>(cx: &FunctionBuilder<'a>, resource: &Resource<'a>, level: Option<Value<'a>>) -> Parts<'a> {
    /// The member of the operation's result that counts levels or samples.
    const COUNT: u32 = 3;
    let b = cx.b;
    let dimension = resource.object.kind.dimension();
    let has_levels = dimension.is_some_and(|dimension| !dimension.is_multisample());
    let level = level.unwrap_or_else(|| if has_levels { b.i32(0) } else { b.context.i32().undef() });
    let sizes = resource.call(b, Op::GetDimensions, b.context.void(), &[level]);
    let mut values = b.members(sizes, dimension.map_or(1, Dimension::extents));
    values.extend(match resource.object.kind {
        ObjectKind::Texture(..) => Some(b.extract(sizes, COUNT)),
        _ => resource.object.element.map(|element| b.i32(cx.layouts.stride(cx.types, element, Packing::Natural))),
    });
    values
}

/// One element of a texture or a typed buffer.
pub struct Texel<'a> {
    pub resource: Resource<'a>,
    position: Parts<'a>,
    /// The mip level or the sample.
    level: Value<'a>,
    offset: Parts<'a>,
}

impl<'a> Texel<'a> {
    /// The three operands that address it.
    pub fn coordinates(&self, b: &Builder<'a>) -> Parts<'a> {
        b.padded(&self.position, Scalar::U32, 3)
    }

    fn fetch(&self, b: &Builder<'a>, scalar: Scalar) -> (Words, Value<'a>) {
        let words = Words::loaded(scalar);
        let coordinates = self.coordinates(b);
        let Some(dimension) = self.resource.object.kind.dimension() else {
            return (words, self.resource.load(b, Op::BufferLoad, b.ty(words.word), &coordinates[..2]));
        };
        let has_level = dimension.is_multisample() || self.resource.is_read_only();
        let level = if has_level { self.level } else { b.context.i32().undef() };
        let operands = [&[level], &coordinates[..], &b.padded(&self.offset, Scalar::I32, 3)].concat();
        (words, self.resource.load(b, Op::TextureLoad, b.ty(words.word), &operands))
    }

    fn store_whole(&self, b: &Builder<'a>, scalar: Scalar, values: &[Value<'a>]) {
        let words = Words::typed(scalar);
        let mut operands = self.coordinates(b);
        let op = match self.resource.object.kind.dimension() {
            Some(dimension) if dimension.is_multisample() => Op::TextureStoreSample,
            Some(_) => Op::TextureStore,
            None => {
                operands.pop();
                Op::BufferStore
            }
        };
        // The channels that the element lacks repeat its first value.
        let stored: Parts = values.iter().flat_map(|&value| words.of(b, value)).collect();
        let filler = stored[..words.per_value() as usize].iter().cycle();
        operands.extend(stored.iter().chain(filler).copied().take(CHANNELS as usize));
        operands.push(mask(b, CHANNELS));
        operands.extend((op == Op::TextureStoreSample).then_some(self.level));
        self.resource.call(b, op, b.ty(words.word), &operands);
    }
}

impl<'a> Storage<'a> for Texel<'a> {
    fn atomic_operands(
        &self,
        cx: &mut FunctionBuilder<'a>,
        access: &Access<'_, 'a>,
    ) -> Result<Option<ResourceAddress<'a>>> {
        if cx.shape_of(access.ty).count() > 1 {
            return Err(Error::unplaced(Misuse::AtomicOnChannel));
        }
        Ok(Some(self.resource.address(self.coordinates(cx.b))))
    }

    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        let (words, loaded) = self.fetch(cx.b, cx.scalar_of(access.ty));
        Ok(access.lanes.iter().map(|lane| words.value(cx.b, loaded, lane.column.fixed)).collect())
    }

    fn store(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Result<()> {
        if self.resource.is_read_only() {
            return Err(Error::unplaced("this resource is read-only and cannot be assigned"));
        }
        let b = cx.b;
        let shape = cx.shape_of(access.ty);
        let mut old = None;
        let channel = |channel| match access.lanes.iter().position(|lane| lane.column.fixed == channel) {
            Some(assigned) => values[assigned],
            None => {
                let (words, loaded) = *old.get_or_insert_with(|| self.fetch(b, shape.scalar));
                words.value(b, loaded, channel)
            }
        };
        self.store_whole(b, shape.scalar, &(0..shape.count()).map(channel).collect::<Parts>());
        Ok(())
    }

    fn is_read_only(&self) -> bool {
        self.resource.is_read_only()
    }
}
