//! Instructions. The discriminants of the small enums are their codes in bitcode.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{BlockId, ConstantId, FunctionId, MetadataId, TypeId, Value};

/// Defines an enum whose variants have a code in bitcode and a spelling in text.
macro_rules! spelled_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $code:literal $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $(#[doc = concat!("`", $text, "`")] $variant = $code,)+ }

        impl $name {
            /// The value that bitcode stores as `code`.
            pub fn from_code(code: u64) -> Option<Self> {
                match code { $($code => Some(Self::$variant),)+ _ => None }
            }

            /// The spelling in LLVM's text form.
            pub fn text(self) -> &'static str {
                match self { $(Self::$variant => $text,)+ }
            }
        }
    };
}
pub(super) use spelled_enum;

spelled_enum! {
    /// On floating-point operands, `Add`, `Sub`, `Mul`, `SDiv` and `SRem` are `fadd`, `fsub`, `fmul`, `fdiv`, `frem`.
    BinaryOp {
        Add = 0 "add", Sub = 1 "sub", Mul = 2 "mul", UDiv = 3 "udiv", SDiv = 4 "sdiv", URem = 5 "urem",
        SRem = 6 "srem", Shl = 7 "shl", LShr = 8 "lshr", AShr = 9 "ashr", And = 10 "and", Or = 11 "or", Xor = 12 "xor",
    }
}

spelled_enum! {
    /// A conversion between scalars, vectors or pointers.
    CastOp {
        Trunc = 0 "trunc", ZExt = 1 "zext", SExt = 2 "sext", FpToUi = 3 "fptoui", FpToSi = 4 "fptosi",
        UiToFp = 5 "uitofp", SiToFp = 6 "sitofp", FpTrunc = 7 "fptrunc", FpExt = 8 "fpext", PtrToInt = 9 "ptrtoint",
        IntToPtr = 10 "inttoptr", Bitcast = 11 "bitcast", AddrSpaceCast = 12 "addrspacecast",
    }
}

spelled_enum! {
    /// The predicates of `fcmp`, which start with `F`, and of `icmp`.
    Predicate {
        FFalse = 0 "false", FOeq = 1 "oeq", FOgt = 2 "ogt", FOge = 3 "oge", FOlt = 4 "olt", FOle = 5 "ole",
        FOne = 6 "one", FOrd = 7 "ord", FUno = 8 "uno", FUeq = 9 "ueq", FUgt = 10 "ugt", FUge = 11 "uge",
        FUlt = 12 "ult", FUle = 13 "ule", FUne = 14 "une", FTrue = 15 "true",
        Eq = 32 "eq", Ne = 33 "ne", Ugt = 34 "ugt", Uge = 35 "uge", Ult = 36 "ult", Ule = 37 "ule",
        Sgt = 38 "sgt", Sge = 39 "sge", Slt = 40 "slt", Sle = 41 "sle",
    }
}

spelled_enum! {
    /// What an `atomicrmw` does to the value in memory.
    AtomicOp {
        Exchange = 0 "xchg", Add = 1 "add", Sub = 2 "sub", And = 3 "and", Nand = 4 "nand", Or = 5 "or", Xor = 6 "xor",
        Max = 7 "max", Min = 8 "min", UMax = 9 "umax", UMin = 10 "umin",
    }
}

