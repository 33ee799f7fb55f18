//! Has the user's original DXC do a job, with the guarantees of any other.
//!
//! It writes into a private folder, from which its files become artifacts. What it reads is found by our preprocessor,
//! which also sees where a file was looked for in vain, and is confirmed by the original's own `-M`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};

use dxil::container::{self, Container};
use hlsl::FileLoader;

use super::cache::{Cache, Digest};
use super::create_folder;
use super::sources::{Sources, View};
use crate::driver::compile::{self, Failure};
use crate::driver::options::{Action, HandOver};
use crate::driver::original::Program;
use crate::driver::package::read;
use crate::driver::paths::{Place, resolve};
use crate::driver::record::Recorder;
use crate::driver::source::{Input, Source};
use crate::driver::{Artifact, Message, Options, Output, Severity, write};

/// The original, and the digest of its files.
#[derive(Clone)]
pub(super) struct Original {
    pub program: Program,
    pub identity: Digest,
}

impl Original {
    pub fn find(reason: &str, cache: &Cache) -> Result<Self, String> {
        let program = Program::find(reason)?;
        let identify = |path: &PathBuf| {
            let digest = fs::File::open(path).and_then(|file| cache.identify(file));
            digest.map(Digest::to_bytes).map_err(|error| format!("cannot read `{}`: {error}", path.display()))
        };
        let digests: Vec<_> = program.files().map(identify).collect::<Result<_, _>>()?;
        Ok(Self { program, identity: Digest::of_parts(digests) })
    }
}

/// Writes the depfile of a single compile that the original has done.
pub(crate) fn write_depfile(program: &Program, options: &Options) -> Result<(), String> {
    let sources = Sources::default();
    let files = &sources.within(Path::new(""));
    let Some(hand_over) = &options.hand_over else { return Ok(()) };
    let job = HandedJob { program, options, hand_over, files, staging: PathBuf::new() };
    let output = compile::recorded(options, files, |files, _| job.read_inputs(files).map(drop));
    match output.get(Artifact::Dependencies).zip(options.path(Artifact::Dependencies)) {
        Some((rule, path)) => write::write_all(&[(Path::new(path), rule)], &output.dependencies.iter().collect()),
        None => Err(output.messages.iter().map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n")),
    }
}

pub(super) struct HandedJob<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    pub hand_over: &'a HandOver,
    pub files: &'a View<'a>,
    /// The job's own folder for the original's files. Its name is fixed, since debug information records it.
    pub staging: PathBuf,
}

