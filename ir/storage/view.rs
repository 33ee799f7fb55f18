//! Infers the types that lie at a pointer, from the variables, GEPs, phis and resources that it comes from.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::gcd;
use crate::ffi::{Layout, Module, Opcode, Type, TypeKind, Value, ValueKind};
use crate::ir::vocabulary::{is_resource_pointer, pointee_of};

/// Variables by their types, where known, each with an offset into it.
type Origins<'a> = SmallVec<[(Option<Type<'a>>, i64); 2]>;

/// How far [`known_factor`] looks into an expression.
const DEEPEST: u32 = 4;

/// Memory seen as one type, repeated without end, with a pointer `offset` bytes into it.
#[derive(Clone, Copy, PartialEq)]
pub struct View<'a> {
    pub ty: Type<'a>,
    pub offset: i64,
    /// False if the pointer moves in steps of less than a scalar, so that `offset` says nothing.
    pub is_exact: bool,
}

/// A scalar in memory. `start` counts from the pointer, and is negative if that points into it.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub start: i64,
    pub size: i64,
    pub ty: Type<'a>,
}

impl Cell<'_> {
    pub fn end(self) -> i64 {
        self.start + self.size
    }
}

/// The same types recur every `period` bytes, up to `end`.
#[derive(Clone, Copy)]
pub struct Repetition {
    pub period: i64,
    pub end: i64,
}

impl<'a> View<'a> {
    pub fn uniform(ty: Type<'a>) -> Self {
        Self { ty, offset: 0, is_exact: true }
    }

    /// The view under a pointer that is known to have this alignment.
    pub fn aligned_to(self, layout: Layout, alignment: u32) -> Self {
        if !self.is_exact && u64::from(alignment) >= layout.size_of(self.ty) { Self::uniform(self.ty) } else { self }
    }

    /// `None` if nothing is known, or if the places that the pointer may point to disagree.
    pub fn of(module: &'a Module, pointer: Value<'a>) -> Option<Self> {
        let views = Self::candidates(module, pointer);
        let first = (*views.first()?)?;
        views.iter().all(|&view| view == Some(first)).then_some(first)
    }

    /// A view for each variable that a pointer may point into.
    pub fn candidates(module: &'a Module, pointer: Value<'a>) -> SmallVec<[Option<Self>; 2]> {
        let (origins, step) = Self::origins(module, pointer);
        origins.into_iter().map(|(ty, offset)| Self::narrowest(module.layout(), ty?, offset, step)).collect()
    }

    /// As if each variable that a pointer may point into were an array of `scalar`.
    pub fn as_array_of(module: &'a Module, pointer: Value<'a>, scalar: Type<'a>) -> Self {
        let ((origins, step), size) = (Self::origins(module, pointer), module.layout().size_of(scalar));
        let mut offsets = origins.iter().map(|(_, offset)| offset.rem_euclid(size as i64));
        let offset = offsets.next().unwrap_or(0);
        Self { ty: scalar, offset, is_exact: step.is_multiple_of(size) && offsets.all(|other| other == offset) }
    }

    /// The type of each such variable with the offset into it, and a step that divides all that is added to that.
    fn origins(module: &'a Module, pointer: Value<'a>) -> (Origins<'a>, u64) {
        let layout = module.layout();
        let mut origins = SmallVec::<[_; 2]>::new();
        let mut step = 0;
        let mut pending = SmallVec::<[_; 2]>::from_elem((pointer, 0i64), 1);
        let mut seen = FxHashMap::default();
        while let Some((pointer, outer_offset)) = pending.pop() {
            let address = pointer.address(layout);
            let base = address.base;
            let offset = address.offset.wrapping_add(outer_offset);
            for (index, stride) in address.terms {
                step = gcd(step, stride.unsigned_abs().saturating_mul(known_factor(module, index)));
            }
            let skipped = match base.opcode() {
                Some(Opcode::Phi | Opcode::AddrSpaceCast | Opcode::Freeze) => 0,
                Some(Opcode::Select) => 1,
                _ => {
                    origins.push((type_behind(base).or_else(|| indexed_type(pointer)), offset));
                    continue;
                }
            };
            match seen.insert(base, offset) {
                Some(earlier) => step = gcd(step, offset.abs_diff(earlier)),
                None => pending.extend(base.operands().skip(skipped).map(|source| (source, offset))),
            }
        }
        (origins, step)
    }

