//! The built-in functions, in the notation of [`super::signature`]. The first overload that fits is taken.

use super::Intrinsic::*;
use super::RaySource::Shader;
use super::math::MATH;
use super::signature::Row;
use super::{
    Atomic as A, Derivative as D, Inside, PatchDomain, RayField as F, RayOp as R, Reduction, StageOp as S, WaveOp as W,
};

/// The functions of the global namespace.
pub(super) const GLOBAL: &[&[Row]] = &[MATH, GRAPHICS, SYNCHRONISATION, WAVES, RAYS];

/// The functions of the namespace `dx`.
pub(super) const DX: &[Row] = &[
    ("MaybeReorderThread", Ray(R::Reorder), "void(HitObject)"),
    ("MaybeReorderThread", Ray(R::Reorder), "void(uint, uint)"),
    ("MaybeReorderThread", Ray(R::Reorder), "void(HitObject, uint, uint)"),
];

/// Functions that a program may mention, but that no entry point may reach.
#[rustfmt::skip]
pub(super) const UNSUPPORTED: &[&str] = &[
    "abort", "printf", "source_mark",
    "tex1D", "tex1Dbias", "tex1Dgrad", "tex1Dlod", "tex1Dproj",
    "tex2D", "tex2Dbias", "tex2Dgrad", "tex2Dlod", "tex2Dproj",
    "tex3D", "tex3Dbias", "tex3Dgrad", "tex3Dlod", "tex3Dproj",
    "texCUBE", "texCUBEbias", "texCUBEgrad", "texCUBElod", "texCUBEproj",
];

const TRIANGLE_FACTORS: &str = "void(float<3>, float<1>, out float<3>, out float<1>, out float<1>)";
const QUAD_FACTORS: &str = "void(float<4>, float<1>, out float<4>, out float<2>, out float<2>)";
const QUAD_2D_FACTORS: &str = "void(float<4>, float<2>, out float<4>, out float<2>, out float<2>)";

const GRAPHICS: &[Row] = &[
    ("ddx", Derivative(D::CoarseX), "real<*>(real<*>)"),
    ("ddx_coarse", Derivative(D::CoarseX), "real<*>(real<*>)"),
    ("ddx_fine", Derivative(D::FineX), "real<*>(real<*>)"),
    ("ddy", Derivative(D::CoarseY), "real<*>(real<*>)"),
    ("ddy_coarse", Derivative(D::CoarseY), "real<*>(real<*>)"),
    ("ddy_fine", Derivative(D::FineY), "real<*>(real<*>)"),
    ("fwidth", Derivative(D::Width), "real<*>(real<*>)"),
    ("clip", Clip, "void(float<*>)"),
    ("IsHelperLane", IsHelperLane, "bool()"),
    ("GetRenderTargetSampleCount", RenderTargetSampleCount, "uint()"),
    ("GetRenderTargetSamplePosition", RenderTargetSamplePosition, "float<2>(int)"),
    ("CheckAccessFullyMapped", CheckAccessFullyMapped, "bool(only_unsigned)"),
    ("NonUniformResourceIndex", NonUniformResourceIndex, "any<*>(any<*>)"),
    ("EvaluateAttributeAtSample", Stage(S::EvaluateAtSample), "number<*>(number<*>, uint)"),
    ("EvaluateAttributeCentroid", Stage(S::EvaluateCentroid), "number<*>(number<*>)"),
    ("EvaluateAttributeSnapped", Stage(S::EvaluateSnapped), "number<*>(number<*>, int<2>)"),
    ("GetAttributeAtVertex", Stage(S::AttributeAtVertex), "number<*>(number<*>, uint)"),
    ("SetMeshOutputCounts", Stage(S::SetMeshOutputCounts), "void(uint, uint)"),
    ("DispatchMesh", Stage(S::DispatchMesh), "void(uint, uint, uint, struct)"),
    ("GetRemainingRecursionLevels", Stage(S::RemainingRecursionLevels), "uint()"),
    ("ProcessTriTessFactorsAvg", TessFactors(PatchDomain::Triangle, Inside::Average), TRIANGLE_FACTORS),
    ("ProcessTriTessFactorsMin", TessFactors(PatchDomain::Triangle, Inside::Min), TRIANGLE_FACTORS),
    ("ProcessTriTessFactorsMax", TessFactors(PatchDomain::Triangle, Inside::Max), TRIANGLE_FACTORS),
    ("ProcessQuadTessFactorsAvg", TessFactors(PatchDomain::Quad, Inside::Average), QUAD_FACTORS),
    ("ProcessQuadTessFactorsMin", TessFactors(PatchDomain::Quad, Inside::Min), QUAD_FACTORS),
    ("ProcessQuadTessFactorsMax", TessFactors(PatchDomain::Quad, Inside::Max), QUAD_FACTORS),
    ("Process2DQuadTessFactorsAvg", TessFactors(PatchDomain::Quad2D, Inside::Average), QUAD_2D_FACTORS),
    ("Process2DQuadTessFactorsMin", TessFactors(PatchDomain::Quad2D, Inside::Min), QUAD_2D_FACTORS),
    ("Process2DQuadTessFactorsMax", TessFactors(PatchDomain::Quad2D, Inside::Max), QUAD_2D_FACTORS),
    ("ProcessIsolineTessFactors", IsolineTessFactors, "void(float<1>, float<1>, out float<1>, out float<1>)"),
];

