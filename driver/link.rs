//! `-link`: makes one shader or library of several libraries.

use dxil::container::{Container, Part};
use dxil::program::ModuleOptions;
use dxil::validate::{self, Rule};
use dxil::{Program, ShaderModel};

use super::compile::Failure;
use super::package::{assemble, package, read};
use super::{FileLoader, Options, Output, debug};
use crate::codegen::export;
use crate::codegen::link::{self, Library, Linked};
use crate::passes;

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
    let mut program = Program::new(model, settings.validator.unwrap_or(model.default_validator()), module_options);

    let Linked { module: llvm, ranges, origins } =
        link::link(&libraries, &settings.entry, &settings.exports, &mut program).map_err(Failure::Rejected)?;
    let optimize = settings.optimizes();
    let variables = ranges.iter().map(link::Range::variables).collect();
    let min_precision = !module_options.native_16bit;
    let pass_options = passes::Options {
        optimize,
        vectors: model.at_least(9),
        min_precision,
        is_for_linker: model.is_offline(),
        variables,
        ..Default::default()
    };
    passes::run(&llvm, &pass_options).map_err(|failure| {
        if failure.is_bug { Failure::Bug(failure.message) } else { Failure::Rejected(failure.message) }
    })?;
    let uses = export::range_uses(&llvm, ranges.len());
    let described = link::describe(ranges, &uses, &mut program).map_err(Failure::Rejected)?;
    let (mut module, notes) =
        export::export(&llvm, &program, &described).map_err(|illegal| Failure::Bug(illegal.message))?;
    dxil::metadata::finish(&mut module, &mut program);

    let mut container = assemble(&mut module, &program, settings);
    container.add_reflection(&module, &program);
    let validates = settings.validates();
    if let Some(fault) =
        validates.then(|| validate::container(&container.to_bytes())).and_then(|faults| faults.into_iter().next())
    {
        return Err(Failure::rejected(fault.to_string()));
    }
    // The main file is that of the shader, or of the first export.
    let first = origins.functions.first().map(|&(_, library, _)| &libraries[library]);
    let files = || first.into_iter().chain(&libraries).flat_map(|library| dxil::debug::embedded_files(&library.module));
    debug::add_parts(&mut container, options, &program, files(), || {
        let main_file = files().next().map_or("", |(name, _)| name);
        export::add_linked_debug_information(&mut module, &notes, &libraries, &origins, main_file, optimize);
        module
    });
    package(options, container, validates, loader, output)
}
