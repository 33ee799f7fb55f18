//! The reflection interfaces of `d3d12shader.h`.
//!
//! Only a shader and a library are counted objects. What they give out lives as long as they do, and a failed
//! look-up gives an object whose `GetDesc` fails, never null.

mod bindings;
mod buffer;
mod data_type;
mod library;
mod shader;

use std::ffi::CString;

use dxil::container::Container;
use dxil::flags::ShaderFlags;
use dxil::reflect::Reflection;

use crate::com::{Code, Unknown};

/// An `ID3D12ShaderReflection` or an `ID3D12LibraryReflection`.
pub fn create(container: &Container) -> Result<Unknown, Code> {
    let reflection = Reflection::of(container).map_err(|_| Code::INVALID_ARGUMENT)?;
    let bindings = bindings::Bindings::new(&reflection.program).map_err(|_| Code::INVALID_ARGUMENT)?;
    Ok(match reflection.program.sole_entry() {
        Some(entry) => Unknown::new(shader::Shader::new(&reflection, entry, bindings)),
        None => Unknown::new(library::Library::new(&reflection, bindings)),
    })
}

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

/// The `D3D_SHADER_REQUIRES` flags. They are the container's, but for one bit that means something else here.
fn required_features(features: u64, early_depth_stencil: bool) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 2;
    let others = features & !EARLY_DEPTH_STENCIL & !ShaderFlags::USES_DERIVATIVES.feature_bits();
    if early_depth_stencil { others | EARLY_DEPTH_STENCIL } else { others }
}
