//! The inputs and outputs of work-graph nodes, and the types of their records.

use dxil::Op;
use dxil::program::{ComponentType, DispatchGridField, NodeIoFlags, NodeLaunch, NodePort, NodeProperties, NodeRecord};
use hlsl::builtins::{NodeKind, ObjectKind};
use hlsl::hir::{AttributeArgument, Direction};
use hlsl::layout::Packing;
use hlsl::types::{Coherence, Object, Scalar, Type, TypeId};
use hlsl::{Diagnostic, Span};

use super::attributes::Attributes;
use super::entry::{Parameter, object_of};
use super::node::{launch_name, node_id};
use super::{Codegen, Result, fail, node_records, require};
use crate::lower::place::Place;
use crate::lower::value::Rvalue;

pub fn kind_of(object: Object) -> NodeKind {
    let ObjectKind::Node(kind) = object.kind else { unreachable!("{object:?} does not belong to a node") };
    kind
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

pub fn flags(cx: &Codegen, object: Object) -> NodeIoFlags {
    let mut flags = kind_flags(kind_of(object));
    let is_tracked =
        object.element.is_some_and(|record| Attributes::of_type(cx, record).has("NodeTrackRWInputSharing"));
    flags.set(NodeIoFlags::TRACK_RW_INPUT_SHARING, is_tracked);
    flags.set(NodeIoFlags::GLOBALLY_COHERENT, object.coherence == Coherence::Global);
    flags
}

pub fn record_size(cx: &Codegen, object: Object) -> u32 {
    object.element.map_or(0, |record| cx.layouts.size(cx.types, record, Packing::Natural))
}

/// Whether this is an output or an array of them, and not records.
pub fn is_output(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::Output | NodeKind::OutputArray | NodeKind::EmptyOutput | NodeKind::EmptyOutputArray)
}

/// Adds an input or output to `node`, and gives its handle.
pub fn declare<'a>(
    cx: &mut Codegen<'a>,
    parameter: &Parameter<'a>,
    object: Object,
    all: &[Parameter<'a>],
    node: &mut NodeProperties,
) -> Result<Place<'a>> {
    let (Parameter { span, attributes, .. }, kind) = (*parameter, kind_of(object));
    require(parameter.direction == Direction::In, span, "the inputs and outputs of a node cannot be `out` or `inout`")?;
    check_attributes(parameter, Some(kind), node.launch)?;
    let mut port = NodePort {
        flags: flags(cx, object),
        record: object.element.map(|record| describe_record(cx, record)).transpose()?.unwrap_or_default(),
        max_records: attributes.number("MaxRecords", 0..=u32::MAX)?.unwrap_or(0),
        ..NodePort::default()
    };
    let (ports, op) = if is_output(kind) {
        let is_unbounded = attributes.has("UnboundedSparseNodes");
        let sizes = if is_unbounded { u32::MAX } else { 0 }..=u32::MAX;
        port.array_size = attributes.number("NodeArraySize", sizes.clone())?.unwrap_or(*sizes.start());
        port.allow_sparse_nodes = is_unbounded || attributes.has("AllowSparseNodes");
        port.output_id = Some(node_id(attributes, parameter.name)?);
        port.max_records_shared_with = budget_owner(cx, parameter, all)?;
        (&mut node.outputs, Op::CreateNodeOutputHandle)
    } else {
        check_input(parameter, object, port.flags, node)?;
        (&mut node.inputs, Op::CreateNodeInputRecordHandle)
    };
    let handle = cx.b.dx(op, cx.b.context.void(), &[cx.b.i32(ports.len() as u32)]);
    ports.push(port);
    Ok(Place::of(Rvalue::scalar(node_records::annotate(cx, handle, object)), parameter.ty))
}

