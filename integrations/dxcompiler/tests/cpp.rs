//! Builds and runs the C++ sources beside this file.
//!
//! `DXC_INCLUDE` lists folders with Microsoft's `dxcapi.h` and `d3d12shader.h`, which then take the place of ours.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// Compiles `name.cpp`, and gives the file that was made.
pub fn build(name: &str, arguments: &[&OsStr]) -> PathBuf {
    let tests = Path::new(TESTS);
    let made = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut command = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
    let microsoft = env::var_os("DXC_INCLUDE");
    for folder in microsoft.iter().flat_map(env::split_paths).chain([tests.join("../include"), tests.join("include")]) {
        command.arg("-I").arg(folder);
    }
    command.args(["-std=c++17", "-pthread", "-o"]).arg(&made).arg(tests.join(name).with_extension("cpp"));
    output_of(command.args(arguments).arg("-ldl"));
    made
}

/// A program that finds no original DXC but what its test sets up.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_remove("HLSLC_ORIGINAL_DXC");
    command
}
