//! Which operator of LLVM 22 is which of DXIL.

use dxil::ir::{AtomicOp, BinaryOp, CastOp, Predicate};

use crate::ffi::{self, FloatPredicate as Float, IntPredicate as Int, Opcode as Llvm};

/// Pairs of an operator in LLVM and in DXIL.
pub struct Table<L: 'static, D: 'static>(&'static [(L, D)]);

impl<L: Copy + PartialEq, D: Copy + PartialEq> Table<L, D> {
    pub fn to_dxil(&self, operator: L) -> Option<D> {
        self.0.iter().find(|pair| pair.0 == operator).map(|pair| pair.1)
    }

    pub fn to_llvm(&self, operator: D) -> Option<L> {
        self.0.iter().find(|pair| pair.1 == operator).map(|pair| pair.0)
    }
}

/// The codes that `AtomicBinOp` takes.
pub const BUFFER_ATOMICS: Table<ffi::AtomicOp, u32> = {
    use ffi::AtomicOp::*;
    Table(&[(Add, 0), (And, 1), (Or, 2), (Xor, 3), (Min, 4), (Max, 5), (UMin, 6), (UMax, 7), (Xchg, 8)])
};

macro_rules! tables {
    ($($name:ident: $llvm:ty, $dxil:ty { $($from:ident $to:ident),+ })+) => {$(
        pub const $name: Table<$llvm, $dxil> = Table(&[$((<$llvm>::$from, <$dxil>::$to)),+]);
    )+};
}

tables! {
    ON_INTEGERS: Llvm, BinaryOp {
        Add Add, Sub Sub, Mul Mul, UDiv UDiv, SDiv SDiv, URem URem, SRem SRem, Shl Shl, LShr LShr, AShr AShr, And And,
        Or Or, Xor Xor
    }
    ON_FLOATS: Llvm, BinaryOp { FAdd Add, FSub Sub, FMul Mul, FDiv SDiv, FRem SRem }
    CASTS: Llvm, CastOp {
        Trunc Trunc, ZExt ZExt, SExt SExt, FPToUI FpToUi, FPToSI FpToSi, UIToFP UiToFp, SIToFP SiToFp, FPTrunc FpTrunc,
        FPExt FpExt, BitCast Bitcast
    }
    INTEGER_PREDICATES: Int, Predicate {
        Eq Eq, Ne Ne, Ugt Ugt, Uge Uge, Ult Ult, Ule Ule, Sgt Sgt, Sge Sge, Slt Slt, Sle Sle
    }
    FLOAT_PREDICATES: Float, Predicate {
        False FFalse, Oeq FOeq, Ogt FOgt, Oge FOge, Olt FOlt, Ole FOle, One FOne, Ord FOrd, Uno FUno, Ueq FUeq,
        Ugt FUgt, Uge FUge, Ult FUlt, Ule FUle, Une FUne, True FTrue
    }
    ATOMICS: ffi::AtomicOp, AtomicOp {
        Xchg Exchange, Add Add, Sub Sub, And And, Nand Nand, Or Or, Xor Xor, Max Max, Min Min, UMax UMax, UMin UMin
    }
}
