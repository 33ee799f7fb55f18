//! The large stacks that compiles run on, on Unix.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use corosensei::stack::{DefaultStack, Stack};

/// How much of a spare stack stays in memory: more than nearly every compile uses, and a whole number of pages.
const KEPT: usize = 1 << 20;

/// Mapping a stack and faulting it in would take a twentieth of a small compile's time.
static SPARE: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

thread_local! {
    /// The addresses of the stack that this thread was last given. Of a host's own, which may be a fiber's, nothing is
    /// known.
    static CURRENT: Cell<Range<usize>> = const { Cell::new(0..0) };
}

/// Runs `job` with `needed` bytes of stack, on another stack of `size` bytes if this one has less.
pub fn with_stack<T>(needed: usize, size: usize, job: impl FnOnce() -> T) -> T {
    let outer = Restore(CURRENT.take());
    let here = (&raw const outer).addr();
    if outer.0.contains(&here) && here - outer.0.start >= needed {
        CURRENT.set(outer.0.clone());
        return job();
    }
    let spare = || SPARE.lock().unwrap_or_else(PoisonError::into_inner);
    let found = spare().pop_if(|stack| addresses(stack).len() >= size);
    let mut stack = found.unwrap_or_else(|| DefaultStack::new(size).expect("there are addresses for a stack"));
    CURRENT.set(addresses(&stack));
    let result = corosensei::on_stack(&mut stack, job);
    release_depths(&mut stack);
    spare().push(stack);
    result
}

/// Puts back [`CURRENT`], after a panic too.
struct Restore(Range<usize>);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0.clone());
    }
}

fn addresses(stack: &DefaultStack) -> Range<usize> {
    stack.limit().get()..stack.base().get()
}

/// Gives back the memory that a deep recursion has touched.
fn release_depths(stack: &mut DefaultStack) {
    let addresses = addresses(stack);
    let start = std::ptr::without_provenance_mut(addresses.start);
    // SAFETY: the pages belong to this stack, on which nothing runs.
    unsafe { libc::madvise(start, addresses.len().saturating_sub(KEPT), libc::MADV_DONTNEED) };
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: usize = 64 << 20;

    fn use_stack(bytes: usize) -> usize {
        let frame = std::hint::black_box([1u8; 1 << 16]);
        if bytes <= frame.len() { 0 } else { use_stack(bytes - frame.len()) + usize::from(frame[0]) }
    }

    #[test]
    fn a_stack_can_start_another_and_a_panic_leaves_both() {
        let twice = |job: fn() -> usize| with_stack(SIZE, SIZE, || with_stack(SIZE, SIZE, job));
        assert!(std::panic::catch_unwind(|| twice(|| panic!("inside"))).is_err());
        assert!(CURRENT.take().is_empty());
        assert_eq!(twice(|| use_stack(16 << 20)), 255);
    }

    #[test]
    fn a_small_fiber_of_the_hosts_is_left() {
        let on_fiber = || corosensei::on_stack(DefaultStack::default(), || with_stack(1, SIZE, || use_stack(16 << 20)));
        assert_eq!(on_fiber(), 255);
        assert_eq!(with_stack(SIZE, SIZE, on_fiber), 255);
    }
}
