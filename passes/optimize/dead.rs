//! `remove-dead-code`: aggressive dead-code elimination (ADCE). It removes the instructions, branches and loops that
//! no effect depends on.
//!
//! A loop whose results nothing uses goes too, as it must not keep its resources bound. An endless loop stays.

use rustc_hash::FxHashMap;

use super::flow::forget_edge;
use crate::ffi::{Attribute, Block, Builder, Change, Function, InstructionMap, Opcode, Phi, Value};
use crate::ir::graph::{Graph, Tree};
use crate::ir::lists::Lists;
use crate::passes::{Result, Scope};

pub fn run(function: Function, scope: Scope) -> Result<Change> {
    let graph = scope.graph();
    let had_unreachable = graph.has_unreachable_blocks && function.remove_unreachable_blocks();
    let post_dominators = graph.post_dominators();
    let mut liveness = Liveness::new(graph, &post_dominators);
    let mut dead = liveness.find_dead();
    let forks: Vec<Value> = dead.extract_if(.., |it| it.condition().is_some()).collect();

    let builder = Builder::new(function.context());
    for &fork in forks.iter().rev() {
        let block = fork.block();
        let join = post_dominators.parent(liveness.number(block)).expect("the ways of a dead fork meet again");
        fork.successors().for_each(|next| forget_edge(block, next));
        for (index, phi) in graph.blocks[join].phis().enumerate() {
            let value = liveness.defaults.get(&join).and_then(|values| values.get(index));
            phi.add_incoming(value.copied().filter(|_| liveness.is_live(*phi)).unwrap_or(phi.ty().undef()), block);
        }
        builder.take_place_of(fork);
        builder.br(graph.blocks[join]);
        fork.erase();
    }
    let had_dead = !dead.is_empty();
    // Only a phi can use what comes after it.
    dead.extract_if(.., |it| it.is(Opcode::Phi)).for_each(|phi| phi.replace_with(phi.ty().undef()));
    dead.into_iter().for_each(Value::erase);
    if !forks.is_empty() {
        function.remove_unreachable_blocks();
    }
    Ok(Change::Flow.when(had_unreachable || !forks.is_empty()).max(Change::Instructions.when(had_dead)))
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unseen,
    /// The walk has gone by, and nothing has needed it so far.
    Passed,
    Live,
}

/// Finds what is live in one walk from the end of the function. Only a loop makes it go back to what it has passed.
struct Liveness<'a> {
    graph: &'a Graph<'a>,
    post_dominators: &'a Tree,
    /// The forks that decide whether each block runs.
    deciders: Lists,
    is_block_live: Vec<bool>,
    states: InstructionMap<State>,
    /// Live instructions whose needs are still to be noted.
    pending: Vec<Value<'a>>,
    /// For each join with a live phi, what its phis take from the ways that need not be told apart.
    defaults: FxHashMap<usize, Vec<Value<'a>>>,
}

impl<'a> Liveness<'a> {
    fn new(graph: &'a Graph, post_dominators: &'a Tree) -> Self {
        let count = graph.blocks.len();
        let mut decided = Lists::default();
        let mut last_deciders = vec![None; count + 1];
        for (fork, ways) in graph.successors.iter().enumerate() {
            let ways = ways.iter().copied().filter(|_| ways.len() > 1);
            decided.push(post_dominators.decided_by(fork, ways, &mut last_deciders));
        }
        Self {
            graph,
            post_dominators,
            deciders: decided.inverse(count + 1),
            is_block_live: vec![false; count],
            states: InstructionMap::default(),
            pending: Vec::new(),
            defaults: FxHashMap::default(),
        }
    }

