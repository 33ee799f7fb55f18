//! `narrow-loads`: a raw buffer load fetches no component after the last one that is used.

use dxil::Op;

use crate::ffi::{Change, Function, Opcode, Value};
use crate::passes::vocabulary::Callee;
use crate::passes::{Result, Scope};

const MASK: u32 = 3;
const COMPONENTS: u32 = 4;

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let mut changed = false;
    for load in function.calls_of(|callee| callee == Callee::Operation(Op::RawBufferLoad)) {
        let component =
            |user: Value| user.is(Opcode::ExtractValue).then(|| user.indices()[0]).filter(|&index| index < COMPONENTS);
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
