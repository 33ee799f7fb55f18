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

use crate::com::original::Utils;
use crate::com::{Buffer, Code, Guid, Out, Outcome, Unknown};
use crate::original;

/// Gives the reflection of a shader or of a library, whichever the container has.
pub fn create(container: &Container, id: Option<&Guid>, out: Out<Option<Unknown>>) -> Outcome {
    let bytes = container.to_bytes();
    if let Some(original) = original::for_container(&bytes) {
        return Buffer::with(&bytes, |data| Utils::new(original)?.reflection(data, id, out));
    }
    let reflection = Reflection::of(container).map_err(|_| Code::INVALID_ARGUMENT)?;
    let bindings = bindings::Bindings::new(&reflection.program).map_err(|_| Code::INVALID_ARGUMENT)?;
    let object = match reflection.program.sole_entry() {
        Some(entry) => Unknown::new(shader::Shader::new(&reflection, entry, bindings, id)),
        None => Unknown::new(library::Library::new(&reflection, bindings)),
    };
    out.give(object.cast(id))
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
