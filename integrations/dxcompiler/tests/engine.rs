//! Builds `engine.cpp` and runs each of its scenarios.
//!
//! `DXC_INCLUDE` lists folders with Microsoft's `dxcapi.h` and `d3d12shader.h`, which then take the place of those
//! in `include/`. `DXCOMPILER_COMPILES` says how long to look for leaks.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::library_path;

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("engine");
    let mut command = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
    let microsoft = env::var_os("DXC_INCLUDE");
    for folder in microsoft.iter().flat_map(env::split_paths).chain([tests.join("include")]) {
        command.arg("-I").arg(folder);
    }
    command.args(["-std=c++17", "-pthread", "-o"]).args([&program, &tests.join("engine.cpp"), &library_path()]);
    output_of(&mut command);
    program
});

fn run(scenario: &str) {
    let mut command = Command::new(&*PROGRAM);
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

scenarios!(outputs, errors, blobs, reflection, library, linking, pdb, signing, threads, leaks);

#[test]
fn only_the_entry_points_are_exported() {
    let symbols = output_of(Command::new("nm").args(["-D", "--defined-only", "-j"]).arg(library_path()));
    assert_eq!(symbols, "DxcCreateInstance\nDxcCreateInstance2\n");
}
