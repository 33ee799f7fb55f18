//! `IDxcResult`: a status, and the blobs that an operation made.

use std::collections::BTreeMap;

use hlslc::{Artifact, Options, Output, Status};

use crate::blob::Blob;
use crate::com::{Class, Code, Guid, Interface, Out, Outcome, Unknown, interface};
use crate::job::has_option;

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
    pub const REMARKS: u32 = 11;
}

/// The output that each artifact becomes, and whether it is text.
const OUTPUTS: [(Artifact, u32, bool); 10] = [
    (Artifact::Object, kind::OBJECT, false),
    (Artifact::Messages, kind::ERRORS, true),
    (Artifact::Pdb, kind::PDB, false),
    (Artifact::ShaderHash, kind::SHADER_HASH, false),
    (Artifact::Disassembly, kind::DISASSEMBLY, true),
    (Artifact::Preprocessed, kind::HLSL, true),
    (Artifact::Dependencies, kind::TEXT, true),
    (Artifact::Reflection, kind::REFLECTION, false),
    (Artifact::RootSignature, kind::ROOT_SIGNATURE, false),
    (Artifact::Report, kind::REMARKS, true),
];

/// Both interfaces of a result are at one address, so a method that takes an ID need only check it.
pub fn check_id(id: Option<&Guid>) -> Outcome {
    if matches!(id, Some(&(OPERATION_RESULT | RESULT))) { Ok(()) } else { Err(Code::INVALID_ARGUMENT) }
}

pub struct NamedBlob {
    pub blob: Unknown,
    /// The file that it is meant for.
    pub name: Option<String>,
}

pub struct OperationResult {
    pub status: Code,
    /// The kind that `GetResult` gives.
    primary: u32,
    outputs: BTreeMap<u32, NamedBlob>,
}

impl Class for OperationResult {
    const INTERFACES: &[Interface] = &[interface!([OPERATION_RESULT, RESULT] =>
        |this: &Self, out: Out<Code>| out.set(this.status),
        |this: &Self, out: Out<Option<Unknown>>| out.set(this.blob(this.primary)),
        |this: &Self, out: Out<Option<Unknown>>| out.set(this.blob(kind::ERRORS)),
        |this: &Self, kind: u32| u32::from(this.output(kind).is_some()),
        Self::get_output,
        |this: &Self| this.outputs.len() as u32,
        |this: &Self, index: u32| this.outputs.keys().nth(index as usize).copied().unwrap_or(kind::NONE),
        |this: &Self| this.primary,
    )];
}

impl OperationResult {
    pub fn new(status: Code, primary: u32, blob: Unknown, messages: &str) -> Self {
        let mut result = Self { primary, ..Self::refusal(status, messages) };
        result.outputs.insert(primary, NamedBlob { blob, name: None });
        result
    }

    /// The result of an operation that never began, which has nothing but its messages.
    pub fn refusal(status: Code, messages: &str) -> Self {
        let errors = NamedBlob { blob: Blob::utf8(messages), name: None };
        Self { status, primary: kind::NONE, outputs: [(kind::ERRORS, errors)].into() }
    }

    /// As in DXC, a failure has an empty object: callers ask for its size without looking at the status.
    pub fn failure(status: Code, messages: &str) -> Self {
        Self::new(status, kind::OBJECT, Blob::binary(&[]), messages)
    }

    /// The result of a compile that was asked for [`Artifact::Messages`].
    pub fn of(options: &Options, output: &Output) -> Self {
        let status = match output.status {
            Status::Success => Code::OK,
            Status::Rejected => Code::FAIL,
            _ => Code::INTERNAL_ERROR,
        };
        let primary = [("P", kind::HLSL), ("M", kind::TEXT)].into_iter().find(|(name, _)| has_option(options, name));
        let primary = primary.map_or(kind::OBJECT, |(_, kind)| kind);
        let text_blob = if options.wants_wide_text() { Blob::wide } else { Blob::utf8 };
        let outputs = OUTPUTS.iter().filter_map(|&(artifact, kind, is_text)| {
            let is_always_there = kind == primary || kind == kind::REMARKS;
            let bytes = output.get(artifact).or(is_always_there.then_some(&[]))?;
            let blob = if is_text { text_blob(&String::from_utf8_lossy(bytes)) } else { Blob::binary(bytes) };
            let name = if artifact == Artifact::Pdb { output.pdb_name.as_deref() } else { options.path(artifact) };
            Some((kind, NamedBlob { blob, name: name.map(str::to_owned) }))
        });
        Self { status, primary, outputs: outputs.collect() }
    }

    pub fn without(mut self, kind: u32) -> Self {
        self.outputs.remove(&kind);
        self
    }

    pub fn output(&self, kind: u32) -> Option<&NamedBlob> {
        self.outputs.get(&kind)
    }

    fn blob(&self, kind: u32) -> Option<Unknown> {
        self.output(kind).map(|output| output.blob.clone())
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
