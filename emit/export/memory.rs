//! Exports memory accesses. LLVM's pointers are untyped byte offsets, so each access finds its way from the variable to
//! a field or element again. Where LLVM has changed the type of an access, the value is cast, never the pointer.

use dxil::ir::{BinaryOp, CastOp, ConstantKind, Opcode, Operands, TypeId, Value};

use super::function::FunctionExporter;
use super::{Result, illegal};
use crate::ffi::{self, Layout};
use crate::ir::opcodes::ATOMICS;
use crate::ir::storage::{Index, find_path, type_behind};

/// Whether a pointer to `ty` serves for `wanted`: as it is, or cast to another aggregate of the same size.
fn stands_for(layout: Layout, ty: ffi::Type, wanted: ffi::Type) -> bool {
    let mut leading = std::iter::successors(Some(ty), |ty| (ty.member_count() > 0).then(|| ty.member(0)));
    ty == wanted
        || wanted.is_aggregate()
            && layout.store_size_of(ty) == layout.store_size_of(wanted)
            && leading.all(|part| part != wanted)
}

impl<'a> FunctionExporter<'_, 'a> {
    pub fn alloca(&mut self, alloca: ffi::Value<'a>) -> Result<Value> {
        let contents = alloca.allocated_type().expect("an alloca holds a type");
        let ty = self.exporter.ty(contents)?;
        let pointer_type = self.module().types.pointer(ty, 0);
        let count = self.module().i32(1);
        Ok(self.push(Opcode::Alloca { align: self.exporter.alignment(ty) }, pointer_type, [count]))
    }

    pub fn load(&mut self, load: ffi::Value<'a>) -> Result<Value> {
        let (pointer, stored) = self.access(load, load.operand(0), load.ty())?;
        let opcode = Opcode::Load { align: self.exporter.alignment(stored), volatile: false };
        let value = self.push(opcode, stored, [pointer]);
        let ty = self.exporter.ty(load.ty())?;
        Ok(self.bitcast(value, ty))
    }

    pub fn store(&mut self, store: ffi::Value<'a>) -> Result<()> {
        let value = store.operand(0);
        let (pointer, stored) = self.access(store, store.operand(1), value.ty())?;
        let value = if value.is_undef() { self.module().undef(stored) } else { self.value(value)? };
        let value = self.bitcast(value, stored);
        let opcode = Opcode::Store { align: self.exporter.alignment(stored), volatile: false };
        self.push(opcode, TypeId::VOID, [pointer, value]);
        Ok(())
    }

    pub fn atomic(&mut self, atomic: ffi::Value<'a>) -> Result<Value> {
        let opcode = match atomic.atomic_op().and_then(|op| ATOMICS.to_dxil(op)) {
            Some(op) => Opcode::Atomic(op),
            None if atomic.is(ffi::Opcode::CmpXchg) => Opcode::CompareExchange,
            None => return Err(illegal("DXIL has no such atomic operation", atomic)),
        };
        let mut operands = Operands::from_iter([self.pointer_to(atomic.operand(0), atomic.operand(1).ty())?]);
        for operand in atomic.operands().skip(1) {
            operands.push(self.value(operand)?);
        }
        let ty = self.exporter.ty(atomic.ty())?;
        Ok(self.push(opcode, ty, operands))
    }

    /// A pointer to exactly `pointee`, for a callee or an atomic operation, which no cast of a value can serve.
    pub fn pointer_to(&mut self, pointer: ffi::Value<'a>, pointee: ffi::Type<'a>) -> Result<Value> {
        let address = self.address(pointer, pointee)?;
        let ty = self.exporter.pointer_like(pointer, pointee)?;
        Ok(self.bitcast(address, ty))
    }

    /// The address that a load or store of `ty` goes to, and the type that lies there.
    fn access(
        &mut self,
        access: ffi::Value<'a>,
        pointer: ffi::Value<'a>,
        ty: ffi::Type<'a>,
    ) -> Result<(Value, TypeId)> {
        let address = self.address(pointer, ty)?;
        let wanted = self.exporter.ty(ty)?;
        let types = &self.exporter.module.types;
        match types.pointee(self.type_of(address)) {
            Some((stored, _)) if stored == wanted || types.bits(stored) == ty.bits() => Ok((address, stored)),
            _ => Err(illegal("an access does not match the size of its element", access)),
        }
    }

    fn bitcast(&mut self, value: Value, ty: TypeId) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        let module = self.module();
        match (value, module.as_constant(value).map(|constant| &constant.kind)) {
            (_, Some(&ConstantKind::Int(bits))) if module.types.is_float(ty) => {
                module.constant(ty, ConstantKind::Float(bits))
            }
            (_, Some(&ConstantKind::Float(bits))) => module.int(ty, bits),
            (Value::Constant(_) | Value::Global(_), _) => {
                module.constant(ty, ConstantKind::Cast(CastOp::Bitcast, value))
            }
            _ => self.push(Opcode::Cast(CastOp::Bitcast), ty, [value]),
        }
    }

    fn address(&mut self, pointer: ffi::Value<'a>, wanted: ffi::Type<'a>) -> Result<Value> {
        let key = (pointer, wanted);
        if let Some(&known) = self.addresses.get(&key).or_else(|| self.lasting_addresses.get(&key)) {
            return Ok(known);
        }
        let layout = self.exporter.layout;
        let address = pointer.address(layout);
        let root = type_behind(address.base).ok_or_else(|| illegal("a pointer has no one variable", address.base))?;
        let base = self.value(address.base)?;
        let (path, found) = find_path(layout, root, address, |part| stands_for(layout, part, wanted))
            .ok_or_else(|| illegal("a pointer leads to no field or element", pointer))?;
        let indices: Operands = path.into_iter().map(|index| self.index(index)).collect::<Result<_>>()?;
        let found = self.exporter.ty(found)?;
        let typed = if indices.is_empty() { base } else { self.element_pointer(base, &indices, found) };
        self.addresses.insert(key, typed);
        Ok(typed)
    }

    fn index(&mut self, Index { constant, terms, divisor }: Index<'a>) -> Result<Value> {
        let mut sum = None;
        for (term, factor) in terms {
            let mut value = self.value(term)?;
            if term.ty().bits() != 32 {
                let cast = if term.ty().bits() < 32 { CastOp::SExt } else { CastOp::Trunc };
                value = self.push(Opcode::Cast(cast), TypeId::I32, [value]);
            }
            let value = self.scale(BinaryOp::Mul, value, factor);
            sum = Some(sum.map_or(value, |sum| self.integer(BinaryOp::Add, sum, value)));
        }
        let Some(sum) = sum else { return Ok(self.module().i32(constant as u32)) };
        let elements = self.scale(BinaryOp::SDiv, sum, divisor);
        Ok(self.add_constant(elements, constant as u32))
    }

    fn scale(&mut self, op: BinaryOp, value: Value, factor: i64) -> Value {
        if factor == 1 {
            return value;
        }
        let factor = self.module().i32(factor as u32);
        self.integer(op, value, factor)
    }

    /// The address of the `element` that `indices` select in what `base` points to.
    pub fn element_pointer(&mut self, base: Value, indices: &[Value], element: TypeId) -> Value {
        let base_type = self.type_of(base);
        let module = self.module();
        let space = module.types.pointee(base_type).map_or(0, |(_, space)| space);
        let ty = module.types.pointer(element, space);
        let operands = [base, module.i32(0)].into_iter().chain(indices.iter().copied());
        if operands.clone().all(|operand| module.constant_type(operand).is_some()) {
            module.constant(ty, ConstantKind::GetElementPtr { in_bounds: true, operands: operands.collect() })
        } else {
            self.push(Opcode::GetElementPtr { in_bounds: false }, ty, operands)
        }
    }
}
