//! The numbers of LLVM 3.7's blocks and records.

pub const MAGIC: [u8; 4] = *b"BC\xc0\xde";

/// The abbreviation ids that every block has.
pub mod abbreviation {
    pub const END_BLOCK: u64 = 0;
    pub const ENTER_BLOCK: u64 = 1;
    pub const DEFINE: u64 = 2;
    pub const NONE: u64 = 3;
    pub const FIRST_DEFINED: u64 = 4;
}

/// How an abbreviation encodes an operand.
pub mod encoding {
    pub const FIXED: u64 = 1;
    pub const VBR: u64 = 2;
    pub const ARRAY: u64 = 3;
    pub const CHAR6: u64 = 4;
}

pub mod block {
    pub const INFO: u32 = 0;
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTES: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

pub mod info {
    pub const SET_BLOCK: u32 = 1;
}

pub mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const GLOBAL: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const ALIAS: u32 = 9;
    /// In a global's record: its type is that of the contents.
    pub const EXPLICIT_TYPE: u64 = 2;
}

pub mod attribute {
    pub const LIST: u32 = 2;
    pub const GROUP: u32 = 3;
    pub const FUNCTION_SLOT: u64 = 0xffff_ffff;
    pub const KEYWORD: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_VALUE: u64 = 4;
    pub const ALIGN: u64 = 1;
    pub const DEREFERENCEABLE: u64 = 41;
}

pub mod ty {
    pub const COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const LABEL: u32 = 5;
    pub const OPAQUE: u32 = 6;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const METADATA: u32 = 16;
    pub const STRUCT: u32 = 18;
    pub const NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION: u32 = 21;
}

pub mod constant {
    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const STRING: u32 = 8;
    pub const C_STRING: u32 = 9;
    pub const CAST: u32 = 11;
    pub const GEP: u32 = 12;
    pub const IN_BOUNDS_GEP: u32 = 20;
    pub const DATA: u32 = 22;
}

pub mod metadata {
    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
}

pub mod symbol {
    pub const VALUE: u32 = 1;
}

pub mod function {
    pub const DECLARE_BLOCKS: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const SHUFFLE_VECTOR: u32 = 8;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const INSERT_VALUE: u32 = 27;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const SAME_LOCATION: u32 = 33;
    pub const CALL: u32 = 34;
    pub const LOCATION: u32 = 35;
    pub const ATOMIC: u32 = 38;
    pub const GEP: u32 = 43;
    pub const STORE: u32 = 44;
    pub const COMPARE_EXCHANGE: u32 = 46;
    /// Beside an alloca's alignment: its type is that of the contents.
    pub const ALLOCA_EXPLICIT_TYPE: u64 = 1 << 6;
    /// Beside a call's convention: the function's type follows.
    pub const CALL_EXPLICIT_TYPE: u64 = 1 << 15;
    pub const SEQUENTIALLY_CONSISTENT: u64 = 6;
    pub const CROSS_THREAD: u64 = 1;
}
