//! How the functions of a library that stay functions take their arguments.
//!
//! As in DXC, numbers and vectors are passed by value. Structs, arrays, resources and outputs are passed by address, after
//! the addresses of an aggregate result and of `this`. Unlike in DXC, a matrix's value is one vector.

use dxil::ShaderModel;

use crate::hir::{Direction, FunctionId, Program};
use crate::types::{Type, TypeId, Types};

/// The parameters that a function has in a module.
pub struct Convention {
    /// Whether the first is the address of the result.
    pub has_result_address: bool,
    /// That address, `this`, and then the parameters of the source.
    pub parameters: Vec<Passed>,
}

/// One parameter of a function in a module.
#[derive(Clone, Copy)]
pub struct Passed {
    /// The type of the value, or of what the address leads to.
    pub ty: TypeId,
    /// Which way the value goes.
    pub direction: Direction,
    /// Whether it is passed by address.
    pub is_address: bool,
}

impl Convention {
    /// The convention of a function.
    pub fn of(program: &Program, id: FunctionId) -> Self {
        let function = &program[id];
        let is_in_memory = |ty| program.types.is_aggregate(ty) || program.types.holds_objects(ty);
        let result = is_in_memory(function.result).then_some((function.result, Direction::Out));
        let this = function.this.map(|this| (this, Direction::InOut));
        let declared = function.parameters.iter().zip(&function.locals).map(|(it, local)| (local.ty, it.direction));
        let parameters = result.into_iter().chain(this).chain(declared).map(|(ty, direction)| Passed {
            ty,
            direction,
            is_address: direction != Direction::In || is_in_memory(ty),
        });
        Self { has_result_address: result.is_some(), parameters: parameters.collect() }
    }

    /// Whether all that is passed is plain data, or in a library for the linker alone also resources.
    pub(super) fn is_possible(&self, types: &Types, model: ShaderModel) -> bool {
        self.parameters.iter().all(|it| it.direction != Direction::Place && can_be_passed(types, it.ty, model))
    }

    /// Whether an array of arrays of minimum precision is passed. No caller can make one: variables have one dimension,
    /// and the address of such numbers cannot be cast.
    pub(super) fn passes_narrow_grid(&self, types: &Types) -> bool {
        self.parameters.iter().any(|&Passed { ty, .. }| {
            let is_nested = matches!(types.get(ty), Type::Array(row, _) if matches!(types.get(row), Type::Array(..)));
            let element = types.get(types.without_arrays(ty));
            is_nested && matches!(element, Type::Scalar(scalar) if scalar.is_min_precision())
        })
    }
}

fn can_be_passed(types: &Types, ty: TypeId, model: ShaderModel) -> bool {
    match types.get(ty) {
        Type::Object(object) => model.is_offline() && object.kind.class().is_some(),
        Type::Array(_, None) if types.holds_objects(ty) => false,
        Type::Array(element, _) => can_be_passed(types, element, model),
        _ => types.fields(ty).iter().all(|field| can_be_passed(types, field.ty, model)),
    }
}
