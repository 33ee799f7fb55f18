//! `-Wpayload-access-…`: holds what ray-tracing shaders do with a payload against its `read` and `write` qualifiers.
//!
//! As in DXC, it looks at entry points, and at the functions that they pass their own payload to.

use rustc_hash::FxHashSet;

use super::graph::{ENTRY, EXIT, Graph, Heading, Mask, Point, Step, members, root};
use super::payload_use::{DEEPEST_CALL, Effect, Effects, Fields, is_payload};
use crate::builtins::{Intrinsic, RayOp};
use crate::check::Checker;
use crate::hir::{
    AttributeArgument, AttributeKind, Direction, ExprId, ExprKind, Function, FunctionId, LocalId, Modifiers,
    PayloadStage, Program,
};
use crate::{Diagnostic, Group, Span};

/// The most calls and the most traced rays of one function that are looked at. Each takes walks of its graph.
const MOST_CALLS: usize = 64;

impl Checker<'_> {
    pub(super) fn warn_of_payload_accesses(&mut self) {
        let program = &self.program;
        let mut analysis = Analysis {
            program,
            effects: Effects::new(self.constants(), self.options.version),
            visited: FxHashSet::default(),
            warnings: Vec::new(),
        };
        for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
            let Some(stage) = stage_of(function) else { continue };
            if stage == PayloadStage::CALLER {
                analysis.traced_rays(id);
            } else if !function.parameters.is_empty() && is_payload(program, function.locals[0].ty) {
                let fields = Fields::of(program, function.locals[0].ty);
                let wrong = Wrong { to_read: !fields.readable(stage), to_write: !fields.writable(stage) };
                let holder = Holder { function: id, payload: LocalId(0), fields: &fields };
                analysis.lost_values(holder, stage);
                analysis.accesses(holder, stage, wrong, 0);
            }
        }
        let mut warnings = analysis.warnings;
        self.diagnostics.append(&mut warnings);
    }
}

/// The stage of an entry point that qualifiers concern. A ray generation shader is only a caller.
fn stage_of(function: &Function) -> Option<PayloadStage> {
    let attribute = function.attributes.iter().find(|attribute| attribute.kind == AttributeKind::Shader)?;
    match attribute.arguments.first()? {
        AttributeArgument::String(name, _) if name == "raygeneration" => Some(PayloadStage::CALLER),
        AttributeArgument::String(name, _) => PayloadStage::named(name),
        _ => None,
    }
}

/// A variable that holds a payload.
#[derive(Clone, Copy)]
struct Holder<'f> {
    function: FunctionId,
    payload: LocalId,
    fields: &'f Fields<'f>,
}

/// The fields that a function must leave alone.
#[derive(Clone, Copy)]
struct Wrong {
    /// Unless it has written them first.
    to_read: Mask,
    /// Unless it writes them again, when that write is reported.
    to_write: Mask,
}

struct Analysis<'c> {
    program: &'c Program,
    effects: Effects<'c>,
    visited: FxHashSet<(FunctionId, PayloadStage)>,
    warnings: Vec<Diagnostic>,
}

