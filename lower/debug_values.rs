//! Debug values: what locals and parameters hold, as notes that emit no instruction.
//!
//! Before each statement, every scalar in an SSA slot that differs from what was last said of it gets a note. That
//! covers assignments, joins and loops alike. Arrays and a stage's inputs have no slots, so they get a note whenever
//! they are loaded or stored. An array also gets its addresses, which take over if the passes leave it in memory.

use std::rc::Rc;

use hlsl::hir::LocalId;
use hlsl::types::{Type, TypeId};
use rustc_hash::FxHashSet;

use super::frame::{Region, WatchedSlot};
use super::function_builder::FunctionBuilder;
use super::place::{Place, Root, Rvalue, Step};
use super::syntax::Fields;
use super::value::Shape;
use super::variable::{Backing, Variable};
use crate::ffi::{Opcode, Value};
use crate::ir::{Piece, PieceKind};

/// How many scalars of an array that is never written are described. Longer ones are tables, which the source shows.
const MOST_ELEMENTS: usize = 256;

impl Region<'_> {
    /// The part that `place` is or lies in, and whether it is exactly that.
    fn part_at(&self, place: &Place) -> Option<(Piece, bool)> {
        let steps = place.path.strip_prefix(self.place.path.as_slice())?;
        let fixed = steps.iter().map_while(|step| match step {
            Step::Field(field) => Some(*field),
            Step::Element(index) => index.as_fixed(),
        });
        let part = Piece { path: fixed.collect(), ..self.whole.clone() };
        let is_exact = part.path.len() == steps.len();
        Some((part, is_exact))
    }
}

fn root_address(place: &Place) -> Option<*const ()> {
    match &place.root {
        Root::Value(_) => None,
        Root::Variable(variable) => Some(Rc::as_ptr(variable).cast()),
        Root::Storage(storage) => Some(Rc::as_ptr(storage).cast()),
    }
}

impl<'a> FunctionBuilder<'a> {
    /// The place and type of a local, and the piece that is all of it; `None` unless it is to be described.
    fn subject(&mut self, local: LocalId) -> Option<(Place<'a>, TypeId, Piece)> {
        let scope = self.scope.filter(|_| self.settings.debug.full && self.is_reachable)?;
        let function = self.frame().function;
        let ty = self.program[function].locals[local.0 as usize].ty;
        Some((self.local(local), ty, Piece { scope, local, path: Fields::new(), kind: PieceKind::Declared }))
    }

    /// Starts to describe a local that has its place and its first value.
    pub fn watch(&mut self, local: LocalId) {
        let Some((place, ty, whole)) = self.subject(local) else { return };
        self.watch_accesses(local);
        let first = self.shared.locations.pieces.len();
        self.watch_part(place.clone(), ty, whole.clone(), first + MOST_ELEMENTS);
        if self.shared.locations.pieces.len() == first {
            self.note(whole.clone(), self.b.i32(0));
        }
        if let Some(variable) = place.variable().filter(|_| place.path.is_empty()) {
            self.describe_planes(variable, place.ty, whole, Fields::new());
        }
    }

    /// Starts to follow the loads and stores of a local, which its initialiser can already make.
    pub fn watch_accesses(&mut self, local: LocalId) {
        let Some((place, _, whole)) = self.subject(local) else { return };
        let function = self.frame().function;
        let has_part_without_slots = match &place.root {
            Root::Variable(variable) => variable.planes.iter().any(|plane| !matches!(plane.backing, Backing::Slots(_))),
            _ => (local.0 as usize) < self.program[function].parameters.len(),
        };
        if let Some(root) = root_address(&place).filter(|_| has_part_without_slots && place.lanes.is_empty()) {
            let regions = self.frame().watched.regions.entry(root).or_default();
            regions.retain(|region| region.whole.local != local);
            regions.push(Region { place, whole, described: FxHashSet::default() });
        }
    }

    /// Elements of arrays get pieces until the table of pieces has reached `limit`.
    fn watch_part(&mut self, place: Place<'a>, ty: TypeId, piece: Piece, limit: usize) {
        match (self.types.get(ty), &place.root) {
            // Taking this apart would emit conversions.
            (_, Root::Value(Rvalue::Filled(..))) => {}
            (Type::Struct(_), _) => {
                for (field, i) in self.types.fields(ty).iter().zip(0..) {
                    let Ok(member) = self.field(place.clone(), i) else { continue };
                    self.watch_part(member, field.ty, piece.member(i), limit);
                }
            }
            (Type::Array(element, _), Root::Value(Rvalue::Members(members))) => {
                for (item, i) in members.items.iter().take(MOST_ELEMENTS).zip(0..) {
                    if self.shared.locations.pieces.len() < limit {
                        self.watch_part(Place::of(item.clone(), element), element, piece.member(i), limit);
                    }
                }
            }
            _ if self.types.numeric(ty).is_some() => self.watch_numbers(&place, &piece),
            _ => {}
        }
    }

