//! The resources of a shader or of a library's function, and the methods that both have for them.

use std::ffi::{CString, c_char};
use std::mem::offset_of;
use std::sync::Arc;

use dxil::Program;
use dxil::metadata::Malformed;
use dxil::program::{self, ComponentType, Resource, ResourceClass, ResourceKind, ResourceProperties};
use dxil::reflect::Layout;

use super::buffer::{Buffer, INVALID_BUFFER, INVALID_VARIABLE, Variable};
use super::c_string;
use crate::com::{Code, Out, Outcome, Text};

/// `D3D12_SHADER_INPUT_BIND_DESC`
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Description {
    name: *const c_char,
    input_type: u32,
    register: u32,
    count: u32,
    flags: u32,
    return_type: u32,
    dimension: u32,
    samples: u32,
    space: u32,
    id: u32,
}

struct Binding {
    name: CString,
    id: u32,
    registers: program::Binding,
    properties: ResourceProperties,
    buffer: Option<Arc<Buffer>>,
}

#[derive(Default)]
pub struct Bindings {
    /// What indices count.
    listed: Vec<Arc<Binding>>,
    buffers: Vec<Arc<Buffer>>,
    /// What names are looked for in: for a function, all of its library's.
    all: Arc<[Arc<Binding>]>,
}

impl Bindings {
    pub fn new(program: &Program) -> Result<Self, Malformed> {
        let native_16bit = program.options.native_16bit;
        let binding = |(id, resource): (u32, &Resource)| {
            let buffer = Buffer::new(resource, Layout::of(resource, native_16bit)?.as_ref(), native_16bit);
            let (name, properties) = (c_string(&resource.name), resource.properties);
            Ok(Arc::new(Binding { name, id, registers: resource.binding, properties, buffer }))
        };
        let listed = program.resources.iter().map(binding).collect::<Result<Vec<_>, _>>()?;
        let of_class = |class| listed.iter().filter(move |binding| binding.properties.class == class);
        let in_order =
            [ResourceClass::ConstantBuffer, ResourceClass::Uav, ResourceClass::Srv].into_iter().flat_map(of_class);
        let buffers = in_order.filter_map(|binding| binding.buffer.clone()).collect();
        Ok(Self { all: listed.as_slice().into(), listed, buffers })
    }

    /// Those at these indices.
    pub fn select(&self, indices: &[u32]) -> Self {
        let listed: Vec<_> = indices.iter().filter_map(|&index| self.listed.get(index as usize).cloned()).collect();
        let buffers = listed.iter().filter_map(|binding| binding.buffer.clone()).collect();
        Self { listed, buffers, all: Arc::clone(&self.all) }
    }

    /// How many buffers and how many resources there are.
    pub fn counts(&self) -> [u32; 2] {
        [self.buffers.len() as u32, self.listed.len() as u32]
    }

    fn all_buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.all.iter().filter_map(|binding| binding.buffer.as_deref())
    }
}

/// The methods that a shader and a function share.
pub trait HasBindings {
    fn bindings(&self) -> &Bindings;

    /// False for Direct3D 11, whose description of a binding ends before the space.
    fn has_spaces(&self) -> bool {
        true
    }

    fn give(&self, description: Description, out: Out<Description>) -> Outcome {
        out.set_start(
            description,
            if self.has_spaces() { size_of::<Description>() } else { offset_of!(Description, space) },
        )
    }

    fn buffer_at(&self, index: u32) -> *const Buffer {
        self.bindings().buffers.get(index as usize).map_or(&*INVALID_BUFFER, Arc::as_ptr)
    }

    fn buffer_named(&self, name: Text) -> *const Buffer {
        self.bindings()
            .all_buffers()
            .find(|buffer| Some(buffer.name.as_c_str()) == name.get())
            .unwrap_or(&INVALID_BUFFER)
    }

    fn variable_named(&self, name: Text) -> *const Variable {
        self.bindings().all_buffers().find_map(|buffer| buffer.find(&name)).unwrap_or(&INVALID_VARIABLE)
    }

