//! The container that Direct3D loads: a header with a signature, and parts named by four letters.

mod pipeline_state;
mod runtime_data;
mod signatures;
mod signing;
mod words;

use std::fmt;

use md5::{Digest, Md5};

pub use runtime_data::{RecordedFunction, demangled};
pub use signatures::system_value_code;
pub use signing::{is_signed, sign};
pub(crate) use words::{Reader, Words};

use crate::metadata::{self, Malformed};
use crate::root_signature::RootSignature;
use crate::{Module, Program, ShaderModel, bitcode};

/// The name of a part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part(pub [u8; 4]);

impl Part {
    pub const FEATURES: Self = Self(*b"SFI0");
    pub const INPUT_SIGNATURE: Self = Self(*b"ISG1");
    pub const OUTPUT_SIGNATURE: Self = Self(*b"OSG1");
    pub const PATCH_SIGNATURE: Self = Self(*b"PSG1");
    pub const COMPILER_VERSION: Self = Self(*b"VERS");
    pub const RUNTIME_DATA: Self = Self(*b"RDAT");
    pub const PIPELINE_STATE: Self = Self(*b"PSV0");
    pub const ROOT_SIGNATURE: Self = Self(*b"RTS0");
    pub const SOURCE_INFO: Self = Self(*b"SRCI");
    pub const PDB_INFO: Self = Self(*b"PDBI");
    pub const DEBUG_PROGRAM: Self = Self(*b"ILDB");
    pub const REFLECTION: Self = Self(*b"STAT");
    pub const DEBUG_NAME: Self = Self(*b"ILDN");
    pub const HASH: Self = Self(*b"HASH");
    pub const PROGRAM: Self = Self(*b"DXIL");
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
/// Where the bitcode's own header starts in a program part, and the size of that header.
const BITCODE_HEADER: usize = 8;
const BITCODE_HEADER_SIZE: u32 = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Container {
    parts: Vec<(Part, Vec<u8>)>,
}

impl Container {
    /// The container of a finished module: everything but reflection and debug information.
    pub fn assemble(module: &Module, program: &Program) -> Self {
        let mut container = Self { parts: derived_parts(module, program) };
        if let Some(root_signature) = program.sole_entry().and_then(|entry| entry.root_signature.clone()) {
            container.set(Part::ROOT_SIGNATURE, root_signature);
        }
        let code = bitcode::write(module);
        if program.validator.at_least(5) {
            container.set_hash(&code, false);
        }
        container.set_bitcode(Part::PROGRAM, program.model, &code);
        container
    }

    /// A container with this part alone, as for a root signature.
    pub fn of_part(part: Part, data: Vec<u8>) -> Self {
        Self { parts: vec![(part, data)] }
    }

