//! The first phase of two-phase lookup: a template is checked where it is defined, whether or not it is ever used.
//!
//! The ordinary rules do the checking. Whatever depends on a parameter is bound to [`Entity::Error`], so that its uses
//! are passed over in silence. Nothing that this phase declares becomes part of the program.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::scope::{Binding, Entity, ScopeId, ScopeKind};
use super::specifier::Declared;
use super::template::{Partial, Pattern, TemplateId};
use super::{Checked, Checker, Reported};
use crate::ast::{self, BaseType, Decl, ExprKind as Syntax, Position, Segment, Takes};
use crate::hir::{Local, LocalId, Modifiers};
use crate::nesting::Part;
use crate::types::{Type, TypeId};
use crate::{Span, Symbol};

/// What the first phase has found out.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// The calls whose arguments depend on no parameter, by their names' positions.
    pub bound_calls: FxHashSet<Position>,
    pub dependent_bases: FxHashSet<Position>,
    /// The classes that have such a base.
    pub open_ended_classes: FxHashSet<ScopeId>,
    /// The places of its errors, which no instance reports again.
    pub errors: FxHashSet<Span>,
    /// The members of each class as its definition has them, by its name's position.
    classes: FxHashMap<Position, ScopeId>,
    /// Those of the classes inside it.
    nested_classes: FxHashMap<(ScopeId, Symbol), ScopeId>,
    /// The methods of the open classes, whose bodies can use members that follow them.
    methods: Vec<(&'a ast::Function<'a>, ScopeId)>,
    open_classes: usize,
}

impl<'a> Checker<'a> {
    /// Runs `check` where `pattern` stands, with its parameters unknown.
    pub(super) fn generically<T>(&mut self, pattern: &Pattern<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.add(ScopeKind::Parameters, Some(pattern.scope), None);
        self.within_definition(scope, |checker| {
            for parameter in pattern.parameters {
                let entity = match &parameter.takes {
                    Takes::Value(specifier) => {
                        checker.specifier(specifier).map_or(Entity::Error, |it| Entity::Unknown(it.ty))
                    }
                    Takes::Type | Takes::Template => Entity::Error,
                };
                checker.scopes.bind(scope, parameter.name.symbol, Binding::new(parameter.name, entity));
            }
            check(checker)
        })
    }

