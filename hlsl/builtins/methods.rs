//! The methods and subscripts of the built-in objects, in the notation of [`super::signature`].

use super::Intrinsic::{Atomic, Buffer, HeapEntry, Ray, Stage, Texture};
use super::Level::{Bias, Explicit, Gradient, Implicit, Zero};
use super::RaySource::{Candidate, Committed, HitObject, Query};
use super::signature::Row;
use super::{
    Access, Atomic as A, BufferOp as B, Dimension, Gather, NodeKind, ObjectKind, RayField as F, RayOp as R,
    StageOp as S, TextureOp as T,
};

/// The groups of methods that an object has.
pub(super) fn of(kind: ObjectKind) -> &'static [&'static [Row]] {
    match kind {
        ObjectKind::Texture(dimension, access) => of_texture(dimension, access),
        ObjectKind::FeedbackTexture(_) => &[FEEDBACK],
        ObjectKind::TypedBuffer(_) => &[TEXEL, LOAD, BUFFER_SIZE],
        ObjectKind::ByteAddressBuffer(Access::Read) => &[RAW_LOAD, BUFFER_SIZE],
        ObjectKind::ByteAddressBuffer(_) => &[RAW_LOAD, RAW_STORE, BUFFER_SIZE],
        ObjectKind::StructuredBuffer(Access::Read) => &[STRUCTURED, STRIDE],
        ObjectKind::StructuredBuffer(_) => &[STRUCTURED, STRIDE, COUNTER],
        ObjectKind::AppendBuffer => &[APPEND, STRIDE],
        ObjectKind::ConsumeBuffer => &[CONSUME, STRIDE],
        ObjectKind::Heap { .. } => &[HEAP],
        ObjectKind::Stream(_) => &[STREAM],
        ObjectKind::InputPatch | ObjectKind::OutputPatch => &[PATCH],
        ObjectKind::RayQuery => &[RAY_QUERY],
        ObjectKind::HitObject => &[HIT_OBJECT],
        ObjectKind::Node(kind) => of_node(kind),
        _ => &[],
    }
}

fn of_texture(dimension: Dimension, access: Access) -> &'static [&'static [Row]] {
    use Dimension::*;
    match (dimension, access) {
        (D2Multisample | D2MultisampleArray, Access::Read) => &[TEXEL, MULTISAMPLE, LOAD_SAMPLE],
        (D2Multisample | D2MultisampleArray, _) => &[TEXEL, MULTISAMPLE, LOAD_RW_SAMPLE],
        (_, Access::Write | Access::Ordered) => &[TEXEL, LOAD, SIZES],
        (D1 | D1Array, _) => &[TEXEL, LOAD_LEVEL, SAMPLE, COMPARE, SIZES, LEVEL_SIZES],
        (D2 | D2Array, _) => &[TEXEL, LOAD_LEVEL, SAMPLE, COMPARE, GATHER, GATHER_2D, SIZES, LEVEL_SIZES],
        (D3, _) => &[TEXEL, LOAD_LEVEL, SAMPLE, SIZES, LEVEL_SIZES],
        (Cube | CubeArray, _) => &[SAMPLE, COMPARE, GATHER, SIZES, LEVEL_SIZES],
    }
}

fn of_node(kind: NodeKind) -> &'static [&'static [Row]] {
    match kind {
        NodeKind::EmptyInput => &[COUNT],
        NodeKind::DispatchInput { writable: true } => &[RECORD, SHARING],
        NodeKind::DispatchInput { .. } | NodeKind::ThreadInput { .. } => &[RECORD],
        NodeKind::GroupInput { .. } => &[RECORDS, COUNT],
        NodeKind::Output => &[OUTPUT, IS_VALID],
        NodeKind::OutputArray => &[OUTPUT_ARRAY],
        NodeKind::EmptyOutput => &[EMPTY_OUTPUT, IS_VALID],
        NodeKind::EmptyOutputArray => &[EMPTY_OUTPUT_ARRAY],
        NodeKind::ThreadOutputRecords | NodeKind::GroupOutputRecords => &[RECORDS, COMPLETE],
    }
}