fn check_input(parameter: &Parameter, object: Object, flags: NodeIoFlags, node: &NodeProperties) -> Result<()> {
    let (span, kind, name) = (parameter.span, kind_of(object), object.kind.name());
    let launch = match kind {
        NodeKind::DispatchInput { .. } => NodeLaunch::Broadcasting,
        NodeKind::GroupInput { .. } | NodeKind::EmptyInput => NodeLaunch::Coalescing,
        NodeKind::ThreadInput { .. } => NodeLaunch::Thread,
        _ => return fail(span, format!("`{name}` cannot be a parameter of a node")),
    };
    let (wanted, actual) = (launch_name(launch), launch_name(node.launch));
    require(launch == node.launch, span, format_args!("`{name}` is for a {wanted} node, not for a {actual} node"))?;
    require(node.inputs.is_empty(), span, "a node has at most one input")?;
    require(
        !flags.contains(NodeIoFlags::TRACK_RW_INPUT_SHARING) || kind == NodeKind::DispatchInput { writable: true },
        span,
        "a record with `[NodeTrackRWInputSharing]` is received as a `RWDispatchNodeInputRecord`",
    )
}

/// Checks that the parameter's attributes suit its kind, which is `None` for a system value.
pub fn check_attributes(parameter: &Parameter, kind: Option<NodeKind>, launch: NodeLaunch) -> Result<()> {
    let is_output = kind.is_some_and(is_output);
    let is_array = kind.is_some_and(|kind| kind_flags(kind).contains(NodeIoFlags::NODE_ARRAY));
    let has_budget = is_output || kind.is_some() && launch == NodeLaunch::Coalescing;
    let rules = [
        ("MaxRecords", has_budget, "outputs and the input of a coalescing node"),
        ("MaxRecordsSharedWith", is_output, "outputs"),
        ("AllowSparseNodes", is_output, "outputs"),
        ("NodeArraySize", is_array, "arrays of outputs"),
        ("UnboundedSparseNodes", is_array, "arrays of outputs"),
    ];
    let mut misplaced =
        rules.into_iter().filter(|rule| !rule.1).filter_map(|rule| Some((parameter.attributes.find(rule.0)?, rule.2)));
    misplaced.next().map_or(Ok(()), |(attribute, users)| {
        fail(attribute.span, format!("`[{}]` is only for {users}", attribute.name))
    })
}

/// The position among the outputs of the one that `[MaxRecordsSharedWith]` names.
fn budget_owner(cx: &mut Codegen, parameter: &Parameter, all: &[Parameter]) -> Result<Option<u32>> {
    let Some(attribute) = parameter.attributes.find("MaxRecordsSharedWith") else { return Ok(None) };
    let message = "an output has either `[MaxRecords]` or `[MaxRecordsSharedWith]`";
    require(!parameter.attributes.has("MaxRecords"), attribute.span, message)?;
    let mut outputs = all.iter().filter(|other| {
        object_of(cx, other.ty).is_some_and(|object| matches!(object.kind, ObjectKind::Node(kind) if is_output(kind)))
    });
    let position = match *attribute.arguments {
        [AttributeArgument::Name(name)] => {
            outputs.position(|other| other.name == cx.name(name) && other.name != parameter.name)
        }
        _ => None,
    };
    if position.is_none() {
        cx.report(Diagnostic::error(attribute.span, "`[MaxRecordsSharedWith]` takes the name of another output"));
    }
    Ok(position.map(|position| position as u32))
}

fn describe_record(cx: &Codegen, ty: TypeId) -> Result<NodeRecord> {
    let mut grid = None;
    find_dispatch_grid(cx, ty, 0, &mut grid)?;
    Ok(NodeRecord {
        size: cx.layouts.size(cx.types, ty, Packing::Natural),
        alignment: cx.layouts.alignment(cx.types, ty),
        dispatch_grid: grid.map(|(field, _)| field),
    })
}

fn find_dispatch_grid(
    cx: &Codegen,
    ty: TypeId,
    start: u32,
    found: &mut Option<(DispatchGridField, Span)>,
) -> Result<()> {
    let layout = cx.layouts.fields(cx.types, ty, Packing::Natural);
    for (field, offset) in
        cx.types.fields(ty).iter().zip(layout.offsets.iter().map(|offset| start.saturating_add(*offset)))
    {
        let Some(semantic) = field.semantic.filter(|it| cx.name(it.name).eq_ignore_ascii_case("SV_DispatchGrid"))
        else {
            find_dispatch_grid(cx, field.ty, offset, found)?;
            continue;
        };
        let (element, count) = match cx.types.get(field.ty) {
            Type::Array(element, length) => (cx.types.get(element), length.unwrap_or(0)),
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
