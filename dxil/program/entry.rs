//! Entry points and the properties of their stages.

use super::{NodeProperties, SemanticKind, Signatures, Stage, coded_enum};

/// A function that the runtime calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The name of the function in the module; mangled for the ray-tracing stages.
    pub function: String,
    /// The name that metadata gives the entry. In a library it equals `function`.
    pub name: String,
    /// They also tell its stage.
    pub properties: StageProperties,
    /// Empty for the compute, node and ray-tracing stages.
    pub signatures: Signatures,
    /// The serialised root signature, if the entry has one.
    pub root_signature: Option<Vec<u8>>,
}

impl Entry {
    /// An entry with empty signatures and no root signature.
    pub fn new(function: String, properties: StageProperties) -> Self {
        Self { name: function.clone(), function, properties, signatures: Signatures::default(), root_signature: None }
    }

    /// In a library, that of its `[shader]` attribute.
    pub fn stage(&self) -> Stage {
        self.properties.stage()
    }

    /// Whether this is a pixel shader that runs once for each sample.
    pub fn runs_per_sample(&self) -> bool {
        let mut inputs = self.signatures.input.iter();
        self.stage() == Stage::Pixel
            && inputs.any(|element| element.interpolation.is_per_sample() || element.kind == SemanticKind::SampleIndex)
    }

    pub(crate) fn writes_position(&self) -> bool {
        self.signatures.output.iter().any(|element| element.kind == SemanticKind::Position)
    }

    pub(crate) fn writes_depth(&self) -> bool {
        use SemanticKind::{Depth, DepthGreaterEqual, DepthLessEqual};
        self.signatures.output.iter().any(|element| matches!(element.kind, Depth | DepthLessEqual | DepthGreaterEqual))
    }

    /// The fewest and the most lanes that its waves may have.
    pub(crate) fn lane_range(&self) -> [u32; 2] {
        self.properties.wave_size().map_or([0, u32::MAX], WaveSize::range)
    }
}

/// What the pipeline must know of an entry. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq)]
pub enum StageProperties {
    /// Runs for each pixel or sample.
    Pixel {
        /// Whether the depth and stencil tests come before the shader.
        early_depth_stencil: bool,
    },
    /// Needs nothing beside its signatures.
    Vertex,
    /// Runs for each primitive, and emits others.
    Geometry(GeometryProperties),
    /// Runs for each control point of a patch.
    Hull(HullProperties),
    /// Runs for each vertex that the tessellator makes.
    Domain {
        /// From `[domain]`.
        domain: TessellatorDomain,
        /// The length of its `OutputPatch`.
        input_control_points: u32,
    },
    /// Runs in thread groups, outside any pipeline.
    Compute {
        /// From `[numthreads]`.
        threads: [u32; 3],
        /// `None` if any size will do.
        wave_size: Option<WaveSize>,
    },
    /// Starts the rays of a dispatch.
    RayGeneration,
    /// Tests a ray against a procedural primitive.
    Intersection,
    /// Accepts or ignores each candidate hit.
    AnyHit {
        /// Of its first parameter.
        payload_size: u32,
        /// Of its second parameter.
        attribute_size: u32,
    },
    /// Runs for the hit that a ray ends with.
    ClosestHit {
        /// Of its first parameter.
        payload_size: u32,
        /// Of its second parameter.
        attribute_size: u32,
    },
    /// Runs for a ray that hits nothing.
    Miss {
        /// Of its only parameter.
        payload_size: u32,
    },
    /// Is run by `CallShader`.
    Callable {
        /// Of the struct that the caller passes.
        parameter_size: u32,
    },
    /// A thread group that writes vertices and primitives.
    Mesh(MeshProperties),
    /// A `payload_size` of 0 is filled in from the `DispatchMesh` call.
    Amplification {
        /// From `[numthreads]`.
        threads: [u32; 3],
        /// Of what it passes to the mesh shaders.
        payload_size: u32,
    },
    /// A node of a work graph.
    Node(Box<NodeProperties>),
}

