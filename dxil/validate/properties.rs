//! The rules for what an entry point's attributes say: sizes, counts and topologies.

use super::{Report, Rule};
use crate::program::limits::*;
use crate::program::*;

pub(super) fn check(model: ShaderModel, entry: &Entry, report: &mut Report) {
    if let Some(threads) = entry.properties.threads() {
        let most = ThreadLimits::of(entry.stage());
        for (size, limit) in threads.into_iter().zip([most.total, most.total, most.depth]) {
            let detail = format_args!("{size} is not from 1 to {limit}");
            report.require_of((1..=limit).contains(&size), Rule::ThreadGroupChannelRange, detail);
        }
        let total = threads.into_iter().map(u64::from).fold(1, u64::saturating_mul);
        report.limit(total, most.total.into(), Rule::MaxTheadGroup);
    }
    if let Some(WaveSize { min, max, preferred }) = entry.properties.wave_size() {
        let is_absent_or_valid = |size: u32| size == 0 || is_wave_size(size);
        report.require(is_wave_size(min) && [max, preferred].into_iter().all(is_absent_or_valid), Rule::WaveSizeValue);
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
            report.limit(geometry.max_vertices.into(), MAX_GEOMETRY_SCALARS.into(), Rule::GSOutputVertexCountRange);
            report.require((1..=MAX_GEOMETRY_INSTANCES).contains(&geometry.instances), Rule::GSInstanceCountRange);
            report.require(is_strip, Rule::GSValidOutputPrimitiveTopology);
        }
        StageProperties::Hull(hull) => check_hull(hull, !entry.signatures.input.is_empty(), report),
        &StageProperties::Domain { domain, input_control_points } => {
            report.limit(input_control_points.into(), MAX_CONTROL_POINTS.into(), Rule::DSInputControlPointCountRange);
            report.require(domain != TessellatorDomain::Undefined, Rule::ValidDomain);
        }
        StageProperties::Mesh(mesh) => {
            report.limit(mesh.max_vertices.into(), MAX_MESH_OUTPUTS.into(), Rule::MeshShaderMaxVertexCount);
            report.limit(mesh.max_primitives.into(), MAX_MESH_OUTPUTS.into(), Rule::MeshShaderMaxPrimitiveCount);
        }
        StageProperties::Node(node) => check_node(node, report),
        _ => {}
    }
}

fn check_hull(hull: &HullProperties, has_inputs: bool, report: &mut Report) {
    let output_points = hull.output_control_points;
    report.limit(hull.input_control_points.into(), MAX_CONTROL_POINTS.into(), Rule::HSInputControlPointCountRange);
    report.require(hull.input_control_points > 0 || !has_inputs, Rule::ZeroHSInputControlPointWithInput);
    report.require((1..=MAX_CONTROL_POINTS).contains(&output_points), Rule::OutputControlPointCountRange);
    report.require(hull.partitioning != TessellatorPartitioning::Undefined, Rule::TessellatorPartition);
    report.require(hull.output != TessellatorOutput::Undefined, Rule::TessellatorOutputPrimitive);
    report.require(TESSELLATION_FACTORS.contains(&hull.max_tessellation_factor), Rule::MaxTessFactor);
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
