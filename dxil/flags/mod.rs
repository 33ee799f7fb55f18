//! Shader flags, as metadata records them, and the device features that they imply.

mod collect;
mod features;
mod requirements;

pub(crate) use features::FEATURES;
pub use features::Feature;
pub(crate) use requirements::of_functions;
pub use requirements::{Requirements, of_module};

bitflags::bitflags! {
    /// What a program or function uses.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ShaderFlags: u64 {
        /// `-Od`
        const DISABLE_OPTIMIZATIONS = 1 << 0;
        /// The driver must keep the order of all arithmetic.
        const DISABLE_MATH_REFACTORING = 1 << 1;
        /// Any value of type `double`.
        const DOUBLES = 1 << 2;
        /// `[earlydepthstencil]`
        const EARLY_DEPTH_STENCIL = 1 << 3;
        /// Any byte-address or structured buffer.
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 4;
        /// Any 16-bit value, native or not.
        const LOW_PRECISION = 1 << 5;
        /// Division, `fma` or integer conversions of doubles.
        const DOUBLE_EXTENSIONS = 1 << 6;
        /// `msad4`
        const MSAD = 1 << 7;
        /// `-all-resources-bound`
        const ALL_RESOURCES_BOUND = 1 << 8;
        /// Either index, in a stage before the geometry shader.
        const VIEWPORT_AND_RT_ARRAY_INDEX = 1 << 9;
        /// `SV_InnerCoverage`
        const INNER_COVERAGE = 1 << 10;
        /// `SV_StencilRef`
        const STENCIL_REF = 1 << 11;
        /// The status of an access, or a clamp on its level of detail.
        const TILED_RESOURCES = 1 << 12;
        /// A load from a typed UAV that has several channels.
        const TYPED_UAV_LOAD_FORMATS = 1 << 13;
        /// Left from older shader models.
        const LEVEL9_COMPARISON_FILTERING = 1 << 14;
        /// More than eight.
        const MANY_UAVS = 1 << 15;
        /// A UAV outside pixel and compute shaders.
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        /// Left from older shader models.
        const RAW_BUFFERS_IN_MODEL_4 = 1 << 17;
        /// Any `RasterizerOrdered…` resource.
        const RASTERIZER_ORDERED_VIEWS = 1 << 18;
        /// Any `Wave…` or `Quad…` function.
        const WAVE_OPS = 1 << 19;
        /// Any 64-bit integer value.
        const INT64 = 1 << 20;
        /// `SV_ViewID`
        const VIEW_ID = 1 << 21;
        /// `SV_Barycentrics` or `GetAttributeAtVertex`
        const BARYCENTRICS = 1 << 22;
        /// `-enable-16bit-types`
        const NATIVE_LOW_PRECISION = 1 << 23;
        /// `SV_ShadingRate`
        const SHADING_RATE = 1 << 24;
        /// Ray queries, and what came with them.
        const RAYTRACING_TIER_1_1 = 1 << 25;
        /// Any `WriteSamplerFeedback…` method.
        const SAMPLER_FEEDBACK = 1 << 26;
        /// On a texture or a typed buffer.
        const ATOMIC64_ON_TYPED_RESOURCE = 1 << 27;
        /// On a `groupshared` variable.
        const ATOMIC64_ON_GROUP_SHARED = 1 << 28;
        /// Or in amplification shaders.
        const DERIVATIVES_IN_MESH_SHADERS = 1 << 29;
        /// `ResourceDescriptorHeap`
        const RESOURCE_HEAP_INDEXING = 1 << 30;
        /// `SamplerDescriptorHeap`
        const SAMPLER_HEAP_INDEXING = 1 << 31;
        /// On a resource that comes from a descriptor heap.
        const ATOMIC64_ON_HEAP_RESOURCE = 1 << 32;
        /// There are UAVs, and no `-res-may-alias`.
        const RESOURCES_DO_NOT_ALIAS = 1 << 33;
        /// `GatherRaw`, `SampleCmpLevel`, or offsets that are no constants.
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        /// `RWTexture2DMS` or its array.
        const WRITABLE_MSAA_TEXTURES = 1 << 35;
        /// `SampleCmpGrad` or `SampleCmpBias`
        const SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 37;
        /// `SV_StartVertexLocation` or `SV_StartInstanceLocation`
        const EXTENDED_COMMAND_INFO = 1 << 38;
        /// Only of functions, never of a module.
        const USES_DERIVATIVES = 1 << 39;
        /// Only of functions, never of a module.
        const REQUIRES_GROUP = 1 << 40;
    }
}
