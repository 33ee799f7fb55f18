//! The nodes of work graphs: how each is launched.

use dxil::Stage;
use dxil::program::{NodeId, NodeLaunch, NodeProperties, SemanticKind, StageProperties};
use dxil::signature::SignaturePoint;
use hlsl::builtins::ObjectKind;
use hlsl::hir::FunctionId;

use super::attributes::{Attribute, Attributes};
use super::entry::{Body, Parameter, object_of, parameters};
use super::{Codegen, Result, fail, node_ports, require};

const LAUNCHES: [(&str, NodeLaunch); 3] = [
    ("broadcasting", NodeLaunch::Broadcasting),
    ("coalescing", NodeLaunch::Coalescing),
    ("thread", NodeLaunch::Thread),
];

const LONGEST_GRID: u32 = 65535;
const MOST_GROUPS: u64 = (1 << 24) - 1;
const DEEPEST_RECURSION: u32 = 32;

pub fn launch_name(launch: NodeLaunch) -> &'static str {
    LAUNCHES.iter().find(|row| row.1 == launch).map_or("", |row| row.0)
}

pub fn emit(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let attributes = Attributes::of(cx, &cx.program[id]);
    let mut node = properties(cx, attributes, cx.name(cx.program[id].name))?;
    let mut body = Body::begin(cx, id, name, SignaturePoint::ComputeIn, None)?;
    let parameters = parameters(cx, id);
    for parameter in &parameters {
        match object_of(cx, parameter.ty) {
            Some(object) if matches!(object.kind, ObjectKind::Node(_)) => {
                body.bind(node_ports::declare(cx, parameter, object, &parameters, &mut node)?);
            }
            _ => {
                node_ports::check_attributes(parameter, None, node.launch)?;
                check_system_value(cx, parameter, node.launch)?;
                body.bind_plainly(cx, parameter)?;
            }
        }
    }
    let has_grid = node.inputs.iter().any(|input| input.record.dispatch_grid.is_some());
    let message = "with `[NodeMaxDispatchGrid]`, the input record needs a field with `SV_DispatchGrid`";
    require(has_grid || node.max_dispatch_grid.is_none(), attributes.span, message)?;
    body.run(cx)?;
    Ok(StageProperties::Node(Box::new(node)))
}

fn properties(cx: &Codegen, attributes: Attributes, name: &str) -> Result<NodeProperties> {
    let launch = attributes.find("NodeLaunch").map_or(Ok(NodeLaunch::Broadcasting), |it| it.choice(&LAUNCHES))?;
    let threads = match attributes.find("numthreads") {
        Some(attribute) if launch == NodeLaunch::Thread => {
            require(attribute.triple()? == [1; 3], attribute.span, "a thread-launch node has one thread")?;
            [1; 3]
        }
        None if launch == NodeLaunch::Thread => [1; 3],
        _ => attributes.threads(Stage::Node)?,
    };
    let grids = ["NodeDispatchGrid", "NodeMaxDispatchGrid"].map(|name| attributes.find(name));
    let [dispatch_grid, max_dispatch_grid] = grids.map(|it| it.map(|attribute| grid(attribute, launch)).transpose());
    let (dispatch_grid, max_dispatch_grid) = (dispatch_grid?, max_dispatch_grid?);
    if launch == NodeLaunch::Broadcasting && dispatch_grid.is_some() == max_dispatch_grid.is_some() {
        let span = grids[1].map_or(attributes.span, |attribute| attribute.span);
        return fail(span, "a broadcasting node needs either `[NodeDispatchGrid]` or `[NodeMaxDispatchGrid]`");
    }
    Ok(NodeProperties {
        launch,
        threads,
        wave_size: attributes.wave_size(cx.model.minor)?,
        is_program_entry: attributes.has("NodeIsProgramEntry"),
        id: node_id(attributes, name)?,
        local_root_arguments_table_index: attributes.number("NodeLocalRootArgumentsTableIndex", 0..=u32::MAX)?,
        share_input_of: attributes.find("NodeShareInputOf").map(id_in).transpose()?,
        dispatch_grid,
        max_dispatch_grid,
        max_recursion_depth: attributes.number("NodeMaxRecursionDepth", 0..=DEEPEST_RECURSION)?.unwrap_or(0),
        ..NodeProperties::default()
    })
}

/// `[NodeID]`, or else the declaration's own name.
pub fn node_id(attributes: Attributes, name: &str) -> Result<NodeId> {
    attributes.find("NodeID").map_or_else(|| Ok(NodeId { name: name.to_owned(), index: 0 }), id_in)
}

fn id_in(attribute: Attribute) -> Result<NodeId> {
    attribute.indexed_string().map(|(name, index)| NodeId { name: name.to_owned(), index })
}

fn grid(attribute: Attribute, launch: NodeLaunch) -> Result<[u32; 3]> {
    let (Attribute { name, span, .. }, grid) = (attribute, attribute.triple()?);
    require(launch == NodeLaunch::Broadcasting, span, format_args!("`[{name}]` is only for broadcasting nodes"))?;
    let fits = grid.iter().all(|size| (1..=LONGEST_GRID).contains(size));
    require(fits, span, format_args!("each size of a grid is from 1 to {LONGEST_GRID}"))?;
    let groups: u64 = grid.iter().map(|&size| u64::from(size)).product();
    require(groups <= MOST_GROUPS, span, format_args!("a grid has at most {MOST_GROUPS} thread groups"))?;
    Ok(grid)
}

/// Only a broadcasting node has a place in a grid, and a thread-launch node has no group either.
fn check_system_value(cx: &Codegen, parameter: &Parameter, launch: NodeLaunch) -> Result<()> {
    let Some(name) = parameter.semantic.map(|semantic| cx.name(semantic.name)) else { return Ok(()) };
    let is_in_group =
        matches!(SemanticKind::from_name(name), Some(SemanticKind::GroupIndex | SemanticKind::GroupThreadId));
    let exists = launch == NodeLaunch::Broadcasting || launch == NodeLaunch::Coalescing && is_in_group;
    require(exists, parameter.span, format_args!("a {} node has no `{name}`", launch_name(launch)))
}
