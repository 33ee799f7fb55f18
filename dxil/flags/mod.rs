//! Shader flags, as metadata records them, and the device features that they imply.

mod collect;
mod requirements;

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

/// An optional capability of a device.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// Its bit in the SFI0 part.
    pub bit: u32,
    pub name: &'static str,
    flag: ShaderFlags,
}

const fn feature(bit: u32, name: &'static str, flag: ShaderFlags) -> Feature {
    Feature { bit, name, flag }
}

const FEATURES: [Feature; 34] = [
    feature(0, "doubles", ShaderFlags::DOUBLES),
    feature(1, "raw_buffers_in_model_4", ShaderFlags::RAW_BUFFERS_IN_MODEL_4),
    feature(2, "uavs_at_every_stage", ShaderFlags::UAVS_AT_EVERY_STAGE),
    feature(3, "64_uavs", ShaderFlags::MANY_UAVS),
    feature(4, "minimum_precision", ShaderFlags::LOW_PRECISION),
    feature(5, "double_extensions", ShaderFlags::DOUBLE_EXTENSIONS),
    feature(6, "msad", ShaderFlags::MSAD),
    feature(7, "level9_comparison_filtering", ShaderFlags::LEVEL9_COMPARISON_FILTERING),
    feature(8, "tiled_resources", ShaderFlags::TILED_RESOURCES),
    feature(9, "stencil_ref", ShaderFlags::STENCIL_REF),
    feature(10, "inner_coverage", ShaderFlags::INNER_COVERAGE),
    feature(11, "typed_uav_load_formats", ShaderFlags::TYPED_UAV_LOAD_FORMATS),
    feature(12, "rasterizer_ordered_views", ShaderFlags::RASTERIZER_ORDERED_VIEWS),
    feature(13, "viewport_and_rt_array_index", ShaderFlags::VIEWPORT_AND_RT_ARRAY_INDEX),
    feature(14, "wave_ops", ShaderFlags::WAVE_OPS),
    feature(15, "int64", ShaderFlags::INT64),
    feature(16, "view_id", ShaderFlags::VIEW_ID),
    feature(17, "barycentrics", ShaderFlags::BARYCENTRICS),
    feature(18, "native_16bit", ShaderFlags::NATIVE_LOW_PRECISION),
    feature(19, "shading_rate", ShaderFlags::SHADING_RATE),
    feature(20, "raytracing_tier_1_1", ShaderFlags::RAYTRACING_TIER_1_1),
    feature(21, "sampler_feedback", ShaderFlags::SAMPLER_FEEDBACK),
    feature(22, "atomic64_on_typed_resource", ShaderFlags::ATOMIC64_ON_TYPED_RESOURCE),
    feature(23, "atomic64_on_group_shared", ShaderFlags::ATOMIC64_ON_GROUP_SHARED),
    feature(24, "derivatives_in_mesh_shaders", ShaderFlags::DERIVATIVES_IN_MESH_SHADERS),
    feature(25, "resource_heap_indexing", ShaderFlags::RESOURCE_HEAP_INDEXING),
    feature(26, "sampler_heap_indexing", ShaderFlags::SAMPLER_HEAP_INDEXING),
    feature(28, "atomic64_on_heap_resource", ShaderFlags::ATOMIC64_ON_HEAP_RESOURCE),
    feature(29, "advanced_texture_ops", ShaderFlags::ADVANCED_TEXTURE_OPS),
    feature(30, "writable_msaa_textures", ShaderFlags::WRITABLE_MSAA_TEXTURES),
    feature(31, "sample_cmp_gradient_or_bias", ShaderFlags::SAMPLE_CMP_GRADIENT_OR_BIAS),
    feature(32, "extended_command_info", ShaderFlags::EXTENDED_COMMAND_INFO),
    feature(40, "derivatives", ShaderFlags::USES_DERIVATIVES),
    feature(41, "thread_group", ShaderFlags::REQUIRES_GROUP),
];

impl ShaderFlags {
    /// The features that a device needs for code with these flags.
    pub fn features(mut self) -> impl Iterator<Item = Feature> {
        // One flag says that 16-bit values occur and the other what they mean; together they are one feature.
        let native = self.contains(Self::LOW_PRECISION | Self::NATIVE_LOW_PRECISION);
        self.remove(if native { Self::LOW_PRECISION } else { Self::NATIVE_LOW_PRECISION });
        FEATURES.into_iter().filter(move |feature| self.contains(feature.flag))
    }

    /// [`Self::features`] as the SFI0 part holds them.
    pub fn feature_bits(self) -> u64 {
        self.features().map(|feature| 1 << feature.bit).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::ShaderFlags;

    #[test]
    fn sixteen_bit_values_need_one_feature_or_the_other() {
        assert_eq!(ShaderFlags::LOW_PRECISION.feature_bits(), 0x10);
        assert_eq!(ShaderFlags::NATIVE_LOW_PRECISION.feature_bits(), 0);
        assert_eq!((ShaderFlags::LOW_PRECISION | ShaderFlags::NATIVE_LOW_PRECISION).feature_bits(), 0x40000);
    }
}
