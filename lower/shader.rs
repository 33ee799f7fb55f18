//! What is known of the shader whose code is being emitted.

use dxil::Stage;
use dxil::program::{StageProperties, TessellatorPartitioning};
use hlsl::interface::{EntryPoint, StageFunction};

use super::value::Parts;

/// One function of an entry point.
pub struct Shader<'a> {
    pub entry: &'a EntryPoint,
    pub function: &'a StageFunction,
    /// The `float4` that was last stored to `SV_Position`.
    pub position: Option<Parts<'a>>,
    /// For each render target by its element's ID, the columns that are given a value which was set.
    pub written: Vec<u8>,
}

impl<'a> Shader<'a> {
    pub fn new(entry: &'a EntryPoint, function: &'a StageFunction) -> Self {
        let targets = if function.stage == Stage::Pixel { entry.description.signatures.output.len() } else { 0 };
        Self { entry, function, position: None, written: vec![0; targets] }
    }

    /// How a hull shader partitions its patches.
    pub fn partitioning(&self) -> Option<TessellatorPartitioning> {
        match &self.entry.description.properties {
            StageProperties::Hull(hull) => Some(hull.partitioning),
            _ => None,
        }
    }
}
