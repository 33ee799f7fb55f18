//! Imports calls: of DXIL operations, and of functions that are inlined or stay external.

use dxil::Op;
use dxil::ir::{FunctionId, Instruction, TypeId};
use dxil::op::Slot;
use smallvec::smallvec;

use super::function::Body;
use super::roots::undefined;
use super::{Definition, Lanes, Result};
use crate::ffi::{self, TypeKind};
use crate::ir::vocabulary::Access;
use crate::ir::{Range, RangeId};

impl<'a> Body<'_, 'a> {
    pub fn call(&mut self, call: &Instruction, callee: FunctionId, operands: Vec<Lanes<'a>>) -> Result<Lanes<'a>> {
        let function = Definition(self.library, callee);
        let name = &self.module[callee].name;
        if let Some((op, _)) = self.module.as_op(call) {
            return self.operation(call, op, &operands[1..]);
        } else if name.starts_with("llvm.lifetime.") {
            return Ok(Lanes::new());
        }
        let Some(definition) = self.linker.resolve(function) else {
            if !self.linker.model.is_library() || name.starts_with("llvm.") {
                return Err(undefined(name));
            }
            let declared = self.linker.llvm.function(name).map_or_else(|| self.linker.declare(function, name), Ok)?;
            let mut lanes = operands.into_iter().flatten();
            let arguments: Vec<_> = declared.parameters().map(|it| self.linker.join(it.ty(), &mut lanes)).collect();
            return Ok(self.linker.split(self.linker.b.call(declared, &arguments)));
        };
        let mut lane_types = |Definition(library, id): Definition| -> Result<Vec<_>> {
            let module = &self.linker.libraries[library].module;
            let mut lanes = Vec::new();
            for part in module.types[module[id].ty].parts() {
                super::values::lane_types(self.linker.ty(library, part)?, &mut lanes);
            }
            Ok(lanes)
        };
        if lane_types(function)? != lane_types(definition)? {
            return Err(format!(
                "`{}` is called with other types than it is defined with",
                dxil::container::demangled(name)
            ));
        }
        self.linker.inline(definition, operands, self.linker.origin())
    }

    fn operation(&mut self, call: &Instruction, op: Op, operands: &[Lanes<'a>]) -> Result<Lanes<'a>> {
        let module = self.module;
        let context = self.linker.llvm.context();
        match op {
            Op::CreateHandleForLib => return Ok(operands[0].clone()),
            Op::CreateHandleFromHeap => {
                let index = operands[0][0];
                let index = if operands[2][0].is_zero() { index } else { self.linker.b.non_uniform(index) };
                // Its annotation tells the range.
                return Ok(smallvec![context.i32().undef(), index]);
            }
            Op::AnnotateHandle if operands[0][0].is_undef() => {
                let properties = module.resource_properties(call.operands[2]).ok_or("a handle has no properties")?;
                let ranges = &mut self.linker.ranges;
                let known =
                    ranges.iter().find(|(_, range)| matches!(range, Range::Heap(other) if *other == properties));
                let range = known.map(|(id, _)| id).unwrap_or_else(|| ranges.push(Range::Heap(properties)));
                return Ok(smallvec![range.to_value(context), operands[0][1]]);
            }
            Op::AnnotateHandle => return Ok(operands[0].clone()),
            Op::CreateHandle | Op::CreateHandleFromBinding => {
                return Err(format!("a library cannot use {}", op.name()));
            }
            _ => {}
        }
        let types = call.operands[1..].iter().map(|&operand| self.type_of(operand));
        let overload = self.overload(op.overload_of(&module.types, call.ty, types))?;
        let linker = &*self.linker;
        let b = &self.linker.b;
        let access = (op.operands().first() == Some(&Slot::Handle)).then(|| self.access(operands[0][0]));
        let operands = op.operands().iter().zip(operands).map(|(slot, lanes)| match (slot, &lanes[..]) {
            (Slot::Handle, &[range, index]) => smallvec![b.handle(range, index)],
            _ => lanes.clone(),
        });
        let operands: Vec<Lanes> = operands.collect();
        if let TypeKind::Vector(element, length) = overload.kind()
            && !linker.model.at_least(9)
        {
            return Ok(linker.on_scalars(op, element, length as usize, &operands, access.unwrap_or(Access::Writable)));
        }
        let whole = |(lanes, &operand): (&Lanes<'a>, _)| {
            if module.types.is_vector(self.type_of(operand)) { b.gather(lanes) } else { lanes[0] }
        };
        let arguments: Vec<_> = operands.iter().zip(&call.operands[1..]).map(whole).collect();
        let result = match access {
            Some(access) => linker.on_resource(op, overload, arguments, access),
            None => linker.on_values(op, overload, &arguments),
        };
        Ok(self.linker.split(result))
    }

    /// The overload as the vocabulary has it: a vector stays one, and a pointer stands for its structure.
    fn overload(&mut self, overload: TypeId) -> Result<ffi::Type<'a>> {
        match self.module.types[overload] {
            dxil::ir::Type::Vector { element, length } => Ok(self.ty(element)?.vector(length)),
            dxil::ir::Type::Pointer { pointee, .. } => self.ty(pointee),
            _ => self.ty(overload),
        }
    }

    /// A range that is not known yet may be coherent.
    fn access(&self, range: ffi::Value) -> Access {
        let properties = RangeId::of(range).and_then(|range| self.linker.ranges.get(range)?.properties());
        if properties.is_none_or(|it| it.globally_coherent || it.reorder_coherent) {
            Access::Coherent
        } else {
            Access::Writable
        }
    }
}
