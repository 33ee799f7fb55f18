//! Signatures: the values that pass between pipeline stages, and where they are packed.

use super::{ComponentType, coded_enum};

coded_enum! {
    /// The system value that a signature element carries.
    #[derive(Default)]
    pub enum SemanticKind {
        /// None: a semantic of the user's own.
        #[default]
        Arbitrary,
        /// The number of the vertex in its draw.
        VertexId,
        /// The number of the instance in its draw.
        InstanceId,
        /// In clip space, or for a pixel shader on the screen.
        Position,
        /// The layer that a primitive is drawn to.
        RenderTargetArrayIndex,
        /// The viewport that it is drawn in.
        ViewportArrayIndex,
        /// A primitive is cut where this is negative.
        ClipDistance,
        /// A primitive is dropped if this is negative at all its vertices.
        CullDistance,
        /// The control point that a hull shader computes.
        OutputControlPointId,
        /// Where a tessellated vertex lies in its patch.
        DomainLocation,
        /// The number of the primitive or patch in its instance.
        PrimitiveId,
        /// Which of a geometry shader's runs for one primitive this is.
        GsInstanceId,
        /// Reading it makes a pixel shader run for each sample.
        SampleIndex,
        /// Which side of the triangle is seen.
        IsFrontFace,
        /// A bit for each sample that is covered.
        Coverage,
        /// Whether the whole pixel is certain to be covered.
        InnerCoverage,
        /// A colour; its index is the render target.
        Target,
        /// It replaces the interpolated depth.
        Depth,
        /// The same, with a promise that keeps early depth tests.
        DepthLessEqual,
        /// The same, with the opposite promise.
        DepthGreaterEqual,
        /// It replaces the reference of the stencil test.
        StencilRef,
        /// The thread's position in the whole dispatch.
        DispatchThreadId,
        /// The group's position in the dispatch.
        GroupId,
        /// The thread's position in its group, as one number.
        GroupIndex,
        /// The same in three dimensions.
        GroupThreadId,
        /// How finely each edge of a patch is divided.
        TessFactor,
        /// How finely its inside is.
        InsideTessFactor,
        /// The view, where a draw renders several.
        ViewId,
        /// The weights of the triangle's vertices at the pixel.
        Barycentrics,
        /// How many pixels one run of the pixel shader covers.
        ShadingRate,
        /// Whether a mesh shader's primitive is dropped.
        CullPrimitive,
        /// The draw's first or base vertex.
        StartVertexLocation,
        /// The draw's first instance.
        StartInstanceLocation,
    }
}

coded_enum! {
    /// How the rasteriser interpolates an element.
    #[derive(Default)]
    pub enum Interpolation {
        /// The element does not pass through the rasteriser.
        #[default]
        Undefined,
        /// `nointerpolation`: the value at the provoking vertex.
        Constant,
        /// With perspective, at the centre of the pixel.
        Linear,
        /// With perspective, at a covered point.
        LinearCentroid,
        /// In screen space, at the centre of the pixel.
        LinearNoperspective,
        /// In screen space, at a covered point.
        LinearNoperspectiveCentroid,
        /// With perspective, at each sample.
        LinearSample,
        /// In screen space, at each sample.
        LinearNoperspectiveSample,
    }
}

impl Interpolation {
    /// Whether it makes the pixel shader run for each sample.
    pub fn is_per_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::LinearNoperspectiveSample)
    }
}

/// The register and component at which a packed element starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The register.
    pub row: u32,
    /// The component, from 0 to 3.
    pub column: u8,
}

/// One value, or array of values, in a signature. Its ID is its position in the signature.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SignatureElement {
    /// The semantic without its index.
    pub name: String,
    /// `Arbitrary` unless the semantic is a system value.
    pub kind: SemanticKind,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// Of every row and column.
    pub component: ComponentType,
    /// Only elements that agree in it share a register.
    pub interpolation: Interpolation,
    /// The components in each row, from 1 to 4.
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
    /// How many registers it spans: more than one for an array or a matrix.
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
    pub(crate) fn start_column(&self) -> u8 {
        self.start.map_or(0, |start| start.column)
    }
}

/// The signatures of an entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signatures {
    /// What the stage before gives, for each vertex or control point if there are several.
    pub input: Vec<SignatureElement>,
    /// What the next stage gets, in all streams.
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

    /// Whether none of the three has an element.
    pub fn is_empty(&self) -> bool {
        self.all().iter().all(|signature| signature.is_empty())
    }
}

/// How many registers the packed elements of `stream` take.
pub(crate) fn rows_used(signature: &[SignatureElement], stream: u8) -> u32 {
    let in_stream = signature.iter().filter(|element| element.stream == stream);
    in_stream.filter_map(|element| Some(element.start?.row.saturating_add(element.rows()))).max().unwrap_or(0)
}
