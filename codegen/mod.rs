//! From the typed tree to LLVM IR, and from legal LLVM IR to DXIL.
