//! What a build is going to write: each job's options and files, known before anything is compiled.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::index::{self, own_file};
use super::jobs::{Job, List, Mistake, NOWHERE, label};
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
    /// The artifacts of each job that bindings or pipelines are made from.
    pub kept: Vec<Vec<Artifact>>,
    build: &'a Build,
    /// Resolved folders. Many files share one.
    folders: Memo<PathBuf, PathBuf>,
    /// The job that writes each file.
    makers: HashMap<Place, (usize, Destination)>,
}

impl<'a> Plan<'a> {
    pub fn new(build: &'a Build, list: &'a List) -> Result<Self, String> {
        let jobs = &list.jobs;
        let kept = kept_artifacts(build, list);
        let options = build.in_parallel(&jobs.iter().zip(&kept).collect::<Vec<_>>(), |(job, kept)| {
            let mut options = Options::parse_job(&job.arguments.words)?;
            options.response_files.clone_from(&job.arguments.response_files);
            // The original DXC refuses `-Fre` for SPIR-V, and we cannot read the reflection data of newer models.
            if options.hand_over.is_none() {
                let parts = kept.iter().copied().filter(|&artifact| artifact != Artifact::Object);
                options = parts.fold(options, Options::with);
            }
            Ok(if build.reflect_json { options.with(Artifact::ReflectionJson) } else { options })
        })?;
        Ok(Self { jobs, options, kept, build, folders: Memo::default(), makers: HashMap::new() })
    }

    /// Gives each file to the job that writes it. Two outputs in one file are a mistake.
    pub fn assign_files(&mut self) -> Result<(), Mistake> {
        let records = [index::path(&self.build.out), ledger::path(&self.build.out)];
        let mut reserved = HashSet::new();
        for path in records.iter().map(PathBuf::as_path).chain(self.build.bindings.files()) {
            if !reserved.insert(self.place(path)) {
                return Err((NOWHERE, format!("two outputs would be written to {path:?}")));
            }
        }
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
                            let other = &self.jobs[*maker];
                            let advice = advice(job, other, &file).filter(|_| self.build.jobs.is_none());
                            return Err(clash(format!(
                                "an output of `{}`{}",
                                other.label(),
                                advice.unwrap_or_default()
                            )));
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
        let is_own_alone = job.own_outputs.contains(&artifact);
        let has_own = is_own_alone || matches!(artifact, Artifact::Object | Artifact::ReflectionJson);
        let own = own_file(&job.id, artifact).filter(|_| has_own).map(|name| {
            let path = self.build.out.join(&name);
            Destination { artifact, path, name, is_own: true }
        });
        let named = self.options[index].as_ref().ok().and_then(|it| write::destination(it, artifact, pdb_name));
        let named = named.filter(|_| !is_own_alone).map(|path| {
            let path = job.directory.join(path);
            Destination { artifact, name: self.name_of(&path), path, is_own: false }
        });
        own.into_iter().chain(named).collect()
    }

    /// The job that writes the file at `path`, however that is spelled.
    pub fn maker(&self, path: &Path) -> Option<&(usize, Destination)> {
        self.makers.get(&self.place(path))
    }

    /// What the ledger calls the file at `path`.
    pub fn name_of(&self, path: &Path) -> String {
        self.seen_from_out(&self.resolve(path))
    }

    /// A resolved path as seen from the output folder, which stays true when the whole project moves.
    pub fn seen_from_out(&self, resolved: &Path) -> String {
        let relative = pathdiff::diff_paths(resolved, self.resolve_folder(&self.build.out));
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

fn kept_artifacts(build: &Build, list: &List) -> Vec<Vec<Artifact>> {
    let mut for_bindings = Vec::new();
    for_bindings.extend(build.bindings.files().next().map(|_| Artifact::Reflection));
    for_bindings.extend(build.bindings.cpp_embed.then_some(Artifact::Object));
    let mut kept = vec![for_bindings; list.jobs.len()];
    for &job in list.pipelines.iter().flat_map(|pipeline| pipeline.members()).flat_map(|member| &member.jobs) {
        for artifact in [Artifact::Reflection, Artifact::RootSignature] {
            if !kept[job].contains(&artifact) {
                kept[job].push(artifact);
            }
        }
    }
    kept
}

/// How to mend a manifest in which `job` and `other` both write `file`.
fn advice(job: &Job, other: &Job, file: &Destination) -> Option<String> {
    let is_one_table = job.origin == other.origin;
    match file.artifact {
        _ if file.is_own && !is_one_table => {
            Some(format!("; two shaders are named `{}`, so set `name` for one of them", label(&job.name)))
        }
        _ if file.is_own && job.permutation == other.permutation && job.arguments.words != other.arguments.words => {
            Some("; give one of the sources a [[shader]] of its own, and set its `name`".to_owned())
        }
        _ if file.is_own => None,
        Artifact::Header => Some("; in place of -Fh, `header = true` gives each permutation its own".to_owned()),
        Artifact::Pdb => Some("; in place of -Fd, `pdb = true` gives each permutation its own".to_owned()),
        _ => None,
    }
}
