//! Puts glibc's heap, which serves both Rust and LLVM, on huge pages.
//!
//! A small compile touches a few megabytes once, and faulting those in 4 KiB at a time takes an eighth of its time.
//! glibc's heap is dense, so huge pages add little to it; an allocator with pages for each size would touch many.

const HUGE_PAGE: usize = 2 << 20;
/// Only the part that is used takes memory. A heap that outgrows this goes on in small pages.
const RESERVE: usize = 512 << 20;

/// For the program only: a library must leave the heap to its host.
pub fn use_huge_pages() {
    // SAFETY: the advice covers only the block, and changes no contents. The block is never read or written.
    unsafe {
        // Large blocks come from the heap too, and it never shrinks.
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        // Fast bins put off the merging of free blocks until they have left the cache.
        libc::mallopt(libc::M_MXFAST, 0);
        let block = libc::malloc(RESERVE);
        if !block.is_null() {
            let gap = HUGE_PAGE - block.addr() % HUGE_PAGE;
            libc::madvise(block.add(gap), RESERVE - HUGE_PAGE, libc::MADV_HUGEPAGE);
            // The gap stays allocated, so that the next block is in the first huge page.
            std::hint::black_box(libc::realloc(block, gap));
        }
    }
}
