//! Compiles HLSL to signed DXIL.

mod codegen;
mod driver;
#[allow(unsafe_code)]
mod ffi;
mod passes;
