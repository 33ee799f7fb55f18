//! The intrinsics of LLVM's DirectX target that both the passes and the importer know.

use crate::ffi::Value;

/// Between a handle and the word that stands for it in memory and in phis, which cannot hold a handle.
pub const CAST_HANDLE: &str = "llvm.dx.resource.casthandle";

pub fn is_handle_cast(value: Value) -> bool {
    value.callee().is_some_and(|callee| callee.is_intrinsic(CAST_HANDLE))
}

/// Whether this is the address of a resource's element. Its operands are the handle and the index.
pub fn is_resource_pointer(value: Value) -> bool {
    value.callee().is_some_and(|callee| callee.is_intrinsic("llvm.dx.resource.getpointer"))
}