    /// Last first. Plain jumps are not among them.
    fn find_dead(&mut self) -> Vec<Value<'a>> {
        let mut passed = Vec::new();
        for (number, block) in self.graph.blocks.iter().enumerate().rev() {
            if self.may_not_meet_again(number) {
                self.need_terminator(number);
            }
            for (place, instruction) in block.instructions_backwards().enumerate() {
                let state = self.states.item(instruction);
                if *state == State::Live || instruction.has_side_effects() {
                    *state = State::Live;
                    self.follow(instruction, number);
                } else {
                    *state = State::Passed;
                    passed.extend((place > 0 || instruction.condition().is_some()).then_some(instruction));
                }
            }
        }
        loop {
            while let Some(instruction) = self.pending.pop() {
                self.follow(instruction, self.number(instruction.block()));
            }
            self.need_rounds_of_convergent_loops();
            if self.pending.is_empty() {
                break;
            }
        }
        passed.retain(|&instruction| !self.is_live(instruction));
        passed
    }

    /// A fork that only sends lanes round a loop again still decides which of them meet at a wave operation in it.
    fn need_rounds_of_convergent_loops(&mut self) {
        let graph = self.graph;
        for header in (0..graph.blocks.len()).filter(|&block| graph.is_header(block)) {
            let is_dead = |&fork: &usize| graph.blocks[fork].terminator().is_some_and(|last| !self.is_live(last));
            let forks: Vec<usize> = self.deciders[header].iter().copied().filter(is_dead).collect();
            if !forks.is_empty() && self.has_convergent_call(header) {
                forks.into_iter().for_each(|fork| self.need_terminator(fork));
            }
        }
    }

    fn has_convergent_call(&self, header: usize) -> bool {
        let blocks = self.graph.loop_blocks(header).into_iter().filter(|&block| self.is_block_live[block]);
        let mut live = blocks.flat_map(|block| self.graph.blocks[block].instructions()).filter(|&it| self.is_live(it));
        live.any(|call| call.callee().is_some_and(|callee| callee.has_attribute(Attribute::Convergent)))
    }

    /// Whether the ways out of a block end the function apart, or one leads into an endless loop.
    fn may_not_meet_again(&self, block: usize) -> bool {
        self.post_dominators.parent(block).is_none_or(|join| join == self.graph.blocks.len())
            || self.graph.successors[block].iter().any(|&next| self.post_dominators.parent(next).is_none())
    }

    fn follow(&mut self, instruction: Value<'a>, block: usize) {
        instruction.operands().filter(|operand| operand.is_instruction()).for_each(|operand| self.need(operand));
        if !std::mem::replace(&mut self.is_block_live[block], true) {
            (0..self.deciders[block].len()).for_each(|index| self.need_terminator(self.deciders[block][index]));
        }
        if instruction.is(Opcode::Phi) && !self.defaults.contains_key(&block) {
            let (sources, default) = self.distinct_sources(block);
            sources.into_iter().for_each(|source| self.need_terminator(source));
            self.defaults.insert(block, default);
        }
    }

    fn need(&mut self, instruction: Value<'a>) {
        if std::mem::replace(self.states.item(instruction), State::Live) == State::Passed {
            self.pending.push(instruction);
        }
    }

    fn need_terminator(&mut self, block: usize) {
        self.need(self.graph.blocks[block].terminator().expect("a block ends"));
    }

    fn is_live(&self, instruction: Value) -> bool {
        self.states.get(instruction) == State::Live
    }

    fn number(&self, block: Block) -> usize {
        self.graph.number(block).expect("unreachable blocks are gone")
    }

    /// The predecessors that the phis of a join must tell apart, and what they take from all the others.
    fn distinct_sources(&self, join: usize) -> (Vec<usize>, Vec<Value<'a>>) {
        let sources = &self.graph.predecessors[join];
        if sources.len() < 3 || self.graph.is_header(join) {
            return (sources.to_vec(), Vec::new());
        }
        // A row for each source, in their order, with a value for each phi.
        let phis: Vec<Phi> = self.graph.blocks[join].phis().collect();
        let mut table = vec![*phis[0]; sources.len() * phis.len()];
        for (column, phi) in phis.iter().enumerate() {
            let mut entries = Vec::from_iter(phi.incoming().map(|(value, source)| (self.number(source), value)));
            entries.sort_unstable_by_key(|&(source, _)| source);
            table.chunks_mut(phis.len()).zip(entries).for_each(|(row, (_, value))| row[column] = value);
        }
        let rows = table.chunks(phis.len());
        let mut counts = FxHashMap::<&[Value], u32>::default();
        let running_counts = rows.clone().map(|row| (row, *counts.entry(row).and_modify(|it| *it += 1).or_insert(1)));
        let commonest = running_counts.max_by_key(|&(_, count)| count).map(|(row, _)| row).unwrap_or_default();
        let distinct = sources.iter().zip(rows).filter(|&(_, row)| row != commonest);
        (distinct.map(|(&source, _)| source).collect(), commonest.to_vec())
    }
}
