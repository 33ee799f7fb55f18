//! Gives each element of a signature its registers, exactly where DXC puts it: shaders from the two
//! compilers must be able to share a pipeline.

use std::cmp::Reverse;
use std::ops::Range;

use super::{DISTANCE_ROWS, Interpretation, ROWS, SignaturePoint};
use crate::program::{Interpolation, SignatureElement, Slot};

/// How elements are given their registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    /// In order of declaration, so that dropping the last elements does not move the others.
    #[default]
    PrefixStable,
    /// As tightly as possible; both stages must declare the same elements.
    Optimized,
}

/// Sets `start` on the elements that take registers. The error is the position of one that does not fit.
pub fn pack(
    elements: &mut [SignatureElement],
    point: SignaturePoint,
    packing: Packing,
    native_16bit: bool,
) -> Result<(), usize> {
    let items: Vec<_> = (elements.iter().enumerate())
        .filter_map(|(index, element)| Some((index, Item::new(element, point, native_16bit)?)))
        .collect();
    let mut next_row = 0;
    match point {
        SignaturePoint::VertexIn => {
            for &(index, item) in &items {
                elements[index].start = (next_row + item.rows <= ROWS).then_some(Slot { row: next_row, column: 0 });
                next_row += item.rows;
            }
        }
        SignaturePoint::PixelOut => {
            for &(index, _) in &items {
                elements[index].start = Some(Slot { row: elements[index].indices[0], column: 0 });
            }
        }
        _ => {
            for stream in 0..=elements.iter().map(|element| element.stream).max().unwrap_or(0) {
                let items = items.iter().copied().filter(|(index, _)| elements[*index].stream == stream).collect();
                let slots = match packing {
                    Packing::PrefixStable => pack_in_order(items),
                    Packing::Optimized => pack_tightly(items),
                };
                for (index, slot) in slots {
                    elements[index].start = slot;
                }
            }
        }
    }
    items.iter().find(|(index, _)| elements[*index].start.is_none()).map_or(Ok(()), |(index, _)| Err(*index))
}

/// What packing needs to know of an element.
#[derive(Clone, Copy)]
struct Item {
    interpretation: Interpretation,
    interpolation: Interpolation,
    bits: u32,
    rows: u32,
    columns: u8,
}

impl Item {
    fn new(element: &SignatureElement, point: SignaturePoint, native_16bit: bool) -> Option<Self> {
        Some(Self {
            interpretation: element.kind.interpretation(point).filter(|it| it.takes_register())?,
            interpolation: element.interpolation,
            bits: if native_16bit { element.component.bits() } else { 32 },
            rows: element.rows(),
            columns: element.columns,
        })
    }

    /// Within a register, ranks may not fall from left to right.
    fn rank(self) -> u8 {
        match self.interpretation {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    /// Whether the item continues above and below its row number `row`, as two bits.
    fn indexing(self, row: u32) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }

    fn forbids_indexing(self) -> bool {
        matches!(self.interpretation, Interpretation::SystemValue | Interpretation::Generated)
    }

    /// Arrays of tessellation factors stay in the last column, which leaves room for other arrays.
    fn first_column(self) -> u8 {
        if self.interpretation == Interpretation::TessFactor && self.rows > 1 { 3 } else { 0 }
    }
}

#[derive(Clone, Copy, Default)]
struct Register {
    /// The rank of the item in each component.
    ranks: [Option<u8>; 4],
    interpolation: Interpolation,
    bits: Option<u32>,
    /// The union of [`Item::indexing`] of the items here.
    indexing: u8,
    /// Whether an item here forbids `indexing` to grow.
    indexing_is_fixed: bool,
}

impl Register {
    fn conflict(&self, item: Item, row: u32, column: u8) -> Option<Conflict> {
        let indexing = item.indexing(row);
        let rank = item.rank();
        let taken = usize::from(column)..usize::from(column + item.columns);
        let puts_system_value_in_array = self.indexing != 0 && item.forbids_indexing();
        let extends_fixed_array = self.indexing_is_fixed && indexing & !self.indexing != 0;
        // An array that shares registers with tessellation factors must not reach beyond them.
        let leaves_array_outside = item.interpretation == Interpretation::TessFactor && self.indexing & !indexing != 0;
        let indexing_clashes = puts_system_value_in_array || extends_fixed_array || leaves_array_outside;
        Some(match () {
            _ if taken.end > self.ranks.len() => Conflict::OutOfRange,
            _ if self.ranks[taken.clone()].iter().any(Option::is_some) => Conflict::Overlap,
            _ if indexing_clashes => Conflict::Indexing,
            _ if ![Interpolation::Undefined, item.interpolation].contains(&self.interpolation) => {
                Conflict::Interpolation
            }
            _ if self.bits.is_some_and(|bits| bits != item.bits) => Conflict::Width,
            _ if self.ranks[..taken.start].iter().flatten().any(|&left| left > rank) => Conflict::Order,
            _ if self.ranks[taken.end..].iter().flatten().any(|&right| right < rank) => Conflict::Order,
            _ => return None,
        })
    }
}

/// Why an element cannot be where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// It reaches past the last column or register.
    OutOfRange,
    /// A component is already taken.
    Overlap,
    /// An array that may be indexed would share the register with what must not be.
    Indexing,
    /// The register is interpolated in another way.
    Interpolation,
    /// The register's components have another number of bits.
    Width,
    /// System values must lie to the right of plain data, and generated ones further right.
    Order,
}

