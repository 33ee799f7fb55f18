//! Creates resource handles in the way of each shader model, and finds which ranges of resources are still used.

use dxil::Op;
use dxil::ir::{ConstantKind, Global, Opcode, TypeId, Value, attachment};
use dxil::op::Slot;
use dxil::program::{Resource, ResourceClass};

use super::function::FunctionExporter;
use super::{Result, illegal};
use crate::emit::registers::Bound;
use crate::ffi;
use crate::ir::RangeId;
use crate::ir::vocabulary::{Marker, used_handles};

/// The first shader model, 6.x, in which handles carry their binding and properties.
const ANNOTATED_HANDLES: u8 = 6;

/// The index of a handle, if that is a constant. The validator takes only those that lie inside the range.
fn fixed_index(index: ffi::Value, resource: Option<&Resource>) -> Option<u32> {
    // Without optimisation, a variable that is set on only one path leaves a phi even for a resource that is no array.
    if index.is_undef() || resource.is_some_and(|resource| resource.dimensions.is_empty()) {
        return Some(0);
    }
    let index = index.as_int()? as u32;
    // Unrolling leaves indices past the end under conditions that are never true. They wrap, as in DXC.
    Some(resource.and_then(|resource| index.checked_rem(resource.binding.count)).unwrap_or(index))
}

impl<'a> FunctionExporter<'_, 'a> {
    /// Creates the handle of each fixed register once, at the start of a shader. A library leaves them where they are
    /// used, as a value that lives across a ray's tracing has to be saved.
    pub fn create_fixed_handles(&mut self, function: ffi::Function<'a>) -> Result<()> {
        if self.exporter.program.model.is_library() {
            return Ok(());
        }
        let mut fixed = Vec::new();
        for call in used_handles(function.module()).filter(|call| call.block().function() == function) {
            if let Some(index) = call.operand(1).as_int()
                && self.range(call)?.id.is_some()
            {
                fixed.push(((RangeId::of(call.operand(0)), index), call));
            }
        }
        fixed.sort_by_key(|&(register, call)| (register, call.location()));
        for calls in fixed.chunk_by(|a, b| a.0 == b.0) {
            self.location = calls[0].1.location();
            let handle = self.create_handle(calls[0].1)?;
            calls.iter().for_each(|&(_, call)| *self.results.item(*call) = Some(handle));
        }
        Ok(())
    }

    /// Exports a call of the handle marker.
    pub fn handle(&mut self, call: ffi::Call<'a>) -> Result<Option<Value>> {
        (call.is_used() && self.results.get(*call).is_none()).then(|| self.create_handle(call)).transpose()
    }

    /// Exports a call of `LoadResource` or `StoreResource`.
    pub fn passed_resource(&mut self, call: ffi::Call<'a>) -> Result<Option<Value>> {
        let context = call.context();
        let pointer = self.pointer_to(call.operand(0), context.slot_type(Slot::Handle, context.void()))?;
        if call.marker() == Some(Marker::LoadResource) {
            let ty = self.module().slot_type(Slot::Handle, TypeId::VOID);
            return Ok(Some(self.push(Opcode::Load { align: 4, volatile: false }, ty, [pointer])));
        }
        let handle = self.value(call.operand(1))?;
        self.push(Opcode::Store { align: 4, volatile: false }, TypeId::VOID, [pointer, handle]);
        Ok(None)
    }

    fn range(&self, call: ffi::Call<'a>) -> Result<&'a Bound> {
        let range = RangeId::of(call.operand(0)).and_then(|range| self.exporter.bindings.get(range));
        range.ok_or_else(|| illegal("a handle's resource is not known", *call))
    }

    fn create_handle(&mut self, call: ffi::Call<'a>) -> Result<Value> {
        let (program, Bound { properties, id, is_passed, .. }) = (self.exporter.program, self.range(call)?);
        let resource = id.map(|id| (id, &program.resources[properties.class][id as usize]));
        let fixed = fixed_index(call.operand(1), resource.map(|(_, resource)| resource));
        let index = match fixed {
            Some(fixed) => self.module().i32(fixed),
            None => self.value(call.operand(1))?,
        };
        let non_uniform = !call.operand(2).is_zero() && fixed.is_none();
        let non_uniform_flag = self.module().int(TypeId::I1, non_uniform.into());
        let annotates = program.model.at_least(ANNOTATED_HANDLES);
        let handle = match resource {
            None if *is_passed => {
                let ty = self.type_of(index);
                self.operation(Op::CreateHandleForLib, ty, &[index])
            }
            None => {
                let is_sampler = self.module().int(TypeId::I1, u64::from(properties.class == ResourceClass::Sampler));
                self.operation(Op::CreateHandleFromHeap, TypeId::VOID, &[index, is_sampler, non_uniform_flag])
            }
            Some((_, resource)) if program.model.is_library() => self.library_handle(resource, index, non_uniform),
            Some((id, Resource { binding, .. })) => {
                let register = self.add_constant(index, binding.register);
                let class = self.module().int(TypeId::I8, properties.class as u64);
                if annotates {
                    let [first, last, space] =
                        [binding.register, binding.last_register(), binding.space].map(|it| self.module().i32(it));
                    let binding = self.structure(Slot::ResBind, vec![first, last, space, class]);
                    self.operation(Op::CreateHandleFromBinding, TypeId::VOID, &[binding, register, non_uniform_flag])
                } else {
                    let id = self.module().i32(id);
                    self.operation(Op::CreateHandle, TypeId::VOID, &[class, id, register, non_uniform_flag])
                }
            }
        };
        if !annotates {
            return Ok(handle);
        }
        let words = properties.encode().map(|word| self.module().i32(word));
        let properties = self.structure(Slot::ResourceProperties, words.into());
        Ok(self.operation(Op::AnnotateHandle, TypeId::VOID, &[handle, properties]))
    }

    fn structure(&mut self, slot: Slot, fields: Vec<Value>) -> Value {
        let module = self.module();
        let ty = module.slot_type(slot, TypeId::VOID);
        let is_zero = fields.iter().all(|&field| module.as_int(field) == Some(0));
        module.constant(ty, if is_zero { ConstantKind::Zero } else { ConstantKind::Aggregate(fields) })
    }

    /// A library loads a resource from a global variable, and leaves its binding to the linker or the runtime.
    fn library_handle(&mut self, resource: &'a Resource, index: Value, non_uniform: bool) -> Value {
        let super::Exporter { module, program, resource_globals, .. } = &mut *self.exporter;
        let name = resource.global.as_deref().unwrap_or(&resource.name);
        let global = *resource_globals.entry(name).or_insert_with(|| {
            let ty = dxil::metadata::symbol_type(module, resource, program.model);
            let global = Global { constant: true, align: 4, ..Global::new(&mut module.types, name, ty, 0) };
            module.add_global(global)
        });
        let mut pointer = Value::Global(global);
        let mut ty = module[global].ty;
        if !resource.dimensions.is_empty() {
            ty = module.types.member(ty, 0).expect("an array of resources is an array");
            pointer = self.element_pointer(pointer, &[index], ty);
            if non_uniform {
                let node = self.exporter.enabling_node();
                self.attach(attachment::NON_UNIFORM, node);
            }
        }
        let object = self.push(Opcode::Load { align: 4, volatile: false }, ty, [pointer]);
        self.operation(Op::CreateHandleForLib, ty, &[object])
    }
}
