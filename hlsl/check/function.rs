//! Functions and methods: their signatures, redeclarations and bodies.

use rustc_hash::FxHashMap;

use super::annotation::semantic;
use super::instance::InstanceId;
use super::keywords::{Place, modifiers};
use super::overload::{Overload, OverloadSet};
use super::scope::{Entity, Namespace, ScopeId, ScopeKind, Want};
use super::specifier::Declared;
use super::template::TemplateId;
use super::{Checked, Checker, Reported};
use crate::ast::{self, BaseType, Ident};
use crate::builtins::{self, ObjectKind};
use crate::hir::{Direction, ExprId, Function, FunctionId, Local, LocalId, Modifiers, Parameter, Stmt, StmtKind};
use crate::types::{Object, Type, TypeId};
use crate::{Diagnostic, Span};

/// What the checker knows of a function beyond the typed tree.
pub(super) struct Callee<'a> {
    pub source: Option<Source<'a>>,
    /// One for each parameter.
    pub defaults: Vec<Option<DefaultArgument<'a>>>,
    pub is_const: bool,
    /// With 16-bit types, `half` and `min16float` are one type, but still overload. This tells such functions apart,
    /// and is least for the one without minimum precision.
    pub stand_ins: u64,
    pub progress: Progress,
    pub template: Option<TemplateId>,
}

/// A function's definition, with what it can see.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub syntax: &'a ast::Function<'a>,
    pub scope: ScopeId,
    pub horizon: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// Its body is checked where it is defined.
    Declared,
    /// It belongs to a template, so its body is checked only if it is used.
    Unused,
    Used(InstanceId),
    Checked,
}

#[derive(Clone, Copy)]
pub(super) enum DefaultArgument<'a> {
    Written(&'a ast::Expr<'a>, ScopeId),
    Checked(Checked<ExprId>),
}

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
    pub is_in_loop: bool,
    pub is_in_switch: bool,
    /// Before HLSL 2021, what a `for` declares belongs to the block around it.
    pub is_in_leaking_loop_start: bool,
    /// Whether a constant condition has been met, so that some code may never run.
    pub may_have_dead_code: bool,
    /// Whether a statement was dropped because of an error.
    pub is_incomplete: bool,
}

/// The operators that a struct can overload.
const OVERLOADABLE: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&&", "||", ",",
    "()", "[]",
];

impl<'a> Checker<'a> {
    pub(super) fn function_declaration(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        let name = syntax.name.last.ident;
        if !syntax.name.qualifiers.is_empty() {
            let scope = self.definition_scope(&syntax.name)?;
            return self.within(scope, |checker| checker.declare_function(syntax, true));
        }
        if self.context.body.function.is_some() {
            let namespace = self.scopes.namespace(self.context.scope);
            return self.within(namespace, |checker| checker.function_declaration(syntax));
        }
        self.check_operator_name(name)?;
        self.declare_function(syntax, false)
    }

    fn declare_function(&mut self, syntax: &'a ast::Function<'a>, is_out_of_line: bool) -> Checked<()> {
        let name = syntax.name.last.ident;
        let function = self.signature(syntax).inspect_err(|_| self.bind(name, Entity::Error))?;
        let (set, stand_ins) = (self.overload_set(name)?, self.stand_ins(syntax));
        let earlier = self.overloads[set].members.iter().find_map(|&overload| match overload {
            Overload::Function(id) => self.is_redeclaration(id, &function, syntax.is_const, stand_ins).then_some(id),
            Overload::Template(_) => None,
        });
        let id = match earlier {
            Some(id) => self.redeclare(id, function, syntax)?,
            None if is_out_of_line => {
                return self.fail(
                    name.span,
                    format!("no earlier declaration of `{}` has these parameters", self.text(name.symbol)),
                );
            }
            None => {
                let id = self.add_function(function, syntax);
                self.callees[id.0 as usize].stand_ins = stand_ins;
                self.overloads[set].members.push(Overload::Function(id));
                id
            }
        };

        match syntax.body {
            _ if self.context.instance.is_some() => {}
            Some(_) if self.is_in_record() && !is_out_of_line => self.waiting_methods.push(id),
            Some(_) => self.check_body(id, None),
            None => {}
        }
        Ok(())
    }

