//! `fold-operations`: constant folding and simplification of instructions, DXIL operations, markers and branches.
//!
//! That includes the fast math that LLVM's flags cannot allow without turning infinities into poison.

use dxil::op::{Effect, Op};
use smallvec::SmallVec;

use super::flow::{forget_edge, settle_branch};
use crate::ffi::{Block, Builder, Change, Function, Opcode, Value};
use crate::ir::graph::Graph;
use crate::ir::vocabulary::{Callee, Marker, fold_marker, fold_operation};
use crate::passes::{Result, Scope};

/// How many instructions are looked at to show that a loop leaves a value as it is.
const BUDGET: u32 = 256;

pub fn run(function: Function, scope: Scope) -> Result<Change> {
    let graph = scope.graph();
    let mut folder = Folder::new(function, graph);
    for (number, block) in graph.blocks.iter().enumerate() {
        if folder.enter(number) {
            block.instructions().for_each(|instruction| _ = folder.fold(instruction));
            folder.leave(number);
        }
    }
    Ok(folder.finish())
}

/// Folds during a walk that takes each block after those with a forward edge to it.
pub struct Folder<'a> {
    function: Function<'a>,
    graph: &'a Graph<'a>,
    builder: Builder<'a>,
    is_reached: Vec<bool>,
    is_in_header: bool,
    change: Change,
}

impl<'a> Folder<'a> {
    pub fn new(function: Function<'a>, graph: &'a Graph<'a>) -> Self {
        let is_reached = (0..graph.blocks.len()).map(|block| block == 0).collect();
        let builder = Builder::new(function.context());
        Self { function, graph, builder, is_reached, is_in_header: false, change: Change::None }
    }

    /// Says whether a block can still run. One that cannot is cut off from the phis after it.
    pub fn enter(&mut self, number: usize) -> bool {
        let block = self.graph.blocks[number];
        if !self.is_reached[number] {
            block.successors().for_each(|next| forget_edge(block, next));
            let last = block.terminator().expect("a block ends");
            self.builder.take_place_of(last);
            self.builder.unreachable();
            last.erase();
            self.note_cut_edges(number);
            return false;
        }
        self.is_in_header = self.graph.is_header(number);
        if let [_, latch] = self.graph.predecessors[number][..]
            && self.is_in_header
            && let Some(back_edge) = self.graph.blocks[latch].terminator()
            && let Some(verdict) = self.verdict_that_ends_first_trip(block, back_edge)
        {
            back_edge.set_condition(verdict);
            self.settle(latch);
        }
        true
    }

    /// What the test at the bottom of a counting loop gives the first time, if that leaves the loop.
    fn verdict_that_ends_first_trip(&self, header: Block<'a>, back_edge: Value<'a>) -> Option<Value<'a>> {
        let test = back_edge.condition().filter(|_| back_edge.is(Opcode::Br))?;
        let (predicate, step, bound) = test.int_predicate().map(|it| (it, test.operand(0), test.operand(1)))?;
        let counter = step.is(Opcode::Add).then(|| step.operand(0))?.as_phi().filter(|it| it.block() == header)?;
        let (first, _) = counter.incoming().find(|&(_, source)| source != back_edge.block())?;
        [first, step.operand(1), bound].iter().try_for_each(|number| number.as_int().map(drop))?;
        let verdict = self.builder.icmp(predicate, self.builder.add(first, step.operand(1)), bound);
        (back_edge.successor(verdict.is_zero().into()) != header).then_some(verdict)
    }

    fn settle(&mut self, number: usize) -> bool {
        let is_settled = settle_branch(&self.builder, self.graph.blocks[number]);
        if is_settled {
            self.change = Change::Flow;
            self.note_cut_edges(number);
        }
        is_settled
    }

    /// A loop that has lost its back edge no longer waits to be unrolled.
    fn note_cut_edges(&self, from: usize) {
        let headers = self.graph.successors[from].iter().filter(|&&to| to <= from).map(|&to| self.graph.blocks[to]);
        for header in headers.filter(|&header| self.graph.blocks[from].successors().all(|next| next != header)) {
            header.instructions().filter(|it| it.marker() == Some(Marker::Loop)).for_each(Value::erase);
        }
    }

    /// Says whether the instruction is gone.
    pub fn fold(&mut self, instruction: Value) -> bool {
        let unchanged = || (self.is_in_header && instruction.is(Opcode::Phi)).then(|| unchanged_value(instruction))?;
        if is_idle(instruction) {
            instruction.erase();
        } else if let Some(simpler) = fold(&self.builder, instruction).or_else(unchanged) {
            instruction.replace_with(simpler);
        } else {
            return false;
        }
        self.change = self.change.max(Change::Instructions);
        true
    }

    pub fn leave(&mut self, number: usize) {
        let block = self.graph.blocks[number];
        let ways = &self.graph.successors[number];
        if ways.len() > 1 && self.settle(number) {
            block.successors().filter_map(|next| self.graph.number(next)).for_each(|next| self.is_reached[next] = true);
        } else {
            ways.iter().for_each(|&next| self.is_reached[next] = true);
        }
    }

    pub fn finish(self) -> Change {
        if self.change == Change::Flow {
            self.function.remove_unreachable_blocks();
        }
        self.change
    }
}

