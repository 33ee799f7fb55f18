//! Builds and runs the C++ sources beside this file.
//!
//! `DXC_INCLUDE` lists folders with Microsoft's `dxcapi.h` and `d3d12shader.h`, which then take the place of ours.

use std::env;
use std::env::consts::{ARCH, DLL_EXTENSION, EXE_EXTENSION};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::library_path;

pub const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.replace("\r\n", "\n")
}

/// What a source becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Product {
    /// A program that loads a library itself.
    Host,
    /// A program that is linked to ours.
    LinkedHost,
    Library,
}

/// Compiles `name.cpp`, and gives the file that was made.
pub fn build(name: &str, product: Product) -> PathBuf {
    let tests = Path::new(TESTS);
    let extension = if product == Product::Library { DLL_EXTENSION } else { EXE_EXTENSION };
    let folder = absolute(env!("CARGO_TARGET_TMPDIR"));
    let made = folder.join(name).with_extension(extension);
    let mut command = if cfg!(target_env = "msvc") {
        cc::windows_registry::find(ARCH, "cl.exe").expect("Visual Studio has cl.exe")
    } else {
        Command::new(env::var_os("CXX").unwrap_or("c++".into()))
    };
    let microsoft = env::var_os("DXC_INCLUDE");
    for folder in microsoft.iter().flat_map(env::split_paths).chain([tests.join("../include"), tests.join("include")]) {
        command.arg("-I").arg(absolute(folder));
    }
    command.current_dir(folder).arg(absolute(tests.join(name).with_extension("cpp")));
    if cfg!(target_env = "msvc") {
        add_msvc_options(&mut command, product, &made);
    } else {
        add_gnu_options(&mut command, product, &made);
    }
    output_of(&mut command);
    made
}

/// Under Wine, the paths that cargo gave lack their drive.
fn absolute(path: impl AsRef<Path>) -> PathBuf {
    std::path::absolute(path).unwrap()
}

fn add_msvc_options(command: &mut Command, product: Product, made: &Path) {
    command.args(["-nologo", "-std:c++17", "-EHsc", "-utf-8", "-Fe:"]).arg(made).args(["ole32.lib", "oleaut32.lib"]);
    if product == Product::LinkedHost {
        command.arg(library_path().with_extension("dll.lib"));
    } else if product == Product::Library {
        command.args(["-LD", "-link", "-EXPORT:DxcCreateInstance"]);
    }
}

fn add_gnu_options(command: &mut Command, product: Product, made: &Path) {
    command.args(["-std=c++17", "-pthread", "-o"]).arg(made);
    if product == Product::LinkedHost {
        command.arg(library_path());
    } else if product == Product::Library {
        command.args(["-shared", "-fPIC"]);
        // The name of Microsoft's, which is ours too.
        command.args(cfg!(target_os = "linux").then_some("-Wl,-soname,libdxcompiler.so"));
    }
    command.args(if cfg!(windows) { &["-static", "-lole32", "-loleaut32"][..] } else { &["-ldl"] });
}

/// A program that finds no original DXC but what its test sets up.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_remove("HLSLC_ORIGINAL_DXC");
    command
}
