//! What the source says of a resource: its name, its place among the others, and its registers.

use std::cmp::Reverse;

use dxil::program::{Binding, ResourceClass, ResourceKind, ResourceProperties};

use super::names::{GLOBALS, uniform_name};
use super::properties::class_of;
use super::range::{Range, RangeSource};
use crate::Span;
use crate::hir::{Buffer, BufferId, GlobalId, GlobalKind, Program, Register};
use crate::types::{Type, TypeId, Types};

pub(super) struct Declaration {
    pub name: String,
    /// The name of its global in a library.
    pub symbol: String,
    pub span: Span,
    pub order: Order,
    pub binding: Binding,
    pub dimensions: Vec<u32>,
}

/// The order in which DXC gives resources their IDs. Those that are equal come in the order of their first use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Plain(Option<GlobalId>),
    /// A resource inside a struct or a `cbuffer`.
    Member(BufferId, MemberOrder),
    TextureBuffer(Option<GlobalId>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MemberOrder {
    InAggregate(GlobalId),
    Alone(Reverse<GlobalId>),
    /// In a `ConstantBuffer<T>` that is declared after the buffer, with the number of its range.
    InBufferObject(GlobalId, Reverse<usize>),
}

impl Declaration {
    /// None for a descriptor heap.
    pub fn of(program: &Program, number: usize, range: &Range, properties: ResourceProperties) -> Option<Self> {
        let mut declaration = match &range.source {
            RangeSource::Heap | RangeSource::Passed => return None,
            &RangeSource::Buffer(buffer) => Self::of_buffer(program, buffer),
            RangeSource::Global { global, path } => Self::of_global(program, *global, path, number, properties.class),
        };
        if let (ResourceKind::TextureBuffer, Order::Plain(place)) = (properties.kind, declaration.order) {
            declaration.order = Order::TextureBuffer(place);
        }
        if declaration.span == Span::default() {
            declaration.span = range.span;
        }
        Some(declaration)
    }

    fn of_buffer(program: &Program, id: BufferId) -> Self {
        let buffer = &program[id];
        let name = program.names[buffer.name].to_owned();
        let mut binding = requested(&buffer.registers, 1);
        if id == GLOBALS && binding.space == Binding::UNASSIGNED {
            binding.space = 0;
        }
        // A buffer inside another comes first.
        let order = Order::Plain(buffer.members.last().copied().filter(|_| id != GLOBALS));
        Self { symbol: name.clone(), name, span: buffer.span, order, binding, dimensions: Vec::new() }
    }

    fn of_global(program: &Program, id: GlobalId, path: &[u32], number: usize, class: ResourceClass) -> Self {
        let global = &program[id];
        let types = &program.types;
        let buffer = if let GlobalKind::Uniform(Some(buffer)) = global.kind { buffer } else { GLOBALS };
        // A path from a `ConstantBuffer<T>` leads into its `T`.
        let buffer_contents = types.object(global.ty).filter(|_| !path.is_empty()).and_then(|object| object.element);
        let Reached { suffix, ty, preceding } = follow(program, buffer_contents.unwrap_or(global.ty), path, class);
        let symbol = uniform_name(program, global, buffer) + &suffix;

        let dimensions = dimensions(types, ty);
        let is_member = !path.is_empty() || buffer != GLOBALS;
        // A struct has a register for each class of its members. A plain resource ignores the letter.
        let applies = |register: &&Register| {
            !is_member || register.slot.is_none_or(|(letter, _)| char::from(letter) == class.register_letter())
        };
        let registers = if buffer_contents.is_some() { &[] } else { &global.registers[..] };
        let mut binding = requested(registers.iter().filter(applies), count(&dimensions));
        if is_member && binding.space == Binding::UNASSIGNED {
            binding.space = 0;
        }
        binding.register = binding.register.saturating_add(preceding);
        let name = if is_member { symbol.clone() } else { program.names[global.name].to_owned() };
        let order = match path {
            _ if !is_member => Order::Plain(Some(id)),
            _ if buffer_contents.is_some() => {
                let is_earlier = |buffer: &Buffer| buffer.members.first().is_some_and(|&first| first < id);
                let earlier = BufferId(program.buffers.iter().rposition(is_earlier).unwrap_or(0) as u32);
                Order::Member(earlier, MemberOrder::InBufferObject(id, Reverse(number)))
            }
            [] => Order::Member(buffer, MemberOrder::Alone(Reverse(id))),
            _ => Order::Member(buffer, MemberOrder::InAggregate(id)),
        };
        Self { name, symbol, span: global.span, order, binding, dimensions }
    }
}

/// The member at the end of a path.
struct Reached {
    /// What the path adds to the global's name.
    suffix: String,
    ty: TypeId,
    /// The registers of its class that the members before it take.
    preceding: u32,
}

fn follow(program: &Program, mut ty: TypeId, path: &[u32], class: ResourceClass) -> Reached {
    let types = &program.types;
    let mut suffix = String::new();
    let mut preceding = 0u32;
    for &step in path {
        if let Type::Array(element, _) = types.get(ty) {
            suffix += &format!(".{step}");
            preceding = preceding.saturating_add(registers_in(types, element, class).saturating_mul(step));
            ty = element;
        } else {
            let (earlier, rest) = types.fields(ty).split_at(step as usize);
            suffix += &format!(".{}", &program.names[rest[0].name]);
            let registers = earlier.iter().map(|field| registers_in(types, field.ty, class));
            preceding = registers.fold(preceding, u32::saturating_add);
            ty = rest[0].ty;
        }
    }
    Reached { suffix, ty, preceding }
}

/// The registers that any declaration names, whether or not its resource is used.
pub fn explicit_bindings(program: &Program) -> Vec<(ResourceClass, Binding)> {
    let buffers = program.buffers.iter().map(|buffer| {
        let class = if buffer.is_texture_buffer { ResourceClass::Srv } else { ResourceClass::ConstantBuffer };
        (class, requested(&buffer.registers, 1))
    });
    let globals =
        program.globals.iter().filter(|global| matches!(global.kind, GlobalKind::Uniform(_))).filter_map(|global| {
            let Type::Object(object) = program.types.get(program.types.without_arrays(global.ty)) else { return None };
            let class = class_of(object.kind)?;
            Some((class, requested(&global.registers, count(&dimensions(&program.types, global.ty)))))
        });
    buffers.chain(globals).filter(|(_, binding)| binding.is_assigned()).collect()
}

/// What `register` annotations ask for. A later one overrides an earlier one.
fn requested<'r>(registers: impl IntoIterator<Item = &'r Register>, count: u32) -> Binding {
    let unassigned = Binding { space: Binding::UNASSIGNED, register: Binding::UNASSIGNED, count };
    registers.into_iter().fold(unassigned, |earlier, &Register { slot, space, .. }| match slot {
        Some((_, register)) => Binding { space: space.unwrap_or(0), register, count },
        None => Binding { space: space.unwrap_or(Binding::UNASSIGNED), ..earlier },
    })
}

fn dimensions(types: &Types, mut ty: TypeId) -> Vec<u32> {
    let mut dimensions = Vec::new();
    while let Type::Array(element, length) = types.get(ty) {
        dimensions.push(length.unwrap_or(0));
        ty = element;
    }
    dimensions
}

fn count(dimensions: &[u32]) -> u32 {
    if dimensions.contains(&0) { Binding::UNBOUNDED } else { dimensions.iter().copied().fold(1, u32::saturating_mul) }
}

/// How many registers of `class` the resources in a type take.
fn registers_in(types: &Types, ty: TypeId, class: ResourceClass) -> u32 {
    match types.get(ty) {
        Type::Object(object) => u32::from(class_of(object.kind) == Some(class)),
        Type::Array(element, length) => registers_in(types, element, class).saturating_mul(length.unwrap_or(1)),
        _ => types.fields(ty).iter().map(|field| registers_in(types, field.ty, class)).fold(0, u32::saturating_add),
    }
}
