//! The built-in objects, functions and methods.

/// A built-in object type, without its template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    ConstantBuffer,
    TextureBuffer,
}

/// A built-in function, method or operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {}