impl Analysis<'_> {
    /// Warns of each field in `mask`, whose name starts the message.
    fn warn(&mut self, group: Group, span: Span, fields: &Fields, mask: Mask, problem: &str) {
        for &(.., field) in members(mask).filter_map(|index| fields.list.get(index)) {
            let warning = Diagnostic::warning(group, span, format!("`{}` {problem}", &self.program.names[field.name]));
            self.warnings.push(warning.with_label(field.span, "its qualifiers are here"));
        }
    }

    fn effect(&mut self, step: Step, holder: Holder) -> Effect {
        self.effects.of(step, holder.payload, holder.fields)
    }

    /// The fields of `mask` that some path to a step, or to the end, does not write.
    fn unwritten_at(&mut self, holder: Holder, graph: &Graph, goal: Point, mask: Mask) -> Mask {
        let mut arriving = 0;
        let leaving = graph.flow(Point::START, Heading::Forward, mask, |point, step, mask| {
            arriving |= if point == goal { mask } else { 0 };
            mask & !self.effect(step, holder).writes
        });
        if goal == Point::END { leaving[EXIT] } else { arriving }
    }

    /// All that the steps before or after a point may do.
    fn effects_from(&mut self, holder: Holder, graph: &Graph, start: Point, heading: Heading) -> Effect {
        let mut all = Effect::default();
        graph.flow(start, heading, 1, |_, step, mask| {
            let effect = self.effect(step, holder);
            all.reads |= effect.reads;
            all.writes |= effect.writes;
            mask
        });
        all
    }

    fn span(&self, step: Step) -> Span {
        if let Step::Access(access) = step { self.program[access.place].span } else { Span::default() }
    }

    /// A stage that writes a field without reading it replaces the earlier stages' value even if it sets none.
    fn lost_values(&mut self, holder: Holder, stage: PayloadStage) {
        let Some(graph) = self.effects.graph(holder.function) else { return };
        let fields = holder.fields;
        let written_earlier = fields.writable(PayloadStage::CALLER) | fields.writable(PayloadStage::ANY_HIT);
        let replaced = fields.writable(stage) & !fields.readable(stage) & written_earlier;
        let unwritten = self.unwritten_at(holder, &graph, Point::END, replaced);
        let problem =
            format!("may lose its value: it is `write({0})` without `read({0})`, and not always written", stage.name());
        let span = self.program[holder.function].locals[0].span;
        self.warn(Group::PayloadAccessShader, span, fields, unwritten, &problem);
    }

    /// Checks a function that has the payload of a shader as a parameter.
    fn accesses(&mut self, holder: Holder, stage: PayloadStage, wrong: Wrong, depth: usize) {
        let is_new = depth < DEEPEST_CALL && self.visited.insert((holder.function, stage));
        let Some(graph) = self.effects.graph(holder.function).filter(|_| is_new) else { return };
        let keywords = self.program[holder.function].locals[holder.payload].modifiers;
        if keywords.contains(Modifiers::OUT) {
            self.dropped_writes(holder, &graph, stage, wrong.to_write);
        }
        // DXC asks for the keyword.
        if keywords.contains(Modifiers::IN) {
            self.undefined_reads(holder, &graph, stage, wrong.to_read);
        }
        for (point, (call, function, payload)) in followed_calls(self.program, &graph, holder.payload) {
            if self.program[function].body.is_none() {
                let message = "this function is defined elsewhere, where the payload may have other qualifiers";
                self.warnings.push(Diagnostic::warning(Group::PayloadAccessCall, self.program[call].span, message));
                continue;
            }
            let to_read = self.unwritten_at(holder, &graph, point, wrong.to_read);
            let later = self.effects_from(holder, &graph, point.next(), Heading::Forward);
            let wrong = Wrong { to_read, to_write: wrong.to_write & !later.writes };
            self.accesses(Holder { function, payload, ..holder }, stage, wrong, depth + 1);
        }
        self.traced_rays(holder.function);
    }

    /// Reports the last write on each path to a field of `mask`.
    fn dropped_writes(&mut self, holder: Holder, graph: &Graph, stage: PayloadStage, mask: Mask) {
        let problem = format!("is not `write({})`, so this write is dropped", stage.name());
        let is_live = graph.reached(ENTRY, |_| true);
        graph.flow(Point::END, Heading::Backward, mask, |point, step, mask| {
            let effect = if is_live[point.block] { self.effect(step, holder) } else { Effect::default() };
            self.warn(Group::PayloadAccessShader, self.span(step), holder.fields, effect.plain_writes & mask, &problem);
            mask & !effect.writes
        });
    }

    /// Reports the first read on each path of a field of `mask`, unless a write comes before it.
    fn undefined_reads(&mut self, holder: Holder, graph: &Graph, stage: PayloadStage, mask: Mask) {
        let problem = format!("is not `read({})`, so its value is undefined here", stage.name());
        graph.flow(Point::START, Heading::Forward, mask, |_, step, mask| {
            let effect = self.effect(step, holder);
            self.warn(Group::PayloadAccessShader, self.span(step), holder.fields, effect.plain_reads & mask, &problem);
            mask & !effect.writes & !effect.plain_reads
        });
    }

    fn traced_rays(&mut self, function: FunctionId) {
        let program = self.program;
        let Some(graph) = self.effects.graph(function) else { return };
        let traces = graph.steps().filter_map(|(point, step)| Some((point, traced_payload(program, step)?)));
        for (point, argument) in traces.take(MOST_CALLS) {
            if let ExprKind::Local(payload) = program[argument].kind
                && is_payload(program, program[argument].ty)
            {
                let fields = &Fields::of(program, program[argument].ty);
                self.traced_ray(Holder { function, payload, fields }, &graph, point, program[argument].span);
            }
        }
    }

    fn traced_ray(&mut self, holder: Holder, graph: &Graph, trace: Point, span: Span) {
        let fields = holder.fields;
        let sent = fields.writable(PayloadStage::CALLER);
        let returned = fields.readable(PayloadStage::CALLER);
        let before = self.effects_from(holder, graph, trace, Heading::Backward);
        let after = self.effects_from(holder, graph, trace.next(), Heading::Forward);
        let unsent = "is `write(caller)`, but is not written before this call";
        self.warn(Group::PayloadAccessTrace, span, fields, sent & !before.writes, unsent);
        let unread = "is `read(caller)`, but is not read after this call, which costs time";
        self.warn(Group::PayloadAccessPerf, span, fields, returned & !after.reads, unread);

        // In a loop, DXC takes the rest of the call's block to come only after it, and other blocks only before it.
        let is_later_in_block = |point: Point| point.block == trace.block && point.step > trace.step;
        let own_type = self.program[holder.function].locals[holder.payload].ty;
        let mut written = 0;
        let earlier = graph.flow(trace, Heading::Backward, 1, |point, step, mask| {
            written |= match step {
                _ if is_later_in_block(point) => 0,
                Step::Initialize(local) if local == holder.payload => fields.matching(|owner, _, _| owner == own_type),
                _ => self.effect(step, holder).plain_writes,
            };
            mask
        });
        let dropped = "is not `write(caller)`, so the value that it was given is undefined in this call";
        self.warn(Group::PayloadAccessTrace, span, fields, !sent & written, dropped);

        let is_later = graph.reached(trace.block, |block| earlier[block] == 0);
        graph.flow(trace.next(), Heading::Forward, !returned, |point, step, mask| {
            let is_before_call = point.block == trace.block && !is_later_in_block(point);
            if !is_later[point.block] || is_before_call {
                return 0;
            }
            let effect = self.effect(step, holder);
            let undefined = "is not `read(caller)`, so its value is undefined after the ray is traced";
            self.warn(Group::PayloadAccessTrace, self.span(step), fields, effect.plain_reads & mask, undefined);
            mask & !effect.writes
        });
    }
}

