//! `IDxcContainerReflection`, which reads the parts of a container, and `IDxcContainerBuilder`, which changes them.

use std::sync::Mutex;

use dxil::container::{self, Container, Part};

use crate::blob::Blob;
use crate::com::{BlobRef, Borrowed, Class, Code, Guid, Interface, Memory, Out, Outcome, Unknown, interface, lock};
use crate::reflection;
use crate::result::{OperationResult, kind};

const READER: Guid = Guid::new(0xd2c21b26_8350_4bdc_976a_331ce6f4c54c);
const BUILDER: Guid = Guid::new(0x334b1f50_2292_4b35_99a1_25588d8c17fe);

/// The parts that the program does not depend on.
const OPTIONAL_PARTS: [Part; 5] =
    [Part::DEBUG_PROGRAM, Part::DEBUG_NAME, Part::ROOT_SIGNATURE, Part::REFLECTION, Part::PRIVATE];

pub fn in_pdb(bytes: &[u8]) -> Result<Container, Code> {
    dxil::debug::pdb_container(bytes).and_then(|bytes| Container::parse(&bytes)).map_err(|_| Code::INVALID_ARGUMENT)
}

/// A container, or the one in a PDB.
pub fn open(bytes: &[u8]) -> Result<Container, Code> {
    Container::parse(bytes).or_else(|_| in_pdb(bytes))
}

/// A container that has a module in `part`, from bitcode or from the data of such a part.
pub fn of_module(part: Part, bytes: &[u8]) -> Result<Container, Code> {
    if container::bitcode_of(bytes).is_ok_and(is_bitcode) {
        return Ok(Container::of_part(part, bytes.to_vec()));
    }
    let module = dxil::bitcode::read(bytes).map_err(|_| Code::INVALID_ARGUMENT)?;
    let program = dxil::metadata::read(&module).map_err(|_| Code::INVALID_ARGUMENT)?;
    let mut container = Container::default();
    container.set_bitcode(part, program.model, bytes);
    Ok(container)
}

fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC")
}

#[derive(Default)]
pub struct Reader(Mutex<Option<BlobRef>>);

impl Class for Reader {
    const INTERFACES: &[Interface] = &[interface!([READER] =>
        Self::load,
        Self::part_count,
        Self::part_kind,
        Self::part_content,
        Self::find_part,
        Self::part_reflection,
    )];
}

impl Reader {
    fn container(&self) -> Result<BlobRef, Code> {
        lock(&self.0).clone().ok_or(Code::NOT_VALID_STATE)
    }

    fn kinds(&self) -> Result<Vec<Part>, Code> {
        Ok(locate_parts(&self.container()?)?.into_iter().map(|(part, _)| part).collect())
    }

    fn kind(&self, index: u32) -> Result<Part, Code> {
        self.kinds()?.get(index as usize).copied().ok_or(Code::BOUNDS)
    }

    fn load(&self, blob: Borrowed<BlobRef>) -> Outcome {
        let checked = |blob: &BlobRef| {
            let in_pdb = dxil::debug::pdb_container(blob.bytes());
            let container = in_pdb.map_or(Ok(blob.clone()), |bytes| BlobRef::of(&Blob::binary(&bytes)))?;
            locate_parts(&container)?;
            Ok(container)
        };
        *lock(&self.0) = blob.optional().map(checked).transpose()?;
        Ok(())
    }

    fn part_count(&self, out: Out<u32>) -> Outcome {
        out.set(self.kinds()?.len() as u32)
    }

    fn part_kind(&self, index: u32, out: Out<u32>) -> Outcome {
        out.set(u32::from_le_bytes(self.kind(index)?.0))
    }

    /// Hosts find a part's place in the container from this address, and edit it there.
    fn part_content(&self, index: u32, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        let container = self.container()?;
        let &(_, data) = locate_parts(&container)?.get(index as usize).ok_or(Code::BOUNDS)?;
        let start = data.as_ptr().addr() - container.bytes().as_ptr().addr();
        out.give(Memory::within(&container, start..start + data.len()).map(Blob::of))
    }

    fn find_part(&self, kind: u32, out: Out<u32>) -> Outcome {
        out.set(0)?;
        out.set(self.kinds()?.iter().position(|part| part.0 == kind.to_le_bytes()).ok_or(Code::NOT_FOUND)? as u32)
    }

    fn part_reflection(&self, index: u32, id: Option<&Guid>, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        if !Part::MODULES.contains(&self.kind(index)?) {
            return Err(Code::NOT_IMPLEMENTED);
        }
        reflection::create(&open(self.container()?.bytes())?, id, out)
    }
}

fn locate_parts(container: &BlobRef) -> Result<Vec<(Part, &[u8])>, Code> {
    Container::locate_parts(container.bytes()).map_err(|_| Code::INVALID_ARGUMENT)
}

#[derive(Default)]
pub struct Builder(Mutex<Draft>);

#[derive(Default)]
struct Draft {
    container: Container,
    /// A container that was never validated gets no signature by being edited.
    was_signed: bool,
}

impl Class for Builder {
    const INTERFACES: &[Interface] =
        &[interface!([BUILDER] => Self::load, Self::add_part, Self::remove_part, Self::serialize)];
}

fn optional_part(kind: u32) -> Result<Part, Code> {
    OPTIONAL_PARTS.into_iter().find(|part| part.0 == kind.to_le_bytes()).ok_or(Code::INVALID_ARGUMENT)
}

impl Builder {
    fn load(&self, blob: Borrowed<BlobRef>) -> Outcome {
        let bytes = blob.get()?.bytes();
        let container = Container::parse(bytes).map_err(|_| Code::INVALID_ARGUMENT)?;
        *lock(&self.0) = Draft { container, was_signed: container::is_signed(bytes) };
        Ok(())
    }

    fn add_part(&self, kind: u32, data: Borrowed<BlobRef>) -> Outcome {
        let (part, data, container) = (optional_part(kind)?, data.get()?.bytes(), &mut lock(&self.0).container);
        if Container::is_container(data) {
            return Err(Code::INVALID_ARGUMENT);
        }
        if container.part(part).is_some() {
            return Err(Code::DUPLICATE_PART);
        }
        container.set(part, data.to_vec());
        Ok(())
    }

    fn remove_part(&self, kind: u32) -> Outcome {
        lock(&self.0).container.remove(optional_part(kind)?).map(drop).ok_or(Code::MISSING_PART)
    }

    fn serialize(&self, out: Out<Option<Unknown>>) -> Outcome {
        let Draft { container, was_signed } = &*lock(&self.0);
        let result =
            match container.part(Part::ROOT_SIGNATURE).map_or(Ok(()), |data| container.check_root_signature(data)) {
                Ok(()) => {
                    let bytes = if *was_signed { container.to_signed_bytes() } else { container.to_bytes() };
                    OperationResult::new(Code::OK, kind::OBJECT, Blob::binary(&bytes), "")
                }
                Err(error) => OperationResult::failure(Code::INCORRECT_ROOT_SIGNATURE, &format!("error: {error}\n")),
            };
        out.set(Some(Unknown::new(result)))
    }
}
