//! Evaluates expressions at compile time.

use smallvec::{SmallVec, smallvec};

use super::arithmetic::{self, cast, integer, is_true};
use super::query::Shape;
use super::{Checked, Checker, Reported};
use crate::ast;
use crate::builtins::{Intrinsic, Math};
use crate::hir::{ExprId, ExprKind, GlobalKind, IntrinsicCall, Literal, Modifiers};
use crate::types::{Scalar, Type, TypeId};

/// The numbers of a value, flattened.
pub(super) type Values = SmallVec<[Literal; 4]>;

/// The work that one evaluation may do, in expressions and numbers. Scalar constants are folded where they are
/// declared, so only large tables come near it.
const FUEL: u64 = 20_000;

impl<'a> Checker<'a> {
    /// The value of an expression, if it is a constant.
    pub(super) fn evaluate(&self, expr: ExprId) -> Option<Values> {
        Evaluator { checker: self, fuel: FUEL, takes_parts: true }.value(expr)
    }

    /// The value of a constant with one component.
    pub(super) fn evaluate_scalar(&self, expr: ExprId) -> Option<Literal> {
        self.numeric(self.type_of(expr)).filter(|(_, shape)| shape.count() == 1)?;
        Some(self.evaluate(expr)?[0])
    }

    /// The value of a constant integer, `bool` or enumerator.
    pub(super) fn evaluate_integer(&self, expr: ExprId) -> Option<i64> {
        self.numeric(self.type_of(expr)).filter(|(scalar, _)| !scalar.is_float())?;
        self.evaluate_scalar(expr).map(integer)
    }

    /// Checks an expression that must be a constant integer, because it is `what`.
    pub(super) fn constant_integer(&mut self, expr: &ast::Expr<'a>, what: &str) -> Checked<i64> {
        let value = self.expression(expr)?;
        self.require_integer(value, what)
    }

    /// As [`Self::require_integer`], where C++ wants a constant expression: that reads no part of a larger value.
    pub(super) fn require_integral(&mut self, value: ExprId, what: &str) -> Checked<i64> {
        let integer = self.require_integer(value, what)?;
        match (Evaluator { checker: self, fuel: FUEL, takes_parts: false }).value(value) {
            Some(_) => Ok(integer),
            None => self.fail(self.span_of(value), format!("{what} cannot come from a vector, an array or a struct")),
        }
    }

    fn require_integer(&mut self, value: ExprId, what: &str) -> Checked<i64> {
        match self.evaluate_integer(value) {
            Some(value) => Ok(value),
            // It may be computed from a parameter.
            None if self.context.is_generic => Err(Reported),
            None => self.fail(self.span_of(value), format!("{what} must be a constant integer")),
        }
    }
}

struct Evaluator<'c, 'a> {
    checker: &'c Checker<'a>,
    fuel: u64,
    takes_parts: bool,
}

