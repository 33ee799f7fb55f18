//! The expressions of the typed tree.

use super::{Direction, ExprId, FunctionId, GlobalId, LocalId};
use crate::Span;
use crate::builtins::{Intrinsic, Yields};
use crate::types::TypeId;

/// An expression with its type.
#[derive(Clone, Debug)]
pub struct Expr {
    /// With the ids of its operands.
    pub kind: ExprKind,
    /// Of its value.
    pub ty: TypeId,
    /// Where messages point: for an operator or a call, at the operator or the name.
    pub span: Span,
}

/// A scalar constant, read as its expression's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    /// Only for the type `bool`.
    Bool(bool),
    /// An integer of any width; a `uint64_t` keeps its bits.
    Int(i64),
    /// Already rounded to its type.
    Float(f64),
}

/// What an expression computes. Operators work on each component.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Stands for what was already reported; never in an accepted program.
    Error,
    /// Of a vector or matrix type, it is the value of every component.
    Literal(Literal),
    /// Without its quotes. It has no value at run time.
    String(Box<str>),
    /// A parameter or a variable of the function.
    Local(LocalId),
    /// Also a static local, or a member of a `cbuffer`.
    Global(GlobalId),
    /// The object of a method, which is passed by reference.
    This,
    /// A field by its index, also of a `ConstantBuffer<T>` or `TextureBuffer<T>`; a base class is a field.
    Field(ExprId, u32),
    /// A bit-field, by its index in [`crate::types::Field::bit_fields`] of the field that holds it.
    BitField {
        /// The struct.
        base: ExprId,
        /// The index of the word among its fields.
        field: u32,
        /// The position in that word's list.
        index: u32,
    },
    /// An array's element, a vector's component or a matrix's row. The index is any scalar integer.
    Index(ExprId, ExprId),
    /// Components of a scalar, vector or matrix; a matrix counts them in row order.
    Swizzle(ExprId, smallvec::SmallVec<[u8; 4]>),
    /// The operand has the result's type.
    Unary(UnaryOp, ExprId),
    /// Both sides have the same type, except that a shift's count may have another integer element.
    Binary(BinaryOp, ExprId, ExprId),
    /// Short-circuit `&&`. Before HLSL 2021 it is a `BitAnd` of bools instead.
    And(ExprId, ExprId),
    /// Short-circuit `||`. Before HLSL 2021 it is a `BitOr` of bools instead.
    Or(ExprId, ExprId),
    /// `?:` on a scalar condition, which evaluates one side.
    Conditional(ExprId, ExprId, ExprId),
    /// `?:` before HLSL 2021, which evaluates both. The condition is a scalar or has the result's shape.
    Select(ExprId, ExprId, ExprId),
    /// The target, and a value of its type.
    Assign(ExprId, ExprId),
    /// `target op= value`: the target is converted to `operand`, combined, and converted back.
    CompoundAssign {
        /// The operator before the `=`.
        op: BinaryOp,
        /// A place, which is evaluated once.
        target: ExprId,
        /// Already converted to `operand`.
        value: ExprId,
        /// The type that the operator computes in.
        operand: TypeId,
    },
    /// `++` and `--`.
    Step {
        /// A place.
        target: ExprId,
        /// Whether it is `++`.
        increments: bool,
        /// Whether it gives the place, and not the value from before.
        is_prefix: bool,
    },
    /// The first for its effects, and then the second.
    Comma(ExprId, ExprId),
    /// Any conversion, decided by the two types: of elements; a splat of one component, also into an
    /// aggregate; truncation (a matrix keeps its top left corner); a flat cast; a heap entry to a resource;
    /// a `ConstantBuffer<T>` to its `T`; anything to `void`. A truncated place is still a place.
    Convert(ExprId),
    /// A constructor or initialiser list: the operands are flattened to scalars and objects, and each is
    /// converted to the element of the result that it lands on. Without operands, it makes a new object.
    List(Box<[ExprId]>),
    /// A copy of a constant, which a method gets for an output. What the method writes to it is lost, as in DXC.
    Temporary(ExprId),
    /// An `In` argument has its parameter's type. Any other is a place of its own type, converted when it
    /// is copied in and out, or for a method a [`Self::Temporary`]. Default arguments are filled in.
    Call {
        /// The overload that was chosen.
        function: FunctionId,
        /// The object, for a method that is not static.
        this: Option<ExprId>,
        /// One for each parameter.
        arguments: Box<[ExprId]>,
    },
    /// Boxed, to keep all other nodes small.
    Intrinsic(Box<IntrinsicCall>),
}

impl ExprKind {
    /// Visits the expressions directly inside this one.
    pub fn for_each_operand(&self, mut visit: impl FnMut(ExprId)) {
        match *self {
            Self::Error | Self::Literal(_) | Self::String(_) | Self::Local(_) | Self::Global(_) | Self::This => {}
            Self::Field(a, _)
            | Self::BitField { base: a, .. }
            | Self::Swizzle(a, _)
            | Self::Unary(_, a)
            | Self::Convert(a)
            | Self::Temporary(a)
            | Self::Step { target: a, .. } => visit(a),
            Self::Index(a, b)
            | Self::Binary(_, a, b)
            | Self::And(a, b)
            | Self::Or(a, b)
            | Self::Assign(a, b)
            | Self::Comma(a, b)
            | Self::CompoundAssign { target: a, value: b, .. } => [a, b].into_iter().for_each(visit),
            Self::Conditional(a, b, c) | Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Self::List(ref items) => items.iter().copied().for_each(visit),
            Self::Call { this, ref arguments, .. } => this.into_iter().chain(arguments.iter().copied()).for_each(visit),
            Self::Intrinsic(ref call) => {
                call.this.into_iter().chain(call.arguments.iter().map(|argument| argument.value)).for_each(visit)
            }
        }
    }
}

/// A call of a built-in function, method or operator, with arguments as for [`ExprKind::Call`].
#[derive(Clone, Debug)]
pub struct IntrinsicCall {
    /// What the chosen overload does.
    pub intrinsic: Intrinsic,
    /// The object, for a method that is not static.
    pub this: Option<ExprId>,
    /// Only those that are written; optional ones are not filled in.
    pub arguments: Vec<IntrinsicArgument>,
    /// Whether the result is a place.
    pub yields: Yields,
}

/// An argument, with the parameter of the overload that was chosen.
#[derive(Clone, Copy, Debug)]
pub struct IntrinsicArgument {
    /// For an output, a place that may have another type than `ty`.
    pub value: ExprId,
    /// That of the parameter.
    pub direction: Direction,
    /// The parameter's type.
    pub ty: TypeId,
}

/// A prefix operator that changes no variable. Unary plus leaves no node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `-`
    Negate,
    /// Of bools.
    Not,
    /// `~`
    BitNot,
}

/// An operator that evaluates both sides. The operands' type tells whether it is signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// `+`, which wraps for integers.
    Add,
    /// `-`, which wraps for integers.
    Subtract,
    /// `*`, for each component even of matrices.
    Multiply,
    /// `/`, which rounds integers towards zero.
    Divide,
    /// `%`, with the sign of the dividend.
    Remainder,
    /// `<<`, by the count modulo the width.
    ShiftLeft,
    /// `>>`, which extends the sign of a signed integer.
    ShiftRight,
    /// `&`
    BitAnd,
    /// `|`
    BitOr,
    /// `^`
    BitXor,
    /// `==`
    Equal,
    /// `!=`, the only comparison that a NaN makes true.
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterEqual,
}
