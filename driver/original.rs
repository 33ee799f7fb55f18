//! The user's own copy of Microsoft's DXC, which gets the work that hlslc does not do.
//!
//! It is looked for in the folder that `HLSLC_ORIGINAL_DXC` names, and then in `dxc-original` beside our own file.
//! Either is flat, or has `bin` and `lib`. Nothing is ever taken from the working folder or the `PATH`.
//!
//! ```
//! use hlslc::original;
//!
//! assert_eq!(original::reason(["-T", "ps_6_0", "-spirv", "a.hlsl"]).as_deref(), Some("-spirv"));
//! assert_eq!(original::reason(["-T", "ps_6_10", "a.hlsl"]).as_deref(), Some("shader model 6.10"));
//! assert_eq!(original::reason(["-T", "ps_6_9", "-Fo", "-spirv", "a.hlsl"]), None);
//! ```

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use dxil::ShaderModel;
use dxil::container::{Container, Part};

use super::options::HandOver;
use super::paths::{folder_of, is_same_file, resolve};

const FOLDER: &str = "dxc-original";
const VARIABLE: &str = "HLSLC_ORIGINAL_DXC";
/// Set for the original. If hlslc sees it, the original is a script that leads back here.
const HANDED_OVER: &str = "HLSLC_HANDED_OVER";

/// What makes a compile with these arguments one for the original, such as `-spirv`; `None` if it is ours.
///
/// [`Options::parse`](crate::Options::parse) refuses all such arguments, so this need only be asked after that.
pub fn reason<S: AsRef<str>>(arguments: impl IntoIterator<Item = S>) -> Option<String> {
    let arguments: Vec<String> = arguments.into_iter().map(|argument| argument.as_ref().to_owned()).collect();
    HandOver::reason(&arguments)
}

/// What makes a container one for the original to read, which is a shader model that is newer than ours.
pub fn reason_of_container(bytes: &[u8]) -> Option<String> {
    let parts = Container::locate_parts(bytes).ok()?;
    let modules = parts.iter().filter(|(part, _)| Part::MODULES.contains(part));
    // The minor version is in the low bits of a module's header.
    let mut minors = modules.filter_map(|(_, data)| Some(data.first()? & 0xf));
    minors
        .find(|&minor| minor > ShaderModel::LATEST_MINOR && minor != ShaderModel::OFFLINE_MINOR)
        .map(HandOver::model_name)
}

/// The absolute path of the original `dxcompiler` library. `ours` is the file of the library or program that asks.
pub fn library(ours: &Path) -> Option<PathBuf> {
    folders(ours).find_map(|folder| file_in(&folder, &library_name("dxcompiler"), ours))
}

/// The error for `reason` where there is no original, which says how to set one up.
pub fn refusal(reason: &str, ours: &Path) -> String {
    let named = named_folder().map(|folder| format!(" (`{}` does not have them)", folder.display()));
    format!(
        "{reason} is not supported by hlslc itself, which hands it to Microsoft's DXC: put that compiler's files in \
         `{}`, or name their folder in {VARIABLE}{}",
        folder_of(ours).join(FOLDER).display(),
        named.unwrap_or_default()
    )
}

/// The original `dxc`.
#[derive(Clone)]
pub(crate) struct Program {
    path: PathBuf,
    /// Its compiler and its validator, as far as they are there.
    libraries: Vec<PathBuf>,
}

impl Program {
    /// The one that belongs to this process, or the refusal of `reason`.
    pub fn find(reason: &str) -> Result<Self, String> {
        let ours = own_program()?;
        if env::var_os(HANDED_OVER).is_some() {
            return Err(format!("{reason} needs Microsoft's DXC, but the `dxc` that it was handed to runs hlslc"));
        }
        let (folder, path) = folders(&ours)
            .find_map(|folder| Some((folder.clone(), file_in(&folder, &format!("dxc{EXE_SUFFIX}"), &ours)?)))
            .ok_or_else(|| refusal(reason, &ours))?;
        let libraries = ["dxcompiler", "dxil"].iter().filter_map(|name| file_in(&folder, &library_name(name), &ours));
        Ok(Self { path, libraries: libraries.collect() })
    }

    /// The files that decide what it does.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.path).chain(&self.libraries)
    }

    /// Runs it with its own libraries, although the user's search path may lead to ours.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.env(HANDED_OVER, "1");
        // Windows looks beside the program first.
        if let Some(library) = self.libraries.first().filter(|_| cfg!(unix)) {
            let variable = if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
            let inherited = env::var_os(variable).filter(|list| !list.is_empty());
            let folders =
                std::iter::once(folder_of(library).to_owned()).chain(inherited.iter().flat_map(env::split_paths));
            command.envs(env::join_paths(folders).map(|list| (variable, list)));
        }
        command
    }

    pub fn cannot_run(&self, error: &std::io::Error) -> String {
        format!("cannot run `{}`: {error}", self.path.display())
    }
}

/// The path by which we were started, which can be a link in the place of Microsoft's file.
fn own_program() -> Result<PathBuf, String> {
    let running = env::current_exe().map_err(|error| format!("cannot find hlslc's own file: {error}"))?;
    let started = env::args_os().next().map(PathBuf::from);
    // A bare name was found on the `PATH`, and says nothing about the working folder.
    let started = started.filter(|path| path.components().count() > 1 && is_same_file(path, &running));
    Ok(started.unwrap_or(running))
}

fn library_name(stem: &str) -> String {
    format!("{DLL_PREFIX}{stem}{DLL_SUFFIX}")
}

fn named_folder() -> Option<PathBuf> {
    env::var_os(VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn folders(ours: &Path) -> impl Iterator<Item = PathBuf> {
    let beside = [folder_of(ours).join(FOLDER), folder_of(&resolve(ours)).join(FOLDER)];
    named_folder().into_iter().chain(beside).filter_map(|folder| path::absolute(folder).ok())
}

fn file_in(folder: &Path, name: &str, ours: &Path) -> Option<PathBuf> {
    let places = [folder.join(name), folder.join("bin").join(name), folder.join("lib").join(name)];
    places.into_iter().find(|path| path.is_file() && !is_copy(path, ours))
}

/// Whether the files have the same bytes, as a link or a copy has.
fn is_copy(first: &Path, second: &Path) -> bool {
    let size = |path| fs::metadata(path).ok().map(|metadata| metadata.len());
    size(first) == size(second) && fs::read(first).ok() == fs::read(second).ok()
}
