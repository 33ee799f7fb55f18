//! Does one job: takes its result from the cache or compiles it, and brings its files up to date.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{fs, io};

use dxil::container::Container;
use dxil::metadata::Malformed;
use dxil::reflect::Reflection;
use serde::{Deserialize, Serialize};

use super::cache::{Cache, Digest};
use super::folder::OutputFolder;
use super::hand_over::{HandedJob, Original};
use super::plan::{Destination, Plan};
use super::sources::{Memo, Sources, View};
use super::twins::Twins;
use super::{Build, PRIVATE_FOLDER, create_folder, idle_macros};
use crate::driver::paths::folder_of;
use crate::driver::record::Record;
use crate::driver::write::{self, Inputs};
use crate::driver::{Artifact, Message, Options, Output, Status, compile};

/// How many states of the sources, such as branches, the cache remembers for the same options.
const RESULTS_PER_KEY: usize = 4;

/// A compile's output, whose artifacts are blobs in the cache.
#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    record: Record,
    /// The digest of the answers to the record's questions, under which this holds.
    answers: Option<Digest>,
    messages: Vec<Message>,
    pdb_name: Option<String>,
    artifacts: Vec<(Artifact, Digest)>,
    program: Option<Digest>,
}

struct Compiled {
    output: Output,
    origin: Origin,
    /// The record is all that it depends on.
    is_reusable: bool,
}

/// Where a job's result came from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Origin {
    #[default]
    Compiled,
    Twin,
    Cached,
}

#[derive(Default)]
pub(super) struct Finished {
    pub status: Status,
    pub origin: Origin,
    pub messages: Vec<Message>,
    pub record: Record,
    /// After a failure, these may not have been written.
    pub files: Vec<(Destination, Digest)>,
    /// Tells objects apart by more than their debug information.
    pub program: Option<Digest>,
    /// The artifacts that the plan asks to keep.
    kept: Vec<(Artifact, Vec<u8>)>,
    pub time: Duration,
}

/// A job's result, before its files are written.
#[derive(Default)]
pub(super) struct Attempt {
    pub index: usize,
    /// The job that is still to write a file which this one needs.
    pub waits_for: Option<usize>,
    result: Finished,
    changes: Vec<Change>,
}

/// A file that differs from what the job makes.
struct Change {
    file: Destination,
    bytes: Vec<u8>,
    /// There is a file that may be the user's.
    is_foreign: bool,
}

pub(super) struct Worker<'a> {
    pub build: &'a Build,
    pub plan: &'a Plan<'a>,
    pub folder: &'a OutputFolder<'a>,
    pub sources: &'a Sources,
    pub cache: &'a Cache,
    pub twins: Twins<'a>,
    /// The original DXC, or the refusal, by the reason for which jobs are handed to it.
    pub originals: Memo<String, Result<Original, String>>,
    /// A place for each job.
    pub finished: &'a [OnceLock<Finished>],
}

impl Finished {
    pub fn has_succeeded(&self) -> bool {
        self.status == Status::Success
    }

    pub fn kept(&self, artifact: Artifact) -> Option<&[u8]> {
        self.kept.iter().find(|(kept, _)| *kept == artifact).map(|(_, bytes)| bytes.as_slice())
    }

    /// The program's interface, if its reflection data was kept.
    pub fn reflection(&self) -> Result<Option<dxil::Program>, String> {
        let read = |blob| Ok(Reflection::of(&Container::parse_loose_parts(blob)?)?.program);
        self.kept(Artifact::Reflection).map(read).transpose().map_err(|error: Malformed| error.to_string())
    }

    fn fail(&mut self, text: String) {
        self.messages.push(Message::error(text));
        if self.has_succeeded() {
            self.status = Status::Rejected;
        }
    }
}

impl Attempt {
    pub fn is_held_back(&self) -> bool {
        self.changes.iter().any(|change| change.is_foreign)
    }

    /// Fails if it would replace a file of the user's: one of the build's `inputs`, or one that nobody named.
    pub fn spare(&mut self, inputs: &Inputs) {
        let check = |Change { file, .. }: &Change| {
            inputs.check(&file.path)?;
            if file.is_own && file.path.is_symlink() {
                return Err(format!("the output `{}` is a link to another file", file.path.display()));
            }
            // A C++ project has headers and PDBs of its own, which can have a shader's name.
            if file.is_own && matches!(file.artifact, Artifact::Header | Artifact::Pdb) {
                return Err(format!("the output `{}` would replace a file", file.path.display()));
            }
            Ok(())
        };
        if let Err(text) = self.changes.iter().filter(|change| change.is_foreign).try_for_each(check) {
            self.result.fail(format!("{text}, which no build into this folder wrote"));
            self.changes.clear();
        }
    }
}