const SAMPLE: &[Row] = &[
    ("Sample", Texture(T::Sample(Implicit)), "T(SamplerState, float<position> | int<offset>, float, out status)"),
    (
        "SampleBias",
        Texture(T::Sample(Bias)),
        "T(SamplerState, float<position>, float | int<offset>, float, out status)",
    ),
    (
        "SampleGrad",
        Texture(T::Sample(Gradient)),
        "T(SamplerState, float<position>, float<axes>, float<axes> | int<offset>, float, out status)",
    ),
    ("SampleLevel", Texture(T::Sample(Explicit)), "T(SamplerState, float<position>, float | int<offset>, out status)"),
    ("CalculateLevelOfDetail", Texture(T::LevelOfDetail { clamped: true }), "float(any_sampler, float<axes>)"),
    (
        "CalculateLevelOfDetailUnclamped",
        Texture(T::LevelOfDetail { clamped: false }),
        "float(any_sampler, float<axes>)",
    ),
];

const COMPARE: &[Row] = &[
    (
        "SampleCmp",
        Texture(T::SampleCompare(Implicit)),
        "float(SamplerComparisonState, float<position>, float | int<offset>, float, out status)",
    ),
    (
        "SampleCmpBias",
        Texture(T::SampleCompare(Bias)),
        "float(SamplerComparisonState, float<position>, float, float | int<offset>, float, out status)",
    ),
    (
        "SampleCmpGrad",
        Texture(T::SampleCompare(Gradient)),
        "float(SamplerComparisonState, float<position>, float, float<axes>, float<axes> | int<offset>, float, out status)",
    ),
    (
        "SampleCmpLevel",
        Texture(T::SampleCompare(Explicit)),
        "float(SamplerComparisonState, float<position>, float, float | int<offset>, out status)",
    ),
    (
        "SampleCmpLevelZero",
        Texture(T::SampleCompare(Zero)),
        "float(SamplerComparisonState, float<position>, float | int<offset>, out status)",
    ),
];

const GATHER_ONE: &str = "texel<4>(SamplerState, float<position> | int<offset>, out status)";
const GATHER_FOUR: &str = "texel<4>(SamplerState, float<position>, int<2>, int<2>, int<2>, int<2> | out status)";
const COMPARE_ONE: &str = "texel<4>(SamplerComparisonState, float<position>, float | int<offset>, out status)";
const COMPARE_FOUR: &str =
    "texel<4>(SamplerComparisonState, float<position>, float, int<2>, int<2>, int<2>, int<2> | out status)";

const GATHER: &[Row] = &[
    ("Gather", Texture(T::Gather(Gather::Channel(0))), GATHER_ONE),
    ("GatherRed", Texture(T::Gather(Gather::Channel(0))), GATHER_ONE),
    ("GatherGreen", Texture(T::Gather(Gather::Channel(1))), GATHER_ONE),
    ("GatherBlue", Texture(T::Gather(Gather::Channel(2))), GATHER_ONE),
    ("GatherAlpha", Texture(T::Gather(Gather::Channel(3))), GATHER_ONE),
    ("GatherCmp", Texture(T::Gather(Gather::Compare(0))), COMPARE_ONE),
    ("GatherCmpRed", Texture(T::Gather(Gather::Compare(0))), COMPARE_ONE),
    ("GatherCmpGreen", Texture(T::Gather(Gather::Compare(1))), COMPARE_ONE),
    ("GatherCmpBlue", Texture(T::Gather(Gather::Compare(2))), COMPARE_ONE),
    ("GatherCmpAlpha", Texture(T::Gather(Gather::Compare(3))), COMPARE_ONE),
];

const GATHER_2D: &[Row] = &[
    ("GatherRed", Texture(T::Gather(Gather::Channel(0))), GATHER_FOUR),
    ("GatherGreen", Texture(T::Gather(Gather::Channel(1))), GATHER_FOUR),
    ("GatherBlue", Texture(T::Gather(Gather::Channel(2))), GATHER_FOUR),
    ("GatherAlpha", Texture(T::Gather(Gather::Channel(3))), GATHER_FOUR),
    ("GatherCmpRed", Texture(T::Gather(Gather::Compare(0))), COMPARE_FOUR),
    ("GatherCmpGreen", Texture(T::Gather(Gather::Compare(1))), COMPARE_FOUR),
    ("GatherCmpBlue", Texture(T::Gather(Gather::Compare(2))), COMPARE_FOUR),
    ("GatherCmpAlpha", Texture(T::Gather(Gather::Compare(3))), COMPARE_FOUR),
    ("GatherRaw", Texture(T::Gather(Gather::Raw)), GATHER_ONE),
];

