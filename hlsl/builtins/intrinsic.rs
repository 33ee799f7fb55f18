//! What each built-in function, method and operator does, grouped by how it is lowered.

use super::Math;

/// A built-in function, method or operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// It has no effect, so it may be folded or dropped.
    Math(Math),
    /// It reads the other lanes of the quad.
    Derivative(Derivative),
    /// It depends on which lanes are active.
    Wave(WaveOp),
    /// On the place in the first argument or, as a method, at a byte offset.
    Atomic(Atomic),
    /// A method of a texture or a typed buffer.
    Texture(TextureOp),
    /// A method of a structured or byte-address buffer.
    Buffer(BufferOp),
    /// A function of ray tracing, or a method of `RayQuery` or `HitObject`.
    Ray(RayOp),
    /// A function or method whose meaning depends on the entry point's inputs and outputs.
    Stage(StageOp),
    /// `GroupMemoryBarrier` and its relatives.
    MemoryBarrier {
        /// Whether it orders accesses to resources.
        device: bool,
        /// Whether it orders accesses to `groupshared` variables.
        group: bool,
        /// Whether the threads of the group also wait for one another.
        syncs: bool,
    },
    /// `Barrier`, on flags or on an object.
    Barrier,
    /// `Process…TessFactors…`
    TessFactors(PatchDomain, Inside),
    /// `ProcessIsolineTessFactors`
    IsolineTessFactors,
    /// Discards the pixel if any component is negative.
    Clip,
    /// Whether the lane runs only for the derivatives of others.
    IsHelperLane,
    /// `GetRenderTargetSampleCount`
    RenderTargetSampleCount,
    /// `GetRenderTargetSamplePosition`
    RenderTargetSamplePosition,
    /// Tests the status of an access to a tiled resource.
    CheckAccessFullyMapped,
    /// Gives its argument, marked as differing between lanes.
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

/// The difference of a value between the lanes of a quad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Derivative {
    /// `ddx`, which may be the same for the whole quad.
    CoarseX,
    /// `ddy`, which may be the same for the whole quad.
    CoarseY,
    /// `ddx_fine`, within the lane's own row.
    FineX,
    /// `ddy_fine`, within the lane's own column.
    FineY,
    /// `fwidth`
    Width,
}

/// How a wave operation combines the values of its lanes. The first four, and the next three, are in DXIL's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    /// `+`
    Sum,
    /// `*`
    Product,
    /// The least, signed or not as the type says.
    Min,
    /// The greatest, signed or not as the type says.
    Max,
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
    /// The number of lanes in which a `bool` is true.
    CountBits,
}

/// A `Wave…` or `Quad…` function. Only active lanes take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveOp {
    /// True in the active lane with the lowest index.
    IsFirstLane,
    /// `WaveGetLaneIndex`
    LaneIndex,
    /// The size of the wave, inactive lanes included.
    LaneCount,
    /// `WaveActiveAnyTrue`
    AnyTrue,
    /// `WaveActiveAllTrue`
    AllTrue,
    /// For each component, whether all lanes agree.
    AllEqual,
    /// A bit for each lane in which the argument is true.
    Ballot,
    /// The value in the lane that the second argument names.
    ReadLaneAt,
    /// The value in the active lane with the lowest index.
    ReadLaneFirst,
    /// A bit for each lane that has the same value as this one.
    Match,
    /// Over all lanes.
    Active(Reduction),
    /// Over the lanes below this one: an exclusive scan.
    Prefix(Reduction),
    /// As `Prefix`, within the lanes of a mask.
    MultiPrefix(Reduction),
    /// The value in one of the quad's four lanes.
    QuadReadLaneAt,
    /// The value in the other lane of the same row.
    QuadAcrossX,
    /// The value in the other lane of the same column.
    QuadAcrossY,
    /// The value in the opposite corner.
    QuadAcrossDiagonal,
    /// Whether it is true in some lane of the quad.
    QuadAny,
    /// Whether it is true in all four.
    QuadAll,
}

