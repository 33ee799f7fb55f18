//! `hlslc build`: many compiles in one process, on all cores, through a cache.

mod cache;
mod folder;
mod hand_over;
mod index;
mod jobs;
mod ledger;
mod manifest;
mod plan;
mod progress;
mod schedule;
mod sources;
mod twins;
mod watch;
mod worker;

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use self::cache::Cache;
use self::folder::OutputFolder;
use self::jobs::List;
use self::plan::Plan;
use self::progress::Progress;
use self::sources::{Memo, Sources};
use self::twins::Twins;
use self::worker::{Finished, Worker};
use super::cli::print_error;
use super::message::MessageFormat;
use super::{FileLoader, Message, Status};

/// The folder, inside the output folder, for the ledger and the default cache.
const PRIVATE_FOLDER: &str = ".hlslc";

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
    /// Replace or remove what other manifests built into that folder
    #[arg(long)]
    take_over: bool,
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
    /// The files that some of these arguments were read from.
    #[arg(skip)]
    pub response_files: Vec<String>,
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
    /// `read_again` gives the build that the command line asks for now, which changes with its response files.
    pub fn run(mut self, read_again: impl Fn() -> Result<Self, String>) -> Status {
        loop {
            let sources = Sources::default();
            for path in &self.response_files {
                // Reading a file is what gets it watched.
                let _ = sources.within(Path::new("")).read(path);
            }
            let status = self.build_once(&sources).unwrap_or_else(|messages| {
                messages.iter().for_each(|message| progress::show(message, self.message_format));
                Status::Rejected
            });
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
        let list = List::load(self.list(), self.jobs.is_some(), sources)?;
        let mut plan = Plan::new(self, &list.jobs).map_err(error)?;
        plan.assign_files().map_err(|mistake| list.report(vec![mistake]))?;
        let mut folder = OutputFolder::open(self, &list, &plan).map_err(error)?;
        folder.settle_with_others(sources).map_err(|mistake| list.report(vec![mistake]))?;
        self.run_jobs(&plan, &folder, sources).map_err(error)
    }

    fn run_jobs(&self, plan: &Plan, folder: &OutputFolder, sources: &Sources) -> Result<Status, String> {
        let cache = &Cache::open(self.cache.as_ref().unwrap_or(&self.out.join(PRIVATE_FOLDER)))?;
        let twins = Twins::new(cache, plan.options.iter().flatten());
        let results: Vec<OnceLock<Finished>> = plan.jobs.iter().map(|_| OnceLock::new()).collect();
        let worker =
            Worker { build: self, plan, folder, sources, cache, twins, originals: Memo::default(), finished: &results };
        let progress = Progress::new(plan.jobs.len(), self.message_format);
        schedule::run(&worker, &progress)?;

        let finished: Vec<&Finished> = results.iter().map(|it| it.get().expect("every job has run")).collect();
        let closed = folder.close(&finished, || worker.all_inputs(&[]));
        cache.trim(self.cache_size);
        progress.summarize(plan.jobs, &finished, self.slowest.unwrap_or(0));
        closed?;
        let worst = [Status::InternalError, Status::Rejected];
        Ok(worst.into_iter().find(|&status| finished.iter().any(|job| job.status == status)).unwrap_or_default())
    }

    fn list(&self) -> &Path {
        self.jobs.as_ref().or(self.manifest.as_ref()).expect("clap asks for one of the two")
    }

    /// The files that every job depends on.
    fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.response_files.iter().map(PathBuf::from).chain([self.list().to_owned()])
    }
}

fn create_folder(path: &Path) -> Result<(), String> {
    fs::create_dir_all(path).map_err(|error| format!("cannot create `{}`: {error}", path.display()))
}