impl Worker<'_> {
    /// `earlier_rounds` has the result of each job that finished before this round began.
    pub fn attempt(&self, index: usize, earlier_rounds: &[Option<&Finished>]) -> Attempt {
        let start = Instant::now();
        let waits_for = Cell::new(None);
        let admit = |path: &Path| self.admit(index, path, earlier_rounds, &waits_for);
        let files = View { admit: &admit, ..self.sources.within(&self.plan.jobs[index].directory) };
        let mut attempt = Attempt { index, ..Attempt::default() };
        let options = self.plan.options[index].as_ref().map_err(String::clone);
        match options.and_then(|options| Ok((options, self.original_for(options)?))) {
            Err(text) => attempt.result.fail(text),
            Ok((options, original)) => {
                let own_key = self.cache.key(options);
                let with_original = |it: &Original| Digest::of_parts([own_key, it.identity].map(Digest::to_bytes));
                let key = original.as_ref().map_or(own_key, with_original);
                let mut earlier: Vec<Stored> = self.cache.entry(key).unwrap_or_default();
                attempt = self.reuse(index, &mut earlier, &files).unwrap_or_else(|| {
                    // What an earlier result read may no longer be needed.
                    waits_for.set(None);
                    let compiled = self.compile(index, options, original.as_ref(), &files);
                    let attempt = self.store(index, compiled, &files, key, earlier);
                    Attempt { waits_for: waits_for.get(), ..attempt }
                });
            }
        }
        attempt.result.time = start.elapsed();
        attempt
    }

    /// Writes the attempt's files.
    pub fn finish(&self, Attempt { index, mut result, changes, .. }: Attempt) -> &Finished {
        if !changes.is_empty() {
            self.folder.announce(&self.plan.jobs[index], &result);
            let inputs = self.inputs_of(index, &result).chain(self.build.inputs()).collect();
            let files: Vec<_> =
                changes.iter().map(|change| (change.file.path.as_path(), change.bytes.as_slice())).collect();
            let folders = files.iter().try_for_each(|(path, _)| create_folder(folder_of(path)));
            if let Err(text) = folders.and_then(|()| write::write_all(&files, &inputs)) {
                result.fail(text);
            }
        }
        self.finished[index].get_or_init(|| result)
    }

    pub fn is_finished(&self, index: usize) -> bool {
        self.finished[index].get().is_some()
    }

    /// What the build is known to read so far.
    pub fn all_inputs(&self, unfinished: &[Attempt]) -> Inputs {
        let finished = self.finished.iter().enumerate().filter_map(|(index, result)| Some((index, result.get()?)));
        let results = finished.chain(unfinished.iter().map(|attempt| (attempt.index, &attempt.result)));
        let paths = results.flat_map(|(index, result)| self.inputs_of(index, result)).chain(self.build.inputs());
        paths.collect()
    }

    fn inputs_of(&self, index: usize, result: &Finished) -> impl Iterator<Item = PathBuf> {
        let job = &self.plan.jobs[index];
        let response_files = job.arguments.response_files.iter().cloned();
        result.record.found().into_iter().chain(response_files).map(|path| job.directory.join(path))
    }

    /// Whether the job `reader` may read `path` now. It may not get the old version of a file that the build makes.
    fn admit(
        &self,
        reader: usize,
        path: &Path,
        earlier_rounds: &[Option<&Finished>],
        waits_for: &Cell<Option<usize>>,
    ) -> io::Result<()> {
        let Some(&(maker, ref file)) = self.plan.maker(path) else { return Ok(()) };
        let result = earlier_rounds[maker];
        let is_foreign = || fs::read(path).is_ok_and(|contents| !self.folder.is_generated(file, &contents));
        if result.is_some_and(Finished::has_succeeded) || write::is_stream(path) || is_foreign() {
            return Ok(());
        }
        let label = self.plan.jobs[maker].label();
        Err(io::Error::other(if maker == reader {
            "it is an output of the same job".to_owned()
        } else if result.is_some() {
            format!("it is an output of `{label}`, which failed")
        } else {
            waits_for.set(Some(maker));
            format!("it is an output of `{label}`, and the jobs need one another's outputs in a circle")
        }))
    }

    fn reuse(&self, index: usize, earlier: &mut Vec<Stored>, files: &View) -> Option<Attempt> {
        let holds = |stored: &Stored| files.answers(&stored.record).is_ok_and(|now| stored.answers == Some(now));
        let stored = earlier.remove(earlier.iter().position(holds)?);
        let mut attempt = self.compare(index, stored, |_, digest| self.cache.blob(digest))?;
        attempt.result.origin = Origin::Cached;
        Some(attempt)
    }

    fn original_for(&self, options: &Options) -> Result<Option<Original>, String> {
        let find = |reason: &String| self.originals.get(reason.clone(), || Original::find(reason, self.cache));
        options.hand_over.as_ref().map(|hand_over| find(&hand_over.reason)).transpose()
    }

    fn compile(&self, index: usize, options: &Options, original: Option<&Original>, files: &View) -> Compiled {
        if let Some((original, hand_over)) = original.zip(options.hand_over.as_ref()) {
            let name = format!("original-{}", Digest::of(self.plan.jobs[index].id.as_bytes()));
            let staging = self.build.out.join(PRIVATE_FOLDER).join(name);
            let (output, is_reusable) =
                HandedJob { program: &original.program, options, hand_over, files, staging }.run();
            return Compiled { output, origin: Origin::Compiled, is_reusable };
        }
        let mut is_twin = false;
        let output = compile::run(options, None, files, |unit, files, output| {
            self.twins.translate(options, unit, files, output).map(|found| is_twin = found)
        });
        Compiled { output, origin: if is_twin { Origin::Twin } else { Origin::Compiled }, is_reusable: true }
    }

    fn store(&self, index: usize, compiled: Compiled, files: &View, key: Digest, mut earlier: Vec<Stored>) -> Attempt {
        let Compiled { mut output, origin, is_reusable } = compiled;
        let is_kept = is_reusable && output.status == Status::Success;
        let stored = Stored {
            answers: is_kept.then(|| files.answers(&output.record).ok()).flatten(),
            artifacts: self.cache.put_artifacts(&output),
            program: output.object().map(idle_macros::program_digest),
            record: std::mem::take(&mut output.record),
            messages: std::mem::take(&mut output.messages),
            pdb_name: output.pdb_name.take(),
        };
        if stored.answers.is_some() {
            earlier.truncate(RESULTS_PER_KEY - 1);
            earlier.insert(0, stored.clone());
            self.cache.put_entry(key, &earlier);
        }
        let bytes = |artifact, _| output.get(artifact).map(<[u8]>::to_vec);
        let mut attempt = self.compare(index, stored, bytes).expect("the output has its own artifacts");
        attempt.result.status = output.status;
        attempt.result.origin = origin;
        attempt
    }

    /// Finds those of the job's files that differ from `stored`. `None` if `bytes` cannot supply one.
    fn compare(
        &self,
        index: usize,
        Stored { record, messages, pdb_name, artifacts, program, .. }: Stored,
        bytes: impl Fn(Artifact, Digest) -> Option<Vec<u8>>,
    ) -> Option<Attempt> {
        let mut result = Finished { record, messages, program, ..Finished::default() };
        let mut changes = Vec::new();
        for (artifact, digest) in artifacts {
            if self.plan.kept[index].contains(&artifact) {
                result.kept.push((artifact, bytes(artifact, digest)?));
            }
            for file in self.plan.destinations(index, artifact, pdb_name.as_deref()) {
                let is_stream = !file.is_own && write::is_stream(&file.path);
                let existing = if is_stream { None } else { fs::read(&file.path).ok() };
                if existing.as_deref().map(Digest::of) != Some(digest) {
                    let is_foreign = existing.is_some_and(|contents| !self.folder.is_generated(&file, &contents));
                    changes.push(Change { file: file.clone(), bytes: bytes(artifact, digest)?, is_foreign });
                }
                if !is_stream {
                    result.files.push((file, digest));
                }
            }
        }
        Some(Attempt { index, waits_for: None, result, changes })
    }
}
