//! The typed tree: a checked program with every name resolved and every conversion explicit.
//!
//! Templates appear only as instances, and overloaded operators and methods as calls. An expression is a
//! *place* if it is a variable, `this`, an assignment, a prefix step, an intrinsic that yields storage, or a
//! member, element or swizzle of a place. A place where a value is needed is read; no node marks that.
//! Types that differ only in matrix orientation or coherence need no conversion.

mod expression;
mod statement;

use std::ops::Index;

pub use expression::{BinaryOp, Expr, ExprKind, IntrinsicArgument, IntrinsicCall, Literal, UnaryOp};
pub use statement::{BranchHint, Case, Loop, LoopHint, Stmt, StmtKind};

pub use crate::attribute::AttributeKind;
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
    /// The text of every [`Symbol`].
    pub names: Interner,
    /// What every [`TypeId`] stands for.
    pub types: Types,
    /// Of all functions and initialisers. Not every one is reachable.
    pub exprs: Vec<Expr>,
    /// With the static locals and static members.
    pub globals: Vec<Global>,
    /// `$Globals` first, even if it is empty.
    pub buffers: Vec<Buffer>,
    /// With methods and the instances of templates, used or not.
    pub functions: Vec<Function>,
    /// Whether [`Precedents`](crate::Precedents) left out declarations that nothing mentions. That changes no output and
    /// no warning. An error may lack a suggestion, so a program that has one should be checked again in full.
    pub is_abridged: bool,
}

bitflags::bitflags! {
    /// The keywords around the type of a variable, field, parameter or function.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u64 {
        /// It cannot be assigned to.
        const CONST = 1 << 0;
        /// What it is computed from is computed as written.
        const PRECISE = 1 << 1;
        /// The host gives the value.
        const UNIFORM = 1 << 2;
        /// Of a global: the host does not. Of a function: it is not exported.
        const STATIC = 1 << 3;
        /// A library exports the function.
        const EXPORT = 1 << 4;
        /// It changes no code, since calls are inlined anyway.
        const INLINE = 1 << 5;
        /// Interpolated, as floats are by default.
        const LINEAR = 1 << 6;
        /// Interpolated at a covered point of the pixel.
        const CENTROID = 1 << 7;
        /// It has the value of the provoking vertex.
        const NOINTERPOLATION = 1 << 8;
        /// Interpolated in screen space.
        const NOPERSPECTIVE = 1 << 9;
        /// Interpolated at each sample.
        const SAMPLE = 1 << 10;
        /// Interpolated at the centre of the pixel, as by default.
        const CENTER = 1 << 11;
        /// A geometry shader takes one vertex.
        const POINT = 1 << 12;
        /// A geometry shader takes two vertices.
        const LINE = 1 << 13;
        /// A geometry shader takes three vertices.
        const TRIANGLE = 1 << 14;
        /// A geometry shader takes a line and its neighbours: four vertices.
        const LINEADJ = 1 << 15;
        /// A geometry shader takes a triangle and its neighbours: six vertices.
        const TRIANGLEADJ = 1 << 16;
        /// A mesh shader's array of vertex numbers.
        const INDICES = 1 << 17;
        /// A mesh shader's array of per-vertex outputs.
        const VERTICES = 1 << 18;
        /// A mesh shader's array of per-primitive outputs.
        const PRIMITIVES = 1 << 19;
        /// What a mesh shader gets from an amplification shader.
        const PAYLOAD = 1 << 20;
        /// The threads of a group share it.
        const GROUPSHARED = 1 << 21;
        /// Also set by `inout`.
        const IN = 1 << 22;
        /// Also set by `inout`.
        const OUT = 1 << 23;
        /// The default for a global.
        const EXTERN = 1 << 24;
        /// Left from the effects framework, and without effect.
        const SHARED = 1 << 25;
        /// The declaration names a type.
        const TYPEDEF = 1 << 26;
        /// It becomes part of the type.
        const UNSIGNED = 1 << 27;
        /// It becomes the type's [orientation](crate::types::Orientation).
        const ROW_MAJOR = 1 << 28;
        /// It becomes the type's [orientation](crate::types::Orientation).
        const COLUMN_MAJOR = 1 << 29;
        /// It becomes [`Normalized::Signed`].
        const SNORM = 1 << 30;
        /// It becomes [`Normalized::Unsigned`].
        const UNORM = 1 << 31;
        /// It becomes the type's [coherence](crate::types::Coherence).
        const GLOBALLYCOHERENT = 1 << 32;
        /// It becomes the type's [coherence](crate::types::Coherence).
        const REORDERCOHERENT = 1 << 33;
    }
}

/// A semantic as written, index included.
#[derive(Clone, Copy, Debug)]
pub struct Semantic {
    /// In the case in which it is written.
    pub name: Symbol,
    /// Of the name.
    pub span: Span,
}

/// The `read(…)` and `write(…)` qualifiers of a field of a ray payload.
#[derive(Clone, Copy, Debug, Default)]
pub struct PayloadAccess {
    /// Whether the field has a qualifier at all, even an empty one.
    pub is_qualified: bool,
    /// The stages that get the field's value.
    pub read: PayloadStage,
    /// The stages whose value of it is passed on.
    pub write: PayloadStage,
}

