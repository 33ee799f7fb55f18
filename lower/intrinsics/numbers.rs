//! Arithmetic on scalars of one type, in which the expansions are written.

use dxil::Op;
use hlsl::hir::{BinaryOp, Literal};
use hlsl::types::{Scalar, ScalarClass};
use smallvec::SmallVec;

use crate::ffi::Value;
use crate::ir::vocabulary::fold_operation;
use crate::lower::builder::Builder;

#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    pub b: &'a Builder<'a>,
    pub scalar: Scalar,
}

impl<'a> Numbers<'a> {
    pub fn constant(self, value: f64) -> Value<'a> {
        self.b.literal(self.scalar, Literal::Float(value))
    }

    pub fn add(self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.b.add(self.scalar, left, right)
    }

    pub fn sub(self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.b.sub(self.scalar, left, right)
    }

    pub fn mul(self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.b.mul(self.scalar, left, right)
    }

    pub fn div(self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.b.binary(BinaryOp::Divide, self.scalar, left, right)
    }

    pub fn scale(self, value: Value<'a>, factor: f64) -> Value<'a> {
        self.mul(value, self.constant(factor))
    }

    pub fn negate(self, value: Value<'a>) -> Value<'a> {
        self.b.negate(self.scalar, value)
    }

    pub fn less(self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.b.binary(BinaryOp::Less, self.scalar, left, right)
    }

    pub fn against_zero(self, op: BinaryOp, value: Value<'a>) -> Value<'a> {
        self.b.binary(op, self.scalar, value, value.ty().zero())
    }

    pub fn is_negative(self, value: Value<'a>) -> Value<'a> {
        self.against_zero(BinaryOp::Less, value)
    }

    pub fn min(self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.op(self.by_class(Op::FMin, Op::IMin, Op::UMin), &[left, right])
    }

    pub fn max(self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        self.op(self.by_class(Op::FMax, Op::IMax, Op::UMax), &[left, right])
    }

    pub fn clamp(self, value: Value<'a>, low: Value<'a>, high: Value<'a>) -> Value<'a> {
        self.min(self.max(value, low), high)
    }

    pub fn mad(self, left: Value<'a>, right: Value<'a>, addend: Value<'a>) -> Value<'a> {
        self.op(self.by_class(Op::FMad, Op::IMad, Op::UMad), &[left, right, addend])
    }

    pub fn by_class<T>(self, float: T, signed: T, unsigned: T) -> T {
        match self.scalar.class() {
            ScalarClass::Float => float,
            ScalarClass::Signed => signed,
            ScalarClass::Unsigned | ScalarClass::Bool => unsigned,
        }
    }

    /// An operation that is overloaded on these numbers.
    pub fn op(self, op: Op, operands: &[Value<'a>]) -> Value<'a> {
        let b = self.b;
        let operands = &self.b.broadcast(SmallVec::<[Value; 8]>::from_slice(operands));
        if self.scalar != Scalar::LiteralFloat {
            return b.llvm.dx_math(op, operands);
        }
        // A literal is a double, which most operations refuse, so one that does not fold becomes a float.
        fold_operation(op, operands[0].ty(), operands).unwrap_or_else(|| {
            let narrowed: Vec<_> = operands.iter().map(|&x| b.convert(x, self.scalar, Scalar::F32)).collect();
            let result = b.llvm.dx_math(op, &narrowed);
            if result.ty().scalar().is_float() { b.convert(result, Scalar::F32, self.scalar) } else { result }
        })
    }
}
