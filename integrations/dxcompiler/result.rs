//! `IDxcResult`: a status, and the blobs that an operation made.

use hlslc::{Artifact, Options, Output, Status};

use crate::blob::Blob;
use crate::com::{Class, Code, Guid, Interface, Out, Outcome, Unknown, interface};

const OPERATION_RESULT: Guid = Guid::new(0xcedb484a_d4e9_445a_b991_ca21ca157dc2);
const RESULT: Guid = Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659);

/// `DXC_OUT_KIND`
pub mod kind {
    pub const NONE: u32 = 0;
    pub const OBJECT: u32 = 1;
    pub const ERRORS: u32 = 2;
    pub const PDB: u32 = 3;
    pub const SHADER_HASH: u32 = 4;
    pub const DISASSEMBLY: u32 = 5;
    pub const HLSL: u32 = 6;
    pub const TEXT: u32 = 7;
    pub const REFLECTION: u32 = 8;
    pub const ROOT_SIGNATURE: u32 = 9;
}

/// The output that each artifact becomes, and whether it is text. The first that is there is the primary one.
const OUTPUTS: [(Artifact, u32, bool); 9] = [
    (Artifact::Object, kind::OBJECT, false),
    (Artifact::Preprocessed, kind::HLSL, true),
    (Artifact::Dependencies, kind::TEXT, true),
    (Artifact::Messages, kind::ERRORS, true),
    (Artifact::Pdb, kind::PDB, false),
    (Artifact::ShaderHash, kind::SHADER_HASH, false),
    (Artifact::Disassembly, kind::DISASSEMBLY, true),
    (Artifact::Reflection, kind::REFLECTION, false),
    (Artifact::RootSignature, kind::ROOT_SIGNATURE, false),
];

pub struct NamedBlob {
    kind: u32,
    pub blob: Unknown,
    /// The file that it is meant for.
    pub name: Option<String>,
}

pub struct OperationResult {
    pub status: Code,
    /// The primary one first.
    outputs: Vec<NamedBlob>,
}

impl Class for OperationResult {
    const INTERFACES: &[Interface] = &[interface!([OPERATION_RESULT, RESULT] =>
        |this: &Self, out: Out<Code>| out.set(this.status),
        |this: &Self, out: Out<Option<Unknown>>| out.set(this.blob(this.primary_kind())),
        |this: &Self, out: Out<Option<Unknown>>| out.set(this.blob(kind::ERRORS)),
        |this: &Self, kind: u32| u32::from(this.output(kind).is_some()),
        Self::get_output,
        |this: &Self| this.outputs.len() as u32,
        |this: &Self, index: u32| this.outputs.get(index as usize).map_or(kind::NONE, |output| output.kind),
        Self::primary_kind,
    )];
}

impl OperationResult {
    pub fn new(status: Code, kind: u32, blob: Unknown, messages: &str) -> Self {
        let outputs = [(kind, blob), (kind::ERRORS, Blob::utf8(messages))];
        Self { status, outputs: outputs.map(|(kind, blob)| NamedBlob { kind, blob, name: None }).into() }
    }

    /// As in DXC, a failure has an empty object: callers ask for its size without looking at the status.
    pub fn failure(status: Code, messages: &str) -> Self {
        Self::new(status, kind::OBJECT, Blob::binary(&[]), messages)
    }

    /// The result of a compile that was asked for [`Artifact::Messages`].
    pub fn of(options: &Options, output: &Output) -> Self {
        let messages = || String::from_utf8_lossy(output.get(Artifact::Messages).unwrap_or_default());
        match output.status {
            Status::Success => {}
            Status::Rejected => return Self::failure(Code::FAIL, &messages()),
            _ => return Self::failure(Code::INTERNAL_ERROR, &messages()),
        }
        let outputs = OUTPUTS.iter().filter_map(|&(artifact, kind, is_text)| {
            let bytes = output.get(artifact)?;
            let blob = if is_text { Blob::utf8(&String::from_utf8_lossy(bytes)) } else { Blob::binary(bytes) };
            let name = if artifact == Artifact::Pdb { output.pdb_name.as_deref() } else { options.path(artifact) };
            Some(NamedBlob { kind, blob, name: name.map(str::to_owned) })
        });
        Self { status: Code::OK, outputs: outputs.collect() }
    }

    pub fn output(&self, kind: u32) -> Option<&NamedBlob> {
        self.outputs.iter().find(|output| output.kind == kind)
    }

    fn blob(&self, kind: u32) -> Option<Unknown> {
        self.output(kind).map(|output| output.blob.clone())
    }

    fn primary_kind(&self) -> u32 {
        self.outputs.first().map_or(kind::NONE, |output| output.kind)
    }

    fn get_output(
        &self,
        kind: u32,
        id: Option<&Guid>,
        out: Out<Option<Unknown>>,
        name: Out<Option<Unknown>>,
    ) -> Outcome {
        name.set_if_wanted(None);
        let output = self.output(kind).ok_or(Code::INVALID_ARGUMENT);
        out.give(output.and_then(|output| output.blob.cast(id)))?;
        name.set_if_wanted(output?.name.as_deref().map(Blob::wide));
        Ok(())
    }
}
