//! Sampling, and the sizes of resources.
//!
//! A sampled texture is a smooth function of all the operands. A wrong operand so changes the result, and a
//! difference in rounding changes it little.

use std::f64::consts::TAU;

use dxil::Op;
use dxil::program::ResourceKind;
use smallvec::smallvec;

use super::resources::{View, coordinate_count};
use super::{Cells, Machine};
use crate::code::Step;
use crate::value::{fraction, scramble};
use crate::{Cell, Scalar};

/// A number from 0 to 1 that varies smoothly with `arguments`, and more slowly where they are large.
pub(super) fn smooth(key: u64, arguments: &[f64]) -> f64 {
    let term = |(index, argument): (usize, &f64)| {
        let argument = if argument.is_finite() { argument.asinh() } else { 0.0 };
        argument * (0.5 + 2.0 * fraction(scramble((key, index))))
    };
    0.5 + 0.5 * (TAU * fraction(key) + arguments.iter().enumerate().map(term).sum::<f64>()).sin()
}

impl Machine<'_> {
    pub(super) fn texture_operation(&self, op: Op, step: &Step, operands: &[Cell]) -> Option<Cells> {
        let results = match op {
            Op::GetDimensions => self.handles.view(operands[0]).map(|view| self.dimensions(view, operands[1])),
            Op::Texture2DMSGetSamplePosition | Op::RenderTargetGetSamplePosition => {
                let sample = operands[operands.len() - 1];
                let axis = |axis| Scalar::Float.encode(fraction(self.inputs.random((sample.bits, axis))) - 0.5);
                Some((0..2).map(|index| Cell::derived(axis(index), &[sample])).collect())
            }
            _ if op == Op::CalculateLOD || op.operand_names().starts_with(&["srv", "sampler"]) => {
                self.sample(op, step, operands)
            }
            _ => return None,
        };
        Some(results.unwrap_or_else(|| smallvec![Cell::UNDEFINED; step.results.len()]))
    }

    /// `None` if a handle or a coordinate is undefined. Other operands that are undefined count as zero.
    fn sample(&self, op: Op, step: &Step, operands: &[Cell]) -> Option<Cells> {
        let texture = self.handles.view(operands[0])?;
        let sampler = self.handles.view(operands[1])?;
        let coordinates = if op == Op::CalculateLOD { 1 } else { coordinate_count(texture.properties.kind) };
        if !operands[2..2 + coordinates].iter().all(|cell| cell.is_defined()) {
            return None;
        }
        let number = |(cell, &slot): (&Cell, &usize)| self.code.types[slot].number(cell.bits & !cell.undefined);
        let arguments: Vec<f64> = operands.iter().zip(&step.operands).skip(2).map(number).collect();
        let channel = |(channel, slot): (usize, usize)| {
            let level = smooth(self.inputs.random((op, texture.register, sampler.register, channel)), &arguments);
            Cell::new(match self.code.types[slot] {
                _ if channel == 4 => 1,
                ty if ty.is_float() => self.rounding(step).round(ty, level),
                _ => (level * 16.0) as u64,
            })
        };
        Some(step.results.clone().enumerate().map(channel).collect())
    }

    fn dimensions(&self, View { register, properties }: View, level: Cell) -> Cells {
        let made_up = |axis: u32| 8 + self.inputs.random((register, axis)) % 57;
        if let Some(size) = self.inputs.sizes.get(&register) {
            let unit = if properties.kind == ResourceKind::StructuredBuffer { properties.size.max(1) } else { 1 };
            return smallvec![Cell::new(size / u64::from(unit)); 4];
        }
        let size = |axis| (made_up(axis) >> level.bits.min(8)).max(1);
        match properties.kind {
            ResourceKind::RawBuffer => smallvec![Cell::new(16 * made_up(0)); 4],
            _ => [size(0), size(1), size(2), 1 + made_up(3) % 4].into_iter().map(Cell::new).collect(),
        }
    }
}
