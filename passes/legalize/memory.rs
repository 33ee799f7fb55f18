//! `legalize-memory`: memcpy, memmove and memset become loads and stores of the memory's own scalars.
//!
//! Needs nothing. Guarantees that no memory intrinsic is left, that no byte outside the range changes, and that no
//! integer type but `i32` appears unless the memory holds it. Short ranges are unrolled and long ones become loops.

use crate::ffi::{Attribute, Builder, Change, Function, IntPredicate, Module, Opcode, Value};
use crate::ir::storage::{Bytes, Region, Transfer, View, accessed, accesses, gcd, known_factor};
use crate::passes::{Failure, Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    if !function.possible_callees().iter().any(|callee| callee.name().starts_with("llvm.mem")) {
        return Ok(Change::None);
    }

    let calls: Vec<Value> = function.instructions().filter(|&call| Transfer::of(call).is_some()).collect();
    calls.iter().try_for_each(|&call| expand(call, most_unrolled(function)))?;
    function.erase_dead_instructions();
    Ok(Change::Flow.when(!calls.is_empty()))
}

pub fn most_unrolled(function: Function) -> usize {
    match [Attribute::MinSize, Attribute::OptSize].map(|size| function.has_attribute(size)) {
        [true, _] => 2,
        [_, true] => 4,
        _ => 16,
    }
}

/// Replaces a memory intrinsic. A range of more than `most_unrolled` scalars that repeat becomes a loop.
pub fn expand(call: Value, most_unrolled: usize) -> Result<()> {
    let builder = &Builder::before(call);
    let module = builder.module();
    let word = builder.context().i32();
    let kind = Transfer::of(call);
    let length = call.operand(2);
    if length.as_int().is_some_and(|length| length > i32::MAX as u64) {
        return Err(Failure::illegal(call, "no memory of a shader is this long"));
    }
    let copies = kind != Some(Transfer::Fill);
    let views = [0, 1].map(|side| (side == 0 || copies).then(|| guess_view(module, call.operand(side))).flatten());
    let region = |side: u32| {
        let pointer = call.operand(side);
        let layout = module.layout();
        let alignment = call.expect_call().argument_alignment(side).unwrap_or(1);
        let like_other = views[1 - side as usize].filter(|view| view.is_exact && view.cell_at(layout, 0).start == 0);
        let view = views[side as usize].or(like_other).unwrap_or(View::uniform(word)).aligned_to(layout, alignment);
        Region { pointer, view, layout, alignment, is_volatile: !call.operand(3).is_zero() }
    };
    let source = if copies { Source::Memory(region(1)) } else { Source::Fill(splat(builder, call.operand(1))) };
    let transfer = Expansion { builder, to: region(0), source, most_unrolled, is_backward: false };
    let factor = known_factor(module, length);
    let length = builder.narrow_index(length);
    let backward = if kind == Some(Transfer::Move) { transfer.must_go_backward(length) } else { None };
    let emit = |is_backward| Expansion { is_backward, ..transfer }.all(length, factor);
    match backward.map(|condition| (condition, condition.as_int())) {
        None | Some((_, Some(0))) => emit(false),
        Some((_, Some(_))) => emit(true),
        Some((condition, None)) => {
            builder.either(condition, |is_backward| {
                emit(is_backward);
                None
            });
        }
    }
    call.erase();
    Ok(())
}

/// Any view gives the right bytes, so where the pointer's origins say nothing, its other uses may.
fn guess_view<'a>(module: &'a Module, pointer: Value<'a>) -> Option<View<'a>> {
    View::candidates(module, pointer).into_iter().flatten().next().or_else(|| {
        let address = pointer.address(module.layout());
        let (_, ty) = accesses(address.base).filter_map(accessed).find(|(_, ty)| !ty.is_pointer())?;
        let size = module.layout().size_of(ty) as i64;
        (size > 1 && address.offset % size == 0).then(|| View::uniform(ty))
    })
}

