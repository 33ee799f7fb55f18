//! The shim's C interface.
#![allow(non_upper_case_globals)]

use llvm_sys::prelude::*;

pub const HlslcMemoryNone: HlslcMemory = 0;
pub const HlslcMemoryReadHidden: HlslcMemory = 1;
pub const HlslcMemoryHidden: HlslcMemory = 2;
pub const HlslcMemoryRead: HlslcMemory = 3;
pub const HlslcMemoryArgumentsAndHidden: HlslcMemory = 4;
pub const HlslcMemoryAny: HlslcMemory = 5;
pub type HlslcMemory = ::core::ffi::c_uint;
unsafe extern "C" {
    pub fn hlslc_set_memory(function: LLVMValueRef, memory: HlslcMemory);
    pub fn hlslc_location(context: LLVMContextRef, line: ::core::ffi::c_uint) -> LLVMMetadataRef;
    pub fn hlslc_describe(
        block: LLVMBasicBlockRef,
        location: LLVMMetadataRef,
        line: ::core::ffi::c_uint,
        value: LLVMValueRef,
    );
    pub fn hlslc_described_value(record: LLVMDbgRecordRef) -> LLVMValueRef;
    pub fn hlslc_split_block(first: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn hlslc_move_before(instruction: LLVMValueRef, position: LLVMValueRef);
    pub fn hlslc_comes_before(instruction: LLVMValueRef, other: LLVMValueRef) -> bool;
    pub fn hlslc_set_incoming_block(phi: LLVMValueRef, index: ::core::ffi::c_uint, block: LLVMBasicBlockRef);
    pub fn hlslc_remove_incoming(phi: LLVMValueRef, index: ::core::ffi::c_uint);
    pub fn hlslc_remove_case(switch_: LLVMValueRef, index: ::core::ffi::c_uint);
    pub fn hlslc_remove_unreachable_blocks(function: LLVMValueRef) -> bool;
    pub fn hlslc_erase_if_dead(instruction: LLVMValueRef);
    pub fn hlslc_drop_poison_flags(instruction: LLVMValueRef);
    pub fn hlslc_replace_fast_math_flags(instruction: LLVMValueRef, flags: ::core::ffi::c_uint);
    pub fn hlslc_remove_dead_constant_users(constant: LLVMValueRef);
    pub fn hlslc_expand_constant_users(constant: LLVMValueRef);
    pub fn hlslc_may_read_memory(instruction: LLVMValueRef) -> bool;
    pub fn hlslc_may_write_memory(instruction: LLVMValueRef) -> bool;
    pub fn hlslc_has_side_effects(instruction: LLVMValueRef) -> bool;
    pub fn hlslc_fold_load(
        module: LLVMModuleRef,
        constant: LLVMValueRef,
        type_: LLVMTypeRef,
        offset: ::core::ffi::c_longlong,
    ) -> LLVMValueRef;
    pub fn hlslc_verify(module: LLVMModuleRef) -> *mut ::core::ffi::c_char;
}
