//! Turns plain Rust methods into the entries of a table that C++ can call. No panic gets past an entry.

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

use super::{Code, Outcome};

/// The address of a function that takes `this` first.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Entry(pub(super) *const ());

// SAFETY: code is never written to.
unsafe impl Sync for Entry {}
// SAFETY: as above.
unsafe impl Send for Entry {}

/// What an object starts with: the address of its first method's entry.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Table(pub(super) *const Entry);

// SAFETY: it points to a constant.
unsafe impl Sync for Table {}
// SAFETY: as above.
unsafe impl Send for Table {}

impl Table {
    pub const fn new(entries: &'static [Entry]) -> Self {
        Self(entries.as_ptr())
    }
}

/// A table of these methods, for a `#[repr(C)]` struct that has it as its first field.
macro_rules! table {
    ($($method:expr),* $(,)?) => {
        $crate::com::Table::new(const { &[$($crate::com::method::<Self, Self, _, _>($method)),*] })
    };
}
pub(crate) use table;

/// What a method may return, and what its caller gets if it panics.
pub trait Returned {
    type Abi;
    const AFTER_PANIC: Self::Abi;
    fn into_abi(self) -> Self::Abi;
}

impl Returned for Outcome {
    type Abi = Code;
    const AFTER_PANIC: Code = Code::INTERNAL_ERROR;

    fn into_abi(self) -> Code {
        self.err().unwrap_or(Code::OK)
    }
}

macro_rules! returned_as_is {
    ($([$($generic:ident)?] $ty:ty => $after_panic:expr;)*) => {$(
        impl<$($generic)?> Returned for $ty {
            type Abi = Self;
            const AFTER_PANIC: Self = $after_panic;

            fn into_abi(self) -> Self {
                self
            }
        }
    )*};
}

returned_as_is! {
    [] Code => Code::INTERNAL_ERROR;
    [] u32 => 0;
    [] u64 => 0;
    [] usize => 0;
    [T] *const T => std::ptr::null();
}

/// What `this` points to, for methods of `T`.
pub trait This<T> {
    fn receiver(&self) -> &T;
}

impl<T> This<T> for T {
    fn receiver(&self) -> &T {
        self
    }
}

/// A function that takes `&T` and `Parameters`.
pub trait Method<Pointee, T, Parameters>: Copy {
    const ENTRY: Entry;
}

/// The entry that calls `function`, for callers whose `this` points to a `Pointee`.
pub const fn method<Pointee, T, Parameters, F: Method<Pointee, T, Parameters>>(_function: F) -> Entry {
    const { assert!(size_of::<F>() == 0, "a method is a function, or a closure that captures nothing") };
    F::ENTRY
}

macro_rules! methods_with {
    () => { methods_with!(@these); };
    ($first:ident $First:ident $($rest:tt)*) => {
        methods_with!(@these $first $First $($rest)*);
        methods_with!($($rest)*);
    };
    (@these $($parameter:ident $Parameter:ident)*) => {
        impl<Pointee: This<T>, T, F, R: Returned, $($Parameter),*> Method<Pointee, T, ($($Parameter,)*)> for F
        where
            F: Copy + Fn(&T, $($Parameter),*) -> R,
        {
            const ENTRY: Entry = {
                extern "system" fn call<Pointee: This<T>, T, F, R: Returned, $($Parameter),*>(
                    this: &Pointee,
                    $($parameter: $Parameter),*
                ) -> R::Abi
                where
                    F: Copy + Fn(&T, $($Parameter),*) -> R,
                {
                    // SAFETY: `method` was given an `F`, which is `Copy` and has no bytes.
                    let function: F = unsafe { std::mem::zeroed() };
                    let call = || function(this.receiver(), $($parameter),*).into_abi();
                    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or(R::AFTER_PANIC)
                }
                Entry(call::<Pointee, T, F, R, $($Parameter),*> as *const ())
            };
        }
    };
}

methods_with!(a A b B c C d D e E g G h H i I j J k K l L m M);

/// For a method with an input and an output that this library does not offer.
pub fn not_implemented<T>(_: &T, _input: *const c_void, out: super::Out<Option<super::Unknown>>) -> Outcome {
    out.give(Err(Code::NOT_IMPLEMENTED))
}
