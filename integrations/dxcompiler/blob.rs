//! Blobs: bytes, and text in some encoding.

use std::borrow::Cow;

use widestring::{U32Str, WideString};

use crate::com::{BlobRef, Bool, Class, CodePage, Guid, Interface, Memory, Out, Outcome, Unknown, interface};

pub const UTF8: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);
pub const WIDE: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);

pub struct Blob {
    memory: Memory,
    /// A caller may declare any code page, even that which says nothing.
    declared: Option<CodePage>,
}

impl Class for Blob {
    const INTERFACES: &[Interface] = &[interface!([BlobRef::ID, BlobRef::WITH_ENCODING, UTF8, WIDE] =>
        Self::address,
        Self::size,
        Self::encoding,
        Self::string,
        Self::string_length,
    )];

    fn offers(&self, id: Guid) -> bool {
        let is_string = |code_page| self.code_page() == code_page && ends_string(self.memory.bytes(), code_page);
        match id {
            UTF8 => is_string(CodePage::UTF8),
            WIDE => is_string(CodePage::WIDE),
            _ => true,
        }
    }
}

impl Blob {
    /// Bytes as they are, of no known encoding.
    pub fn of(memory: Memory) -> Unknown {
        Unknown::new(Self { memory, declared: None })
    }

    pub fn binary(bytes: &[u8]) -> Unknown {
        Self::of(Memory::copy_of(bytes))
    }

    /// As in DXC, text loses its byte order mark, and a lone terminator is no bytes at all.
    pub fn text(mut memory: Memory, code_page: CodePage) -> Unknown {
        if memory.bytes().starts_with(byte_order_mark(code_page)) {
            memory.skip(byte_order_mark(code_page).len());
        }
        if is_for_strings(code_page) && memory.bytes() == terminator(code_page) {
            memory.skip(memory.bytes().len());
        }
        Unknown::new(Self { memory, declared: Some(code_page) })
    }

    /// As in DXC, a copy of text gains a terminator, which counts in its size.
    pub fn copy_of(bytes: &[u8], code_page: CodePage) -> Unknown {
        let mut bytes = Cow::Borrowed(bytes);
        if is_for_strings(code_page) && !ends_string(&bytes, code_page) {
            bytes.to_mut().extend(terminator(code_page));
        }
        Self::text(Memory::copy_of(&bytes), code_page)
    }

    /// An `IDxcBlobUtf8`.
    pub fn utf8(text: &str) -> Unknown {
        Self::copy_of(text.as_bytes(), CodePage::UTF8)
    }

    /// An `IDxcBlobWide`.
    pub fn wide(text: &str) -> Unknown {
        let units = WideString::from_str(text).into_vec();
        Self::copy_of(&units.iter().flat_map(|unit| unit.to_ne_bytes()).collect::<Vec<_>>(), CodePage::WIDE)
    }

    fn code_page(&self) -> CodePage {
        self.declared.unwrap_or(CodePage::UNKNOWN)
    }

    /// Null if the blob is empty. Hosts test the errors of a compile in that way.
    fn address(&self) -> *const u8 {
        if self.size() == 0 { std::ptr::null() } else { self.memory.bytes().as_ptr() }
    }

    fn string(&self) -> *const u8 {
        /// An empty string of any width.
        static TERMINATOR: u32 = 0;
        if self.size() == 0 { (&raw const TERMINATOR).cast() } else { self.address() }
    }

    fn size(&self) -> usize {
        self.memory.bytes().len()
    }

    fn encoding(&self, known: Out<Bool>, code_page: Out<CodePage>) -> Outcome {
        known.set(self.declared.is_some().into())?;
        code_page.set(self.code_page())
    }

    fn string_length(&self) -> usize {
        (self.size() / terminator(self.code_page()).len()).saturating_sub(1)
    }
}

/// Whether there is an interface for strings in this encoding.
fn is_for_strings(code_page: CodePage) -> bool {
    matches!(code_page, CodePage::UTF8 | CodePage::WIDE)
}

fn byte_order_mark(code_page: CodePage) -> &'static [u8] {
    match code_page {
        CodePage::UTF32 => b"\xff\xfe\0\0",
        CodePage::UTF16 => b"\xff\xfe",
        CodePage::UTF8 => b"\xef\xbb\xbf",
        _ => b"",
    }
}

fn terminator(code_page: CodePage) -> &'static [u8] {
    match code_page {
        CodePage::UTF32 => &[0; 4],
        CodePage::UTF16 => &[0; 2],
        _ => &[0],
    }
}

fn ends_string(bytes: &[u8], code_page: CodePage) -> bool {
    bytes.is_empty() || bytes.ends_with(terminator(code_page))
}

/// The text in some bytes, without a byte order mark or terminators.
pub fn decode(bytes: &[u8], code_page: CodePage) -> String {
    let text = match code_page {
        _ if code_page == CodePage::UTF32 || bytes.starts_with(byte_order_mark(CodePage::UTF32)) => {
            let units: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
            U32Str::from_slice(&units).to_string_lossy().into()
        }
        _ => code_page.encoding().decode(bytes).0,
    };
    text.trim_start_matches('\u{feff}').trim_end_matches('\0').to_owned()
}
