//! Lowers calls. What lies outside the shader, such as `TraceRay` or a library's caller, only exchanges values with it.

use dxil::Op;
use dxil::ir::{FunctionId, Instruction, Opcode, TypeId};
use dxil::op::Slot as Shape;
use dxil::program::StageProperties;
use smallvec::smallvec;

use super::lower::{Frame, Lowering};
use super::values::{flat, scalars};
use super::{Action, Slot, Slots};
use crate::{Fault, Scalar};

/// A value that crosses the shader's edge; for a pointer, what it points to crosses.
type Typed = (Slots, TypeId);

impl Lowering<'_> {
    /// The whole run of a thread: it gets its arguments, runs `function`, and hands back the results.
    pub fn entry(&mut self, function: FunctionId) -> Result<(), Fault> {
        let module = self.module;
        let (result, parameters) = module.types.signature(module[function].ty);
        let arguments: Vec<Typed> = parameters.iter().map(|&ty| (self.receive("parameter", &[], ty), ty)).collect();
        self.passed_back = arguments.iter().filter(|&&(_, ty)| self.is_pointer(ty)).cloned().collect();
        let returned = self.inline(function, arguments.into_iter().map(|(slots, _)| slots).collect())?;
        self.hand_back(Some((returned, result)));
        if let Some(StageProperties::Hull(hull)) =
            self.program.entry_of(&module[function].name).map(|it| &it.properties)
            && let Some(patch_function) = module.function_named(&hull.patch_constant_function)
        {
            self.inline(patch_function, Vec::new())?;
        }
        Ok(())
    }

    /// Gives the caller the entry point's result, and what its parameters now hold.
    fn hand_back(&mut self, result: Option<Typed>) {
        let results: Vec<Typed> = self.passed_back.iter().cloned().chain(result).collect();
        let outputs = self.contents(&results);
        if !outputs.is_empty() {
            self.emit(Action::Exchange("return".into()), &outputs, &[]);
        }
    }

    pub fn call(
        &mut self,
        frame: &Frame,
        call: &Instruction,
        callee: FunctionId,
        arguments: Vec<Slots>,
    ) -> Result<Slots, Fault> {
        let module = self.module;
        let types = call.operands.iter().map(|&value| module.type_of(frame.function, value));
        let typed: Vec<Typed> = arguments.iter().cloned().zip(types).collect();
        Ok(match module.as_op(call) {
            Some((Op::CreateHandleForLib, &[resource])) => {
                // The operand is loaded from the resource's global, whose address tells more than its contents.
                let load = frame.function.definition(resource).filter(|it| matches!(it.opcode, Opcode::Load { .. }));
                let operands = load.map_or(Slots::new(), |load| self.slots(frame, load.operands[0]));
                self.emit(Action::Operation(Op::CreateHandleForLib), &operands, &[Scalar::POINTER])
            }
            Some((op, _)) => self.operation(op, &typed[1..], call.ty),
            None if module[callee].name.starts_with("llvm.") => Slots::new(),
            None if module[callee].is_declaration() => self.exchange(&module[callee].name, &typed, call.ty, true),
            None => self.inline(callee, arguments)?,
        })
    }

    fn operation(&mut self, op: Op, operands: &[Typed], result: TypeId) -> Slots {
        let module = self.module;
        if op != Op::GetNodeRecordPtr && self.is_pointer(result) || operands.iter().any(|&(_, ty)| self.is_pointer(ty))
        {
            return self.exchange(op.name(), operands, result, !matches!(op, Op::DispatchMesh | Op::ReportHit));
        }
        let types = scalars(module, result);
        let slots: Vec<Slots> = operands.iter().map(|(slots, _)| slots.clone()).collect();
        if module.types.is_vector(result) && op.operands().first() == Some(&Shape::T) {
            return self.for_each_scalar(|| Action::Operation(op), &slots, &types);
        }
        let overload = op.overload_of(&module.types, result, operands.iter().map(|&(_, ty)| ty));
        let results = match overload {
            TypeId::VOID => self.emit(Action::Operation(op), &flat(&slots), &types),
            _ => self.emit_on(scalars(module, overload)[0], Action::Operation(op), &flat(&slots), &types),
        };
        if op.effect() == dxil::op::Effect::NoReturn {
            // The payload outlives `IgnoreHit` and `AcceptHitAndEndSearch`.
            self.hand_back(None);
            self.emit(Action::Exit, &[], &[]);
        }
        results
    }

    fn is_pointer(&self, ty: TypeId) -> bool {
        self.module.types.pointee(ty).is_some()
    }

    /// The scalars of `values`, with pointers followed.
    fn contents(&mut self, values: &[Typed]) -> Vec<Slot> {
        let scalars_of = |(slots, ty): &Typed| match self.pointee(*ty) {
            TypeId::VOID => slots.clone(),
            pointee => self.emit(Action::Load, slots, &scalars(self.module, pointee)),
        };
        values.iter().flat_map(scalars_of).collect()
    }

    /// Hands `operands` out and takes in a value of type `ty`; for a pointer, new memory and its contents.
    fn receive(&mut self, name: &str, operands: &[Slot], ty: TypeId) -> Slots {
        let carried = if self.is_pointer(ty) { self.pointee(ty) } else { ty };
        let values = self.emit(Action::Exchange(name.into()), operands, &scalars(self.module, carried));
        if carried == ty {
            return values;
        }
        let pointer = self.local(values.len());
        self.emit(Action::Store, &[&[pointer], &values[..]].concat(), &[]);
        smallvec![pointer]
    }

    fn exchange(&mut self, name: &str, operands: &[Typed], result: TypeId, writes_back: bool) -> Slots {
        let outputs = self.contents(operands);
        let results = self.receive(name, &outputs, result);
        for (pointer, ty) in operands {
            if writes_back && self.is_pointer(*ty) {
                let values = self.receive(name, &[], self.pointee(*ty));
                self.emit(Action::Store, &[&pointer[..], &values[..]].concat(), &[]);
            }
        }
        results
    }
}
