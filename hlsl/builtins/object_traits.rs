//! The ways in which the built-in object types differ.

use crate::types::{Scalar, Type};

/// What a shader may do with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// A name without a prefix.
    Read,
    /// `RW…`
    Write,
    /// `RasterizerOrdered…`
    Ordered,
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// `Texture1D`
    D1,
    /// `Texture1DArray`
    D1Array,
    /// `Texture2D`
    D2,
    /// `Texture2DArray`
    D2Array,
    /// `Texture2DMS`
    D2Multisample,
    /// `Texture2DMSArray`
    D2MultisampleArray,
    /// `Texture3D`
    D3,
    /// `TextureCube`
    Cube,
    /// `TextureCubeArray`
    CubeArray,
}

impl Dimension {
    /// The number of coordinates within one layer, which is also the length of a gradient.
    pub fn axes(self) -> u32 {
        match self {
            Self::D1 | Self::D1Array => 1,
            Self::D2 | Self::D2Array | Self::D2Multisample | Self::D2MultisampleArray => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// The number of coordinates, the layer included.
    pub fn coordinates(self) -> u32 {
        self.axes() + u32::from(self.is_array())
    }

    /// The length of a texel offset; a cube takes none.
    pub fn offsets(self) -> u32 {
        if self.is_cube() { 0 } else { self.axes() }
    }

    /// The number of sizes that `GetDimensions` gives, before any count of levels or samples.
    pub fn extents(self) -> u32 {
        self.coordinates() - u32::from(self.is_cube())
    }

    /// Whether its last coordinate is a layer.
    pub fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::D2MultisampleArray | Self::CubeArray)
    }

    /// Whether it is sampled by a direction.
    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// Whether it has samples where others have mip levels.
    pub fn is_multisample(self) -> bool {
        matches!(self, Self::D2Multisample | Self::D2MultisampleArray)
    }
}

/// What a geometry shader's stream emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    /// `PointStream`
    Point,
    /// `LineStream`, as strips.
    Line,
    /// `TriangleStream`, as strips.
    Triangle,
}

/// An input, output or record of a work-graph node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// Records without data, which a coalescing node can only count.
    EmptyInput,
    /// The one record that all groups of a broadcasting node share.
    DispatchInput {
        /// `RW…`
        writable: bool,
    },
    /// The records of a coalescing node.
    GroupInput {
        /// `RW…`
        writable: bool,
    },
    /// The record of a thread-launch node.
    ThreadInput {
        /// `RW…`
        writable: bool,
    },
    /// Where records for one node are allocated.
    Output,
    /// One output for each node of an array.
    OutputArray,
    /// An output whose records have no data.
    EmptyOutput,
    /// One such for each node of an array.
    EmptyOutputArray,
    /// Records that one thread has allocated.
    ThreadOutputRecords,
    /// Records that a whole group has allocated.
    GroupOutputRecords,
}

/// A state subobject of a ray-tracing library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubobjectKind {
    /// Flags for the whole state object.
    StateObjectConfig,
    /// One whose arguments come from the command list.
    GlobalRootSignature,
    /// One whose arguments come from the shader table.
    LocalRootSignature,
    /// Applies another subobject to some shaders.
    ExportsAssociation,
    /// The largest payload and the largest attributes.
    ShaderConfig,
    /// The deepest nesting of `TraceRay`.
    PipelineConfig,
    /// The same, with flags.
    PipelineConfig1,
    /// An any-hit and a closest-hit shader.
    TriangleHitGroup,
    /// The same, with an intersection shader.
    ProceduralHitGroup,
}

impl SubobjectKind {
    /// The types that its initialiser lists.
    pub fn fields(self) -> &'static [Type] {
        const UINT: Type = Type::Scalar(Scalar::U32);
        match self {
            Self::StateObjectConfig | Self::PipelineConfig => &[UINT],
            Self::ShaderConfig | Self::PipelineConfig1 => &[UINT, UINT],
            Self::GlobalRootSignature | Self::LocalRootSignature => &[Type::String],
            Self::ExportsAssociation | Self::TriangleHitGroup => &[Type::String; 2],
            Self::ProceduralHitGroup => &[Type::String; 3],
        }
    }
}

/// The kind of register that a resource is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceClass {
    /// A shader resource view, which is only read.
    Srv,
    /// An unordered access view, which can be written.
    Uav,
    /// A constant buffer view.
    Cbv,
    /// With or without comparison.
    Sampler,
}

impl ResourceClass {
    /// The letter in `register(…)`.
    pub fn letter(self) -> u8 {
        match self {
            Self::Srv => b't',
            Self::Uav => b'u',
            Self::Cbv => b'b',
            Self::Sampler => b's',
        }
    }
}
