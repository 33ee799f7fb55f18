//! Local, static and global variables.

use super::keywords::modifiers;
use super::scope::{Entity, ScopeId, ScopeKind, Want};
use super::specifier::Declared;
use super::{Checked, Checker};
use crate::ast::{Declarator, Ident, Specifier};
use crate::builtins::{self, BuiltinValue, ObjectKind};
use crate::hir::{BufferId, ExprId, ExprKind, Global, GlobalId, GlobalKind, Local, LocalId, Modifiers, Stmt, StmtKind};
use crate::layout::element_in_rows;
use crate::types::{Object, PathSegment, Type, TypeId};
use crate::{Group, Span, Version};

/// A variable whose type is known.
#[derive(Clone, Copy)]
struct Variable<'v, 'a> {
    name: Ident,
    declarator: &'v Declarator<'a>,
    keywords: Modifiers,
    declared: Declared,
    /// Its initializer, if that was needed to know the type.
    init: Option<ExprId>,
}

impl<'a> Checker<'a> {
    /// Declares one variable. `declared` is `None` for `auto`.
    pub(super) fn variable(
        &mut self,
        specifier: &Specifier<'a>,
        declarator: &Declarator<'a>,
        declared: Option<Declared>,
        statements: &mut Vec<Stmt>,
    ) -> Checked<()> {
        // An instance of a variable template is a new variable, even if the template has a qualified name.
        let is_instance = self.scopes.get(self.context.scope).kind == ScopeKind::Instance;
        if !declarator.name.qualifiers.is_empty() && !is_instance {
            return self.define_member_variable(declarator, declared);
        }
        let name = declarator.name.last.ident;
        let keywords = specifier.keywords;
        let (declared, init) = self.variable_type(specifier, declarator, declared)?;
        let variable = Variable { name, declarator, keywords, declared, init };
        let is_local = self.context.body.function.is_some();
        match self.program.types.element_kind(declared.ty) {
            Type::Object(Object { kind: ObjectKind::Effect, .. }) => {
                self.warn(
                    Group::EffectsSyntax,
                    name.span,
                    "this effect object is ignored; effect syntax is deprecated",
                );
                return Ok(());
            }
            Type::String | Type::Object(Object { kind: ObjectKind::Subobject(_), .. })
                if is_local || self.owner() != ScopeId::FILE || keywords.contains(Modifiers::EXTERN) =>
            {
                return self.fail(name.span, format!("a `{}` must be a plain global", self.type_name(declared.ty)));
            }
            _ => {}
        }
        // The definition of a template must add no global to the program.
        let is_static = keywords.contains(Modifiers::STATIC) && !self.context.is_generic;
        let kind = match (is_local, is_static) {
            (true, false) => self.local_variable(variable)?,
            (true, true) => StmtKind::DeclareStatic(self.global_variable(variable, GlobalKind::StaticLocal)?),
            (false, _) => return self.global_variable(variable, self.global_kind(variable)).map(drop),
        };
        statements.push(Stmt { kind, span: name.span });
        Ok(())
    }

    /// Completes `auto` or `[]` from the initializer, which is then given back too.
    fn variable_type(
        &mut self,
        specifier: &Specifier<'a>,
        declarator: &Declarator<'a>,
        declared: Option<Declared>,
    ) -> Checked<(Declared, Option<ExprId>)> {
        let span = declarator.name.span();
        let Some(declared) = declared else {
            let Some(init) = declarator.init.filter(|_| declarator.dimensions.is_empty()) else {
                return self.fail(span, "`auto` needs an initializer to take its type from, and no array lengths");
            };
            if self.options.version < Version::V202x {
                self.warn(Group::Cxx11Extensions, specifier.span, "`auto` is an HLSL 202x extension");
            }
            let init = self.expression(init)?;
            let ty = self.program.types.canonical(self.type_of(init));
            self.require_complete(ty, span)?;
            return Ok((self.qualified(ty.into(), specifier)?, Some(self.coerce(init, ty))));
        };
        // A static member that is defined outside its struct can have a type that is not complete yet, such as that
        // one.
        let is_early = match self.program.types.element_kind(declared.ty) {
            Type::Struct(id) if declarator.init.is_none() && self.is_in_record() => !self.try_complete(id, span)?,
            _ => false,
        };
        if !is_early {
            self.require_complete(declared.ty, span)?;
        }
        match (self.kind(declared.ty), declarator.init) {
            (Type::Array(element, None), Some(init)) => {
                let init = self.initializer(init, declared.ty)?;
                let Type::Array(_, length) = self.kind(self.type_of(init)) else { return Ok((declared, Some(init))) };
                Ok((Declared { ty: self.intern(Type::Array(element, length)), ..declared }, Some(init)))
            }
            _ => Ok((declared, None)),
        }
    }

