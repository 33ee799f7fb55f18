//! The built-in objects, constants, functions and methods: static tables that are consulted on demand.

pub mod constants;
mod functions;
mod intrinsic;
mod math;
mod methods;
mod object_traits;
mod objects;
mod resolve;
mod signature;

pub(crate) use constants::{BuiltinValue, is_flag_type, struct_fields, value, value_names};
pub use intrinsic::{
    Atomic, BufferOp, Derivative, Gather, Inside, Intrinsic, Level, PatchDomain, RayField, RayOp, RaySource, Reduction,
    StageOp, TextureOp, WaveOp,
};
pub use math::Math;
pub use object_traits::{Access, Dimension, NodeKind, ResourceClass, SubobjectKind, Topology};
pub use objects::ObjectKind;
pub use resolve::Yields;
pub(crate) use resolve::{
    Argument, CallSite, Mismatch, Receiver, Resolved, common_scalar, is_callable, names, resolve,
};
