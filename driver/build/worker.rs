//! Does one job: takes its result from the cache or compiles it, and brings its files up to date.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::cache::{Cache, Digest};
use super::index::{OBJECT_EXTENSION, REFLECTION_EXTENSION, file_name};
use super::jobs::Job;
use super::sources::{Question, Recorder, Sources};
use super::twins::Twins;
use super::{Build, create_folder};
use crate::driver::cli::write::{self, destination};
use crate::driver::compile::{self, Failure};
use crate::driver::options::Action;
use crate::driver::source::{Input, Unit};
use crate::driver::{Artifact, Message, Options, Output, Status, containers};

/// How many states of the sources, such as branches, the cache remembers for the same arguments.
const RECORDS_PER_KEY: usize = 4;

/// A successful [`Output`] whose artifacts are blobs in the cache.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    messages: Vec<Message>,
    dependencies: Vec<String>,
    pdb_name: Option<String>,
    artifacts: Vec<(Artifact, Digest)>,
}

/// A result, and the answers about files under which it holds.
#[derive(Serialize, Deserialize)]
struct Record {
    answers: Vec<(Question, Option<Digest>)>,
    result: Stored,
}

/// Where a job's result came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Compiled,
    Twin,
    Cached,
}

pub(super) struct Finished {
    pub status: Status,
    pub origin: Origin,
    pub messages: Vec<Message>,
    pub dependencies: Vec<String>,
    pub object: Option<Digest>,
    pub has_reflection: bool,
    pub time: Duration,
}

pub(super) struct Worker<'a> {
    pub build: &'a Build,
    pub sources: &'a Sources,
    pub cache: &'a Cache,
    pub twins: Twins<'a>,
    /// Where outputs are written before they get their names.
    pub scratch: PathBuf,
}

impl Finished {
    fn success(result: Stored, origin: Origin) -> Self {
        let made =
            |wanted| result.artifacts.iter().find(|(artifact, _)| *artifact == wanted).map(|(_, digest)| *digest);
        let (object, has_reflection) = (made(Artifact::Object), made(Artifact::ReflectionJson).is_some());
        let Stored { messages, dependencies, .. } = result;
        Self { status: Status::Success, origin, messages, dependencies, object, has_reflection, time: Duration::ZERO }
    }

    fn failure(Output { status, messages, dependencies, .. }: Output) -> Self {
        Self {
            status,
            origin: Origin::Compiled,
            messages,
            dependencies,
            object: None,
            has_reflection: false,
            time: Duration::ZERO,
        }
    }
}

