//! `hlslc build`: many compiles in one process, on all cores, through a cache.

mod cache;
mod index;
mod jobs;
mod manifest;
mod progress;
mod sources;
mod twins;
mod worker;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, thread};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use self::cache::Cache;
use self::jobs::Job;
use self::progress::Progress;
use self::sources::Sources;
use self::twins::Twins;
use self::worker::{Finished, Worker};
use super::cli::print_error;
use super::compile::STACK_SIZE;
use super::message::MessageFormat;
use super::{Message, Status};

/// The folder, inside the output folder, for the default cache and for files that are being written.
const PRIVATE_FOLDER: &str = ".hlslc";
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

/// Compile every permutation of a manifest, or a list of jobs
#[derive(clap::Args)]
pub(crate) struct Build {
    /// A TOML file of shaders and their permutations
    #[arg(required_unless_present = "jobs", conflicts_with = "jobs")]
    manifest: Option<PathBuf>,
    /// A file with one job a line: {"id": ..., "args": [...], "cwd": ...}
    #[arg(long, value_name = "FILE")]
    jobs: Option<PathBuf>,
    /// The folder for the containers and index.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many shaders to compile at once [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// The folder of the cache [default: .hlslc in the output folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// The size that the cache is kept under, such as 500M
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = parse_size)]
    cache_size: u64,
    /// Write each shader's reflection data as JSON beside it
    #[arg(long)]
    reflect_json: bool,
    /// List the shaders that took longest
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10")]
    slowest: Option<usize>,
    /// Build again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// How to show errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "human", value_parser = message_formats())]
    message_format: MessageFormat,
}

fn message_formats() -> impl TypedValueParser<Value = MessageFormat> {
    let format =
        |chosen: String| MessageFormat::NAMES.iter().find(|(name, _)| *name == chosen).map(|(_, format)| *format);
    PossibleValuesParser::new(MessageFormat::NAMES.iter().map(|(name, _)| name))
        .map(move |name| format(name).unwrap_or_default())
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len()));
    let unit = unit.trim().to_ascii_uppercase();
    let power = ["", "K", "M", "G", "T"].iter().position(|prefix| *prefix == unit.trim_end_matches(['I', 'B']));
    let size = number.parse::<u64>().ok().zip(power).and_then(|(number, power)| number.checked_mul(1 << (10 * power)));
    size.ok_or("expected a whole number with K, M or G")
}

impl Build {
    pub fn run(&self) -> Result<Status, String> {
        loop {
            let sources = Sources::default();
            let result = self.build_once(&sources);
            if !self.watch {
                // The process is about to end, which frees memory faster.
                std::mem::forget(sources);
                return result;
            }
            if let Err(text) = result {
                progress::show(&Message::error(text), self.message_format);
            }
            print_error("Watching for changes\n");
            while !sources.changed_on_disk() {
                thread::sleep(WATCH_INTERVAL);
            }
        }
    }

    fn build_once(&self, sources: &Sources) -> Result<Status, String> {
        let list = self.jobs.as_ref().or(self.manifest.as_ref()).ok_or("no manifest")?;
        let jobs = match jobs::load(list, self.jobs.is_some(), sources) {
            Ok(jobs) => jobs,
            Err(messages) => {
                messages.iter().for_each(|message| progress::show(message, self.message_format));
                return Ok(Status::Rejected);
            }
        };
        let private = self.out.join(PRIVATE_FOLDER);
        let scratch = private.join("scratch");
        create_folder(&scratch)?;
        cache::remove_abandoned(&scratch);
        let cache = Cache::open(self.cache.as_ref().unwrap_or(&private))?;
        let worker = Worker { build: self, sources, cache: &cache, twins: Twins::new(&jobs), scratch };
        let progress = Progress::new(jobs.len(), self.message_format);
        let finished = self.run_in_parallel(&jobs, |job| {
            let finished = worker.run(job);
            progress.finish_job(job, &finished);
            finished
        })?;
        index::update(&self.out, &worker.scratch, list, &jobs, &finished)?;
        cache.trim(self.cache_size);
        progress.summarize(&jobs, &finished, self.slowest.unwrap_or(0));
        let worst = [Status::InternalError, Status::Rejected];
        Ok(worst.into_iter().find(|&status| finished.iter().any(|job| job.status == status)).unwrap_or_default())
    }

    /// The results, in the order of the jobs.
    fn run_in_parallel(&self, jobs: &[Job], run: impl Fn(&Job) -> Finished + Sync) -> Result<Vec<Finished>, String> {
        let threads = self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
        // Neighbours in a list are often twins, of which the second would only wait for the first. So consecutive turns
        // go to different stretches of the list.
        let stretch = jobs.len().div_ceil(threads);
        let mut order: Vec<usize> = (0..jobs.len()).collect();
        order.sort_by_key(|index| index % stretch);
        let next = AtomicUsize::new(0);
        let work = || -> Vec<(usize, Finished)> {
            let turns = std::iter::from_fn(|| order.get(next.fetch_add(1, Ordering::Relaxed)));
            turns.map(|&index| (index, run(&jobs[index]))).collect()
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).ok();
            let workers: Vec<_> = (0..threads.min(jobs.len())).map_while(spawn).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        if results.len() < jobs.len() {
            return Err("cannot start a thread".to_owned());
        }
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, finished)| finished).collect())
    }
}

fn create_folder(path: &Path) -> Result<(), String> {
    fs::create_dir_all(path).map_err(|error| format!("cannot create `{}`: {error}", path.display()))
}
