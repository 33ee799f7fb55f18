//! Loads and stores that fit no scalar of their memory, and reach their bytes through the scalars around them.

use super::{Bytes, Cell, Region, View, Words, has_parts, scaled_address};
use crate::ffi::{Builder, Opcode, Type, Value};
use crate::ir::{Failure, Result};

/// The pointer of a load, a store or an atomic, and the type that goes through it.
pub fn accessed(access: Value<'_>) -> Option<(Value<'_>, Type<'_>)> {
    match access.opcode()? {
        Opcode::Load => Some((access.operand(0), access.ty())),
        Opcode::Store => Some((access.operand(1), access.operand(0).ty())),
        Opcode::AtomicRmw | Opcode::CmpXchg => Some((access.operand(0), access.operand(1).ty())),
        _ => None,
    }
}

/// Where the bytes of one access lie.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    region: Region<'a>,
    from: i64,
    to: i64,
}

impl<'a> Access<'a> {
    pub fn new(builder: &Builder<'a>, access: Value<'a>, view: View<'a>) -> Result<Self> {
        let (pointer, ty) = accessed(access)
            .filter(|_| !access.is_atomic())
            .ok_or_else(|| Failure::illegal(access, "an atomic access must be one whole scalar of a legal width"))?;
        let layout = builder.function().layout();
        let view = view.aligned_to(layout, access.alignment());
        let mut region =
            Region { pointer, view, layout, alignment: access.alignment(), is_volatile: access.is_volatile() };
        let mut from = 0;
        if view.is_exact {
            // Start from the scalar that holds the first byte, and from no GEP over another type.
            let cell = view.cell_at(layout, 0);
            let mut address = scaled_address(pointer, layout);
            address.offset += cell.start;
            // One flat index would no longer tell which array each run-time index is for.
            let keeps_indices = cell.start == 0 && !address.terms.is_empty() && has_parts(address.base);
            if address.offset % cell.size == 0 && !keeps_indices {
                region = region.moved_to(
                    builder.element(cell.ty, address.base, builder.distance(&address, cell.size)),
                    cell.start,
                );
                from = -cell.start;
            }
        }
        Ok(Self { region, from, to: from + layout.store_size_of(ty) as i64 })
    }

    pub fn read_words(&self, builder: &Builder<'a>) -> Words<'a> {
        let (mut bytes, Self { from, to, .. }) = (self.read(builder), *self);
        (from..to).step_by(4).map(|start| bytes.word(builder, start, from, to)).collect()
    }

    pub fn read_scalars(&self, builder: &Builder<'a>, ty: Type<'a>, count: i64) -> Vec<Value<'a>> {
        let mut bytes = self.read(builder);
        let size = i64::from(ty.bits() / 8);
        (0..count).map(|index| bytes.scalar(builder, Cell { start: self.from + index * size, size, ty })).collect()
    }

    fn read(&self, builder: &Builder<'a>) -> Bytes<'a> {
        let Self { region, from, to } = *self;
        if region.view.is_exact {
            region.read(builder, from, to)
        } else {
            Bytes::new(
                from,
                (from..to).map(|position| (region.read_byte(builder, builder.context().const_i32(position as u32)), 1)),
            )
        }
    }

    /// Writes scalars of the given sizes, as far as the access goes.
    pub fn write(&self, builder: &Builder<'a>, scalars: impl IntoIterator<Item = (Value<'a>, i64)>) {
        let Self { region, from, to } = *self;
        let mut bytes = Bytes::new(from, scalars);
        if region.view.is_exact {
            return region.write(builder, from, to, &mut bytes);
        }
        for position in from..to {
            let byte = bytes.word(builder, position, position, position + 1);
            region.write_byte(builder, builder.context().const_i32(position as u32), byte);
        }
    }
}
