//! Fields, swizzles and subscripts.

use smallvec::SmallVec;

use super::intrinsic::Target;
use super::scope::{Entity, Want};
use super::{Checked, Checker};
use crate::ast::{self, ExprKind as Syntax, Ident, Name};
use crate::builtins::{self, ObjectKind, Receiver};
use crate::hir::{ExprId, ExprKind, Literal};
use crate::nesting::Lookup;
use crate::types::{Object, Scalar, Shape, StructId, Type, TypeId};
use crate::{Diagnostic, Group, Span, Version, sym};

type Positions = SmallVec<[u8; 4]>;

impl<'a> Checker<'a> {
    /// `base.name`, when it is not called.
    pub(super) fn member(&mut self, base: ExprId, name: &Name<'a>) -> Checked<ExprId> {
        let ty = self.type_of(base);
        let ident = name.last.ident;
        if let Some((scalar, shape)) = self.numeric(ty) {
            self.tolerate_row(base);
            return self.swizzle(base, scalar, shape, ident);
        }
        match (self.program.types.struct_in(ty), self.kind(ty)) {
            (Some(id), _) => {
                let entity = self.find_member(id, name)?;
                self.member_value(base, entity, ident)
            }
            (_, Type::Array(_, Some(length))) if self.text(ident.symbol) == "Length" => {
                if self.options.version > Version::V2016 {
                    return self.fail(ident.span, "the `Length` of an array exists only in HLSL 2016");
                }
                self.warn(Group::DeprecatedDeclarations, ident.span, "`Length` is deprecated");
                Ok(self.literal(Literal::Int(length.into()), Scalar::U32, ident.span))
            }
            (
                _,
                Type::Object(Object {
                    kind: ObjectKind::InputPatch | ObjectKind::OutputPatch,
                    values: [length, _],
                    ..
                }),
            ) if self.text(ident.symbol) == "Length" => {
                Ok(self.literal(Literal::Int(length.into()), Scalar::U32, ident.span))
            }
            (_, Type::Object(object)) if builtins::is_callable(Receiver::Object(object), self.text(ident.symbol)) => {
                self.value_of(Entity::StaticMethod(ty), ident)
            }
            _ => self.fail(ident.span, format!("`{}` has no member `{}`", self.type_name(ty), self.text(ident.symbol))),
        }
    }

    pub(super) fn find_member(&mut self, id: StructId, name: &Name<'a>) -> Checked<Entity> {
        let ty = self.intern(Type::Struct(id));
        let object = Some(Entity::Type(ty.into()));
        // The `Base` of `object.Base::name` is looked for in the object's struct first.
        let is_own = |first: &ast::Segment| {
            let scope = self.records[id].scope;
            self.scopes.find_member(scope, first.ident.symbol, Want::Type, Lookup::Qualified).is_some()
        };
        let outer = object.filter(|_| name.qualifiers.first().is_none_or(is_own));
        let qualifier = self.qualifier_in(outer, name.qualifiers)?;
        let entity = self.resolve_in(qualifier, name.last.ident, Want::Any)?;
        self.apply_arguments(entity, name.last)
    }

    /// The member of `object` that a lookup found.
    pub(super) fn member_value(&mut self, object: ExprId, member: Entity, name: Ident) -> Checked<ExprId> {
        let Entity::Field { owner, field, bits } = member else { return self.value_of(member, name) };
        let base = self.require_part(object, owner, name)?;
        let declared = &self.program.types.structs[owner].fields[field as usize];
        let (kind, ty) = match bits {
            Some(index) => (ExprKind::BitField { base, field, index }, declared.bit_fields[index as usize].ty),
            None => (ExprKind::Field(base, field), declared.ty),
        };
        Ok(self.node(kind, ty, name.span))
    }

    /// The part of `object` that has the member `name` of `owner`.
    pub(super) fn require_part(&mut self, object: ExprId, owner: StructId, name: Ident) -> Checked<ExprId> {
        self.enclosing_part(object, owner).map_or_else(
            || {
                let member = self.text(name.symbol);
                let ty = self.type_name(self.type_of(object));
                self.fail(name.span, format!("`{member}` belongs to another struct than `{ty}`"))
            },
            Ok,
        )
    }

    /// `object` itself if it is an `owner`, or else its base or unnamed member that is one.
    pub(super) fn enclosing_part(&mut self, object: ExprId, owner: StructId) -> Option<ExprId> {
        let id = self.program.types.struct_in(self.type_of(object))?;
        if id == owner {
            return Some(object);
        }
        let fields = self.program.types.structs[id].fields.iter().zip(0..);
        let parts = fields.filter(|(field, _)| field.is_base || field.name == sym::EMPTY);
        let parts: SmallVec<[_; 2]> = parts.map(|(field, index)| (field.ty, index)).collect();
        parts.into_iter().find_map(|(ty, index)| {
            let part = self.node(ExprKind::Field(object, index), ty, self.span_of(object));
            self.enclosing_part(part, owner)
        })
    }

