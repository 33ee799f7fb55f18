//! Puts a program into the parts of a container, and takes it out again.

use md5::{Digest, Md5};

use super::{Container, Part, Reader, RecordedFunction, Words, pipeline_state, runtime_data, signatures, write_part};
use crate::metadata::{self, Malformed};
use crate::root_signature::RootSignature;
use crate::{Module, Program, ShaderModel, Stage, bitcode};

/// Where the bitcode's own header starts in a program part, and the size of that header.
const BITCODE_HEADER: usize = 8;
const BITCODE_HEADER_SIZE: u32 = 16;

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

    /// The file name under which debuggers look for the PDB.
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
    pub(crate) fn stale_parts(&self, module: &Module, program: &Program) -> Vec<Part> {
        let expected = derived_parts(module, program).into_iter();
        expected.filter(|(part, data)| self.part(*part) != Some(data)).map(|(part, _)| part).collect()
    }
}

/// The bitcode in the data of a part that holds a module.
pub fn bitcode_of(part: &[u8]) -> Result<&[u8], Malformed> {
    let data = Reader::new(part, "the program's header");
    data.bytes(BITCODE_HEADER.saturating_add(data.offset(16)?), data.offset(20)?)
}

/// A stage and shader model 6.`minor` as one number.
pub fn version_token(stage: Stage, minor: u8) -> u32 {
    (stage as u32) << 16 | u32::from(ShaderModel::MAJOR) << 4 | u32::from(minor)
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