impl Evaluator<'_, '_> {
    fn value(&mut self, id: ExprId) -> Option<Values> {
        let checker = self.checker;
        let (program, expr) = (&checker.program, &checker.program[id]);
        let contents = checker.contents(expr.ty);
        self.fuel = self.fuel.checked_sub(contents.count().max(1)).filter(|_| contents.objects == 0)?;
        match expr.kind {
            ExprKind::Literal(value) => Some(smallvec![value; contents.numbers as usize]),
            ExprKind::Local(local) => self.value(*checker.context.body.constants.get(&local)?),
            ExprKind::Global(global) => {
                let global = &program[global];
                let is_static = matches!(global.kind, GlobalKind::Static | GlobalKind::StaticLocal);
                self.value(global.init.filter(|_| is_static && global.modifiers.contains(Modifiers::CONST))?)
            }
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) if !self.takes_parts => None,
            ExprKind::Field(base, field) => {
                let before = &program.types.fields(checker.type_of(base)).get(..field as usize)?;
                let start = before.iter().map(|field| checker.field_contents(field).numbers).sum();
                self.part(base, start, contents.numbers)
            }
            ExprKind::Index(base, index) => {
                let index = u64::try_from(integer(self.value(index)?[0])).ok()?;
                self.part(base, index.checked_mul(contents.numbers)?, contents.numbers)
            }
            ExprKind::Swizzle(base, ref positions) => {
                let values = self.value(base)?;
                Some(positions.iter().map(|&position| values[usize::from(position)]).collect())
            }
            ExprKind::Unary(op, operand) => {
                let scalar = contents.only_scalar()?;
                Some(self.value(operand)?.into_iter().map(|value| arithmetic::unary(op, value, scalar)).collect())
            }
            ExprKind::Binary(op, left, right) => {
                // Chains lean to the left, so a value that is no constant is found sooner on the right.
                let (others, scalar) = (self.value(right)?, self.scalar_of(left)?);
                self.value(left)?.into_iter().zip(others).map(|(a, b)| arithmetic::binary(op, a, b, scalar)).collect()
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let first = self.value(left)?;
                if is_true(first[0]) == matches!(expr.kind, ExprKind::And(..)) {
                    self.value(right)
                } else {
                    Some(first)
                }
            }
            ExprKind::Conditional(condition, yes, no) => {
                let chosen = if is_true(self.value(condition)?[0]) { yes } else { no };
                self.value(chosen)
            }
            ExprKind::Select(condition, yes, no) => {
                let (condition, yes, no) = (self.value(condition)?, self.value(yes)?, self.value(no)?);
                let lanes = condition.iter().cycle().zip(yes).zip(no);
                Some(lanes.map(|((&condition, yes), no)| if is_true(condition) { yes } else { no }).collect())
            }
            ExprKind::Convert(operand) => self.convert(operand, expr.ty),
            ExprKind::List(ref items) => self.flatten(items, expr.ty),
            ExprKind::Intrinsic(ref call) => self.intrinsic(call, expr.ty),
            _ => None,
        }
    }

    fn scalar_of(&self, expr: ExprId) -> Option<Scalar> {
        Some(self.checker.numeric(self.checker.type_of(expr))?.0)
    }

    fn part(&mut self, whole: ExprId, start: u64, length: u64) -> Option<Values> {
        self.value(whole)?.get(start as usize..start.checked_add(length)? as usize).map(Values::from)
    }

    fn convert(&mut self, operand: ExprId, to: TypeId) -> Option<Values> {
        let checker = self.checker;
        let (Some((from, source)), Some((scalar, target))) =
            (checker.numeric(checker.type_of(operand)), checker.numeric(to))
        else {
            return self.flatten(&[operand], to);
        };
        let values = self.value(operand)?;
        let position = |index: u32| match (source, target) {
            _ if source.count() == 1 => 0,
            (Shape::Matrix(_, stride), Shape::Matrix(_, width)) => index / width * stride + index % width,
            _ => index,
        };
        Some((0..target.count()).map(|index| cast(values[position(index) as usize], from, scalar)).collect())
    }

    /// Fills a `ty` with the numbers of `items`, which are repeated if they are too few.
    fn flatten(&mut self, items: &[ExprId], ty: TypeId) -> Option<Values> {
        let mut numbers = SmallVec::<[(Literal, Scalar); 4]>::new();
        for &item in items {
            let values = self.value(item)?;
            numbers.extend(values.into_iter().zip(self.elements(self.checker.type_of(item))?));
        }
        let pairs = numbers.iter().cycle().zip(self.elements(ty)?);
        Some(pairs.map(|(&(value, from), to)| cast(value, from, to)).collect())
    }

    /// The element of each number in a type. Bit-fields are left to code generation.
    fn elements(&self, ty: TypeId) -> Option<SmallVec<[Scalar; 16]>> {
        if let Some((scalar, shape)) = self.checker.numeric(ty) {
            return Some(smallvec![scalar; shape.count() as usize]);
        }
        let mut elements = SmallVec::new();
        if let Type::Array(element, length) = self.checker.kind(ty) {
            elements.extend(self.elements(element)?.repeat(length? as usize));
        }
        for field in self.checker.program.types.fields(ty) {
            if self.checker.field_contents(field).numbers > 0 {
                elements.extend(self.elements(field.ty).filter(|_| field.bit_fields.is_empty())?);
            }
        }
        Some(elements)
    }

    fn intrinsic(&mut self, call: &IntrinsicCall, ty: TypeId) -> Option<Values> {
        let (scalar, shape) = self.checker.numeric(ty)?;
        let Intrinsic::Math(function) = call.intrinsic else { return None };
        let arguments = call.arguments.iter().map(|argument| {
            let folds = match function {
                Math::Min | Math::Max => true,
                Math::BitCast => scalar == Scalar::U32,
                _ => scalar.is_literal() && self.checker.is_same_type(argument.ty, ty),
            };
            folds.then(|| self.value(argument.value)).flatten()
        });
        let arguments: SmallVec<[Values; 3]> = arguments.collect::<Option<_>>()?;
        let lane = |index: usize| arguments.iter().map(|values| values[index]).collect::<Values>();
        (0..shape.count() as usize).map(|index| arithmetic::math(function, &lane(index), scalar)).collect()
    }
}
