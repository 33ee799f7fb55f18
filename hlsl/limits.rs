//! The limits of the parser and the checker. Each is far above what real shaders need; `docs/limits.md` lists them.

/// Errors in one compile, after which the rest of the input is skipped.
pub(crate) const ERRORS: usize = 100;

/// Brackets, blocks and prefix operators inside one another.
pub(crate) const NESTING: u32 = 2048;

/// Operators in one expression.
pub(crate) const OPERATORS: u32 = 100_000;

/// Branches in one chain of `else if`.
pub(crate) const BRANCHES: usize = 50_000;

/// Template instances that require one another.
pub(crate) const TEMPLATE_DEPTH: u32 = 256;

/// Template instances in one compile.
pub(crate) const TEMPLATE_INSTANCES: usize = 100_000;

/// Numbers in one array or struct. Even at one to a 16-byte row, its size fits in 32 bits.
pub(crate) const OBJECT_SCALARS: u64 = 1 << 26;

/// Fields in one struct, with those of the structs inside it. Each is handled by itself, even an empty one.
pub(crate) const FIELDS: u64 = 1 << 18;

/// Structs and arrays inside one another.
pub(crate) const TYPE_DEPTH: u32 = 250;

/// Components of a vector from shader model 6.9 on.
pub(crate) const LONG_VECTOR: u32 = 1024;
