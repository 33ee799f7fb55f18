//! Makes a program from a seed. Each statement is tried out, and kept if it is well defined in every lane.

use fastrand::Rng;

use super::evaluate::{Lane, start};
use super::{Expr, Op, Operator, Program, Statement, THREADS, TRIPS, Width};

const ATTEMPTS: usize = 200;

pub fn generate(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let shapes = [("", 1), ("", 1), ("", 1), ("2", 2), ("3", 3), ("4", 4), ("2x2", 4)];
    let program = Program {
        shape: shapes[random.usize(..shapes.len())],
        minor_version: [2, 6, 9][random.usize(..3)],
        inputs: Vec::new(),
        choices: std::array::from_fn(|_| random.u32(..)),
        statements: Vec::new(),
    };
    let length = random.usize(8..24);
    let mut lanes = start(&program);
    let mut generator = Generator { random, program, variables: Vec::new(), scale: 0.0, is_in_loop: false };
    for _ in 0..ATTEMPTS {
        if generator.program.statements.len() < length {
            let statement = generator.statement();
            generator.try_out(statement, &mut lanes);
        }
    }
    for (variable, width) in generator.variables.clone().into_iter().enumerate() {
        // A value with one use leaves the optimiser more to do.
        if !generator.one_in(3) {
            let output = generator.program.statements.len();
            generator.program.statements.push(Statement::Store(output, leaf(width, Op::Variable(variable))));
        }
    }
    generator.program
}

struct Generator {
    random: Rng,
    program: Program,
    variables: Vec<Width>,
    /// The exponent around which the current statement's inputs lie, from -1 for the least to 1 for the largest.
    scale: f64,
    is_in_loop: bool,
}

fn leaf(width: Width, op: Op) -> Expr {
    Expr { width, op, operands: Vec::new() }
}

fn apply(left: Expr, operator: Operator, right: Expr) -> Expr {
    Expr { width: left.width, op: Op::Binary(operator), operands: vec![left, right] }
}

impl Generator {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    fn try_out(&mut self, (statement, earlier_inputs): (Statement, usize), lanes: &mut Vec<Lane>) {
        let Some(after) = lanes.iter().map(|lane| lane.after(&self.program, &statement)).collect() else {
            return self.program.inputs.truncate(earlier_inputs);
        };
        *lanes = after;
        if let Statement::Declare(_, expr) = &statement {
            self.variables.push(expr.width);
        }
        self.program.statements.push(statement);
    }

    /// A statement, and how many inputs there were before it.
    fn statement(&mut self) -> (Statement, usize) {
        let earlier_inputs = self.program.inputs.len();
        self.scale = if self.random.bool() { 0.0 } else { 2.0 * self.random.f64() - 1.0 };
        let width = self.pick(&[Width::Half, Width::Float, Width::Float, Width::Double]);
        let statement = match self.random.u32(..8) {
            0 if !self.variables.is_empty() => self.assignment(),
            1 if !self.variables.is_empty() => Statement::If {
                attribute: self.pick(&["", "[branch] ", "[flatten] "]),
                bit: self.random.u32(2..32),
                sides: [self.assignments(1), self.assignments(0)],
            },
            2 if !self.variables.is_empty() => {
                let count = self.random.bool().then(|| self.random.usize(2..=TRIPS));
                let attribute = self.pick(&["", "[loop] ", if count.is_some() { "[unroll] " } else { "" }]);
                self.is_in_loop = true;
                let body = self.assignments(1);
                self.is_in_loop = false;
                Statement::Loop { attribute, count, body }
            }
            3..6 => Statement::Store(self.program.statements.len(), self.operation(width, 2)),
            _ => Statement::Declare(self.variables.len(), self.expression(width, 2)),
        };
        (statement, earlier_inputs)
    }

    fn assignments(&mut self, least: usize) -> Vec<Statement> {
        (0..self.random.usize(least..=2)).map(|_| self.assignment()).collect()
    }

    fn assignment(&mut self) -> Statement {
        let variable = self.random.usize(..self.variables.len());
        let operator = (!self.one_in(4)).then(|| self.operator());
        Statement::Assign(variable, operator, self.expression(self.variables[variable], 1))
    }

    fn operator(&mut self) -> Operator {
        self.pick(&[Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide])
    }

    fn expression(&mut self, width: Width, depth: u32) -> Expr {
        match depth.checked_sub(1) {
            Some(depth) if !self.one_in(4) => self.operation(width, depth),
            _ => self.leaf(width),
        }
    }

