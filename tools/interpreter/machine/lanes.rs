//! Operations that look at other lanes: those of waves and quads, and derivatives.

use dxil::Op;
use dxil::ir::{AtomicOp, BinaryOp};
use smallvec::smallvec;

use super::{Cells, Machine, Mask, Wave, lanes_of};
use crate::arithmetic::{self, Rounding};
use crate::code::Step;
use crate::{Cell, Scalar};

/// What one lane sees of an operation.
struct View<'a> {
    wave: &'a Wave,
    step: &'a Step,
    lane: usize,
    /// The lanes that execute it, helpers included.
    active: Mask,
}

impl View<'_> {
    fn own(&self, operand: usize) -> Cell {
        self.wave.get(self.step.operands[operand], self.lane)
    }

    /// The first operand as another lane has it.
    fn value_in(&self, lane: u64) -> Cell {
        let is_active = lane < Mask::BITS.into() && self.active >> lane & 1 != 0;
        if is_active { self.wave.get(self.step.operands[0], lane as usize) } else { Cell::UNDEFINED }
    }

    fn values(&self, lanes: Mask) -> impl Iterator<Item = Cell> {
        lanes_of(lanes).map(|lane| self.value_in(lane as u64))
    }

    /// A result that depends on the first operand of all of `lanes`.
    fn derived(&self, bits: impl Into<u64>, lanes: Mask) -> Cell {
        Cell { bits: bits.into(), undefined: if self.values(lanes).all(Cell::is_defined) { 0 } else { u64::MAX } }
    }

    fn lanes_where(&self, lanes: Mask, test: impl Fn(Cell) -> bool) -> Mask {
        lanes_of(lanes).filter(|&lane| test(self.value_in(lane as u64))).fold(0, |mask, lane| mask | 1 << lane)
    }

    /// The lanes in which every operand is as in this one. The components of a vector are an operand each.
    fn lanes_alike(&self, lanes: Mask) -> Mask {
        let bits = |lane| self.step.operands.iter().map(move |&slot| self.wave.get(slot, lane).bits);
        lanes_of(lanes).filter(|&lane| bits(lane).eq(bits(self.lane))).fold(0, |mask, lane| mask | 1 << lane)
    }

    /// The lanes that operands 1 to 4 name.
    fn partition(&self) -> Mask {
        (1..5).rev().fold(0, |mask, operand| mask << 32 | Mask::from(self.own(operand).word()))
    }

    fn fold(&self, lanes: Mask, op: BinaryOp) -> Cell {
        let ty = self.step.ty;
        let identity = match op {
            BinaryOp::Mul => ty.encode(1.0),
            BinaryOp::And => ty.mask(),
            _ => 0,
        };
        let combine = |a, b| arithmetic::binary(op, ty, a, b, Rounding::EXACT).truncated(ty);
        self.values(lanes).reduce(combine).unwrap_or(Cell::new(identity))
    }

    fn extreme(&self, lanes: Mask, is_max: bool, is_unsigned: bool) -> Cell {
        let ty = self.step.ty;
        let combine = |a: Cell, b: Cell| match (ty, is_max, is_unsigned) {
            (Scalar::Int(_), false, false) => arithmetic::atomic(AtomicOp::Min, ty, a, b),
            (Scalar::Int(_), true, false) => arithmetic::atomic(AtomicOp::Max, ty, a, b),
            (Scalar::Int(_), false, true) => arithmetic::atomic(AtomicOp::UMin, ty, a, b),
            (Scalar::Int(_), true, true) => arithmetic::atomic(AtomicOp::UMax, ty, a, b),
            _ => {
                let pick = if is_max { f64::max } else { f64::min };
                Cell::derived(ty.encode(pick(ty.number(a.bits), ty.number(b.bits))), &[a, b])
            }
        };
        self.values(lanes).reduce(combine).unwrap_or(Cell::UNDEFINED)
    }

    fn quad_operation(&self, op: Op, rounding: Rounding) -> Option<Cell> {
        let lane = self.lane as u64;
        let quad = self.lane as u64 & !3;
        let difference = |from: u64, step: u64| {
            arithmetic::binary(BinaryOp::Sub, self.step.ty, self.value_in(from + step), self.value_in(from), rounding)
        };
        Some(match op {
            Op::DerivCoarseX => difference(quad, 1),
            Op::DerivCoarseY => difference(quad, 2),
            Op::DerivFineX => difference(lane & !1, 1),
            Op::DerivFineY => difference(lane & !2, 2),
            Op::QuadReadLaneAt => self.value_in(quad + (self.own(1).bits & 3)),
            Op::QuadOp => self.value_in(lane ^ (self.own(1).bits + 1)),
            Op::QuadVote => self.fold(0xf << quad, if self.own(1).is_true() { BinaryOp::And } else { BinaryOp::Or }),
            _ => return None,
        })
    }

    /// `members` are the active lanes that are not helpers.
    fn wave_operation(&self, op: Op, members: Mask) -> Cells {
        use BinaryOp::{Add, And, Mul, Or, Xor};
        let before = members & ((1 << self.lane) - 1);
        let words = |mask: Mask| (0..4).map(|word| self.derived((mask >> (32 * word)) as u32, members)).collect();
        let count = |lanes| self.derived(self.lanes_where(lanes, Cell::is_true).count_ones(), lanes);

        let chosen = |operand: usize, ops: &[BinaryOp]| ops[self.own(operand).bits as usize % ops.len()];
        smallvec![match op {
            Op::WaveIsFirstLane => Cell::new(before == 0),
            Op::WaveAnyTrue => self.fold(members, Or),
            Op::WaveAllTrue => self.fold(members, And),
            Op::WaveActiveAllEqual => self.derived(self.lanes_alike(members) == members, members),
            Op::WaveActiveBallot => return words(self.lanes_where(members, Cell::is_true)),
            Op::WaveMatch => return words(self.lanes_alike(members)),
            Op::WaveReadLaneAt if self.own(1).is_defined() => self.value_in(self.own(1).bits),
            Op::WaveReadLaneFirst => self.value_in(members.trailing_zeros().into()),
            Op::WaveActiveOp if self.own(1).bits < 2 => self.fold(members, chosen(1, &[Add, Mul])),
            Op::WaveActiveOp => self.extreme(members, self.own(1).is_true(), self.own(2).is_true()),
            Op::WaveActiveBit => self.fold(members, chosen(1, &[And, Or, Xor])),
            Op::WavePrefixOp => self.fold(before, chosen(1, &[Add, Mul])),
            Op::WaveMultiPrefixOp => self.fold(before & self.partition(), chosen(5, &[Add, And, Or, Xor, Mul])),
            Op::WaveAllBitCount => count(members),
            Op::WavePrefixBitCount => count(before),
            Op::WaveMultiPrefixBitCount => count(before & self.partition()),
            _ => Cell::UNDEFINED,
        }]
    }
}

impl Machine<'_> {
    pub(super) fn across_lanes(&self, op: Op, step: &Step, wave: &mut Wave, active: Mask) {
        let members = lanes_of(active).filter(|&lane| !wave.threads[lane].is_helper);
        let members: Mask = members.fold(0, |mask, lane| mask | 1 << lane);
        let is_uniform = members == active && (op.name().starts_with("WaveActive") || op == Op::WaveReadLaneFirst);
        let mut results = Cells::new();
        for lane in lanes_of(active) {
            let view = View { wave, step, lane, active };
            results = match (op, view.quad_operation(op, self.rounding(step))) {
                (_, Some(result)) => smallvec![result],
                (Op::WaveGetLaneIndex, _) => smallvec![Cell::new(lane as u64)],
                (Op::WaveGetLaneCount, _) => smallvec![Cell::new(self.wave_size as u64)],
                _ if is_uniform && !results.is_empty() => results,
                // A helper counts itself, so that a loop which waits for its turn comes to an end.
                _ => view.wave_operation(op, members | 1 << lane),
            };
            self.set_results(wave, lane, step, &results);
        }
    }
}
