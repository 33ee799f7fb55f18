//! Where values lie in buffers. These are DXC's rules, quirks included, since hosts write to its offsets.
//!
//! Sizes saturate at `u32::MAX`, so an oversized type is seen as too big rather than as small.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::hir::{BufferId, Program};
use crate::types::{Orientation, Scalar, Type, TypeId, Types};

/// The bytes in a row of a constant buffer.
pub const ROW_SIZE: u32 = 16;

/// The rules by which data lies in one kind of buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Constant and texture buffers: no vector crosses a row, and aggregates start one.
    Rows,
    /// Structured and raw buffers, payloads, node records and `sizeof`: each scalar at its own alignment.
    Natural,
}

/// The compiler's options, as far as they move anything in a constant buffer.
#[derive(Clone, Copy, Debug, Default)]
pub struct LayoutOptions {
    /// `-Zpr`
    pub row_major: bool,
    /// `-enable-16bit-types`
    pub native_16_bit: bool,
}

/// The layout of a struct's fields or of a buffer's members.
#[derive(Debug, PartialEq, Eq)]
pub struct Record {
    /// In bytes, one for each field.
    pub offsets: Vec<u32>,
    /// With [`Packing::Rows`] this ends at the last byte in use, not at a whole row.
    pub size: u32,
    /// In bytes.
    pub alignment: u32,
}

/// The bytes that a scalar takes in any buffer.
pub fn scalar_size(scalar: Scalar) -> u32 {
    if scalar.is_min_precision() { 4 } else { scalar.bits() / 8 }
}

/// As [`scalar_size`], also while a program is checked, when minimum precision has not been promoted yet.
pub(crate) fn stored_size(types: &Types, scalar: Scalar) -> u32 {
    scalar_size(if types.layout_options.native_16_bit { scalar.promoted() } else { scalar })
}

/// The distances in bytes from a matrix's component to the ones in the next row and in the next column.
pub fn matrix_strides(scalar: Scalar, rows: u32, columns: u32, orientation: Orientation, packing: Packing) -> [u32; 2] {
    let component = scalar_size(scalar);
    let (_, length) = stored_shape(rows, columns, orientation);
    let vector = match packing {
        Packing::Rows => align(component * length, ROW_SIZE),
        Packing::Natural => component * length,
    };
    match orientation {
        Orientation::RowMajor => [vector, component],
        Orientation::ColumnMajor => [component, vector],
    }
}

