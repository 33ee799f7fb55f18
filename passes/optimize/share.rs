//! `share-values`: global value numbering (GVN) with hoisting. It folds as `fold-operations` does, and computes each
//! value once.
//!
//! An instruction is replaced by an equal one that dominates it. One that does not dominate it is hoisted, if every
//! path from there would have computed it, so nothing is speculated. Values that are only equal by a condition
//! are never exchanged, which would undo waterfall loops. Needs reducible flow.

use std::cell::OnceCell;
use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use dxil::Op;
use rustc_hash::{FxHashMap, FxHasher};

use super::flatten;
use super::fold::Folder;
use super::loads::Loads;
use crate::ffi::{Attribute, Change, Function, Memory, Opcode, Value};
use crate::ir::graph::{Graph, Loops, Tree};
use crate::ir::storage::Transfer;
use crate::ir::vocabulary::{Callee, Marker};
use crate::passes::{Result, Scope};

/// How many dominators a value may move up.
const MOST_STEPS: usize = 32;
/// How far an index is followed to show that it is uniform.
const UNIFORM_DEPTH: u32 = 7;
/// What one block may take on of work that not every path from it has, in the units of `flatten`.
const MOST_SPECULATED: u32 = 12;

pub fn run(function: Function, scope: Scope) -> Result<Change> {
    share(function, scope, 0)
}

/// `hoist-values`: the same, but a little arithmetic that two arms have may also move to before both.
pub fn run_speculating(function: Function, scope: Scope) -> Result<Change> {
    share(function, scope, MOST_SPECULATED)
}

fn share(function: Function, scope: Scope, budget: u32) -> Result<Change> {
    let graph = scope.graph();
    let flow = Flow { graph, dominators: graph.dominators(), post_dominators: OnceCell::new(), loops: OnceCell::new() };
    let mut sharer = Sharer {
        flow: &flow,
        folder: Folder::new(function, graph),
        known: FxHashMap::default(),
        callees: FxHashMap::default(),
        loads: Loads::new(function.layout()),
        versions: vec![0; graph.blocks.len()],
        last_version: 0,
        budgets: vec![budget; graph.blocks.len()],
        changed: false,
    };
    flow.dominators.preorder().into_iter().for_each(|block| sharer.block(block));
    Ok(sharer.folder.finish().max(Change::Instructions.when(sharer.changed)))
}

/// The flow as the pass found it. Folding only takes edges away, so what dominates in this still does.
struct Flow<'a> {
    graph: &'a Graph<'a>,
    dominators: Tree,
    post_dominators: OnceCell<Tree>,
    loops: OnceCell<Loops>,
}

impl Flow<'_> {
    fn stays_inside(&self, from: usize, to: usize) -> bool {
        self.loops.get_or_init(|| self.graph.loops()).stays_inside(from, to)
    }

    /// The block that an instruction in `first` can move to so as to serve `second`, which `first` does not dominate.
    fn common_place(&self, instruction: Value, first: usize, second: usize, budgets: &mut [u32]) -> Option<usize> {
        let fork =
            self.dominators.ancestors(second).take(MOST_STEPS).find(|&it| self.dominators.dominates(it, first))?;
        let post_dominators = self.post_dominators.get_or_init(|| self.graph.forward_post_dominators());
        let follows = |block: usize, start: usize| start >= fork && post_dominators.dominates(block, start);
        let is_on_each_way =
            || self.graph.successors[fork].iter().all(|&way| follows(first, way) || follows(second, way));
        // An index may be uniform in each arm, and not before them.
        let needs_its_arm = || {
            instruction.marker() == Some(Marker::Handle)
                && instruction.operand(2).is_zero()
                && !is_uniform(instruction, UNIFORM_DEPTH)
        };
        let is_ready = |operand: Value| {
            !operand.is_instruction()
                || self.graph.number(operand.block()).is_some_and(|it| self.dominators.dominates(it, fork))
        };
        if !instruction.operands().all(is_ready) {
            return None;
        }
        // Anticipated: every path from the fork computes the value anyway.
        if follows(second, fork) || is_on_each_way() && !needs_its_arm() {
            return Some(fork);
        }
        let cost = (budgets[fork] > 0).then(|| flatten::cost(instruction))??;
        let stays_as_rare = self.stays_inside(fork, first) && self.stays_inside(fork, second);
        budgets[fork] = budgets[fork].checked_sub(cost).filter(|_| stays_as_rare)?;
        Some(fork)
    }
}

