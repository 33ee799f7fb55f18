//! Entry points and the properties of their stages.

use super::{NodeProperties, SemanticKind, Signatures, Stage, coded_enum};

/// A function that the runtime calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The name of the function in the module; mangled for the ray-tracing stages.
    pub function: String,
    /// The name that metadata gives the entry. In a library it equals `function`.
    pub name: String,
    pub properties: StageProperties,
    pub signatures: Signatures,
    /// The serialised root signature, if the entry has one.
    pub root_signature: Option<Vec<u8>>,
}

impl Entry {
    /// An entry with empty signatures and no root signature.
    pub fn new(function: String, properties: StageProperties) -> Self {
        Self { name: function.clone(), function, properties, signatures: Signatures::default(), root_signature: None }
    }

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
    Pixel {
        early_depth_stencil: bool,
    },
    Vertex,
    Geometry(GeometryProperties),
    Hull(HullProperties),
    Domain {
        domain: TessellatorDomain,
        input_control_points: u32,
    },
    Compute {
        threads: [u32; 3],
        wave_size: Option<WaveSize>,
    },
    RayGeneration,
    Intersection,
    AnyHit {
        payload_size: u32,
        attribute_size: u32,
    },
    ClosestHit {
        payload_size: u32,
        attribute_size: u32,
    },
    Miss {
        payload_size: u32,
    },
    Callable {
        parameter_size: u32,
    },
    Mesh(MeshProperties),
    /// A `payload_size` of 0 is filled in from the `DispatchMesh` call.
    Amplification {
        threads: [u32; 3],
        payload_size: u32,
    },
    Node(Box<NodeProperties>),
}

impl StageProperties {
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

    pub fn wave_size(&self) -> Option<WaveSize> {
        match self {
            Self::Compute { wave_size, .. } => *wave_size,
            Self::Node(node) => node.wave_size,
            _ => None,
        }
    }

    /// The sizes of a ray-tracing stage's payload (or callable parameter) and hit attributes.
    pub fn ray_sizes(&self) -> (Option<u32>, Option<u32>) {
        match *self {
            Self::AnyHit { payload_size, attribute_size } | Self::ClosestHit { payload_size, attribute_size } => {
                (Some(payload_size), Some(attribute_size))
            }
            Self::Miss { payload_size: size } | Self::Callable { parameter_size: size } => (Some(size), None),
            _ => (None, None),
        }
    }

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
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
}

impl WaveSize {
    /// The smallest size and the largest.
    pub(crate) fn range(self) -> [u32; 2] {
        [self.min, self.max.max(self.min)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometryProperties {
    pub input: InputPrimitive,
    pub max_vertices: u32,
    /// One bit for each output stream that is declared.
    pub stream_mask: u32,
    pub topology: PrimitiveTopology,
    pub instances: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HullProperties {
    /// The name of the function in the module.
    pub patch_constant_function: String,
    pub input_control_points: u32,
    pub output_control_points: u32,
    pub domain: TessellatorDomain,
    pub partitioning: TessellatorPartitioning,
    pub output: TessellatorOutput,
    pub max_tessellation_factor: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshProperties {
    pub threads: [u32; 3],
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub topology: MeshTopology,
    pub payload_size: u32,
}

/// What a geometry shader takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputPrimitive {
    Undefined,
    Point,
    Line,
    Triangle,
    LineWithAdjacency,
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

    pub fn from_code(code: u32) -> Option<Self> {
        use InputPrimitive::*;
        let plain = [Undefined, Point, Line, Triangle, LineWithAdjacency, TriangleWithAdjacency];
        plain.into_iter().chain((1..=32).map(Patch)).find(|primitive| primitive.code() == code)
    }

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
    pub enum PrimitiveTopology { Undefined, PointList, LineList, LineStrip, TriangleList, TriangleStrip, }
}

coded_enum! {
    pub enum TessellatorDomain { Undefined, Isoline, Triangle, Quad, }
}

coded_enum! {
    pub enum TessellatorPartitioning { Undefined, Integer, Pow2, FractionalOdd, FractionalEven, }
}

coded_enum! {
    pub enum TessellatorOutput { Undefined, Point, Line, TriangleClockwise, TriangleCounterclockwise, }
}

coded_enum! {
    pub enum MeshTopology { Undefined, Line, Triangle, }
}
