//! Loading, storing and copying places.

use std::rc::Rc;

use hlsl::types::{Scalar, Type, TypeId};

use super::error::{Error, Result};
use super::function_builder::FunctionBuilder;
use super::intrinsics;
use super::place::{Place, Root, Rvalue};
use super::value::{Index, Parts, Shape, size_to_copy};
use crate::ffi::Value;

/// Arrays of up to this many scalars are read element by element, which lets them stay out of memory.
const SMALL_ARRAY: u64 = 16;
/// Arrays of more scalars than this are copied to and from buffers by a loop.
const LARGE_ARRAY: u64 = 256;

impl<'a> FunctionBuilder<'a> {
    /// The components of a numeric place, or the parts of an object.
    pub fn load(&mut self, place: &Place<'a>) -> Result<Parts<'a>> {
        let mut parts = self.at(place.anchor, |cx| cx.load_lanes(place))?;
        self.describe_load(place, &parts);
        if place.is_precise && place.variable().is_some() && self.types.numeric(place.ty).is_some() {
            // A constant keeps no mark when it is stored, but the conditions that choose among constants need one.
            parts.iter_mut().for_each(|part| *part = self.b.precise(*part));
        }
        if let Some(bits) = place.bits {
            parts[0] = self.extract_bits(parts[0], self.scalar_of(place.ty), bits);
        }
        Ok(parts)
    }

    fn load_lanes(&mut self, place: &Place<'a>) -> Result<Parts<'a>> {
        let whole = match &place.root {
            Root::Value(Rvalue::Parts(parts)) => parts.clone(),
            Root::Value(_) => unreachable!("a struct or array is loaded member by member"),
            Root::Variable(variable) => return Ok(place.with_access(self.types, |access| variable.load(self, access))),
            Root::Storage(storage) if storage.indexes_lanes() || !has_dynamic_lanes(place) => {
                return place.with_access(self.types, |access| storage.load(self, access));
            }
            Root::Storage(_) => self.load_lanes(&Place { lanes: vec![], ..place.clone() })?,
        };
        Ok(match Shape::of(self.types, place.ty) {
            Some(shape) if !place.lanes.is_empty() => {
                place.lanes.iter().map(|lane| lane.extract(self.b, shape, &whole)).collect()
            }
            _ => whole,
        })
    }

    /// Stores the components of a numeric place, or the parts of an object.
    pub fn store(&mut self, place: &Place<'a>, values: &[Value<'a>]) -> Result<()> {
        if let Some(bits) = place.bits {
            let unit = self.load_lanes(place)?[0];
            let unit = self.insert_bits(unit, self.scalar_of(place.ty), bits, values[0]);
            self.store_lanes(place, &[unit])
        } else if place.is_precise {
            let values: Parts = values.iter().map(|&value| self.b.precise(value)).collect();
            self.store_lanes(place, &values)
        } else {
            self.store_lanes(place, values)
        }
    }

    fn store_lanes(&mut self, place: &Place<'a>, values: &[Value<'a>]) -> Result<()> {
        self.describe_store(place, Some(values));
        match &place.root {
            _ if let Some(call) = place.called_at => Err(Box::new(Error::WriteToHostData { call })),
            Root::Variable(variable) if !place.is_frozen => {
                place.with_access(self.types, |access| variable.store(self, access, values));
                Ok(())
            }
            Root::Storage(storage) if storage.indexes_lanes() || !has_dynamic_lanes(place) => {
                place.with_access(self.types, |access| storage.store(self, access, values))
            }
            Root::Storage(_) => {
                let whole = Place { lanes: vec![], ..place.clone() };
                let mut parts = self.load_lanes(&whole)?;
                for (lane, &value) in place.lanes.iter().zip(values) {
                    lane.insert(self.b, self.shape_of(place.ty), &mut parts, value);
                }
                self.store_lanes(&whole, &parts)
            }
            _ => Err(Error::unplaced("this is a constant or a temporary value, and cannot be assigned")),
        }
    }

