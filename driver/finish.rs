//! The back half of every compile: takes a unit, whichever front end made it, to a container.

use std::time::{Duration, Instant};

use dxil::analysis::Counters;
use dxil::container::Container;
use dxil::metadata::{self, Detail};
use dxil::program::ResourceClass;
use hlsl::{Diagnostic, Group, Interner, SourceMap, Span};

use super::company::Company;
use super::compile::Failure;
use super::message::Reporter;
use super::package::package;
use super::{Artifact, FileLoader, Options, Output, debug};
use crate::emit::{self, Bindings, Emitted};
use crate::ir::{self, Blame, Locations, Unit};
use crate::passes;

/// One compile on its way through the stages.
pub(super) struct Job<'a> {
    pub options: &'a Options,
    pub loader: &'a dyn FileLoader,
    pub output: &'a mut Output,
    pub company: Company,
    pub diagnostics: Vec<Diagnostic>,
    times: Vec<(&'static str, Duration)>,
    stage_start: Instant,
}

/// Where the source declares the interface of a shader. The errors of a checked pipeline point there.
#[derive(Default)]
pub(crate) struct Declarations {
    pub entry: Span,
    /// The elements of the input, output, and patch or primitive signature, by their IDs.
    pub elements: [Vec<Span>; 3],
    /// The resources in use, with their classes and IDs.
    pub resources: Vec<(ResourceClass, u32, Span)>,
    /// Those whose registers the source gives.
    pub explicit: Vec<(ResourceClass, u32)>,
}

impl Declarations {
    fn of(locations: &Locations, bindings: &Bindings) -> Self {
        let Locations::Source { table, .. } = locations else { return Self::default() };
        Self {
            entry: table.entry,
            elements: table.elements.clone(),
            resources: bindings.declarations(),
            explicit: bindings.explicit.clone(),
        }
    }
}

impl<'a> Job<'a> {
    pub fn new(options: &'a Options, loader: &'a dyn FileLoader, output: &'a mut Output, company: Company) -> Self {
        let stage_start = Instant::now();
        Self { options, loader, output, company, diagnostics: Vec::new(), times: Vec::new(), stage_start }
    }

    /// Optimises, binds, exports, validates and packages a unit.
    pub fn finish(&mut self, mut unit: Unit) -> Result<Declarations, Failure> {
        let settings = &self.options.settings;
        self.run_passes(&mut unit)?;

        let Unit { module, mut program, ranges, locations } = unit;
        let bindings = emit::bind(&module, ranges, &mut program, settings, &mut self.diagnostics);
        self.stop_after_errors()?;
        let declarations = Declarations::of(&locations, &bindings);
        let emitted = Emitted::export(&module, program, bindings, &locations);
        let emitted = emitted.map_err(|failure| self.fail(failure, &locations))?;
        self.company.release(module);
        self.end_stage("export");

        if settings.validates() {
            let errors = emitted.validate().map_err(|fault| bug(fault, &locations))?;
            self.diagnostics.extend(errors);
            self.stop_after_errors()?;
            self.end_stage("validate");
        }
        let container = self.assemble(emitted, &locations);
        self.end_stage("write");
        self.package(container)?;
        Ok(declarations)
    }

    fn run_passes(&mut self, unit: &mut Unit) -> Result<(), Failure> {
        let inspection = &self.options.inspection;
        let report = passes::run(unit, &self.options.settings, &inspection.tracing);
        let report = report.map_err(|failure| self.fail(failure, &unit.locations))?;
        for warning in &report.warnings {
            let span = unit.locations.span(warning.location);
            self.diagnostics.push(Diagnostic::warning(Group::Unroll, span, &warning.message));
        }
        self.end_stage("passes");
        self.show(&report);
        if self.options.wants(Artifact::LlvmIr) {
            self.output.add(Artifact::LlvmIr, unit.module.to_string());
        }
        Ok(())
    }

    /// Gives what the options ask to see of the passes' work.
    pub fn show(&mut self, report: &passes::Report) {
        let inspection = &self.options.inspection;
        self.output.report(&report.dumps);
        if inspection.statistics {
            self.output.report(&report.statistics());
        }
        if inspection.tracing.time {
            self.output.report(&report.times());
        }
    }

    /// The container with all its parts, before any is stripped.
    fn assemble(&mut self, mut emitted: Emitted, locations: &Locations) -> Container {
        let settings = &self.options.settings;
        let Emitted { module, program, .. } = &mut emitted;
        if self.options.inspection.statistics {
            for (name, count) in &Counters::of(module).0 {
                self.output.report(&format!("{count:10}  {name}\n"));
            }
        }
        if settings.keep_reflection_in_program {
            metadata::write(module, program, Detail::Reflection);
        }
        let mut container = Container::assemble(module, program);
        let is_asked_for = self.options.wants(Artifact::Reflection) || self.options.wants(Artifact::ReflectionJson);
        // A PDB of sources alone has no other description of the resources.
        if is_asked_for || !settings.strip_reflection || settings.debug.sources_only {
            container.add_reflection(module, program);
        }
        debug::add_parts(&mut container, self.options, emitted, locations);
        container
    }

    /// Signs the container, and makes the artifacts that come of it.
    pub fn package(&mut self, container: Container) -> Result<(), Failure> {
        package(self.options, container, self.options.settings.validates(), self.loader, self.output)?;
        self.end_stage("sign");
        Ok(())
    }

    /// Records the time since the stage before.
    pub fn end_stage(&mut self, name: &'static str) {
        let now = Instant::now();
        self.add_time(name, now - self.stage_start);
        self.stage_start = now;
    }

    pub fn add_time(&mut self, stage: &'static str, time: Duration) {
        self.times.push((stage, time));
    }

    pub fn report_times(&mut self) {
        if self.options.inspection.tracing.time {
            for (name, time) in &self.times {
                self.output.report(&format!("{:10.3} ms  {name}\n", time.as_secs_f64() * 1e3));
            }
        }
    }

    /// Gives the diagnostics of a job that has no source, and so no places to show.
    pub fn report_unplaced(&mut self) {
        let reporter = Reporter {
            sources: &SourceMap::default(),
            interner: &Interner::new(),
            pragmas: &[],
            warnings: &self.options.warnings,
            style: self.options.style,
        };
        self.output.messages.extend(reporter.messages(&self.diagnostics));
    }

    pub fn reject(&mut self, error: Diagnostic) -> Failure {
        self.diagnostics.push(error);
        Failure::Reported
    }

    fn stop_after_errors(&self) -> Result<(), Failure> {
        if self.diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
    }

    pub fn fail(&mut self, failure: ir::Failure, locations: &Locations) -> Failure {
        match failure.blame {
            Blame::Shader => self.reject(locations.diagnose(failure)),
            // Another front end may make what ours never does.
            Blame::Compiler if matches!(locations, Locations::Module { .. }) => {
                self.reject(locations.diagnose(failure))
            }
            Blame::Compiler => bug(locations.diagnose(failure), locations),
        }
    }
}

fn bug(Diagnostic { span, message, .. }: Diagnostic, locations: &Locations) -> Failure {
    let Locations::Source { files, .. } = locations else { return Failure::Bug(message) };
    match files.location(span) {
        Some(at) => Failure::Bug(format!("{message}\nwhile compiling {}:{}:{}", at.file, at.line, at.column)),
        None => Failure::Bug(message),
    }
}
