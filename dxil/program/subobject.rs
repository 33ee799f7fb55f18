//! Subobjects: the pieces of ray-tracing pipeline state that a library can declare.

use super::coded_enum;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subobject {
    pub name: String,
    pub kind: SubobjectKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    RootSignature {
        local: bool,
        serialized: Vec<u8>,
        text: String,
    },
    Association {
        subobject: String,
        exports: Vec<String>,
    },
    ShaderConfig {
        max_payload_size: u32,
        max_attribute_size: u32,
    },
    /// With `flags` it is a `RaytracingPipelineConfig1`.
    PipelineConfig {
        max_recursion_depth: u32,
        flags: Option<u32>,
    },
    /// A shader that the group lacks has an empty name.
    HitGroup {
        kind: HitGroupKind,
        any_hit: String,
        closest_hit: String,
        intersection: String,
    },
}

coded_enum! {
    pub enum HitGroupKind { Triangle, ProceduralPrimitive, }
}

coded_enum! {
    /// The number that stands for a kind of subobject.
    pub enum SubobjectCode {
        StateObjectConfig, GlobalRootSignature, LocalRootSignature, Association = 8, ShaderConfig, PipelineConfig,
        HitGroup, PipelineConfig1,
    }
}

impl SubobjectKind {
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