const SIZES: &[Row] = &[("GetDimensions", Texture(T::Dimensions), "void(out sizes)")];

const LEVEL_SIZES: &[Row] = &[("GetDimensions", Texture(T::Dimensions), "void(uint, out sizes, out uint)")];

const TEXEL: &[Row] = &[("[]", Texture(T::Texel), "place T(uint<position>)")];

const LOAD_LEVEL: &[Row] = &[
    ("Load", Texture(T::Load), "T(int<position+1> | int<offset>, out status)"),
    ("mips[][]", Texture(T::TexelAt), "place T(uint, uint<position>)"),
];

const LOAD: &[Row] = &[("Load", Texture(T::Load), "T(int<position> | out status)")];

const MULTISAMPLE: &[Row] = &[
    ("GetDimensions", Texture(T::Dimensions), "void(out sizes, out uint)"),
    ("GetSamplePosition", Texture(T::SamplePosition), "float<2>(int)"),
    ("sample[][]", Texture(T::TexelAt), "place T(uint, uint<position>)"),
];

const LOAD_SAMPLE: &[Row] = &[("Load", Texture(T::Load), "T(int<position>, int | int<offset>, out status)")];

const LOAD_RW_SAMPLE: &[Row] = &[("Load", Texture(T::Load), "T(int<position>, int | out status)")];

const FEEDBACK: &[Row] = &[
    (
        "WriteSamplerFeedback",
        Texture(T::WriteFeedback(Implicit)),
        "void(sampled_texture, SamplerState, float<position> | float)",
    ),
    (
        "WriteSamplerFeedbackBias",
        Texture(T::WriteFeedback(Bias)),
        "void(sampled_texture, SamplerState, float<position>, float | float)",
    ),
    (
        "WriteSamplerFeedbackGrad",
        Texture(T::WriteFeedback(Gradient)),
        "void(sampled_texture, SamplerState, float<position>, float<axes>, float<axes> | float)",
    ),
    (
        "WriteSamplerFeedbackLevel",
        Texture(T::WriteFeedback(Explicit)),
        "void(sampled_texture, SamplerState, float<position>, float)",
    ),
];

const BUFFER_SIZE: &[Row] = &[("GetDimensions", Texture(T::Dimensions), "void(out only_unsigned)")];

const RAW_LOAD: &[Row] = &[
    ("Load", Buffer(B::Load), "U(uint | out status)"),
    ("Load2", Buffer(B::Load), "uint<2>(uint | out status)"),
    ("Load3", Buffer(B::Load), "uint<3>(uint | out status)"),
    ("Load4", Buffer(B::Load), "uint<4>(uint | out status)"),
];

