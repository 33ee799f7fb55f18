//! The properties of work-graph nodes.

use super::{ComponentType, WaveSize, coded_enum};

coded_enum! {
    /// How a node's input records start its threads.
    #[derive(Default)]
    pub enum NodeLaunch {
        /// Each record starts a grid of thread groups.
        #[default]
        Broadcasting = 1,
        /// One thread group takes several records.
        Coalescing,
        /// Each record starts one thread.
        Thread,
    }
}

/// What a node's attributes and parameters tell the work graph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeProperties {
    /// From `[NodeLaunch]`.
    pub launch: NodeLaunch,
    /// From `[numthreads]`.
    pub threads: [u32; 3],
    /// `None` if any size will do.
    pub wave_size: Option<WaveSize>,
    /// Whether the host can send it records.
    pub is_program_entry: bool,
    /// By default, the name of its function.
    pub id: NodeId,
    /// `None` lets the runtime choose.
    pub local_root_arguments_table_index: Option<u32>,
    /// The node whose input records start this one too.
    pub share_input_of: Option<NodeId>,
    /// The number of groups, if it is fixed.
    pub dispatch_grid: Option<[u32; 3]>,
    /// The bound on that number, if each record gives it.
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// 0 if the node does not recurse.
    pub max_recursion_depth: u32,
    /// At most one.
    pub inputs: Vec<NodePort>,
    /// In the order of the parameters.
    pub outputs: Vec<NodePort>,
}

/// What a work graph calls a node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeId {
    /// Shared by all nodes of an array.
    pub name: String,
    /// The position in that array.
    pub index: u32,
}

/// An input or output of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodePort {
    /// They tell which HLSL type the parameter has.
    pub flags: NodeIoFlags,
    /// What passes through it.
    pub record: NodeRecord,
    /// How many one thread group can read or write.
    pub max_records: u32,
    /// The node that an output feeds.
    pub output_id: Option<NodeId>,
    /// The position of the output whose budget of records this one shares.
    pub max_records_shared_with: Option<u32>,
    /// 0 for a single output, `u32::MAX` for an unbounded array.
    pub array_size: u32,
    /// Whether the graph may lack nodes that it names.
    pub allow_sparse_nodes: bool,
}

/// The type of a node's records; all zero for empty records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeRecord {
    /// In bytes.
    pub size: u32,
    /// In bytes.
    pub alignment: u32,
    /// Where a record says how many groups it starts.
    pub dispatch_grid: Option<DispatchGridField>,
}

/// The `SV_DispatchGrid` field of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DispatchGridField {
    /// In bytes, from the start of the record.
    pub offset: u32,
    /// A 16-bit or 32-bit unsigned integer.
    pub component: ComponentType,
    /// Of components, from 1 to 3.
    pub count: u32,
}

bitflags::bitflags! {
    /// The kind of a node input, output or record handle.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct NodeIoFlags: u32 {
        /// The node receives the records.
        const INPUT = 0x1;
        /// The node sends them.
        const OUTPUT = 0x2;
        /// The node can write them.
        const READ_WRITE = 0x4;
        /// They hold no data.
        const EMPTY_RECORD = 0x8;
        /// The output feeds an array of nodes.
        const NODE_ARRAY = 0x10;
        /// They belong to one thread.
        const THREAD_RECORD = 0x20;
        /// They belong to a thread group.
        const GROUP_RECORD = 0x40;
        /// Also the mask of the two record kinds above.
        const DISPATCH_RECORD = 0x60;
        /// The record is `[NodeTrackRWInputSharing]`.
        const TRACK_RW_INPUT_SHARING = 0x100;
        /// Other groups see writes to it after a barrier.
        const GLOBALLY_COHERENT = 0x200;
    }
}