const SYNCHRONISATION: &[Row] = &[
    ("AllMemoryBarrier", MemoryBarrier { device: true, group: true, syncs: false }, "void()"),
    ("AllMemoryBarrierWithGroupSync", MemoryBarrier { device: true, group: true, syncs: true }, "void()"),
    ("DeviceMemoryBarrier", MemoryBarrier { device: true, group: false, syncs: false }, "void()"),
    ("DeviceMemoryBarrierWithGroupSync", MemoryBarrier { device: true, group: false, syncs: true }, "void()"),
    ("GroupMemoryBarrier", MemoryBarrier { device: false, group: true, syncs: false }, "void()"),
    ("GroupMemoryBarrierWithGroupSync", MemoryBarrier { device: false, group: true, syncs: true }, "void()"),
    ("Barrier", Barrier, "void(uint, uint)"),
    ("Barrier", Barrier, "void(uav_or_record, uint)"),
    ("InterlockedAdd", Atomic(A::Add), "void(place only_integer32, uint | out integer32)"),
    ("InterlockedAdd", Atomic(A::Add), "void(place only_integer64, uint64_t | out integer64)"),
    ("InterlockedAnd", Atomic(A::And), "void(place only_integer32, uint | out integer32)"),
    ("InterlockedAnd", Atomic(A::And), "void(place only_integer64, uint64_t | out integer64)"),
    ("InterlockedOr", Atomic(A::Or), "void(place only_integer32, uint | out integer32)"),
    ("InterlockedOr", Atomic(A::Or), "void(place only_integer64, uint64_t | out integer64)"),
    ("InterlockedXor", Atomic(A::Xor), "void(place only_integer32, uint | out integer32)"),
    ("InterlockedXor", Atomic(A::Xor), "void(place only_integer64, uint64_t | out integer64)"),
    ("InterlockedMin", Atomic(A::Min), "void(place only_integer32, integer32 | out integer32)"),
    ("InterlockedMin", Atomic(A::Min), "void(place only_integer64, integer64 | out integer64)"),
    ("InterlockedMax", Atomic(A::Max), "void(place only_integer32, integer32 | out integer32)"),
    ("InterlockedMax", Atomic(A::Max), "void(place only_integer64, integer64 | out integer64)"),
    ("InterlockedExchange", Atomic(A::Exchange), "void(place only_integer32, uint, out integer32)"),
    ("InterlockedExchange", Atomic(A::Exchange), "void(place only_integer64, integer64, out integer64)"),
    ("InterlockedExchange", Atomic(A::Exchange), "void(place only_float, float, out float)"),
    ("InterlockedCompareStore", Atomic(A::CompareExchange), "void(place only_integer32, uint, uint)"),
    ("InterlockedCompareStore", Atomic(A::CompareExchange), "void(place only_integer64, uint64_t, uint64_t)"),
    ("InterlockedCompareExchange", Atomic(A::CompareExchange), "void(place only_integer32, uint, uint, out integer32)"),
    (
        "InterlockedCompareExchange",
        Atomic(A::CompareExchange),
        "void(place only_integer64, uint64_t, uint64_t, out integer64)",
    ),
    ("InterlockedCompareStoreFloatBitwise", Atomic(A::CompareExchange), "void(place only_float, float, float)"),
    (
        "InterlockedCompareExchangeFloatBitwise",
        Atomic(A::CompareExchange),
        "void(place only_float, float, float, out float)",
    ),
];

