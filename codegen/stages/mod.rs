//! Entry points and library functions.

use hlsl::hir::FunctionId;

use super::place::Place;
use super::value::Rvalue;
use super::{Codegen, Result};

#[derive(Default)]
pub struct State {
    pub partitioning: Option<dxil::program::TessellatorPartitioning>,
}

pub fn emit(cx: &mut Codegen) -> Result<dxil::Program> {
    Err(cx.error("no shader stage is supported"))
}

pub fn stays_a_call(_cx: &mut Codegen, _id: FunctionId) -> bool {
    false
}

pub fn call(cx: &mut Codegen, _id: FunctionId, _this: Option<Place>, _arguments: Vec<Place>) -> Result<Rvalue> {
    Err(cx.error("calls that are not inlined are not supported"))
}

impl State {
    pub fn current(&self) -> dxil::Stage {
        dxil::Stage::Library
    }
}

pub fn intrinsic(cx: &mut Codegen, op: hlsl::builtins::StageOp, _call: &super::intrinsics::Call) -> Result<Place> {
    Err(cx.error(format!("{op:?} is not supported")))
}

pub fn unset_object(cx: &mut Codegen, _object: hlsl::types::Object) -> super::value::Parts {
    super::value::Parts::from_elem(cx.b.context.i32().undef(), 2)
}

pub fn barrier_on_record(cx: &mut Codegen, _record: &Place, _semantics: crate::ffi::Value) -> Result<()> {
    Err(cx.error("node records are not supported"))
}

impl Codegen<'_> {
    pub fn record_type(&mut self, _ty: hlsl::types::TypeId) -> crate::ffi::Type {
        todo!("records")
    }

    pub fn new_record(&mut self, _ty: hlsl::types::TypeId) -> (crate::ffi::Value, Place) {
        todo!("records")
    }
}
