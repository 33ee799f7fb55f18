//! What goes through a sampler: samples, gathers, levels of detail and sampler feedback.

use dxil::Op;
use hlsl::builtins::{Dimension, Gather, Level};
use hlsl::types::Scalar;

use super::call::{Call, one};
use super::object::Resource;
use crate::lower::builder::Builder;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::value::Parts;

/// The biases that Direct3D allows.
const BIAS_RANGE: (f64, f64) = (-16.0, 15.99);

/// Turns a method's arguments, from first to last, into the operands of an operation.
struct Arguments<'a> {
    b: &'a Builder<'a>,
    rest: std::vec::IntoIter<Parts<'a>>,
}

impl<'a> Arguments<'a> {
    /// The next argument as `count` floats, which are undefined where the call ends or the vector does.
    fn floats(&mut self, count: usize) -> Parts<'a> {
        self.b.padded(&self.rest.next().unwrap_or_default(), Scalar::F32, count)
    }

    fn handle(&mut self) -> Parts<'a> {
        one(self.b.handle(&self.rest.next().expect("the signature requires the resource")))
    }

    /// A texel offset as `count` operands. It is zero if the call leaves it out.
    fn offset(&mut self, dimension: Dimension, count: usize) -> Parts<'a> {
        let given = if dimension.is_cube() { None } else { self.rest.next() };
        let offset = given.unwrap_or_else(|| Parts::from_elem(self.b.i32(0), dimension.offsets() as usize));
        self.b.padded(&offset, Scalar::I32, count)
    }

    /// What chooses the level of detail.
    fn level(&mut self, level: Level) -> Parts<'a> {
        match level {
            Level::Implicit | Level::Zero => Parts::new(),
            Level::Explicit => self.floats(1),
            Level::Gradient => self.floats(3).into_iter().chain(self.floats(3)).collect(),
            Level::Bias => {
                let bias = self.floats(1)[0];
                one(bias
                    .as_float()
                    .map_or(bias, |known| bias.ty().const_float(known.clamp(BIAS_RANGE.0, BIAS_RANGE.1))))
            }
        }
    }

    /// The least level of detail, which only a computed level has.
    fn clamp(&mut self, level: Level) -> Parts<'a> {
        self.floats(usize::from(!matches!(level, Level::Explicit | Level::Zero)))
    }
}

fn dimension_of(texture: &Resource) -> Dimension {
    texture.object.kind.dimension().expect("only textures are sampled")
}

pub fn sample<'a>(
    cx: &mut FunctionBuilder<'a>,
    call: &Call<'_, 'a>,
    texture: &Resource<'a>,
    inputs: Vec<Parts<'a>>,
    level: Level,
    compares: bool,
) -> Result<Parts<'a>> {
    let op = match (level, compares) {
        (Level::Implicit, false) => Op::Sample,
        (Level::Bias, false) => Op::SampleBias,
        (Level::Gradient, false) => Op::SampleGrad,
        (Level::Explicit, false) => Op::SampleLevel,
        (Level::Implicit, true) => Op::SampleCmp,
        (Level::Bias, true) => Op::SampleCmpBias,
        (Level::Gradient, true) => Op::SampleCmpGrad,
        (Level::Explicit, true) => Op::SampleCmpLevel,
        (Level::Zero, _) => Op::SampleCmpLevelZero,
    };
    let b = cx.b;
    let shape = cx.shape_of(call.result);
    let mut arguments = Arguments { b, rest: inputs.into_iter() };
    let sampler = arguments.handle();
    let position = arguments.floats(4);
    let reference = if compares { arguments.floats(1) } else { Parts::new() };
    let detail = arguments.level(level);
    let offset = arguments.offset(dimension_of(texture), 3);
    let operands = [sampler, position, offset, reference, detail, arguments.clamp(level)].concat();
    let sampled = texture.call(b, op, b.ty(shape.scalar), &operands);
    call.set_status(cx, &[sampled])?;
    Ok(b.members(sampled, shape.count()))
}

pub fn gather<'a>(
    cx: &mut FunctionBuilder<'a>,
    call: &Call<'_, 'a>,
    texture: &Resource<'a>,
    inputs: Vec<Parts<'a>>,
    kind: Gather,
) -> Result<Parts<'a>> {
    let b = cx.b;
    let scalar = cx.scalar_of(call.result);
    let mut arguments = Arguments { b, rest: inputs.into_iter() };
    let sampler = arguments.handle();
    let position = arguments.floats(4);
    let (op, selection) = match kind {
        Gather::Channel(channel) => (Op::TextureGather, vec![b.i32(channel.into())]),
        Gather::Compare(channel) => (Op::TextureGatherCmp, vec![b.i32(channel.into()), arguments.floats(1)[0]]),
        Gather::Raw => (Op::TextureGatherRaw, vec![]),
    };
    // With an offset for each texel, each comes from a gather of its own.
    let gathers: Parts = (0..arguments.rest.len().max(1))
        .map(|_| [&sampler[..], &position, &arguments.offset(dimension_of(texture), 2), &selection].concat())
        .map(|operands| texture.call(b, op, b.memory_ty(scalar), &operands))
        .collect();
    call.set_status(cx, &gathers)?;
    Ok((0..4).zip(gathers.iter().cycle()).map(|(texel, &from)| b.to_value(b.extract(from, texel), scalar)).collect())
}

pub fn level_of_detail<'a>(b: &Builder<'a>, texture: &Resource<'a>, inputs: &[Parts<'a>], clamped: bool) -> Parts<'a> {
    let operands = [&[b.handle(&inputs[0])], &b.padded(&inputs[1], Scalar::F32, 3)[..], &[b.bool(clamped)]].concat();
    one(texture.call(b, Op::CalculateLOD, b.ty(Scalar::F32), &operands))
}

pub fn write_feedback<'a>(
    b: &'a Builder<'a>,
    feedback: &Resource<'a>,
    inputs: Vec<Parts<'a>>,
    level: Level,
) -> Parts<'a> {
    let op = match level {
        Level::Implicit => Op::WriteSamplerFeedback,
        Level::Bias => Op::WriteSamplerFeedbackBias,
        Level::Gradient => Op::WriteSamplerFeedbackGrad,
        Level::Explicit | Level::Zero => Op::WriteSamplerFeedbackLevel,
    };
    let mut arguments = Arguments { b, rest: inputs.into_iter() };
    let operands =
        [arguments.handle(), arguments.handle(), arguments.floats(4), arguments.level(level), arguments.clamp(level)];
    feedback.call(b, op, b.context.void(), &operands.concat());
    Parts::new()
}
