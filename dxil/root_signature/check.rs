//! The rules that a root signature must obey, on its own and towards a shader.

use std::fmt;

use super::keywords::{self, VISIBLE_TO_ALL};
use super::{Parameter, ParameterKind, Range, RootSignature, StaticSampler};
use crate::Stage;
use crate::program::{Binding, Resource, ResourceClass, ResourceKind};

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
/// A flag that only the runtime's own API can set.
const LOW_TIER_BUFFER_LIMIT: u32 = 0x8000_0000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Item {
    Parameter(usize),
    Sampler(usize),
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Parameter(index) => write!(f, "parameter {index}"),
            Self::Sampler(index) => write!(f, "static sampler {index}"),
        }
    }
}

/// Registers that an item binds.
#[derive(Clone, Copy)]
struct Claim {
    item: Item,
    class: ResourceClass,
    binding: Binding,
    visibility: u32,
    is_root_descriptor: bool,
}

impl Claim {
    fn covers(self, register: u32) -> bool {
        (self.binding.register..=self.binding.last_register()).contains(&register)
    }
}

fn require(holds: bool, problem: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(problem) }
}

impl RootSignature {
    fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for (index, Parameter { visibility, kind }) in self.parameters.iter().enumerate() {
            let is_root_descriptor = matches!(kind, ParameterKind::Descriptor { .. });
            let claim = |class, binding| Claim {
                item: Item::Parameter(index),
                class,
                binding,
                visibility: *visibility,
                is_root_descriptor,
            };
            match *kind {
                ParameterKind::Table(ref ranges) => {
                    claims.extend(ranges.iter().map(|range| claim(range.class, range.binding)))
                }
                ParameterKind::Constants { binding, .. } => claims.push(claim(ResourceClass::ConstantBuffer, binding)),
                ParameterKind::Descriptor { class, binding, .. } => claims.push(claim(class, binding)),
            }
        }
        for (index, &StaticSampler { binding, visibility, .. }) in self.samplers.iter().enumerate() {
            let class = ResourceClass::Sampler;
            claims.push(Claim { item: Item::Sampler(index), class, binding, visibility, is_root_descriptor: false });
        }
        claims
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.flags & !(keywords::ROOT_FLAGS.mask() | LOW_TIER_BUFFER_LIMIT) != 0 {
            return Err(format!("the root signature has unknown flags in {:#x}", self.flags));
        }
        self.check_items().map_err(|(item, problem)| format!("{item} of the root signature {problem}"))
    }

    /// The first item that is wrong, and a phrase that says how.
    pub(super) fn check_items(&self) -> Result<(), (Item, String)> {
        for (index, parameter) in self.parameters.iter().enumerate() {
            check_parameter(parameter).map_err(|problem| (Item::Parameter(index), problem.into()))?;
        }
        for (index, sampler) in self.samplers.iter().enumerate() {
            check_sampler(sampler).map_err(|problem| (Item::Sampler(index), problem.into()))?;
        }
        let claims = self.claims();
        for (index, claim) in claims.iter().enumerate() {
            let space = claim.binding.space;
            if space >= FIRST_RESERVED_SPACE {
                return Err((claim.item, format!("uses space {space}, which is reserved for the system")));
            }
            for earlier in &claims[..index] {
                let visibilities = [earlier.visibility, claim.visibility];
                let meet = visibilities[0] == visibilities[1] || visibilities.contains(&VISIBLE_TO_ALL);
                let register = earlier.binding.register.max(claim.binding.register);
                let same_registers = (earlier.class, earlier.binding.space) == (claim.class, space);
                if meet && same_registers && earlier.covers(register) && claim.covers(register) {
                    let letter = claim.class.register_letter();
                    let other = earlier.item;
                    return Err((
                        claim.item,
                        format!("binds {letter}{register} in space {space}, which {other} also binds"),
                    ));
                }
            }
        }
        Ok(())
    }

    /// Whether `RootFlags` has the flag of this name.
    pub fn has_flag(&self, name: &str) -> bool {
        keywords::ROOT_FLAGS.find(name).is_some_and(|flag| self.flags & flag != 0)
    }

    /// Whether all stages get one and the same descriptor at a register.
    pub fn is_shared(&self, class: ResourceClass, space: u32, register: u32) -> bool {
        let is_there = |claim: &Claim| (claim.class, claim.binding.space) == (class, space) && claim.covers(register);
        self.claims().iter().any(|claim| claim.visibility == VISIBLE_TO_ALL && is_there(claim))
    }

    /// Checks that a shader of `stage` can reach a resource through this root signature.
    pub fn check_resource(&self, stage: Stage, resource: &Resource) -> Result<(), String> {
        let Resource { binding, properties, .. } = *resource;
        let (visibility, denial) = keywords::stage_access(stage);
        let letter = properties.class.register_letter();
        let last = if binding.is_unbounded() { binding.register } else { binding.last_register() };
        let claim = self.claims().into_iter().find(|claim| {
            let is_visible = [visibility, VISIBLE_TO_ALL].contains(&claim.visibility);
            let same_registers = (claim.class, claim.binding.space) == (properties.class, binding.space);
            is_visible && same_registers && claim.covers(binding.register) && claim.covers(last)
        });
        // A root descriptor is only an address, with neither a format nor a counter.
        let is_plain_memory = match properties.kind {
            ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => !properties.has_counter,
            ResourceKind::ConstantBuffer | ResourceKind::AccelerationStructure => true,
            _ => false,
        };
        let problem = match claim {
            _ if self.flags & denial != 0 => {
                format!("is used, but the root signature denies {} shaders access", stage.name())
            }
            None => format!("is not bound for {} shaders by one range of the root signature", stage.name()),
            Some(claim) if claim.is_root_descriptor && !is_plain_memory => {
                "needs a descriptor table: a root descriptor can only be a raw or structured buffer without a counter"
                    .into()
            }
            Some(_) => return Ok(()),
        };
        let name = if resource.name.is_empty() { "the resource".into() } else { format!("`{}`", resource.name) };
        let end = if last == binding.register { String::new() } else { format!(" to {letter}{last}") };
        Err(format!("{name} at {letter}{}{end} in space {} {problem}", binding.register, binding.space))
    }
}

