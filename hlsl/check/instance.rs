//! Instances of templates. A class is instantiated when its members are needed, and the body of a function that
//! is used at the end of the translation unit.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::deduce::{self, Arguments};
use super::function::Progress;
use super::ranking::most_specialized;
use super::record::State;
use super::scope::{Entity, ScopeKind, Want};
use super::template::{Partial, PartialId, Pattern, TemplateId};
use super::{Checked, Checker, Reported};
use crate::ast::{Decl, Position};
use crate::hir::{Function, FunctionId};
use crate::types::{StructId, TemplateArgument, Type, TypeId};
use crate::{Diagnostic, Span, Symbol, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct InstanceId(u32);

crate::id::indexes!(InstanceId => Cause);

/// Where an instance was needed.
struct Cause {
    span: Span,
    parent: Option<InstanceId>,
    depth: u32,
}

/// What a struct is an instance of.
#[derive(Clone)]
pub(super) struct Origin {
    pub template: TemplateId,
    pub arguments: Vec<TemplateArgument>,
    /// Whether an explicit specialization declares it, so that the template does not.
    pub is_specialized: bool,
    /// The partial specialization that defined it, if the template itself did not.
    partial: Option<PartialId>,
    pub instantiated_at: Span,
}

#[derive(Default)]
pub(super) struct Instances {
    causes: Vec<Cause>,
    /// Of class, alias and variable templates, by their arguments with and without the defaults.
    pub entities: FxHashMap<(TemplateId, Vec<TemplateArgument>), Entity>,
    /// `None` where substitution failed.
    functions: FxHashMap<(TemplateId, Arguments), Option<FunctionId>>,
    /// How many there are of both, not counting a specialization that is only tried.
    count: usize,
    /// The classes that have not yet been given the members defined outside their template.
    classes: VecDeque<StructId>,
    /// The members that a class has been given, by their names' positions.
    defined_members: FxHashSet<(StructId, Position)>,
    bodies: VecDeque<FunctionId>,
}

impl Instances {
    /// Where an instance was needed.
    pub fn place(&self, instance: InstanceId) -> Span {
        self.causes[instance].span
    }
}

/// The most places that a message lists as having needed an instance.
const MOST_CAUSES: usize = 4;

fn all_given(arguments: &[TemplateArgument]) -> Arguments {
    arguments.iter().copied().map(Some).collect()
}

impl<'a> Checker<'a> {
    pub(super) fn with_instances(&self, diagnostic: Diagnostic) -> Diagnostic {
        let cause = |id: InstanceId| &self.instances.causes[id];
        let causes = std::iter::successors(self.context.instance.map(cause), |inner| inner.parent.map(cause));
        let mut spans: Vec<_> =
            causes.map(|cause| cause.span).filter(|&span| span != diagnostic.span && !span.is_nowhere()).collect();
        spans.dedup();
        spans.drain(..spans.len().saturating_sub(MOST_CAUSES));
        spans.into_iter().fold(diagnostic, |diagnostic, span| diagnostic.with_label(span, "in an instance needed here"))
    }

    fn new_instance(&mut self, span: Span) -> Checked<InstanceId> {
        self.effects.note();
        let parent = self.context.instance;
        let depth = parent.map_or(1, |parent| self.instances.causes[parent].depth + 1);
        let message = if depth > limits::TEMPLATE_DEPTH {
            format!("templates instantiate one another deeper than the limit of {} levels", limits::TEMPLATE_DEPTH)
        } else if self.instances.count > limits::TEMPLATE_INSTANCES {
            format!("templates are instantiated more than the limit of {} times", limits::TEMPLATE_INSTANCES)
        } else if self.has_given_up() {
            return Err(Reported);
        } else {
            self.instances.causes.push(Cause { span, parent, depth });
            return Ok(InstanceId(self.instances.causes.len() as u32 - 1));
        };
        let trial = self.context.trial.take();
        self.error(span, message);
        self.context.trial = trial;
        // Whatever follows would only run into the limit again.
        self.errors = limits::ERRORS;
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
            checker.context.instance = Some(instance);
            check(checker)
        })
    }

    /// The arguments of a template with its defaults added.
    pub(super) fn all_arguments(
        &mut self,
        template: TemplateId,
        given: &[TemplateArgument],
        span: Span,
    ) -> Checked<Vec<TemplateArgument>> {
        let primary = self.template(template).primary;
        self.instantiating(&primary, span, |checker| {
            checker.bind_parameters(&primary, &all_given(given), Some(template), span)
        })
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
        let full_key = (template, self.all_arguments(template, &key.1, span)?);
        let entity = match self.instances.entities.get(&full_key) {
            Some(&entity) => entity,
            None => self.new_entity(template, full_key.1.clone(), span)?,
        };
        self.instances.entities.extend([(key, entity), (full_key, entity)]);
        Ok(entity)
    }

    fn new_entity(&mut self, template: TemplateId, arguments: Vec<TemplateArgument>, span: Span) -> Checked<Entity> {
        self.instances.count += 1;
        let primary = self.template(template).primary;
        if primary.record().is_none() {
            let (partial, values) = self.choose_specialization(template, &arguments, span)?;
            return self.instantiate_declaration(self.pattern_of(template, partial), &values, span);
        }
        let id = self.new_record(self.template(template).name, primary.scope, arguments.clone());
        let origin = Origin { template, arguments, is_specialized: false, partial: None, instantiated_at: span };
        self.records[id].origin = Some(origin);
        Ok(Entity::Type(self.intern(Type::Struct(id)).into()))
    }

    /// An alias or a variable, which is declared in a scope of its own.
    pub(super) fn instantiate_declaration(
        &mut self,
        pattern: Pattern<'a>,
        values: &[Option<TemplateArgument>],
        span: Span,
    ) -> Checked<Entity> {
        let name = pattern.name().ok_or(Reported)?.symbol();
        self.instantiating(&pattern, span, |checker| {
            checker.bind_parameters(&pattern, values, None, span)?;
            if let Decl::Alias(_, ty) = pattern.declaration {
                return checker.written_type(ty).map(Entity::Type);
            }
            checker.context.scope = checker.scopes.add(ScopeKind::Instance, Some(checker.context.scope), None);
            checker.context.trial = None;
            checker.declaration(pattern.declaration);
            checker.declared_here(name, Want::Any).map(|binding| binding.entity).ok_or(Reported)
        })
    }

    /// The declaration of a partial specialization, or of the template itself.
    pub(super) fn pattern_of(&self, template: TemplateId, partial: Option<PartialId>) -> Pattern<'a> {
        let template = self.template(template);
        partial.map_or(template.primary, |id| template.specializations[id].pattern)
    }

    /// The most specialized partial specialization that fits, if any does, and the values of its parameters.
    fn choose_specialization(
        &mut self,
        template: TemplateId,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Checked<(Option<PartialId>, Arguments)> {
        let mut fitting = Vec::new();
        let offers: Vec<_> = arguments.iter().map(|&argument| self.offer_of(argument)).collect();
        for id in self.template(template).sieve.candidates(&offers).into_iter().map(PartialId) {
            let partial = self.template(template).specializations[id].clone();
            let values = self.match_partial(template, &partial, arguments, span);
            fitting.extend(values.map(|values| (id, partial.form, values)));
        }
        if fitting.is_empty() {
            return Ok((None, all_given(arguments)));
        }
        let fitting: Vec<_> = fitting.iter().collect();
        match most_specialized(&fitting, |a, b| deduce::is_as_specialized(self, &a.1, &b.1, 0)) {
            Some((id, _, values)) => Ok((Some(*id), values.clone())),
            None => {
                let name = self.text(self.template(template).name.symbol);
                self.fail(span, format!("several specializations of `{name}` fit these arguments equally well"))
            }
        }
    }

    /// The values of its parameters with which `partial` is about the instance for `arguments`.
    fn match_partial(
        &mut self,
        template: TemplateId,
        partial: &Partial<'a>,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<Arguments> {
        let values = deduce::for_specialization(self, &partial.form, arguments)?;
        let substituted = self.attempt(|checker| {
            checker.instantiating(&partial.pattern, span, |checker| {
                checker.bind_parameters(&partial.pattern, &values, None, span)?;
                let written = checker.explicit_arguments(partial.segment)?;
                if written == arguments { Ok(written) } else { checker.all_arguments(template, &written, span) }
            })
        })?;
        (substituted == arguments).then_some(values)
    }

    /// Defines a struct that is an instance, or a member of one, if there is a definition for it.
    pub(super) fn instantiate_class(&mut self, id: StructId, span: Span) -> Checked<()> {
        self.define_from_outside(id);
        if let Some(syntax) = self.records[id].deferred.take() {
            let instance = self.new_instance(span)?;
            self.within(self.records[id].scope, |checker| {
                checker.context.instance = Some(instance);
                checker.context.trial = None;
                checker.define_record(id, syntax);
            });
        }
        let origin = self.records[id].origin.clone();
        let Some(origin) = origin.filter(|origin| !origin.is_specialized) else { return Ok(()) };
        let (partial, values) = self.choose_specialization(origin.template, &origin.arguments, span)?;
        let pattern = self.pattern_of(origin.template, partial);
        let Some(syntax) = pattern.record().filter(|record| record.members.is_some()) else { return Ok(()) };
        let record = &mut self.records[id];
        if record.state != State::Declared {
            return Ok(());
        }
        record.origin = Some(Origin { partial, instantiated_at: span, ..origin });
        self.instances.classes.push_back(id);
        self.instantiating(&pattern, span, |checker| {
            checker.context.trial = None;
            checker.bind_parameters(&pattern, &values, None, span)?;
            checker.scopes.nesting.set_parent(checker.records[id].scope, checker.context.scope);
            checker.define_record(id, syntax);
            Ok(())
        })
    }

    /// Brings in the definitions that a struct in an instance has outside the class template.
    fn define_from_outside(&mut self, id: StructId) {
        let name = self.program.types.record_name(id);
        let around = self.scopes.nesting.chain(self.records[id].scope).skip(1);
        let classes: Vec<_> = around.filter_map(|scope| self.scopes.record(scope)).collect();
        for class in classes.into_iter().rev() {
            self.define_outside_members(class, name);
        }
    }

    /// Gives an instance the members that are defined outside its template: the structs of one name, since these are
    /// instantiated only if they are needed, or else all that is no struct.
    fn define_outside_members(&mut self, class: StructId, structs_named: Option<Symbol>) {
        let origin = self.records[class].origin.clone();
        let Some(origin) = origin.filter(|origin| !origin.is_specialized) else { return };
        let span = Span::default();
        for member in self.template(origin.template).members.clone() {
            let Some(name) = member.pattern.name().map(|name| name.last.ident) else { continue };
            let is_wanted = structs_named == member.pattern.declares_record().then_some(name.symbol)
                && self.specialization_with(origin.template, &member) == origin.partial;
            if !is_wanted || !self.instances.defined_members.insert((class, name.position)) {
                continue;
            }
            let Some(values) = self.match_partial(origin.template, &member, &origin.arguments, span) else { continue };
            // The error has been reported, and the next member does not depend on it.
            let _ = self.instantiating(&member.pattern, span, |checker| {
                checker.context.trial = None;
                checker.bind_parameters(&member.pattern, &values, None, span)?;
                checker.declaration(member.pattern.declaration);
                Ok(())
            });
        }
    }

    /// The instance of a function template for arguments of these types, and for this result if one is given.
    pub(super) fn deduce_function(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        types: &[TypeId],
        result: Option<TypeId>,
        span: Span,
    ) -> Option<FunctionId> {
        let form = self.template(template).form.clone()?;
        let values = deduce::for_function(self, &form, explicit, types, result)?;
        self.function_instance(template, values, span)
    }

    /// Whether `general` takes whatever `special` does in its first `count` parameters.
    pub(super) fn is_as_specialized_function(
        &mut self,
        special: TemplateId,
        general: TemplateId,
        count: usize,
    ) -> bool {
        let forms = self.template(special).form.clone().zip(self.template(general).form.clone());
        forms.is_some_and(|(special, general)| deduce::is_as_specialized(self, &special, &general, count))
    }

    /// The instance of a function template for the deduced values, unless substituting them fails.
    fn function_instance(&mut self, template: TemplateId, values: Arguments, span: Span) -> Option<FunctionId> {
        let key = (template, values);
        if let Some(&known) = self.instances.functions.get(&key) {
            return known;
        }
        self.instances.count += 1;
        // The first declaration has the default arguments.
        let pattern = self.template(template).declarations[0];
        let syntax = pattern.function()?;
        let instantiate = |checker: &mut Self| {
            let arguments = checker.bind_parameters(&pattern, &key.1, Some(template), span)?;
            let full_key = (template, all_given(&arguments));
            if let Some(&Some(known)) = checker.instances.functions.get(&full_key) {
                return Ok(known);
            }
            let function = Function { template_arguments: arguments, ..checker.signature(syntax)? };
            let id = checker.add_function(function, syntax);
            checker.callees[id].template = Some(template);
            if checker.context.trial == Some(false) {
                checker.instances.functions.insert(full_key, Some(id));
            }
            Ok(id)
        };
        let instance = self.attempt(|checker| checker.instantiating(&pattern, span, instantiate));
        self.instances.functions.insert(key, instance);
        instance
    }

    pub(super) fn request_body(&mut self, id: FunctionId, span: Span) -> Checked<()> {
        self.callees[id].progress = Progress::Used(self.new_instance(span)?);
        self.instances.bodies.push_back(id);
        Ok(())
    }

    /// Checks the bodies of the instances that are used, and of those that they use.
    pub(super) fn finish_instances(&mut self) {
        while !self.has_given_up() {
            if let Some(class) = self.instances.classes.pop_front() {
                self.define_outside_members(class, None);
                continue;
            }
            let Some(function) = self.instances.bodies.pop_front() else { return };
            if let Progress::Used(instance) = self.callees[function].progress
                && self.adopt_definition(function, instance).is_ok()
            {
                self.check_body(function, Some(instance));
            }
        }
    }

    /// Gives an instance the body of its template's definition, where that is not the first declaration.
    fn adopt_definition(&mut self, id: FunctionId, instance: InstanceId) -> Checked<()> {
        let callee = &self.callees[id];
        let Some(template) = callee.template.filter(|_| !callee.is_specialized) else { return Ok(()) };
        let pattern = self.template(template).primary;
        let Some(syntax) = pattern.function().filter(|function| function.body.is_some()) else { return Ok(()) };
        if callee.source.is_some_and(|source| std::ptr::eq(source.syntax, syntax)) {
            return Ok(());
        }
        self.callees[id].source = None;
        let values = all_given(&self.program[id].template_arguments);
        let span = self.instances.place(instance);
        self.instantiating(&pattern, span, |checker| {
            checker.bind_parameters(&pattern, &values, None, span)?;
            let definition = checker.signature(syntax)?;
            checker.redeclare(id, definition, syntax).map(drop)
        })
    }
}
