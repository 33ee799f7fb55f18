//! The command line of `hlslc build`.

use std::num::NonZero;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::driver::message::MessageFormat;
use crate::driver::paths::resolve;
use crate::driver::text_formats::is_c_name;
use crate::driver::{Options, original};

/// Compile every permutation of a manifest, or a list of jobs
#[derive(clap::Args)]
pub(crate) struct Build {
    /// A TOML file of shaders and their permutations
    #[arg(required_unless_present = "jobs", conflicts_with = "jobs")]
    manifest: Option<PathBuf>,
    /// A file with one job a line: {"id": ..., "args": [...], "cwd": ...}
    #[arg(long, value_name = "FILE", conflicts_with = "configuration")]
    pub(super) jobs: Option<PathBuf>,
    /// The folder for the containers and index.json
    #[arg(long, value_name = "DIR")]
    pub(super) out: PathBuf,
    #[command(flatten)]
    pub(super) choices: Choices,
    #[command(flatten)]
    pub(super) bindings: Bindings,
    /// Replace or remove what other manifests built into that folder
    #[arg(long)]
    pub(super) take_over: bool,
    /// How many shaders to compile at once, at most [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    pub(super) threads: Option<NonZero<usize>>,
    /// The folder of the cache [default: .hlslc in the output folder]
    #[arg(long, value_name = "DIR")]
    pub(super) cache: Option<PathBuf>,
    /// The size that the cache is kept under, such as 500M
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = parse_size)]
    pub(super) cache_size: u64,
    /// Leave no new .hlslc in the output folder, for a build system that has its own cache
    #[arg(long, conflicts_with = "watch")]
    pub(super) no_state: bool,
    /// Write each shader's reflection data as JSON beside it
    #[arg(long)]
    pub(super) reflect_json: bool,
    /// List the shaders that took longest
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10")]
    pub(super) slowest: Option<usize>,
    /// Print only errors and warnings
    #[arg(long, short)]
    pub(super) quiet: bool,
    /// Build again whenever a file changes
    #[arg(long)]
    pub(super) watch: bool,
    /// How to show errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "human", value_parser = message_formats())]
    pub(super) message_format: MessageFormat,
    /// The files that some of these arguments were read from.
    #[arg(skip)]
    pub response_files: Vec<String>,
}

// What the command line adds to every job.
#[derive(Clone, clap::Args)]
pub(super) struct Choices {
    /// Apply the manifest's [configurations.NAME]
    #[arg(long, value_name = "NAME")]
    pub configuration: Option<String>,
    /// The same, if the manifest has it
    #[arg(long, value_name = "NAME", conflicts_with = "configuration")]
    pub optional_configuration: Option<String>,
    /// Define a macro in every shader that has no permutations of it
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,
    /// Look for included files in this folder
    #[arg(short = 'I', value_name = "DIR")]
    includes: Vec<PathBuf>,
    /// Further arguments for every compile, as in the manifest's `args`
    #[arg(last = true, value_name = "ARGUMENTS")]
    pub arguments: Vec<String>,
}

// The code to generate for the host program.
#[derive(clap::Args)]
pub(super) struct Bindings {
    /// Write a C++ header with the shaders' structs, registers and permutations
    #[arg(long, value_name = "FILE")]
    pub cpp_header: Option<PathBuf>,
    /// The header's namespace [default: its file name]
    #[arg(long, value_name = "NAME", requires = "cpp_header", value_parser = parse_namespace)]
    pub cpp_namespace: Option<String>,
    /// Put the containers' bytes in the header
    #[arg(long, requires = "cpp_header")]
    pub cpp_embed: bool,
    /// Write a Rust module with the same
    #[arg(long, value_name = "FILE")]
    pub rust_module: Option<PathBuf>,
}

impl Build {
    /// The manifest, or the list of jobs.
    pub(super) fn list(&self) -> &Path {
        self.jobs.as_ref().or(self.manifest.as_ref()).expect("clap asks for one of the two")
    }

    /// The files that every job depends on.
    pub(super) fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.response_files.iter().map(PathBuf::from).chain([self.list().to_owned()])
    }
}

impl Choices {
    /// A misspelling on the command line is reported once, and not as a mistake of every shader.
    pub fn check(&self) -> Result<(), String> {
        if original::reason(&self.arguments).is_some() { Ok(()) } else { Options::check_spelling(&self.arguments) }
    }

    /// `-I` for each folder, for a job that runs in `directory`.
    pub fn include_options(&self, directory: &Path) -> impl Iterator<Item = String> {
        self.includes.iter().flat_map(move |folder| {
            let seen_from_job =
                if folder.is_absolute() { folder.display().to_string() } else { route(directory, folder) };
            ["-I".to_owned(), seen_from_job]
        })
    }
}

impl Bindings {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.cpp_header.iter().chain(&self.rust_module).map(PathBuf::as_path)
    }
}

/// The way from the folder `start` to `goal`, with forward slashes. It is absolute if they are on different drives.
pub(super) fn route(start: &Path, goal: &Path) -> String {
    let goal = resolve(goal);
    match pathdiff::diff_paths(&goal, resolve(start)).unwrap_or(goal).to_string_lossy() {
        same if same.is_empty() => ".".to_owned(),
        path => path.replace(MAIN_SEPARATOR, "/"),
    }
}

fn parse_namespace(text: &str) -> Result<String, &'static str> {
    let name = text.trim_start_matches("::");
    if is_c_name(name) { Ok(name.to_owned()) } else { Err("expected a name such as game::shaders") }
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
