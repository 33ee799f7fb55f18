//! The names of DXIL's named metadata, and the tags in its property lists.

pub const IDENT: &str = "llvm.ident";
pub const MODULE_FLAGS: &str = "llvm.module.flags";
pub const VERSION: &str = "dx.version";
pub const VALIDATOR: &str = "dx.valver";
pub const SHADER_MODEL: &str = "dx.shaderModel";
pub const RESOURCES: &str = "dx.resources";
pub const TYPE_ANNOTATIONS: &str = "dx.typeAnnotations";
pub const VIEW_ID_STATE: &str = "dx.viewIdState";
pub const PAYLOADS: &str = "dx.dxrPayloadAnnotations";
pub const ENTRY_POINTS: &str = "dx.entryPoints";
pub const COUNTERS: &str = "dx.counters";

/// The names that a program may have. The others belong to its reflection and debug twins.
pub const IN_PROGRAM: [&str; 10] = [
    IDENT,
    MODULE_FLAGS,
    VERSION,
    VALIDATOR,
    SHADER_MODEL,
    RESOURCES,
    TYPE_ANNOTATIONS,
    VIEW_ID_STATE,
    PAYLOADS,
    ENTRY_POINTS,
];

/// What starts a list of struct annotations or of payload annotations.
pub const STRUCTS: u32 = 0;
pub const PAYLOAD_ACCESS: u32 = 0;

pub mod entry {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const AUTO_BINDING_SPACE: u32 = 5;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTE_SIZE: u32 = 7;
    pub const STAGE: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const ROOT_SIGNATURE: u32 = 12;
    pub const NODE_LAUNCH: u32 = 13;
    pub const NODE_IS_PROGRAM_ENTRY: u32 = 14;
    pub const NODE_ID: u32 = 15;
    pub const NODE_LOCAL_ROOT_INDEX: u32 = 16;
    pub const NODE_SHARE_INPUT_OF: u32 = 17;
    pub const NODE_DISPATCH_GRID: u32 = 18;
    pub const NODE_MAX_RECURSION_DEPTH: u32 = 19;
    pub const NODE_INPUTS: u32 = 20;
    pub const NODE_OUTPUTS: u32 = 21;
    pub const NODE_MAX_DISPATCH_GRID: u32 = 22;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

pub mod port {
    pub const OUTPUT_ID: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const MAX_RECORDS_SHARED_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const ALLOW_SPARSE_NODES: u32 = 6;
}

pub mod record {
    pub const SIZE: u32 = 0;
    pub const DISPATCH_GRID: u32 = 1;
    pub const ALIGNMENT: u32 = 2;
}

pub mod element {
    pub const STREAM: u32 = 0;
    pub const DYNAMIC_MASK: u32 = 2;
    pub const USAGE_MASK: u32 = 3;
}

pub mod resource {
    pub const COMPONENT: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK: u32 = 2;
    pub const ATOMIC64: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
}

pub mod field {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const SEMANTIC: u32 = 4;
    pub const NAME: u32 = 6;
    pub const COMPONENT: u32 = 7;
    pub const USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;

    pub const ROW_MAJOR: u32 = 1;
    pub const COLUMN_MAJOR: u32 = 2;
}
