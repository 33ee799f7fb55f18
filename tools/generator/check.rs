//! Compiles and runs a generated program, and shrinks one that fails.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use hlslc_jobs::command;

use crate::subject::{Fault, Subject, shrink};
use crate::{floats, general, names};

/// A kind of program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Family {
    /// Types, storage, calls and control flow, with minimum precision and ray payloads
    General,
    /// Float arithmetic at every magnitude, which must round as in the source's order
    Floats,
    /// Namespaces, `using`, bases and templates with colliding names
    Names,
}

impl Family {
    /// The family of a seed, where none is asked for.
    pub fn of(seed: u64) -> Self {
        [Self::General, Self::General, Self::General, Self::Floats, Self::Names][(seed % 5) as usize]
    }
}

/// The programs that judge and are judged.
pub struct Checker {
    /// `hlslc`, or any compiler with dxc's arguments.
    pub compiler: PathBuf,
    /// Further arguments for it.
    pub arguments: Vec<String>,
    /// Microsoft's `dxv`, which must then accept every container.
    pub validator: Option<PathBuf>,
    /// Whether a failing program is made as small as possible.
    pub shrinks: bool,
}

/// A program that failed. It displays as HLSL, with the failure in a comment.
pub struct Finding {
    summary: String,
    details: String,
    arguments: String,
    source: String,
}

impl Checker {
    /// Checks the program of a seed at `-Od` and `-O3`.
    pub fn check(&self, family: Family, seed: u64) -> Option<Finding> {
        match family {
            Family::General => self.check_as::<general::Program>(family, seed),
            Family::Floats => self.check_as::<floats::Program>(family, seed),
            Family::Names => self.check_as::<names::Program>(family, seed),
        }
    }

    fn check_as<S: Subject>(&self, family: Family, seed: u64) -> Option<Finding> {
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        let run = |program: &S, level| self.run(program, level, folder.path()).err();
        let mut program = S::generate(seed);
        let (level, mut fault) = ["-Od", "-O3"].into_iter().find_map(|level| Some((level, run(&program, level)?)))?;
        if self.shrinks {
            let kind = fault.kind.clone();
            program = shrink(program, |smaller| {
                run(smaller, level).filter(|other| other.kind == kind).map(|other| fault = other).is_some()
            });
        }
        Some(Finding {
            summary: format!("seed {seed} of {family:?} at {level}: {}", fault.kind),
            details: fault.details,
            arguments: format!("{} {level}", program.arguments()),
            source: program.source(),
        })
    }

    fn run(&self, program: &impl Subject, level: &str, folder: &Path) -> Result<(), Fault> {
        std::fs::write(folder.join("program.hlsl"), program.source()).expect("the temporary folder can be written");
        let mut compile = command(&self.compiler);
        compile.args(program.arguments().split(' ')).args(&self.arguments).current_dir(folder);
        let compiled = output(compile.args([level, "-no-warnings", "program.hlsl", "-Fo", "program.dxil"]));
        if program.must_be_refused() {
            let is_refused = String::from_utf8_lossy(&compiled.stderr).contains("program.hlsl:");
            return match require_success(compiled) {
                Ok(()) => Err(Fault { kind: "wrongly accepted".into(), details: String::new() }),
                Err(_) if is_refused => Ok(()),
                crash => crash,
            };
        }
        require_success(compiled)?;
        if let Some(validator) = &self.validator {
            require_success(output(command(validator).arg("program.dxil").current_dir(folder)))?;
        }
        program.verify(&std::fs::read(folder.join("program.dxil")).expect("the compiler wrote its output"))
    }
}

fn output(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("{:?} cannot run: {error}", command.get_program()))
}

fn require_success(output: Output) -> Result<(), Fault> {
    if output.status.success() {
        return Ok(());
    }
    let details = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    // Line numbers and the numbers in names change as a program shrinks.
    let first_line = details.lines().next().unwrap_or_default().replace(char::is_numeric, "");
    Err(Fault { kind: format!("{}: {first_line}", output.status), details })
}

impl Finding {
    /// The failure in one line.
    pub fn summary(&self) -> &str {
        &self.summary
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "// {}", self.summary)?;
        self.details.lines().take(12).try_for_each(|line| writeln!(out, "// {line:.200}"))?;
        writeln!(out, "// arguments: {}", self.arguments)?;
        write!(out, "{}", self.source)
    }
}
