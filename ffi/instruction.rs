//! Inspecting and editing instructions.

use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAtomicOrdering, LLVMFastMathFlags, LLVMFastMathNoSignedZeros};
use smallvec::SmallVec;

use super::bindings::*;
use super::{
    AtomicOp, Block, Context, FloatPredicate, Function, IntPredicate, Layout, Opcode, Type, TypeKind, Value, ValueKind,
    borrow_name,
};

/// What "fast" means inside LLVM: only that the sign of a zero is free. `nnan` and `ninf` would turn NaNs and
/// infinities into poison, and `reassoc` and `arcp` would let it regroup and factor sums, products and quotients.
const FAST: LLVMFastMathFlags = LLVMFastMathNoSignedZeros;

/// The unrolling request in the `!llvm.loop` node of a loop's back edge.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LoopHint {
    /// `[loop]`
    DontUnroll,
    /// `[unroll]`
    Unroll,
    /// `[unroll(n)]`
    UnrollCount(u32),
}

/// Where an instruction comes from: an index into a table that the maker of the module keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocationId(pub u32);

impl LocationId {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A pointer as `base + offset + the sum of index * stride`, in bytes. Indices are signed.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Address {
    pub base: Value,
    pub offset: i64,
    /// Pairs of index and stride.
    pub terms: SmallVec<[(Value, i64); 2]>,
}

impl Context {
    fn metadata_kind(self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.0, name.as_ptr().cast(), name.len() as u32) }
    }

    fn metadata_node(self, operands: &mut [LLVMMetadataRef]) -> LLVMMetadataRef {
        unsafe { LLVMMDNodeInContext2(self.0, operands.as_mut_ptr(), operands.len()) }
    }
}

