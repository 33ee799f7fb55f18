//! The rules for what an entry point's attributes say: sizes, counts and topologies.

use super::{Report, Rule};
use crate::program::*;

const MAX_CONTROL_POINTS: u64 = 32;
const MAX_MESH_OUTPUTS: u64 = 256;

pub(super) fn check(model: ShaderModel, entry: &Entry, report: &mut Report) {
    if let Some(threads) = entry.properties.threads() {
        let (most, limits) = if entry.stage().is_graphics() { (128, [128; 3]) } else { (1024, [1024, 1024, 64]) };
        for (size, limit) in threads.into_iter().zip(limits) {
            let detail = format_args!("{size} is not from 1 to {limit}");
            report.require_of((1..=limit).contains(&size), Rule::ThreadGroupChannelRange, detail);
        }
        report.limit(threads.into_iter().map(u64::from).fold(1, u64::saturating_mul), most, Rule::MaxTheadGroup);
    }
    if let Some(WaveSize { min, max, preferred }) = entry.properties.wave_size() {
        let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
        report.require(is_size(min) && [max, preferred].iter().all(|&it| it == 0 || is_size(it)), Rule::WaveSizeValue);
        if max == 0 {
            report.require(preferred == 0, Rule::WaveSizeMaxAndPreferredZeroWhenNoRange);
        } else {
            report.require(model.at_least(8), Rule::WaveSizeRangeNeedsSM68Plus);
            report.require(min <= max, Rule::WaveSizeMaxGreaterThanMin);
            report.require(preferred == 0 || (min..=max).contains(&preferred), Rule::WaveSizePreferredInRange);
        }
    }
    match &entry.properties {
        StageProperties::Geometry(geometry) => {
            use PrimitiveTopology::{LineStrip, PointList, TriangleStrip};
            let is_strip = matches!(geometry.topology, PointList | LineStrip | TriangleStrip);
            report.limit(geometry.max_vertices.into(), 1024, Rule::GSOutputVertexCountRange);
            report.require((1..=32).contains(&geometry.instances), Rule::GSInstanceCountRange);
            report.require(is_strip, Rule::GSValidOutputPrimitiveTopology);
        }
        StageProperties::Hull(hull) => check_hull(hull, !entry.signatures.input.is_empty(), report),
        &StageProperties::Domain { domain, input_control_points } => {
            report.limit(input_control_points.into(), MAX_CONTROL_POINTS, Rule::DSInputControlPointCountRange);
            report.require(domain != TessellatorDomain::Undefined, Rule::ValidDomain);
        }
        StageProperties::Mesh(mesh) => {
            report.limit(mesh.max_vertices.into(), MAX_MESH_OUTPUTS, Rule::MeshShaderMaxVertexCount);
            report.limit(mesh.max_primitives.into(), MAX_MESH_OUTPUTS, Rule::MeshShaderMaxPrimitiveCount);
        }
        StageProperties::Node(node) => check_node(node, report),
        _ => {}
    }
}

fn check_hull(hull: &HullProperties, has_inputs: bool, report: &mut Report) {
    let output_points = u64::from(hull.output_control_points);
    report.limit(hull.input_control_points.into(), MAX_CONTROL_POINTS, Rule::HSInputControlPointCountRange);
    report.require(hull.input_control_points > 0 || !has_inputs, Rule::ZeroHSInputControlPointWithInput);
    report.require((1..=MAX_CONTROL_POINTS).contains(&output_points), Rule::OutputControlPointCountRange);
    report.require(hull.partitioning != TessellatorPartitioning::Undefined, Rule::TessellatorPartition);
    report.require(hull.output != TessellatorOutput::Undefined, Rule::TessellatorOutputPrimitive);
    report.require((1.0..=64.0).contains(&hull.max_tessellation_factor), Rule::MaxTessFactor);
    match hull.domain {
        TessellatorDomain::Undefined => report.fail(Rule::ValidDomain, ""),
        TessellatorDomain::Isoline => {
            report.require(hull.output <= TessellatorOutput::Line, Rule::IsoLineOutputPrimitiveMismatch)
        }
        _ => report.require(hull.output != TessellatorOutput::Line, Rule::TriOutputPrimitiveMismatch),
    }
}

fn check_node(node: &NodeProperties, report: &mut Report) {
    let granularity = match node.launch {
        NodeLaunch::Broadcasting => NodeIoFlags::DISPATCH_RECORD,
        NodeLaunch::Coalescing => NodeIoFlags::GROUP_RECORD,
        NodeLaunch::Thread => NodeIoFlags::THREAD_RECORD,
    };
    let suits = |input: &NodePort| {
        input.flags.contains(NodeIoFlags::EMPTY_RECORD) || input.flags & NodeIoFlags::DISPATCH_RECORD == granularity
    };
    report.require(node.inputs.len() <= 1, Rule::MultipleNodeInputs);
    report.require(node.inputs.iter().all(suits), Rule::NodeLaunchInputType);
}