bitflags::bitflags! {
    /// The stages that a payload access qualifier names, in DXIL's order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PayloadStage: u8 {
        /// Whichever shader traces the ray.
        const CALLER = 1;
        /// `closesthit`
        const CLOSEST_HIT = 2;
        /// `miss`
        const MISS = 4;
        /// `anyhit`
        const ANY_HIT = 8;
    }
}

impl PayloadStage {
    const NAMES: [&str; 4] = ["caller", "closesthit", "miss", "anyhit"];

    /// The stage that a qualifier spells so.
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
    /// Where messages about it point.
    pub span: Span,
    /// As written; neither their number nor their kinds are checked yet.
    pub arguments: Vec<AttributeArgument>,
}

/// An argument of an attribute, evaluated as far as it can be.
#[derive(Clone, Debug)]
pub enum AttributeArgument {
    /// A constant integer, `bool` or enumerator.
    Int(i64),
    /// A constant of any floating-point type.
    Float(f64),
    /// The text without its quotes, and where it stands.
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
    /// `None` if it is not written, which leaves it to the options.
    pub space: Option<u32>,
    /// Where messages about it point.
    pub span: Span,
}

/// A `cbuffer`, a `tbuffer`, or `$Globals`, which is always buffer 0.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// It names the resource, and is not in scope in the program.
    pub name: Symbol,
    /// Of the name; nowhere for `$Globals`.
    pub span: Span,
    /// Whether it is a `tbuffer`.
    pub is_texture_buffer: bool,
    /// Each `register(…)` that applies to it.
    pub registers: Vec<Register>,
    /// The members that hold data, and the structured buffers, which take room too.
    pub members: Vec<GlobalId>,
}

/// A variable that outlives a call: a global, a static local or a static member.
#[derive(Clone, Debug)]
pub struct Global {
    /// Without its scopes.
    pub name: Symbol,
    /// The scopes around it, without its own name.
    pub scope: Path,
    /// Of the name.
    pub span: Span,
    /// With the length that its initialiser gives an array.
    pub ty: TypeId,
    /// It follows from the keywords and the type.
    pub kind: GlobalKind,
    /// Its keywords, such as `const` and `precise`.
    pub modifiers: Modifiers,
    /// Reflection shows it; values are not changed.
    pub normalized: Option<Normalized>,
    /// Each `register(…)` that applies to it. A struct can have one for each class.
    pub registers: Vec<Register>,
    /// The byte offset that `packoffset` or `register(c…)` asks for.
    pub pack_offset: Option<u32>,
    /// Converted to `ty`.
    pub init: Option<ExprId>,
}

/// Where a global is stored, and who gives it its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    /// One for each thread; zero without an initialiser. A built-in constant is a `const` one.
    Static,
    /// A `static` in a function, initialised when [`StmtKind::DeclareStatic`] first runs.
    StaticLocal,
    /// One for each thread group, without an initial value.
    GroupShared,
    /// Given by the host. Resources in it, at any depth, are bound; any data lies in the buffer.
    Uniform(Option<BufferId>),
    /// A state subobject of a library; its initialiser is a [`ExprKind::List`].
    Subobject,
}

/// A function, a method, or an instance of a template of either.
#[derive(Clone, Debug)]
pub struct Function {
    /// Without its scopes or template arguments.
    pub name: Symbol,
    /// The scopes around it, without its own name.
    pub scope: Path,
    /// Empty unless it is an instance of a function template.
    pub template_arguments: Vec<crate::types::TemplateArgument>,
    /// Of the name in its definition, if it has one.
    pub span: Span,
    /// Those of all its declarations, such as `export`.
    pub modifiers: Modifiers,
    /// Those of all its declarations; of one name, the latest.
    pub attributes: Vec<Attribute>,
    /// The struct that a method which is not static belongs to.
    pub this: Option<TypeId>,
    /// Parameter `i` is local `i`.
    pub parameters: Vec<Parameter>,
    /// `void` if it returns nothing.
    pub result: TypeId,
    /// What follows the parameter list, as in `: SV_Target`.
    pub result_semantic: Option<Semantic>,
    /// An `snorm` or `unorm` on the result.
    pub result_normalized: Option<Normalized>,
    /// The parameters, and then the variables of all its blocks.
    pub locals: Vec<Local>,
    /// `None` if it is only declared.
    pub body: Option<Stmt>,
}

/// What a parameter has beyond being a [`Local`].
#[derive(Clone, Debug)]
pub struct Parameter {
    /// From `in`, `out`, `inout` or `groupshared`.
    pub direction: Direction,
    /// It matters only in an entry point or a patch constant function.
    pub semantic: Option<Semantic>,
    /// An `snorm` or `unorm` on its type.
    pub normalized: Option<Normalized>,
    /// Such as the `[MaxRecords]` of a node's output.
    pub attributes: Vec<Attribute>,
}

/// How an argument is passed. HLSL copies values in and out, and has no references.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Copied to the function.
    In,
    /// Copied back when the function returns. It starts without a value.
    Out,
    /// Copied both ways.
    InOut,
    /// The argument's own storage, as atomics and `groupshared` parameters need.
    Place,
}

/// A parameter, or a variable of a function that is not `static`.
#[derive(Clone, Debug)]
pub struct Local {
    /// Not unique in its function, and empty for an unnamed parameter.
    pub name: Symbol,
    /// Of the name.
    pub span: Span,
    /// For a parameter, that of the function's own copy.
    pub ty: TypeId,
    /// Its keywords, such as `const` or an interpolation mode.
    pub modifiers: Modifiers,
}
