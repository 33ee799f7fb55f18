//! The programs that are generated: a small part of HLSL in which nothing is undefined.
//!
//! Floats and types of minimum precision hold only whole numbers from `-LIMIT` to `LIMIT`, so nothing rounds or
//! overflows them at any width, and every value of every type is a list of `i64`.

pub const LIMIT: i64 = 7;
/// The size of the one thread group.
pub const THREADS: usize = 4;
/// How many `uint` inputs each thread has.
pub const INPUTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Signed(u32),
    Unsigned(u32),
    Float(u32),
    MinFloat,
    MinSigned,
    MinUnsigned,
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_) | Self::MinFloat)
    }

    /// Whether its values stay within [`LIMIT`].
    pub fn is_limited(self) -> bool {
        !matches!(self, Self::Bool | Self::Signed(_) | Self::Unsigned(_))
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Unsigned(_) | Self::MinUnsigned)
    }

    /// The least value of a limited type.
    pub fn least(self) -> i64 {
        if self.is_unsigned() { 0 } else { -LIMIT }
    }

    /// The bits of a value in memory.
    pub fn encode(self, value: i64) -> u64 {
        match self {
            Self::Float(16) => half::f16::from_f32(value as f32).to_bits().into(),
            Self::Float(64) => (value as f64).to_bits(),
            _ if self.is_float() => (value as f32).to_bits().into(),
            _ => value as u64 & u64::MAX >> (64 - self.bits()),
        }
    }

    /// Its size in memory.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool | Self::MinFloat | Self::MinSigned | Self::MinUnsigned => 32,
            Self::Signed(bits) | Self::Unsigned(bits) | Self::Float(bits) => bits,
        }
    }

    /// The value of this type that an exact result becomes. Limited types are clamped, as the printed code does.
    pub fn wrap(self, value: i64) -> i64 {
        let spare = 64 - self.bits();
        match self {
            Self::Bool => i64::from(value != 0),
            Self::Signed(_) => value << spare >> spare,
            Self::Unsigned(_) => ((value as u64) << spare >> spare) as i64,
            _ => value.clamp(self.least(), LIMIT),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Single,
    Vector(usize),
    Matrix(usize, usize),
}

impl Shape {
    pub fn count(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Vector(length) => length,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Numeric(Scalar, Shape),
    /// An index into [`Program::aggregates`].
    Aggregate(usize),
}

impl Type {
    pub const BOOL: Self = Self::Numeric(Scalar::Bool, Shape::Single);
    pub const UINT: Self = Self::Numeric(Scalar::Unsigned(32), Shape::Single);

    pub fn scalar(self) -> Scalar {
        self.numeric().0
    }

    pub fn numeric(self) -> (Scalar, Shape) {
        match self {
            Self::Numeric(scalar, shape) => (scalar, shape),
            Self::Aggregate(_) => panic!("an aggregate has no single element type"),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Aggregate {
    Array(Type, usize),
    /// A template is written with the type of its first field as a parameter.
    Struct {
        fields: Vec<Type>,
        is_template: bool,
    },
}

/// Where a variable lives. Each thread has an element of its own in shared memory and in buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Local,
    /// A loop's counter, which nothing else writes.
    Counter,
    /// The object of a method.
    This,
    Static,
    GroupShared,
    Buffer,
    /// A `static const`.
    Table,
    /// A member of a constant buffer.
    Uniform,
    /// An element of a read-only structured buffer, the same for all threads.
    Source,
    /// The payload of an any-hit shader, which is the parameter of the last function.
    Payload,
}

impl Home {
    pub fn is_global(self) -> bool {
        !matches!(self, Self::Local | Self::Counter | Self::This | Self::Payload)
    }

    /// Whether it has values from the start, which never change.
    pub fn is_given(self) -> bool {
        matches!(self, Self::Table | Self::Uniform | Self::Source)
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub home: Home,
    /// What it starts with, if it is given or the payload.
    pub values: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    /// Set to zero when the function starts.
    Out,
    InOut,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Variables. In a method the first is the object.
    pub parameters: Vec<(Direction, usize)>,
    pub is_method: bool,
    /// The type that is written as the parameter of a template.
    pub generic: Option<Type>,
    pub body: Vec<Statement>,
    /// What is returned at the end of the body.
    pub result: Expr,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub aggregates: Vec<Aggregate>,
    pub variables: Vec<Variable>,
    /// Each calls only those before it. The last is what the threads run.
    pub functions: Vec<Function>,
    pub inputs: Vec<u32>,
    pub is_row_major: bool,
    /// Of the shader model.
    pub minor_version: u32,
    pub stage: Stage,
    /// Whether its 16-bit types are those of minimum precision.
    pub has_minimum_precision: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Compute,
    /// A compute shader in a library whose functions are not inlined, so that their arguments lie in memory.
    Library,
    AnyHit,
}

impl Program {
    /// The variable that is the payload.
    pub fn payload(&self) -> Option<usize> {
        self.variables.iter().position(|variable| variable.home == Home::Payload)
    }

    /// The type of each scalar in a type.
    pub fn scalars(&self, ty: Type) -> Vec<Scalar> {
        match (ty, self.elements(ty)) {
            (Type::Numeric(scalar, shape), _) => vec![scalar; shape.count()],
            (_, Some((element, length))) => self.scalars(element).repeat(length),
            (_, None) => self.fields(ty).iter().flat_map(|&field| self.scalars(field)).collect(),
        }
    }

    /// The number of scalars in a type.
    pub fn size(&self, ty: Type) -> usize {
        match ty {
            Type::Numeric(_, shape) => shape.count(),
            Type::Aggregate(id) => match &self.aggregates[id] {
                Aggregate::Array(element, length) => self.size(*element) * length,
                Aggregate::Struct { fields, .. } => fields.iter().map(|&field| self.size(field)).sum(),
            },
        }
    }

    /// The fields of a struct; none for any other type.
    pub fn fields(&self, ty: Type) -> &[Type] {
        match ty {
            Type::Aggregate(id) => match &self.aggregates[id] {
                Aggregate::Struct { fields, .. } => fields,
                Aggregate::Array(..) => &[],
            },
            Type::Numeric(..) => &[],
        }
    }

    /// What `[]` gives for an array, a matrix or a vector, and how many there are.
    pub fn elements(&self, ty: Type) -> Option<(Type, usize)> {
        match ty {
            Type::Numeric(_, Shape::Single) => None,
            Type::Numeric(scalar, Shape::Vector(length)) => Some((Type::Numeric(scalar, Shape::Single), length)),
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                Some((Type::Numeric(scalar, Shape::Vector(columns)), rows))
            }
            Type::Aggregate(id) => match self.aggregates[id] {
                Aggregate::Array(element, length) => Some((element, length)),
                Aggregate::Struct { .. } => None,
            },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Type,
    pub op: Op,
    pub operands: Vec<Expr>,
}

impl Expr {
    pub fn new(ty: Type, op: Op, operands: impl Into<Vec<Expr>>) -> Self {
        Self { ty, op, operands: operands.into() }
    }

    /// 0 or 1 in every component of any type, or any value in a numeric one.
    pub fn constant(ty: Type, value: i64) -> Self {
        Self::new(ty, Op::Constant(value), [])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Constant(i64),
    Input(usize),
    Variable(usize),
    Field(usize),
    /// The index is taken modulo the length.
    Index,
    /// Components in row order.
    Swizzle(Vec<usize>),
    /// To another element type; a single operand is repeated. An integer becomes a float by its low bits.
    Convert,
    /// A cast to or from an aggregate, scalar by scalar. The operand may have scalars to spare.
    Flatten,
    /// A vector or matrix from parts, or the initialiser list of a declaration.
    Construct,
    Negate,
    Not,
    Abs,
    Binary(Binary),
    /// `&&` if true and `||` if false, on single bools.
    ShortCircuit(bool),
    /// `?:`, or `select` if the condition has several components.
    Choose,
    Any,
    All,
    Transpose,
    /// `mul` of a matrix and a vector or matrix.
    Product,
    Dot,
    Builtin(Builtin),
    Call(usize),
}

/// Functions that work on each component, with operands of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    CountBits,
    FirstBitHigh,
    FirstBitLow,
    ReverseBits,
    Sign,
    Mad,
    Saturate,
    Step,
    Lerp,
}

/// Operations on a `uint` of all the threads that reach them together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    ActiveSum,
    ActiveMax,
    PrefixSum,
    ReadLaneFirst,
}

impl Op {
    pub fn may_be_place(&self) -> bool {
        matches!(self, Self::Variable(_) | Self::Field(_) | Self::Index | Self::Swizzle(_))
    }
}

/// A divisor is first brought into 1 to 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    GreaterEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopForm {
    For,
    /// Counts down to zero.
    Backwards,
    /// Has no condition, and ends by a `break`.
    Endless,
    While,
    DoWhile,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Declare(usize),
    /// To the first expression from the second, with `op=` if there is an operator.
    Assign(Option<Binary>),
    /// Mixes a scalar into the thread's result.
    Observe,
    /// Mixes a wave operation's result into it. Never inside a switch, where HLSL does not say which threads meet.
    ObserveWave(Wave),
    /// The blocks are the two sides.
    If,
    /// Runs as often as the expression says, modulo `most + 1`; a `do` loop runs at least once.
    Loop {
        counter: usize,
        most: i64,
        form: LoopForm,
    },
    /// On the bits of the expression in `mask`, with a label for each block; `None` is `default`. Cases fall through.
    Switch {
        mask: i64,
        labels: Vec<Option<i64>>,
    },
    Break,
    Continue,
    Return,
    /// Ends an any-hit shader by this function. What was written to the payload lasts, through any parameter.
    EndShader(&'static str),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: Kind,
    /// Such as `[unroll]`; it has no effect on the result.
    pub attribute: &'static str,
    pub exprs: Vec<Expr>,
    pub blocks: Vec<Vec<Statement>>,
}

impl Statement {
    pub fn new(kind: Kind, exprs: impl Into<Vec<Expr>>) -> Self {
        Self { kind, attribute: "", exprs: exprs.into(), blocks: vec![] }
    }
}
