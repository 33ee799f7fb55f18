//! The typed tree: a checked program with every name resolved and every conversion explicit.
//!
//! Templates appear only as instances, and overloaded operators and methods as calls. An expression is a
//! *place* if it is a variable, `this`, an assignment, a prefix step, an intrinsic that yields storage, or a
//! member, element or swizzle of a place. A place where a value is needed is read; no node marks that.
//! Types that differ only in matrix orientation or coherence need no conversion.

use std::ops::Index;

pub use crate::attribute::AttributeKind;
use crate::builtins::{Intrinsic, Yields};
use crate::id::indexes;
use crate::types::{Normalized, Path, TypeId, Types};
use crate::{Interner, Span, Symbol};

macro_rules! ids {
    ($($id:ident => $field:ident: $item:ident),* $(,)?) => {$(
        #[doc = concat!("An index into [`Program::", stringify!($field), "`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        indexes!($id => $item);

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }
    )*};
}

ids! {
    ExprId => exprs: Expr,
    GlobalId => globals: Global,
    BufferId => buffers: Buffer,
    FunctionId => functions: Function,
}

/// An index into [`Function::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

indexes!(LocalId => Local);

/// A translation unit. Every list is in order of declaration.
#[derive(Default)]
pub struct Program {
    pub names: Interner,
    pub types: Types,
    pub exprs: Vec<Expr>,
    pub globals: Vec<Global>,
    pub buffers: Vec<Buffer>,
    pub functions: Vec<Function>,
}

bitflags::bitflags! {
    /// The keywords around the type of a variable, field, parameter or function.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u64 {
        const CONST = 1 << 0;
        const PRECISE = 1 << 1;
        const UNIFORM = 1 << 2;
        const STATIC = 1 << 3;
        const EXPORT = 1 << 4;
        const INLINE = 1 << 5;
        const LINEAR = 1 << 6;
        const CENTROID = 1 << 7;
        const NOINTERPOLATION = 1 << 8;
        const NOPERSPECTIVE = 1 << 9;
        const SAMPLE = 1 << 10;
        const CENTER = 1 << 11;
        const POINT = 1 << 12;
        const LINE = 1 << 13;
        const TRIANGLE = 1 << 14;
        const LINEADJ = 1 << 15;
        const TRIANGLEADJ = 1 << 16;
        const INDICES = 1 << 17;
        const VERTICES = 1 << 18;
        const PRIMITIVES = 1 << 19;
        const PAYLOAD = 1 << 20;
        const GROUPSHARED = 1 << 21;
        const IN = 1 << 22;
        const OUT = 1 << 23;
        const EXTERN = 1 << 24;
        const SHARED = 1 << 25;
        const TYPEDEF = 1 << 26;
        const UNSIGNED = 1 << 27;
        const ROW_MAJOR = 1 << 28;
        const COLUMN_MAJOR = 1 << 29;
        const SNORM = 1 << 30;
        const UNORM = 1 << 31;
        const GLOBALLYCOHERENT = 1 << 32;
        const REORDERCOHERENT = 1 << 33;
    }
}

/// A semantic as written, index included.
#[derive(Clone, Copy, Debug)]
pub struct Semantic {
    pub name: Symbol,
    pub span: Span,
}

/// The `read(…)` and `write(…)` qualifiers of a field of a ray payload.
#[derive(Clone, Copy, Debug, Default)]
pub struct PayloadAccess {
    pub is_qualified: bool,
    pub read: PayloadStage,
    pub write: PayloadStage,
}

bitflags::bitflags! {
    /// The stages that a payload access qualifier names, in DXIL's order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PayloadStage: u8 {
        const CALLER = 1;
        const CLOSEST_HIT = 2;
        const MISS = 4;
        const ANY_HIT = 8;
    }
}

impl PayloadStage {
    const NAMES: [&str; 4] = ["caller", "closesthit", "miss", "anyhit"];

    pub fn named(name: &str) -> Option<Self> {
        Self::from_bits(1 << Self::NAMES.iter().position(|&known| known == name)?)
    }

    /// The position of a single stage in DXIL's order.
    pub fn index(self) -> u32 {
        self.bits().trailing_zeros()
    }

    /// The name of a single stage.
    pub fn name(self) -> &'static str {
        Self::NAMES[self.index() as usize]
    }
}

/// A `[name(arguments)]` on a function, parameter or struct.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Which attribute it is.
    pub kind: AttributeKind,
    /// In lower case, since HLSL ignores the case of attributes.
    pub name: Symbol,
    pub span: Span,
    pub arguments: Vec<AttributeArgument>,
}

#[derive(Clone, Debug)]
pub enum AttributeArgument {
    Int(i64),
    Float(f64),
    String(String, Span),
    /// A name that is no constant, such as the parameter in `MaxRecordsSharedWith`.
    Name(Symbol),
    /// An expression that is no constant, as in `clipplanes`.
    Expr(ExprId),
}

/// A `register(t3, space1)`.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// The letter in lower case and the number; `None` for `register(space1)`.
    pub slot: Option<(u8, u32)>,
    pub space: Option<u32>,
    pub span: Span,
}

