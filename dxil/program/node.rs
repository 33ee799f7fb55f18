//! The properties of work-graph nodes.

use super::{ComponentType, WaveSize, coded_enum};

coded_enum! {
    #[derive(Default)]
    pub enum NodeLaunch {
        #[default]
        Broadcasting = 1,
        Coalescing,
        Thread,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeProperties {
    pub launch: NodeLaunch,
    pub threads: [u32; 3],
    pub wave_size: Option<WaveSize>,
    pub is_program_entry: bool,
    pub id: NodeId,
    pub local_root_arguments_table_index: Option<u32>,
    pub share_input_of: Option<NodeId>,
    pub dispatch_grid: Option<[u32; 3]>,
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// 0 if the node does not recurse.
    pub max_recursion_depth: u32,
    pub inputs: Vec<NodePort>,
    pub outputs: Vec<NodePort>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// An input or output of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodePort {
    pub flags: NodeIoFlags,
    pub record: NodeRecord,
    pub max_records: u32,
    /// The node that an output feeds.
    pub output_id: Option<NodeId>,
    /// The position of the output whose budget of records this one shares.
    pub max_records_shared_with: Option<u32>,
    /// 0 for a single output, `u32::MAX` for an unbounded array.
    pub array_size: u32,
    pub allow_sparse_nodes: bool,
}

/// The type of a node's records; all zero for empty records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeRecord {
    pub size: u32,
    pub alignment: u32,
    pub dispatch_grid: Option<DispatchGridField>,
}

/// The `SV_DispatchGrid` field of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DispatchGridField {
    pub offset: u32,
    pub component: ComponentType,
    pub count: u32,
}

bitflags::bitflags! {
    /// The kind of a node input, output or record handle.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct NodeIoFlags: u32 {
        const INPUT = 0x1;
        const OUTPUT = 0x2;
        const READ_WRITE = 0x4;
        const EMPTY_RECORD = 0x8;
        const NODE_ARRAY = 0x10;
        const THREAD_RECORD = 0x20;
        const GROUP_RECORD = 0x40;
        /// Also the mask of the two record kinds above.
        const DISPATCH_RECORD = 0x60;
        const TRACK_RW_INPUT_SHARING = 0x100;
        const GLOBALLY_COHERENT = 0x200;
    }
}
