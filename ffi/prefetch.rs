//! Keeps walks over large functions from waiting for memory.

/// How far ahead of itself a walk asks for memory, in bytes.
pub const AHEAD: isize = 4096;

/// Asks for the memory that a walk will probably reach soon. Blocks and instructions mostly lie in their order, at
/// distances too uneven for the processor to guess, and a very large function does not fit its caches.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<T>(item: *mut T, distance: isize) {
    #[cfg(target_arch = "x86_64")]
    for line in [0, 64, 128] {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch of any address has no effect.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(item.cast::<i8>().wrapping_offset(distance + line)) };
    }
}
