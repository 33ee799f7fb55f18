//! The `hlslc` program.

/// It replaces `malloc` too, and so serves LLVM. The library leaves that choice to its host.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    hlslc::main()
}
