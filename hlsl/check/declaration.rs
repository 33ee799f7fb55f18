//! Declarations: the dispatch, namespaces, buffers and aliases.

use super::keywords::Place;
use super::scope::{Binding, Entity, ScopeId, ScopeKind, Want};
use super::specifier::Declared;
use super::{Checked, Checker};
use crate::ast::{self, BaseType, Decl, Ident, Name, Variables};
use crate::constant::arithmetic::is_true;
use crate::hir::{Buffer, BufferId, Modifiers, Stmt};
use crate::types::PathSegment;
use crate::{Diagnostic, sym};

impl<'a> Checker<'a> {
    /// A declaration outside a function, or one inside that needs no statement.
    pub(super) fn declaration(&mut self, declaration: Decl<'a>) {
        if self.has_given_up() {
            return;
        }
        // The error has been reported, and the next declaration does not depend on it.
        let _ = match declaration {
            Decl::Variables(variables) => self.variables(variables, &mut Vec::new()),
            Decl::Function(function) => self.function_declaration(function),
            Decl::Group(group) => return group.iter().for_each(|&declaration| self.declaration(declaration)),
            Decl::Buffer(buffer) => self.buffer(buffer),
            Decl::Namespace(name, members) => self.namespace(name, members),
            Decl::UsingNamespace(name) => self.using_namespace(name),
            Decl::Using(name) => self.using(name),
            Decl::Alias(name, ty) => {
                let declared = self.written_type(ty);
                self.alias(name, declared)
            }
            Decl::Template(template) => self.template_declaration(template),
            Decl::Instantiation(declaration) => self.explicit_instantiation(*declaration),
            Decl::StaticAssert(condition, message) => self.static_assert(condition, message),
            Decl::Empty => Ok(()),
        };
    }

    /// Variables or typedefs. Those in a function add to `statements`.
    pub(super) fn variables(&mut self, variables: &Variables<'a>, statements: &mut Vec<Stmt>) -> Checked<()> {
        let specifier = &variables.specifier;
        if let (BaseType::Record(record), []) = (specifier.base, variables.declarators)
            && !self.context.is_generic
        {
            self.declare_record_alone(record);
        }
        let is_typedef = specifier.keywords.contains(Modifiers::TYPEDEF);
        let place = match self.context.body.function {
            _ if is_typedef => Place::Typedef,
            Some(_) => Place::Local,
            None if self.is_in_record() => Place::Field,
            None => Place::Global,
        };
        self.check_keywords(specifier, place);
        if is_typedef && self.is_in_record() {
            let error = Diagnostic::error(specifier.span, "a struct cannot hold a `typedef` in HLSL");
            self.report(error.with_note("write `using name = type;`"));
        }
        let is_auto = matches!(specifier.base, BaseType::Auto) && !is_typedef;
        let base = (!is_auto).then(|| self.specifier(specifier)).transpose();
        let mut outcome = base.map(drop);
        for declarator in variables.declarators {
            let name = declarator.name.last.ident;
            self.check_annotations(declarator.annotations, place);
            let declared = base.and_then(|base| {
                base.map(|base| self.with_dimensions(base, declarator.dimensions, name.span)).transpose()
            });
            let result = declared.and_then(|declared| match declared {
                Some(declared) if is_typedef => self.alias(name, Ok(declared)),
                _ => self.variable(specifier, declarator, declared, statements),
            });
            // The name is declared all the same, so that its uses add no messages.
            if result.is_err()
                && declarator.name.as_plain().is_some()
                && self.declared_here(name.symbol, Want::Any).is_none_or(|earlier| earlier.position != name.position)
            {
                self.bind(name, Entity::Error);
            }
            if let Some(init) = declarator.init.filter(|_| declared.is_err() && self.context.is_generic) {
                self.check_operands(init);
            }
            outcome = outcome.and(result);
        }
        outcome
    }

    fn alias(&mut self, name: Ident, declared: Checked<Declared>) -> Checked<()> {
        match (declared, self.declared_here(name.symbol, Want::Type).map(|earlier| earlier.entity)) {
            (Ok(new), Some(Entity::Type(earlier))) if self.program.types.is_same_type(new.ty, earlier.ty) => {}
            _ => self.declare(name, declared.map_or(Entity::Error, Entity::Type)),
        }
        self.name_anonymous_record(declared?.ty, name.symbol);
        Ok(())
    }

