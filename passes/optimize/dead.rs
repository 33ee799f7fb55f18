//! `remove-dead-code`: removes the instructions, branches and loops that no effect depends on.
//!
//! A loop whose results nothing uses goes too, as it must not keep its resources bound. An endless loop stays.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::flow::forget_edge;
use crate::ffi::{Block, Builder, Change, Function, Opcode, Value};
use crate::passes::graph::{Graph, Tree};
use crate::passes::{Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let graph = Graph::of(function);
    let had_unreachable = function.blocks().count() > graph.blocks.len() && function.remove_unreachable_blocks();
    let later = graph.post_dominators();
    let all: Vec<Value> = graph.blocks.iter().flat_map(|block| block.instructions()).collect();
    let (live, defaults) = find_live(&graph, &later, &all);

    let mut dead: Vec<Value> = all.into_iter().filter(|it| !live.contains(it) && !is_terminator(*it)).collect();
    let (builder, mut forks) = (Builder::new(function.context()), 0);
    for (number, block) in graph.blocks.iter().enumerate() {
        let fork = block.terminator().expect("a block ends");
        if fork.condition().is_some() && !live.contains(&fork) {
            let join = graph.blocks[later.parent(number).expect("the ways of a dead fork meet again")];
            fork.successors().for_each(|next| forget_edge(*block, next));
            for (index, phi) in join.phis().enumerate() {
                let value = defaults.get(&join).and_then(|values| values.get(index)).filter(|_| live.contains(&phi));
                phi.add_incoming(value.copied().unwrap_or(phi.ty().undef()), *block);
            }
            builder.take_place_of(fork);
            builder.br(join);
            fork.erase();
            forks += 1;
        }
    }
    let had_dead = !dead.is_empty();
    // Only a phi can use what comes after it.
    dead.extract_if(.., |it| it.is(Opcode::Phi)).for_each(|phi| phi.replace_with(phi.ty().undef()));
    dead.into_iter().rev().for_each(Value::erase);
    if forks > 0 {
        function.remove_unreachable_blocks();
    }
    Ok(Change::Flow.when(had_unreachable || forks > 0).max(Change::Instructions.when(had_dead)))
}

fn is_terminator(instruction: Value) -> bool {
    instruction.next().is_none()
}

/// What the phis of a join take from each of its predecessors.
fn entries(join: Block) -> FxHashMap<Block, SmallVec<[Value; 4]>> {
    let mut entries = FxHashMap::<Block, SmallVec<_>>::default();
    for (count, phi) in join.phis().enumerate() {
        for (value, source) in phi.incoming() {
            entries.entry(source).or_default().resize(count + 1, value);
        }
    }
    entries
}

/// The predecessors that the phis of a join must tell apart, and what they take from all the others.
fn distinct_sources(graph: &Graph, join: usize) -> (Vec<usize>, Vec<Value>) {
    let sources = &graph.predecessors[join];
    if sources.len() < 3 || graph.is_header(join) {
        return (sources.to_vec(), Vec::new());
    }
    let (entries, mut counts) = (entries(graph.blocks[join]), FxHashMap::<&[Value], u32>::default());
    let values = |source: &usize| &entries[&graph.blocks[*source]][..];
    sources.iter().for_each(|source| *counts.entry(values(source)).or_default() += 1);
    let commonest = sources.iter().map(values).max_by_key(|values| counts[values]).unwrap_or_default();
    (sources.iter().copied().filter(|source| values(source) != commonest).collect(), commonest.to_vec())
}

/// Also gives, for each join with a live phi, what its phis take from the ways that need not be told apart.
fn find_live(graph: &Graph, later: &Tree, all: &[Value]) -> (FxHashSet<Value>, FxHashMap<Block, Vec<Value>>) {
    let count = graph.blocks.len();
    let terminator = |number: usize| graph.blocks[number].terminator().expect("a block ends");
    let mut pending: Vec<Value> = all.iter().copied().filter(|it| it.has_side_effects()).collect();
    // The forks that decide whether each block runs.
    let mut deciders = vec![SmallVec::<[usize; 2]>::new(); count];
    for (block, successors) in graph.successors.iter().enumerate() {
        let join = later.parent(block).unwrap_or(count);
        if join == count || successors.iter().any(|&next| later.parent(next).is_none()) {
            pending.push(terminator(block));
        }
        for &next in successors.iter().filter(|_| successors.len() > 1) {
            later.ancestors(next).take_while(|&it| it != join).for_each(|decided| deciders[decided].push(block));
        }
    }

    let mut live = FxHashSet::with_capacity_and_hasher(all.len(), Default::default());
    let (mut last_block, mut defaults) = (None, FxHashMap::default());
    while let Some(instruction) = pending.pop() {
        if !live.insert(instruction) {
            continue;
        }
        pending.extend(instruction.operands().filter(|operand| operand.is_instruction()));
        let block = instruction.block();
        let number = || graph.number(block).expect("unreachable blocks are gone");
        if last_block.replace(block) != Some(block) {
            pending.extend(std::mem::take(&mut deciders[number()]).into_iter().map(terminator));
        }
        if instruction.is(Opcode::Phi) && !defaults.contains_key(&block) {
            let (sources, default) = distinct_sources(graph, number());
            pending.extend(sources.into_iter().map(terminator));
            defaults.insert(block, default);
        }
    }
    (live, defaults)
}
