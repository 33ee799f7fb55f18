//! Comments on resources: what a handle is, and the table of bindings.

use super::Comments;
use super::values::when;
use crate::ir::{Module, Value};
use crate::program::{Program, Resource, ResourceClass, ResourceKind};

/// A kind's names in a handle's comment and in the table of bindings.
fn kind_names(kind: ResourceKind) -> (&'static str, &'static str) {
    match kind {
        ResourceKind::Texture1D => ("Texture1D", "1d"),
        ResourceKind::Texture2D => ("Texture2D", "2d"),
        ResourceKind::Texture2DMs => ("Texture2DMS", "2dMS"),
        ResourceKind::Texture3D => ("Texture3D", "3d"),
        ResourceKind::TextureCube => ("TextureCube", "cube"),
        ResourceKind::Texture1DArray => ("Texture1DArray", "1darray"),
        ResourceKind::Texture2DArray => ("Texture2DArray", "2darray"),
        ResourceKind::Texture2DMsArray => ("Texture2DMSArray", "2darrayMS"),
        ResourceKind::TextureCubeArray => ("TextureCubeArray", "cubearray"),
        ResourceKind::TypedBuffer => ("TypedBuffer", "buf"),
        ResourceKind::RawBuffer => ("ByteAddressBuffer", "r/o"),
        ResourceKind::StructuredBuffer => ("StructuredBuffer", "r/o"),
        ResourceKind::ConstantBuffer => ("CBuffer", "NA"),
        ResourceKind::Sampler => ("SamplerState", "NA"),
        ResourceKind::TextureBuffer => ("TBuffer", "tbuffer"),
        ResourceKind::AccelerationStructure => ("RTAccelerationStructure", "ras"),
        ResourceKind::FeedbackTexture2D => ("FeedbackTexture2D", "fbtex2d"),
        ResourceKind::FeedbackTexture2DArray => ("FeedbackTexture2DArray", "fbtex2darray"),
    }
}

/// What the properties of an `annotateHandle` say, such as `RWTexture2D<4xF32>`.
pub(super) fn handle_comment(module: &Module, properties: Value) -> Option<String> {
    let it = module.resource_properties(properties)?;
    let name = if it.comparison { "SamplerComparisonState" } else { kind_names(it.kind).0 };
    let access = match it.class {
        ResourceClass::Uav if it.rasterizer_ordered => "ROV",
        ResourceClass::Uav if !it.kind.is_feedback() => "RW",
        _ => "",
    };
    let arguments = match it.kind {
        ResourceKind::StructuredBuffer => format!("<stride={}{}>", it.size, when(it.has_counter, ", counter")),
        kind if kind.is_feedback() => format!("<{:?}>", it.feedback),
        kind if kind.is_typed() => {
            let count = if it.component_count > 1 { format!("{}x", it.component_count) } else { String::new() };
            format!("<{count}{}>", format!("{:?}", it.component).replace("norm", "Norm"))
        }
        _ => String::new(),
    };
    let coherence = [when(it.globally_coherent, "globallycoherent "), when(it.reorder_coherent, "reordercoherent ")];
    Some(format!("{}{access}{name}{arguments}", coherence.concat()))
}

pub(super) fn bindings(program: &Program, comments: &mut Comments) {
    comments.heading("Resource Bindings:");
    comments.line("Name                                 Type  Format         Dim      ID      HLSL Bind  Count");
    comments.line("------------------------------ ---------- ------- ----------- ------- -------------- ------");
    comments.lines(program.resources.iter().map(|(id, resource)| binding_row(id, resource)));
    comments.line("");
}

fn binding_row(id: u32, Resource { name, binding, properties, .. }: &Resource) -> String {
    let (class, prefix) = match properties.class {
        ResourceClass::Srv => ("texture", "T"),
        ResourceClass::Uav => ("UAV", "U"),
        ResourceClass::ConstantBuffer => ("cbuffer", "CB"),
        ResourceClass::Sampler => ("sampler", "S"),
    };
    let format = match properties.kind {
        ResourceKind::RawBuffer => "byte".into(),
        ResourceKind::StructuredBuffer => "struct".into(),
        ResourceKind::ConstantBuffer | ResourceKind::Sampler => "NA".into(),
        _ => format!("{:?}", properties.component).to_lowercase().replace("norm", "norm_"),
    };
    let shape = kind_names(properties.kind).1;
    let shape = if properties.class == ResourceClass::Uav && properties.kind.is_raw_or_structured() {
        format!("r/w{}", when(properties.has_counter, "+cnt"))
    } else if properties.sample_count > 0 {
        format!("{shape}{}", properties.sample_count)
    } else {
        shape.into()
    };
    let mut register = format!("{}{}", prefix.to_lowercase(), binding.register);
    register.extend((binding.space != 0).then(|| format!(",space{}", binding.space)));
    let count = if binding.is_unbounded() { "unbounded".into() } else { binding.count.to_string() };
    format!("{name:31}{class:>10}{format:>8}{shape:>12}{:>8}{register:>15}{count:>6}", format!("{prefix}{id}"))
}