const RAW_STORE: &[Row] = &[
    ("Store", Buffer(B::Store), "void(uint, U)"),
    ("Store2", Buffer(B::Store), "void(uint, uint<2>)"),
    ("Store3", Buffer(B::Store), "void(uint, uint<3>)"),
    ("Store4", Buffer(B::Store), "void(uint, uint<4>)"),
    ("InterlockedAdd", Atomic(A::Add), "void(uint, uint | out uint)"),
    ("InterlockedAnd", Atomic(A::And), "void(uint, uint | out uint)"),
    ("InterlockedOr", Atomic(A::Or), "void(uint, uint | out uint)"),
    ("InterlockedXor", Atomic(A::Xor), "void(uint, uint | out uint)"),
    ("InterlockedMin", Atomic(A::Min), "void(uint, integer32 | out uint)"),
    ("InterlockedMax", Atomic(A::Max), "void(uint, integer32 | out uint)"),
    ("InterlockedExchange", Atomic(A::Exchange), "void(uint, uint, out uint)"),
    ("InterlockedCompareStore", Atomic(A::CompareExchange), "void(uint, uint, uint)"),
    ("InterlockedCompareExchange", Atomic(A::CompareExchange), "void(uint, uint, uint, out uint)"),
    ("InterlockedAdd64", Atomic(A::Add), "void(uint, uint64_t | out uint64_t)"),
    ("InterlockedAnd64", Atomic(A::And), "void(uint, uint64_t | out uint64_t)"),
    ("InterlockedOr64", Atomic(A::Or), "void(uint, uint64_t | out uint64_t)"),
    ("InterlockedXor64", Atomic(A::Xor), "void(uint, uint64_t | out uint64_t)"),
    ("InterlockedMin64", Atomic(A::Min), "void(uint, integer64 | out uint64_t)"),
    ("InterlockedMax64", Atomic(A::Max), "void(uint, integer64 | out uint64_t)"),
    ("InterlockedExchange64", Atomic(A::Exchange), "void(uint, uint64_t, out uint64_t)"),
    ("InterlockedCompareStore64", Atomic(A::CompareExchange), "void(uint, uint64_t, uint64_t)"),
    ("InterlockedCompareExchange64", Atomic(A::CompareExchange), "void(uint, uint64_t, uint64_t, out uint64_t)"),
    ("InterlockedExchangeFloat", Atomic(A::Exchange), "void(uint, float, out float)"),
    ("InterlockedCompareStoreFloatBitwise", Atomic(A::CompareExchange), "void(uint, float, float)"),
    ("InterlockedCompareExchangeFloatBitwise", Atomic(A::CompareExchange), "void(uint, float, float, out float)"),
];

const STRIDE: &[Row] = &[("GetDimensions", Texture(T::Dimensions), "void(out only_unsigned, out only_unsigned)")];

const STRUCTURED: &[Row] =
    &[("[]", Buffer(B::Element), "place T(uint)"), ("Load", Buffer(B::Load), "T(int | out status)")];

const COUNTER: &[Row] = &[
    ("IncrementCounter", Buffer(B::IncrementCounter), "uint()"),
    ("DecrementCounter", Buffer(B::DecrementCounter), "uint()"),
];

const APPEND: &[Row] = &[("Append", Buffer(B::Append), "void(T)")];

const CONSUME: &[Row] = &[("Consume", Buffer(B::Consume), "T()")];

const HEAP: &[Row] = &[("[]", HeapEntry, "heap_entry(uint)")];

const STREAM: &[Row] =
    &[("Append", Stage(S::StreamAppend), "void(T)"), ("RestartStrip", Stage(S::RestartStrip), "void()")];

const PATCH: &[Row] = &[("[]", Stage(S::ControlPoint), "place T(uint)")];

