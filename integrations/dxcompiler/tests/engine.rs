//! Builds `engine.cpp` and runs each of its scenarios. `DXCOMPILER_COMPILES` says how long to look for leaks.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use super::cpp::{self, Product, output_of};
use super::library_path;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| cpp::build("engine", Product::LinkedHost));

fn run(scenario: &str) {
    let mut command = cpp::command(&PROGRAM);
    command.args([scenario, &env::var("DXCOMPILER_COMPILES").unwrap_or("60".to_owned())]);
    // Windows looks for a library in the working folder, and the others where these say.
    let folder = library_path().parent().unwrap().to_owned();
    command.current_dir(&folder).env("LD_LIBRARY_PATH", &folder).env("DYLD_LIBRARY_PATH", &folder);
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

scenarios!(outputs, errors, blobs, reflection, library, linking, pdb, signing, floats, threads, small_stack);

#[test]
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), ignore = "it measures glibc's heap")]
fn leaks() {
    run("leaks");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it reads the symbols of an ELF file")]
fn only_the_entry_points_are_exported() {
    let symbols = output_of(Command::new("nm").args(["-D", "--defined-only", "-j"]).arg(library_path()));
    assert_eq!(symbols, "DxcCreateInstance\nDxcCreateInstance2\n");
}