impl StageProperties {
    /// The stage that has these properties; never a library.
    pub fn stage(&self) -> Stage {
        match self {
            Self::Pixel { .. } => Stage::Pixel,
            Self::Vertex => Stage::Vertex,
            Self::Geometry(_) => Stage::Geometry,
            Self::Hull(_) => Stage::Hull,
            Self::Domain { .. } => Stage::Domain,
            Self::Compute { .. } => Stage::Compute,
            Self::RayGeneration => Stage::RayGeneration,
            Self::Intersection => Stage::Intersection,
            Self::AnyHit { .. } => Stage::AnyHit,
            Self::ClosestHit { .. } => Stage::ClosestHit,
            Self::Miss { .. } => Stage::Miss,
            Self::Callable { .. } => Stage::Callable,
            Self::Mesh(_) => Stage::Mesh,
            Self::Amplification { .. } => Stage::Amplification,
            Self::Node(_) => Stage::Node,
        }
    }

    /// The size of the thread group, for stages that have one.
    pub fn threads(&self) -> Option<[u32; 3]> {
        match self {
            Self::Compute { threads, .. } | Self::Amplification { threads, .. } => Some(*threads),
            Self::Mesh(mesh) => Some(mesh.threads),
            Self::Node(node) => Some(node.threads),
            _ => None,
        }
    }

    /// What `[WaveSize]` asks for, which only compute shaders and nodes can have.
    pub fn wave_size(&self) -> Option<WaveSize> {
        match self {
            Self::Compute { wave_size, .. } => *wave_size,
            Self::Node(node) => node.wave_size,
            _ => None,
        }
    }

    /// The sizes of a ray-tracing stage's payload (or callable parameter) and hit attributes.
    pub(crate) fn ray_sizes(&self) -> (Option<u32>, Option<u32>) {
        match *self {
            Self::AnyHit { payload_size, attribute_size } | Self::ClosestHit { payload_size, attribute_size } => {
                (Some(payload_size), Some(attribute_size))
            }
            Self::Miss { payload_size: size } | Self::Callable { parameter_size: size } => (Some(size), None),
            _ => (None, None),
        }
    }

    /// `Undefined` for all but hull and domain shaders.
    pub fn tessellator_domain(&self) -> TessellatorDomain {
        match self {
            Self::Hull(HullProperties { domain, .. }) | Self::Domain { domain, .. } => *domain,
            _ => TessellatorDomain::Undefined,
        }
    }

    /// The name in the module of a hull shader's patch constant function.
    pub fn patch_constant_function(&self) -> Option<&str> {
        match self {
            Self::Hull(hull) => Some(&hull.patch_constant_function),
            _ => None,
        }
    }
}

/// `[WaveSize]`. A single size has `max` and `preferred` 0; a range may have `preferred` 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct WaveSize {
    /// The fewest lanes, or the only number allowed.
    pub min: u32,
    /// The most lanes.
    pub max: u32,
    /// What the driver should choose if it can.
    pub preferred: u32,
}

impl WaveSize {
    /// The smallest size and the largest.
    pub(crate) fn range(self) -> [u32; 2] {
        [self.min, self.max.max(self.min)]
    }
}

/// What a geometry shader takes and emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometryProperties {
    /// From the keyword on its array of vertices.
    pub input: InputPrimitive,
    /// From `[maxvertexcount]`.
    pub max_vertices: u32,
    /// One bit for each output stream that is declared.
    pub stream_mask: u32,
    /// From the type of its streams.
    pub topology: PrimitiveTopology,
    /// How often it runs for each primitive.
    pub instances: u32,
}

