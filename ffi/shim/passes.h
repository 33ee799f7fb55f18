// Runs LLVM's passes and passes written as callbacks, which LLVM's C interface cannot register.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Keeps the analyses of one module from pass to pass, and the passes registered at extension points.
typedef struct HlslcManager HlslcManager;

// What a pass did, and so which analyses still hold.
typedef enum {
  HlslcChangeNone,
  HlslcChangeInstructions,
  HlslcChangeFlow,
} HlslcChange;

typedef enum {
  // After every InstCombine.
  HlslcPointPeephole,
  // Directly before every scalarizer.
  HlslcPointPreScalarizer,
} HlslcPoint;

// Runs the pass that the owner of `state` knows by the number `pass`.
typedef HlslcChange (*HlslcCallback)(void *state, unsigned pass, HlslcManager *manager, LLVMValueRef function);
// Hears of each of LLVM's passes that has just run.
typedef void (*HlslcObserver)(void *state, unsigned pass, bool changed, LLVMValueRef function);

// Sets LLVM's process-wide options, spelled as on a command line.
void hlslc_set_options(const char *const *arguments, int count);

HlslcManager *hlslc_manager_create(LLVMModuleRef module, HlslcCallback callback, HlslcObserver observer, void *state);
void hlslc_manager_dispose(HlslcManager *manager);
void hlslc_register_callback(HlslcManager *manager, HlslcPoint point, unsigned pass);
void hlslc_run_point(HlslcManager *manager, HlslcPoint point, LLVMValueRef function);
bool hlslc_run_callback(HlslcManager *manager, unsigned pass, LLVMValueRef function);
// Frees the analyses that are kept for a function.
void hlslc_forget_analyses(HlslcManager *manager, LLVMValueRef function);

// The name of one of LLVM's passes; null past the last.
const char *hlslc_llvm_pass_name(unsigned pass);
// The name of the switch that this bit of `switches` stands for; null past the last.
const char *hlslc_llvm_pass_switch(unsigned pass, unsigned bit);
unsigned hlslc_llvm_pass_defaults(unsigned pass);
bool hlslc_run_llvm_pass(HlslcManager *manager, unsigned pass, unsigned switches, LLVMValueRef function);

// These hold for the flow of control as the running pass found it.
bool hlslc_dominates(HlslcManager *manager, LLVMBasicBlockRef dominator, LLVMBasicBlockRef block);
// Null for the entry and for an unreachable block.
LLVMBasicBlockRef hlslc_immediate_dominator(HlslcManager *manager, LLVMBasicBlockRef block);
// The header of the innermost loop around a block, or null.
LLVMBasicBlockRef hlslc_loop_header(HlslcManager *manager, LLVMBasicBlockRef block);
LLVMBasicBlockRef hlslc_outer_loop_header(HlslcManager *manager, LLVMBasicBlockRef header);
// Points `blocks` at those of a loop, and gives their number.
unsigned hlslc_loop_blocks(HlslcManager *manager, LLVMBasicBlockRef header, const LLVMBasicBlockRef **blocks);
// How often a header runs before the first exit whose count is known is taken; 0 if there is no such exit.
unsigned hlslc_trip_count(HlslcManager *manager, LLVMBasicBlockRef header);
// The most times that a header runs; 0 if that is not known.
unsigned hlslc_max_trip_count(HlslcManager *manager, LLVMBasicBlockRef header);
// Replaces a loop by `count` copies of its body, and keeps the analyses above up to date.
bool hlslc_unroll(HlslcManager *manager, LLVMBasicBlockRef header, unsigned count);

#ifdef __cplusplus
}
#endif