const RAY_QUERY: &[Row] = &[
    ("TraceRayInline", Ray(R::TraceInline), "void(RaytracingAccelerationStructure, uint, uint, RayDesc)"),
    ("Proceed", Ray(R::Proceed), "bool()"),
    ("Abort", Ray(R::Abort), "void()"),
    ("CommitNonOpaqueTriangleHit", Ray(R::CommitTriangle), "void()"),
    ("CommitProceduralPrimitiveHit", Ray(R::CommitProcedural), "void(float)"),
    ("WorldRayOrigin", Ray(R::Get(Query, F::WorldOrigin)), "float<3>()"),
    ("WorldRayDirection", Ray(R::Get(Query, F::WorldDirection)), "float<3>()"),
    ("RayFlags", Ray(R::Get(Query, F::Flags)), "uint()"),
    ("RayTMin", Ray(R::Get(Query, F::TMin)), "float()"),
    ("CandidateType", Ray(R::Get(Candidate, F::Status)), "uint()"),
    ("CandidateTriangleRayT", Ray(R::Get(Candidate, F::T)), "float()"),
    ("CandidateProceduralPrimitiveNonOpaque", Ray(R::Get(Candidate, F::NonOpaque)), "bool()"),
    ("CandidateObjectRayOrigin", Ray(R::Get(Candidate, F::ObjectOrigin)), "float<3>()"),
    ("CandidateObjectRayDirection", Ray(R::Get(Candidate, F::ObjectDirection)), "float<3>()"),
    ("CandidateObjectToWorld3x4", Ray(R::Get(Candidate, F::ObjectToWorld)), "float<3x4>()"),
    ("CandidateObjectToWorld4x3", Ray(R::Get(Candidate, F::ObjectToWorld)), "float<4x3>()"),
    ("CandidateWorldToObject3x4", Ray(R::Get(Candidate, F::WorldToObject)), "float<3x4>()"),
    ("CandidateWorldToObject4x3", Ray(R::Get(Candidate, F::WorldToObject)), "float<4x3>()"),
    ("CandidateInstanceIndex", Ray(R::Get(Candidate, F::InstanceIndex)), "uint()"),
    ("CandidateInstanceID", Ray(R::Get(Candidate, F::InstanceId)), "uint()"),
    ("CandidateGeometryIndex", Ray(R::Get(Candidate, F::GeometryIndex)), "uint()"),
    ("CandidatePrimitiveIndex", Ray(R::Get(Candidate, F::PrimitiveIndex)), "uint()"),
    ("CandidateTriangleFrontFace", Ray(R::Get(Candidate, F::FrontFace)), "bool()"),
    ("CandidateTriangleBarycentrics", Ray(R::Get(Candidate, F::Barycentrics)), "float<2>()"),
    ("CandidateInstanceContributionToHitGroupIndex", Ray(R::Get(Candidate, F::HitGroupContribution)), "uint()"),
    ("CommittedStatus", Ray(R::Get(Committed, F::Status)), "uint()"),
    ("CommittedRayT", Ray(R::Get(Committed, F::T)), "float()"),
    ("CommittedObjectRayOrigin", Ray(R::Get(Committed, F::ObjectOrigin)), "float<3>()"),
    ("CommittedObjectRayDirection", Ray(R::Get(Committed, F::ObjectDirection)), "float<3>()"),
    ("CommittedObjectToWorld3x4", Ray(R::Get(Committed, F::ObjectToWorld)), "float<3x4>()"),
    ("CommittedObjectToWorld4x3", Ray(R::Get(Committed, F::ObjectToWorld)), "float<4x3>()"),
    ("CommittedWorldToObject3x4", Ray(R::Get(Committed, F::WorldToObject)), "float<3x4>()"),
    ("CommittedWorldToObject4x3", Ray(R::Get(Committed, F::WorldToObject)), "float<4x3>()"),
    ("CommittedInstanceIndex", Ray(R::Get(Committed, F::InstanceIndex)), "uint()"),
    ("CommittedInstanceID", Ray(R::Get(Committed, F::InstanceId)), "uint()"),
    ("CommittedGeometryIndex", Ray(R::Get(Committed, F::GeometryIndex)), "uint()"),
    ("CommittedPrimitiveIndex", Ray(R::Get(Committed, F::PrimitiveIndex)), "uint()"),
    ("CommittedTriangleFrontFace", Ray(R::Get(Committed, F::FrontFace)), "bool()"),
    ("CommittedTriangleBarycentrics", Ray(R::Get(Committed, F::Barycentrics)), "float<2>()"),
    ("CommittedInstanceContributionToHitGroupIndex", Ray(R::Get(Committed, F::HitGroupContribution)), "uint()"),
];

