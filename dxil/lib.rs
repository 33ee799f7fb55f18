//! DXIL: its typed IR, bitcode and container. It knows nothing of LLVM 22 or HLSL.
