//! Cases for the properties of stages, their signatures, and the operations that use those.

use super::Rule::*;
use super::shader::Arg::{self, *};
use super::{Case, Shader, pick};
use crate::Op;
use crate::ir::TypeId;
use crate::program::ComponentType::{F16, U32};
use crate::program::Interpolation::{Constant, Linear, LinearNoperspective, LinearNoperspectiveCentroid, Undefined};
use crate::program::TessellatorDomain::{self, Isoline, Quad};
use crate::program::*;

const VOID: TypeId = TypeId::VOID;
const I32: TypeId = TypeId::I32;
const F32: TypeId = TypeId::F32;
const IN: usize = 0;
const OUT: usize = 1;
const THIRD: usize = 2;

macro_rules! accessors {
    ($($name:ident: $variant:ident $ty:ty),*) => {$(
        fn $name(s: &mut Shader) -> &mut $ty {
            let StageProperties::$variant(properties) = &mut s.entry().properties else { unreachable!() };
            properties
        }
    )*};
}
accessors!(geometry: Geometry GeometryProperties, hull: Hull HullProperties, mesh: Mesh MeshProperties, node: Node NodeProperties);

fn compute(s: &mut Shader, threads: [u32; 3]) {
    s.entry().properties = StageProperties::Compute { threads, wave_size: None };
}

fn waves(s: &mut Shader, [min, max, preferred]: [u32; 3]) {
    s.entry().properties =
        StageProperties::Compute { threads: [1; 3], wave_size: Some(WaveSize { min, max, preferred }) };
}

fn domain(s: &mut Shader, domain: TessellatorDomain, input_control_points: u32) {
    s.entry().properties = StageProperties::Domain { domain, input_control_points };
}

/// Adds an element of so many rows and columns.
fn add<'a>(s: &'a mut Shader, signature: usize, semantic: &str, rows: u32, columns: u8) -> &'a mut SignatureElement {
    s.element(signature, semantic, |it| {
        (it.indices, it.columns) = ((it.indices[0]..it.indices[0] + rows).collect(), columns)
    })
}

fn add_uint<'a>(s: &'a mut Shader, signature: usize, semantic: &str) -> &'a mut SignatureElement {
    s.element(signature, semantic, |it| (it.component, it.columns) = (U32, 1))
}

fn at(row: u32, column: u8) -> Option<Slot> {
    Some(Slot { row, column })
}

/// Writes the first `columns` of the last output.
fn write(s: &mut Shader, columns: u8) {
    let id = Number(s.signature(OUT).len() as f64 - 1.0);
    (0..columns).for_each(|column| _ = s.op(Op::StoreOutput, F32, &[("output", id), ("col", Number(column.into()))]));
}

fn depth(s: &mut Shader, semantic: &str) {
    add(s, OUT, semantic, 1, 1);
    write(s, 1);
}

fn barycentrics(s: &mut Shader, semantic: &str, interpolation: Interpolation, columns: u8) {
    add(s, IN, semantic, 1, columns).interpolation = interpolation;
}

fn read(s: &mut Shader, op: Op, semantic: &str, interpolation: Interpolation, given: &[(&str, Arg)]) {
    add(s, IN, semantic, 1, 4).interpolation = interpolation;
    s.op(op, F32, given);
}

fn with_payload(s: &mut Shader, op: Op, bytes: u64, times: usize) {
    let payload = s.record(bytes);
    (0..times).for_each(|_| _ = s.op(op, payload, &[]));
}

/// Does something in a block that may be skipped, if `is_conditional`.
fn maybe(s: &mut Shader, is_conditional: bool, fill: impl FnOnce(&mut Shader)) {
    s.go(pick(is_conditional, &[1], &[1, 2]));
    fill(s);
    s.go(&[2]);
    s.alloca(I32);
}

fn mesh_outputs(s: &mut Shader, vertex_rows: u32, primitive_rows: u32) {
    for (signature, rows) in [(OUT, vertex_rows), (THIRD, primitive_rows)].into_iter().filter(|it| it.1 > 0) {
        add(s, signature, "A", rows, 4).start = at(0, 0);
    }
}

fn input_port(s: &mut Shader, granularity: NodeIoFlags) {
    node(s).inputs.push(NodePort { flags: NodeIoFlags::INPUT | granularity, ..NodePort::default() });
}

