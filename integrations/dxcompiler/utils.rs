//! `IDxcUtils` and the older `IDxcLibrary`: blobs, files, and ways into containers.

use std::ffi::c_void;

use dxil::container::{Container, Part};

use crate::arguments::{Arguments, CommandLine, Define};
use crate::blob::{self, Blob, decode};
use crate::com::{
    Allocator, Array, BlobRef, Borrowed, Buffer, Class, Code, CodePage, Data, Guid, Interface, Memory, Out, Outcome,
    Unknown, WideText, interface, not_implemented,
};
use crate::include::{DefaultHandler, load_file};
use crate::{container, reflection};

pub const UTILS: Guid = Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
const LIBRARY: Guid = Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7);

type OutBlob = Out<Option<Unknown>>;

pub struct Utils;

impl Class for Utils {
    const INTERFACES: &[Interface] = &[
        interface!([UTILS] =>
            Self::blob_within,
            Self::pinned_blob,
            Self::moved_blob,
            Self::copied_blob,
            Self::file_blob,
            not_implemented, // CreateReadOnlyStreamFromBlob
            Self::include_handler,
            Self::as_utf8,
            Self::as_wide,
            Self::container_part,
            Self::reflection,
            Self::build_arguments,
            Self::pdb_contents,
        ),
        interface!([LIBRARY] =>
            Self::set_allocator,
            Self::blob_within,
            Self::file_blob,
            Self::pinned_blob,
            Self::copied_blob,
            Self::moved_blob,
            Self::include_handler,
            not_implemented, // CreateStreamFromBlobReadOnly
            Self::as_utf8,
            Self::as_wide,
        ),
    ];
}

/// The blob itself if it has the interface `id`, or else what `encode` makes of its text.
fn converted(blob: Borrowed<BlobRef>, id: Guid, encode: fn(&str) -> Unknown) -> Result<Unknown, Code> {
    let blob = blob.optional().ok_or(Code::POINTER)?;
    // As in DXC, only here is text without a code page or a byte order mark in the system's. A source is UTF-8.
    let code_page = Some(blob.code_page()).filter(|&it| it != CodePage::UNKNOWN).unwrap_or_else(CodePage::ansi);
    Ok(blob.cast(id).unwrap_or_else(|_| encode(&decode(blob.bytes(), code_page))))
}

impl Utils {
    /// DXC refuses this too.
    fn set_allocator(&self, _: *const c_void) -> Outcome {
        Err(Code::NOT_IMPLEMENTED)
    }

    /// An offset and a length of zero stand for the blob itself.
    fn blob_within(&self, blob: Borrowed<BlobRef>, offset: u32, length: u32, out: OutBlob) -> Outcome {
        out.set(None)?;
        let blob = blob.optional().ok_or(Code::POINTER)?;
        if offset == 0 && length == 0 {
            return out.give(blob.cast(BlobRef::ID));
        }
        let start = offset as usize;
        out.give(Memory::within(blob, start..start.saturating_add(length as usize)).map(Blob::of))
    }

    fn pinned_blob(&self, data: Data, size: u32, code_page: CodePage, out: OutBlob) -> Outcome {
        out.give(Memory::pinned(data, size as usize).map(|memory| Blob::text(memory, code_page)))
    }

    fn moved_blob(
        &self,
        data: Data,
        allocator: Borrowed<Allocator>,
        size: u32,
        code_page: CodePage,
        out: OutBlob,
    ) -> Outcome {
        out.set(None)?;
        out.set(Some(Blob::text(Memory::moved(data, size as usize, allocator.optional())?, code_page)))
    }

    fn copied_blob(&self, data: Data, size: u32, code_page: CodePage, out: OutBlob) -> Outcome {
        out.give(data.items(size as usize).map(|bytes| Blob::copy_of(bytes, code_page)))
    }

    fn file_blob(&self, name: WideText, code_page: Option<&CodePage>, out: OutBlob) -> Outcome {
        out.give(load_file(&name, code_page.copied()))
    }

    fn include_handler(&self, out: Out<Option<Unknown>>) -> Outcome {
        out.set(Some(Unknown::new(DefaultHandler)))
    }

    fn as_utf8(&self, blob: Borrowed<BlobRef>, out: OutBlob) -> Outcome {
        out.give(converted(blob, blob::UTF8, Blob::utf8))
    }

    fn as_wide(&self, blob: Borrowed<BlobRef>, out: OutBlob) -> Outcome {
        out.give(converted(blob, blob::WIDE, Blob::wide))
    }

    fn container_part(&self, container: Option<&Buffer>, part: u32, start: Out<*const u8>, size: Out<u32>) -> Outcome {
        let parts = Container::locate_parts(container.ok_or(Code::INVALID_ARGUMENT)?.bytes()?);
        let mut parts = parts.map_err(|_| Code::CONTAINER_INVALID)?.into_iter();
        let (_, data) = parts.find(|&(other, _)| other == Part(part.to_le_bytes())).ok_or(Code::MISSING_PART)?;
        start.set(data.as_ptr())?;
        size.set(data.len() as u32)
    }

    fn reflection(&self, data: Option<&Buffer>, id: Option<&Guid>, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        let bytes = data.ok_or(Code::INVALID_ARGUMENT)?.bytes()?;
        let container = container::open(bytes).or_else(|_| match Container::parse_loose_parts(bytes) {
            Ok(parts) if parts.part(Part::REFLECTION).is_some() => Ok(parts),
            _ => container::of_module(Part::PROGRAM, bytes),
        });
        reflection::create(&container?, id, out)
    }

    #[expect(clippy::too_many_arguments, reason = "the signature is that of dxcapi.h")]
    fn build_arguments(
        &self,
        name: WideText,
        entry: WideText,
        profile: WideText,
        words: Array<WideText>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        out: Out<Option<Unknown>>,
    ) -> Outcome {
        out.set(None)?;
        let line = CommandLine::default().add(words, count)?.target(name.get(), entry.get(), profile.get());
        out.set(Some(Unknown::new(Arguments::new(line.define(defines, define_count)?))))
    }

    fn pdb_contents(&self, pdb: Borrowed<BlobRef>, hash: OutBlob, contents: OutBlob) -> Outcome {
        hash.set_if_wanted(None);
        contents.set(None)?;
        let container = container::in_pdb(pdb.get()?.bytes())?;
        hash.set_if_wanted(container.shader_hash().map(|hash| Blob::binary(&hash)));
        contents.set(Some(Blob::binary(&container.to_bytes())))
    }
}