    fn within_definition<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        self.within(scope, |checker| {
            checker.context.is_generic = true;
            check(checker)
        })
    }

    /// Checks a template, unless that was done with the class template that it is a member of.
    pub(super) fn check_definition(&mut self, pattern: Pattern<'a>) {
        if pattern.is_in_instance {
            return;
        }
        self.generically(&pattern, |checker| {
            for default in pattern.parameters.iter().filter_map(|parameter| parameter.default) {
                let _ = checker.template_argument(&default);
            }
            checker.generic_declaration(pattern.declaration);
        });
    }

    /// Checks a member that is defined outside its class template. `nested` names the classes in between.
    pub(super) fn check_outside_member(&mut self, template: TemplateId, member: &Partial<'a>, nested: &[Segment<'a>]) {
        let class = self.pattern_of(template, self.specialization_with(template, member)).name();
        let outermost = class.and_then(|name| self.definitions.classes.get(&name.last.ident.position).copied());
        let scope = nested.iter().fold(outermost, |outer, segment| {
            // Which specialization of a member template is meant is known only in an instance.
            let key = (outer?, segment.arguments.is_none().then_some(segment.ident.symbol)?);
            self.definitions.nested_classes.get(&key).copied()
        });
        if let Some(scope) = scope {
            self.check_definition(Pattern { scope, ..member.pattern });
        }
    }

    /// The declaration under `template <…>`, or a member of a class there.
    fn generic_declaration(&mut self, declaration: Decl<'a>) {
        match declaration {
            Decl::Function(function) if self.definitions.open_classes > 0 => {
                self.definitions.methods.push((function, self.context.scope));
            }
            Decl::Function(function) => self.generic_function(function),
            Decl::Template(template) => {
                let pattern = self.pattern(template);
                self.generically(&pattern, |checker| checker.generic_declaration(pattern.declaration));
            }
            Decl::Alias(_, ty) => {
                let _ = self.written_type(ty);
            }
            Decl::Variables(variables) => self.generic_variables(variables),
            _ => {}
        }
    }

    fn generic_variables(&mut self, variables: &ast::Variables<'a>) {
        let specifier = &variables.specifier;
        let base = match (specifier.base, variables.declarators) {
            (BaseType::Record(record), []) => self.generic_class(record),
            (BaseType::Auto, _) => Err(Reported),
            _ => self.specifier(specifier),
        };
        for declarator in variables.declarators {
            let declared = base.and_then(|base| self.with_dimensions(base, declarator.dimensions, specifier.span));
            // A field is reached through `this`, whose type is dependent.
            if let Ok(Declared { ty, .. }) = declared
                && specifier.keywords.contains(Modifiers::STATIC)
                && self.is_in_generic_class()
                && !matches!(self.kind(ty), Type::Array(_, None))
            {
                self.bind(declarator.name.last.ident, Entity::Unknown(ty));
            }
            self.payload_access(declarator.annotations);
            declarator.bit_width.into_iter().chain(declarator.init).for_each(|value| self.check_operands(value));
        }
    }

    fn is_in_generic_class(&self) -> bool {
        self.scopes.get(self.context.scope).kind == ScopeKind::Generic
    }

    /// Checks a value for which no type is known.
    pub(super) fn check_operands(&mut self, value: &ast::Expr<'a>) {
        match value.kind {
            Syntax::List(items) => items.iter().for_each(|item| self.check_operands(item)),
            _ => drop(self.expression(value)),
        }
    }

    /// A struct or an enum that a template declares. Each instance has its own, so the type is dependent.
    pub(super) fn generic_type(&mut self, base: BaseType<'a>) -> Checked<Declared> {
        match base {
            BaseType::Record(record) if record.members.is_some() => {
                self.bind(record.name.last.ident, Entity::Error);
                self.generic_class(record)
            }
            BaseType::Enum(&ast::Enum { name, is_scoped, enumerators: Some(enumerators), .. }) => {
                self.bind(name.last.ident, Entity::Error);
                for &(name, value) in enumerators.iter().filter(|_| !is_scoped) {
                    value.inspect(|value| self.check_operands(value));
                    self.bind(name, Entity::Error);
                }
                Err(Reported)
            }
            BaseType::Record(&ast::Record { name, .. }) | BaseType::Enum(&ast::Enum { name, .. }) => {
                let declared = self.attempt(|checker| checker.named_type(&name));
                declared.ok_or(Reported).inspect_err(|_| self.bind(name.last.ident, Entity::Error))
            }
            _ => Err(Reported),
        }
    }

    fn generic_class(&mut self, record: &ast::Record<'a>) -> Checked<Declared> {
        let name = record.name.last.ident;
        let _ = self.explicit_arguments(record.name.last);
        let members = record.members.ok_or(Reported)?;
        let is_local = self.context.body.function.is_some();
        let parent = if is_local { self.snapshot_of_blocks() } else { self.context.scope };
        let scope = self.scopes.add(ScopeKind::Generic, Some(parent), None);
        self.definitions.classes.insert(name.position, scope);
        self.definitions.nested_classes.insert((self.scopes.owner(parent), name.symbol), scope);
        if name.symbol == crate::sym::EMPTY && self.is_in_generic_class() {
            self.scopes.nesting.add_part(parent, Part { scope, is_dependent: false });
        }
        self.definitions.open_classes += 1;
        self.within_definition(scope, |checker| {
            checker.attributes(record.attributes);
            record.bases.iter().for_each(|base| checker.generic_base(base));
            checker.bind(name, Entity::Error);
            members.iter().for_each(|&member| checker.generic_member(member));
        });
        self.definitions.open_classes -= 1;
        if self.definitions.open_classes == 0 {
            for (method, scope) in std::mem::take(&mut self.definitions.methods) {
                self.within_definition(scope, |checker| checker.generic_function(method));
            }
        }
        Err(Reported)
    }

    fn generic_base(&mut self, base: &ast::Base<'a>) {
        match self.specifier(&base.specifier).map(|declared| self.kind(declared.ty)) {
            Ok(Type::Struct(id)) if self.complete_record(id, base.specifier.span).is_ok() => {
                let part = Part { scope: self.records[id].scope, is_dependent: false };
                self.scopes.nesting.add_part(self.context.scope, part);
            }
            Ok(_) => {}
            Err(_) => {
                self.definitions.dependent_bases.insert(base.position);
                self.definitions.open_ended_classes.insert(self.context.scope);
            }
        }
    }

    fn generic_member(&mut self, member: Decl<'a>) {
        let declared = match member {
            Decl::Alias(..) | Decl::Using(_) | Decl::StaticAssert(..) => return self.declaration(member),
            Decl::Function(function) => Some(function.name),
            Decl::Template(template) => self.pattern(template).name(),
            Decl::Variables(ast::Variables { specifier, declarators: [] }) => match specifier.base {
                BaseType::Record(record) => Some(record.name),
                _ => None,
            },
            _ => None,
        };
        let variables = if let Decl::Variables(variables) = member { variables.declarators } else { &[] };
        for name in declared.into_iter().chain(variables.iter().map(|variable| variable.name)) {
            self.bind(name.last.ident, Entity::Error);
        }
        self.generic_declaration(member);
    }

    fn generic_function(&mut self, syntax: &ast::Function<'a>) {
        let result = match syntax.result.specifier.base {
            BaseType::Auto => Err(Reported),
            _ => self.written_type(&syntax.result),
        };
        let result = result.map_or_else(|_| self.intern(Type::Error), |declared| declared.ty);
        let this = self.scopes.record(self.owner()).map(|id| self.intern(Type::Struct(id)));
        let function = self.placeholder_function(syntax.name.last.ident, result);
        let body = Body { function: Some(function), this, block_start: self.blocks.len(), ..Body::default() };
        self.within_definition(self.context.scope, |checker| {
            checker.context.body = body;
            syntax.parameters.iter().for_each(|parameter| checker.generic_parameter(parameter));
            checker.statements(syntax.body.map_or(&[], |block| block.statements));
        });
        // With no name and no body, nothing can refer to it.
        self.program.functions[function].name = crate::sym::EMPTY;
    }

    fn generic_parameter(&mut self, parameter: &ast::Parameter<'a>) {
        let name = parameter.declarator.name.last.ident;
        let declared = self.written_type(&parameter.type_name());
        parameter.declarator.init.inspect(|default| self.check_operands(default));
        let local = declared.ok().filter(|declared| self.can_complete(declared.ty, name.span)).map(|declared| {
            let modifiers = super::keywords::modifiers(parameter.specifier.keywords, declared);
            let locals = &mut self.context.body.locals;
            locals.push(Local { name: name.symbol, span: name.span, ty: declared.ty, modifiers });
            Entity::Local(LocalId(locals.len() as u32 - 1))
        });
        self.declare(name, local.unwrap_or(Entity::Error));
    }

    /// A template can name a struct in its signature that is defined only later.
    fn can_complete(&mut self, ty: TypeId, span: Span) -> bool {
        self.attempt(|checker| checker.require_complete(ty, span)).is_some()
    }
}
