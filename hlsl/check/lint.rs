//! Warnings about code that is valid but probably not what was meant.
//!
//! Many builds use `-WX`, so each warns in no more places than DXC's warning of the same name.

use super::Checker;
use super::scope::{Entity, Want};
use crate::ast::{self, ExprKind as Syntax, Ident, Infix};
use crate::builtins::Intrinsic;
use crate::constant::arithmetic::label_bits;
use crate::hir::{BinaryOp, BufferId, Case, Direction, ExprId, ExprKind};
use crate::layout::element_in_rows;
use crate::types::{Coherence, Scalar, ScalarClass, Shape, Type, TypeId};
use crate::{Analyses, Diagnostic, Group};

fn is_comparison(op: Infix) -> bool {
    use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
    matches!(op, Infix::Binary(Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual))
}

impl<'a> Checker<'a> {
    /// Warns unless in a template, where DXC judges the text and not each instance.
    fn lint(&mut self, warning: Diagnostic) {
        if self.context.instance.is_none() {
            self.report(warning);
        }
    }

    pub(super) fn lint_condition(&mut self, condition: &ast::Expr<'a>) {
        if let Syntax::Assign(None, ..) = condition.kind {
            let warning = Diagnostic::warning(Group::Parentheses, condition.span, "this condition is an assignment");
            self.lint(warning.with_note("compare with `==`, or put the assignment in parentheses"));
        }
    }

