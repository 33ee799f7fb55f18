//! Compares all that the compiler says of a refused shader with the `.stderr` file beside it.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use libtest_mimic::{Completion, Failed};

pub fn check(file: &Path) -> Result<Completion, Failed> {
    let mut messages = String::new();
    for arguments in fs::read_to_string(file)?.lines().filter_map(|line| line.strip_prefix("// run:")) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        command.current_dir(file.parent().unwrap()).args(arguments.split_whitespace()).arg(file.file_name().unwrap());
        let output = command.output()?;
        messages += &String::from_utf8(output.stderr)?;
        if output.status.code() != Some(1) {
            return Err(format!("expected exit status 1, got {}\n{messages}", output.status).into());
        }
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