/// The constant that a phi in a loop's header starts as, if no iteration can change it.
fn unchanged_value(phi: Value<'_>) -> Option<Value<'_>> {
    let first = phi.operands().find(|value| value.is_constant() && !value.is_undef())?;
    is_always(phi, first, &mut Vec::new(), &mut { BUDGET }).then_some(first)
}

/// Whether `value` is `constant`, given that those `assumed` are.
fn is_always<'a>(value: Value<'a>, constant: Value<'a>, assumed: &mut Vec<Value<'a>>, budget: &mut u32) -> bool {
    if value == constant || assumed.contains(&value) {
        return true;
    }
    let Some(opcode) = value.opcode().filter(|_| *budget > 0) else { return false };
    *budget -= 1;
    let known = assumed.len();
    assumed.push(value);
    let mut holds = |index: u32| is_always(value.operand(index), constant, assumed, budget);
    let decides = |opcode: Opcode| constant.as_signed() == Some(if opcode == Opcode::And { 0 } else { -1 });
    let is_proven = match opcode {
        Opcode::Phi => (0..value.operand_count()).all(holds),
        Opcode::Select if value.operand(0).ty() == value.ty() => {
            let (taken, other) = if constant.is_zero() { (2, 1) } else { (1, 2) };
            constant.as_int().is_some() && holds(taken) && (holds(other) || holds(0))
        }
        Opcode::Select => holds(1) && holds(2),
        Opcode::And | Opcode::Or if decides(opcode) => holds(0) || holds(1),
        Opcode::And | Opcode::Or => holds(0) && holds(1),
        _ => false,
    };
    if !is_proven {
        assumed.truncate(known);
    }
    is_proven
}

/// Whether an operation that LLVM takes to have an effect has none.
fn is_idle(call: Value) -> bool {
    !call.is_used()
        && match call.operation() {
            Some(Op::Discard) => call.operand(0).is_zero(),
            Some(Op::AllocateRayQuery | Op::AllocateRayQuery2) => true,
            // A coherent load has an effect only so that it stays in its loop.
            Some(op) => op.effect() == Effect::ReadOnly,
            _ => false,
        }
}

/// What an instruction comes to, if that is a constant, a value that exists or something simpler.
pub(super) fn fold<'a>(builder: &Builder<'a>, instruction: Value<'a>) -> Option<Value<'a>> {
    match instruction.opcode()? {
        Opcode::Call => fold_call(builder, instruction),
        Opcode::FSub if instruction.is_fast() && instruction.operand(0) == instruction.operand(1) => {
            Some(instruction.ty().zero())
        }
        Opcode::Alloca | Opcode::Store | Opcode::Br | Opcode::Ret => None,
        Opcode::Load => fold_load(instruction),
        // These are most of a shader, and LLVM takes long to find that they stay.
        Opcode::ExtractValue if instruction.operand(0).is(Opcode::Call) => None,
        Opcode::FAdd | Opcode::FSub | Opcode::FMul | Opcode::FDiv
            if !instruction.operands().any(Value::is_constant) =>
        {
            None
        }
        Opcode::FMul if instruction.is_fast() && instruction.operands().any(|factor| is(factor, 0.0)) => {
            Some(instruction.ty().zero())
        }
        Opcode::FDiv
            if instruction.is_fast() && is(instruction.operand(0), 0.0) && !instruction.operand(1).is_constant() =>
        {
            Some(instruction.ty().zero())
        }
        _ => instruction.simplified().filter(|simpler| !simpler.is_undef()),
    }
}

