//! Instances of templates. A class is instantiated when its members are needed, and the body of a function that
//! is used at the end of the translation unit.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::function::Progress;
use super::overload::Overload;
use super::record::State;
use super::scope::{Entity, ScopeId, ScopeKind, Want};
use super::template::{Pattern, TemplateId};
use super::{Checked, Checker, Reported};
use crate::ast::{self, BaseType, Decl, Segment};
use crate::hir::FunctionId;
use crate::types::{StructId, TemplateArgument, Type};
use crate::{Diagnostic, Span, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct InstanceId(u32);

/// Where an instance was needed.
struct Cause {
    span: Span,
    parent: Option<InstanceId>,
    depth: u32,
}

type Arguments = Vec<Option<TemplateArgument>>;

#[derive(Default)]
pub(super) struct Instances {
    causes: Vec<Cause>,
    /// Of class, alias and variable templates, by their arguments with and without the defaults.
    entities: FxHashMap<(TemplateId, Vec<TemplateArgument>), Entity>,
    /// `None` where substitution failed.
    functions: FxHashMap<(TemplateId, Arguments), Option<FunctionId>>,
    /// The classes that have not yet been given the members defined outside their template.
    classes: Vec<StructId>,
    bodies: VecDeque<FunctionId>,
}

/// The most places that a message lists as having needed an instance.
const MOST_CAUSES: usize = 4;

impl<'a> Checker<'a> {
    pub(super) fn with_instances(&self, diagnostic: Diagnostic) -> Diagnostic {
        let cause = |id: InstanceId| &self.instances.causes[id.0 as usize];
        let causes = std::iter::successors(self.context.instance.map(cause), |inner| inner.parent.map(cause));
        let mut spans: Vec<_> =
            causes.map(|cause| cause.span).filter(|&span| span != diagnostic.span && !span.is_nowhere()).collect();
        spans.dedup();
        spans.drain(..spans.len().saturating_sub(MOST_CAUSES));
        spans.into_iter().fold(diagnostic, |diagnostic, span| diagnostic.with_label(span, "in an instance needed here"))
    }

    pub(super) fn new_instance(&mut self, span: Span) -> Checked<InstanceId> {
        let parent = self.context.instance;
        let depth = parent.map_or(1, |parent| self.instances.causes[parent.0 as usize].depth + 1);
        let message = if depth > limits::TEMPLATE_DEPTH {
            format!("templates instantiate one another deeper than the limit of {} levels", limits::TEMPLATE_DEPTH)
        } else if self.instances.causes.len() >= limits::TEMPLATE_INSTANCES {
            format!("templates are instantiated more than the limit of {} times", limits::TEMPLATE_INSTANCES)
        } else if self.has_given_up() {
            return Err(Reported);
        } else {
            self.instances.causes.push(Cause { span, parent, depth });
            return Ok(InstanceId(self.instances.causes.len() as u32 - 1));
        };
        let trial = self.context.trial.take();
        self.error(span, message);
        (self.context.trial, self.errors) = (trial, limits::ERRORS);
        Err(Reported)
    }

    /// Runs `check` where `pattern` stands, in a new scope for its parameters.
    pub(super) fn instantiating<T>(
        &mut self,
        pattern: &Pattern<'a>,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let instance = self.new_instance(span)?;
        let scope = self.scopes.add(ScopeKind::Parameters, Some(pattern.scope), None);
        self.within(scope, |checker| {
            (checker.context.instance, checker.context.horizon) = (Some(instance), Some(pattern.horizon));
            check(checker)
        })
    }

    /// The arguments of a template with its defaults added.
    fn all_arguments(
        &mut self,
        template: TemplateId,
        given: &[TemplateArgument],
        span: Span,
    ) -> Checked<Vec<TemplateArgument>> {
        let (primary, declarations) = (self.template(template).primary, self.template(template).declarations.clone());
        let given: Arguments = given.iter().copied().map(Some).collect();
        self.instantiating(&primary, span, |checker| checker.bind_parameters(&primary, &given, &declarations, span))
    }

    /// `template<arguments>` for a class, alias or variable template.
    pub(super) fn instance(
        &mut self,
        template: TemplateId,
        given: Vec<TemplateArgument>,
        span: Span,
    ) -> Checked<Entity> {
        let key = (template, given);
        if let Some(&entity) = self.instances.entities.get(&key) {
            return Ok(entity);
        }
        let arguments = self.all_arguments(template, &key.1, span)?;
        let full_key = (template, arguments.clone());
        let (name, primary) = (self.template(template).name, self.template(template).primary);
        let entity = match self.instances.entities.get(&full_key) {
            Some(&entity) => entity,
            None if primary.record().is_some() => {
                let id = self.new_record(name, primary.scope, arguments.clone());
                self.records[id.0 as usize].origin = Some((template, arguments));
                Entity::Type(self.intern(Type::Struct(id)).into())
            }
            None => self.instantiate_declaration(template, &arguments, span)?,
        };
        self.instances.entities.extend([(key, entity), (full_key, entity)]);
        Ok(entity)
    }

    /// An alias or a variable, which is declared in a scope of its own.
    fn instantiate_declaration(
        &mut self,
        template: TemplateId,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Checked<Entity> {
        let (pattern, values) = self.choose_pattern(template, arguments, span)?;
        let name = self.template(template).name.symbol;
        self.instantiating(&pattern, span, |checker| {
            checker.bind_parameters(&pattern, &values, &[], span)?;
            if let Decl::Alias(_, ty) = pattern.declaration {
                return checker.written_type(ty).map(Entity::Type);
            }
            checker.context.scope = checker.scopes.add(ScopeKind::Block, Some(checker.context.scope), None);
            checker.context.trial = None;
            checker.declaration(pattern.declaration);
            checker.declared_here(name, Want::Any).map(|binding| binding.entity).ok_or(Reported)
        })
    }

    /// The most specialized pattern that matches, and the values of its parameters.
    fn choose_pattern(
        &mut self,
        template: TemplateId,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Checked<(Pattern<'a>, Arguments)> {
        let mut matches = Vec::new();
        for pattern in self.template(template).specializations.clone() {
            let Some(segment) = pattern.name().map(|name| name.last) else { continue };
            let is_defined = pattern.record().is_none_or(|record| record.members.is_some());
            let rank = (pattern.specificity_of(segment.arguments.unwrap_or_default()), is_defined);
            matches.extend(
                self.match_pattern(template, pattern, segment, arguments, span).map(|values| (rank, pattern, values)),
            );
        }
        matches.sort_by_key(|&(rank, ..)| rank);
        match matches.pop() {
            None => Ok((self.template(template).primary, arguments.iter().copied().map(Some).collect())),
            Some((rank, ..)) if matches.last().is_some_and(|other| other.0 == rank && rank.1) => {
                let name = self.text(self.template(template).name.symbol);
                self.fail(span, format!("several specializations of `{name}` fit these arguments equally well"))
            }
            Some((_, pattern, values)) => Ok((pattern, values)),
        }
    }

    /// The values of a pattern's parameters with which `segment` names the instance for `arguments`.
    fn match_pattern(
        &mut self,
        template: TemplateId,
        pattern: Pattern<'a>,
        segment: Segment<'a>,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<Arguments> {
        let values = self.deduce_arguments(pattern, segment.arguments?, arguments)?;
        let substituted = self.attempt(|checker| {
            checker.instantiating(&pattern, span, |checker| {
                checker.bind_parameters(&pattern, &values, &[], span)?;
                let written = checker.explicit_arguments(segment)?;
                if written == arguments { Ok(written) } else { checker.all_arguments(template, &written, span) }
            })
        })?;
        (substituted == arguments).then_some(values)
    }

    /// Defines a struct from its template, if it has one that is defined.
    pub(super) fn instantiate_class(&mut self, id: StructId, span: Span) -> Checked<()> {
        let Some((template, arguments)) = self.records[id.0 as usize].origin.clone() else { return Ok(()) };
        let (pattern, values) = self.choose_pattern(template, &arguments, span)?;
        let Some(syntax) = pattern.record().filter(|record| record.members.is_some()) else { return Ok(()) };
        if self.records[id.0 as usize].state != State::Declared {
            return Ok(());
        }
        self.instances.classes.push(id);
        self.instantiating(&pattern, span, |checker| {
            checker.context.trial = None;
            checker.bind_parameters(&pattern, &values, &[], span)?;
            checker.scopes.set_parent(checker.records[id.0 as usize].scope, checker.context.scope);
            checker.define_record(id, syntax);
            Ok(())
        })
    }

    /// The instance of a function template for the deduced values, unless substituting them fails.
    pub(super) fn function_instance(
        &mut self,
        template: TemplateId,
        values: Arguments,
        span: Span,
    ) -> Option<FunctionId> {
        let key = (template, values);
        if let Some(&known) = self.instances.functions.get(&key) {
            return known;
        }
        let pattern = self.template(template).primary;
        let syntax = pattern.function()?;
        let instantiate = |checker: &mut Self| {
            let arguments = checker.bind_parameters(&pattern, &key.1, &[pattern], span)?;
            let full_key = (template, arguments.iter().copied().map(Some).collect());
            if let Some(&Some(known)) = checker.instances.functions.get(&full_key) {
                return Ok(known);
            }
            let function = crate::hir::Function { template_arguments: arguments, ..checker.signature(syntax)? };
            let id = checker.add_function(function, syntax);
            checker.callees[id.0 as usize].template = Some(template);
            if checker.context.trial == Some(false) {
                checker.instances.functions.insert(full_key, Some(id));
            }
            Ok(id)
        };
        let instance = self.attempt(|checker| checker.instantiating(&pattern, span, instantiate));
        self.instances.functions.insert(key, instance);
        instance
    }

    /// Whether two instances are one function, from a template's declaration and from its definition.
    pub(super) fn is_redeclared_instance(&self, a: FunctionId, b: FunctionId) -> bool {
        let is_only_declared = |id: FunctionId| {
            let template = self.callees[id.0 as usize].template?;
            Some(self.template(template).primary.function()?.body.is_none())
        };
        let (first, second) = (&self.program[a], &self.program[b]);
        is_only_declared(a).zip(is_only_declared(b)).is_some_and(|(a, b)| a || b)
            && first.template_arguments == second.template_arguments
            && self.has_same_parameters(first, second)
    }

    /// The overloads in the scope that declares `name`, there or by its qualifiers.
    fn overloads_named(&self, scope: ScopeId, name: crate::Symbol) -> Vec<TemplateId> {
        let Some(Entity::Functions(set)) =
            self.scopes.find(self.scopes.owner(scope), name, Want::Any).map(|it| it.entity)
        else {
            return Vec::new();
        };
        let template = |overload: &Overload| if let Overload::Template(id) = *overload { Some(id) } else { None };
        self.overloads[set].members.iter().filter_map(template).collect()
    }

    /// The instance that an explicit specialization or instantiation names, and the signature written for it.
    fn named_instance(&mut self, syntax: &'a ast::Function<'a>) -> Checked<Option<(FunctionId, crate::hir::Function)>> {
        let (name, written) = (syntax.name.last, self.signature(syntax)?);
        let explicit = self.explicit_arguments(name)?;
        let types: Vec<_> = written.locals.iter().map(|local| local.ty).collect();
        let mut templates = self.overloads_named(self.context.scope, name.ident.symbol);
        templates.sort_by_key(|&template| std::cmp::Reverse(self.function_specificity(template)));
        let instance = templates.into_iter().find_map(|template| {
            let id = self.deduce_function(template, &explicit, &types, Some(written.result), name.ident.span)?;
            let instance = &self.program[id];
            (self.has_same_parameters(instance, &written) && self.is_same_type(instance.result, written.result))
                .then_some(id)
        });
        Ok(instance.map(|id| (id, written)))
    }

    fn in_scope_of<T>(&mut self, name: &ast::Name<'a>, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let scope = if name.qualifiers.is_empty() { self.context.scope } else { self.definition_scope(name)? };
        self.within(scope, check)
    }

    fn no_such_instance(&mut self, name: &ast::Name) -> Checked<()> {
        self.fail(
            name.span(),
            format!("no template `{}` has an instance with this signature", self.text(name.symbol())),
        )
    }

    /// `template <> function`
    pub(super) fn specialize_function(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        let is_done = self.in_scope_of(&syntax.name, |checker| {
            let Some((id, written)) = checker.named_instance(syntax)? else { return Ok(false) };
            if checker.callees[id.0 as usize].progress != Progress::Checked {
                checker.callees[id.0 as usize].source = None;
            }
            checker.redeclare(id, written, syntax)?;
            if checker.context.instance.is_none() {
                checker.use_function(id, syntax.name.span())?;
            }
            Ok(true)
        })?;
        match is_done {
            true => Ok(()),
            // A plain method of one instance of a class template.
            false if syntax.name.qualifiers.iter().any(|segment| segment.arguments.is_some()) => {
                self.function_declaration(syntax)
            }
            false => self.no_such_instance(&syntax.name),
        }
    }

    pub(super) fn explicit_instantiation(&mut self, declaration: Decl<'a>) -> Checked<()> {
        match declaration {
            Decl::Function(syntax) => {
                self.in_scope_of(&syntax.name, |checker| match checker.named_instance(syntax)? {
                    Some((id, _)) => checker.use_function(id, syntax.name.span()).map(drop),
                    None => checker.no_such_instance(&syntax.name),
                })
            }
            Decl::Variables(ast::Variables {
                specifier: specifier @ ast::Specifier { base: BaseType::Record(_), .. },
                ..
            }) => {
                let ty = self.specifier(specifier)?.ty;
                self.require_complete(ty, specifier.span)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn request_body(&mut self, id: FunctionId, span: Span) -> Checked<()> {
        self.callees[id.0 as usize].progress = Progress::Used(self.new_instance(span)?);
        self.instances.bodies.push_back(id);
        Ok(())
    }

    /// Checks the bodies of the instances that are used, and of those that they use.
    pub(super) fn finish_instances(&mut self) {
        while !self.has_given_up() {
            if let Some(class) = self.instances.classes.pop() {
                self.define_outside_members(class);
                continue;
            }
            let Some(function) = self.instances.bodies.pop_front() else { return };
            if let Progress::Used(instance) = self.callees[function.0 as usize].progress {
                self.adopt_definition(function);
                self.check_body(function, Some(instance));
            }
        }
    }

    fn define_outside_members(&mut self, class: StructId) {
        let Some((template, arguments)) = self.records[class.0 as usize].origin.clone() else { return };
        let (span, own) = (Span::default(), self.program.types.structs[class.0 as usize].span);
        let Ok((chosen, _)) = self.choose_pattern(template, &arguments, own) else { return };
        let written = |pattern: &Pattern<'a>| pattern.name().and_then(|name| name.last.arguments);
        let rank = written(&chosen).map_or(0, |written| chosen.specificity_of(written));
        for pattern in self.template(template).members.clone() {
            let qualifiers = pattern.name().map_or(&[][..], |name| name.qualifiers);
            let Some(&segment) = qualifiers.iter().find(|segment| pattern.is_mentioned_in(segment)) else { continue };
            // The members of another specialization match too, but are not this one's.
            if pattern.specificity_of(segment.arguments.unwrap_or_default()) != rank {
                continue;
            }
            let Some(values) = self.match_pattern(template, pattern, segment, &arguments, span) else { continue };
            // The error has been reported, and the next member does not depend on it.
            let _ = self.instantiating(&pattern, span, |checker| {
                checker.bind_parameters(&pattern, &values, &[], span)?;
                checker.declaration(pattern.declaration);
                Ok(())
            });
        }
    }

    /// Gives an instance of a template's declaration the body of its definition.
    fn adopt_definition(&mut self, id: FunctionId) {
        let callee = &self.callees[id.0 as usize];
        let Some(declared) = callee.template.filter(|_| callee.source.is_none()) else { return };
        let (name, scope) = (self.template(declared).name, self.template(declared).primary.scope);
        let values: Arguments = self.program[id].template_arguments.iter().copied().map(Some).collect();
        for template in self.overloads_named(scope, name.symbol) {
            let twin = self
                .function_instance(template, values.clone(), name.span)
                .filter(|&twin| self.is_redeclared_instance(id, twin));
            if let Some(source) = twin.and_then(|twin| self.callees[twin.0 as usize].source) {
                self.callees[id.0 as usize].source = Some(source);
            }
        }
    }
}
