//! The safe wrapper over LLVM.
