//! The serialised form of a root signature, which the RTS0 part and `CreateRootSignature` take.

use super::{Parameter, ParameterKind, Range, RootSignature, StaticSampler, Version, single};
use crate::container::{Reader, Words};
use crate::metadata::Malformed;
use crate::program::{Binding, ResourceClass};

const HEADER_SIZE: usize = 24;
const PARAMETER_SIZE: usize = 12;
const SAMPLER_WORDS: usize = 13;

const TABLE: u32 = 0;
const CONSTANTS: u32 = 1;
const DESCRIPTORS: [(u32, ResourceClass); 3] =
    [(2, ResourceClass::ConstantBuffer), (3, ResourceClass::Srv), (4, ResourceClass::Uav)];

impl RootSignature {
    /// The bytes of an RTS0 part, in the format of its version.
    pub fn serialize(&self) -> Vec<u8> {
        let versioned = |flags: u32| (self.version != Version::V1_0).then_some(flags);
        let start = HEADER_SIZE + PARAMETER_SIZE * self.parameters.len();
        let mut parameters = Vec::new();
        let mut payloads = Vec::new();
        for parameter in &self.parameters {
            let offset = (start + payloads.len()) as u32;
            let code = match parameter.kind {
                ParameterKind::Table(ref ranges) => {
                    payloads.words([ranges.len() as u32, offset + 8]);
                    for &Range { class, binding, flags, offset } in ranges {
                        payloads.words([class as u32, binding.count, binding.register, binding.space]);
                        payloads.words(versioned(flags).into_iter().chain([offset]));
                    }
                    TABLE
                }
                ParameterKind::Constants { binding, count } => {
                    payloads.words([binding.register, binding.space, count]);
                    CONSTANTS
                }
                ParameterKind::Descriptor { class, binding, flags } => {
                    payloads.words([binding.register, binding.space].into_iter().chain(versioned(flags)));
                    DESCRIPTORS.iter().find(|(_, other)| *other == class).map_or(TABLE, |&(code, _)| code)
                }
            };
            parameters.words([code, parameter.visibility, offset]);
        }

        let mut bytes = Vec::new();
        bytes.words([self.version as u32, self.parameters.len() as u32, HEADER_SIZE as u32]);
        bytes.words([self.samplers.len() as u32, (start + payloads.len()) as u32, self.flags]);
        bytes.extend(parameters.into_iter().chain(payloads));
        for sampler in &self.samplers {
            bytes.words([sampler.filter].into_iter().chain(sampler.address));
            bytes.words([
                sampler.mip_lod_bias.to_bits(),
                sampler.max_anisotropy,
                sampler.comparison,
                sampler.border_color,
            ]);
            bytes.words([sampler.min_lod.to_bits(), sampler.max_lod.to_bits()]);
            bytes.words([sampler.binding.register, sampler.binding.space, sampler.visibility]);
        }
        bytes
    }

    /// Reads a root signature and checks that it is sound.
    pub fn deserialize(bytes: &[u8]) -> Result<Self, Malformed> {
        let data = Reader::new(bytes, "the root signature");
        let [version, parameter_count, parameters, sampler_count, samplers, flags] = data.words(0)?;
        let version = Version::from_code(version).ok_or_else(|| unknown("version", version))?;
        let records =
            |start: u32, count: u32, size: usize| (0..count as usize).map(move |index| start as usize + index * size);
        let mut unread = bytes.len();
        let parameters = records(parameters, parameter_count, PARAMETER_SIZE)
            .map(|at| read_parameter(data, at, version, &mut unread));
        let samplers = records(samplers, sampler_count, 4 * SAMPLER_WORDS).map(|at| data.words(at).map(read_sampler));
        let signature = Self {
            version,
            flags,
            parameters: parameters.collect::<Result<_, _>>()?,
            samplers: samplers.collect::<Result<_, _>>()?,
        };
        signature.check().map_err(Malformed)?;
        Ok(signature)
    }
}

fn unknown(what: &str, code: u32) -> Malformed {
    Malformed(format!("the root signature has the unknown {what} {code}"))
}

/// `unread` is how many bytes tables may still claim, so that tables which share ranges cannot multiply them.
fn read_parameter(data: Reader, at: usize, version: Version, unread: &mut usize) -> Result<Parameter, Malformed> {
    let [code, visibility, payload] = data.words(at)?;
    let payload = payload as usize;
    let flags_at = |at| if version == Version::V1_0 { Ok(0) } else { data.word(at) };
    let [first, second] = data.words(payload)?;
    let kind = match code {
        TABLE => {
            let size = if version == Version::V1_0 { 20 } else { 24 };
            let claimed = unread.checked_sub((first as usize).saturating_mul(size));
            *unread = claimed.ok_or_else(|| Malformed::new("the root signature has more ranges than fit in it"))?;
            let range = |at: usize| {
                let [class, count, register, space] = data.words(at)?;
                let class = ResourceClass::from_code(class).ok_or_else(|| unknown("range type", class))?;
                let binding = Binding { space, register, count };
                Ok(Range { class, binding, flags: flags_at(at + 16)?, offset: data.word(at + size - 4)? })
            };
            ParameterKind::Table(
                (0..first as usize).map(|index| range(second as usize + index * size)).collect::<Result<_, _>>()?,
            )
        }
        CONSTANTS => ParameterKind::Constants { binding: single(first, second), count: data.word(payload + 8)? },
        _ => {
            let (_, class) = DESCRIPTORS
                .into_iter()
                .find(|&(other, _)| other == code)
                .ok_or_else(|| unknown("parameter type", code))?;
            ParameterKind::Descriptor { class, binding: single(first, second), flags: flags_at(payload + 8)? }
        }
    };
    Ok(Parameter { visibility, kind })
}

fn read_sampler(words: [u32; SAMPLER_WORDS]) -> StaticSampler {
    let [filter, u, v, w, bias, max_anisotropy, comparison, border_color, min, max, register, space, visibility] =
        words;
    StaticSampler {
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
    }
}
