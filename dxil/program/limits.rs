//! Direct3D's limits on entry points. The front end holds sources to them, and the validator containers.

use std::ops::RangeInclusive;

use super::{Stage, TessellatorDomain};

/// The control points of a patch.
pub const MAX_CONTROL_POINTS: u32 = 32;
/// The values of `[maxtessfactor]`.
pub const TESSELLATION_FACTORS: RangeInclusive<f32> = 1.0..=64.0;

/// The instances of a geometry shader.
pub const MAX_GEOMETRY_INSTANCES: u32 = 32;
/// The components that one invocation of a geometry shader emits, and so also its vertices.
pub const MAX_GEOMETRY_SCALARS: u32 = 1024;

/// The vertices of a mesh shader, and its primitives.
pub const MAX_MESH_OUTPUTS: u32 = 256;
/// The bytes that an amplification shader hands to its mesh shaders.
pub const MAX_MESH_PAYLOAD_SIZE: u32 = 16 << 10;

/// Each dimension of a node's dispatch grid.
pub const MAX_GRID_DIMENSION: u32 = 65535;
/// The thread groups of a node's dispatch grid.
pub const MAX_GRID_GROUPS: u32 = (1 << 24) - 1;
/// How often a node may send records to itself.
pub const MAX_NODE_RECURSION: u32 = 32;

/// The lanes of a wave, which are also a power of two.
pub const WAVE_SIZES: RangeInclusive<u32> = 4..=128;

/// Whether a wave can have this many lanes.
pub fn is_wave_size(lanes: u32) -> bool {
    lanes.is_power_of_two() && WAVE_SIZES.contains(&lanes)
}

/// How large the thread groups of a stage may be.
#[derive(Clone, Copy)]
pub struct ThreadLimits {
    /// The threads of a group, and so also its width and its height.
    pub total: u32,
    /// Its third dimension.
    pub depth: u32,
}

impl ThreadLimits {
    /// The limits of a stage that has thread groups.
    pub fn of(stage: Stage) -> Self {
        if stage.is_graphics() { Self { total: 128, depth: 128 } } else { Self { total: 1024, depth: 64 } }
    }
}

/// How many tessellation factors a patch has: for its edges, and for its inside.
pub fn tessellation_factor_counts(domain: TessellatorDomain) -> (u32, u32) {
    match domain {
        TessellatorDomain::Undefined => (0, 0),
        TessellatorDomain::Isoline => (2, 0),
        TessellatorDomain::Triangle => (3, 1),
        TessellatorDomain::Quad => (4, 2),
    }
}
