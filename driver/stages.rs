//! The compile sequence for HLSL: calls each stage in turn, from tokens to the unit that `finish` takes over.

use dxil::container::{Container, Part};
use dxil::root_signature::{self, Scope};
use hlsl::types::Orientation;
use hlsl::{CheckOptions, Diagnostic, Interner, Preprocessed, hir};

use super::cleanup::Cleanup;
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
    cleanup: Cleanup,
) -> Result<(Preprocessed, Option<Translated>), Failure> {
    let Source { preprocessed, interner, diagnostics, time } = source;
    if options.inspection.includes {
        output.report(&include_tree(&preprocessed.sources));
    }
    if options.wants(Artifact::Preprocessed) {
        output.add(Artifact::Preprocessed, hlsl::print_tokens(&preprocessed, &interner));
    }
    let mut job = Job::new(options, loader, output, cleanup);
    job.diagnostics = diagnostics;
    job.add_time("preprocess", time);
    let mut sequence = Sequence { job, preprocessed: &preprocessed };
    let only_preprocesses = matches!(options.action, Action::Preprocess | Action::ListDependencies);
    let result = match options.settings.target {
        _ if preprocessed.incomplete => sequence.without_program(&interner, |_| Err(Failure::Reported)),
        _ if only_preprocesses => sequence.without_program(&interner, |_| Ok(())),
        Some(Target::Shader(model)) => sequence.shader(model, interner).map(Some),
        _ => sequence.without_program(&interner, Sequence::root_signature_alone),
    };
    if result.is_ok() && !only_preprocesses {
        sequence.job.report_times();
    }
    Ok((preprocessed, result?))
}

struct Sequence<'a> {
    job: Job<'a>,
    preprocessed: &'a Preprocessed,
}

impl Sequence<'_> {
    fn shader(&mut self, model: dxil::ShaderModel, interner: Interner) -> Result<Translated, Failure> {
        let program = self.check(model, interner);
        let front_end_count = self.job.diagnostics.len();
        let result = if self.reporter(&program.names).has_error(&self.job.diagnostics) {
            Err(Failure::Reported)
        } else if self.job.options.action == Action::Check {
            Ok(Declarations::default())
        } else {
            ffi::catch_fatal_error(|| self.translate(&program))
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

    fn check(&mut self, model: dxil::ShaderModel, interner: Interner) -> hir::Program {
        let settings = &self.job.options.settings;
        let check_options = CheckOptions {
            version: settings.language,
            native_16_bit_types: settings.module.native_16bit,
            orientation: if settings.row_major { Orientation::RowMajor } else { Orientation::ColumnMajor },
            shader_model_minor: model.minor.into(),
            entry: (!model.is_library()).then(|| settings.entry.clone()),
            legacy_compatibility: settings.backward_compatible,
            payload_qualifiers: settings.payload_qualifiers,
            analyses: self.job.options.warnings.analyses(&self.preprocessed.warning_pragmas),
        };
        let program = hlsl::check(&self.preprocessed.tokens, interner, &check_options, &mut self.job.diagnostics);
        self.job.end_stage("check");
        program
    }

    fn translate(&mut self, program: &hir::Program) -> Result<Declarations, Failure> {
        let settings = &self.job.options.settings;
        let unit = lower::lower(program, &self.preprocessed.sources, settings, &mut self.job.diagnostics);
        let mut unit = unit.ok_or(Failure::Reported)?;
        if !unit.program.model.is_library()
            && let Some(entry) = unit.program.entries.first_mut()
            && let Some(root_signature) = self.root_signature_from_macro(Scope::Global)?
        {
            entry.root_signature = Some(root_signature);
        }
        self.job.end_stage("codegen");
        self.job.finish(unit)
    }

    /// Runs a `step` that needs no checker.
    fn without_program(
        &mut self,
        interner: &Interner,
        step: fn(&mut Self) -> Result<(), Failure>,
    ) -> Result<Option<Translated>, Failure> {
        let has_error = self.reporter(interner).has_error(&self.job.diagnostics);
        let result = if has_error { Err(Failure::Reported) } else { step(self) };
        self.give_messages(interner);
        result.map(|()| None)
    }

    fn root_signature_alone(&mut self) -> Result<(), Failure> {
        let Some(root_signature) = self.root_signature_from_macro(Scope::Any)? else {
            let name = &self.job.options.settings.entry;
            return Err(Failure::rejected(format!("there is no macro `{name}`; name the root signature's with -E")));
        };
        self.job.package(Container::of_part(Part::ROOT_SIGNATURE, root_signature))
    }

    /// As in dxc, a macro that is not defined gives no root signature and no error.
    fn root_signature_from_macro(&mut self, scope: Scope) -> Result<Option<Vec<u8>>, Failure> {
        let Some((text, span)) = &self.preprocessed.string_macro else { return Ok(None) };
        let version = if self.job.options.settings.root_signature_1_0 {
            root_signature::Version::V1_0
        } else {
            root_signature::Version::V1_1
        };
        root_signature::compile(text, version, scope).map(Some).map_err(|error| {
            self.job.reject(Diagnostic::error(*span, format!("in this root signature: {}", error.message)))
        })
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