fn check_parameter(parameter: &Parameter) -> Result<(), &'static str> {
    require(keywords::VISIBILITIES.has(parameter.visibility), "has an unknown visibility")?;
    match &parameter.kind {
        ParameterKind::Table(ranges) => check_table(ranges),
        ParameterKind::Constants { .. } => Ok(()),
        ParameterKind::Descriptor { flags, .. } => check_flags(*flags, keywords::DATA_FLAGS.mask()),
    }
}

fn check_flags(flags: u32, known: u32) -> Result<(), &'static str> {
    let contradiction = keywords::DATA_STATIC | keywords::DESCRIPTORS_VOLATILE;
    require(flags & !known == 0, "has unknown flags")?;
    require((flags & keywords::DATA_FLAGS.mask()).count_ones() <= 1, "has more than one DATA_ flag")?;
    require(flags & contradiction != contradiction, "combines DATA_STATIC with DESCRIPTORS_VOLATILE")
}

fn check_table(ranges: &[Range]) -> Result<(), &'static str> {
    const END: u64 = 1 << 32;
    let is_sampler = |range: &Range| range.class == ResourceClass::Sampler;
    let mut next = 0;
    for range in ranges {
        require(is_sampler(range) == is_sampler(&ranges[0]), "mixes samplers with other descriptors in one table")?;
        require(range.binding.count != 0, "has a range of no descriptors")?;
        require(!is_sampler(range) || range.flags & keywords::DATA_FLAGS.mask() == 0, "gives samplers a DATA_ flag")?;
        check_flags(range.flags, keywords::RANGE_FLAGS.mask())?;
        let start = if range.offset == keywords::APPEND { next } else { range.offset.into() };
        require(start < END, "appends a range after an unbounded one; give it an offset")?;
        next = END;
        if !range.binding.is_unbounded() {
            let count = u64::from(range.binding.count);
            next = start + count;
            require(next.max(u64::from(range.binding.register) + count) <= END, "has a range that runs past 2^32")?;
        }
    }
    Ok(())
}

fn check_sampler(sampler: &StaticSampler) -> Result<(), &'static str> {
    let compares = sampler.filter & keywords::REDUCTION_MASK == keywords::COMPARING;
    let has_comparison = sampler.comparison != 0 && keywords::COMPARISONS.has(sampler.comparison);
    require(keywords::VISIBILITIES.has(sampler.visibility), "has an unknown visibility")?;
    require(keywords::FILTERS.has(sampler.filter & !keywords::REDUCTION_MASK), "has an unknown filter")?;
    require(sampler.address.iter().all(|&mode| keywords::ADDRESS_MODES.has(mode)), "has an unknown address mode")?;
    require((-16.0..=15.99).contains(&sampler.mip_lod_bias), "has a mipLODBias outside -16 to 15.99")?;
    require(sampler.max_anisotropy <= 16, "has a maxAnisotropy above 16")?;
    require(!compares || has_comparison, "has a comparison filter but no comparison function")?;
    require(!sampler.min_lod.is_nan() && !sampler.max_lod.is_nan(), "has a level of detail that is not a number")
}