    /// Checks the initializer, once the variable is declared. That of a constant scalar becomes its value.
    fn variable_init(&mut self, variable: Variable<'_, 'a>) -> Checked<Option<ExprId>> {
        let ty = variable.declared.ty;
        let init = match (variable.init, variable.declarator.init) {
            (None, Some(init)) => Some(self.initializer(init, ty)?),
            (init, _) => init,
        };
        Ok(init.map(|init| if variable.declared.is_const { self.fold_scalar(init) } else { init }))
    }

    fn fold_scalar(&mut self, expr: ExprId) -> ExprId {
        match self.constants().scalar(expr) {
            Some(value) => self.node(ExprKind::Literal(value), self.type_of(expr), self.span_of(expr)),
            None => expr,
        }
    }

    fn require_length(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        match self.kind(ty) {
            Type::Array(_, None) => self.fail(span, "this array needs a length or an initializer"),
            _ => Ok(()),
        }
    }

    fn local_variable(&mut self, variable: Variable<'_, 'a>) -> Checked<StmtKind> {
        let Variable { name, declared, keywords, .. } = variable;
        self.require_length(declared.ty, name.span)?;
        let local = LocalId(self.context.body.locals.len() as u32);
        let modifiers = modifiers(keywords, declared);
        self.context.body.locals.push(Local { name: name.symbol, span: name.span, ty: declared.ty, modifiers });
        // Before HLSL 2021 two loops in one block may both declare `i`, and the second wins.
        if self.context.body.is_in_leaking_loop_start && self.declared_here(name.symbol, Want::Any).is_some() {
            let message = format!("`{}` hides an earlier variable of this block", self.text(name.symbol));
            self.warn(Group::ForRedefinition, name.span, message);
            self.bind(name, Entity::Local(local));
        } else {
            self.lint_shadow(name);
            self.declare(name, Entity::Local(local));
        }
        let init = self.variable_init(variable)?;
        if let Some(init) = init.filter(|_| declared.is_const) {
            self.context.body.constants.insert(local, init);
        }
        Ok(StmtKind::Declare(local, init))
    }

    fn global_kind(&self, Variable { keywords, declared, .. }: Variable) -> GlobalKind {
        match self.program.types.element_kind(declared.ty) {
            Type::Object(Object { kind: ObjectKind::Subobject(_), .. }) => GlobalKind::Subobject,
            Type::String => GlobalKind::Static,
            _ if keywords.contains(Modifiers::GROUPSHARED) => GlobalKind::GroupShared,
            _ if keywords.contains(Modifiers::STATIC) => GlobalKind::Static,
            Type::Object(_) => GlobalKind::Uniform(self.context.buffer),
            _ => GlobalKind::Uniform(self.context.buffer.or(Some(BufferId(0)))),
        }
    }

    fn global_variable(&mut self, variable: Variable<'_, 'a>, kind: GlobalKind) -> Checked<GlobalId> {
        let Variable { name, declarator, keywords, declared, .. } = variable;
        let is_object = matches!(self.program.types.element_kind(declared.ty), Type::Object(_));
        let may_be_unbounded = is_object && matches!(kind, GlobalKind::Uniform(_));
        if !may_be_unbounded {
            self.require_length(declared.ty, name.span)?;
        }
        self.check_storage(declared.ty, kind, name.span);
        if self.owner() == ScopeId::FILE && kind != GlobalKind::StaticLocal && self.is_heap(name) {
            return self.fail(name.span, format!("`{}` is built in from shader model 6.6 on", self.text(name.symbol)));
        }
        let mut scope = self.scopes.path(self.context.scope);
        scope.segments.extend(self.context.body.function.map(|function| {
            let function = &self.program[function];
            PathSegment { name: Some(function.name), template_arguments: function.template_arguments.clone() }
        }));
        let registers = self.registers(declarator.annotations);
        self.check_register_classes(&registers, declared.ty);
        let is_string = self.kind(declared.ty) == Type::String;
        let global = Global {
            name: name.symbol,
            scope,
            span: name.span,
            ty: declared.ty,
            kind,
            modifiers: modifiers(keywords, Declared { is_const: declared.is_const || is_string, ..declared }),
            normalized: declared.normalized,
            registers,
            pack_offset: self.pack_offset(declarator.annotations, declared.ty),
            init: None,
        };
        let id = self.add_global(global);
        let mut visible = id;
        // In DXC a structured buffer that is declared in a `cbuffer` moves the members after it.
        let takes_room = |buffer| buffer != BufferId(0) && element_in_rows(&self.program.types, declared.ty).is_some();
        if let GlobalKind::Uniform(Some(buffer)) = kind
            && (!is_object || takes_room(buffer))
        {
            self.program.buffers[buffer].members.push(id);
            if self.options.legacy_compatibility
                && !declared.is_const
                && self.program.types.contents(declared.ty).objects == 0
            {
                visible = self.writable_copy(id);
            }
        }
        self.declare(name, Entity::Global(visible));
        let init = self.variable_init(variable)?;
        match (kind, init) {
            (GlobalKind::Subobject, None) => return self.fail(name.span, "a subobject needs an initializer"),
            // In a `cbuffer` an initializer is dropped without a warning, as in DXC.
            (GlobalKind::Uniform(Some(BufferId(1..))), _) => {}
            (GlobalKind::Uniform(_) | GlobalKind::GroupShared, Some(_)) => {
                self.warn(Group::IgnoredInitializer, name.span, "only a `static` global takes its initializer's value");
            }
            _ => self.program.globals[id].init = init,
        }
        Ok(id)
    }