    /// The part of `ty` that repeats under a pointer at `offset` plus any multiple of `step`.
    fn narrowest(layout: Layout<'a>, mut ty: Type<'a>, mut offset: i64, step: u64) -> Option<Self> {
        loop {
            let size = Some(layout.size_of(ty)).filter(|&size| size != 0)?;
            offset = offset.rem_euclid(size as i64);
            let is_exact = step.is_multiple_of(size);
            ty = match ty.kind() {
                TypeKind::Array(element, _) => element,
                TypeKind::Vector(element, _) if !is_exact => element,
                TypeKind::Struct if !is_exact || ty.member_count() == 1 => {
                    let field = layout.field_at(ty, offset as u64);
                    offset -= layout.offset_of(ty, field) as i64;
                    ty.member(field)
                }
                _ => return Some(Self { ty, offset, is_exact }),
            };
        }
    }

    /// The scalar that holds the byte at `position`. Padding is cut into scalars like the one before it.
    pub fn cell_at(self, layout: Layout<'a>, position: i64) -> Cell<'a> {
        self.descend(layout, position, |_| {})
    }

    /// The arrays around `position`, outermost first.
    pub fn repetitions_at(self, layout: Layout, position: i64) -> Vec<Repetition> {
        let mut found = vec![Repetition { period: layout.size_of(self.ty) as i64, end: i64::MAX }];
        self.descend(layout, position, |repetition| found.push(repetition));
        found
    }

    fn descend(self, layout: Layout<'a>, position: i64, mut on_array: impl FnMut(Repetition)) -> Cell<'a> {
        let size_of = |ty| layout.size_of(ty) as i64;
        let mut ty = self.ty;
        let mut start = position - (position + self.offset).rem_euclid(size_of(ty));
        loop {
            let inside = position - start;
            let element = match ty.kind() {
                TypeKind::Struct if size_of(ty) != 0 => {
                    let field = layout.field_at(ty, inside.min(size_of(ty) - 1) as u64);
                    start += layout.offset_of(ty, field) as i64;
                    ty = ty.member(field);
                    continue;
                }
                TypeKind::Array(element, 1..) if size_of(element) != 0 => element,
                TypeKind::Vector(element, _) if element.bits().is_multiple_of(8) => element,
                _ => {
                    let size = size_of(ty).max(1);
                    let ty = if ty.is_float() { ty } else { ty.context().int(8 * size as u32) };
                    return Cell { start: position - inside % size, size, ty };
                }
            };
            let period = size_of(element);
            let count = ty.member_count() as i64;

            // Whole rows count as one run of their elements.
            let mut leaf = element;
            while let TypeKind::Array(inner, _) = leaf.kind() {
                leaf = inner;
            }
            on_array(Repetition { period: size_of(leaf), end: start + period * count });
            start += (inside / period).min(count - 1) * period;
            ty = element;
        }
    }
}

/// The type that a variable, a parameter or a resource says it holds.
pub fn type_behind(base: Value<'_>) -> Option<Type<'_>> {
    if base.kind() == ValueKind::Argument {
        return base.parameter_pointee();
    }
    if is_resource_pointer(base) {
        base.operand(0).ty().first_parameter()
    } else {
        base.allocated_type().or_else(|| pointee_of(base))
    }
}

/// Whether a variable is more than one array of scalars, so that an index must stay in the part that it belongs to.
pub fn has_parts(base: Value) -> bool {
    type_behind(base).is_some_and(|ty| match ty.kind() {
        TypeKind::Array(element, _) => element.member_count() > 0,
        kind => kind == TypeKind::Struct,
    })
}

/// The type that the GEP nearest to a pointer's base steps over, unless that is a byte.
fn indexed_type(pointer: Value<'_>) -> Option<Type<'_>> {
    let geps = std::iter::successors(Some(pointer), |gep| gep.is(Opcode::Gep).then(|| gep.operand(0)));
    let first = geps.take_while(|gep| gep.is(Opcode::Gep)).last()?;
    Some(first.gep_source_type()).filter(|ty| ty.kind() != TypeKind::Int(8))
}

/// A number that an index or a length is a multiple of; 0 if it is zero.
pub fn known_factor(module: &Module, value: Value) -> u64 {
    factor(module, value, DEEPEST)
}

fn factor(module: &Module, value: Value, depth: u32) -> u64 {
    if let Some(number) = value.as_signed() {
        return number.unsigned_abs();
    }
    let of = |index| factor(module, value.operand(index), depth - 1);
    match value.opcode().filter(|_| depth > 0) {
        Some(Opcode::Mul) => of(0).checked_mul(of(1)).unwrap_or(1),
        Some(Opcode::Add | Opcode::Sub) => gcd(of(0), of(1)),
        Some(Opcode::ZExt | Opcode::SExt) => of(0),
        _ if value.ty().is_int() => 1 << module.known_zeros(value).trailing_ones().min(30),
        _ => 1,
    }
}
