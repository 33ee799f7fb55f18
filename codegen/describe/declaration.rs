//! What the source says of a resource: its name, its place among the others, and its registers.

use dxil::program::{Binding, ResourceClass, ResourceKind, ResourceProperties};
use hlsl::Span;
use hlsl::hir::{BufferId, GlobalId, GlobalKind, Program, Register};
use hlsl::types::{Type, TypeId, Types};

use super::names::qualified;
use super::properties::class_of;
use crate::codegen::range::{Range, RangeSource};

pub(super) struct Declaration {
    pub name: String,
    /// The name of its global in a library.
    pub symbol: String,
    pub span: Span,
    pub order: (Group, Option<GlobalId>, Vec<u32>),
    pub binding: Binding,
    pub dimensions: Vec<u32>,
}

/// Resources get their IDs group by group, and in order of declaration within a group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Plain,
    /// A resource inside a struct or a `cbuffer`.
    Member,
    TextureBuffer,
}

pub(super) const GLOBALS: BufferId = BufferId(0);

impl Declaration {
    /// None for a descriptor heap.
    pub fn of(program: &Program, range: &Range, properties: ResourceProperties) -> Option<Self> {
        let mut declaration = match &range.source {
            RangeSource::Heap { .. } => return None,
            &RangeSource::Buffer(buffer) => Self::of_buffer(program, buffer, properties.class),
            RangeSource::Global { global, path } => Self::of_global(program, *global, path, properties.class),
        };
        if properties.kind == ResourceKind::TextureBuffer {
            declaration.order.0 = Group::TextureBuffer;
        }
        if declaration.span == Span::default() {
            declaration.span = range.span;
        }
        Some(declaration)
    }

    fn of_buffer(program: &Program, id: BufferId, class: ResourceClass) -> Self {
        let buffer = &program[id];
        let name = program.names[buffer.name].to_owned();
        let mut binding = requested(&buffer.registers, class, 1);
        if id == GLOBALS && binding.space == Binding::UNASSIGNED {
            binding.space = 0;
        }
        // A buffer inside another comes first.
        let order = (Group::Plain, buffer.members.last().copied().filter(|_| id != GLOBALS), Vec::new());
        Self { symbol: name.clone(), name, span: buffer.span, order, binding, dimensions: Vec::new() }
    }

    fn of_global(program: &Program, id: GlobalId, path: &[u32], class: ResourceClass) -> Self {
        let (global, types) = (&program[id], &program.types);
        let mut symbol = qualified(program, &global.scope, global.name);
        let (mut ty, mut preceding) = (global.ty, 0u32);
        for &step in path {
            if let Type::Array(element, _) = types.get(ty) {
                symbol += &format!(".{step}");
                preceding = preceding.saturating_add(registers_in(types, element, class).saturating_mul(step));
                ty = element;
            } else {
                let (earlier, rest) = types.fields(ty).split_at(step as usize);
                symbol += &format!(".{}", &program.names[rest[0].name]);
                preceding = earlier
                    .iter()
                    .map(|field| registers_in(types, field.ty, class))
                    .fold(preceding, u32::saturating_add);
                ty = rest[0].ty;
            }
        }

        let dimensions = dimensions(types, ty);
        let mut binding = requested(&global.registers, class, count(&dimensions));
        let is_member =
            !path.is_empty() || matches!(global.kind, GlobalKind::Uniform(Some(buffer)) if buffer != GLOBALS);
        if is_member && binding.space == Binding::UNASSIGNED {
            binding.space = 0;
        }
        binding.register = binding.register.saturating_add(preceding);
        let name = if is_member { symbol.clone() } else { program.names[global.name].to_owned() };
        let order = (if is_member { Group::Member } else { Group::Plain }, Some(id), path.to_vec());
        Self { name, symbol, span: global.span, order, binding, dimensions }
    }
}

/// The registers that any declaration names, whether or not its resource is used.
pub(super) fn explicit_bindings(program: &Program) -> Vec<(ResourceClass, Binding)> {
    let buffers = program.buffers.iter().map(|buffer| {
        let class = if buffer.is_texture_buffer { ResourceClass::Srv } else { ResourceClass::ConstantBuffer };
        (class, requested(&buffer.registers, class, 1))
    });
    let globals =
        program.globals.iter().filter(|global| matches!(global.kind, GlobalKind::Uniform(_))).filter_map(|global| {
            let Type::Object(object) = program.types.get(program.types.without_arrays(global.ty)) else { return None };
            let class = class_of(object.kind)?;
            Some((class, requested(&global.registers, class, count(&dimensions(&program.types, global.ty)))))
        });
    buffers.chain(globals).filter(|(_, binding)| binding.is_assigned()).collect()
}

/// What `register` annotations ask for a resource of `class`. The last one that fits counts.
fn requested(registers: &[Register], class: ResourceClass, count: u32) -> Binding {
    let of_class =
        |register: &&Register| register.slot.is_none_or(|(letter, _)| char::from(letter) == class.register_letter());
    // A `tbuffer` may say `b` and a `cbuffer` `c`, so a lone annotation counts whatever its letter.
    let is_lone = matches!(registers, [Register { slot: Some((b'b' | b'c', _)), .. }]);
    let (register, space) = match registers.iter().rfind(|register| is_lone || of_class(register)) {
        Some(&Register { slot: Some((_, number)), space, .. }) => (number, space.unwrap_or(0)),
        other => (Binding::UNASSIGNED, other.and_then(|register| register.space).unwrap_or(Binding::UNASSIGNED)),
    };
    Binding { space, register, count }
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
