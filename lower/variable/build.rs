//! Lays a variable out in planes, and gives them their first values.

use std::rc::Rc;

use hlsl::hir::GlobalId;
use hlsl::types::{Type, TypeId};

use super::{Backing, Home, MOST_COMPONENTS_IN_SLOTS, Node, Plane, Variable};
use crate::ffi::Value;
use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::{Place, Root, Rvalue};
use crate::lower::syntax::Fields;
use crate::lower::value::{Shape, component_count};
use crate::lower::vector::is_long;

/// The most scalars in one variable.
const MOST_COMPONENTS: u64 = 1 << 24;

/// How to make a variable.
pub struct Blueprint<'b, 'a> {
    pub ty: TypeId,
    pub home: Home,
    pub global: Option<GlobalId>,
    /// The constant that a static or a table starts with, if not zero.
    pub init: Option<&'b Rvalue<'a>>,
}

impl<'a> FunctionBuilder<'a> {
    /// A variable of the current call that is not yet set.
    pub fn new_variable(&mut self, ty: TypeId) -> Result<Place<'a>> {
        self.build_variable(&Blueprint { ty, home: Home::Thread, global: None, init: None })
    }

    /// A constant array in memory.
    pub fn constant_table(&mut self, ty: TypeId, value: &Rvalue<'a>) -> Result<Place<'a>> {
        Ok(self.build_variable(&Blueprint { ty, home: Home::Constant, global: None, init: Some(value) })?.frozen())
    }

    pub fn build_variable(&mut self, blueprint: &Blueprint<'_, 'a>) -> Result<Place<'a>> {
        let &Blueprint { ty, home, global, .. } = blueprint;
        if component_count(self.types, ty) > MOST_COMPONENTS {
            return Err(Error::unplaced(format!(
                "this variable exceeds the limit of {MOST_COMPONENTS} scalars in one object"
            )));
        }
        let mut planes = vec![];
        let tree = self.build_node(blueprint, ty, None, &mut Fields::new(), &mut planes)?;
        let variable = Variable { ty, home, global, depth: self.frames.len(), tree, planes };
        Ok(Place::new(Root::Variable(Rc::new(variable)), ty))
    }

    /// Lays out `count` copies of the `ty` that `fields` lead to, or one that is in no array.
    fn build_node(
        &mut self,
        blueprint: &Blueprint<'_, 'a>,
        ty: TypeId,
        count: Option<u32>,
        fields: &mut Fields,
        planes: &mut Vec<Plane<'a>>,
    ) -> Result<Node> {
        match self.types.get(ty) {
            Type::Array(element, length) => {
                self.build_node(blueprint, element, Some(count.unwrap_or(1) * length.unwrap_or(0)), fields, planes)
            }
            Type::Struct(_) => {
                let nodes = self.types.fields(ty).iter().zip(0..).map(|(field, i)| {
                    fields.push(i);
                    let node = self.build_node(blueprint, field.ty, count, fields, planes);
                    fields.pop();
                    node
                });
                Ok(Node::Struct(nodes.collect::<Result<_>>()?))
            }
            _ => {
                let first = planes.len();
                let mut init = None;
                if let Some(value) = blueprint.init {
                    self.collect_field(value, blueprint.ty, fields, init.insert(Vec::new()))?;
                }
                if matches!(self.types.get(ty), Type::Object(_)) {
                    self.check_choice(count.unwrap_or(1).into())?;
                }
                let in_memory = |shape: &Shape| {
                    count.is_some() || blueprint.home != Home::Thread || shape.count() > MOST_COMPONENTS_IN_SLOTS
                };
                match Shape::of(self.types, ty).filter(in_memory) {
                    Some(_) => self.add_memory_planes(blueprint, ty, count.unwrap_or(1), init, planes),
                    None => planes.push(self.slot_plane(blueprint, ty, count.unwrap_or(1), init)),
                }
                Ok(Node::Leaf(first..planes.len()))
            }
        }
    }

    /// Appends the parts that `fields` lead to in a value, for each element of the arrays on the way.
    fn collect_field(
        &mut self,
        value: &Rvalue<'a>,
        ty: TypeId,
        fields: &[u32],
        parts: &mut Vec<Value<'a>>,
    ) -> Result<()> {
        if let Rvalue::Parts(own) = value {
            parts.extend_from_slice(own);
            return Ok(());
        }
        let (members, member_ty, rest) = match self.types.get(ty) {
            Type::Array(element, length) => (0..length.unwrap_or(0), element, fields),
            _ => (fields[0]..fields[0] + 1, self.types.fields(ty)[fields[0] as usize].ty, &fields[1..]),
        };
        for i in members {
            if let Rvalue::Members(listed) = value
                && let Some(member) = listed.items.get(i as usize)
            {
                self.collect_field(member, member_ty, rest, parts)?;
            } else {
                let place = self.nth_member(&Place::of(value.clone(), ty), i)?;
                let member = self.read(&place)?;
                self.collect_field(&member, member_ty, rest, parts)?;
            }
        }
        Ok(())
    }

    fn slot_plane(
        &mut self,
        blueprint: &Blueprint<'_, 'a>,
        ty: TypeId,
        count: u32,
        init: Option<Vec<Value<'a>>>,
    ) -> Plane<'a> {
        let start = self.slots.len();
        // A static starts as zero.
        let unset = if blueprint.global.is_some() { self.uninitialized_parts(ty) } else { self.unset_parts(ty) };
        match init {
            Some(parts) => self.slots.extend(parts),
            None => (0..count).for_each(|_| self.slots.extend_from_slice(&unset)),
        }
        Plane { count, width: unset.len() as u32, backing: Backing::Slots(start) }
    }

    fn add_memory_planes(
        &mut self,
        blueprint: &Blueprint<'_, 'a>,
        ty: TypeId,
        count: u32,
        init: Option<Vec<Value<'a>>>,
        planes: &mut Vec<Plane<'a>>,
    ) {
        let b = self.b;
        let shape = self.shape_of(ty);
        let scalar = shape.scalar;
        let is_long = is_long(self.types.get(ty));
        // A plane for each component of a short vector saves the arithmetic on its index. Groupshared
        // memory keeps components together, since its banks are part of what authors tune.
        let is_split = shape.rows == 1 && !is_long && blueprint.home != Home::GroupShared;
        let (plane_count, width) = if is_split { (shape.columns, 1) } else { (1, shape.count()) };
        for plane in 0..plane_count as usize {
            let own = |all: &Vec<Value<'a>>| {
                all.iter().skip(plane).step_by(plane_count as usize).map(|&value| b.to_memory(value, scalar)).collect()
            };
            let contents = init.as_ref().map(own);
            let backing = match is_long {
                true => Backing::Vectors(self.allocate(blueprint, scalar, Some(width), count, contents), scalar),
                false => Backing::Memory(self.allocate(blueprint, scalar, None, count * width, contents), scalar),
            };
            planes.push(Plane { count, width, backing });
        }
    }
}