impl Value {
    /// Of an instruction or constant expression; `None` for other values.
    pub fn opcode(self) -> Option<Opcode> {
        match self.kind() {
            ValueKind::Instruction => Opcode::from_raw(unsafe { LLVMGetInstructionOpcode(self.0) }),
            ValueKind::Expression => Opcode::from_raw(unsafe { LLVMGetConstOpcode(self.0) }),
            _ => None,
        }
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    /// The block that holds an instruction.
    pub fn block(self) -> Block {
        Block(unsafe { LLVMGetInstructionParent(self.0) })
    }

    pub fn next(self) -> Option<Value> {
        Value::non_null(unsafe { LLVMGetNextInstruction(self.0) })
    }

    pub fn previous(self) -> Option<Value> {
        Value::non_null(unsafe { LLVMGetPreviousInstruction(self.0) })
    }

    pub fn move_before(self, position: Value) {
        unsafe { hlslc_move_before(self.0, position.0) }
    }

    /// Moves this instruction and the rest of its block to a new block, which the old one then branches to.
    pub fn split_block(self) -> Block {
        Block(unsafe { hlslc_split_block(self.0) })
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

    /// The id given to [`super::Builder::set_location`]. Instructions that LLVM merged or moved may have none.
    pub fn location(self) -> Option<LocationId> {
        if !self.is_instruction() {
            return None;
        }
        let location = unsafe { LLVMInstructionGetDebugLoc(self.0) };
        if location.is_null() {
            None
        } else {
            unsafe { LLVMDILocationGetLine(location) }.checked_sub(1).map(LocationId)
        }
    }

    /// The notes of [`super::Builder::describe`] that stand before this instruction. A value that passes have
    /// removed is `None`.
    pub fn described_before(self) -> impl Iterator<Item = (u32, Option<Value>)> {
        super::walk(unsafe { LLVMGetFirstDbgRecord(self.0) }, LLVMGetNextDbgRecord).map(|record| unsafe {
            let value = hlslc_described_value(record);
            (
                LLVMDIVariableGetLine(LLVMDbgVariableRecordGetVariable(record)),
                (!value.is_null()).then_some(Value(value)),
            )
        })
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
        unsafe { hlslc_drop_poison_flags(self.0) }
    }

    pub fn may_read_memory(self) -> bool {
        unsafe { hlslc_may_read_memory(self.0) }
    }

    pub fn may_write_memory(self) -> bool {
        unsafe { hlslc_may_write_memory(self.0) }
    }

    pub fn has_side_effects(self) -> bool {
        unsafe { hlslc_has_side_effects(self.0) }
    }

    /// Whether an instruction may run although the program would not have reached it.
    pub fn is_speculatable(self) -> bool {
        unsafe { hlslc_is_speculatable(self.0) }
    }

    /// Whether two instructions differ only in their operands and flags.
    pub fn is_same_operation(self, other: Value) -> bool {
        unsafe { hlslc_is_same_operation(self.0, other.0) }
    }

    /// An existing value or a constant that equals an instruction.
    pub fn simplified(self) -> Option<Value> {
        Value::non_null(unsafe { hlslc_simplify(self.0) }).filter(|&simpler| simpler != self)
    }

    /// What `condition` must be wherever this value `holds` or does not. `None` unless both are instructions of `i1`.
    pub fn implies(self, holds: bool, condition: Value) -> Option<bool> {
        if ![self, condition].iter().all(|it| it.is_instruction() && it.ty() == self.context().i1()) {
            return None;
        }
        let verdict = unsafe { hlslc_implied(self.block().function().module().0, self.0, holds, condition.0) };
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

    /// Of a load, store or atomic.
    pub fn is_volatile(self) -> bool {
        unsafe { LLVMGetVolatile(self.0) != 0 }
    }

    pub fn set_volatile(self, volatile: bool) {
        unsafe { LLVMSetVolatile(self.0, volatile.into()) }
    }

    /// Of a load or store.
    pub fn is_atomic(self) -> bool {
        unsafe { LLVMGetOrdering(self.0) != LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic }
    }

    /// Gives a load or store the volatility, ordering and synchronisation scope of another.
    pub fn copy_ordering(self, from: Value) {
        self.set_volatile(from.is_volatile());
        if from.is_atomic() {
            unsafe {
                LLVMSetOrdering(self.0, LLVMGetOrdering(from.0));
                LLVMSetAtomicSyncScopeID(self.0, LLVMGetAtomicSyncScopeID(from.0));
            }
        }
    }

    /// Copies the attachments of these kinds, such as `"tbaa"`, from another instruction.
    pub fn copy_metadata(self, from: Value, kinds: &[&str]) {
        if unsafe { LLVMHasMetadata(from.0) } == 0 {
            return;
        }
        for kind in kinds.iter().map(|kind| self.context().metadata_kind(kind)) {
            unsafe { LLVMSetMetadata(self.0, kind, LLVMGetMetadata(from.0, kind)) }
        }
    }

    /// Attaches a number to an instruction as metadata. LLVM drops it when it rebuilds or merges the instruction.
    pub fn set_tag(self, kind: &str, number: u32) {
        let context = self.context();
        unsafe {
            let node = context.metadata_node(&mut [LLVMValueAsMetadata(context.const_i32(number).0)]);
            LLVMSetMetadata(self.0, context.metadata_kind(kind), LLVMMetadataAsValue(context.0, node));
        }
    }

    /// The number that [`Value::set_tag`] attached.
    pub fn tag(self, kind: &str) -> Option<u32> {
        Some(self.metadata(kind)?.operands().next()?.as_int()? as u32)
    }

    fn metadata(self, kind: &str) -> Option<Value> {
        if unsafe { LLVMHasMetadata(self.0) } == 0 {
            return None;
        }
        Value::non_null(unsafe { LLVMGetMetadata(self.0, self.context().metadata_kind(kind)) })
    }

    /// Sets the hint of the loop whose back edge this branch is.
    pub fn set_loop_hint(self, hint: Option<LoopHint>) {
        let context = self.context();
        let kind = context.metadata_kind("llvm.loop");
        let (name, count) = match hint {
            None => return unsafe { LLVMSetMetadata(self.0, kind, std::ptr::null_mut()) },
            Some(LoopHint::DontUnroll) => ("llvm.loop.unroll.disable", None),
            Some(LoopHint::Unroll) => ("llvm.loop.unroll.full", None),
            Some(LoopHint::UnrollCount(count)) => ("llvm.loop.unroll.count", Some(count)),
        };
        unsafe {
            let mut property = vec![LLVMMDStringInContext2(context.0, name.as_ptr().cast(), name.len())];
            property.extend(count.map(|count| LLVMValueAsMetadata(context.const_i32(count).0)));
            // A loop's node is made distinct by naming itself first.
            let placeholder = LLVMTemporaryMDNode(context.0, std::ptr::null_mut(), 0);
            let node = context.metadata_node(&mut [placeholder, context.metadata_node(&mut property)]);
            LLVMMetadataReplaceAllUsesWith(placeholder, node);
            LLVMSetMetadata(self.0, kind, LLVMMetadataAsValue(context.0, node));
        }
    }

    /// The hint on a back edge.
    pub fn loop_hint(self) -> Option<LoopHint> {
        self.metadata("llvm.loop")?.operands().skip(1).find_map(|property| {
            let name = Value::non_null(property.operands().next()?.0)?;
            let mut length = 0;
            let start = unsafe { LLVMGetMDString(name.0, &mut length) };
            match unsafe { borrow_name(start, length as usize) } {
                "llvm.loop.unroll.disable" => Some(LoopHint::DontUnroll),
                "llvm.loop.unroll.full" => Some(LoopHint::Unroll),
                "llvm.loop.unroll.count" => Some(LoopHint::UnrollCount(property.operand(1).as_int()? as u32)),
                _ => None,
            }
        })
    }

    /// `None` unless this is a direct call.
    pub fn callee(self) -> Option<Function> {
        self.is(Opcode::Call).then(|| Value(unsafe { LLVMGetCalledValue(self.0) }).as_function())?
    }

    /// Of a call.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator {
        (0..unsafe { LLVMGetNumArgOperands(self.0) }).map(move |index| self.operand(index))
    }

    /// The `align` attribute of a call's argument.
    pub fn argument_alignment(self, index: u32) -> Option<u32> {
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(c"align".as_ptr(), "align".len());
            let attribute = LLVMGetCallSiteEnumAttribute(self.0, index + 1, kind);
            (!attribute.is_null()).then(|| LLVMGetEnumAttributeValue(attribute) as u32)
        }
    }

    /// The path of an `extractvalue` or `insertvalue`.
    pub fn indices(&self) -> &[u32] {
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize) }
    }

    /// Of a `shufflevector`; `None` for an undefined lane.
    pub fn shuffle_mask(self) -> impl Iterator<Item = Option<u32>> {
        let lanes = unsafe { LLVMGetNumMaskElements(self.0) };
        (0..lanes).map(move |lane| u32::try_from(unsafe { LLVMGetMaskValue(self.0, lane) }).ok())
    }

    /// The type that a GEP's first index steps over.
    pub fn gep_source_type(self) -> Type {
        Type(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    /// Follows a pointer back through every GEP.
    pub fn address(self, layout: Layout) -> Address {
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

    /// Of a phi.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Value, Block)> + DoubleEndedIterator {
        (0..self.operand_count())
            .map(move |index| (self.operand(index), Block(unsafe { LLVMGetIncomingBlock(self.0, index) })))
    }

    pub fn add_incoming(self, mut value: Value, mut block: Block) {
        debug_assert_eq!(self.ty(), value.ty(), "incoming value of {self}");
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut block.0, 1) }
    }

    pub fn set_incoming(self, index: u32, value: Value, block: Block) {
        self.set_operand(index, value);
        unsafe { hlslc_set_incoming_block(self.0, index, block.0) }
    }

    /// May reorder the other entries.
    pub fn remove_incoming(self, index: u32) {
        unsafe { hlslc_remove_incoming(self.0, index) }
    }

    /// What a conditional branch or a switch tests.
    pub fn condition(self) -> Option<Value> {
        match self.opcode()? {
            Opcode::Br if unsafe { LLVMIsConditional(self.0) } != 0 => Some(Value(unsafe { LLVMGetCondition(self.0) })),
            Opcode::Switch => Some(self.operand(0)),
            _ => None,
        }
    }

    /// Of a conditional branch.
    pub fn set_condition(self, condition: Value) {
        unsafe { LLVMSetCondition(self.0, condition.0) }
    }

    /// Of a terminator: the true target before the false one, the default before the cases.
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block> + DoubleEndedIterator {
        (0..unsafe { LLVMGetNumSuccessors(self.0) }).map(move |index| self.successor(index))
    }

    pub fn successor(self, index: u32) -> Block {
        Block(unsafe { LLVMGetSuccessor(self.0, index) })
    }

    /// Leaves phis as they are.
    pub fn set_successor(self, index: u32, block: Block) {
        unsafe { LLVMSetSuccessor(self.0, index, block.0) }
    }

    /// Sends a terminator's edges to `old` to `new` instead. Leaves phis as they are.
    pub fn redirect(self, old: Block, new: Block) {
        (0..).zip(self.successors()).filter(|&(_, to)| to == old).for_each(|(index, _)| self.set_successor(index, new));
    }

    /// Of a switch.
    pub fn cases(self) -> impl ExactSizeIterator<Item = (Value, Block)> {
        (1..unsafe { LLVMGetNumSuccessors(self.0) })
            .map(move |index| (Value(unsafe { LLVMGetSwitchCaseValue(self.0, index) }), self.successor(index)))
    }

    pub fn add_case(self, value: Value, block: Block) {
        unsafe { LLVMAddCase(self.0, value.0, block.0) }
    }

    /// May reorder the other cases. Leaves phis as they are.
    pub fn remove_case(self, index: u32) {
        unsafe { hlslc_remove_case(self.0, index) }
    }
}
