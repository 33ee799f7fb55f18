//! `IDxcContainerReflection`, which reads the parts of a container, and `IDxcContainerBuilder`, which changes them.

use std::sync::Mutex;

use dxil::container::{self, Container, Part};
use dxil::metadata::Malformed;

use crate::blob::Blob;
use crate::com::{BlobRef, Borrowed, Class, Code, Guid, Interface, Out, Outcome, Unknown, interface, lock};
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

/// Checks a container's own root signature, if it has one.
pub fn check_root_signature(container: &Container) -> Result<(), Malformed> {
    container.part(Part::ROOT_SIGNATURE).map_or(Ok(()), |data| container.check_root_signature(data))
}

#[derive(Default)]
pub struct Reader(Mutex<Option<Container>>);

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
    fn loaded<T>(&self, read: impl FnOnce(&Container) -> Result<T, Code>) -> Result<T, Code> {
        read(lock(&self.0).as_ref().ok_or(Code::NOT_VALID_STATE)?)
    }

    fn part<T>(&self, index: u32, read: impl FnOnce(&(Part, Vec<u8>)) -> T) -> Result<T, Code> {
        self.loaded(|container| container.parts().get(index as usize).map(read).ok_or(Code::BOUNDS))
    }

    fn load(&self, blob: Borrowed<BlobRef>) -> Outcome {
        *lock(&self.0) = blob.optional().map(|blob| open(blob.bytes())).transpose()?;
        Ok(())
    }

    fn part_count(&self, out: Out<u32>) -> Outcome {
        self.loaded(|container| out.set(container.parts().len() as u32))
    }

    fn part_kind(&self, index: u32, out: Out<u32>) -> Outcome {
        out.set(self.part(index, |(part, _)| u32::from_le_bytes(part.0))?)
    }

    fn part_content(&self, index: u32, out: Out<Option<Unknown>>) -> Outcome {
        out.give(self.part(index, |(_, data)| Blob::binary(data)))
    }

    fn find_part(&self, kind: u32, out: Out<u32>) -> Outcome {
        out.set(0)?;
        let position =
            |container: &Container| container.parts().iter().position(|(part, _)| part.0 == kind.to_le_bytes());
        out.set(self.loaded(|container| position(container).ok_or(Code::NOT_FOUND))? as u32)
    }

    fn part_reflection(&self, index: u32, id: Option<&Guid>, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        match self.part(index, |(part, _)| *part)? {
            Part::PROGRAM | Part::DEBUG_PROGRAM | Part::REFLECTION => {
                out.give(self.loaded(reflection::create)?.cast(id))
            }
            _ => Err(Code::NOT_IMPLEMENTED),
        }
    }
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
        let result = match check_root_signature(container) {
            Ok(()) => {
                let bytes = if *was_signed { container.to_signed_bytes() } else { container.to_bytes() };
                OperationResult::new(Code::OK, kind::OBJECT, Blob::binary(&bytes), "")
            }
            Err(error) => OperationResult::failure(Code::INCORRECT_ROOT_SIGNATURE, &format!("error: {error}\n")),
        };
        out.set(Some(Unknown::new(result)))
    }
}