/// A hull shader's patches, and its settings for the tessellator.
#[derive(Clone, Debug, PartialEq)]
pub struct HullProperties {
    /// The name of the function in the module.
    pub patch_constant_function: String,
    /// The length of its `InputPatch`.
    pub input_control_points: u32,
    /// How often it runs for each patch.
    pub output_control_points: u32,
    /// From `[domain]`.
    pub domain: TessellatorDomain,
    /// From `[partitioning]`.
    pub partitioning: TessellatorPartitioning,
    /// From `[outputtopology]`.
    pub output: TessellatorOutput,
    /// From `[maxtessfactor]`; at most 64.
    pub max_tessellation_factor: f32,
}

/// The bounds of what one group of a mesh shader writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshProperties {
    /// From `[numthreads]`.
    pub threads: [u32; 3],
    /// The length of its `vertices` array.
    pub max_vertices: u32,
    /// The length of its `indices` array.
    pub max_primitives: u32,
    /// From `[outputtopology]`.
    pub topology: MeshTopology,
    /// Of what it takes from an amplification shader; 0 for nothing.
    pub payload_size: u32,
}

/// What a geometry shader takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputPrimitive {
    /// The shader is of another stage.
    Undefined,
    /// One vertex.
    Point,
    /// Two vertices.
    Line,
    /// Three vertices.
    Triangle,
    /// `lineadj`: four vertices.
    LineWithAdjacency,
    /// `triangleadj`: six vertices.
    TriangleWithAdjacency,
    /// A patch of 1 to 32 control points.
    Patch(u8),
}

impl InputPrimitive {
    /// The number that DXIL stores.
    pub fn code(self) -> u32 {
        match self {
            Self::Undefined => 0,
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineWithAdjacency => 6,
            Self::TriangleWithAdjacency => 7,
            Self::Patch(points) => 7 + u32::from(points),
        }
    }

    /// The inverse of [`Self::code`].
    pub fn from_code(code: u32) -> Option<Self> {
        use InputPrimitive::*;
        let plain = [Undefined, Point, Line, Triangle, LineWithAdjacency, TriangleWithAdjacency];
        plain.into_iter().chain((1..=32).map(Patch)).find(|primitive| primitive.code() == code)
    }

    /// The length of the shader's array of inputs.
    pub fn vertex_count(self) -> u32 {
        match self {
            Self::Undefined | Self::Point | Self::Line | Self::Triangle => self.code(),
            Self::LineWithAdjacency => 4,
            Self::TriangleWithAdjacency => 6,
            Self::Patch(points) => points.into(),
        }
    }
}

coded_enum! {
    /// What a geometry shader emits.
    pub enum PrimitiveTopology {
        /// The shader is of another stage.
        Undefined,
        /// From a `PointStream`.
        PointList,
        /// No stream gives this.
        LineList,
        /// From a `LineStream`.
        LineStrip,
        /// No stream gives this.
        TriangleList,
        /// From a `TriangleStream`.
        TriangleStrip,
    }
}

coded_enum! {
    /// The shape that the tessellator divides.
    pub enum TessellatorDomain {
        /// The stage does not tessellate.
        Undefined,
        /// `"isoline"`
        Isoline,
        /// `"tri"`
        Triangle,
        /// `"quad"`
        Quad,
    }
}

coded_enum! {
    /// How a tessellation factor is rounded.
    pub enum TessellatorPartitioning {
        /// The stage does not tessellate.
        Undefined,
        /// Up to a whole number.
        Integer,
        /// Up to a power of two.
        Pow2,
        /// Smoothly, between odd numbers.
        FractionalOdd,
        /// Smoothly, between even numbers.
        FractionalEven,
    }
}

coded_enum! {
    /// The primitives that the tessellator makes.
    pub enum TessellatorOutput {
        /// The stage does not tessellate.
        Undefined,
        /// `"point"`
        Point,
        /// `"line"`
        Line,
        /// `"triangle_cw"`
        TriangleClockwise,
        /// `"triangle_ccw"`
        TriangleCounterclockwise,
    }
}

coded_enum! {
    /// The primitives that a mesh shader writes.
    pub enum MeshTopology {
        /// The shader is of another stage.
        Undefined,
        /// Two indices each.
        Line,
        /// Three indices each.
        Triangle,
    }
}
