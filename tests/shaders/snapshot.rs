//! Compares all that the compiler says of a refused shader with the `.stderr` file beside it, and checks that
//! `-fsyntax-only` says the same.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use libtest_mimic::{Completion, Failed};

/// Starts the comment that says why only a full compile can refuse a file.
const NEEDS_LOWERING: &str = "// needs lowering:";

pub fn check(file: &Path) -> Result<Completion, Failed> {
    let source = fs::read_to_string(file)?;
    let needs_lowering = source.lines().any(|line| line.starts_with(NEEDS_LOWERING));
    let mut messages = String::new();
    for arguments in source.lines().filter_map(|line| line.strip_prefix("// run:")) {
        let (status, full) = compile(file, arguments)?;
        if status != Some(1) {
            return Err(format!("expected exit status 1, got {status:?}\n{full}").into());
        }
        let (status, checked) = compile(file, &format!("{arguments} -fsyntax-only"))?;
        if needs_lowering && status != Some(0) {
            return Err(format!("this says `{NEEDS_LOWERING}`, but -fsyntax-only refuses it:\n{checked}").into());
        }
        if !needs_lowering && (status != Some(1) || checked != full) {
            return Err(format!("the compile says:\n{full}\nbut -fsyntax-only ends with {status:?}:\n{checked}").into());
        }
        messages += &full;
    }
    if messages.is_empty() {
        return Err("a test needs `run:`".into());
    }
    let snapshot = file.with_extension("stderr");
    if env::var_os("HLSLC_BLESS").is_some() {
        fs::write(&snapshot, &messages)?;
    }
    match fs::read_to_string(&snapshot)?.lines().eq(messages.lines()) {
        true => Ok(Completion::Completed),
        false => Err(format!("the messages have changed; if these are right, set HLSLC_BLESS=1:\n{messages}").into()),
    }
}

/// The exit status and the messages.
fn compile(file: &Path, arguments: &str) -> Result<(Option<i32>, String), Failed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
    command.current_dir(file.parent().unwrap()).args(arguments.split_whitespace()).arg(file.file_name().unwrap());
    let output = command.output()?;
    Ok((output.status.code(), String::from_utf8(output.stderr)?))
}
