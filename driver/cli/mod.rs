//! The `hlslc` program: the only code that prints or writes files.

mod commands;
mod help;
mod response_file;
pub(crate) mod write;

use std::io::{self, Read, Write};
use std::path::Path;

pub(crate) use response_file::expand_response_files;

use super::options::Action;
use super::{Artifact, Compiler, FileSystem, Message, Options, Output, Status};

/// Runs the program with the process's arguments.
pub fn main() -> ! {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::ffi::heap::use_huge_pages();
    let status = run().unwrap_or_else(|text| {
        print_error(&Message::error(text).format(Default::default()));
        Status::Rejected
    });
    crate::ffi::exit_without_teardown(match status {
        Status::Success => 0,
        Status::Rejected => 1,
        Status::InternalError => 101,
    })
}

fn run() -> Result<Status, String> {
    let as_text = |raw: std::ffi::OsString| {
        raw.into_string().map_err(|raw| format!("the argument `{}` is not Unicode", raw.display()))
    };
    let arguments = std::env::args_os().skip(1).map(as_text).collect::<Result<_, _>>()?;
    let arguments = expand_response_files(arguments, Path::new(""))?;
    match arguments.first() {
        None => return Err("no arguments; --help lists the options".to_owned()),
        Some(word) if commands::is_command(word) => return commands::run(arguments),
        Some(_) => {}
    }
    let options = Options::parse(arguments).map_err(|error| error.to_string())?;
    match options.action {
        Action::Help => print(help::text().as_bytes()).map(|()| Status::Success),
        Action::Version => print(help::VERSION.as_bytes()).map(|()| Status::Success),
        _ => compile(options),
    }
}

fn compile(mut options: Options) -> Result<Status, String> {
    let makes_program = matches!(options.action, Action::Compile | Action::Load | Action::Link);
    let names_output = options.outputs.iter().any(|(artifact, _)| *artifact != Artifact::Messages);
    if makes_program && !names_output && options.edits.verify_root_signature.is_none() {
        options = options.with(Artifact::Disassembly);
    }
    options.is_last = true;
    let compiler = Compiler::new(FileSystem::default());
    let output = if options.input == "-" {
        let mut source = Vec::new();
        io::stdin().read_to_end(&mut source).map_err(|error| format!("cannot read the standard input: {error}"))?;
        compiler.compile_source(&options, source)
    } else {
        compiler.compile(&options)
    };
    options.release(compiler);
    if !options.wants(Artifact::Messages) {
        print_error(&output.format_messages(options.style.format));
    }
    deliver(&options, &output)?;
    Ok(output.status)
}

/// Writes each artifact to its file, or prints it if it has none.
fn deliver(options: &Options, output: &Output) -> Result<(), String> {
    if let Some(report) = output.get(Artifact::Report) {
        print(report)?;
    }
    // A container is edited in place on purpose.
    let source = Path::new(&options.input).canonicalize().ok().filter(|_| options.action != Action::Load);
    let is_source = |path: &Path| source.is_some() && path.canonicalize().ok() == source;
    let mut files = Vec::new();
    for &(artifact, _) in &options.outputs {
        let Some(bytes) = output.get(artifact) else { continue };
        match write::destination(options, artifact, output.pdb_name.as_deref()) {
            Some(path) if is_source(&path) => return Err(format!("the output `{}` is the source", path.display())),
            Some(path) => files.push((path, bytes)),
            None => print(bytes)?,
        }
    }
    write::write_all(&files)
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
