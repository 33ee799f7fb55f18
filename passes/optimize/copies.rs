//! Reads a local or static array that is only a copy of part of a constant buffer from that buffer.
//!
//! An element of a local that nothing has written may read as any value, so it does not matter which of the stores
//! have run. A static has first values, and so must be filled before it is read.

use std::collections::BTreeSet;

use dxil::Op;
use hlsl::layout::ROW_SIZE;

use super::overwritten::is_filled_before;
use crate::ffi::{Builder, IntPredicate, Layout, Opcode, TypeKind, Value};
use crate::ir::storage::accesses;
use crate::ir::vocabulary::Marker;
use crate::ir::{Range, RangeId};
use crate::passes::Scope;

/// A constant buffer has 4096 rows of up to 8 scalars.
const MOST_ELEMENTS: u64 = 1 << 15;
/// How many instructions an index is followed through.
const MOST_STEPS: u32 = 8;
/// A read that chooses among columns takes as many instructions as the copy of this many elements.
const PACKED_READ_COST: usize = 4;

/// `variable * scale + offset`
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub variable: Option<Value<'a>>,
    scale: i64,
    offset: i64,
}

impl<'a> Line<'a> {
    fn of(value: Value<'a>) -> Self {
        Self::within(value, MOST_STEPS)
    }

    fn within(value: Value<'a>, steps: u32) -> Self {
        if let Some(offset) = value.as_signed() {
            return Self { variable: None, scale: 0, offset };
        }
        let constant =
            value.opcode().filter(|opcode| opcode.is_binary() && steps > 0).and_then(|_| value.operand(1).as_signed());
        let inner = || Self::within(value.operand(0), steps - 1);
        let line = match (value.opcode(), constant) {
            (Some(Opcode::Add), Some(addend)) => inner().mapped(1, addend),
            (Some(Opcode::Sub), Some(subtrahend)) => inner().mapped(1, subtrahend.wrapping_neg()),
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
    pub fn of_element(pointer: Value<'a>, size: i64, layout: Layout<'a>) -> Option<Self> {
        let address = pointer.address(layout);
        let first = (address.offset % size == 0).then_some(address.offset / size)?;
        match address.terms[..] {
            [] => Some(Self { variable: None, scale: 0, offset: first }),
            [(index, stride)] if stride == size && index.ty().bits() == 32 => Self::of(index).mapped(1, first),
            _ => None,
        }
    }

    /// Each value of the variable that gives an element below `length`, with that element.
    pub fn elements(self, length: usize) -> impl Iterator<Item = (i64, usize)> {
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
    /// Counted in scalars of its size.
    position: i64,
    variable: usize,
}

/// The constant buffer that an array is copied from.
struct Buffer<'a> {
    /// One of the reads of a row.
    read: Value<'a>,
    /// How many of the array's elements a row holds.
    columns: i64,
    starts: &'a [u32],
}

impl Buffer<'_> {
    /// The variable that reflection takes a read for, by the constant part of its position.
    fn variable_at(&self, position: i64) -> usize {
        self.variable_around(position.wrapping_mul(i64::from(ROW_SIZE) / self.columns) as u32)
    }

    /// Variables count from 1.
    fn variable_around(&self, offset: u32) -> usize {
        self.starts.iter().filter(|&&start| start <= offset).count()
    }
}

/// Where the elements that one load may reach lie in the buffer.
enum Reach<'a> {
    Column {
        row: Line<'a>,
        column: u32,
    },
    /// For a copy that was cast to a shorter element, or an index like `i - 1` whose constant part would lead out of
    /// the variable. `position` counts from `first_row`.
    Packed {
        first_row: i64,
        position: Line<'a>,
        columns: BTreeSet<u32>,
    },
}

impl<'a> Reach<'a> {
    /// `None` unless they lie evenly apart in one variable, which reflection would still find to be used.
    /// Gives that variable too.
    fn of(load: Line<'a>, sources: &[Option<Source>], buffer: &Buffer<'a>) -> Option<(Self, usize)> {
        let known = load.elements(sources.len()).filter_map(|(index, element)| Some((index, sources[element]?)));
        let known: Vec<(i64, Source)> = known.collect();
        let (&(start, first), &(end, last)) = (known.first()?, known.last()?);
        let scale = (last.position - first.position) / (end - start).max(1);
        let offset = first.position - start * scale;
        if known.iter().any(|&(index, source)| source != Source { position: index * scale + offset, ..first }) {
            return None;
        }
        let row_of = |at: i64| at.div_euclid(buffer.columns);
        let column_of = |at: i64| at.rem_euclid(buffer.columns);
        let is_credited = |position: i64| buffer.variable_at(position) == first.variable;
        if column_of(scale) == 0 && is_credited(offset) {
            let row = Line { variable: load.variable, scale: row_of(scale), offset: row_of(offset) };
            return Some((Self::Column { row, column: column_of(offset) as u32 }, first.variable));
        }
        let first_row = row_of(first.position.min(last.position));
        let origin = first_row * buffer.columns;
        let position = Line { variable: load.variable, scale, offset: offset - origin };
        let columns: BTreeSet<u32> = known.iter().map(|(_, source)| column_of(source.position) as u32).collect();
        let spans_rows = row_of(first.position) != row_of(last.position);
        let is_sound = columns.iter().all(|&column| is_credited(origin + i64::from(column)));
        (spans_rows && is_sound).then_some((Self::Packed { first_row, position, columns }, first.variable))
    }

