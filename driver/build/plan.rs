//! What a build is going to write: each job's options and files, known before anything is compiled.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::index::{self, own_file};
use super::jobs::{Job, Mistake};
use super::sources::Memo;
use super::{Build, ledger};
use crate::driver::paths::{Place, folder_of, resolve};
use crate::driver::{Artifact, Options, write};

/// A file that a job writes.
#[derive(Clone)]
pub(super) struct Destination {
    pub artifact: Artifact,
    pub path: PathBuf,
    /// The path from the output folder.
    pub name: String,
    /// It is named after the job's id, rather than by an argument.
    pub is_own: bool,
}

pub(super) struct Plan<'a> {
    pub jobs: &'a [Job],
    /// A job whose arguments are wrong fails alone.
    pub options: Vec<Result<Options, String>>,
    out: &'a Path,
    /// Resolved folders. Many files share one.
    folders: Memo<PathBuf, PathBuf>,
    /// The job that writes each file.
    makers: HashMap<Place, (usize, Destination)>,
}

impl<'a> Plan<'a> {
    pub fn new(build: &'a Build, jobs: &'a [Job]) -> Result<Self, String> {
        let options = build.in_parallel(jobs, |job| {
            let mut options = Options::parse_job(&job.arguments.words)?;
            options.response_files.clone_from(&job.arguments.response_files);
            Ok(if build.reflect_json { options.with(Artifact::ReflectionJson) } else { options })
        })?;
        Ok(Self { jobs, options, out: &build.out, folders: Memo::default(), makers: HashMap::new() })
    }

    /// Gives each file to the job that writes it. Two outputs in one file are a mistake.
    pub fn assign_files(&mut self) -> Result<(), Mistake> {
        let reserved = [index::path(self.out), ledger::path(self.out)].map(|path| self.place(&path));
        for (index, job) in self.jobs.iter().enumerate() {
            let named = self.options[index].iter().flat_map(|options| &options.outputs).map(|(artifact, _)| *artifact);
            let artifacts = std::iter::once(Artifact::Object).chain(named);
            let files: Vec<_> = artifacts.flat_map(|artifact| self.destinations(index, artifact, None)).collect();
            // The name of a PDB in a folder is not known yet. It is the hash of the program.
            for file in files.into_iter().filter(|file| !write::names_folder(&file.path.to_string_lossy())) {
                let clash = |owner: String| {
                    (job.origin.clone(), format!("`{}` would overwrite {:?}, {owner}", job.label(), file.path))
                };
                match self.makers.entry(self.place(&file.path)) {
                    entry if reserved.contains(entry.key()) => return Err(clash("which the build writes".to_owned())),
                    Entry::Vacant(entry) => drop(entry.insert((index, file))),
                    Entry::Occupied(entry) => {
                        let (maker, earlier) = entry.get();
                        let is_repeated = *maker == index && earlier.artifact == file.artifact;
                        if !is_repeated && !write::is_stream(&file.path) {
                            return Err(clash(format!("an output of `{}`", self.jobs[*maker].label())));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Where an artifact of a job goes: to the output folder, to the file that an argument names, or both.
    pub fn destinations(&self, index: usize, artifact: Artifact, pdb_name: Option<&str>) -> Vec<Destination> {
        let job = &self.jobs[index];
        let own = own_file(&job.id, artifact).map(|name| {
            let path = self.out.join(&name);
            Destination { artifact, path, name, is_own: true }
        });
        let named = self.options[index].as_ref().ok().and_then(|it| write::destination(it, artifact, pdb_name));
        let named = named.map(|path| {
            let path = job.directory.join(path);
            Destination { artifact, name: self.seen_from_out(&self.resolve(&path)), path, is_own: false }
        });
        own.into_iter().chain(named).collect()
    }

    /// The job that writes the file at `path`, however that is spelled.
    pub fn maker(&self, path: &Path) -> Option<&(usize, Destination)> {
        self.makers.get(&self.place(path))
    }

    /// A resolved path as seen from the output folder, which stays true when the whole project moves.
    pub fn seen_from_out(&self, resolved: &Path) -> String {
        let relative = pathdiff::diff_paths(resolved, self.resolve_folder(self.out));
        match relative.as_deref().unwrap_or(resolved).to_string_lossy() {
            same if same.is_empty() => ".".to_owned(),
            path => path.replace(MAIN_SEPARATOR, "/"),
        }
    }

    pub fn place(&self, path: &Path) -> Place {
        Place::of_resolved(&self.resolve(path))
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        match path.file_name() {
            Some(name) if !path.is_symlink() => self.resolve_folder(folder_of(path)).join(name),
            _ => resolve(path),
        }
    }

    fn resolve_folder(&self, folder: &Path) -> PathBuf {
        self.folders.get(folder.to_owned(), || resolve(folder))
    }
}
