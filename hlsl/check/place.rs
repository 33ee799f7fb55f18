//! Which expressions can be assigned to.

use super::{Checked, Checker};
use crate::builtins::Yields;
use crate::hir::{ExprId, ExprKind, GlobalKind, Modifiers};
use crate::{Span, Symbol};

/// Why an expression cannot be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadOnly {
    Temporary,
    Const(Symbol),
    Uniform(Symbol),
    ConstMethod,
    Resource,
    RepeatedComponent,
}

impl Checker<'_> {
    pub(super) fn writability(&self, expr: ExprId) -> Result<(), ReadOnly> {
        let unless_const = |modifiers: Modifiers, name| match modifiers.contains(Modifiers::CONST) {
            true => Err(ReadOnly::Const(name)),
            false => Ok(()),
        };
        match self.program[expr].kind {
            ExprKind::Local(local) => {
                let local = &self.context.body.locals[local.0 as usize];
                unless_const(local.modifiers, local.name)
            }
            ExprKind::Global(global) => match &self.program[global] {
                global if matches!(global.kind, GlobalKind::Uniform(_)) => Err(ReadOnly::Uniform(global.name)),
                global => unless_const(global.modifiers, global.name),
            },
            ExprKind::This if self.context.body.is_const => Err(ReadOnly::ConstMethod),
            ExprKind::Error | ExprKind::This | ExprKind::Assign(..) | ExprKind::CompoundAssign { .. } => Ok(()),
            ExprKind::Step { is_prefix: true, .. } => Ok(()),
            ExprKind::Field(base, field) | ExprKind::BitField { base, field, .. } => {
                // Only a template's argument can make a field `const`.
                let field =
                    self.program.types.fields(self.type_of(base)).get(field as usize).ok_or(ReadOnly::Resource)?;
                self.writability(base).and(unless_const(field.modifiers, field.name))
            }
            ExprKind::Index(base, _) | ExprKind::Comma(_, base) => self.writability(base),
            ExprKind::Swizzle(base, ref positions) => {
                let repeats = (1..positions.len()).any(|last| positions[..last].contains(&positions[last]));
                if repeats { Err(ReadOnly::RepeatedComponent) } else { self.writability(base) }
            }
            ExprKind::Convert(operand) => match (self.numeric(self.type_of(operand)), self.numeric(self.type_of(expr)))
            {
                (Some((from, source)), Some((to, target)))
                    if from == to && (target.count() < source.count() || target.sizes() == source.sizes()) =>
                {
                    self.writability(operand)
                }
                _ => Err(ReadOnly::Temporary),
            },
            ExprKind::Intrinsic(ref call) => match call.yields {
                Yields::Place => Ok(()),
                Yields::ReadOnlyPlace => Err(ReadOnly::Resource),
                Yields::Value => Err(ReadOnly::Temporary),
            },
            _ => Err(ReadOnly::Temporary),
        }
    }

    /// As [`Self::writability`] for an `out` argument, which may also be a place under a cast of its elements.
    pub(super) fn output_writability(&self, expr: ExprId) -> Result<(), ReadOnly> {
        let count =
            |expr| Some(self.contents(self.type_of(expr))).filter(|all| all.objects == 0).map(|all| all.numbers);
        match self.program[expr].kind {
            ExprKind::Convert(operand) if count(expr).is_some() && count(expr) == count(operand) => {
                self.output_writability(operand)
            }
            _ => self.writability(expr),
        }
    }

    /// The operand of a cast to a shorter struct or array of the same numbers, whose start an assignment can set.
    pub(super) fn under_shortening_cast(&self, target: ExprId) -> ExprId {
        let ExprKind::Convert(operand) = self.program[target].kind else { return target };
        let types = [operand, target].map(|expr| self.type_of(expr));
        let [whole, part] = types.map(|ty| self.contents(ty));
        let is_alike = whole.objects == 0 && whole.only_scalar().is_some() && whole.only_scalar() == part.only_scalar();
        if is_alike && types.iter().all(|&ty| self.is_aggregate(ty)) { operand } else { target }
    }

    pub(super) fn require_writable(&mut self, expr: ExprId, span: Span) -> Checked<()> {
        self.writability(expr).or_else(|reason| self.fail(span, format!("cannot assign to {}", self.describe(reason))))
    }

    pub(super) fn describe(&self, reason: ReadOnly) -> String {
        match reason {
            ReadOnly::Temporary => "a temporary value".to_owned(),
            ReadOnly::Const(name) => format!("`{}`, which is `const`", self.text(name)),
            ReadOnly::Uniform(name) => {
                format!("`{}`, a global that is not `static` and so is read-only", self.text(name))
            }
            ReadOnly::ConstMethod => "the object of a `const` method".to_owned(),
            ReadOnly::Resource => "part of a read-only resource or input".to_owned(),
            ReadOnly::RepeatedComponent => "a swizzle that repeats a component".to_owned(),
        }
    }

    /// The variable or other root that an expression is a part of.
    pub(super) fn root(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Field(base, _)
        | ExprKind::BitField { base, .. }
        | ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _) = self.program[expr].kind
        {
            expr = base;
        }
        expr
    }

    pub(super) fn is_group_shared(&self, expr: ExprId) -> bool {
        match self.program[self.root(expr)].kind {
            ExprKind::Global(global) => self.program[global].kind == GlobalKind::GroupShared,
            ExprKind::Local(local) => {
                self.context.body.locals[local.0 as usize].modifiers.contains(Modifiers::GROUPSHARED)
            }
            _ => false,
        }
    }
}
