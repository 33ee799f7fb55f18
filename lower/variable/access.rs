//! Loads, stores and copies of a variable's planes.

use hlsl::types::{Scalar, Type};

use super::{Backing, Node, Plane, Variable};
use crate::ffi::Value;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::{Access, Place, Root, Rvalue, Step};
use crate::lower::value::{Index, Lane, Parts, Shape};

impl<'a> FunctionBuilder<'a> {
    /// Copies or clears an array with a memory intrinsic for each plane, if both sides allow it.
    pub fn copy_in_memory(&mut self, target: &Place<'a>, source: &Place<'a>) -> bool {
        let Some(to) = target.variable().filter(|_| !target.is_frozen && !target.is_precise) else { return false };
        let (planes, first, count) = to.locate_array(self, target);
        let from = match &source.root {
            Root::Value(Rvalue::Filled(value, _)) if value.is_zero() => None,
            Root::Variable(from) => Some(from.locate_array(self, source)),
            _ => return false,
        };
        // LLVM pads a vector, and DXIL does not, so the two would disagree on the bytes.
        let has_vectors = planes.iter().any(|plane| matches!(plane.backing, Backing::Vectors(..)));
        if has_vectors || from.is_some_and(|(others, ..)| others.len() != planes.len()) {
            return false;
        }
        for (i, plane) in planes.iter().enumerate() {
            // Arrays inside the elements give a plane several of its own elements for each.
            let per_element = plane.count / count.total.max(1);
            let values = count.copied * per_element * plane.width;
            let start = |plane: &Plane<'a>, first: Index<'a>| {
                plane.address(self, first.times(self.b, per_element * plane.width))
            };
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

impl<'a> Variable<'a> {
    /// The planes at the end of a path, the element's index in the arrays so far, and their joint length.
    fn locate(&self, cx: &FunctionBuilder<'a>, path: &[Step<'a>]) -> (&[Plane<'a>], Index<'a>, u32) {
        let mut node = &self.tree;
        let mut element = Index::default();
        let mut total = 1;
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
    fn locate_array(&self, cx: &FunctionBuilder<'a>, array: &Place<'a>) -> (&[Plane<'a>], Index<'a>, Extent) {
        let (planes, outer, total) = self.locate(cx, &array.path);
        let copied = cx.member_count(array.ty).unwrap_or(0);
        (planes, outer.times(cx.b, copied), Extent { copied, total: total * copied })
    }

    pub fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Parts<'a> {
        let (planes, element, _) = self.locate(cx, access.path);
        let b = cx.b;
        let shape = Shape::of(cx.types, access.ty);
        let [plane, ..] = planes else { unreachable!("a leaf without planes") };
        if element.as_fixed().unwrap_or(0) >= plane.count {
            let unset = if self.is_shared() { cx.uninitialized_parts(access.ty) } else { cx.unset_parts(access.ty) };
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
            (Backing::Vectors(base, scalar), _) if cx.is_whole(access) => {
                b.load_vector(plane.vector_address(cx, base, scalar, &[element]), scalar, plane.width)
            }
            (Backing::Memory(..) | Backing::Vectors(..), _) => {
                let load = |(address, scalar)| b.load_scalar(address, scalar);
                let lane_value = |lane: &Lane<'a>| match planes {
                    [only] => load(only.lane_address(cx, access, element, *lane)),
                    _ => lane.column.choose(b, planes.len() as u32, |i| load(planes[i as usize].memory(cx, element))),
                };
                access.lanes.iter().map(lane_value).collect()
            }
        }
    }

    pub fn store(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) {
        let (planes, element, _) = self.locate(cx, access.path);
        let b = cx.b;
        let shape = Shape::of(cx.types, access.ty);
        let [plane, ..] = planes else { unreachable!("a leaf without planes") };
        if element.as_fixed().unwrap_or(0) >= plane.count {
            return;
        }
        match (plane.backing, shape) {
            (Backing::Slots(start), None) if let Some(fixed) = element.as_fixed() => {
                let parts = &mut cx.slots[start + (fixed * plane.width) as usize..][..plane.width as usize];
                parts.iter_mut().zip(values).for_each(|(old, &new)| *old = new);
            }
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
            (Backing::Vectors(base, scalar), _) if let Some(vector) = cx.stored_vector(access, values) => {
                b.store_value(plane.vector_address(cx, base, scalar, &[element]), vector, scalar)
            }
            (Backing::Memory(_, scalar) | Backing::Vectors(_, scalar), _) => {
                for (lane, &value) in access.lanes.iter().zip(values) {
                    match (planes, lane.column.as_fixed()) {
                        ([only], _) => b.store_value(only.lane_address(cx, access, element, *lane).0, value, scalar),
                        (_, Some(column)) => {
                            b.store_value(planes[column as usize].memory(cx, element).0, value, scalar)
                        }
                        (_, None) => {
                            for (plane, column) in planes.iter().zip(0..) {
                                let address = plane.memory(cx, element).0;
                                let new =
                                    b.select(lane.column.equals(b, column), value, b.load_scalar(address, scalar));
                                b.store_value(address, new, scalar);
                            }
                        }
                    }
                }
            }
        }
    }

    /// The address of the first lane of a groupshared variable.
    pub fn pointer(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Option<Value<'a>> {
        let (planes, element, _) = self.locate(cx, access.path);
        Some(planes.first()?.lane_address(cx, access, element, *access.lanes.first()?).0)
    }
}

impl<'a> Plane<'a> {
    fn lane_address(
        &self,
        cx: &FunctionBuilder<'a>,
        access: &Access<'_, 'a>,
        element: Index<'a>,
        lane: Lane<'a>,
    ) -> (Value<'a>, Scalar) {
        if let Backing::Vectors(base, scalar) = self.backing {
            return (self.vector_address(cx, base, scalar, &[element, lane.column]), scalar);
        }
        let offset = lane.offset(cx.b, [cx.shape_of(access.ty).columns, 1]);
        self.memory(cx, element.times(cx.b, self.width).plus(cx.b, offset))
    }

    /// The address of a vector, or with a second index of one of its components.
    fn vector_address(
        &self,
        cx: &FunctionBuilder<'a>,
        base: Value<'a>,
        scalar: Scalar,
        indices: &[Index<'a>],
    ) -> Value<'a> {
        let indices: Parts = indices.iter().map(|index| index.value(cx.b)).collect();
        cx.b.llvm.gep(cx.b.memory_ty(scalar).vector(self.width), base, &indices)
    }

    fn memory(&self, cx: &FunctionBuilder<'a>, index: Index<'a>) -> (Value<'a>, Scalar) {
        let Backing::Memory(base, scalar) = self.backing else { unreachable!("the address of a slot") };

        (cx.b.element_address(base, scalar, index.value(cx.b)), scalar)
    }

    /// The address of a value, unless it is known to be out of bounds.
    fn address(&self, cx: &FunctionBuilder<'a>, index: Index<'a>) -> Option<(Value<'a>, Scalar)> {
        (index.as_fixed().unwrap_or(0) < self.count * self.width).then(|| self.memory(cx, index))
    }
}
