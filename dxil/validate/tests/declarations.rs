//! Cases for functions, global variables, named metadata and the container.

use super::Rule::*;
use super::shader::Arg::Is;
use super::{Case, Shader, pick};
use crate::container::{Container, Part};
use crate::ir::{Attribute, FunctionId, Linkage, Opcode, TypeId, Value};
use crate::op::Slot;
use crate::program::{ResourceClass, ResourceKind, ShaderModel};
use crate::root_signature::{self, Scope, Version};
use crate::{Module, Op};

const VOID: TypeId = TypeId::VOID;
const I32: TypeId = TypeId::I32;

/// Gives the entry a parameter for each size: a structure of so many bytes, or an integer for 0.
fn parameters(s: &mut Shader, sizes: &[u64]) {
    let types: Vec<_> = sizes.iter().map(|&size| if size == 0 { I32 } else { s.record(size) }).collect();
    s.retype(VOID, &types);
}

fn shared_memory(s: &mut Shader, space: u32, bytes: u64) {
    let ty = s.module.types.array(I32, bytes / 4);
    let variable = s.global(ty, space);
    s.call(&[], |s| _ = s.load(variable));
}

fn damage_module(s: &mut Shader, broken: bool, edit: fn(&mut Module)) {
    s.edit_module = pick(broken, s.edit_module, edit);
}

fn damage_container(s: &mut Shader, broken: bool, edit: fn(&mut Container)) {
    s.edit_container = pick(broken, s.edit_container, edit);
}

fn rename_part(file: &mut [u8], from: Part, to: Part) {
    let start = file.windows(4).position(|name| name == from.0).unwrap();
    file[start..][..4].copy_from_slice(&to.0);
}

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    (UsedInternal, "cs_6_0", |s, b| {
        let variable = s.global(I32, 0);
        (!b).then(|| s.load(variable));
    }),
    (NotUsedExternal, "cs_6_0", |s, b| {
        let variable = s.global(I32, 0);
        s.load(variable);
        s.module.globals[0].linkage = pick(b, Linkage::Internal, Linkage::External);
    }),
    (MaxTGSMSizeOnEntry, "cs_6_0", |s, b| shared_memory(s, 3, pick(b, 32768, 32772))),
    (MaxTGSMSizeOnEntry, "ms_6_5", |s, b| shared_memory(s, 3, pick(b, 28672, 28676))),
    (TGSMUnsupported, "ps_6_0", |s, b| shared_memory(s, pick(b, 0, 3), 4)),

    (UsedExternalFunction, "lib_6_3", |s, b| {
        let callee = s.declare("elsewhere", &[]);
        (!b).then(|| s.push(Opcode::Call(callee), VOID, &[]));
    }),
    (DxilFnExtern, "cs_6_0", |s, b| {
        s.call(&[], |_| {});
        b.then(|| (s.module.functions[1].instructions.clear(), s.module.functions[1].block_ends.clear()));
    }),
    (FnIsCalled, "lib_6_3", |s, b| {
        let ty = s.module.functions[0].pointer_type;
        let pointer = pick(b, s.module.zero(ty), Value::Function(FunctionId(0)));
        s.emit(Opcode::Cast(crate::ir::CastOp::Bitcast), ty, &[(ty, Is(pointer))]);
    }),
    (NoRecursion, "cs_6_0", |s, b| s.call(&[], |s| _ = b.then(|| s.push(Opcode::Call(FunctionId(0)), VOID, &[])))),
    (FnFlattenParam, "cs_6_0", |s, b| { let record = s.record(4); s.call(&[pick(b, I32, record)], |_| {}) }),
    (ResourceInFnSig, "lib_6_3", |s, b| {
        let handle = s.module.slot_type(Slot::Handle, VOID);
        s.retype(VOID, &[pick(b, I32, handle)]);
    }),
    (FnAttribute, "cs_6_2", |s, b| {
        let mode = Attribute::String("fp32-denorm-mode".into(), pick(b, "ftz", "flush").into());
        s.module.functions[0].attributes.function.push(mode);
    }),
    (EntryFunction, "cs_6_0", |s, b| s.entry().function += pick(b, "", "2")),
    (FunctionCall, "cs_6_0", |s, b| parameters(s, pick(b, &[], &[0]))),
    (ShaderReturnVoid, "cs_6_0", |s, b| s.retype(pick(b, VOID, I32), &[])),
    (ExtraArgs, "miss", |s, b| parameters(s, pick(b, &[4], &[4, 4]))),
    (ShaderMissingArg, "closesthit", |s, b| parameters(s, pick(b, &[4, 4], &[4]))),
    (PayloadStruct, "miss", |s, b| parameters(s, &[pick(b, 4, 0)])),
    (ParamStruct, "callable", |s, b| parameters(s, &[pick(b, 4, 0)])),
    (AttrStruct, "closesthit", |s, b| parameters(s, &[4, pick(b, 4, 0)])),
    (RayShaderPayloadSize, "miss", |s, b| parameters(s, &[pick(b, 4, 8)])),

    (VersionSupported, "cs_6_0", |s, b| s.program.validator.minor = pick(b, 4, 99)),
    (Known, "cs_6_0", |s, b| damage_module(s, b, |module| module.set_named("ours", module.named("dx.version").to_vec()))),
    (DxilVersion, "cs_6_0", |s, b| damage_module(s, b, |module| module.set_named("dx.version", module.named("dx.valver").to_vec()))),
    (WellFormed, "cs_6_0", |s, b| damage_module(s, b, |module| module.set_named("dx.entryPoints", module.named("dx.valver").to_vec()))),
    (FlagsUsage, "cs_6_0", |s, b| {
        s.op(Op::CycleCounterLegacy, VOID, &[]);
        damage_module(s, b, |module| {
            let double = module.zero(TypeId::F64);
            let add = Opcode::Binary { op: crate::ir::BinaryOp::Add, flags: 0 };
            module.functions[0].instructions.pop();
            module.functions[0].block_ends.clear();
            module.functions[0].push(crate::ir::Instruction::new(add, TypeId::F64, [double; 2]));
            module.functions[0].push(crate::ir::Instruction::new(Opcode::Return, VOID, []));
        });
    }),
    (PartMatches, "cs_6_0", |s, b| damage_container(s, b, |it| it.set(Part::FEATURES, vec![1; 8]))),
    (PartMissing, "cs_6_0", |s, b| damage_container(s, b, |it| _ = it.remove(Part::PIPELINE_STATE))),
    (PartInvalid, "cs_6_0", |s, b| damage_container(s, b, |it| it.set(Part::RUNTIME_DATA, vec![0; 8]))),
    (ProgramVersion, "cs_6_0", |s, b| damage_container(s, b, |it| {
        let code = it.bitcode(Part::PROGRAM).unwrap().to_vec();
        it.set_bitcode(Part::PROGRAM, ShaderModel::parse("cs_6_1").unwrap(), &code);
    })),
    (PartRepeated, "cs_6_0", |s, b| {
        s.edit_file = pick(b, s.edit_file, |file| rename_part(file, Part::OUTPUT_SIGNATURE, Part::INPUT_SIGNATURE));
    }),
    (ContentInvalid, "cs_6_0", |s, b| s.edit_file = pick(b, s.edit_file, |file| file.truncate(100))),
    (RootSignatureIncompatible, "cs_6_0", |s, b| {
        s.resource(ResourceClass::Srv, ResourceKind::RawBuffer, |_| {});
        s.entry().root_signature = root_signature::compile(pick(b, "SRV(t0)", "SRV(t1)"), Version::V1_1, Scope::Global).ok();
    }),
];
