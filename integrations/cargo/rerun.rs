//! The paths whose change makes cargo run the build script again.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::formats::Index;

/// `outputs` is the build's folder, inside cargo's target folder.
pub(crate) fn paths(index: &Index, manifest: &Path, program: PathBuf, outputs: &Path) -> BTreeSet<PathBuf> {
    let directory = manifest.parent().unwrap_or(Path::new(""));
    let read = index.shaders.iter().flat_map(|shader| &shader.dependencies);
    let absent = index.shaders.iter().flat_map(|shader| &shader.absent);
    let searched = index.shaders.iter().flat_map(|shader| &shader.searched);
    let files: BTreeSet<PathBuf> = read.chain(absent).chain(searched).map(|file| directory.join(file)).collect();

    let mut paths = BTreeSet::new();
    let mut beside_target = Vec::new();
    for file in files.into_iter().chain([manifest.to_owned(), program]) {
        match stand_in(&file, outputs) {
            Some(path) => drop(paths.insert(path.to_owned())),
            None => beside_target.push(file),
        }
    }
    if !beside_target.is_empty() {
        let links = outputs.join(".absent");
        // Without the links, a missing path makes the script run every time, which is slow but never stale.
        paths.insert(if link_to(&beside_target, &links).is_ok() { links } else { links.join("missing") });
    }
    paths
}

/// Cargo takes a missing file for changed on every run, and the line after a line break for another instruction. It is
/// told of the nearest folder instead, all of which it watches. So that must not be one that cargo writes in.
fn stand_in<'a>(file: &'a Path, outputs: &Path) -> Option<&'a Path> {
    let mut ancestors = file.ancestors().map(|path| if path == Path::new("") { Path::new(".") } else { path });
    let nearest = ancestors.find(|path| path.exists() && !path.to_string_lossy().contains(['\n', '\r']))?;
    (!outputs.canonicalize().ok()?.starts_with(nearest.canonicalize().ok()?)).then_some(nearest)
}

/// Makes a folder of links to `files`. Cargo passes over a link for as long as it leads nowhere.
#[cfg(unix)]
fn link_to(files: &[PathBuf], folder: &Path) -> io::Result<()> {
    let _ = std::fs::remove_dir_all(folder);
    std::fs::create_dir(folder)?;
    for (number, file) in files.iter().enumerate() {
        std::os::unix::fs::symlink(std::path::absolute(file)?, folder.join(number.to_string()))?;
    }
    std::fs::File::open(folder)?.set_modified(std::time::UNIX_EPOCH)
}

#[cfg(not(unix))]
fn link_to(_: &[PathBuf], _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
