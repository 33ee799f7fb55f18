//! The `hlslc` program: reads its arguments, runs one compile or a subcommand, and prints.

mod commands;
mod help;
mod response_file;

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use dxil::container::Container;
pub(crate) use response_file::Arguments;

use super::message::MessageFormat;
use super::options::{Action, HandOver};
use super::write::{self, Inputs};
use super::{Artifact, Compiler, FileSystem, Message, Options, Output, Status, build, original};
use crate::ffi::Allocator;

/// Runs the program with the process's arguments.
pub fn main() -> ! {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::ffi::heap::use_huge_pages();
    let status = run().unwrap_or_else(|text| {
        print_error(&Message::error(text).format(default_format()));
        Status::Rejected
    });
    crate::ffi::exit_without_teardown(match status {
        Status::Success => 0,
        Status::Rejected => 1,
        Status::InternalError => 101,
    })
}

/// Whatever runs a program named `dxc` expects its messages.
fn default_format() -> MessageFormat {
    let program = std::env::args_os().next().unwrap_or_default();
    let is_dxc = Path::new(&program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("dxc"));
    if is_dxc { MessageFormat::Clang } else { MessageFormat::Human }
}

fn read_arguments() -> Result<Arguments, String> {
    let as_text = |raw: std::ffi::OsString| {
        raw.into_string().map_err(|raw| format!("the argument `{}` is not Unicode", raw.display()))
    };
    let words = std::env::args_os().skip(1).map(as_text).collect::<Result<_, _>>()?;
    Arguments::expand(words, &FileSystem::default())
}

fn run() -> Result<Status, String> {
    let arguments = read_arguments()?;
    match arguments.words.first() {
        None => return Err("no arguments; --help lists the options".to_owned()),
        Some(word) if commands::is_command(word) => return commands::run(arguments),
        Some(_) => {}
    }
    Allocator::keep_small_blocks();
    let mut options = match Options::parse_command(&arguments.words, default_format()) {
        Ok(options) => options,
        Err(error) => {
            let reason = original::reason(&arguments.words).ok_or(error.to_string())?;
            return hand_over_with_depfile(&reason, arguments).unwrap_or_else(|| Err(hand_over(&reason)));
        }
    };
    options.response_files = arguments.response_files;
    match options.action {
        Action::Help => print(help::text().as_bytes()).map(|()| Status::Success),
        Action::Version => print(help::VERSION.as_bytes()).map(|()| Status::Success),
        _ => match input_container(&options).as_deref().and_then(original::reason_of_container) {
            Some(reason) => Err(hand_over(&reason)),
            None => compile(options),
        },
    }
}

/// Lets the original DXC take our place, with our arguments, streams and exit status. Returns why that failed.
fn hand_over(reason: &str) -> String {
    let program = match original::Program::find(reason) {
        Ok(program) => program,
        Err(refusal) => return refusal,
    };
    let mut command = program.command();
    command.args(std::env::args_os().skip(1));
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    };
    program.cannot_run(&error)
}

/// Given `-MF`, the original writes no other output. So it compiles without that option, and the depfile is ours.
///
/// `None` unless the arguments ask for a depfile and for something else.
fn hand_over_with_depfile(reason: &str, arguments: Arguments) -> Option<Result<Status, String>> {
    let mut options = Options::parse_job(&arguments.words).ok()?;
    let has_depfile = options.path(Artifact::Dependencies).is_some();
    if options.action != Action::Compile || !has_depfile || options.outputs.len() == 1 {
        return None;
    }
    options.response_files = arguments.response_files;
    Some(original::Program::find(reason).and_then(|program| {
        let ended = program.command().args(HandOver::without_depfile(&arguments.words)).status();
        match ended.map_err(|error| program.cannot_run(&error))? {
            status if status.success() => build::write_depfile(&program, &options).map(|()| Status::Success),
            status => std::process::exit(status.code().unwrap_or(1)),
        }
    }))
}

fn compile(mut options: Options) -> Result<Status, String> {
    let makes_program = matches!(options.action, Action::Compile | Action::Load | Action::Link);
    let names_output = options.outputs.iter().any(|(artifact, _)| *artifact != Artifact::Messages);
    if makes_program && !names_output && options.edits.verify_root_signature.is_none() {
        options = options.with(Artifact::Disassembly);
    }
    let compiler = Compiler::for_last_compile(FileSystem::default().with_cached_listings());
    let output = if options.input == "-" {
        let mut source = Vec::new();
        io::stdin().read_to_end(&mut source).map_err(|error| format!("cannot read the standard input: {error}"))?;
        compiler.compile_source(&options, source)
    } else {
        compiler.compile(&options)
    };
    if !options.wants(Artifact::Messages) {
        print_error(&options.style.format.render(&output.messages));
    }
    deliver(&options, &output)?;
    Ok(output.status)
}

/// Writes each artifact to its file, or prints it if it has none.
fn deliver(options: &Options, output: &Output) -> Result<(), String> {
    if let Some(report) = output.get(Artifact::Report) {
        print(report)?;
    }
    let mut files = Vec::new();
    for &(artifact, _) in &options.outputs {
        let Some(bytes) = output.get(artifact) else { continue };
        match write::destination(options, artifact, output.pdb_name.as_deref()) {
            Some(path) => files.push((artifact, path, bytes)),
            None => print(bytes)?,
        }
    }
    let mut inputs = Inputs::from_iter(&output.dependencies);
    if may_edit_in_place(options) {
        let mut others = files.iter().filter(|(artifact, ..)| *artifact != Artifact::Object);
        others.try_for_each(|(_, path, _)| inputs.check(path))?;
        inputs = options.named_inputs().collect();
    }
    let files: Vec<_> = files.iter().map(|(_, path, bytes)| (path.as_path(), *bytes)).collect();
    write::write_all(&files, &inputs)
}

/// The input of `-dumpbin`, if that is a container in a file. A pipe can be read only once.
fn input_container(options: &Options) -> Option<Vec<u8>> {
    let input = Some(Path::new(&options.input)).filter(|input| options.action == Action::Load && input.is_file())?;
    fs::read(input).ok().filter(|bytes| Container::is_container(bytes))
}

/// `-dumpbin` changes the parts of a container, so the object, and no other output, may replace that on purpose.
fn may_edit_in_place(options: &Options) -> bool {
    !options.edits.extract_root_signature && input_container(options).is_some()
}

/// Writes to the standard output. A reader that has stopped reading is no error.
pub(super) fn print(bytes: &[u8]) -> Result<(), String> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the standard output: {error}"))
        }
        _ => Ok(()),
    }
}

/// Writes to the standard error, with colours only for a terminal. There is nowhere to report a failure.
pub(super) fn print_error(text: &str) {
    if !text.is_empty() {
        let _ = anstream::stderr().write_all(text.as_bytes());
    }
}
