//! `IDxcUtils` and the older `IDxcLibrary`: blobs, files, and ways into containers.

use std::ffi::c_void;

use dxil::container::{Container, Part};

use crate::arguments::{Arguments, CommandLine, Define};
use crate::blob::{Blob, decode};
use crate::com::{
    Allocator, Array, BlobRef, Borrowed, Buffer, Class, Code, CodePage, Data, Guid, Interface, Memory, Out, Outcome,
    Unknown, WideText, interface, not_implemented,
};
use crate::include::{DefaultHandler, load_file};
use crate::{container, reflection};

const UTILS: Guid = Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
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

impl Utils {
    /// DXC refuses this too.
    fn set_allocator(&self, _: *const c_void) -> Outcome {
        Err(Code::NOT_IMPLEMENTED)
    }

    /// A length of zero takes all the rest.
    fn blob_within(&self, blob: Borrowed<BlobRef>, offset: u32, length: u32, out: OutBlob) -> Outcome {
        out.give(blob.get().and_then(|blob| {
            let start = offset as usize;
            let end = if length == 0 { blob.bytes().len() } else { start.saturating_add(length as usize) };
            Ok(Blob::create(Memory::within(blob, start..end)?, blob.code_page()))
        }))
    }

    fn pinned_blob(&self, data: Data, size: u32, code_page: CodePage, out: OutBlob) -> Outcome {
        out.give(Memory::of_caller(&data, size as usize, None).map(|memory| Blob::create(memory, code_page)))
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
        out.set(Some(Blob::create(Memory::of_caller(&data, size as usize, Some(allocator.get()?))?, code_page)))
    }

    fn copied_blob(&self, data: Data, size: u32, code_page: CodePage, out: OutBlob) -> Outcome {
        out.give(data.items(size as usize).map(|bytes| Blob::copy_of(bytes, code_page)))
    }

    fn file_blob(&self, name: WideText, code_page: Option<&CodePage>, out: OutBlob) -> Outcome {
        out.give(load_file(&name, code_page.copied().unwrap_or(CodePage::UNKNOWN)))
    }

    fn include_handler(&self, out: Out<Option<Unknown>>) -> Outcome {
        out.set(Some(Unknown::new(DefaultHandler)))
    }

    fn as_utf8(&self, blob: Borrowed<BlobRef>, out: OutBlob) -> Outcome {
        out.give(blob.get().map(|blob| Blob::utf8(&decode(blob.bytes(), blob.code_page()))))
    }

    fn as_wide(&self, blob: Borrowed<BlobRef>, out: OutBlob) -> Outcome {
        out.give(blob.get().map(|blob| Blob::wide(&decode(blob.bytes(), blob.code_page()))))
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
        let container = container::open(bytes).unwrap_or_else(|_| match Container::parse_loose_parts(bytes) {
            Ok(parts) if parts.part(Part::REFLECTION).is_some() => parts,
            // What is left is the data of one part that holds a module.
            _ => Container::of_part(Part::PROGRAM, bytes.to_vec()),
        });
        out.give(reflection::create(&container)?.cast(id))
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