    fn chooses_column(&self) -> bool {
        matches!(self, Self::Packed { columns, .. } if columns.len() > 1)
    }

    fn read(&self, builder: &Builder<'a>, buffer: &Buffer<'a>, variable: usize) -> Value<'a> {
        let word = |number: i64| builder.context().const_i32(number as u32);
        let value = |Line { variable, scale, offset }: Line<'a>| {
            variable.map_or(word(offset), |variable| builder.add(builder.mul(variable, word(scale)), word(offset)))
        };
        let read = |row: Value<'a>| {
            let operation = buffer.read.callee().expect("a read is a call");
            let read = builder.call(operation, &[builder.copy(buffer.read.operand(0)), row]);
            read.set_indexed_variable(buffer.starts[..variable].last().copied().unwrap_or(0));
            read
        };
        match *self {
            Self::Column { row, column } => builder.extract_value(read(value(row)), column),
            Self::Packed { first_row, position, ref columns } => {
                let position = value(position);
                let row =
                    read(builder.add(builder.lshr(position, word(buffer.columns.ilog2().into())), word(first_row)));
                let wanted = builder.and(position, word(buffer.columns - 1));
                let chosen = columns.iter().fold(None, |chosen, &column| {
                    let scalar = builder.extract_value(row, column);
                    let is_wanted = || builder.icmp(IntPredicate::Eq, wanted, word(column.into()));
                    Some(chosen.map_or(scalar, |other| builder.select(is_wanted(), scalar, other)))
                });
                chosen.expect("a load reaches some element")
            }
        }
    }
}

/// Says whether the array is now never read.
pub fn read_from_buffer<'a>(array: Value<'a>, layout: Layout<'a>, scope: Scope<'a>) -> bool {
    try_read_from_buffer(array, layout, scope).is_some()
}

fn try_read_from_buffer<'a>(array: Value<'a>, layout: Layout<'a>, scope: Scope<'a>) -> Option<()> {
    let TypeKind::Array(element, length @ ..=MOST_ELEMENTS) = array.allocated_type()?.kind() else { return None };
    let size = layout.size_of(element) as i64;
    let length = length as usize;
    let mut sources = Vec::new();
    let mut loads = Vec::new();
    let mut stores = Vec::new();
    let mut buffer = None;
    for access in accesses(array) {
        if access.is(Opcode::Load) && access.ty() == element {
            loads.push(access);
            continue;
        }
        let stored = access.is(Opcode::Store).then(|| access.operand(0))?;
        let read = Some(stored).filter(|it| it.is(Opcode::ExtractValue) && it.ty() == element)?.operand(0);
        let range = fixed_range(read)?;
        let starts = scope.ranges.get(range).and_then(Range::declaration).map_or(&[][..], |it| &it.variables);
        let buffer = buffer.get_or_insert(Buffer { read, columns: read.ty().member_count() as i64, starts });
        if !read.operand(0).operands().eq(buffer.read.operand(0).operands()) {
            return None;
        }
        let target = Line::of_element(access.operand(1), size, layout)?;
        let position = Line::of(read.operand(1)).mapped(buffer.columns, stored.indices()[0].into())?;
        let variable = match read.indexed_variable() {
            Some(offset) => buffer.variable_around(offset),
            None => buffer.variable_at(position.offset),
        };
        stores.push((access, target));
        sources.resize(length, None);
        for (index, element) in Some(target).filter(|target| target.variable == position.variable)?.elements(length) {
            let source = Source { position: index * position.scale + position.offset, variable };
            if *sources[element].get_or_insert(source) != source {
                return None;
            }
        }
    }
    let buffer = buffer.filter(|_| !loads.is_empty())?;
    if !array.is_instruction() && !is_filled_before(&loads, &stores, length, scope.analyses) {
        return None;
    }
    let reach = |load: &Value<'a>| Reach::of(Line::of_element(load.operand(0), size, layout)?, &sources, &buffer);
    let reaches: Vec<(Reach, usize)> = loads.iter().map(reach).collect::<Option<_>>()?;
    if reaches.iter().filter(|(reach, _)| reach.chooses_column()).count() * PACKED_READ_COST > length {
        return None;
    }
    let scalars = loads
        .iter()
        .zip(reaches)
        .map(|(&load, (reach, variable))| reach.read(&Builder::before(load), &buffer, variable));
    let scalars: Vec<Value> = scalars.collect();
    // Only now, as one load may be the index of another.
    loads.into_iter().zip(scalars).for_each(|(load, scalar)| load.replace_with(scalar));
    Some(())
}

/// The range of a read of a row, if its buffer is known at compile time.
fn fixed_range(read: Value) -> Option<RangeId> {
    let handle = (read.operation() == Some(Op::CBufferLoadLegacy)).then(|| read.operand(0))?;
    let is_fixed = handle.marker() == Some(Marker::Handle) && handle.expect_call().arguments().all(Value::is_constant);
    RangeId::of(handle.operand(0)).filter(|_| is_fixed)
}
