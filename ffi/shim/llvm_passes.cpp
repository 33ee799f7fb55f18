// The passes of LLVM that are linked, under the names and switches that LLVM gives them.
#include "manager.h"

#include <llvm/IR/Function.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/BDCE.h>
#include <llvm/Transforms/Scalar/DCE.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/MemCpyOptimizer.h>
#include <llvm/Transforms/Scalar/Reassociate.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>

#include <bitset>

using namespace llvm;

namespace {

constexpr unsigned MostSwitches = 12;
using Switches = std::bitset<MostSwitches>;
using Analyses = FunctionAnalysisManager;
constexpr int NoPoint = -1;

template <typename Pass> PreservedAnalyses plain(Function &function, Analyses &analyses, Switches) {
  return Pass().run(function, analyses);
}

template <typename Pass> PreservedAnalyses on_loops(Function &function, Analyses &analyses, Switches) {
  return createFunctionToLoopPassAdaptor(Pass()).run(function, analyses);
}

PreservedAnalyses early_cse(Function &function, Analyses &analyses, Switches on) {
  return EarlyCSEPass(on[0]).run(function, analyses);
}

PreservedAnalyses gvn(Function &function, Analyses &analyses, Switches on) {
  return GVNPass(GVNOptions().setPRE(on[0]).setLoadPRE(on[1]).setMemDep(on[2])).run(function, analyses);
}

PreservedAnalyses scalarizer(Function &function, Analyses &analyses, Switches on) {
  return ScalarizerPass({0, on[0], on[1]}).run(function, analyses);
}

PreservedAnalyses simplify_cfg(Function &function, Analyses &analyses, Switches on) {
  SimplifyCFGOptions options;
  options.speculateBlocks(on[0]).setSimplifyCondBranch(on[1]).needCanonicalLoops(on[2]);
  options.forwardSwitchCondToPhi(on[3]).convertSwitchRangeToICmp(on[4]).convertSwitchToLookupTable(on[5]);
  options.hoistCommonInsts(on[6]).sinkCommonInsts(on[7]);
  return SimplifyCFGPass(options).run(function, analyses);
}

PreservedAnalyses sroa(Function &function, Analyses &analyses, Switches on) {
  return SROAPass(on[0] ? SROAOptions::PreserveCFG : SROAOptions::ModifyCFG).run(function, analyses);
}

struct Row {
  const char *name;
  PreservedAnalyses (*run)(Function &, Analyses &, Switches);
  const char *switches[MostSwitches + 1] = {};
  unsigned defaults = 0;
  int point_before = NoPoint, point_after = NoPoint;
};

constexpr Row Passes[] = {
    {"adce", plain<ADCEPass>},
    {"bdce", plain<BDCEPass>},
    {"dce", plain<DCEPass>},
    {"dse", plain<DSEPass>},
    {"early-cse", early_cse, {"memssa"}},
    {"gvn", gvn, {"pre", "load-pre", "memdep"}, 0b111},
    {"indvars", on_loops<IndVarSimplifyPass>},
    // Checking for a fixed point only ever stops the process, so that switch does nothing.
    {"instcombine", plain<InstCombinePass>, {"verify-fixpoint"}, 0, NoPoint, HlslcPointPeephole},
    {"instsimplify", plain<InstSimplifyPass>},
    {"lcssa", plain<LCSSAPass>},
    {"loop-deletion", on_loops<LoopDeletionPass>},
    {"loop-rotate", on_loops<LoopRotatePass>},
    {"loop-simplify", plain<LoopSimplifyPass>},
    {"mem2reg", plain<PromotePass>},
    {"memcpyopt", plain<MemCpyOptPass>},
    {"reassociate", plain<ReassociatePass>},
    {"scalarizer", scalarizer, {"variable-insert-extract", "load-store"}, 0b01, HlslcPointPreScalarizer},
    {"sccp", plain<SCCPPass>},
    {"simplifycfg",
     simplify_cfg,
     {"speculate-blocks", "simplify-cond-branch", "keep-loops", "forward-switch-cond", "switch-range-to-icmp",
      "switch-to-lookup", "hoist-common-insts", "sink-common-insts"},
     0b111},
    {"sroa", sroa, {"preserve-cfg", "modify-cfg"}},
};

} // namespace

const char *hlslc_llvm_pass_name(unsigned pass) { return pass < std::size(Passes) ? Passes[pass].name : nullptr; }

const char *hlslc_llvm_pass_switch(unsigned pass, unsigned bit) { return Passes[pass].switches[bit]; }

unsigned hlslc_llvm_pass_defaults(unsigned pass) { return Passes[pass].defaults; }

bool hlslc_run_llvm_pass(HlslcManager *manager, unsigned pass, unsigned switches, LLVMValueRef function) {
  const Row &row = Passes[pass];
  if (row.point_before != NoPoint)
    hlslc_run_point(manager, HlslcPoint(row.point_before), function);
  PreservedAnalyses preserved = row.run(*unwrap<Function>(function), manager->functions, switches);
  manager->functions.invalidate(*unwrap<Function>(function), preserved);
  bool changed = !preserved.areAllPreserved();
  manager->observer(manager->state, pass, changed, function);
  if (row.point_after != NoPoint)
    hlslc_run_point(manager, HlslcPoint(row.point_after), function);
  return changed;
}