const WAVES: &[Row] = &[
    ("WaveIsFirstLane", Wave(W::IsFirstLane), "bool()"),
    ("WaveGetLaneIndex", Wave(W::LaneIndex), "uint()"),
    ("WaveGetLaneCount", Wave(W::LaneCount), "uint()"),
    ("WaveActiveAnyTrue", Wave(W::AnyTrue), "bool(bool)"),
    ("WaveActiveAllTrue", Wave(W::AllTrue), "bool(bool)"),
    ("WaveActiveAllEqual", Wave(W::AllEqual), "bool<*>(any<*>)"),
    ("WaveActiveBallot", Wave(W::Ballot), "uint<4>(bool)"),
    ("WaveReadLaneAt", Wave(W::ReadLaneAt), "any<*>(any<*>, uint)"),
    ("WaveReadLaneFirst", Wave(W::ReadLaneFirst), "any<*>(any<*>)"),
    ("WaveMatch", Wave(W::Match), "uint<4>(number<*>)"),
    ("WaveActiveSum", Wave(W::Active(Reduction::Sum)), "number<*>(number<*>)"),
    ("WaveActiveProduct", Wave(W::Active(Reduction::Product)), "number<*>(number<*>)"),
    ("WaveActiveMin", Wave(W::Active(Reduction::Min)), "number<*>(number<*>)"),
    ("WaveActiveMax", Wave(W::Active(Reduction::Max)), "number<*>(number<*>)"),
    ("WaveActiveBitAnd", Wave(W::Active(Reduction::And)), "only_unsigned<*>(only_unsigned<*>)"),
    ("WaveActiveBitOr", Wave(W::Active(Reduction::Or)), "only_unsigned<*>(only_unsigned<*>)"),
    ("WaveActiveBitXor", Wave(W::Active(Reduction::Xor)), "only_unsigned<*>(only_unsigned<*>)"),
    ("WaveActiveCountBits", Wave(W::Active(Reduction::CountBits)), "uint(bool)"),
    ("WavePrefixSum", Wave(W::Prefix(Reduction::Sum)), "number<*>(number<*>)"),
    ("WavePrefixProduct", Wave(W::Prefix(Reduction::Product)), "number<*>(number<*>)"),
    ("WavePrefixCountBits", Wave(W::Prefix(Reduction::CountBits)), "uint(bool)"),
    ("WaveMultiPrefixSum", Wave(W::MultiPrefix(Reduction::Sum)), "number<*>(number<*>, uint<4>)"),
    ("WaveMultiPrefixProduct", Wave(W::MultiPrefix(Reduction::Product)), "number<*>(number<*>, uint<4>)"),
    ("WaveMultiPrefixBitAnd", Wave(W::MultiPrefix(Reduction::And)), "integer<*>(integer<*>, uint<4>)"),
    ("WaveMultiPrefixBitOr", Wave(W::MultiPrefix(Reduction::Or)), "integer<*>(integer<*>, uint<4>)"),
    ("WaveMultiPrefixBitXor", Wave(W::MultiPrefix(Reduction::Xor)), "integer<*>(integer<*>, uint<4>)"),
    ("WaveMultiPrefixCountBits", Wave(W::MultiPrefix(Reduction::CountBits)), "uint(bool, uint<4>)"),
    ("QuadReadLaneAt", Wave(W::QuadReadLaneAt), "number<*>(number<*>, uint)"),
    ("QuadReadAcrossX", Wave(W::QuadAcrossX), "number<*>(number<*>)"),
    ("QuadReadAcrossY", Wave(W::QuadAcrossY), "number<*>(number<*>)"),
    ("QuadReadAcrossDiagonal", Wave(W::QuadAcrossDiagonal), "number<*>(number<*>)"),
    ("QuadAny", Wave(W::QuadAny), "bool(bool)"),
    ("QuadAll", Wave(W::QuadAll), "bool(bool)"),
];