    fn binding_at(&self, index: u32, out: Out<Description>) -> Outcome {
        self.give(self.bindings().listed.get(index as usize).ok_or(Code::INVALID_ARGUMENT)?.description(), out)
    }

    fn binding_named(&self, name: Text, out: Out<Description>) -> Outcome {
        let name = name.get().ok_or(Code::INVALID_ARGUMENT)?;
        let binding = self.bindings().all.iter().find(|binding| *binding.name == *name).ok_or(Code::NOT_FOUND)?;
        self.give(binding.description(), out)
    }
}

impl Binding {
    fn description(&self) -> Description {
        let Self { registers, properties, .. } = *self;
        // DXC reports an unbounded array as empty, unless it is one of constant buffers.
        let is_empty = registers.is_unbounded() && properties.class != ResourceClass::ConstantBuffer;
        Description {
            name: self.name.as_ptr(),
            input_type: input_type(properties),
            register: registers.register,
            count: if is_empty { 0 } else { registers.count },
            flags: flags(properties),
            return_type: return_type(properties),
            dimension: dimension(properties.kind),
            samples: samples(properties),
            space: registers.space,
            id: self.id,
        }
    }
}

/// `D3D_SHADER_INPUT_TYPE`
fn input_type(properties: ResourceProperties) -> u32 {
    use ResourceKind::*;
    match (properties.kind, properties.class == ResourceClass::Uav) {
        (ConstantBuffer, _) => 0,
        (TextureBuffer, _) => 1,
        (Sampler, _) => 3,
        (StructuredBuffer, false) => 5,
        (StructuredBuffer, true) if properties.has_counter => 11,
        (StructuredBuffer, true) => 6,
        (RawBuffer, false) => 7,
        (RawBuffer, true) => 8,
        (AccelerationStructure, _) => 12,
        (FeedbackTexture2D | FeedbackTexture2DArray, _) => 13,
        (_, false) => 2,
        (_, true) => 4,
    }
}

/// `D3D_SHADER_INPUT_FLAGS`
fn flags(properties: ResourceProperties) -> u32 {
    const USER_PACKED: u32 = 1;
    const COMPARISON_SAMPLER: u32 = 2;
    match properties.kind {
        ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => USER_PACKED,
        ResourceKind::Sampler if properties.comparison => COMPARISON_SAMPLER,
        _ => u32::from(properties.component_count.clamp(1, 4) - 1) << 2,
    }
}

/// `D3D_RESOURCE_RETURN_TYPE`
fn return_type(properties: ResourceProperties) -> u32 {
    use ComponentType::*;
    match (properties.kind, properties.component) {
        (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer | ResourceKind::Sampler, _) => 0,
        (_, UnormF16 | UnormF32 | UnormF64) => 1,
        (_, SnormF16 | SnormF32 | SnormF64) => 2,
        (ResourceKind::AccelerationStructure, _) | (_, I16 | I32 | I64) => 3,
        (_, U16 | U32 | U64 | PackedI8x4 | PackedU8x4) => 4,
        (_, F16 | F32) => 5,
        (_, Invalid | Bool) => 6,
        (_, F64) => 7,
    }
}

/// `D3D_SRV_DIMENSION`
fn dimension(kind: ResourceKind) -> u32 {
    use ResourceKind::*;
    match kind {
        ConstantBuffer | TextureBuffer | Sampler | AccelerationStructure => 0,
        TypedBuffer | RawBuffer | StructuredBuffer => 1,
        Texture1D => 2,
        Texture1DArray => 3,
        Texture2D | FeedbackTexture2D => 4,
        Texture2DArray | FeedbackTexture2DArray => 5,
        Texture2DMs => 6,
        Texture2DMsArray => 7,
        Texture3D => 8,
        TextureCube => 9,
        TextureCubeArray => 10,
    }
}

/// `NumSamples`, which for a structured buffer is the stride.
fn samples(properties: ResourceProperties) -> u32 {
    use ResourceKind::*;
    match properties.kind {
        StructuredBuffer => properties.size,
        Texture2DMs | Texture2DMsArray => properties.sample_count,
        ConstantBuffer | TextureBuffer | Sampler | RawBuffer => 0,
        _ => u32::MAX,
    }
}