    /// The overloads that the current scope has for a name, which is declared if it is new.
    pub(super) fn overload_set(&mut self, name: Ident) -> Checked<usize> {
        match self.declared_here(name.symbol, Want::Any).map(|earlier| earlier.entity) {
            Some(Entity::Functions(set)) => return Ok(set),
            Some(Entity::Error) => return Err(Reported),
            _ => {}
        }
        let are_members = self.is_in_record();
        let builtin = Some(Namespace::Global)
            .filter(|namespace| !are_members && builtins::is_callable(namespace.receiver(), self.text(name.symbol)));
        self.overloads.push(OverloadSet { are_members, builtin, ..OverloadSet::default() });
        self.declare(name, Entity::Functions(self.overloads.len() - 1));
        Ok(self.overloads.len() - 1)
    }

    pub(super) fn check_operator_name(&mut self, name: Ident) -> Checked<()> {
        let is_symbol = |rest: &&str| rest.starts_with(|first: char| first.is_ascii_punctuation() && first != '_');
        let Some(operator) = self.text(name.symbol).strip_prefix("operator").filter(is_symbol) else { return Ok(()) };
        if !OVERLOADABLE.contains(&operator) {
            return self.fail(name.span, format!("`{operator}` cannot be overloaded in HLSL"));
        }
        match self.scopes.get(self.owner()).kind {
            ScopeKind::Record(_) => Ok(()),
            _ => self.fail(name.span, "an operator can be overloaded only as a method"),
        }
    }

    /// A function without its body.
    pub(super) fn signature(&mut self, syntax: &ast::Function<'a>) -> Checked<Function> {
        let (name, specifier) = (syntax.name.last.ident, &syntax.result.specifier);
        let record = match self.scopes.get(self.owner()).kind {
            ScopeKind::Record(id) => Some(self.intern(Type::Struct(id))),
            _ => None,
        };
        let place = if record.is_some() && syntax.name.qualifiers.is_empty() { Place::Method } else { Place::Function };
        self.check_keywords(specifier, place);
        self.check_annotations(syntax.annotations, place);
        let result = match specifier.base {
            BaseType::Auto => self.fail(specifier.span, "a function cannot return `auto`"),
            BaseType::Record(ast::Record { members: Some(_), .. }) => {
                self.fail(specifier.span, "a struct cannot be defined in the result type of a function")
            }
            _ => self.written_type(&syntax.result),
        };
        let declared: Vec<_> = syntax.parameters.iter().map(|parameter| self.parameter(parameter)).collect();
        let (parameters, locals) = declared.into_iter().collect::<Checked<_>>()?;
        let result = result?;
        if matches!(self.kind(result.ty), Type::String | Type::Array(_, None)) {
            return self.fail(name.span, format!("a function cannot return `{}`", self.type_name(result.ty)));
        }
        let this = record.filter(|_| !specifier.keywords.contains(Modifiers::STATIC));
        if syntax.is_const && this.is_none() {
            self.error(name.span, "only a method that is not static can be `const`");
        }
        Ok(Function {
            name: name.symbol,
            scope: self.scopes.path(self.context.scope),
            template_arguments: Vec::new(),
            span: name.span,
            modifiers: modifiers(specifier.keywords, result),
            attributes: self.attributes(syntax.attributes),
            this,
            parameters,
            result: result.ty,
            result_semantic: semantic(syntax.annotations),
            result_normalized: result.normalized,
            locals,
            body: None,
        })
    }

    fn parameter(&mut self, parameter: &ast::Parameter<'a>) -> Checked<(Parameter, Local)> {
        let ast::Parameter { attributes, specifier, declarator } = parameter;
        let (name, keywords) = (declarator.name.last.ident, specifier.keywords);
        self.check_keywords(specifier, Place::Parameter);
        self.check_annotations(declarator.annotations, Place::Parameter);
        let base = self.specifier(specifier)?;
        let declared: Declared = self.with_dimensions(base, declarator.dimensions, name.span)?;
        let direction = match (keywords.contains(Modifiers::IN), keywords.contains(Modifiers::OUT)) {
            _ if keywords.contains(Modifiers::GROUPSHARED) => Direction::Place,
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            (_, false) => Direction::In,
        };
        match self.element_kind(declared.ty) {
            Type::Struct(id) if self.records[id.0 as usize].is_interface => {
                return self.fail(name.span, "a parameter cannot be an interface");
            }
            Type::Void | Type::String => {
                return self.fail(name.span, format!("a parameter cannot be `{}`", self.type_name(declared.ty)));
            }
            Type::Object(Object { kind: ObjectKind::Stream(_), .. }) if direction != Direction::InOut => {
                self.error(name.span, "a stream parameter must be `inout`");
            }
            _ => {}
        }
        let local =
            Local { name: name.symbol, span: name.span, ty: declared.ty, modifiers: modifiers(keywords, declared) };
        Ok((
            Parameter {
                direction,
                semantic: semantic(declarator.annotations),
                normalized: declared.normalized,
                attributes: self.attributes(attributes),
            },
            local,
        ))
    }

