//! Literals, and how an expression of a literal type takes a real one from its context.

use super::Checker;
use crate::ast::{FloatSuffix, IntLiteral};
use crate::constant::Values;
use crate::constant::arithmetic::{self, cast, range, wide};
use crate::hir::{ExprId, ExprKind, Literal};
use crate::types::{Scalar, Shape, Type, TypeId};
use crate::{Span, Version};

impl Checker<'_> {
    pub(super) fn literal(&mut self, value: Literal, scalar: Scalar, span: Span) -> ExprId {
        let ty = self.program.types.scalar_type(scalar);
        self.node(ExprKind::Literal(value), ty, span)
    }

    pub(super) fn int_literal(&mut self, literal: IntLiteral, span: Span) -> ExprId {
        use Scalar::{I32, I64, LiteralInt, U32, U64};
        let IntLiteral { value, is_decimal, is_unsigned, longs } = literal;
        let scalar = match (longs, is_unsigned) {
            // As in C: the first type that holds the value. A decimal without `u` is never unsigned.
            _ if self.options.version >= Version::V202x => {
                let is_allowed =
                    |scalar: Scalar| if scalar.is_signed() { !is_unsigned } else { is_unsigned || !is_decimal };
                let mut types = [I32, U32, I64, U64].into_iter().skip(if longs > 0 { 2 } else { 0 });
                types.find(|&scalar| is_allowed(scalar) && range(scalar).contains(&value.into())).unwrap_or(U64)
            }
            (0, false) => LiteralInt,
            (2, false) => I64,
            (2, true) => U64,
            // A single `l` means 32 bits, as it does on Windows.
            (_, false) if is_decimal => I32,
            _ => U32,
        };
        self.literal(cast(Literal::Int(value as i64), U64, scalar), scalar, span)
    }

    pub(super) fn float_literal(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExprId {
        let conforms = self.options.version >= Version::V202x;
        let scalar = match suffix {
            FloatSuffix::None if !conforms => Scalar::LiteralFloat,
            FloatSuffix::Half if self.options.native_16_bit_types => Scalar::F16,
            FloatSuffix::Half if conforms => Scalar::Half,
            FloatSuffix::Double => Scalar::F64,
            _ => Scalar::F32,
        };
        self.literal(cast(Literal::Float(value), Scalar::F64, scalar), scalar, span)
    }

    /// A string literal as an array of its bytes and a final zero, which is how shaders print text.
    /// Any other expression stays as it is.
    pub(super) fn spelled_out(&mut self, expr: ExprId) -> ExprId {
        let ExprKind::String(text) = self.program[expr].kind.clone() else { return expr };
        let span = self.span_of(expr);
        let code = self.program.types.scalar_type(Scalar::U32);
        let codes = text.bytes().chain([0]).map(|byte| self.literal(Literal::Int(byte.into()), Scalar::U32, span));
        let codes: Box<[ExprId]> = codes.collect();
        let ty = self.intern(Type::Array(code, Some(codes.len() as u32)));
        self.node(ExprKind::List(codes), ty, span)
    }

    /// An expression for these values of a numeric type.
    pub(super) fn constant(&mut self, values: &Values, ty: TypeId, span: Span) -> ExprId {
        let Some((scalar, _)) = self.numeric(ty).filter(|_| values.len() > 1) else {
            return self.node(ExprKind::Literal(values[0]), ty, span);
        };
        let items = values.iter().map(|&value| self.literal(value, scalar, span)).collect();
        self.node(ExprKind::List(items), ty, span)
    }

    /// Gives an expression of a literal type the type that it has where no context asks for one.
    pub(super) fn settled(&mut self, expr: ExprId) -> ExprId {
        match self.numeric(self.type_of(expr)) {
            Some((scalar, _)) if scalar.is_literal() => self.settle(expr, self.working_scalar(expr, Scalar::Bool)),
            _ => expr,
        }
    }

    /// Converts the elements of a numeric expression to `target`.
    ///
    /// A literal type computes in 64 bits, but only what is constant does so here. The rest takes the width of
    /// its context, so that `c ? 1.0 : 2.0` needs no hardware for doubles.
    pub(super) fn settle(&mut self, expr: ExprId, target: Scalar) -> ExprId {
        let Some((from, shape)) = self.numeric(self.type_of(expr)) else { return expr };
        let span = self.span_of(expr);
        let ty = self.program.types.numeric_type(target, shape);
        if !from.is_literal() || matches!(self.program[expr].kind, ExprKind::Literal(_)) {
            return self.coerce(expr, ty);
        }
        if let Some(values) = self.constants().value(expr) {
            return self.constant(&values.into_iter().map(|value| cast(value, from, target)).collect(), ty, span);
        }
        let kind = match self.program[expr].kind.clone() {
            ExprKind::Conditional(test, yes, no) => {
                ExprKind::Conditional(test, self.settle(yes, target), self.settle(no, target))
            }
            ExprKind::Select(test, yes, no) => {
                ExprKind::Select(test, self.settle(yes, target), self.settle(no, target))
            }
            ExprKind::Comma(first, second) => ExprKind::Comma(first, self.settle(second, target)),
            ExprKind::Swizzle(base, positions) => ExprKind::Swizzle(self.settle(base, target), positions),
            ExprKind::Index(base, index) => ExprKind::Index(self.settle(base, target), index),
            ExprKind::Convert(operand) => ExprKind::Convert(self.settle(operand, target)),
            _ => {
                let computed = self.compute_in(expr, self.working_scalar(expr, target), shape);
                return self.coerce(computed, ty);
            }
        };
        self.node(kind, ty, span)
    }

    /// An operator or intrinsic of a literal type, done in `scalar` instead.
    fn compute_in(&mut self, expr: ExprId, scalar: Scalar, shape: Shape) -> ExprId {
        let kind = match self.program[expr].kind.clone() {
            ExprKind::Unary(op, operand) => ExprKind::Unary(op, self.settle(operand, scalar)),
            ExprKind::Binary(op, left, right) => {
                ExprKind::Binary(op, self.settle(left, scalar), self.settle(right, scalar))
            }
            ExprKind::Intrinsic(mut call) => {
                for argument in &mut call.arguments {
                    if self.numeric(argument.ty).is_some_and(|(element, _)| element.is_literal()) {
                        argument.value = self.settle(argument.value, scalar);
                        argument.ty = self.type_of(argument.value);
                    }
                }
                ExprKind::Intrinsic(call)
            }
            _ => ExprKind::Convert(expr),
        };
        let ty = self.program.types.numeric_type(scalar, shape);
        self.node(kind, ty, self.span_of(expr))
    }

    /// The narrowest real type in which a literal expression gives the value that `target` needs. `bool` needs nothing.
    pub(super) fn working_scalar(&self, expr: ExprId, target: Scalar) -> Scalar {
        if self.numeric(self.type_of(expr)).is_some_and(|(scalar, _)| scalar.is_float()) {
            // Few intrinsics exist for doubles.
            let is_intrinsic = matches!(self.program[expr].kind, ExprKind::Intrinsic(_));
            let lacks_operation = is_intrinsic && target == Scalar::F64;
            return if target.is_float() && !lacks_operation { target } else { Scalar::F32 };
        }
        let needs_64_bits = target.is_integer() && target.bits() == 64;
        let mut narrow = [Scalar::I32, Scalar::U32].into_iter();
        narrow.find(|&scalar| !needs_64_bits && self.literals_fit(expr, scalar)).unwrap_or(Scalar::I64)
    }

    fn literals_fit(&self, expr: ExprId, scalar: Scalar) -> bool {
        let fits = |expr| self.literals_fit(expr, scalar);
        match self.program[expr].kind {
            ExprKind::Literal(value) => range(scalar).contains(&wide(value, Scalar::I64)),
            ExprKind::Conditional(_, a, b) | ExprKind::Select(_, a, b) | ExprKind::Binary(_, a, b) => {
                fits(b) && fits(a)
            }
            ExprKind::Unary(_, inner)
            | ExprKind::Convert(inner)
            | ExprKind::Swizzle(inner, _)
            | ExprKind::Index(inner, _)
            | ExprKind::Comma(_, inner) => fits(inner),
            ExprKind::Intrinsic(ref call) => call.arguments.iter().all(|argument| fits(argument.value)),
            _ => true,
        }
    }

    /// An operator's node, or its value if the operands are literals.
    pub(super) fn folded(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        let operand = |id: ExprId| match self.program[id].kind {
            ExprKind::Literal(value) => Some((value, self.numeric(self.type_of(id))?.0)),
            _ => None,
        };
        let value = match kind {
            ExprKind::Unary(op, inner) => operand(inner).map(|(value, scalar)| arithmetic::unary(op, value, scalar)),
            ExprKind::Binary(op, left, right) => {
                operand(left).zip(operand(right)).and_then(|((a, scalar), (b, _))| arithmetic::binary(op, a, b, scalar))
            }
            ExprKind::Swizzle(base, _) => operand(base).map(|(value, _)| value),
            _ => None,
        };
        self.node(value.map_or(kind, ExprKind::Literal), ty, span)
    }
}
