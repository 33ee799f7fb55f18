//! Expressions: the dispatch, and those that are names.

use smallvec::SmallVec;

use super::scope::{Entity, Want};
use super::template_argument::TypeOrValue;
use super::{Checked, Checker, Reported, check_all};
use crate::Span;
use crate::ast::{self, ExprKind as Syntax, Ident};
use crate::builtins::{Intrinsic, Yields};
use crate::hir::{ExprId, ExprKind, IntrinsicCall, Literal};
use crate::layout::{Layouts, Packing};
use crate::types::{Scalar, Type};

pub(super) type Operands = SmallVec<[ExprId; 6]>;

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, expr: &ast::Expr<'a>) -> Checked<ExprId> {
        let span = expr.span;
        match expr.kind {
            Syntax::Error => Err(Reported),
            Syntax::Int(literal) => Ok(self.int_literal(literal, span)),
            Syntax::Float(value, suffix) => Ok(self.float_literal(value, suffix, span)),
            Syntax::Bool(value) => Ok(self.literal(Literal::Bool(value), Scalar::Bool, span)),
            Syntax::String(text) => {
                let ty = self.intern(Type::String);
                Ok(self.node(ExprKind::String(text.into()), ty, span))
            }
            Syntax::This => self.this(span),
            Syntax::Ident(name) => {
                let entity = self.resolve_in(None, name, Want::Any)?;
                self.value_of(entity, name)
            }
            Syntax::Name(name) => {
                let entity = self.resolve(name, Want::Any)?;
                self.value_of(entity, name.last.ident)
            }
            Syntax::Parenthesized(inner) => self.expression(inner),
            Syntax::Member(base, name) => {
                let base = self.expression(base)?;
                self.member(base, name)
            }
            Syntax::Index(base, index) => self.index(base, index, span),
            Syntax::Call(callee, arguments) => self.call(callee, arguments),
            Syntax::Construct(specifier, arguments) => {
                let declared = self.specifier(specifier);
                let operands = self.expressions(arguments);
                self.construct(declared?.ty, &operands?, span)
            }
            Syntax::Cast(ty, operand) => {
                let ty = self.written_type(ty);
                let operand = self.expression(operand);
                self.cast(operand?, ty?.ty, span)
            }
            Syntax::Unary(op, operand) => {
                let operand = self.expression(operand)?;
                self.unary(op, operand, span)
            }
            Syntax::Step { target, increments, is_prefix } => {
                let target = self.expression(target)?;
                self.step(target, increments, is_prefix, span)
            }
            Syntax::Infix(..) => self.infix_chain(expr),
            Syntax::Assign(op, target, value) => {
                let target = self.expression(target);
                let value = self.expression(value);
                self.assign(op, target?, value?, span)
            }
            Syntax::Conditional(condition, yes, no) => {
                let condition = self.expression(condition);
                let yes = self.guarded(condition.ok(), true, |checker| checker.expression(yes));
                let no = self.guarded(condition.ok(), false, |checker| checker.expression(no));
                self.conditional(condition?, yes?, no?, span)
            }
            Syntax::Sizeof(operand) => self.size_of(operand, span),
            Syntax::List(_) => self.fail(span, "a list in braces can only initialize a variable of a known type"),
        }
    }

    /// Checks every expression, even after one has failed.
    pub(super) fn expressions(&mut self, exprs: &[&ast::Expr<'a>]) -> Checked<Operands> {
        check_all(exprs, |expr| self.expression(expr))
    }

    /// Operators that group to the left, in a loop, since a chain of them can be very long.
    fn infix_chain(&mut self, mut expr: &ast::Expr<'a>) -> Checked<ExprId> {
        let mut links = SmallVec::<[_; 4]>::new();
        while let Syntax::Infix(op, left, right) = expr.kind {
            self.lint_precedence(op, [left, right]);
            links.push((op, right, expr.span));
            expr = left;
        }
        let mut left = self.expression(expr);
        let mut known = None;
        for (op, right, span) in links.into_iter().rev() {
            let since = self.noted_indices();
            let right = self.expression(right);
            if let (Ok(left), ast::Infix::And | ast::Infix::Or) = (left, op) {
                // `false &&` and `true ||` make dead code of what follows.
                self.forgive_indices(since, |checker| {
                    let truth = checker.constants().truth_given(left, known);
                    known = Some((left, truth));
                    truth == Some(op == ast::Infix::Or)
                });
            }
            left = left.and_then(|left| self.infix(op, left, right?, span));
        }
        left
    }

    pub(super) fn this(&mut self, span: Span) -> Checked<ExprId> {
        match self.context.body.this {
            Some(ty) => Ok(self.node(ExprKind::This, ty, span)),
            None if self.context.is_generic => Err(Reported),
            None => self.fail(span, "`this` exists only in methods that are not static"),
        }
    }

    /// The expression that a name stands for.
    pub(super) fn value_of(&mut self, entity: Entity, name: Ident) -> Checked<ExprId> {
        let (kind, ty) = match entity {
            Entity::Error => return Err(Reported),
            Entity::Unknown(ty) => (ExprKind::Error, ty),
            Entity::Local(local) => (ExprKind::Local(local), self.context.body.locals[local].ty),
            // A static member may have been declared with a struct that was never defined.
            Entity::Global(global) if self.is_undefined(self.program[global].ty) => {
                self.require_complete(self.program[global].ty, name.span)?;
                (ExprKind::Global(global), self.program[global].ty)
            }
            Entity::Global(global) => (ExprKind::Global(global), self.program[global].ty),
            Entity::Constant(ty, value) => (ExprKind::Literal(value), ty),
            Entity::Field { .. } if self.context.body.this.is_some() || self.context.is_generic => {
                let this = self.this(name.span)?;
                return self.member_value(this, entity, name);
            }
            Entity::Heap(kind) => {
                let call = IntrinsicCall {
                    intrinsic: Intrinsic::Heap,
                    this: None,
                    arguments: Vec::new(),
                    yields: Yields::Value,
                };
                (ExprKind::Intrinsic(Box::new(call)), self.intern(Type::Object(kind.plain())))
            }
            Entity::Field { .. } => return self.not_a_value(name, "is a field, which needs an object"),
            Entity::Functions(_) | Entity::Intrinsic(_) | Entity::StaticMethod(_) => {
                return self.not_a_value(name, "is a function, and can only be called");
            }
            Entity::Type(_) | Entity::BuiltinTemplate(_) => return self.not_a_value(name, "is a type, not a value"),
            Entity::Template(_) => return self.not_a_value(name, "is a template, and needs arguments"),
            Entity::Namespace(_) => return self.not_a_value(name, "is a namespace, not a value"),
        };
        Ok(self.node(kind, ty, name.span))
    }

    fn not_a_value(&mut self, name: Ident, problem: &str) -> Checked<ExprId> {
        self.fail(name.span, format!("`{}` {problem}", self.text(name.symbol)))
    }

    fn size_of(&mut self, operand: ast::TemplateArgument<'a>, span: Span) -> Checked<ExprId> {
        let ty = match self.unevaluated(|checker| checker.type_or_value(&operand))? {
            TypeOrValue::Type(declared) => declared.ty,
            TypeOrValue::Value(value) => self.type_of(value),
        };
        self.require_complete(ty, span)?;
        let is_literal = self.numeric(ty).is_some_and(|(scalar, _)| scalar.is_literal());
        if is_literal || self.program.types.contents(ty).objects > 0 || matches!(self.kind(ty), Type::Array(_, None)) {
            return self.fail(span, format!("`{}` has no size", self.type_name(ty)));
        }
        let size = Layouts::default().size(&self.program.types, ty, Packing::Natural);
        Ok(self.literal(Literal::Int(size.into()), Scalar::U32, span))
    }

    pub(super) fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context.is_unevaluated, true);
        let result = check(self);
        self.context.is_unevaluated = outer;
        result
    }
}
