//! Finds out whether a static array is filled before anything reads it, so that its first values do not matter.

use rustc_hash::FxHashSet;

use super::copies::Line;
use crate::ffi::{Analyses, Block, Opcode, Value};

/// `stores` are all that write the array, each with the elements that it goes to.
pub fn is_filled_before<'a>(
    loads: &[Value<'a>],
    stores: &[(Value<'a>, Line<'a>)],
    length: usize,
    analyses: Analyses<'a>,
) -> bool {
    let meet = |a: Block<'a>, b: Block<'a>| {
        let mut dominators = std::iter::successors(Some(a), |&block| analyses.immediate_dominator(block));
        dominators.find(|&block| analyses.dominates(block, b)).unwrap_or(a.function().entry())
    };
    let Some(home) = loads.iter().map(|load| load.block()).reduce(meet) else { return true };
    let loads = FxHashSet::from_iter(loads);
    let early = FxHashSet::from_iter(home.instructions().take_while(|it| !loads.contains(it)));
    let mut is_filled = vec![false; length];
    for &(store, line) in stores {
        let block = store.block();
        let values = match line.variable {
            None if early.contains(&store) || block != home && analyses.dominates(block, home) => 0..1,
            None => continue,
            Some(counter) => counted_values(counter, block, home, analyses).unwrap_or(0..0),
        };
        let written = line.elements(length).filter(|(value, _)| values.contains(value));
        written.for_each(|(_, element)| is_filled[element] = true);
    }
    !is_filled.contains(&false)
}

/// The values of a loop's counter for which `block` has surely run, once `later` is reached.
fn counted_values<'a>(
    counter: Value<'a>,
    block: Block<'a>,
    later: Block<'a>,
    analyses: Analyses<'a>,
) -> Option<std::ops::Range<i64>> {
    let phi = counter.as_phi().filter(|phi| phi.operand_count() == 2)?;
    let counted = analyses.loop_at(phi.block())?;
    let (next, latch) = phi.incoming().find(|&(_, source)| counted.contains(source))?;
    let first = phi.operands().find_map(Value::as_signed)?;
    let steps_by_one = next.is(Opcode::Add) && next.operand(0) == counter && next.operand(1).as_int() == Some(1);
    let is_exit = |from: Block| from.successors().any(|to| !counted.contains(to));
    let ends_at_latch = counted.blocks().into_iter().all(|it| it == latch || !is_exit(it));
    let is_sure = analyses.dominates(block, latch) && analyses.dominates(latch, later) && !counted.contains(later);
    (steps_by_one && ends_at_latch && is_sure).then(|| Some(first..first + i64::from(counted.trip_count()?)))?
}
