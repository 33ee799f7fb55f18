//! The records that describe a work-graph node.

use super::{Builder, Section};
use crate::program::{NodeId, NodeIoFlags, NodePort, NodeProperties};

enum NodeAttribute {
    Id = 1,
    Threads,
    ShareInputOf,
    DispatchGrid,
    MaxRecursionDepth,
    LocalRootArgumentsTableIndex,
    MaxDispatchGrid,
}

enum PortAttribute {
    OutputId = 1,
    MaxRecords,
    MaxRecordsSharedWith,
    RecordSize,
    RecordDispatchGrid,
    ArraySize,
    AllowSparseNodes,
    RecordAlignment,
}

fn nonzero(value: u32) -> Option<u32> {
    (value != 0).then_some(value)
}

fn add_id(builder: &mut Builder, id: &NodeId) -> u32 {
    let name = builder.string(&id.name);
    builder.record(Section::NodeIds, &[name, id.index])
}

/// Adds the attributes that have a value, and returns the array of their rows.
fn add_attributes(builder: &mut Builder, table: Section, attributes: &[(u32, Option<u32>)]) -> u32 {
    let rows: Vec<u32> =
        attributes.iter().filter_map(|&(kind, value)| Some(builder.record(table, &[kind, value?]))).collect();
    builder.array(&rows)
}

/// Adds a node and returns its row.
pub(super) fn add(builder: &mut Builder, node: &NodeProperties, shared_size: u32) -> u32 {
    use NodeAttribute::*;
    let id =
        |builder: &mut Builder, id: Option<&NodeId>| id.filter(|id| !id.name.is_empty()).map(|id| add_id(builder, id));
    let grid = |builder: &mut Builder, size: Option<[u32; 3]>| {
        size.filter(|&size| size != [0; 3]).map(|size| builder.array(&size))
    };
    let attributes = [
        (Id as u32, id(builder, Some(&node.id))),
        (Threads as u32, grid(builder, Some(node.threads))),
        (LocalRootArgumentsTableIndex as u32, node.local_root_arguments_table_index),
        (ShareInputOf as u32, id(builder, node.share_input_of.as_ref())),
        (DispatchGrid as u32, grid(builder, node.dispatch_grid)),
        (MaxRecursionDepth as u32, nonzero(node.max_recursion_depth)),
        (MaxDispatchGrid as u32, grid(builder, node.max_dispatch_grid)),
    ];
    let attributes = add_attributes(builder, Section::NodeAttributes, &attributes);
    let [inputs, outputs] = [&node.inputs, &node.outputs].map(|ports| {
        let rows: Vec<u32> = ports.iter().map(|port| add_port(builder, port)).collect();
        builder.array(&rows)
    });
    builder.record(Section::Nodes, &[node.launch as u32, shared_size, attributes, outputs, inputs])
}

fn add_port(builder: &mut Builder, port: &NodePort) -> u32 {
    use PortAttribute::*;
    let is_output = port.flags.contains(NodeIoFlags::OUTPUT);
    let record = Some(port.record).filter(|record| record.size != 0);
    let grid = record.and_then(|record| record.dispatch_grid);
    let attributes = [
        (OutputId as u32, is_output.then(|| add_id(builder, &port.output_id.clone().unwrap_or_default()))),
        (ArraySize as u32, is_output.then_some(port.array_size)),
        (MaxRecords as u32, nonzero(port.max_records)),
        (MaxRecordsSharedWith as u32, port.max_records_shared_with.filter(|_| port.max_records == 0)),
        (AllowSparseNodes as u32, nonzero(port.allow_sparse_nodes.into())),
        (RecordSize as u32, record.map(|record| record.size)),
        (
            RecordDispatchGrid as u32,
            grid.map(|field| field.offset & 0xffff | (field.count & 3) << 16 | (field.component as u32) << 18),
        ),
        (RecordAlignment as u32, record.and_then(|record| nonzero(record.alignment))),
    ];
    let attributes = add_attributes(builder, Section::PortAttributes, &attributes);
    builder.record(Section::Ports, &[port.flags.bits(), attributes])
}
