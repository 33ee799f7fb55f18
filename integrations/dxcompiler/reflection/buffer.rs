//! `ID3D12ShaderReflectionConstantBuffer` and `ID3D12ShaderReflectionVariable`

use std::ffi::{CString, c_char, c_void};
use std::ptr;
use std::sync::{Arc, LazyLock, Weak};

use dxil::program::{Resource, ResourceKind};
use dxil::reflect::{Layout, Member, Shape};

use super::c_string;
use super::data_type::{self, Type};
use crate::com::{Code, Out, Outcome, Table, Text, table};

/// `D3D_CBUFFER_TYPE`
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
enum BufferKind {
    Constant,
    Texture,
    Structured = 3,
}

/// `D3D12_SHADER_BUFFER_DESC`
#[repr(C)]
struct BufferDescription {
    name: *const c_char,
    kind: BufferKind,
    variables: u32,
    size: u32,
    flags: u32,
}

/// `D3D12_SHADER_VARIABLE_DESC`
#[repr(C)]
struct VariableDescription {
    name: *const c_char,
    offset: u32,
    size: u32,
    flags: u32,
    default_value: *const c_void,
    /// The first slot, and the number of slots.
    textures: [u32; 2],
    samplers: [u32; 2],
}

/// `D3D_SVF_USED`
const USED: u32 = 2;

/// The contents of a constant, texture or structured buffer.
#[repr(C)]
pub struct Buffer {
    table: Table,
    pub name: CString,
    kind: BufferKind,
    size: u32,
    variables: Vec<Variable>,
}

#[repr(C)]
pub struct Variable {
    table: Table,
    name: CString,
    offset: u32,
    size: u32,
    used: bool,
    ty: Type,
    /// Empty in the variable that stands for a failed look-up.
    buffer: Weak<Buffer>,
}

pub static INVALID_BUFFER: LazyLock<Buffer> = LazyLock::new(|| Buffer {
    table: Buffer::TABLE,
    name: CString::default(),
    kind: BufferKind::Constant,
    size: 0,
    variables: Vec::new(),
});

pub static INVALID_VARIABLE: LazyLock<Variable> = LazyLock::new(|| Variable::new("", 0, Type::void(), &Weak::new()));

impl Buffer {
    const TABLE: Table = table![Self::describe, Self::variable_at, Self::variable_named];

    /// None for a resource of another kind.
    pub fn new(resource: &Resource, layout: Option<&Layout>, native_16bit: bool) -> Option<Arc<Self>> {
        let size = resource.properties.size;
        let (kind, name, size) = match resource.properties.kind {
            ResourceKind::ConstantBuffer => {
                (BufferKind::Constant, resource.name.clone(), size.checked_next_multiple_of(16)?)
            }
            ResourceKind::TextureBuffer => {
                (BufferKind::Texture, resource.name.clone(), size.checked_next_multiple_of(16)?)
            }
            ResourceKind::StructuredBuffer => {
                (BufferKind::Structured, resource.name.clone() + &"[0]".repeat(resource.dimensions.len()), size)
            }
            _ => return None,
        };
        Some(Arc::new_cyclic(|buffer| {
            let of_member = |member: &Member| {
                let ty = Type::new(&member.layout, native_16bit);
                // The one variable of an array of buffers is an array of one.
                let ty = if resource.dimensions.is_empty() { ty } else { ty.repeated(1) };
                let (offset, used) = (member.offset, member.used != Some(false));
                Variable { offset, used, ..Variable::new(&member.name, member.layout.size, ty, buffer) }
            };
            let variables = match (kind, layout) {
                (BufferKind::Structured, _) => {
                    let ty = layout.map_or_else(Type::void, |layout| Type::new(layout, native_16bit));
                    vec![Variable::new("$Element", size, ty, buffer)]
                }
                (_, Some(Layout { shape: Shape::Struct { members, .. }, .. })) => {
                    members.iter().map(of_member).collect()
                }
                _ => Vec::new(),
            };
            Self { table: Self::TABLE, name: c_string(&name), kind, size, variables }
        }))
    }

    pub fn find(&self, name: &Text) -> Option<&Variable> {
        self.variables.iter().find(|variable| Some(variable.name.as_c_str()) == name.get())
    }

    fn describe(&self, out: Out<BufferDescription>) -> Outcome {
        if ptr::eq(self, &*INVALID_BUFFER) {
            return Err(Code::FAIL);
        }
        let (name, variables) = (self.name.as_ptr(), self.variables.len() as u32);
        out.set(BufferDescription { name, kind: self.kind, variables, size: self.size, flags: 0 })
    }

    fn variable_at(&self, index: u32) -> *const Variable {
        self.variables.get(index as usize).unwrap_or(&INVALID_VARIABLE)
    }

    fn variable_named(&self, name: Text) -> *const Variable {
        self.find(&name).unwrap_or(&INVALID_VARIABLE)
    }
}

impl Variable {
    const TABLE: Table = table![
        Self::describe,
        Self::ty,
        Self::buffer,
        |_: &Self, _: u32| u32::MAX, // GetInterfaceSlot
    ];

    fn new(name: &str, size: u32, ty: Type, buffer: &Weak<Buffer>) -> Self {
        Self { table: Self::TABLE, name: c_string(name), offset: 0, size, used: true, ty, buffer: buffer.clone() }
    }

    fn describe(&self, out: Out<VariableDescription>) -> Outcome {
        let buffer = self.buffer.upgrade().ok_or(Code::FAIL)?;
        let slots = [if buffer.kind == BufferKind::Constant { 0 } else { u32::MAX }, 0];
        out.set(VariableDescription {
            name: self.name.as_ptr(),
            offset: self.offset,
            size: self.size,
            flags: if self.used { USED } else { 0 },
            default_value: ptr::null(),
            textures: slots,
            samplers: slots,
        })
    }

    fn ty(&self) -> *const Type {
        self.buffer.upgrade().map_or(&*data_type::INVALID, |_| &self.ty)
    }

    fn buffer(&self) -> *const Buffer {
        self.buffer.upgrade().map_or(&*INVALID_BUFFER, |buffer| Arc::as_ptr(&buffer))
    }
}
