//! What lowering reads and never changes.

use std::cell::RefCell;

use hlsl::Symbol;
use hlsl::hir::{Modifiers, Program};
use hlsl::interface::Rules;
use hlsl::layout::{Layouts, Packing, matrix_strides, scalar_size};
use hlsl::types::{Scalar, TypeId, Types};
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::effects::EffectsCache;
use super::value::Shape;
use crate::ffi::{Module, Type};
use crate::ir::Settings;

/// The last four fields only remember answers.
pub struct Context<'a> {
    pub program: &'a Program,
    pub types: &'a Types,
    pub rules: &'a Rules<'a>,
    pub settings: &'a Settings,
    pub model: dxil::ShaderModel,
    pub module: &'a Module,
    pub b: &'a Builder<'a>,
    pub layouts: Layouts,
    pub effects: EffectsCache<'a>,
    pub record_types: RefCell<FxHashMap<(TypeId, Form), Type<'a>>>,
    pub precise_structs: RefCell<FxHashMap<TypeId, bool>>,
}

/// How a record holds vectors and matrices. Drivers expect the form that DXC uses for each purpose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// For ray tracing and library functions.
    Vectors,
    /// For mesh payloads and node records.
    Arrays,
}

impl<'a> Context<'a> {
    pub fn name(&self, symbol: Symbol) -> &'a str {
        self.program.names.resolve(symbol)
    }

    /// The shape of a type that the checker has shown to be numeric.
    pub fn shape_of(&self, ty: TypeId) -> Shape {
        Shape::of(self.types, ty).unwrap_or_else(|| unreachable!("{:?} is not numeric", self.types.get(ty)))
    }

    /// The distances in bytes to the next row and to the next column of a numeric type.
    pub fn strides(&self, ty: TypeId, packing: Packing) -> [u32; 2] {
        match self.types.get(ty) {
            hlsl::types::Type::Matrix { scalar, rows, columns, orientation } => {
                matrix_strides(scalar, rows, columns, orientation, packing)
            }
            _ => [0, scalar_size(self.scalar_of(ty))],
        }
    }

    /// Whether any field in `ty`, at any depth, is `precise`.
    pub fn has_precise_fields(&self, ty: TypeId) -> bool {
        let ty = self.types.without_arrays(ty);
        let fields = self.types.fields(ty);
        if fields.is_empty() {
            return false;
        }
        if let Some(&known) = self.precise_structs.borrow().get(&ty) {
            return known;
        }
        let has_any = fields
            .iter()
            .any(|field| field.modifiers.contains(Modifiers::PRECISE) || self.has_precise_fields(field.ty));
        self.precise_structs.borrow_mut().insert(ty, has_any);
        has_any
    }

    pub fn scalar_of(&self, ty: TypeId) -> Scalar {
        self.shape_of(ty).scalar
    }
}