/// The registers of one signature, and what occupies them.
#[derive(Clone, Default)]
pub struct Registers([Register; ROWS as usize]);

impl Registers {
    /// Occupies the registers of an element that is already packed.
    pub(crate) fn occupy(
        &mut self,
        element: &SignatureElement,
        point: SignaturePoint,
        native_16bit: bool,
    ) -> Result<(), Conflict> {
        let Some(item) = Item::new(element, point, native_16bit) else { return Ok(()) };
        let Some(slot) = element.start else { return Ok(()) };
        if slot.row.saturating_add(item.rows) > ROWS || slot.column >= 4 || item.columns > 4 {
            return Err(Conflict::OutOfRange);
        }
        self.conflict(item, slot).map_or(Ok(()), Err)?;
        self.put(item, slot);
        Ok(())
    }

    fn conflict(&self, item: Item, slot: Slot) -> Option<Conflict> {
        (0..item.rows).find_map(|row| self.0[(slot.row + row) as usize].conflict(item, row, slot.column))
    }

    fn put(&mut self, item: Item, slot: Slot) {
        for row in 0..item.rows {
            let register = &mut self.0[(slot.row + row) as usize];
            register.ranks[slot.column.into()..][..item.columns.into()].fill(Some(item.rank()));
            register.interpolation = item.interpolation;
            register.bits = Some(item.bits);
            register.indexing |= item.indexing(row);
            register.indexing_is_fixed |= item.forbids_indexing() || item.interpretation == Interpretation::TessFactor;
        }
    }

    /// The first slot within `rows` at which the item fits.
    fn find(&self, item: Item, rows: Range<u32>) -> Option<Slot> {
        let starts = rows.start..(rows.end.min(ROWS) + 1).saturating_sub(item.rows);
        let mut slots = starts.flat_map(|row| (item.first_column()..4).map(move |column| Slot { row, column }));
        slots.find(|&slot| self.conflict(item, slot).is_none())
    }

    fn place(&mut self, item: Item, rows: Range<u32>) -> Option<Slot> {
        self.find(item, rows).inspect(|&slot| self.put(item, slot))
    }

    fn place_all(&mut self, items: &[(usize, Item)], rows: Range<u32>) -> Placements {
        items.iter().map(|&(index, item)| (index, self.place(item, rows.clone()))).collect()
    }
}

/// The positions of elements in their signature, and where each was put.
type Placements = Vec<(usize, Option<Slot>)>;

fn pack_in_order(items: Vec<(usize, Item)>) -> Placements {
    let mut registers = Registers::default();
    let mut distances = DistanceRows::default();
    let place = |(index, item): (usize, Item)| match item.interpretation {
        Interpretation::ClipOrCull => (index, distances.place(item, &mut registers)),
        _ => (index, registers.place(item, 0..ROWS)),
    };
    items.into_iter().map(place).collect()
}

/// Clip and cull distances are packed among themselves, into whole registers that are reserved on demand.
#[derive(Default)]
struct DistanceRows {
    packed: Registers,
    /// The register of the signature that stands for each row of `packed`.
    reserved: Vec<u32>,
}

impl DistanceRows {
    fn place(&mut self, item: Item, registers: &mut Registers) -> Option<Slot> {
        let slot = self.packed.find(item, 0..DISTANCE_ROWS)?;
        let missing = (slot.row + item.rows).saturating_sub(self.reserved.len() as u32);
        if missing > 0 {
            let first = registers.place(Item { rows: missing, columns: 4, ..item }, 0..ROWS)?.row;
            self.reserved.extend(first..first + missing);
        }
        if item.rows > 1 && self.reserved[1] != self.reserved[0] + 1 {
            return None;
        }
        self.packed.put(item, slot);
        Some(Slot { row: self.reserved[slot.row as usize], ..slot })
    }
}

