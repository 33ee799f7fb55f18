//! Functions and methods: their signatures and redeclarations.

use super::annotation::semantic;
use super::instance::InstanceId;
use super::keywords::{Place, modifiers};
use super::overload_set::{Overload, OverloadId, OverloadSet};
use super::scope::{Binding, Entity, Namespace, ScopeId, ScopeKind, Want};
use super::template::TemplateId;
use super::term::Term;
use super::{Checked, Checker, Reported, check_all};
use crate::ast::{self, BaseType, Ident};
use crate::builtins::{self, ObjectKind};
use crate::hir::{Direction, ExprId, Function, FunctionId, Local, Modifiers, Parameter};
use crate::types::{Object, StructId, Type, TypeId};
use crate::{Diagnostic, Span};

/// What the checker knows of a function beyond the typed tree.
pub(super) struct Callee<'a> {
    pub source: Option<Source<'a>>,
    /// One for each parameter.
    pub defaults: Vec<Option<DefaultArgument<'a>>>,
    pub is_const: bool,
    /// The struct that it is a member of, static or not.
    pub owner: Option<StructId>,
    pub progress: Progress,
    pub template: Option<TemplateId>,
    /// Whether an explicit specialization has replaced what its template gives.
    pub is_specialized: bool,
}

crate::id::indexes!(FunctionId => Callee<'a>);

/// A function's definition, with what it can see.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub syntax: &'a ast::Function<'a>,
    pub scope: ScopeId,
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

/// The operators that a struct can overload.
const OVERLOADABLE: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&&", "||", ",",
    "()", "[]",
];

