//! The compile sequence: calls each stage in turn, from tokens to a container.

use std::time::{Duration, Instant};

use dxil::analysis::Counters;
use dxil::container::{Container, Part};
use dxil::root_signature::{self, Scope};
use hlsl::types::Orientation;
use hlsl::{CheckOptions, Diagnostic, Group, hir};

use super::compile::Failure;
use super::options::{Action, Target};
use super::package::{assemble, package};
use super::source::{Declarations, Unit};
use super::validation::Origins;
use super::{Artifact, FileLoader, Options, Output, debug};
use crate::codegen::{self, Generated, Locations, describe, export};
use crate::passes;

pub(super) fn run(
    options: &Options,
    unit: &mut Unit,
    loader: &dyn FileLoader,
    output: &mut Output,
) -> Result<(), Failure> {
    let times = vec![("preprocess".to_owned(), unit.time)];
    let mut sequence = Sequence { options, unit, output, times, stage_start: Instant::now() };
    let container = match options.settings.target {
        Some(Target::Shader(model)) => {
            let mut source = sequence.check(model);
            let container = sequence.translate(&source);
            std::mem::swap(&mut sequence.unit.interner, &mut source.names);
            options.release(source);
            container?
        }
        _ => Some(sequence.root_signature_alone()?),
    };
    if let Some(container) = container {
        package(options, container, options.settings.validates(), loader, sequence.output)?;
        sequence.end_stage("sign");
    }
    if options.inspection.time_passes {
        for (name, time) in sequence.times {
            sequence.output.report(&format!("{:10.3} ms  {name}\n", time.as_secs_f64() * 1e3));
        }
    }
    Ok(())
}

fn diagnostic_of(failure: passes::Failure, locations: &Locations) -> Diagnostic {
    let labelled = |error: Diagnostic, (place, label)| error.with_label(locations.error(Some(place), "").span, label);
    failure.labels.into_iter().fold(locations.error(failure.location, failure.message), labelled)
}

struct Sequence<'a> {
    options: &'a Options,
    unit: &'a mut Unit,
    output: &'a mut Output,
    times: Vec<(String, Duration)>,
    stage_start: Instant,
}

