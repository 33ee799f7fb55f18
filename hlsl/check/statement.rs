//! Statements other than `switch`.

use super::attribute::Hints;
use super::{Checked, Checker, Reported, check_all};
use crate::ast::{self, Condition, Decl, StmtKind as Syntax};
use crate::hir::{ExprId, ExprKind, Loop, Stmt, StmtKind};
use crate::types::{Scalar, Type};
use crate::{Diagnostic, Span, Version};

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, statements: &[ast::Stmt<'a>]) -> Vec<Stmt> {
        let mut checked = Vec::with_capacity(statements.len());
        statements.iter().for_each(|statement| self.statement(statement, &mut checked));
        checked
    }

    /// Adds what a statement becomes to `out`.
    pub(super) fn statement(&mut self, statement: &ast::Stmt<'a>, out: &mut Vec<Stmt>) {
        let since = self.noted_indices();
        let earlier = out.len();
        self.context.body.is_incomplete |= self.has_given_up() || self.hinted(statement, Hints::NONE, out).is_err();
        self.forgive_indices_after(since, &out[..earlier]);
    }

    /// Runs `check` in a block of its own.
    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.context.scope;
        let start = self.blocks.len();
        let had_directives = std::mem::take(&mut self.context.body.has_directives);
        let outer_start = std::mem::replace(&mut self.context.body.block_start, start);
        let result = check(self);
        self.blocks.truncate(start);
        self.context.scope = scope;
        self.context.body.block_start = outer_start;
        self.context.body.has_directives = had_directives;
        result
    }

    /// The body of a branch or loop, as one statement.
    fn substatement(&mut self, statement: &ast::Stmt<'a>) -> Stmt {
        self.in_block(|checker| checker.block_contents(statement))
    }

    fn block_contents(&mut self, statement: &ast::Stmt<'a>) -> Stmt {
        let inner = if let Syntax::Block(inner) = statement.kind { inner } else { std::slice::from_ref(statement) };
        Stmt { kind: StmtKind::Block(self.statements(inner)), span: statement.span }
    }

    fn hinted(&mut self, statement: &ast::Stmt<'a>, hints: Hints, out: &mut Vec<Stmt>) -> Checked<()> {
        let span = statement.span;
        let body = &self.context.body;
        let kind = match statement.kind {
            Syntax::Empty => return Ok(()),
            Syntax::Error => return Err(Reported),
            Syntax::Block(_) => self.substatement(statement).kind,
            Syntax::Expr(expr) => StmtKind::Expr(self.discarded(expr)?),
            Syntax::Decl(Decl::Variables(variables)) => return self.variables(variables, out),
            Syntax::Decl(Decl::Group(group)) => {
                let statements = group.iter().map(|&declaration| ast::Stmt { kind: Syntax::Decl(declaration), span });
                return check_all(statements, |statement| self.hinted(&statement, hints, out));
            }
            Syntax::Decl(declaration) => {
                self.declaration(declaration);
                return Ok(());
            }
            Syntax::Attributed(attributes, inner) => {
                let hints = self.hints(attributes, inner.kind, hints);
                return self.hinted(inner, hints, out);
            }
            Syntax::If(branches, otherwise) => {
                self.in_block(|checker| checker.if_chain(branches, otherwise, hints, out))?
            }
            Syntax::Loop(repeated) if self.options.version < Version::V2021 => self.repeated(repeated, hints, out)?,
            Syntax::Loop(repeated) => self.in_block(|checker| checker.repeated(repeated, hints, out))?,
            Syntax::Switch(selector, body) => {
                let since = self.noted_indices();
                let switch = self.in_block(|checker| checker.switch(selector, body, hints.branch, out))?;
                self.forgive_indices(since, |checker| {
                    matches!(switch, StmtKind::Switch { selector, .. } if checker.constants().value(selector).is_some())
                });
                switch
            }
            Syntax::Case(value) if body.is_in_switch => self.inner_label(value, span)?,
            Syntax::Case(_) => return self.fail(span, "this label is outside any `switch`"),
            Syntax::Break if body.is_in_loop || body.is_in_switch => StmtKind::Break,
            Syntax::Break => return self.fail(span, "this `break` is outside any loop or `switch`"),
            Syntax::Continue if body.is_in_loop => StmtKind::Continue,
            Syntax::Continue => return self.fail(span, "this `continue` is outside any loop"),
            Syntax::Discard => StmtKind::Discard,
            Syntax::Return(value) => self.return_value(value, span, out)?,
        };
        out.push(Stmt { kind, span });
        Ok(())
    }

    /// An expression whose value is not used.
    fn discarded(&mut self, expr: &ast::Expr<'a>) -> Checked<ExprId> {
        let value = self.expression(expr)?;
        self.lint_discarded(expr, value);
        Ok(self.settled(value))
    }

    /// The value in the header of a branch, loop or switch. A variable there is declared in `out` and assigned here.
    pub(super) fn header(&mut self, condition: Condition<'a>, out: &mut Vec<Stmt>) -> Checked<ExprId> {
        let variables = match condition {
            Condition::Expr(expr) => return self.expression(expr),
            Condition::Variable(variables) => variables,
        };
        self.variables(variables, out)?;
        let Some(Stmt { kind: StmtKind::Declare(local, init @ Some(_)), span }) = out.last_mut() else {
            return self.fail(variables.specifier.span, "a condition can declare only a plain local variable");
        };
        let ty = self.context.body.locals[*local].ty;
        let value = init.take().ok_or(Reported)?;
        let target = self.node(ExprKind::Local(*local), ty, *span);
        Ok(self.node(ExprKind::Assign(target, value), ty, *span))
    }

    fn condition(&mut self, condition: Condition<'a>, out: &mut Vec<Stmt>) -> Checked<ExprId> {
        if let Condition::Expr(written) = condition {
            self.lint_condition(written);
        }
        let value = self.header(condition, out)?;
        let ty = self.type_of(value);
        if self.numeric(ty).is_some_and(|(_, shape)| shape.count() > 1) {
            let message = format!("a condition must be a scalar, not `{}`", self.type_name(ty));
            return self.fail_with(Diagnostic::error(self.span_of(value), message).with_note("use `any` or `all`"));
        }
        let boolean = self.program.types.scalar_type(Scalar::Bool);
        self.convert(value, boolean)
    }

    fn if_chain(
        &mut self,
        branches: &[ast::Branch<'a>],
        otherwise: Option<&ast::Stmt<'a>>,
        mut hints: Hints,
        out: &mut Vec<Stmt>,
    ) -> Checked<StmtKind> {
        let mut arms = smallvec::SmallVec::<[_; 2]>::new();
        for branch in branches {
            let hint = self
                .hints(branch.attributes, Syntax::If(branches, None), std::mem::replace(&mut hints, Hints::NONE))
                .branch;
            self.context.body.block_start = self.blocks.len();
            let condition = self.condition(branch.condition, out);
            let then = self.guarded(condition.ok(), true, |checker| checker.substatement(&branch.body));
            arms.push((condition, then, hint, branch.span, self.noted_indices()));
        }
        let mut rest = otherwise.map(|otherwise| self.substatement(otherwise));
        for (condition, then, hint, span, before_rest) in arms.into_iter().rev() {
            self.forgive_indices(before_rest, |checker| {
                condition.is_ok_and(|it| checker.constants().truth(it) == Some(true))
            });
            let kind =
                StmtKind::If { condition: condition?, then: Box::new(then), otherwise: rest.map(Box::new), hint };
            rest = Some(Stmt { kind, span });
        }
        rest.map(|chain| chain.kind).ok_or(Reported)
    }

    fn repeated(&mut self, repeated: &ast::Loop<'a>, hints: Hints, out: &mut Vec<Stmt>) -> Checked<StmtKind> {
        let leaks = self.options.version < Version::V2021;
        let own_start = self.context.body.block_start;
        if let Some(start) = &repeated.start {
            self.context.body.is_in_leaking_loop_start = leaks;
            self.statement(start, out);
            self.context.body.is_in_leaking_loop_start = false;
        }
        self.in_block(|checker| {
            let condition = repeated.condition.map(|condition| checker.condition(condition, out)).transpose();
            let guard = condition.ok().flatten().filter(|_| repeated.tests_first);
            let step =
                checker.guarded(guard, true, |checker| repeated.step.map(|step| checker.discarded(step)).transpose());
            let was_in_loop = std::mem::replace(&mut checker.context.body.is_in_loop, true);
            // From HLSL 2021 on, the body cannot declare again what the header has declared.
            if !leaks {
                checker.context.body.block_start = own_start;
            }
            let body = checker.guarded(guard, true, |checker| checker.block_contents(&repeated.body));
            checker.context.body.is_in_loop = was_in_loop;
            let tests_first = repeated.tests_first;
            let hint = hints.repeat;
            Ok(StmtKind::Loop(Box::new(Loop { condition: condition?, tests_first, body, step: step?, hint })))
        })
    }

    fn return_value(&mut self, value: Option<&ast::Expr<'a>>, span: Span, out: &mut Vec<Stmt>) -> Checked<StmtKind> {
        let function = self.context.body.function.ok_or(Reported)?;
        let value = value.map(|value| self.expression(value)).transpose()?;
        let name = self.program[function].name;
        let result = self.program[function].result;
        match (value, self.kind(result)) {
            (_, Type::Error) => Err(Reported),
            (None, Type::Void) => Ok(StmtKind::Return(None)),
            (None, _) => self
                .fail(span, format!("`{}` must return a value of type `{}`", self.text(name), self.type_name(result))),
            (Some(value), Type::Void) if self.type_of(value) == result => {
                out.push(Stmt { kind: StmtKind::Expr(value), span });
                Ok(StmtKind::Return(None))
            }
            (Some(_), Type::Void) => {
                self.fail(span, format!("`{}` is `void`, and cannot return a value", self.text(name)))
            }
            (Some(value), _) => Ok(StmtKind::Return(Some(self.convert(value, result)?))),
        }
    }
}
