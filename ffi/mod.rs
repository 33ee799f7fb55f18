//! The safe wrapper over LLVM: the only module that calls llvm-sys and the C++ shim.
//!
//! A [`Module`] owns everything. [`Context`], [`Type`], [`Value`], [`Block`] and [`Function`] are copyable handles
//! without lifetimes, which is why none of this leaves the crate. Two rules stand in for the borrow checker: a handle
//! is not used after its module is dropped or its object erased, and a method that names a kind of value ("of a phi")
//! is called on that kind only.

mod bindings;
mod builder;
mod function;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub mod heap;
mod instruction;
mod instruction_map;
mod manager;
mod module;
mod opcode;
mod process;
mod types;
mod value;

use std::ffi::{CStr, CString, c_char};

pub use builder::Builder;
pub use function::{Attribute, Block, Function, Memory};
pub use instruction::{Address, LocationId, LoopHint};
pub use instruction_map::InstructionMap;
pub use manager::{Analyses, Change, ExtensionPoint, Host, LlvmPass, PassManager};
pub use module::{Layout, Linkage, Module};
pub use opcode::{AtomicOp, FloatPredicate, IntPredicate, Opcode};
pub use process::{catch_fatal_error, with_default_floats};
pub use types::{Context, Type, TypeKind};
pub use value::{Value, ValueKind};

/// The name of an unnamed value.
const UNNAMED: *const c_char = c"".as_ptr();

/// Ends the process without running the destructors of LLVM's globals, which take longer than a small compile.
pub fn exit_without_teardown(status: u8) -> ! {
    unsafe extern "C" {
        safe fn _exit(status: std::ffi::c_int) -> !;
    }
    _exit(status.into())
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// Copies and frees a message that LLVM allocated.
unsafe fn take_message(message: *mut c_char) -> String {
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// Borrows a name that LLVM owns. A name that is not UTF-8 reads as empty.
unsafe fn borrow_name<'a>(start: *const c_char, length: usize) -> &'a str {
    if length == 0 {
        return "";
    }
    std::str::from_utf8(unsafe { std::slice::from_raw_parts(start.cast(), length) }).unwrap_or_default()
}

/// Walks one of LLVM's linked lists. It reads one step ahead, so the current item may be erased.
fn walk<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> impl Iterator<Item = *mut T> {
    let non_null = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(non_null(first), move |&item| non_null(unsafe { next(item) }))
}
