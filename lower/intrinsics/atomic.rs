//! The `Interlocked` functions and methods.

use dxil::Op;
use hlsl::builtins::Atomic;
use hlsl::interface::Misuse;
use hlsl::types::Scalar;

use super::buffer::Bytes;
use super::call::Call;
use super::object::Resource;
use crate::ffi::{AtomicOp, Value};
use crate::ir::opcodes::BUFFER_ATOMICS;
use crate::lower::builder::Builder;
use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::{Place, ResourceAddress};
use crate::lower::value::Parts;

/// What an atomic operation changes.
enum Target<'a> {
    Resource(ResourceAddress<'a>),
    /// Groupshared memory or a node's record.
    Pointer(Value<'a>),
}

pub fn lower<'a>(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>, atomic: Atomic) -> Result<()> {
    let b = cx.b;
    let mut inputs = call.inputs(cx)?.concat();
    let given = call.scalar_of_argument(cx, 1);
    // A byte-address buffer has no type of its own to say how values compare.
    let (place, scalar) = match call.this {
        Some(_) => {
            let ty = call.hir.arguments[1].ty;
            (Place::in_storage(Bytes::at(Resource::of(cx, call)?, inputs.remove(0), ty), ty), given)
        }
        None => (call.arguments[0].clone(), call.scalar_of_argument(cx, 0)),
    };
    let integer = if scalar.is_float() { Scalar::U32 } else { scalar };
    let operands: Parts = inputs.iter().map(|&value| b.bitcast(value, integer)).collect();
    let target = match target(cx, &place) {
        Ok(target) => target,
        Err(error) => {
            cx.report(*error, call.span);
            return Ok(());
        }
    };
    let old = match (target, operation(atomic, scalar.is_signed())) {
        (Target::Pointer(pointer), Some(op)) => b.llvm.atomic_rmw(op, pointer, operands[0]),
        (Target::Pointer(pointer), None) => b.extract(b.llvm.cmpxchg(pointer, operands[0], operands[1]), 0),
        (Target::Resource(address), op) => {
            on_resource(b, &address, op.and_then(|op| BUFFER_ATOMICS.to_dxil(op)), &operands)
        }
    };
    let wanted = call.hir.arguments.last().map_or(scalar, |last| cx.scalar_of(last.ty));
    call.set_outputs(cx, [b.bitcast(old, wanted)])
}

/// None for a comparing exchange.
fn operation(atomic: Atomic, is_signed: bool) -> Option<AtomicOp> {
    Some(match atomic {
        Atomic::Add => AtomicOp::Add,
        Atomic::And => AtomicOp::And,
        Atomic::Or => AtomicOp::Or,
        Atomic::Xor => AtomicOp::Xor,
        Atomic::Min if is_signed => AtomicOp::Min,
        Atomic::Max if is_signed => AtomicOp::Max,
        Atomic::Min => AtomicOp::UMin,
        Atomic::Max => AtomicOp::UMax,
        Atomic::Exchange => AtomicOp::Xchg,
        Atomic::CompareExchange => return None,
    })
}

fn on_resource<'a>(
    b: &Builder<'a>,
    address: &ResourceAddress<'a>,
    code: Option<u32>,
    values: &[Value<'a>],
) -> Value<'a> {
    let op = if code.is_some() { Op::AtomicBinOp } else { Op::AtomicCompareExchange };
    let handle = b.handle(&address.resource);
    let operands = [&[handle], code.map(|code| b.i32(code)).as_slice(), &address.coordinates, values].concat();
    b.dx(op, values[0].ty(), &operands)
}

fn target<'a>(cx: &mut FunctionBuilder<'a>, place: &Place<'a>) -> Result<Target<'a>> {
    if place.bits.is_some() {
        return Err(Error::unplaced(Misuse::AtomicOnBitField));
    }
    let in_resource = match place.storage() {
        Some(storage) => place.with_access(cx.types, |access| storage.atomic_operands(cx, access))?,
        None => None,
    };
    let target = match in_resource {
        Some(address) => Some(Target::Resource(address)),
        None => cx.shared_pointer(place)?.map(Target::Pointer),
    };
    target.filter(|_| !place.is_read_only()).ok_or_else(|| Error::unplaced(Misuse::AtomicOnPrivate))
}