    /// Operands whose own operators bind more tightly than people expect.
    pub(super) fn lint_precedence(&mut self, outer: Infix, operands: [&ast::Expr<'a>; 2]) {
        use BinaryOp::{Add, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight, Subtract};
        let operator = |operand: &ast::Expr| if let Syntax::Infix(op, ..) = operand.kind { Some(op) } else { None };
        let is_bitwise = |op| matches!(op, Infix::Binary(BitAnd | BitOr | BitXor));
        let is_literal = |operand: &ast::Expr| matches!(operand.kind, Syntax::Int(_) | Syntax::Bool(_));
        for (operand, other) in [(operands[0], operands[1]), (operands[1], operands[0])] {
            let Syntax::Infix(inner, left, right) = operand.kind else { continue };
            let group = match (outer, inner) {
                // `a == b & c == d` is a common way to write `&&` for vectors.
                _ if is_bitwise(outer) && is_comparison(inner) && operator(other).is_none() => Group::Parentheses,
                (Infix::Binary(ShiftLeft | ShiftRight), Infix::Binary(Add | Subtract)) => Group::ShiftOpParentheses,
                (Infix::Binary(BitOr), Infix::Binary(BitAnd)) => Group::BitwiseOpParentheses,
                (Infix::Or, Infix::And) if ![left, right, other].into_iter().any(is_literal) => {
                    Group::LogicalOpParentheses
                }
                _ => continue,
            };
            let warning = Diagnostic::warning(group, operand.span, "this operator is applied first");
            self.lint(warning.with_note("add parentheses to show what is meant"));
        }
    }

    /// An expression statement that computes something and changes nothing.
    pub(super) fn lint_discarded(&mut self, written: &ast::Expr<'a>, value: ExprId) {
        let group = match (written.kind, &self.program[value].kind) {
            (_, ExprKind::Call { .. }) => return,
            (Syntax::Infix(op, ..), _) if is_comparison(op) => Group::UnusedComparison,
            (Syntax::Infix(Infix::Binary(_), ..) | Syntax::Unary(..) | Syntax::Construct(..), _) => Group::UnusedValue,
            (Syntax::Call(..), ExprKind::Intrinsic(call))
                if matches!(call.intrinsic, Intrinsic::Math(_))
                    && call.arguments.iter().all(|argument| argument.direction == Direction::In) =>
            {
                Group::UnusedValue
            }
            _ => return,
        };
        self.lint(Diagnostic::warning(group, written.span, "the result of this is not used"));
    }

    pub(super) fn lint_switch(&mut self, selector: ExprId, cases: &[Case]) {
        let ty = self.type_of(selector);
        let Type::Enum(id) = self.kind(ty) else { return };
        let scalar = self.program.types.enums[id].underlying;
        let labels: rustc_hash::FxHashSet<_> = cases.iter().flat_map(|case| case.labels.iter().copied()).collect();
        let mut values = self.program.types.enums[id].values.iter().flatten();
        if !labels.contains(&None)
            && let Some(missing) = values.find(|&&value| !labels.contains(&Some(label_bits(value, scalar))))
        {
            let message = format!("this `switch` has no case for the value {missing} of `{}`", self.type_name(ty));
            self.lint(Diagnostic::warning(Group::Switch, self.span_of(selector), message));
        }
    }

    /// A resource that is accessed through a variable has that variable's coherence.
    pub(super) fn lint_coherence(&mut self, resource: ExprId, to: TypeId) {
        if let (Type::Object(source), Type::Object(target)) = (self.kind(self.type_of(resource)), self.kind(to))
            && source.coherence != Coherence::None
            && target.coherence == Coherence::None
        {
            let message = format!("converting to `{}` drops the resource's coherence", self.type_name(to));
            self.lint(Diagnostic::warning(Group::Conversion, self.span_of(resource), message));
        }
    }

    /// A local variable or parameter that is about to hide another variable.
    pub(super) fn lint_shadow(&mut self, name: Ident) {
        if !self.wants(Analyses::SHADOWING) || self.declared_here(name.symbol, Want::Any).is_some() {
            return;
        }
        let hidden = match self.attempt(|checker| Ok(checker.lookup(name, Want::Any))).flatten() {
            Some(Entity::Local(local)) => self.context.body.locals[local].span,
            Some(Entity::Global(global)) => self.program[global].span,
            Some(Entity::Field { owner, field, .. }) if self.context.body.this.is_some() => {
                self.program.types.structs[owner].fields[field as usize].span
            }
            _ => return,
        };
        let message = format!("`{}` hides another variable", self.text(name.symbol));
        self.report(Diagnostic::warning(Group::Shadow, name.span, message).with_label(hidden, "that is declared here"));
    }

    /// The element of a scalar whose value is not known.
    fn variable_scalar(&self, expr: ExprId) -> Option<Scalar> {
        match self.kind(self.type_of(expr)) {
            Type::Scalar(scalar) if !scalar.is_literal() && self.constants().value(expr).is_none() => Some(scalar),
            _ => None,
        }
    }

    /// Whether an integer may have its highest bit set. Like DXC, this takes masks and shifts to clear it.
    fn may_use_sign_bit(&self, expr: ExprId) -> bool {
        use BinaryOp::{BitAnd, Divide, Remainder, ShiftRight};
        match self.program[expr].kind {
            ExprKind::Binary(op, ..) => !matches!(op, BitAnd | Divide | Remainder | ShiftRight),
            _ => true,
        }
    }

    /// An operand of a comparison in `ty`. If it changes from signed to unsigned, it is converted here, so that
    /// `sign-conversion` does not warn of it too.
    pub(super) fn lint_compared(&mut self, operand: ExprId, ty: TypeId) -> ExprId {
        let Type::Scalar(target) = self.kind(ty) else { return operand };
        let is_wanted = self.wants(Analyses::CONVERSIONS) && target.class() == ScalarClass::Unsigned;
        let Some(source) = is_wanted.then(|| self.variable_scalar(operand)).flatten() else { return operand };
        if !source.is_signed() {
            return operand;
        }
        if self.may_use_sign_bit(operand) {
            let message =
                format!("this `{}` is compared as `{}`, even if it is negative", source.name(), target.name());
            self.warn(Group::SignCompare, self.span_of(operand), message);
        }
        self.coerce(operand, ty)
    }

    /// Implicit conversions of scalars that few programs avoid.
    pub(super) fn lint_conversion(&mut self, expr: ExprId, to: TypeId) {
        use ScalarClass::{Float, Signed, Unsigned};
        if !self.wants(Analyses::CONVERSIONS) {
            return;
        }
        let Some(source) = self.variable_scalar(expr) else { return };
        let Some((target, Shape::Scalar)) = self.numeric(to) else { return };
        let (group, change) = match (source.class(), target.class()) {
            (Float, Signed | Unsigned) => (Group::FloatConversion, "drops the fraction"),
            (Float, Float) if source == Scalar::F32 && target == Scalar::F64 => (Group::DoublePromotion, "is slow"),
            (Signed, Unsigned) | (Unsigned, Signed)
                if source.bits() == target.bits() && self.may_use_sign_bit(expr) =>
            {
                (Group::SignConversion, "may change the sign")
            }
            _ => return,
        };
        self.warn(group, self.span_of(expr), format!("converting `{}` to `{}` {change}", source.name(), target.name()));
    }

    pub(super) fn lint_offsets(&mut self, buffer: BufferId) {
        let all = self.program[buffer].members.iter().map(|&member| &self.program[member]);
        let members = || all.clone().filter(|member| element_in_rows(&self.program.types, member.ty).is_none());
        if members().any(|member| member.pack_offset.is_some())
            && let Some(unplaced) = members().find(|member| member.pack_offset.is_none())
        {
            let message = "this has no `packoffset`, although other members of its buffer do";
            self.lint(Diagnostic::warning(Group::PackoffsetMix, unplaced.span, message));
        }
    }
}
