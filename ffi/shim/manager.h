// The state behind HlslcManager, which the shim's sources share.
#pragma once

#include "passes.h"

#include <llvm/Analysis/LoopAnalysisManager.h>
#include <llvm/IR/PassManager.h>

struct HlslcManager {
  HlslcCallback callback;
  HlslcObserver observer;
  void *state;
  llvm::SmallVector<unsigned> registered[HlslcPointPreScalarizer + 1];
  // In this order, an analysis manager outlives the proxies that clear it.
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::ModuleAnalysisManager modules;
};
