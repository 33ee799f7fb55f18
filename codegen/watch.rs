//! The values of locals and parameters, for debug information. Arrays are not described.
//!
//! Before each statement, every scalar of the current call that differs from what was last said of it gets a
//! note. That covers assignments, joins and loops alike, and emits no instruction.

use hlsl::hir::LocalId;
use hlsl::types::{Type, TypeId};

use super::Codegen;
use super::effects::Fields;
use super::place::{Place, Root};
use super::value::{Rvalue, Shape};
use crate::ffi::Value;

/// One scalar of a variable in one inlined copy of its function.
#[derive(Clone, Debug)]
pub struct Piece {
    /// An index into [`super::Locations::scopes`].
    pub scope: u32,
    pub local: LocalId,
    /// The fields that lead from the variable to a scalar, vector or matrix.
    pub fields: Fields,
    /// The position in that, in row order.
    pub component: u32,
}

/// A piece that can change.
pub struct Watched {
    piece: u32,
    slot: usize,
    described: Option<Value>,
}

impl Codegen<'_> {
    /// Starts to describe a local that has just been given its place.
    pub fn watch(&mut self, local: LocalId) {
        if let Some(scope) = self.scope.filter(|_| self.settings.debug.full && self.is_reachable) {
            let (place, function) = (self.local(local), self.frame().function);
            let ty = self.program[function].locals[local.0 as usize].ty;
            self.watch_part(place, ty, Piece { scope, local, fields: Fields::new(), component: 0 });
        }
    }

    fn watch_part(&mut self, place: Place, ty: TypeId, piece: Piece) {
        if matches!(self.types.get(ty), Type::Struct(_)) && !matches!(place.root, Root::Value(Rvalue::Filled(..))) {
            for (field, i) in self.types.fields(ty).iter().zip(0..) {
                let Ok(member) = self.field(place.clone(), i) else { continue };
                let fields = piece.fields.iter().copied().chain([i]).collect();
                self.watch_part(member, field.ty, Piece { fields, ..piece.clone() });
            }
        }
        let Some(whole) = self.types.numeric(ty).and(Shape::of(self.types, place.ty)) else { return };
        let lanes = place.with_access(self.types, |access| access.lanes.to_vec());
        for (lane, component) in lanes.iter().zip(0..) {
            let (id, Some(position)) = (self.locations.pieces.len() as u32, lane.position(whole)) else { continue };
            match &place.root {
                Root::Value(Rvalue::Parts(parts)) => self.b.llvm.describe(id, parts[position as usize]),
                Root::Variable(variable) => {
                    let Some(slot) = variable.slots(place.fields()).nth(position as usize) else { continue };
                    self.frame().watched.push(Watched { piece: id, slot, described: None });
                }
                _ => continue,
            }
            self.locations.pieces.push(Piece { component, ..piece.clone() });
        }
    }

    /// Notes the values that have changed since the previous statement.
    pub fn describe_changes(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        // Slots are a stack, so those that are gone belonged to variables whose scope has ended.
        frame.watched.retain(|watched| watched.slot < self.slots.len());
        for watched in &mut frame.watched {
            let value = self.slots[watched.slot];
            if watched.described.replace(value) != Some(value) {
                self.b.llvm.describe(watched.piece, value);
            }
        }
    }
}
