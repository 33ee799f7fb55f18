//! The `hlslc` program.

/// The library leaves this choice to its host, and with glibc `ffi/heap.rs` does better.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    hlslc::main()
}
