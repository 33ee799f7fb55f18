//! Structs, classes and interfaces.

use super::annotation::semantic;
use super::instance::Origin;
use super::keywords::{Place, modifiers};
use super::scope::{Binding, Entity, ScopeId, ScopeKind, Want};
use super::specifier::Declared;
use super::template::Pattern;
use super::{Checked, Checker, Reported};
use crate::ast::{self, BaseType, Decl, Declarator, Ident, RecordKind, Variables};
use crate::builtins::{self, ObjectKind};
use crate::hir::{FunctionId, Literal, Modifiers};
use crate::nesting::Part;
use crate::types::{Contents, Field, PathSegment, Scalar, Struct, StructId, TemplateArgument, Type, TypeId};
use crate::{Span, Symbol, sym};

/// What the checker knows of a struct beyond its fields.
pub(super) struct Record<'a> {
    pub scope: ScopeId,
    pub state: State,
    pub is_interface: bool,
    pub origin: Option<Origin>,
    /// The definition of a struct in an instance, which waits until the struct is needed.
    pub deferred: Option<&'a ast::Record<'a>>,
    /// Where it was made the element of a buffer before it was complete.
    early_use: Option<Span>,
}

crate::id::indexes!(StructId => Record<'a>);

/// What is checked once the outermost struct is complete, since it can use members that follow it.
pub(super) enum Waiting<'a> {
    Method(FunctionId),
    Template(Pattern<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Declared,
    /// Its members are being declared.
    Open,
    Complete,
    /// A field was reported, so nothing more is said about its values.
    Broken,
}

fn plain_field(name: Symbol, span: Span, ty: TypeId) -> Field {
    Field {
        name,
        span,
        ty,
        is_base: false,
        bit_fields: Vec::new(),
        modifiers: Modifiers::empty(),
        normalized: None,
        is_promoted: false,
        semantic: None,
        payload_access: Default::default(),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new_record(&mut self, name: Ident, parent: ScopeId, arguments: Vec<TemplateArgument>) -> StructId {
        let id = StructId(self.records.len() as u32);
        let segment =
            PathSegment { name: Some(name.symbol).filter(|&it| it != sym::EMPTY), template_arguments: arguments };
        let scope = self.scopes.add(ScopeKind::Record(id), Some(parent), Some(segment));
        let path = self.scopes.path(scope);
        self.program.types.structs.push(Struct {
            path,
            span: name.span,
            is_class: false,
            fields: Vec::new(),
            attributes: Vec::new(),
            contents: Contents::default(),
        });
        self.records.push(Record {
            scope,
            state: State::Declared,
            is_interface: false,
            origin: None,
            deferred: None,
            early_use: None,
        });
        id
    }

    /// `struct S;` declares a struct of this scope, even if an outer one has the name.
    pub(super) fn declare_record_alone(&mut self, syntax: &ast::Record<'a>) {
        if syntax.members.is_none()
            && syntax.name.as_plain().is_some_and(|name| self.declared_here(name, Want::Type).is_none())
        {
            self.declare_record(syntax.name.last.ident);
        }
    }

    fn declare_record(&mut self, name: Ident) -> StructId {
        let parent = if self.context.body.function.is_some() { self.snapshot_of_blocks() } else { self.context.scope };
        let id = self.new_record(name, parent, Vec::new());
        let ty = self.intern(Type::Struct(id));
        self.declare(name, Entity::Type(ty.into()));
        id
    }

    /// A scope with what a struct in a function can use of that function: its types, statics and constants.
    pub(super) fn snapshot_of_blocks(&mut self) -> ScopeId {
        let captures = self.blocks.uncaptured(self.context.floor).map(|entity| self.capture(entity)).collect();
        let snapshot = self.blocks.snapshot(self.context.floor, captures);
        self.scopes.add(ScopeKind::Snapshot(snapshot), Some(self.context.scope), None)
    }

    /// What a name of a function means in a struct there. A variable is out of its reach.
    fn capture(&self, entity: Entity) -> Option<Entity> {
        let Entity::Local(local) = entity else { return Some(entity) };
        let ty = self.context.body.locals[local].ty;
        match self.context.body.constants.get(&local).and_then(|&init| self.constants().scalar(init)) {
            Some(value) => Some(Entity::Constant(ty, value)),
            // It may be a constant in each instance.
            None => self.context.is_generic.then_some(Entity::Unknown(ty)),
        }
    }

    pub(super) fn record_specifier(&mut self, syntax: &'a ast::Record<'a>) -> Checked<TypeId> {
        let name = syntax.name.last.ident;
        let earlier = match (syntax.name.as_plain(), syntax.members) {
            (None, _) => Some(self.resolve(&syntax.name, Want::Type)?),
            (Some(_), None) => self.lookup(name, Want::Type),
            (Some(_), Some(_)) => self.declared_here(name.symbol, Want::Type).map(|binding| binding.entity),
        };
        let id = match earlier {
            None => self.declare_record(name),
            Some(Entity::Error) => return Err(Reported),
            Some(Entity::Type(Declared { ty, .. })) if matches!(self.kind(ty), Type::Struct(_)) => {
                self.program.types.struct_in(ty).ok_or(Reported)?
            }
            Some(_) => {
                return self.fail(name.span, format!("`{}` is declared, but not as a struct", self.text(name.symbol)));
            }
        };
        if syntax.members.is_some() {
            self.record_definition(id, syntax)?;
        }
        Ok(self.intern(Type::Struct(id)))
    }

    fn record_definition(&mut self, id: StructId, syntax: &'a ast::Record<'a>) -> Checked<()> {
        let is_in_instance = self.context.instance.is_some();
        let is_out_of_line = !syntax.name.qualifiers.is_empty();
        let record = &self.records[id];
        let has_waiting_definition = is_in_instance && record.deferred.is_some();
        if record.state != State::Declared || has_waiting_definition {
            self.redefinition(syntax.name.last.ident, self.program.types.structs[id].span);
            return Err(Reported);
        }
        if is_in_instance && is_out_of_line {
            // Its definition has names of its own for the parameters.
            let parent = self.definition_scope(&syntax.name)?;
            self.scopes.nesting.set_parent(self.records[id].scope, parent);
        }
        let is_nested = self.is_in_record();
        // As in C++, a member struct of an instance is defined only when it is needed. An unnamed one is needed at
        // once.
        let is_member = is_nested || is_out_of_line;
        let waits = is_in_instance && is_member && syntax.name.symbol() != sym::EMPTY;
        self.records[id].deferred = waits.then_some(syntax);
        if waits {
            return Ok(());
        }
        let earlier_methods = self.waiting_methods.len();
        self.define_record(id, syntax);
        if !is_nested {
            for waiting in self.waiting_methods.split_off(earlier_methods) {
                match waiting {
                    Waiting::Method(method) => self.check_body(method, None),
                    Waiting::Template(pattern) => self.check_definition(pattern),
                }
            }
        }
        Ok(())
    }

    /// Checks the definition of a template now, or when the struct that it stands in is complete.
    pub(super) fn check_definition_in_turn(&mut self, pattern: Pattern<'a>) {
        match self.is_in_open_record() && !pattern.is_in_instance {
            true => self.waiting_methods.push(Waiting::Template(pattern)),
            false => self.check_definition(pattern),
        }
    }

    /// Whether declarations here stand between the braces of a struct.
    pub(super) fn is_in_open_record(&self) -> bool {
        let record = self.scopes.record(self.owner()).filter(|_| self.context.body.function.is_none());
        record.is_some_and(|id| self.records[id].state == State::Open)
    }

    /// Makes sure that an object's element is complete. As in DXC, that of a structured buffer can be defined later,
    /// so a struct can name a buffer of itself.
    pub(super) fn require_element(&mut self, kind: ObjectKind, element: TypeId, span: Span) -> Checked<()> {
        if let Type::Struct(id) = self.program.types.element_kind(element)
            && kind.is_structured()
            && !self.try_complete(id, span)?
        {
            self.records[id].early_use.get_or_insert(span);
            self.effects.note();
            return Ok(());
        }
        self.require_complete(element, span)
    }

    /// Instantiates a struct if that can be done, and tells whether its closing brace has been seen.
    pub(super) fn try_complete(&mut self, id: StructId, span: Span) -> Checked<bool> {
        if self.records[id].state == State::Declared {
            self.instantiate_class(id, span)?;
        }
        Ok(matches!(self.records[id].state, State::Complete | State::Broken))
    }

    pub(super) fn define_record(&mut self, id: StructId, syntax: &ast::Record<'a>) {
        let name = syntax.name.last.ident;
        let ty = self.intern(Type::Struct(id));
        let record = &mut self.records[id];
        record.state = State::Open;
        record.is_interface = syntax.kind == RecordKind::Interface;
        let scope = record.scope;
        let is_sound = self.within(scope, |checker| {
            let attributes = checker.attributes(syntax.attributes);
            let defined = &mut checker.program.types.structs[id];
            defined.span = name.span;
            defined.is_class = syntax.kind == RecordKind::Class;
            defined.attributes = attributes;
            let mut is_sound = syntax.bases.iter().all(|base| checker.base(id, base).is_ok());
            // The injected class name: the struct's own name hides that of a base, and a member may hide it in turn.
            let own_name = checker.scopes.add(ScopeKind::Block, None, None);
            checker.scopes.bind(own_name, name.symbol, Binding::new(name, Entity::Type(ty.into())));
            checker.scopes.nesting.add_part(scope, Part { scope: own_name, is_dependent: false });
            for &member in syntax.members.unwrap_or_default() {
                match member {
                    Decl::Variables(fields)
                        if !fields.specifier.keywords.intersects(Modifiers::STATIC | Modifiers::TYPEDEF) =>
                    {
                        is_sound &= checker.fields(id, fields).is_ok();
                    }
                    _ => checker.declaration(member),
                }
            }
            is_sound
        });
        self.close_record(id, is_sound);
    }

    fn close_record(&mut self, id: StructId, mut is_sound: bool) {
        let contents = self.program.types.close_struct(id);
        if let Some(span) = self.records[id].early_use.filter(|_| contents.objects > 0) {
            self.error(span, "the element of this buffer can hold only numbers, not objects");
            is_sound = false;
        }
        self.records[id].state = if is_sound { State::Complete } else { State::Broken };
    }

    pub(super) fn fields_of(&mut self, id: StructId) -> &mut Vec<Field> {
        &mut self.program.types.structs[id].fields
    }

    fn base(&mut self, id: StructId, written: &ast::Base<'a>) -> Checked<()> {
        let span = written.specifier.span;
        let ty = self.specifier(&written.specifier)?.ty;
        let Type::Struct(base) = self.kind(ty) else {
            return self.fail(span, format!("`{}` is no struct, so nothing can derive from it", self.type_name(ty)));
        };
        self.complete_record(base, span)?;
        if self.records[base].is_interface {
            return Ok(());
        }
        if !self.fields_of(id).is_empty() {
            return self.fail(span, "a struct can have only one base that is not an interface");
        }
        let name = match written.specifier.base {
            BaseType::Named(name) => Some(name.symbol()),
            _ => self.program.types.record_name(base),
        };
        self.fields_of(id).push(Field { is_base: true, ..plain_field(name.unwrap_or(sym::EMPTY), span, ty) });
        let is_dependent = self.definitions.dependent_bases.contains(&written.position);
        let part = Part { scope: self.records[base].scope, is_dependent };
        self.scopes.nesting.add_part(self.records[id].scope, part);
        Ok(())
    }

    fn fields(&mut self, id: StructId, fields: &Variables<'a>) -> Checked<()> {
        let specifier = &fields.specifier;
        self.check_keywords(specifier, Place::Field);
        let nested =
            if let (BaseType::Record(nested), []) = (specifier.base, fields.declarators) { Some(nested) } else { None };
        nested.inspect(|nested| self.declare_record_alone(nested));
        let base = self.specifier(specifier);
        if nested.is_some_and(|nested| nested.name.symbol() == sym::EMPTY) {
            let inner = self.program.types.struct_in(base?.ty).ok_or(Reported)?;
            self.fields_of(id).push(plain_field(sym::EMPTY, specifier.span, base?.ty));
            let part = Part { scope: self.records[inner].scope, is_dependent: false };
            self.scopes.nesting.add_part(self.records[id].scope, part);
        }
        let mut outcome = Ok(());
        for declarator in fields.declarators {
            let entity = base.and_then(|base| self.field(id, specifier.keywords, base, declarator));
            self.declare(declarator.name.last.ident, entity.unwrap_or(Entity::Error));
            outcome = outcome.and(entity.map(drop));
        }
        outcome
    }

    fn field(
        &mut self,
        owner: StructId,
        keywords: Modifiers,
        base: Declared,
        declarator: &Declarator<'a>,
    ) -> Checked<Entity> {
        let Ident { symbol: name, span, .. } = declarator.name.last.ident;
        self.check_annotations(declarator.annotations, Place::Field);
        let declared = self.with_dimensions(base, declarator.dimensions, span)?;
        self.require_complete(declared.ty, span)?;
        if matches!(self.kind(declared.ty), Type::Array(_, None) | Type::String) {
            return self.fail(span, format!("a field cannot be `{}`", self.type_name(declared.ty)));
        }
        if self.records[owner].is_interface {
            return self.fail(span, "an interface cannot have fields");
        }
        if declarator.init.is_some() {
            self.error(span, "a field cannot have an initializer in HLSL");
        }
        let field = Field {
            modifiers: modifiers(keywords, declared),
            normalized: declared.normalized,
            semantic: semantic(declarator.annotations),
            payload_access: self.payload_access(declarator.annotations),
            ..plain_field(name, span, declared.ty)
        };
        let bits = match declarator.bit_width {
            Some(width) if !declarator.annotations.is_empty() => {
                return self.fail(width.span, "a bit-field cannot have a semantic or other annotation");
            }
            Some(width) => Some(self.bit_field(owner, field, width)?),
            None => {
                self.fields_of(owner).push(field);
                None
            }
        };
        Ok(Entity::Field { owner, field: (self.fields_of(owner).len() as u32).saturating_sub(1), bits })
    }

    /// The scope of a struct whose members are wanted, of which those so far will do.
    pub(super) fn open_record(&mut self, id: StructId, span: Span) -> Checked<ScopeId> {
        if self.records[id].state == State::Declared {
            self.complete_record(id, span)?;
        }
        Ok(self.records[id].scope)
    }

    /// Makes sure that a struct is defined, instantiating it if need be.
    pub(super) fn complete_record(&mut self, id: StructId, span: Span) -> Checked<()> {
        self.try_complete(id, span)?;
        let problem = match self.records[id].state {
            State::Complete => return Ok(()),
            State::Broken => return Err(Reported),
            State::Declared => "is declared but not defined",
            State::Open => "is not complete before its closing brace",
        };
        let ty = self.intern(Type::Struct(id));
        self.fail(span, format!("`{}` {problem}", self.type_name(ty)))
    }

    /// `typedef struct { … } name;` names the struct.
    pub(super) fn name_anonymous_record(&mut self, ty: TypeId, name: Symbol) {
        if let Type::Struct(id) = self.kind(ty)
            && let Some(segment) = self.program.types.structs[id].path.segments.last_mut()
        {
            segment.name.get_or_insert(name);
        }
    }

    pub(super) fn builtin_struct(&mut self, name: Symbol) -> TypeId {
        let span = Span::default();
        let owner = self.new_record(Ident::implied(name, span), ScopeId::BUILTIN, Vec::new());
        for (&(name, ty), field) in builtins::struct_fields(self.text(name)).unwrap_or_default().iter().zip(0..) {
            let name = self.program.names.intern(name);
            let ty = self.intern(ty);
            self.fields_of(owner).push(plain_field(name, span, ty));
            let entity = Entity::Field { owner, field, bits: None };
            self.scopes.bind(self.records[owner].scope, name, Binding::built_in(entity));
        }
        self.close_record(owner, true);
        self.intern(Type::Struct(owner))
    }

    /// A struct whose one member is the constant `value`.
    pub(super) fn boolean_trait(&mut self, name: Ident, value: bool) -> TypeId {
        let id = self.new_record(name, ScopeId::STD, Vec::new());
        let entity = Entity::Constant(self.program.types.scalar_type(Scalar::Bool), Literal::Bool(value));
        let member = self.program.names.intern("value");
        self.scopes.bind(self.records[id].scope, member, Binding::new(name, entity));
        self.close_record(id, true);
        self.intern(Type::Struct(id))
    }
}
