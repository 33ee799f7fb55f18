//! The nodes that perform conversions, and the warnings about them.

use super::{Checked, Checker};
use crate::constant::arithmetic::{cast, range, real, wide};
use crate::hir::{ExprId, ExprKind, Literal};
use crate::types::{Conversions, Scalar, Shape, Style, Type, TypeId};
use crate::{Diagnostic, Group, Span};

impl Checker<'_> {
    pub(super) fn conversions(&mut self) -> Conversions<'_> {
        Conversions { types: &mut self.program.types, version: self.options.version }
    }

    pub(super) fn can_convert(&mut self, from: TypeId, to: TypeId, style: Style) -> bool {
        self.conversions().can_convert(from, to, style)
    }

    /// Converts implicitly, with the warnings that it deserves.
    pub(super) fn convert(&mut self, expr: ExprId, to: TypeId) -> Checked<ExprId> {
        let from = self.type_of(expr);
        let span = self.span_of(expr);
        if from == to {
            return Ok(expr);
        }
        if !self.can_convert(from, to, Style::Implicit) {
            return self.cannot_convert(from, to, span);
        }
        self.warn_of_loss(expr, to);
        self.lint_coherence(expr, to);
        self.lint_conversion(expr, to);
        Ok(self.coerce(expr, to))
    }

    pub(super) fn cast(&mut self, expr: ExprId, to: TypeId, span: Span) -> Checked<ExprId> {
        if self.kind(to) != Type::Void {
            self.require_complete(to, span)?;
        }
        if !self.can_convert(self.type_of(expr), to, Style::Explicit) {
            return self.cannot_convert(self.type_of(expr), to, span);
        }
        Ok(self.coerce(expr, to))
    }

    pub(super) fn cannot_convert<T>(&mut self, from: TypeId, to: TypeId, span: Span) -> Checked<T> {
        let source = self.type_name(from);
        let target = self.type_name(to);
        let error = Diagnostic::error(span, format!("`{source}` cannot be converted to `{target}`"));
        match self.can_convert(from, to, Style::Explicit) && self.kind(to) != Type::Void {
            true => self.fail_with(error.with_note(format!("a cast, `({target})`, would convert it"))),
            false => self.fail_with(error),
        }
    }

    /// Makes the nodes for a conversion that is known to exist.
    pub(super) fn coerce(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        let from = self.type_of(expr);
        let span = self.span_of(expr);
        if self.program.types.is_same_type(from, to) {
            return expr;
        }
        let operand = match (self.numeric(from), self.numeric(to), &self.program[expr].kind) {
            (Some((source, _)), Some((target, _)), &ExprKind::Literal(value)) => {
                return self.node(ExprKind::Literal(cast(value, source, target)), to, span);
            }
            // `a & b` of bools is an `int`, and is not made one only to be tested again.
            (Some(_), Some((Scalar::Bool, _)), &ExprKind::Convert(inner))
                if self.type_of(inner) == to
                    && self.program.types.contents(from).numbers == self.program.types.contents(to).numbers
                    && matches!(self.program[inner].kind, ExprKind::Binary(..)) =>
            {
                return inner;
            }
            (Some((source, _)), Some((target, _)), _) if source.is_literal() && !target.is_literal() => {
                let settled = self.settle(expr, target);
                return self.coerce(settled, to);
            }
            (Some(_), None, _) => self.operand_for(expr, self.program.types.contents(to).only_scalar()),
            _ => match self.kind(to) {
                Type::Struct(base)
                    if self.program.types.derives_from(from, base)
                        && self.program.types.struct_in(from) != Some(base) =>
                {
                    return self.enclosing_part(expr, base).unwrap_or(expr);
                }
                _ => expr,
            },
        };
        self.node(ExprKind::Convert(operand), to, span)
    }

    /// Prepares a value whose numbers will be spread over an aggregate, whose one element may be known.
    pub(super) fn operand_for(&mut self, expr: ExprId, element: Option<Scalar>) -> ExprId {
        let is_literal = self.numeric(self.type_of(expr)).is_some_and(|(scalar, _)| scalar.is_literal());
        match element {
            Some(element) if is_literal => self.settle(expr, element),
            _ if matches!(self.program[expr].kind, ExprKind::Literal(_)) => expr,
            _ => self.settled(expr),
        }
    }

    /// Warns where an implicit conversion drops components, bits, or part of a constant.
    fn warn_of_loss(&mut self, expr: ExprId, to: TypeId) {
        let Some((source, shape)) = self.numeric(self.type_of(expr)) else { return };
        let Some((target, kept)) = self.numeric(to) else { return };
        match self.program[expr].kind {
            _ if kept.count() < shape.count() => self.warn_of_truncation(self.type_of(expr), to, self.span_of(expr)),
            ExprKind::Literal(_) if source.is_literal() && kept != Shape::Scalar => {}
            ExprKind::Literal(Literal::Float(value)) if target.is_integer() && value.fract() != 0.0 => {
                self.warn_of_change(Group::LiteralConversion, expr, to, "drops the fraction");
            }
            // The bits that are cut off must be all zeros or all ones, so `-1` fits a `uint`.
            ExprKind::Literal(Literal::Int(value))
                if source.is_literal() && target.is_integer() && !matches!(value >> target.bits().min(63), -1 | 0) =>
            {
                self.warn_of_change(Group::ConstantConversion, expr, to, "changes the value");
            }
            _ => self.warn_of_narrowing(expr, to),
        }
    }

    pub(super) fn warn_of_truncation(&mut self, from: TypeId, to: TypeId, span: Span) {
        let from = self.type_name(from);
        let to = self.type_name(to);
        self.warn(Group::Conversion, span, format!("converting `{from}` to `{to}` drops components"));
    }

    pub(super) fn warn_of_narrowing(&mut self, expr: ExprId, to: TypeId) {
        let Some((source, _)) = self.numeric(self.type_of(expr)) else { return };
        let Some((target, _)) = self.numeric(to) else { return };
        if is_narrowing(source, target) && !self.hides(Group::Conversion) && !self.fits(expr, source, target) {
            self.warn_of_change(Group::Conversion, expr, to, "may lose data");
        }
    }

    fn warn_of_change(&mut self, group: Group, expr: ExprId, to: TypeId, change: &str) {
        let from = self.type_name(self.type_of(expr));
        let to = self.type_name(to);
        self.warn(group, self.span_of(expr), format!("converting `{from}` to `{to}` {change}"));
    }

    /// Whether an expression is a constant within the range of `target`.
    fn fits(&self, expr: ExprId, source: Scalar, target: Scalar) -> bool {
        let fits = |&value: &Literal| match target.bits() {
            16 if target.is_float() => real(value, source).abs() <= half::f16::MAX.to_f64(),
            _ if target.is_float() => real(value, source).abs() <= f32::MAX.into(),
            _ => range(target).contains(&wide(value, source)),
        };
        self.constants().value(expr).is_some_and(|values| values.iter().all(fits))
    }
}

fn is_narrowing(source: Scalar, target: Scalar) -> bool {
    let width = |scalar: Scalar| match scalar {
        Scalar::Bool | Scalar::LiteralInt | Scalar::LiteralFloat => None,
        Scalar::Min10Float => Some(10),
        Scalar::Min12Int => Some(12),
        _ => Some(scalar.bits()),
    };
    width(source).zip(width(target)).is_some_and(|(source, target)| target < source)
}
