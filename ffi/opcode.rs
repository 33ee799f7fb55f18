//! Opcodes and predicates, mirrored from LLVM's enumerations.

use llvm_sys::{LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMOpcode, LLVMRealPredicate};

/// Declares an enumeration with conversions to and from the listed variants of one of LLVM's.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident = $raw:ident { $($variant:ident = $raw_variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum $name { $($variant),* }

        impl $name {
            pub(super) fn raw(self) -> $raw {
                match self { $(Self::$variant => $raw::$raw_variant),* }
            }

            #[inline]
            #[allow(unreachable_patterns)]
            pub(super) fn from_raw(raw: $raw) -> Option<Self> {
                match raw { $($raw::$raw_variant => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

mirror! {
    /// What an instruction or a constant expression does. Exception handling is left out.
    Opcode = LLVMOpcode {
        Ret = LLVMRet, Br = LLVMBr, Switch = LLVMSwitch, Unreachable = LLVMUnreachable,
        FNeg = LLVMFNeg, Add = LLVMAdd, FAdd = LLVMFAdd, Sub = LLVMSub, FSub = LLVMFSub, Mul = LLVMMul, FMul = LLVMFMul,
        UDiv = LLVMUDiv, SDiv = LLVMSDiv, FDiv = LLVMFDiv, URem = LLVMURem, SRem = LLVMSRem, FRem = LLVMFRem,
        Shl = LLVMShl, LShr = LLVMLShr, AShr = LLVMAShr, And = LLVMAnd, Or = LLVMOr, Xor = LLVMXor,
        Alloca = LLVMAlloca, Load = LLVMLoad, Store = LLVMStore, Gep = LLVMGetElementPtr,
        Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt, FPToUI = LLVMFPToUI, FPToSI = LLVMFPToSI,
        UIToFP = LLVMUIToFP, SIToFP = LLVMSIToFP, FPTrunc = LLVMFPTrunc, FPExt = LLVMFPExt,
        PtrToInt = LLVMPtrToInt, IntToPtr = LLVMIntToPtr, BitCast = LLVMBitCast, AddrSpaceCast = LLVMAddrSpaceCast,
        ICmp = LLVMICmp, FCmp = LLVMFCmp, Phi = LLVMPHI, Call = LLVMCall, Select = LLVMSelect,
        ExtractElement = LLVMExtractElement, InsertElement = LLVMInsertElement, ShuffleVector = LLVMShuffleVector,
        ExtractValue = LLVMExtractValue, InsertValue = LLVMInsertValue, Freeze = LLVMFreeze,
        Fence = LLVMFence, CmpXchg = LLVMAtomicCmpXchg, AtomicRmw = LLVMAtomicRMW,
    }
}

impl Opcode {
    /// Whether [`super::Builder::binary`] builds this.
    pub fn is_binary(self) -> bool {
        (Self::Add as u8..=Self::Xor as u8).contains(&(self as u8))
    }

    /// Whether [`super::Builder::cast`] builds this.
    pub fn is_cast(self) -> bool {
        (Self::Trunc as u8..=Self::AddrSpaceCast as u8).contains(&(self as u8))
    }
}

mirror! {
    /// How `icmp` compares.
    IntPredicate = LLVMIntPredicate {
        Eq = LLVMIntEQ, Ne = LLVMIntNE, Ugt = LLVMIntUGT, Uge = LLVMIntUGE, Ult = LLVMIntULT, Ule = LLVMIntULE,
        Sgt = LLVMIntSGT, Sge = LLVMIntSGE, Slt = LLVMIntSLT, Sle = LLVMIntSLE,
    }
}

/// The other one of the pair that holds `item`, or else the item itself.
fn partner<T: Copy + PartialEq>(item: T, pairs: &[(T, T)]) -> T {
    pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == item).map_or(item, |pair| pair.1)
}

impl IntPredicate {
    const PAIRS: [(Self, Self); 4] =
        [(Self::Ugt, Self::Sgt), (Self::Uge, Self::Sge), (Self::Ult, Self::Slt), (Self::Ule, Self::Sle)];

    pub fn signed(self) -> Self {
        Self::PAIRS.iter().find(|pair| pair.0 == self).map_or(self, |pair| pair.1)
    }

    pub fn unsigned(self) -> Self {
        Self::PAIRS.iter().find(|pair| pair.1 == self).map_or(self, |pair| pair.0)
    }

    pub fn is_signed(self) -> bool {
        self.unsigned() != self
    }

    /// What holds where this does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        partner(self, &[(Eq, Ne), (Ult, Uge), (Ugt, Ule), (Slt, Sge), (Sgt, Sle)])
    }

    /// The same test, for operands that have changed places.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        partner(self, &[(Ult, Ugt), (Ule, Uge), (Slt, Sgt), (Sle, Sge)])
    }
}

mirror! {
    /// How `fcmp` compares. The discriminants are the codes that bitcode uses.
    FloatPredicate = LLVMRealPredicate {
        False = LLVMRealPredicateFalse, Oeq = LLVMRealOEQ, Ogt = LLVMRealOGT, Oge = LLVMRealOGE, Olt = LLVMRealOLT,
        Ole = LLVMRealOLE, One = LLVMRealONE, Ord = LLVMRealORD, Uno = LLVMRealUNO, Ueq = LLVMRealUEQ,
        Ugt = LLVMRealUGT, Uge = LLVMRealUGE, Ult = LLVMRealULT, Ule = LLVMRealULE, Une = LLVMRealUNE,
        True = LLVMRealPredicateTrue,
    }
}

impl FloatPredicate {
    /// What holds where this does not, for NaNs too.
    pub fn inverse(self) -> Self {
        use FloatPredicate::*;
        partner(
            self,
            &[(False, True), (Oeq, Une), (Ogt, Ule), (Oge, Ult), (Olt, Uge), (Ole, Ugt), (One, Ueq), (Ord, Uno)],
        )
    }

    /// Whether the comparison is there to say something of NaNs: it is true for one, or asks only whether there is one.
    pub fn tells_of_nans(self) -> bool {
        use FloatPredicate::*;
        matches!(self, Ord | Uno | Ueq | Ugt | Uge | Ult | Ule | Une)
    }
}

mirror! {
    /// What `atomicrmw` does: the operations that DXIL has.
    AtomicOp = LLVMAtomicRMWBinOp {
        Xchg = LLVMAtomicRMWBinOpXchg, Add = LLVMAtomicRMWBinOpAdd, Sub = LLVMAtomicRMWBinOpSub,
        And = LLVMAtomicRMWBinOpAnd, Nand = LLVMAtomicRMWBinOpNand, Or = LLVMAtomicRMWBinOpOr,
        Xor = LLVMAtomicRMWBinOpXor, Max = LLVMAtomicRMWBinOpMax, Min = LLVMAtomicRMWBinOpMin,
        UMax = LLVMAtomicRMWBinOpUMax, UMin = LLVMAtomicRMWBinOpUMin,
    }
}
