//! Runs passes on a module, and keeps their times, statistics and dumps.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::CStr;
use std::fmt::Write;
use std::time::{Duration, Instant};

use super::{Contents, Failure, Pass, Result, Scope, Target, crowds, legalize, meaning, optimize, promote};
use crate::ffi::{Analyses, Change, ExtensionPoint, Function, Host, LlvmPass, Module, PassManager};
use crate::ir::Ranges;
use crate::ir::graph::Graph;

const LLVM_OPTIONS: &[&CStr] = &[
    // Sinking would move the operands of derivatives into divergent branches.
    c"-instcombine-code-sinking=false",
];

/// What runs at LLVM's extension points, on every route through the compiler.
const EXTENSIONS: [(ExtensionPoint, &Pass); 3] = [
    (ExtensionPoint::Peephole, &legalize::REFINE_TYPES),
    (ExtensionPoint::PreScalarizer, &legalize::MEMORY),
    (ExtensionPoint::PreScalarizer, &legalize::INTEGERS),
];

/// Our passes. The shim knows each by its place here.
pub(super) fn our_passes() -> impl Iterator<Item = &'static Pass> {
    [
        meaning::PASSES,
        optimize::PASSES,
        crowds::PASSES,
        &[&promote::ELEMENTS],
        legalize::PASSES,
        legalize::COMPILE_PASSES,
    ]
    .into_iter()
    .flatten()
    .copied()
}

/// The names of all passes, ours first.
pub(super) fn pass_names() -> impl Iterator<Item = &'static str> {
    our_passes().map(|pass| pass.name).chain(LlvmPass::names())
}

/// What to record while passes run.
#[derive(Clone, Debug, Default)]
pub struct Tracing {
    pub print_after: Vec<PrintAfter>,
    pub time: bool,
}

/// A step after which the IR is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrintAfter {
    /// The front end, so before any pass.
    Codegen,
    Pass(&'static str),
    All,
}

impl PrintAfter {
    fn includes_pass(self, name: &'static str) -> bool {
        self == Self::All || self == Self::Pass(name)
    }
}

impl std::str::FromStr for PrintAfter {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        match text {
            "codegen" => Ok(Self::Codegen),
            "all" => Ok(Self::All),
            _ => pass_names().find(|&name| name == text).map(Self::Pass).ok_or_else(|| {
                let names = Vec::from_iter(pass_names()).join(", ");
                format!("there is no pass `{text}` to print after; the steps are codegen, all, {names}")
            }),
        }
    }
}

/// What one pass did, over all its runs.
struct Record {
    name: &'static str,
    runs: u32,
    changes: u32,
    time: Duration,
}

/// What the passes did.
#[derive(Default)]
pub struct Report {
    /// The IR after the passes that the options name.
    pub dumps: String,
    /// The `[unroll]` attributes that could not be met, where that is no error.
    pub warnings: Vec<Failure>,
    records: Vec<Record>,
}

impl Report {
    fn dump(&mut self, step: &str, module: &Module) {
        _ = writeln!(self.dumps, "; *** IR after {step} ***\n{}", module.to_text());
    }

    /// A line for each pass: how many of its runs changed something.
    pub fn statistics(&self) -> String {
        self.lines(|Record { name, runs, changes, .. }| {
            format!("{changes:10}  {name} (runs that changed the IR, of {runs})\n")
        })
    }

    pub fn times(&self) -> String {
        self.lines(|record| format!("{:10.3} ms    {}\n", record.time.as_secs_f64() * 1e3, record.name))
    }

    fn lines(&self, line: impl Fn(&Record) -> String) -> String {
        self.records.iter().map(line).collect()
    }
}

struct Journal<'a> {
    tracing: &'a Tracing,
    ranges: &'a Ranges,
    target: Cell<Target>,
    /// Of the function that was last asked about, until a pass may have added to them.
    contents: Cell<Option<(Function<'a>, Contents)>>,
    /// Of the function that a pass last ran on, until one changes its flow.
    graph: Cell<Option<(Function<'a>, OnceCell<Graph<'a>>)>>,
    report: RefCell<Report>,
    /// When the last pass ended, if passes are timed.
    clock: Cell<Option<Instant>>,
    failure: RefCell<Option<Failure>>,
}

impl<'a> Journal<'a> {
    fn contents(&self, function: Function<'a>) -> Contents {
        let known = self.contents.get().filter(|known| known.0 == function);
        let contents = known.map_or_else(|| Contents::of_function(function), |known| known.1);
        self.contents.set(Some((function, contents)));
        contents
    }

    fn record(&self, name: &'static str, changed: bool, function: Function<'a>) {
        let report = &mut *self.report.borrow_mut();
        let index = report.records.iter().position(|record| record.name == name).unwrap_or_else(|| {
            report.records.push(Record { name, runs: 0, changes: 0, time: Duration::ZERO });
            report.records.len() - 1
        });
        let record = &mut report.records[index];
        record.runs += 1;
        record.changes += u32::from(changed);
        record.time += self.clock.get().map_or(Duration::ZERO, |start| start.elapsed());
        if self.tracing.print_after.iter().any(|wanted| wanted.includes_pass(name)) {
            report.dump(&format!("{name} on {}", function.name()), function.module());
        }
        self.clock.set(self.tracing.time.then(Instant::now));
    }
}

