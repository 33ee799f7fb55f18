//! The inputs and outputs of work-graph nodes, and the types of their records.

use dxil::program::{
    ComponentType, DispatchGridField, NodeId, NodeIoFlags, NodeLaunch, NodePort, NodeProperties, NodeRecord,
};

use super::attributes::Attributes;
use super::builder::EntryBuilder;
use super::context::{Context, Result, fail, require};
use super::description::Binding;
use super::parameter::Parameter;
use crate::builtins::{NodeKind, ObjectKind};
use crate::hir::{Attribute, AttributeArgument, AttributeKind, Direction};
use crate::layout::Packing;
use crate::types::{Coherence, Object, Scalar, Type, TypeId, Types};
use crate::{Diagnostic, Span};

pub(super) const LAUNCHES: [(&str, NodeLaunch); 3] = [
    ("broadcasting", NodeLaunch::Broadcasting),
    ("coalescing", NodeLaunch::Coalescing),
    ("thread", NodeLaunch::Thread),
];

pub(super) fn launch_name(launch: NodeLaunch) -> &'static str {
    LAUNCHES.iter().find(|row| row.1 == launch).map_or("", |row| row.0)
}

/// `[NodeID]`, or else the declaration's own name.
pub(super) fn node_id(attributes: Attributes, name: &str) -> Result<NodeId> {
    match attributes.find(AttributeKind::NodeId) {
        Some(attribute) => id_in(attribute),
        None => Ok(NodeId { name: name.to_owned(), index: 0 }),
    }
}

pub(super) fn id_in(attribute: &Attribute) -> Result<NodeId> {
    attribute.indexed_string().map(|(name, index)| NodeId { name: name.to_owned(), index })
}

fn kind_flags(kind: NodeKind) -> NodeIoFlags {
    use NodeIoFlags as F;
    let input = |records, writable| F::INPUT | records | if writable { F::READ_WRITE } else { F::empty() };
    match kind {
        NodeKind::EmptyInput => F::INPUT | F::EMPTY_RECORD,
        NodeKind::DispatchInput { writable } => input(F::DISPATCH_RECORD, writable),
        NodeKind::GroupInput { writable } => input(F::GROUP_RECORD, writable),
        NodeKind::ThreadInput { writable } => input(F::THREAD_RECORD, writable),
        NodeKind::Output => F::OUTPUT | F::READ_WRITE,
        NodeKind::OutputArray => F::OUTPUT | F::READ_WRITE | F::NODE_ARRAY,
        NodeKind::EmptyOutput => F::OUTPUT | F::EMPTY_RECORD,
        NodeKind::EmptyOutputArray => F::OUTPUT | F::EMPTY_RECORD | F::NODE_ARRAY,
        NodeKind::ThreadOutputRecords => F::OUTPUT | F::READ_WRITE | F::THREAD_RECORD,
        NodeKind::GroupOutputRecords => F::OUTPUT | F::READ_WRITE | F::GROUP_RECORD,
    }
}

/// What DXIL records of a node's input, output or records. Any other object has no flags.
pub fn node_flags(types: &Types, object: Object) -> NodeIoFlags {
    let ObjectKind::Node(kind) = object.kind else { return NodeIoFlags::empty() };
    let mut flags = kind_flags(kind);
    let is_tracked = |record| types.has_attribute(record, AttributeKind::NodeTrackRwInputSharing);
    flags.set(NodeIoFlags::TRACK_RW_INPUT_SHARING, object.element.is_some_and(is_tracked));
    flags.set(NodeIoFlags::GLOBALLY_COHERENT, object.coherence == Coherence::Global);
    flags
}

/// Whether this is an output of a node or an array of them, and not records.
pub fn is_node_output(kind: ObjectKind) -> bool {
    use NodeKind::{EmptyOutput, EmptyOutputArray, Output, OutputArray};
    matches!(kind, ObjectKind::Node(Output | OutputArray | EmptyOutput | EmptyOutputArray))
}

/// Checks that a parameter's direction and attributes suit its kind, which is `None` for a system value.
pub(super) fn check_parameter(parameter: &Parameter, kind: Option<NodeKind>, launch: NodeLaunch) -> Result<()> {
    if kind.is_some() && parameter.direction != Direction::In {
        return fail(parameter.span, "the inputs and outputs of a node cannot be `out` or `inout`");
    }
    let is_output = kind.map(ObjectKind::Node).is_some_and(is_node_output);
    let is_array = kind.is_some_and(|kind| kind_flags(kind).contains(NodeIoFlags::NODE_ARRAY));
    let has_budget = is_output || kind.is_some() && launch == NodeLaunch::Coalescing;
    let rules = [
        (AttributeKind::MaxRecords, has_budget, "outputs and the input of a coalescing node"),
        (AttributeKind::MaxRecordsSharedWith, is_output, "outputs"),
        (AttributeKind::AllowSparseNodes, is_output, "outputs"),
        (AttributeKind::NodeArraySize, is_array, "arrays of outputs"),
        (AttributeKind::UnboundedSparseNodes, is_array, "arrays of outputs"),
    ];
    for (kind, is_allowed, users) in rules {
        if let Some(attribute) = parameter.attributes.find(kind) {
            require(is_allowed, attribute.span, format_args!("`[{}]` is only for {users}", kind.name()))?;
        }
    }
    Ok(())
}

