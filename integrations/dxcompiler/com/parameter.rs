//! The types of parameters, each with the layout that it has in C.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use encoding_rs::{Encoding, UTF_8};
use widestring::{WideCStr, WideChar, WideString};

use super::{Code, Outcome};

/// `BOOL` in memory. Outside Windows, DXC makes it C++'s `bool`.
#[cfg(windows)]
pub type Bool = i32;
#[cfg(not(windows))]
pub type Bool = u8;

/// An interface pointer that stays the caller's, or null.
#[repr(transparent)]
pub struct Borrowed<T>(Option<NonNull<c_void>>, PhantomData<T>);

impl<T> Borrowed<T> {
    pub fn optional(&self) -> Option<&T> {
        const { assert!(size_of::<T>() == size_of::<NonNull<c_void>>()) };
        // SAFETY: `T` wraps an interface pointer, which the caller keeps alive.
        self.0.as_ref().map(|pointer| unsafe { &*std::ptr::from_ref(pointer).cast() })
    }

    pub fn get(&self) -> Result<&T, Code> {
        self.optional().ok_or(Code::INVALID_ARGUMENT)
    }
}

/// Where a result goes, or null.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn is_wanted(&self) -> bool {
        !self.0.is_null()
    }

    pub fn set(&self, value: T) -> Outcome {
        self.set_if_wanted(value);
        if self.is_wanted() { Ok(()) } else { Err(Code::POINTER) }
    }

    pub fn set_if_wanted(&self, value: T) {
        if self.is_wanted() {
            // SAFETY: the caller gave room for a `T`.
            unsafe { self.0.write(value) }
        }
    }
}

impl<T: Copy> Out<T> {
    /// Sets only the first `size` bytes, for a caller who has an older and shorter version of the struct.
    pub fn set_start(&self, value: T, size: usize) -> Outcome {
        if !self.is_wanted() {
            return Err(Code::POINTER);
        }
        // SAFETY: the caller gave room for that version.
        unsafe { self.0.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), size.min(size_of::<T>())) };
        Ok(())
    }
}

impl<T> Out<Option<T>> {
    /// Sets the pointer, to null if there is an error.
    pub fn give(&self, result: Result<T, Code>) -> Outcome {
        let outcome = result.as_ref().map(drop).map_err(|&code| code);
        self.set(result.ok()).and(outcome)
    }
}

/// The start of an array whose length is another parameter.
#[repr(transparent)]
pub struct Array<T>(*const T);

/// These are pointers, whatever they point to.
macro_rules! copied {
    ($($Pointer:ident),*) => {$(
        impl<T> Clone for $Pointer<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $Pointer<T> {}
    )*};
}

copied!(Array, Borrowed, Out);

impl<T> Array<T> {
    /// `count` is the parameter that goes with this one.
    pub fn items(&self, count: usize) -> Result<&[T], Code> {
        match (self.0.is_null(), count) {
            (_, 0) => Ok(&[]),
            (true, _) => Err(Code::INVALID_ARGUMENT),
            // SAFETY: the caller gave that many.
            (false, _) => Ok(unsafe { std::slice::from_raw_parts(self.0, count) }),
        }
    }

    pub(super) fn address(&self) -> *const T {
        self.0
    }
}

/// The start of some bytes.
pub type Data = Array<u8>;

/// How text is encoded.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePage(u32);

impl CodePage {
    /// Binary data, or text whose byte order mark tells.
    pub const UNKNOWN: Self = Self(0);
    pub const UTF8: Self = Self(65001);
    pub const UTF16: Self = Self(1200);
    pub const UTF32: Self = Self(12000);
    /// That of `wchar_t`.
    pub const WIDE: Self = if size_of::<WideChar>() == 2 { Self::UTF16 } else { Self::UTF32 };

    /// That of the system's narrow strings.
    pub fn ansi() -> Self {
        cfg_select! {
            windows => Self(super::windows::ansi_code_page()),
            _ => Self::UTF8,
        }
    }

    /// UTF-8 for a code page that is unknown.
    pub fn encoding(self) -> &'static Encoding {
        u16::try_from(self.0).ok().and_then(codepage::to_encoding_no_replacement).unwrap_or(UTF_8)
    }
}

/// `DxcBuffer`
#[repr(C)]
pub struct Buffer {
    data: Data,
    size: usize,
    pub code_page: CodePage,
}

impl Buffer {
    /// Lends out a buffer of binary data.
    pub fn with<T>(bytes: &[u8], call: impl FnOnce(&Self) -> T) -> T {
        call(&Self { data: Array(bytes.as_ptr()), size: bytes.len(), code_page: CodePage::UNKNOWN })
    }

    pub fn bytes(&self) -> Result<&[u8], Code> {
        self.data.items(self.size)
    }
}

/// `LPCSTR`
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(&self) -> Option<&CStr> {
        // SAFETY: the caller gave a string that ends with a zero.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// `LPCWSTR`
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct WideText(*const WideChar);

impl WideText {
    pub fn get(&self) -> Option<String> {
        // SAFETY: the caller gave a string that ends with a zero.
        (!self.0.is_null()).then(|| unsafe { WideCStr::from_ptr_str(self.0) }.to_string_lossy())
    }
}

#[cfg_attr(windows, link(name = "ole32"))]
unsafe extern "system" {
    #[cfg_attr(not(windows), link_name = "malloc")]
    safe fn CoTaskMemAlloc(size: usize) -> *mut c_void;
    #[cfg_attr(not(windows), link_name = "free")]
    pub(super) fn CoTaskMemFree(block: *mut c_void);
}

/// A copy of `items` that the caller frees with `CoTaskMemFree`.
pub fn task_memory<T: Copy>(items: &[T]) -> Result<*const T, Code> {
    let copy = NonNull::new(CoTaskMemAlloc(size_of_val(items)).cast::<T>()).ok_or(Code::OUT_OF_MEMORY)?;
    // SAFETY: the new block has that size, and is aligned for any type.
    unsafe { copy.as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(copy.as_ptr())
}

/// A `BSTR`, which the caller frees with `SysFreeString`.
#[cfg(windows)]
pub fn basic_string(text: &str) -> Result<*const WideChar, Code> {
    #[link(name = "oleaut32")]
    unsafe extern "system" {
        fn SysAllocStringLen(text: *const WideChar, length: u32) -> *const WideChar;
    }
    let text = WideString::from_str(text);
    // SAFETY: the text has that length.
    let copy = unsafe { SysAllocStringLen(text.as_ptr(), text.len() as u32) };
    if copy.is_null() { Err(Code::OUT_OF_MEMORY) } else { Ok(copy) }
}

/// DXC's imitation of a `BSTR`: a block with the size of the text in bytes, the text and a terminator.
#[cfg(not(windows))]
pub fn basic_string(text: &str) -> Result<*const WideChar, Code> {
    let text = WideString::from_str(text).into_vec();
    let size = size_of_val(text.as_slice()) as WideChar;
    Ok(task_memory(&[&[size], text.as_slice(), &[0]].concat())?.wrapping_add(1))
}
