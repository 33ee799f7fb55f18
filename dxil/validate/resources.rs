//! The rules for the declarations of resources.

use super::{Place, Report, Rule};
use crate::program::{ComponentType, Resource, ResourceClass, ResourceKind, ResourceProperties};
use crate::{Program, Stage};

const MAX_TEXEL_BITS: u32 = 128;

pub(super) fn check(program: &Program, report: &mut Report) {
    for &class in ResourceClass::ALL {
        let resources = &program.resources[class];
        for (id, resource) in resources.iter().enumerate() {
            report.place = Place::Resource(class, id);
            check_properties(program, resource.properties, report);
        }
        check_registers(class, resources, report);
    }
}

fn check_registers(class: ResourceClass, resources: &[Resource], report: &mut Report) {
    let mut bound: Vec<_> = resources.iter().enumerate().filter(|(_, it)| it.binding.is_assigned()).collect();
    bound.sort_by_key(|(_, resource)| (resource.binding.space, resource.binding.register));
    for pair in bound.windows(2) {
        let first = pair[0].1.binding;
        let id = pair[1].0;
        let second = pair[1].1.binding;
        if first.space == second.space && first.last_register() >= second.register {
            report.place = Place::Resource(class, id);
            let letter = class.register_letter();
            report.fail(
                Rule::ResourceRangeOverlap,
                format_args!("{letter}{} in space {}", second.register, second.space),
            );
        }
    }
}

fn check_properties(program: &Program, properties: ResourceProperties, report: &mut Report) {
    use ResourceKind::*;
    let ResourceProperties { class, kind, size, .. } = properties;
    let is_view = matches!(class, ResourceClass::Srv | ResourceClass::Uav);
    report.require(!is_view || !matches!(kind, ConstantBuffer | Sampler), Rule::InvalidResourceKind);
    report.require(properties.sample_count == 0 || kind.is_multisampled(), Rule::SampleCountOnlyOn2DMS);
    report.require(!properties.reorder_coherent || program.model.at_least(9), Rule::ReorderCoherentRequiresSM69);
    if class == ResourceClass::ConstantBuffer {
        report.limit(size.into(), ResourceProperties::MAX_CONSTANT_BUFFER_SIZE.into(), Rule::CBufferSize);
    }
    if class == ResourceClass::Uav {
        let is_ordered_allowed = matches!(program.model.stage, Stage::Pixel | Stage::Library);
        let is_coherent = properties.globally_coherent || properties.reorder_coherent;
        report.require(!properties.rasterizer_ordered || is_ordered_allowed, Rule::ROVOnlyInPS);
        report.require(!matches!(kind, TextureCube | TextureCubeArray), Rule::InvalidTextureKindOnUAV);
        report.require(!properties.has_counter || kind == StructuredBuffer, Rule::CounterOnlyOnStructBuf);
        report.require(!properties.has_counter || !is_coherent, Rule::CoherenceNotOnAppendConsume);
    }
    if kind == StructuredBuffer {
        report.require(size.is_multiple_of(4) || program.options.native_16bit, Rule::StructBufAlignment);
        report.limit(size.into(), ResourceProperties::MAX_STRIDE.into(), Rule::StructBufAlignmentOutOfBound);
    }
    if kind.is_typed() {
        use ComponentType::*;
        let component = properties.component;
        let is_format = matches!(component, I16 | U16 | I32 | U32 | I64 | U64 | F16 | F32 | F64 | SnormF32 | UnormF32);
        report.require(is_format, Rule::InvalidResourceCompType);
        report.require(component.bits() * u32::from(properties.component_count) <= MAX_TEXEL_BITS, Rule::TextureType);
    }
}