fn derivative(s: &mut Shader) {
    s.op(Op::DerivFineX, F32, &[]);
}

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    (ThreadGroupChannelRange, "cs_6_0", |s, b| compute(s, [1, 1, pick(b, 64, 65)])),
    (MaxTheadGroup, "cs_6_0", |s, b| compute(s, [32, pick(b, 32, 33), 1])),
    (WaveSizeValue, "cs_6_6", |s, b| waves(s, [pick(b, 32, 24), 0, 0])),
    (WaveSizeRangeNeedsSM68Plus, "cs_6_7", |s, b| waves(s, [16, pick(b, 0, 32), 0])),
    (WaveSizeMaxGreaterThanMin, "cs_6_8", |s, b| waves(s, [16, pick(b, 32, 8), 0])),
    (WaveSizePreferredInRange, "cs_6_8", |s, b| waves(s, [16, 32, pick(b, 32, 64)])),
    (WaveSizeMaxAndPreferredZeroWhenNoRange, "cs_6_8", |s, b| waves(s, [16, 0, pick(b, 0, 16)])),
    (IncompatibleDerivInComputeShaderModel, "cs_6_5", |s, b| _ = b.then(|| derivative(s))),
    (IncompatibleThreadGroupDim, "cs_6_6", |s, b| { compute(s, [2, pick(b, 2, 1), 1]); derivative(s) }),
    (IncompatibleDerivLaunch, "node", |s, b| {
        node(s).launch = pick(b, NodeLaunch::Broadcasting, NodeLaunch::Thread);
        derivative(s);
    }),
    (IncompatibleRequiresGroup, "node", |s, b| {
        node(s).launch = pick(b, NodeLaunch::Coalescing, NodeLaunch::Thread);
        s.op(Op::Barrier, VOID, &[("", Number(9.0))]);
    }),
    (IncompatibleStage, "raygeneration", |s, b| s.call(&[], |s| _ = s.op(pick(b, Op::DispatchRaysIndex, Op::HitKind), I32, &[]))),
    (IncompatibleShaderModel, "ps_6_3", |s, b| _ = add_uint(s, IN, pick(b, "SV_PrimitiveID", "SV_ShadingRate"))),

    (SVConflictingLaunchMode, "node", |s, b| {
        node(s).launch = NodeLaunch::Coalescing;
        s.op(pick(b, Op::ThreadIdInGroup, Op::GroupId), I32, &[]);
    }),
    (MultipleNodeInputs, "node", |s, b| (0..pick(b, 1, 2)).for_each(|_| input_port(s, NodeIoFlags::DISPATCH_RECORD))),
    (NodeLaunchInputType, "node", |s, b| input_port(s, pick(b, NodeIoFlags::DISPATCH_RECORD, NodeIoFlags::GROUP_RECORD))),
    (NodeRecordHandleUseAfterComplete, "node", |s, b| {
        let output = s.op(Op::CreateNodeOutputHandle, VOID, &[]);
        let records = s.op(Op::AllocateNodeOutputRecords, VOID, &[("output", Is(output))]);
        let order = pick(b, [Op::GetInputRecordCount, Op::OutputComplete], [Op::OutputComplete, Op::GetInputRecordCount]);
        order.into_iter().for_each(|op| _ = s.op(op, VOID, &[("", Is(records))]));
    }),

    (GSInstanceCountRange, "gs_6_0", |s, b| geometry(s).instances = pick(b, 32, 33)),
    (GSOutputVertexCountRange, "gs_6_0", |s, b| geometry(s).max_vertices = pick(b, 1024, 1025)),
    (GSValidOutputPrimitiveTopology, "gs_6_0", |s, b| {
        geometry(s).topology = pick(b, PrimitiveTopology::LineStrip, PrimitiveTopology::LineList);
    }),
    (GSTotalOutputVertexDataRange, "gs_6_0", |s, b| { add(s, OUT, "A", 1, 4); geometry(s).max_vertices = pick(b, 256, 257) }),
    (StreamIndexRange, "gs_6_0", |s, b| add(s, OUT, "A", 1, 4).stream = pick(b, 3, 4)),
    (MultiStreamMustBePoint, "gs_6_0", |s, b| {
        add(s, OUT, "A", 1, 4).stream = b.into();
        geometry(s).topology = PrimitiveTopology::LineStrip;
    }),
    (OperandRange, "gs_6_0", |s, b| _ = s.op(Op::EmitStream, VOID, &[("", Number(pick(b, 0.0, 1.0)))])),
    (OperandRange, "gs_6_0", |s, b| read(s, Op::LoadInput, "A", Linear, &[("gsVertex", Number(pick(b, 1.0, 2.0)))])),

    (HSInputControlPointCountRange, "hs_6_0", |s, b| hull(s).input_control_points = pick(b, 32, 33)),
    (OutputControlPointCountRange, "hs_6_0", |s, b| hull(s).output_control_points = pick(b, 1, 0)),
    (ZeroHSInputControlPointWithInput, "hs_6_0", |s, b| { add(s, IN, "A", 1, 4); hull(s).input_control_points = pick(b, 1, 0) }),
    (MaxTessFactor, "hs_6_0", |s, b| hull(s).max_tessellation_factor = pick(b, 1.0, 0.5)),
    (TessellatorPartition, "hs_6_0", |s, b| hull(s).partitioning = TessellatorPartitioning::ALL[pick(b, 1, 0)]),
    (TessellatorOutputPrimitive, "hs_6_0", |s, b| hull(s).output = pick(b, TessellatorOutput::Line, TessellatorOutput::Undefined)),
    (IsoLineOutputPrimitiveMismatch, "hs_6_0", |s, b| {
        hull(s).output = pick(b, TessellatorOutput::Line, TessellatorOutput::TriangleClockwise);
    }),
    (TriOutputPrimitiveMismatch, "hs_6_0", |s, b| (hull(s).output, hull(s).domain) = (TessellatorOutput::Line, pick(b, Isoline, Quad))),
    (TessFactorForDomain, "hs_6_0", |s, b| hull(s).domain = pick(b, Isoline, Quad)),
    (OpcodeInInvalidFunction, "hs_6_0", |s, b| _ = s.op(pick(b, Op::LoadPatchConstant, Op::StorePatchConstant), F32, &[])),
    (TessFactorSizeMatchDomain, "ds_6_0", |s, b| _ = add(s, THIRD, "SV_TessFactor", pick(b, 2, 3), 1)),
    (InsideTessFactorSizeMatchDomain, "ds_6_0", |s, b| { domain(s, Quad, 4); add(s, THIRD, "SV_InsideTessFactor", pick(b, 2, 1), 1); }),
    (DSInputControlPointCountRange, "ds_6_0", |s, b| domain(s, Quad, pick(b, 32, 33))),
    (ValidDomain, "ds_6_0", |s, b| domain(s, pick(b, Quad, TessellatorDomain::Undefined), 4)),
    (DomainLocationIdxOOB, "ds_6_0", |s, b| { domain(s, Quad, 4); s.op(Op::DomainLocation, F32, &[("", Number(pick(b, 1.0, 2.0)))]); }),

    (MeshShaderMaxVertexCount, "ms_6_5", |s, b| mesh(s).max_vertices = pick(b, 256, 257)),
    (MeshShaderMaxPrimitiveCount, "ms_6_5", |s, b| mesh(s).max_primitives = pick(b, 256, 257)),
    (MeshVSigRowCount, "ms_6_5", |s, b| mesh_outputs(s, pick(b, 32, 33), 0)),
    (MeshPSigRowCount, "ms_6_5", |s, b| mesh_outputs(s, 0, pick(b, 32, 33))),
    (MeshTotalSigRowCount, "ms_6_5", |s, b| mesh_outputs(s, 16, pick(b, 16, 17))),
    (MeshShaderOutputSize, "ms_6_5", |s, b| { mesh_outputs(s, 16, 0); mesh(s).max_vertices = pick(b, 128, 129) }),
    (MeshShaderInOutSize, "ms_6_5", |s, b| {
        mesh_outputs(s, 16, 0);
        mesh(s).max_vertices = 128;
        mesh(s).payload_size = pick(b, 15360, 15364);
    }),
    (ConstantInterpMode, "ms_6_5", |s, b| add(s, THIRD, "A", 1, 4).interpolation = pick(b, Constant, Linear)),
    (MultipleGetMeshPayload, "ms_6_5", |s, b| with_payload(s, Op::GetMeshPayload, 4, pick(b, 1, 2))),
    (MeshShaderPayloadSizeDeclared, "ms_6_5", |s, b| with_payload(s, Op::GetMeshPayload, pick(b, 4, 8), 1)),
    (MeshShaderPayloadSize, "ms_6_5", |s, b| { with_payload(s, Op::GetMeshPayload, 4, 1); mesh(s).payload_size = pick(b, 16384, 16388) }),
    (MultipleSetMeshOutputCounts, "ms_6_5", |s, b| (0..pick(b, 1, 2)).for_each(|_| _ = s.op(Op::SetMeshOutputCounts, VOID, &[]))),
    (MissingSetMeshOutputCounts, "ms_6_5", |s, b| _ = s.op(pick(b, Op::SetMeshOutputCounts, Op::EmitIndices), VOID, &[])),
    (NonDominatingSetMeshOutputCounts, "ms_6_5", |s, b| {
        maybe(s, b, |s| _ = s.op(Op::SetMeshOutputCounts, VOID, &[]));
        s.op(Op::EmitIndices, VOID, &[]);
    }),
    (NotOnceDispatchMesh, "as_6_5", |s, b| with_payload(s, Op::DispatchMesh, 4, pick(b, 1, 0))),
    (NonDominatingDispatchMesh, "as_6_5", |s, b| maybe(s, b, |s| with_payload(s, Op::DispatchMesh, 4, 1))),
    (AmplificationShaderPayloadSizeDeclared, "as_6_5", |s, b| with_payload(s, Op::DispatchMesh, pick(b, 4, 8), 1)),
    (AmplificationShaderPayloadSize, "as_6_5", |s, b| with_payload(s, Op::DispatchMesh, pick(b, 4, 16388), 1)),

    (CSNoSignatures, "cs_6_0", |s, b| _ = b.then(|| add(s, IN, "A", 1, 4))),
    (RayShaderSignatures, "raygeneration", |s, b| _ = b.then(|| add(s, IN, "A", 1, 4))),
    (SignatureOperationNotInEntry, "ps_6_0", |s, b| s.call(&[], |s| _ = s.op(pick(b, Op::SampleIndex, Op::Coverage), I32, &[]))),
    (Operand, "ps_6_0", |s, b| read(s, Op::LoadInput, "A", Linear, &[("gsVertex", pick(b, Undef, Number(0.0)))])),
    (EvalInterpolationMode, "ps_6_0", |s, b| read(s, Op::EvalCentroid, "A", pick(b, Linear, Constant), &[])),
    (CannotPullPosition, "ps_6_0", |s, b| read(s, Op::EvalCentroid, pick(b, "A", "SV_Position"), Linear, &[])),
    (AttributeAtVertexNoInterpolation, "ps_6_1", |s, b| read(s, Op::AttributeAtVertex, "A", pick(b, Constant, Linear), &[])),
    (PSCoverageAndInnerCoverage, "ps_6_0", |s, b| {
        [Op::Coverage, pick(b, Op::Coverage, Op::InnerCoverage)].into_iter().for_each(|op| _ = s.op(op, I32, &[]));
    }),
    (CompletePosition, "vs_6_0", |s, b| { add(s, OUT, "SV_Position", 1, 4); write(s, pick(b, 4, 3)) }),
    (UndefinedOutput, "vs_6_0", |s, b| { add(s, OUT, "SV_ClipDistance", 1, 2); write(s, pick(b, 2, 1)) }),
    (PSMultipleDepthSemantic, "ps_6_0", |s, b| { depth(s, "SV_Depth"); depth(s, pick(b, "SV_Target", "SV_DepthLessEqual")) }),
    (PSConsistentInterp, "ps_6_0", |s, b| {
        add(s, IN, "SV_Position", 1, 4).interpolation = pick(b, LinearNoperspectiveCentroid, LinearNoperspective);
        depth(s, "SV_DepthLessEqual");
    }),
    (PSOutputSemantic, "ps_6_0", |s, b| _ = add(s, OUT, pick(b, "SV_Target", "COLOR"), 1, 4)),
    (NoPSOutputIdx, "ps_6_0", |s, b| _ = add(s, OUT, "SV_Target", pick(b, 1, 2), 4)),
    (PSTargetCol0, "ps_6_0", |s, b| add(s, OUT, "SV_Target", 1, 1).start = at(0, b.into())),
    (PSTargetIndexMatchesRow, "ps_6_0", |s, b| add(s, OUT, "SV_Target", 1, 1).start = at(b.into(), 0)),
    (SemanticIndexMax, "ps_6_0", |s, b| _ = add(s, OUT, pick(b, "SV_Target7", "SV_Target8"), 1, 4)),
    (NoInterpMode, "vs_6_0", |s, b| add(s, IN, "A", 1, 4).interpolation = pick(b, Undefined, Linear)),
    (IntegerInterpMode, "ps_6_0", |s, b| add_uint(s, IN, "A").interpolation = pick(b, Constant, Linear)),
    (Semantic, "ps_6_0", |s, b| _ = add_uint(s, IN, pick(b, "SV_InstanceID", "SV_VertexID"))),
    (Semantic, "gs_6_0", |s, b| _ = add_uint(s, IN, pick(b, "SV_PrimitiveID", "SV_GSInstanceID"))),
    (SemanticLen, "ps_6_0", |s, b| _ = add(s, IN, &"A".repeat(pick(b, 64, 65)), 1, 4)),
    (SemaKindMatchesName, "ps_6_0", |s, b| add(s, IN, "SV_Position", 1, 4).name = pick(b, "sv_position", "P").into()),
    (SemanticCompType, "ps_6_0", |s, b| _ = add(s, IN, "SV_Position", 1, pick(b, 4, 3))),
    (SignatureCompType, "ps_6_0", |s, b| add(s, IN, "A", 1, 1).component = pick(b, U32, ComponentType::PackedU8x4)),
    (SystemValueRows, "ps_6_0", |s, b| _ = add(s, IN, "SV_Position", pick(b, 1, 2), 4)),
    (SemanticShouldBeAllocated, "ps_6_0", |s, b| add(s, IN, "A", 1, 4).start = pick(b, at(3, 0), None)),
    (SemanticShouldNotBeAllocated, "ps_6_0", |s, b| add_uint(s, IN, "SV_SampleIndex").start = pick(b, None, at(0, 0))),
    (NoSemanticOverlap, "ps_6_0", |s, b| { add(s, IN, "A", 2, 4); add(s, IN, pick(b, "a2", "a1"), 1, 4); }),
    (DuplicateSysValue, "ps_6_0", |s, b| (0..pick(b, 1, 2)).for_each(|_| _ = add_uint(s, IN, "SV_PrimitiveID"))),
    (ClipCullMaxRows, "ps_6_0", |s, b| add(s, IN, "SV_ClipDistance", pick(b, 2, 3), 1).start = at(0, 0)),
    (ClipCullMaxComponents, "ps_6_0", |s, b| {
        ["SV_ClipDistance", "SV_CullDistance", pick(b, "A", "SV_CullDistance1")].into_iter().for_each(|it| _ = add(s, IN, it, 1, 3));
    }),
    (BarycentricsFloat3, "ps_6_1", |s, b| barycentrics(s, "SV_Barycentrics", Linear, pick(b, 3, 2))),
    (BarycentricsInterpolation, "ps_6_1", |s, b| barycentrics(s, "SV_Barycentrics", pick(b, Linear, Constant), 3)),
    (BarycentricsTwoPerspectives, "ps_6_1", |s, b| {
        barycentrics(s, "SV_Barycentrics", Linear, 3);
        barycentrics(s, "SV_Barycentrics1", pick(b, LinearNoperspective, Linear), 3);
    }),
    (SignatureOutOfRange, "ps_6_0", |s, b| add(s, IN, "A", 2, 4).start = at(pick(b, 30, 31), 0)),
    (SignatureOverlap, "ps_6_0", |s, b| { add(s, IN, "A", 1, 2); add(s, IN, "B", 1, 2).start = at(0, pick(b, 2, 1)) }),
    (InterpModeInOneRow, "ps_6_0", |s, b| { add(s, IN, "A", 1, 2); add(s, IN, "B", 1, 2).interpolation = pick(b, Constant, Linear) }),
    (SignatureDataWidth, "ps_6_2+16", |s, b| { add(s, IN, "A", 1, 2); add(s, IN, "B", 1, 2).component = pick(b, U32, F16) }),
    (SignatureIndexConflict, "ps_6_0", |s, b| { add(s, IN, "A", 2, 2); add_uint(s, IN, "SV_PrimitiveID").start = at(pick(b, 2, 1), 3) }),
    (SignatureIllegalComponentOrder, "ps_6_0", |s, b| {
        add(s, IN, "A", 1, 1);
        add_uint(s, IN, "SV_PrimitiveID").start = at(0, pick(b, 3, 0));
        s.signature(IN)[0].start = at(0, 1);
    }),
    (ViewIDNeedsSlot, "ps_6_1", |s, b| { add(s, IN, "A", pick(b, 31, 32), 4); s.op(Op::ViewID, I32, &[]); }),
];
