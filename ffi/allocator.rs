//! Rust's allocator in the program, on glibc.
//!
//! A compile makes tens of thousands of small blocks, for which `malloc` would take a twentieth of its time. Here each
//! is cut from a chunk of glibc's heap, and a freed one waits in a list for the next of its size. Such blocks never go
//! back to glibc, so this is only for a process that ends with its compile or its build.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// The alignment of small blocks, and the step between their sizes. Each has room for a pointer.
const GRAIN: usize = 8;
const LARGEST: usize = 512;
const CHUNK: Layout = Layout::new::<[u64; 4096]>();

static KEEPS_BLOCKS: AtomicBool = AtomicBool::new(false);

/// The pools of threads that have ended.
static SPARE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

thread_local! {
    static POOL: Pool = const { Pool::empty() };
}

struct Pool {
    /// For each size, the last freed block. It holds the address of the one before.
    freed: [Cell<*mut u8>; LARGEST / GRAIN],
    /// The unused part of the latest chunk.
    rest: Cell<*mut u8>,
    room: Cell<usize>,
}

// SAFETY: nothing but the pool refers to its blocks.
unsafe impl Send for Pool {}

/// It is the system's allocator until `keep_small_blocks` is called.
pub struct Allocator;

impl Allocator {
    /// This cannot be undone, so no block from a chunk ever reaches `free`.
    pub(crate) fn keep_small_blocks() {
        KEEPS_BLOCKS.store(true, Ordering::Relaxed);
    }

    /// Runs the whole work of a thread, and passes the blocks that it has freed on to a later one.
    pub(crate) fn recycling<T>(work: impl FnOnce() -> T) -> T {
        let spare = || SPARE.lock().unwrap_or_else(PoisonError::into_inner);
        let other = spare().pop().unwrap_or(Pool::empty());
        POOL.with(|pool| pool.swap(&other));
        let result = work();
        POOL.with(|pool| pool.swap(&other));
        spare().push(other);
        result
    }
}

/// A block of glibc's may later join a list, so it too has the full size of its class.
fn padded(layout: Layout) -> Layout {
    layout.align_to(GRAIN).map_or(layout, |layout| layout.pad_to_align())
}

/// The index of the list for a block, if it belongs in one.
#[inline]
fn class(layout: Layout) -> Option<usize> {
    let is_small = layout.size() <= LARGEST && layout.align() <= GRAIN;
    (is_small && KEEPS_BLOCKS.load(Ordering::Relaxed)).then(|| (layout.size() - 1) / GRAIN)
}

impl Pool {
    const fn empty() -> Self {
        Self { freed: [const { Cell::new(null_mut()) }; _], rest: Cell::new(null_mut()), room: Cell::new(0) }
    }

    fn swap(&self, other: &Self) {
        self.freed.iter().zip(&other.freed).for_each(|(own, other)| own.swap(other));
        self.rest.swap(&other.rest);
        self.room.swap(&other.room);
    }

    #[inline]
    fn take(&self, class: usize) -> *mut u8 {
        let block = self.freed[class].get();
        if !block.is_null() {
            // SAFETY: `dealloc` wrote this link, and the block has been unused since.
            self.freed[class].set(unsafe { block.cast::<*mut u8>().read() });
            return block;
        }
        let size = (class + 1) * GRAIN;
        if self.room.get() < size && !self.add_chunk() {
            return null_mut();
        }
        self.room.set(self.room.get() - size);
        self.rest.replace(self.rest.get().wrapping_add(size))
    }

    #[cold]
    fn add_chunk(&self) -> bool {
        // SAFETY: the size is not zero.
        self.rest.set(unsafe { System.alloc(CHUNK) });
        let has_chunk = !self.rest.get().is_null();
        self.room.set(if has_chunk { CHUNK.size() } else { 0 });
        has_chunk
    }
}

// SAFETY: a block is in at most one list, of one thread, and has at least the size and the alignment of that class.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match class(layout) {
            Some(class) => POOL.with(|pool| pool.take(class)),
            None => unsafe { System.alloc(padded(layout)) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match class(layout) {
            Some(class) => POOL.with(|pool| unsafe { block.cast::<*mut u8>().write(pool.freed[class].replace(block)) }),
            None => unsafe { System.dealloc(block, padded(layout)) },
        }
    }

    /// glibc knows when memory is fresh, and then leaves it untouched.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let Some(class) = class(layout) else { return unsafe { System.alloc_zeroed(padded(layout)) } };
        let block = POOL.with(|pool| pool.take(class));
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the size suits the alignment, and that the block has the old layout.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, layout.align());
            if class(layout).is_none() && class(new).is_none() {
                return System.realloc(block, padded(layout), padded(new).size());
            }
            let moved = self.alloc(new);
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[test]
fn blocks_keep_their_contents_through_every_size() {
    let layout = |size| Layout::array::<u8>(size).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    // SAFETY: each block is used within its size, and given back once.
    unsafe {
        let mut blocks: Vec<_> = (0..200u8).map(|fill| (Allocator.alloc(layout(1)), 1, fill)).collect();
        blocks.iter().for_each(|&(block, _, fill)| block.write(fill));
        Allocator::keep_small_blocks();
        for _ in 0..20_000 {
            let (block, size, fill) = &mut blocks[random.usize(..200)];
            let new_size = random.usize(1..2 * LARGEST);
            *block = Allocator.realloc(*block, layout(*size), new_size);
            assert!(std::slice::from_raw_parts(*block, new_size.min(*size)).iter().all(|byte| byte == fill));
            block.write_bytes(*fill, new_size);
            *size = new_size;
        }
        blocks.into_iter().for_each(|(block, size, _)| Allocator.dealloc(block, layout(size)));
    }
}
