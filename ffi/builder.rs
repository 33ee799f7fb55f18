//! Builds instructions. Operations on constants give constants.

use std::cell::Cell;
use std::ptr::null_mut;

use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent as SEQUENTIAL;
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMInstructionGetDebugLoc, LLVMInstructionSetDebugLoc};
use llvm_sys::prelude::*;

use super::bindings::*;
use super::{
    AtomicOp, Block, Context, FloatPredicate, Function, IntPredicate, LocationId, Module, Opcode, Phi, Type, UNNAMED,
    Value,
};

/// Inserts instructions at a position, each with the current location and fast-math setting.
///
/// It sets no flag that makes poison (`nsw`, `inbounds`, `nnan`). Dropping it never touches the module.
pub struct Builder<'m> {
    raw: RawBuilder,
    context: Context<'m>,
    /// The instruction that new ones go before; null at the end of a block.
    before: Cell<LLVMValueRef>,
    location: Cell<LLVMMetadataRef>,
    /// The id that `location` holds, or will hold once an instruction needs it, which most never do.
    location_id: Cell<Option<LocationId>>,
    is_location_outdated: Cell<bool>,
    fast: Cell<bool>,
    instruction_count: Cell<u64>,
}

/// Defines one method for each binary opcode.
macro_rules! binary_operations {
    ($($name:ident: $opcode:ident),*) => {$(
        pub fn $name(&self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

impl<'m> Builder<'m> {
    /// A builder without a position, with fast math on.
    pub fn new(context: Context<'m>) -> Self {
        let raw = RawBuilder(unsafe { LLVMCreateBuilderInContext(context.0) });
        Self {
            raw,
            context,
            before: Cell::new(null_mut()),
            location: Cell::new(null_mut()),
            location_id: Cell::new(None),
            is_location_outdated: Cell::new(false),
            fast: Cell::new(true),
            instruction_count: Cell::new(0),
        }
    }

    /// A builder for what replaces `instruction`: before it, with its location, and fast math if it has that.
    pub fn before(instruction: Value<'m>) -> Self {
        let builder = Self::new(instruction.context());
        builder.take_place_of(instruction);
        builder
    }

    /// Moves to where [`Builder::before`] starts.
    pub fn take_place_of(&self, instruction: Value) {
        self.position_before(instruction);
        self.location.set(unsafe { LLVMInstructionGetDebugLoc(instruction.0) });
        self.location_id.set(None);
        self.fast.set(instruction.is_fast());
    }

    pub fn context(&self) -> Context<'m> {
        self.context
    }

    /// The block that instructions go to.
    pub fn block(&self) -> Block<'m> {
        let block = unsafe { LLVMGetInsertBlock(self.raw.0) };
        assert!(!block.is_null(), "the builder has no position");
        Block::new(block)
    }

    /// The instruction that new ones go before; `None` at the end of a block.
    pub fn next_instruction(&self) -> Option<Value<'m>> {
        Value::non_null(self.before.get())
    }

    pub fn function(&self) -> Function<'m> {
        self.block().function()
    }

    pub fn module(&self) -> &'m Module {
        self.function().module()
    }

    pub fn position_at_end(&self, block: Block) {
        self.before.set(null_mut());
        unsafe { LLVMPositionBuilderAtEnd(self.raw.0, block.0) }
    }

    pub fn position_before(&self, instruction: Value) {
        self.before.set(instruction.0);
        unsafe { LLVMPositionBuilderBefore(self.raw.0, instruction.checked(LLVMIsAInstruction)) };
        // LLVM's builder would track the location, and then could not be dropped after the module.
        unsafe { LLVMSetCurrentDebugLocation2(self.raw.0, null_mut()) };
    }

    /// After the phis of a block.
    pub fn position_at_start(&self, block: Block) {
        self.position_in(block, block.first_after_phis());
    }

    /// At the first place where the result of `instruction` can be used.
    pub fn position_after(&self, instruction: Value) {
        if instruction.is(Opcode::Phi) {
            self.position_at_start(instruction.block());
        } else {
            self.position_in(instruction.block(), instruction.next());
        }
    }

    fn position_in(&self, block: Block, before: Option<Value>) {
        match before {
            Some(instruction) => self.position_before(instruction),
            None => self.position_at_end(block),
        }
    }

    /// Runs `build`, which may move the builder, and returns to the current position.
    pub fn elsewhere<T>(&self, build: impl FnOnce() -> T) -> T {
        let block = self.block();
        let before = self.next_instruction();
        let result = build();
        self.position_in(block, before);
        result
    }

    /// Sets the id that [`Value::location`] gives for the instructions that follow.
    pub fn set_location(&self, id: LocationId) {
        if self.location_id.replace(Some(id)) != Some(id) {
            self.is_location_outdated.set(true);
        }
    }

    fn location(&self) -> LLVMMetadataRef {
        if self.is_location_outdated.take()
            && let Some(id) = self.location_id.get()
        {
            // Line 0 is what LLVM leaves when it merges locations.
            self.location.set(unsafe { hlslc_location(self.context.0, id.0 + 1, self.location.get()) });
        }
        self.location.get()
    }

    /// Notes here that variable `id` now holds `value`. [`Value::described_before`] finds the note, which is no
    /// instruction and changes nothing that passes do.
    pub fn describe(&self, id: u32, value: Value) {
        self.describe_before(self.next_instruction(), id, value);
    }

    /// The same before an instruction, or else at the end of the block.
    pub fn describe_before(&self, before: Option<Value>, id: u32, value: Value) {
        let block = before.map_or_else(|| self.block(), Value::block);
        let before = before.map_or(std::ptr::null_mut(), |before| before.0);
        unsafe { hlslc_describe(block.0, before, self.location(), id, value.0) }
    }

    /// Turns fast-math flags on or off for the instructions that follow, and returns the old setting.
    pub fn set_fast_math(&self, fast: bool) -> bool {
        self.fast.replace(fast)
    }

    /// How many instructions this builder has made.
    pub fn instruction_count(&self) -> u64 {
        self.instruction_count.get()
    }

    fn finish(&self, raw: LLVMValueRef) -> Value<'m> {
        let value = Value::new(raw);
        if value.is_instruction() {
            self.instruction_count.set(self.instruction_count.get() + 1);
            unsafe { LLVMInstructionSetDebugLoc(raw, self.location()) };
            if self.fast.get() {
                value.set_fast(true);
            }
        }
        value
    }

    pub fn binary(&self, opcode: Opcode, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        debug_assert_eq!(left.ty(), right.ty(), "operands of {opcode:?}");
        self.finish(unsafe { LLVMBuildBinOp(self.raw.0, opcode.raw(), left.0, right.0, UNNAMED) })
    }

    binary_operations!(add: Add, sub: Sub, mul: Mul, and: And, or: Or, xor: Xor, shl: Shl, lshr: LShr);
    binary_operations!(fadd: FAdd, fsub: FSub, fmul: FMul);

    pub fn not(&self, value: Value<'m>) -> Value<'m> {
        self.xor(value, value.ty().all_ones())
    }

    pub fn neg(&self, value: Value<'m>) -> Value<'m> {
        self.sub(value.ty().zero(), value)
    }

    pub fn fneg(&self, value: Value<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildFNeg(self.raw.0, value.0, UNNAMED) })
    }

    pub fn icmp(&self, predicate: IntPredicate, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        debug_assert_eq!(left.ty(), right.ty(), "operands of icmp");
        self.finish(unsafe { LLVMBuildICmp(self.raw.0, predicate.raw(), left.0, right.0, UNNAMED) })
    }

    pub fn fcmp(&self, predicate: FloatPredicate, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        debug_assert_eq!(left.ty(), right.ty(), "operands of fcmp");
        self.finish(unsafe { LLVMBuildFCmp(self.raw.0, predicate.raw(), left.0, right.0, UNNAMED) })
    }

    /// A constant condition, or equal choices, give the choice itself.
    pub fn select(&self, condition: Value<'m>, if_true: Value<'m>, if_false: Value<'m>) -> Value<'m> {
        debug_assert_eq!(if_true.ty(), if_false.ty(), "choices of select");
        match condition.as_int() {
            Some(0) => if_false,
            Some(_) => if_true,
            None if if_true == if_false => if_true,
            None => self.finish(unsafe { LLVMBuildSelect(self.raw.0, condition.0, if_true.0, if_false.0, UNNAMED) }),
        }
    }

    /// A value that has the type already is returned as it is.
    pub fn cast(&self, opcode: Opcode, value: Value<'m>, to: Type<'m>) -> Value<'m> {
        if value.ty() == to {
            return value;
        }
        self.finish(unsafe { LLVMBuildCast(self.raw.0, opcode.raw(), value.0, to.0, UNNAMED) })
    }

    pub fn bitcast(&self, value: Value<'m>, to: Type<'m>) -> Value<'m> {
        self.cast(Opcode::BitCast, value, to)
    }

    /// Truncates or extends an integer.
    pub fn resize(&self, value: Value<'m>, to: Type<'m>, signed: bool) -> Value<'m> {
        let extension = if signed { Opcode::SExt } else { Opcode::ZExt };
        self.cast(if to.bits() < value.ty().bits() { Opcode::Trunc } else { extension }, value, to)
    }

    pub fn freeze(&self, value: Value<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildFreeze(self.raw.0, value.0, UNNAMED) })
    }

    pub fn extract_element(&self, vector: Value<'m>, index: Value<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildExtractElement(self.raw.0, vector.0, index.0, UNNAMED) })
    }

    pub fn insert_element(&self, vector: Value<'m>, element: Value<'m>, index: Value<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildInsertElement(self.raw.0, vector.0, element.0, index.0, UNNAMED) })
    }

    /// A vector of these scalars.
    pub fn vector(&self, lanes: &[Value<'m>]) -> Value<'m> {
        let empty = lanes[0].ty().vector(lanes.len() as u32).undef();
        (0..)
            .zip(lanes)
            .fold(empty, |vector, (index, &lane)| self.insert_element(vector, lane, self.context.const_i32(index)))
    }

    /// A vector of `count` copies of a scalar.
    pub fn splat(&self, scalar: Value<'m>, count: u32) -> Value<'m> {
        let empty = scalar.ty().vector(count).undef();
        let mask = self.context.i32().vector(count).zero();
        let first = self.insert_element(empty, scalar, self.context.const_i32(0));
        self.finish(unsafe { LLVMBuildShuffleVector(self.raw.0, first.0, empty.0, mask.0, UNNAMED) })
    }

    /// The scalars of a vector, or a scalar alone.
    pub fn lanes(&self, value: Value<'m>) -> Vec<Value<'m>> {
        if !value.ty().is_vector() {
            return vec![value];
        }
        (0..value.ty().member_count() as u32)
            .map(|lane| self.extract_element(value, self.context.const_i32(lane)))
            .collect()
    }

    pub fn extract_value(&self, aggregate: Value<'m>, index: u32) -> Value<'m> {
        self.finish(unsafe { LLVMBuildExtractValue(self.raw.0, aggregate.0, index, UNNAMED) })
    }

    pub fn insert_value(&self, aggregate: Value<'m>, member: Value<'m>, index: u32) -> Value<'m> {
        self.finish(unsafe { LLVMBuildInsertValue(self.raw.0, aggregate.0, member.0, index, UNNAMED) })
    }

    /// A local variable, placed at the start of the function wherever the builder is.
    pub fn alloca(&self, ty: Type<'m>) -> Value<'m> {
        let entry = self.function().entry();
        self.elsewhere(|| {
            self.position_in(entry, entry.first());
            self.finish(unsafe { LLVMBuildAlloca(self.raw.0, ty.0, UNNAMED) })
        })
    }

    pub fn gep(&self, ty: Type<'m>, pointer: Value<'m>, indices: &[Value<'m>]) -> Value<'m> {
        let raw = Value::raw(indices);
        let count = indices.len() as u32;
        self.finish(unsafe { LLVMBuildGEP2(self.raw.0, ty.0, pointer.0, raw, count, UNNAMED) })
    }

    pub fn load(&self, ty: Type<'m>, pointer: Value<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildLoad2(self.raw.0, ty.0, pointer.0, UNNAMED) })
    }

    pub fn store(&self, value: Value<'m>, pointer: Value<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildStore(self.raw.0, value.0, pointer.0) })
    }

    /// Copies between places that are equal or disjoint.
    pub fn memcpy(&self, to: Value<'m>, from: Value<'m>, bytes: Value<'m>, alignment: u32) -> Value<'m> {
        self.finish(unsafe { LLVMBuildMemCpy(self.raw.0, to.0, alignment, from.0, alignment, bytes.0) })
    }

    pub fn memset(&self, to: Value<'m>, byte: Value<'m>, bytes: Value<'m>, alignment: u32) -> Value<'m> {
        self.finish(unsafe { LLVMBuildMemSet(self.raw.0, to.0, byte.0, bytes.0, alignment) })
    }

    /// Gives the old value.
    pub fn atomic_rmw(&self, op: AtomicOp, pointer: Value<'m>, value: Value<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildAtomicRMW(self.raw.0, op.raw(), pointer.0, value.0, SEQUENTIAL, 0) })
    }

    /// Gives the pair of the old value and whether it was replaced.
    pub fn cmpxchg(&self, pointer: Value<'m>, expected: Value<'m>, new: Value<'m>) -> Value<'m> {
        self.finish(unsafe {
            LLVMBuildAtomicCmpXchg(self.raw.0, pointer.0, expected.0, new.0, SEQUENTIAL, SEQUENTIAL, 0)
        })
    }

    pub fn call(&self, function: Function<'m>, arguments: &[Value<'m>]) -> Value<'m> {
        debug_assert!(
            function.parameters().map(Value::ty).eq(arguments.iter().map(|argument| argument.ty())),
            "{} is {}, but is called with {arguments:?}",
            function.name(),
            function.ty()
        );
        let raw = Value::raw(arguments);
        let count = arguments.len() as u32;
        self.finish(unsafe { LLVMBuildCall2(self.raw.0, function.ty().0, function.0, raw, count, UNNAMED) })
    }

    /// Calls an LLVM intrinsic, such as `llvm.ctpop`, overloaded on the given types.
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'m>], arguments: &[Value<'m>]) -> Value<'m> {
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        assert!(id != 0, "LLVM has no intrinsic {name}");
        let module = self.module().raw();
        let function =
            Function::new(unsafe { LLVMGetIntrinsicDeclaration(module, id, Type::raw(overloads), overloads.len()) });
        self.call(function, arguments)
    }

    /// Inserts a copy of an instruction, with its operands, flags and metadata.
    pub fn copy(&self, instruction: Value<'m>) -> Value<'m> {
        let copy = unsafe { LLVMInstructionClone(instruction.checked(LLVMIsAInstruction)) };
        unsafe { LLVMInsertIntoBuilder(self.raw.0, copy) };
        Value::new(copy)
    }

    /// The same, at the builder's location.
    pub fn copy_here(&self, instruction: Value<'m>) -> Value<'m> {
        let copy = self.copy(instruction);
        unsafe { LLVMInstructionSetDebugLoc(copy.0, self.location()) };
        copy
    }

    /// An empty phi at the start of `block`, wherever the builder is.
    pub fn phi(&self, block: Block<'m>, ty: Type<'m>) -> Phi<'m> {
        self.elsewhere(|| {
            self.position_in(block, block.first());
            Phi(self.finish(unsafe { LLVMBuildPhi(self.raw.0, ty.0, UNNAMED) }))
        })
    }

    pub fn br(&self, target: Block<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildBr(self.raw.0, target.0) })
    }

    pub fn cond_br(&self, condition: Value<'m>, if_true: Block<'m>, if_false: Block<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildCondBr(self.raw.0, condition.0, if_true.0, if_false.0) })
    }

    /// See [`Value::add_case`].
    pub fn switch(&self, value: Value<'m>, default: Block<'m>) -> Value<'m> {
        self.finish(unsafe { LLVMBuildSwitch(self.raw.0, value.0, default.0, 4) })
    }

    pub fn ret(&self, value: Option<Value<'m>>) -> Value<'m> {
        self.finish(unsafe {
            value.map_or_else(|| LLVMBuildRetVoid(self.raw.0), |value| LLVMBuildRet(self.raw.0, value.0))
        })
    }

    pub fn unreachable(&self) -> Value<'m> {
        self.finish(unsafe { LLVMBuildUnreachable(self.raw.0) })
    }
}

/// Has no lifetime, so that what holds a builder may be dropped after what it borrows.
struct RawBuilder(LLVMBuilderRef);

impl Drop for RawBuilder {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.0) }
    }
}
