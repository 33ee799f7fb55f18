//! The `hlslc` program: the only code that prints or writes files.

mod help;
mod write;

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::options::Action;
use super::{Artifact, Compiler, FileSystem, Message, Options, Output, Status};

/// How deeply response files may name each other.
const MAX_RESPONSE_DEPTH: usize = 16;

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    match run() {
        Ok(Status::Success) => ExitCode::SUCCESS,
        Ok(Status::Rejected) => ExitCode::FAILURE,
        Ok(Status::InternalError) => ExitCode::from(101),
        Err(text) => {
            print_error(&Message::error(text).format(Default::default()));
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<Status, String> {
    let mut arguments = Vec::new();
    for argument in std::env::args_os().skip(1) {
        let argument =
            argument.into_string().map_err(|raw| format!("the argument '{}' is not Unicode", raw.display()))?;
        expand_response_file(argument, 0, &mut arguments)?;
    }
    let options = Options::parse(arguments).map_err(|error| error.to_string())?;
    match options.action {
        Action::Help => print(help::text().as_bytes()).map(|()| Status::Success),
        Action::Version => print(help::VERSION.as_bytes()).map(|()| Status::Success),
        _ => compile(options),
    }
}

fn expand_response_file(argument: String, depth: usize, arguments: &mut Vec<String>) -> Result<(), String> {
    let Some(path) = argument.strip_prefix('@') else {
        arguments.push(argument);
        return Ok(());
    };
    if depth == MAX_RESPONSE_DEPTH {
        return Err(format!("'{path}' exceeds the limit of {MAX_RESPONSE_DEPTH} nested response files"));
    }
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read '{path}': {error}"))?;
    let words = split_words(&encoding_rs::UTF_8.decode(&bytes).0);
    words.into_iter().try_for_each(|word| expand_response_file(word, depth + 1, arguments))
}

/// Splits as Windows splits a command line, so that backslashes in paths need no escapes.
fn split_words(text: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut quoted, mut backslashes) = (false, 0usize);
    for character in text.chars() {
        if character == '"' {
            word.truncate(word.len() - backslashes.div_ceil(2));
        }
        match character {
            '"' if backslashes % 2 == 0 => quoted = !quoted,
            _ if character.is_ascii_whitespace() && !quoted => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}

fn compile(mut options: Options) -> Result<Status, String> {
    let makes_program = matches!(options.action, Action::Compile | Action::Load | Action::Link);
    let names_output = options.outputs.iter().any(|(artifact, _)| *artifact != Artifact::Messages);
    if makes_program && !names_output && options.edits.verify_root_signature.is_none() {
        options = options.with(Artifact::Disassembly);
    }
    let compiler = Compiler::new(FileSystem::default());
    let output = if options.input == "-" {
        let mut source = Vec::new();
        io::stdin().read_to_end(&mut source).map_err(|error| format!("cannot read the standard input: {error}"))?;
        compiler.compile_source(&options, source)
    } else {
        compiler.compile(&options)
    };
    // The process is about to end, which frees memory faster.
    std::mem::forget(compiler);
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
    let mut files = Vec::new();
    for (artifact, path) in &options.outputs {
        let Some(bytes) = output.get(*artifact) else { continue };
        match (path.as_deref(), &output.pdb_name) {
            (None | Some("-"), _) => print(bytes)?,
            (Some(directory), Some(name)) if *artifact == Artifact::Pdb && directory.ends_with(['/', '\\']) => {
                files.push((PathBuf::from(directory.replace('\\', "/")).join(name), bytes));
            }
            (Some(path), _) => files.push((PathBuf::from(path), bytes)),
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
