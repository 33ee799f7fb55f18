//! The safe wrapper over LLVM: the only module that calls llvm-sys and the C++ shim.
//!
//! An [`OwnedModule`] owns everything. [`Context`], [`Type`], [`Value`], [`Block`] and [`Function`] are copyable handles
//! that borrow it. What only one kind of value can do is a method of a view ([`Call`], [`Phi`], [`Loop`]), or else
//! checks the kind and any index, in every build, and panics.
//!
//! # The rule that types cannot enforce
//!
//! **A handle is used only while its object is in its own module's well-formed IR.** So:
//!
//! - It is not used after its object is erased, be that by a method that says so or by one of LLVM's passes. A name
//!   that is borrowed from a function counts as a handle to it.
//! - Handles of two modules never meet. A compile has one module, and handles cannot leave their thread.
//! - Instructions are built from operands of the right types. Debug builds run LLVM's verifier after every pass.
//!
//! This is why none of `ffi` leaves the crate. An `unsafe` block that is one call into LLVM, with live handles of the
//! kinds that the call takes, rests on this rule alone and has no comment. Every other says why it is sound.

mod allocator;
mod analyses;
mod attributes;
mod bindings;
mod block;
mod builder;
mod call;
mod foreign;
mod function;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub mod heap;
mod instruction;
mod instruction_map;
pub mod job_server;
mod manager;
mod metadata;
mod module;
mod opcode;
mod phi;
mod prefetch;
mod process;
#[cfg(not(windows))]
mod stack;
mod terminator;
mod types;
mod value;
#[cfg(windows)]
pub mod windows;

use std::ffi::{CStr, CString, c_char};

pub use allocator::Allocator;
pub use analyses::{Analyses, Loop};
pub use attributes::{Attribute, Memory};
pub use block::Block;
pub use builder::Builder;
pub use call::Call;
pub use function::Function;
pub use instruction::Address;
pub use instruction_map::InstructionMap;
pub use manager::{Change, ExtensionPoint, Host, LlvmPass, PassManager};
pub use metadata::{LocationId, LoopHint};
pub use module::{Layout, Linkage, Module, OwnedModule};
pub use opcode::{AtomicOp, FloatPredicate, IntPredicate, Opcode};
pub use phi::Phi;
pub use process::{catch_fatal_error, try_fatal_error, with_default_floats};
#[cfg(not(windows))]
pub use stack::with_stack;
pub use types::{Context, Type, TypeKind};
pub use value::{Value, ValueKind};
#[cfg(windows)]
pub use windows::with_stack;

/// Ties a handle to its module.
type InModule<'m> = std::marker::PhantomData<&'m Module>;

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
///
/// # Safety
/// `message` comes from LLVM's allocator, ends in a zero, and is not used again.
unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the text is copied before it is freed.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// Borrows a name that LLVM owns. A name that is not UTF-8 reads as empty.
///
/// # Safety
/// `length` bytes at `start` stay as they are for `'a`.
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
