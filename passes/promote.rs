//! `promote-elements`: moves arrays that have only constant indices to registers (mem2reg), in a very large function.
//!
//! SROA does that elsewhere, but walks all blocks for each element. This puts phis at the iterated dominance frontier
//! of an element's stores, and makes only those that a load needs. As after SROA, an element that nothing has written
//! is `undef`. The arrays are left without accesses.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Contents, Pass, Result, Scope};
use crate::ffi::{Builder, Change, Function, Layout, Opcode, Phi, Type, TypeKind, Value};
use crate::ir::graph::{Graph, Tree};
use crate::ir::lists::Lists;
use crate::ir::storage::{Transfer, accessed, accesses};

pub const ELEMENTS: Pass = Pass::new("promote-elements", run).only_for(Contents::MEMORY).adding_nothing();

/// SROA is quick enough with fewer blocks, and up to this product of blocks and elements.
const FEW_BLOCKS: usize = 256;
const MOST_WORK_FOR_SROA: usize = 1 << 18;

/// One element of an array.
struct Element<'a> {
    ty: Type<'a>,
    /// Its loads, stores and fills, each with its block, in the order of the graph.
    accesses: Vec<(usize, Value<'a>)>,
}

/// The elements of an array that are loaded or stored, by their offsets.
type Elements<'a> = BTreeMap<i64, Element<'a>>;

fn run<'a>(function: Function<'a>, scope: Scope<'a>) -> Result<Change> {
    if function.blocks().nth(FEW_BLOCKS).is_none() {
        return Ok(Change::None);
    }
    let layout = function.layout();
    let graph = scope.graph();
    let mut arrays: Vec<(Value, Elements)> =
        function.allocas().filter_map(|array| Some((array, fixed_elements(array, layout)?))).collect();
    let count: usize = arrays.iter().map(|(_, elements)| elements.len()).sum();
    if count * graph.blocks.len() <= MOST_WORK_FOR_SROA || graph.has_unreachable_blocks {
        return Ok(Change::None);
    }
    let writes = collect_accesses(graph, layout, &mut arrays);
    let flow = Flow::of(graph);
    let builder = Builder::new(function.context());
    builder.position_at_start(function.entry());
    for element in arrays.iter().flat_map(|(_, elements)| elements.values()) {
        Renamer::new(&flow, &builder, element).replace_loads();
    }
    writes.into_iter().for_each(Value::erase);
    Ok(Change::Instructions)
}

/// The offset and length of the bytes that an instruction loads, stores or clears, and their variable.
fn reach<'a>(access: Value<'a>, layout: Layout<'a>) -> Option<(Value<'a>, i64, i64)> {
    let (pointer, length) = match access.opcode()? {
        Opcode::Load | Opcode::Store if !access.is_volatile() && !access.is_atomic() => {
            accessed(access).map(|(pointer, ty)| (pointer, layout.size_of(ty)))?
        }
        Opcode::Call if Transfer::of(access) == Some(Transfer::Fill) && access.operand(1).is_zero() => {
            (access.operand(0), access.operand(2).as_int()?)
        }
        _ => return None,
    };
    let address = pointer.address(layout);
    let length = i32::try_from(length).ok()?;
    address.terms.is_empty().then_some((address.base, address.offset, length.into()))
}

/// `None` unless each access is to whole scalars at a known place.
fn fixed_elements<'a>(array: Value<'a>, layout: Layout<'a>) -> Option<Elements<'a>> {
    let whole = array.allocated_type()?;
    let TypeKind::Array(ty, _) = whole.kind() else { return None };
    if !matches!(ty.kind(), TypeKind::Int(_) | TypeKind::Float(_)) {
        return None;
    }
    let size = layout.size_of(ty) as i64;
    let mut elements = Elements::new();
    for access in accesses(array) {
        let (base, offset, length) = reach(access, layout)?;
        let is_inside = base == array && (0..=layout.size_of(whole) as i64 - length).contains(&offset);
        if !is_inside || offset % size != 0 || length % size != 0 {
            return None;
        }
        if !access.is(Opcode::Call) {
            accessed(access).filter(|&(_, moved)| moved == ty)?;
            elements.entry(offset).or_insert(Element { ty, accesses: Vec::new() });
        }
    }
    Some(elements)
}

/// Gives each element its accesses. Returns those that write.
fn collect_accesses<'a>(
    graph: &Graph<'a>,
    layout: Layout<'a>,
    arrays: &mut [(Value<'a>, Elements<'a>)],
) -> Vec<Value<'a>> {
    let mut arrays: FxHashMap<_, _> = arrays.iter_mut().map(|(array, elements)| (*array, elements)).collect();
    let mut writes = Vec::new();
    for (number, block) in graph.blocks.iter().enumerate() {
        for access in block.instructions() {
            let Some((base, offset, length)) = reach(access, layout) else { continue };
            let Some(elements) = arrays.get_mut(&base) else { continue };
            for (_, element) in elements.range_mut(offset..offset + length) {
                element.accesses.push((number, access));
            }
            writes.extend((!access.is(Opcode::Load)).then_some(access));
        }
    }
    writes
}