/// An `Interlocked…` operation. It can also give the value from before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    /// It wraps around.
    Add,
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
    /// Signed or not, as the type says.
    Min,
    /// Signed or not, as the type says.
    Max,
    /// Stores the value, whatever was there.
    Exchange,
    /// Also `InterlockedCompareStore`, which lacks the last argument.
    CompareExchange,
}

/// How a sample chooses its level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// From the derivatives of the coordinates.
    Implicit,
    /// The same, plus an argument.
    Bias,
    /// From derivatives that are given.
    Gradient,
    /// An argument gives it.
    Explicit,
    /// The most detailed level.
    Zero,
}

/// What is fetched from each of the four texels that bilinear filtering would blend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gather {
    /// One channel, from red as 0.
    Channel(u8),
    /// The result of comparing that channel with a value.
    Compare(u8),
    /// The bits of the texel, without any conversion.
    Raw,
}

/// A method or subscript of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    /// A filtered read.
    Sample(Level),
    /// The filtered results of comparing texels with a value.
    SampleCompare(Level),
    /// Records which texels a sample would read.
    WriteFeedback(Level),
    /// Four texels, unfiltered.
    Gather(Gather),
    /// The level that a sample would use.
    LevelOfDetail {
        /// Whether it is kept within the levels that the texture and the sampler have.
        clamped: bool,
    },
    /// One texel at whole coordinates, without a sampler.
    Load,
    /// `[position]`, on a typed buffer too.
    Texel,
    /// `.mips[level][position]` or `.sample[index][position]`.
    TexelAt,
    /// Of any texture or buffer.
    Dimensions,
    /// Where a sample of a multisample texture lies in its pixel.
    SamplePosition,
}

/// A method or subscript of a buffer without a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferOp {
    /// `[index]` on a structured buffer.
    Element,
    /// From a structured or byte-address buffer.
    Load,
    /// To a byte-address buffer.
    Store,
    /// Gives the value from before.
    IncrementCounter,
    /// Gives the new value.
    DecrementCounter,
    /// Increments the counter, and stores at its old value.
    Append,
    /// Decrements the counter, and loads at its new value.
    Consume,
}

/// Whose ray or hit is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RaySource {
    /// The one that the running shader was called for.
    Shader,
    /// The ray of a `RayQuery`.
    Query,
    /// The hit that a query has stopped at.
    Candidate,
    /// The nearest hit that a query has accepted so far.
    Committed,
    /// The hit or miss that a `dx::HitObject` holds.
    HitObject,
}

/// A property of a ray or of its hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayField {
    /// `DispatchRaysIndex`
    DispatchIndex,
    /// `DispatchRaysDimensions`
    DispatchDimensions,
    /// The `RAY_FLAG`s that it was traced with.
    Flags,
    /// The distance at which the ray starts.
    TMin,
    /// The distance of the hit, or the end of the ray if there is none.
    T,
    /// As it was traced.
    WorldOrigin,
    /// As it was traced, and so not always of length 1.
    WorldDirection,
    /// In the space of the instance.
    ObjectOrigin,
    /// In the space of the instance.
    ObjectDirection,
    /// Transposed where the result has four rows.
    ObjectToWorld,
    /// The inverse of `ObjectToWorld`, and transposed likewise.
    WorldToObject,
    /// The instance's position in the top-level structure.
    InstanceIndex,
    /// The number that the host gave the instance.
    InstanceId,
    /// The geometry's position in the bottom-level structure.
    GeometryIndex,
    /// The primitive's position in its geometry.
    PrimitiveIndex,
    /// What `ReportHit` was given, or the side of a triangle.
    HitKind,
    /// `CandidateType` or `CommittedStatus`.
    Status,
    /// `CandidateProceduralPrimitiveNonOpaque`
    NonOpaque,
    /// Whether a triangle was hit from the front.
    FrontFace,
    /// The weights of a triangle's second and third vertex.
    Barycentrics,
    /// The instance's offset into the table of hit groups.
    HitGroupContribution,
    /// The record whose shader a hit object would invoke.
    ShaderTableIndex,
    /// Whether a hit object's ray hit nothing.
    IsMiss,
    /// Whether it hit something.
    IsHit,
    /// Whether a hit object holds no ray at all.
    IsNop,
}

