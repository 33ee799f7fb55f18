//! The built-in objects, constants, functions and methods: static tables that are consulted on demand.

pub mod constants;
mod functions;
mod intrinsic;
mod methods;
mod objects;
mod resolve;
mod signature;

pub use constants::{BuiltinValue, is_flag_type, struct_fields, value, value_names};
pub use intrinsic::{
    Atomic, BufferOp, Derivative, Gather, Inside, Intrinsic, Level, Math, PatchDomain, RayField, RayOp, RaySource,
    Reduction, StageOp, TextureOp, WaveOp,
};
pub use objects::{Access, Dimension, NodeKind, ObjectKind, ResourceClass, SubobjectKind, Topology};
pub use resolve::{
    Argument, CallSite, Mismatch, Receiver, Resolved, Yields, common_scalar, is_callable, names, resolve,
};
