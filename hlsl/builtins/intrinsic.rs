//! What each built-in function, method and operator does, grouped by how it is lowered.

/// A built-in function, method or operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    Math(Math),
    Derivative(Derivative),
    Wave(WaveOp),
    /// On the place in the first argument or, as a method, at a byte offset.
    Atomic(Atomic),
    Texture(TextureOp),
    Buffer(BufferOp),
    Ray(RayOp),
    /// A function or method whose meaning depends on the entry point's inputs and outputs.
    Stage(StageOp),
    /// `GroupMemoryBarrier` and its relatives.
    MemoryBarrier {
        device: bool,
        group: bool,
        syncs: bool,
    },
    /// `Barrier`, on flags or on an object.
    Barrier,
    /// `Process…TessFactors…`
    TessFactors(PatchDomain, Inside),
    IsolineTessFactors,
    Clip,
    IsHelperLane,
    RenderTargetSampleCount,
    RenderTargetSamplePosition,
    CheckAccessFullyMapped,
    NonUniformResourceIndex,
    /// A descriptor heap's name.
    Heap,
    /// `[]` on a descriptor heap.
    HeapEntry,
    /// Declared by DXC, but without a meaning in DXIL.
    Unsupported(&'static str),
}

impl Intrinsic {
    /// Whether this is a method that changes the value of its object.
    pub fn writes_this(self) -> bool {
        self == Self::Ray(RayOp::SetShaderTableIndex)
    }

    /// Whether an input of this function is best passed where it lies, as `DispatchMesh` does with its payload.
    pub fn takes_input_in_place(self) -> bool {
        self == Self::Stage(StageOp::DispatchMesh)
    }
}

/// A function whose results depend on its arguments alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Abs,
    Acos,
    AddUint64,
    All,
    And,
    Any,
    AsDouble,
    Asin,
    Atan,
    Atan2,
    /// `asfloat`, `asint`, `asuint` and their 16-bit forms.
    BitCast,
    Ceil,
    Clamp,
    ColorToBytes,
    Cos,
    Cosh,
    CountBits,
    Cross,
    Degrees,
    Determinant,
    Distance,
    Dot,
    Dot2Add,
    Dot4AddPacked,
    Dst,
    Exp,
    Exp2,
    F16ToF32,
    F32ToF16,
    FaceForward,
    FirstBitHigh,
    FirstBitLow,
    Floor,
    Fma,
    Fmod,
    Frac,
    Frexp,
    IsFinite,
    IsInf,
    IsNan,
    IsNormal,
    Ldexp,
    Length,
    Lerp,
    Lit,
    Log,
    Log10,
    Log2,
    Mad,
    MatrixProduct,
    Max,
    Min,
    Modf,
    Msad4,
    Normalize,
    Or,
    Pack,
    PackClamped,
    Pow,
    Radians,
    Rcp,
    Reflect,
    Refract,
    ReverseBits,
    Round,
    Rsqrt,
    Saturate,
    /// `mul` with a scalar on either side.
    Scale,
    Select,
    Sign,
    Sin,
    SinCos,
    Sinh,
    SmoothStep,
    /// `asuint` of a `double`.
    SplitDouble,
    Sqrt,
    Step,
    Tan,
    Tanh,
    Transpose,
    Trunc,
    Unpack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Derivative {
    CoarseX,
    CoarseY,
    FineX,
    FineY,
    /// `fwidth`
    Width,
}

/// How a wave operation combines the values of its lanes. The first four, and the next three, are in DXIL's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
    CountBits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveOp {
    IsFirstLane,
    LaneIndex,
    LaneCount,
    AnyTrue,
    AllTrue,
    AllEqual,
    Ballot,
    ReadLaneAt,
    ReadLaneFirst,
    Match,
    Active(Reduction),
    Prefix(Reduction),
    MultiPrefix(Reduction),
    QuadReadLaneAt,
    QuadAcrossX,
    QuadAcrossY,
    QuadAcrossDiagonal,
    QuadAny,
    QuadAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    /// Also `InterlockedCompareStore`, which lacks the last argument.
    CompareExchange,
}

/// How a sample chooses its level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Implicit,
    Bias,
    Gradient,
    Explicit,
    Zero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gather {
    Channel(u8),
    Compare(u8),
    Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    Sample(Level),
    SampleCompare(Level),
    WriteFeedback(Level),
    Gather(Gather),
    LevelOfDetail {
        clamped: bool,
    },
    Load,
    /// `[position]`, on a typed buffer too.
    Texel,
    /// `.mips[level][position]` or `.sample[index][position]`.
    TexelAt,
    /// Of any texture or buffer.
    Dimensions,
    SamplePosition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferOp {
    /// `[index]` on a structured buffer.
    Element,
    /// From a structured or byte-address buffer.
    Load,
    Store,
    IncrementCounter,
    DecrementCounter,
    Append,
    Consume,
}

/// Whose ray or hit is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RaySource {
    /// The one that the running shader was called for.
    Shader,
    Query,
    Candidate,
    Committed,
    HitObject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayField {
    DispatchIndex,
    DispatchDimensions,
    Flags,
    TMin,
    T,
    WorldOrigin,
    WorldDirection,
    ObjectOrigin,
    ObjectDirection,
    /// Transposed where the result has four rows.
    ObjectToWorld,
    WorldToObject,
    InstanceIndex,
    InstanceId,
    GeometryIndex,
    PrimitiveIndex,
    HitKind,
    /// `CandidateType` or `CommittedStatus`.
    Status,
    NonOpaque,
    FrontFace,
    Barycentrics,
    HitGroupContribution,
    ShaderTableIndex,
    IsMiss,
    IsHit,
    IsNop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayOp {
    Get(RaySource, RayField),
    Trace,
    ReportHit,
    CallShader,
    IgnoreHit,
    AcceptHit,
    TraceInline,
    Proceed,
    Abort,
    CommitTriangle,
    CommitProcedural,
    MakeNop,
    MakeMiss,
    FromRayQuery,
    TraceHitObject,
    Invoke,
    Attributes,
    SetShaderTableIndex,
    LocalRootConstant,
    Reorder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageOp {
    EvaluateAtSample,
    EvaluateCentroid,
    EvaluateSnapped,
    AttributeAtVertex,
    StreamAppend,
    RestartStrip,
    /// `[index]` on a patch.
    ControlPoint,
    SetMeshOutputCounts,
    DispatchMesh,
    /// `Get()`, `Get(index)` or `[index]` on node records.
    Record,
    /// `[index]` on an array of node outputs.
    NodeOutputElement,
    RecordCount,
    FinishedCrossGroupSharing,
    OutputRecords {
        per_thread: bool,
    },
    IncrementOutputCount {
        per_thread: bool,
    },
    OutputIsValid,
    OutputComplete,
    RemainingRecursionLevels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PatchDomain {
    Triangle,
    Quad,
    /// A quad with an inside factor for each axis.
    Quad2D,
}

/// How a patch's inside factor follows from its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Inside {
    Average,
    Min,
    Max,
}