/// What an instruction does. Each variant lists its [`Instruction::operands`]. Atomics are sequentially consistent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    /// `[left, right]`. `flags` is as in bitcode: [`Opcode::FAST`], or `nuw` (1) and `nsw` (2), or `exact` (1).
    Binary {
        /// It also depends on whether the operands are floats.
        op: BinaryOp,
        /// What may be assumed of the operands.
        flags: u8,
    },
    /// `[left, right]`
    Compare {
        /// It tells `icmp` from `fcmp`.
        predicate: Predicate,
        /// [`Opcode::FAST`] or 0.
        flags: u8,
    },
    /// `[value]`
    Cast(CastOp),
    /// `[condition, if true, if false]`
    Select,
    /// `[aggregate]`
    ExtractValue(u32),
    /// `[aggregate, member]`
    InsertValue(u32),
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[first, second, mask]`
    ShuffleVector,
    /// `[count]`. An alignment is in bytes, and 0 if none is given.
    Alloca {
        /// Of the new variable.
        align: u32,
    },
    /// `[pointer, indices...]`
    GetElementPtr {
        /// Whether an address outside the variable is undefined.
        in_bounds: bool,
    },
    /// `[pointer]`
    Load {
        /// In bytes, and 0 if none is given.
        align: u32,
        /// Whether it must be neither dropped nor merged.
        volatile: bool,
    },
    /// `[pointer, value]`
    Store {
        /// In bytes, and 0 if none is given.
        align: u32,
        /// Whether it must be neither dropped nor merged.
        volatile: bool,
    },
    /// `[pointer, value]`
    Atomic(AtomicOp),
    /// `[pointer, expected, replacement]`
    CompareExchange,
    /// `[arguments...]`. For a DXIL operation the first is its opcode.
    Call(FunctionId),
    /// `[value]`, or `[]` once optimised away: a call of `llvm.dbg.value` or `llvm.dbg.declare`. Only the
    /// former has an offset.
    Debug {
        /// The declaration of the intrinsic.
        callee: FunctionId,
        /// LLVM 3.7's offset into the variable.
        offset: Option<ConstantId>,
        /// The node that describes the variable.
        variable: MetadataId,
        /// The node that says which bits of it are meant.
        expression: MetadataId,
    },
    /// `[a value for each block]`
    Phi(Vec<BlockId>),
    /// `[]`
    Jump(BlockId),
    /// `[condition]`. The first block is taken if it is true.
    Branch([BlockId; 2]),
    /// `[selector]`
    Switch {
        /// Taken if no case equals the selector.
        default: BlockId,
        /// Each value with its block.
        cases: Vec<(ConstantId, BlockId)>,
    },
    /// `[]` or `[value]`
    Return,
    /// `[]`
    Unreachable,
}

impl Opcode {
    /// The flags of a floating-point operation that is not `precise`.
    pub const FAST: u8 = 0x1f;

    /// Whether it ends a block.
    pub fn is_terminator(&self) -> bool {
        matches!(self, Self::Jump(_) | Self::Branch(_) | Self::Switch { .. } | Self::Return | Self::Unreachable)
    }

    /// The blocks that a terminator can go to, with repeats.
    pub fn successors(&self) -> impl Iterator<Item = BlockId> + '_ {
        let (targets, cases): (&[_], &[_]) = match self {
            Self::Jump(target) => (std::slice::from_ref(target), &[]),
            Self::Branch(targets) => (targets, &[]),
            Self::Switch { default, cases } => (std::slice::from_ref(default), cases),
            _ => (&[], &[]),
        };
        targets.iter().copied().chain(cases.iter().map(|&(_, target)| target))
    }
}

/// The kinds of metadata that DXIL attaches to instructions.
pub mod attachment {
    /// The result must be computed as written.
    pub const PRECISE: &str = "dx.precise";
    /// The index into an array of resources may differ between lanes.
    pub const NON_UNIFORM: &str = "dx.nonuniform";
    /// `[branch]`, `[flatten]` and their relatives.
    pub const CONTROL_FLOW_HINTS: &str = "dx.controlflow.hints";
    /// `[loop]` and `[unroll]`, on the branch that closes a loop.
    pub const LOOP: &str = "llvm.loop";
    pub(crate) const VARIABLE_LAYOUT: &str = "dx.dbg.varlayout";
}

/// Most instructions have few enough to need no allocation.
pub type Operands = SmallVec<[Value; 4]>;

/// One operation in SSA form. Its result is named by its position in the function.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// With whatever it takes that is no value, such as blocks.
    pub opcode: Opcode,
    /// The type of the result; `void` if there is none.
    pub ty: TypeId,
    /// As the [`Opcode`] lists them.
    pub operands: Operands,
    /// Where it came from: an index into the producer's table of locations, and into `Module::locations`.
    pub location: Option<u32>,
    /// Metadata, by the name of its kind.
    pub attachments: Vec<(Cow<'static, str>, MetadataId)>,
}

impl Instruction {
    /// An instruction without a location or metadata.
    pub fn new(opcode: Opcode, ty: TypeId, operands: impl IntoIterator<Item = Value>) -> Self {
        Instruction { opcode, ty, operands: operands.into_iter().collect(), location: None, attachments: Vec::new() }
    }

    /// The node of a kind in [`attachment`], if it has one.
    pub fn attachment(&self, kind: &str) -> Option<MetadataId> {
        self.attachments.iter().find(|(name, _)| name == kind).map(|&(_, node)| node)
    }
}