/// Adds an input or output to `node`.
pub(super) fn bind(
    builder: &mut EntryBuilder,
    parameter: &Parameter,
    object: Object,
    node: &mut NodeProperties,
) -> Result<Binding> {
    let attributes = parameter.attributes;
    let mut port = NodePort {
        flags: node_flags(builder.cx.types(), object),
        record: object.element.map(|record| describe_record(builder.cx, record)).transpose()?.unwrap_or_default(),
        max_records: attributes.number(AttributeKind::MaxRecords, 0..=u32::MAX)?.unwrap_or(0),
        ..NodePort::default()
    };
    if !is_node_output(object.kind) {
        check_input(parameter.span, object.kind, port.flags, node)?;
        node.inputs.push(port);
        return Ok(Binding::NodeInput(node.inputs.len() as u32 - 1));
    }
    // The only size that an unbounded array may state is the largest.
    let is_unbounded = attributes.has(AttributeKind::UnboundedSparseNodes);
    let least_size = if is_unbounded { u32::MAX } else { 0 };
    port.array_size = attributes.number(AttributeKind::NodeArraySize, least_size..=u32::MAX)?.unwrap_or(least_size);
    port.allow_sparse_nodes = is_unbounded || attributes.has(AttributeKind::AllowSparseNodes);
    port.output_id = Some(node_id(attributes, parameter.name)?);
    port.max_records_shared_with = budget_owner(builder, parameter)?;
    node.outputs.push(port);
    Ok(Binding::NodeOutput(node.outputs.len() as u32 - 1))
}

fn check_input(span: Span, kind: ObjectKind, flags: NodeIoFlags, node: &NodeProperties) -> Result<()> {
    let name = kind.name();
    let launch = match kind {
        ObjectKind::Node(NodeKind::DispatchInput { .. }) => NodeLaunch::Broadcasting,
        ObjectKind::Node(NodeKind::GroupInput { .. } | NodeKind::EmptyInput) => NodeLaunch::Coalescing,
        ObjectKind::Node(NodeKind::ThreadInput { .. }) => NodeLaunch::Thread,
        _ => return fail(span, format!("`{name}` cannot be a parameter of a node")),
    };
    require(
        launch == node.launch,
        span,
        format_args!("`{name}` is for a {} node, not for a {} node", launch_name(launch), launch_name(node.launch)),
    )?;
    require(node.inputs.is_empty(), span, "a node has at most one input")?;
    let is_tracked = flags.contains(NodeIoFlags::TRACK_RW_INPUT_SHARING);
    let can_be_tracked = kind == ObjectKind::Node(NodeKind::DispatchInput { writable: true });
    let message = "a record with `[NodeTrackRWInputSharing]` is received as a `RWDispatchNodeInputRecord`";
    require(!is_tracked || can_be_tracked, span, message)
}

/// The position among the outputs of the one that `[MaxRecordsSharedWith]` names.
fn budget_owner(builder: &mut EntryBuilder, parameter: &Parameter) -> Result<Option<u32>> {
    let Some(attribute) = parameter.attributes.find(AttributeKind::MaxRecordsSharedWith) else { return Ok(None) };
    let message = "an output has either `[MaxRecords]` or `[MaxRecordsSharedWith]`";
    require(!parameter.attributes.has(AttributeKind::MaxRecords), attribute.span, message)?;
    let program = builder.cx.program;
    let is_output = |other: &Parameter| program.types.object(other.ty).is_some_and(|it| is_node_output(it.kind));
    let position = match *attribute.arguments {
        [AttributeArgument::Name(name)] if &program.names[name] != parameter.name => {
            Parameter::all(program, builder.id).filter(is_output).position(|other| other.name == &program.names[name])
        }
        _ => None,
    };
    if position.is_none() {
        let message = "`[MaxRecordsSharedWith]` takes the name of another output";
        builder.cx.report(Diagnostic::error(attribute.span, message));
    }
    Ok(position.map(|position| position as u32))
}

fn describe_record(cx: &Context, ty: TypeId) -> Result<NodeRecord> {
    let mut grid = None;
    find_dispatch_grid(cx, ty, 0, &mut grid)?;
    Ok(NodeRecord {
        size: cx.size_of(ty),
        alignment: cx.rules.layouts.alignment(cx.types(), ty),
        dispatch_grid: grid.map(|(field, _)| field),
    })
}

/// Searches a struct that lies `start` bytes into a record for the field with `SV_DispatchGrid`.
fn find_dispatch_grid(
    cx: &Context,
    ty: TypeId,
    start: u32,
    found: &mut Option<(DispatchGridField, Span)>,
) -> Result<()> {
    let types = cx.types();
    let layout = cx.rules.layouts.fields(types, ty, Packing::Natural);
    for (field, &offset) in types.fields(ty).iter().zip(&layout.offsets) {
        let offset = start.saturating_add(offset);
        let semantic = field.semantic.filter(|it| cx.name(it.name).eq_ignore_ascii_case("SV_DispatchGrid"));
        let Some(semantic) = semantic else {
            find_dispatch_grid(cx, field.ty, offset, found)?;
            continue;
        };
        let (element, count) = match types.get(field.ty) {
            Type::Array(element, length) => (types.get(element), length.unwrap_or(0)),
            Type::Vector(scalar, length) => (Type::Scalar(scalar), length),
            other => (other, 1),
        };
        let component = match (element, count) {
            (Type::Scalar(Scalar::U32), 1..=3) => ComponentType::U32,
            (Type::Scalar(Scalar::U16), 1..=3) => ComponentType::U16,
            _ => return fail(semantic.span, "`SV_DispatchGrid` is one to three `uint`s or `uint16_t`s"),
        };
        if let Some((_, first)) = found.replace((DispatchGridField { offset, component, count }, semantic.span)) {
            let error = Diagnostic::error(semantic.span, "a record has at most one `SV_DispatchGrid`");
            return Err(error.with_label(first, "the other is here").into());
        }
    }
    Ok(())
}