    pub(super) fn has_same_parameters(&self, a: &Function, b: &Function) -> bool {
        let is_same = |position: usize| {
            a.parameters[position].direction == b.parameters[position].direction
                && self.is_same_type(a.locals[position].ty, b.locals[position].ty)
        };
        a.parameters.len() == b.parameters.len() && (0..a.parameters.len()).all(is_same)
    }

    fn stand_ins(&mut self, syntax: &ast::Function<'a>) -> u64 {
        if !self.options.native_16_bit_types {
            return 0;
        }
        syntax.parameters.iter().fold(0, |code: u64, parameter| {
            let BaseType::Named(name) = parameter.specifier.base else { return code };
            let written = self.attempt(|checker| checker.named_type(&name)).and_then(|declared| declared.stands_in_for);
            code.rotate_left(5) ^ written.map_or(0, |scalar| scalar as u64)
        })
    }

    fn is_redeclaration(&self, id: FunctionId, function: &Function, is_const: bool, stand_ins: u64) -> bool {
        let (earlier, callee) = (&self.program[id], &self.callees[id.0 as usize]);
        // A method that `using` brought in from a base is another function.
        self.has_same_parameters(earlier, function)
            && (callee.is_const, callee.stand_ins) == (is_const, stand_ins)
            && (earlier.this == function.this || earlier.this.is_none())
    }

    pub(super) fn add_function(&mut self, function: Function, syntax: &'a ast::Function<'a>) -> FunctionId {
        let id = FunctionId(self.program.functions.len() as u32);
        let progress = if self.context.instance.is_some() { Progress::Unused } else { Progress::Declared };
        let defaults = vec![None; function.parameters.len()];
        self.program.functions.push(function);
        self.callees.push(Callee {
            source: None,
            defaults,
            is_const: syntax.is_const,
            stand_ins: 0,
            progress,
            template: None,
        });
        self.record_declaration(id, syntax);
        id
    }

    /// Notes the body and the default arguments that a declaration gives.
    fn record_declaration(&mut self, id: FunctionId, syntax: &'a ast::Function<'a>) {
        let (scope, horizon) = (self.context.scope, self.context.horizon);
        let callee = &mut self.callees[id.0 as usize];
        if syntax.body.is_some() {
            callee.source = Some(Source { syntax, scope, horizon });
        }
        for (default, parameter) in callee.defaults.iter_mut().zip(syntax.parameters) {
            *default = default.or(parameter.declarator.init.map(|init| DefaultArgument::Written(init, scope)));
        }
        let mut rest = callee.defaults.iter().zip(syntax.parameters).skip_while(|(default, _)| default.is_none());
        if let Some((_, parameter)) = rest.find(|(default, _)| default.is_none()) {
            self.error(
                parameter.declarator.name.span(),
                "this parameter needs a default, since an earlier one has one",
            );
        }
    }

    /// Joins another declaration to a function. The definition gives the parameters their names and semantics.
    pub(super) fn redeclare(
        &mut self,
        id: FunctionId,
        mut new: Function,
        syntax: &'a ast::Function<'a>,
    ) -> Checked<FunctionId> {
        let (earlier, callee) = (&self.program[id], &self.callees[id.0 as usize]);
        if !self.is_same_type(earlier.result, new.result) {
            let message = format!("`{}` differs from an earlier declaration only in its result", self.text(new.name));
            return self.fail_with(Diagnostic::error(new.span, message).with_label(earlier.span, "declared here"));
        }
        // A specialization replaces what the template gave.
        let is_replaceable =
            self.context.instance.is_none() && !matches!(callee.progress, Progress::Declared | Progress::Checked);
        if syntax.body.is_some() && callee.source.is_some() && !is_replaceable {
            self.redefinition(syntax.name.last.ident, earlier.span);
            return Err(Reported);
        }
        let earlier = &mut self.program.functions[id.0 as usize];
        earlier.attributes.retain(|old| new.attributes.iter().all(|attribute| attribute.name != old.name));
        earlier.attributes.append(&mut new.attributes);
        earlier.modifiers |= new.modifiers;
        if syntax.body.is_some() {
            for (parameter, old) in new.parameters.iter_mut().zip(&earlier.parameters) {
                parameter.semantic = parameter.semantic.or(old.semantic);
            }
            earlier.result_semantic = new.result_semantic.or(earlier.result_semantic);
            (earlier.span, earlier.parameters, earlier.locals) = (new.span, new.parameters, new.locals);
        }
        self.record_declaration(id, syntax);
        Ok(id)
    }

