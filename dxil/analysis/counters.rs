//! The instruction counts that reflection reports.

use super::pointer_root;
use crate::ir::{BinaryOp, CastOp, Function, Instruction, Linkage, Opcode, Type, Value, address_space};
use crate::op::Traits;
use crate::{Module, Op};

/// Counts by their names in `dx.counters`. A count of zero is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counters(pub std::collections::BTreeMap<String, u32>);

impl Counters {
    /// Counts the instructions of all functions.
    pub fn of(module: &Module) -> Self {
        let mut counts = rustc_hash::FxHashMap::<&str, u64>::default();
        let mut add = |name, amount| *counts.entry(name).or_default() += amount;
        for global in module.globals.iter().filter(|global| matches!(module.types[global.ty], Type::Array { .. })) {
            if global.address_space == address_space::GROUP_SHARED {
                add("array_tgsm_bytes", module.size_of(global.ty));
            } else if !global.constant && global.linkage == Linkage::Internal {
                add("array_static_bytes", module.size_of(global.ty));
            }
        }
        for (_, function) in module.definitions() {
            add("insts", function.instructions.len() as u64);
            for instruction in &function.instructions {
                if let (Opcode::Alloca { .. }, Some((ty, _))) =
                    (&instruction.opcode, module.types.pointee(instruction.ty))
                    && matches!(module.types[ty], Type::Array { .. })
                {
                    add("array_local_bytes", module.size_of(ty));
                } else if let Some(name) = category(module, function, instruction) {
                    add(name, 1);
                }
            }
        }
        Self(
            counts
                .into_iter()
                .filter(|&(_, count)| count > 0)
                .map(|(name, count)| (name.into(), count as u32))
                .collect(),
        )
    }

    /// A counter by DXC's name for it, such as `insts`; 0 if there is none.
    pub fn get(&self, name: &str) -> u32 {
        self.0.get(name).copied().unwrap_or(0)
    }
}

fn category(module: &Module, function: &Function, instruction: &Instruction) -> Option<&'static str> {
    use BinaryOp::{AShr, Add, Mul, SDiv, SRem, Sub};
    let operand_is_float = || module.types.is_float(module.type_of(function, instruction.operands[0]));
    Some(match instruction.opcode {
        Opcode::Call(_) => return operation_category(module.as_op(instruction)?.0),
        Opcode::Branch(_) => "branches",
        Opcode::Atomic(_) | Opcode::CompareExchange => "atomic",
        Opcode::Binary { .. } | Opcode::Compare { .. } if operand_is_float() => "floats",
        Opcode::Binary { op: Add | Sub | Mul | SDiv | SRem | AShr, .. }
        | Opcode::Compare { .. }
        | Opcode::Cast(CastOp::Trunc | CastOp::SExt) => "ints",
        Opcode::Binary { .. } | Opcode::Cast(CastOp::ZExt) => "uints",
        Opcode::Cast(cast) if (CastOp::FpToUi..=CastOp::FpExt).contains(&cast) => "floats",
        Opcode::Load { .. } | Opcode::Store { .. } => {
            let root = pointer_root(module, function, instruction.operands[0]);
            let (ty, space) = module.types.pointee(module.type_of(function, root))?;
            match (&module.types[ty], root) {
                (Type::Array { .. }, _) if space == address_space::GROUP_SHARED => "array_tgsm_ldst",
                (Type::Array { .. }, Value::Global(global)) if !module[global].constant => "array_static_ldst",
                (Type::Array { .. }, Value::Instruction(_)) => "array_local_ldst",
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn operation_category(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        BufferUpdateCounter | AtomicBinOp | AtomicCompareExchange => "atomic",
        CutStream => "gs_cut",
        EmitStream | EmitThenCutStream => "gs_emit",
        LoadInput | LoadOutputControlPoint | LoadPatchConstant => "sig_ld",
        StoreOutput | StorePatchConstant | StoreVertexOutput | StorePrimitiveOutput => "sig_st",
        SampleBias => "tex_bias",
        SampleGrad => "tex_grad",
        SampleCmp | SampleCmpLevelZero | SampleCmpLevel | SampleCmpGrad | SampleCmpBias | TextureGatherCmp => "tex_cmp",
        Sample | SampleLevel | TextureGather | TextureGatherRaw => "tex_norm",
        TextureLoad | BufferLoad | RawBufferLoad | RawBufferVectorLoad => "tex_load",
        TextureStore | TextureStoreSample | BufferStore | RawBufferStore | RawBufferVectorStore => "tex_store",
        FMax | FMin | FMad | Fma | Dot2 | Dot3 | Dot4 | Dot2AddHalf => "floats",
        IMax | IMin | IMul | IMad | Ibfe | Dot4AddI8Packed => "ints",
        Bfrev | Countbits | FirstbitLo | FirstbitHi | FirstbitSHi | UMax | UMin | UMul | UDiv | UAddc | USubb
        | UMad | Msad | Ubfe | Bfi | Dot4AddU8Packed => "uints",
        _ if op.traits().contains(Traits::BARRIER) => "barrier",
        _ if op.traits().contains(Traits::FEEDBACK) => "tex_store",
        _ if (FAbs as u32..=Round_z as u32).contains(&(op as u32)) => "floats",
        _ => return None,
    })
}
