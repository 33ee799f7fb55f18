//! What the rules say of each type, worked out once, parts first.

use super::{Report, Rule};
use crate::ir::{Type, TypeId};
use crate::{Module, Program};

/// The objects that memory may hold, unlike the other `dx.` structures.
const STORABLE: [&str; 2] = ["dx.types.Handle", "dx.types.HitObject"];

#[derive(Clone, Copy, Default)]
struct Facts {
    /// The rule that a structure breaks if it has a field of this type.
    as_field: Option<Rule>,
    /// The rule that a variable of this type breaks.
    as_variable: Option<Rule>,
    holds_object: bool,
    is_result: bool,
}

pub(super) struct TypeFacts(Vec<Facts>);

impl TypeFacts {
    pub fn of(module: &Module, program: &Program) -> Self {
        let is_library = program.model.is_library();
        let mut all: Vec<Facts> = Vec::with_capacity(module.types.iter().len());
        for (id, ty) in module.types.iter() {
            let name = module.types.name(id).unwrap_or_default();
            let is_result = ["ResRet.", "CBufRet.", "Dimensions", "SamplePos", "four", "twoi32", "i32c", "splitdouble"]
                .iter()
                .any(|stem| name.strip_prefix("dx.types.").is_some_and(|name| name.starts_with(stem)));
            let as_field = match *ty {
                Type::Half | Type::Float | Type::Double | Type::Int(1 | 8 | 16 | 32 | 64) => None,
                Type::Int(_) => Some(Rule::IntWidth),
                Type::Pointer { .. } => Some(Rule::NoPtrToPtr),
                Type::Struct { .. } if STORABLE.contains(&name) => None,
                Type::Struct { .. } if is_result => Some(Rule::DxilStructUser),
                Type::Struct { .. } if name.starts_with("dx.") => Some(Rule::DxilNsReserved),
                Type::Struct { .. } | Type::Array { .. } => ty.parts().find_map(|part| all[part.index()].as_field),
                _ if is_library => None,
                Type::Vector { length, .. } => (length == 1 || !program.model.at_least(9)).then_some(Rule::NoVector),
                _ => Some(Rule::Defined),
            };
            let as_variable = match *ty {
                Type::Array { element, .. } if matches!(module.types[element], Type::Array { .. }) => {
                    Some(Rule::NoMultiDim)
                }
                _ => as_field,
            };
            let holds_object = name.starts_with("dx.types.") || ty.parts().any(|part| all[part.index()].holds_object);
            all.push(Facts { as_field, as_variable, holds_object, is_result });
        }
        Self(all)
    }

    /// Checks a type that is allocated, loaded, stored or pointed to.
    pub fn check_in_memory(&self, ty: TypeId, report: &mut Report) {
        if let Some(rule) = self.0[ty.index()].as_variable {
            report.fail(rule, "");
        }
    }

    /// Whether a handle or another object is anywhere in the type.
    pub fn holds_object(&self, ty: TypeId) -> bool {
        self.0[ty.index()].holds_object
    }

    /// Whether this is one of the structures in which operations return several values.
    pub fn is_result(&self, ty: TypeId) -> bool {
        self.0[ty.index()].is_result
    }
}
