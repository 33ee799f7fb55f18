//! Counts the work of lowering, and refuses a program that exceeds a [limit](super::limits).

use hlsl::Span;

use super::error::{Error, Result};
use super::function_builder::FunctionBuilder;
use super::limits::*;

impl FunctionBuilder<'_> {
    /// Emits a statement or an expression inside the current one. An error in it that has no place yet gets `span`.
    pub fn nested<T>(&mut self, span: Span, emit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.shared.work.nesting == DEEPEST_NESTING {
            return Err(self.place_error(Error::Unplaced(too_deeply_nested()), span));
        }
        self.shared.work.nesting += 1;
        let is_due = self.shared.work.nesting.is_multiple_of(LEVELS_PER_CHECK);
        let result = if is_due { with_stack(|| emit(self)) } else { emit(self) };
        self.shared.work.nesting -= 1;
        result.map_err(|error| self.place_error(*error, span))
    }

    pub fn count_expression(&mut self) -> Result<()> {
        self.shared.work.expressions += 1;
        self.require_at_most(self.shared.work.expressions, MOST_EXPRESSIONS, "expressions")?;
        self.check_size()
    }

    pub fn count_member(&mut self) -> Result<()> {
        self.shared.work.members += 1;
        self.require_at_most(self.shared.work.members, MOST_MEMBERS, "accesses to fields and elements")?;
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
            return Err(Error::unplaced(format!(
                "inlining and unrolling exceed the limit of {most} {what} in one shader"
            )));
        }
        Ok(())
    }
}
