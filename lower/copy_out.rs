//! The temporaries that stand for `out` and `inout` arguments while a call runs.

use dxil::Stage;
use hlsl::hir::Direction;
use hlsl::types::TypeId;

use super::error::Result;
use super::frame::CopyOut;
use super::function_builder::FunctionBuilder;
use super::place::Place;
use super::record::is_thread_record;

impl<'a> FunctionBuilder<'a> {
    /// Makes the temporary of type `parameter` for `target`, which holds a `ty`.
    pub fn copy_in(
        &mut self,
        target: Place<'a>,
        ty: TypeId,
        parameter: TypeId,
        direction: Direction,
    ) -> Result<Place<'a>> {
        let temporary = self.new_variable(parameter)?;
        // If the shader ends before an `out` parameter is set, the payload must keep what it had.
        let may_end_early = matches!(self.stage(), Stage::AnyHit | Stage::Library);
        if direction == Direction::InOut || may_end_early && self.leads_to_payload(&target) {
            let source = self.convert(target.clone(), ty, parameter)?;
            self.copy(&temporary, &source)?;
        }
        self.pending_copies.push(CopyOut { temporary: temporary.clone(), target, ty });
        Ok(temporary)
    }

    /// Ends the temporaries that were made since there were `outer` of them.
    pub fn copy_out(&mut self, outer: usize) -> Result<()> {
        self.pending_copies.split_off(outer).into_iter().try_for_each(|copy| self.copy_back(copy))
    }

    /// Brings the payload up to date before `IgnoreHit` or `AcceptHitAndEndSearch`, after which no call returns.
    pub fn flush_payload_copies(&mut self) -> Result<()> {
        // Innermost first, since a target may be the temporary of an outer call.
        for copy in self.pending_copies.clone().into_iter().rev() {
            if self.leads_to_payload(&copy.target) {
                self.copy_back(copy)?;
            }
        }
        Ok(())
    }

    /// Whether a place is part of a payload, or of a temporary that will be copied to one.
    fn leads_to_payload(&self, place: &Place<'a>) -> bool {
        let mut place = place;
        for copy in self.pending_copies.iter().rev() {
            if place.variable().zip(copy.temporary.variable()).is_some_and(|(a, b)| std::rc::Rc::ptr_eq(a, b)) {
                place = &copy.target;
            }
        }
        is_thread_record(place)
    }

    fn copy_back(&mut self, CopyOut { temporary, target, ty }: CopyOut<'a>) -> Result<()> {
        let from = temporary.ty;
        let source = self.convert(temporary, from, ty)?;
        self.copy(&target, &source)
    }
}
