//! Variables, split by field into SSA slots and flat arrays of one scalar type.
//!
//! What is not in an array lives in slots, and so do objects. The arrays around a field merge into one
//! *plane* for it, so `struct { float a; int b[2]; } s[3]` is a `[3 x float]` and a `[6 x i32]`.

use std::ops::Range;
use std::rc::Rc;

use hlsl::hir::GlobalId;
use hlsl::types::{Scalar, Type, TypeId};

use super::place::{Access, Place, Root, Step};
use super::value::{Index, Lane, Parts, Rvalue, Shape, component_count};
use super::{Codegen, Result};
use crate::ffi::Value;

/// The most scalars in one variable.
const MOST_COMPONENTS: u64 = 1 << 24;
/// Longer vectors lie in memory, where a run-time index costs no chain of selects.
const MOST_COMPONENTS_IN_SLOTS: u32 = 16;

/// Where a variable's planes are put.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// Slots, and allocas for arrays.
    Thread,
    /// Allocas alone, so that control flow needs no phis for it.
    Stack,
    /// Globals that every function of a library sees.
    Module,
    GroupShared,
    Constant,
}

pub struct Variable {
    ty: TypeId,
    home: Home,
    /// The static that this is, which callees can name too.
    pub global: Option<GlobalId>,
    /// The depth of the call that declared it.
    pub depth: usize,
    tree: Node,
    pub planes: Vec<Plane>,
}

enum Node {
    /// One plane for all components of a number or an object, or a plane for each.
    Leaf(Range<usize>),
    Struct(Vec<Node>),
}

/// `count` elements of `width` values each.
pub struct Plane {
    pub count: u32,
    pub width: u32,
    pub backing: Backing,
}

#[derive(Clone, Copy)]
pub enum Backing {
    Slots(usize),
    /// An array of the scalar as memory holds it.
    Memory(Value, Scalar),
}

/// How to make a variable.
pub struct Blueprint<'b> {
    pub ty: TypeId,
    pub home: Home,
    pub global: Option<GlobalId>,
    /// The constant that a static or a table starts with, if not zero.
    pub init: Option<&'b Rvalue>,
}

