//! Tests of the passes through `hlslc opt`: examples with claims about the result, and seeded random IR that LLVM's
//! `lli` executes before and after. `PASSES_SEEDS=100` tries more of that.

mod case;
mod copies;
mod examples;
mod integers;
mod memory;
mod rewrites;
mod shapes;
mod vectors;

use std::io::Write;
use std::process::{Command, Output, Stdio};

fn run(command: &mut Command, input: &[u8]) -> Output {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    // A program that refuses its arguments reads nothing.
    _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

fn text_of(output: Output) -> Result<String, String> {
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)),
    }
}

fn hlslc() -> Command {
    Command::new(env!("CARGO_BIN_EXE_hlslc"))
}

fn opt(passes: &str, module: &str) -> Result<String, String> {
    text_of(run(hlslc().args(["opt", "--passes", passes]), module.as_bytes()))
}