impl Sequence<'_> {
    fn end_stage(&mut self, name: &str) {
        let now = Instant::now();
        self.times.push((name.to_owned(), now - std::mem::replace(&mut self.stage_start, now)));
    }

    fn stop_after_errors(&self) -> Result<(), Failure> {
        if self.unit.reporter(self.options).has_error(&self.unit.diagnostics) { Err(Failure::Reported) } else { Ok(()) }
    }

    fn report(&mut self, error: Diagnostic) -> Failure {
        self.unit.diagnostics.push(error);
        Failure::Reported
    }

    /// The unit's interner moves into the program.
    fn check(&mut self, model: dxil::ShaderModel) -> hir::Program {
        let settings = &self.options.settings;
        let check_options = CheckOptions {
            version: settings.language,
            native_16_bit_types: settings.module.native_16bit,
            orientation: if settings.row_major { Orientation::RowMajor } else { Orientation::ColumnMajor },
            shader_model_minor: model.minor.into(),
            entry: (!model.is_library()).then(|| settings.entry.clone()),
            legacy_compatibility: settings.backward_compatible,
            payload_qualifiers: settings.payload_qualifiers,
            analyses: self.options.warnings.analyses(&self.unit.preprocessed.warning_pragmas),
        };
        let Unit { preprocessed, interner, diagnostics, .. } = self.unit;
        let source = hlsl::check(&preprocessed.tokens, std::mem::take(interner), &check_options, diagnostics);
        self.unit.front_end_diagnostics = self.unit.diagnostics.len();
        self.end_stage("check");
        source
    }

    /// The container, unless the options ask only for a check.
    fn translate(&mut self, source: &hir::Program) -> Result<Option<Container>, Failure> {
        self.stop_after_errors()?;
        if self.options.action == Action::Check {
            return Ok(None);
        }
        let settings = &self.options.settings;
        let mut generated = codegen::generate(source, settings, &mut self.unit.diagnostics).ok_or(Failure::Reported)?;
        if let Some(entry) = generated.program.entries.first_mut().filter(|_| !generated.program.model.is_library())
            && let Some(root_signature) = self.root_signature_from_macro(Scope::Global)?
        {
            entry.root_signature = Some(root_signature);
        }
        self.end_stage("codegen");

        let outlasts = |range: usize| generated.ranges[range].outlasts_optimization(&source.types);
        let notes_ranges = !generated.program.model.is_library() && (0..generated.ranges.len()).any(outlasts);
        let noted = self.optimize(&generated, notes_ranges)?;
        let mut uses = export::range_uses(&generated.module, generated.ranges.len());
        for range in noted.into_iter().map(|range| range as usize).filter(|&range| outlasts(range)) {
            uses[range].live = true;
        }
        let Generated { module: llvm, mut program, ranges, locations, .. } = generated;
        let described = describe::resources(source, settings, &ranges, &uses, &mut program, &mut self.unit.diagnostics);
        self.stop_after_errors()?;
        let bound = described.iter().flatten().filter_map(|it| Some((it.properties.class, it.id?, it.span)));
        self.unit.declarations =
            Declarations { entry: locations.entry, elements: locations.elements.clone(), resources: bound.collect() };
        let (mut module, notes) = export::export(&llvm, &program, &described)
            .map_err(|illegal| self.bug_at(&locations, illegal.location, illegal.message))?;
        self.options.release(llvm);
        dxil::metadata::finish(&mut module, &mut program);
        self.end_stage("export");
        if settings.validates() {
            let origins = Origins { source, locations: &locations, resources: &described };
            let errors = origins.validate(&module, &program).map_err(|bug| self.bug(bug))?;
            self.unit.diagnostics.extend(errors);
            self.stop_after_errors()?;
            self.end_stage("validate");
        }
        if self.options.inspection.statistics {
            Counters::of(&module)
                .0
                .iter()
                .for_each(|(name, count)| self.output.report(&format!("{count:10}  {name}\n")));
        }

        let mut container = assemble(&mut module, &program, settings);
        let needs_reflection =
            [Artifact::Reflection, Artifact::ReflectionJson].iter().any(|&artifact| self.options.wants(artifact));
        if needs_reflection || !settings.strip_reflection || settings.debug.sources_only {
            container.add_reflection(&module, &program);
        }
        let sources = &self.unit.preprocessed.sources;
        debug::add_parts(&mut container, self.options, &program, debug::files_of(sources), || {
            let is_optimized = settings.optimizes();
            export::add_debug_information(&mut module, &notes, source, sources, &locations, is_optimized);
            module
        });
        self.end_stage("write");
        Ok(Some(container))
    }

    /// Gives the ranges that unoptimised code uses, if `notes_ranges`.
    fn optimize(
        &mut self,
        Generated { module, program, variables, locations, .. }: &Generated,
        notes_ranges: bool,
    ) -> Result<Vec<u64>, Failure> {
        let inspection = &self.options.inspection;
        let pass_options = passes::Options {
            optimize: self.options.settings.optimizes(),
            vectors: program.model.at_least(9),
            min_precision: !program.options.native_16bit,
            is_for_linker: program.model.is_offline(),
            must_unroll: self.options.settings.language != hlsl::Version::V2016,
            notes_ranges,
            variables: variables.clone(),
            print_after: inspection.print_after.clone(),
            time: inspection.time_passes,
        };
        let report = passes::run(module, &pass_options).map_err(|failure| match failure.is_bug {
            true => self.bug_at(locations, failure.location, failure.message),
            false => self.report(diagnostic_of(failure, locations)),
        })?;
        for warning in &report.warnings {
            self.unit.diagnostics.push(Diagnostic::warning(
                Group::Unroll,
                locations.error(warning.location, "").span,
                &warning.message,
            ));
        }
        self.end_stage("passes");
        self.output.report(&report.dumps);
        if inspection.statistics {
            self.output.report(&report.statistics());
        }
        if inspection.time_passes {
            self.output.report(&report.times());
        }
        if self.options.wants(Artifact::LlvmIr) {
            self.output.add(Artifact::LlvmIr, module.to_string());
        }
        Ok(report.ranges)
    }

    fn bug_at(&self, locations: &Locations, location: Option<u32>, message: String) -> Failure {
        self.bug(locations.error(location, message))
    }

    fn bug(&self, Diagnostic { span, message, .. }: Diagnostic) -> Failure {
        match self.unit.preprocessed.sources.location(span) {
            Some(at) => Failure::Bug(format!("{message}\nwhile compiling {}:{}:{}", at.file, at.line, at.column)),
            None => Failure::Bug(message),
        }
    }

    /// As in dxc, a macro that is not defined gives no root signature and no error.
    fn root_signature_from_macro(&mut self, scope: Scope) -> Result<Option<Vec<u8>>, Failure> {
        let Some((text, span)) = self.unit.preprocessed.string_macro.clone() else { return Ok(None) };
        let version = if self.options.settings.root_signature_1_0 {
            root_signature::Version::V1_0
        } else {
            root_signature::Version::V1_1
        };
        root_signature::compile(&text, version, scope)
            .map(Some)
            .map_err(|error| self.report(Diagnostic::error(span, format!("in this root signature: {}", error.message))))
    }

    fn root_signature_alone(&mut self) -> Result<Container, Failure> {
        self.stop_after_errors()?;
        let Some(root_signature) = self.root_signature_from_macro(Scope::Any)? else {
            let name = &self.options.settings.entry;
            return Err(Failure::rejected(format!("there is no macro `{name}`; name the root signature's with -E")));
        };
        Ok(Container::of_part(Part::ROOT_SIGNATURE, root_signature))
    }
}