/// Whether a value is computed from constant buffers alone.
fn is_uniform(value: Value, depth: u32) -> bool {
    use Op::*;
    let computes = |opcode: Opcode| match opcode {
        Opcode::Call => {
            value.marker() == Some(Marker::Handle)
                || matches!(value.operation(), Some(CBufferLoadLegacy | IMax | IMin | UMax | UMin))
        }
        _ => opcode.is_binary() || opcode.is_cast() || opcode == Opcode::ExtractValue,
    };
    if value.is_constant() {
        return true;
    }
    depth > 0 && value.opcode().is_some_and(computes) && value.operands().all(|it| is_uniform(it, depth - 1))
}

/// What the calls of one function have in common.
#[derive(Clone, Copy)]
struct Behaviour {
    memory: Memory,
    is_convergent: bool,
    /// Whether the first two operands can change places.
    commutes: bool,
}

impl Behaviour {
    fn of(callee: Function) -> Self {
        use Op::*;
        let commutes = matches!(
            Callee::of(callee),
            Some(Callee::Operation(FMax | FMin | IMax | IMin | UMax | UMin | FMad | IMad | UMad))
        );
        Self { memory: callee.memory(), is_convergent: callee.has_attribute(Attribute::Convergent), commutes }
    }
}

/// An instruction as the value that it computes.
struct Key<'a> {
    instruction: Value<'a>,
    hash: u64,
    commutes: bool,
    /// The version of the resources that it reads.
    version: u32,
}

impl<'a> Key<'a> {
    fn new(instruction: Value<'a>, opcode: Opcode, commutes: bool, version: u32) -> Self {
        let mut hasher = FxHasher::default();
        let mut operands = instruction.operands();
        (opcode, version).hash(&mut hasher);
        if commutes {
            let hash_of = |operand: Value| std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, operand);
            operands.by_ref().take(2).map(hash_of).fold(0, u64::wrapping_add).hash(&mut hasher);
        }
        operands.for_each(|operand| operand.hash(&mut hasher));
        match opcode {
            Opcode::ExtractValue => instruction.indices().hash(&mut hasher),
            Opcode::Phi => instruction.block().hash(&mut hasher),
            _ => {}
        }
        Self { instruction, hash: hasher.finish(), commutes, version }
    }
}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl Eq for Key<'_> {}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        let a = self.instruction;
        let b = other.instruction;
        let are_swapped = || {
            (a.operand(0), a.operand(1)) == (b.operand(1), b.operand(0))
                && a.operands().skip(2).eq(b.operands().skip(2))
        };
        if self.hash != other.hash || self.version != other.version || !a.is_same_operation(b) {
            return false;
        }
        match (a.as_phi(), b.as_phi()) {
            (Some(a), Some(b)) => a.block() == b.block() && a.incoming().eq(b.incoming()),
            _ => a.operands().eq(b.operands()) || self.commutes && are_swapped(),
        }
    }
}

struct Sharer<'a> {
    flow: &'a Flow<'a>,
    folder: Folder<'a>,
    /// The latest instruction for each value, and its block. One that does not dominate a block of the walk dominates
    /// no later one.
    known: FxHashMap<Key<'a>, (Value<'a>, usize)>,
    callees: FxHashMap<Function<'a>, Behaviour>,
    loads: Loads<'a>,
    /// For each block, the latest write to resources on any way to its end, or to where the walk is in it.
    versions: Vec<u32>,
    last_version: u32,
    /// How much more each block may speculate.
    budgets: Vec<u32>,
    changed: bool,
}

impl<'a> Sharer<'a> {
    fn block(&mut self, block: usize) {
        let graph = self.flow.graph;
        if !self.folder.enter(block) {
            return;
        }
        self.versions[block] = graph.predecessors[block].iter().map(|&it| self.versions[it]).max().unwrap_or(0);
        if graph.is_header(block) {
            for instruction in graph.loop_blocks(block).into_iter().flat_map(|it| graph.blocks[it].instructions()) {
                self.note_writes(instruction, block);
            }
        }
        graph.blocks[block].instructions().for_each(|instruction| self.instruction(instruction, block));
        self.folder.leave(block);
    }

