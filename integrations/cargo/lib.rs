//! Compiles HLSL shaders from a build script.
//!
//! The work is done by the `hlslc` program in `$HLSLC` or on the `PATH`, so this crate needs no LLVM.
//!
//! ```no_run
//! // In build.rs:
//! hlslc_build::compile("shaders.toml");
//! ```
//!
//! The crate that is being built then gets a module with the manifest's name:
//!
//! ```text
//! mod shaders {
//!     include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
//! }
//! ```
//!
//! | Item | What it is |
//! | --- | --- |
//! | `shaders::lit` | The shader named `lit`. With permutations it has a module for each, such as `lit::fog_1`. |
//! | `lit::PERMUTATIONS` | The macro values and the bytes of each permutation. |
//! | `lit::BYTES` | The container. |
//! | `lit::THREADS` | The size of a thread group, if the stage has one. |
//! | `lit::ALBEDO` | The `Binding` of the resource `albedo`. Resources that the shader does not use have none. |
//! | `lit::Scene` | A `#[repr(C)]` struct with the layout of the cbuffer `Scene`, or of a structured buffer's element. |
//! | `shaders::Plain` | The trait that gives those structs `to_bytes`. |
//! | `shaders::Array` | An array or matrix whose elements are padded, as they are in a cbuffer. |
//!
//! A `bool` is a `u32`, a 16-bit float is its bits in a `u16`, and a matrix is an array of its columns, or of its rows
//! if it is `row_major`.

#![warn(missing_docs)]

mod formats;
mod module;
mod names;
mod rerun;
mod structs;

#[cfg(test)]
#[allow(dead_code)]
mod support;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use formats::{Index, Message};

const HOW_TO_INSTALL: &str = "Unpack an archive of hlslc, or run `cargo install --locked --path .` in its repository.\n\
                              Then put the program on the PATH, or set HLSLC to its path.";

/// Compiles the shaders of a manifest, and writes their module to `OUT_DIR` under the manifest's name.
///
/// Cargo is told of every file that was read or looked for. After an error this prints it and ends the build script.
pub fn compile(manifest: impl AsRef<Path>) {
    if let Err(text) = try_compile(manifest.as_ref()) {
        eprintln!("{}", text.trim_end());
        process::exit(1);
    }
}

fn try_compile(manifest: &Path) -> Result<(), String> {
    let out = env::var_os("OUT_DIR").ok_or("error: OUT_DIR is not set; call hlslc_build from a build script")?;
    let stem = manifest.file_stem().unwrap_or_default().to_string_lossy();
    reserve_module(&stem, manifest)?;
    let folder = Path::new(&out).join(&*stem);
    let program = find_program()?;
    run(&program, manifest, &folder)?;

    let index: Index = formats::read(&folder.join("index.json"))?;
    let path = Path::new(&out).join(format!("{stem}.rs"));
    fs::write(&path, module::generate(&index, &folder, &stem)?)
        .map_err(|error| format!("error: cannot write `{}`: {error}", path.display()))?;

    for path in rerun::paths(&index, manifest, program, &folder) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    println!("cargo::rerun-if-env-changed=HLSLC");
    Ok(())
}

/// Two manifests of one name would be written to one module.
fn reserve_module(stem: &str, manifest: &Path) -> Result<(), String> {
    static MODULES: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut modules = MODULES.lock().unwrap_or_else(PoisonError::into_inner);
    let first = modules.entry(stem.to_lowercase()).or_insert_with(|| manifest.to_owned());
    if first == manifest {
        return Ok(());
    }
    Err(format!("error: `{}` and `{}` would both become {stem}.rs; rename one", first.display(), manifest.display()))
}

/// The program's own path, so that cargo can see when it is replaced.
fn find_program() -> Result<PathBuf, String> {
    let name = env::var_os("HLSLC").filter(|name| !name.is_empty()).unwrap_or("hlslc".into());
    which::which(&name)
        .map_err(|_| format!("error: the shader compiler `{}` was not found.\n{HOW_TO_INSTALL}", name.display()))
}

fn run(program: &Path, manifest: &Path, folder: &Path) -> Result<(), String> {
    let mut command = Command::new(program);
    command.arg("build").arg(manifest).arg("--out").arg(folder).args(["--reflect-json", "--message-format=json"]);
    // Checkouts that share a target folder share OUT_DIR too.
    command.arg("--take-over");
    if let Some(jobs) = env::var_os("NUM_JOBS") {
        command.arg("-j").arg(jobs);
    }
    let output = command.output().map_err(|error| format!("error: cannot run `{}`: {error}", program.display()))?;
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Message>();
    let text: String = messages.map_while(Result::ok).map(|message| message.rendered).collect();
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        let summary: String = log.split_inclusive('\n').filter(|line| !line.starts_with('[')).collect();
        return Err(format!("{text}{summary}hlslc ended with {}", output.status));
    }
    for line in text.lines().filter(|line| !line.is_empty()) {
        println!("cargo::warning={line}");
    }
    Ok(())
}
