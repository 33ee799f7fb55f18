//! The markers: calls that hide undefined behaviour from LLVM, or carry what the source said to a pass.

use dxil::op::{Op, Slot};

use super::{fold_marker, push_type_name};
use crate::ffi::{Attribute, Builder, Call, Linkage, LoopHint, Memory, Opcode, Type, Value};

/// The tag of a branch or switch that has a [`BranchHint`].
pub const BRANCH_HINT: &str = "dx.controlflow.hints";

/// The tag of a [`Marker::Loop`] whose `[unroll]` is dropped without a word if it cannot be met.
pub const OPTIONAL_UNROLL: &str = "hl.unroll.optional";

/// What [`Marker::Break`] is read from. Drivers know the name, and keep the branches on it until they have found the
/// loops.
pub const BREAK_TABLE: &str = "dx.break.cond";

/// The most iterations that are unrolled to find the end of a loop, as in DXC.
pub const MOST_TRIPS: u32 = 1024;

/// An attribute of an `if` or `switch`. The discriminants are DXIL's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BranchHint {
    Branch = 1,
    Flatten = 2,
    ForceCase = 5,
    Call = 6,
}

/// A function of ours that is no DXIL operation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Marker {
    /// `(range, index, non_uniform) -> handle`. At export the range and the flag are constants.
    Handle,
    /// `(pointer) -> i32`: reads a resource that a function of a `lib_6_x` library is passed. The result stands for it
    /// as the index of a handle.
    LoadResource,
    /// `(pointer, handle)`: writes a resource that is passed to another function.
    StoreResource,
    /// Gives its operand: `NonUniformResourceIndex`.
    NonUniform,
    /// Gives its operand, which is to be computed without fast math.
    Precise,
    /// Stands for this instruction, of which LLVM would assume too much.
    Guarded(Opcode),
    /// Gives its operand, a condition or an index that LLVM is to learn nothing from.
    Opaque,
    /// `() -> T`: the value of a variable that nothing has set.
    Unset,
    /// `() -> T`: a component past the end of a vector in a constant buffer, which nothing may use.
    PastTheEnd,
    /// `(value, opcode, x, y) -> T`: an operation such as `EvalCentroid` on the input that the value comes from.
    Evaluate,

    /// `(hint) -> token`, in the header of a loop.
    Loop,
    /// `(token)`, before a jump out of that loop.
    Leave,
    /// `() -> true`, which LLVM does not know.
    Break,
}

const NAMES: &[(Marker, &str)] = &[
    (Marker::Handle, "handle"),
    (Marker::LoadResource, "load_resource"),
    (Marker::StoreResource, "store_resource"),
    (Marker::NonUniform, "nonuniform"),
    (Marker::Precise, "precise"),
    (Marker::Guarded(Opcode::UDiv), "udiv"),
    (Marker::Guarded(Opcode::SDiv), "sdiv"),
    (Marker::Guarded(Opcode::URem), "urem"),
    (Marker::Guarded(Opcode::SRem), "srem"),
    (Marker::Guarded(Opcode::FPToUI), "fptoui"),
    (Marker::Guarded(Opcode::FPToSI), "fptosi"),
    (Marker::Guarded(Opcode::FPExt), "fpext"),
    (Marker::Guarded(Opcode::FPTrunc), "fptrunc"),
    (Marker::Guarded(Opcode::Trunc), "trunc"),
    (Marker::Guarded(Opcode::ZExt), "zext"),
    (Marker::Guarded(Opcode::SExt), "sext"),
    (Marker::Opaque, "opaque"),
    (Marker::Unset, "unset"),
    (Marker::PastTheEnd, "past_the_end"),
    (Marker::Evaluate, "evaluate"),
    (Marker::Loop, "loop"),
    (Marker::Leave, "leave"),
    (Marker::Break, "break"),
];

impl Marker {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// Whether export gives it its meaning. The passes remove all others.
    pub fn is_exported(self) -> bool {
        matches!(self, Self::Handle | Self::LoadResource | Self::StoreResource)
    }

    fn name(self) -> &'static str {
        NAMES.iter().find(|row| row.0 == self).expect("only divisions and conversions are guarded").1
    }

    fn attributes(self) -> (Memory, Option<Attribute>) {
        match self {
            Self::Handle | Self::Evaluate | Self::PastTheEnd => (Memory::None, None),
            Self::NonUniform | Self::Precise | Self::Guarded(_) | Self::Opaque | Self::Unset => {
                (Memory::None, Some(Attribute::Speculatable))
            }
            Self::LoadResource => (Memory::Read, None),
            Self::StoreResource => (Memory::ArgumentsAndHidden, None),
            Self::Loop | Self::Leave | Self::Break => (Memory::Hidden, None),
        }
    }
}

impl LoopHint {
    /// The operand of [`Marker::Loop`].
    fn encode(hint: Option<Self>) -> u32 {
        match hint {
            None => 0,
            Some(Self::DontUnroll) => 1,
            Some(Self::Unroll) => 2,
            Some(Self::UnrollCount(count)) => count.saturating_add(3),
        }
    }

    /// Replaces the hint of a call of [`Marker::Loop`].
    pub fn give_to_marker(self, call: Call) {
        call.set_operand(0, call.context().const_i32(Self::encode(Some(self))));
    }

    /// The hint of a call of [`Marker::Loop`].
    pub fn of_marker(call: Call) -> Option<Self> {
        match call.operand(0).as_int()? as u32 {
            0 => None,
            1 => Some(Self::DontUnroll),
            2 => Some(Self::Unroll),
            code => Some(Self::UnrollCount(code - 3)),
        }
    }
}

