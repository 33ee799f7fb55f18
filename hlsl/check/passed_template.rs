//! Templates as the arguments of templates.
//!
//! Such an argument is an undefined struct that has the template's name, so that instances are told apart, named and
//! mangled as they are for types.

use rustc_hash::FxHashMap;

use super::Checker;
use super::query::Shape;
use super::scope::{Entity, ScopeId};
use super::template::TemplateId;
use crate::Span;
use crate::ast::Ident;
use crate::predeclared::Predeclared;
use crate::types::{Type, TypeId};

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
}
