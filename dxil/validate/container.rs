//! The rules for a container: its parts must be known, and agree with the program in it.

use rustc_hash::FxHashSet;

use super::{Fault, Place, Report, Rule};
use crate::container::{Container, Part, version_token};
use crate::flags::{self, ShaderFlags};
use crate::metadata::{Malformed, tags};
use crate::root_signature::RootSignature;
use crate::{Module, Program};

/// The flags that record an option or an attribute, and so follow from no instruction.
const CHOSEN_FLAGS: ShaderFlags = ShaderFlags::DISABLE_OPTIMIZATIONS
    .union(ShaderFlags::DISABLE_MATH_REFACTORING)
    .union(ShaderFlags::EARLY_DEPTH_STENCIL)
    .union(ShaderFlags::ALL_RESOURCES_BOUND)
    .union(ShaderFlags::LEVEL9_COMPARISON_FILTERING)
    .union(ShaderFlags::RASTERIZER_ORDERED_VIEWS)
    .union(ShaderFlags::NATIVE_LOW_PRECISION);

const HASH_SIZE: usize = 20;
/// The reflection part of shader model 5, which is ignored.
const RDEF: [u8; 4] = *b"RDEF";

/// The rules that a container breaks. The detail of each fault ends with its place, as the caller has no module.
pub fn container(bytes: &[u8]) -> Vec<Fault> {
    let mut report = Report::default();
    if let Err((rule, problem)) = check(bytes, &mut report) {
        report.fail(rule, problem);
    }
    report.faults
}

fn check(bytes: &[u8], report: &mut Report) -> Result<(), (Rule, Malformed)> {
    let container = Container::parse(bytes).map_err(|problem| (Rule::ContentInvalid, problem))?;
    let root_signature = container.part(Part::ROOT_SIGNATURE).map(RootSignature::deserialize).transpose();
    let root_signature = root_signature.map_err(|problem| (Rule::RootSignatureIncompatible, problem))?;
    if container.part(Part::PROGRAM).is_none() {
        report.require_of(root_signature.is_some(), Rule::PartMissing, Part::PROGRAM);
        return Ok(());
    }
    let module = container.module(Part::PROGRAM).map_err(|problem| (Rule::Valid, problem))?;
    let program = container.describe(&module).map_err(|problem| (Rule::WellFormed, problem))?;
    report.faults = super::module(&module, &program);
    if report.faults.iter().all(|fault| fault.rule != Rule::Valid) {
        check_metadata(&module, &program, report);
        check_parts(&container, &module, &program, report);
    }
    if let Some(root_signature) = root_signature {
        for (_, resource) in program.resources.iter() {
            if let Err(problem) = root_signature.check_resource(program.model.stage, resource) {
                report.fail(Rule::RootSignatureIncompatible, problem);
            }
        }
    }
    report.faults.iter_mut().for_each(|fault| name_place(&module, &program, fault));
    Ok(())
}

fn name_place(module: &Module, program: &Program, fault: &mut Fault) {
    let place = match fault.place {
        Place::Program => return,
        Place::Function(id) => format!("in `{}`", module[id].name.escape_debug()),
        Place::Instruction(id, position) => {
            format!("at instruction {} of `{}`", position.0, module[id].name.escape_debug())
        }
        Place::Resource(class, id) => format!("in {class:?} {id} `{}`", program.resources[class][id].name),
    };
    fault.detail = if fault.detail.is_empty() { place } else { format!("{}, {place}", fault.detail) };
}

fn check_metadata(module: &Module, program: &Program, report: &mut Report) {
    for (name, _) in &module.named_metadata {
        report.require_of(tags::IN_PROGRAM.contains(&name.as_str()), Rule::Known, name);
    }
    let version = module.named(tags::VERSION).first().and_then(|&node| module.md_operands(node)).unwrap_or_default();
    let version = version.iter().map(|number| number.and_then(|number| module.md_as_int(number)));
    report.require(version.eq([Some(1), Some(program.model.dxil_minor().into())]), Rule::DxilVersion);
    let differing = (flags::of_module(module, program) ^ program.flags) - CHOSEN_FLAGS;
    report.require_of(differing.is_empty(), Rule::FlagsUsage, format_args!("{differing:?}"));
}

fn check_parts(container: &Container, module: &Module, program: &Program, report: &mut Report) {
    let model = program.model;
    let mut seen = FxHashSet::default();
    for &(part, ref data) in container.parts() {
        let belongs = match part {
            Part::FEATURES | Part::REFLECTION | Part::PRIVATE | Part::DEBUG_NAME | Part(RDEF) => true,
            Part::HASH => data.len() == HASH_SIZE,
            Part::RUNTIME_DATA | Part::COMPILER_VERSION => model.is_library(),
            Part::PROGRAM | Part::DEBUG_PROGRAM => {
                let token = version_token(model.stage, model.minor).to_le_bytes();
                report.require_of(data.starts_with(&token), Rule::ProgramVersion, part);
                true
            }
            Part::INPUT_SIGNATURE
            | Part::OUTPUT_SIGNATURE
            | Part::PATCH_SIGNATURE
            | Part::PIPELINE_STATE
            | Part::ROOT_SIGNATURE => !model.is_library(),
            _ => false,
        };
        report.require_of(seen.insert(part), Rule::PartRepeated, part);
        report.require_of(belongs, Rule::PartInvalid, part);
    }
    // The parts of a program that breaks a rule cannot always be worked out.
    if report.faults.is_empty() {
        for part in container.stale_parts(module, program) {
            report.fail(if seen.contains(&part) { Rule::PartMatches } else { Rule::PartMissing }, part);
        }
    }
}