/// A word that has `byte` four times.
fn splat<'a>(builder: &Builder<'a>, byte: Value<'a>) -> Value<'a> {
    let word = builder.context().i32();
    let is_cut = byte.is(Opcode::Trunc) && byte.operand(0).ty() == word;
    let low = if is_cut { builder.mask(byte.operand(0), 0xff) } else { builder.resize(byte, word, false) };
    builder.times(low, 0x0101_0101)
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Memory(Region<'a>),
    /// A word of four equal bytes.
    Fill(Value<'a>),
}

/// A part of a range whose length is known.
enum Part {
    Straight { from: i64, to: i64 },
    Loop { from: i64, period: i64, count: i64 },
}

#[derive(Clone, Copy)]
struct Expansion<'a> {
    builder: &'a Builder<'a>,
    to: Region<'a>,
    source: Source<'a>,
    most_unrolled: usize,
    /// Whether the last bytes go first.
    is_backward: bool,
}

impl<'a> Expansion<'a> {
    fn regions(&self) -> impl Iterator<Item = Region<'a>> {
        std::iter::once(self.to).chain(if let Source::Memory(from) = self.source { Some(from) } else { None })
    }

    /// The condition under which the target starts inside the source, if it can.
    fn must_go_backward(&self, length: Value<'a>) -> Option<Value<'a>> {
        let Source::Memory(from) = self.source else { return None };
        let is_one_part = |length: u64| matches!(self.parts(0, length as i64)[..], [] | [Part::Straight { .. }]);
        if self.is_exact() && length.as_int().is_some_and(is_one_part) {
            return None;
        }
        let builder = self.builder;
        let [to_address, from_address] = [self.to, from].map(|region| region.pointer.address(region.layout));
        if to_address.base == from_address.base {
            let [to, from] = [to_address, from_address].map(|address| builder.distance(&address, 1));
            return Some(builder.icmp(IntPredicate::Sgt, to, from));
        }
        let are_variables = [to_address, from_address].iter().all(|address| address.base.allocated_type().is_some());
        (!are_variables && self.to.pointer.ty() == from.pointer.ty())
            .then(|| builder.icmp(IntPredicate::Ugt, self.to.pointer, from.pointer))
    }

    fn is_exact(&self) -> bool {
        self.regions().all(|region| region.view.is_exact)
    }

    /// `length` is a multiple of `factor`.
    fn all(&self, length: Value, factor: u64) {
        let builder = self.builder;
        let word = length.ty();
        if !self.is_exact() {
            return self.bytewise(word.zero(), length);
        }
        if let Some(length) = length.as_int() {
            return self.range(0, length as i64);
        }
        let period = self.regions().map(|region| region.layout.size_of(region.view.ty) as i64).fold(1, lcm);
        let count = match period.count_ones() {
            1 => builder.shift_by(Opcode::LShr, length, period.ilog2()),
            _ => builder.binary(Opcode::UDiv, length, word.const_int(period as u64)),
        };
        let rest = || {
            if !factor.is_multiple_of(period as u64) {
                let whole = builder.times(count, period);
                self.bytewise(whole, builder.sub(length, whole));
            }
        };
        if self.is_backward {
            rest();
        }
        self.periods(0, period, count);
        if !self.is_backward {
            rest();
        }
    }

    fn range(&self, from: i64, to: i64) {
        let mut parts = self.parts(from, to);
        if self.is_backward {
            parts.reverse();
        }
        for part in parts {
            match part {
                Part::Straight { from, to } => self.straight(from, to),
                Part::Loop { from, period, count } => {
                    self.periods(from, period, self.builder.context().const_i32(count as u32))
                }
            }
        }
    }

    fn parts(&self, from: i64, to: i64) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut position = from;
        while position < to {
            let cell = self.to.view.cell_at(self.to.layout, position);
            if let Some((period, count)) = (cell.start == position).then(|| self.loop_at(position, to)).flatten() {
                parts.push(Part::Loop { from: position, period, count });
                position += period * count;
                continue;
            }
            let end = cell.end().min(to);
            match parts.last_mut() {
                Some(Part::Straight { to, .. }) => *to = end,
                _ => parts.push(Part::Straight { from: position, to: end }),
            }
            position = end;
        }
        parts
    }

    /// The period and count of the loop that covers the most from `position`, if a loop pays.
    fn loop_at(&self, position: i64, end: i64) -> Option<(i64, i64)> {
        let mut shared = vec![(1, end)];
        for region in self.regions() {
            let arrays = region.view.repetitions_at(region.layout, position);
            let with = |(period, end): (i64, i64)| {
                arrays.iter().map(move |array| (lcm(period, array.period), end.min(array.end)))
            };
            shared = shared.into_iter().flat_map(with).collect();
        }
        let loops =
            shared.into_iter().map(|(period, end)| (period, (end - position) / period)).filter(|&(_, count)| count > 1);
        let (period, count) = loops.max_by_key(|&(period, count)| (period * count, count))?;
        self.to.cells(position, position + period * count).nth(self.most_unrolled).map(|_| (period, count))
    }

    /// All is read before anything is written, so the two sides may overlap.
    fn straight(&self, from: i64, to: i64) {
        let mut bytes = match self.source {
            Source::Memory(region) => region.read(self.builder, from, to),
            Source::Fill(word) => {
                let start = self.to.view.cell_at(self.to.layout, from).start;
                Bytes::new(start, (start..to).step_by(4).map(|_| (word, 4)))
            }
        };
        self.to.write(self.builder, from, to, &mut bytes);
    }

    fn periods(&self, from: i64, period: i64, count: Value<'a>) {
        self.each(count, |index| {
            let advance = |region: Region<'a>| region.advanced(self.builder, index, period, from);
            let source =
                if let Source::Memory(region) = self.source { Source::Memory(advance(region)) } else { self.source };
            Self { to: advance(self.to), source, ..*self }.range(from, from + period);
        });
    }

    fn bytewise(&self, from: Value<'a>, count: Value<'a>) {
        let builder = self.builder;
        self.each(count, |index| {
            let position = builder.sum(from, index);
            let byte = match self.source {
                Source::Memory(region) => region.read_byte(builder, position),
                Source::Fill(word) => builder.mask(word, 0xff),
            };
            self.to.write_byte(builder, position, byte);
        });
    }

    fn each(&self, count: Value<'a>, body: impl FnOnce(Value<'a>)) {
        let builder = self.builder;
        let last = self.is_backward.then(|| builder.sub(count, count.ty().const_int(1)));
        builder.repeat(count, &[], |counter, _| {
            body(last.map_or(counter, |last| builder.sub(last, counter)));
            Vec::new()
        });
    }
}

fn lcm(a: i64, b: i64) -> i64 {
    (a / gcd(a as u64, b as u64) as i64).saturating_mul(b)
}
