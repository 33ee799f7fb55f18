//! A program as HLSL.

use std::collections::BTreeSet;

use super::{Expr, Op, Operator, Program, Statement, THREADS, TRIPS, Width};

pub fn print(program: &Program) -> String {
    let mut printer = Printer { program, used_inputs: BTreeSet::new() };
    let body = printer.block(&program.statements, 1);
    let mut text = format!("// choices: {:?}\n", program.choices);
    for &id in &printer.used_inputs {
        text += &format!("// input {id}: {:?}\n", program.inputs[id].1);
    }
    for width in Width::ALL {
        let name = width.name();
        let ty = printer.ty(width);
        text += &format!("StructuredBuffer<{ty}> {name}In : register(t{});\n", width as u32);
        text += &format!("RWStructuredBuffer<{ty}> {name}Out : register(u{});\n", width as u32);
    }
    text += "StructuredBuffer<uint> choices : register(t3);\n";
    text + &format!("[numthreads({THREADS}, 1, 1)] void main(uint t : SV_GroupIndex) {{\n{body}}}\n")
}

struct Printer<'p> {
    program: &'p Program,
    used_inputs: BTreeSet<usize>,
}

fn spelling(operator: Operator) -> &'static str {
    ["+", "-", "*", "/"][operator as usize]
}

impl Printer<'_> {
    fn ty(&self, width: Width) -> String {
        format!("{}{}", width.name(), self.program.shape.0)
    }

    fn block(&mut self, block: &[Statement], depth: usize) -> String {
        block.iter().map(|statement| format!("{}{}\n", "    ".repeat(depth), self.statement(statement))).collect()
    }

    fn statement(&mut self, statement: &Statement) -> String {
        match statement {
            Statement::Declare(id, expr) => format!("{} v{id} = {};", self.ty(expr.width), self.expr(expr)),
            Statement::Assign(id, operator, expr) => {
                format!("v{id} {}= {};", operator.map_or("", spelling), self.expr(expr))
            }
            Statement::Store(id, expr) => {
                format!("{}Out[{id} * {THREADS} + t] = {};", expr.width.name(), self.expr(expr))
            }
            Statement::If { attribute, bit, sides } => {
                let [then, otherwise] = [0, 1].map(|side| self.block(&sides[side], 2));
                format!("{attribute}if (choices[t] >> {bit} & 1) {{\n{then}    }} else {{\n{otherwise}    }}")
            }
            Statement::Loop { attribute, count, body } => {
                let count = count.map_or("(choices[t] & 3)".to_owned(), |count| count.to_string());
                format!("{attribute}for (uint i = 0; i < {count}; ++i) {{\n{}    }}", self.block(body, 2))
            }
        }
    }

    /// An expression that needs no parentheses around it.
    fn expr(&mut self, expr: &Expr) -> String {
        let operands: Vec<_> = expr.operands.iter().map(|operand| self.expr(operand)).collect();
        let name = expr.width.name();
        match expr.op {
            Op::Input(id) => {
                self.used_inputs.insert(id);
                format!("{name}In[{id} * {THREADS} + t]")
            }
            Op::InputOfTrip(first) => {
                self.used_inputs.extend(first..first + TRIPS);
                format!("{name}In[({first} + i) * {THREADS} + t]")
            }
            Op::Variable(id) => format!("v{id}"),
            Op::Constant(number) => format!("({number:?}{})", ["h", "f", "l"][expr.width as usize]),
            Op::Binary(operator) => format!("({} {} {})", operands[0], spelling(operator), operands[1]),
            Op::Negate => format!("(-{})", operands[0]),
            Op::Abs => format!("abs({})", operands[0]),
            Op::Min => format!("min({})", operands.join(", ")),
            Op::Max => format!("max({})", operands.join(", ")),
            Op::Convert => format!("(({}){})", self.ty(expr.width), operands[0]),
            Op::Choose { comparison, is_negated } => {
                let not = if is_negated { "!" } else { "" };
                let condition = format!("{not}({} {comparison} {})", operands[0], operands[1]);
                match self.program.shape.1 {
                    1 => format!("({condition} ? {} : {})", operands[2], operands[3]),
                    _ => format!("select({condition}, {}, {})", operands[2], operands[3]),
                }
            }
        }
    }
}
