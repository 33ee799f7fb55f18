//! Structs, classes and interfaces.

use super::annotation::semantic;
use super::keywords::{Place, modifiers};
use super::query::Contents;
use super::scope::{Binding, Entity, ScopeId, ScopeKind, Want};
use super::specifier::Declared;
use super::template::TemplateId;
use super::{Checked, Checker, Reported};
use crate::ast::{self, BaseType, Decl, Declarator, Ident, RecordKind, Variables};
use crate::builtins;
use crate::hir::{Literal, Modifiers};
use crate::types::{BitField, Field, PathSegment, Scalar, Struct, StructId, TemplateArgument, Type, TypeId};
use crate::{Span, Symbol, Version, sym};

/// What the checker knows of a struct beyond its fields.
pub(super) struct Record {
    pub scope: ScopeId,
    pub state: State,
    pub contents: Contents,
    pub is_interface: bool,
    /// The class template and arguments that it is an instance of.
    pub origin: Option<(TemplateId, Vec<TemplateArgument>)>,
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
        stands_in_for: None,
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
        });
        self.records.push(Record {
            scope,
            state: State::Declared,
            contents: Contents::default(),
            is_interface: false,
            origin: None,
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
    fn snapshot_of_blocks(&mut self) -> ScopeId {
        let scope = self.scopes.add(ScopeKind::Block, Some(self.context.scope), None);
        for (name, mut binding) in self.blocks.above(self.context.floor).collect::<Vec<_>>() {
            if let Entity::Local(local) = binding.entity {
                let Some(&init) = self.context.body.constants.get(&local) else { continue };
                let Some(value) = self.evaluate_scalar(init) else { continue };
                binding.entity = Entity::Constant(self.type_of(init), value);
            }
            self.scopes.bind(scope, name, binding);
        }
        scope
    }

    pub(super) fn record_specifier(&mut self, syntax: &ast::Record<'a>) -> Checked<TypeId> {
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
                self.struct_in(ty).ok_or(Reported)?
            }
            Some(_) => {
                return self.fail(name.span, format!("`{}` is declared, but not as a struct", self.text(name.symbol)));
            }
        };
        if syntax.members.is_some() {
            if self.records[id.0 as usize].state != State::Declared {
                self.redefinition(name, self.program.types.structs[id.0 as usize].span);
                return Err(Reported);
            }
            let is_nested = self.is_in_record();
            let earlier_methods = self.waiting_methods.len();
            self.define_record(id, syntax);
            if !is_nested {
                self.waiting_methods
                    .split_off(earlier_methods)
                    .into_iter()
                    .for_each(|method| self.check_body(method, None));
            }
        }
        Ok(self.intern(Type::Struct(id)))
    }

    pub(super) fn define_record(&mut self, id: StructId, syntax: &ast::Record<'a>) {
        let (name, ty) = (syntax.name.last.ident, self.intern(Type::Struct(id)));
        let record = &mut self.records[id.0 as usize];
        (record.state, record.is_interface) = (State::Open, syntax.kind == RecordKind::Interface);
        let scope = record.scope;
        let is_sound = self.within(scope, |checker| {
            let attributes = checker.attributes(syntax.attributes);
            let defined = &mut checker.program.types.structs[id.0 as usize];
            (defined.span, defined.is_class, defined.attributes) =
                (name.span, syntax.kind == RecordKind::Class, attributes);
            let mut is_sound = syntax.bases.iter().all(|base| checker.base(id, base).is_ok());
            // The struct's own name hides that of a base, and a member may hide it in turn.
            let own_name = checker.scopes.add(ScopeKind::Block, None, None);
            checker.scopes.bind(own_name, name.symbol, Binding { entity: Entity::Type(ty.into()), span: name.span });
            checker.scopes.import(scope, own_name);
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

    fn close_record(&mut self, id: StructId, is_sound: bool) {
        let fields = self.program.types.structs[id.0 as usize].fields.iter();
        let contents =
            fields.fold(self.records[id.0 as usize].contents, |all, field| all.and(self.field_contents(field)));
        let record = &mut self.records[id.0 as usize];
        (record.contents, record.state) = (contents, if is_sound { State::Complete } else { State::Broken });
    }

    pub(super) fn field_contents(&self, field: &Field) -> Contents {
        if field.bit_fields.is_empty() {
            return self.contents(field.ty);
        }
        let named = field.bit_fields.iter().filter(|bits| bits.name.is_some());
        named.fold(Contents::default(), |all, bits| all.and(self.contents(bits.ty)))
    }

    fn fields_of(&mut self, id: StructId) -> &mut Vec<Field> {
        &mut self.program.types.structs[id.0 as usize].fields
    }

    fn base(&mut self, id: StructId, name: &ast::Name<'a>) -> Checked<()> {
        let ty = self.named_type(name)?.ty;
        let Type::Struct(base) = self.kind(ty) else {
            return self
                .fail(name.span(), format!("`{}` is no struct, so nothing can derive from it", self.type_name(ty)));
        };
        self.complete_record(base, name.span())?;
        if self.records[base.0 as usize].is_interface {
            return Ok(());
        }
        if !self.fields_of(id).is_empty() {
            return self.fail(name.span(), "a struct can have only one base that is not an interface");
        }
        self.fields_of(id).push(Field { is_base: true, ..plain_field(name.symbol(), name.span(), ty) });
        self.scopes.import(self.records[id.0 as usize].scope, self.records[base.0 as usize].scope);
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
            let inner = self.struct_in(base?.ty).ok_or(Reported)?;
            self.fields_of(id).push(plain_field(sym::EMPTY, specifier.span, base?.ty));
            self.scopes.import(self.records[id.0 as usize].scope, self.records[inner.0 as usize].scope);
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
        let Ident { symbol: name, span } = declarator.name.last.ident;
        self.check_annotations(declarator.annotations, Place::Field);
        let declared = self.with_dimensions(base, declarator.dimensions, span)?;
        self.require_complete(declared.ty, span)?;
        if matches!(self.kind(declared.ty), Type::Array(_, None) | Type::String) {
            return self.fail(span, format!("a field cannot be `{}`", self.type_name(declared.ty)));
        }
        if self.records[owner.0 as usize].is_interface {
            return self.fail(span, "an interface cannot have fields");
        }
        if declarator.init.is_some() {
            self.error(span, "a field cannot have an initializer in HLSL");
        }
        let field = Field {
            modifiers: modifiers(keywords, declared),
            normalized: declared.normalized,
            stands_in_for: declared.stands_in_for,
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

    /// Adds a bit-field to the last field if it fits there, or else starts a new one. Gives its index in that.
    fn bit_field(&mut self, owner: StructId, field: Field, written: &ast::Expr<'a>) -> Checked<u32> {
        if self.options.version < Version::V2021 {
            return self.fail(written.span, "bit-fields need `-HV 2021` or later");
        }
        let scalar = match (self.kind(field.ty), self.numeric(field.ty)) {
            (Type::Scalar(Scalar::Bool), _) => Scalar::U32,
            (Type::Scalar(_) | Type::Enum(_), Some((scalar, _))) if scalar.is_integer() => scalar,
            _ => {
                return self.fail(field.span, format!("a bit-field is an integer, not `{}`", self.type_name(field.ty)));
            }
        };
        let name = Some(field.name).filter(|&name| name != sym::EMPTY);
        self.records[owner.0 as usize].contents.padding += u64::from(name.is_none());
        let (least, most) = (u32::from(name.is_some()), scalar.bits());
        let width = match u32::try_from(self.constant_integer(written, "the width of a bit-field")?) {
            Ok(width) if (least..=most).contains(&width) => width,
            _ => return self.fail(written.span, format!("the width of this bit-field must be from {least} to {most}")),
        };
        let last = self.program.types.structs[owner.0 as usize].fields.last();
        let open = last.filter(|unit| self.numeric(unit.ty).is_some_and(|(unit, _)| unit.bits() == most));
        let end = open.and_then(|unit| unit.bit_fields.last()).map(|bits| bits.offset + bits.width);
        // A width of zero pads to the end of the open field.
        let (offset, width) = match (end, width) {
            (None, 0) => return Ok(0),
            (Some(end), 0) => (end, most - end),
            (Some(end), _) if end + width <= most => (end, width),
            _ => (0, width),
        };
        let bits = BitField { name, ty: field.ty, offset, width };
        let unit = self.scalar_type(scalar);
        match self.fields_of(owner).last_mut().filter(|_| offset > 0) {
            Some(open) => {
                open.bit_fields.push(bits);
                Ok(open.bit_fields.len() as u32 - 1)
            }
            None => {
                self.fields_of(owner).push(Field { ty: unit, bit_fields: vec![bits], ..field });
                Ok(0)
            }
        }
    }

    /// The scope of a struct whose members are wanted, of which those so far will do.
    pub(super) fn open_record(&mut self, id: StructId, span: Span) -> Checked<ScopeId> {
        if self.records[id.0 as usize].state == State::Declared {
            self.complete_record(id, span)?;
        }
        Ok(self.records[id.0 as usize].scope)
    }

    /// Makes sure that a struct is defined, instantiating it if need be.
    pub(super) fn complete_record(&mut self, id: StructId, span: Span) -> Checked<()> {
        if self.records[id.0 as usize].state == State::Declared {
            self.instantiate_class(id, span)?;
        }
        let problem = match self.records[id.0 as usize].state {
            State::Complete => return Ok(()),
            State::Broken => return Err(Reported),
            State::Declared => "is declared but not defined",
            State::Open => "is not complete before its closing brace",
        };
        let ty = self.intern(Type::Struct(id));
        self.fail(span, format!("`{}` {problem}", self.type_name(ty)))
    }

    pub(super) fn is_anonymous(&self, id: StructId) -> bool {
        self.program.types.structs[id.0 as usize].path.segments.last().is_none_or(|segment| segment.name.is_none())
    }

    /// `typedef struct { … } name;` names the struct.
    pub(super) fn name_anonymous_record(&mut self, ty: TypeId, name: Symbol) {
        if let Type::Struct(id) = self.kind(ty)
            && let Some(segment) = self.program.types.structs[id.0 as usize].path.segments.last_mut()
        {
            segment.name.get_or_insert(name);
        }
    }

    pub(super) fn builtin_struct(&mut self, name: Symbol) -> TypeId {
        let span = Span::default();
        let owner = self.new_record(Ident { symbol: name, span }, ScopeId::BUILTIN, Vec::new());
        for (&(name, ty), field) in builtins::struct_fields(self.text(name)).unwrap_or_default().iter().zip(0..) {
            let (name, ty) = (self.program.names.intern(name), self.intern(ty));
            self.fields_of(owner).push(plain_field(name, span, ty));
            let entity = Entity::Field { owner, field, bits: None };
            self.scopes.bind(self.records[owner.0 as usize].scope, name, Binding { entity, span });
        }
        self.close_record(owner, true);
        self.intern(Type::Struct(owner))
    }

    /// A struct whose one member is the constant `value`.
    pub(super) fn boolean_trait(&mut self, name: Ident, value: bool) -> TypeId {
        let id = self.new_record(name, ScopeId::STD, Vec::new());
        let entity = Entity::Constant(self.scalar_type(Scalar::Bool), Literal::Bool(value));
        let member = self.program.names.intern("value");
        self.scopes.bind(self.records[id.0 as usize].scope, member, Binding { entity, span: name.span });
        self.close_record(id, true);
        self.intern(Type::Struct(id))
    }
}