/// How many vectors a matrix is stored as, and their length.
fn stored_shape(rows: u32, columns: u32, orientation: Orientation) -> (u32, u32) {
    match orientation {
        Orientation::RowMajor => (rows, columns),
        Orientation::ColumnMajor => (columns, rows),
    }
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// The first offset from `offset` on where `size` bytes fit without crossing a row.
fn place_in_row(offset: u32, size: u32, alignment: u32, starts_row: bool) -> u32 {
    let crosses = (offset % ROW_SIZE).saturating_add(size) > ROW_SIZE;
    align(offset, if starts_row || crosses { ROW_SIZE } else { alignment })
}

fn starts_row(ty: Type) -> bool {
    match ty {
        Type::Array(..) | Type::Struct(_) | Type::Object(_) => true,
        Type::Matrix { rows, columns, orientation, .. } => stored_shape(rows, columns, orientation).0 > 1,
        _ => false,
    }
}

/// In a constant buffer, DXC leaves room for one element of a structured buffer, and for no other object.
pub(crate) fn element_in_rows(types: &Types, ty: TypeId) -> Option<TypeId> {
    match types.get(types.without_arrays(ty)) {
        Type::Object(object) if object.kind.is_structured() => object.element,
        _ => None,
    }
}

/// DXC decides whether a struct's matrix starts a row without looking at its `row_major` or `column_major`.
fn as_if_unqualified(ty: Type, options: LayoutOptions) -> Type {
    let orientation = if options.row_major { Orientation::RowMajor } else { Orientation::ColumnMajor };
    match ty {
        Type::Matrix { scalar, rows, columns, .. } => Type::Matrix { scalar, rows, columns, orientation },
        other => other,
    }
}

/// DXC takes a matrix of bools for one of narrow values too.
fn has_min_precision(types: &Types, ty: TypeId) -> bool {
    match types.get(ty) {
        Type::Matrix { scalar: Scalar::Bool, .. } => !types.layout_options.native_16_bit,
        _ => types.numeric(ty).is_some_and(|(scalar, _)| scalar.is_min_precision()),
    }
}

/// Computes layouts, and remembers those of structs and buffers. Most objects take no room.
#[derive(Debug, Default)]
pub struct Layouts {
    structs: RefCell<FxHashMap<(TypeId, Packing), Rc<Record>>>,
    buffers: RefCell<FxHashMap<BufferId, Rc<Record>>>,
}

impl Layouts {
    /// In bytes. With [`Packing::Rows`] it ends at the last byte in use.
    pub fn size(&self, types: &Types, ty: TypeId, packing: Packing) -> u32 {
        match (types.get(ty), packing) {
            (Type::Struct(_), _) => self.fields(types, ty, packing).size,
            (Type::Object(_), Packing::Rows) => {
                element_in_rows(types, ty).map_or(0, |element| self.size(types, element, packing))
            }
            (Type::Array(element, Some(length @ 1..)), _) => {
                let last = self.size(types, element, packing);
                stride_of(last, packing).saturating_mul(length - 1).saturating_add(last)
            }
            (Type::Matrix { scalar, rows, columns, orientation }, Packing::Rows) => {
                let (count, length) = stored_shape(rows, columns, orientation);
                // DXC reserves four bytes for each 16-bit component, although it packs them into two.
                let vector = scalar_size(scalar).max(4) * length;
                align(vector, ROW_SIZE) * (count - 1) + vector
            }
            _ => types.numeric(ty).map_or(0, |(scalar, count)| stored_size(types, scalar) * count),
        }
    }

    /// The distance between the elements of an array of `element`.
    pub fn stride(&self, types: &Types, element: TypeId, packing: Packing) -> u32 {
        stride_of(self.size(types, element, packing), packing)
    }

    /// The alignment of a type under [`Packing::Natural`].
    pub fn alignment(&self, types: &Types, ty: TypeId) -> u32 {
        let ty = types.without_arrays(ty);
        match types.get(ty) {
            Type::Struct(_) => self.fields(types, ty, Packing::Natural).alignment,
            _ => types.numeric(ty).map_or(1, |(scalar, _)| stored_size(types, scalar)),
        }
    }

    /// The layout of a struct type.
    pub fn fields(&self, types: &Types, ty: TypeId, packing: Packing) -> Rc<Record> {
        if let Some(known) = self.structs.borrow().get(&(ty, packing)) {
            return Rc::clone(known);
        }
        let record = Rc::new(match packing {
            Packing::Rows => self.fields_in_rows(types, ty),
            Packing::Natural => self.natural_fields(types, ty),
        });
        self.structs.borrow_mut().insert((ty, packing), Rc::clone(&record));
        record
    }

    /// The layout of a `cbuffer`, a `tbuffer` or `$Globals`, in the order of its members.
    pub fn members(&self, program: &Program, buffer: BufferId) -> Rc<Record> {
        if let Some(known) = self.buffers.borrow().get(&buffer) {
            return Rc::clone(known);
        }
        let members = program[buffer].members.iter().map(|&id| {
            // In `$Globals`, DXC takes any register for a row, even one that binds a resource in a struct.
            let slot =
                program[id].registers.last().and_then(|register| register.slot).filter(|_| buffer == BufferId(0));
            (program[id].ty, slot.map(|(_, row)| row.saturating_mul(ROW_SIZE)).or(program[id].pack_offset))
        });
        let record = Rc::new(self.pack_members(&program.types, members));
        self.buffers.borrow_mut().insert(buffer, Rc::clone(&record));
        record
    }

    fn natural_fields(&self, types: &Types, ty: TypeId) -> Record {
        let mut record = Record { offsets: Vec::new(), size: 0, alignment: 1 };
        for field in types.fields(ty) {
            let alignment = self.alignment(types, field.ty);
            let offset = align(record.size, alignment);
            record.offsets.push(offset);
            record.size = offset.saturating_add(self.size(types, field.ty, Packing::Natural));
            record.alignment = record.alignment.max(alignment);
        }
        record.size = align(record.size, record.alignment);
        record
    }

    fn fields_in_rows(&self, types: &Types, ty: TypeId) -> Record {
        let mut record = Record { offsets: Vec::new(), size: 0, alignment: ROW_SIZE };
        for field in types.fields(ty) {
            let size = self.size(types, field.ty, Packing::Rows);
            let offset = match types.get(field.ty) {
                Type::Object(_) => record.size,
                _ if field.is_base && size == 0 => record.size,
                kind => {
                    // DXC aligns these to a word even where they take two bytes.
                    let least = if matches!(kind, Type::Enum(_)) || field.is_promoted { 4 } else { 1 };
                    let alignment = self.alignment(types, field.ty).max(least);
                    let extent = self.size(types, field.ty, Packing::Natural);
                    place_in_row(
                        record.size,
                        extent,
                        alignment,
                        starts_row(as_if_unqualified(kind, types.layout_options)),
                    )
                }
            };
            record.offsets.push(offset);
            record.size = offset.saturating_add(size);
        }
        record
    }

    /// Members with no offset of their own follow all that have one.
    fn pack_members(&self, types: &Types, members: impl Iterator<Item = (TypeId, Option<u32>)> + Clone) -> Record {
        let size_of = |ty| self.size(types, ty, Packing::Rows);
        let fixed_ends = members.clone().filter_map(|(ty, offset)| Some(offset?.saturating_add(size_of(ty))));
        let mut end = fixed_ends.max().unwrap_or(0);
        let mut row_is_min_precision = false;
        let mut place = |ty| {
            let size = size_of(ty);
            if size == 0 {
                return end;
            }
            let kind = types.get(ty);
            let mut new_row = starts_row(kind);
            if !matches!(kind, Type::Array(..)) {
                // A row holds minimum-precision members or others, never both.
                let is_min_precision = has_min_precision(types, ty);
                new_row |= is_min_precision != std::mem::replace(&mut row_is_min_precision, is_min_precision);
            }
            let offset = place_in_row(end, size, self.alignment(types, ty), new_row);
            end = offset.saturating_add(size);
            offset
        };
        let offsets = members.map(|(ty, offset)| offset.unwrap_or_else(|| place(ty))).collect();
        Record { offsets, size: end, alignment: ROW_SIZE }
    }
}

fn stride_of(size: u32, packing: Packing) -> u32 {
    if packing == Packing::Rows { align(size, ROW_SIZE) } else { size }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack(members: &[(Type, Option<u32>)], types: &mut Types) -> (Vec<u32>, u32) {
        let members: Vec<_> = members.iter().map(|&(ty, offset)| (types.intern(ty), offset)).collect();
        let record = Layouts::default().pack_members(types, members.into_iter());
        (record.offsets, record.size)
    }

    #[test]
    fn vectors_stay_within_rows_and_arrays_start_them() {
        let mut types = Types::default();
        let float = Type::Scalar(Scalar::F32);
        let array = Type::Array(types.intern(float), Some(3));
        let members =
            [Type::Vector(Scalar::F32, 2), Type::Vector(Scalar::F32, 3), array, float, Type::Scalar(Scalar::F64)];
        assert_eq!(pack(&members.map(|ty| (ty, None)), &mut types), (vec![0, 16, 32, 68, 72], 80));
    }

    #[test]
    fn free_members_follow_fixed_ones_and_precisions_do_not_share_rows() {
        let float = Type::Scalar(Scalar::F32);
        let short = Type::Scalar(Scalar::Min16Float);
        let members = [(float, None), (float, Some(36)), (short, None), (short, None), (float, None)];
        assert_eq!(pack(&members, &mut Types::default()), (vec![40, 36, 48, 52, 64], 68));
    }

    #[test]
    fn matrices_follow_their_orientation() {
        use Orientation::{ColumnMajor, RowMajor};
        assert_eq!(matrix_strides(Scalar::F32, 2, 3, ColumnMajor, Packing::Rows), [4, 16]);
        assert_eq!(matrix_strides(Scalar::F64, 2, 3, RowMajor, Packing::Rows), [32, 8]);
        assert_eq!(matrix_strides(Scalar::F16, 2, 3, RowMajor, Packing::Natural), [6, 2]);
    }
}
