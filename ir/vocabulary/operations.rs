//! Declares and calls DXIL operations, and tells LLVM what each may do.

use dxil::ir::address_space;
use dxil::op::{Effect, Op, Role, Slot, Traits};

use super::{fold_operation, push_type_name};
use crate::ffi::{Attribute, Builder, Context, Function, IntPredicate, Linkage, Memory, Type, TypeKind, Value};

/// The most scalars that one load or store of a resource moves, unless it takes a vector.
pub const WIDEST_ACCESS: u32 = 4;

/// Who may change the resource that a load reads.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Access {
    /// Nobody: a shader resource view.
    Immutable,
    /// This thread, and others across a barrier: an unordered-access view.
    Writable,
    /// Any thread at any time: `globallycoherent`.
    Coherent,
}

impl<'a> Context<'a> {
    /// The type that `slot` has in an overload. Slots that do not depend on it take any type.
    ///
    /// A 16-bit `CBufRet` always has eight fields. With minimum precision only the first four exist in DXIL.
    pub fn slot_type(self, slot: Slot, overload: Type<'a>) -> Type<'a> {
        let i32 = self.i32();
        let named = |stem: &str, fields: &[Type<'a>]| self.named_struct(&format!("dx.types.{stem}"), fields);
        let overloaded = |stem: &str, fields: &[Type<'a>]| {
            let mut name = stem.to_owned();
            push_type_name(&mut name, overload);
            named(&name, fields)
        };
        match slot {
            Slot::Void => self.void(),
            Slot::I1 => self.i1(),
            Slot::I8 => self.i8(),
            Slot::I16 => self.i16(),
            Slot::I32 => i32,
            Slot::I64 => self.i64(),
            Slot::F16 => self.f16(),
            Slot::F32 => self.f32(),
            Slot::F64 => self.f64(),
            Slot::T => overload,
            Slot::Element => overload.scalar(),
            Slot::I1Like => overload.with_scalar(self.i1()),
            Slot::I32Like => overload.with_scalar(i32),
            Slot::ResRet if overload.is_vector() => overloaded("ResRet", &[overload, i32]),
            Slot::ResRet => overloaded("ResRet", &[overload, overload, overload, overload, i32]),
            Slot::CBufRet => overloaded("CBufRet", &[overload; 8][..128 / overload.bits().max(16) as usize]),
            Slot::Four => named(&format!("fouri{}", overload.bits()), &[overload; 4]),
            Slot::Handle => named("Handle", &[self.pointer(0)]),
            Slot::HitObject => named("HitObject", &[self.pointer(0)]),
            Slot::NodeHandle => named("NodeHandle", &[self.pointer(0)]),
            Slot::NodeRecordHandle => named("NodeRecordHandle", &[self.pointer(0)]),
            Slot::NodeInfo => named("NodeInfo", &[i32; 2]),
            Slot::NodeRecordInfo => named("NodeRecordInfo", &[i32; 2]),
            Slot::ResourceProperties => named("ResourceProperties", &[i32; 2]),
            Slot::ResBind => named("ResBind", &[i32, i32, i32, self.i8()]),
            Slot::Dimensions => named("Dimensions", &[i32; 4]),
            Slot::SamplePos => named("SamplePos", &[self.f32(); 2]),
            Slot::I32Carry => named("i32c", &[i32, self.i1()]),
            Slot::TwoI32 => named("twoi32", &[i32; 2]),
            Slot::FourI32 => named("fouri32", &[i32; 4]),
            Slot::SplitDouble => named("splitdouble", &[i32; 2]),
        }
    }
}

impl<'a> Builder<'a> {
    /// Calls an operation with the operands that follow its opcode. Unused ones are `undef`.
    ///
    /// `overload` is `void` for an operation that has none. For one that takes or returns a pointer to a user's
    /// structure, it is that named structure.
    pub fn dx(&self, op: Op, overload: Type<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        fold_operation(op, overload, arguments)
            .unwrap_or_else(|| self.dx_load(op, overload, arguments, Access::Writable))
    }

    /// Calls an operation that is overloaded on the type of its first operand.
    pub fn dx_math(&self, op: Op, arguments: &[Value<'a>]) -> Value<'a> {
        self.dx(op, arguments[0].ty(), arguments)
    }

    /// `IsNaN` or one of its relatives on a half, which drivers take for them only from shader model 6.9.
    pub fn classify_half(&self, op: Op, half: Value<'a>, min_precision: bool) -> Value<'a> {
        const EXPONENT: u64 = 0x7c00;
        let context = self.context();
        // As a float, a denormal half would be normal.
        if op != Op::IsNormal || min_precision {
            return self.dx_math(op, &[self.resize_float(half, context.f32(), min_precision)]);
        }
        let exponent = self.and(self.bitcast(half, context.i16()), context.i16().const_int(EXPONENT));
        let is_not = |bits| self.icmp(IntPredicate::Ne, exponent, context.i16().const_int(bits));
        self.and(is_not(0), is_not(EXPONENT))
    }

    /// Like [`Builder::dx`], for the texture and buffer loads, which LLVM may merge or move as far as `access` allows.
    pub fn dx_load(&self, op: Op, overload: Type<'a>, arguments: &[Value<'a>], access: Access) -> Value<'a> {
        let mut name = String::with_capacity(48);
        name.extend(["dx.", op.name()]);
        push_type_name(&mut name, overload);
        name.push_str(match access {
            Access::Immutable => ".immutable",
            Access::Writable => "",
            Access::Coherent => ".coherent",
        });
        // A payload may be local or groupshared.
        if overload.kind() == TypeKind::Struct
            && arguments.iter().any(|argument| matches!(argument.ty().kind(), TypeKind::Pointer(1..)))
        {
            name.push_str(".shared");
        }
        let module = self.module();
        let function = module.function(&name).unwrap_or_else(|| {
            let function = module.add_function(&name, function_type(op, overload, arguments), Linkage::External);
            add_attributes(function, op, access);
            function
        });
        self.call(function, arguments)
    }
}

/// Whether an operation is overloaded on this scalar or vector.
pub fn has_overload(op: Op, ty: Type) -> bool {
    let letter = match ty.scalar().kind() {
        TypeKind::Float(16) => 'h',
        TypeKind::Float(32) => 'f',
        TypeKind::Float(_) => 'd',
        TypeKind::Int(1) => '1',
        TypeKind::Int(16) => 'w',
        TypeKind::Int(32) => 'i',
        TypeKind::Int(64) => 'l',
        _ => return false,
    };
    op.overloads().split('<').nth(ty.is_vector().into()).is_some_and(|letters| letters.contains(letter))
}

/// The tag that holds [`Value::indexed_variable`].
const VARIABLE_TAG: &str = "hl.variable";

impl Value<'_> {
    /// Notes which variable a read of a row of a constant or texture buffer belongs to, by its offset in the buffer.
    pub fn set_indexed_variable(self, offset: u32) {
        self.set_tag(VARIABLE_TAG, offset);
    }

    /// The offset of the variable that this reads a row of, if the row is not a constant and so does not tell.
    pub fn indexed_variable(self) -> Option<u32> {
        let has_index = self.as_call()?.arguments().nth(1).is_some_and(|row| !row.is_constant());
        (has_index && self.ty().is_aggregate()).then(|| self.tag(VARIABLE_TAG))?
    }
}

/// The structure behind the pointer that a call of an operation takes or returns.
pub fn pointee_of(call: Value<'_>) -> Option<Type<'_>> {
    let callee = call.callee()?;
    let overload = callee.name().strip_prefix("dx.")?.split_once('.')?.1;
    call.context().find_struct(overload.strip_suffix(".shared").unwrap_or(overload))
}

fn function_type<'a>(op: Op, overload: Type<'a>, arguments: &[Value<'a>]) -> Type<'a> {
    assert_eq!(op.operands().len(), arguments.len(), "operands of {}", op.name());
    let context = overload.context();
    let by_pointer = |slot| slot == Slot::T && op.has_structure_overload();
    let parameters: Vec<Type> = (op.operands().iter().zip(arguments))
        .map(|(&slot, argument)| if by_pointer(slot) { argument.ty() } else { context.slot_type(slot, overload) })
        .collect();
    let result = if by_pointer(op.result()) {
        context.pointer(if op == Op::GetNodeRecordPtr { address_space::NODE_RECORD } else { 0 })
    } else {
        context.slot_type(op.result(), overload)
    };
    result.function(&parameters)
}

fn add_attributes(function: Function, op: Op, access: Access) {
    let memory = memory(op, access);
    function.set_memory(memory);
    function.add_attribute(Attribute::NoBuiltin);
    function.add_attribute(Attribute::NoUnwind);
    function.add_attribute(if op.effect() == Effect::NoReturn { Attribute::NoReturn } else { Attribute::WillReturn });
    // A wave operation that only reads is kept in place by the hidden memory that it reads.
    let joins_lanes = op.traits().intersects(Traits::WAVE | Traits::BARRIER) && op.effect() != Effect::ReadOnly;
    // The index of an input or a record may be in range only where the source reads it.
    let needs_its_guard = op.has_structure_overload() || op.has(Role::InputId);
    if joins_lanes || op.traits().contains(Traits::GRADIENT) {
        function.add_attribute(Attribute::Convergent);
    } else if op.effect() == Effect::Pure && !needs_its_guard {
        function.add_attribute(Attribute::Speculatable);
    }
}

fn memory(op: Op, access: Access) -> Memory {
    // Only a shader resource view can be sampled.
    let samples = op.has(Role::Sampler);
    let takes_pointer = op.has_structure_overload() && op.result() != Slot::T;
    match (op, op.effect()) {
        (_, Effect::Pure) => Memory::None,
        (
            Op::CBufferLoad
            | Op::CBufferLoadLegacy
            | Op::GetDimensions
            | Op::CheckAccessFullyMapped
            | Op::GetMeshPayload,
            _,
        ) => Memory::None,
        (_, Effect::ReadOnly) if takes_pointer => Memory::Read,
        (_, Effect::ReadOnly) if samples => Memory::None,
        (_, Effect::ReadOnly) => match access {
            Access::Immutable => Memory::None,
            Access::Writable => Memory::ReadHidden,
            Access::Coherent => Memory::Hidden,
        },
        // These order groupshared memory and node records, or end the shader and so publish its payload.
        (_, Effect::NoDuplicate | Effect::NoReturn) => Memory::Any,
        (Op::DispatchMesh | Op::OutputComplete | Op::FinishedCrossGroupSharing | Op::ReportHit, _) => Memory::Any,
        _ if takes_pointer => Memory::ArgumentsAndHidden,
        _ => Memory::Hidden,
    }
}
