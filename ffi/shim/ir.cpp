// What LLVM's C interface lacks for building and editing IR.
#include "ir.h"

#include <llvm-c/Core.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

static_assert(sizeof(Instruction) >= 64, "instruction_map.rs has one slot for this many bytes");

static MemoryEffects effects(HlslcMemory memory) {
  switch (memory) {
  case HlslcMemoryNone: return MemoryEffects::none();
  case HlslcMemoryReadHidden: return MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref);
  case HlslcMemoryHidden: return MemoryEffects::inaccessibleMemOnly();
  case HlslcMemoryRead: return MemoryEffects::readOnly();
  case HlslcMemoryArgumentsAndHidden: return MemoryEffects::inaccessibleOrArgMemOnly();
  case HlslcMemoryAny: break;
  }
  return MemoryEffects::unknown();
}

void hlslc_set_memory(LLVMValueRef function, HlslcMemory memory) {
  unwrap<Function>(function)->setMemoryEffects(effects(memory));
}

HlslcMemory hlslc_memory(LLVMValueRef function) {
  MemoryEffects own = unwrap<Function>(function)->getMemoryEffects();
  int memory = HlslcMemoryNone;
  while ((own | effects(HlslcMemory(memory))) != effects(HlslcMemory(memory)))
    ++memory;
  return HlslcMemory(memory);
}

LLVMMetadataRef hlslc_location(LLVMContextRef context, unsigned line, LLVMMetadataRef other) {
  LLVMContext &c = *unwrap(context);
  DILocalScope *scope = other ? unwrap<DILocation>(other)->getScope()
                              : DISubprogram::get(c, nullptr, StringRef(), StringRef(), nullptr, 0, nullptr, 0, nullptr,
                                                  0, 0, DINode::FlagZero, DISubprogram::SPFlagZero, nullptr);
  // Each line is asked for once, so looking for an equal node would only cost time.
  return wrap(DILocation::getDistinct(c, line, 0, scope));
}

void hlslc_describe(LLVMBasicBlockRef block, LLVMValueRef before, LLVMMetadataRef location, unsigned line,
                    LLVMValueRef value) {
  auto *at = unwrap<DILocation>(location);
  LLVMContext &c = at->getContext();
  // InstCombine asks the type for its sign without checking that there is one.
  auto *type = DIBasicType::get(c, dwarf::DW_TAG_unspecified_type, StringRef());
  auto *variable =
      DILocalVariable::get(c, at->getScope(), StringRef(), nullptr, line, type, 0, DINode::FlagZero, 0, nullptr);
  auto *record = DbgVariableRecord::createDbgVariableRecord(unwrap(value), variable, DIExpression::get(c, {}), at);
  auto position = before ? unwrap<Instruction>(before)->getIterator() : unwrap(block)->end();
  unwrap(block)->insertDbgRecordBefore(record, position);
}

LLVMValueRef hlslc_described_value(LLVMDbgRecordRef record) {
  auto *variable = cast<DbgVariableRecord>(unwrap(record));
  bool is_plain = !variable->isKillLocation() && variable->getExpression()->getNumElements() == 0;
  return is_plain ? wrap(variable->getVariableLocationOp(0)) : nullptr;
}

namespace {

// By the ID of a value.
struct Classes {
  unsigned char kinds[256] = {};
  unsigned char opcodes[256] = {};

  constexpr Classes() {
    for (unsigned char &kind : kinds)
      kind = LLVMInstructionValueKind;
#define LLVM_C_API 1
#define HANDLE_VALUE(Name) kinds[Value::Name##Val] = LLVM##Name##ValueKind;
#include <llvm/IR/Value.def>
#define HANDLE_INST(Number, Name, Class) opcodes[Value::InstructionVal + Number] = LLVM##Name;
#include <llvm/IR/Instruction.def>
  }
};

constexpr Classes classes;

unsigned operand_count(Value *value) {
  auto *user = dyn_cast<User>(value);
  return user ? user->getNumOperands() : 0;
}

} // namespace

unsigned hlslc_value_kind(LLVMValueRef value) { return classes.kinds[unwrap(value)->getValueID()]; }

unsigned hlslc_instruction_opcode(LLVMValueRef value) { return classes.opcodes[unwrap(value)->getValueID()]; }

LLVMValueRef hlslc_callee(LLVMValueRef value) {
  auto *call = dyn_cast<CallInst>(unwrap(value));
  return call ? wrap(dyn_cast<Function>(call->getCalledOperand())) : nullptr;
}

unsigned hlslc_operand_count(LLVMValueRef value) { return operand_count(unwrap(value)); }

LLVMValueRef hlslc_operand(LLVMValueRef value, unsigned index) {
  return index < operand_count(unwrap(value)) ? wrap(unwrap<User>(value)->getOperand(index)) : nullptr;
}

unsigned hlslc_block_id(LLVMBasicBlockRef block) { return unwrap(block)->getNumber(); }

LLVMBasicBlockRef hlslc_split_block(LLVMValueRef first) {
  auto *instruction = unwrap<Instruction>(first);
  return wrap(instruction->getParent()->splitBasicBlock(instruction));
}

void hlslc_move_before(LLVMValueRef instruction, LLVMValueRef position) {
  unwrap<Instruction>(instruction)->moveBefore(unwrap<Instruction>(position)->getIterator());
}

