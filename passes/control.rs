//! Builds loops and branches in the middle of a block.

use crate::ffi::{Block, Builder, IntPredicate, Value};

impl<'a> Builder<'a> {
    /// Cuts the block at the builder, which is before an instruction, and leaves the first half without a terminator.
    fn cut(&self) -> (Block<'a>, Block<'a>) {
        let before = self.block();
        let after = self.next_instruction().expect("the builder is before an instruction").split_block();
        before.terminator().expect("the halves are joined").erase();
        self.position_at_end(before);
        (before, after)
    }

    /// Runs `body` for each `i32` below `count`, with the values that the last round gave. Gives those of the final
    /// one.
    pub(super) fn repeat(
        &self,
        count: Value<'a>,
        initial: &[Value<'a>],
        body: impl FnOnce(Value<'a>, &[Value<'a>]) -> Vec<Value<'a>>,
    ) -> Vec<Value<'a>> {
        let zero = count.ty().zero();
        let one = count.ty().const_int(1);
        let (before, after) = self.cut();
        let header = before.insert_after();
        let may_skip = count.as_int().is_none_or(|count| count == 0);
        if may_skip {
            self.cond_br(self.icmp(IntPredicate::Eq, count, zero), after, header);
        } else {
            self.br(header);
        }
        self.position_at_end(header);
        let placeholder = self.unreachable();
        let phi = |block, first: Value<'a>| {
            let phi = self.phi(block, first.ty());
            phi.add_incoming(first, before);
            phi
        };
        let counter = phi(header, zero);
        let carried: Vec<_> = initial.iter().map(|&first| phi(header, first)).collect();
        self.position_before(placeholder);
        let mut results = body(*counter, &Vec::from_iter(carried.iter().map(|&phi| *phi)));
        let next = self.add(*counter, one);
        let latch = self.block();
        counter.add_incoming(next, latch);
        carried.iter().zip(&results).for_each(|(phi, &result)| phi.add_incoming(result, latch));
        self.cond_br(self.icmp(IntPredicate::Ult, next, count), header, after);
        self.position_at_start(after);
        placeholder.erase();
        for (result, &first) in results.iter_mut().zip(initial).filter(|_| may_skip) {
            let merged = phi(after, first);
            merged.add_incoming(*result, latch);
            *result = *merged;
        }
        results
    }

    /// Runs `arm(true)` where `condition` holds and `arm(false)` where not, and gives what they give.
    pub(super) fn either(
        &self,
        condition: Value<'a>,
        mut arm: impl FnMut(bool) -> Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        let (before, after) = self.cut();
        let otherwise = before.insert_after();
        let then = before.insert_after();
        self.cond_br(condition, then, otherwise);
        let mut merged = None;
        for (holds, block) in [(true, then), (false, otherwise)] {
            self.position_at_end(block);
            self.position_before(self.br(after));
            if let Some(value) = arm(holds) {
                merged.get_or_insert_with(|| self.phi(after, value.ty())).add_incoming(value, self.block());
            }
        }
        self.position_at_start(after);
        merged.as_deref().copied()
    }
}
