//! Comments on the subobjects of a library.

use super::Comments;
use super::values::join;
use crate::program::{Subobject, SubobjectKind};

const STATE_OBJECT_FLAGS: [(u32, &str); 3] = [
    (1, "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS"),
    (2, "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"),
    (4, "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS"),
];

const PIPELINE_FLAGS: [(u32, &str); 3] = [
    (0x100, "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES"),
    (0x200, "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES"),
    (0x400, "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS"),
];

fn flag_names(flags: u32, names: [(u32, &str); 3]) -> String {
    let text = join(names.iter().filter(|(flag, _)| flags & flag != 0).map(|&(_, name)| name.to_owned()), " | ");
    if text.is_empty() { flags.to_string() } else { text }
}

/// The name of the type in HLSL, and the contents.
fn describe(kind: &SubobjectKind) -> (&'static str, String) {
    match kind {
        SubobjectKind::StateObjectConfig { flags } => ("StateObjectConfig", flag_names(*flags, STATE_OBJECT_FLAGS)),
        SubobjectKind::RootSignature { local, serialized, text } => {
            let text = if text.is_empty() { String::new() } else { format!(", {text:?}") };
            (
                if *local { "LocalRootSignature" } else { "GlobalRootSignature" },
                format!("<{} bytes>{text}", serialized.len()),
            )
        }
        SubobjectKind::Association { subobject, exports } => {
            let exports = join(exports.iter().map(|export| format!("{export:?}")), ", ");
            ("SubobjectToExportsAssociation", format!("{subobject:?}, {{ {exports} }} "))
        }
        SubobjectKind::ShaderConfig { max_payload_size, max_attribute_size } => (
            "RaytracingShaderConfig",
            format!("MaxPayloadSizeInBytes = {max_payload_size}, MaxAttributeSizeInBytes = {max_attribute_size}"),
        ),
        SubobjectKind::PipelineConfig { max_recursion_depth, flags: None } => {
            ("RaytracingPipelineConfig", format!("MaxTraceRecursionDepth = {max_recursion_depth}"))
        }
        SubobjectKind::PipelineConfig { max_recursion_depth, flags: Some(flags) } => (
            "RaytracingPipelineConfig1",
            format!("MaxTraceRecursionDepth = {max_recursion_depth}, Flags = {}", flag_names(*flags, PIPELINE_FLAGS)),
        ),
        SubobjectKind::HitGroup { kind, any_hit, closest_hit, intersection } => (
            "HitGroup",
            format!(
                "HitGroupType = {kind:?}, Anyhit = {any_hit:?}, Closesthit = {closest_hit:?}, Intersection = {intersection:?}"
            ),
        ),
    }
}

pub(super) fn list(subobjects: &[Subobject], comments: &mut Comments) {
    if subobjects.is_empty() {
        return;
    }
    comments.heading("Subobjects:");
    for Subobject { name, kind } in subobjects {
        let (ty, contents) = describe(kind);
        comments.line(format!(" {ty} {name} = {{ {contents} }};"));
    }
    comments.line("");
}
