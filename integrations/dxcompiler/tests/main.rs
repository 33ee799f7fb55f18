//! Drives the shared library from outside: through hassle-rs, and from the C++ programs beside this file.

mod calls;
mod cpp;
mod engine;
mod hand_over;
mod hassle;
mod loading;

use std::env;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

fn library_name(stem: &str) -> String {
    format!("{DLL_PREFIX}{stem}{DLL_SUFFIX}")
}

/// Cargo leaves it beside the test program.
fn library_path() -> PathBuf {
    env::current_exe().unwrap().with_file_name(library_name("dxcompiler"))
}

/// Microsoft's library, if `DXC_LIBRARY` names it or `DXC_BIN` has it in or beside it.
fn microsofts_library() -> Option<PathBuf> {
    env::var_os("DXC_LIBRARY").map(PathBuf::from).or_else(|| {
        let bin = PathBuf::from(env::var_os("DXC_BIN")?);
        let places = [".", "../lib"].map(|folder| bin.join(folder).join(library_name("dxcompiler")));
        Some(places.into_iter().find(|path| path.exists()).expect("DXC_BIN has the library in or beside it"))
    })
}
