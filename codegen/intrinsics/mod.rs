//! Lowers built-in functions and methods.

use hlsl::builtins::Intrinsic;
use hlsl::hir::IntrinsicCall;
use hlsl::types::{Object, TypeId};

use super::place::Place;
use super::value::Parts;
use super::{Codegen, Result};

/// A call whose arguments have been evaluated.
pub struct Call<'c> {
    pub intrinsic: Intrinsic,
    pub this: Option<Place>,
    pub arguments: Vec<Place>,
    pub result: TypeId,
    pub hir: &'c IntrinsicCall,
}

pub fn call(cx: &mut Codegen, call: &Call) -> Result<Place> {
    Err(cx.error(format!("{:?} is not supported", call.intrinsic)))
}

pub fn unset_object(cx: &mut Codegen, _object: Object) -> Parts {
    Parts::from_elem(cx.b.context.i32().undef(), 2)
}

pub fn construct_object(_cx: &mut Codegen, _object: Object) -> Result<Option<Parts>> {
    Ok(None)
}

pub fn convert_object(_cx: &mut Codegen, _from: TypeId, _to: TypeId, parts: Parts) -> Parts {
    parts
}
