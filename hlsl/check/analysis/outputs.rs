//! `-Wparameter-usage`: finds `out` parameters that are read, or returned to the caller, before they are set.
//!
//! It is on by default, so it warns exactly where DXC does. Only scalars are followed. One that is set on some paths
//! is reported only if taking a certain branch leads to its use, unset, whatever happens afterwards.

use rustc_hash::FxHashMap;

use super::graph::{Access, BlockId, Cause, ENTRY, EXIT, Graph, Heading, Mask, Point, Step, Usage};
use crate::check::Checker;
use crate::hir::{AttributeKind, Direction, ExprKind, FunctionId, LocalId, Program, Stmt};
use crate::types::Type;
use crate::{Diagnostic, Group, Span, Version, sym};

/// The most parameters of a function that are followed, and the most uses of each that are traced back to a branch.
/// Each takes a walk of the graph.
const MOST_WALKS: usize = 32;

impl Checker<'_> {
    pub(super) fn warn_of_unset_outputs(&mut self, id: FunctionId, body: &Stmt, end: Span) {
        // DXC says nothing of the instances of templates.
        if self.context.instance.is_some() {
            return;
        }
        let function = &self.program[id];
        let is_followed = |local: LocalId| {
            let parameter = function.parameters.get(local.0 as usize);
            parameter.is_some_and(|parameter| parameter.direction == Direction::Out)
                && function.locals[local].name != sym::EMPTY
                && matches!(self.kind(function.locals[local].ty), Type::Scalar(_) | Type::Enum(_))
        };
        let parameters = (0..function.parameters.len() as u32).map(LocalId);
        let followed: Vec<_> = parameters.filter(|&local| is_followed(local)).take(MOST_WALKS).collect();
        if followed.is_empty() {
            return;
        }
        let graph = Graph::of(body, self.constants(), self.options.version, &is_followed);
        for parameter in followed {
            let attributes = &self.program[id].parameters[parameter.0 as usize].attributes;
            let may_be_unused = attributes.iter().any(|attribute| attribute.kind == AttributeKind::MaybeUnused);
            let output = Output::new(&self.program, &graph, parameter, end);
            for warning in output.warnings(self, may_be_unused) {
                self.report(warning);
            }
        }
    }

    /// `inout` works on a copy, and HLSL 202x has `groupshared` parameters for those who want none.
    pub(super) fn warn_of_shared_copies(&mut self, first_expr: usize) {
        if self.options.version < Version::V202x {
            return;
        }
        let mut copied = Vec::new();
        for expr in &self.program.exprs[first_expr..] {
            let ExprKind::Call { function, ref arguments, .. } = expr.kind else { continue };
            for (&argument, parameter) in arguments.iter().zip(&self.program[function].parameters) {
                if parameter.direction == Direction::InOut && self.places().is_group_shared(argument) {
                    copied.push(self.span_of(argument));
                }
            }
        }
        for span in copied {
            self.warn(Group::ParameterUsage, span, "`inout` copies this; a `groupshared` parameter would share it");
        }
    }
}

/// A read of the parameter, or a return, that some path reaches without setting it.
struct Use {
    block: BlockId,
    span: Span,
    is_return: bool,
    /// Whether no path to it sets the parameter.
    is_certain: bool,
}

/// What is known of one parameter.
struct Output<'g> {
    graph: &'g Graph,
    parameter: LocalId,
    /// By block: nonzero if some path to its end leaves the parameter unset.
    unset: Vec<Mask>,
    /// By block: whether some path to its end sets the parameter.
    set: Vec<bool>,
    uses: Vec<Use>,
}