    fn watch_numbers(&mut self, place: &Place, piece: &Piece) {
        for (position, component) in self.positions(place).into_iter().zip(0..) {
            let Some(position) = position else { continue };
            let piece = piece.with(PieceKind::Scalar(component));
            match &place.root {
                Root::Value(Rvalue::Parts(parts)) => self.note(piece, parts[position as usize]),
                Root::Variable(variable) => {
                    let Some(slot) = variable.slots(place.fields()).nth(position as usize) else { continue };
                    let piece = self.add_piece(piece);
                    self.frame().watched.slots.push(WatchedSlot { piece, slot, described: None });
                }
                _ => {}
            }
        }
    }

    /// Notes the address of each plane of a part, which `fields` lead to.
    fn describe_planes(&mut self, variable: &Variable, ty: TypeId, piece: Piece, fields: Fields) {
        match self.types.get(ty) {
            Type::Struct(_) => {
                for (field, i) in self.types.fields(ty).iter().zip(0..) {
                    let inner = fields.iter().copied().chain([i]).collect();
                    self.describe_planes(variable, field.ty, piece.member(i), inner);
                }
            }
            Type::Array(element, _) => self.describe_planes(variable, element, piece.member(0), fields),
            _ => {
                for (plane, component) in variable.planes_of(fields.into_iter()).iter().zip(0..) {
                    if let Backing::Memory(address, _) | Backing::Vectors(address, _) = plane.backing {
                        self.note(piece.with(PieceKind::Plane { component, width: plane.width }), address);
                    }
                }
            }
        }
    }

    /// Notes the slots that have changed since the previous statement.
    pub fn describe_changes(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        // Slots are a stack, so those that are gone belonged to variables whose scope has ended.
        frame.watched.slots.retain(|watched| watched.slot < self.slots.len());
        for watched in &mut frame.watched.slots {
            let value = self.slots[watched.slot];
            if watched.described.replace(value) != Some(value) {
                self.context.b.llvm.describe(watched.piece, value);
            }
        }
    }

    /// Notes what was just loaded from a numeric place, for each variable that it is a part of.
    pub fn describe_load(&mut self, place: &Place<'a>, values: &[Value<'a>]) {
        for (frame, index, part, _) in self.parts_at(place).into_iter().filter(|&(.., is_exact)| is_exact) {
            for (position, &value) in self.positions(place).into_iter().zip(values) {
                let Some(piece) = position.map(|position| part.with(PieceKind::Accessed(position))) else { continue };
                // An input is loaded once, at the start, and holds from there on whichever branch reads it.
                let is_computed = place.is_read_only() && value.is_instruction() && !value.is(Opcode::Phi);
                let Some(next) = is_computed.then(|| value.next()).flatten() else {
                    self.note(piece, value);
                    continue;
                };
                let regions = root_address(place).and_then(|root| self.frames[frame].watched.regions.get_mut(&root));
                if regions.is_some_and(|regions| regions[index].described.insert(value)) {
                    let piece = self.add_piece(piece);
                    self.b.llvm.describe_before(Some(next), piece, value);
                }
            }
        }
    }

    /// Notes what is stored to a place. Without `values`, all of it is written in some other way.
    pub fn describe_store(&mut self, place: &Place, values: Option<&[Value]>) {
        for (_, _, part, is_exact) in self.parts_at(place) {
            let positions: Option<Vec<u32>> = self.positions(place).into_iter().collect();
            match values.zip(positions).filter(|_| is_exact) {
                Some((values, positions)) => {
                    for (position, &value) in positions.into_iter().zip(values) {
                        self.note(part.with(PieceKind::Accessed(position)), value);
                    }
                }
                None => self.note(part.with(PieceKind::Overwritten), self.b.i32(0)),
            }
        }
    }

    /// For each region that holds `place`: its frame, its index among those of the root, and [`Region::part_at`].
    fn parts_at(&self, place: &Place) -> Vec<(usize, usize, Piece, bool)> {
        let mut parts = Vec::new();
        let Some(root) = root_address(place).filter(|_| self.settings.debug.full) else { return parts };
        if place.variable().is_some_and(|variable| variable.slots(place.fields()).next().is_some()) {
            return parts;
        }
        for (depth, frame) in self.frames.iter().enumerate() {
            for (index, region) in frame.watched.regions.get(&root).into_iter().flatten().enumerate() {
                parts.extend(region.part_at(place).map(|(part, is_exact)| (depth, index, part, is_exact)));
            }
        }
        parts
    }

    /// Where each lane of a place is in its whole vector or matrix; `None` for one that is chosen at run time.
    fn positions(&self, place: &Place) -> Vec<Option<u32>> {
        let Some(whole) = Shape::of(self.types, place.ty) else { return Vec::new() };
        place.with_access(self.types, |access| access.lanes.iter().map(|lane| lane.position(whole)).collect())
    }

    fn add_piece(&mut self, piece: Piece) -> u32 {
        self.shared.locations.pieces.push(piece);
        self.shared.locations.pieces.len() as u32 - 1
    }

    fn note(&mut self, piece: Piece, value: Value) {
        let piece = self.add_piece(piece);
        self.b.llvm.describe(piece, value);
    }
}
