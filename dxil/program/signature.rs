//! Signatures: the values that pass between pipeline stages, and where they are packed.

use super::{ComponentType, coded_enum};

coded_enum! {
    /// The system value that a signature element carries.
    #[derive(Default)]
    pub enum SemanticKind {
        #[default]
        Arbitrary,
        VertexId, InstanceId, Position, RenderTargetArrayIndex, ViewportArrayIndex, ClipDistance, CullDistance,
        OutputControlPointId, DomainLocation, PrimitiveId, GsInstanceId, SampleIndex, IsFrontFace, Coverage,
        InnerCoverage, Target, Depth, DepthLessEqual, DepthGreaterEqual, StencilRef, DispatchThreadId, GroupId,
        GroupIndex, GroupThreadId, TessFactor, InsideTessFactor, ViewId, Barycentrics, ShadingRate, CullPrimitive,
        StartVertexLocation, StartInstanceLocation,
    }
}

coded_enum! {
    /// How the rasteriser interpolates an element.
    #[derive(Default)]
    pub enum Interpolation {
        #[default]
        Undefined,
        Constant, Linear, LinearCentroid, LinearNoperspective, LinearNoperspectiveCentroid, LinearSample,
        LinearNoperspectiveSample,
    }
}

impl Interpolation {
    pub fn is_per_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::LinearNoperspectiveSample)
    }
}

/// The register and component at which a packed element starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub row: u32,
    pub column: u8,
}

/// One value, or array of values, in a signature. Its ID is its position in the signature.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SignatureElement {
    /// The semantic without its index.
    pub name: String,
    pub kind: SemanticKind,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub component: ComponentType,
    pub interpolation: Interpolation,
    pub columns: u8,
    /// None for system values that take no register, such as `SV_Depth`.
    pub start: Option<Slot>,
    /// The geometry shader stream of an output.
    pub stream: u8,
    /// The columns that are accessed with a run-time row. Derived from the final instructions.
    pub dynamic_mask: u8,
    /// The columns that are read or written, from bit 0 whatever `start` is. Derived likewise.
    pub usage_mask: u8,
}

impl SignatureElement {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    /// The components that the element takes in its registers.
    pub fn register_mask(&self) -> u8 {
        (((1u32 << self.columns.min(4)) - 1) << self.start_column()) as u8
    }

    /// The components of its registers that an input is read from, or that an output is never written to.
    pub fn access_mask(&self, is_input: bool) -> u8 {
        let used = self.usage_mask << self.start_column();
        if is_input { used } else { !used & 0xf }
    }

    /// The first component that the element takes, or 0 if it is not packed.
    pub fn start_column(&self) -> u8 {
        self.start.map_or(0, |start| start.column)
    }
}

/// The signatures of an entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signatures {
    pub input: Vec<SignatureElement>,
    pub output: Vec<SignatureElement>,
    /// A hull shader's patch constant outputs, a domain shader's patch constant inputs, or a mesh
    /// shader's per-primitive outputs.
    pub patch_or_primitive: Vec<SignatureElement>,
}

impl Signatures {
    /// The three signatures, in the order in which DXIL stores them.
    pub fn all(&self) -> [&[SignatureElement]; 3] {
        [&self.input, &self.output, &self.patch_or_primitive]
    }

    pub fn is_empty(&self) -> bool {
        self.all().iter().all(|signature| signature.is_empty())
    }
}

/// How many registers the packed elements of `stream` take.
pub fn rows_used(signature: &[SignatureElement], stream: u8) -> u32 {
    let in_stream = signature.iter().filter(|element| element.stream == stream);
    in_stream.filter_map(|element| Some(element.start?.row.saturating_add(element.rows()))).max().unwrap_or(0)
}
