//! Operations on whole vectors, which a library may have, for shader models that have none.

use dxil::Op;

use super::{Lanes, Linker};
use crate::ffi::{self, Opcode};
use crate::ir::vocabulary::{Access, WIDEST_ACCESS};

const CHUNK: usize = WIDEST_ACCESS as usize;

impl<'a> Linker<'a> {
    /// Performs `op` on vectors of `length` times `element`, with scalar operations. A handle is already one lane.
    pub(super) fn on_scalars(
        &self,
        op: Op,
        element: ffi::Type<'a>,
        length: usize,
        operands: &[Lanes<'a>],
        access: Access,
    ) -> Lanes<'a> {
        let b = &self.b;
        let reduce = |opcode, lanes: &mut dyn Iterator<Item = ffi::Value<'a>>| {
            lanes.reduce(|sum, lane| b.binary(opcode, sum, lane)).into_iter().collect()
        };
        match op {
            Op::RawBufferVectorLoad | Op::RawBufferVectorStore => {
                self.access_in_chunks(op, element, length, operands, access)
            }
            Op::VectorReduceAnd => reduce(Opcode::And, &mut operands[0].iter().copied()),
            Op::VectorReduceOr => reduce(Opcode::Or, &mut operands[0].iter().copied()),
            Op::FDot => {
                let mut products = operands[0].iter().zip(&operands[1]).map(|(&x, &y)| b.binary(Opcode::FMul, x, y));
                reduce(Opcode::FAdd, &mut products)
            }
            _ => {
                let of_lane =
                    |lane: usize| operands.iter().map(|it| *it.get(lane).unwrap_or(&it[0])).collect::<Vec<_>>();
                let results = (0..length).map(|lane| self.on_values(op, element, &of_lane(lane)));
                if op == Op::WaveMatch { self.common_lanes(results) } else { results.collect() }
            }
        }
    }

    /// The four words of the lanes that are in each of the masks.
    fn common_lanes(&self, masks: impl Iterator<Item = ffi::Value<'a>>) -> Lanes<'a> {
        let words = masks.map(|mask| (0..4).map(|word| self.b.extract_value(mask, word)).collect::<Lanes>());
        words
            .reduce(|a, b| a.iter().zip(b).map(|(&x, y)| self.b.binary(Opcode::And, x, y)).collect())
            .unwrap_or_default()
    }

    /// A load gives its lanes and then its status.
    fn access_in_chunks(
        &self,
        op: Op,
        element: ffi::Type<'a>,
        length: usize,
        operands: &[Lanes<'a>],
        access: Access,
    ) -> Lanes<'a> {
        let b = &self.b;
        let context = self.llvm.context();
        let size = if self.min_precision { element.bits().max(32) / 8 } else { element.bits() / 8 };
        let mut lanes = Lanes::new();
        let mut status = None;
        for start in (0..length).step_by(CHUNK) {
            let count = CHUNK.min(length - start);
            let mut arguments = vec![operands[0][0], operands[1][0], operands[2][0]];
            let offset = if arguments[2].is_undef() { 1 } else { 2 };
            arguments[offset] = b.binary(Opcode::Add, arguments[offset], context.const_i32(start as u32 * size));
            if op == Op::RawBufferVectorStore {
                arguments.extend(
                    (start..start + CHUNK).map(|lane| operands[3].get(lane).copied().unwrap_or(element.undef())),
                );
            }
            arguments.extend([context.const_i8((1 << count) - 1), context.const_i32(size)]);
            if op == Op::RawBufferVectorStore {
                self.on_resource(Op::RawBufferStore, element, arguments, access);
            } else {
                let loaded = self.on_resource(Op::RawBufferLoad, element, arguments, access);
                lanes.extend((0..count as u32).map(|lane| b.extract_value(loaded, lane)));
                status = Some(b.extract_value(loaded, CHUNK as u32));
            }
        }
        lanes.extend(status);
        lanes
    }

    /// Calls an operation on no resource.
    pub(super) fn on_values(&self, op: Op, overload: ffi::Type<'a>, arguments: &[ffi::Value<'a>]) -> ffi::Value<'a> {
        if op.classifies_floats() && overload == self.llvm.context().f16() && !self.model.at_least(9) {
            return self.b.classify_half(op, arguments[0], self.min_precision);
        }
        self.b.dx(op, overload, arguments)
    }

    /// Calls an operation on a resource. Before shader model 6.2, raw buffers share the operations of typed ones.
    pub(super) fn on_resource(
        &self,
        op: Op,
        overload: ffi::Type<'a>,
        arguments: Vec<ffi::Value<'a>>,
        access: Access,
    ) -> ffi::Value<'a> {
        let op = match op {
            Op::RawBufferLoad if !self.model.at_least(2) => Op::BufferLoad,
            Op::RawBufferStore if !self.model.at_least(2) => Op::BufferStore,
            _ => op,
        };
        self.b.dx_load(op, overload, &arguments[..op.operands().len()], access)
    }
}