impl Worker<'_> {
    pub fn run(&self, job: &Job) -> Finished {
        let start = Instant::now();
        let finished = self.try_run(job).unwrap_or_else(|text| {
            Finished::failure(Output {
                status: Status::Rejected,
                messages: vec![Message::error(text)],
                ..Output::default()
            })
        });
        Finished { time: start.elapsed(), ..finished }
    }

    fn try_run(&self, job: &Job) -> Result<Finished, String> {
        let mut options = Options::parse(&job.arguments).map_err(|error| error.to_string())?;
        let mut keyed = job.arguments.clone();
        if self.build.reflect_json {
            options = options.with(Artifact::ReflectionJson);
            keyed.push("--reflect-json".to_owned());
        }
        let key = self.cache.key(&keyed);
        let mut records: Vec<Record> = self.cache.entry(key).unwrap_or_default();
        if let Some(index) = records.iter().position(|record| self.still_holds(record, &job.directory)) {
            let result = records.remove(index).result;
            if self.deliver(job, &options, &result, |_, digest| self.cache.blob(digest))? {
                return Ok(Finished::success(result, Origin::Cached));
            }
        }

        let recorder = Recorder { sources: self.sources, directory: &job.directory, questions: Default::default() };
        let mut origin = Origin::Compiled;
        let output = compile::run(&options, |output| self.compile(&options, &recorder, output, &mut origin));
        if output.status != Status::Success {
            return Ok(Finished::failure(output));
        }
        let answer = |question| Some((self.sources.answer(&job.directory, &question).ok()?, question));
        let answers =
            recorder.questions.take().into_iter().filter_map(answer).map(|(answer, question)| (question, answer));
        records.truncate(RECORDS_PER_KEY - 1);
        records.insert(0, Record { answers: answers.collect(), result: self.store(&output) });
        self.cache.put_entry(key, &records);
        let result = records.swap_remove(0).result;
        self.deliver(job, &options, &result, |artifact, _| output.get(artifact).map(<[u8]>::to_vec))?;
        Ok(Finished::success(result, origin))
    }

    fn still_holds(&self, record: &Record, directory: &Path) -> bool {
        record
            .answers
            .iter()
            .all(|(question, before)| self.sources.answer(directory, question).is_ok_and(|now| now == *before))
    }

    fn compile(
        &self,
        options: &Options,
        files: &Recorder,
        output: &mut Output,
        origin: &mut Origin,
    ) -> Result<(), Failure> {
        if matches!(options.action, Action::Load | Action::Link) {
            return containers::run(options, None, files, output);
        }
        let mut unit = Unit::preprocess(options, Input::read(options, files)?, files);
        output.dependencies = unit.dependencies();
        let Some(key) = self.twins.key(options, &unit) else {
            return compile::translate_unit(options, &mut unit, files, output);
        };
        let mut own_result = None;
        let first = self.twins.results.get(key, || {
            let result = own_result.insert(compile::translate_unit(options, &mut unit, files, output));
            result.is_ok().then(|| Arc::new(self.store(output)))
        });
        own_result.unwrap_or_else(|| match first.and_then(|first| self.restore(&first, output)) {
            Some(()) => {
                *origin = Origin::Twin;
                Ok(())
            }
            None => compile::translate_unit(options, &mut unit, files, output),
        })
    }

    fn store(&self, output: &Output) -> Stored {
        Stored {
            messages: output.messages.clone(),
            dependencies: output.dependencies.clone(),
            pdb_name: output.pdb_name.clone(),
            artifacts: output
                .artifacts
                .iter()
                .map(|(artifact, bytes)| (*artifact, self.cache.put_blob(bytes)))
                .collect(),
        }
    }

    fn restore(&self, twin: &Stored, output: &mut Output) -> Option<()> {
        let artifacts = twin.artifacts.iter().map(|&(artifact, digest)| Some((artifact, self.cache.blob(digest)?)));
        output.artifacts = artifacts.collect::<Option<_>>()?;
        output.messages.clone_from(&twin.messages);
        Some(())
    }

    /// Rewrites those of the job's files that differ from `result`. False if `bytes` cannot supply one.
    fn deliver(
        &self,
        job: &Job,
        options: &Options,
        result: &Stored,
        bytes: impl Fn(Artifact, Digest) -> Option<Vec<u8>>,
    ) -> Result<bool, String> {
        for &(artifact, digest) in &result.artifacts {
            let extension = match artifact {
                Artifact::Object => Some(OBJECT_EXTENSION),
                Artifact::ReflectionJson => Some(REFLECTION_EXTENSION),
                _ => None,
            };
            let own = extension.map(|extension| self.build.out.join(file_name(&job.id, extension)));
            let named = destination(options, artifact, result.pdb_name.as_deref()).map(|path| job.directory.join(path));
            for path in own.into_iter().chain(named) {
                if !fs::read(&path).is_ok_and(|existing| Digest::of(&existing) == digest) {
                    let Some(bytes) = bytes(artifact, digest) else { return Ok(false) };
                    self.write(&path, &bytes)?;
                }
            }
        }
        Ok(true)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        path.parent().map_or(Ok(()), create_folder)?;
        if path.starts_with(&self.build.out) {
            write::write_through(&self.scratch, path, bytes)
        } else {
            write::write_all(&[(path.to_owned(), bytes)])
        }
    }
}
