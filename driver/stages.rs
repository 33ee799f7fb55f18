//! The compile sequence for HLSL: calls each stage in turn, from tokens to the unit that `finish` takes over.

use dxil::container::{Container, Part};
use dxil::root_signature::{Scope, Version};
use hlsl::interface::{self, Interface};
use hlsl::types::Orientation;
use hlsl::{CheckOptions, Interner, Precedents, Preprocessed, hir};

use super::company::Company;
use super::compile::Failure;
use super::finish::{Declarations, Job};
use super::message::Reporter;
use super::options::Action;
use super::source::{Source, include_tree};
use super::{Artifact, FileLoader, Options, Output};
use crate::ir::Target;
use crate::{ffi, lower};

/// What is left of a compile that has checked a program.
pub(crate) struct Translated {
    /// It is kept so that the caller decides whether it is freed.
    pub _program: hir::Program,
    pub declarations: Declarations,
    /// Whether these stages had something to say, shown or not.
    pub front_end_warned: bool,
    pub back_end_warned: bool,
}

/// Takes a preprocessed source as far as the options ask.
pub(crate) fn run(
    options: &Options,
    source: Source,
    loader: &dyn FileLoader,
    output: &mut Output,
    company: Company,
) -> Result<(Preprocessed, Option<Translated>), Failure> {
    let Source { preprocessed, interner, diagnostics, time } = source;
    if options.inspection.includes {
        output.report(&include_tree(&preprocessed.sources));
    }
    if options.wants(Artifact::Preprocessed) {
        output.add(Artifact::Preprocessed, hlsl::print_tokens(&preprocessed, &interner));
    }
    let mut job = Job::new(options, loader, output, company);
    job.diagnostics = diagnostics;
    job.add_time("preprocess", time);
    let mut sequence = Sequence { job, preprocessed: &preprocessed };
    let only_preprocesses = matches!(options.action, Action::Preprocess | Action::ListDependencies);
    let result = match options.settings.target {
        _ if preprocessed.incomplete => sequence.without_program(&interner, |_| Err(Failure::Reported)),
        _ if only_preprocesses => sequence.without_program(&interner, |_| Ok(())),
        Some(Target::Shader(model)) => sequence.shader(model, interner, precedents(options, model, company)).map(Some),
        _ => sequence.without_program(&interner, Sequence::root_signature_alone),
    };
    if result.is_ok() && !only_preprocesses {
        sequence.job.report_times();
    }
    Ok((preprocessed, result?))
}

/// What earlier compiles have checked. It is of no use to a library that exports functions which are not marked.
fn precedents(options: &Options, model: dxil::ShaderModel, company: Company) -> Option<&'static Precedents> {
    let settings = &options.settings;
    let exports_unmarked = !settings.exports.is_empty() || settings.external_linkage.unwrap_or(model.is_offline());
    company.precedents().filter(|_| !(model.is_library() && exports_unmarked))
}

struct Sequence<'a> {
    job: Job<'a>,
    preprocessed: &'a Preprocessed,
}