/// A call, its function, and the parameter that gets the payload.
type Passing = (ExprId, FunctionId, LocalId);

/// DXC stops at the second call of a function. It is then sure to have seen only the earlier calls of the first block.
fn followed_calls(program: &Program, graph: &Graph, payload: LocalId) -> Vec<(Point, Passing)> {
    let calls = graph.steps().filter_map(|(point, step)| Some((point, passes(program, step, payload)?)));
    let mut calls: Vec<_> = calls.take(MOST_CALLS).collect();
    let mut callees = FxHashSet::default();
    if let Some(second) = calls.iter().position(|&(_, (_, function, _))| !callees.insert(function)) {
        calls.truncate(second);
        calls.retain(|(point, _)| point.block == ENTRY);
    }
    calls
}

/// What a step passes the whole payload to, unless an earlier argument is a part of it.
fn passes(program: &Program, step: Step, payload: LocalId) -> Option<Passing> {
    let Step::Call(call) = step else { return None };
    let ExprKind::Call { function, ref arguments, .. } = program[call].kind else { return None };
    let position = arguments.iter().position(|&argument| root(program, argument) == Some(payload))?;
    let is_whole = matches!(program[arguments[position]].kind, ExprKind::Local(_));
    let is_same_type = program[function].locals[position].ty == program[arguments[position]].ty;
    (is_whole && is_same_type).then_some((call, function, LocalId(position as u32)))
}

/// The payload argument of `TraceRay`, `HitObject::TraceRay` or `HitObject::Invoke`.
fn traced_payload(program: &Program, step: Step) -> Option<ExprId> {
    let Step::Call(call) = step else { return None };
    let ExprKind::Intrinsic(ref call) = program[call].kind else { return None };
    let traces = matches!(call.intrinsic, Intrinsic::Ray(RayOp::Trace | RayOp::TraceHitObject | RayOp::Invoke));
    call.arguments
        .last()
        .filter(|argument| traces && argument.direction != Direction::In)
        .map(|argument| argument.value)
}
