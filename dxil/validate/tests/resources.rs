//! Cases for the declarations of resources and the operations on them.

use super::Rule::*;
use super::shader::Arg::{self, *};
use super::{Case, Shader, pick};
use crate::Op;
use crate::ir::{Opcode, TypeId, Value};
use crate::op::Slot;
use crate::program::ResourceClass::{self, Srv, Uav};
use crate::program::ResourceKind::{self, *};
use crate::program::{ComponentType, ResourceProperties};

const VOID: TypeId = TypeId::VOID;
const I32: TypeId = TypeId::I32;
const F32: TypeId = TypeId::F32;
const ZERO: Arg = Number(0.0);

type Given<'a> = &'a [(&'a str, Arg)];

fn declare(s: &mut Shader, class: ResourceClass, kind: ResourceKind, edit: impl FnOnce(&mut ResourceProperties)) {
    s.resource(class, kind, edit);
}

/// Calls an operation on a new resource.
fn access(
    s: &mut Shader,
    op: Op,
    overload: TypeId,
    (class, kind): (ResourceClass, ResourceKind),
    given: Given,
) -> Value {
    let handle = s.resource(class, kind, |_| {});
    s.op(op, overload, &[&[(op.operand_names()[0], handle)], given].concat())
}

/// Samples with two coordinates and no offset, unless `given` says otherwise.
fn sample_with(s: &mut Shader, op: Op, texture: (ResourceClass, ResourceKind), comparison: bool, given: Given) {
    let sampler = s.resource(ResourceClass::Sampler, Sampler, |it| it.comparison = comparison);
    let usual = [("sampler", sampler), ("coord2", Undef), ("coord3", Undef), ("offset", Undef)];
    access(s, op, F32, texture, &[&usual, given].concat());
}

fn sample(s: &mut Shader, op: Op, kind: ResourceKind, given: Given) {
    sample_with(s, op, (Srv, kind), op.name().contains("Cmp"), given);
}

fn load_texel(s: &mut Shader, texture: (ResourceClass, ResourceKind), given: Given) -> Value {
    access(s, Op::TextureLoad, F32, texture, &[&[("mip", Undef), ("offset", Undef)], given].concat())
}

/// Stores four values to a raw or typed buffer, unless `given` says otherwise.
fn store(s: &mut Shader, buffer: (ResourceClass, ResourceKind), given: Given) {
    access(s, Op::BufferStore, F32, buffer, &[&[("coord1", Undef), ("mask", Number(15.0))], given].concat());
}

fn count(s: &mut Shader, class: ResourceClass, has_counter: bool, steps: &[f64]) {
    let buffer = s.resource(class, StructuredBuffer, |it| it.has_counter = has_counter);
    steps.iter().for_each(|&step| _ = s.op(Op::BufferUpdateCounter, VOID, &[("uav", buffer), ("inc", Number(step))]));
}

const CONSTANTS: (ResourceClass, ResourceKind) = (ResourceClass::ConstantBuffer, ConstantBuffer);
const RAW: (ResourceClass, ResourceKind) = (Uav, RawBuffer);

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    (CBufferSize, "cs_6_0", |s, b| declare(s, CONSTANTS.0, ConstantBuffer, |it| it.size = pick(b, 65536, 65540))),
    (InvalidResourceKind, "cs_6_0", |s, b| declare(s, Srv, pick(b, RawBuffer, Sampler), |_| {})),
    (InvalidTextureKindOnUAV, "cs_6_0", |s, b| declare(s, pick(b, Srv, Uav), TextureCube, |_| {})),
    (SampleCountOnlyOn2DMS, "cs_6_0", |s, b| declare(s, Srv, pick(b, Texture2DMs, Texture2D), |it| it.sample_count = 4)),
    (ReorderCoherentRequiresSM69, "cs_6_8", |s, b| declare(s, Uav, RawBuffer, |it| it.reorder_coherent = b)),
    (ROVOnlyInPS, "cs_6_0", |s, b| declare(s, Uav, RawBuffer, |it| it.rasterizer_ordered = b)),
    (CounterOnlyOnStructBuf, "cs_6_0", |s, b| declare(s, Uav, pick(b, StructuredBuffer, RawBuffer), |it| it.has_counter = true)),
    (CoherenceNotOnAppendConsume, "cs_6_0", |s, b| {
        declare(s, Uav, StructuredBuffer, |it| (it.has_counter, it.globally_coherent) = (true, b));
    }),
    (StructBufAlignment, "cs_6_0", |s, b| declare(s, Srv, StructuredBuffer, |it| it.size = pick(b, 4, 6))),
    (StructBufAlignmentOutOfBound, "cs_6_0", |s, b| declare(s, Srv, StructuredBuffer, |it| it.size = pick(b, 2048, 2052))),
    (InvalidResourceCompType, "cs_6_0", |s, b| {
        declare(s, Srv, Texture2D, |it| it.component = pick(b, ComponentType::U32, ComponentType::Bool));
    }),
    (TextureType, "cs_6_0", |s, b| {
        declare(s, Srv, TypedBuffer, |it| (it.component, it.component_count) = (ComponentType::F64, pick(b, 2, 3)));
    }),
    (ResourceRangeOverlap, "cs_6_0", |s, b| {
        (0..2).for_each(|_| declare(s, Srv, RawBuffer, |_| {}));
        s.program.resources[Srv][0].binding.count = pick(b, 1, 2);
    }),

    (OpConstRange, "cs_6_0", |s, b| {
        declare(s, Srv, RawBuffer, |_| {});
        s.program.resources[Srv][0].binding.register = pick(b, 0, 1);
    }),
    (OpConstRange, "cs_6_0", |s, b| {
        declare(s, Srv, RawBuffer, |_| {});
        s.op(Op::CreateHandle, VOID, &[("resourceClass", ZERO), ("rangeId", ZERO), ("index", pick(b, ZERO, Computed))]);
    }),
    (HandleNotFromCreateHandle, "cs_6_0", |s, b| {
        let handle = s.resource(Srv, Texture2D, |_| {});
        let ty = s.module.slot_type(Slot::Handle, VOID);
        let chosen = s.emit(Opcode::Select, ty, &[(TypeId::I1, Computed), (ty, handle), (ty, handle)]);
        s.op(Op::GetDimensions, VOID, &[("handle", pick(b, handle, Is(chosen)))]);
    }),
    (CheckAccessFullyMapped, "cs_6_0", |s, b| {
        let texel = access(s, Op::BufferLoad, I32, RAW, &[("wot", Undef)]);
        let status = s.push(Opcode::ExtractValue(pick(b, 4, 3)), I32, &[texel]);
        s.op(Op::CheckAccessFullyMapped, I32, &[("", Is(status))]);
    }),

    (SamplerModeForSample, "ps_6_0", |s, b| sample_with(s, Op::Sample, (Srv, Texture2D), b, &[])),
    (SamplerModeForSampleC, "ps_6_0", |s, b| sample_with(s, Op::TextureGatherCmp, (Srv, Texture2D), !b, &[])),
    (SamplerModeForLOD, "ps_6_7", |s, b| sample_with(s, Op::CalculateLOD, (Srv, Texture2DArray), b, &[])),
    (ResourceClassForSamplerGather, "ps_6_0", |s, b| sample_with(s, Op::Sample, (pick(b, Srv, Uav), Texture2D), false, &[])),
    (ResourceKindForSample, "ps_6_0", |s, b| sample(s, Op::SampleLevel, pick(b, Texture1DArray, Texture2DMs), &[])),
    (ResourceKindForSampleC, "ps_6_0", |s, b| sample(s, Op::SampleCmp, pick(b, TextureCube, Texture3D), &[("coord2", ZERO)])),
    (ResourceKindForGather, "ps_6_0", |s, b| sample(s, Op::TextureGather, pick(b, Texture2D, Texture1DArray), &[])),
    (ResourceKindForCalcLOD, "ps_6_0", |s, b| sample(s, Op::CalculateLOD, pick(b, Texture2D, Texture2DMs), &[])),
    (ResourceCoordinateMiss, "ps_6_0", |s, b| sample(s, Op::Sample, pick(b, Texture2D, Texture2DArray), &[])),
    (ResourceCoordinateTooMany, "ps_6_0", |s, b| sample(s, Op::Sample, pick(b, Texture2D, Texture1D), &[])),
    (ResourceOffsetMiss, "ps_6_0", |s, b| sample(s, Op::Sample, pick(b, Texture1DArray, Texture2D), &[("offset0", ZERO)])),
    (ResourceOffsetTooMany, "ps_6_0", |s, b| {
        sample(s, Op::Sample, pick(b, Texture3D, Texture2DArray), &[("coord2", ZERO), ("offset", ZERO)]);
    }),
    (TextureOffset, "ps_6_6", |s, b| sample(s, Op::Sample, Texture1DArray, &[("offset0", Number(pick(b, -8.0, 8.0)))])),
    (TextureOffset, "ps_6_6", |s, b| {
        sample(s, pick(b, Op::TextureGather, Op::Sample), Texture2D, &[("offset0", Computed), ("offset1", ZERO)]);
    }),
    (ImmBiasForSampleB, "ps_6_0", |s, b| sample(s, Op::SampleBias, Texture2D, &[("bias", Number(pick(b, 15.99, 16.0)))])),
    (SampleCompType, "ps_6_0", |s, b| {
        sample(s, pick(b, Op::TextureGather, Op::Sample), Texture2D, &[]);
        s.program.resources[Srv][0].properties.component = ComponentType::U32;
    }),

    (MipOnUAVLoad, "cs_6_0", |s, b| _ = load_texel(s, (pick(b, Srv, Uav), Texture2D), &[("mip", ZERO)])),
    (OffsetOnUAVLoad, "cs_6_0", |s, b| _ = load_texel(s, (pick(b, Srv, Uav), Texture3D), &[("offset", ZERO)])),
    (SampleIndexForLoad2DMS, "cs_6_0", |s, b| _ = load_texel(s, (Srv, Texture2DMs), &[("mip", pick(b, ZERO, Undef))])),
    (ResourceKindForTextureLoad, "cs_6_0", |s, b| _ = load_texel(s, (Srv, pick(b, Texture3D, TextureCube)), &[])),
    (ResourceKindForTextureStore, "cs_6_0", |s, b| {
        access(s, Op::TextureStore, F32, (Uav, pick(b, Texture3D, TypedBuffer)), &[("mask", Number(15.0))]);
    }),
    (ResourceKindForGetDim, "cs_6_0", |s, b| _ = access(s, Op::GetDimensions, VOID, pick(b, (Srv, Texture2D), CONSTANTS), &[])),
    (MipLevelForGetDimension, "cs_6_0", |s, b| _ = access(s, Op::GetDimensions, VOID, RAW, &[("mip", pick(b, Undef, ZERO))])),
    (UndefResultForGetDimension, "cs_6_0", |s, b| {
        let sizes = access(s, Op::GetDimensions, VOID, (Srv, pick(b, TextureCubeArray, TextureCube)), &[]);
        s.push(Opcode::ExtractValue(2), I32, &[sizes]);
    }),

    (ResourceClassForUAVStore, "cs_6_0", |s, b| store(s, (pick(b, Uav, Srv), RawBuffer), &[])),
    (ResourceKindForBufferLoadStore, "cs_6_0", |s, b| store(s, (Uav, pick(b, TypedBuffer, Texture1D)), &[])),
    (CoordinateCountForStructBuf, "cs_6_0", |s, b| store(s, (Uav, StructuredBuffer), &[("coord1", pick(b, ZERO, Undef))])),
    (CoordinateCountForRawTypedBuf, "cs_6_0", |s, b| store(s, RAW, &[("coord1", pick(b, Undef, ZERO))])),
    (UndefinedValueForUAVStore, "cs_6_0", |s, b| store(s, RAW, &[("value2", pick(b, ZERO, Undef))])),
    (WriteMaskMatchValueForUAVStore, "cs_6_0", |s, b| store(s, RAW, &[("mask", Number(pick(b, 15.0, 7.0)))])),
    (WriteMaskGapForUAV, "cs_6_0", |s, b| {
        store(s, RAW, &[(pick(b, "value3", "value0"), Undef), ("mask", Number(pick(b, 7.0, 14.0)))]);
    }),
    (WriteMaskForTypedUAVStore, "cs_6_0", |s, b| {
        store(s, (Uav, pick(b, RawBuffer, TypedBuffer)), &[("value3", Undef), ("mask", Number(7.0))]);
    }),
    (ResourceClassForLoad, "cs_6_0", |s, b| _ = access(s, Op::BufferLoad, F32, pick(b, RAW, CONSTANTS), &[("wot", Undef)])),
    (ConstAlignForRawBuf, "cs_6_2", |s, b| {
        access(s, Op::RawBufferLoad, F32, (Srv, StructuredBuffer), &[("alignment", pick(b, Number(4.0), Computed))]);
    }),
    (_64bitRawBufferLoadStore, "cs_6_2", |s, b| {
        access(s, Op::RawBufferLoad, pick(b, F32, TypeId::F64), (Srv, StructuredBuffer), &[]);
    }),
    (CBufferClassForCBufferHandle, "cs_6_0", |s, b| _ = access(s, Op::CBufferLoadLegacy, F32, pick(b, CONSTANTS, RAW), &[])),
    (CBufferOutOfBound, "cs_6_6", |s, b| {
        access(s, Op::CBufferLoadLegacy, F32, CONSTANTS, &[("regIndex", Number(pick(b, 0.0, 1.0)))]);
    }),
    (AtomicIntrinNonUAV, "cs_6_0", |s, b| _ = access(s, Op::AtomicBinOp, I32, (pick(b, Uav, Srv), RawBuffer), &[])),
    (BufferUpdateCounterOnUAV, "cs_6_0", |s, b| count(s, pick(b, Uav, Srv), true, &[1.0])),
    (BufferUpdateCounterOnResHasCounter, "cs_6_0", |s, b| count(s, Uav, !b, &[1.0])),
    (OnlyOneAllocConsume, "cs_6_0", |s, b| count(s, Uav, true, &[-1.0, pick(b, -1.0, 1.0)])),
    (ResourceKindForTraceRay, "raygeneration", |s, b| {
        let payload = s.record(4);
        access(s, Op::TraceRay, payload, (Srv, pick(b, AccelerationStructure, RawBuffer)), &[]);
    }),
];
