//! The `Process…TessFactors` functions, which round factors as the hull shader's partitioning will.

use dxil::Op;
use dxil::program::TessellatorPartitioning as Partitioning;
use hlsl::builtins::{Inside, PatchDomain};
use hlsl::types::Scalar;

use super::call::Call;
use super::numbers::Numbers;
use crate::ffi::Value;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::value::Parts;

/// Below this inside factor, odd partitioning would leave a patch with no interior.
const LEAST_ODD_INTERIOR: f64 = 3.0;

#[derive(Clone, Copy)]
struct Tessellator<'a> {
    n: Numbers<'a>,
    partitioning: Partitioning,
}

impl<'a> Tessellator<'a> {
    fn of(cx: &FunctionBuilder<'a>) -> Self {
        let partitioning = cx.shader.as_ref().and_then(|shader| shader.partitioning());
        Self {
            n: Numbers { b: cx.b, scalar: Scalar::F32 },
            partitioning: partitioning.expect("the rules allow this only in a hull shader"),
        }
    }

    fn clamp(self, factor: Value<'a>) -> Value<'a> {
        let (low, high) = match self.partitioning {
            Partitioning::FractionalOdd => (1.0, 63.0),
            Partitioning::FractionalEven => (2.0, 64.0),
            _ => (1.0, 64.0),
        };
        self.n.clamp(factor, self.n.constant(low), self.n.constant(high))
    }

    fn round_up(self, factor: Value<'a>) -> Value<'a> {
        const MANTISSA: u32 = 0x007f_ffff;
        let b = self.n.b;
        match self.partitioning {
            Partitioning::Integer => self.n.op(Op::Round_pi, &[factor]),
            Partitioning::Pow2 => {
                let carried = b.add(Scalar::U32, b.bitcast(factor, Scalar::U32), b.i32(MANTISSA));
                b.bitcast(b.and(carried, b.i32(!MANTISSA)), Scalar::F32)
            }
            _ => factor,
        }
    }

    fn combine(self, edges: &[Value<'a>], how: Inside) -> Value<'a> {
        let n = self.n;
        let with = |combine: fn(Numbers<'a>, Value<'a>, Value<'a>) -> Value<'a>| {
            edges[1..].iter().fold(edges[0], |all, &edge| combine(n, all, edge))
        };
        match how {
            Inside::Min => with(Numbers::min),
            Inside::Max => with(Numbers::max),
            Inside::Average => n.scale(with(Numbers::add), 1.0 / edges.len() as f64),
        }
    }

    /// The unrounded inside factor of the axis that these edges lie along.
    fn inside(self, edges: &[Value<'a>], scale: Value<'a>, how: Inside) -> Value<'a> {
        let n = self.n;
        let factor = self.clamp(n.mul(self.combine(edges, how), n.op(Op::Saturate, &[scale])));
        if self.partitioning != Partitioning::FractionalOdd {
            return factor;
        }
        let unscaled = self.clamp(self.combine(edges, if how == Inside::Max { how } else { Inside::Average }));
        self.raise_small(factor, unscaled)
    }

    /// Replaces a factor that leaves no interior by `other`, as far as that is needed.
    fn raise_small(self, factor: Value<'a>, other: Value<'a>) -> Value<'a> {
        let n = self.n;
        let least = self.n.constant(LEAST_ODD_INTERIOR);
        n.b.select(n.less(factor, least), n.min(other, least), factor)
    }
}

pub fn patch_factors<'a>(
    cx: &mut FunctionBuilder<'a>,
    call: &Call<'_, 'a>,
    domain: PatchDomain,
    how: Inside,
) -> Result<()> {
    let tessellator = Tessellator::of(cx);
    let inputs = call.inputs(cx)?;
    let n = tessellator.n;
    let edges = &inputs[0];
    let scales = &inputs[1];
    let positive: Parts = edges.iter().map(|&edge| n.max(edge, n.constant(1.0))).collect();
    let axes = positive.chunks(edges.len() / scales.len()).zip(scales);
    let mut inside: Parts = axes.map(|(edges, &scale)| tessellator.inside(edges, scale, how)).collect();
    match domain {
        PatchDomain::Quad => inside.push(inside[0]),
        PatchDomain::Quad2D if tessellator.partitioning == Partitioning::FractionalOdd => {
            let larger = n.max(inside[0], inside[1]);
            inside = inside.into_iter().map(|factor| tessellator.raise_small(factor, larger)).collect();
        }
        _ => {}
    }
    let clamped = edges.iter().map(|&edge| tessellator.clamp(edge)).chain(inside.iter().copied());
    call.set_outputs(cx, clamped.map(|factor| tessellator.round_up(factor)).chain(inside.iter().copied()))
}

pub fn isoline_factors<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<()> {
    let tessellator = Tessellator::of(cx);
    let factors = call.inputs(cx)?.concat();
    call.set_outputs(cx, factors.into_iter().map(|factor| tessellator.round_up(tessellator.clamp(factor))))
}
