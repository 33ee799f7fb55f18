//! What a compile gives back.

use serde::{Deserialize, Serialize};

use super::Message;
use super::record::Record;

/// One kind of thing that a compile can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Artifact {
    /// The container that Direct3D loads (`-Fo`). Always made.
    Object,
    /// The container as a C array (`-Fh`).
    Header,
    /// The program as text (`-Fc`).
    Disassembly,
    /// The debug information of `-Zi` or `-Zs` (`-Fd`).
    Pdb,
    /// The parts that hold the reflection data (`-Fre`).
    Reflection,
    /// The reflection data as JSON (`--reflect-json`).
    ReflectionJson,
    /// A container of the root signature, if there is one (`-Frs`).
    RootSignature,
    /// A word of flags and a 16-byte digest (`-Fsh`).
    ShaderHash,
    /// The container's private data (`-getprivate`).
    PrivateData,
    /// The source after preprocessing (`-P`, `-Fi`).
    Preprocessed,
    /// A Make rule that lists the files that were read (`-M`, `-MF`).
    Dependencies,
    /// The optimised LLVM IR (`--emit=llvm-ir`).
    LlvmIr,
    /// The errors and warnings as text, in the format that the options choose (`-Fe`).
    Messages,
    /// What `-H`, `--print-after`, `--time-passes` and `--stats` ask for.
    Report,
}

/// How a compile ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// There were no errors.
    #[default]
    Success,
    /// The program is wrong, or exceeds a limit.
    Rejected,
    /// The compiler is wrong.
    InternalError,
}

/// The result of a compile.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// How it ended.
    pub status: Status,
    /// The errors and warnings.
    pub messages: Vec<Message>,
    /// The files that were read, the source first. A change to any calls for another compile.
    pub dependencies: Vec<String>,
    /// The paths at which a file was looked for in vain. One that appears there calls for another compile too.
    pub absent: Vec<String>,
    /// The name by which the container refers to its PDB.
    pub pdb_name: Option<String>,
    pub(crate) artifacts: Vec<(Artifact, Vec<u8>)>,
    pub(crate) record: Record,
}

impl Output {
    /// The bytes of an artifact, if it was asked for and could be made.
    pub fn get(&self, artifact: Artifact) -> Option<&[u8]> {
        self.artifacts.iter().find(|(made, _)| *made == artifact).map(|(_, bytes)| bytes.as_slice())
    }

    /// The container, if the compile succeeded.
    pub fn object(&self) -> Option<&[u8]> {
        self.get(Artifact::Object)
    }

    pub(crate) fn add(&mut self, artifact: Artifact, bytes: impl Into<Vec<u8>>) {
        self.artifacts.push((artifact, bytes.into()));
    }

    /// Appends to the [`Artifact::Report`].
    pub(crate) fn report(&mut self, text: &str) {
        match self.artifacts.iter_mut().find(|(made, _)| *made == Artifact::Report) {
            Some((_, report)) => report.extend_from_slice(text.as_bytes()),
            None if text.is_empty() => {}
            None => self.add(Artifact::Report, text),
        }
    }
}
