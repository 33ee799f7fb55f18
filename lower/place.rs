//! Places: parts of variables, buffers and values, named without being loaded; and the values that are read from them.

use std::cell::OnceCell;
use std::rc::Rc;

use hlsl::Span;
use hlsl::hir::GlobalId;
use hlsl::types::{BitField, Scalar, Type, TypeId, Types};

use super::builder::{Anchor, Builder};
use super::error::{Error, Result};
use super::function_builder::FunctionBuilder;
use super::value::{Index, Lane, Parts, Shape};
use super::variable::Variable;
use crate::ffi::Value;

/// Something outside the thread's variables that holds data: a buffer, a signature, a payload.
///
/// Structs and arrays are taken apart first, so each access is to one number, vector, matrix or object.
pub trait Storage<'a> {
    /// The values of `access.lanes`, or the parts of an object. A `bool` is an `i1`.
    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>>;

    fn store(&self, _cx: &mut FunctionBuilder<'a>, _access: &Access<'_, 'a>, _values: &[Value<'a>]) -> Result<()> {
        Err(Error::unplaced("this is read-only and cannot be assigned"))
    }

    /// Whether nothing changes the data while the shader runs, so that a load may be put off.
    /// Such a load must not make blocks.
    fn is_read_only(&self) -> bool {
        false
    }

    /// Whether lanes may have run-time indices. If not, the whole value is loaded and selected from.
    fn indexes_lanes(&self) -> bool {
        false
    }

    /// Whether an `out` or `inout` parameter stands for this part of the storage itself, not for a copy.
    fn is_passed_by_reference(&self, _path: &[Step]) -> bool {
        false
    }

    /// The address of the first lane, for storage that LLVM's atomic instructions can reach.
    fn pointer(&self, _cx: &mut FunctionBuilder<'a>, _access: &Access<'_, 'a>) -> Result<Option<Value<'a>>> {
        Ok(None)
    }

    /// Where the first lane is, for a resource that DXIL's atomic operations can reach.
    fn atomic_operands(
        &self,
        _cx: &mut FunctionBuilder<'a>,
        _access: &Access<'_, 'a>,
    ) -> Result<Option<ResourceAddress<'a>>> {
        Ok(None)
    }

    fn is_in_constant_buffer(&self) -> bool {
        false
    }

    /// The global that the host gives this data as.
    fn uniform(&self) -> Option<GlobalId> {
        None
    }

    /// The address of a ray's payload or of a library function's argument, which only this thread sees.
    fn thread_record(&self) -> Option<Value<'a>> {
        None
    }

    /// The address of a member of a [`Storage::thread_record`].
    fn member_address(&self, _cx: &mut FunctionBuilder<'a>, _path: &[Step<'a>]) -> Option<Value<'a>> {
        None
    }

    fn is_group_shared(&self) -> bool {
        false
    }

    /// The groupshared variable that holds exactly the mesh payload at `path`.
    fn payload_variable(&self, _path: &[Step<'a>]) -> Option<Value<'a>> {
        None
    }
}

/// A scalar in a resource.
pub struct ResourceAddress<'a> {
    pub resource: Parts<'a>,
    /// Always three.
    pub coordinates: Parts<'a>,
}

/// A step from a struct or array to a member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'a> {
    Field(u32),
    Element(Index<'a>),
}

/// One load or store.
pub struct Access<'p, 'a> {
    /// The way from the storage's own type to `ty`.
    pub path: &'p [Step<'a>],
    /// A numeric or object type.
    pub ty: TypeId,
    /// The components wanted, in order; none for an object.
    pub lanes: &'p [Lane<'a>],
}

impl<'a> Access<'_, 'a> {
    /// Each step with the struct or array type that it leaves, starting from `root`.
    pub fn steps<'s>(&'s self, types: &'s Types, root: TypeId) -> impl Iterator<Item = (TypeId, Step<'a>)> + 's {
        self.path.iter().scan(root, |ty, &step| {
            let outer = *ty;
            *ty = member_type(types, outer, step);
            Some((outer, step))
        })
    }
}

pub fn member_type(types: &Types, outer: TypeId, step: Step) -> TypeId {
    match (step, types.get(outer)) {
        (Step::Field(field), _) => types.fields(outer)[field as usize].ty,
        (Step::Element(_), Type::Array(element, _)) => element,
        (Step::Element(_), other) => unreachable!("an element of {other:?}"),
    }
}