impl Sequence<'_> {
    fn shader(
        &mut self,
        model: dxil::ShaderModel,
        interner: Interner,
        precedents: Option<&Precedents>,
    ) -> Result<Translated, Failure> {
        let preprocessor_count = self.job.diagnostics.len();
        let program = self.check(model, interner, precedents);
        let interface = self.check_interface(model, &program);
        // An error may suggest a name that was left out.
        if interface.is_none() && program.is_abridged {
            self.job.diagnostics.truncate(preprocessor_count);
            return self.shader(model, program.names.clone(), None);
        }
        self.job.end_stage("check");
        let front_end_count = self.job.diagnostics.len();
        let result = match interface {
            None => Err(Failure::Reported),
            Some(_) if self.job.options.action == Action::Check => Ok(Declarations::default()),
            Some(interface) => ffi::catch_fatal_error(|| self.translate(&program, &interface)),
        };
        self.give_messages(&program.names);
        let back_end_warned = self.job.diagnostics.len() > front_end_count;
        Ok(Translated {
            _program: program,
            declarations: result?,
            front_end_warned: front_end_count > 0,
            back_end_warned,
        })
    }

    fn check(&mut self, model: dxil::ShaderModel, interner: Interner, precedents: Option<&Precedents>) -> hir::Program {
        let settings = &self.job.options.settings;
        let check_options = CheckOptions {
            version: settings.language,
            native_16_bit_types: settings.module.native_16bit,
            orientation: if settings.row_major { Orientation::RowMajor } else { Orientation::ColumnMajor },
            shader_model_minor: model.minor.into(),
            entry: (!model.is_library()).then(|| settings.entry.clone()),
            legacy_compatibility: settings.backward_compatible,
            payload_qualifiers: settings.payload_qualifiers,
            hidden_groups: self.job.options.warnings.hidden_groups(&self.preprocessed.warning_pragmas),
        };
        let tokens = &self.preprocessed.tokens;
        match precedents {
            Some(precedents) => precedents.check(tokens, interner, &check_options, &mut self.job.diagnostics),
            None => hlsl::check(tokens, interner, &check_options, &mut self.job.diagnostics),
        }
    }

    /// None if the front end has found an error, or a warning that counts as one.
    fn check_interface<'p>(&mut self, model: dxil::ShaderModel, program: &'p hir::Program) -> Option<Interface<'p>> {
        if self.has_error(&program.names) {
            return None;
        }
        let settings = &self.job.options.settings;
        let target = interface::Target {
            model,
            entry: &settings.entry,
            pack_optimized: settings.pack_optimized,
            precise_outputs: &settings.precise_outputs,
            legacy_semantics: settings.backward_compatible,
            payload_qualifiers: settings.payload_qualifiers,
            exports: &settings.exports,
            export_shaders_only: settings.export_shaders_only,
            external_linkage: settings.external_linkage,
            root_signature_version: self.root_signature_version(),
            // As in dxc, a macro that is not defined gives no root signature and no error.
            root_signature: self.preprocessed.string_macro.as_ref().map(|(text, span)| (text.as_str(), *span)),
        };
        let known = self.job.diagnostics.len();
        let interface = interface::check(program, &target, &mut self.job.diagnostics)?;
        let has_warned = self.job.diagnostics.len() > known;
        if has_warned && self.has_error(&program.names) { None } else { Some(interface) }
    }

    fn translate(&mut self, program: &hir::Program, interface: &Interface) -> Result<Declarations, Failure> {
        let settings = &self.job.options.settings;
        let unit = lower::lower(program, interface, &self.preprocessed.sources, settings, &mut self.job.diagnostics);
        let unit = unit.ok_or(Failure::Reported)?;
        self.job.end_stage("codegen");
        self.job.finish(unit)
    }

    /// Runs a `step` that needs no checker.
    fn without_program(
        &mut self,
        interner: &Interner,
        step: fn(&mut Self) -> Result<(), Failure>,
    ) -> Result<Option<Translated>, Failure> {
        let result = if self.has_error(interner) { Err(Failure::Reported) } else { step(self) };
        self.give_messages(interner);
        result.map(|()| None)
    }

    fn root_signature_alone(&mut self) -> Result<(), Failure> {
        let Some((text, span)) = &self.preprocessed.string_macro else {
            let name = &self.job.options.settings.entry;
            return Err(Failure::rejected(format!("there is no macro `{name}`; name the root signature's with -E")));
        };
        let root_signature = interface::compile_root_signature(text, *span, self.root_signature_version(), Scope::Any)
            .map_err(|error| self.job.reject(*error))?;
        self.job.package(Container::of_part(Part::ROOT_SIGNATURE, root_signature))
    }

    fn root_signature_version(&self) -> Version {
        if self.job.options.settings.root_signature_1_0 { Version::V1_0 } else { Version::V1_1 }
    }

    fn has_error(&self, interner: &Interner) -> bool {
        self.reporter(interner).has_error(&self.job.diagnostics)
    }

    fn reporter<'a>(&'a self, interner: &'a Interner) -> Reporter<'a> {
        Reporter {
            sources: &self.preprocessed.sources,
            interner,
            pragmas: &self.preprocessed.warning_pragmas,
            warnings: &self.job.options.warnings,
            style: self.job.options.style,
        }
    }

    fn give_messages(&mut self, interner: &Interner) {
        let messages = self.reporter(interner).messages(&self.job.diagnostics);
        self.job.output.messages.extend(messages);
    }
}
