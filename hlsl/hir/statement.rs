//! The statements of the typed tree.

use super::{ExprId, GlobalId, LocalId};
use crate::Span;

/// A statement. Those of a function form a tree, unlike its expressions, which are in [`super::Program::exprs`].
#[derive(Clone, Debug)]
pub struct Stmt {
    /// With the statements inside it.
    pub kind: StmtKind,
    /// Where messages and debuggers point.
    pub span: Span,
}

/// Conditions are scalar `bool`s.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Statements in order. Its locals end with it.
    Block(Vec<Stmt>),
    /// Evaluated for its effects.
    Expr(ExprId),
    /// Starts the life of a local, which without an initialiser has no value.
    Declare(LocalId, Option<ExprId>),
    /// Initialises a static local, the first time that it runs.
    DeclareStatic(GlobalId),
    /// An `else if` is another `If` in `otherwise`.
    If {
        /// A scalar `bool`.
        condition: ExprId,
        /// Runs if it is true.
        then: Box<Stmt>,
        /// The `else`.
        otherwise: Option<Box<Stmt>>,
        /// `[branch]` or `[flatten]`.
        hint: BranchHint,
    },
    /// Any loop. The start of a `for` is a statement before it.
    Loop(Box<Loop>),
    /// The selector is a scalar integer. Control falls from each case into the next.
    Switch {
        /// Evaluated once.
        selector: ExprId,
        /// In the order of the source.
        cases: Vec<Case>,
        /// It is passed on to the driver.
        hint: BranchHint,
    },
    /// Leaves the innermost loop or `switch`.
    Break,
    /// Goes to the step of the innermost loop.
    Continue,
    /// The value has the function's result type.
    Return(Option<ExprId>),
    /// Drops the pixel's outputs. The lane runs on as a helper.
    Discard,
}

/// A `for`, `while` or `do`.
#[derive(Clone, Debug)]
pub struct Loop {
    /// `None` in `for (;;)`.
    pub condition: Option<ExprId>,
    /// False for `do … while`.
    pub tests_first: bool,
    /// A `continue` in it goes to the step.
    pub body: Stmt,
    /// The third part of a `for`.
    pub step: Option<ExprId>,
    /// Unrolling can decide whether a program is valid.
    pub hint: LoopHint,
}

/// Some labels of a `switch`, and the statements up to the next label.
#[derive(Clone, Debug)]
pub struct Case {
    /// The bits of each label in the selector's type; `None` is `default`.
    pub labels: Vec<Option<u64>>,
    /// The first label.
    pub span: Span,
    /// Without a `break` at its end, the next case follows.
    pub body: Vec<Stmt>,
}

/// The attribute of an `if` or a `switch`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchHint {
    /// The compiler and the driver choose.
    None,
    /// Only the side that is taken runs.
    Branch,
    /// All sides run, and the results are selected.
    Flatten,
    /// `[forcecase]`: the `switch` stays one.
    ForceCase,
    /// `[call]`: each case may become a subroutine.
    Call,
}

/// The attribute of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    /// The compiler and the driver choose.
    None,
    /// `[unroll]` or `[unroll(n)]`.
    Unroll(Option<u32>),
    /// `[loop]`: it is never unrolled.
    Loop,
    /// `[fastopt]`
    FastOpt,
}