/// An operation of a ray-tracing pipeline, a ray query or a hit object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayOp {
    /// Reads a property, and changes nothing.
    Get(RaySource, RayField),
    /// `TraceRay`
    Trace,
    /// From an intersection shader; tells whether the hit was accepted.
    ReportHit,
    /// Runs a callable shader from the table.
    CallShader,
    /// Ends an any-hit shader, and the search goes on.
    IgnoreHit,
    /// `AcceptHitAndEndSearch`
    AcceptHit,
    /// Gives a query its ray.
    TraceInline,
    /// Searches on to the next candidate; false when there is none.
    Proceed,
    /// Ends a query's search.
    Abort,
    /// `CommitNonOpaqueTriangleHit`
    CommitTriangle,
    /// `CommitProceduralPrimitiveHit`
    CommitProcedural,
    /// A hit object that invokes nothing.
    MakeNop,
    /// A hit object that invokes a miss shader.
    MakeMiss,
    /// A hit object for a query's committed hit.
    FromRayQuery,
    /// `HitObject::TraceRay`, which runs no closest-hit or miss shader.
    TraceHitObject,
    /// Runs that shader for a hit object.
    Invoke,
    /// `GetAttributes` of a hit object.
    Attributes,
    /// Changes which shader a hit object invokes.
    SetShaderTableIndex,
    /// `LoadLocalRootTableConstant`
    LocalRootConstant,
    /// `dx::MaybeReorderThread`
    Reorder,
}

/// An operation on a stage's own inputs or outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageOp {
    /// Interpolates a pixel shader's input again, at one sample.
    EvaluateAtSample,
    /// The same, at a covered point.
    EvaluateCentroid,
    /// The same, at an offset in sixteenths of a pixel.
    EvaluateSnapped,
    /// An input as one vertex of the triangle gave it.
    AttributeAtVertex,
    /// Emits a vertex from a geometry shader.
    StreamAppend,
    /// Ends the strip that a stream is building.
    RestartStrip,
    /// `[index]` on a patch.
    ControlPoint,
    /// Says how many vertices and primitives a mesh shader writes.
    SetMeshOutputCounts,
    /// Starts mesh shaders from an amplification shader.
    DispatchMesh,
    /// `Get()`, `Get(index)` or `[index]` on node records.
    Record,
    /// `[index]` on an array of node outputs.
    NodeOutputElement,
    /// How many input records a coalescing node got.
    RecordCount,
    /// True in the last group that calls it on a shared record.
    FinishedCrossGroupSharing,
    /// Allocates records for another node.
    OutputRecords {
        /// Whether each thread gets its own, and not the group as a whole.
        per_thread: bool,
    },
    /// The same for records without data.
    IncrementOutputCount {
        /// Whether each thread counts, and not the group as a whole.
        per_thread: bool,
    },
    /// Whether the graph has the node that an output names.
    OutputIsValid,
    /// Hands written records over to their node.
    OutputComplete,
    /// How often the node may still send records to itself.
    RemainingRecursionLevels,
}

/// The shape that a `Process…TessFactors…` function is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PatchDomain {
    /// Three edges and one inside factor.
    Triangle,
    /// Four edges, and one inside factor for both axes.
    Quad,
    /// A quad with an inside factor for each axis.
    Quad2D,
}

/// How a patch's inside factor follows from its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Inside {
    /// The functions that end in `Avg`.
    Average,
    /// The factor of the coarsest edge.
    Min,
    /// The factor of the finest edge.
    Max,
}