const RAYS: &[Row] = &[
    (
        "TraceRay",
        Ray(R::Trace),
        "void(RaytracingAccelerationStructure, uint, uint, uint, uint, uint, RayDesc, inout struct)",
    ),
    ("ReportHit", Ray(R::ReportHit), "bool(float, uint, attributes)"),
    ("CallShader", Ray(R::CallShader), "void(uint, inout struct)"),
    ("IgnoreHit", Ray(R::IgnoreHit), "void()"),
    ("AcceptHitAndEndSearch", Ray(R::AcceptHit), "void()"),
    ("DispatchRaysIndex", Ray(R::Get(Shader, F::DispatchIndex)), "uint<3>()"),
    ("DispatchRaysDimensions", Ray(R::Get(Shader, F::DispatchDimensions)), "uint<3>()"),
    ("WorldRayOrigin", Ray(R::Get(Shader, F::WorldOrigin)), "float<3>()"),
    ("WorldRayDirection", Ray(R::Get(Shader, F::WorldDirection)), "float<3>()"),
    ("RayFlags", Ray(R::Get(Shader, F::Flags)), "uint()"),
    ("RayTMin", Ray(R::Get(Shader, F::TMin)), "float()"),
    ("RayTCurrent", Ray(R::Get(Shader, F::T)), "float()"),
    ("HitKind", Ray(R::Get(Shader, F::HitKind)), "uint()"),
    ("ObjectToWorld", Ray(R::Get(Shader, F::ObjectToWorld)), "float<3x4>()"),
    ("WorldToObject", Ray(R::Get(Shader, F::WorldToObject)), "float<3x4>()"),
    ("ObjectRayOrigin", Ray(R::Get(Shader, F::ObjectOrigin)), "float<3>()"),
    ("ObjectRayDirection", Ray(R::Get(Shader, F::ObjectDirection)), "float<3>()"),
    ("ObjectToWorld3x4", Ray(R::Get(Shader, F::ObjectToWorld)), "float<3x4>()"),
    ("ObjectToWorld4x3", Ray(R::Get(Shader, F::ObjectToWorld)), "float<4x3>()"),
    ("WorldToObject3x4", Ray(R::Get(Shader, F::WorldToObject)), "float<3x4>()"),
    ("WorldToObject4x3", Ray(R::Get(Shader, F::WorldToObject)), "float<4x3>()"),
    ("InstanceIndex", Ray(R::Get(Shader, F::InstanceIndex)), "uint()"),
    ("InstanceID", Ray(R::Get(Shader, F::InstanceId)), "uint()"),
    ("GeometryIndex", Ray(R::Get(Shader, F::GeometryIndex)), "uint()"),
    ("PrimitiveIndex", Ray(R::Get(Shader, F::PrimitiveIndex)), "uint()"),
];
