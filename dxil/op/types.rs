//! The function types of DXIL operations, and the `dx.types` structures in them.

use super::{Effect, Op, Slot};
use crate::ir::{Attribute, Function, FunctionId, Keyword, Module, Type, TypeId, Types};

/// The part of a function's or structure's name that stands for an overload, such as `f32` or `v4i16`.
fn overload_name(types: &Types, overload: TypeId) -> String {
    match &types[overload] {
        Type::Half => "f16".into(),
        Type::Float => "f32".into(),
        Type::Double => "f64".into(),
        Type::Int(bits) => format!("i{bits}"),
        Type::Vector { element, length } => format!("v{length}{}", overload_name(types, *element)),
        Type::Pointer { pointee, .. } => overload_name(types, *pointee),
        Type::Struct { name: Some(name), .. } => name.clone(),
        _ => String::new(),
    }
}

impl Op {
    /// The name of the function that performs this overload, such as `dx.op.unary.f32`.
    pub fn function_name(self, types: &Types, overload: TypeId) -> String {
        match overload {
            TypeId::VOID => format!("dx.op.{}", self.class_name()),
            _ => format!("dx.op.{}.{}", self.class_name(), overload_name(types, overload)),
        }
    }

    /// The overload of a call with this result and these operands, which follow the opcode.
    pub fn overload_of(self, types: &Types, result: TypeId, mut operands: impl Iterator<Item = TypeId>) -> TypeId {
        let overload = match (self.result(), self.operands().iter().position(|&slot| slot == Slot::T)) {
            (Slot::T, _) => Some(result),
            (Slot::ResRet | Slot::CBufRet | Slot::Four, _) => types.member(result, 0),
            (_, Some(position)) => operands.nth(position),
            // A few operations have one overload, which shows in their name alone.
            (_, None) => [TypeId::I1, TypeId::I32, TypeId::F32, TypeId::F16, TypeId::F64]
                .into_iter()
                .find(|&ty| self.accepts(types, ty)),
        };
        overload.unwrap_or(TypeId::VOID)
    }
}

impl Module {
    /// The type that `slot` has in an overload. Slots that do not depend on it take any, such as `void`.
    pub fn slot_type(&mut self, slot: Slot, overload: TypeId) -> TypeId {
        const I32: TypeId = TypeId::I32;
        let types = &mut self.types;
        let opaque = |types: &mut Types| vec![types.pointer(TypeId::I8, 0)];
        let suffixed = |types: &Types, stem: &str| format!("{stem}{}", overload_name(types, overload));
        let (name, fields): (String, _) = match slot {
            Slot::Void => return TypeId::VOID,
            Slot::I1 => return TypeId::I1,
            Slot::I8 => return TypeId::I8,
            Slot::I16 => return TypeId::I16,
            Slot::I32 => return I32,
            Slot::I64 => return TypeId::I64,
            Slot::F16 => return TypeId::F16,
            Slot::F32 => return TypeId::F32,
            Slot::F64 => return TypeId::F64,
            Slot::T => return overload,
            Slot::Element => return types.scalar(overload),
            Slot::I1Like => return types.shaped_like(overload, TypeId::I1),
            Slot::I32Like => return types.shaped_like(overload, I32),
            Slot::ResRet if types.is_vector(overload) => (suffixed(types, "ResRet."), vec![overload, I32]),
            Slot::ResRet => (suffixed(types, "ResRet."), vec![overload, overload, overload, overload, I32]),
            Slot::CBufRet => match types.bits(overload) {
                64 => (suffixed(types, "CBufRet."), vec![overload; 2]),
                16 if self.native_16_bit => (suffixed(types, "CBufRet.") + ".8", vec![overload; 8]),
                _ => (suffixed(types, "CBufRet."), vec![overload; 4]),
            },
            Slot::Four => (suffixed(types, "four"), vec![overload; 4]),
            Slot::Handle => ("Handle".into(), opaque(types)),
            Slot::HitObject => ("HitObject".into(), opaque(types)),
            Slot::NodeHandle => ("NodeHandle".into(), opaque(types)),
            Slot::NodeRecordHandle => ("NodeRecordHandle".into(), opaque(types)),
            Slot::NodeInfo => ("NodeInfo".into(), vec![I32; 2]),
            Slot::NodeRecordInfo => ("NodeRecordInfo".into(), vec![I32; 2]),
            Slot::ResourceProperties => ("ResourceProperties".into(), vec![I32; 2]),
            Slot::ResBind => ("ResBind".into(), vec![I32, I32, I32, TypeId::I8]),
            Slot::Dimensions => ("Dimensions".into(), vec![I32; 4]),
            Slot::SamplePos => ("SamplePos".into(), vec![TypeId::F32; 2]),
            Slot::I32Carry => ("i32c".into(), vec![I32, TypeId::I1]),
            Slot::TwoI32 => ("twoi32".into(), vec![I32; 2]),
            Slot::FourI32 => ("fouri32".into(), vec![I32; 4]),
            Slot::SplitDouble => ("splitdouble".into(), vec![I32; 2]),
        };
        types.named_struct(format!("dx.types.{name}"), fields)
    }

    /// The function that performs an overload of `op`, declared on first use.
    pub fn declare_op(&mut self, op: Op, overload: TypeId) -> FunctionId {
        let name = op.function_name(&self.types, overload);
        if let Some(declared) = self.function_named(&name) {
            return declared;
        }
        let result = self.slot_type(op.result(), overload);
        let slots = [Slot::I32].iter().chain(op.operands());
        let parameters = slots.map(|&slot| self.slot_type(slot, overload)).collect();
        let effect = match op.effect() {
            Effect::Pure => Some(Keyword::ReadNone),
            Effect::ReadOnly => Some(Keyword::ReadOnly),
            Effect::ArgumentMemory => Some(Keyword::ArgMemOnly),
            Effect::NoDuplicate => Some(Keyword::NoDuplicate),
            Effect::NoReturn => Some(Keyword::NoReturn),
            Effect::Any => None,
        };
        let mut function = Function::new(&mut self.types, name, result, parameters);
        function.attributes.function = effect.into_iter().chain([Keyword::NoUnwind]).map(Attribute::Keyword).collect();
        function.attributes.function.sort();
        self.add_function(function)
    }
}
