//! The table of DXIL operations, by class. A class is one function: its name, operands, result and effect.
//!
//! An operation gives its opcode, then: `on`, its overloads (see [`Op::accepts`]); `since`, the minor number of its
//! first shader model; `only`, its stages; and `is`, its traits. Operand names are only for disassemblies to show;
//! code finds an operand by the [`Role`] that follows its `as`.

use super::{Class, Effect, Role, Row, Slot, Stages, Traits};

macro_rules! operations {
    ($($class:literal($($operand:ident: $slot:ident $(as $role:ident)?),*) -> $result:ident, $effect:ident { $(
        $name:ident = $code:literal $(on($overloads:literal))? $(since($minor:literal))? $(only($($stage:ident)|+))?
        $(is($trait:ident))*;
    )+ })+) => {
        /// A DXIL operation. The discriminant is its opcode.
        #[allow(non_camel_case_types, reason = "the names are those of the DXIL specification")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Op { $($(#[doc = concat!("`dx.op.", $class, "` with opcode ", $code, ".")] $name = $code,)+)+ }

        impl Op {
            /// Every operation.
            pub const ALL: &[Op] = &[$($(Op::$name,)+)+];

            /// The operation with this opcode.
            pub fn from_code(code: u32) -> Option<Op> {
                match code { $($($code => Some(Op::$name),)+)+ _ => None }
            }

            /// The operation that [`Op::name`] calls so.
            pub fn from_name(name: &str) -> Option<Op> {
                match name { $($(stringify!($name) => Some(Op::$name),)+)+ _ => None }
            }

            pub(super) fn class(self) -> &'static Class {
                match self { $($(Op::$name)|+ => &Class {
                    name: $class,
                    operand_names: &[$(stringify!($operand)),*],
                    operands: &[$(Slot::$slot),*],
                    roles: &[$([$(Role::$role,)? Role::Other][0]),*],
                    result: Slot::$result,
                    effect: Effect::$effect,
                },)+ }
            }

            pub(super) fn row(self) -> &'static Row {
                match self { $($(Op::$name => &const {
                    Row::new(stringify!($name))
                        $(.on($overloads))? $(.since($minor))? $(.only(Stages::empty()$(.union(Stages::$stage))+))?
                        $(.with(Traits::$trait))*
                },)+)+ }
            }
        }
    };
}