    /// The address of a scalar place, if it lies in groupshared or other addressable memory that threads share.
    pub fn shared_pointer(&mut self, place: &Place<'a>) -> Result<Option<Value<'a>>> {
        place.with_access(self.types, |access| match &place.root {
            _ if place.bits.is_some() => Ok(None),
            Root::Variable(variable) if variable.is_shared() => Ok(variable.pointer(self, access)),
            Root::Storage(storage) => storage.pointer(self, access),
            _ => Ok(None),
        })
    }

    /// The value that a place has now.
    pub fn read(&mut self, place: &Place<'a>) -> Result<Rvalue<'a>> {
        if !self.types.is_aggregate(place.ty) {
            return Ok(Rvalue::Parts(self.load(place)?));
        }
        match &place.root {
            Root::Value(value) => return Ok(value.clone()),
            Root::Variable(variable) if place.is_frozen && !variable.has_slots() => {
                return Ok(Rvalue::Stored(Rc::new(place.clone())));
            }
            Root::Storage(storage) if storage.is_read_only() => {
                let anchor = place.anchor.or_else(|| Some(self.b.anchor()));
                return Ok(Rvalue::Stored(Rc::new(Place { anchor, ..place.clone() })));
            }
            _ => {}
        }
        let is_array = matches!(self.types.get(place.ty), Type::Array(..));
        let most = if place.variable().is_some() { SMALL_ARRAY } else { LARGE_ARRAY };
        if is_array && size_to_copy(self.types, place.ty) > most && !self.types.holds_objects(place.ty) {
            if place.is_frozen {
                return Ok(Rvalue::Stored(Rc::new(place.clone())));
            }
            return Ok(Rvalue::Stored(Rc::new(self.new_copy(place)?.frozen())));
        }
        let items = (0..self.member_count(place.ty)?).map(|i| {
            let member = self.nth_member(place, i)?;
            self.read(&member)
        });
        let items = items.collect::<Result<_>>()?;
        Ok(if is_array { Rvalue::elements(self.b, items) } else { Rvalue::fields(items) })
    }

    /// Whether a type is or holds an array that [`Self::read`] leaves in memory.
    pub fn has_array_in_memory(&self, ty: TypeId) -> bool {
        match self.types.get(ty) {
            Type::Array(..) => size_to_copy(self.types, ty) > SMALL_ARRAY,
            _ => self.types.fields(ty).iter().any(|field| self.has_array_in_memory(field.ty)),
        }
    }

    pub fn write(&mut self, target: &Place<'a>, value: Rvalue<'a>) -> Result<()> {
        match value {
            Rvalue::Parts(parts) => self.store(target, &parts),
            value => self.copy_members(target, &Place::of(value, target.ty)),
        }
    }

    /// Assigns one place to another of the same type.
    pub fn copy(&mut self, target: &Place<'a>, source: &Place<'a>) -> Result<()> {
        // Two views of a buffer may overlap in any way; two parts of a variable coincide or are apart.
        if target.variable().is_none() && source.variable().is_none() && !source.is_read_only() {
            let value = self.read(source)?;
            return self.write(target, value);
        }
        self.copy_members(target, source)
    }

    /// A new variable that holds what `source` does.
    pub fn new_copy(&mut self, source: &Place<'a>) -> Result<Place<'a>> {
        let copy = self.new_variable(source.ty)?;
        self.copy_members(&copy, source)?;
        Ok(copy)
    }

    fn copy_members(&mut self, target: &Place<'a>, source: &Place<'a>) -> Result<()> {
        if !self.types.is_aggregate(target.ty) {
            let parts = self.load(source)?;
            return self.store(target, &parts);
        }
        let count = self.member_count(target.ty)?;
        if matches!(self.types.get(target.ty), Type::Array(..)) && !self.types.holds_objects(target.ty) {
            let size = size_to_copy(self.types, target.ty);
            let listed = match &source.root {
                Root::Value(Rvalue::Members(members)) => Some(members),
                _ => None,
            };
            if let Some(table) = listed.filter(|members| members.anchor.is_none() && size > SMALL_ARRAY) {
                let table = self.spill(table, source.ty)?;
                return self.copy_members(target, &table);
            }
            if self.copy_in_memory(target, source) {
                self.describe_store(target, None);
                return Ok(());
            }
            if size > LARGE_ARRAY && count > 1 && listed.is_none() && !self.b.is_at_anchor() {
                return self.repeat(count, |cx, i| {
                    let to = cx.element(target.clone(), Index::from(i))?;
                    let from = cx.element(source.clone(), Index::from(i))?;
                    cx.copy_members(&to, &from)
                });
            }
        }
        for i in 0..count {
            let to = self.nth_member(target, i)?;
            let from = self.nth_member(source, i)?;
            self.copy_members(&to, &from)?;
        }
        Ok(())
    }

    /// Every scalar and object part of a place, in order. Bit-fields stay in their integers.
    pub fn all_parts(&mut self, place: &Place<'a>) -> Result<Vec<Value<'a>>> {
        if !self.types.is_aggregate(place.ty) {
            return Ok(self.load(place)?.into_vec());
        }
        let mut parts = vec![];
        for i in 0..self.member_count(place.ty)? {
            let member = self.nth_member(place, i)?;
            parts.extend(self.all_parts(&member)?);
        }
        Ok(parts)
    }

    /// The inverse of [`Self::all_parts`].
    pub fn assemble(&mut self, ty: TypeId, parts: &mut dyn Iterator<Item = Value<'a>>) -> Rvalue<'a> {
        match self.types.get(ty) {
            Type::Struct(_) => {
                Rvalue::fields(self.types.fields(ty).iter().map(|field| self.assemble(field.ty, parts)).collect())
            }
            Type::Array(element, length) => {
                let items = (0..length.unwrap_or(0)).map(|_| self.assemble(element, parts)).collect();
                Rvalue::elements(self.b, items)
            }
            _ => Rvalue::Parts(parts.take(self.uninitialized_parts(ty).len()).collect()),
        }
    }

    /// What stands for a value that the program does not give: zeros, and unset objects.
    pub fn uninitialized(&mut self, ty: TypeId) -> Rvalue<'a> {
        match self.types.get(ty) {
            Type::Struct(_) => {
                Rvalue::fields(self.types.fields(ty).iter().map(|field| self.uninitialized(field.ty)).collect())
            }
            Type::Array(..) => Rvalue::Filled(self.b.i32(0), Scalar::U32),
            _ => Rvalue::Parts(self.uninitialized_parts(ty)),
        }
    }

    /// Like [`Self::uninitialized`], but a number is reported where DXC refuses one that was never set.
    pub fn unset(&mut self, ty: TypeId) -> Rvalue<'a> {
        if self.types.is_aggregate(ty) { self.uninitialized(ty) } else { Rvalue::Parts(self.unset_parts(ty)) }
    }

    pub fn unset_parts(&mut self, ty: TypeId) -> Parts<'a> {
        match self.types.numeric(ty) {
            Some((scalar, count)) => Parts::from_elem(self.b.unset(scalar), count as usize),
            None => self.uninitialized_parts(ty),
        }
    }

    pub fn uninitialized_parts(&mut self, ty: TypeId) -> Parts<'a> {
        match (self.types.get(ty), self.types.numeric(ty)) {
            (Type::Object(object), _) => intrinsics::unset_object(self, object),
            (_, Some((scalar, count))) => Parts::from_elem(self.b.ty(scalar).zero(), count as usize),
            _ => Parts::new(),
        }
    }
}

fn has_dynamic_lanes(place: &Place) -> bool {
    place.lanes.iter().any(|lane| lane.row.dynamic.is_some() || lane.column.dynamic.is_some())
}
