//! Cases for instructions, their metadata, control flow, and operations that use no resource or signature.

use super::Rule::{self, *};
use super::shader::Arg::{self, *};
use super::{Case, Shader, pick};
use crate::Op;
use crate::ir::{AtomicOp, BinaryOp, BlockId, CastOp, InstructionId, Opcode, Type, TypeId, Value, attachment};
use crate::op::Slot;

const VOID: TypeId = TypeId::VOID;
const I32: TypeId = TypeId::I32;
const F16: TypeId = TypeId::F16;
const F32: TypeId = TypeId::F32;
const ONE: Arg = Number(1.0);

fn binary(s: &mut Shader, op: BinaryOp, ty: TypeId, right: Arg) -> Value {
    s.emit(Opcode::Binary { op, flags: 0 }, ty, &[(ty, ONE), (ty, right)])
}

fn cast_pointer(s: &mut Shader, op: CastOp, from: TypeId, to: TypeId, space: u32) {
    let variable = s.alloca(from);
    let pointer = s.module.types.pointer(to, space);
    s.push(Opcode::Cast(op), pointer, &[variable]);
}

fn allocate(s: &mut Shader, ty: impl FnOnce(&mut crate::ir::Types) -> TypeId) {
    let ty = ty(&mut s.module.types);
    s.alloca(ty);
}

fn atomic(s: &mut Shader, ty: TypeId, space: u32) {
    let variable = s.global(ty, space);
    s.emit(Opcode::Atomic(AtomicOp::Add), ty, &[(ty, Is(variable)), (ty, ONE)]);
}

fn hint(s: &mut Shader, is_on_branch: bool, hints: &[u32]) {
    pick(is_on_branch, (|s| _ = s.alloca(I32)) as fn(&mut Shader), |s| s.go(&[1, 1]))(s);
    let mut operands = vec![s.module.md_string(attachment::CONTROL_FLOW_HINTS)];
    operands.extend(hints.iter().map(|&hint| s.module.md_i32(hint)));
    let node = s.module.md_self_node(operands);
    s.attach(attachment::CONTROL_FLOW_HINTS, node);
    s.alloca(I32);
}

fn switch_on(s: &mut Shader, kind: &'static str) {
    let one = s.module.md_i32(1);
    let node = s.module.md_node([one]);
    s.attach(kind, node);
}

/// Each entry is a block and its targets. One more block returns.
fn blocks(s: &mut Shader, targets: &[&[u32]]) {
    targets.iter().for_each(|targets| s.go(targets));
    s.push(Opcode::Return, VOID, &[]);
}

fn of_infinity(s: &mut Shader, op: Op, broken: bool) {
    s.op(op, F32, &[("value", pick(broken, ONE, Number(f64::INFINITY)))]);
}

fn barrier(s: &mut Shader, memory: Arg, semantics: f64) {
    s.op(Op::BarrierByMemoryType, VOID, &[("Memory", memory), ("Semantic", Number(semantics))]);
}

fn on_hit(s: &mut Shader, op: Op, overload: TypeId, given: &[(&str, Arg)]) {
    let hit = s.op(Op::HitObject_MakeNop, VOID, &[]);
    s.op(op, overload, &[&[("hitObject", Is(hit))], given].concat());
}

