//! The syntax tree: what was written, with no name resolved. Nodes live in one arena, so all are `Copy`.

use crate::hir::{BinaryOp, Modifiers, UnaryOp};
use crate::types::Orientation;
use crate::{Span, Symbol};

/// The index of a token. A name sees only the declarations before it, even if its template is instantiated later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub u32);

impl Position {
    pub const START: Self = Self(0);
    pub const END: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
    pub position: Position,
}

impl Ident {
    /// A name that the source implies without spelling it, such as `operator+`.
    pub fn implied(symbol: Symbol, span: Span) -> Self {
        Self { symbol, span, position: Position::END }
    }
}

/// One part of a name, such as `vector<T, 3>`.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub ident: Ident,
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
}

/// A name such as `x`, `::x` or `a::b<1>::c`.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// Empty for a plain name. A leading `::` is a segment with an empty symbol. So is a leading `decltype(…)::`,
    /// which has that type as its argument.
    pub qualifiers: &'a [Segment<'a>],
    pub last: Segment<'a>,
}

impl Name<'_> {
    pub fn plain(ident: Ident) -> Self {
        Self { qualifiers: &[], last: Segment { ident, arguments: None } }
    }

    pub fn symbol(&self) -> Symbol {
        self.last.ident.symbol
    }

    pub fn span(&self) -> Span {
        self.last.ident.span
    }

    /// The name up to and including the qualifier at `index`.
    pub fn prefix(&self, index: usize) -> Self {
        Self { qualifiers: &self.qualifiers[..index], last: self.qualifiers[index] }
    }

    /// The identifier, if that is all there is to the name.
    pub fn as_plain(&self) -> Option<Symbol> {
        (self.qualifiers.is_empty() && self.last.arguments.is_none()).then(|| self.symbol())
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument<'a> {
    Type(&'a TypeName<'a>),
    /// Also a bare name that only an instance can tell to be a type.
    Value(&'a Expr<'a>),
}

/// The part of a declaration that its declarators share, such as `static const float4`.
#[derive(Clone, Copy, Debug)]
pub struct Specifier<'a> {
    pub keywords: Modifiers,
    pub base: BaseType<'a>,
    /// What `#pragma pack_matrix` says at this place.
    pub packing: Option<Orientation>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum BaseType<'a> {
    Named(Name<'a>),
    Record(&'a Record<'a>),
    Enum(&'a Enum<'a>),
    Auto,
    Decltype(&'a Expr<'a>),
}

/// The lengths of an array, outermost first; `None` for `[]`.
pub type Dimensions<'a> = &'a [Option<&'a Expr<'a>>];

/// A type with no name declared, as in a cast.
#[derive(Clone, Copy, Debug)]
pub struct TypeName<'a> {
    pub specifier: Specifier<'a>,
    pub dimensions: Dimensions<'a>,
    /// If these are there, it is the type of a function, and the rest is its result.
    pub parameters: Option<&'a [Parameter<'a>]>,
}

impl<'a> TypeName<'a> {
    pub fn new(specifier: Specifier<'a>, dimensions: Dimensions<'a>) -> Self {
        Self { specifier, dimensions, parameters: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Struct,
    Class,
    Interface,
}

#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub kind: RecordKind,
    pub attributes: &'a [Attribute<'a>],
    /// Its symbol is empty if the record is anonymous.
    pub name: Name<'a>,
    pub bases: &'a [Base<'a>],
    /// `None` where the record is only named.
    pub members: Option<&'a [Decl<'a>]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Base<'a> {
    pub specifier: Specifier<'a>,
    pub position: Position,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub name: Name<'a>,
    pub is_scoped: bool,
    pub underlying: Option<Specifier<'a>>,
    pub enumerators: Option<&'a [(Ident, Option<&'a Expr<'a>>)]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    /// In lower case.
    pub name: Ident,
    pub arguments: &'a [&'a Expr<'a>],
}

/// What follows a `:` in a declarator.
#[derive(Clone, Copy, Debug)]
pub enum Annotation<'a> {
    Semantic(Ident),
    Register(Register),
    /// A register and a component.
    PackOffset(u32, u32, Span),
    PayloadAccess {
        is_write: bool,
        stages: &'a [Ident],
        span: Span,
    },
}

/// `register(ps_5_0, t3[1], space2)`, of which each part is optional. As in DXC, the `[1]` means nothing.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub profile: Option<Symbol>,
    pub slot: Option<(u8, u32)>,
    pub space: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    /// Its symbol is empty for an unnamed parameter or bit-field.
    pub name: Name<'a>,
    pub dimensions: Dimensions<'a>,
    pub annotations: &'a [Annotation<'a>],
    pub bit_width: Option<&'a Expr<'a>>,
    pub init: Option<&'a Expr<'a>>,
}

/// Variables, fields or typedefs; with no declarator, just the struct or enum of the specifier.
#[derive(Clone, Copy, Debug)]
pub struct Variables<'a> {
    pub specifier: Specifier<'a>,
    pub declarators: &'a [Declarator<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub specifier: Specifier<'a>,
    pub declarator: Declarator<'a>,
}

