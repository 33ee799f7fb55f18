//! Root signatures: their text language, their serialised form, and their rules.

mod binary;
mod check;
mod keywords;
mod parse;
mod records;

pub use records::Record;

use crate::program::{Binding, ResourceClass, coded_enum};

coded_enum! {
    /// The format of a serialised root signature.
    #[derive(Default)]
    pub enum Version {
        /// All descriptors and data are volatile.
        V1_0 = 1,
        /// Adds the flags that say which are static.
        #[default]
        V1_1,
    }
}

/// What a root signature is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A whole pipeline.
    Global,
    /// The records of a ray-tracing shader table.
    Local,
    /// Whichever its flags say.
    Any,
}

/// A mistake in the text of a root signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// In bytes, from the start of the text.
    pub offset: usize,
    /// For the user, without a location.
    pub message: String,
}

/// Turns the text of a root signature into the bytes of an RTS0 part.
pub fn compile(text: &str, version: Version, scope: Scope) -> Result<Vec<u8>, Error> {
    Ok(parse::parse(text, version, scope)?.serialize())
}

/// How a pipeline's registers are filled: its root parameters, static samplers and flags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RootSignature {
    version: Version,
    flags: u32,
    parameters: Vec<Parameter>,
    samplers: Vec<StaticSampler>,
}

#[derive(Clone, Debug, PartialEq)]
struct Parameter {
    visibility: u32,
    kind: ParameterKind,
}

#[derive(Clone, Debug, PartialEq)]
enum ParameterKind {
    Table(Vec<Range>),
    Constants { binding: Binding, count: u32 },
    Descriptor { class: ResourceClass, binding: Binding, flags: u32 },
}

/// A run of descriptors in a table.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Range {
    class: ResourceClass,
    binding: Binding,
    flags: u32,
    /// The position in the table, or [`keywords::APPEND`].
    offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct StaticSampler {
    filter: u32,
    address: [u32; 3],
    mip_lod_bias: f32,
    max_anisotropy: u32,
    comparison: u32,
    border_color: u32,
    min_lod: f32,
    max_lod: f32,
    binding: Binding,
    visibility: u32,
}

impl ResourceClass {
    /// The class that a clause such as `SRV` binds, in any letter case.
    fn of_clause(name: &str) -> Option<Self> {
        let position = ["SRV", "UAV", "CBV", "Sampler"].iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self::ALL[position])
    }
}

fn single(register: u32, space: u32) -> Binding {
    Binding { space, register, count: 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL: &str = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | deny_hull_shader_root_access), \
        CBV(b1, space = 2, flags = DATA_STATIC), RootConstants(num32BitConstants=3, b0), \
        DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u4, offset = 7), visibility = SHADER_VISIBILITY_PIXEL), \
        StaticSampler(s2, filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, maxLOD = 1.5e1f, mipLODBias = -2)";

    fn failure(text: &str) -> (usize, String) {
        let error = compile(text, Version::V1_1, Scope::Global).unwrap_err();
        (error.offset, error.message)
    }

    #[test]
    fn serialises_to_the_runtime_format() {
        let bytes = compile("UAV(u3, space=1)", Version::V1_0, Scope::Local).unwrap();
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        assert_eq!(words, [1, 1, 24, 0, 44, 0x80, 4, 0, 36, 3, 1]);
    }

    #[test]
    fn the_binary_form_reads_back_and_never_panics_when_cut() {
        let parsed = parse::parse(FULL, Version::V1_1, Scope::Global).unwrap();
        assert_eq!((parsed.flags, parsed.samplers[0].filter, parsed.samplers[0].max_lod), (5, 0x94, 15.0));
        let bytes = parsed.serialize();
        assert_eq!(RootSignature::deserialize(&bytes), Ok(parsed));
        assert!((0..bytes.len()).all(|length| RootSignature::deserialize(&bytes[..length]).is_err()));
    }

    #[test]
    fn mistakes_are_located() {
        assert_eq!(failure("CBV(t0)"), (4, "CBV takes a register like b0, not `t0`".into()));
        assert_eq!(failure("SRV(t0, space=1, space=2)"), (17, "`space` is given twice".into()));
        let overlap = "parameter 1 binds t2 in space 0, which parameter 0 also binds";
        assert_eq!(failure("DescriptorTable(SRV(t0, numDescriptors=3)), SRV(t2)"), (44, overlap.into()));
    }
}