void hlslc_set_incoming_block(LLVMValueRef phi, unsigned index, LLVMBasicBlockRef block) {
  unwrap<PHINode>(phi)->setIncomingBlock(index, unwrap(block));
}

void hlslc_remove_incoming(LLVMValueRef phi, unsigned index) {
  unwrap<PHINode>(phi)->removeIncomingValue(index, /*DeletePHIIfEmpty=*/false);
}

void hlslc_redirect_branches(LLVMBasicBlockRef block, LLVMBasicBlockRef target) {
  for (Use &use : make_early_inc_range(unwrap(block)->uses()))
    use.set(unwrap(target));
}

void hlslc_remove_case(LLVMValueRef switch_, unsigned index) {
  auto *instruction = unwrap<SwitchInst>(switch_);
  instruction->removeCase(instruction->case_begin() + index);
}

bool hlslc_remove_unreachable_blocks(LLVMValueRef function) {
  return EliminateUnreachableBlocks(*unwrap<Function>(function));
}

void hlslc_erase_if_dead(LLVMValueRef instruction) { RecursivelyDeleteTriviallyDeadInstructions(unwrap(instruction)); }

bool hlslc_erase_dead_instructions(LLVMValueRef function) {
  SmallPtrSet<Instruction *, 32> live;
  SmallVector<Instruction *, 128> pending;
  for (Instruction &instruction : instructions(unwrap<Function>(function)))
    if (instruction.isTerminator() || instruction.mayHaveSideEffects())
      pending.push_back(&instruction);
  live.insert_range(pending);
  while (!pending.empty())
    for (Value *operand : pending.pop_back_val()->operands())
      if (auto *source = dyn_cast<Instruction>(operand); source && live.insert(source).second)
        pending.push_back(source);
  for (Instruction &instruction : instructions(unwrap<Function>(function)))
    if (!live.contains(&instruction)) {
      instruction.dropAllReferences();
      pending.push_back(&instruction);
    }
  for (Instruction *dead : pending)
    dead->eraseFromParent();
  return !pending.empty();
}

bool hlslc_drop_poison_flags(LLVMValueRef instruction) {
  bool had_any = unwrap<Instruction>(instruction)->hasPoisonGeneratingFlags();
  unwrap<Instruction>(instruction)->dropPoisonGeneratingFlags();
  return had_any;
}

// LLVMSetFastMathFlags can only add flags.
void hlslc_replace_fast_math_flags(LLVMValueRef instruction, unsigned flags) {
  unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
  LLVMSetFastMathFlags(instruction, flags);
}

bool hlslc_may_read_memory(LLVMValueRef instruction) { return unwrap<Instruction>(instruction)->mayReadFromMemory(); }

bool hlslc_may_write_memory(LLVMValueRef instruction) { return unwrap<Instruction>(instruction)->mayWriteToMemory(); }

bool hlslc_has_side_effects(LLVMValueRef instruction) { return unwrap<Instruction>(instruction)->mayHaveSideEffects(); }

unsigned long long hlslc_known_zeros(LLVMModuleRef module, LLVMValueRef value) {
  return computeKnownBits(unwrap(value), unwrap(module)->getDataLayout()).Zero.zextOrTrunc(64).getZExtValue();
}

bool hlslc_is_speculatable(LLVMValueRef instruction) {
  return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

bool hlslc_is_same_operation(LLVMValueRef instruction, LLVMValueRef other) {
  return unwrap<Instruction>(instruction)->isSameOperationAs(unwrap<Instruction>(other));
}

LLVMValueRef hlslc_simplify(LLVMValueRef instruction) {
  auto *simplified = unwrap<Instruction>(instruction);
  return wrap(simplifyInstruction(simplified, SimplifyQuery(simplified->getDataLayout()).getWithoutUndef()));
}

int hlslc_implied(LLVMModuleRef module, LLVMValueRef known, bool holds, LLVMValueRef condition) {
  auto verdict = isImpliedCondition(unwrap(known), unwrap(condition), unwrap(module)->getDataLayout(), holds);
  return verdict ? *verdict : -1;
}

bool hlslc_merge_into_predecessor(LLVMBasicBlockRef block) { return MergeBlockIntoPredecessor(unwrap(block)); }

const char *hlslc_packed_data(LLVMValueRef constant) {
  auto *packed = dyn_cast<ConstantDataSequential>(unwrap(constant));
  return packed ? packed->getRawDataValues().data() : nullptr;
}

LLVMValueRef hlslc_fold_load(LLVMModuleRef module, LLVMValueRef constant, LLVMTypeRef type, long long offset) {
  return wrap(ConstantFoldLoadFromConst(unwrap<Constant>(constant), unwrap(type), APInt(64, offset, true),
                                        unwrap(module)->getDataLayout()));
}

char *hlslc_verify(LLVMModuleRef module) {
  std::string message;
  raw_string_ostream stream(message);
  bool broken_debug_info;
  if (!verifyModule(*unwrap(module), &stream, &broken_debug_info))
    return nullptr;
  for (Function &function : *unwrap(module))
    if (!function.isDeclaration() && verifyFunction(function))
      return LLVMCreateMessage(("in function `" + function.getName() + "`: " + message).str().c_str());
  return LLVMCreateMessage(message.c_str());
}
