//! What the form of one expression shows, without a look into the functions that it calls.

use hlsl::hir::{Direction, ExprId, ExprKind, GlobalId, LocalId, Program};
use smallvec::SmallVec;

/// A variable that code can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Named {
    Local(LocalId),
    This,
    Global(GlobalId),
}

/// Field indices from a variable down to a part of it, through any array elements.
pub type Fields = SmallVec<[u32; 4]>;

/// The variable that a place lies in, if it lies in one.
pub fn root(program: &Program, place: ExprId) -> Option<(Named, Fields)> {
    match program[place].kind {
        ExprKind::Local(local) => Some((Named::Local(local), Fields::new())),
        ExprKind::Global(global) => Some((Named::Global(global), Fields::new())),
        ExprKind::This => Some((Named::This, Fields::new())),
        ExprKind::Field(base, field) | ExprKind::BitField { base, field, .. } => {
            let (named, mut fields) = root(program, base)?;
            fields.push(field);
            Some((named, fields))
        }
        ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _)
        | ExprKind::Convert(base)
        | ExprKind::Comma(_, base)
        | ExprKind::Assign(base, _)
        | ExprKind::CompoundAssign { target: base, .. }
        | ExprKind::Step { target: base, .. } => root(program, base),
        _ => None,
    }
}

/// Whether an expression is part of a local variable or a parameter.
pub fn is_in_local(program: &Program, id: ExprId) -> bool {
    matches!(root(program, id), Some((Named::Local(_), _)))
}

/// Whether an expression is short, has no effect and cannot fault, so that it may run when it need not.
pub fn is_cheap(program: &Program, id: ExprId) -> bool {
    const MOST_OPERATIONS: i32 = 6;
    let mut budget = MOST_OPERATIONS;
    fits(program, id, &mut budget)
}

fn fits(program: &Program, id: ExprId, budget: &mut i32) -> bool {
    use ExprKind as E;
    let expr = &program[id];
    let mut fine = match expr.kind {
        E::Literal(_)
        | E::Local(_)
        | E::Global(_)
        | E::This
        | E::Field(..)
        | E::Swizzle(..)
        | E::Convert(_)
        | E::List(_) => true,
        E::Index(_, index) => matches!(program[index].kind, E::Literal(_)),
        E::BitField { .. }
        | E::Unary(..)
        | E::Binary(..)
        | E::And(..)
        | E::Or(..)
        | E::Conditional(..)
        | E::Select(..) => {
            *budget -= 1;
            *budget >= 0
        }
        _ => false,
    };
    expr.kind.for_each_operand(|operand| fine = fine && fits(program, operand, budget));
    fine
}

/// Whether an expression holds a `&&`, `||` or `?:` that skips an operand.
pub fn has_branch(program: &Program, id: ExprId) -> bool {
    let kind = &program[id].kind;
    let mut branches = matches!(kind, ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Conditional(..));
    kind.for_each_operand(|operand| branches = branches || has_branch(program, operand));
    branches
}

/// Whether evaluating an expression may change a variable.
pub fn may_write(program: &Program, id: ExprId) -> bool {
    let kind = &program[id].kind;
    let mut writes = match kind {
        ExprKind::Assign(..) | ExprKind::CompoundAssign { .. } | ExprKind::Step { .. } | ExprKind::Call { .. } => true,
        ExprKind::Intrinsic(call) => call.arguments.iter().any(|argument| argument.direction != Direction::In),
        _ => false,
    };
    kind.for_each_operand(|operand| writes = writes || may_write(program, operand));
    writes
}
