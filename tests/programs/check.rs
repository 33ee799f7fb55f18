//! Compiles and runs a generated program, and shrinks one that fails.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use hlslc_jobs::command;
use interpreter::{Buffer, run_compute};

use crate::evaluate::evaluate;
use crate::generate::generate;
use crate::layout;
use crate::print::print;
use crate::program::{Home, Program, THREADS};
use crate::shrink::shrink;

/// The most bytes in an element of a structured buffer.
const LARGEST_ELEMENT: usize = 2048;

/// The programs that judge and are judged.
pub struct Checker {
    /// `hlslc`, or any compiler with dxc's arguments.
    pub compiler: PathBuf,
    /// Microsoft's `dxv`, which must then accept every container.
    pub validator: Option<PathBuf>,
    /// Whether a failing program is made as small as possible.
    pub shrinks: bool,
}

/// A program that failed. It displays as HLSL, with the failure in a comment.
pub struct Finding {
    seed: u64,
    level: &'static str,
    fault: Fault,
    program: Program,
}

struct Fault {
    /// What a smaller program must share to have the same fault.
    kind: String,
    details: String,
}

impl Checker {
    /// Checks the program of a seed at `-Od` and `-O3`.
    pub fn check(&self, seed: u64) -> Option<Finding> {
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        let run = |program: &Program, level| self.run(program, level, folder.path()).err();
        let mut program = generate(seed);
        let (level, mut fault) = ["-Od", "-O3"].into_iter().find_map(|level| Some((level, run(&program, level)?)))?;
        if self.shrinks {
            let kind = fault.kind.clone();
            program = shrink(program, |smaller| {
                run(smaller, level).filter(|other| other.kind == kind).map(|other| fault = other).is_some()
            });
        }
        Some(Finding { seed, level, fault, program })
    }

    fn run(&self, program: &Program, level: &str, folder: &Path) -> Result<(), Fault> {
        std::fs::write(folder.join("program.hlsl"), print(program)).expect("the temporary folder can be written");
        let mut compile = command(&self.compiler);
        succeed(
            compile
                .args(arguments(program, level).split(' '))
                .args(["program.hlsl", "-Fo", "program.dxil"])
                .current_dir(folder),
        )?;
        if let Some(validator) = &self.validator {
            succeed(command(validator).arg("program.dxil").current_dir(folder))?;
        }
        let container = std::fs::read(folder.join("program.dxil")).expect("the compiler wrote its output");
        let results = execute(&container, program)?;
        let expected = evaluate(program);
        if results != expected {
            return Err(Fault {
                kind: "wrong values".into(),
                details: format!("expected {expected:?}\nfound {results:?}"),
            });
        }
        Ok(())
    }
}

fn arguments(program: &Program, level: &str) -> String {
    let stage = if program.is_library { "lib" } else { "cs" };
    format!("-T {stage}_6_{} -enable-16bit-types -no-warnings {level}", program.minor_version)
}

fn execute(container: &[u8], program: &Program) -> Result<Vec<u32>, Fault> {
    let mut buffers = vec![
        Buffer::u(0, vec![0; THREADS * size_of::<u32>()]),
        Buffer::u(1, vec![0; THREADS * LARGEST_ELEMENT]),
        Buffer::t(0, program.inputs.iter().flat_map(|input| input.to_le_bytes()).collect()),
        Buffer::b(0, layout::constant_buffer(program)),
    ];
    let source = program.variables.iter().find(|variable| variable.home == Home::Source);
    buffers.extend(source.map(|variable| Buffer::t(1, layout::structured_buffer(program, variable))));
    run_compute(container, [1; 3], &mut buffers)
        .map_err(|fault| Fault { kind: format!("{:?}", fault.kind), details: fault.to_string() })?;
    Ok(buffers[0].bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

fn succeed(command: &mut Command) -> Result<(), Fault> {
    let output = command.output().unwrap_or_else(|error| panic!("{:?} cannot run: {error}", command.get_program()));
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
    pub fn summary(&self) -> String {
        format!("seed {} at {}: {}", self.seed, self.level, self.fault.kind)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "// {}", self.summary())?;
        self.fault.details.lines().take(12).try_for_each(|line| writeln!(out, "// {line:.200}"))?;
        writeln!(out, "// arguments: {}", arguments(&self.program, self.level))?;
        writeln!(out, "// inputs: {:?}", self.program.inputs)?;
        let given = self.program.variables.iter().enumerate();
        for (id, variable) in given.filter(|(_, variable)| matches!(variable.home, Home::Uniform | Home::Source)) {
            writeln!(out, "// v{id}: {:?}", variable.values)?;
        }
        write!(out, "{}", print(&self.program))
    }
}
