//! The PSV0 part, from which the runtime checks a pipeline without reading bitcode.

use super::Words;
use super::signatures::component_code;
use crate::analysis::group_shared_size;
use crate::flags::ShaderFlags;
use crate::ir::GlobalId;
use crate::program::{
    Entry, Resource, ResourceClass, ResourceKind, SemanticKind, SignatureElement, StageProperties, rows_used,
};
use crate::signature::stream_count;
use crate::{Module, Program, Stage};

pub(super) fn write(module: &Module, program: &Program, entry: &Entry) -> Vec<u8> {
    let validator = program.validator;
    let mut tables = Tables { strings: vec![0], indices: Vec::new() };
    let elements = entry.signatures.all().into_iter().flatten();
    let elements: Vec<[u32; 4]> = elements.map(|element| tables.element(element, program)).collect();

    let mut info = Vec::new();
    info.words(stage_info(module, entry));
    info.words(entry.lane_range());
    if validator.at_least(1) {
        info.extend(signature_info(program, entry));
    }
    if validator.at_least(6) {
        info.words(entry.properties.threads().unwrap_or_default());
    }
    if validator.at_least(8) {
        info.words([tables.string(&entry.name)]);
    }
    if validator.at_least(10) {
        info.words([group_shared_size(module, (0..module.globals.len()).map(GlobalId::new))]);
    }

    let mut part = Vec::new();
    part.words([info.len() as u32]);
    part.extend(info);
    part.words([program.resources.iter().count() as u32]);
    if !program.resources.is_empty() {
        let words = if validator.at_least(6) { 6 } else { 4 };
        part.words([words as u32 * 4]);
        part.words(program.resources.iter().flat_map(|(_, resource)| binding(resource).into_iter().take(words)));
    }
    if validator.at_least(1) {
        tables.strings.pad();
        part.words([tables.strings.len() as u32]);
        part.extend(tables.strings);
        part.words([tables.indices.len() as u32].into_iter().chain(tables.indices));
        if !elements.is_empty() {
            part.words([16].into_iter().chain(elements.into_iter().flatten()));
        }
        part.words(dependencies(program, entry));
    }
    part
}

fn stage_info(module: &Module, entry: &Entry) -> [u32; 4] {
    let position = entry.writes_position().into();
    match &entry.properties {
        StageProperties::Vertex => [position, 0, 0, 0],
        StageProperties::Hull(hull) => {
            [hull.input_control_points, hull.output_control_points, hull.domain as u32, hull.output as u32]
        }
        &StageProperties::Domain { domain, input_control_points } => [input_control_points, position, domain as u32, 0],
        StageProperties::Geometry(geometry) => {
            [geometry.input.code(), geometry.topology as u32, geometry.stream_mask.max(1), position]
        }
        StageProperties::Pixel { .. } => {
            [u32::from(entry.writes_depth()) | u32::from(entry.runs_per_sample()) << 8, 0, 0, 0]
        }
        StageProperties::Mesh(mesh) => {
            let shared = group_shared_size(module, (0..module.globals.len()).map(GlobalId::new));
            [shared, 0, mesh.payload_size, mesh.max_vertices & 0xffff | mesh.max_primitives << 16]
        }
        &StageProperties::Amplification { payload_size, .. } => [payload_size, 0, 0, 0],
        _ => [0; 4],
    }
}

fn signature_info(program: &Program, entry: &Entry) -> [u8; 12] {
    let [input, output, extra] = entry.signatures.all();
    let rows = |signature, stream| rows_used(signature, stream) as u8;
    let [first, second] = match &entry.properties {
        StageProperties::Geometry(geometry) => (geometry.max_vertices as u16).to_le_bytes(),
        StageProperties::Mesh(mesh) => [rows(extra, 0), mesh.topology as u8],
        _ => [rows(extra, 0), 0],
    };
    [
        entry.stage() as u8,
        program.flags.contains(ShaderFlags::VIEW_ID).into(),
        first,
        second,
        input.len() as u8,
        output.len() as u8,
        extra.len() as u8,
        rows(input, 0),
        rows(output, 0),
        rows(output, 1),
        rows(output, 2),
        rows(output, 3),
    ]
}

fn binding(resource: &Resource) -> [u32; 6] {
    let Resource { binding, properties, .. } = *resource;
    let shape = match properties.kind {
        ResourceKind::RawBuffer | ResourceKind::AccelerationStructure => 1,
        ResourceKind::StructuredBuffer => 2 + u32::from(properties.has_counter),
        _ => 0,
    };
    let kind = match properties.class {
        ResourceClass::Sampler => 1,
        ResourceClass::ConstantBuffer => 2,
        ResourceClass::Srv => 3 + shape,
        ResourceClass::Uav => 6 + shape,
    };
    [kind, binding.space, binding.register, binding.last_register(), properties.kind as u32, resource.atomic64.into()]
}

/// The names and semantic indices that elements refer to.
struct Tables {
    strings: Vec<u8>,
    indices: Vec<u32>,
}

impl Tables {
    fn string(&mut self, text: &str) -> u32 {
        let offset = self.strings.len() as u32;
        self.strings.extend(text.bytes().chain([0]));
        offset
    }

    fn element(&mut self, element: &SignatureElement, program: &Program) -> [u32; 4] {
        let is_named = element.kind == SemanticKind::Arbitrary && !element.name.is_empty();
        let name = if is_named { self.string(&element.name) } else { 0 };
        let shared = self.indices.windows(element.indices.len().max(1)).position(|run| run == element.indices);
        let indices = shared.unwrap_or_else(|| {
            self.indices.extend(&element.indices);
            self.indices.len() - element.indices.len()
        });
        let (row, columns) = match element.start {
            Some(start) => (start.row as u8, element.columns | start.column << 4 | 0x40),
            None => (0, element.columns),
        };
        let component = component_code(element.component, program.validator) as u8;
        let dynamic_mask_and_stream = element.dynamic_mask & 0xf | (element.stream & 3) << 4;
        [
            name,
            indices as u32,
            u32::from_le_bytes([element.rows() as u8, row, columns, element.kind as u8]),
            u32::from_le_bytes([component, element.interpolation as u8, dynamic_mask_and_stream, 0]),
        ]
    }
}

/// The view-ID state rearranged: all masks first, then all tables, with a line for every component of a row.
fn dependencies(program: &Program, entry: &Entry) -> Vec<u32> {
    let [input, output, extra] = entry.signatures.all();
    let stage = entry.stage();
    let uses_view_id = program.flags.contains(ShaderFlags::VIEW_ID);
    let mut state = program.view_id_state.iter().copied();
    let mut next = move || state.next().unwrap_or(0);
    let mut masks = Vec::new();
    let mut tables = Vec::new();
    let mut table = |next: &mut dyn FnMut() -> u32, lines: u32, input_rows: u32, output_rows: u32| {
        let width = output_rows.div_ceil(8);
        tables.extend((0..input_rows * 4 * width).map(|word| if word / width < lines { next() } else { 0 }));
    };

    let inputs = next();
    let streams = (0..stream_count(stage)).map(|stream| rows_used(output, stream));
    for rows in streams.chain(matches!(stage, Stage::Hull | Stage::Mesh).then(|| rows_used(extra, 0))) {
        let _component_count = next();
        if uses_view_id {
            masks.extend((0..rows.div_ceil(8)).map(|_| next()));
        }
        table(&mut next, inputs, rows_used(input, 0), rows);
    }
    if stage == Stage::Domain {
        let constants = next();
        table(&mut next, constants, rows_used(extra, 0), rows_used(output, 0));
    }
    masks.extend(tables);
    masks
}
