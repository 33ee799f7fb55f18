//! Inspecting and editing instructions.

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAtomicOrdering, LLVMFastMathFlags, LLVMFastMathNoSignedZeros, LLVMOpcode};
use smallvec::SmallVec;

use super::bindings::*;
use super::{AtomicOp, Block, FloatPredicate, IntPredicate, Layout, Opcode, Type, TypeKind, Value, ValueKind};

/// What "fast" means inside LLVM: only that the sign of a zero is free. `nnan` and `ninf` would turn NaNs and
/// infinities into poison, and `reassoc` and `arcp` would let it regroup and factor sums, products and quotients.
const FAST: LLVMFastMathFlags = LLVMFastMathNoSignedZeros;

/// A pointer as `base + offset + the sum of index * stride`, in bytes. Indices are signed.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Address<'m> {
    pub base: Value<'m>,
    pub offset: i64,
    /// Pairs of index and stride.
    pub terms: SmallVec<[(Value<'m>, i64); 2]>,
}

impl<'m> Value<'m> {
    /// Of an instruction or constant expression; `None` for other values.
    pub fn opcode(self) -> Option<Opcode> {
        match unsafe { hlslc_instruction_opcode(self.0) } {
            0 if self.kind() == ValueKind::Expression => Opcode::from_raw(unsafe { LLVMGetConstOpcode(self.0) }),
            0 => None,
            // SAFETY: the shim gives the values of the same enumeration.
            raw => Opcode::from_raw(unsafe { std::mem::transmute::<u32, LLVMOpcode>(raw) }),
        }
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    /// The block that holds an instruction.
    pub fn block(self) -> Block<'m> {
        Block::new(unsafe { LLVMGetInstructionParent(self.checked(LLVMIsAInstruction)) })
    }

    pub fn next(self) -> Option<Value<'m>> {
        Value::non_null(unsafe { LLVMGetNextInstruction(self.checked(LLVMIsAInstruction)) })
    }

    pub fn previous(self) -> Option<Value<'m>> {
        Value::non_null(unsafe { LLVMGetPreviousInstruction(self.checked(LLVMIsAInstruction)) })
    }

    pub fn move_before(self, position: Value) {
        unsafe { hlslc_move_before(self.checked(LLVMIsAInstruction), position.checked(LLVMIsAInstruction)) }
    }

    /// Moves this instruction and the rest of its block to a new block, which the old one then branches to.
    pub fn split_block(self) -> Block<'m> {
        Block::new(unsafe { hlslc_split_block(self.checked(LLVMIsAInstruction)) })
    }

    /// Replaces every use of an instruction and erases it.
    pub fn replace_with(self, replacement: Value) {
        self.replace_uses(replacement);
        self.erase();
    }

    /// Erases an unused instruction that has no effect, and then the operands that this leaves so.
    pub fn erase_if_dead(self) {
        unsafe { hlslc_erase_if_dead(self.0) }
    }

    /// Whether this is an instruction that can carry fast-math flags.
    pub fn is_float_math(self) -> bool {
        self.is_instruction() && unsafe { LLVMCanValueUseFastMathFlags(self.0) != 0 }
    }

    /// Whether this is float arithmetic that is not `precise`.
    pub fn is_fast(self) -> bool {
        self.is_float_math() && unsafe { LLVMGetFastMathFlags(self.0) } & FAST != 0
    }

    /// Sets or clears the fast-math flags, if this value can have them.
    pub fn set_fast(self, fast: bool) {
        if self.is_float_math() {
            unsafe { hlslc_replace_fast_math_flags(self.0, if fast { FAST } else { 0 }) }
        }
    }

    /// Clears `nsw`, `nuw`, `exact`, `inbounds` and their like, and says whether there were any.
    pub fn drop_poison_flags(self) -> bool {
        unsafe { hlslc_drop_poison_flags(self.checked(LLVMIsAInstruction)) }
    }

    pub fn may_read_memory(self) -> bool {
        unsafe { hlslc_may_read_memory(self.checked(LLVMIsAInstruction)) }
    }

    pub fn may_write_memory(self) -> bool {
        unsafe { hlslc_may_write_memory(self.checked(LLVMIsAInstruction)) }
    }

    pub fn has_side_effects(self) -> bool {
        unsafe { hlslc_has_side_effects(self.checked(LLVMIsAInstruction)) }
    }

    /// Whether an instruction may run although the program would not have reached it.
    pub fn is_speculatable(self) -> bool {
        unsafe { hlslc_is_speculatable(self.checked(LLVMIsAInstruction)) }
    }

    /// Whether two instructions differ only in their operands and flags.
    pub fn is_same_operation(self, other: Value) -> bool {
        unsafe { hlslc_is_same_operation(self.checked(LLVMIsAInstruction), other.checked(LLVMIsAInstruction)) }
    }

    /// An existing value or a constant that equals an instruction.
    pub fn simplified(self) -> Option<Value<'m>> {
        Value::non_null(unsafe { hlslc_simplify(self.checked(LLVMIsAInstruction)) }).filter(|&simpler| simpler != self)
    }

    /// What `condition` must be wherever this value `holds` or does not. `None` unless both are instructions of `i1`.
    pub fn implies(self, holds: bool, condition: Value) -> Option<bool> {
        if ![self, condition].iter().all(|it| it.is_instruction() && it.ty() == self.context().i1()) {
            return None;
        }
        let verdict = unsafe { hlslc_implied(self.block().function().module().raw(), self.0, holds, condition.0) };
        (verdict >= 0).then_some(verdict == 1)
    }

    /// `None` unless this is an `icmp`.
    pub fn int_predicate(self) -> Option<IntPredicate> {
        self.is(Opcode::ICmp).then(|| IntPredicate::from_raw(unsafe { LLVMGetICmpPredicate(self.0) }))?
    }

    /// `None` unless this is an `fcmp`.
    pub fn float_predicate(self) -> Option<FloatPredicate> {
        self.is(Opcode::FCmp).then(|| FloatPredicate::from_raw(unsafe { LLVMGetFCmpPredicate(self.0) }))?
    }

    /// `None` unless this is an `atomicrmw` that DXIL has.
    pub fn atomic_op(self) -> Option<AtomicOp> {
        self.is(Opcode::AtomicRmw).then(|| AtomicOp::from_raw(unsafe { LLVMGetAtomicRMWBinOp(self.0) }))?
    }

    fn memory_access(self) -> LLVMValueRef {
        let is_access =
            matches!(self.opcode(), Some(Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg));
        assert!(is_access, "this is no load, store or atomic: {self}");
        self.0
    }

    /// Of a load, store or atomic.
    pub fn is_volatile(self) -> bool {
        unsafe { LLVMGetVolatile(self.memory_access()) != 0 }
    }

    pub fn set_volatile(self, volatile: bool) {
        unsafe { LLVMSetVolatile(self.memory_access(), volatile.into()) }
    }

    /// Of a load or store.
    pub fn is_atomic(self) -> bool {
        unsafe { LLVMGetOrdering(self.memory_access()) != LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic }
    }

    /// Gives a load or store the volatility, ordering and synchronisation scope of another.
    pub fn copy_ordering(self, from: Value) {
        self.set_volatile(from.is_volatile());
        if from.is_atomic() {
            // SAFETY: the lines above have checked that both access memory.
            unsafe {
                LLVMSetOrdering(self.0, LLVMGetOrdering(from.0));
                LLVMSetAtomicSyncScopeID(self.0, LLVMGetAtomicSyncScopeID(from.0));
            }
        }
    }

    /// The path of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> SmallVec<[u32; 4]> {
        assert!(self.is(Opcode::ExtractValue) || self.is(Opcode::InsertValue), "this has no indices: {self}");
        // SAFETY: the instruction holds this many, which are copied at once.
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize) }.into()
    }

    /// Of a `shufflevector`; `None` for an undefined lane.
    pub fn shuffle_mask(self) -> impl Iterator<Item = Option<u32>> {
        let lanes = unsafe { LLVMGetNumMaskElements(self.checked(LLVMIsAShuffleVectorInst)) };
        (0..lanes).map(move |lane| u32::try_from(unsafe { LLVMGetMaskValue(self.0, lane) }).ok())
    }

    /// The type that a GEP's first index steps over.
    pub fn gep_source_type(self) -> Type<'m> {
        assert!(self.is(Opcode::Gep), "this is no GEP: {self}");
        Type::new(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    /// Follows a pointer back through every GEP.
    pub fn address(self, layout: Layout<'m>) -> Address<'m> {
        let mut address = Address { base: self, offset: 0, terms: SmallVec::new() };
        while address.base.is(Opcode::Gep) && address.base.ty().is_pointer() {
            let gep = address.base;
            let mut ty = gep.gep_source_type().array(0);
            for index in gep.operands().skip(1) {
                if ty.kind() == TypeKind::Struct {
                    let field = index.as_int().unwrap_or_default() as u32;
                    address.offset = address.offset.wrapping_add(layout.offset_of(ty, field) as i64);
                    ty = ty.member(field);
                    continue;
                }
                ty = ty.member(0);
                let stride = layout.size_of(ty) as i64;
                match index.as_signed() {
                    Some(index) => address.offset = address.offset.wrapping_add(index.wrapping_mul(stride)),
                    None => address.terms.push((index, stride)),
                }
            }
            address.base = gep.operand(0);
        }
        address
    }
}
