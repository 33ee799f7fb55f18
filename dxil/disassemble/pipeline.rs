//! Comments on what the pipeline knows of a shader: its properties, and which outputs depend on what.

use super::Comments;
use super::values::join;
use crate::flags::ShaderFlags;
use crate::program::*;
use crate::signature::{COMPONENTS, STREAMS};

fn pick(names: &[&'static str], index: usize) -> &'static str {
    index.checked_sub(1).and_then(|index| names.get(index)).unwrap_or(&"invalid")
}

fn stage_properties(entry: &Entry) -> Vec<String> {
    let position = format!("OutputPositionPresent={}", u8::from(entry.writes_position()));
    match &entry.properties {
        StageProperties::Vertex => vec![position],
        StageProperties::Pixel { .. } => {
            let [depth, per_sample] = [entry.writes_depth(), entry.runs_per_sample()].map(u8::from);
            vec![format!("DepthOutput={depth}"), format!("SampleFrequency={per_sample}")]
        }
        StageProperties::Hull(hull) => vec![
            format!("InputControlPointCount={}", hull.input_control_points),
            format!("OutputControlPointCount={}", hull.output_control_points),
            format!("Domain={}", pick(&["isoline", "tri", "quad"], hull.domain as usize)),
            format!(
                "OutputPrimitive={}",
                pick(&["point", "line", "triangle_cw", "triangle_ccw"], hull.output as usize)
            ),
        ],
        StageProperties::Domain { input_control_points, .. } => {
            vec![format!("InputControlPointCount={input_control_points}"), position]
        }
        StageProperties::Geometry(geometry) => {
            let primitives = ["point", "line", "triangle", "invalid", "invalid", "lineadj", "triangleadj"];
            let topologies = ["point", "invalid", "line", "invalid", "triangle"];
            vec![
                match geometry.input {
                    InputPrimitive::Patch(points) => format!("InputPrimitive=patch{points}"),
                    other => format!("InputPrimitive={}", pick(&primitives, other.code() as usize)),
                },
                format!("OutputTopology={}", pick(&topologies, geometry.topology as usize)),
                format!("OutputStreamMask={}", geometry.stream_mask),
                position,
            ]
        }
        StageProperties::Mesh(mesh) => {
            vec![format!("MeshOutputTopology={}", pick(&["line", "triangle"], mesh.topology as usize))]
        }
        _ => Vec::new(),
    }
}

pub(super) fn runtime_information(program: &Program, entry: &Entry, comments: &mut Comments) {
    comments.heading("Pipeline Runtime Information: ");
    comments.0.push_str(";PSVRuntimeInfo:\n");
    comments.line(format!("{:?} Shader", entry.stage()));
    comments.lines(stage_properties(entry));
    let threads = entry.properties.threads().filter(|_| program.validator.at_least(6));
    comments.lines(threads.map(|[x, y, z]| format!("NumThreads=({x},{y},{z})")));
    match entry.lane_range() {
        [min, max] if min == max => comments.line(format!("WaveSize={min}")),
        [min, max] => comments
            .lines([format!("MinimumExpectedWaveLaneCount: {min}"), format!("MaximumExpectedWaveLaneCount: {max}")]),
    }
    if program.validator.at_least(1) {
        let Signatures { input, output, patch_or_primitive } = &entry.signatures;
        comments.lines([
            format!("UsesViewID: {}", program.flags.contains(ShaderFlags::VIEW_ID)),
            format!("SigInputElements: {}", input.len()),
            format!("SigOutputElements: {}", output.len()),
            format!("SigPatchConstOrPrimElements: {}", patch_or_primitive.len()),
            format!("SigInputVectors: {}", rows_used(input, 0)),
        ]);
        comments.lines((0..STREAMS).map(|stream| format!("SigOutputVectors[{stream}]: {}", rows_used(output, stream))));
    }
    comments.lines(program.validator.at_least(8).then(|| format!("EntryFunctionName: {}", entry.name)));
    comments.line("");
}

/// Reads the serialised state. What is missing reads as zero.
struct State<'a>(std::slice::Iter<'a, u32>);

/// What the components of one output signature depend on.
struct Outputs {
    name: String,
    count: u32,
    on_view_id: u128,
    /// For each input, a mask of outputs.
    on_inputs: Vec<u128>,
}

impl State<'_> {
    fn count(&mut self) -> u32 {
        self.0.next().map_or(0, |&count| count.min(COMPONENTS))
    }

    fn mask(&mut self, bits: u32) -> u128 {
        (0..bits.div_ceil(32)).zip(&mut self.0).map(|(index, &word)| u128::from(word) << (32 * index)).sum()
    }

    fn outputs(&mut self, name: String, inputs: u32, uses_view_id: bool) -> Outputs {
        let count = self.count();
        let on_view_id = if uses_view_id { self.mask(count) } else { 0 };
        Outputs { name, count, on_view_id, on_inputs: (0..inputs).map(|_| self.mask(count)).collect() }
    }
}

