//! The kind and properties that an HLSL object type has in DXIL.

use dxil::program::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, ResourceProperties};

use super::contents::Contents;
use super::range::{Range, RangeSource};
use crate::builtins::{self, Access, Dimension, ObjectKind};
use crate::interface::scalars::component_type;
use crate::layout::Packing;
use crate::types::{Coherence, Object, Type};

pub(super) fn class_of(kind: ObjectKind) -> Option<ResourceClass> {
    Some(match kind.class()? {
        builtins::ResourceClass::Srv => ResourceClass::Srv,
        builtins::ResourceClass::Uav => ResourceClass::Uav,
        builtins::ResourceClass::Cbv => ResourceClass::ConstantBuffer,
        builtins::ResourceClass::Sampler => ResourceClass::Sampler,
    })
}

fn kind_of(kind: ObjectKind) -> Option<ResourceKind> {
    Some(match kind {
        ObjectKind::Texture(Dimension::D1, _) => ResourceKind::Texture1D,
        ObjectKind::Texture(Dimension::D1Array, _) => ResourceKind::Texture1DArray,
        ObjectKind::Texture(Dimension::D2, _) => ResourceKind::Texture2D,
        ObjectKind::Texture(Dimension::D2Array, _) => ResourceKind::Texture2DArray,
        ObjectKind::Texture(Dimension::D2Multisample, _) => ResourceKind::Texture2DMs,
        ObjectKind::Texture(Dimension::D2MultisampleArray, _) => ResourceKind::Texture2DMsArray,
        ObjectKind::Texture(Dimension::D3, _) => ResourceKind::Texture3D,
        ObjectKind::Texture(Dimension::Cube, _) => ResourceKind::TextureCube,
        ObjectKind::Texture(Dimension::CubeArray, _) => ResourceKind::TextureCubeArray,
        ObjectKind::TypedBuffer(_) => ResourceKind::TypedBuffer,
        ObjectKind::ByteAddressBuffer(_) => ResourceKind::RawBuffer,
        ObjectKind::StructuredBuffer(_) | ObjectKind::AppendBuffer | ObjectKind::ConsumeBuffer => {
            ResourceKind::StructuredBuffer
        }
        ObjectKind::ConstantBuffer => ResourceKind::ConstantBuffer,
        ObjectKind::TextureBuffer => ResourceKind::TextureBuffer,
        ObjectKind::FeedbackTexture(Dimension::D2) => ResourceKind::FeedbackTexture2D,
        ObjectKind::FeedbackTexture(_) => ResourceKind::FeedbackTexture2DArray,
        ObjectKind::AccelerationStructure => ResourceKind::AccelerationStructure,
        ObjectKind::Sampler | ObjectKind::ComparisonSampler => ResourceKind::Sampler,
        _ => return None,
    })
}

/// None if the range's type is no resource.
pub(super) fn of_range(contents: &Contents, range: &Range) -> Option<ResourceProperties> {
    let RangeSource::Buffer(buffer) = range.source else { return of_object(contents, contents.object(range)?) };
    let kind =
        if contents.program[buffer].is_texture_buffer { ObjectKind::TextureBuffer } else { ObjectKind::ConstantBuffer };
    let size = contents.layouts.members(contents.program, buffer).size;
    Some(ResourceProperties { size, ..of_object(contents, kind.plain())? })
}

fn of_object(contents: &Contents, object: Object) -> Option<ResourceProperties> {
    let Contents { program, layouts, .. } = contents;
    let types = &program.types;
    let class = class_of(object.kind)?;
    let kind = kind_of(object.kind)?;
    let is_uav = class == ResourceClass::Uav;
    let mut properties = ResourceProperties {
        globally_coherent: is_uav && object.coherence == Coherence::Global,
        reorder_coherent: is_uav && object.coherence == Coherence::Reorder,
        rasterizer_ordered: object.kind.access() == Some(Access::Ordered),
        comparison: object.kind == ObjectKind::ComparisonSampler,
        ..ResourceProperties::new(class, kind)
    };
    match object.element {
        Some(element) if kind.is_typed() => {
            let (scalar, count) = types.numeric(element)?;
            let component = component_type(scalar, object.normalized);
            // No format has such components, so they are kept in 32-bit integers.
            let is_packed =
                matches!(component, ComponentType::Bool | ComponentType::PackedI8x4 | ComponentType::PackedU8x4);
            properties.component = if is_packed || component.bits() == 64 { ComponentType::U32 } else { component };
            properties.component_count = count as u8;
            properties.sample_count = if kind.is_multisampled() { object.values[0] } else { 0 };
        }
        Some(element) if kind == ResourceKind::StructuredBuffer => {
            properties.size = layouts.size(types, element, Packing::Natural);
            if matches!(types.get(element), Type::Struct(_) | Type::Matrix { .. }) {
                properties.alignment_log2 = layouts.alignment(types, element).ilog2() as u8;
            }
        }
        Some(element) => properties.size = layouts.size(types, element, Packing::Rows),
        None if kind.is_feedback() => properties.feedback = FeedbackKind::from_code(object.values[0])?,
        None => {}
    }
    Some(properties)
}
