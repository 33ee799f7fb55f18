//! Template template arguments, and the instances that deduction takes apart.
//!
//! Such an argument is an undefined struct that has the template's name, so that instances are told apart, named and
//! mangled as they are for types.

use rustc_hash::FxHashMap;

use super::Checker;
use super::deduce::Classes;
use super::scope::{Entity, ScopeId};
use super::template::TemplateId;
use super::term::Term;
use crate::Span;
use crate::ast::Ident;
use crate::predeclared::Predeclared;
use crate::types::{Shape, TemplateArgument, Type, TypeId, Types};

/// The templates that have been passed, and the structs that stand for them.
#[derive(Default)]
pub(super) struct PassedTemplates {
    declared: FxHashMap<TemplateId, TypeId>,
    built_in: FxHashMap<&'static str, TypeId>,
    templates: FxHashMap<TypeId, Entity>,
}

impl Checker<'_> {
    /// The struct that stands for a template.
    pub(super) fn pass_template(&mut self, template: Entity) -> TypeId {
        let ty = match template {
            Entity::Template(id) => self.passed_templates.declared.get(&id).copied().unwrap_or_else(|| {
                let ty = self.stand_in(self.template(id).name, self.template(id).primary.scope);
                self.passed_templates.declared.insert(id, ty);
                ty
            }),
            Entity::BuiltinTemplate(predeclared) => {
                let name = predeclared.template_name();
                self.passed_templates.built_in.get(name).copied().unwrap_or_else(|| {
                    let symbol = self.program.names.intern(name);
                    let ty = self.stand_in(Ident::implied(symbol, Span::default()), ScopeId::BUILTIN);
                    self.passed_templates.built_in.insert(name, ty);
                    ty
                })
            }
            _ => unreachable!("{template:?} is no template"),
        };
        self.passed_templates.templates.insert(ty, template);
        ty
    }

    fn stand_in(&mut self, name: Ident, scope: ScopeId) -> TypeId {
        let id = self.new_record(name, scope, Vec::new());
        self.intern(Type::Struct(id))
    }

    /// The template that a struct from [`Self::pass_template`] stands for.
    pub(super) fn passed_template(&self, ty: TypeId) -> Option<Entity> {
        self.passed_templates.templates.get(&ty).copied()
    }

    /// The template that a type is an instance of. A bare name such as `vector` is its instance by default.
    pub(super) fn template_behind(&self, ty: TypeId) -> Option<Entity> {
        Some(Entity::BuiltinTemplate(match (self.kind(ty), self.numeric(ty)) {
            (_, Some((_, Shape::Vector(_)))) => Predeclared::Vector,
            (_, Some((_, Shape::Matrix(..)))) => Predeclared::Matrix,
            (Type::Object(object), _) if object.kind.is_template() => Predeclared::Object(object.kind),
            _ => return self.template_of(Entity::Type(ty.into())).map(Entity::Template),
        }))
    }

    /// The arguments for which `template` gives `ty`, or a base of it.
    fn arguments_of(&mut self, template: Entity, ty: TypeId) -> Option<Vec<Term>> {
        let (element, sizes) = match (template, self.kind(ty), self.numeric(ty)) {
            (Entity::BuiltinTemplate(Predeclared::Vector), _, Some((scalar, Shape::Vector(length)))) => {
                (Some(self.program.types.scalar_type(scalar)), vec![length])
            }
            (Entity::BuiltinTemplate(Predeclared::Matrix), _, Some((scalar, Shape::Matrix(rows, columns)))) => {
                (Some(self.program.types.scalar_type(scalar)), vec![rows, columns])
            }
            (Entity::BuiltinTemplate(Predeclared::Object(kind)), Type::Object(object), _) if kind == object.kind => {
                (object.element, object.values.to_vec())
            }
            (Entity::Template(template), ..) => {
                let lineage = self.program.types.lineage(self.program.types.struct_in(ty)?);
                let mut origins = lineage.filter_map(|id| self.records[id].origin.as_ref());
                let arguments = origins.find(|origin| origin.template == template)?.arguments.clone();
                drop(origins);
                return Some(
                    arguments.into_iter().map(|argument| Term::known(&mut self.program.types, argument)).collect(),
                );
            }
            _ => return None,
        };
        let element = element.map(|element| Term::Known(TemplateArgument::Type(element)));
        Some(
            element
                .into_iter()
                .chain(sizes.into_iter().map(|size| Term::count(&mut self.program.types, size)))
                .collect(),
        )
    }
}

impl Classes for Checker<'_> {
    fn types(&mut self) -> &mut Types {
        &mut self.program.types
    }

    fn as_instance(&mut self, ty: TypeId, wanted: Option<TypeId>) -> Option<(TypeId, Vec<Term>)> {
        let template = match wanted {
            Some(passed) => self.passed_template(passed),
            None => self.template_behind(ty),
        }?;
        let arguments = self.arguments_of(template, ty)?;
        Some((self.pass_template(template), arguments))
    }
}