/// A `cbuffer`, a `tbuffer`, or `$Globals`, which is always buffer 0.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: Symbol,
    pub span: Span,
    pub is_texture_buffer: bool,
    pub registers: Vec<Register>,
    /// The members that hold data, and the structured buffers, which take room too.
    pub members: Vec<GlobalId>,
}

/// A variable that outlives a call: a global, a static local or a static member.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Symbol,
    /// The scopes around it, without its own name.
    pub scope: Path,
    pub span: Span,
    pub ty: TypeId,
    pub kind: GlobalKind,
    pub modifiers: Modifiers,
    pub normalized: Option<Normalized>,
    pub registers: Vec<Register>,
    /// The byte offset that `packoffset` or `register(c…)` asks for.
    pub pack_offset: Option<u32>,
    pub init: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    /// One for each thread; zero without an initialiser. A built-in constant is a `const` one.
    Static,
    /// A `static` in a function, initialised when [`StmtKind::DeclareStatic`] first runs.
    StaticLocal,
    GroupShared,
    /// Given by the host. Resources in it, at any depth, are bound; any data lies in the buffer.
    Uniform(Option<BufferId>),
    /// A state subobject of a library; its initialiser is a [`ExprKind::List`].
    Subobject,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Symbol,
    /// The scopes around it, without its own name.
    pub scope: Path,
    pub template_arguments: Vec<crate::types::TemplateArgument>,
    pub span: Span,
    pub modifiers: Modifiers,
    pub attributes: Vec<Attribute>,
    /// The struct that a method which is not static belongs to.
    pub this: Option<TypeId>,
    /// Parameter `i` is local `i`.
    pub parameters: Vec<Parameter>,
    pub result: TypeId,
    pub result_semantic: Option<Semantic>,
    pub result_normalized: Option<Normalized>,
    pub locals: Vec<Local>,
    /// `None` if it is only declared.
    pub body: Option<Stmt>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub direction: Direction,
    pub semantic: Option<Semantic>,
    pub normalized: Option<Normalized>,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
    InOut,
    /// The argument's own storage, as atomics and `groupshared` parameters need.
    Place,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub modifiers: Modifiers,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Conditions are scalar `bool`s.
#[derive(Clone, Debug)]
pub enum StmtKind {
    Block(Vec<Stmt>),
    Expr(ExprId),
    Declare(LocalId, Option<ExprId>),
    DeclareStatic(GlobalId),
    If {
        condition: ExprId,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
        hint: BranchHint,
    },
    /// Any loop. The start of a `for` is a statement before it.
    Loop(Box<Loop>),
    /// The selector is a scalar integer. Control falls from each case into the next.
    Switch {
        selector: ExprId,
        cases: Vec<Case>,
        hint: BranchHint,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub condition: Option<ExprId>,
    /// False for `do … while`.
    pub tests_first: bool,
    pub body: Stmt,
    pub step: Option<ExprId>,
    pub hint: LoopHint,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// The bits of each label in the selector's type; `None` is `default`.
    pub labels: Vec<Option<u64>>,
    /// The first label.
    pub span: Span,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchHint {
    None,
    Branch,
    Flatten,
    ForceCase,
    Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    None,
    /// `[unroll]` or `[unroll(n)]`.
    Unroll(Option<u32>),
    Loop,
    FastOpt,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

/// A scalar constant, read as its expression's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Int(i64),
    Float(f64),
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Stands for what was already reported; never in an accepted program.
    Error,
    Literal(Literal),
    String(Box<str>),
    Local(LocalId),
    Global(GlobalId),
    This,
    /// A field by its index, also of a `ConstantBuffer<T>` or `TextureBuffer<T>`; a base class is a field.
    Field(ExprId, u32),
    /// A bit-field, by its index in [`crate::types::Field::bit_fields`] of the field that holds it.
    BitField {
        base: ExprId,
        field: u32,
        index: u32,
    },
    /// An array's element, a vector's component or a matrix's row. The index is any scalar integer.
    Index(ExprId, ExprId),
    /// Components of a scalar, vector or matrix; a matrix counts them in row order.
    Swizzle(ExprId, smallvec::SmallVec<[u8; 4]>),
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
    Assign(ExprId, ExprId),
    /// `target op= value`: the target is converted to `operand`, combined, and converted back.
    CompoundAssign {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        operand: TypeId,
    },
    /// `++` and `--`.
    Step {
        target: ExprId,
        increments: bool,
        is_prefix: bool,
    },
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
        function: FunctionId,
        this: Option<ExprId>,
        arguments: Box<[ExprId]>,
    },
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
    pub intrinsic: Intrinsic,
    pub this: Option<ExprId>,
    pub arguments: Vec<IntrinsicArgument>,
    pub yields: Yields,
}

#[derive(Clone, Copy, Debug)]
pub struct IntrinsicArgument {
    pub value: ExprId,
    pub direction: Direction,
    /// The parameter's type.
    pub ty: TypeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// Of bools.
    Not,
    BitNot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}