/// A value of any type. No later store changes it.
#[derive(Clone)]
pub enum Rvalue<'a> {
    /// A number or an object; empty for `void`.
    Parts(Parts<'a>),
    /// A struct's fields or an array's elements.
    Members(Rc<Members<'a>>),
    /// A struct or array with this scalar converted to every component.
    Filled(Value<'a>, Scalar),
    /// A struct or array in storage that does not change. Only the parts in use are ever loaded.
    Stored(Rc<Place<'a>>),
}

pub struct Members<'a> {
    pub items: Vec<Rvalue<'a>>,
    /// Where an array that is not constant is put in memory, should a run-time index need it there.
    pub anchor: Option<Anchor<'a>>,
    pub spilled: OnceCell<Place<'a>>,
}

impl<'a> Rvalue<'a> {
    pub fn void() -> Self {
        Self::Parts(Parts::new())
    }

    pub fn scalar(value: Value<'a>) -> Self {
        Self::Parts(Parts::from_slice(&[value]))
    }

    /// A struct of these fields.
    pub fn fields(items: Vec<Rvalue<'a>>) -> Self {
        Self::Members(Rc::new(Members { items, anchor: None, spilled: OnceCell::new() }))
    }

    /// An array of these elements.
    pub fn elements(b: &Builder<'a>, items: Vec<Rvalue<'a>>) -> Self {
        let anchor = (!items.iter().all(Self::is_constant)).then(|| b.anchor());
        Self::Members(Rc::new(Members { items, anchor, spilled: OnceCell::new() }))
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Parts(parts) => parts.iter().all(|part| part.is_constant()),
            Self::Members(members) => members.anchor.is_none() && members.items.iter().all(Self::is_constant),
            Self::Filled(value, _) => value.is_constant(),
            Self::Stored(_) => false,
        }
    }
}

#[derive(Clone)]
pub enum Root<'a> {
    /// Never [`Rvalue::Stored`], and the place's path is empty.
    Value(Rvalue<'a>),
    Variable(Rc<Variable<'a>>),
    Storage(Rc<dyn Storage<'a> + 'a>),
}

#[derive(Clone)]
pub struct Place<'a> {
    pub root: Root<'a>,
    pub path: Vec<Step<'a>>,
    /// The type at the end of `path`, before lanes or bits are picked.
    pub ty: TypeId,
    /// The components picked; empty for all of them.
    pub lanes: Vec<Lane<'a>>,
    pub bits: Option<BitField>,
    /// Whether what is stored here is `precise`.
    pub is_precise: bool,
    /// Whether the variable behind it is known not to change any more.
    pub is_frozen: bool,
    /// Where the program read this place, if its loads were put off.
    pub anchor: Option<Anchor<'a>>,
    /// If this is the host's data and the object of a method, where that is called.
    pub called_at: Option<Span>,
}

impl<'a> Place<'a> {
    pub fn new(root: Root<'a>, ty: TypeId) -> Self {
        Self {
            root,
            path: vec![],
            ty,
            lanes: vec![],
            bits: None,
            is_precise: false,
            is_frozen: false,
            anchor: None,
            called_at: None,
        }
    }

    /// All of a storage, which holds a `ty`.
    pub fn in_storage(storage: impl Storage<'a> + 'a, ty: TypeId) -> Self {
        Self::new(Root::Storage(Rc::new(storage)), ty)
    }

    /// A value, as a place that can only be read.
    pub fn of(value: Rvalue<'a>, ty: TypeId) -> Self {
        match value {
            Rvalue::Stored(place) => Rc::unwrap_or_clone(place),
            value => Self::new(Root::Value(value), ty),
        }
    }

    pub fn frozen(self) -> Self {
        Self { is_frozen: true, ..self }
    }

    pub fn is_read_only(&self) -> bool {
        match &self.root {
            Root::Value(_) => true,
            Root::Variable(_) => self.is_frozen,
            Root::Storage(storage) => storage.is_read_only(),
        }
    }

    pub fn variable(&self) -> Option<&Rc<Variable<'a>>> {
        match &self.root {
            Root::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The fields on the place's path, without the array elements between them.
    pub fn fields(&self) -> impl Iterator<Item = u32> {
        self.path.iter().filter_map(|step| if let Step::Field(field) = step { Some(*field) } else { None })
    }

    pub fn storage(&self) -> Option<&(dyn Storage<'a> + 'a)> {
        match &self.root {
            Root::Storage(storage) => Some(&**storage),
            _ => None,
        }
    }

    /// Calls `visit` with the access that loading this numeric or object place would make.
    pub fn with_access<T>(&self, types: &Types, visit: impl FnOnce(&Access<'_, 'a>) -> T) -> T {
        let all: smallvec::SmallVec<[Lane; 4]>;
        let lanes = match Shape::of(types, self.ty) {
            Some(shape) if self.lanes.is_empty() => {
                all = shape.lanes().collect();
                &all[..]
            }
            _ => &self.lanes,
        };
        visit(&Access { path: &self.path, ty: self.ty, lanes })
    }

    /// The components at these positions of the place's own components.
    pub fn swizzle(mut self, shape: Shape, positions: impl Iterator<Item = u32>) -> Self {
        self.lanes = positions.map(|position| self.lane(shape, position)).collect();
        self
    }

    /// One of `count` runs of `width` components: a row of a matrix, or a component of a vector.
    pub fn run(mut self, b: &Builder<'a>, shape: Shape, (count, width): (u32, u32), index: Index<'a>) -> Self {
        let pick = |offset, axis: fn(Lane) -> Index| {
            let candidate = |i| axis(self.lane(shape, i * width + offset));
            if let Some(fixed) = index.as_fixed() {
                candidate(fixed.min(count - 1))
            } else if (1..count).all(|i| candidate(i) == candidate(0)) {
                candidate(0)
            } else if (0..count).all(|i| candidate(i) == i.into()) {
                index
            } else {
                index.choose(b, count, |i| candidate(i).value(b)).into()
            }
        };
        self.lanes =
            (0..width).map(|i| Lane { row: pick(i, |lane| lane.row), column: pick(i, |lane| lane.column) }).collect();
        self.anchor = self.anchor.filter(|_| index.dynamic.is_none());
        self
    }

    fn lane(&self, shape: Shape, position: u32) -> Lane<'a> {
        if self.lanes.is_empty() { shape.lane(position) } else { self.lanes[position as usize] }
    }
}
