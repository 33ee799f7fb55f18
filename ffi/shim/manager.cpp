// The manager: its analyses, its extension points, and callbacks as passes.
//
// PassBuilder would do this too, but it links every pass of LLVM, whose constructors would run at each start.
#include "manager.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/LastRunTrackingAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemoryDependenceAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace {

struct CallbackPass : PassInfoMixin<CallbackPass> {
  HlslcManager *manager;
  unsigned number;

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    switch (manager->callback(manager->state, number, manager, wrap(&function))) {
    case HlslcChangeNone: return PreservedAnalyses::all();
    case HlslcChangeInstructions: return PreservedAnalyses::allInSet<CFGAnalyses>();
    case HlslcChangeFlow: break;
    }
    return PreservedAnalyses::none();
  }
};

template <typename... Analyses> void register_all(FunctionAnalysisManager &functions) {
  (functions.registerPass([] { return Analyses(); }), ...);
}

void register_analyses(HlslcManager &manager, const Module &module) {
  register_all<AssumptionAnalysis, BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis, DemandedBitsAnalysis,
               DominatorTreeAnalysis, LastRunTrackingAnalysis, LoopAnalysis, MemoryDependenceAnalysis,
               MemorySSAAnalysis, OptimizationRemarkEmitterAnalysis, PassInstrumentationAnalysis,
               PostDominatorTreeAnalysis, ScalarEvolutionAnalysis, TargetIRAnalysis>(manager.functions);
  manager.functions.registerPass([] {
    AAManager aliases;
    aliases.registerFunctionAnalysis<BasicAA>();
    return aliases;
  });
  manager.functions.registerPass([&] {
    // A GPU has no C library.
    TargetLibraryInfoImpl library(module.getTargetTriple());
    library.disableAllFunctions();
    return TargetLibraryAnalysis(library);
  });
  manager.functions.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(manager.modules); });
  manager.functions.registerPass([&] { return LoopAnalysisManagerFunctionProxy(manager.loops); });
  manager.loops.registerPass([&] { return FunctionAnalysisManagerLoopProxy(manager.functions); });
  manager.loops.registerPass([] { return PassInstrumentationAnalysis(); });
}

template <typename Analysis> typename Analysis::Result &analysis(HlslcManager *manager, LLVMBasicBlockRef block) {
  return manager->functions.getResult<Analysis>(*unwrap(block)->getParent());
}

Loop *loop_around(HlslcManager *manager, LLVMBasicBlockRef block) {
  return analysis<LoopAnalysis>(manager, block).getLoopFor(unwrap(block));
}

LLVMBasicBlockRef header_of(Loop *loop) { return loop ? wrap(loop->getHeader()) : nullptr; }

} // namespace

void hlslc_set_options(const char *const *arguments, int count) {
  for (StringRef argument : ArrayRef(arguments, count)) {
    auto [name, value] = argument.drop_front().split('=');
    if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
      option->addOccurrence(0, name, value);
  }
}

HlslcManager *hlslc_manager_create(LLVMModuleRef module, HlslcCallback callback, HlslcObserver observer, void *state) {
  auto *manager = new HlslcManager{callback, observer, state};
  register_analyses(*manager, *unwrap(module));
  return manager;
}

void hlslc_manager_dispose(HlslcManager *manager) { delete manager; }

void hlslc_register_callback(HlslcManager *manager, HlslcPoint point, unsigned pass) {
  manager->registered[point].push_back(pass);
}

void hlslc_run_point(HlslcManager *manager, HlslcPoint point, LLVMValueRef function) {
  for (unsigned pass : manager->registered[point])
    hlslc_run_callback(manager, pass, function);
}

bool hlslc_run_callback(HlslcManager *manager, unsigned pass, LLVMValueRef function) {
  PreservedAnalyses preserved = CallbackPass{{}, manager, pass}.run(*unwrap<Function>(function), manager->functions);
  manager->functions.invalidate(*unwrap<Function>(function), preserved);
  return !preserved.areAllPreserved();
}

void hlslc_forget_analyses(HlslcManager *manager, LLVMValueRef function) {
  manager->functions.clear(*unwrap<Function>(function), "");
}

bool hlslc_dominates(HlslcManager *manager, LLVMBasicBlockRef dominator, LLVMBasicBlockRef block) {
  return analysis<DominatorTreeAnalysis>(manager, block).dominates(unwrap(dominator), unwrap(block));
}

LLVMBasicBlockRef hlslc_immediate_dominator(HlslcManager *manager, LLVMBasicBlockRef block) {
  DomTreeNode *node = analysis<DominatorTreeAnalysis>(manager, block).getNode(unwrap(block));
  return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

LLVMBasicBlockRef hlslc_loop_header(HlslcManager *manager, LLVMBasicBlockRef block) {
  return header_of(loop_around(manager, block));
}

LLVMBasicBlockRef hlslc_outer_loop_header(HlslcManager *manager, LLVMBasicBlockRef header) {
  return header_of(loop_around(manager, header)->getParentLoop());
}

unsigned hlslc_loop_blocks(HlslcManager *manager, LLVMBasicBlockRef header, const LLVMBasicBlockRef **blocks) {
  ArrayRef<BasicBlock *> list = loop_around(manager, header)->getBlocks();
  *blocks = reinterpret_cast<const LLVMBasicBlockRef *>(list.data());
  return list.size();
}

unsigned hlslc_trip_count(HlslcManager *manager, LLVMBasicBlockRef header) {
  Loop *loop = loop_around(manager, header);
  SmallVector<BasicBlock *> exiting;
  loop->getExitingBlocks(exiting);
  unsigned least = 0;
  for (BasicBlock *block : exiting)
    if (unsigned count = analysis<ScalarEvolutionAnalysis>(manager, header).getSmallConstantTripCount(loop, block))
      least = least ? std::min(least, count) : count;
  return least;
}

unsigned hlslc_max_trip_count(HlslcManager *manager, LLVMBasicBlockRef header) {
  return analysis<ScalarEvolutionAnalysis>(manager, header).getSmallConstantMaxTripCount(loop_around(manager, header));
}

bool hlslc_unroll(HlslcManager *manager, LLVMBasicBlockRef header, unsigned count) {
  Loop *loop = loop_around(manager, header);
  auto &loops = analysis<LoopAnalysis>(manager, header);
  auto &dominators = analysis<DominatorTreeAnalysis>(manager, header);
  auto &evolution = analysis<ScalarEvolutionAnalysis>(manager, header);
  auto &assumptions = analysis<AssumptionAnalysis>(manager, header);
  // To forget one loop, LLVM would follow its values through all the code after it. Forgetting all loops is quicker.
  evolution.forgetAllLoops();
  simplifyLoop(loop, &dominators, &loops, nullptr, &assumptions, nullptr, /*PreserveLCSSA=*/false);
  formLCSSARecursively(*loop->getOutermostLoop(), dominators, &loops, nullptr);
  UnrollLoopOptions options{};
  options.Count = count;
  options.Force = true;
  options.ForgetAllSCEV = true;
  return UnrollLoop(loop, options, &loops, &evolution, &dominators, &assumptions,
                    &analysis<TargetIRAnalysis>(manager, header), nullptr,
                    /*PreserveLCSSA=*/true) == LoopUnrollResult::FullyUnrolled;
}