const HIT_OBJECT: &[Row] = &[
    ("MakeNop", Ray(R::MakeNop), "static HitObject()"),
    ("MakeMiss", Ray(R::MakeMiss), "static HitObject(uint, uint, RayDesc)"),
    ("FromRayQuery", Ray(R::FromRayQuery), "static HitObject(RayQuery)"),
    ("FromRayQuery", Ray(R::FromRayQuery), "static HitObject(RayQuery, uint, attributes)"),
    (
        "TraceRay",
        Ray(R::TraceHitObject),
        "static HitObject(RaytracingAccelerationStructure, uint, uint, uint, uint, uint, RayDesc, inout struct)",
    ),
    ("Invoke", Ray(R::Invoke), "static void(HitObject, inout struct)"),
    ("GetAttributes", Ray(R::Attributes), "void(out attributes)"),
    ("SetShaderTableIndex", Ray(R::SetShaderTableIndex), "void(uint)"),
    ("LoadLocalRootTableConstant", Ray(R::LocalRootConstant), "uint(uint)"),
    ("IsMiss", Ray(R::Get(HitObject, F::IsMiss)), "bool()"),
    ("IsHit", Ray(R::Get(HitObject, F::IsHit)), "bool()"),
    ("IsNop", Ray(R::Get(HitObject, F::IsNop)), "bool()"),
    ("GetWorldRayOrigin", Ray(R::Get(HitObject, F::WorldOrigin)), "float<3>()"),
    ("GetWorldRayDirection", Ray(R::Get(HitObject, F::WorldDirection)), "float<3>()"),
    ("GetRayFlags", Ray(R::Get(HitObject, F::Flags)), "uint()"),
    ("GetRayTMin", Ray(R::Get(HitObject, F::TMin)), "float()"),
    ("GetRayTCurrent", Ray(R::Get(HitObject, F::T)), "float()"),
    ("GetHitKind", Ray(R::Get(HitObject, F::HitKind)), "uint()"),
    ("GetShaderTableIndex", Ray(R::Get(HitObject, F::ShaderTableIndex)), "uint()"),
    ("GetObjectRayOrigin", Ray(R::Get(HitObject, F::ObjectOrigin)), "float<3>()"),
    ("GetObjectRayDirection", Ray(R::Get(HitObject, F::ObjectDirection)), "float<3>()"),
    ("GetObjectToWorld3x4", Ray(R::Get(HitObject, F::ObjectToWorld)), "float<3x4>()"),
    ("GetObjectToWorld4x3", Ray(R::Get(HitObject, F::ObjectToWorld)), "float<4x3>()"),
    ("GetWorldToObject3x4", Ray(R::Get(HitObject, F::WorldToObject)), "float<3x4>()"),
    ("GetWorldToObject4x3", Ray(R::Get(HitObject, F::WorldToObject)), "float<4x3>()"),
    ("GetInstanceIndex", Ray(R::Get(HitObject, F::InstanceIndex)), "uint()"),
    ("GetInstanceID", Ray(R::Get(HitObject, F::InstanceId)), "uint()"),
    ("GetGeometryIndex", Ray(R::Get(HitObject, F::GeometryIndex)), "uint()"),
    ("GetPrimitiveIndex", Ray(R::Get(HitObject, F::PrimitiveIndex)), "uint()"),
];

const RECORD: &[Row] = &[("Get", Stage(S::Record), "place T()")];

const RECORDS: &[Row] = &[("Get", Stage(S::Record), "place T(| uint)"), ("[]", Stage(S::Record), "place T(uint)")];

const COUNT: &[Row] = &[("Count", Stage(S::RecordCount), "uint()")];

const SHARING: &[Row] = &[("FinishedCrossGroupSharing", Stage(S::FinishedCrossGroupSharing), "bool()")];

const COMPLETE: &[Row] = &[("OutputComplete", Stage(S::OutputComplete), "void()")];

const IS_VALID: &[Row] = &[("IsValid", Stage(S::OutputIsValid), "bool()")];

const OUTPUT: &[Row] = &[
    ("GetThreadNodeOutputRecords", Stage(S::OutputRecords { per_thread: true }), "ThreadNodeOutputRecords(uint)"),
    ("GetGroupNodeOutputRecords", Stage(S::OutputRecords { per_thread: false }), "GroupNodeOutputRecords(uint)"),
];

const EMPTY_OUTPUT: &[Row] = &[
    ("ThreadIncrementOutputCount", Stage(S::IncrementOutputCount { per_thread: true }), "void(uint)"),
    ("GroupIncrementOutputCount", Stage(S::IncrementOutputCount { per_thread: false }), "void(uint)"),
];

const OUTPUT_ARRAY: &[Row] = &[("[]", Stage(S::NodeOutputElement), "NodeOutput(uint)")];

const EMPTY_OUTPUT_ARRAY: &[Row] = &[("[]", Stage(S::NodeOutputElement), "EmptyNodeOutput(uint)")];
