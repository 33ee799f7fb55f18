//! The bodies of functions: when each is checked, and what is kept meanwhile.

use rustc_hash::FxHashMap;

use super::Checker;
use super::flow::Flow;
use super::function::{Progress, Source};
use super::instance::InstanceId;
use super::record::Waiting;
use super::scope::Entity;
use crate::ast::{self, Ident};
use crate::hir::{ExprId, Function, FunctionId, Local, LocalId, Modifiers, Stmt, StmtKind};
use crate::types::{Type, TypeId};
use crate::{Diagnostic, Group};

/// The function whose body is being checked.
#[derive(Default)]
pub(super) struct Body {
    pub function: Option<FunctionId>,
    pub this: Option<TypeId>,
    pub is_const: bool,
    pub locals: Vec<Local>,
    /// The initializers of `const` locals.
    pub constants: FxHashMap<LocalId, ExprId>,
    /// Where the names of the innermost block start.
    pub block_start: usize,
    /// Whether that block has a scope for its `using namespace` directives.
    pub has_directives: bool,
    pub is_in_loop: bool,
    pub is_in_switch: bool,
    /// The labels of the innermost `switch` so far.
    pub labels: super::switch::Labels,
    /// Before HLSL 2021, what a `for` declares belongs to the block around it.
    pub is_in_leaking_loop_start: bool,
    /// The constant indices that are [out of bounds](super::bounds), in code that may yet turn out to be dead.
    pub out_of_bounds: Vec<Diagnostic>,
    /// Whether a statement was dropped because of an error.
    pub is_incomplete: bool,
}

impl<'a> Checker<'a> {
    /// Checks a body now, or when the struct that it stands in is complete. That of an instance waits for a use.
    pub(super) fn check_body_in_turn(&mut self, id: FunctionId, syntax: &ast::Function<'a>) {
        match syntax.body {
            _ if self.context.instance.is_some() => {}
            Some(_) if self.is_in_open_record() => self.waiting_methods.push(Waiting::Method(id)),
            Some(_) => self.check_body(id, None),
            None => {}
        }
    }

    /// Checks a function's body, if it has one that is not checked yet.
    pub(super) fn check_body(&mut self, id: FunctionId, instance: Option<InstanceId>) {
        let callee = &mut self.callees[id];
        let Some(Source { syntax, scope }) = callee.source.filter(|_| callee.progress != Progress::Checked) else {
            return;
        };
        callee.progress = Progress::Checked;
        let function = &self.program[id];
        let body = Body {
            function: Some(id),
            this: function.this,
            is_const: syntax.is_const,
            locals: function.locals.clone(),
            block_start: self.blocks.len(),
            ..Body::default()
        };
        self.within(scope, |checker| {
            checker.context.body = body;
            checker.context.instance = instance;
            checker.context.trial = None;
            checker.define_function(id, syntax);
        });
    }

    fn define_function(&mut self, id: FunctionId, syntax: &ast::Function<'a>) {
        let Some(block) = syntax.body else { return };
        for (position, parameter) in syntax.parameters.iter().enumerate() {
            let name = parameter.declarator.name.last.ident;
            let ty = self.context.body.locals[position].ty;
            self.context.body.locals[position].name = name.symbol;
            let local = self.require_complete(ty, name.span).map(|()| Entity::Local(LocalId(position as u32)));
            self.lint_shadow(name);
            self.declare(name, local.unwrap_or(Entity::Error));
            if parameter.declarator.init.is_some() && self.context.instance.is_none() {
                self.context.body.is_incomplete |= self.default_argument(id, position).is_err();
            }
        }
        let result = self.program[id].result;
        if self.program.types.is_aggregate(result) {
            self.context.body.is_incomplete |= self.require_complete(result, syntax.name.span()).is_err();
        }
        let first_expr = self.program.exprs.len();
        let body = Stmt { kind: StmtKind::Block(self.statements(block.statements)), span: syntax.name.span() };
        self.report_indices();
        self.analyze_function(id, &body, first_expr, block.end);
        match self.kind(self.program[id].result) {
            Type::Void => {}
            _ if self.context.body.is_incomplete || !Flow(self.constants()).can_reach_end(&body) => {}
            _ => {
                let message =
                    format!("`{}` can reach its end without returning a value", self.text(syntax.name.symbol()));
                self.report(Diagnostic::error(block.end, message).in_group(Group::ReturnType));
            }
        }
        let function = &mut self.program.functions[id];
        function.locals = std::mem::take(&mut self.context.body.locals);
        function.body = Some(body);
    }

    /// What stands for the function while the definition of a template is checked.
    pub(super) fn placeholder_function(&mut self, name: Ident, result: TypeId) -> FunctionId {
        let function = Function {
            name: name.symbol,
            scope: Default::default(),
            template_arguments: Vec::new(),
            span: name.span,
            modifiers: Modifiers::empty(),
            attributes: Vec::new(),
            this: None,
            parameters: Vec::new(),
            result,
            result_semantic: None,
            result_normalized: None,
            locals: Vec::new(),
            body: None,
        };
        self.push_function(function, false)
    }
}
