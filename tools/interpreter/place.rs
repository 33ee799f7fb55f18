//! Names for what a shader reads and writes, which mean the same in every compiler's output.

use std::fmt;
use std::rc::Rc;

use dxil::program::ResourceClass;

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Register {
    Bound {
        class: ResourceClass,
        space: u32,
        index: u32,
    },
    /// Made-up indices collide, so each `view` of a descriptor heap's slot is a resource of its own.
    Heap {
        index: u32,
        view: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    /// A constant, raw or structured buffer, at `[element, byte offset of a word]`.
    Words(Register),
    /// A texture or typed buffer, at `[x, y, z, level or sample, channel]`.
    Texels(Register),
    Counter(Register),
    /// A semantic, at `[thread, semantic index, column, vertex, signature]`.
    Semantic(Rc<str>),
    /// The operands or results of a call that leaves the shader, at `[thread, number of the call, scalar]`.
    Call(Rc<str>),
}

/// One scalar outside the shader.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub target: Target,
    pub at: [u32; 5],
}

impl Place {
    pub(crate) fn new<const N: usize>(target: Target, leading: [u32; N]) -> Self {
        let mut at = [0; 5];
        at[..N].copy_from_slice(&leading);
        Place { target, at }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Bound { class, space: 0, index } => write!(f, "{}{index}", class.register_letter()),
            Self::Bound { class, space, index } => write!(f, "{}{index}.space{space}", class.register_letter()),
            Self::Heap { index, .. } => write!(f, "heap[{index}]"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [a, b, c, d, e] = self.at;
        match &self.target {
            Target::Words(register) => write!(f, "{register}[{a}] at byte {b}"),
            Target::Texels(register) => write!(f, "{register}[{a}, {b}, {c}] channel {e}"),
            Target::Counter(register) => write!(f, "the counter of {register}"),
            Target::Semantic(name) if d == 0 => write!(f, "{name}{b} column {c} of thread {a}"),
            Target::Semantic(name) => write!(f, "{name}{b} column {c} of thread {a}, vertex {d}"),
            Target::Call(name) => write!(f, "scalar {c} of {name}, call {b} of thread {a}"),
        }
    }
}
