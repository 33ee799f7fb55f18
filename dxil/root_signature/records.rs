//! Root signatures as LLVM's DirectX target writes them in metadata: a list of named records of numbers.

use super::{Parameter, ParameterKind, Range, RootSignature, StaticSampler, Version, single};
use crate::program::{Binding, ResourceClass};

/// One metadata node, such as `!{!"RootCBV", i32 0, i32 1, i32 2, i32 4}`.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Its first operand.
    pub name: String,
    /// A float is given by its bits.
    pub numbers: Vec<u32>,
    /// The ranges of a descriptor table.
    pub ranges: Vec<Record>,
}

impl Record {
    fn malformed(&self) -> String {
        format!("the root signature has an unknown or malformed `{}`", self.name)
    }

    fn parameter(&self) -> Result<Parameter, String> {
        let descriptor = self.name.strip_prefix("Root").and_then(ResourceClass::of_clause);
        let kind = match (self.name.as_str(), descriptor, &self.numbers[..]) {
            ("DescriptorTable", _, [_]) => {
                ParameterKind::Table(self.ranges.iter().map(Self::range).collect::<Result<_, _>>()?)
            }
            ("RootConstants", _, &[_, register, space, count]) => {
                ParameterKind::Constants { binding: single(register, space), count }
            }
            (_, Some(class), &[_, register, space, flags]) if class != ResourceClass::Sampler => {
                ParameterKind::Descriptor { class, binding: single(register, space), flags }
            }
            _ => return Err(self.malformed()),
        };
        Ok(Parameter { visibility: self.numbers[0], kind })
    }

    fn range(&self) -> Result<Range, String> {
        match (ResourceClass::of_clause(&self.name), &self.numbers[..]) {
            (Some(class), &[count, register, space, offset, flags]) => {
                Ok(Range { class, binding: Binding { space, register, count }, flags, offset })
            }
            _ => Err(self.malformed()),
        }
    }

    fn sampler(&self) -> Result<StaticSampler, String> {
        // The flags at the end belong to version 1.2.
        let Some((numbers, [] | [0])) = self.numbers.split_first_chunk() else { return Err(self.malformed()) };
        let [filter, u, v, w, bias, max_anisotropy, comparison, border_color, min, max, register, space, visibility] =
            *numbers;
        Ok(StaticSampler {
            filter,
            address: [u, v, w],
            mip_lod_bias: f32::from_bits(bias),
            max_anisotropy,
            comparison,
            border_color,
            min_lod: f32::from_bits(min),
            max_lod: f32::from_bits(max),
            binding: single(register, space),
            visibility,
        })
    }
}

impl RootSignature {
    /// Reads and checks the records. The error is a message for the user.
    pub fn from_records(version: Version, records: &[Record]) -> Result<Self, String> {
        let mut signature = Self { version, ..Self::default() };
        for record in records {
            match (record.name.as_str(), &record.numbers[..]) {
                ("RootFlags", &[flags]) => signature.flags = flags,
                ("StaticSampler", _) => signature.samplers.push(record.sampler()?),
                _ => signature.parameters.push(record.parameter()?),
            }
        }
        signature.check().map(|()| signature)
    }
}
