//! Exports calls: of DXIL operations, which gain their opcode, and of the user's functions.

use dxil::Op;
use dxil::ir::{FunctionId, Opcode, Operands, TypeId, Value, attachment};

use super::function::FunctionExporter;
use super::{Exporter, Result, illegal};
use crate::ffi;
use crate::ir::vocabulary::{Callee, Marker, pointee_of};

/// What the calls of one LLVM function become.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Operation(Op, FunctionId),
    Function(FunctionId),
    Handle,
    PassedResource,
}

impl<'a> Exporter<'a> {
    fn target(&mut self, call: ffi::Call<'a>) -> Result<Target> {
        let callee = call.callee().ok_or_else(|| illegal("DXIL has no indirect calls", *call))?;
        if let Some(&known) = self.targets.get(&callee) {
            return Ok(known);
        }

        let target = match Callee::of(callee) {
            Some(Callee::Operation(op)) => {
                let overload = self.overload(op, call)?;
                Target::Operation(op, self.module.declare_op(op, overload))
            }
            Some(Callee::Marker(Marker::Handle)) => Target::Handle,
            Some(Callee::Marker(Marker::LoadResource | Marker::StoreResource)) => Target::PassedResource,
            None if !callee.name().starts_with("llvm.") => Target::Function(self.declare(callee)?),
            _ => return Err(illegal("DXIL has no such function", *call)),
        };
        self.targets.insert(callee, target);
        Ok(target)
    }

    fn overload(&mut self, op: Op, call: ffi::Call<'a>) -> Result<TypeId> {
        if let Some(pointer) = call.arguments().chain([*call]).find(|value| value.ty().is_pointer()) {
            return self.pointer_like(pointer, structure_of(call)?);
        }
        let result = self.ty(call.ty())?;
        let operands: Vec<_> = call.arguments().map(|argument| self.ty(argument.ty())).collect::<Result<_>>()?;
        Ok(op.overload_of(&self.module.types, result, operands.into_iter()))
    }
}

fn structure_of(call: ffi::Call<'_>) -> Result<ffi::Type<'_>> {
    pointee_of(*call).ok_or_else(|| illegal("an operation's pointer has no structure", *call))
}

impl<'a> FunctionExporter<'_, 'a> {
    pub fn call(&mut self, call: ffi::Call<'a>) -> Result<Option<Value>> {
        let (op, callee) = match self.exporter.target(call)? {
            Target::Handle => return self.handle(call),
            Target::PassedResource => return self.passed_resource(call),
            Target::Operation(op, callee) => (Some(op), callee),
            Target::Function(callee) => (None, callee),
        };
        let mut operands: Operands = op.map(|op| self.module().i32(op as u32)).into_iter().collect();
        for (index, argument) in (0..).zip(call.arguments()) {
            operands.push(if argument.ty().is_pointer() {
                let pointee = call.callee().and_then(|callee| callee.pointee(index));
                self.pointer_to(argument, pointee.map_or_else(|| structure_of(call), Ok)?)?
            } else {
                self.value(argument)?
            });
        }
        let result = self.push_call(callee, operands);
        if op.is_some() && call.is_float_math() && !call.is_fast() {
            let node = self.exporter.enabling_node();
            self.attach(attachment::PRECISE, node);
        }
        Ok(Some(result))
    }

    fn push_call(&mut self, callee: FunctionId, operands: impl IntoIterator<Item = Value>) -> Value {
        let module = self.module();
        let result = module.types.signature(module[callee].ty).0;
        self.push(Opcode::Call(callee), result, operands)
    }

    /// Calls an operation that LLVM never saw.
    pub fn operation(&mut self, op: Op, overload: TypeId, operands: &[Value]) -> Value {
        let callee = self.module().declare_op(op, overload);
        let opcode = self.module().i32(op as u32);
        self.push_call(callee, [opcode].iter().chain(operands).copied())
    }
}
