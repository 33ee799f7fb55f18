//! The RDAT part: a library's functions, resources and subobjects as tables of records.
//!
//! The validator compares it byte for byte, so strings and arrays are added in its order.

mod builder;
mod nodes;
mod read;

pub use read::RecordedFunction;
pub(crate) use read::{read_functions, read_subobjects};

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::version_token;
use crate::analysis::{callees, globals_used, group_shared_size, spread_to_callers};
use crate::ir::{FunctionId, GlobalId, Linkage};
use crate::program::{Entry, Resource, ResourceClass, StageProperties, Subobject, SubobjectKind, WaveSize};
use crate::{Module, Program, Stage, flags};
use builder::Builder;

/// The sections of the part, by the numbers in their headers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Strings = 1,
    Arrays,
    Resources,
    Functions,
    Bytes,
    Subobjects,
    NodeIds,
    PortAttributes,
    NodeAttributes,
    Ports,
    Nodes,
}

/// A reference to nothing.
const NULL: u32 = u32::MAX;

/// The plain name of a function whose name may be mangled.
pub fn demangled(name: &str) -> &str {
    name.strip_prefix("\u{1}?").and_then(|rest| rest.split('@').next()).unwrap_or(name)
}

pub(super) fn write(module: &Module, program: &Program) -> Vec<u8> {
    let mut builder = Builder::new(program.validator.at_least(7));
    for (id, resource) in program.resources.iter() {
        add_resource(&mut builder, id, resource);
    }
    add_functions(&mut builder, module, program);
    if program.validator.at_least(4) {
        program.subobjects.iter().for_each(|subobject| add_subobject(&mut builder, subobject));
    }
    builder.finish()
}

fn add_resource(builder: &mut Builder, id: u32, resource: &Resource) {
    let Resource { binding, properties, atomic64, .. } = *resource;
    let is_dynamic = false;
    let traits = [
        properties.globally_coherent,
        properties.has_counter,
        properties.rasterizer_ordered,
        is_dynamic,
        atomic64,
        properties.reorder_coherent,
    ];
    let is_uav = properties.class == ResourceClass::Uav;
    let flags = traits.iter().rev().fold(0, |flags, &is_set| flags << 1 | u32::from(is_set && is_uav));
    let name = builder.string(&resource.name);
    let class = properties.class as u32;
    let kind = properties.kind as u32;
    builder.record(
        Section::Resources,
        &[class, kind, id, binding.space, binding.register, binding.last_register(), name, flags],
    );
}

fn add_functions(builder: &mut Builder, module: &Module, program: &Program) {
    let is_imported = |&id: &FunctionId| {
        let function = &module[id];
        function.is_declaration() && function.linkage == Linkage::External && !function.is_built_in()
    };
    let imports: Vec<BTreeSet<FunctionId>> =
        module.functions.iter().map(|function| callees(function).filter(is_imported).collect()).collect();
    for &import in imports.iter().flatten().collect::<BTreeSet<_>>() {
        builder.string(&module[import].name);
    }
    let own_globals: Vec<BTreeSet<GlobalId>> =
        module.functions.iter().map(|function| globals_used(module, function).into_iter().collect()).collect();
    let mut reached_globals = own_globals.clone();
    spread_to_callers(module, &mut reached_globals, |caller, callee| {
        let before = caller.len();
        caller.extend(callee);
        caller.len() != before
    });
    let requirements = flags::of_functions(module, program);
    let entries = program.entries_by_function();
    let mut resource_rows = FxHashMap::<&str, Vec<u32>>::default();
    for (row, (_, resource)) in (0..).zip(program.resources.iter()) {
        if let Some(global) = &resource.global {
            resource_rows.entry(global).or_default().push(row);
        }
    }

    for (id, function) in module.definitions() {
        let mut record = vec![builder.string(&function.name), builder.string(demangled(&function.name))];
        let rows = own_globals[id.index()].iter().filter_map(|&global| resource_rows.get(module[global].name.as_str()));
        let resources = Vec::from_iter(rows.flatten().copied().collect::<BTreeSet<u32>>());
        let imports: Vec<u32> =
            imports[id.index()].iter().map(|&import| builder.string(&module[import].name)).collect();
        record.extend([resources, imports].map(|array| if array.is_empty() { NULL } else { builder.array(&array) }));

        let entry = entries.get(function.name.as_str()).copied();
        let stage = entry.map_or(Stage::Library, Entry::stage);
        let (payload, attributes) = entry.map(|entry| entry.properties.ray_sizes()).unwrap_or_default();
        let needs = requirements[id.index()];
        let features = needs.flags.feature_bits();
        record.extend([stage as u32, payload.unwrap_or(0), attributes.unwrap_or(0)]);
        record.extend([
            features as u32,
            (features >> 32) as u32,
            needs.stages.bits(),
            version_token(stage, needs.minor),
        ]);
        if program.validator.at_least(8) {
            let shared_size = group_shared_size(module, reached_globals[id.index()].iter().copied());
            record.extend(entry.map_or([0, NULL], |entry| stage_details(builder, &entry.properties, shared_size)));
        }
        builder.record(Section::Functions, &record);
    }
}

/// The wave sizes and flags of an entry, and the record of its stage.
fn stage_details(builder: &mut Builder, properties: &StageProperties, shared_size: u32) -> [u32; 2] {
    let lanes = properties.wave_size().map(WaveSize::range).map_or(0, |[min, max]| min & 0xff | (max & 0xff) << 8);
    match properties {
        StageProperties::Node(node) => {
            [lanes | u32::from(node.is_program_entry) << 16, nodes::add(builder, node, shared_size)]
        }
        _ => [lanes, NULL],
    }
}

fn add_subobject(builder: &mut Builder, subobject: &Subobject) {
    let name = builder.string(&subobject.name);
    let [a, b, c, d] = match &subobject.kind {
        &SubobjectKind::StateObjectConfig { flags } => [flags, 0, 0, 0],
        SubobjectKind::RootSignature { serialized, .. } => [builder.bytes(serialized), serialized.len() as u32, 0, 0],
        SubobjectKind::Association { subobject, exports } => {
            let subobject = builder.string(subobject);
            let exports: Vec<u32> = exports.iter().map(|export| builder.string(export)).collect();
            [subobject, builder.array(&exports), 0, 0]
        }
        &SubobjectKind::ShaderConfig { max_payload_size, max_attribute_size } => {
            [max_payload_size, max_attribute_size, 0, 0]
        }
        &SubobjectKind::PipelineConfig { max_recursion_depth, flags } => {
            [max_recursion_depth, flags.unwrap_or(0), 0, 0]
        }
        SubobjectKind::HitGroup { kind, any_hit, closest_hit, intersection } => {
            [*kind as u32, builder.string(any_hit), builder.string(closest_hit), builder.string(intersection)]
        }
    };
    builder.record(Section::Subobjects, &[subobject.kind.code() as u32, name, a, b, c, d]);
}
