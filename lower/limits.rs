//! The limits on what inlining and unrolling may make of a program. `docs/limits.md` lists them.
//!
//! The parser bounds each function, but calls and loops multiply its depth and its size.

/// Calls inside one another.
pub const DEEPEST_CALLS: usize = 8192;
/// Calls in a compile.
pub const MOST_CALLS: usize = 1 << 18;
/// Statements and expressions inside one another, through all calls.
pub const DEEPEST_NESTING: u32 = 1 << 18;
pub const MOST_EXPRESSIONS: u32 = 4_000_000;
/// Fields and elements that are named or copied one by one.
pub const MOST_MEMBERS: u32 = 1 << 24;
pub const MOST_INSTRUCTIONS: u64 = 1 << 22;
/// The values of variables, counted once for each way that waits to be joined.
pub const MOST_KEPT_VALUES: usize = 1 << 27;

/// The stack that is kept free for the walks over one expression or one function, which do not ask for more.
const RESERVED_STACK: usize = 96 << 20;
const STACK_SEGMENT: usize = 256 << 20;
/// How many levels of nesting lie between two looks at the stack.
pub const LEVELS_PER_CHECK: u32 = 256;

/// What has been counted towards the limits.
#[derive(Default)]
pub struct Work {
    pub nesting: u32,
    pub expressions: u32,
    pub members: u32,
}

/// Runs a step of a recursion that goes through calls, on a new stack if this one is running out.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    crate::ffi::with_stack(RESERVED_STACK, STACK_SEGMENT, step)
}

pub fn too_many_nested_calls() -> String {
    format!("calls exceed the limit of {DEEPEST_CALLS} inside one another")
}

pub fn too_deeply_nested() -> String {
    format!("inlining exceeds the limit of {DEEPEST_NESTING} statements and expressions inside one another")
}
