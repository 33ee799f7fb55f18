//! Which conversions exist, and the nodes that perform them.

use super::arithmetic::{cast, range, real, wide};
use super::query::Shape;
use super::{Checked, Checker};
use crate::builtins::ObjectKind;
use crate::hir::{ExprId, ExprKind, Literal};
use crate::types::{Scalar, StructId, Type, TypeId};
use crate::{Diagnostic, Group, Span, Version};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Implicit,
    /// A cast.
    Explicit,
}

/// Equal leaves in a row of a flattened type: a scalar or object type, and how many.
pub(super) type Run = (TypeId, u64);

/// Flattened types are compared over at most this many runs, and beyond that by their counts alone.
const MOST_RUNS: usize = 4096;

impl Checker<'_> {
    /// Converts implicitly, with the warnings that it deserves.
    pub(super) fn convert(&mut self, expr: ExprId, to: TypeId) -> Checked<ExprId> {
        let (from, span) = (self.type_of(expr), self.span_of(expr));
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
        let (source, target) = (self.type_name(from), self.type_name(to));
        let error = Diagnostic::error(span, format!("`{source}` cannot be converted to `{target}`"));
        match self.can_convert(from, to, Style::Explicit) && self.kind(to) != Type::Void {
            true => self.fail_with(error.with_note(format!("a cast, `({target})`, would convert it"))),
            false => self.fail_with(error),
        }
    }

    pub(super) fn can_convert(&mut self, from: TypeId, to: TypeId, style: Style) -> bool {
        if self.is_same_type(from, to) {
            return true;
        }
        if let (Some((_, source)), Some((_, target))) = (self.numeric(from), self.numeric(to)) {
            let needs_cast = self.is_scoped_enum(from) || matches!(self.kind(to), Type::Enum(_));
            return source.converts_to(target) && (style == Style::Explicit || !needs_cast);
        }
        match (self.kind(from), self.kind(to)) {
            (_, Type::Void) => style == Style::Explicit,
            (Type::Void | Type::String, _) | (_, Type::String) => false,
            (Type::Object(source), Type::Object(target)) => {
                matches!(source.kind, ObjectKind::HeapEntry { .. }) && target.kind.class().is_some()
            }
            (Type::Array(source, _), Type::Array(target, None))
            | (Type::Array(source, None), Type::Array(target, _)) => self.is_same_type(source, target),
            (_, Type::Struct(base)) if self.derives_from(from, base) => true,
            (Type::Object(_), Type::Struct(_)) if self.struct_in(from).is_some() => false,
            _ => self.can_flatten(from, to, style),
        }
    }

    pub(super) fn derives_from(&self, ty: TypeId, base: StructId) -> bool {
        self.struct_in(ty).is_some_and(|id| self.lineage(id).any(|ancestor| ancestor == base))
    }

    /// Whether a conversion that involves an array or a struct exists, leaf by leaf.
    fn can_flatten(&mut self, from: TypeId, to: TypeId, style: Style) -> bool {
        let (source, target) = (self.contents(from), self.contents(to));
        if style == Style::Explicit {
            let is_splat = self.numeric(from).is_some() && source.count() == 1;
            return (self.is_aggregate(from) || self.is_aggregate(to))
                && if is_splat {
                    target.objects == 0
                } else {
                    source.count() >= target.count() && self.leaves_convert(&[from], to)
                };
        }
        let is_named_struct = |ty| matches!(self.kind(ty), Type::Struct(id) if self.record_name(id).is_some());
        let is_strict = self.options.version >= Version::V2021
            && (is_named_struct(to) || is_named_struct(from) && !matches!(self.kind(to), Type::Struct(_)));
        self.is_aggregate(from)
            && self.is_aggregate(to)
            && !is_strict
            && source.count() == target.count()
            && self.runs(&[from]) == self.runs(&[to])
    }

    /// Whether each leaf of `to` can be set from the leaf of `sources` at its position.
    pub(super) fn leaves_convert(&mut self, sources: &[TypeId], to: TypeId) -> bool {
        if sources.iter().chain([&to]).all(|&ty| self.contents(ty).objects == 0) {
            return true;
        }
        let (mut given, mut left) = (self.runs(sources).into_iter(), None);
        for (target, mut needed) in self.runs(&[to]) {
            while needed > 0 {
                let Some((source, count)) = left.take().or_else(|| given.next()) else { return true };
                if !self.can_convert(source, target, Style::Explicit) {
                    return false;
                }
                left = (count > needed).then(|| (source, count - needed));
                needed = needed.saturating_sub(count);
            }
        }
        true
    }

    pub(super) fn runs(&mut self, types: &[TypeId]) -> Vec<Run> {
        let mut runs = Vec::new();
        types.iter().for_each(|&ty| self.push_runs(ty, 1, &mut runs));
        runs
    }

    fn push_runs(&mut self, ty: TypeId, times: u64, runs: &mut Vec<Run>) {
        let contents = self.contents(ty);
        let (leaf, count) = match (self.kind(ty), contents.only_scalar()) {
            _ if contents.count() == 0 || runs.len() > MOST_RUNS => return,
            (_, Some(scalar)) if contents.objects == 0 => {
                (self.scalar_type(scalar), contents.numbers.saturating_mul(times))
            }
            (Type::Array(element, length), _) => {
                return self.push_runs(element, times.saturating_mul(length.unwrap_or(1).into()), runs);
            }
            (Type::Struct(_), _) => {
                let fields = self.program.types.fields(ty).iter();
                let fields: Vec<_> = fields.map(|field| (field.ty, field.bit_fields.len().max(1) as u64)).collect();
                for _ in 0..times.min(MOST_RUNS as u64) {
                    fields.iter().for_each(|&(field, count)| self.push_runs(field, count, runs));
                }
                return;
            }
            _ => (self.canonical(ty), times),
        };
        match runs.last_mut() {
            Some((last, known)) if *last == leaf => *known = known.saturating_add(count),
            _ => runs.push((leaf, count)),
        }
    }

    /// Makes the nodes for a conversion that is known to exist.
    pub(super) fn coerce(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        let (from, span) = (self.type_of(expr), self.span_of(expr));
        if self.is_same_type(from, to) {
            return expr;
        }
        let operand = match (self.numeric(from), self.numeric(to), &self.program[expr].kind) {
            (Some((source, _)), Some((target, _)), &ExprKind::Literal(value)) => {
                return self.node(ExprKind::Literal(cast(value, source, target)), to, span);
            }
            (Some(_), Some((Scalar::Bool, _)), &ExprKind::Convert(inner))
                if self.type_of(inner) == to
                    && self.contents(from).numbers == self.contents(to).numbers
                    && matches!(self.program[inner].kind, ExprKind::Binary(..)) =>
            {
                return inner;
            }
            (Some((source, _)), Some((target, _)), _) if source.is_literal() && !target.is_literal() => {
                let settled = self.settle(expr, target);
                return self.coerce(settled, to);
            }
            (Some(_), None, _) => self.operand_for(expr, self.contents(to).only_scalar()),
            _ => match self.kind(to) {
                Type::Struct(base) if self.derives_from(from, base) && self.struct_in(from) != Some(base) => {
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
        let (Some((source, shape)), Some((target, kept))) = (self.numeric(self.type_of(expr)), self.numeric(to)) else {
            return;
        };
        match self.program[expr].kind {
            _ if kept.count() < shape.count() => self.warn_of_truncation(self.type_of(expr), to, self.span_of(expr)),
            ExprKind::Literal(_) if source.is_literal() && kept != Shape::Scalar => {}
            ExprKind::Literal(Literal::Float(value)) if target.is_integer() && value.fract() != 0.0 => {
                self.warn_of_change(Group::LiteralConversion, expr, to, "drops the fraction");
            }
            ExprKind::Literal(Literal::Int(value))
                if source.is_literal() && target.is_integer() && !matches!(value >> target.bits().min(63), -1 | 0) =>
            {
                self.warn_of_change(Group::ConstantConversion, expr, to, "changes the value");
            }
            _ => self.warn_of_narrowing(expr, to),
        }
    }

    pub(super) fn warn_of_truncation(&mut self, from: TypeId, to: TypeId, span: Span) {
        let (from, to) = (self.type_name(from), self.type_name(to));
        self.warn(Group::Conversion, span, format!("converting `{from}` to `{to}` drops components"));
    }

    pub(super) fn warn_of_narrowing(&mut self, expr: ExprId, to: TypeId) {
        let (Some((source, _)), Some((target, _))) = (self.numeric(self.type_of(expr)), self.numeric(to)) else {
            return;
        };
        if is_narrowing(source, target) && !self.fits(expr, source, target) {
            self.warn_of_change(Group::Conversion, expr, to, "may lose data");
        }
    }

    fn warn_of_change(&mut self, group: Group, expr: ExprId, to: TypeId, change: &str) {
        let (from, to) = (self.type_name(self.type_of(expr)), self.type_name(to));
        self.warn(group, self.span_of(expr), format!("converting `{from}` to `{to}` {change}"));
    }

    /// Whether an expression is a constant within the range of `target`.
    fn fits(&self, expr: ExprId, source: Scalar, target: Scalar) -> bool {
        let fits = |&value: &Literal| match target.bits() {
            16 if target.is_float() => real(value, source).abs() <= half::f16::MAX.to_f64(),
            _ if target.is_float() => real(value, source).abs() <= f32::MAX.into(),
            _ => range(target).contains(&wide(value, source)),
        };
        self.evaluate(expr).is_some_and(|values| values.iter().all(fits))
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
