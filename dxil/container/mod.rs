//! The container that Direct3D loads: a header with a signature, and parts named by four letters.

mod contents;
mod pipeline_state;
mod runtime_data;
pub(crate) mod signatures;
mod signing;
mod words;

use std::fmt;

pub use contents::{bitcode_of, version_token};
pub use runtime_data::{RecordedFunction, demangled};
pub use signatures::system_value_code;
pub use signing::{is_signed, sign, sign_like};
pub(crate) use words::{Reader, Words};

use crate::metadata::Malformed;

/// The name of a part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part(pub [u8; 4]);

impl Part {
    pub(crate) const FEATURES: Self = Self(*b"SFI0");
    pub(crate) const INPUT_SIGNATURE: Self = Self(*b"ISG1");
    pub(crate) const OUTPUT_SIGNATURE: Self = Self(*b"OSG1");
    pub(crate) const PATCH_SIGNATURE: Self = Self(*b"PSG1");
    pub(crate) const COMPILER_VERSION: Self = Self(*b"VERS");
    pub(crate) const RUNTIME_DATA: Self = Self(*b"RDAT");
    /// What the runtime checks a pipeline against, without reading the bitcode.
    pub const PIPELINE_STATE: Self = Self(*b"PSV0");
    /// The serialised root signature.
    pub const ROOT_SIGNATURE: Self = Self(*b"RTS0");
    /// A PDB's compressed sources and arguments.
    pub const SOURCE_INFO: Self = Self(*b"SRCI");
    /// The newer form of a PDB's sources and arguments.
    pub const PDB_INFO: Self = Self(*b"PDBI");
    /// The module with its debug information.
    pub const DEBUG_PROGRAM: Self = Self(*b"ILDB");
    /// A module without code, which keeps the names and types that the program drops.
    pub const REFLECTION: Self = Self(*b"STAT");
    /// The file name of the PDB.
    pub const DEBUG_NAME: Self = Self(*b"ILDN");
    /// The digest by which tools match a shader with its PDB.
    pub const HASH: Self = Self(*b"HASH");
    /// The module that drivers compile.
    pub const PROGRAM: Self = Self(*b"DXIL");
    /// The user's own bytes.
    pub const PRIVATE: Self = Self(*b"PRIV");

    /// The known parts, in the order of a container. Private data comes last because its size may be odd.
    pub const ALL: [Self; 16] = [
        Self::FEATURES,
        Self::INPUT_SIGNATURE,
        Self::OUTPUT_SIGNATURE,
        Self::PATCH_SIGNATURE,
        Self::COMPILER_VERSION,
        Self::RUNTIME_DATA,
        Self::PIPELINE_STATE,
        Self::ROOT_SIGNATURE,
        Self::SOURCE_INFO,
        Self::PDB_INFO,
        Self::DEBUG_PROGRAM,
        Self::REFLECTION,
        Self::DEBUG_NAME,
        Self::HASH,
        Self::PROGRAM,
        Self::PRIVATE,
    ];

    fn rank(self) -> Option<usize> {
        Self::ALL.iter().position(|&known| known == self)
    }
    /// The parts that hold a module.
    pub const MODULES: [Self; 3] = [Self::PROGRAM, Self::DEBUG_PROGRAM, Self::REFLECTION];
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0.escape_ascii())
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

const MAGIC: &[u8; 4] = b"DXBC";
const HEADER_SIZE: usize = 32;
const PART_HEADER_SIZE: usize = 8;

/// The parts of a container, without its header and signature, which are made when it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Container {
    parts: Vec<(Part, Vec<u8>)>,
}

impl Container {
    /// A container with this part alone, as for a root signature.
    pub fn of_part(part: Part, data: Vec<u8>) -> Self {
        Self { parts: vec![(part, data)] }
    }

    /// Whether the bytes start as a container does.
    pub fn is_container(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Copies the parts out of a file. The signature is not checked.
    pub fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        Ok(Self { parts: Self::locate_parts(bytes)?.into_iter().map(|(part, data)| (part, data.to_vec())).collect() })
    }

