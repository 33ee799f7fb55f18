//! The subcommands, which have no counterpart in dxc and are spelled in the usual way.

use std::path::PathBuf;

use clap::{Arg, ArgAction, CommandFactory, Parser, Subcommand, ValueHint};
use clap_complete::Shell;

use super::{Arguments, print, print_error, read_arguments};
use crate::driver::build::{Build, SCHEMA};
use crate::driver::opt::Opt;
use crate::driver::options::table::{self, Effect};
use crate::driver::{Message, Status};

#[derive(Parser)]
#[command(name = "hlslc")]
struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Build(Box<Build>),
    /// Print the JSON schema of a manifest, with which editors complete it
    Schema,
    Opt(Opt),
    /// Check containers against the rules of DXIL
    Validate {
        /// The containers
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: Shell,
    },
}

pub(super) fn is_command(word: &str) -> bool {
    Command::has_subcommand(word)
}

fn parse(arguments: Arguments) -> Result<Command, clap::Error> {
    let mut command = Program::try_parse_from(std::iter::once("hlslc".to_owned()).chain(arguments.words))?.command;
    if let Command::Build(build) = &mut command {
        build.response_files = arguments.response_files;
    }
    Ok(command)
}

fn read_build_again() -> Result<Build, String> {
    match parse(read_arguments()?) {
        Ok(Command::Build(build)) => Ok(*build),
        Ok(_) => Err("the arguments no longer ask for a build".to_owned()),
        Err(error) => Err(format!("the arguments are no longer valid: {}", error.kind())),
    }
}

pub(super) fn run(arguments: Arguments) -> Result<Status, String> {
    let command = match parse(arguments) {
        Ok(command) => command,
        Err(error) => {
            let _ = error.print();
            return Ok(if error.use_stderr() { Status::Rejected } else { Status::Success });
        }
    };
    match command {
        Command::Build(build) => Ok(build.run(read_build_again)),
        Command::Schema => print(SCHEMA.as_bytes()).map(|()| Status::Success),
        Command::Opt(opt) => opt.run(),
        Command::Validate { files } => validate(&files),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut with_dxc_options(Program::command()), "hlslc", &mut script);
            print(&script).map(|()| Status::Success)
        }
    }
}

fn validate(files: &[PathBuf]) -> Result<Status, String> {
    let mut status = Status::Success;
    for path in files {
        let bytes = std::fs::read(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        let faults = dxil::validate::container(&bytes);
        if faults.is_empty() {
            let caveat =
                if dxil::container::is_signed(&bytes) { "" } else { ", but unsigned, so Direct3D will refuse it" };
            print(format!("{}: valid{caveat}\n", path.display()).as_bytes())?;
        }
        for fault in faults {
            print_error(&Message::error(format!("{}: {fault}", path.display())).format(Default::default()));
            status = Status::Rejected;
        }
    }
    Ok(status)
}

/// Shell scripts from clap know no long options with one dash, but hlslc takes dxc's options with two as well.
fn with_dxc_options(command: clap::Command) -> clap::Command {
    let options = table::flags().filter(|flag| !matches!(flag.effect, Effect::None | Effect::Refused)).map(|flag| {
        let name = flag.names[0].trim_start_matches('-');
        let option = Arg::new(name).help(flag.help);
        let option = match name.parse::<char>() {
            Ok(letter) => option.short(letter),
            Err(_) => option.long(name),
        };
        match flag.operand.placeholder() {
            "" => option.action(ArgAction::SetTrue),
            "FILE" => option.value_hint(ValueHint::FilePath),
            "DIR" => option.value_hint(ValueHint::DirPath),
            _ => option.value_hint(ValueHint::Other),
        }
    });
    command.disable_help_flag(true).args(options).arg(Arg::new("INPUT").value_hint(ValueHint::FilePath))
}
