//! `fold-handle-casts`: a handle that `llvm.dx.resource.casthandle` casts and casts back is that handle.
//!
//! Guarantees that no such pair is left, nor a cast that nothing uses.

use crate::ffi::{Change, Function, Value};
use crate::ir::vocabulary::is_handle_cast;
use crate::passes::{Result, Scope};

pub fn run(function: Function, _: Scope) -> Result<Change> {
    let casts: Vec<Value> = function.instructions().filter(|&it| is_handle_cast(it)).collect();
    for &cast in &casts {
        let inner = cast.operand(0);
        if is_handle_cast(inner) && inner.operand(0).ty() == cast.ty() {
            cast.replace_uses(inner.operand(0));
        }
    }
    // LLVM takes a cast to have effects, so it would keep them all.
    let mut changed = false;
    for cast in casts.into_iter().rev().filter(|cast| !cast.is_used()) {
        cast.erase();
        changed = true;
    }
    Ok(Change::Instructions.when(changed))
}
