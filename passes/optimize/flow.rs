//! `simplify-flow`: removes the branches that have one way to go, and the blocks that only pass control on.
//!
//! Unlike LLVM's SimplifyCFG it reads nothing but phis and branches, and is linear in a chain of `else if`. Each loop
//! keeps a header of its own and one back edge, so lanes meet again where they did.

use rustc_hash::FxHashMap;

use crate::ffi::{Block, Builder, Change, Function, Opcode, Phi, Value};
use crate::ir::graph::Graph;
use crate::passes::{Result, Scope};

pub fn run(function: Function, scope: Scope) -> Result<Change> {
    if function.blocks().nth(1).is_none() {
        return Ok(Change::None);
    }
    let builder = Builder::new(function.context());
    let settle = || function.blocks().fold(false, |changed, block| settle_branch(&builder, block) | changed);
    let mut changed = settle();
    loop {
        let graph = if changed { &Graph::of(function) } else { scope.graph() };
        changed |= graph.has_unreachable_blocks && function.remove_unreachable_blocks();
        let has_erased = erase_blocks(graph);
        changed |= has_erased;
        if !has_erased || !settle() {
            return Ok(Change::Flow.when(changed));
        }
    }
}

/// Merges blocks and leads edges past empty ones, and says whether any block is gone.
fn erase_blocks(graph: &Graph) -> bool {
    let numbers = 0..graph.blocks.len();
    let merges = |block: usize| {
        matches!(graph.predecessors[block], [only] if graph.successors[only].len() == 1)
            && graph.blocks[block].merge_into_predecessor()
    };
    let mut is_erased: Vec<bool> = numbers.clone().map(merges).collect();
    // From the last join backwards, so that each entry of a phi moves once.
    for join in numbers.rev() {
        if !is_erased[join] {
            absorb_empty_blocks(graph, graph.blocks[join], &mut is_erased);
        }
    }
    is_erased.contains(&true)
}

/// Turns a branch or a switch that always goes one way into a jump.
pub fn settle_branch(builder: &Builder, block: Block) -> bool {
    let Some((fork, condition)) = block.terminator().and_then(|last| Some((last, last.condition()?))) else {
        return false;
    };
    let first = fork.successor(0);
    let target = match condition.as_int() {
        Some(0) if fork.is(Opcode::Br) => fork.successor(1),
        Some(_) if fork.is(Opcode::Switch) => {
            fork.cases().find(|case| case.0 == condition).map_or(first, |case| case.1)
        }
        Some(_) => first,
        None if fork.successors().all(|next| next == first) => first,
        None => return false,
    };
    let mut is_kept = false;
    for next in fork.successors() {
        if next != target || std::mem::replace(&mut is_kept, true) {
            forget_edge(block, next);
        }
    }
    builder.take_place_of(fork);
    builder.br(target).copy_metadata(fork, &["llvm.loop"]);
    fork.erase();
    true
}

/// Takes one edge out of the phis of its target.
pub fn forget_edge(from: Block, to: Block) {
    for phi in to.phis() {
        let index = phi.index_of(from);
        phi.remove_incoming(index);
    }
}

fn only_jumps(block: Block) -> bool {
    block.first_after_phis().is_some_and(|last| last.is(Opcode::Br) && last.condition().is_none())
}

/// Leads the edges into the empty blocks before `join` straight to it.
fn absorb_empty_blocks(graph: &Graph, join: Block, is_erased: &mut [bool]) {
    let number = |block: Block| graph.number(block).expect("unreachable blocks are gone");
    let is_header = |block: Block| graph.is_header(number(block));
    let is_candidate = |block: Block| only_jumps(block) && !is_header(block);
    if !join.predecessors().any(is_candidate) {
        return;
    }
    let mut sources: Vec<Block> = join.predecessors().collect();
    let phis: Vec<Phi> = join.phis().collect();
    if let Some(first) = phis.first() {
        sources = first.incoming().map(|(_, source)| source).collect();
        phis.iter().for_each(|&phi| put_in_order(phi, &sources));
    }
    let mut places: FxHashMap<Block, u32> = sources.iter().copied().zip(0..).collect();
    let mut place = 0;
    while let Some(&empty) = sources.get(place as usize) {
        let fits = |entries: &Vec<Entry>| {
            let agrees = |Entry { source, values }: &Entry| {
                places
                    .get(source)
                    .is_none_or(|&other| phis.iter().map(|phi| phi.operand(other)).eq(values.iter().copied()))
            };
            match &entries[..] {
                [only] if is_header(join) => !places.contains_key(&only.source) && hand_over_hint(empty, only.source),
                _ => !entries.is_empty() && !is_header(join) && entries.iter().all(agrees),
            }
        };
        let Some(entries) = is_candidate(empty).then(|| entries_through(empty, &phis, place)).flatten().filter(fits)
        else {
            place += 1;
            continue;
        };
        for (count, Entry { source, values }) in entries.into_iter().enumerate() {
            if count == 0 {
                phis.iter().zip(values).for_each(|(phi, value)| phi.set_incoming(place, value, source));
                sources[place as usize] = source;
                places.insert(source, place);
            } else {
                phis.iter().zip(values).for_each(|(phi, value)| phi.add_incoming(value, source));
                places.insert(source, sources.len() as u32);
                sources.push(source);
            }
        }
        is_erased[number(empty)] = true;
        empty.replace_with(join);
    }
}

/// Moves `[loop]` from a latch that is about to go to the block before it, unless that has one already.
fn hand_over_hint(latch: Block, earlier: Block) -> bool {
    let [from, to] = [latch, earlier].map(|block| block.terminator().expect("both blocks branch"));
    let is_free = to.loop_hint().is_none();
    if is_free {
        to.copy_metadata(from, &["llvm.loop"]);
    }
    is_free
}

fn put_in_order(phi: Phi, sources: &[Block]) {
    if !phi.incoming().map(|(_, source)| source).eq(sources.iter().copied()) {
        let values: FxHashMap<Block, Value> = phi.incoming().map(|(value, source)| (source, value)).collect();
        (0..).zip(sources).for_each(|(index, source)| phi.set_incoming(index, values[source], *source));
    }
}

/// An edge, with a value for each phi of a join.
struct Entry<'a> {
    source: Block<'a>,
    values: Vec<Value<'a>>,
}

/// What the entries of `phis` at `place`, which come from `empty`, stand for. `None` if its phis have other uses.
fn entries_through<'a>(empty: Block<'a>, phis: &[Phi<'a>], place: u32) -> Option<Vec<Entry<'a>>> {
    let passed: Vec<Value> = phis.iter().map(|phi| phi.operand(place)).collect();
    let is_own = |value: Value| value.is(Opcode::Phi) && value.block() == empty;
    let uses: usize = empty.phis().map(|phi| phi.users().count()).sum();
    if uses != passed.iter().filter(|&&value| is_own(value)).count() {
        return None;
    }
    let sources: Vec<Block> = match empty.phis().next() {
        Some(first) => first.incoming().map(|(_, source)| source).collect(),
        None => empty.predecessors().collect(),
    };
    empty.phis().for_each(|phi| put_in_order(phi, &sources));
    let entry = |(index, &source): (u32, &Block<'a>)| Entry {
        source,
        values: passed.iter().map(|&value| if is_own(value) { value.operand(index) } else { value }).collect(),
    };
    Some((0..).zip(&sources).map(entry).collect())
}