struct Flow<'a> {
    graph: &'a Graph<'a>,
    dominators: Tree,
    frontiers: Lists,
}

impl<'a> Flow<'a> {
    fn of(graph: &'a Graph<'a>) -> Self {
        let count = graph.blocks.len();
        let dominators = graph.dominators();
        // Dominance frontiers are control dependence with the edges reversed.
        let mut reaching = Lists::default();
        let mut last_joins = vec![None; count];
        for (join, sources) in graph.predecessors.iter().enumerate() {
            reaching.push(dominators.decided_by(join, sources.iter().copied(), &mut last_joins));
        }
        Self { graph, frontiers: reaching.inverse(count), dominators }
    }

    /// The blocks where values that are set in `sources` may meet others.
    fn iterated_frontier(&self, mut sources: Vec<usize>) -> FxHashSet<usize> {
        let mut joins = FxHashSet::default();
        while let Some(source) = sources.pop() {
            sources.extend(self.frontiers[source].iter().filter(|&&join| joins.insert(join)));
        }
        joins
    }

    /// Cuts the preorder of the dominator tree into stretches whose blocks have the same nearest dominator among the
    /// `marked`. Gives where each starts, and that dominator.
    fn stretches(&self, mut marked: Vec<usize>) -> Vec<(usize, Option<usize>)> {
        let subtree = |block| self.dominators.subtree(block);
        marked.sort_unstable_by_key(|&block| subtree(block).start);
        marked.dedup();
        let mut stretches = vec![(0, None)];
        let mut open: Vec<usize> = Vec::new();
        for next in marked.into_iter().map(Some).chain([None]) {
            let start = next.map_or(usize::MAX, |block| subtree(block).start);
            while let Some(ended) = open.pop_if(|block| subtree(*block).end <= start) {
                stretches.push((subtree(ended).end, open.last().copied()));
            }
            stretches.push((start, next));
            open.extend(next);
        }
        stretches
    }
}

/// Finds what one element holds at each of its loads.
struct Renamer<'r, 'a> {
    flow: &'r Flow<'a>,
    builder: &'r Builder<'a>,
    element: &'r Element<'a>,
    last_writes: FxHashMap<usize, Value<'a>>,
    /// The blocks that may need a phi, with it once it is made.
    joins: FxHashMap<usize, Option<Phi<'a>>>,
    /// Of the blocks that have a write or may need a phi.
    stretches: Vec<(usize, Option<usize>)>,
    empty_phis: Vec<(usize, Phi<'a>)>,
}

impl<'r, 'a> Renamer<'r, 'a> {
    fn new(flow: &'r Flow<'a>, builder: &'r Builder<'a>, element: &'r Element<'a>) -> Self {
        let writes = element.accesses.iter().copied().filter(|(_, access)| !access.is(Opcode::Load));
        let last_writes: FxHashMap<usize, Value> = writes.collect();
        let joins = flow.iterated_frontier(last_writes.keys().copied().collect());
        let stretches = flow.stretches(last_writes.keys().chain(&joins).copied().collect());
        let joins = joins.into_iter().map(|join| (join, None)).collect();
        Self { flow, builder, element, last_writes, joins, stretches, empty_phis: Vec::new() }
    }

    fn replace_loads(mut self) {
        let graph = self.flow.graph;
        for in_block in self.element.accesses.chunk_by(|a, b| a.0 == b.0) {
            let mut last_write = None;
            for &(block, access) in in_block {
                if !access.is(Opcode::Load) {
                    last_write = Some(access);
                    continue;
                }
                let written = last_write.map(|write| self.written_by(write));
                access.replace_with(written.unwrap_or_else(|| self.at_start(block)));
            }
        }
        while let Some((join, phi)) = self.empty_phis.pop() {
            for &source in &graph.predecessors[join] {
                phi.add_incoming(self.at_end(source), graph.blocks[source]);
            }
        }
    }

    fn written_by(&self, write: Value<'a>) -> Value<'a> {
        if write.is(Opcode::Store) { write.operand(0) } else { self.element.ty.zero() }
    }

    fn at_start(&mut self, block: usize) -> Value<'a> {
        let ty = self.element.ty;
        let Some(phi) = self.joins.get_mut(&block) else {
            return self.flow.dominators.parent(block).map_or(ty.undef(), |dominator| self.at_end(dominator));
        };
        **phi.get_or_insert_with(|| {
            let new = self.builder.phi(self.flow.graph.blocks[block], ty);
            self.empty_phis.push((block, new));
            new
        })
    }

    fn at_end(&mut self, block: usize) -> Value<'a> {
        let place = self.flow.dominators.subtree(block).start;
        let (_, nearest) = self.stretches[self.stretches.partition_point(|&(start, _)| start <= place) - 1];
        let Some(nearest) = nearest else { return self.element.ty.undef() };
        match self.last_writes.get(&nearest) {
            Some(&write) => self.written_by(write),
            None => self.at_start(nearest),
        }
    }
}
