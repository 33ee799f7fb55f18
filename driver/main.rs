//! The `hlslc` program.

// The library leaves the choice of an allocator to its host.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
use hlslc::Allocator;
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
use mimalloc::MiMalloc as Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() {
    hlslc::main()
}
