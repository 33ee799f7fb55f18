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
//! | `lit::Scene` | A `#[repr(C)]` struct with the layout of the cbuffer `Scene`, or of a structured buffer's element. Each permutation's module has it, and the shader's does if they all agree. |
//! | `shaders::types` | Each struct once. Those of one name and layout are one type, in all shaders and permutations. |
//! | `shaders::Plain` | The trait that gives those structs `to_bytes`. |
//! | `shaders::Array` | An array or matrix whose elements are padded, as they are in a cbuffer. |
//!
//! A `bool` is a `u32`, a 16-bit float is its bits in a `u16`, and a matrix is an array of its columns, or of its rows
//! if it is `row_major`.

#![warn(missing_docs)]

mod formats;
mod rerun;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::{Mutex, PoisonError};

use formats::{Index, Message};

const HOW_TO_INSTALL: &str = "Unpack an archive of hlslc, or run `cargo install --locked --path .` in its repository.\n\
                              Then put the program on the PATH, or set HLSLC to its path.";

/// Compiles the shaders of a manifest, and writes their module to `OUT_DIR` under the manifest's name.
///
/// The configuration is the one that is named like cargo's profile, `debug` or `release`, if the manifest has that.
/// Cargo is told of every file that was read or looked for. After an error this prints it and ends the build script.
pub fn compile(manifest: impl AsRef<Path>) {
    let profile = env::var("PROFILE").unwrap_or_default();
    try_compile(manifest.as_ref(), &format!("--optional-configuration={profile}")).unwrap_or_else(exit);
}

/// Does what [`compile`] does, with a configuration that the manifest must have.
pub fn compile_configuration(manifest: impl AsRef<Path>, configuration: &str) {
    try_compile(manifest.as_ref(), &format!("--configuration={configuration}")).unwrap_or_else(exit);
}

fn exit(text: String) {
    eprintln!("{}", text.trim_end());
    process::exit(1);
}

/// `configuration` is the option that chooses one.
fn try_compile(manifest: &Path, configuration: &str) -> Result<(), String> {
    let out = env::var_os("OUT_DIR").ok_or("error: OUT_DIR is not set; call hlslc_build from a build script")?;
    let stem = manifest.file_stem().unwrap_or_default().to_string_lossy();
    reserve_module(&stem, manifest)?;
    let folder = Path::new(&out).join(&*stem);
    let program = find_program()?;
    run(&program, manifest, &folder, &Path::new(&out).join(format!("{stem}.rs")), configuration)?;

    let index: Index = formats::read(&folder.join("index.json"))?;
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

fn run(program: &Path, manifest: &Path, folder: &Path, module: &Path, configuration: &str) -> Result<(), String> {
    let mut command = Command::new(program);
    command.arg("build").arg(manifest).arg("--out").arg(folder).arg("--rust-module").arg(module);
    command.args([configuration, "--message-format=json"]);
    // Checkouts that share a target folder share OUT_DIR too.
    command.arg("--take-over");
    // The program inherits cargo's job server, and takes a token for each thread after its first.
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
