//! With `-enable-16bit-types`, minimum precision is compiled as a true 16-bit type.
//!
//! As in DXC, overloads and templates still tell `min16float` from `half`, so the types are replaced only once the
//! whole program is checked.

use rustc_hash::FxHashMap;

use crate::hir::{ExprKind, Program};
use crate::types::{Object, Type, TypeId, Types};

/// Replaces minimum precision everywhere but in the arguments of templates, which name their instances.
pub(super) fn promote_minimum_precision(program: &mut Program) {
    let promoted = promoted_types(&mut program.types);
    if promoted.is_empty() {
        return;
    }
    let promote = |ty: &mut TypeId| *ty = promoted.get(ty).copied().unwrap_or(*ty);
    for field in program.types.structs.iter_mut().flat_map(|declared| &mut declared.fields) {
        field.is_promoted = promoted.contains_key(&field.ty);
        promote(&mut field.ty);
        field.bit_fields.iter_mut().for_each(|bits| promote(&mut bits.ty));
    }
    for enumeration in &mut program.types.enums {
        enumeration.underlying = enumeration.underlying.promoted();
    }
    program.globals.iter_mut().for_each(|global| promote(&mut global.ty));
    for function in &mut program.functions {
        promote(&mut function.result);
        function.locals.iter_mut().for_each(|local| promote(&mut local.ty));
    }
    for expr in &mut program.exprs {
        promote(&mut expr.ty);
        match &mut expr.kind {
            ExprKind::CompoundAssign { operand, .. } => promote(operand),
            ExprKind::Intrinsic(call) => call.arguments.iter_mut().for_each(|argument| promote(&mut argument.ty)),
            _ => {}
        }
    }
}

/// What each type that changes becomes.
fn promoted_types(types: &mut Types) -> FxHashMap<TypeId, TypeId> {
    let mut promoted = FxHashMap::default();
    for id in types.ids() {
        let part = |ty: TypeId| promoted.get(&ty).copied().unwrap_or(ty);
        let changed = match types.get(id) {
            Type::Scalar(scalar) => Type::Scalar(scalar.promoted()),
            Type::Vector(scalar, length) => Type::Vector(scalar.promoted(), length),
            Type::Matrix { scalar, rows, columns, orientation } => {
                Type::Matrix { scalar: scalar.promoted(), rows, columns, orientation }
            }
            Type::Array(element, length) => Type::Array(part(element), length),
            Type::Object(object) => Type::Object(Object { element: object.element.map(part), ..object }),
            other => other,
        };
        if changed != types.get(id) {
            promoted.insert(id, types.intern(changed));
        }
    }
    promoted
}