fn contributions(inputs: &str, outputs: &str, masks: &[u128], comments: &mut Comments) {
    comments.line(format!("{inputs} contributing to computation of {outputs}:"));
    for output in 0..COMPONENTS {
        let sources =
            (0..).zip(masks).filter(|&(_, mask)| mask >> output & 1 == 1).map(|(input, _)| format!("{input}"));
        let sources = join(sources, ", ");
        comments.lines((!sources.is_empty()).then(|| format!("  output {output} depends on inputs: {{ {sources} }}")));
    }
}

pub(super) fn view_id_state(program: &Program, comments: &mut Comments) {
    if program.view_id_state.is_empty() {
        return;
    }
    let stage = program.model.stage;
    let uses_view_id = program.flags.contains(ShaderFlags::VIEW_ID);
    let mut state = State(program.view_id_state.iter());
    let inputs = state.count();
    let names = match stage {
        Stage::Geometry => (0..STREAMS).map(|stream| format!("Outputs for Stream {stream}")).collect(),
        Stage::Hull => vec!["Outputs".to_owned(), "PCOutputs".to_owned()],
        Stage::Mesh => vec!["Outputs".to_owned(), "Primitive Outputs".to_owned()],
        _ => vec!["Outputs".to_owned()],
    };
    let mut all: Vec<_> = names.into_iter().map(|name| state.outputs(name, inputs, uses_view_id)).collect();
    let outputs = all[0].count;
    let constants = state.count();
    let counts = match stage {
        Stage::Geometry => {
            format!("outputs per stream: {{ {} }}", join(all.iter().map(|it| it.count.to_string()), ", "))
        }
        Stage::Hull => format!("outputs: {outputs}, patchconst: {}", all[1].count),
        Stage::Domain => format!("outputs: {outputs}, patchconst: {constants}"),
        Stage::Mesh => format!("outputs: {outputs}, primitive outputs: {}", all[1].count),
        _ => format!("outputs: {outputs}"),
    };
    all.retain(|outputs| stage != Stage::Geometry || outputs.count > 0);

    comments.heading("ViewId state:");
    comments.line(format!("Number of inputs: {inputs}, {counts}"));
    for Outputs { name, on_view_id, .. } in &all {
        let dependent = (0..COMPONENTS).filter(|output| on_view_id >> output & 1 == 1).map(|output| output.to_string());
        comments.line(format!("{name} dependent on ViewId: {{ {} }}", join(dependent, ", ")));
    }
    all.iter().for_each(|outputs| contributions("Inputs", &outputs.name, &outputs.on_inputs, comments));
    if stage == Stage::Domain {
        let masks: Vec<_> = (0..constants).map(|_| state.mask(outputs)).collect();
        contributions("PCInputs", "Outputs", &masks, comments);
    }
    comments.line("");
}