    /// Whether the bytes start as a container does.
    pub fn is_container(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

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

    pub fn parts(&self) -> &[(Part, Vec<u8>)] {
        &self.parts
    }

    pub fn part(&self, part: Part) -> Option<&[u8]> {
        self.parts.iter().find(|(other, _)| *other == part).map(|(_, data)| data.as_slice())
    }

    /// Adds a part in its place, or replaces it.
    pub fn set(&mut self, part: Part, data: Vec<u8>) {
        self.remove(part);
        let place = self.parts.iter().position(|(other, _)| other.rank() > part.rank());
        self.parts.insert(place.unwrap_or(self.parts.len()), (part, data));
    }

    pub fn remove(&mut self, part: Part) -> Option<Vec<u8>> {
        let index = self.parts.iter().position(|(other, _)| *other == part)?;
        Some(self.parts.remove(index).1)
    }

    /// Sets one of the parts that hold a module: the program, its debug twin or its reflection.
    pub fn set_bitcode(&mut self, part: Part, model: ShaderModel, bitcode: &[u8]) {
        let words = (BITCODE_HEADER + BITCODE_HEADER_SIZE as usize + bitcode.len()).div_ceil(4);
        let mut data = Vec::with_capacity(words * 4);
        data.words([version_token(model.stage, model.minor), words as u32, u32::from_le_bytes(Part::PROGRAM.0)]);
        data.words([1 << 8 | u32::from(model.dxil_minor()), BITCODE_HEADER_SIZE, bitcode.len() as u32]);
        data.extend_from_slice(bitcode);
        data.pad();
        self.set(part, data);
    }

    /// The bitcode in a part that holds a module.
    pub fn bitcode(&self, part: Part) -> Result<&[u8], Malformed> {
        bitcode_of(self.part(part).ok_or_else(|| Malformed(format!("the container has no {part} part")))?)
    }

    /// The module in a part that holds one.
    pub fn module(&self, part: Part) -> Result<Module, Malformed> {
        bitcode::read(self.bitcode(part)?).map_err(|error| Malformed(format!("in the {part} part: {error}")))
    }

    /// Adds the STAT part, which reflection reads.
    pub fn add_reflection(&mut self, module: &Module, program: &Program) {
        let reflection = bitcode::write(&metadata::reflection_module(module, program));
        self.set_bitcode(Part::REFLECTION, program.model, &reflection);
    }

    /// The parts that reflection needs, without a container: what `-Fre` writes.
    pub fn reflection_blob(&self) -> Vec<u8> {
        let mut blob = Vec::new();
        for part in [Part::REFLECTION, Part::RUNTIME_DATA] {
            self.part(part).inspect(|data| write_part(&mut blob, part, data));
        }
        blob
    }

    /// Sets the HASH part, which identifies the shader to tools, to the digest of `content`.
    pub fn set_hash(&mut self, content: &[u8], includes_source: bool) {
        let mut data = u32::from(includes_source).to_le_bytes().to_vec();
        data.extend_from_slice(&Md5::digest(content));
        self.set(Part::HASH, data);
    }

    /// The digest in the HASH part, or else that of the program's bitcode.
    pub fn shader_hash(&self) -> Option<[u8; 16]> {
        match self.part(Part::HASH) {
            Some(data) => data.get(4..)?.try_into().ok(),
            None => Some(Md5::digest(self.bitcode(Part::PROGRAM).ok()?).into()),
        }
    }

    /// Records the name of the shader's PDB, cut to the 65,535 bytes that the part can hold.
    pub fn set_debug_name(&mut self, name: &str) {
        let name = &name.as_bytes()[..name.len().min(u16::MAX.into())];
        let mut data = ((name.len() as u32) << 16).to_le_bytes().to_vec();
        data.extend_from_slice(name);
        data.push(0);
        data.pad();
        self.set(Part::DEBUG_NAME, data);
    }

    pub fn debug_name(&self) -> Option<String> {
        Reader::new(self.part(Part::DEBUG_NAME)?, "the ILDN part").text(4).ok()
    }

    /// The program's module, and its description with all that the other parts add: the root
    /// signature, subobjects, and the names and layouts of resources.
    pub fn load(&self) -> Result<(Module, Program), Malformed> {
        let module = self.module(Part::PROGRAM)?;
        let program = self.describe(&module)?;
        Ok((module, program))
    }

    /// The description that [`Self::load`] gives with the program's `module`.
    pub fn describe(&self, module: &Module) -> Result<Program, Malformed> {
        let mut program = metadata::read(module)?;
        if let Some(data) = self.part(Part::RUNTIME_DATA) {
            program.subobjects = runtime_data::read_subobjects(data)?;
        }
        if let Some(entry) = program.entries.first_mut().filter(|_| !program.model.is_library()) {
            entry.root_signature = self.part(Part::ROOT_SIGNATURE).map(<[u8]>::to_vec);
        }
        // Validation does not cover STAT, so a program whose STAT is unreadable is still a program.
        if let Ok(reflected) = self.module(Part::REFLECTION).and_then(|module| metadata::read(&module)) {
            for (id, described) in reflected.resources.iter() {
                if let Some(resource) = program.resources[described.properties.class].get_mut(id as usize) {
                    resource.name.clone_from(&described.name);
                    resource.contents.clone_from(&described.contents);
                }
            }
        }
        Ok(program)
    }

    /// Checks a serialised root signature, and that it covers the resources of this container's shader, if it has one.
    pub fn check_root_signature(&self, data: &[u8]) -> Result<(), Malformed> {
        let root_signature = RootSignature::deserialize(data)?;
        if self.part(Part::PROGRAM).is_none() {
            return Ok(());
        }
        let (_, Program { model, resources, .. }) = self.load()?;
        if model.is_library() {
            return Err(Malformed::new("a library has no root signature of its own; declare a subobject"));
        }
        resources
            .iter()
            .try_for_each(|(_, resource)| root_signature.check_resource(model.stage, resource))
            .map_err(Malformed)
    }

    /// The functions of a library, as its RDAT part lists them.
    pub fn functions(&self) -> Result<Vec<RecordedFunction>, Malformed> {
        self.part(Part::RUNTIME_DATA).map_or(Ok(Vec::new()), runtime_data::read_functions)
    }

    /// The parts that follow from the module, and are missing or differ from what it gives.
    pub fn stale_parts(&self, module: &Module, program: &Program) -> Vec<Part> {
        let expected = derived_parts(module, program).into_iter();
        expected.filter(|(part, data)| self.part(*part) != Some(data)).map(|(part, _)| part).collect()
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

    pub fn to_signed_bytes(&self) -> Vec<u8> {
        let mut bytes = self.to_bytes();
        sign(&mut bytes);
        bytes
    }
}

/// The bitcode in the data of a part that holds a module.
pub fn bitcode_of(part: &[u8]) -> Result<&[u8], Malformed> {
    let data = Reader::new(part, "the program's header");
    data.bytes(BITCODE_HEADER.saturating_add(data.offset(16)?), data.offset(20)?)
}

/// A stage and shader model 6.`minor` as one number.
pub fn version_token(stage: crate::Stage, minor: u8) -> u32 {
    (stage as u32) << 16 | u32::from(ShaderModel::MAJOR) << 4 | u32::from(minor)
}

fn read_part(whole: Reader<'_>, start: usize) -> Result<(Part, &[u8]), Malformed> {
    let part = Part(whole.word(start)?.to_le_bytes());
    Ok((part, whole.bytes(start + PART_HEADER_SIZE, whole.offset(start + 4)?)?))
}

fn write_part(bytes: &mut Vec<u8>, part: Part, data: &[u8]) {
    bytes.words([u32::from_le_bytes(part.0), data.len() as u32]);
    bytes.extend_from_slice(data);
}

/// The parts that the validator builds anew and compares.
fn derived_parts(module: &Module, program: &Program) -> Vec<(Part, Vec<u8>)> {
    let mut parts = vec![(Part::FEATURES, program.flags.feature_bits().to_le_bytes().to_vec())];
    match program.sole_entry() {
        Some(entry) => {
            parts.extend(signatures::parts(program, entry));
            parts.push((Part::PIPELINE_STATE, pipeline_state::write(module, program, entry)));
        }
        None => parts.push((Part::RUNTIME_DATA, runtime_data::write(module, program))),
    }
    parts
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
