//! The library's entry point: runs the job that the options name, and contains whatever goes wrong in it.

use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};

use super::company::Company;
use super::files::SourceCache;
use super::options::Action;
use super::record::{Files, Question, Recorder};
use super::source::{Input, Source};
use super::{Artifact, FileLoader, Message, Options, Output, Severity, Status, containers, llvm, stages, text_formats};
use crate::ffi;

/// The stack that a compile needs at the limits of nesting. Only the part that is used takes memory.
pub(crate) const STACK_SIZE: usize = 256 << 20;

/// Compiles shaders from the files of a loader.
///
/// A compiler reads each file once and then remembers it, so make a new one after files change. It can be shared
/// between threads if its loader can.
pub struct Compiler<L> {
    files: SourceCache<L>,
    company: Company,
}

/// Why a job ended early.
pub(crate) enum Failure {
    /// The diagnostics say why.
    Reported,
    /// An error that is about no place in a source.
    Rejected(String),
    Bug(String),
}

impl Failure {
    pub fn rejected(text: impl Into<String>) -> Self {
        Self::Rejected(text.into())
    }
}

impl From<dxil::metadata::Malformed> for Failure {
    fn from(error: dxil::metadata::Malformed) -> Self {
        Self::Rejected(error.to_string())
    }
}

impl<L: FileLoader> Compiler<L> {
    /// A compiler that gets the input and its includes from `loader`.
    pub fn new(loader: L) -> Self {
        Self { files: SourceCache::new(loader, Company::Others), company: Company::Others }
    }

    /// A compiler for a process that ends after one compile.
    pub(crate) fn for_last_compile(loader: L) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self { files: SourceCache::new(loader, Company::Alone), company: Company::Alone })
    }

    /// Compiles the input that `options` name.
    pub fn compile(&self, options: &Options) -> Output {
        self.compile_input(options, None)
    }

    /// Compiles `source` as if it were the contents of the input that `options` name.
    pub fn compile_source(&self, options: &Options, source: impl AsRef<[u8]>) -> Output {
        self.compile_input(options, Some(source.as_ref()))
    }

    fn compile_input(&self, options: &Options, given: Option<&[u8]>) -> Output {
        run(options, given, &self.files, |source, files, output| {
            stages::run(options, source, files, output, self.company).map(|left| self.company.release(left))
        })
    }
}

/// Runs the job that the options name, on the `given` input or else on the one in `files`.
///
/// A source is preprocessed and left to `translate`, which is [`stages::run`] or stands in for it.
pub(crate) fn run(
    options: &Options,
    given: Option<&[u8]>,
    files: &dyn Files,
    translate: impl FnOnce(Source, &Recorder, &mut Output) -> Result<(), Failure>,
) -> Output {
    recorded(options, files, |files, output| {
        if given.is_some() && !matches!(options.input(), "" | "-") {
            files.note(Question::Contents(options.input.clone()), true);
        }
        if matches!(options.action, Action::Load | Action::Link) {
            return ffi::catch_fatal_error(|| containers::run(options, given, files, output));
        }
        if options.reads_llvm_ir() {
            return llvm::run(options, given, files, output);
        }
        let input = match given {
            Some(bytes) => Input::given(options, bytes),
            None => Input::read(options, files)?,
        };
        translate(Source::preprocess(options, input, files), files, output)
    })
}

/// Runs `job`, and completes its output with what it read and what it said.
pub(crate) fn recorded(
    options: &Options,
    files: &dyn Files,
    job: impl FnOnce(&Recorder, &mut Output) -> Result<(), Failure>,
) -> Output {
    let files = Recorder::new(files);
    let mut output = contain(options, |output| job(&files, output));
    output.record = files.finish(options);
    output.dependencies = output.record.found();
    output.absent = output.record.absent();
    if output.status == Status::Success && options.wants(Artifact::Dependencies) {
        add_depfile(options, &mut output);
    }
    if output.status != Status::Success {
        output.artifacts.retain(|(artifact, _)| *artifact == Artifact::Report);
    }
    if options.wants(Artifact::Messages) {
        let text = options.style.format.render(&output.messages);
        output.add(Artifact::Messages, anstream::adapter::strip_str(&text).to_string());
    }
    encode_text_files(options, &mut output);
    output
}

/// A depfile stays UTF-8, which is all that Make and Ninja read. The original DXC has encoded its own files.
fn encode_text_files(options: &Options, output: &mut Output) {
    for (artifact, bytes) in &mut output.artifacts {
        let is_our_text = match artifact {
            Artifact::Messages => true,
            Artifact::Disassembly | Artifact::Header | Artifact::Preprocessed => options.hand_over.is_none(),
            _ => false,
        };
        if is_our_text && !options.is_for_dxcompiler && options.path(*artifact).is_some_and(|path| path != "-") {
            options.encoding.convert(bytes);
        }
    }
}

/// Runs `job` on a large stack, turns a panic into an error, and sets the status.
fn contain(options: &Options, job: impl FnOnce(&mut Output) -> Result<(), Failure>) -> Output {
    let mut output = Output::default();
    if !options.warnings.silent {
        output
            .messages
            .extend(options.remarks.iter().map(|remark| Message::unplaced(Severity::Warning, remark.clone())));
    }
    let guarded = || panic::catch_unwind(AssertUnwindSafe(|| ffi::with_default_floats(|| job(&mut output))));
    let result = ffi::with_stack(STACK_SIZE / 2, STACK_SIZE, guarded).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::Bug(text.unwrap_or("panic").to_owned()))
    });
    let has_error = output.messages.iter().any(|message| message.severity == Severity::Error);
    output.status = match result {
        Ok(()) if !has_error => Status::Success,
        Ok(()) | Err(Failure::Reported) if has_error => Status::Rejected,
        Ok(()) | Err(Failure::Reported) => report_bug(&mut output, "a stage failed and did not say why"),
        Err(Failure::Bug(text)) => report_bug(&mut output, &text),
        Err(Failure::Rejected(text)) => {
            output.messages.push(Message::error(text));
            Status::Rejected
        }
    };
    output
}

fn add_depfile(options: &Options, output: &mut Output) {
    let usual_targets = [Artifact::Object, Artifact::Header, Artifact::Disassembly];
    let target = usual_targets.into_iter().find_map(|made| options.path(made)).unwrap_or(&options.input);
    match text_formats::depfile(target, &output.dependencies, options.phony_dependencies) {
        Ok(depfile) => output.add(Artifact::Dependencies, depfile),
        Err(text) => {
            output.messages.push(Message::error(text));
            output.status = Status::Rejected;
        }
    }
}

fn report_bug(output: &mut Output, text: &str) -> Status {
    let advice = "This is a bug in hlslc. Please report it, with the command line and the file that -P writes.";
    output.messages.push(Message::error(format!("internal compiler error: {text}\n{advice}")));
    Status::InternalError
}
