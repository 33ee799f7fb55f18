//! Builds `engine.cpp` and runs each of its scenarios. `DXCOMPILER_COMPILES` says how long to look for leaks.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use super::cpp::{self, output_of};
use super::library_path;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| cpp::build("engine", &[library_path().as_ref()]));

fn run(scenario: &str) {
    let mut command = cpp::command(&PROGRAM);
    command.args([scenario, &env::var("DXCOMPILER_COMPILES").unwrap_or("60".to_owned())]);
    command.env("LD_LIBRARY_PATH", library_path().parent().unwrap());
    // Blocks in the allocator's cache would count as in use.
    command.env("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");
    print!("{}", output_of(&mut command));
}

macro_rules! scenarios {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            run(stringify!($name));
        }
    )*};
}

scenarios!(outputs, errors, blobs, reflection, library, linking, pdb, signing, floats, threads, leaks);

#[test]
fn only_the_entry_points_are_exported() {
    let symbols = output_of(Command::new("nm").args(["-D", "--defined-only", "-j"]).arg(library_path()));
    assert_eq!(symbols, "DxcCreateInstance\nDxcCreateInstance2\n");
}