    fn is_heap(&self, name: Ident) -> bool {
        let name = self.text(name.symbol);
        // The first test spares nearly every global the search of the table.
        name.ends_with("Heap") && matches!(builtins::value(name, self.options), Some(BuiltinValue::Heap(_)))
    }

    fn add_global(&mut self, global: Global) -> GlobalId {
        self.program.globals.push(global);
        GlobalId(self.program.globals.len() as u32 - 1)
    }

    /// With `-Gec`, code sees a static that starts as the uniform.
    fn writable_copy(&mut self, uniform: GlobalId) -> GlobalId {
        let original = self.program[uniform].clone();
        let init = Some(self.node(ExprKind::Global(uniform), original.ty, original.span));
        self.add_global(Global { kind: GlobalKind::Static, registers: Vec::new(), pack_offset: None, init, ..original })
    }

    /// Reports what a global of this kind cannot hold.
    fn check_storage(&mut self, ty: TypeId, kind: GlobalKind, span: Span) {
        let contents = self.program.types.contents(ty);
        let problem = match kind {
            GlobalKind::Uniform(_) if contents.has_long_vector => "a constant buffer cannot hold long vectors",
            GlobalKind::Uniform(_) if contents.has_unbound_object => "the host cannot supply such an object",
            GlobalKind::Uniform(_) if self.is_array_of_views_with_objects(ty) => {
                "an array of buffers cannot hold resources"
            }
            GlobalKind::GroupShared if contents.has_unbound_object => "threads cannot share such an object",
            _ => return,
        };
        self.error(span, format!("this global cannot be a `{}`: {problem}", self.type_name(ty)));
    }

    fn is_array_of_views_with_objects(&self, ty: TypeId) -> bool {
        let types = &self.program.types;
        let element = types.without_arrays(ty);
        let is_array_of_views = element != ty && matches!(types.get(element), Type::Object(_));
        is_array_of_views && types.struct_in(element).is_some_and(|id| types.structs[id].contents.objects > 0)
    }

    /// `type Struct::name = value;`
    fn define_member_variable(&mut self, declarator: &Declarator<'a>, declared: Option<Declared>) -> Checked<()> {
        let name = declarator.name.last.ident;
        let scope = self.definition_scope(&declarator.name)?;
        let found = self.scopes.find(self.scopes.owner(scope), name.symbol, Want::Any).map(|binding| binding.entity);
        let Some(Entity::Global(id)) = found else {
            return self.fail(name.span, format!("`{}` is not declared there as a static", self.text(name.symbol)));
        };
        let Global { ty, span, init, modifiers, .. } = self.program[id];
        let declared_type = declared.map_or(ty, |declared| declared.ty);
        // Numbers must be of the very same type, but an array may gain or lose its length.
        let is_same_number = self.numeric(ty) == self.numeric(declared_type);
        if !self.can_convert(ty, declared_type, crate::types::Style::Implicit) || !is_same_number {
            return self
                .fail(name.span, format!("`{}` was declared as `{}`", self.text(name.symbol), self.type_name(ty)));
        }
        let Some(value) = declarator.init else { return Ok(()) };
        match init {
            // What the class template defines outside itself yields to a specialization.
            Some(_) if self.context.instance.is_some() => return Ok(()),
            Some(_) => self.redefinition(name, span),
            None => self.require_complete(ty, name.span)?,
        }
        let value = self.within(scope, |checker| checker.initializer(value, ty))?;
        let value = if modifiers.contains(Modifiers::CONST) { self.fold_scalar(value) } else { value };
        self.program.globals[id].init = Some(value);
        Ok(())
    }
}
