//! Writes files so that no failure or kill leaves one partly written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Writes every file in full under a temporary name, and only then gives any of them its own.
pub(crate) fn write_all(files: &[(PathBuf, &[u8])]) -> Result<(), String> {
    let failed = |path: &Path, error: io::Error| format!("cannot write '{}': {error}", path.display());
    let staged = files.iter().map(|(path, bytes)| stage(path, bytes).map_err(|error| failed(path, error)));
    for (temporary, path) in staged.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
        temporary.persist(&path).map_err(|error| failed(&path, error.error))?;
    }
    Ok(())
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
    // Opening the file ourselves gives it the usual permissions, and errors that do not show the temporary name.
    let temporary = tempfile::Builder::new().prefix(".hlslc-").make_in(directory, |name| File::create_new(name))?;
    let (mut file, temporary) = temporary.into_parts();
    file.write_all(bytes)?;
    Ok(Some((temporary, path)))
}