    fn operation(&mut self, width: Width, depth: u32) -> Expr {
        let (op, operands) = match self.random.u32(..20) {
            0 => (self.pick(&[Op::Negate, Op::Negate, Op::Abs]), vec![self.expression(width, depth)]),
            1 => (self.pick(&[Op::Min, Op::Max]), vec![self.expression(width, depth), self.leaf(width)]),
            2 => {
                let other = if width == Width::Float { self.pick(&[Width::Half, Width::Double]) } else { Width::Float };
                (Op::Convert, vec![self.expression(other, depth + 1)])
            }
            3 | 4 => return self.choice(width, depth),
            5..8 => return self.idiom(width),
            8..11 => {
                let mut operands = vec![self.expression(width, depth), self.constant(width)];
                self.random.shuffle(&mut operands);
                (Op::Binary(self.operator()), operands)
            }
            _ => (Op::Binary(self.operator()), vec![self.expression(width, depth), self.expression(width, depth)]),
        };
        Expr { width, op, operands }
    }

    fn choice(&mut self, width: Width, depth: u32) -> Expr {
        let comparison = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        // DXC's `!=` of matrices is false for a NaN.
        let may_be_special = comparison != "!=" || self.program.shape.0 != "2x2";
        let left =
            if may_be_special && self.one_in(3) { self.special_input(width) } else { self.expression(width, depth) };
        let right = if self.one_in(3) { self.constant(width) } else { self.leaf(width) };
        let operands = vec![left, right, self.expression(width, depth), self.expression(width, depth)];
        Expr { width, op: Op::Choose { comparison, is_negated: self.random.bool() }, operands }
    }

    /// What algebra would simplify: a common factor or term, and a blend.
    fn idiom(&mut self, width: Width) -> Expr {
        use Operator::{Add, Divide, Multiply, Subtract};
        let [a, b, c] = [(); 3].map(|()| self.leaf(width));
        let sum = self.pick(&[Add, Subtract]);
        let product = self.pick(&[Multiply, Divide]);
        match self.random.u32(..5) {
            0 => apply(apply(a, product, c.clone()), sum, apply(b, product, c)),
            1 => apply(apply(a.clone(), self.operator(), b), self.operator(), a),
            2 => apply(apply(a, self.operator(), c.clone()), self.operator(), apply(b, self.operator(), c)),
            3 => apply(apply(a.clone(), product, self.constant(width)), sum, a),
            _ => {
                let rest = apply(leaf(width, Op::Constant(1.0)), Subtract, c.clone());
                apply(apply(rest, Multiply, a), Add, apply(c, Multiply, b))
            }
        }
    }

    fn constant(&mut self, width: Width) -> Expr {
        let arbitrary = self.number(width, 0);
        leaf(width, Op::Constant(width.round(self.pick(&[1.0, -1.0, 2.0, 0.5, 3.0, 0.1, 256.0, arbitrary]))))
    }

    fn leaf(&mut self, width: Width) -> Expr {
        let variables = (0..self.variables.len()).filter(|&id| self.variables[id] == width);
        let recent = self.program.inputs.len().saturating_sub(4)..self.program.inputs.len();
        let inputs = recent.filter(|&id| self.program.inputs[id].0 == width).map(Op::Input);
        let known: Vec<_> = variables.map(Op::Variable).chain(inputs).collect();
        if !known.is_empty() && self.random.bool() {
            return leaf(width, self.pick(&known));
        }
        let first = self.program.inputs.len();
        let largest = width.largest_exponent();
        let common = (self.scale * f64::from(largest)) as i32;
        let any = self.random.i32(1 - largest..=largest);
        let exponent = self.pick(&[common, common, common, 0, any]);
        for _ in 0..if self.is_in_loop { TRIPS } else { 1 } {
            let lanes = (0..THREADS * self.program.shape.1).map(|_| self.number(width, exponent)).collect();
            self.program.inputs.push((width, lanes));
        }
        leaf(width, if self.is_in_loop { Op::InputOfTrip(first) } else { Op::Input(first) })
    }

    /// An input that is a NaN or infinite in some lanes.
    fn special_input(&mut self, width: Width) -> Expr {
        let numbers = [f64::NAN, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, 1.0];
        let lanes = (0..THREADS * self.program.shape.1).map(|_| self.pick(&numbers)).collect();
        self.program.inputs.push((width, lanes));
        leaf(width, Op::Input(self.program.inputs.len() - 1))
    }

    /// A normal number with about this exponent.
    fn number(&mut self, width: Width, exponent: i32) -> f64 {
        let largest = width.largest_exponent();
        let exponent = (exponent + self.random.i32(-1..=1)).clamp(1 - largest, largest - 1);
        let mantissa = if self.one_in(8) { 1.0 } else { 1.0 + self.random.f64() };
        width.round(self.pick(&[1.0, 1.0, -1.0]) * mantissa * 2f64.powi(exponent))
    }
}