    pub(super) fn default_argument(&mut self, id: FunctionId, position: usize) -> Checked<ExprId> {
        // While it is being checked, a default that needs itself fails.
        let failed = Some(DefaultArgument::Checked(Err(Reported)));
        let value = match std::mem::replace(&mut self.callees[id.0 as usize].defaults[position], failed) {
            Some(DefaultArgument::Written(init, scope)) => {
                let (direction, ty) =
                    (self.program[id].parameters[position].direction, self.program[id].locals[position].ty);
                self.within(scope, |checker| {
                    checker.context.trial = None;
                    match checker.initializer(init, ty) {
                        Ok(value) if direction == Direction::In => Ok(value),
                        Ok(value) => checker.require_writable(value, init.span).map(|()| value),
                        Err(_) => checker.fail(init.span, "this default argument cannot be used"),
                    }
                })
            }
            Some(DefaultArgument::Checked(value)) => value,
            None => Err(Reported),
        };
        self.callees[id.0 as usize].defaults[position] = Some(DefaultArgument::Checked(value));
        value
    }

    /// Notes a call, and gives the type of its result.
    pub(super) fn use_function(&mut self, id: FunctionId, span: Span) -> Checked<TypeId> {
        if self.callees[id.0 as usize].progress == Progress::Unused && self.context.trial.is_none() {
            self.request_body(id, span)?;
        }

        let result = self.program[id].result;
        match self.kind(result) {
            Type::Void => Ok(result),
            _ => self.require_complete(result, span).map(|()| result),
        }
    }

    /// Checks a function's body, if it has one that is not checked yet.
    pub(super) fn check_body(&mut self, id: FunctionId, instance: Option<InstanceId>) {
        let callee = &mut self.callees[id.0 as usize];
        let Some(Source { syntax, scope, horizon }) = callee.source.filter(|_| callee.progress != Progress::Checked)
        else {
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
            let context = &mut checker.context;
            (context.body, context.instance, context.horizon, context.trial) = (body, instance, horizon, None);
            checker.define_function(id, syntax);
        });
    }

    fn define_function(&mut self, id: FunctionId, syntax: &ast::Function<'a>) {
        let Some(block) = syntax.body else { return };
        for (position, parameter) in syntax.parameters.iter().enumerate() {
            let (name, ty) = (parameter.declarator.name.last.ident, self.context.body.locals[position].ty);
            self.context.body.locals[position].name = name.symbol;
            let local = self.require_complete(ty, name.span).map(|()| Entity::Local(LocalId(position as u32)));
            self.lint_shadow(name);
            self.declare(name, local.unwrap_or(Entity::Error));
            if parameter.declarator.init.is_some() && self.context.instance.is_none() {
                self.context.body.is_incomplete |= self.default_argument(id, position).is_err();
            }
        }
        let result = self.program[id].result;
        if self.is_aggregate(result) {
            self.context.body.is_incomplete |= self.require_complete(result, syntax.name.span()).is_err();
        }
        let first_expr = self.program.exprs.len();
        let body = Stmt { kind: StmtKind::Block(self.statements(block.statements)), span: syntax.name.span() };
        self.analyze_function(id, &body, first_expr, block.end);
        match self.kind(self.program[id].result) {
            Type::Void => {}
            _ if self.context.body.is_incomplete || !self.can_reach_end(&body) => {}
            _ => {
                let message =
                    format!("`{}` can reach its end without returning a value", self.text(syntax.name.symbol()));
                self.report(Diagnostic::error(block.end, message).in_group("return-type"));
            }
        }
        let function = &mut self.program.functions[id.0 as usize];
        (function.locals, function.body) = (std::mem::take(&mut self.context.body.locals), Some(body));
    }
}