impl<'g> Output<'g> {
    fn new(program: &Program, graph: &'g Graph, parameter: LocalId, end: Span) -> Self {
        let mut uses = Vec::new();
        let mut setters = Vec::new();
        let unset = graph.flow(Point::START, Heading::Forward, 1, |point, step, is_unset| {
            let mut note_use =
                |span, is_return| uses.push(Use { block: point.block, span, is_return, is_certain: true });
            match step {
                _ if is_unset == 0 => {}
                Step::Return(span) => note_use(span, true),
                Step::Access(access) if access.local == parameter && sets(program, access) => {
                    setters.push(point.block);
                    return 0;
                }
                Step::Access(access) if access.local == parameter => note_use(program[access.place].span, false),
                _ => {}
            }
            is_unset
        });
        if unset[EXIT] != 0 {
            uses.push(Use { block: EXIT, span: end, is_return: true, is_certain: true });
        }
        let mut set = vec![false; graph.blocks.len()];
        while let Some(block) = setters.pop() {
            if !std::mem::replace(&mut set[block], true) {
                setters.extend(graph.blocks[block].successors.iter().map(|edge| edge.to));
            }
        }
        for found in &mut uses {
            found.is_certain = graph.blocks[found.block].predecessors.iter().all(|&earlier| !set[earlier]);
        }
        uses.sort_by_key(|found| found.span.start);
        Self { graph, parameter, unset, set, uses }
    }

    /// The warnings for the first of the surest uses.
    fn warnings(&self, checker: &Checker, may_be_unused: bool) -> Vec<Diagnostic> {
        let declared = &checker.context.body.locals[self.parameter];
        let name = checker.text(declared.name);
        let warning = |span, message: String| Diagnostic::warning(Group::ParameterUsage, span, message);
        let is_excused = |found: &&Use| may_be_unused && found.is_return && found.is_certain;
        let uses = || self.uses.iter().filter(|found| !is_excused(found));
        if let Some(found) = uses().find(|found| found.is_certain) {
            let problem =
                if found.is_return { "is not set when the function returns" } else { "is read before it is set" };
            let warning = warning(found.span, format!("the `out` parameter `{name}` {problem}"));
            return vec![warning.with_label(declared.span, "it is declared here")];
        }
        let Some((found, causes)) =
            uses().take(MOST_WALKS).map(|found| (found, self.causes(found))).find(|(_, causes)| !causes.is_empty())
        else {
            return Vec::new();
        };
        let label = if found.is_return { "the function returns here" } else { "it is read here" };
        let describe = |cause| {
            let (span, when) = match cause {
                Cause::Condition(span, value) => (span, format!("if this is {value}")),
                Cause::Case(span) => (span, "in this case".to_owned()),
                Cause::Unknown => (declared.span, "on the way to its first use".to_owned()),
            };
            warning(span, format!("the `out` parameter `{name}` is left unset {when}")).with_label(found.span, label)
        };
        causes.into_iter().map(describe).collect()
    }

    /// The branches after which nothing can prevent a use with the parameter unset. If every call leads to that,
    /// the one cause is unknown.
    fn causes(&self, found: &Use) -> Vec<Cause> {
        let blocks = &self.graph.blocks;
        // How many successors of a block are sure to lead to the use.
        let mut leading = FxHashMap::from_iter([(found.block, blocks[found.block].successors.len())]);
        let mut pending = vec![found.block];
        while let Some(block) = pending.pop() {
            if block == ENTRY {
                return vec![Cause::Unknown];
            }
            for &earlier in blocks[block].predecessors.iter().filter(|&&earlier| self.unset[earlier] != 0) {
                let count = leading.entry(earlier).or_default();
                *count += 1;
                if *count == blocks[earlier].successors.len() {
                    pending.push(earlier);
                }
            }
        }
        let leads = |block: BlockId| leading.get(&block).is_some_and(|&count| count >= blocks[block].successors.len());
        let mut forks: Vec<_> = leading.keys().copied().filter(|&block| !leads(block) && !self.set[block]).collect();
        forks.sort_unstable();
        let edges = forks.into_iter().flat_map(|fork| &blocks[fork].successors).filter(|edge| leads(edge.to));
        edges.map(|edge| edge.cause).filter(|cause| !matches!(cause, Cause::Unknown)).collect()
    }
}

/// Whether DXC takes an access to set a scalar. It loses sight of one under a swizzle, and then takes it as set.
fn sets(program: &Program, access: Access) -> bool {
    let mut place = access.place;
    while let ExprKind::Convert(inner) = program[place].kind {
        place = inner;
    }
    matches!(access.usage, Usage::Assign | Usage::Argument { is_read: false, .. })
        || !matches!(program[place].kind, ExprKind::Local(_))
}