operations! {
    "loadInput"(inputSigId: I32 as InputId, rowIndex: I32, colIndex: I8, gsVertexAxis: I32) -> T, Pure {
        LoadInput = 4 on("hfwi");
    }
    "storeOutput"(outputSigId: I32, rowIndex: I32, colIndex: I8, value: T) -> Void, Any { StoreOutput = 5 on("hfwi"); }
    "unary"(value: T) -> T, Pure {
        FAbs = 6 on("hfd<hfd"); Saturate = 7 on("hfd<hfd"); Cos = 12 on("hf<hf"); Sin = 13 on("hf<hf");
        Tan = 14 on("hf<hf"); Acos = 15 on("hf<hf"); Asin = 16 on("hf<hf"); Atan = 17 on("hf<hf");
        Hcos = 18 on("hf<hf"); Hsin = 19 on("hf<hf"); Htan = 20 on("hf<hf"); Exp = 21 on("hf<hf");
        Frc = 22 on("hf<hf"); Log = 23 on("hf<hf"); Sqrt = 24 on("hf<hf"); Rsqrt = 25 on("hf<hf");
        Round_ne = 26 on("hf<hf"); Round_ni = 27 on("hf<hf"); Round_pi = 28 on("hf<hf"); Round_z = 29 on("hf<hf");
        Bfrev = 30 on("wil<wil"); DerivCoarseX = 83 on("hf<hf") only(QUADS) is(GRADIENT) is(DERIVATIVE);
        DerivCoarseY = 84 on("hf<hf") only(QUADS) is(GRADIENT) is(DERIVATIVE);
        DerivFineX = 85 on("hf<hf") only(QUADS) is(GRADIENT) is(DERIVATIVE);
        DerivFineY = 86 on("hf<hf") only(QUADS) is(GRADIENT) is(DERIVATIVE);
    }
    "isSpecialFloat"(value: T) -> I1Like, Pure {
        IsNaN = 8 on("hf<hf"); IsInf = 9 on("hf<hf"); IsFinite = 10 on("hf<hf"); IsNormal = 11 on("hf<hf");
    }
    "unaryBits"(value: T) -> I32Like, Pure {
        Countbits = 31 on("wil<wil"); FirstbitLo = 32 on("wil<wil"); FirstbitHi = 33 on("wil<wil");
        FirstbitSHi = 34 on("wil<wil");
    }
    "binary"(a: T, b: T) -> T, Pure {
        FMax = 35 on("hfd<hfd"); FMin = 36 on("hfd<hfd"); IMax = 37 on("wil<wil"); IMin = 38 on("wil<wil");
        UMax = 39 on("wil<wil"); UMin = 40 on("wil<wil");
    }
    "binaryWithTwoOuts"(a: T, b: T) -> TwoI32, Pure { IMul = 41 on("i"); UMul = 42 on("i"); UDiv = 43 on("i"); }
    "binaryWithCarryOrBorrow"(a: T, b: T) -> I32Carry, Pure { UAddc = 44 on("i"); USubb = 45 on("i"); }
    "tertiary"(a: T, b: T, c: T) -> T, Pure {
        FMad = 46 on("hfd<hfd"); Fma = 47 on("d<d"); IMad = 48 on("wil<wil"); UMad = 49 on("wil<wil");
        Msad = 50 on("i"); Ibfe = 51 on("i"); Ubfe = 52 on("i");
    }
    "quaternary"(width: T, offset: T, value: T, replacedValue: T) -> T, Pure { Bfi = 53 on("i"); }
    "dot2"(ax: T, ay: T, bx: T, by: T) -> T, Pure { Dot2 = 54 on("hf"); }
    "dot3"(ax: T, ay: T, az: T, bx: T, by: T, bz: T) -> T, Pure { Dot3 = 55 on("hf"); }
    "dot4"(ax: T, ay: T, az: T, aw: T, bx: T, by: T, bz: T, bw: T) -> T, Pure { Dot4 = 56 on("hf"); }
    "createHandle"(resourceClass: I8, rangeId: I32, index: I32, nonUniformIndex: I1) -> Handle, ReadOnly {
        CreateHandle = 57;
    }
    "cbufferLoad"(handle: Handle, byteOffset: I32, alignment: I32) -> T, ReadOnly { CBufferLoad = 58 on("hfd8wil"); }
    "cbufferLoadLegacy"(handle: Handle, regIndex: I32) -> CBufRet, ReadOnly { CBufferLoadLegacy = 59 on("hfdwil"); }
    "sample"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset, clamp: F32) -> ResRet, ReadOnly {
        Sample = 60 on("hfwi") only(QUADS) is(GRADIENT);
    }
    "sampleBias"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset, bias: F32 as Bias,
            clamp: F32) -> ResRet, ReadOnly { SampleBias = 61 on("hfwi") only(QUADS) is(GRADIENT); }
    "sampleLevel"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset, LOD: F32) -> ResRet, ReadOnly {
        SampleLevel = 62 on("hfwi");
    }
    "sampleGrad"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32,
            ddy1: F32, ddy2: F32, clamp: F32) -> ResRet, ReadOnly { SampleGrad = 63 on("hfwi"); }
    "sampleCmp"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset, compareValue: F32 as CompareValue,
            clamp: F32) -> ResRet, ReadOnly { SampleCmp = 64 on("hf") only(QUADS) is(GRADIENT); }
    "sampleCmpLevelZero"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset,
            compareValue: F32 as CompareValue) -> ResRet, ReadOnly { SampleCmpLevelZero = 65 on("hf"); }
    "textureLoad"(srv: Handle, mipLevelOrSampleCount: I32, coord0: I32, coord1: I32, coord2: I32,
            offset0: I32 as TexelOffset, offset1: I32 as TexelOffset, offset2: I32 as TexelOffset) -> ResRet, ReadOnly {
        TextureLoad = 66 on("hfwi");
    }
    "textureStore"(srv: Handle, coord0: I32, coord1: I32, coord2: I32, value0: T as StoredValue,
            value1: T as StoredValue, value2: T as StoredValue, value3: T as StoredValue,
            mask: I8 as WriteMask) -> Void, Any { TextureStore = 67 on("hfwi"); }
    "bufferLoad"(srv: Handle, index: I32, wot: I32) -> ResRet, ReadOnly { BufferLoad = 68 on("hfwi"); }
    "bufferStore"(uav: Handle, coord0: I32, coord1: I32, value0: T as StoredValue, value1: T as StoredValue,
            value2: T as StoredValue, value3: T as StoredValue, mask: I8 as WriteMask) -> Void, Any {
        BufferStore = 69 on("hfwi");
    }
    "bufferUpdateCounter"(uav: Handle, inc: I8) -> I32, Any { BufferUpdateCounter = 70; }
    "checkAccessFullyMapped"(status: T) -> I1, ReadOnly { CheckAccessFullyMapped = 71 on("i"); }
    "getDimensions"(handle: Handle, mipLevel: I32) -> Dimensions, ReadOnly { GetDimensions = 72; }
    "textureGather"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, channel: I32) -> ResRet, ReadOnly { TextureGather = 73 on("hfwi") is(GATHER); }
    "textureGatherCmp"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, channel: I32, compareValue: F32 as CompareValue) -> ResRet, ReadOnly {
        TextureGatherCmp = 74 on("hfwi") is(GATHER);
    }
    "texture2DMSGetSamplePosition"(srv: Handle, index: I32) -> SamplePos, ReadOnly {
        Texture2DMSGetSamplePosition = 75;
    }
    "renderTargetGetSamplePosition"(index: I32) -> SamplePos, ReadOnly {
        RenderTargetGetSamplePosition = 76 only(PIXEL);
    }
    "renderTargetGetSampleCount"() -> I32, ReadOnly { RenderTargetGetSampleCount = 77 only(PIXEL); }
    "atomicBinOp"(handle: Handle, atomicOp: I32, offset0: I32, offset1: I32, offset2: I32, newValue: T) -> T, Any {
        AtomicBinOp = 78 on("li");
    }
    "atomicCompareExchange"(handle: Handle, offset0: I32, offset1: I32, offset2: I32, compareValue: T,
            newValue: T) -> T, Any { AtomicCompareExchange = 79 on("li"); }
    "barrier"(barrierMode: I32) -> Void, NoDuplicate { Barrier = 80 is(BARRIER); }
    "calculateLOD"(handle: Handle, sampler: Handle as Sampler, coord0: T as Coordinate, coord1: T as Coordinate,
            coord2: T as Coordinate, clamped: I1) -> F32, ReadOnly {
        CalculateLOD = 81 on("f") only(QUADS) is(GRADIENT);
    }
    "discard"(condition: I1) -> Void, Any { Discard = 82 only(PIXEL); }
    "evalSnapped"(inputSigId: I32 as InputId, inputRowIndex: I32, inputColIndex: I8, offsetX: I32,
            offsetY: I32) -> T, Pure { EvalSnapped = 87 on("hf") only(PIXEL); }
    "evalSampleIndex"(inputSigId: I32 as InputId, inputRowIndex: I32, inputColIndex: I8, sampleIndex: I32) -> T, Pure {
        EvalSampleIndex = 88 on("hf") only(PIXEL);
    }
    "evalCentroid"(inputSigId: I32 as InputId, inputRowIndex: I32, inputColIndex: I8) -> T, Pure {
        EvalCentroid = 89 on("hf") only(PIXEL);
    }
    "sampleIndex"() -> T, Pure { SampleIndex = 90 on("i") only(PIXEL); }
    "coverage"() -> T, Pure { Coverage = 91 on("i") only(PIXEL); }
    "innerCoverage"() -> T, Pure { InnerCoverage = 92 on("i") only(PIXEL); }
    "threadId"(component: I32) -> T, Pure { ThreadId = 93 on("i") only(GROUPS); }
    "groupId"(component: I32) -> T, Pure { GroupId = 94 on("i") only(GROUPS); }
    "threadIdInGroup"(component: I32) -> T, Pure { ThreadIdInGroup = 95 on("i") only(GROUPS); }
    "flattenedThreadIdInGroup"() -> T, Pure { FlattenedThreadIdInGroup = 96 on("i") only(GROUPS); }
    "emitStream"(streamId: I8) -> Void, Any { EmitStream = 97 only(GEOMETRY); }
    "cutStream"(streamId: I8) -> Void, Any { CutStream = 98 only(GEOMETRY); }
    "emitThenCutStream"(streamId: I8) -> Void, Any { EmitThenCutStream = 99 only(GEOMETRY); }
    "gsInstanceID"() -> T, Pure { GSInstanceID = 100 on("i") only(GEOMETRY); }
    "makeDouble"(lo: I32, hi: I32) -> T, Pure { MakeDouble = 101 on("d"); }
    "splitDouble"(value: T) -> SplitDouble, Pure { SplitDouble = 102 on("d"); }
    "loadOutputControlPoint"(inputSigId: I32 as InputId, row: I32, col: I8, index: I32) -> T, Pure {
        LoadOutputControlPoint = 103 on("hfwi") only(DOMAIN | HULL);
    }
    "loadPatchConstant"(inputSigId: I32 as InputId, row: I32, col: I8) -> T, Pure {
        LoadPatchConstant = 104 on("hfwi") only(DOMAIN | HULL);
    }
    "domainLocation"(component: I8) -> T, Pure { DomainLocation = 105 on("f") only(DOMAIN); }
    "storePatchConstant"(outputSigID: I32, row: I32, col: I8, value: T) -> Void, Any {
        StorePatchConstant = 106 on("hfwi") only(HULL);
    }
    "outputControlPointID"() -> T, Pure { OutputControlPointID = 107 on("i") only(HULL); }
    "primitiveID"() -> T, Pure { PrimitiveID = 108 on("i") only(GEOMETRY | DOMAIN | HULL); }
    "cycleCounterLegacy"() -> TwoI32, Any { CycleCounterLegacy = 109; }
    "waveIsFirstLane"() -> I1, Any { WaveIsFirstLane = 110 is(WAVE); }
    "waveGetLaneIndex"() -> I32, ReadOnly { WaveGetLaneIndex = 111 is(WAVE); }
    "waveGetLaneCount"() -> I32, Pure { WaveGetLaneCount = 112 is(WAVE); }
    "waveAnyTrue"(cond: I1) -> I1, Any { WaveAnyTrue = 113 is(WAVE); }
    "waveAllTrue"(cond: I1) -> I1, Any { WaveAllTrue = 114 is(WAVE); }
    "waveActiveAllEqual"(value: T) -> I1Like, Any { WaveActiveAllEqual = 115 on("hfd18wil<hfd18wil") is(WAVE); }
    "waveActiveBallot"(cond: I1) -> FourI32, Any { WaveActiveBallot = 116 is(WAVE); }
    "waveReadLaneAt"(value: T, lane: I32) -> T, Any { WaveReadLaneAt = 117 on("hfd18wil<hfd18wil") is(WAVE); }
    "waveReadLaneFirst"(value: T) -> T, Any { WaveReadLaneFirst = 118 on("hfd18wil<hfd18wil") is(WAVE); }
    "waveActiveOp"(value: T, op: I8, sop: I8) -> T, Any { WaveActiveOp = 119 on("hfd18wil<hfd18wil") is(WAVE); }
    "waveActiveBit"(value: T, op: I8) -> T, Any { WaveActiveBit = 120 on("8wil<8wil") is(WAVE); }
    "wavePrefixOp"(value: T, op: I8, sop: I8) -> T, Any { WavePrefixOp = 121 on("hfd8wil<hfd8wil") is(WAVE); }
    "wavePrefixOp"(value: I1) -> I32, Any { WavePrefixBitCount = 136 is(WAVE); }
    "quadReadLaneAt"(value: T, quadLane: I32) -> T, Any {
        QuadReadLaneAt = 122 on("hfd18wil<hfd18wil") only(QUADS) is(WAVE);
    }
    "quadOp"(value: T, op: I8) -> T, Any { QuadOp = 123 on("hfd8wil<hfd8wil") only(QUADS) is(WAVE); }
    "bitcastI16toF16"(value: I16) -> F16, Pure { BitcastI16toF16 = 124; }
    "bitcastF16toI16"(value: F16) -> I16, Pure { BitcastF16toI16 = 125; }
    "bitcastI32toF32"(value: I32) -> F32, Pure { BitcastI32toF32 = 126; }
    "bitcastF32toI32"(value: F32) -> I32, Pure { BitcastF32toI32 = 127; }
    "bitcastI64toF64"(value: I64) -> F64, Pure { BitcastI64toF64 = 128; }
    "bitcastF64toI64"(value: F64) -> I64, Pure { BitcastF64toI64 = 129; }
    "legacyF32ToF16"(value: F32) -> I32, Pure { LegacyF32ToF16 = 130; }
    "legacyF16ToF32"(value: I32) -> F32, Pure { LegacyF16ToF32 = 131; }
    "legacyDoubleToFloat"(value: F64) -> F32, Pure { LegacyDoubleToFloat = 132; }
    "legacyDoubleToSInt32"(value: F64) -> I32, Pure { LegacyDoubleToSInt32 = 133; }
    "legacyDoubleToUInt32"(value: F64) -> I32, Pure { LegacyDoubleToUInt32 = 134; }
    "waveAllOp"(value: I1) -> I32, Any { WaveAllBitCount = 135 is(WAVE); }
    "attributeAtVertex"(inputSigId: I32 as InputId, inputRowIndex: I32, inputColIndex: I8, VertexID: I8) -> T, Pure {
        AttributeAtVertex = 137 on("hfiw") since(1) only(PIXEL);
    }
    "viewID"() -> T, Pure { ViewID = 138 on("i") since(1) only(VERTEX | HULL | DOMAIN | GEOMETRY | PIXEL | MESH); }
    "rawBufferLoad"(srv: Handle, index: I32, elementOffset: I32, mask: I8, alignment: I32) -> ResRet, ReadOnly {
        RawBufferLoad = 139 on("hfwidl") since(2) is(TRANSLATED);
    }
    "rawBufferStore"(uav: Handle, index: I32, elementOffset: I32, value0: T as StoredValue, value1: T as StoredValue,
            value2: T as StoredValue, value3: T as StoredValue, mask: I8 as WriteMask, alignment: I32) -> Void, Any {
        RawBufferStore = 140 on("hfwidl") since(2) is(TRANSLATED);
    }
    "instanceID"() -> T, Pure { InstanceID = 141 on("i") since(3) only(HIT); }
    "instanceIndex"() -> T, Pure { InstanceIndex = 142 on("i") since(3) only(HIT); }
    "hitKind"() -> T, Pure { HitKind = 143 on("i") since(3) only(HIT); }
    "rayFlags"() -> T, Pure { RayFlags = 144 on("i") since(3) only(RAY); }
    "dispatchRaysIndex"(col: I8) -> T, Pure { DispatchRaysIndex = 145 on("i") since(3) only(RAY_TRACING); }
    "dispatchRaysDimensions"(col: I8) -> T, Pure { DispatchRaysDimensions = 146 on("i") since(3) only(RAY_TRACING); }
    "worldRayOrigin"(col: I8) -> T, Pure { WorldRayOrigin = 147 on("f") since(3) only(RAY); }
    "worldRayDirection"(col: I8) -> T, Pure { WorldRayDirection = 148 on("f") since(3) only(RAY); }
    "objectRayOrigin"(col: I8) -> T, Pure { ObjectRayOrigin = 149 on("f") since(3) only(HIT); }
    "objectRayDirection"(col: I8) -> T, Pure { ObjectRayDirection = 150 on("f") since(3) only(HIT); }
    "objectToWorld"(row: I32, col: I8) -> T, Pure { ObjectToWorld = 151 on("f") since(3) only(HIT); }
    "worldToObject"(row: I32, col: I8) -> T, Pure { WorldToObject = 152 on("f") since(3) only(HIT); }
    "rayTMin"() -> T, Pure { RayTMin = 153 on("f") since(3) only(RAY); }
    "rayTCurrent"() -> T, ReadOnly { RayTCurrent = 154 on("f") since(3) only(RAY); }
    "ignoreHit"() -> Void, NoReturn { IgnoreHit = 155 since(3) only(ANY_HIT); }
    "acceptHitAndEndSearch"() -> Void, NoReturn { AcceptHitAndEndSearch = 156 since(3) only(ANY_HIT); }
    "traceRay"(AccelerationStructure: Handle, RayFlags: I32, InstanceInclusionMask: I32,
            RayContributionToHitGroupIndex: I32, MultiplierForGeometryContributionToShaderIndex: I32,
            MissShaderIndex: I32, Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32,
            Direction_Y: F32, Direction_Z: F32, TMax: F32, payload: T) -> Void, Any {
        TraceRay = 157 on("u") since(3) only(TRACING);
    }
    "reportHit"(THit: F32, HitKind: I32, Attributes: T) -> I1, Any {
        ReportHit = 158 on("u") since(3) only(LIBRARY | INTERSECTION);
    }
    "callShader"(ShaderIndex: I32, Parameter: T) -> Void, Any {
        CallShader = 159 on("u") since(3) only(LIBRARY | CLOSEST_HIT | RAY_GENERATION | MISS | CALLABLE);
    }
    "createHandleForLib"(Resource: T) -> Handle, ReadOnly { CreateHandleForLib = 160 on("o") since(3) is(TRANSLATED); }
    "primitiveIndex"() -> T, Pure { PrimitiveIndex = 161 on("i") since(3) only(HIT); }
    "dot2AddHalf"(acc: T, ax: F16, ay: F16, bx: F16, by: F16) -> T, Pure { Dot2AddHalf = 162 on("f") since(4); }
    "dot4AddPacked"(acc: T, a: I32, b: I32) -> T, Pure {
        Dot4AddI8Packed = 163 on("i") since(4); Dot4AddU8Packed = 164 on("i") since(4);
    }
    "waveMatch"(value: T) -> FourI32, Any { WaveMatch = 165 on("hfd8wil<hfd8wil") since(5) is(WAVE); }
    "waveMultiPrefixOp"(value: T, mask0: I32, mask1: I32, mask2: I32, mask3: I32, op: I8, sop: I8) -> T, Any {
        WaveMultiPrefixOp = 166 on("hfd8wil<hfd8wil") since(5) is(WAVE);
    }
    "waveMultiPrefixBitCount"(value: I1, mask0: I32, mask1: I32, mask2: I32, mask3: I32) -> I32, Any {
        WaveMultiPrefixBitCount = 167 since(5) is(WAVE);
    }
    "setMeshOutputCounts"(numVertices: I32, numPrimitives: I32) -> Void, Any {
        SetMeshOutputCounts = 168 since(5) only(MESH);
    }
    "emitIndices"(PrimitiveIndex: I32, VertexIndex0: I32, VertexIndex1: I32, VertexIndex2: I32) -> Void, Any {
        EmitIndices = 169 since(5) only(MESH);
    }
    "getMeshPayload"() -> T, ReadOnly { GetMeshPayload = 170 on("u") since(5) only(MESH); }
    "storeVertexOutput"(outputSigId: I32, rowIndex: I32, colIndex: I8, value: T, vertexIndex: I32) -> Void, Any {
        StoreVertexOutput = 171 on("hfwi") since(5) only(MESH);
    }
    "storePrimitiveOutput"(outputSigId: I32, rowIndex: I32, colIndex: I8, value: T, primitiveIndex: I32) -> Void, Any {
        StorePrimitiveOutput = 172 on("hfwi") since(5) only(MESH);
    }
    "dispatchMesh"(threadGroupCountX: I32, threadGroupCountY: I32, threadGroupCountZ: I32, payload: T) -> Void, Any {
        DispatchMesh = 173 on("u") since(5) only(AMPLIFICATION);
    }
    "writeSamplerFeedback"(feedbackTex: Handle, sampledTex: Handle, sampler: Handle as Sampler, c0: F32, c1: F32,
            c2: F32, c3: F32, clamp: F32) -> Void, Any {
        WriteSamplerFeedback = 174 since(5) only(LIBRARY | PIXEL) is(GRADIENT) is(FEEDBACK);
    }
    "writeSamplerFeedbackBias"(feedbackTex: Handle, sampledTex: Handle, sampler: Handle as Sampler, c0: F32, c1: F32,
            c2: F32, c3: F32, bias: F32, clamp: F32) -> Void, Any {
        WriteSamplerFeedbackBias = 175 since(5) only(LIBRARY | PIXEL) is(GRADIENT) is(FEEDBACK);
    }
    "writeSamplerFeedbackLevel"(feedbackTex: Handle, sampledTex: Handle, sampler: Handle as Sampler, c0: F32, c1: F32,
            c2: F32, c3: F32, lod: F32) -> Void, Any { WriteSamplerFeedbackLevel = 176 since(5) is(FEEDBACK); }
    "writeSamplerFeedbackGrad"(feedbackTex: Handle, sampledTex: Handle, sampler: Handle as Sampler, c0: F32, c1: F32,
            c2: F32, c3: F32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32,
            clamp: F32) -> Void, Any { WriteSamplerFeedbackGrad = 177 since(5) is(FEEDBACK); }
    "allocateRayQuery"(constRayFlags: I32) -> I32, Any { AllocateRayQuery = 178 since(5); }
    "rayQuery_TraceRayInline"(rayQueryHandle: I32, accelerationStructure: Handle, rayFlags: I32,
            instanceInclusionMask: I32, origin_X: F32, origin_Y: F32, origin_Z: F32, tMin: F32, direction_X: F32,
            direction_Y: F32, direction_Z: F32, tMax: F32) -> Void, Any { RayQuery_TraceRayInline = 179 since(5); }
    "rayQuery_Proceed"(rayQueryHandle: I32) -> T, Any { RayQuery_Proceed = 180 on("1") since(5); }
    "rayQuery_Abort"(rayQueryHandle: I32) -> Void, Any { RayQuery_Abort = 181 since(5); }
    "rayQuery_CommitNonOpaqueTriangleHit"(rayQueryHandle: I32) -> Void, Any {
        RayQuery_CommitNonOpaqueTriangleHit = 182 since(5);
    }
    "rayQuery_CommitProceduralPrimitiveHit"(rayQueryHandle: I32, t: F32) -> Void, Any {
        RayQuery_CommitProceduralPrimitiveHit = 183 since(5);
    }
    "rayQuery_StateScalar"(rayQueryHandle: I32) -> T, ReadOnly {
        RayQuery_CommittedStatus = 184 on("i") since(5); RayQuery_CandidateType = 185 on("i") since(5);
        RayQuery_CandidateProceduralPrimitiveNonOpaque = 190 on("1") since(5);
        RayQuery_CandidateTriangleFrontFace = 191 on("1") since(5);
        RayQuery_CommittedTriangleFrontFace = 192 on("1") since(5); RayQuery_RayFlags = 195 on("i") since(5);
        RayQuery_RayTMin = 198 on("f") since(5); RayQuery_CandidateTriangleRayT = 199 on("f") since(5);
        RayQuery_CommittedRayT = 200 on("f") since(5); RayQuery_CandidateInstanceIndex = 201 on("i") since(5);
        RayQuery_CandidateInstanceID = 202 on("i") since(5); RayQuery_CandidateGeometryIndex = 203 on("i") since(5);
        RayQuery_CandidatePrimitiveIndex = 204 on("i") since(5);
        RayQuery_CommittedInstanceIndex = 207 on("i") since(5); RayQuery_CommittedInstanceID = 208 on("i") since(5);
        RayQuery_CommittedGeometryIndex = 209 on("i") since(5);
        RayQuery_CommittedPrimitiveIndex = 210 on("i") since(5);
        RayQuery_CandidateInstanceContributionToHitGroupIndex = 214 on("i") since(5);
        RayQuery_CommittedInstanceContributionToHitGroupIndex = 215 on("i") since(5);
    }
    "rayQuery_StateMatrix"(rayQueryHandle: I32, row: I32, col: I8) -> T, ReadOnly {
        RayQuery_CandidateObjectToWorld3x4 = 186 on("f") since(5);
        RayQuery_CandidateWorldToObject3x4 = 187 on("f") since(5);
        RayQuery_CommittedObjectToWorld3x4 = 188 on("f") since(5);
        RayQuery_CommittedWorldToObject3x4 = 189 on("f") since(5);
    }
    "rayQuery_StateVector"(rayQueryHandle: I32, component: I8) -> T, ReadOnly {
        RayQuery_CandidateTriangleBarycentrics = 193 on("f") since(5);
        RayQuery_CommittedTriangleBarycentrics = 194 on("f") since(5); RayQuery_WorldRayOrigin = 196 on("f") since(5);
        RayQuery_WorldRayDirection = 197 on("f") since(5); RayQuery_CandidateObjectRayOrigin = 205 on("f") since(5);
        RayQuery_CandidateObjectRayDirection = 206 on("f") since(5);
        RayQuery_CommittedObjectRayOrigin = 211 on("f") since(5);
        RayQuery_CommittedObjectRayDirection = 212 on("f") since(5);
    }
    "geometryIndex"() -> T, Pure { GeometryIndex = 213 on("i") since(5) only(HIT); }
    "annotateHandle"(res: Handle, props: ResourceProperties) -> Handle, Pure {
        AnnotateHandle = 216 since(6) is(TRANSLATED);
    }
    "createHandleFromBinding"(bind: ResBind, index: I32, nonUniformIndex: I1) -> Handle, Pure {
        CreateHandleFromBinding = 217 since(6) is(TRANSLATED);
    }
    "createHandleFromHeap"(index: I32, samplerHeap: I1, nonUniformIndex: I1) -> Handle, Pure {
        CreateHandleFromHeap = 218 since(6);
    }
    "unpack4x8"(unpackMode: I8, pk: I32) -> Four, Pure { Unpack4x8 = 219 on("iw") since(6); }
    "pack4x8"(packMode: I8, x: T, y: T, z: T, w: T) -> I32, Pure { Pack4x8 = 220 on("iw") since(6); }
    "isHelperLane"() -> T, ReadOnly { IsHelperLane = 221 on("1") since(6); }
    "quadVote"(cond: I1, op: I8) -> I1Like, Any { QuadVote = 222 on("1") since(7) only(QUADS) is(WAVE) is(TRANSLATED); }
    "textureGatherRaw"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset) -> ResRet, ReadOnly { TextureGatherRaw = 223 on("wil") since(7) is(GATHER); }
    "sampleCmpLevel"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset, compareValue: F32 as CompareValue,
            lod: F32) -> ResRet, ReadOnly { SampleCmpLevel = 224 on("hf") since(7); }
    "textureStoreSample"(srv: Handle, coord0: I32, coord1: I32, coord2: I32, value0: T as StoredValue,
            value1: T as StoredValue, value2: T as StoredValue, value3: T as StoredValue, mask: I8 as WriteMask,
            sampleIdx: I32) -> Void, Any { TextureStoreSample = 225 on("hfwi") since(7); }
    "allocateNodeOutputRecords"(output: NodeHandle, numRecords: I32, perThread: I1) -> NodeRecordHandle, Any {
        AllocateNodeOutputRecords = 238 since(8) only(NODE);
    }
    "getNodeRecordPtr"(recordhandle: NodeRecordHandle, arrayIndex: I32) -> T, Pure {
        GetNodeRecordPtr = 239 on("u") since(8) only(NODE);
    }
    "incrementOutputCount"(output: NodeHandle, count: I32, perThread: I1) -> Void, Any {
        IncrementOutputCount = 240 since(8) only(NODE);
    }
    "outputComplete"(output: NodeRecordHandle) -> Void, Any { OutputComplete = 241 since(8) only(NODE); }
    "getInputRecordCount"(input: NodeRecordHandle) -> I32, ReadOnly { GetInputRecordCount = 242 since(8) only(NODE); }
    "finishedCrossGroupSharing"(input: NodeRecordHandle) -> I1, Any {
        FinishedCrossGroupSharing = 243 since(8) only(NODE);
    }
    "barrierByMemoryType"(MemoryTypeFlags: I32, SemanticFlags: I32) -> Void, NoDuplicate {
        BarrierByMemoryType = 244 since(8) is(BARRIER) is(TRANSLATED);
    }
    "barrierByMemoryHandle"(object: Handle, SemanticFlags: I32) -> Void, NoDuplicate {
        BarrierByMemoryHandle = 245 since(8) is(BARRIER);
    }
    "barrierByNodeRecordHandle"(object: NodeRecordHandle, SemanticFlags: I32) -> Void, NoDuplicate {
        BarrierByNodeRecordHandle = 246 since(8) only(NODE) is(BARRIER);
    }
    "createNodeOutputHandle"(MetadataIdx: I32) -> NodeHandle, Pure { CreateNodeOutputHandle = 247 since(8) only(NODE); }
    "indexNodeHandle"(NodeOutputHandle: NodeHandle, ArrayIndex: I32) -> NodeHandle, Pure {
        IndexNodeHandle = 248 since(8) only(NODE);
    }
    "annotateNodeHandle"(node: NodeHandle, props: NodeInfo) -> NodeHandle, Pure {
        AnnotateNodeHandle = 249 since(8) only(NODE);
    }
    "createNodeInputRecordHandle"(MetadataIdx: I32) -> NodeRecordHandle, Pure {
        CreateNodeInputRecordHandle = 250 since(8) only(NODE);
    }
    "annotateNodeRecordHandle"(noderecord: NodeRecordHandle, props: NodeRecordInfo) -> NodeRecordHandle, Pure {
        AnnotateNodeRecordHandle = 251 since(8) only(NODE);
    }
    "nodeOutputIsValid"(output: NodeHandle) -> I1, ReadOnly { NodeOutputIsValid = 252 since(8) only(NODE); }
    "getRemainingRecursionLevels"() -> I32, ReadOnly { GetRemainingRecursionLevels = 253 since(8) only(NODE); }
    "sampleCmpGrad"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset, compareValue: F32 as CompareValue, ddx0: F32,
            ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> ResRet, ReadOnly {
        SampleCmpGrad = 254 on("hf") since(8);
    }
    "sampleCmpBias"(srv: Handle, sampler: Handle as Sampler, coord0: F32 as Coordinate, coord1: F32 as Coordinate,
            coord2: F32 as Coordinate, coord3: F32 as Coordinate, offset0: I32 as TexelOffset,
            offset1: I32 as TexelOffset, offset2: I32 as TexelOffset, compareValue: F32 as CompareValue,
            bias: F32 as Bias, clamp: F32) -> ResRet, ReadOnly {
        SampleCmpBias = 255 on("hf") since(8) only(QUADS) is(GRADIENT);
    }
    "startVertexLocation"() -> T, Pure { StartVertexLocation = 256 on("i") since(8) only(VERTEX); }
    "startInstanceLocation"() -> T, Pure { StartInstanceLocation = 257 on("i") since(8) only(VERTEX); }
    "allocateRayQuery2"(constRayFlags: I32, constRayQueryFlags: I32) -> I32, Any { AllocateRayQuery2 = 258 since(9); }
    "hitObject_TraceRay"(accelerationStructure: Handle, rayFlags: I32, instanceInclusionMask: I32,
            rayContributionToHitGroupIndex: I32, multiplierForGeometryContributionToHitGroupIndex: I32,
            missShaderIndex: I32, Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32,
            Direction_Y: F32, Direction_Z: F32, TMax: F32, payload: T) -> HitObject, Any {
        HitObject_TraceRay = 262 on("u") since(9) only(TRACING);
    }
    "hitObject_FromRayQuery"(rayQueryHandle: I32) -> HitObject, ReadOnly {
        HitObject_FromRayQuery = 263 since(9) only(TRACING);
    }
    "hitObject_FromRayQueryWithAttrs"(rayQueryHandle: I32, HitKind: I32, CommittedAttribs: T) -> HitObject, ReadOnly {
        HitObject_FromRayQueryWithAttrs = 264 on("u") since(9) only(TRACING);
    }
    "hitObject_MakeMiss"(RayFlags: I32, MissShaderIndex: I32, Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32,
            Direction_X: F32, Direction_Y: F32, Direction_Z: F32, TMax: F32) -> HitObject, Pure {
        HitObject_MakeMiss = 265 since(9) only(TRACING);
    }
    "hitObject_MakeNop"() -> HitObject, Pure { HitObject_MakeNop = 266 since(9) only(TRACING); }
    "hitObject_Invoke"(hitObject: HitObject, payload: T) -> Void, Any {
        HitObject_Invoke = 267 on("u") since(9) only(TRACING);
    }
    "maybeReorderThread"(hitObject: HitObject, coherenceHint: I32, numCoherenceHintBitsFromLSB: I32) -> Void, Any {
        MaybeReorderThread = 268 since(9) only(LIBRARY | RAY_GENERATION);
    }
    "hitObject_StateScalar"(hitObject: HitObject) -> T, Pure {
        HitObject_IsMiss = 269 on("1") since(9) only(TRACING); HitObject_IsHit = 270 on("1") since(9) only(TRACING);
        HitObject_IsNop = 271 on("1") since(9) only(TRACING); HitObject_RayFlags = 272 on("i") since(9) only(TRACING);
        HitObject_RayTMin = 273 on("f") since(9) only(TRACING);
        HitObject_RayTCurrent = 274 on("f") since(9) only(TRACING);
        HitObject_GeometryIndex = 281 on("i") since(9) only(TRACING);
        HitObject_InstanceIndex = 282 on("i") since(9) only(TRACING);
        HitObject_InstanceID = 283 on("i") since(9) only(TRACING);
        HitObject_PrimitiveIndex = 284 on("i") since(9) only(TRACING);
        HitObject_HitKind = 285 on("i") since(9) only(TRACING);
        HitObject_ShaderTableIndex = 286 on("i") since(9) only(TRACING);
    }
    "hitObject_StateVector"(hitObject: HitObject, component: I32) -> T, Pure {
        HitObject_WorldRayOrigin = 275 on("f") since(9) only(TRACING);
        HitObject_WorldRayDirection = 276 on("f") since(9) only(TRACING);
        HitObject_ObjectRayOrigin = 277 on("f") since(9) only(TRACING);
        HitObject_ObjectRayDirection = 278 on("f") since(9) only(TRACING);
    }
    "hitObject_StateMatrix"(hitObject: HitObject, row: I32, col: I32) -> T, Pure {
        HitObject_ObjectToWorld3x4 = 279 on("f") since(9) only(TRACING);
        HitObject_WorldToObject3x4 = 280 on("f") since(9) only(TRACING);
    }
    "hitObject_SetShaderTableIndex"(hitObject: HitObject, shaderTableIndex: I32) -> HitObject, Pure {
        HitObject_SetShaderTableIndex = 287 since(9) only(TRACING);
    }
    "hitObject_LoadLocalRootTableConstant"(hitObject: HitObject, offset: I32) -> I32, ReadOnly {
        HitObject_LoadLocalRootTableConstant = 288 since(9) only(TRACING);
    }
    "hitObject_Attributes"(hitObject: HitObject, attributes: T) -> Void, ArgumentMemory {
        HitObject_Attributes = 289 on("u") since(9) only(TRACING);
    }
    "rawBufferVectorLoad"(buf: Handle, index: I32, elementOffset: I32, alignment: I32) -> ResRet, ReadOnly {
        RawBufferVectorLoad = 303 on("hfwidl<hfwidl") since(9);
    }
    "rawBufferVectorStore"(uav: Handle, index: I32, elementOffset: I32, value0: T as StoredValue,
            alignment: I32) -> Void, Any { RawBufferVectorStore = 304 on("hfwidl<hfwidl") since(9); }
    "vectorReduce"(a: T) -> Element, Pure { VectorReduceAnd = 309 on("<18wil"); VectorReduceOr = 310 on("<18wil"); }
    "dot"(a: T, b: T) -> Element, Pure { FDot = 311 on("<hf"); }
}
