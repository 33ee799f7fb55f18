//! Finds what a function is certain to do whenever it is called.
//!
//! Once calls are inlined, any condition may turn out to be a constant. So nothing in a branch or in the body of a loop
//! is certain, and nor is what follows a `return` in one. A loop is taken to end: DXIL has no endless ones.

use std::ops::ControlFlow;

use super::call_graph::for_each_inner;
use crate::hir::{Direction, ExprId, ExprKind, Function, FunctionId, GlobalKind, LocalId, Program, Stmt, StmtKind};
use crate::types::Type;

/// Something that a rule may forbid, at an expression.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Call {
        function: FunctionId,
        this: Option<ExprId>,
    },
    Intrinsic,
    Subobject,
    /// A number is read from this `out` parameter.
    ReadOfOutput(LocalId),
    /// Some components, but not all, of an element of this array are assigned.
    PartialWrite(LocalId),
    /// A number in the object of a method is assigned.
    WriteOfThis,
}

pub(super) fn uses(program: &Program, id: FunctionId) -> Vec<(Use, ExprId)> {
    let function = &program[id];
    let mut walker = Walker { program, function, uses: Vec::new() };
    if let Some(body) = &function.body {
        let _ = walker.statement(body);
    }
    walker.uses
}

struct Walker<'a> {
    program: &'a Program,
    function: &'a Function,
    uses: Vec<(Use, ExprId)>,
}

impl Walker<'_> {
    /// Breaks if the next statement may not be reached.
    fn statement(&mut self, statement: &Stmt) -> ControlFlow<()> {
        match statement.kind {
            StmtKind::Block(ref statements) => return statements.iter().try_for_each(|inner| self.statement(inner)),
            StmtKind::Expr(value) => self.expression(value, false),
            StmtKind::Declare(_, Some(value))
            | StmtKind::Return(Some(value))
            | StmtKind::If { condition: value, .. }
            | StmtKind::Switch { selector: value, .. } => self.value(value),
            StmtKind::Loop(ref repeated) if repeated.tests_first => {
                repeated.condition.into_iter().for_each(|condition| self.value(condition));
            }
            _ => {}
        }
        if has_return(statement) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// An expression whose value is needed. Of a struct or an array, that need not mean any of its numbers.
    fn value(&mut self, id: ExprId) {
        self.expression(id, self.program.types.numeric(self.program[id].ty).is_some());
    }

    fn argument(&mut self, id: ExprId, direction: Direction) {
        if direction == Direction::In { self.value(id) } else { self.expression(id, false) }
    }

    fn write(&mut self, target: ExprId) {
        let program = self.program;
        let variable = variable_of(program, target);
        if matches!(program[variable].kind, ExprKind::This) && program.types.numeric(program[target].ty).is_some() {
            self.uses.push((Use::WriteOfThis, variable));
        }
        self.uses.extend(partial_write(program, target));
    }

    /// `is_read` says whether a number is read from the place that the expression may be.
    fn expression(&mut self, id: ExprId, is_read: bool) {
        let program = self.program;
        match program[id].kind {
            ExprKind::Local(local) => {
                let parameter = self.function.parameters.get(local.0 as usize);
                if is_read && parameter.is_some_and(|parameter| parameter.direction == Direction::Out) {
                    self.uses.push((Use::ReadOfOutput(local), id));
                }
            }
            ExprKind::Global(global) if program[global].kind == GlobalKind::Subobject => {
                self.uses.push((Use::Subobject, id));
            }
            ExprKind::Field(base, _)
            | ExprKind::BitField { base, .. }
            | ExprKind::Swizzle(base, _)
            | ExprKind::Convert(base) => self.expression(base, is_read),
            ExprKind::Index(base, index) => {
                self.value(index);
                // An index past the end of a vector or a matrix reads nothing.
                self.expression(base, is_read && matches!(program.types.get(program[base].ty), Type::Array(..)));
            }
            ExprKind::Assign(target, source) => {
                self.value(source);
                self.expression(target, false);
                self.write(target);
            }
            ExprKind::CompoundAssign { target, .. } | ExprKind::Step { target, .. } => {
                program[id].kind.for_each_operand(|operand| self.value(operand));
                self.write(target);
            }
            ExprKind::Comma(first, second) => {
                self.expression(first, false);
                self.expression(second, is_read);
            }
            ExprKind::And(first, _) | ExprKind::Or(first, _) | ExprKind::Conditional(first, ..) => self.value(first),
            ExprKind::Call { function, this, ref arguments } => {
                this.into_iter().for_each(|this| self.expression(this, false));
                for (&argument, parameter) in arguments.iter().zip(&program[function].parameters) {
                    self.argument(argument, parameter.direction);
                }
                self.uses.push((Use::Call { function, this }, id));
            }
            ExprKind::Intrinsic(ref call) => {
                call.this.into_iter().for_each(|this| self.expression(this, false));
                call.arguments.iter().for_each(|argument| self.argument(argument.value, argument.direction));
                self.uses.push((Use::Intrinsic, id));
            }
            ref other => other.for_each_operand(|operand| self.value(operand)),
        }
    }
}

/// What a place is a field, an array's element or a swizzle of.
pub(super) fn variable_of(program: &Program, place: ExprId) -> ExprId {
    match program[place].kind {
        ExprKind::Field(base, _) | ExprKind::BitField { base, .. } | ExprKind::Swizzle(base, _) => {
            variable_of(program, base)
        }
        ExprKind::Index(base, _) if program.types.is_aggregate(program[base].ty) => variable_of(program, base),
        _ => place,
    }
}

/// Recognises `array[i].x` and `array[i][j]`, where the array is a local of longer vectors.
fn partial_write(program: &Program, target: ExprId) -> Option<(Use, ExprId)> {
    let (ExprKind::Swizzle(element, _) | ExprKind::Index(element, _)) = program[target].kind else { return None };
    let ExprKind::Index(array, _) = program[element].kind else { return None };
    let ExprKind::Local(local) = program[array].kind else { return None };
    let count = |id: ExprId| program.types.numeric(program[id].ty).map(|(_, count)| count);
    (count(target)? < count(element)?).then_some((Use::PartialWrite(local), array))
}

fn has_return(statement: &Stmt) -> bool {
    let mut found = matches!(statement.kind, StmtKind::Return(_));
    for_each_inner(statement, |inner| found = found || has_return(inner));
    found
}
