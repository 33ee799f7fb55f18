//! `merge-accesses`: neighbouring fields of one element of a structured buffer are loaded or stored together.
//!
//! An element is in bounds whole or not at all. That is not so in a byte-address buffer, whose accesses stay apart.

use dxil::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ffi::{Builder, Change, Function, Memory, Opcode, Value};
use crate::ir::vocabulary::{Callee, WIDEST_ACCESS};
use crate::passes::{Result, Scope};

/// Among the operands, after the handle and the index. It is `undef` for other kinds of buffer.
const OFFSET: u32 = 2;
const LOAD_MASK: u32 = 3;
const FIRST_STORED: u32 = 3;
const STORE_MASK: u32 = FIRST_STORED + WIDEST_ACCESS;
const WORD_SIZE: u32 = 4;

/// The operation with its overload, the handle and the index.
type Element<'a> = (Function<'a>, Value<'a>, Value<'a>);

/// An access to the words `start..end` of an element.
#[derive(Clone, Copy)]
struct Span<'a> {
    access: Value<'a>,
    start: u32,
    end: u32,
    /// Its place in the block.
    time: usize,
}

pub fn run(function: Function, _: Scope) -> Result<Change> {
    use Op::*;
    let is_access =
        |callee| matches!(callee, Callee::Operation(BufferLoad | RawBufferLoad | BufferStore | RawBufferStore));
    let mut counts = FxHashMap::<_, u32>::default();
    let mut blocks = Vec::new();
    for call in function.calls_of(is_access).into_iter().filter(|call| first_word(**call).is_some()) {
        let count = counts.entry((call.block(), element_of(*call))).or_default();
        *count += 1;
        blocks.extend((*count == 2).then(|| call.block()));
    }
    blocks.sort_unstable_by_key(|block| block.id());
    blocks.dedup();
    let mut merger = Merger { builder: Builder::new(function.context()), changed: false };
    for block in blocks {
        merger.loads(block.instructions());
        merger.stores(block.instructions());
    }
    Ok(Change::Instructions.when(merger.changed))
}

fn element_of(access: Value<'_>) -> Option<Element<'_>> {
    Some((access.callee()?, access.operand(0), access.operand(1)))
}

fn first_word(access: Value) -> Option<u32> {
    let offset = access.operand(OFFSET).as_int()? as u32;
    offset.is_multiple_of(WORD_SIZE).then_some(offset / WORD_SIZE)
}

fn load_span(load: Value<'_>, time: usize) -> Option<Span<'_>> {
    matches!(load.operation()?, Op::BufferLoad | Op::RawBufferLoad).then_some(())?;
    // A coherent load has an effect, and the status speaks of all that was asked for.
    let start = first_word(load).filter(|_| load.ty().member(0).bits() == 32 && !load.has_side_effects())?;
    let component =
        |user: Value| user.is(Opcode::ExtractValue).then(|| user.indices()[0]).filter(|&index| index < WIDEST_ACCESS);
    let last = load.users().try_fold(0, |last, user| Some(component(user)?.max(last)))?;
    Some(Span { access: load, start, end: start + last + 1, time })
}

fn store_span(store: Value<'_>, time: usize) -> Option<Span<'_>> {
    matches!(store.operation()?, Op::BufferStore | Op::RawBufferStore).then_some(())?;
    let start = first_word(store).filter(|_| store.operand(FIRST_STORED).ty().bits() == 32)?;
    let mask = store.operand(STORE_MASK).as_int().filter(|mask| (mask + 1).is_power_of_two())?;
    Some(Span { access: store, start, end: start + mask.count_ones(), time })
}

struct Merger<'a> {
    builder: Builder<'a>,
    changed: bool,
}

impl<'a> Merger<'a> {
    fn loads(&mut self, block: impl Iterator<Item = Value<'a>>) {
        let mut groups: Vec<SmallVec<[Span; 4]>> = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut writes = 0;
        for (time, instruction) in block.enumerate().filter(|(_, it)| it.is(Opcode::Call)) {
            let Some(span) = load_span(instruction, time) else {
                writes += u32::from(instruction.may_write_memory());
                continue;
            };
            let is_immutable = instruction.callee().is_some_and(|callee| callee.memory() == Memory::None);
            let version = if is_immutable { 0 } else { writes };
            let number = *numbers.entry((element_of(instruction), version)).or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), SmallVec::new);
            groups[number].push(span);
        }
        for mut spans in groups {
            spans.sort_by_key(|span| span.start);
            let mut rest = &spans[..];
            while let Some(first) = rest.first() {
                let (near, far) =
                    rest.split_at(rest.iter().take_while(|it| it.end - first.start <= WIDEST_ACCESS).count());
                if near.len() > 1 {
                    self.merge_loads(near);
                }
                rest = far;
            }
        }
    }

    /// `spans` are in the order of their starts.
    fn merge_loads(&mut self, spans: &[Span<'a>]) {
        let Span { access: lowest, start, .. } = spans[0];
        let earliest = spans.iter().min_by_key(|span| span.time).map_or(lowest, |span| span.access);
        let end = spans.iter().fold(start, |end, span| end.max(span.end));
        self.builder.take_place_of(earliest);
        let merged = self.builder.copy_here(lowest);
        if merged.operation() == Some(Op::RawBufferLoad) {
            merged.set_operand(LOAD_MASK, self.mask(end - start));
        }
        for span in spans {
            for user in Vec::from_iter(span.access.users()) {
                self.builder.take_place_of(user);
                user.replace_with(self.builder.extract_value(merged, span.start - start + user.indices()[0]));
            }
            span.access.erase();
        }
        self.changed = true;
    }

    fn stores(&mut self, block: impl Iterator<Item = Value<'a>>) {
        let mut latest: Option<Span> = None;
        for (time, instruction) in block.enumerate().filter(|(_, it)| it.is(Opcode::Call)) {
            if let Some(span) = store_span(instruction, time) {
                latest = latest.and_then(|earlier| self.merge_stores(earlier, span)).or(Some(span));
            } else if instruction.may_read_memory() || instruction.has_side_effects() {
                latest = None;
            }
        }
    }

    /// Lets the later store do the work of both.
    fn merge_stores(&mut self, earlier: Span<'a>, later: Span<'a>) -> Option<Span<'a>> {
        let [low, high] = if earlier.start < later.start { [earlier, later] } else { [later, earlier] };
        let fits = low.end == high.start && high.end - low.start <= WIDEST_ACCESS;
        if !fits || element_of(earlier.access) != element_of(later.access) {
            return None;
        }
        let stored = |span: Span<'a>| (0..span.end - span.start).map(move |it| span.access.operand(FIRST_STORED + it));
        let values: SmallVec<[Value; 4]> = stored(low).chain(stored(high)).collect();
        let store = later.access;
        // What follows the mask is the alignment of the first word.
        for position in [OFFSET].into_iter().chain(STORE_MASK + 1..store.expect_call().arguments().len() as u32) {
            store.set_operand(position, low.access.operand(position));
        }
        (FIRST_STORED..).zip(values).for_each(|(position, value)| store.set_operand(position, value));
        store.set_operand(STORE_MASK, self.mask(high.end - low.start));
        earlier.access.erase();
        self.changed = true;
        Some(Span { start: low.start, end: high.end, ..later })
    }

    fn mask(&self, count: u32) -> Value<'a> {
        self.builder.context().const_i8((1 << count) - 1)
    }
}
