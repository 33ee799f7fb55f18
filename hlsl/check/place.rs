//! Places, or lvalues: which expressions can be assigned to.

use super::{Checked, Checker};
use crate::builtins::Yields;
use crate::hir::{ExprId, ExprKind, GlobalKind, Local, Modifiers, Program};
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
    pub(super) fn places(&self) -> Places<'_> {
        let body = &self.context.body;
        Places { program: &self.program, locals: &body.locals, is_in_const_method: body.is_const }
    }

    pub(super) fn require_writable(&mut self, expr: ExprId, span: Span) -> Checked<()> {
        self.places()
            .writability(expr)
            .or_else(|reason| self.fail(span, format!("cannot assign to {}", self.places().describe(reason))))
    }
}

/// Answers what can be done with the expressions of one function.
#[derive(Clone, Copy)]
pub(super) struct Places<'p> {
    program: &'p Program,
    locals: &'p Vec<Local>,
    is_in_const_method: bool,
}

impl Places<'_> {
    pub fn writability(self, expr: ExprId) -> Result<(), ReadOnly> {
        let unless_const = |modifiers: Modifiers, name| match modifiers.contains(Modifiers::CONST) {
            true => Err(ReadOnly::Const(name)),
            false => Ok(()),
        };
        match self.program[expr].kind {
            ExprKind::Local(local) => {
                let local = &self.locals[local];
                unless_const(local.modifiers, local.name)
            }
            ExprKind::Global(global) => match &self.program[global] {
                global if matches!(global.kind, GlobalKind::Uniform(_)) => Err(ReadOnly::Uniform(global.name)),
                global => unless_const(global.modifiers, global.name),
            },
            ExprKind::This if self.is_in_const_method => Err(ReadOnly::ConstMethod),
            ExprKind::Error | ExprKind::This | ExprKind::Assign(..) | ExprKind::CompoundAssign { .. } => Ok(()),
            ExprKind::Step { is_prefix: true, .. } => Ok(()),
            ExprKind::Field(base, field) | ExprKind::BitField { base, field, .. } => {
                // Only a template's argument can make a field `const`.
                let field =
                    self.program.types.fields(self.program[base].ty).get(field as usize).ok_or(ReadOnly::Resource)?;
                self.writability(base).and(unless_const(field.modifiers, field.name))
            }
            ExprKind::Index(base, _) | ExprKind::Comma(_, base) => self.writability(base),
            ExprKind::Swizzle(base, ref positions) => {
                let repeats = (1..positions.len()).any(|last| positions[..last].contains(&positions[last]));
                if repeats { Err(ReadOnly::RepeatedComponent) } else { self.writability(base) }
            }
            ExprKind::Convert(operand) if self.keeps_storage(operand, expr) => self.writability(operand),
            ExprKind::Intrinsic(ref call) => match call.yields {
                Yields::Place => Ok(()),
                Yields::ReadOnlyPlace => Err(ReadOnly::Resource),
                Yields::Value => Err(ReadOnly::Temporary),
            },
            _ => Err(ReadOnly::Temporary),
        }
    }

    /// Whether a conversion only drops components, or turns a vector into a matrix of one row or back.
    fn keeps_storage(self, operand: ExprId, converted: ExprId) -> bool {
        let shape = |expr: ExprId| self.program.types.shape(self.program[expr].ty);
        let Some(((from, source), (to, target))) = shape(operand).zip(shape(converted)) else { return false };
        from == to && (target.count() < source.count() || target.sizes() == source.sizes())
    }

    /// As [`Self::writability`] for an `out` argument, which may also be a place under a cast of its elements.
    pub fn output_writability(self, expr: ExprId) -> Result<(), ReadOnly> {
        let count = |expr: ExprId| {
            Some(self.program.types.contents(self.program[expr].ty))
                .filter(|all| all.objects == 0)
                .map(|all| all.numbers)
        };
        match self.program[expr].kind {
            ExprKind::Convert(operand) if count(expr).is_some() && count(expr) == count(operand) => {
                self.output_writability(operand)
            }
            _ => self.writability(expr),
        }
    }

    /// The operand of a cast to a shorter struct or array of the same numbers, whose start an assignment can set.
    pub fn under_shortening_cast(self, target: ExprId) -> ExprId {
        let ExprKind::Convert(operand) = self.program[target].kind else { return target };
        let types = [operand, target].map(|expr: ExprId| self.program[expr].ty);
        let [whole, part] = types.map(|ty| self.program.types.contents(ty));
        let is_alike = whole.objects == 0 && whole.only_scalar().is_some() && whole.only_scalar() == part.only_scalar();
        if is_alike && types.iter().all(|&ty| self.program.types.is_aggregate(ty)) { operand } else { target }
    }

    pub fn describe(self, reason: ReadOnly) -> String {
        match reason {
            ReadOnly::Temporary => "a temporary value".to_owned(),
            ReadOnly::Const(name) => format!("`{}`, which is `const`", &self.program.names[name]),
            ReadOnly::Uniform(name) => {
                format!("`{}`, a global that is not `static` and so is read-only", &self.program.names[name])
            }
            ReadOnly::ConstMethod => "the object of a `const` method".to_owned(),
            ReadOnly::Resource => "part of a read-only resource or input".to_owned(),
            ReadOnly::RepeatedComponent => "a swizzle that repeats a component".to_owned(),
        }
    }

    /// The variable or other root that an expression is a part of.
    pub fn root(self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Field(base, _)
        | ExprKind::BitField { base, .. }
        | ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _) = self.program[expr].kind
        {
            expr = base;
        }
        expr
    }

    pub fn is_group_shared(self, expr: ExprId) -> bool {
        match self.program[self.root(expr)].kind {
            ExprKind::Global(global) => self.program[global].kind == GlobalKind::GroupShared,
            ExprKind::Local(local) => self.locals[local].modifiers.contains(Modifiers::GROUPSHARED),
            _ => false,
        }
    }
}
