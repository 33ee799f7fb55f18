//! What lies behind LLVM's untyped pointers, and how to reach any of its bytes with accesses of its own types.

mod access;
mod address;
mod bytes;
mod variables;
mod view;
mod words;

pub use access::{Access, accessed};
pub use address::{Index, find_path, scaled_address};
pub use bytes::{Bytes, Region};
pub use variables::{holds, retype};
pub use view::{Cell, View, has_parts, known_factor, type_behind};
pub use words::{Words, from_words, to_words};

use crate::ffi::{Opcode, Value};

/// The instructions that use a variable, itself or through GEPs.
pub fn accesses(variable: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let mut pending: Vec<Value> = variable.users().collect();
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                gep if gep.is(Opcode::Gep) => pending.extend(gep.users()),
                access if access.is_instruction() => return Some(access),
                _ => {}
            }
        }
    })
}

/// Whether all [`accesses`] pass a test. It stops at the first that fails, however many functions use the variable.
pub fn all_accesses(pointer: Value, passes: &impl Fn(Value) -> bool) -> bool {
    pointer.users().all(|user| match user.is(Opcode::Gep) {
        true => all_accesses(user, passes),
        false => !user.is_instruction() || passes(user),
    })
}

/// The kinds of memory intrinsic. Their operands are the target, the source or the byte, the length, and volatility.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Copy,
    Move,
    Fill,
}

impl Transfer {
    pub fn of(call: Value) -> Option<Self> {
        let callee = call.callee()?;
        let (kind, rest) = callee.name().strip_prefix("llvm.mem")?.split_once('.')?;
        match kind {
            _ if rest.starts_with("element.") => None,
            "cpy" => Some(Self::Copy),
            "move" => Some(Self::Move),
            "set" => Some(Self::Fill),
            _ => None,
        }
    }
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
