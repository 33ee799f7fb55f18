//! Templates as they are declared.

use std::rc::Rc;

use super::overload_set::Overload;
use super::scope::{Entity, ScopeId, ScopeKind, Want};
use super::sieve::{self, Sieve};
use super::term::{Form, Term};
use super::{Checked, Checker, Reported};
use crate::Group;
use crate::ast::{self, BaseType, Decl, Ident, Name, Segment, TemplateParameter};
use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TemplateId(u32);

crate::id::indexes!(TemplateId => Template<'a>);

/// A partial specialization among those of its template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PartialId(pub u32);

crate::id::indexes!(PartialId => Partial<'a>);

/// One `template <…>` declaration.
#[derive(Clone, Copy)]
pub(super) struct Pattern<'a> {
    pub parameters: &'a [TemplateParameter<'a>],
    pub declaration: Decl<'a>,
    pub scope: ScopeId,
    /// Whether it is a member that came with an instance of its class.
    pub is_in_instance: bool,
}

/// A declaration that is about some instances of a template: a partial specialization, or a member that is defined
/// outside its class.
#[derive(Clone)]
pub(super) struct Partial<'a> {
    pub pattern: Pattern<'a>,
    /// The part of its name that says which instances.
    pub segment: Segment<'a>,
    pub form: Rc<Form>,
}

pub(super) struct Template<'a> {
    pub name: Ident,
    /// The definition, or else the first declaration.
    pub primary: Pattern<'a>,
    /// Every declaration, since any may give default arguments.
    pub declarations: Vec<Pattern<'a>>,
    /// That of a function template.
    pub form: Option<Rc<Form>>,
    pub specializations: Vec<Partial<'a>>,
    /// Of the specializations.
    pub sieve: Sieve,
    /// The members of a class template that are defined outside it.
    pub members: Vec<Partial<'a>>,
}

impl<'a> Template<'a> {
    /// The default of a parameter, with the declaration that gives it.
    pub fn default_argument(&self, index: usize) -> Option<(Pattern<'a>, ast::TemplateArgument<'a>)> {
        self.declarations.iter().find_map(|&pattern| Some((pattern, pattern.parameters.get(index)?.default?)))
    }
}

impl<'a> Pattern<'a> {
    /// The declaration under any further `template <…>`.
    fn innermost(&self) -> Decl<'a> {
        let inner =
            |declaration: &Decl<'a>| if let Decl::Template(it) = declaration { Some(it.declaration) } else { None };
        std::iter::successors(Some(self.declaration), inner).last().unwrap_or(self.declaration)
    }

    /// The name that it declares, as written.
    pub fn name(&self) -> Option<Name<'a>> {
        match self.innermost() {
            Decl::Function(function) => Some(function.name),
            Decl::Alias(name, _) => Some(Name::plain(name)),
            Decl::Variables(ast::Variables { declarators: [only], .. }) => Some(only.name),
            other => record_alone(other).map(|record| record.name),
        }
    }

    pub fn record(&self) -> Option<&'a ast::Record<'a>> {
        record_alone(self.declaration)
    }

    /// Whether it declares a struct, or a class template that is a member of another.
    pub fn declares_record(&self) -> bool {
        record_alone(self.innermost()).is_some()
    }

    pub fn function(&self) -> Option<&'a ast::Function<'a>> {
        if let Decl::Function(function) = self.declaration { Some(function) } else { None }
    }

    pub fn is_definition(&self) -> bool {
        match self.function() {
            Some(function) => function.body.is_some(),
            None => self.record().is_none_or(|record| record.members.is_some()),
        }
    }
}

