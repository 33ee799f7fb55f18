//! The shim's C interface, as bindgen writes it. `HLSLC_BLESS=1 cargo test -p hlslc-bindings` refreshes this file.
#![allow(non_upper_case_globals)]

use llvm_sys::prelude::*;

pub const HlslcMemoryNone: HlslcMemory = 0;
pub const HlslcMemoryReadHidden: HlslcMemory = 1;
pub const HlslcMemoryHidden: HlslcMemory = 2;
pub const HlslcMemoryRead: HlslcMemory = 3;
pub const HlslcMemoryArgumentsAndHidden: HlslcMemory = 4;
pub const HlslcMemoryAny: HlslcMemory = 5;
pub type HlslcMemory = ::core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct HlslcManager {
    _unused: [u8; 0],
}
pub const HlslcChangeNone: HlslcChange = 0;
pub const HlslcChangeInstructions: HlslcChange = 1;
pub const HlslcChangeFlow: HlslcChange = 2;
pub type HlslcChange = ::core::ffi::c_uint;
pub const HlslcPointPeephole: HlslcPoint = 0;
pub const HlslcPointPreScalarizer: HlslcPoint = 1;
pub type HlslcPoint = ::core::ffi::c_uint;
pub type HlslcCallback = ::core::option::Option<
    unsafe extern "C" fn(
        state: *mut ::core::ffi::c_void,
        pass: ::core::ffi::c_uint,
        manager: *mut HlslcManager,
        function: LLVMValueRef,
    ) -> HlslcChange,
>;
pub type HlslcObserver = ::core::option::Option<
    unsafe extern "C" fn(
        state: *mut ::core::ffi::c_void,
        pass: ::core::ffi::c_uint,
        changed: bool,
        function: LLVMValueRef,
    ),