    fn swizzle(&mut self, base: ExprId, scalar: Scalar, shape: Shape, name: Ident) -> Checked<ExprId> {
        let text = self.text(name.symbol);
        let positions = match shape {
            Shape::Matrix(rows, columns) => matrix_positions(text, rows, columns),
            Shape::Vector(5..) => Err("a vector of more than four components has no swizzles; use `[]`"),
            _ => vector_positions(text, shape.count()),
        };
        let positions = positions.or_else(|problem| {
            let ty = self.type_name(self.type_of(base));
            let text = self.text(name.symbol);
            self.fail_with(Diagnostic::error(name.span, format!("`{ty}` has no member `{text}`")).with_note(problem))
        })?;
        let shape = if positions.len() == 1 { Shape::Scalar } else { Shape::Vector(positions.len() as u32) };
        let ty = self.program.types.numeric_type(scalar, shape);
        Ok(self.folded(ExprKind::Swizzle(base, positions), ty, name.span))
    }

    /// `base[index]`
    pub(super) fn index(&mut self, base: &ast::Expr<'a>, index: &ast::Expr<'a>, span: Span) -> Checked<ExprId> {
        // `texture.mips[level][position]` is one subscript with two arguments.
        if let Syntax::Index(ast::Expr { kind: Syntax::Member(object, name), .. }, first) = base.kind
            && matches!(self.text(name.symbol()), "mips" | "sample")
        {
            let object = self.expression(object)?;
            let indices = self.expressions(&[first, index])?;
            if self.program.types.struct_in(self.type_of(object)).is_none() {
                let subscript = format!("{}[][]", self.text(name.symbol()));
                return self.object_subscript(object, &subscript, &indices, span);
            }
            let member = self.member(object, name)?;
            return indices.into_iter().try_fold(member, |base, index| self.subscript(base, index, span));
        }
        let base = self.expression(base);
        let index = self.expression(index);
        let base = self.spelled_out(base?);
        self.subscript(base, index?, span)
    }

    fn subscript(&mut self, base: ExprId, index: ExprId, span: Span) -> Checked<ExprId> {
        if let Some(call) = self.overloaded_operator("[]", base, &[index], span) {
            return call;
        }
        let (element, length) = match self.kind(self.type_of(base)) {
            Type::Array(element, length) => (element, length),
            Type::Vector(scalar, length) => (self.program.types.scalar_type(scalar), Some(length)),
            Type::Matrix { scalar, rows, columns, .. } => (self.intern(Type::Vector(scalar, columns)), Some(rows)),
            _ => return self.object_subscript(base, "[]", &[index], span),
        };
        let index = self.position(index, self.type_of(base), length)?;
        if !self.context.body.out_of_bounds.is_empty() && self.constants().value(index).is_none() {
            self.tolerate_row(base);
        }
        Ok(self.node(ExprKind::Index(base, index), element, span))
    }

    fn object_subscript(&mut self, object: ExprId, name: &str, indices: &[ExprId], span: Span) -> Checked<ExprId> {
        let ty = self.type_of(object);
        if !matches!(self.kind(ty), Type::Object(it) if builtins::is_callable(Receiver::Object(it), name)) {
            return self.fail(span, format!("`{}` has no subscript `{name}`", self.type_name(ty)));
        }
        let name = Ident::implied(self.program.names.intern(name), span);
        self.intrinsic_call(Target::Method(object), name, &[], indices)
    }

    /// An index into a `whole` with `length` elements, as a scalar integer.
    fn position(&mut self, index: ExprId, whole: TypeId, length: Option<u32>) -> Checked<ExprId> {
        let ty = self.type_of(index);
        let span = self.span_of(index);
        let scalar = match self.numeric(ty) {
            Some((scalar, shape)) if !self.program.types.is_scoped_enum(ty) && shape.count() == 1 => scalar,
            _ => return self.fail(span, format!("an index must be a scalar, not `{}`", self.type_name(ty))),
        };
        if let Some(length) = length {
            self.check_bounds(index, whole, length);
        }
        let ty = self.program.types.scalar_type(if scalar.is_integer() && !scalar.is_literal() {
            scalar
        } else {
            Scalar::U32
        });
        self.convert(index, ty)
    }
}

fn vector_positions(text: &str, length: u32) -> Result<Positions, &'static str> {
    let spell = |letters: &[u8; 4]| {
        let position = |letter| letters.iter().position(|&known| known == letter).map(|position| position as u8);
        text.bytes().map(position).collect::<Option<Positions>>()
    };
    match spell(b"xyzw").or_else(|| spell(b"rgba")) {
        None => Err("a swizzle takes its letters from `xyzw` or from `rgba`"),
        Some(positions) if positions.len() > 4 => Err("a swizzle has at most four components"),
        Some(positions) if positions.iter().any(|&position| u32::from(position) >= length) => {
            Err("the swizzle names a component past the last one")
        }
        Some(positions) => Ok(positions),
    }
}

fn matrix_positions(text: &str, rows: u32, columns: u32) -> Result<Positions, &'static str> {
    let (prefix, first): (&[u8], u8) = if text.starts_with("_m") { (b"_m", b'0') } else { (b"_", b'1') };
    let positions = text.as_bytes().chunks(prefix.len() + 2).map(|element| match element.strip_prefix(prefix) {
        Some(&[row @ b'0'..=b'9', column @ b'0'..=b'9']) => {
            let row = row.wrapping_sub(first);
            let column = column.wrapping_sub(first);
            let is_inside = u32::from(row) < rows && u32::from(column) < columns;
            is_inside.then(|| row * columns as u8 + column).ok_or("the element lies outside the matrix")
        }
        _ => Err("the elements of a matrix are named `_m00` to `_m33`, or `_11` to `_44`"),
    });
    let positions: Positions = positions.collect::<Result<_, _>>()?;
    if positions.len() > 4 { Err("a swizzle has at most four components") } else { Ok(positions) }
}
