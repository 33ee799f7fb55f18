//! Shader flags, as metadata records them, and the device features that they imply.

mod collect;
mod features;
mod requirements;

pub(crate) use features::FEATURES;
pub use features::Feature;
pub use requirements::{Requirements, of_functions, of_module};

bitflags::bitflags! {
    /// What a program or function uses.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ShaderFlags: u64 {
        const DISABLE_OPTIMIZATIONS = 1 << 0;
        const DISABLE_MATH_REFACTORING = 1 << 1;
        const DOUBLES = 1 << 2;
        const EARLY_DEPTH_STENCIL = 1 << 3;
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const VIEWPORT_AND_RT_ARRAY_INDEX = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REF = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOAD_FORMATS = 1 << 13;
        const LEVEL9_COMPARISON_FILTERING = 1 << 14;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const RAW_BUFFERS_IN_MODEL_4 = 1 << 17;
        const RASTERIZER_ORDERED_VIEWS = 1 << 18;
        const WAVE_OPS = 1 << 19;
        const INT64 = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        const NATIVE_LOW_PRECISION = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAYTRACING_TIER_1_1 = 1 << 25;
        const SAMPLER_FEEDBACK = 1 << 26;
        const ATOMIC64_ON_TYPED_RESOURCE = 1 << 27;
        const ATOMIC64_ON_GROUP_SHARED = 1 << 28;
        const DERIVATIVES_IN_MESH_SHADERS = 1 << 29;
        const RESOURCE_HEAP_INDEXING = 1 << 30;
        const SAMPLER_HEAP_INDEXING = 1 << 31;
        const ATOMIC64_ON_HEAP_RESOURCE = 1 << 32;
        const RESOURCES_DO_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        const WRITABLE_MSAA_TEXTURES = 1 << 35;
        const SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 37;
        const EXTENDED_COMMAND_INFO = 1 << 38;
        /// Only of functions, never of a module.
        const USES_DERIVATIVES = 1 << 39;
        /// Only of functions, never of a module.
        const REQUIRES_GROUP = 1 << 40;
    }
}
