//! The limits on what inlining and unrolling may make of a program. `docs/limits.md` lists them.
//!
//! The parser bounds each function, but calls and loops multiply its depth and its size.

use super::{Codegen, Result};

/// Calls inside one another.
pub const DEEPEST_CALLS: usize = 8192;
/// Calls in a compile.
pub const MOST_CALLS: usize = 1 << 18;
/// Statements and expressions inside one another, through all calls.
pub const DEEPEST_NESTING: u32 = 1 << 18;
const MOST_EXPRESSIONS: u32 = 4_000_000;
/// Fields and elements that are named or copied one by one.
const MOST_MEMBERS: u32 = 1 << 24;
const MOST_INSTRUCTIONS: u64 = 1 << 22;
/// The values of variables, counted once for each way that waits to be joined.
const MOST_KEPT_VALUES: usize = 1 << 27;

/// The stack that is kept free for the walks over one expression or one function, which do not ask for more.
const RESERVED_STACK: usize = 96 << 20;
const STACK_SEGMENT: usize = 256 << 20;
/// How many levels of nesting lie between two looks at the stack.
const LEVELS_PER_CHECK: u32 = 256;

/// What has been counted towards the limits.
#[derive(Default)]
pub struct Work {
    nesting: u32,
    expressions: u32,
    members: u32,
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

impl Codegen<'_> {
    /// Emits a statement or an expression inside the current one.
    pub fn nested<T>(&mut self, emit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.work.nesting == DEEPEST_NESTING {
            return Err(self.error(too_deeply_nested()));
        }
        self.work.nesting += 1;
        let is_due = self.work.nesting.is_multiple_of(LEVELS_PER_CHECK);
        let result = if is_due { with_stack(|| emit(self)) } else { emit(self) };
        self.work.nesting -= 1;
        result
    }

    pub fn count_expression(&mut self) -> Result<()> {
        self.work.expressions += 1;
        self.require_at_most(self.work.expressions, MOST_EXPRESSIONS, "expressions")?;
        self.check_size()
    }

    pub fn count_member(&mut self) -> Result<()> {
        self.work.members += 1;
        self.require_at_most(self.work.members, MOST_MEMBERS, "accesses to fields and elements")?;
        self.check_size()
    }

    /// Refuses a run-time choice among objects, which cannot lie in memory, before it takes too many instructions.
    pub fn check_choice(&self, objects: u64) -> Result<()> {
        const INSTRUCTIONS_FOR_EACH: u64 = 4;
        self.require_at_most(objects.saturating_mul(INSTRUCTIONS_FOR_EACH), MOST_INSTRUCTIONS, "instructions")
    }

    /// One expression may take an instruction for each of a thousand components, and one branch a copy of all variables.
    fn check_size(&self) -> Result<()> {
        self.require_at_most(self.b.llvm.instruction_count(), MOST_INSTRUCTIONS, "instructions")?;
        self.require_at_most(self.slots.kept_values(), MOST_KEPT_VALUES, "values kept for open branches")
    }

    fn require_at_most<N: PartialOrd + std::fmt::Display>(&self, count: N, most: N, what: &str) -> Result<()> {
        if count > most {
            return Err(self.error(format!("inlining and unrolling exceed the limit of {most} {what} in one shader")));
        }
        Ok(())
    }
}
