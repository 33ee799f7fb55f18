//! `narrow-loads`: a raw buffer load fetches no component after the last one that is used. That includes a short vector
//! that was loaded whole and is used only in its components.

use dxil::Op;

use crate::ffi::{Builder, Call, Change, Function, Opcode, Value};
use crate::ir::vocabulary::{Callee, WIDEST_ACCESS};
use crate::passes::{Result, Scope};

/// The operand of `RawBufferLoad` that says which components it fetches.
const MASK: u32 = 3;

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let mut changed = false;
    for load in function.calls_of(|callee| callee == Callee::Operation(Op::RawBufferVectorLoad)) {
        changed |= load_components(load).is_some();
    }
    for load in function.calls_of(|callee| callee == Callee::Operation(Op::RawBufferLoad)) {
        let component = |user: Value| {
            user.is(Opcode::ExtractValue).then(|| user.indices()[0]).filter(|&index| index < WIDEST_ACCESS)
        };
        // The status speaks of all that was asked for. The validator wants a mask without gaps.
        let last = load.users().try_fold(0, |last, user| Some(component(user)?.max(last)));
        if let (Some(last), Some(mask)) = (last, load.operand(MASK).as_int())
            && mask >> (last + 1) != 0
        {
            load.set_operand(MASK, function.context().const_i8((2 << last) - 1));
            changed = true;
        }
    }
    Ok(Change::Instructions.when(changed))
}

/// Replaces the load of a short vector by one of scalars, if only those are used.
fn load_components(load: Call) -> Option<()> {
    let vector = load.only_user().filter(|user| user.is(Opcode::ExtractValue) && user.ty().is_vector())?;
    let count = Some(vector.ty().member_count()).filter(|&count| count <= WIDEST_ACCESS.into())?;
    let index =
        |user: Value| user.is(Opcode::ExtractElement).then(|| user.operand(1).as_int())?.filter(|&it| it < count);
    let lanes: Vec<_> = vector.users().map(|user| Some((user, index(user)? as u32))).collect::<Option<_>>()?;
    let builder = Builder::before(*load);
    let mut operands = Vec::from_iter(load.arguments());
    operands.insert(MASK as usize, builder.context().const_i8((1 << count) - 1));
    let scalars = builder.dx(Op::RawBufferLoad, vector.ty().scalar(), &operands);
    lanes.into_iter().for_each(|(lane, index)| lane.replace_with(builder.extract_value(scalars, index)));
    [vector, *load].into_iter().for_each(Value::erase);
    Some(())
}