fn fold_load(load: Value<'_>) -> Option<Value<'_>> {
    let module = load.block().function().module();
    let address = load.operand(0).address(module.layout());
    let table = Some(address.base).filter(|base| base.is_read_only() && address.terms.is_empty())?;
    module
        .fold_load(table.initializer()?, load.ty(), address.offset)
        .map(|value| if value.is_undef() { load.ty().zero() } else { value })
}

fn is(value: Value, number: f64) -> bool {
    value.as_float() == Some(number) || value.as_int() == Some(number as u64)
}

fn fold_call<'a>(builder: &Builder<'a>, call: Value<'a>) -> Option<Value<'a>> {
    let callee = Callee::of(call.callee()?)?;
    // Handles and loads are most of the calls, and never fold.
    if callee == Callee::Marker(Marker::Handle) || call.ty().is_aggregate() {
        return None;
    }
    let arguments: SmallVec<[Value; 16]> = call.as_call()?.arguments().collect();
    builder.take_place_of(call);
    match callee {
        Callee::Marker(marker) => fold_marker(builder, marker, call.ty(), &arguments),
        Callee::Operation(op) => {
            fold_operation(op, call.ty(), &arguments).or_else(|| simplify(builder, call, op, &arguments))
        }
    }
}

/// What an operation comes to when only some of its operands are known.
fn simplify<'a>(builder: &Builder<'a>, call: Value<'a>, op: Op, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    match (op, arguments) {
        (Op::FMad, &[a, b, c]) if call.is_fast() => multiply_add(builder, [Opcode::FMul, Opcode::FAdd], [a, b, c]),
        (Op::IMad | Op::UMad, &[a, b, c]) => multiply_add(builder, [Opcode::Mul, Opcode::Add], [a, b, c]),
        (Op::FMax | Op::FMin | Op::IMax | Op::IMin | Op::UMax | Op::UMin, &[a, b]) if a == b => Some(a),
        (Op::UMax, &[a, b]) if a.is_zero() || b.is_zero() => Some(if a.is_zero() { b } else { a }),
        (Op::Saturate | Op::FAbs, &[a]) if [Some(op), Some(Op::Saturate)].contains(&a.operation()) => Some(a),
        (Op::FAbs, &[a]) if a.is(Opcode::FNeg) => Some(builder.dx_math(op, &[a.operand(0)])),
        // Both give 0 for a NaN, which the other order of `min` and `max` does not.
        (Op::FMin, &[a, b])
            if is(b, 1.0) && call.is_fast() && a.operation() == Some(Op::FMax) && is(a.operand(1), 0.0) =>
        {
            Some(builder.dx_math(Op::Saturate, &[a.operand(0)]))
        }
        (Op::LegacyF16ToF32, &[a]) if a.is(Opcode::And) && a.operand(1).as_int() == Some(0xffff) => {
            Some(builder.call(call.callee()?, &[a.operand(0)]))
        }
        _ => None,
    }
}

fn multiply_add<'a>(
    builder: &Builder<'a>,
    [multiply, add]: [Opcode; 2],
    [a, b, c]: [Value<'a>; 3],
) -> Option<Value<'a>> {
    if is(a, 0.0) || is(b, 0.0) {
        Some(c)
    } else if is(a, 1.0) || is(b, 1.0) {
        Some(builder.binary(add, if is(a, 1.0) { b } else { a }, c))
    } else {
        is(c, 0.0).then(|| builder.binary(multiply, a, b))
    }
}