impl<'a> Parameter<'a> {
    pub fn type_name(&self) -> TypeName<'a> {
        TypeName::new(self.specifier, self.declarator.dimensions)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub result: TypeName<'a>,
    /// An operator is named `operator+` and so on.
    pub name: Name<'a>,
    pub parameters: &'a [Parameter<'a>],
    pub is_const: bool,
    pub annotations: &'a [Annotation<'a>],
    pub body: Option<Block<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub name: Ident,
    pub is_texture_buffer: bool,
    pub annotations: &'a [Annotation<'a>],
    pub members: &'a [Decl<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    pub name: Ident,
    pub takes: Takes<'a>,
    pub default: Option<TemplateArgument<'a>>,
}

/// What the argument for a template parameter is.
#[derive(Clone, Copy, Debug)]
pub enum Takes<'a> {
    Type,
    Value(Specifier<'a>),
    Template,
}

#[derive(Clone, Copy, Debug)]
pub struct Template<'a> {
    pub parameters: &'a [TemplateParameter<'a>],
    pub declaration: Decl<'a>,
    pub span: Span,
    /// Where its declaration ends.
    pub end: Position,
}

#[derive(Clone, Copy, Debug)]
pub enum Decl<'a> {
    Variables(&'a Variables<'a>),
    Function(&'a Function<'a>),
    /// Functions and variables that share a specifier, as in `int f(), g();`.
    Group(&'a [Decl<'a>]),
    Buffer(&'a Buffer<'a>),
    Namespace(Ident, &'a [Decl<'a>]),
    UsingNamespace(&'a Name<'a>),
    Using(&'a Name<'a>),
    /// `using name = type;`
    Alias(Ident, &'a TypeName<'a>),
    Template(&'a Template<'a>),
    /// `template int f<int>(int);`
    Instantiation(&'a Decl<'a>),
    StaticAssert(&'a Expr<'a>, Option<&'a str>),
    /// A lone `;`, effect syntax, or text that was reported.
    Empty,
}

impl Decl<'_> {
    /// The name of a function, a variable or a struct's definition, if it has no qualifier and is the only one.
    pub fn sole_name(self) -> Option<Ident> {
        let name = match self {
            Self::Function(function) => &function.name,
            Self::Variables(Variables { specifier, declarators }) => match (specifier.base, declarators) {
                (BaseType::Record(record), []) if record.members.is_some() => &record.name,
                (BaseType::Named(_), [declarator]) => &declarator.name,
                _ => return None,
            },
            _ => return None,
        };
        name.as_plain().map(|_| name.last.ident)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub statements: &'a [Stmt<'a>],
    /// The closing brace.
    pub end: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Empty,
    /// Text that was reported.
    Error,
    Block(&'a [Stmt<'a>]),
    Expr(&'a Expr<'a>),
    Decl(Decl<'a>),
    Attributed(&'a [Attribute<'a>], &'a Stmt<'a>),
    /// An `if` with every `else if` after it, and the final `else`.
    If(&'a [Branch<'a>], Option<&'a Stmt<'a>>),
    Loop(&'a Loop<'a>),
    Switch(Condition<'a>, &'a Stmt<'a>),
    /// A label, which stands as a statement of its own; `None` is `default`.
    Case(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Discard,
    Return(Option<&'a Expr<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    Expr(&'a Expr<'a>),
    /// One variable with an initialiser.
    Variable(&'a Variables<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Branch<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub condition: Condition<'a>,
    pub body: Stmt<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    pub start: Option<Stmt<'a>>,
    pub condition: Option<Condition<'a>>,
    pub step: Option<&'a Expr<'a>>,
    pub body: Stmt<'a>,
    pub tests_first: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    /// Where a message about it points: an operator, a member's name, a callee.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct IntLiteral {
    pub value: u64,
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// How many `l`s the suffix has.
    pub longs: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Binary(BinaryOp),
    And,
    Or,
    Comma,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// Text that was reported.
    Error,
    Int(IntLiteral),
    Float(f64, FloatSuffix),
    Bool(bool),
    String(&'a str),
    This,
    /// A plain name, by far the commonest kind.
    Ident(Ident),
    Name(&'a Name<'a>),
    Parenthesized(&'a Expr<'a>),
    Member(&'a Expr<'a>, &'a Name<'a>),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Call(&'a Expr<'a>, &'a [&'a Expr<'a>]),
    Construct(&'a Specifier<'a>, &'a [&'a Expr<'a>]),
    Cast(&'a TypeName<'a>, &'a Expr<'a>),
    /// `None` is unary plus.
    Unary(Option<UnaryOp>, &'a Expr<'a>),
    Step {
        target: &'a Expr<'a>,
        increments: bool,
        is_prefix: bool,
    },
    Infix(Infix, &'a Expr<'a>, &'a Expr<'a>),
    Assign(Option<BinaryOp>, &'a Expr<'a>, &'a Expr<'a>),
    Conditional(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
    Sizeof(TemplateArgument<'a>),
    /// `{ … }`, which only initialises.
    List(&'a [&'a Expr<'a>]),
}

impl<'a> Expr<'a> {
    /// The name, if the expression is nothing else.
    pub fn as_name(&self) -> Option<Name<'a>> {
        match self.kind {
            ExprKind::Ident(ident) => Some(Name::plain(ident)),
            ExprKind::Name(name) => Some(*name),
            _ => None,
        }
    }
}