>;
pub type HlslcJob = ::core::option::Option<unsafe extern "C" fn(state: *mut ::core::ffi::c_void)>;
unsafe extern "C" {
    pub fn hlslc_set_memory(function: LLVMValueRef, memory: HlslcMemory);
    pub fn hlslc_memory(function: LLVMValueRef) -> HlslcMemory;
    pub fn hlslc_location(
        context: LLVMContextRef,
        line: ::core::ffi::c_uint,
        other: LLVMMetadataRef,
    ) -> LLVMMetadataRef;
    pub fn hlslc_describe(
        block: LLVMBasicBlockRef,
        before: LLVMValueRef,
        location: LLVMMetadataRef,
        line: ::core::ffi::c_uint,
        value: LLVMValueRef,
    );
    pub fn hlslc_described_value(record: LLVMDbgRecordRef) -> LLVMValueRef;
    pub fn hlslc_value_kind(value: LLVMValueRef) -> ::core::ffi::c_uint;
    pub fn hlslc_instruction_opcode(value: LLVMValueRef) -> ::core::ffi::c_uint;
    pub fn hlslc_callee(value: LLVMValueRef) -> LLVMValueRef;
    pub fn hlslc_operand_count(value: LLVMValueRef) -> ::core::ffi::c_uint;
    pub fn hlslc_operand(value: LLVMValueRef, index: ::core::ffi::c_uint) -> LLVMValueRef;
    pub fn hlslc_block_id(block: LLVMBasicBlockRef) -> ::core::ffi::c_uint;
    pub fn hlslc_split_block(first: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn hlslc_move_before(instruction: LLVMValueRef, position: LLVMValueRef);
    pub fn hlslc_set_incoming_block(phi: LLVMValueRef, index: ::core::ffi::c_uint, block: LLVMBasicBlockRef);
    pub fn hlslc_remove_incoming(phi: LLVMValueRef, index: ::core::ffi::c_uint);
    pub fn hlslc_redirect_branches(block: LLVMBasicBlockRef, target: LLVMBasicBlockRef);
    pub fn hlslc_remove_case(switch_: LLVMValueRef, index: ::core::ffi::c_uint);
    pub fn hlslc_remove_unreachable_blocks(function: LLVMValueRef) -> bool;
    pub fn hlslc_erase_if_dead(instruction: LLVMValueRef);
    pub fn hlslc_erase_dead_instructions(function: LLVMValueRef) -> bool;
    pub fn hlslc_drop_poison_flags(instruction: LLVMValueRef) -> bool;
    pub fn hlslc_replace_fast_math_flags(instruction: LLVMValueRef, flags: ::core::ffi::c_uint);
    pub fn hlslc_may_read_memory(instruction: LLVMValueRef) -> bool;
    pub fn hlslc_may_write_memory(instruction: LLVMValueRef) -> bool;
    pub fn hlslc_has_side_effects(instruction: LLVMValueRef) -> bool;
    pub fn hlslc_known_zeros(module: LLVMModuleRef, value: LLVMValueRef) -> ::core::ffi::c_ulonglong;
    pub fn hlslc_is_speculatable(instruction: LLVMValueRef) -> bool;
    pub fn hlslc_is_same_operation(instruction: LLVMValueRef, other: LLVMValueRef) -> bool;
    pub fn hlslc_simplify(instruction: LLVMValueRef) -> LLVMValueRef;
    pub fn hlslc_implied(
        module: LLVMModuleRef,
        known: LLVMValueRef,
        holds: bool,
        condition: LLVMValueRef,
    ) -> ::core::ffi::c_int;
    pub fn hlslc_merge_into_predecessor(block: LLVMBasicBlockRef) -> bool;
    pub fn hlslc_packed_data(constant: LLVMValueRef) -> *const ::core::ffi::c_char;
    pub fn hlslc_fold_load(
        module: LLVMModuleRef,
        constant: LLVMValueRef,
        type_: LLVMTypeRef,
        offset: ::core::ffi::c_longlong,
    ) -> LLVMValueRef;
    pub fn hlslc_verify(module: LLVMModuleRef) -> *mut ::core::ffi::c_char;
    pub fn hlslc_set_options(arguments: *const *const ::core::ffi::c_char, count: ::core::ffi::c_int);
    pub fn hlslc_manager_create(
        module: LLVMModuleRef,
        callback: HlslcCallback,
        observer: HlslcObserver,
        state: *mut ::core::ffi::c_void,
    ) -> *mut HlslcManager;
    pub fn hlslc_manager_dispose(manager: *mut HlslcManager);
    pub fn hlslc_register_callback(manager: *mut HlslcManager, point: HlslcPoint, pass: ::core::ffi::c_uint);
    pub fn hlslc_run_point(manager: *mut HlslcManager, point: HlslcPoint, function: LLVMValueRef);
    pub fn hlslc_run_callback(manager: *mut HlslcManager, pass: ::core::ffi::c_uint, function: LLVMValueRef) -> bool;
    pub fn hlslc_forget_analyses(manager: *mut HlslcManager, function: LLVMValueRef);
    pub fn hlslc_llvm_pass_name(pass: ::core::ffi::c_uint) -> *const ::core::ffi::c_char;
    pub fn hlslc_llvm_pass_switch(pass: ::core::ffi::c_uint, bit: ::core::ffi::c_uint) -> *const ::core::ffi::c_char;
    pub fn hlslc_llvm_pass_defaults(pass: ::core::ffi::c_uint) -> ::core::ffi::c_uint;
    pub fn hlslc_run_llvm_pass(
        manager: *mut HlslcManager,
        pass: ::core::ffi::c_uint,
        switches: ::core::ffi::c_uint,
        function: LLVMValueRef,
    ) -> bool;
    pub fn hlslc_dominates(manager: *mut HlslcManager, dominator: LLVMBasicBlockRef, block: LLVMBasicBlockRef) -> bool;
    pub fn hlslc_immediate_dominator(manager: *mut HlslcManager, block: LLVMBasicBlockRef) -> LLVMBasicBlockRef;
    pub fn hlslc_loop_header(manager: *mut HlslcManager, block: LLVMBasicBlockRef) -> LLVMBasicBlockRef;
    pub fn hlslc_outer_loop_header(manager: *mut HlslcManager, header: LLVMBasicBlockRef) -> LLVMBasicBlockRef;
    pub fn hlslc_loop_blocks(
        manager: *mut HlslcManager,
        header: LLVMBasicBlockRef,
        blocks: *mut *const LLVMBasicBlockRef,
    ) -> ::core::ffi::c_uint;
    pub fn hlslc_trip_count(manager: *mut HlslcManager, header: LLVMBasicBlockRef) -> ::core::ffi::c_uint;
    pub fn hlslc_max_trip_count(manager: *mut HlslcManager, header: LLVMBasicBlockRef) -> ::core::ffi::c_uint;
    pub fn hlslc_unroll(manager: *mut HlslcManager, header: LLVMBasicBlockRef, count: ::core::ffi::c_uint) -> bool;
    pub fn hlslc_with_default_floats(job: HlslcJob, state: *mut ::core::ffi::c_void);
    pub fn hlslc_catch_fatal_error(job: HlslcJob, state: *mut ::core::ffi::c_void) -> *const ::core::ffi::c_char;
}
