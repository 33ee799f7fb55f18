//! Takes types and values apart into scalars, and regroups the bits of scalars.

use dxil::Op;
use smallvec::smallvec;

use super::{Importer, Lanes, Result};
use crate::ffi::{IntPredicate, Opcode, Type, TypeKind, Value};
use crate::ir::vocabulary::has_overload;

/// How many scalars a value of the type has.
pub(super) fn scalar_count(ty: Type) -> usize {
    match ty.kind() {
        TypeKind::Void => 0,
        TypeKind::Vector(element, _) | TypeKind::Array(element, _) => {
            scalar_count(element) * ty.member_count() as usize
        }
        TypeKind::Struct => ty.members().map(scalar_count).sum(),
        _ => 1,
    }
}

impl<'f, 'a> Importer<'f, 'a> {
    pub(super) fn scalar_type(&self, ty: Type<'f>) -> Result<Type<'a>> {
        let context = self.module.context();
        self.has_16_bits.set(self.has_16_bits.get() || ty.bits() == 16);
        match ty.kind() {
            TypeKind::Int(bits @ (1 | 16 | 32 | 64)) => Ok(context.int(bits)),
            TypeKind::Float(16) => Ok(context.f16()),
            TypeKind::Float(32) => Ok(context.f32()),
            TypeKind::Float(_) => Ok(context.f64()),
            TypeKind::Pointer(_) => Err("DXIL cannot keep a pointer in memory or pass it on".into()),
            _ => Err(format!("DXIL has no `{ty}` here")),
        }
    }

    pub(super) fn lane_types(&self, ty: Type<'f>) -> Result<Vec<Type<'a>>> {
        match ty.kind() {
            TypeKind::Void => Ok(Vec::new()),
            TypeKind::Vector(..) | TypeKind::Array(..) | TypeKind::Struct => {
                Ok(ty.members().map(|member| self.lane_types(member)).collect::<Result<Vec<_>>>()?.concat())
            }
            _ => Ok(vec![self.scalar_type(ty)?]),
        }
    }

    /// `undef` and `poison` are zero.
    pub(super) fn lanes(&self, value: Value<'f>) -> Result<Lanes<'a>> {
        if let Some(known) = self.values.get(&value) {
            return Ok(known.clone());
        }
        let types = self.lane_types(value.ty())?;
        if value.is_undef() || value.is_zero() {
            return Ok(types.into_iter().map(Type::zero).collect());
        }
        if let Some(bits) = value.as_bits() {
            return Ok(smallvec![types[0].const_bits(bits)]);
        }
        let mut lanes = Lanes::new();
        for index in 0..value.ty().member_count().max(1) as u32 {
            lanes.extend(self.lanes(value.member(index).ok_or_else(|| format!("DXIL cannot express `{value}`"))?)?);
        }
        Ok(lanes)
    }

    pub(super) fn scalar(&self, value: Value<'f>) -> Result<Value<'a>> {
        match self.lanes(value)?[..] {
            [scalar] => Ok(scalar),
            _ => Err(format!("`{value}` must be a scalar")),
        }
    }

    /// Calls an operation, if it has this overload and takes such operands.
    pub(super) fn operation(&self, op: Op, overload: Type<'a>, operands: &[Value<'a>]) -> Result<Value<'a>> {
        let context = self.module.context();
        let overload = if op.overloads().is_empty() { context.void() } else { overload };
        let wanted = || op.operands().iter().map(|&slot| context.slot_type(slot, overload));
        if (overload.is_void() || has_overload(op, overload)) && wanted().eq(operands.iter().map(|it| it.ty())) {
            Ok(self.b.dx(op, overload, operands))
        } else {
            Err(format!("DXIL's `{}` does not take these types", op.name()))
        }
    }

    /// The same for one that is overloaded on its first operand.
    pub(super) fn math(&self, op: Op, operands: &[Value<'a>]) -> Result<Value<'a>> {
        self.operation(op, operands.first().map_or(self.module.context().i32(), |first| first.ty()), operands)
    }

    pub(super) fn is_index(&self, index: Value<'a>, lane: usize) -> Value<'a> {
        let index = if index.ty().bits() < 32 { self.b.resize(index, self.b.context().i32(), false) } else { index };
        self.b.icmp(IntPredicate::Eq, index, index.ty().const_int(lane as u64))
    }

    /// The lane at an index that may be known only at run time. One out of range gives the first.
    pub(super) fn pick(&self, lanes: &[Value<'a>], index: Value<'a>) -> Value<'a> {
        if let Some(index) = index.as_int() {
            return *lanes.get(index as usize).unwrap_or(&lanes[0]);
        }
        (1..lanes.len()).fold(lanes[0], |other, lane| self.b.select(self.is_index(index, lane), lanes[lane], other))
    }

    pub(super) fn replace(&self, lanes: &mut [Value<'a>], index: Value<'a>, new: Value<'a>) {
        for (lane, old) in lanes.iter_mut().enumerate() {
            *old = self.b.select(self.is_index(index, lane), new, *old);
        }
    }

    /// The same bits as scalars of type `to`. A double is made of words, and so needs no 64-bit integer.
    pub(super) fn regroup(&self, lanes: &[Value<'a>], to: Type<'a>) -> Result<Lanes<'a>> {
        let from = lanes[0].ty();
        if from.bits() == to.bits() {
            return Ok(lanes.iter().map(|&lane| self.b.bitcast(lane, to)).collect());
        }
        let is_whole = (from.bits() as usize * lanes.len()).is_multiple_of(to.bits() as usize);
        if from.bits() == 1 || to.bits() == 1 || !is_whole {
            return Err(format!("`{from}` cannot be read as `{to}` here"));
        }
        let halved: Lanes = if from.bits() > to.bits() {
            lanes.iter().flat_map(|&lane| self.halves(lane)).collect()
        } else {
            lanes.chunks(2).map(|pair| self.joined(pair[0], pair[1], to)).collect()
        };
        self.regroup(&halved, to)
    }

    pub(super) fn halves(&self, value: Value<'a>) -> [Value<'a>; 2] {
        let b = &self.b;
        let bits = value.ty().bits();
        if value.ty() == b.context().f64() {
            let words = b.dx_math(Op::SplitDouble, &[value]);
            return [0, 1].map(|word| b.extract_value(words, word));
        }
        let whole = b.bitcast(value, b.context().int(bits));
        [0, bits / 2].map(|start| b.resize(b.shift_by(Opcode::LShr, whole, start), b.context().int(bits / 2), false))
    }

    /// A scalar of twice the width, on the way to `goal`.
    fn joined(&self, low: Value<'a>, high: Value<'a>, goal: Type<'a>) -> Value<'a> {
        let b = &self.b;
        let bits = low.ty().bits();
        let halves = [low, high].map(|half| b.bitcast(half, b.context().int(bits)));
        if bits == 32 && goal.is_float() {
            return b.dx(Op::MakeDouble, goal, &halves);
        }
        let [low, high] = halves.map(|half| b.resize(half, b.context().int(2 * bits), false));
        b.merge(low, b.shift_by(Opcode::Shl, high, bits))
    }
}
