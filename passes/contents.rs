//! What a function holds, found in one walk, so that the passes that have nothing to do need no walk of their own.

use bitflags::bitflags;

use crate::ffi::{Call, Function, Opcode, Type, TypeKind, Value};

bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Contents: u16 {
        /// Pointers, or accesses through them.
        const MEMORY = 1 << 0;
        const VECTORS = 1 << 1;
        /// Structs or arrays as values, other than those that calls give.
        const AGGREGATES = 1 << 2;
        /// Integers of another width than 1 and 32.
        const OTHER_WIDTHS = 1 << 3;
        /// A 16-bit value that a word could not stand for at about the same cost.
        const NEEDS_16_BITS = 1 << 4;
        const I16 = 1 << 5;
        const I64 = 1 << 6;
        const SWITCHES = 1 << 7;
    }
}

impl Contents {
    pub fn of_function(function: Function) -> Self {
        let context = function.context();
        let plain = [context.f32(), context.i32(), context.i1(), context.void()];
        let of_type = |ty: Type| if plain.contains(&ty) { Self::empty() } else { Self::of_type(ty) };
        let mut contents = Self::of_signature(function);
        for instruction in function.instructions() {
            use Opcode::*;
            let own = || of_type(instruction.ty());
            let first = || of_type(instruction.operand(0).ty());
            contents |= match instruction.opcode() {
                Some(Br | Unreachable | Ret) => continue,
                Some(Switch) => Self::SWITCHES | (first() - Self::I16 - Self::I64),
                Some(Alloca) => Self::MEMORY | instruction.allocated_type().map_or(Self::empty(), Self::of_memory),
                Some(Store) => Self::MEMORY | first(),
                Some(Load | AtomicRmw | CmpXchg) => Self::MEMORY | own(),
                Some(Call) => Self::of_call(instruction.expect_call(), of_type),
                Some(ExtractValue) if instruction.operand(0).is_constant() => Self::AGGREGATES | own(),
                Some(Add | Sub | And | Or | Xor | Shl) => own().cheaply(),
                Some(Trunc | ZExt | SExt) => (own() | first()).cheaply(),
                Some(FAdd | FSub | FMul | FDiv | Phi | Select | ExtractValue) => own(),
                _ => instruction.operands().fold(own(), |contents, operand| {
                    // A constant index says nothing of the hardware.
                    contents | (of_type(operand.ty()) - Self::I16 - Self::I64)
                }),
            };
        }
        contents
    }

    pub fn of_signature(function: Function) -> Self {
        let parameters = (0..).zip(function.parameters()).map(|(index, parameter)| {
            let pointee = parameter.ty().is_pointer().then(|| function.pointee(index)).flatten();
            Self::of_type(parameter.ty()) | pointee.map_or(Self::empty(), Self::of_memory)
        });
        parameters.chain([Self::of_type(function.ty().result())]).collect()
    }

    pub fn of_globals<'a>(globals: impl IntoIterator<Item = Value<'a>>) -> Self {
        globals.into_iter().filter_map(Value::allocated_type).map(Self::of_memory).collect()
    }

    fn of_call(call: Call, of_type: impl Fn(Type) -> Self) -> Self {
        // Any other argument was seen where it was made, but a copy may name two globals.
        let takes_pointer = call.arguments().len() > 0 && call.operand(0).ty().is_pointer();
        let own = match call.ty().kind() {
            TypeKind::Struct if call.ty().name().is_some() => Self::empty(),
            _ => of_type(call.ty()),
        };
        if takes_pointer { own | Self::MEMORY } else { own }
    }

    /// Of a variable, whose struct or array is no value.
    fn of_memory(ty: Type) -> Self {
        Self::of_type(ty) - Self::AGGREGATES
    }

    pub fn of_type(ty: Type) -> Self {
        match ty.kind() {
            TypeKind::Int(1 | 32) => Self::empty(),
            TypeKind::Int(16) => Self::OTHER_WIDTHS | Self::I16 | Self::NEEDS_16_BITS,
            TypeKind::Int(64) => Self::OTHER_WIDTHS | Self::I64,
            TypeKind::Int(_) => Self::OTHER_WIDTHS,
            TypeKind::Float(16) => Self::NEEDS_16_BITS,
            TypeKind::Pointer(_) => Self::MEMORY,
            TypeKind::Vector(element, _) => Self::VECTORS | Self::of_type(element),
            TypeKind::Array(element, _) => Self::AGGREGATES | Self::of_type(element),
            TypeKind::Struct => ty.members().fold(Self::AGGREGATES, |contents, field| contents | Self::of_type(field)),
            _ => Self::empty(),
        }
    }

    fn cheaply(self) -> Self {
        if self.contains(Self::VECTORS) { self } else { self - Self::NEEDS_16_BITS }
    }
}