impl<'a> Host<'a> for Journal<'a> {
    fn run(&self, number: u32, function: Function<'a>, analyses: Analyses) -> Change {
        let pass = our_passes().nth(number as usize).expect("the shim gives back our number");
        if self.failure.borrow().is_some() {
            return Change::None;
        }
        let target = self.target.get();
        let is_idle = target.exports && pass.triggers.is_some_and(|it| !it.intersects(self.contents(function)));
        let graph = self.graph.take().filter(|known| known.0 == function).map(|known| known.1).unwrap_or_default();
        let scope =
            Scope { target, ranges: self.ranges, analyses, graph: &|| graph.get_or_init(|| Graph::of(function)) };
        let outcome = if is_idle { Ok(Change::None) } else { (pass.run)(function, scope) };
        let change = outcome.unwrap_or_else(|failure| {
            self.failure.replace(Some(failure));
            Change::Flow
        });
        if cfg!(debug_assertions) && change != Change::None && self.failure.borrow().is_none() {
            function.module().verify().unwrap_or_else(|problem| panic!("after {}: {problem}", pass.name));
        }
        if change != Change::Flow {
            debug_assert!(graph.get().is_none_or(|it| *it == Graph::of(function)), "{} changed the flow", pass.name);
            self.graph.set(Some((function, graph)));
        }
        self.contents.set(self.contents.get().filter(|_| change == Change::None || !pass.adds_contents));
        self.record(pass.name, change != Change::None, function);
        change
    }

    fn after_llvm_pass(&self, name: &'static str, changed: bool, function: Function<'a>) {
        self.contents.set(self.contents.get().filter(|_| !changed));
        self.graph.set(self.graph.take().filter(|_| !changed));
        self.record(name, changed, function);
    }
}

/// Runs passes. Each method says whether the function changed.
pub(super) struct Runner<'r, 'a> {
    manager: PassManager<'r, 'a>,
    journal: &'r Journal<'a>,
}

impl<'a> Runner<'_, 'a> {
    pub fn drive(
        module: &'a Module,
        ranges: &'a Ranges,
        tracing: &'a Tracing,
        target: Target,
        steps: impl FnOnce(&Runner<'_, 'a>) -> Result<()>,
    ) -> Result<Report> {
        let clock = Cell::new(tracing.time.then(Instant::now));
        let journal = Journal {
            tracing,
            ranges,
            target: Cell::new(target),
            contents: Cell::default(),
            graph: Cell::default(),
            report: RefCell::default(),
            clock,
            failure: RefCell::default(),
        };
        if tracing.print_after.iter().any(|wanted| matches!(wanted, PrintAfter::Codegen | PrintAfter::All)) {
            journal.report.borrow_mut().dump("codegen", module);
        }
        steps(&Runner { manager: manager_with_extensions(module, &journal), journal: &journal })?;
        Ok(journal.report.into_inner())
    }

    pub fn contents(&self, function: Function<'a>) -> Contents {
        self.journal.contents(function)
    }

    /// From here on, the passes bring in no width that the function does not need now.
    pub fn fit_target(&self, function: Function<'a>) {
        self.journal.target.set(self.journal.target.get().fitted_to(function, self.contents(function)));
    }

    pub fn set_group_size(&self, group_size: Option<[u32; 3]>) {
        self.journal.target.set(Target { group_size, ..self.journal.target.get() });
    }

    pub fn point(&self, point: ExtensionPoint, function: Function<'a>) -> Result<()> {
        self.manager.run_point(point, function);
        self.unless_failed(())
    }

    pub fn ours(&self, pass: &Pass, function: Function<'a>) -> Result<bool> {
        self.unless_failed(self.manager.run_ours(number_of(pass), function))
    }

    pub fn llvm(&self, pass: LlvmPass, function: Function<'a>) -> Result<bool> {
        self.unless_failed(self.manager.run_llvm(pass, function))
    }

    /// Records one of LLVM's passes as idle, like one of ours that nothing triggers.
    pub fn skip_llvm(&self, name: &'static str, function: Function<'a>) {
        self.journal.record(name, false, function);
    }

    /// A function's analyses take more memory than its code, and a library may have thousands.
    pub fn finish(&self, function: Function<'a>) {
        self.manager.forget_analyses(function);
    }

    pub fn warn(&self, failure: Failure) {
        self.journal.report.borrow_mut().warnings.push(failure);
    }

    fn unless_failed<T>(&self, result: T) -> Result<T> {
        self.journal.failure.take().map_or(Ok(result), Err)
    }
}

fn manager_with_extensions<'r, 'a>(module: &'a Module, journal: &'r Journal<'a>) -> PassManager<'r, 'a> {
    let manager = PassManager::new(module, journal, LLVM_OPTIONS);
    for (point, pass) in EXTENSIONS {
        manager.register(point, number_of(pass));
    }
    manager
}

fn number_of(pass: &Pass) -> u32 {
    our_passes().position(|known| known.name == pass.name).expect("each pass is in its module's list") as u32
}