fn pack_tightly(mut items: Vec<(usize, Item)>) -> Placements {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Turn {
        WholeRegisters,
        FactorArrays,
        Data,
        SystemValues,
        Distances,
        Generated,
    }
    let turn = |item: Item| match item.interpretation {
        Interpretation::Arbitrary | Interpretation::SystemValue if item.columns == 4 => Turn::WholeRegisters,
        Interpretation::TessFactor if item.rows > 1 => Turn::FactorArrays,
        Interpretation::Arbitrary => Turn::Data,
        Interpretation::ClipOrCull => Turn::Distances,
        Interpretation::Generated => Turn::Generated,
        _ => Turn::SystemValues,
    };
    items.sort_by_key(|&(_, item)| (turn(item), item.interpolation, Reverse((item.rows, item.columns))));
    let mut registers = Registers::default();
    let place_group = |group: &[(usize, Item)]| match turn(group[0].1) {
        Turn::Distances => place_distances_tightly(group, &mut registers),
        _ => registers.place_all(group, 0..ROWS),
    };
    items.chunk_by(|a, b| turn(a.1) == turn(b.1)).flat_map(place_group).collect()
}

fn place_distances_tightly(items: &[(usize, Item)], registers: &mut Registers) -> Placements {
    if items.iter().any(|(_, item)| item.rows > 1) {
        // An array needs two adjacent registers, and everything else must then fit in those too.
        let fits = |rows: &Range<u32>| registers.clone().place_all(items, rows.clone()).iter().all(|it| it.1.is_some());
        let rows = (0..ROWS).map(|row| row..row + DISTANCE_ROWS).find(fits);
        return registers.place_all(items, rows.unwrap_or_default());
    }
    // The distances that would share a register move as one block.
    let grouped = Registers::default().place_all(items, 0..DISTANCE_ROWS);
    let mut placements = Placements::new();
    for row in 0..DISTANCE_ROWS {
        let members =
            items.iter().zip(&grouped).filter_map(|(item, it)| Some((item, it.1.filter(|it| it.row == row)?)));
        let Some((&(_, first), _)) = members.clone().next() else { break };
        let columns = members.clone().map(|((_, item), _)| item.columns).sum();
        let Some(block) = registers.place(Item { columns, ..first }, 0..ROWS) else { break };
        placements.extend(
            members.map(|(&(index, _), slot)| (index, Some(Slot { column: block.column + slot.column, ..block }))),
        );
    }
    placements
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::SemanticKind::{self, *};

    /// Packs elements given as kind, rows and columns, and returns each one's row and column.
    fn slots(
        point: SignaturePoint,
        packing: Packing,
        shapes: &[(SemanticKind, u32, u8)],
    ) -> Result<Vec<(u32, u8)>, usize> {
        let element = |&(kind, rows, columns)| SignatureElement {
            kind,
            indices: (0..rows).collect(),
            columns,
            ..Default::default()
        };
        let mut elements: Vec<_> = shapes.iter().map(element).collect();
        pack(&mut elements, point, packing, false)?;
        Ok(elements.iter().filter_map(|it| it.start).map(|slot| (slot.row, slot.column)).collect())
    }

    #[test]
    fn generated_values_stay_right_of_data() {
        let shapes = [(PrimitiveId, 1, 1), (Arbitrary, 1, 2), (IsFrontFace, 1, 1), (Arbitrary, 1, 1)];
        let packed = slots(SignaturePoint::PixelIn, Packing::PrefixStable, &shapes);
        assert_eq!(packed, Ok(vec![(0, 0), (1, 0), (0, 1), (1, 2)]));
    }

    #[test]
    fn distances_share_two_registers() {
        let shapes =
            [(ClipDistance, 1, 3), (Arbitrary, 1, 1), (CullDistance, 1, 1), (CullDistance, 1, 4), (ClipDistance, 1, 1)];
        let point = SignaturePoint::VertexOut;
        assert_eq!(slots(point, Packing::PrefixStable, &shapes[..4]), Ok(vec![(0, 0), (1, 0), (0, 3), (2, 0)]));
        assert_eq!(slots(point, Packing::PrefixStable, &shapes), Err(4));
    }

    #[test]
    fn tight_packing_starts_with_the_largest() {
        let shapes = [(Arbitrary, 1, 1), (Arbitrary, 2, 2), (Position, 1, 4), (ClipDistance, 1, 2)];
        assert_eq!(
            slots(SignaturePoint::VertexOut, Packing::Optimized, &shapes),
            Ok(vec![(1, 2), (1, 0), (0, 0), (2, 2)])
        );
    }

    #[test]
    fn factor_arrays_take_the_last_column() {
        let shapes = [(TessFactor, 3, 1), (InsideTessFactor, 1, 1), (Arbitrary, 1, 3)];
        let packed = slots(SignaturePoint::PatchConstantOut, Packing::PrefixStable, &shapes);
        assert_eq!(packed, Ok(vec![(0, 3), (3, 0), (0, 0)]));
    }
}