impl Codegen<'_> {
    /// A variable of the current call that is not yet set.
    pub fn new_variable(&mut self, ty: TypeId) -> Result<Place> {
        self.build_variable(&Blueprint { ty, home: Home::Thread, global: None, init: None })
    }

    /// A constant array in memory.
    pub fn constant_table(&mut self, ty: TypeId, value: &Rvalue) -> Result<Place> {
        Ok(self.build_variable(&Blueprint { ty, home: Home::Constant, global: None, init: Some(value) })?.frozen())
    }

    pub fn build_variable(&mut self, blueprint: &Blueprint) -> Result<Place> {
        let &Blueprint { ty, home, global, init } = blueprint;
        if component_count(self.types, ty) > MOST_COMPONENTS {
            return Err(
                self.error(format!("this variable exceeds the limit of {MOST_COMPONENTS} scalars in one object"))
            );
        }
        let mut planes = vec![];
        let init = init.map(|value| vec![Place::of(value.clone(), ty)]);
        let tree = self.build_node(blueprint, ty, None, init, &mut planes)?;
        let variable = Variable { ty, home, global, depth: self.frames.len(), tree, planes };
        Ok(Place::new(Root::Variable(Rc::new(variable)), ty))
    }

    /// Lays out `count` copies of `ty`, or one that is in no array. `init` has a constant for each.
    fn build_node(
        &mut self,
        blueprint: &Blueprint,
        ty: TypeId,
        count: Option<u32>,
        init: Option<Vec<Place>>,
        planes: &mut Vec<Plane>,
    ) -> Result<Node> {
        match self.types.get(ty) {
            Type::Array(element, length) => {
                let length = length.unwrap_or(0);
                let init = self.members_of_each(init.as_deref(), 0..length)?;
                self.build_node(blueprint, element, Some(count.unwrap_or(1) * length), init, planes)
            }
            Type::Struct(_) => {
                let fields = self.types.fields(ty).iter().zip(0..).map(|(field, i)| {
                    let init = self.members_of_each(init.as_deref(), i..i + 1)?;
                    self.build_node(blueprint, field.ty, count, init, planes)
                });
                Ok(Node::Struct(fields.collect::<Result<_>>()?))
            }
            _ => {
                let first = planes.len();
                let in_memory = |shape: &Shape| {
                    count.is_some() || blueprint.home != Home::Thread || shape.count() > MOST_COMPONENTS_IN_SLOTS
                };
                match Shape::of(self.types, ty).filter(in_memory) {
                    Some(shape) => self.add_memory_planes(blueprint, shape, count.unwrap_or(1), init, planes)?,
                    None => planes.push(self.slot_plane(ty, count.unwrap_or(1), init)?),
                }
                Ok(Node::Leaf(first..planes.len()))
            }
        }
    }

    fn members_of_each(&mut self, places: Option<&[Place]>, members: Range<u32>) -> Result<Option<Vec<Place>>> {
        let Some(places) = places else { return Ok(None) };
        let all = places.iter().flat_map(|place| members.clone().map(move |i| (place, i)));
        all.map(|(place, i)| self.nth_member(place, i)).collect::<Result<_>>().map(Some)
    }

    fn slot_plane(&mut self, ty: TypeId, count: u32, init: Option<Vec<Place>>) -> Result<Plane> {
        let (start, unset) = (self.slots.len(), self.uninitialized_parts(ty));
        for i in 0..count as usize {
            let parts = init.as_ref().map(|init| self.load(&init[i])).transpose()?;
            self.slots.extend_from_slice(parts.as_ref().unwrap_or(&unset));
        }
        Ok(Plane { count, width: unset.len() as u32, backing: Backing::Slots(start) })
    }

    fn add_memory_planes(
        &mut self,
        blueprint: &Blueprint,
        shape: Shape,
        count: u32,
        init: Option<Vec<Place>>,
        planes: &mut Vec<Plane>,
    ) -> Result<()> {
        // A plane for each component of a short vector saves the arithmetic on its index. Groupshared
        // memory keeps components together, since its banks are part of what authors tune.
        let is_split = shape.rows == 1 && shape.columns <= 4 && blueprint.home != Home::GroupShared;
        let (plane_count, width) = if is_split { (shape.columns, 1) } else { (1, shape.count()) };
        let init =
            init.map(|places| places.iter().map(|place| self.load(place)).collect::<Result<Vec<_>>>()).transpose()?;
        for plane in 0..plane_count as usize {
            let contents = init.as_ref().map(|elements| {
                let values = elements.iter().flat_map(|parts| &parts[plane..plane + width as usize]);
                values.map(|&value| self.b.to_memory(value, shape.scalar)).collect()
            });
            let base = self.allocate(blueprint, shape.scalar, count * width, contents);
            planes.push(Plane { count, width, backing: Backing::Memory(base, shape.scalar) });
        }
        Ok(())
    }

    /// Copies or clears an array with a memory intrinsic for each plane, if both sides allow it.
    pub fn copy_in_memory(&mut self, target: &Place, source: &Place) -> bool {
        let Some(to) = target.variable().filter(|_| !target.is_frozen && !target.is_precise) else { return false };
        let (planes, first, count) = to.locate_array(self, target);
        let from = match &source.root {
            Root::Value(Rvalue::Filled(value, _)) if value.is_zero() => None,
            Root::Variable(from) => Some(from.locate_array(self, source)),
            _ => return false,
        };
        if from.is_some_and(|(others, ..)| others.len() != planes.len()) {
            return false;
        }
        for (i, plane) in planes.iter().enumerate() {
            // Arrays inside the elements give a plane several of its own elements for each.
            let per_element = plane.count / count.total.max(1);
            let values = count.copied * per_element * plane.width;
            let start =
                |plane: &Plane, first: Index| plane.address(self, first.times(self.b, per_element * plane.width));
            let Some((to, scalar)) = start(plane, first) else { continue };
            match from.map(|(others, first, _)| start(&others[i], first)) {
                None => self.b.clear_memory(to, scalar, values),
                Some(Some((from, _))) => self.b.copy_memory(to, from, scalar, values),
                Some(None) => {}
            }
        }
        true
    }
}

/// How many elements an array has, and how many the arrays around it have together with it.
#[derive(Clone, Copy)]
struct Extent {
    copied: u32,
    total: u32,
}

impl Variable {
    pub fn is_shared(&self) -> bool {
        self.home == Home::GroupShared
    }

    pub fn has_slots(&self) -> bool {
        self.planes.iter().any(|plane| matches!(plane.backing, Backing::Slots(_)))
    }

    /// The slots of the part that these fields lead to, in every element of the arrays on the way.
    pub fn slots(&self, fields: impl Iterator<Item = u32>) -> impl Iterator<Item = usize> {
        let node = fields.fold(&self.tree, |node, field| match node {
            Node::Struct(fields) => fields.get(field as usize).unwrap_or(node),
            leaf => leaf,
        });
        self.planes[node.planes()].iter().flat_map(|plane| match plane.backing {
            Backing::Slots(start) => start..start + (plane.count * plane.width) as usize,
            Backing::Memory(..) => 0..0,
        })
    }

    /// The planes at the end of a path, the element's index in the arrays so far, and their joint length.
    fn locate(&self, cx: &Codegen, path: &[Step]) -> (&[Plane], Index, u32) {
        let (mut node, mut element, mut total) = (&self.tree, Index::default(), 1);
        for (outer, step) in (Access { path, ty: self.ty, lanes: &[] }).steps(cx.types, self.ty) {
            match (step, node, cx.types.get(outer)) {
                (Step::Field(field), Node::Struct(fields), _) => node = &fields[field as usize],
                (Step::Element(index), _, Type::Array(_, Some(length))) => {
                    element = element.times(cx.b, length).plus(cx.b, index);
                    total *= length;
                }
                _ => unreachable!("a path that does not fit its variable"),
            }
        }
        (&self.planes[node.planes()], element, total)
    }