pub(super) fn direction(keywords: Modifiers) -> Direction {
    match (keywords.contains(Modifiers::IN), keywords.contains(Modifiers::OUT)) {
        _ if keywords.contains(Modifiers::GROUPSHARED) => Direction::Place,
        (true, true) => Direction::InOut,
        (false, true) => Direction::Out,
        (_, false) => Direction::In,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn function_declaration(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        let name = syntax.name.last.ident;
        if !syntax.name.qualifiers.is_empty() {
            let scope = self.definition_scope(&syntax.name)?;
            return self.within(scope, |checker| checker.declare_function(syntax)).map(drop);
        }
        if self.context.body.function.is_some() {
            return self.declare_function_in_block(syntax);
        }
        self.check_operator_name(name)?;
        self.declare_function(syntax).map(drop)
    }

    /// The function belongs to the namespace, but in the block it hides the other overloads there.
    fn declare_function_in_block(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        let name = syntax.name.last.ident;
        if self.context.is_generic {
            self.bind(name, Entity::Error);
            return Ok(());
        }
        self.effects.note();
        let namespace = self.scopes.namespace(self.context.scope);
        let function = self.within(namespace, |checker| checker.declare_function(syntax));
        let function = Overload::Function(function.inspect_err(|_| self.bind(name, Entity::Error))?);
        let set = self.overload_set(name)?;
        self.overloads[set].hides_associated = true;
        if self.overloads[set].all().all(|known| known != function) {
            self.overloads[set].add(function, name.position);
        }
        Ok(())
    }

    fn declare_function(&mut self, syntax: &'a ast::Function<'a>) -> Checked<FunctionId> {
        let name = syntax.name.last.ident;
        let is_out_of_line = !syntax.name.qualifiers.is_empty();
        let function = self.signature(syntax).inspect_err(|_| self.bind(name, Entity::Error))?;
        let set = self.overload_set(name)?;
        let alike = self.overloads_like(set, |checker| checker.demands_of_function(&function));
        let earlier = alike.into_iter().find_map(|overload| match overload {
            Overload::Function(id) => self.is_redeclaration(id, &function, syntax.is_const).then_some(id),
            Overload::Template(_) => None,
        });
        let id = match earlier {
            // What the class template defines outside itself yields to a specialization.
            Some(id) if self.context.instance.is_some() && self.callees[id].is_specialized => return Ok(id),
            Some(id) => {
                if is_out_of_line && self.context.instance.is_none() {
                    self.replace_instance(id, name)?;
                }
                self.redeclare(id, function, syntax)?
            }
            None if is_out_of_line => return self.no_earlier_declaration(name),
            None => {
                let id = self.add_function(function, syntax);
                self.overloads[set].add(Overload::Function(id), name.position);
                id
            }
        };
        self.check_body_in_turn(id, syntax);
        Ok(id)
    }

    pub(super) fn no_earlier_declaration<T>(&mut self, name: Ident) -> Checked<T> {
        self.fail(name.span, format!("no earlier declaration of `{}` has these parameters", self.text(name.symbol)))
    }

    /// The overloads that the current scope has for a name, which is declared if it is new.
    pub(super) fn overload_set(&mut self, name: Ident) -> Checked<OverloadId> {
        match self.declared_here(name.symbol, Want::Any).map(|earlier| earlier.entity) {
            Some(Entity::Functions(set)) => return Ok(set),
            Some(Entity::Error) => return Err(Reported),
            _ => {}
        }
        let are_members = self.is_in_record();
        let builtin = Some(Namespace::Global)
            .filter(|namespace| !are_members && builtins::is_callable(namespace.receiver(), self.text(name.symbol)));
        let set = self.add_overload_set(OverloadSet::new(are_members, builtin));
        self.declare(name, Entity::Functions(set));
        Ok(set)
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
        let name = syntax.name.last.ident;
        let specifier = &syntax.result.specifier;
        let record = self.scopes.record(self.owner()).map(|id| self.intern(Type::Struct(id)));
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
        let (parameters, locals) = self.parameters(syntax.parameters)?;
        let result = result?;
        self.require_returnable(result.ty, name.span)?;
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

    pub(super) fn require_returnable(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        match self.kind(ty) {
            Type::String | Type::Array(_, None) | Type::Function(_) => {
                self.fail(span, format!("a function cannot return `{}`", self.type_name(ty)))
            }
            _ => Ok(()),
        }
    }

    /// The type of each parameter can name those before it, in `sizeof` or `decltype`.
    fn parameters(&mut self, parameters: &[ast::Parameter<'a>]) -> Checked<(Vec<Parameter>, Vec<Local>)> {
        let floor = self.blocks.len();
        let checked = check_all(parameters, |written| {
            let name = written.declarator.name.last.ident;
            let (parameter, local) = self.parameter(written)?;
            self.blocks.bind(name.symbol, Binding::new(name, Entity::Unknown(local.ty)));
            Ok((parameter, local))
        });
        self.blocks.truncate(floor);
        checked
    }

    pub(super) fn parameter(&mut self, parameter: &ast::Parameter<'a>) -> Checked<(Parameter, Local)> {
        let ast::Parameter { attributes, specifier, declarator } = parameter;
        let name = declarator.name.last.ident;
        let keywords = specifier.keywords;
        self.check_keywords(specifier, Place::Parameter);
        self.check_annotations(declarator.annotations, Place::Parameter);
        let base = self.specifier(specifier)?;
        let declared = self.with_dimensions(base, declarator.dimensions, name.span)?;
        let direction = direction(keywords);
        match self.program.types.element_kind(declared.ty) {
            Type::Struct(id) if self.records[id].is_interface => {
                return self.fail(name.span, "a parameter cannot be an interface");
            }
            Type::Void | Type::String | Type::Function(_) => {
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
                && self.program.types.is_same_type(a.locals[position].ty, b.locals[position].ty)
        };
        a.parameters.len() == b.parameters.len() && (0..a.parameters.len()).all(is_same)
    }

    fn is_redeclaration(&self, id: FunctionId, function: &Function, is_const: bool) -> bool {
        let callee = &self.callees[id];
        // A method that `using` brought in from a base is another function.
        callee.is_const == is_const
            && self.has_same_parameters(&self.program[id], function)
            && callee.owner == self.scopes.record(self.owner())
    }

    pub(super) fn add_function(&mut self, function: Function, syntax: &'a ast::Function<'a>) -> FunctionId {
        let id = self.push_function(function, syntax.is_const);
        self.record_declaration(id, syntax);
        id
    }

    pub(super) fn push_function(&mut self, function: Function, is_const: bool) -> FunctionId {
        self.callees.push(Callee {
            source: None,
            defaults: vec![None; function.parameters.len()],
            is_const,
            owner: self.scopes.record(self.owner()),
            progress: if self.context.instance.is_some() { Progress::Unused } else { Progress::Declared },
            template: None,
            is_specialized: false,
        });
        self.program.functions.push(function);
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    /// Notes the body and the default arguments that a declaration gives.
    fn record_declaration(&mut self, id: FunctionId, syntax: &'a ast::Function<'a>) {
        let scope = self.context.scope;
        let callee = &mut self.callees[id];
        if syntax.body.is_some() {
            callee.source = Some(Source { syntax, scope });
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
        let earlier = &self.program[id];
        let callee = &self.callees[id];
        if !self.program.types.is_same_type(earlier.result, new.result) {
            let message = format!("`{}` differs from an earlier declaration only in its result", self.text(new.name));
            return self.fail_with(Diagnostic::error(new.span, message).with_label(earlier.span, "declared here"));
        }
        if syntax.body.is_some() && callee.source.is_some() {
            self.redefinition(syntax.name.last.ident, earlier.span);
            return Err(Reported);
        }
        let earlier = &mut self.program.functions[id];
        earlier.attributes.retain(|old| new.attributes.iter().all(|attribute| attribute.kind != old.kind));
        earlier.attributes.append(&mut new.attributes);
        earlier.modifiers |= new.modifiers;
        if syntax.body.is_some() {
            for (parameter, old) in new.parameters.iter_mut().zip(&earlier.parameters) {
                parameter.semantic = parameter.semantic.or(old.semantic);
            }
            earlier.result_semantic = new.result_semantic.or(earlier.result_semantic);
            earlier.span = new.span;
            earlier.parameters = new.parameters;
            earlier.locals = new.locals;
        }
        self.record_declaration(id, syntax);
        Ok(id)
    }

    pub(super) fn default_argument(&mut self, id: FunctionId, position: usize) -> Checked<ExprId> {
        // While it is being checked, a default that needs itself fails.
        let failed = Some(DefaultArgument::Checked(Err(Reported)));
        let value = match std::mem::replace(&mut self.callees[id].defaults[position], failed) {
            Some(DefaultArgument::Written(init, scope)) => {
                let direction = self.program[id].parameters[position].direction;
                let ty = self.program[id].locals[position].ty;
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
        self.callees[id].defaults[position] = Some(DefaultArgument::Checked(value));
        value
    }

    /// Notes a call, and gives the type of its result.
    pub(super) fn use_function(&mut self, id: FunctionId, span: Span) -> Checked<TypeId> {
        let can_run = self.context.trial.is_none() && !self.context.is_generic && !self.context.is_unevaluated;
        if can_run && self.callees[id].progress == Progress::Unused {
            self.request_body(id, span)?;
        }
        let result = self.program[id].result;
        match self.kind(result) {
            Type::Void => Ok(result),
            Type::Array(..) if self.context.trial.is_some() && self.has_substituted_result(id) => Err(Reported),
            _ => self.require_complete(result, span).map(|()| result),
        }
    }

    /// In DXC a template's parameter cannot make a function return an array. Such a call compiles here, but a trait
    /// that tries it must get DXC's answer. The `const` array of a string literal is a reference there, and passes.
    fn has_substituted_result(&self, id: FunctionId) -> bool {
        let form = self.callees[id].template.and_then(|template| self.template(template).form.as_ref());
        let is_dependent = |term: &Term| matches!(term, Term::Function(result, _) if result.is_open_after(0));
        form.is_some_and(|form| is_dependent(&form.term)) && !self.program[id].modifiers.contains(Modifiers::CONST)
    }
}
