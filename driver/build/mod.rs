//! `hlslc build`: many compiles in one process, on all cores, through a cache.
//!
//! A manifest becomes jobs, the plan names their files, and workers compile them. What needs all results comes last:
//! the checks of macros and pipelines, the bindings, and the index.

mod bindings;
mod cache;
mod command;
mod folder;
mod glob;
mod hand_over;
mod idle_macros;
mod index;
mod jobs;
mod ledger;
mod manifest;
mod namesakes;
mod pipeline;
mod plan;
mod progress;
mod quote;
mod schedule;
mod sources;
mod threads;
mod twins;
mod watch;
mod worker;

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use self::cache::Cache;
pub(crate) use self::command::Build;
use self::folder::OutputFolder;
pub(crate) use self::hand_over::write_depfile;
use self::jobs::List;
pub(crate) use self::manifest::SCHEMA;
use self::plan::Plan;
use self::progress::Progress;
use self::sources::{Memo, Sources};
use self::twins::Twins;
use self::worker::{Finished, Worker};
use super::cli::print_error;
use super::{FileLoader, Message, Severity, Status};

/// The folder, inside the output folder, for the ledger and the default cache.
const PRIVATE_FOLDER: &str = ".hlslc";

/// A build whose jobs have all run.
struct Results<'a> {
    build: &'a Build,
    list: &'a List,
    plan: &'a Plan<'a>,
    sources: &'a Sources,
    /// In the order of the jobs.
    finished: &'a [&'a Finished],
}

impl Build {
    /// `read_again` gives the build that the command line asks for now, which changes with its response files.
    pub fn run(mut self, read_again: impl Fn() -> Result<Self, String>) -> Status {
        threads::join_job_server();
        if !self.watch {
            crate::ffi::Allocator::keep_small_blocks();
        }
        loop {
            let sources = Sources::default();
            for path in &self.response_files {
                // Reading a file is what gets it watched.
                let _ = sources.within(Path::new("")).read(path);
            }
            let state = self.out.join(PRIVATE_FOLDER);
            let discards_state = self.no_state && !state.exists();
            let status = self.build_once(&sources).unwrap_or_else(|messages| {
                messages.iter().for_each(|message| progress::show(message, self.message_format));
                Status::Rejected
            });
            if discards_state {
                let _ = fs::remove_dir_all(state);
            }
            if !self.watch {
                // The process is about to end, which frees memory faster.
                std::mem::forget(sources);
                return status;
            }
            print_error("Watching for changes\n");
            watch::wait_for_change(&sources);
            match read_again() {
                Ok(build) => self = build,
                Err(text) => progress::show(&Message::error(text), self.message_format),
            }
        }
    }

    fn build_once(&self, sources: &Sources) -> Result<Status, Vec<Message>> {
        let error = |text: String| vec![Message::error(text)];
        self.choices.check().map_err(error)?;
        let list = List::load(self.list(), self.jobs.is_some(), &self.choices, sources)?;
        let mut plan = Plan::new(self, &list).map_err(error)?;
        plan.assign_files().map_err(|mistake| list.report(vec![mistake]))?;
        pipeline::check_stages(&list, &plan).map_err(|mistakes| list.report(mistakes))?;
        let mut folder = OutputFolder::open(self, &list, &plan).map_err(error)?;
        folder.settle_bindings(self).map_err(error)?;
        folder.settle_with_others(self, sources).map_err(|mistake| list.report(vec![mistake]))?;
        self.run_jobs(&list, &plan, &folder, sources).map_err(error)
    }

    fn run_jobs(&self, list: &List, plan: &Plan, folder: &OutputFolder, sources: &Sources) -> Result<Status, String> {
        let cache = &Cache::open(self.cache.as_ref().unwrap_or(&self.out.join(PRIVATE_FOLDER)))?;
        let twins = Twins::new(cache, plan.options.iter().flatten());
        let slots: Vec<OnceLock<Finished>> = plan.jobs.iter().map(|_| OnceLock::new()).collect();
        let worker =
            Worker { build: self, plan, folder, sources, cache, twins, originals: Memo::default(), finished: &slots };
        let progress = Progress::new(plan.jobs.len(), self);
        schedule::run(&worker, &progress)?;

        let finished: Vec<&Finished> = slots.iter().map(|it| it.get().expect("every job has run")).collect();
        let results = Results { build: self, list, plan, sources, finished: &finished };
        let mut messages = [namesakes::report(&results), idle_macros::report(&results)].concat();
        let broken_pipelines = pipeline::check(&results, &mut messages);
        let inputs = || worker.all_inputs(&[]);
        // Like a shader, the bindings keep their last good state after a failure.
        let is_sound = broken_pipelines.is_empty() && finished.iter().all(|job| job.has_succeeded());
        let mut claims = Vec::new();
        if is_sound {
            match bindings::generate(&results).and_then(|files| folder.write_bindings(&files, inputs)) {
                Ok(written) => claims = written,
                Err(text) => messages.push(Message::error(text)),
            }
        }
        let closed = folder.close(&finished, claims, inputs);
        cache.trim(self.cache_size);
        progress.summarize(&results, &messages, &broken_pipelines);
        closed?;

        let has_error = messages.iter().any(|message| message.severity == Severity::Error);
        let statuses = || finished.iter().map(|job| job.status).chain(has_error.then_some(Status::Rejected));
        let worst = [Status::InternalError, Status::Rejected];
        Ok(worst.into_iter().find(|&bad| statuses().any(|status| status == bad)).unwrap_or_default())
    }
}

fn create_folder(path: &Path) -> Result<(), String> {
    fs::create_dir_all(path).map_err(|error| format!("cannot create `{}`: {error}", path.display()))
}
