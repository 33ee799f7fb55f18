//! Writes files so that no failure or kill leaves one partly written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::driver::{Artifact, Options};

/// The file that the options name for an artifact; `None` stands for the standard output.
pub(crate) fn destination(options: &Options, artifact: Artifact, pdb_name: Option<&str>) -> Option<PathBuf> {
    let path = options.path(artifact).filter(|path| *path != "-")?;
    match pdb_name.filter(|_| artifact == Artifact::Pdb && path.ends_with(['/', '\\'])) {
        Some(name) => Some(PathBuf::from(path.replace('\\', "/")).join(name)),
        None => Some(PathBuf::from(path)),
    }
}

/// Writes every file in full under a temporary name, and only then gives any of them its own.
pub(crate) fn write_all(files: &[(PathBuf, &[u8])]) -> Result<(), String> {
    let staged = files.iter().map(|(path, bytes)| stage(path, bytes).map_err(|error| describe(path, &error)));
    for (temporary, path) in staged.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
        temporary.persist(&path).map_err(|error| describe(&path, &error.error))?;
    }
    Ok(())
}

/// Writes a regular file by way of a temporary one in `scratch`, which must be on the same disk.
pub(crate) fn write_through(scratch: &Path, path: &Path, bytes: &[u8]) -> Result<(), String> {
    write_temporary(scratch, bytes)
        .and_then(|temporary| Ok(temporary.persist(path)?))
        .map_err(|error| describe(path, &error))
}

fn describe(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}

/// The temporary file and the path that it is to replace. A device or pipe cannot be replaced, and is written at once.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    let path = match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_file() => path.to_owned(),
        Ok(_) if path.is_file() => path.canonicalize()?,
        Ok(_) => return fs::write(path, bytes).map(|()| None),
        Err(_) => path.to_owned(),
    };
    let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    Ok(Some((write_temporary(directory, bytes)?, path)))
}

fn write_temporary(directory: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // Opening the file ourselves gives it the usual permissions, and errors that do not show the temporary name.
    let temporary = tempfile::Builder::new().prefix(".hlslc-").make_in(directory, |name| File::create_new(name))?;
    let (mut file, temporary) = temporary.into_parts();
    file.write_all(bytes)?;
    Ok(temporary)
}
