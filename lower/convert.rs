//! Conversions, flat casts and initialiser lists.

use hlsl::hir::ExprId;
use hlsl::types::{Scalar, Type, TypeId, Types};

use super::error::{Error, Result};
use super::function_builder::FunctionBuilder;
use super::intrinsics;
use super::place::{Place, Rvalue};
use super::value::{Parts, Shape, component_count};
use crate::ffi::Value;

/// What flat casts and initialiser lists count.
#[derive(Clone)]
enum Item<'a> {
    Number(Value<'a>, Scalar),
    Object(Parts<'a>, TypeId),
}

type VisitLeaf<'v, 'a> = dyn FnMut(&mut FunctionBuilder<'a>, &Place<'a>, TypeId) -> Result<()> + 'v;

impl<'a> FunctionBuilder<'a> {
    /// Converts what `place` holds, a `from`. Where only components are dropped, it stays the same place.
    pub fn convert(&mut self, place: Place<'a>, from: TypeId, to: TypeId) -> Result<Place<'a>> {
        let types = self.types;
        if is_same_value(types, from, to) {
            return Ok(place);
        }
        let value = match (types.get(from), types.get(to), Shape::of(types, from), Shape::of(types, to)) {
            (_, Type::Void, ..) => Rvalue::void(),
            (.., Some(source), Some(target)) => {
                let kept = kept_positions(source, target);
                let is_narrowed = source.count() > target.count();
                let whole = self.shape_of(place.ty);
                let place = if is_narrowed { place.swizzle(whole, kept) } else { place };
                if source.scalar == target.scalar && is_narrowed {
                    return Ok(place);
                }
                let values = self.load(&place)?;
                let converted = self.each(to, &[&values], |x| self.b.convert(x[0], source.scalar, target.scalar));
                Rvalue::Parts(converted.iter().copied().cycle().take(target.count() as usize).collect())
            }
            (Type::Object(_), Type::Object(_), ..) => {
                let parts = self.load(&place)?;
                Rvalue::Parts(intrinsics::convert_object(self, from, to, parts))
            }
            (Type::Object(object), ..) if object.element.is_some() && holds_constants(object) => {
                let contents = self.buffer_contents(&place)?;
                let ty = contents.ty;
                return self.convert(contents, ty, to);
            }
            // One number is spread over, or taken from, the integers that hold bit-fields, not the fields themselves.
            _ if involves_one_number(types, from, to)
                && !types.holds_objects(from)
                && let Some((value, scalar)) = self.first_word(&place, from)? =>
            {
                match Shape::of(types, to) {
                    Some(shape) => Rvalue::Parts(Parts::from_elem(
                        self.b.convert(value, scalar, shape.scalar),
                        shape.count() as usize,
                    )),
                    None => Rvalue::Filled(value, scalar),
                }
            }
            _ => {
                let mut items = vec![];
                self.flatten(&place, from, &mut items)?;
                self.unflatten(to, &mut items.into_iter())?
            }
        };
        Ok(Place::of(value, to))
    }

    /// The first scalar that a `ty` is stored as.
    fn first_word(&mut self, place: &Place<'a>, ty: TypeId) -> Result<Option<(Value<'a>, Scalar)>> {
        if let Some((scalar, _)) = self.types.numeric(ty) {
            return Ok(Some((self.load(place)?[0], scalar)));
        }
        for i in 0..self.member_count(ty)? {
            let member = self.nth_member(place, i)?;
            if component_count(self.types, member.ty) > 0 {
                return self.first_word(&member, member.ty);
            }
        }
        Ok(None)
    }

    /// Converts between numeric types.
    pub fn convert_parts(&self, parts: &[Value<'a>], from: TypeId, to: TypeId) -> Parts<'a> {
        let source = self.shape_of(from);
        let target = self.shape_of(to);
        let kept: Parts = kept_positions(source, target).map(|i| parts[i as usize]).collect();
        self.each(to, &[&kept], |x| self.b.convert(x[0], source.scalar, target.scalar))
    }

    pub fn list(&mut self, operands: &[ExprId], ty: TypeId) -> Result<Rvalue<'a>> {
        let program = self.program;
        let types = self.types;
        let fits = |operand: &ExprId, member| is_same_value(types, program[*operand].ty, member);
        // A list of whole members keeps each as it is, so that large ones are not taken apart.
        match types.get(ty) {
            Type::Array(element, length)
                if length == Some(operands.len() as u32) && operands.iter().all(|operand| fits(operand, element)) =>
            {
                let items = operands.iter().map(|&operand| self.value(operand)).collect::<Result<_>>()?;
                return Ok(Rvalue::elements(self.b, items));
            }
            Type::Struct(_)
                if types.fields(ty).len() == operands.len()
                    && operands
                        .iter()
                        .zip(types.fields(ty))
                        .all(|(operand, field)| field.bit_fields.is_empty() && fits(operand, field.ty)) =>
            {
                return Ok(Rvalue::fields(operands.iter().map(|&operand| self.value(operand)).collect::<Result<_>>()?));
            }
            _ => {}
        }
        let mut items = Vec::with_capacity(operands.len().max(4));
        for &operand in operands {
            if let Some((scalar, _)) = types.numeric(program[operand].ty) {
                items.extend(self.parts(operand)?.into_iter().map(|value| Item::Number(value, scalar)));
            } else {
                let place = self.place(operand)?;
                self.flatten(&place, program[operand].ty, &mut items)?;
            }
        }
        self.unflatten(ty, &mut items.into_iter())
    }

    /// Sets the first numbers of `target` to those of `source`, and leaves the rest alone.
    pub fn write_start(&mut self, target: &Place<'a>, source: &Place<'a>) -> Result<()> {
        let mut items = vec![];
        self.flatten(source, source.ty, &mut items)?;
        let mut items = items.into_iter();
        self.for_each_leaf(target, target.ty, &mut |cx, leaf, ty| {
            let shape = cx.shape_of(ty);
            let count = shape.count().min(items.len() as u32);
            let values: Parts<'a> =
                (0..count).map(|_| cx.next_number(&mut items, shape.scalar)).collect::<Result<_>>()?;
            if count == 0 { Ok(()) } else { cx.store(&leaf.clone().swizzle(shape, 0..count), &values) }
        })
    }

    fn flatten(&mut self, place: &Place<'a>, ty: TypeId, items: &mut Vec<Item<'a>>) -> Result<()> {
        self.for_each_leaf(place, ty, &mut |cx, leaf, ty| {
            let parts = cx.load(leaf)?;
            match cx.types.numeric(ty) {
                Some((scalar, _)) => items.extend(parts.into_iter().map(|value| Item::Number(value, scalar))),
                None => items.push(Item::Object(parts, ty)),
            }
            Ok(())
        })
    }

    /// Visits each number, vector, matrix, object and named bit-field in a `ty`, in order.
    fn for_each_leaf(&mut self, place: &Place<'a>, ty: TypeId, visit: &mut VisitLeaf<'_, 'a>) -> Result<()> {
        if self.types.is_aggregate(ty) {
            for i in 0..self.member_count(ty)? {
                let member = self.nth_member(place, i)?;
                let bit_fields = self.types.fields(ty).get(i as usize).map_or(&[][..], |field| &field.bit_fields);
                if bit_fields.is_empty() {
                    self.for_each_leaf(&member, member.ty, visit)?;
                }
                for &bits in bit_fields.iter().filter(|bits| bits.name.is_some()) {
                    visit(self, &Place { bits: Some(bits), ..member.clone() }, bits.ty)?;
                }
            }
        } else {
            visit(self, place, ty)?;
        }
        Ok(())
    }

    fn unflatten(&mut self, ty: TypeId, items: &mut dyn Iterator<Item = Item<'a>>) -> Result<Rvalue<'a>> {
        self.count_member()?;
        Ok(match self.types.get(ty) {
            Type::Array(element, length) => {
                let elements =
                    (0..length.unwrap_or(0)).map(|_| self.unflatten(element, items)).collect::<Result<_>>()?;
                Rvalue::elements(self.b, elements)
            }
            Type::Struct(_) => {
                let fields = self.types.fields(ty).iter().map(|field| {
                    if field.bit_fields.is_empty() {
                        return self.unflatten(field.ty, items);
                    }
                    let scalar = self.scalar_of(field.ty);
                    let mut unit = self.b.int(scalar, 0);
                    for &bits in field.bit_fields.iter().filter(|bits| bits.name.is_some()) {
                        unit = self.insert_bits(unit, scalar, bits, self.next_number(items, self.scalar_of(bits.ty))?);
                    }
                    Ok(Rvalue::scalar(unit))
                });
                Rvalue::fields(fields.collect::<Result<_>>()?)
            }
            Type::Object(object) => Rvalue::Parts(match items.next() {
                Some(Item::Object(parts, from)) => intrinsics::convert_object(self, from, ty, parts),
                _ => intrinsics::construct_object(self, object)?.unwrap_or_else(|| self.uninitialized_parts(ty)),
            }),
            _ => {
                let shape = self.shape_of(ty);
                Rvalue::Parts((0..shape.count()).map(|_| self.next_number(items, shape.scalar)).collect::<Result<_>>()?)
            }
        })
    }

    fn next_number(&self, items: &mut dyn Iterator<Item = Item<'a>>, to: Scalar) -> Result<Value<'a>> {
        match items.next() {
            Some(Item::Number(value, from)) => Ok(self.b.convert(value, from, to)),
            Some(Item::Object(..)) => Err(Error::unplaced("an object cannot be converted to a number")),
            None => Err(Error::unplaced("there are too few values for the type that they are converted to")),
        }
    }
}

fn holds_constants(object: hlsl::types::Object) -> bool {
    use hlsl::builtins::ObjectKind;
    matches!(object.kind, ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer)
}

/// For each component of `target`, the position of the one of `source` that it takes.
fn kept_positions(source: Shape, target: Shape) -> impl Iterator<Item = u32> {
    let keeps_corner = source.rows > 1 && source.rows >= target.rows && source.columns >= target.columns;
    (0..target.count()).map(move |i| match source.count() {
        1 => 0,
        _ if keeps_corner => i / target.columns * source.columns + i % target.columns,
        _ => i,
    })
}

/// Whether two types differ at most in how they are stored.
pub fn is_same_value(types: &Types, a: TypeId, b: TypeId) -> bool {
    a == b
        || match (types.get(a), types.get(b)) {
            (Type::Array(a, length), Type::Array(b, other)) => {
                (length == other || length.and(other).is_none()) && is_same_value(types, a, b)
            }
            (Type::Object(a), Type::Object(b)) => a.kind == b.kind && a.element == b.element,
            _ => Shape::of(types, a).is_some_and(|shape| Some(shape) == Shape::of(types, b)),
        }
}

fn has_bit_fields(types: &Types, ty: TypeId) -> bool {
    types
        .fields(types.without_arrays(ty))
        .iter()
        .any(|field| !field.bit_fields.is_empty() || has_bit_fields(types, field.ty))
}

/// Whether a cast spreads one number over a type, or takes the first number of one.
fn involves_one_number(types: &Types, from: TypeId, to: TypeId) -> bool {
    let takes_one = component_count(types, to) == 1 && !has_bit_fields(types, to);
    component_count(types, from) == 1 || takes_one
}
