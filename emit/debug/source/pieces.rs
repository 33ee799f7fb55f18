//! Turns the notes on pieces of variables into the calls that describe them.

use dxil::debug::{Stride, VariableValue};
use dxil::ir;
use hlsl::layout::{Packing, scalar_size};
use hlsl::types::{Type, TypeId};
use rustc_hash::FxHashSet;

use super::Describer;
use super::types::bits;
use crate::emit::export::{Note, Noted};
use crate::ir::{Piece, PieceKind};

/// Where a piece is in its variable, in bits.
struct Extent {
    offset: u64,
    size: u64,
    /// For a plane: the arrays through which it repeats, outermost first.
    strides: Vec<Stride>,
}

impl Describer<'_> {
    /// The calls for the notes of one function.
    pub(super) fn variable_values(&mut self, notes: &[Note]) -> Vec<VariableValue> {
        let pieces = &self.locations.pieces;
        let variable_of = |piece: &Piece| (piece.scope, piece.local);
        let placed = notes.iter().map(|note| (note, &pieces[note.piece as usize]));
        let mut placed: Vec<_> = placed.filter_map(|(note, it)| Some((note, it, self.extent(it)?))).collect();
        placed.retain(|(note, piece, extent)| !is_plane(piece) || self.is_whole_plane(note, piece, extent));

        let variables = |is_wanted: fn(&Piece) -> bool| -> FxHashSet<_> {
            placed.iter().map(|(_, piece, _)| *piece).filter(|piece| is_wanted(piece)).map(variable_of).collect()
        };
        let in_memory = variables(is_plane);
        let described = variables(|piece| piece.kind != PieceKind::Declared);
        placed.retain(|(_, piece, _)| match piece.kind {
            PieceKind::Accessed(_) | PieceKind::Overwritten => !in_memory.contains(&variable_of(piece)),
            PieceKind::Declared => !described.contains(&variable_of(piece)),
            PieceKind::Scalar(_) | PieceKind::Plane { .. } => true,
        });
        placed.into_iter().map(|(note, piece, extent)| self.variable_value(note, piece, extent)).collect()
    }

    fn variable_value(&mut self, note: &Note, piece: &Piece, extent: Extent) -> VariableValue {
        let (variable, location) = self.variable(piece.scope, piece.local);
        let noted = match piece.kind {
            PieceKind::Overwritten | PieceKind::Declared => Noted::OptimizedAway,
            _ => note.value,
        };
        let is_part = extent.size < self.size(self.type_of_variable(piece));
        VariableValue {
            before: note.before,
            value: noted.in_module(self.module),
            variable,
            part: is_part.then_some([extent.offset, extent.size]),
            memory: is_plane(piece).then_some(extent.strides),
            location,
        }
    }

    fn type_of_variable(&self, piece: &Piece) -> TypeId {
        self.source[self.locations[piece.scope].function].locals[piece.local.0 as usize].ty
    }

    /// `None` for what is outside an array or inside an object.
    fn extent(&self, piece: &Piece) -> Option<Extent> {
        let types = &self.source.types;
        let mut ty = self.type_of_variable(piece);
        let mut offset = 0;
        let mut strides = Vec::new();
        for &index in &piece.path {
            if let Type::Array(element, length) = types.get(ty) {
                let stride = Stride { bits: self.size(element), count: length.filter(|&length| index < length)? };
                offset += stride.bits * u64::from(index);
                strides.push(stride);
                ty = element;
            } else {
                let field = types.fields(ty).get(index as usize)?;
                offset += bits(self.layouts.fields(types, ty, Packing::Natural).offsets[index as usize]);
                ty = field.ty;
            }
        }
        let (component, width) = match piece.kind {
            PieceKind::Overwritten | PieceKind::Declared => {
                return Some(Extent { offset, size: self.size(ty), strides });
            }
            PieceKind::Scalar(component) | PieceKind::Accessed(component) => (component, 1),
            PieceKind::Plane { component, width } => (component, width),
        };
        let scalar = bits(scalar_size(types.numeric(ty)?.0));
        let mut size = scalar * u64::from(width);
        // The elements of the innermost arrays can lie next to one another in the plane as in the variable.
        while let Some(inner) = strides.pop_if(|inner| is_plane(piece) && inner.bits == size) {
            size *= u64::from(inner.count);
        }
        Some(Extent { offset: offset + scalar * u64::from(component), size, strides })
    }

    /// Whether the passes have left a plane in memory as it was made.
    fn is_whole_plane(&self, note: &Note, piece: &Piece, extent: &Extent) -> bool {
        let Some(mut ty) = note.allocated_type(self.module) else { return false };
        let mut scalars = 1;
        loop {
            let (element, length) = match self.module.types[ty] {
                ir::Type::Array { element, length } => (element, length),
                ir::Type::Vector { element, length } => (element, length.into()),
                _ => break,
            };
            scalars *= length;
            ty = element;
        }
        let scalar = self.extent(&Piece { kind: PieceKind::Scalar(0), ..piece.clone() }).map_or(0, |it| it.size);
        scalars * scalar == extent.strides.iter().fold(extent.size, |size, stride| size * u64::from(stride.count))
    }
}

fn is_plane(piece: &Piece) -> bool {
    matches!(piece.kind, PieceKind::Plane { .. })
}
