//! Subobjects: the pieces of ray-tracing pipeline state that a library can declare.

use super::coded_enum;

/// A global variable of a type such as `TriangleHitGroup`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subobject {
    /// What associations and the host call it.
    pub name: String,
    /// Its type and values.
    pub kind: SubobjectKind,
}

/// The type of a subobject, with the values of its initialiser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SubobjectKind {
    /// Settings of the whole state object.
    StateObjectConfig {
        /// The `D3D12_STATE_OBJECT_FLAGS`.
        flags: u32,
    },
    /// A `GlobalRootSignature` or a `LocalRootSignature`.
    RootSignature {
        /// Whether its arguments come from the shader table.
        local: bool,
        /// As in an RTS0 part.
        serialized: Vec<u8>,
        /// As in the source.
        text: String,
    },
    /// A `SubobjectToExportsAssociation`.
    Association {
        /// The name of the one that is applied.
        subobject: String,
        /// The names of the shaders that it applies to; none makes it the default.
        exports: Vec<String>,
    },
    /// A `RaytracingShaderConfig`.
    ShaderConfig {
        /// In bytes.
        max_payload_size: u32,
        /// In bytes.
        max_attribute_size: u32,
    },
    /// With `flags` it is a `RaytracingPipelineConfig1`.
    PipelineConfig {
        /// How deeply calls of `TraceRay` may nest.
        max_recursion_depth: u32,
        /// The `D3D12_RAYTRACING_PIPELINE_FLAGS`.
        flags: Option<u32>,
    },
    /// A shader that the group lacks has an empty name.
    HitGroup {
        /// Only a procedural one has an intersection shader.
        kind: HitGroupKind,
        /// The name of an export.
        any_hit: String,
        /// The name of an export.
        closest_hit: String,
        /// The name of an export.
        intersection: String,
    },
}

coded_enum! {
    /// The geometry that a hit group is for.
    pub enum HitGroupKind {
        /// The hardware finds the hits.
        Triangle,
        /// An intersection shader finds them.
        ProceduralPrimitive,
    }
}

coded_enum! {
    /// The number that stands for a kind of subobject.
    pub enum SubobjectCode {
        /// Flags for the whole state object.
        StateObjectConfig,
        /// One whose arguments come from the command list.
        GlobalRootSignature,
        /// One whose arguments come from the shader table.
        LocalRootSignature,
        /// It applies another subobject to some shaders.
        Association = 8,
        /// The largest payload and the largest attributes.
        ShaderConfig,
        /// The deepest nesting of `TraceRay`.
        PipelineConfig,
        /// Of either kind.
        HitGroup,
        /// A pipeline configuration with flags.
        PipelineConfig1,
    }
}

impl SubobjectKind {
    /// What metadata and the RDAT part store for it.
    pub fn code(&self) -> SubobjectCode {
        match self {
            Self::StateObjectConfig { .. } => SubobjectCode::StateObjectConfig,
            Self::RootSignature { local: false, .. } => SubobjectCode::GlobalRootSignature,
            Self::RootSignature { local: true, .. } => SubobjectCode::LocalRootSignature,
            Self::Association { .. } => SubobjectCode::Association,
            Self::ShaderConfig { .. } => SubobjectCode::ShaderConfig,
            Self::PipelineConfig { flags: None, .. } => SubobjectCode::PipelineConfig,
            Self::PipelineConfig { flags: Some(_), .. } => SubobjectCode::PipelineConfig1,
            Self::HitGroup { .. } => SubobjectCode::HitGroup,
        }
    }
}