impl HandedJob<'_> {
    /// The output, and whether its record is sure to be all that it depends on.
    pub fn run(&self) -> (Output, bool) {
        let mut is_foreseen = false;
        let output = compile::recorded(self.options, self.files, |files, output| {
            is_foreseen = self.read_inputs(files)?;
            let _ = fs::remove_dir_all(&self.staging);
            let result = self.compile(output);
            let _ = fs::remove_dir_all(&self.staging);
            result
        });
        // The original has read the disk by itself, later than we did.
        let answers_now = Sources::default().within(self.files.directory).answers(&output.record).ok();
        let is_unchanged = answers_now == self.files.answers(&output.record).ok();
        (output, is_foreseen && is_unchanged)
    }

    /// Reads what the original is going to read. False if that may depend on more than the record now has.
    fn read_inputs(&self, files: &Recorder) -> Result<bool, Failure> {
        let mut is_foreseen = true;
        if !matches!(self.options.action, Action::Load | Action::Link) {
            let source = Source::preprocess(self.options, Input::read(self.options, files)?, files);
            is_foreseen = !source.preprocessed.incomplete;
            if let Some(listed) = self.listed_inputs() {
                let place = |path: &String| Place::of(&self.files.directory.join(path));
                let known: HashSet<Place> = files.record().found().iter().map(place).collect();
                is_foreseen = true;
                for further in listed.iter().filter(|path| !known.contains(&place(path))) {
                    // Loading it records it. One that is not on the disk is built into the original.
                    is_foreseen &= matches!(files.load(further), Ok(None));
                }
            }
        }
        let found = files.record().found();
        let container = (self.options.action == Action::Load).then(|| self.options.input());
        let named = self.options.named_inputs().chain(container).chain(self.hand_over.binding_table.as_deref());
        // This fails for a file that another job is still to write, which the original would read as it is now.
        for path in found.iter().map(String::as_str).chain(named) {
            read(path, files)?;
        }
        Ok(is_foreseen)
    }

    /// The files in the original's Make rule, which has one on each line and escapes nothing.
    fn listed_inputs(&self) -> Option<Vec<String>> {
        let listing = self.execute(self.command().arg("-M")).ok().filter(|ended| ended.status.success())?;
        let rule = String::from_utf8_lossy(&listing.stdout);
        let lines = rule.split_once(": ")?.1.lines();
        Some(lines.map(|line| line.trim_end_matches(" \\").trim().to_owned()).filter(|it| !it.is_empty()).collect())
    }

    fn compile(&self, output: &mut Output) -> Result<(), Failure> {
        create_folder(&self.staging).map_err(Failure::Rejected)?;
        let staging = resolve(&self.staging);
        let seen_from_job = pathdiff::diff_paths(&staging, resolve(self.files.directory)).unwrap_or(staging);
        let mut command = self.command();
        for (artifact, option) in self.outputs() {
            let path = seen_from_job.join(&option[1..]);
            if artifact == Artifact::Pdb {
                // In a folder the original names the PDB by its hash, and so keeps this path out of the container.
                create_folder(&self.staging.join(&option[1..])).map_err(Failure::Rejected)?;
                command.arg(option).arg(path.join(""));
            } else {
                command.arg(option).arg(path);
            }
        }
        let ended = self.execute(&mut command)?;
        report(&ended, output)?;
        self.outputs().try_for_each(|(artifact, option)| self.collect(artifact, &option, output))?;
        self.name_pdb(output);
        Ok(())
    }

    /// What the original is to write, with the option for each.
    fn outputs(&self) -> impl Iterator<Item = (Artifact, String)> {
        let makes_object = matches!(self.options.action, Action::Compile | Action::Load | Action::Link);
        let named = self.options.outputs.iter().map(|(artifact, _)| *artifact).filter(|it| *it != Artifact::Object);
        let artifacts = makes_object.then_some(Artifact::Object).into_iter().chain(named);
        artifacts.filter_map(|artifact| Some((artifact, HandOver::option_for(artifact)?)))
    }

    /// Only the object must be there: a shader without a root signature has nothing for `-Frs`.
    fn collect(&self, artifact: Artifact, option: &str, output: &mut Output) -> Result<(), Failure> {
        let mut path = self.staging.join(&option[1..]);
        if let Some(pdb) = fs::read_dir(&path).into_iter().flatten().flatten().next() {
            output.pdb_name = pdb.file_name().into_string().ok();
            path = pdb.path();
        }
        match fs::read(path) {
            Ok(bytes) => output.add(artifact, bytes),
            Err(_) if artifact != Artifact::Object => {}
            Err(error) => return Err(Failure::rejected(format!("Microsoft's DXC left no object: {error}"))),
        }
        Ok(())
    }

    /// Gives the container the name of its PDB that `-Fd` asks for.
    fn name_pdb(&self, output: &mut Output) {
        let Some(name) = self.options.path(Artifact::Pdb).filter(|path| !write::names_folder(path)) else { return };
        let Some((_, object)) = output.artifacts.iter_mut().find(|(made, _)| *made == Artifact::Object) else { return };
        let Ok(mut container) = Container::parse(object) else { return };
        container.set_debug_name(name);
        let mut renamed = container.to_bytes();
        container::sign_like(&mut renamed, object);
        *object = renamed;
    }

    fn command(&self) -> Command {
        let mut command = self.program.command();
        command.args(&self.hand_over.words).current_dir(Path::new(".").join(self.files.directory)).stdin(Stdio::null());
        command
    }

    fn execute(&self, command: &mut Command) -> Result<process::Output, Failure> {
        command.output().map_err(|error| Failure::Rejected(self.program.cannot_run(&error)))
    }
}

/// Passes on what the original said, as one message.
fn report(ended: &process::Output, output: &mut Output) -> Result<(), Failure> {
    let said = String::from_utf8_lossy(&ended.stderr);
    let said = said.trim_end();
    if !ended.status.success() {
        let text = format!("Microsoft's DXC failed ({})\n{said}", ended.status);
        return Err(Failure::rejected(text.trim_end()));
    }
    if !said.is_empty() {
        output.messages.push(Message::unplaced(Severity::Warning, format!("from Microsoft's DXC\n{said}")));
    }
    Ok(())
}