fn set_opcode(s: &mut Shader, arg: Arg) {
    let code = s.value(I32, arg);
    s.op(Op::Cos, F32, &[]);
    s.module.functions[0].instructions.last_mut().unwrap().operands[0] = code;
}

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    (Valid, "cs_6_0", |s, b| _ = binary(s, BinaryOp::Xor, pick(b, I32, F32), ONE)),
    (Valid, "cs_6_0", |s, b| _ = binary(s, BinaryOp::Add, I32, pick(b, Computed, Is(Value::Instruction(InstructionId(0)))))),
    (Valid, "cs_6_0", |s, b| {
        s.go(pick(b, &[1], &[1, 2]));
        let early = s.value(I32, Computed);
        s.go(&[2]);
        binary(s, BinaryOp::Add, I32, Is(early));
    }),
    (Valid, "cs_6_0", |s, b| {
        s.go(pick(b, &[1], &[1, 1]));
        s.emit(Opcode::Phi(vec![BlockId(0)]), I32, &[(I32, ONE)]);
    }),
    (Reducible, "cs_6_0", |s, b| blocks(s, &[pick(b, &[1], &[1, 2]), &[2], &[1, 3]])),
    (DeadLoop, "cs_6_0", |s, b| blocks(s, &[&[1, 3], &[1, 2], pick(b, &[1, 3], &[1])])),
    (Allowed, "cs_6_0", |s, b| _ = s.push(pick(b, Opcode::Return, Opcode::Unreachable), VOID, &[])),
    (NoReadingUninitialized, "cs_6_0", |s, b| _ = binary(s, BinaryOp::Add, I32, pick(b, ONE, Undef))),
    (NoIDivByZero, "cs_6_0", |s, b| _ = binary(s, BinaryOp::SDiv, I32, pick(b, ONE, Number(0.0)))),
    (NoUDivByZero, "cs_6_0", |s, b| _ = binary(s, BinaryOp::UDiv, I32, pick(b, ONE, Number(0.0)))),
    (I8, "cs_6_0", |s, b| _ = binary(s, BinaryOp::Add, pick(b, I32, TypeId::I8), ONE)),
    (IntWidth, "cs_6_0", |s, b| allocate(s, |types| types.intern(Type::Int(pick(b, 64, 33))))),
    (NoVector, "cs_6_9", |s, b| allocate(s, |types| types.vector(F32, pick(b, 2, 1)))),
    (NoPtrToPtr, "cs_6_0", |s, b| allocate(s, |types| pick(b, I32, types.pointer(I32, 0)))),
    (Defined, "cs_6_0", |s, b| allocate(s, |types| pick(b, I32, types.intern(Type::Opaque { name: "o".into() })))),
    (DxilNsReserved, "cs_6_0", |s, b| allocate(s, |types| types.named_struct(pick(b, "dxs", "dx.s"), vec![I32]))),
    (NoMultiDim, "cs_6_0", |s, b| allocate(s, |types| {
        let row = types.array(I32, 2);
        types.array(pick(b, I32, row), 2)
    })),
    (DxilStructUser, "cs_6_0", |s, b| {
        let ty = s.module.slot_type(pick(b, Slot::Handle, Slot::ResRet), F32);
        s.alloca(ty);
    }),
    (ExtractValue, "cs_6_0", |s, b| {
        let ty = s.module.types.named_struct(pick(b, "dx.types.twoi32", "Pair"), vec![I32; 2]);
        s.emit(Opcode::ExtractValue(1), I32, &[(ty, Computed)]);
    }),
    (InBoundsAccess, "cs_6_0", |s, b| {
        let array = s.module.types.array(I32, 4);
        let pointer = s.module.types.pointer(I32, 0);
        let operands = [(I32, Is(s.alloca(array))), (I32, Number(0.0)), (I32, Number(pick(b, 3.0, 4.0)))];
        s.emit(Opcode::GetElementPtr { in_bounds: false }, pointer, &operands);
    }),
    (PtrBitCast, "cs_6_0", |s, b| cast_pointer(s, CastOp::Bitcast, I32, pick(b, F32, TypeId::F64), 0)),
    (NoGenericPtrAddrSpaceCast, "cs_6_0", |s, b| cast_pointer(s, CastOp::AddrSpaceCast, I32, I32, pick(b, 4, 1))),
    (StructBitCast, "cs_6_0", |s, b| {
        let structure = s.module.types.named_struct("One", vec![F32]);
        cast_pointer(s, CastOp::Bitcast, I32, pick(b, F32, structure), 0);
    }),
    (MinPrecisonBitCast, "cs_6_0", |s, b| {
        s.emit(Opcode::Cast(CastOp::Bitcast), pick(b, F32, F16), &[(pick(b, I32, TypeId::I16), Computed)]);
    }),
    (FailToResloveTGSMPointer, "cs_6_0", |s, b| {
        let space = pick(b, 0, 3);
        let condition = s.value(TypeId::I1, Computed);
        let operands = [condition, s.global(I32, space), s.global(I32, space)];
        let pointer = s.module.types.pointer(I32, space);
        s.push(Opcode::Select, pointer, &operands);
    }),
    (AtomicOpNonGroupsharedOrRecord, "cs_6_0", |s, b| atomic(s, I32, pick(b, 3, 0))),
    (OpcodeInInvalidFunction, "cs_6_5", |s, b| atomic(s, pick(b, I32, TypeId::I64), 3)),
    (AtomicConst, "cs_6_0", |s, b| { atomic(s, I32, 3); s.module.globals[0].constant = b }),

    (InvalidControlFlowHint, "cs_6_0", |s, b| hint(s, true, &[pick(b, 2, 3)])),
    (BranchFlatten, "cs_6_0", |s, b| hint(s, true, &[1, pick(b, 1, 2)])),
    (ForceCaseOnSwitch, "cs_6_0", |s, b| hint(s, true, &[pick(b, 1, 5)])),
    (ControlFlowHintNotOnControlFlow, "cs_6_0", |s, b| hint(s, !b, &[1])),
    (Used, "cs_6_0", |s, b| { s.alloca(I32); switch_on(s, pick(b, "range", "ours")) }),
    (WellFormed, "cs_6_0", |s, b| { s.alloca(I32); switch_on(s, pick(b, "range", attachment::LOOP)) }),
    (MinPrecisionNotPrecise, "cs_6_0", |s, b| { s.op(Op::Cos, pick(b, F32, F16), &[]); switch_on(s, attachment::PRECISE) }),

    (OpConst, "cs_6_0", |s, b| set_opcode(s, pick(b, Number(13.0), Computed))),
    (IllegalDXILOpCode, "cs_6_0", |s, b| set_opcode(s, Number(pick(b, 13.0, 5000.0)))),
    (CallOload, "cs_6_0", |s, b| set_opcode(s, Number(pick(b, 13.0, 35.0)))),
    (Oload, "cs_6_0", |s, b| _ = s.op(Op::Cos, pick(b, F32, TypeId::F64), &[])),
    (IllegalDXILOpFunction, "cs_6_0", |s, b| { s.op(Op::Cos, F32, &[]); s.module.functions[1].name += pick(b, "", ".1") }),
    (Rule::Opcode, "ps_6_0", |s, b| _ = s.op(pick(b, Op::Coverage, Op::ThreadId), I32, &[])),
    (Rule::Opcode, "ps_6_0", |s, b| _ = s.op(pick(b, Op::Coverage, Op::ViewID), I32, &[])),
    (NoIndefiniteAcos, "ps_6_0", |s, b| of_infinity(s, Op::Acos, b)),
    (NoIndefiniteAsin, "ps_6_0", |s, b| of_infinity(s, Op::Asin, b)),
    (NoIndefiniteLog, "ps_6_0", |s, b| of_infinity(s, Op::Log, b)),
    (NoIndefiniteDsxy, "ps_6_0", |s, b| of_infinity(s, Op::DerivFineY, b)),
    (IsSpecialFloat, "ps_6_8+16", |s, b| _ = s.op(Op::IsNaN, pick(b, F32, F16), &[])),

    (BarrierModeForNonCS, "ps_6_0", |s, b| _ = s.op(Op::Barrier, VOID, &[("", Number(pick(b, 2.0, 9.0)))])),
    (BarrierModeNoMemory, "cs_6_0", |s, b| _ = s.op(Op::Barrier, VOID, &[("", Number(pick(b, 9.0, 1.0)))])),
    (BarrierModeUselessUGroup, "cs_6_0", |s, b| _ = s.op(Op::Barrier, VOID, &[("", Number(pick(b, 4.0, 6.0)))])),
    (BarrierFlagInvalid, "cs_6_8", |s, b| barrier(s, ONE, pick(b, 4.0, 8.0))),
    (BarrierNonConstantFlagArgument, "cs_6_8", |s, b| barrier(s, pick(b, ONE, Computed), 4.0)),
    (BarrierRequiresNode, "cs_6_8", |s, b| barrier(s, Number(pick(b, 15.0, 4.0)), 2.0)),

    (AllocateRayQueryFlagsAreConst, "cs_6_5", |s, b| _ = s.op(Op::AllocateRayQuery, VOID, &[("", pick(b, ONE, Computed))])),
    (AllocateRayQuery2FlagsAreConst, "cs_6_9", |s, b| _ = s.op(Op::AllocateRayQuery2, VOID, &[("", pick(b, ONE, Computed))])),
    (AllowOpacityMicromapsExpectedGivenForceOMM2State, "cs_6_9", |s, b| {
        s.op(Op::AllocateRayQuery2, VOID, &[("", Number(pick(b, 1.0, 0.0))), ("constRayFlags", Number(1024.0))]);
    }),
    (UndefHitObject, "raygeneration", |s, b| on_hit(s, Op::HitObject_HitKind, I32, pick(b, &[], &[("hit", Undef)]))),
    (OperandRange, "raygeneration", |s, b| on_hit(s, Op::HitObject_WorldRayOrigin, F32, &[("comp", Number(pick(b, 2.0, 3.0)))])),
    (ParamMultiple, "raygeneration", |s, b| {
        on_hit(s, Op::HitObject_LoadLocalRootTableConstant, VOID, &[("offset", Number(pick(b, 8.0, 6.0)))]);
    }),
    (MayReorderThreadUndefCoherenceHintParam, "raygeneration", |s, b| {
        on_hit(s, Op::MaybeReorderThread, VOID, &[("coherence", Undef), ("num", Number(pick(b, 0.0, 2.0)))]);
    }),
];
