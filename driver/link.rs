//! `-link`: makes one shader or library of several libraries.

use dxil::container::{Container, Part};
use dxil::program::ModuleOptions;
use dxil::validate::{self, Rule};
use dxil::{Program, ShaderModel};

use super::company::Company;
use super::compile::Failure;
use super::finish::Job;
use super::package::read;
use super::{FileLoader, Options, Output};
use crate::import;
use crate::ir::Library;

/// `with_debug` takes the library's debug module if it has one, which is the same code with its lines and sources.
fn load(path: &str, with_debug: bool, loader: &dyn FileLoader) -> Result<Library, Failure> {
    let about_file = |problem: String| Failure::rejected(format!("{path}: {problem}"));
    let container = Container::parse(&read(path, loader)?).and_then(|container| {
        let (module, program) = container.load()?;
        let has_debug = with_debug && container.part(Part::DEBUG_PROGRAM).is_some();
        Ok((if has_debug { container.module(Part::DEBUG_PROGRAM)? } else { module }, program))
    });
    let (module, program) = container.map_err(|error| about_file(error.to_string()))?;
    if !program.model.is_library() {
        return Err(about_file(format!("only libraries can be linked, and this is for {}", program.model)));
    }
    // A library for the linker alone may break other rules.
    let is_damaged = |rule| matches!(rule, Rule::Valid | Rule::Oload | Rule::CallOload | Rule::Reducible);
    match validate::module(&module, &program).into_iter().find(|fault| is_damaged(fault.rule)) {
        Some(fault) => Err(about_file(fault.to_string())),
        None => Ok(Library { path: path.to_owned(), module, program }),
    }
}

/// The result has the libraries' meaning of 16-bit types, on which they must agree.
fn native_16bit(libraries: &[Library]) -> Result<bool, Failure> {
    let uses_16_bits = |library: &&Library| library.program.flags.contains(dxil::flags::ShaderFlags::LOW_PRECISION);
    let mut modes = libraries.iter().filter(uses_16_bits).map(|library| library.module.native_16_bit);
    match modes.next() {
        Some(first) if modes.any(|other| other != first) => {
            Err(Failure::rejected("some of the libraries were compiled with -enable-16bit-types and some without"))
        }
        first => Ok(first.unwrap_or(libraries.iter().any(|library| library.module.native_16_bit))),
    }
}

pub(super) fn run(
    options: &Options,
    model: ShaderModel,
    loader: &dyn FileLoader,
    output: &mut Output,
) -> Result<(), Failure> {
    let settings = &options.settings;
    let with_debug = settings.debug.full || settings.debug.sources_only;
    let libraries: Vec<_> = options.libraries().map(|path| load(path, with_debug, loader)).collect::<Result<_, _>>()?;
    let module_options = ModuleOptions { native_16bit: native_16bit(&libraries)?, ..settings.module };
    let program = Program::new(model, settings.validator.unwrap_or(model.default_validator()), module_options);

    let mut job = Job::new(options, loader, output, Company::Others);
    let unit = import::link(&libraries, settings, program).map_err(Failure::Rejected)?;
    job.end_stage("link");
    let result = job.finish(unit);
    job.report_unplaced();
    result.map(|_| job.report_times())
}
