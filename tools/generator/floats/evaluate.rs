//! What a program computes, one rounding after another.

use super::{Expr, Op, Operator, Program, Statement, THREADS, Width};

/// One number that a program stores.
pub struct Stored {
    pub output: usize,
    pub lane: usize,
    pub width: Width,
    pub number: f64,
}

/// All that a program stores, or `None` if it is not well defined.
pub fn evaluate(program: &Program) -> Option<Vec<Stored>> {
    let mut lanes = start(program);
    lanes.iter_mut().try_for_each(|lane| lane.block(program, &program.statements))?;
    Some(lanes.into_iter().flat_map(|lane| lane.stored).collect())
}

/// Every lane before the first statement.
pub fn start(program: &Program) -> Vec<Lane> {
    let lanes = 0..THREADS * program.shape.1;
    lanes.map(|index| Lane { index, variables: Vec::new(), trip: 0, stored: Vec::new() }).collect()
}

#[derive(Clone, Copy)]
struct Value {
    number: f64,
    /// How many constants went into it.
    constants: u32,
}

pub struct Lane {
    index: usize,
    variables: Vec<Option<Value>>,
    trip: usize,
    stored: Vec<Stored>,
}

impl Lane {
    /// The lane after a further statement, without what it has stored, if the statement is well defined.
    pub fn after(&self, program: &Program, statement: &Statement) -> Option<Self> {
        let mut lane = Self { variables: self.variables.clone(), stored: Vec::new(), ..*self };
        lane.statement(program, statement).map(|()| lane)
    }

    fn block(&mut self, program: &Program, block: &[Statement]) -> Option<()> {
        block.iter().try_for_each(|statement| self.statement(program, statement))
    }

    fn statement(&mut self, program: &Program, statement: &Statement) -> Option<()> {
        let choices = program.choices[self.index / program.shape.1];
        match *statement {
            Statement::Declare(variable, ref expr) => {
                self.variables.resize(self.variables.len().max(variable + 1), None);
                self.variables[variable] = Some(self.ordinary(program, expr)?);
            }
            Statement::Assign(variable, operator, ref expr) => {
                let old = (*self.variables.get(variable)?)?;
                let value = self.ordinary(program, expr)?;
                self.variables[variable] = Some(match operator {
                    Some(operator) => combine(operator, expr, old, value)?,
                    None => value,
                });
            }
            Statement::Store(output, ref expr) => {
                let number = self.ordinary(program, expr)?.number;
                self.stored.push(Stored { output, lane: self.index, width: expr.width, number });
            }
            Statement::If { bit, ref sides, .. } => {
                let side = usize::from(choices >> bit & 1 == 0);
                self.require_declared(&sides[1 - side])?;
                self.block(program, &sides[side])?;
            }
            Statement::Loop { count, ref body, .. } => {
                self.require_declared(body)?;
                for trip in 0..count.unwrap_or(choices as usize & 3) {
                    self.trip = trip;
                    self.block(program, body)?;
                }
            }
        }
        Some(())
    }

    /// Assignments that do not run must still compile.
    fn require_declared(&self, block: &[Statement]) -> Option<()> {
        let mut exprs = Vec::new();
        for statement in block {
            let Statement::Assign(variable, _, expr) = statement else { continue };
            (*self.variables.get(*variable)?)?;
            exprs.push(expr);
        }
        while let Some(expr) = exprs.pop() {
            if let Op::Variable(variable) = expr.op {
                (*self.variables.get(variable)?)?;
            }
            exprs.extend(&expr.operands);
        }
        Some(())
    }

    /// A value that arithmetic may work on.
    fn ordinary(&self, program: &Program, expr: &Expr) -> Option<Value> {
        self.value(program, expr).filter(|&value| is_ordinary(expr.width, value))
    }

    fn value(&self, program: &Program, expr: &Expr) -> Option<Value> {
        let input = |id: usize| Some(Value { number: program.inputs[id].1[self.index], constants: 0 });
        let operand = |position: usize| self.ordinary(program, &expr.operands[position]);
        let unary = |apply: &dyn Fn(f64) -> f64| operand(0).map(|value| Value { number: apply(value.number), ..value });
        let binary = |apply: fn(f64, f64) -> f64| {
            let [a, b] = [operand(0)?, operand(1)?];
            Some(Value { number: apply(a.number, b.number), constants: a.constants + b.constants })
        };
        match expr.op {
            Op::Input(id) => input(id),
            Op::InputOfTrip(first) => input(first + self.trip),
            Op::Variable(variable) => *self.variables.get(variable)?,
            Op::Constant(number) => Some(Value { number, constants: 1 }),
            Op::Binary(operator) => combine(operator, &expr.operands[1], operand(0)?, operand(1)?),
            Op::Negate => unary(&|number| -number),
            Op::Abs => unary(&f64::abs),
            Op::Min => binary(f64::min),
            Op::Max => binary(f64::max),
            Op::Convert => unary(&|number| rounded(expr.width, number)),
            Op::Choose { comparison, is_negated } => {
                let compared = |position: usize| match &expr.operands[position] {
                    special @ Expr { op: Op::Input(_), .. } => self.value(program, special),
                    _ => operand(position),
                };
                let [a, b] = [compared(0)?, compared(1)?];
                let holds = match comparison {
                    "<" => a.number < b.number,
                    "<=" => a.number <= b.number,
                    ">" => a.number > b.number,
                    ">=" => a.number >= b.number,
                    "==" => a.number == b.number,
                    _ => a.number != b.number,
                };
                let sides = [operand(2)?, operand(3)?];
                Some(sides[usize::from(holds == is_negated)]).filter(|_| a.constants + b.constants <= 1)
            }
        }
    }
}

/// `right_side` is the expression of `b`.
fn combine(operator: Operator, right_side: &Expr, a: Value, b: Value) -> Option<Value> {
    let is_power_of_two = b.number.to_bits() << 12 == 0;
    let exact = match operator {
        Operator::Add => a.number + b.number,
        Operator::Subtract => a.number - b.number,
        Operator::Multiply => a.number * b.number,
        Operator::Divide if matches!(right_side.op, Op::Constant(_)) && !is_power_of_two => return None,
        Operator::Divide => a.number / b.number,
    };
    let is_product = matches!(operator, Operator::Multiply | Operator::Divide);
    let has_underflowed = is_product && exact == 0.0 && a.number != 0.0 && b.number != 0.0;
    let value = Value { number: rounded(right_side.width, exact), constants: a.constants + b.constants };
    (!has_underflowed && is_ordinary(right_side.width, value)).then_some(value)
}

/// A number that underflows to zero becomes a NaN, so that nothing may use it.
fn rounded(width: Width, exact: f64) -> f64 {
    let number = width.round(exact);
    if number == 0.0 && exact != 0.0 { f64::NAN } else { number }
}

fn is_ordinary(width: Width, Value { number, constants }: Value) -> bool {
    let is_normal = number.is_finite() && number.abs() >= 2f64.powi(1 - width.largest_exponent());
    (is_normal || number == 0.0) && constants <= 1
}
