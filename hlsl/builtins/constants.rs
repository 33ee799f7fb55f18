//! The built-in constants, their type names, the descriptor heaps and the built-in structs.

use super::ObjectKind;
use crate::CheckOptions;
use crate::types::{Scalar, Type};

/// A ray flag, which a query may have only if it allows opacity micromaps.
pub const RAY_FLAG_FORCE_OMM_2_STATE: u32 = 0x400;
/// A flag in the second template argument of `RayQuery`.
pub const RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS: u32 = 1;

/// In the first argument of `Barrier`: writable resources.
pub const UAV_MEMORY: u32 = 1;
/// In the first argument of `Barrier`: `groupshared` variables.
pub const GROUP_SHARED_MEMORY: u32 = 2;
pub(crate) const NODE_INPUT_MEMORY: u32 = 4;
pub(crate) const NODE_OUTPUT_MEMORY: u32 = 8;
/// As the first argument of `Barrier`: whatever memory the stage has.
pub const ALL_MEMORY: u32 = 15;

/// In the second argument of `Barrier`: all threads of the group wait for one another.
pub const GROUP_SYNC: u32 = 1;
/// In the second argument of `Barrier`: writes become visible to the group.
pub const GROUP_SCOPE: u32 = 2;
/// In the second argument of `Barrier`: writes become visible to all threads.
pub const DEVICE_SCOPE: u32 = 4;
/// In the second argument of `Barrier`: writes stay visible when threads are reordered.
pub const REORDER_SCOPE: u32 = 8;

/// Each name and value, with the `x` of the first shader model `6.x` that may use it.
const CONSTANTS: &[(&str, u32, u32)] = &[
    ("RAY_FLAG_NONE", 0, 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1, 0),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2, 0),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4, 0),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8, 0),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10, 0),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20, 0),
    ("RAY_FLAG_CULL_OPAQUE", 0x40, 0),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80, 0),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100, 0),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200, 0),
    ("RAY_FLAG_FORCE_OMM_2_STATE", RAY_FLAG_FORCE_OMM_2_STATE, 9),
    ("RAYQUERY_FLAG_NONE", 0, 0),
    ("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS, 9),
    ("COMMITTED_NOTHING", 0, 0),
    ("COMMITTED_TRIANGLE_HIT", 1, 0),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2, 0),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0, 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1, 0),
    ("HIT_KIND_NONE", 0, 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe, 0),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xff, 0),
    // DXC has these misspellings, and shaders use them.
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1, 0),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2, 0),
    ("STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1, 0),
    ("STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2, 0),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4, 0),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0, 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100, 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200, 0),
    ("RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400, 9),
    ("SAMPLER_FEEDBACK_MIN_MIP", 0, 0),
    ("SAMPLER_FEEDBACK_MIP_REGION_USED", 1, 0),
    ("UAV_MEMORY", UAV_MEMORY, 0),
    ("GROUP_SHARED_MEMORY", GROUP_SHARED_MEMORY, 0),
    ("NODE_INPUT_MEMORY", NODE_INPUT_MEMORY, 0),
    ("NODE_OUTPUT_MEMORY", NODE_OUTPUT_MEMORY, 0),
    ("ALL_MEMORY", ALL_MEMORY, 0),
    ("GROUP_SYNC", GROUP_SYNC, 0),
    ("GROUP_SCOPE", GROUP_SCOPE, 0),
    ("DEVICE_SCOPE", DEVICE_SCOPE, 0),
    ("REORDER_SCOPE", REORDER_SCOPE, 9),
];

/// What a built-in variable stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltinValue {
    /// A `uint`, which reachable code may use from shader model `6.since_minor`.
    Uint { value: u32, since_minor: u32 },
    /// A descriptor heap: a call of [`super::Intrinsic::Heap`] whose type is this object.
    Heap(ObjectKind),
}

pub(crate) fn value(name: &str, options: &CheckOptions) -> Option<BuiltinValue> {
    if let Some(&(_, value, since_minor)) = CONSTANTS.iter().find(|(known, ..)| *known == name) {
        return Some(BuiltinValue::Uint { value, since_minor });
    }
    let mut heaps = [false, true].into_iter().map(|samplers| ObjectKind::Heap { samplers });
    heaps.find(|heap| options.shader_model_minor >= 6 && heap.name() == name).map(BuiltinValue::Heap)
}

/// The names of the constants, for suggestions.
pub(crate) fn value_names() -> impl Iterator<Item = &'static str> {
    CONSTANTS.iter().map(|&(name, ..)| name)
}

/// Whether this is one of the built-in names for `uint` that group the constants.
pub(crate) fn is_flag_type(name: &str) -> bool {
    matches!(
        name,
        "RAY_FLAG"
            | "RAYQUERY_FLAG"
            | "COMMITTED_STATUS"
            | "CANDIDATE_TYPE"
            | "MEMORY_TYPE_FLAG"
            | "BARRIER_SEMANTIC_FLAG"
    )
}

/// The fields of the built-in struct of this name.
pub(crate) fn struct_fields(name: &str) -> Option<&'static [(&'static str, Type)]> {
    const FLOAT: Type = Type::Scalar(Scalar::F32);
    const FLOAT3: Type = Type::Vector(Scalar::F32, 3);
    match name {
        "RayDesc" => Some(&[("Origin", FLOAT3), ("TMin", FLOAT), ("Direction", FLOAT3), ("TMax", FLOAT)]),
        "BuiltInTriangleIntersectionAttributes" => Some(&[("barycentrics", Type::Vector(Scalar::F32, 2))]),
        _ => None,
    }
}