fn record_alone(declaration: Decl<'_>) -> Option<&ast::Record<'_>> {
    let Decl::Variables(ast::Variables { specifier, declarators: [] }) = declaration else { return None };
    if let BaseType::Record(record) = specifier.base { Some(record) } else { None }
}

impl<'a> Checker<'a> {
    pub(super) fn template(&self, id: TemplateId) -> &Template<'a> {
        &self.templates[id]
    }

    fn template_mut(&mut self, id: TemplateId) -> &mut Template<'a> {
        &mut self.templates[id]
    }

    pub(super) fn pattern(&self, syntax: &ast::Template<'a>) -> Pattern<'a> {
        Pattern {
            parameters: syntax.parameters,
            declaration: syntax.declaration,
            scope: self.context.scope,
            is_in_instance: self.context.instance.is_some(),
        }
    }

    pub(super) fn template_declaration(&mut self, syntax: &'a ast::Template<'a>) -> Checked<()> {
        let pattern = self.pattern(syntax);
        let Some(name) = pattern.name() else {
            return self.fail(syntax.span, "a template declares one struct, function, alias or variable");
        };
        if pattern.parameters.is_empty() {
            return self.explicit_specialization(pattern, &name);
        }
        if let Some((index, member)) = self.as_outside_member(pattern, &name) {
            let template = self.named_template(&name.prefix(index))?;
            self.check_outside_member(template, &member, &name.qualifiers[index + 1..]);
            self.template_mut(template).members.push(member);
            return Ok(());
        }
        let pattern = Pattern { scope: self.definition_scope(&name)?, ..pattern };
        match (pattern.declaration, name.last.arguments) {
            (Decl::Template(_), _) => return self.fail(syntax.span, "this has one `template <…>` too many"),
            (Decl::Function(_), Some(_)) => {
                return self.fail(name.span(), "a function template cannot be partly specialized");
            }
            (Decl::Function(_), None) => {
                self.within(pattern.scope, |checker| checker.function_template(pattern, &name))
            }
            (_, Some(_)) => self.partial_specialization(pattern, &name),
            // An alias does not see itself.
            (Decl::Alias(..), None) => self.type_template(pattern, Ident { position: syntax.end, ..name.last.ident }),
            (_, None) => self.within(pattern.scope, |checker| checker.type_template(pattern, name.last.ident)),
        }?;
        self.check_definition_in_turn(pattern);
        Ok(())
    }

    /// If a qualifier of `name` depends on the parameters, the index of the first such and the member of that class.
    fn as_outside_member(&mut self, pattern: Pattern<'a>, name: &Name<'a>) -> Option<(usize, Partial<'a>)> {
        let mut classes = name.qualifiers.iter().enumerate().filter(|(_, segment)| segment.arguments.is_some());
        classes.find_map(|(index, &segment)| {
            let form = Rc::new(self.form_of_instance(pattern, &name.prefix(index)));
            form.term.is_open_after(0).then_some((index, Partial { pattern, segment, form }))
        })
    }

    /// The partial specialization that a member outside its class belongs to, if not to the template itself.
    pub(super) fn specialization_with(&self, template: TemplateId, member: &Partial<'a>) -> Option<PartialId> {
        let Term::Instance(..) = member.form.term else { return None };
        self.find_specialization(template, &member.form, |form| form.term == member.form.term)
    }

    /// The first partial specialization that is `wanted`, of those that may be for the same instances as `like`.
    fn find_specialization(
        &self,
        template: TemplateId,
        like: &Form,
        wanted: impl Fn(&Form) -> bool,
    ) -> Option<PartialId> {
        let Template { specializations, sieve, .. } = self.template(template);
        let alike = sieve.candidates(&sieve::same_as(&self.demands_of_form(&like.term)));
        alike.into_iter().map(PartialId).find(|&id| wanted(&specializations[id].form))
    }

    pub(super) fn named_template(&mut self, name: &Name<'a>) -> Checked<TemplateId> {
        let entity = self.resolve_bare(name, Want::Type)?;
        self.template_of(entity).map_or_else(
            || self.fail(name.span(), format!("`{}` is not a template of this program", self.text(name.symbol()))),
            Ok,
        )
    }

    /// The template that a name stands for. Inside an instance, the name is that of the instance.
    pub(super) fn template_of(&self, entity: Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(template) => Some(template),
            Entity::Type(declared) => match self.kind(declared.ty) {
                Type::Struct(id) => self.records[id].origin.as_ref().map(|origin| origin.template),
                _ => None,
            },
            _ => None,
        }
    }

    fn add_template(&mut self, name: Ident, primary: Pattern<'a>, form: Option<Rc<Form>>) -> TemplateId {
        self.templates.push(Template {
            name,
            primary,
            declarations: vec![primary],
            form,
            specializations: Vec::new(),
            sieve: Sieve::default(),
            members: Vec::new(),
        });
        TemplateId(self.templates.len() as u32 - 1)
    }

    fn function_template(&mut self, pattern: Pattern<'a>, name: &Name<'a>) -> Checked<()> {
        let ident = name.last.ident;
        self.check_operator_name(ident)?;
        let form = Rc::new(self.form(pattern));
        let set = self.overload_set(ident)?;
        let alike = self.overloads_like(set, |checker| checker.demands_of_form(&form.term));
        let earlier = alike.into_iter().find_map(|overload| {
            let Overload::Template(id) = overload else { return None };
            let earlier = self.template(id);
            let is_of_this_scope = self.scopes.owner(earlier.primary.scope) == self.owner();
            (is_of_this_scope && earlier.form.as_ref() == Some(&form)).then_some(id)
        });
        match earlier {
            Some(earlier) => self.redeclare_template(earlier, pattern, ident),
            None if !name.qualifiers.is_empty() => self.no_earlier_declaration(ident),
            None => {
                let template = self.add_template(ident, pattern, Some(form));
                self.overloads[set].add(Overload::Template(template), ident.position);
                Ok(())
            }
        }
    }

    /// A class, alias or variable template.
    fn type_template(&mut self, pattern: Pattern<'a>, name: Ident) -> Checked<()> {
        if let Some(Entity::Template(id)) = self.declared_here(name.symbol, Want::Type).map(|it| it.entity) {
            let earlier = self.template(id).primary;
            let has_same_length = earlier.parameters.len() == pattern.parameters.len();
            match (earlier.declaration, pattern.declaration) {
                (Decl::Alias(..), Decl::Alias(..)) if self.form(earlier) == self.form(pattern) => {
                    self.template_mut(id).declarations.push(pattern);
                    return Ok(());
                }
                _ if has_same_length && earlier.record().and(pattern.record()).is_some() => {
                    return self.redeclare_template(id, pattern, name);
                }
                _ => {}
            }
        }
        if pattern.record().is_none() && matches!(pattern.declaration, Decl::Variables(_)) {
            self.warn(Group::Cxx14Extensions, name.span, "a variable template is an extension");
        }
        let template = self.add_template(name, pattern, None);
        self.declare(name, Entity::Template(template));
        Ok(())
    }

    fn redeclare_template(&mut self, id: TemplateId, pattern: Pattern<'a>, name: Ident) -> Checked<()> {
        let primary = self.prevailing(self.template(id).primary, pattern, name)?;
        let template = self.template_mut(id);
        template.primary = primary;
        template.declarations.push(pattern);
        Ok(())
    }

    /// Which of two declarations of one template gives its definition.
    fn prevailing(&mut self, earlier: Pattern<'a>, later: Pattern<'a>, name: Ident) -> Checked<Pattern<'a>> {
        match (earlier.is_definition(), later.is_definition()) {
            (_, false) => Ok(earlier),
            (false, true) => Ok(later),
            // A member that is specialized for one instance of its class replaces what the class template has.
            _ if earlier.is_in_instance != later.is_in_instance => {
                Ok(if later.is_in_instance { earlier } else { later })
            }
            _ => {
                self.redefinition(name, earlier.name().map_or(name.span, |earlier| earlier.span()));
                Err(Reported)
            }
        }
    }

    fn partial_specialization(&mut self, pattern: Pattern<'a>, name: &Name<'a>) -> Checked<()> {
        let template = self.named_template(name)?;
        let form = Rc::new(self.form_of_instance(pattern, name));
        let new = Partial { pattern, segment: name.last, form };
        let Some(id) = self.find_specialization(template, &new.form, |form| *form == *new.form) else {
            let demands = self.demands_of_form(&new.form.term);
            self.template_mut(template).sieve.push(&demands);
            self.template_mut(template).specializations.push(new);
            return Ok(());
        };
        let earlier = self.template(template).specializations[id].pattern;
        let pattern = self.prevailing(earlier, pattern, name.last.ident)?;
        let segment = pattern.name().map_or(name.last, |name| name.last);
        self.template_mut(template).specializations[id] = Partial { pattern, segment, ..new };
        Ok(())
    }

    /// The scope in which to check a declaration of `name`. That of `a::b::name` is `b`, under any template parameters.
    pub(super) fn definition_scope(&mut self, name: &Name<'a>) -> Checked<ScopeId> {
        let current = self.context.scope;
        let Some(qualifier) = self.qualifier(name.qualifiers)? else { return Ok(current) };
        self.effects.note();
        let owner = self.scope_of(qualifier, name.last.ident)?;
        if self.scopes.get(current).kind != ScopeKind::Parameters {
            return Ok(owner);
        }
        let scope = self.scopes.add(ScopeKind::Parameters, Some(owner), None);
        let nesting = self.scopes.nesting.chain(current);
        let lists: Vec<_> = nesting.take_while(|&list| self.scopes.get(list).kind == ScopeKind::Parameters).collect();
        for list in lists.into_iter().rev() {
            for name in self.scopes.get(list).names.clone() {
                self.scopes.find(list, name, Want::Any).inspect(|&binding| self.scopes.bind(scope, name, binding));
            }
        }
        Ok(scope)
    }
}