    fn buffer(&mut self, buffer: &ast::Buffer<'a>) -> Checked<()> {
        let ast::Buffer { name, is_texture_buffer, annotations, members } = *buffer;
        let registers = self.registers(annotations);
        self.check_buffer_annotations(buffer, &registers);
        let id = BufferId(self.program.buffers.len() as u32);
        let buffer = Buffer { name: name.symbol, span: name.span, is_texture_buffer, registers, members: Vec::new() };
        self.program.buffers.push(buffer);
        let outer = self.context.buffer.replace(id);
        let owner = self.owner();
        let earlier = self.scopes.get(self.owner()).names.len();
        members.iter().for_each(|&member| self.declaration(member));
        self.context.buffer = outer;
        // In DXC the members of a buffer belong to the file, whatever namespace the buffer is in.
        let added = self.scopes.get(owner).names[earlier..].to_vec();
        for name in added {
            let find = |scope| self.scopes.find(scope, name, Want::Any);
            if let (Some(binding), None) = (find(owner), find(ScopeId::FILE)) {
                self.scopes.bind(ScopeId::FILE, name, binding);
            }
        }
        self.lint_offsets(id);
        Ok(())
    }

    fn namespace(&mut self, name: Ident, members: &[Decl<'a>]) -> Checked<()> {
        let owner = self.owner();
        let earlier = self.scopes.find(owner, name.symbol, Want::Any).map(|binding| binding.entity);
        let builtin = || self.scopes.find(self.scopes.nesting.parent(owner)?, name.symbol, Want::Any);
        let scope = match earlier.or_else(|| builtin().filter(|it| it.span.is_nowhere()).map(|it| it.entity)) {
            Some(Entity::Namespace(scope)) if self.scopes.nesting.parent(scope) == Some(owner) => scope,
            _ => {
                let segment = PathSegment {
                    name: Some(name.symbol).filter(|&it| it != sym::EMPTY),
                    template_arguments: Vec::new(),
                };
                let scope = self.scopes.add(ScopeKind::Namespace, Some(owner), Some(segment));
                if name.symbol == sym::EMPTY {
                    // All the unnamed namespaces of one scope are the same.
                    self.scopes.bind(owner, name.symbol, Binding::new(name, Entity::Namespace(scope)));
                    self.scopes.nesting.nominate(owner, scope, name.position);
                } else {
                    self.declare(name, Entity::Namespace(scope));
                }
                scope
            }
        };
        self.context.scope = scope;
        members.iter().for_each(|&member| self.outer_declaration(member));
        self.context.scope = owner;
        Ok(())
    }

    fn using_namespace(&mut self, name: &Name<'a>) -> Checked<()> {
        let Entity::Namespace(namespace) = self.resolve(name, Want::Type)? else {
            return self.fail(name.span(), format!("`{}` is not a namespace", self.text(name.symbol())));
        };
        if self.context.body.function.is_some() && !self.context.body.has_directives {
            self.context.body.has_directives = true;
            self.context.scope = self.scopes.add(ScopeKind::Block, Some(self.context.scope), None);
        }
        self.scopes.nesting.nominate(self.context.scope, namespace, name.last.ident.position);
        Ok(())
    }

    fn using(&mut self, name: &Name<'a>) -> Checked<()> {
        let ident = name.last.ident;
        let entity = match self.resolve_bare(name, Want::Any) {
            Ok(Entity::Functions(set)) => {
                Entity::Functions(self.add_overload_set(self.overloads[set].used_at(ident.position)))
            }
            found => found.unwrap_or(Entity::Error),
        };
        let earlier = self.declared_here(ident.symbol, Want::Any);
        if let (Some(Entity::Functions(own)), Entity::Functions(used)) = (earlier.map(|it| it.entity), entity)
            && self.extend_overloads(own, used)
        {
            self.bind(ident, Entity::Functions(own));
            return Ok(());
        }
        match earlier.and_then(|earlier| self.combine(earlier.entity, entity)) {
            Some(both) => self.bind(ident, both),
            None => self.declare(ident, entity),
        }
        Ok(())
    }

    fn static_assert(&mut self, condition: &ast::Expr<'a>, message: Option<&str>) -> Checked<()> {
        let value = self.expression(condition)?;
        match (self.constants().scalar(value).map(is_true), message) {
            (Some(true), _) => Ok(()),
            (Some(false), Some(message)) => self.fail(condition.span, format!("static assertion failed: {message}")),
            (Some(false), None) => self.fail(condition.span, "static assertion failed"),
            (None, _) if self.context.is_generic => Ok(()),
            (None, _) => self.fail(condition.span, "the condition of a static assertion must be a constant"),
        }
    }
}