impl<'a> Builder<'a> {
    /// Calls a marker, unless it folds.
    pub fn mark(&self, marker: Marker, result: Type<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        if let Some(folded) = fold_marker(self, marker, result, arguments) {
            return folded;
        }
        let mut name = String::with_capacity(32);
        name.extend(["hl.", marker.name()]);
        if !marker.is_exported() && !matches!(marker, Marker::Loop | Marker::Leave | Marker::Break) {
            push_type_name(&mut name, result);
            if let Some(source) = arguments.first().map(|first| first.ty()).filter(|&source| source != result) {
                push_type_name(&mut name, source);
            }
        }
        let module = self.module();
        let function = module.function(&name).unwrap_or_else(|| {
            let parameters: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
            let function = module.add_function(&name, result.function(&parameters), Linkage::External);
            let (memory, extra) = marker.attributes();
            function.set_memory(memory);

            [Some(Attribute::NoBuiltin), Some(Attribute::NoUnwind), Some(Attribute::WillReturn), extra]
                .into_iter()
                .flatten()
                .for_each(|attribute| function.add_attribute(attribute));
            function
        });
        self.call(function, arguments)
    }

    /// The handle of element `index` of a range of resources. Call it right before each use.
    pub fn handle(&self, range: Value<'a>, index: Value<'a>) -> Value<'a> {
        let context = self.context();
        self.mark(
            Marker::Handle,
            context.slot_type(Slot::Handle, context.void()),
            &[range, index, context.const_bool(false)],
        )
    }

    pub fn load_resource(&self, pointer: Value<'a>) -> Value<'a> {
        self.mark(Marker::LoadResource, self.context().i32(), &[pointer])
    }

    pub fn store_resource(&self, pointer: Value, handle: Value) {
        self.mark(Marker::StoreResource, self.context().void(), &[pointer, handle]);
    }

    /// `NonUniformResourceIndex`, of a scalar of any type.
    pub fn non_uniform(&self, index: Value<'a>) -> Value<'a> {
        self.mark(Marker::NonUniform, index.ty(), &[index])
    }

    /// Marks a scalar that is stored to something `precise`. All that it is computed from loses fast math.
    pub fn precise(&self, value: Value<'a>) -> Value<'a> {
        self.mark(Marker::Precise, value.ty(), &[value])
    }

    /// `udiv`, `sdiv`, `urem` or `srem`, defined for every divisor.
    pub fn divide(&self, opcode: Opcode, dividend: Value<'a>, divisor: Value<'a>) -> Value<'a> {
        self.mark(Marker::Guarded(opcode), dividend.ty(), &[dividend, divisor])
    }

    /// `shl`, `lshr` or `ashr` by the low bits of `amount`, which may be an integer of any width.
    pub fn shift(&self, opcode: Opcode, value: Value<'a>, amount: Value<'a>) -> Value<'a> {
        let ty = value.ty();
        let amount = self.and(self.resize(amount, ty, false), ty.const_int((ty.scalar().bits() - 1).into()));
        self.binary(opcode, value, amount)
    }

    /// Converts a float to an integer. It is defined for every value, and constants saturate as they do on a GPU.
    pub fn float_to_int(&self, value: Value<'a>, to: Type<'a>, signed: bool) -> Value<'a> {
        self.mark(Marker::Guarded(if signed { Opcode::FPToSI } else { Opcode::FPToUI }), to, &[value])
    }

    /// Converts between floats. With `min_precision`, a half stands for "at least 16 bits", so LLVM must not move
    /// arithmetic across a conversion to or from it.
    pub fn resize_float(&self, value: Value<'a>, to: Type<'a>, min_precision: bool) -> Value<'a> {
        let from_bits = value.ty().scalar().bits();
        let to_bits = to.scalar().bits();
        let opcode = if to_bits < from_bits { Opcode::FPTrunc } else { Opcode::FPExt };
        if min_precision && (from_bits == 16) != (to_bits == 16) {
            self.mark(Marker::Guarded(opcode), to, &[value])
        } else {
            self.cast(opcode, value, to)
        }
    }

    /// The value of a variable that nothing has set. LLVM deletes code that branches on `undef`, so it is none.
    pub fn unset(&self, ty: Type<'a>) -> Value<'a> {
        self.mark(Marker::Unset, ty, &[])
    }

    /// A value that is an error if it is still used once dead code has gone.
    pub fn past_the_end(&self, ty: Type<'a>) -> Value<'a> {
        self.mark(Marker::PastTheEnd, ty, &[])
    }

    /// `op` on the input of a pixel shader that `value` comes from. `position` has the `i32`s that `op` takes beside it.
    pub fn evaluate_input(&self, op: Op, value: Value<'a>, position: &[Value<'a>]) -> Value<'a> {
        let context = self.context();
        let [x, y] = [0, 1].map(|index| position.get(index).copied().unwrap_or(context.const_i32(0)));
        self.mark(Marker::Evaluate, value.ty(), &[value, context.const_i32(op as u32), x, y])
    }

    /// Call this in the header of every loop, at the loop's location. It gives the token for [`Builder::leave_loop`].
    pub fn begin_loop(&self, hint: Option<LoopHint>) -> Value<'a> {
        let context = self.context();
        self.mark(Marker::Loop, context.i32(), &[context.const_i32(LoopHint::encode(hint))])
    }

    /// Call this right before the branch of a `break` or `return` that leaves loops, with the innermost one's token.
    /// The code that leads here then stays inside the loop where that matters.
    pub fn leave_loop(&self, token: Value) {
        self.mark(Marker::Leave, self.context().void(), &[token]);
    }
}

impl Value<'_> {
    /// Gives a conditional branch or a switch the attribute of its statement.
    pub fn set_branch_hint(self, hint: BranchHint) {
        self.set_tag(BRANCH_HINT, hint as u32);
    }
}