    /// The planes of an array, and the index of its first element.
    fn locate_array(&self, cx: &Codegen, array: &Place) -> (&[Plane], Index, Extent) {
        let (planes, outer, total) = self.locate(cx, &array.path);
        let copied = cx.member_count(array.ty).unwrap_or(0);
        (planes, outer.times(cx.b, copied), Extent { copied, total: total * copied })
    }

    pub fn load(&self, cx: &mut Codegen, access: &Access) -> Parts {
        let (planes, element, _) = self.locate(cx, access.path);
        let (b, shape) = (cx.b, Shape::of(cx.types, access.ty));
        let [plane, ..] = planes else { unreachable!("a leaf without planes") };
        if element.as_fixed().unwrap_or(0) >= plane.count {
            let unset = cx.uninitialized_parts(access.ty);
            return if shape.is_some() { Parts::from_elem(unset[0], access.lanes.len()) } else { unset };
        }
        match (plane.backing, shape) {
            (Backing::Slots(start), None) => {
                let slot = |i, part| cx.slots[start + (i * plane.width + part) as usize];
                (0..plane.width).map(|part| element.choose(b, plane.count, |i| slot(i, part))).collect()
            }
            (Backing::Slots(start), Some(shape)) => {
                access.lanes.iter().map(|lane| lane.extract(b, shape, &cx.slots[start..])).collect()
            }
            (Backing::Memory(..), _) => {
                let load = |(address, scalar)| b.load_scalar(address, scalar);
                let lane_value = |lane: &Lane| match planes {
                    [only] => load(only.lane_address(cx, access, element, *lane)),
                    _ => lane.column.choose(b, planes.len() as u32, |i| load(planes[i as usize].memory(cx, element))),
                };
                access.lanes.iter().map(lane_value).collect()
            }
        }
    }

    pub fn store(&self, cx: &mut Codegen, access: &Access, values: &[Value]) {
        let (planes, element, _) = self.locate(cx, access.path);
        let (b, shape) = (cx.b, Shape::of(cx.types, access.ty));
        let [plane, ..] = planes else { unreachable!("a leaf without planes") };
        if element.as_fixed().unwrap_or(0) >= plane.count {
            return;
        }
        match (plane.backing, shape) {
            (Backing::Slots(start), None) => {
                let slots = &mut cx.slots[start..][..(plane.count * plane.width) as usize];
                for (parts, i) in slots.chunks_mut(plane.width.max(1) as usize).zip(0..) {
                    let is_chosen = element.equals(b, i);
                    parts.iter_mut().zip(values).for_each(|(old, &new)| *old = b.select(is_chosen, new, *old));
                }
            }
            (Backing::Slots(start), Some(shape)) => {
                let slots = &mut cx.slots[start..][..plane.width as usize];
                access.lanes.iter().zip(values).for_each(|(lane, &value)| lane.insert(b, shape, slots, value));
            }
            (Backing::Memory(_, scalar), _) => {
                for (lane, &value) in access.lanes.iter().zip(values) {
                    match (planes, lane.column.as_fixed()) {
                        ([only], _) => b.store_scalar(only.lane_address(cx, access, element, *lane).0, value, scalar),
                        (_, Some(column)) => {
                            b.store_scalar(planes[column as usize].memory(cx, element).0, value, scalar)
                        }
                        (_, None) => {
                            for (plane, column) in planes.iter().zip(0..) {
                                let address = plane.memory(cx, element).0;
                                let new =
                                    b.select(lane.column.equals(b, column), value, b.load_scalar(address, scalar));
                                b.store_scalar(address, new, scalar);
                            }
                        }
                    }
                }
            }
        }
    }

    /// The address of the first lane of a groupshared variable.
    pub fn pointer(&self, cx: &mut Codegen, access: &Access) -> Option<Value> {
        let (planes, element, _) = self.locate(cx, access.path);
        Some(planes.first()?.lane_address(cx, access, element, *access.lanes.first()?).0)
    }
}

impl Node {
    fn planes(&self) -> Range<usize> {
        match self {
            Self::Leaf(planes) => planes.clone(),
            Self::Struct(fields) => {
                let mut ranges = fields.iter().map(Self::planes).filter(|range| !range.is_empty());
                let first = ranges.next().unwrap_or(0..0);
                first.start..ranges.next_back().map_or(first.end, |last| last.end)
            }
        }
    }
}

impl Plane {
    fn lane_address(&self, cx: &Codegen, access: &Access, element: Index, lane: Lane) -> (Value, Scalar) {
        let offset = lane.offset(cx.b, [cx.shape_of(access.ty).columns, 1]);
        self.memory(cx, element.times(cx.b, self.width).plus(cx.b, offset))
    }

    fn memory(&self, cx: &Codegen, index: Index) -> (Value, Scalar) {
        let Backing::Memory(base, scalar) = self.backing else { unreachable!("the address of a slot") };

        (cx.b.element_address(base, scalar, index.value(cx.b)), scalar)
    }

    /// The address of a value, unless it is known to be out of bounds.
    fn address(&self, cx: &Codegen, index: Index) -> Option<(Value, Scalar)> {
        (index.as_fixed().unwrap_or(0) < self.count * self.width).then(|| self.memory(cx, index))
    }
}
