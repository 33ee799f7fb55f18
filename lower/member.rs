//! The fields and elements of places.

use std::rc::Rc;

use hlsl::hir::Modifiers;
use hlsl::types::{Type, TypeId};

use super::builder::Anchor;
use super::error::{Error, Result};
use super::function_builder::FunctionBuilder;
use super::place::{Members, Place, Root, Rvalue, Step, member_type};
use super::value::{Index, Parts, Shape, component_count};

impl<'a> FunctionBuilder<'a> {
    pub fn field(&mut self, place: Place<'a>, field: u32) -> Result<Place<'a>> {
        let is_precise = self.types.fields(place.ty)[field as usize].modifiers.contains(Modifiers::PRECISE);
        let mut member = self.member(place, Step::Field(field))?;
        member.is_precise |= is_precise;
        Ok(member)
    }

    /// An element of an array.
    pub fn element(&mut self, place: Place<'a>, index: impl Into<Index<'a>>) -> Result<Place<'a>> {
        self.member(place, Step::Element(index.into()))
    }

    /// Field or element `i`.
    pub fn nth_member(&mut self, place: &Place<'a>, i: u32) -> Result<Place<'a>> {
        match self.types.get(place.ty) {
            Type::Struct(_) => self.field(place.clone(), i),
            _ => self.element(place.clone(), i),
        }
    }

    /// The number of fields or elements.
    pub fn member_count(&self, ty: TypeId) -> Result<u32> {
        match self.types.get(ty) {
            Type::Array(_, length) => length.ok_or_else(|| Error::unplaced("an unbounded array cannot be copied")),
            _ => Ok(self.types.fields(ty).len() as u32),
        }
    }

    fn member(&mut self, mut place: Place<'a>, step: Step<'a>) -> Result<Place<'a>> {
        self.count_member()?;
        let ty = member_type(self.types, place.ty, step);
        let Root::Value(value) = &place.root else {
            if matches!(step, Step::Element(index) if index.dynamic.is_some()) {
                place.anchor = None;
            }
            place.path.push(step);
            return Ok(Place { ty, ..place });
        };
        let member = match (value, step) {
            (&Rvalue::Filled(value, scalar), _) if self.types.is_aggregate(ty) => Rvalue::Filled(value, scalar),
            (&Rvalue::Filled(value, scalar), _) => match Shape::of(self.types, ty) {
                Some(shape) => {
                    Rvalue::Parts(Parts::from_elem(self.b.convert(value, scalar, shape.scalar), shape.count() as usize))
                }
                None => Rvalue::Parts(self.uninitialized_parts(ty)),
            },
            (Rvalue::Members(members), Step::Field(field)) => members.items[field as usize].clone(),
            (Rvalue::Members(members), Step::Element(index)) => match index.as_fixed() {
                Some(i) => members.items.get(i as usize).cloned().unwrap_or_else(|| self.unset(ty)),
                None if self.types.holds_objects(ty) => self.choose_element(members, ty, index)?,
                None => {
                    let spilled = self.spill(members, place.ty)?;
                    return self.member(spilled, step);
                }
            },
            (Rvalue::Parts(_) | Rvalue::Stored(_), _) => unreachable!("a member of something that has none"),
        };
        Ok(Place { called_at: place.called_at, ..Place::of(member, ty) })
    }

    /// Objects cannot lie in memory, so an array of them is indexed by selection.
    fn choose_element(&mut self, members: &Members<'a>, ty: TypeId, index: Index<'a>) -> Result<Rvalue<'a>> {
        self.check_choice(members.items.len() as u64 * component_count(self.types, ty))?;
        let items = members.items.iter().map(|item| self.all_parts(&Place::of(item.clone(), ty)));
        let items = items.collect::<Result<Vec<_>>>()?;
        let width = items.first().map_or(0, Vec::len);
        let chosen: Vec<_> =
            (0..width).map(|part| index.choose(self.b, items.len() as u32, |i| items[i as usize][part])).collect();
        Ok(self.assemble(ty, &mut chosen.into_iter()))
    }

    /// Puts an array's value in memory, once.
    pub fn spill(&mut self, members: &Rc<Members<'a>>, ty: TypeId) -> Result<Place<'a>> {
        if let Some(place) = members.spilled.get() {
            return Ok(place.clone());
        }
        let value = Rvalue::Members(members.clone());
        let place = match members.anchor {
            None => self.constant_table(ty, &value)?,
            anchor => {
                let place = self.new_variable(ty)?;
                self.at(anchor, |cx| cx.write(&place, value))?;
                place.frozen()
            }
        };
        Ok(members.spilled.get_or_init(|| place).clone())
    }

    /// Runs `emit` at an anchor, if there is one.
    pub fn at<T>(&mut self, anchor: Option<Anchor>, emit: impl FnOnce(&mut Self) -> T) -> T {
        match anchor {
            Some(anchor) => self.b.at(anchor, || emit(self)),
            None => emit(self),
        }
    }
}