    /// The parts of a container, where they lie.
    pub fn locate_parts(bytes: &[u8]) -> Result<Vec<(Part, &[u8])>, Malformed> {
        if !Self::is_container(bytes) {
            return Err(Malformed::new("not a DXIL container: it does not start with DXBC"));
        }
        let whole = Reader::new(bytes, "the container");
        let whole = Reader::new(whole.bytes(0, whole.offset(24)?)?, "the container");
        let mut parts = Vec::new();
        let mut end = 0;
        for index in 0..whole.offset(28)? {
            let start = whole.offset(HEADER_SIZE + 4 * index)?;
            if start < end {
                return Err(Malformed::new("the parts of the container overlap"));
            }
            let (part, data) = read_part(whole, start)?;
            end = start + PART_HEADER_SIZE + data.len();
            parts.push((part, data));
        }
        Ok(parts)
    }

    /// Reads parts that follow each other with no container around them, as [`Self::reflection_blob`] gives.
    pub fn parse_loose_parts(mut bytes: &[u8]) -> Result<Self, Malformed> {
        let mut parts = Vec::new();
        while !bytes.is_empty() {
            let (part, data) = read_part(Reader::new(bytes, "the reflection data"), 0)?;
            bytes = &bytes[PART_HEADER_SIZE + data.len()..];
            parts.push((part, data.to_vec()));
        }
        Ok(Self { parts })
    }

    /// Each name with its data, in the order of the file.
    pub fn parts(&self) -> &[(Part, Vec<u8>)] {
        &self.parts
    }

    /// The data of a part, without its header.
    pub fn part(&self, part: Part) -> Option<&[u8]> {
        self.parts.iter().find(|(other, _)| *other == part).map(|(_, data)| data.as_slice())
    }

    /// Adds a part in its place, or replaces it.
    pub fn set(&mut self, part: Part, data: Vec<u8>) {
        self.remove(part);
        let place = self.parts.iter().position(|(other, _)| other.rank() > part.rank());
        self.parts.insert(place.unwrap_or(self.parts.len()), (part, data));
    }

    /// Drops a part, if it is there.
    pub fn remove(&mut self, part: Part) -> Option<Vec<u8>> {
        let index = self.parts.iter().position(|(other, _)| *other == part)?;
        Some(self.parts.remove(index).1)
    }

    /// The container with a blank signature. [`sign`] fills that in.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut offset = HEADER_SIZE + 4 * self.parts.len();
        let size = offset + self.parts.iter().map(|(_, data)| PART_HEADER_SIZE + data.len()).sum::<usize>();
        let mut bytes = Vec::with_capacity(size);
        bytes.extend_from_slice(MAGIC);
        bytes.words([0, 0, 0, 0, 1, size as u32, self.parts.len() as u32]);
        for (_, data) in &self.parts {
            bytes.words([offset as u32]);
            offset += PART_HEADER_SIZE + data.len();
        }
        self.parts.iter().for_each(|(part, data)| write_part(&mut bytes, *part, data));
        bytes
    }

    /// The file, with the digest that Direct3D demands.
    pub fn to_signed_bytes(&self) -> Vec<u8> {
        let mut bytes = self.to_bytes();
        sign(&mut bytes);
        bytes
    }
}

fn read_part(whole: Reader<'_>, start: usize) -> Result<(Part, &[u8]), Malformed> {
    let part = Part(whole.word(start)?.to_le_bytes());
    Ok((part, whole.bytes(start + PART_HEADER_SIZE, whole.offset(start + 4)?)?))
}

fn write_part(bytes: &mut Vec<u8>, part: Part, data: &[u8]) {
    bytes.words([u32::from_le_bytes(part.0), data.len() as u32]);
    bytes.extend_from_slice(data);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Container {
        let mut container = Container::of_part(Part::PRIVATE, b"odd".to_vec());
        container.set_debug_name("lit.pdb");
        container.set(Part::FEATURES, vec![0; 8]);
        container
    }

    #[test]
    fn parts_keep_their_order_through_a_round_trip() {
        let read = Container::parse(&sample().to_signed_bytes()).unwrap();
        let order: Vec<Part> = read.parts().iter().map(|(part, _)| *part).collect();
        assert_eq!(order, [Part::FEATURES, Part::DEBUG_NAME, Part::PRIVATE]);
        assert_eq!(read.debug_name().as_deref(), Some("lit.pdb"));
    }

    #[test]
    fn a_cut_container_is_refused_and_a_changed_one_loses_its_signature() {
        let mut bytes = sample().to_signed_bytes();
        assert!((0..bytes.len()).all(|length| Container::parse(&bytes[..length]).is_err()));
        assert!(is_signed(&bytes));
        *bytes.last_mut().unwrap() ^= 1;
        assert!(!is_signed(&bytes));
    }
}
