//! As much of COM as `dxcapi.h` uses, on Windows and in DXC's imitation of it elsewhere.
//!
//! The types of parameters have no constructors: their values come from callers, who promise what the header
//! documents. Null is the only mistake that can be detected, and it is answered with an error.

mod foreign;
mod method;
mod object;
pub mod original;
mod parameter;
#[cfg(windows)]
mod windows;

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use foreign::{Allocator, BlobRef, IncludeHandler, Memory};
pub(crate) use method::table;
pub use method::{Table, method, not_implemented};
pub(crate) use object::interface;
pub use object::{Class, Facet, Interface, Unknown, add_reference, query, release};
pub use parameter::{Array, Bool, Borrowed, Buffer, CodePage, Data, Out, Text, WideText, basic_string, task_memory};

/// The identity of a class or an interface.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// From the digits in the order in which a GUID is written.
    pub const fn new(digits: u128) -> Self {
        Self((digits >> 96) as u32, (digits >> 80) as u16, (digits >> 64) as u16, (digits as u64).to_be_bytes())
    }
}

/// An `HRESULT`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(u32);

/// What most methods return.
pub type Outcome = Result<(), Code>;

impl Code {
    pub const OK: Self = Self(0);
    pub const FALSE: Self = Self(1);
    pub const BOUNDS: Self = Self(0x8000_000b);
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const POINTER: Self = Self(0x8000_4003);
    pub const FAIL: Self = Self(0x8000_4005);
    pub const CLASS_NOT_REGISTERED: Self = Self(0x8004_0154);
    pub const FILE_NOT_FOUND: Self = Self(0x8007_0002);
    pub const ACCESS_DENIED: Self = Self(0x8007_0005);
    pub const OUT_OF_MEMORY: Self = Self(0x8007_000e);
    pub const INVALID_ARGUMENT: Self = Self(0x8007_0057);
    /// Outside Windows, DXC makes it from `ENOTSUP`.
    pub const NOT_FOUND: Self = Self(if cfg!(windows) { 0x8007_0490 } else { 0x8007_005f });
    pub const NOT_VALID_STATE: Self = Self(0x8007_139f);
    pub const VERIFICATION_FAILED: Self = Self(0x80aa_0009);
    pub const CONTAINER_INVALID: Self = Self(0x80aa_000d);
    pub const DUPLICATE_PART: Self = Self(0x80aa_0011);
    pub const MISSING_PART: Self = Self(0x80aa_0012);
    pub const MALFORMED_CONTAINER: Self = Self(0x80aa_0013);
    pub const INCORRECT_ROOT_SIGNATURE: Self = Self(0x80aa_0014);
    pub const INTERNAL_ERROR: Self = Self(0x80aa_0018);

    fn outcome(self) -> Outcome {
        if (self.0 as i32) < 0 { Err(self) } else { Ok(()) }
    }
}

/// The state of an object. A method that panicked has left it no worse than one that failed.
pub fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Creates an object of `class`, and gives out its `interface`.
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance(
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> Code {
    #[cfg(windows)]
    windows::stay_loaded();
    let create = || out.give(class.ok_or(Code::POINTER).and_then(|&class| crate::create(class, interface)));
    panic::catch_unwind(AssertUnwindSafe(create)).unwrap_or(Err(Code::INTERNAL_ERROR)).err().unwrap_or(Code::OK)
}

/// As [`DxcCreateInstance`]. The allocator is not used: objects free their own memory.
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance2(
    _allocator: *const c_void,
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> Code {
    DxcCreateInstance(class, interface, out)
}
