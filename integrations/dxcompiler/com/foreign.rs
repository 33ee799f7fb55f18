//! The interfaces that this library calls, whoever implements them, and memory that others own.

use std::ops::Range;

use widestring::{WideCStr, WideChar};

use super::method::Table;
use super::object::call;
use super::{Bool, Code, CodePage, Data, Guid, Unknown};

/// `IDxcBlob`
#[repr(transparent)]
#[derive(Clone)]
pub struct BlobRef(Unknown);

impl BlobRef {
    pub const ID: Guid = Guid::new(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
    /// `IDxcBlobEncoding`
    pub const WITH_ENCODING: Guid = Guid::new(0x7241d424_2646_4191_97c0_98e96e42fc68);

    pub fn of(object: &Unknown) -> Result<Self, Code> {
        object.cast(Some(&Self::ID)).map(Self)
    }

    /// Another interface of the blob.
    pub fn cast(&self, id: Guid) -> Result<Unknown, Code> {
        self.0.cast(Some(&id))
    }

    /// Empty where the blob has no address.
    fn extent(&self) -> *mut [u8] {
        // SAFETY: these are `GetBufferPointer` and `GetBufferSize`.
        match unsafe { (call!(self.0, 3, fn() -> *mut u8), call!(self.0, 4, fn() -> usize)) } {
            (start, _) if start.is_null() => &mut [],
            (start, size) => std::ptr::slice_from_raw_parts_mut(start, size),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: a blob keeps its bytes while it is referenced.
        unsafe { &*self.extent() }
    }

    /// Changes the bytes, for a caller who has asked for that.
    pub fn edit(&self, edit: impl FnOnce(&mut [u8])) {
        // SAFETY: by asking, the caller says that the bytes are writable and not in use.
        edit(unsafe { &mut *self.extent() });
    }

    pub fn code_page(&self) -> CodePage {
        let Ok(encoded) = self.cast(Self::WITH_ENCODING) else { return CodePage::UNKNOWN };
        // Room for a `BOOL` of either size.
        let (mut known, mut code_page) = (0u32, CodePage::UNKNOWN);
        let flag = (&raw mut known).cast();
        // SAFETY: this is `GetEncoding`.
        let code = unsafe { call!(encoded, 5, fn(flag => *mut Bool, &mut code_page => &mut CodePage) -> Code) };
        if code.outcome().is_ok() && known != 0 { code_page } else { CodePage::UNKNOWN }
    }
}

/// `IDxcIncludeHandler`
#[repr(transparent)]
pub struct IncludeHandler(Unknown);

impl IncludeHandler {
    /// None if the handler fails or gives nothing, which both mean that the file is not there.
    pub fn load(&self, name: &WideCStr) -> Option<BlobRef> {
        // A handler that fails may leave anything here, so it is owned only after success.
        let mut blob = std::mem::MaybeUninit::new(None);
        // SAFETY: this is `LoadSource`.
        unsafe {
            let out = blob.as_mut_ptr();
            call!(self.0, 3, fn(name.as_ptr() => *const WideChar, out => *mut Option<BlobRef>) -> Code)
                .outcome()
                .ok()?;
            blob.assume_init()
        }
    }
}

/// `IMalloc`
#[repr(transparent)]
#[derive(Clone)]
pub struct Allocator(Unknown);

/// The bytes of a blob, with what keeps them alive.
pub struct Memory {
    bytes: *const [u8],
    owner: Owner,
}

#[expect(dead_code, reason = "the values are kept to be dropped")]
enum Owner {
    /// Words, so that callers may read structs and wide characters in place.
    Heap(Vec<u64>),
    Blob(BlobRef),
    /// A block of that allocator, or else of `CoTaskMemAlloc`.
    Allocator(Option<Allocator>, *const u8),
    Caller,
}

// SAFETY: the bytes are only read, and their owners belong to no thread.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn copy_of(bytes: &[u8]) -> Self {
        // The spare zeros stop a caller who takes the bytes for a string.
        let mut words = vec![0u64; bytes.len() / 8 + 1];
        let start = words.as_mut_ptr().cast::<u8>();
        // SAFETY: the words hold more bytes than that.
        unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Self { bytes: std::ptr::slice_from_raw_parts(start, bytes.len()), owner: Owner::Heap(words) }
    }

    /// Bytes that the caller keeps alive.
    pub fn pinned(data: Data, size: usize) -> Result<Self, Code> {
        Ok(Self { bytes: data.items(size)?, owner: Owner::Caller })
    }

    /// Bytes that the caller hands over, together with their allocator.
    pub fn moved(data: Data, size: usize, allocator: Option<&Allocator>) -> Result<Self, Code> {
        Ok(Self { bytes: data.items(size)?, owner: Owner::Allocator(allocator.cloned(), data.address()) })
    }

    pub fn within(blob: &BlobRef, range: Range<usize>) -> Result<Self, Code> {
        Ok(Self { bytes: blob.bytes().get(range).ok_or(Code::INVALID_ARGUMENT)?, owner: Owner::Blob(blob.clone()) })
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the owner is alive.
        unsafe { &*self.bytes }
    }

    /// Leaves out the first `count` bytes.
    pub fn skip(&mut self, count: usize) {
        self.bytes = &raw const self.bytes()[count..];
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        match &self.owner {
            // SAFETY: this is `Free`, of a block that the allocator gave.
            Owner::Allocator(Some(Allocator(allocator)), block) => unsafe {
                call!(allocator, 5, fn(*block => *const u8) -> ())
            },
            // SAFETY: without an allocator, the caller says that the block is task memory.
            Owner::Allocator(None, block) => unsafe { super::parameter::CoTaskMemFree(block.cast_mut().cast()) },
            _ => {}
        }
    }
}
