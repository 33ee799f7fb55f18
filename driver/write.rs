//! Writes outputs, for single compiles and builds alike: never over an input, and never in part.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use file_id::{FileId, get_file_id};
use tempfile::TempPath;

use super::paths::{Place, folder_of, resolve};
use super::replace::replace;
use super::{Artifact, Options};

const TEMPORARY_PREFIX: &str = ".hlslc-";
const TEMPORARY_SUFFIX: &str = ".tmp";
/// Paths that start so stand for an open stream, even where they look like a file.
const STREAMS: [&str; 3] = ["/dev/stdout", "/dev/stderr", "/dev/fd/"];

/// The file that the options name for an artifact; `None` stands for the standard output.
pub(crate) fn destination(options: &Options, artifact: Artifact, pdb_name: Option<&str>) -> Option<PathBuf> {
    let path = options.path(artifact).filter(|path| *path != "-")?;
    match pdb_name.filter(|_| artifact == Artifact::Pdb && names_folder(path)) {
        // The name can come from any container, so it must not lead out of the folder.
        Some(name) => Some(PathBuf::from(path.replace('\\', "/")).join(name.rsplit(['/', '\\', ':']).next()?)),
        None => Some(PathBuf::from(path)),
    }
}

/// Whether the value of `-Fd` is a folder, in which a PDB is named by its hash.
pub(crate) fn names_folder(path: &str) -> bool {
    path.ends_with(['/', '\\'])
}

/// Whether `path` is a device or a pipe, which is written to but never replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_named_so = |path: PathBuf| match path.components().next() {
        // `\\.\NUL` and `\\.\pipe\a` are devices, but `\\.\C:\a` is a file.
        Some(Component::Prefix(prefix)) => {
            matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.to_string_lossy().ends_with(':'))
        }
        _ => STREAMS.iter().any(|start| path.to_string_lossy().starts_with(start)),
    };
    std::path::absolute(path).is_ok_and(is_named_so) || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// The files that no output may replace, by whatever path or link it names them.
#[derive(Default)]
pub(crate) struct Inputs {
    paths: Vec<PathBuf>,
    /// Indices into `paths`. They are looked up only once an output is found to exist.
    by_id: OnceCell<HashMap<FileId, usize>>,
}

impl<P: Into<PathBuf>> FromIterator<P> for Inputs {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), by_id: OnceCell::new() }
    }
}

impl Inputs {
    /// An error if `output` is one of the inputs.
    pub fn check(&self, output: &Path) -> Result<(), String> {
        let Ok(id) = get_file_id(output) else { return Ok(()) };
        let by_id = self.by_id.get_or_init(|| {
            self.paths.iter().enumerate().filter_map(|(index, path)| Some((get_file_id(path).ok()?, index))).collect()
        });
        match by_id.get(&id).map(|&index| self.paths[index].display()) {
            Some(input) => Err(format!("the output `{}` is the source or another input, `{input}`", output.display())),
            None => Ok(()),
        }
    }
}

/// Writes every file in full under a temporary name in its own folder, and only then gives any of them its own name.
pub(crate) fn write_all(outputs: &[(&Path, &[u8])], inputs: &Inputs) -> Result<(), String> {
    let (streams, files): (Vec<_>, Vec<_>) = outputs.iter().copied().partition(|(path, _)| is_stream(path));
    files.iter().try_for_each(|(path, _)| inputs.check(path))?;
    check_distinct(&files)?;
    let staged = files.iter().map(|(path, bytes)| stage(path, bytes).map_err(|error| describe(path, &error)));
    let staged: Vec<_> = staged.collect::<Result<_, _>>()?;
    for (path, bytes) in streams {
        match File::options().append(true).open(path).and_then(|mut stream| stream.write_all(bytes)) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(describe(path, &error)),
            _ => {}
        }
    }
    for ((temporary, target), (path, _)) in staged.into_iter().zip(files) {
        replace(temporary, &target).map_err(|error| describe(path, &error))?;
    }
    Ok(())
}

/// Writes a file that is hlslc's own record, and so no compile's input.
pub(crate) fn write_own(path: &Path, bytes: &[u8]) -> Result<(), String> {
    write_all(&[(path, bytes)], &Inputs::default())
}

/// Of two different outputs in one file, one would be lost.
fn check_distinct(files: &[(&Path, &[u8])]) -> Result<(), String> {
    if files.len() < 2 {
        return Ok(());
    }
    let mut contents = HashMap::new();
    for (path, bytes) in files {
        if contents.insert(Place::of(path), bytes).is_some_and(|other| other != bytes) {
            return Err(format!("two outputs would be written to `{}`", path.display()));
        }
    }
    Ok(())
}

fn describe(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}

/// The temporary file, and the path that it is to replace. A link stays, and its target is replaced.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<(TempPath, PathBuf)> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let target = if path.is_symlink() { resolve(path) } else { path.to_owned() };
    // Opening the file ourselves gives it the usual permissions, and errors that do not show the temporary name.
    let temporary = tempfile::Builder::new()
        .prefix(&format!("{TEMPORARY_PREFIX}{}-", std::process::id()))
        .suffix(TEMPORARY_SUFFIX)
        .make_in(folder_of(&target), |name| File::create_new(name))?;
    let (mut file, temporary) = temporary.into_parts();
    file.write_all(bytes)?;
    Ok((temporary, target))
}

/// The id of the process that made the file at `path`, if that is one of our temporary files.
pub(crate) fn writer_of_temporary(path: &Path) -> Option<u32> {
    let name = path.file_name()?.to_str()?;
    name.strip_prefix(TEMPORARY_PREFIX)?.strip_suffix(TEMPORARY_SUFFIX)?.split_once('-')?.0.parse().ok()
}
