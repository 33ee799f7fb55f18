//! The optional features of a device, and the flags that ask for each.

use super::ShaderFlags;

/// An optional capability of a device.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// Its bit in the SFI0 part.
    pub bit: u32,
    /// What reflection in JSON calls it.
    pub name: &'static str,
    /// What a disassembly calls it. Empty for those that only functions have, which it does not show.
    pub(crate) title: &'static str,
    flag: ShaderFlags,
}

macro_rules! features {
    ($($bit:literal $name:literal $flag:ident $($title:literal)?,)+) => {
        &[$(Feature { bit: $bit, name: $name, title: concat!($($title)?), flag: ShaderFlags::$flag }),+]
    };
}

pub(crate) const FEATURES: &[Feature] = features! {
    0 "doubles" DOUBLES "Double-precision floating point",
    1 "raw_buffers_in_model_4" RAW_BUFFERS_IN_MODEL_4 "Raw and Structured buffers",
    2 "uavs_at_every_stage" UAVS_AT_EVERY_STAGE "UAVs at every shader stage",
    3 "64_uavs" MANY_UAVS "64 UAV slots",
    4 "minimum_precision" LOW_PRECISION "Minimum-precision data types",
    5 "double_extensions" DOUBLE_EXTENSIONS "Double-precision extensions for 11.1",
    6 "msad" MSAD "Shader extensions for 11.1",
    7 "level9_comparison_filtering" LEVEL9_COMPARISON_FILTERING "Comparison filtering for feature level 9",
    8 "tiled_resources" TILED_RESOURCES "Tiled resources",
    9 "stencil_ref" STENCIL_REF "PS Output Stencil Ref",
    10 "inner_coverage" INNER_COVERAGE "PS Inner Coverage",
    11 "typed_uav_load_formats" TYPED_UAV_LOAD_FORMATS "Typed UAV Load Additional Formats",
    12 "rasterizer_ordered_views" RASTERIZER_ORDERED_VIEWS "Raster Ordered UAVs",
    13 "viewport_and_rt_array_index" VIEWPORT_AND_RT_ARRAY_INDEX
        "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    14 "wave_ops" WAVE_OPS "Wave level operations",
    15 "int64" INT64 "64-Bit integer",
    16 "view_id" VIEW_ID "View Instancing",
    17 "barycentrics" BARYCENTRICS "Barycentrics",
    18 "native_16bit" NATIVE_LOW_PRECISION "Use native low precision",
    19 "shading_rate" SHADING_RATE "Shading Rate",
    20 "raytracing_tier_1_1" RAYTRACING_TIER_1_1 "Raytracing tier 1.1 features",
    21 "sampler_feedback" SAMPLER_FEEDBACK "Sampler feedback",
    22 "atomic64_on_typed_resource" ATOMIC64_ON_TYPED_RESOURCE "64-bit Atomics on Typed Resources",
    23 "atomic64_on_group_shared" ATOMIC64_ON_GROUP_SHARED "64-bit Atomics on Group Shared",
    24 "derivatives_in_mesh_shaders" DERIVATIVES_IN_MESH_SHADERS "Derivatives in mesh and amplification shaders",
    25 "resource_heap_indexing" RESOURCE_HEAP_INDEXING "Resource descriptor heap indexing",
    26 "sampler_heap_indexing" SAMPLER_HEAP_INDEXING "Sampler descriptor heap indexing",
    28 "atomic64_on_heap_resource" ATOMIC64_ON_HEAP_RESOURCE "64-bit Atomics on Heap Resources",
    29 "advanced_texture_ops" ADVANCED_TEXTURE_OPS "Advanced Texture Ops",
    30 "writable_msaa_textures" WRITABLE_MSAA_TEXTURES "Writeable MSAA Textures",
    31 "sample_cmp_gradient_or_bias" SAMPLE_CMP_GRADIENT_OR_BIAS "SampleCmp with gradient or bias",
    32 "extended_command_info" EXTENDED_COMMAND_INFO "Extended command info",
    40 "derivatives" USES_DERIVATIVES,
    41 "thread_group" REQUIRES_GROUP,
};

impl ShaderFlags {
    /// The features that a device needs for code with these flags.
    pub fn features(mut self) -> impl Iterator<Item = Feature> {
        // One flag says that 16-bit values occur and the other what they mean; together they are one feature.
        let native = self.contains(Self::LOW_PRECISION | Self::NATIVE_LOW_PRECISION);
        self.remove(if native { Self::LOW_PRECISION } else { Self::NATIVE_LOW_PRECISION });
        FEATURES.iter().copied().filter(move |feature| self.contains(feature.flag))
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
