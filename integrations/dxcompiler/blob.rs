//! Blobs: bytes, and text in some encoding.

use std::borrow::Cow;

use widestring::{U32Str, WideString};

use crate::com::{BlobRef, Bool, Class, CodePage, Guid, Interface, Memory, Out, Outcome, Unknown, interface};

const UTF8: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);
const WIDE: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);

pub struct Blob {
    memory: Memory,
    code_page: CodePage,
}

impl Class for Blob {
    const INTERFACES: &[Interface] = &[interface!([BlobRef::ID, BlobRef::WITH_ENCODING, UTF8, WIDE] =>
        Self::address,
        Self::size,
        Self::encoding,
        Self::address,
        Self::string_length,
    )];

    fn offers(&self, id: Guid) -> bool {
        match id {
            UTF8 => self.code_page == CodePage::UTF8 && self.is_terminated(),
            WIDE => self.code_page == CodePage::WIDE && self.is_terminated(),
            _ => true,
        }
    }
}

impl Blob {
    pub fn create(memory: Memory, code_page: CodePage) -> Unknown {
        Unknown::new(Self { memory, code_page })
    }

    pub fn binary(bytes: &[u8]) -> Unknown {
        Self::create(Memory::copy_of(bytes), CodePage::UNKNOWN)
    }

    /// As in DXC, a copy of text gains a terminator, which counts in its size, unless it is empty.
    pub fn copy_of(bytes: &[u8], code_page: CodePage) -> Unknown {
        let mut bytes = Cow::Borrowed(bytes);
        if matches!(code_page, CodePage::UTF8 | CodePage::WIDE) && !ends_string(&bytes, code_page) {
            bytes.to_mut().extend(terminator(code_page));
        }
        Self::create(Memory::copy_of(&bytes), code_page)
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

    fn is_terminated(&self) -> bool {
        ends_string(self.memory.bytes(), self.code_page)
    }

    fn address(&self) -> *const u8 {
        self.memory.address()
    }

    fn size(&self) -> usize {
        self.memory.bytes().len()
    }

    fn encoding(&self, known: Out<Bool>, code_page: Out<CodePage>) -> Outcome {
        known.set((self.code_page != CodePage::UNKNOWN).into())?;
        code_page.set(self.code_page)
    }

    fn string_length(&self) -> usize {
        (self.size() / terminator(self.code_page).len()).saturating_sub(1)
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
        CodePage::UTF32 => {
            let units: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
            U32Str::from_slice(&units).to_string_lossy().into()
        }
        CodePage::UTF16 => encoding_rs::UTF_16LE.decode(bytes).0,
        _ => encoding_rs::UTF_8.decode(bytes).0,
    };
    text.trim_start_matches('\u{feff}').trim_end_matches('\0').to_owned()
}
