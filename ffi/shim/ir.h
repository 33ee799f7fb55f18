// What LLVM's C interface lacks for building and editing IR.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Which memory a function may touch.
typedef enum {
  HlslcMemoryNone,
  HlslcMemoryReadHidden,
  HlslcMemoryHidden,
  HlslcMemoryRead,
  HlslcMemoryArgumentsAndHidden,
  HlslcMemoryAny,
} HlslcMemory;

void hlslc_set_memory(LLVMValueRef function, HlslcMemory memory);
// The first of the above that covers what a function may touch.
HlslcMemory hlslc_memory(LLVMValueRef function);

// A debug location that holds nothing but `line`. It shares the scope of `other`, which may be null.
LLVMMetadataRef hlslc_location(LLVMContextRef context, unsigned line, LLVMMetadataRef other);
// Adds a debug record before an instruction, or at the end if that is null: from there on, the variable that is
// nothing but `line` holds `value`.
void hlslc_describe(LLVMBasicBlockRef block, LLVMValueRef before, LLVMMetadataRef location, unsigned line,
                    LLVMValueRef value);
// The value that such a record gives its variable, or null if it is lost or would have to be computed.
LLVMValueRef hlslc_described_value(LLVMDbgRecordRef record);

// The `LLVMValueKind` of a value, and the `LLVMOpcode` of an instruction or else 0. The passes ask this of every value,
// and LLVM's own functions take several branches for it.
unsigned hlslc_value_kind(LLVMValueRef value);
unsigned hlslc_instruction_opcode(LLVMValueRef value);
// The function that a value is a direct call of, or null.
LLVMValueRef hlslc_callee(LLVMValueRef value);
// 0 for a value that is no instruction, constant expression or other user.
unsigned hlslc_operand_count(LLVMValueRef value);
// Null if there is no such operand.
LLVMValueRef hlslc_operand(LLVMValueRef value, unsigned index);

// Small, and distinct among the blocks of a function.
unsigned hlslc_block_id(LLVMBasicBlockRef block);
// Moves `first` and what follows it to a new block, which the old block then branches to.
LLVMBasicBlockRef hlslc_split_block(LLVMValueRef first);
void hlslc_move_before(LLVMValueRef instruction, LLVMValueRef position);
void hlslc_set_incoming_block(LLVMValueRef phi, unsigned index, LLVMBasicBlockRef block);
void hlslc_remove_incoming(LLVMValueRef phi, unsigned index);
// Sends every branch to `block` to `target` instead, and leaves phis as they are.
void hlslc_redirect_branches(LLVMBasicBlockRef block, LLVMBasicBlockRef target);
void hlslc_remove_case(LLVMValueRef switch_, unsigned index);
bool hlslc_remove_unreachable_blocks(LLVMValueRef function);
void hlslc_erase_if_dead(LLVMValueRef instruction);
// Erases what no effect depends on, cycles of phis included.
bool hlslc_erase_dead_instructions(LLVMValueRef function);
bool hlslc_drop_poison_flags(LLVMValueRef instruction);
void hlslc_replace_fast_math_flags(LLVMValueRef instruction, unsigned flags);
bool hlslc_may_read_memory(LLVMValueRef instruction);
bool hlslc_may_write_memory(LLVMValueRef instruction);
bool hlslc_has_side_effects(LLVMValueRef instruction);
// The bits of an integer of up to 64 bits that are zero whatever the program does.
unsigned long long hlslc_known_zeros(LLVMModuleRef module, LLVMValueRef value);
// Whether an instruction may run although the program would not have reached it.
bool hlslc_is_speculatable(LLVMValueRef instruction);
// Whether two instructions differ only in their operands and flags.
bool hlslc_is_same_operation(LLVMValueRef instruction, LLVMValueRef other);
// An existing value or a constant that equals an instruction, or null.
LLVMValueRef hlslc_simplify(LLVMValueRef instruction);
// 1 or 0 if `condition` is certain to be that wherever `known` is `holds`; otherwise -1. Both are of type i1.
int hlslc_implied(LLVMModuleRef module, LLVMValueRef known, bool holds, LLVMValueRef condition);
// Appends a block to its only predecessor, if that has no other successor.
bool hlslc_merge_into_predecessor(LLVMBasicBlockRef block);
// The bytes of a constant array or vector of plain numbers, in the order of this machine; null for any other value.
const char *hlslc_packed_data(LLVMValueRef constant);
// What a load of `type` at `offset` bytes into `constant` gives, or null.
LLVMValueRef hlslc_fold_load(LLVMModuleRef module, LLVMValueRef constant, LLVMTypeRef type, long long offset);

// Null for a valid module; otherwise a message for LLVMDisposeMessage. Debug information is not checked.
char *hlslc_verify(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
