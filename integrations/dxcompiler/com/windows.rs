//! What the library asks of Windows itself.

use std::sync::Once;

use windows_sys::Win32::Globalization::GetACP;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
};

/// Makes `FreeLibrary` leave us loaded. Hosts may load and unload the library for each compile, or keep a blob for
/// longer than the library, and LLVM's globals are not made for that.
///
/// This needs no `DllMain`, since nothing is in use before the first object is created.
pub fn stay_loaded() {
    static PINNED: Once = Once::new();
    PINNED.call_once(|| {
        let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
        // SAFETY: with these flags, the name is any address in the module.
        unsafe { GetModuleHandleExW(flags, (&raw const PINNED).cast(), &mut std::ptr::null_mut()) };
    });
}

pub fn ansi_code_page() -> u32 {
    // SAFETY: it takes nothing and cannot fail.
    unsafe { GetACP() }
}
