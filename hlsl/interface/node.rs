//! The nodes of work graphs: how each is launched.

use dxil::Stage;
use dxil::program::limits::{MAX_GRID_DIMENSION, MAX_GRID_GROUPS, MAX_NODE_RECURSION};
use dxil::program::{NodeLaunch, NodeProperties, SemanticKind, StageProperties};
use dxil::signature::SignaturePoint;

use super::attributes::Attributes;
use super::builder::{EntryBuilder, Points};
use super::context::{Context, Result, fail, require};
use super::description::StageFunction;
use super::node_ports::{self, LAUNCHES, id_in, launch_name, node_id};
use super::parameter::Parameter;
use crate::builtins::ObjectKind;
use crate::hir::{Attribute, AttributeKind};
use crate::types::Object;

pub(super) fn describe(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let EntryBuilder { id, attributes, .. } = *builder;
    let mut node = properties(builder.cx, attributes, builder.cx.name(builder.cx.program[id].name))?;
    let main = builder.bind(id, Points::input_only(SignaturePoint::ComputeIn), |builder, parameter| {
        if let Some(object @ Object { kind: ObjectKind::Node(kind), .. }) = builder.cx.types().object(parameter.ty) {
            node_ports::check_parameter(parameter, Some(kind), node.launch)?;
            return node_ports::bind(builder, parameter, object, &mut node).map(Some);
        }
        node_ports::check_parameter(parameter, None, node.launch)?;
        check_system_value(builder.cx, parameter, node.launch)?;
        Ok(None)
    })?;
    let has_grid = node.inputs.iter().any(|input| input.record.dispatch_grid.is_some());
    let message = "with `[NodeMaxDispatchGrid]`, the input record needs a field with `SV_DispatchGrid`";
    require(has_grid || node.max_dispatch_grid.is_none(), attributes.span, message)?;
    Ok((StageProperties::Node(Box::new(node)), main))
}

fn properties(cx: &Context, attributes: Attributes, name: &str) -> Result<NodeProperties> {
    let launch = match attributes.find(AttributeKind::NodeLaunch) {
        Some(attribute) => attribute.choice(&LAUNCHES)?,
        None => NodeLaunch::Broadcasting,
    };
    let threads = threads(attributes, launch)?;
    let grid_in = |kind| attributes.find(kind).map(|attribute| grid(attribute, launch)).transpose();
    let dispatch_grid = grid_in(AttributeKind::NodeDispatchGrid)?;
    let max_dispatch_grid = grid_in(AttributeKind::NodeMaxDispatchGrid)?;
    if launch == NodeLaunch::Broadcasting && dispatch_grid.is_some() == max_dispatch_grid.is_some() {
        let span = attributes.find(AttributeKind::NodeMaxDispatchGrid).map_or(attributes.span, |it| it.span);
        return fail(span, "a broadcasting node needs either `[NodeDispatchGrid]` or `[NodeMaxDispatchGrid]`");
    }
    let table_index = AttributeKind::NodeLocalRootArgumentsTableIndex;
    Ok(NodeProperties {
        launch,
        threads,
        wave_size: attributes.wave_size(cx.target.model)?,
        is_program_entry: attributes.has(AttributeKind::NodeIsProgramEntry),
        id: node_id(attributes, name)?,
        local_root_arguments_table_index: attributes.number(table_index, 0..=u32::MAX)?,
        share_input_of: attributes.find(AttributeKind::NodeShareInputOf).map(id_in).transpose()?,
        dispatch_grid,
        max_dispatch_grid,
        max_recursion_depth: attributes
            .number(AttributeKind::NodeMaxRecursionDepth, 0..=MAX_NODE_RECURSION)?
            .unwrap_or(0),
        ..NodeProperties::default()
    })
}

fn threads(attributes: Attributes, launch: NodeLaunch) -> Result<[u32; 3]> {
    if launch != NodeLaunch::Thread {
        return attributes.threads(Stage::Node);
    }
    if let Some(attribute) = attributes.find(AttributeKind::NumThreads) {
        require(attribute.triple()? == [1; 3], attribute.span, "a thread-launch node has one thread")?;
    }
    Ok([1; 3])
}

fn grid(attribute: &Attribute, launch: NodeLaunch) -> Result<[u32; 3]> {
    let Attribute { kind, span, .. } = *attribute;
    let grid = attribute.triple()?;
    let is_broadcasting = launch == NodeLaunch::Broadcasting;
    require(is_broadcasting, span, format_args!("`[{}]` is only for broadcasting nodes", kind.name()))?;
    let fits = grid.iter().all(|size| (1..=MAX_GRID_DIMENSION).contains(size));
    require(fits, span, format_args!("each size of a grid is from 1 to {MAX_GRID_DIMENSION}"))?;
    let groups = grid.into_iter().fold(1, u32::saturating_mul);
    require(groups <= MAX_GRID_GROUPS, span, format_args!("a grid has at most {MAX_GRID_GROUPS} thread groups"))?;
    Ok(grid)
}

/// Only a broadcasting node has a place in a grid, and a thread-launch node has no group either.
fn check_system_value(cx: &Context, parameter: &Parameter, launch: NodeLaunch) -> Result<()> {
    let Some(name) = parameter.semantic.map(|semantic| cx.name(semantic.name)) else { return Ok(()) };
    let exists = match launch {
        NodeLaunch::Broadcasting => true,
        NodeLaunch::Coalescing => {
            matches!(SemanticKind::from_name(name), Some(SemanticKind::GroupIndex | SemanticKind::GroupThreadId))
        }
        NodeLaunch::Thread => false,
    };
    require(exists, parameter.span, format_args!("a {} node has no `{name}`", launch_name(launch)))
}
