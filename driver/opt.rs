//! `hlslc opt`: runs passes on a module of LLVM IR.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::Status;
use super::write::{self, Inputs};
use crate::ffi::OwnedModule;
use crate::passes::{PrintAfter, Script, Tracing};

/// Run passes on a module of LLVM 22 IR
#[derive(clap::Args)]
pub struct Opt {
    /// The passes, in LLVM's syntax; `legalize` stands for all that legalize
    #[arg(long, short, value_name = "PIPELINE")]
    passes: Script,
    /// The module, as text or bitcode; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// Where the result goes: bitcode if the name ends in `.bc`, or else text; `-` is standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Write text, whatever the output's name
    #[arg(short = 'S')]
    text: bool,
    /// Print how often each pass changed something
    #[arg(long)]
    stats: bool,
    /// Print the time of each pass
    #[arg(long)]
    time_passes: bool,
    /// Print the IR after this pass, or after `all`
    #[arg(long, value_name = "PASS")]
    print_after: Vec<PrintAfter>,
}

fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

impl Opt {
    pub(super) fn run(self) -> Result<Status, String> {
        let name = self.input.display().to_string();
        let bytes = self.read().map_err(|error| format!("cannot read `{name}`: {error}"))?;
        let module = OwnedModule::parse(&name, &super::llvm::decoded(&bytes))?;
        module.verify().map_err(|problem| format!("{name} is not valid: {}", problem.trim_end()))?;

        let tracing = Tracing { print_after: self.print_after.clone(), time: self.time_passes };
        let report = self.passes.run(&module, &tracing).map_err(|failure| format!("{name}: {}", failure.message))?;
        module.verify().unwrap_or_else(|problem| panic!("the passes made invalid IR: {problem}"));
        let notes = [
            Some(report.dumps.clone()),
            self.stats.then(|| report.statistics()),
            self.time_passes.then(|| report.times()),
        ];
        super::cli::print_error(&notes.into_iter().flatten().collect::<String>());

        let is_bitcode = !self.text && self.output.extension().is_some_and(|extension| extension == "bc");
        let result = if is_bitcode { module.to_bitcode() } else { module.to_string().into_bytes() };
        if is_stream(&self.output) {
            super::cli::print(&result)?;
        } else {
            write::write_all(&[(&self.output, &result)], &Inputs::from_iter([&self.input]))?;
        }
        Ok(Status::Success)
    }

    fn read(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if is_stream(&self.input) {
            std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
        } else {
            std::fs::read(&self.input)
        }
    }
}
