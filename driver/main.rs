//! The `hlslc` program.

fn main() {
    hlslc::main()
}
