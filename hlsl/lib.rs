//! The HLSL front end: source text in, a typed tree out. It knows nothing of LLVM or DXIL.
