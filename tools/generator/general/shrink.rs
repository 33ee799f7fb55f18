//! The steps that make a program smaller. Each keeps it well defined.

use super::program::{Expr, Kind, Op, Program, Statement};
use crate::subject::Steps;

/// The program after the possible step of this number, if there are that many.
pub fn take_step(program: &Program, step: usize) -> Option<Program> {
    let mut program = program.clone();
    let mut steps = Steps(step);
    let mut functions = program.functions.iter_mut().rev();
    functions
        .any(|function| steps.in_block(&mut function.body) || steps.in_expr(&mut function.result))
        .then_some(program)
}

impl Steps {
    /// Goes backwards, so that the uses of a variable go before its declaration.
    fn in_block(&mut self, block: &mut Vec<Statement>) -> bool {
        (0..block.len()).rev().any(|i| {
            if self.is_due() {
                block.remove(i);
            } else if matches!(block[i].kind, Kind::If) && self.is_due() {
                let sides = block.remove(i).blocks;
                block.splice(i..i, sides.into_iter().flatten());
            } else {
                let Statement { blocks, exprs, .. } = &mut block[i];
                return blocks.iter_mut().any(|inner| self.in_block(inner))
                    || exprs.iter_mut().any(|expr| self.in_expr(expr));
            }
            true
        })
    }

    fn in_expr(&mut self, expr: &mut Expr) -> bool {
        if !expr.op.may_be_place() && !matches!(expr.op, Op::Constant(_)) {
            let operands = expr.operands.iter().filter(|operand| operand.ty == expr.ty).cloned();
            if let Some(simpler) = [Expr::constant(expr.ty, 1)].into_iter().chain(operands).find(|_| self.is_due()) {
                *expr = simpler;
                return true;
            }
        }
        expr.operands.iter_mut().any(|operand| self.in_expr(operand))
    }
}
