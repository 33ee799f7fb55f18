//! Reads a local array that is only a copy of part of a constant buffer from that buffer.
//!
//! An element that nothing has written may read as any value, so it does not matter which of the stores have run.

use dxil::Op;

use crate::ffi::{Builder, Layout, Opcode, TypeKind, Value};
use crate::passes::storage::accesses;
use crate::passes::vocabulary::Marker;

/// A constant buffer has 4096 rows of up to 8 scalars.
const MOST_ELEMENTS: u64 = 1 << 15;
/// How many instructions an index is followed through.
const MOST_STEPS: u32 = 8;

/// `variable * scale + offset`
#[derive(Clone, Copy)]
struct Line {
    variable: Option<Value>,
    scale: i64,
    offset: i64,
}

impl Line {
    fn of(value: Value) -> Self {
        Self::within(value, MOST_STEPS)
    }

    fn within(value: Value, steps: u32) -> Self {
        if let Some(offset) = value.as_signed() {
            return Self { variable: None, scale: 0, offset };
        }
        let constant =
            value.opcode().filter(|opcode| opcode.is_binary() && steps > 0).and_then(|_| value.operand(1).as_signed());
        let inner = || Self::within(value.operand(0), steps - 1);
        let line = match (value.opcode(), constant) {
            (Some(Opcode::Add), Some(addend)) => inner().mapped(1, addend),
            (Some(Opcode::Mul), Some(factor @ 1..)) => inner().mapped(factor, 0),
            (Some(Opcode::Shl), Some(bits @ 0..31)) => inner().mapped(1 << bits, 0),
            _ => None,
        };
        line.unwrap_or(Self { variable: Some(value), scale: 1, offset: 0 })
    }

    /// `None` if the result would not fit a word.
    fn mapped(self, factor: i64, addend: i64) -> Option<Self> {
        let word = |number: Option<i64>| i32::try_from(number?).ok().map(i64::from);
        let offset = word(self.offset.checked_mul(factor)?.checked_add(addend))?;
        Some(Self { scale: word(self.scale.checked_mul(factor))?, offset, ..self })
    }

    /// Which element of an array a pointer leads to.
    fn of_element(pointer: Value, size: i64, layout: Layout) -> Option<Self> {
        let address = pointer.address(layout);
        let first = (address.offset % size == 0).then_some(address.offset / size)?;
        match address.terms[..] {
            [] => Some(Self { variable: None, scale: 0, offset: first }),
            [(index, stride)] if stride == size && index.ty().bits() == 32 => Self::of(index).mapped(1, first),
            _ => None,
        }
    }

    /// Each value of the variable that gives an element below `length`, with that element.
    fn elements(self, length: usize) -> impl Iterator<Item = (i64, usize)> {
        let (first, step) = if self.scale == 0 {
            (self.offset, usize::MAX)
        } else {
            (self.offset.rem_euclid(self.scale), self.scale as usize)
        };
        let elements = (usize::try_from(first).unwrap_or(length)..length).step_by(step);
        elements.map(move |element| ((element as i64 - self.offset) / self.scale.max(1), element))
    }
}

/// A scalar in the buffer.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    row: i64,
    column: u32,
}

/// Says whether the array is now never read.
pub fn read_from_buffer(alloca: Value, layout: Layout) -> bool {
    try_read_from_buffer(alloca, layout).is_some()
}

fn try_read_from_buffer(alloca: Value, layout: Layout) -> Option<()> {
    let TypeKind::Array(element, length @ ..=MOST_ELEMENTS) = alloca.allocated_type()?.kind() else { return None };
    let (size, length) = (layout.size_of(element) as i64, length as usize);
    let (mut sources, mut loads, mut model) = (Vec::new(), Vec::new(), None);
    for access in accesses(alloca) {
        if access.is(Opcode::Load) && access.ty() == element {
            loads.push(access);
            continue;
        }
        let stored = access.is(Opcode::Store).then(|| access.operand(0))?;
        let read = Some(stored).filter(|it| it.is(Opcode::ExtractValue) && it.ty() == element)?.operand(0);
        let first: Value = *model.get_or_insert(read);
        if !is_fixed_buffer_read(read) || !read.operand(0).operands().eq(first.operand(0).operands()) {
            return None;
        }
        let (target, row) = (Line::of_element(access.operand(1), size, layout)?, Line::of(read.operand(1)));
        sources.resize(length, None);
        for (variable, element) in Some(target).filter(|target| target.variable == row.variable)?.elements(length) {
            let source = Source { row: variable * row.scale + row.offset, column: stored.indices()[0] };
            if *sources[element].get_or_insert(source) != source {
                return None;
            }
        }
    }
    let model = model.filter(|_| !loads.is_empty())?;
    let reads = loads.iter().map(|load| source_of(Line::of_element(load.operand(0), size, layout)?, &sources));
    let mut scalars = Vec::new();
    for (&load, (row, column)) in loads.iter().zip(reads.collect::<Option<Vec<_>>>()?) {
        let builder = Builder::before(load);
        let [scale, offset] = [row.scale, row.offset].map(|number| builder.context().const_i32(number as u32));
        let row = row.variable.map_or(offset, |variable| builder.add(builder.mul(variable, scale), offset));
        let read = builder.call(model.callee()?, &[builder.copy(model.operand(0)), row]);
        scalars.push(builder.extract_value(read, column));
    }
    // Only now, as one load may be the index of another.
    loads.into_iter().zip(scalars).for_each(|(load, scalar)| load.replace_with(scalar));
    Some(())
}

fn is_fixed_buffer_read(read: Value) -> bool {
    read.operation() == Some(Op::CBufferLoadLegacy)
        && read.operand(0).marker() == Some(Marker::Handle)
        && read.operand(0).arguments().all(Value::is_constant)
}

/// The row and column that the elements of a load come from, if the rows lie on a line.
fn source_of(load: Line, sources: &[Option<Source>]) -> Option<(Line, u32)> {
    let known: Vec<(i64, Source)> =
        load.elements(sources.len()).filter_map(|(variable, element)| Some((variable, sources[element]?))).collect();
    let (&(start, first), &(end, last)) = (known.first()?, known.last()?);
    let scale = (last.row - first.row) / (end - start).max(1);
    let row = Line { variable: load.variable, scale, offset: first.row - start * scale };
    let is_on_it =
        |&(variable, source): &(i64, Source)| source == Source { row: variable * scale + row.offset, ..first };
    known.iter().all(is_on_it).then_some((row, first.column))
}