    fn behaviour(&mut self, call: Value<'a>) -> Behaviour {
        let unknown = Behaviour { memory: Memory::Any, is_convergent: true, commutes: false };
        call.callee().map_or(unknown, |callee| *self.callees.entry(callee).or_insert_with(|| Behaviour::of(callee)))
    }

    fn note_writes(&mut self, instruction: Value<'a>, block: usize) {
        let memory = match instruction.opcode() {
            Some(Opcode::Store) if !instruction.is_atomic() => return self.loads.forget(instruction.operand(1)),
            Some(Opcode::Call) => self.behaviour(instruction).memory,
            Some(Opcode::Load) if !instruction.is_atomic() => return,
            Some(Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::Fence) | None => {
                Memory::Any
            }
            _ => return,
        };
        match memory {
            Memory::None | Memory::ReadHidden | Memory::Read => return,
            Memory::Hidden => {}
            _ if Transfer::of(instruction).is_some() => return self.loads.forget(instruction.operand(0)),
            Memory::ArgumentsAndHidden | Memory::Any => self.loads.forget_all(),
        }
        self.last_version += 1;
        self.versions[block] = self.last_version;
    }

    fn instruction(&mut self, instruction: Value<'a>, block: usize) {
        use Opcode::*;
        let Some(opcode) = instruction.opcode() else { return self.note_writes(instruction, block) };
        let (commutes, is_convergent, version) = match opcode {
            Alloca | Br | Switch | Ret | Unreachable => return,
            Load | Store if !instruction.is_volatile() && !instruction.is_atomic() => {
                return self.access(instruction, block);
            }
            Load | Store | AtomicRmw | CmpXchg | Fence => return self.note_writes(instruction, block),
            Call => match self.behaviour(instruction) {
                Behaviour { memory: Memory::None, commutes, is_convergent } => (commutes, is_convergent, None),
                Behaviour { memory: Memory::ReadHidden, is_convergent: false, .. } => {
                    (false, false, Some(self.versions[block]))
                }
                _ if self.folder.fold(instruction) => return,
                _ => return self.note_writes(instruction, block),
            },
            _ => (matches!(opcode, Add | FAdd | Mul | FMul | And | Or | Xor), false, None),
        };
        let flow = self.flow;
        let mut entry = match self.known.entry(Key::new(instruction, opcode, commutes, version.unwrap_or(0))) {
            Entry::Vacant(_) if self.folder.fold(instruction) => return,
            Entry::Vacant(entry) => {
                entry.insert((instruction, block));
                return;
            }
            Entry::Occupied(entry) => entry,
        };
        let (equal, home) = *entry.get();
        // `a[i + 3]` and `b[i - 1]` may be one row, and reflection must find both variables.
        if opcode == Call && equal.indexed_variable() != instruction.indexed_variable() {
            entry.insert((instruction, block));
            return;
        }
        if !flow.dominators.dominates(home, block) {
            let sees_the_same = |&fork: &usize| version.is_none_or(|version| version == self.versions[fork]);
            let Some(fork) = flow.common_place(equal, home, block, &mut self.budgets).filter(sees_the_same) else {
                entry.insert((instruction, block));
                return;
            };
            equal.move_before(flow.graph.blocks[fork].terminator().expect("a fork branches"));
            entry.insert((equal, fork));
        } else if is_convergent && !flow.stays_inside(home, block) {
            // The lanes of a quad may have left the loop at different times.
            entry.insert((instruction, block));
            return;
        }
        // What LLVM has found about one of them may hold only where that one was.
        equal.drop_poison_flags();
        if !instruction.is_fast() {
            equal.set_fast(false);
        }
        instruction.replace_with(equal);
        self.changed = true;
    }

    fn access(&mut self, access: Value<'a>, block: usize) {
        if access.is(Opcode::Store) {
            self.loads.store(access, block);
        } else if !self.folder.fold(access)
            && let Some(known) = self.loads.load(access, block, &self.flow.dominators)
        {
            access.replace_with(known);
            self.changed = true;
        }
    }
}
