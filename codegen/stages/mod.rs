//! Entry points and library functions.

use hlsl::hir::FunctionId;

use super::place::Place;
use super::value::Rvalue;
use super::{Codegen, Result};

#[derive(Default)]
pub struct State {}

pub fn emit(cx: &mut Codegen) -> Result<dxil::Program> {
    Err(cx.error("no shader stage is supported"))
}

pub fn stays_a_call(_cx: &mut Codegen, _id: FunctionId) -> bool {
    false
}

pub fn call(cx: &mut Codegen, _id: FunctionId, _this: Option<Place>, _arguments: Vec<Place>) -> Result<Rvalue> {
    Err(cx.error("calls that are not inlined are not supported"))
}
