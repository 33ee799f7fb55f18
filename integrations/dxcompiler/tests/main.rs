//! Drives the shared library from outside: through hassle-rs, and from the C++ programs beside this file.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod calls;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod cpp;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod engine;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod hand_over;
mod hassle;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

/// Cargo leaves it beside the test program.
fn library_path() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"))
}
