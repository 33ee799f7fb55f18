//! What a program computes, found without the compiler.

use crate::program::{Binary, Direction, Expr, INPUTS, Kind, LoopForm, Op, Program, Scalar, Statement, THREADS};

/// The result of each thread.
pub fn evaluate(program: &Program) -> Vec<u32> {
    // Nothing recurses, so every variable has one place for good.
    let mut starts = vec![0];
    for variable in &program.variables {
        starts.push(starts[starts.len() - 1] + program.size(variable.ty));
    }
    let results = program.inputs.chunks(INPUTS).map(|inputs| {
        let cells = vec![0; starts[program.variables.len()]];
        let mut thread = Thread { program, inputs, starts: &starts, cells, objects: vec![None; starts.len()], hash: 0 };
        thread.call(program.functions.len() - 1, &[]);
        thread.hash
    });
    // The threads pass their results on through shared memory.
    let mut results: Vec<u32> = results.collect();
    results.rotate_left(1 % THREADS);
    results
}

struct Thread<'p> {
    program: &'p Program,
    inputs: &'p [u32],
    /// The first cell of each variable.
    starts: &'p [usize],
    cells: Vec<i64>,
    /// The cells that the object of a method stands for, by its variable.
    objects: Vec<Option<Vec<usize>>>,
    hash: u32,
}

/// A way out of a block other than its end.
enum Jump {
    Break,
    Continue,
    Return(Vec<i64>),
}

impl Thread<'_> {
    fn block(&mut self, block: &[Statement]) -> Result<(), Jump> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, Statement { kind, exprs, blocks, .. }: &Statement) -> Result<(), Jump> {
        let mut values = exprs.last().map(|expr| self.value(expr)).unwrap_or_default();
        match *kind {
            Kind::Declare(variable) => self.store(&self.variable(variable), &values),
            Kind::Assign(op) => {
                let cells = self.place(&exprs[0]);
                if let Some(op) = op {
                    values = combine(op, exprs[0].ty.scalar(), &self.load(&cells), &values);
                }
                self.store(&cells, &values);
            }
            Kind::Observe => {
                let high = if matches!(exprs[0].ty.scalar(), Scalar::Signed(64) | Scalar::Unsigned(64)) {
                    values[0] >> 32
                } else {
                    0
                };
                self.hash = self.hash.wrapping_mul(31).wrapping_add((values[0] ^ high) as u32);
            }
            Kind::If => self.block(&blocks[usize::from(values[0] == 0)])?,
            Kind::Loop { counter, most, form } => {
                let count = (values[0] % (most + 1)).max(i64::from(form == LoopForm::DoWhile));
                for i in 0..count {
                    self.cells[self.starts[counter]] = if form == LoopForm::For { i } else { i + 1 };
                    match self.block(&blocks[0]) {
                        Ok(()) | Err(Jump::Continue) => {}
                        Err(Jump::Break) => break,
                        jump => return jump,
                    }
                }
            }
            Kind::Switch(ref labels) => {
                let case = |label| labels.iter().position(|&other| other == label);
                let first = case(Some(values[0] % 8)).or_else(|| case(None)).unwrap_or(blocks.len());
                match blocks[first..].iter().try_for_each(|block| self.block(block)) {
                    Err(Jump::Break) => {}
                    other => return other,
                }
            }
            Kind::Break => return Err(Jump::Break),
            Kind::Continue => return Err(Jump::Continue),
            Kind::Return => return Err(Jump::Return(values)),
        }
        Ok(())
    }

    /// Arguments are copied in, and copied out from left to right. An object is passed by reference.
    fn call(&mut self, id: usize, arguments: &[Expr]) -> Vec<i64> {
        let function = &self.program.functions[id];
        let given: Vec<_> = (function.parameters.iter().zip(arguments))
            .map(|(&(direction, _), argument)| match direction {
                Direction::In => (self.value(argument), vec![]),
                Direction::InOut => (self.value(argument), self.place(argument)),
                Direction::Out => (vec![0; self.program.size(argument.ty)], self.place(argument)),
            })
            .collect();
        let mut passed = function.parameters.iter().map(|&(_, variable)| variable).zip(given);
        if function.is_method {
            let (this, (_, cells)) = passed.next().expect("a method has an object");
            self.objects[this] = Some(cells);
        }
        let passed: Vec<_> = passed.collect();
        passed.iter().for_each(|(variable, (values, _))| self.store(&self.variable(*variable), values));
        let result = match self.block(&function.body) {
            Err(Jump::Return(values)) => values,
            _ => self.value(&function.result),
        };
        passed.iter().for_each(|(variable, (_, cells))| self.store(cells, &self.load(&self.variable(*variable))));
        result
    }

    fn variable(&self, variable: usize) -> Vec<usize> {
        self.objects[variable].clone().unwrap_or_else(|| (self.starts[variable]..self.starts[variable + 1]).collect())
    }

    fn load(&self, cells: &[usize]) -> Vec<i64> {
        cells.iter().map(|&cell| self.cells[cell]).collect()
    }

    fn store(&mut self, cells: &[usize], values: &[i64]) {
        cells.iter().zip(values).for_each(|(&cell, &value)| self.cells[cell] = value);
    }

    fn place(&mut self, expr: &Expr) -> Vec<usize> {
        if let Op::Variable(variable) = expr.op {
            return self.variable(variable);
        }
        let whole = self.place(&expr.operands[0]);
        self.part(expr, &whole)
    }

    /// What a field, an index or a swizzle picks from the values or cells of its operand.
    fn part<T: Copy>(&mut self, expr: &Expr, whole: &[T]) -> Vec<T> {
        let (program, size) = (self.program, self.program.size(expr.ty));
        let start = match &expr.op {
            Op::Swizzle(positions) => return positions.iter().map(|&position| whole[position]).collect(),
            Op::Field(field) => program.fields(expr.operands[0].ty)[..*field].iter().map(|&ty| program.size(ty)).sum(),
            _ => self.value(&expr.operands[1])[0] as usize % (whole.len() / size) * size,
        };
        whole[start..start + size].to_vec()
    }

    fn value(&mut self, expr: &Expr) -> Vec<i64> {
        let operands = &expr.operands;
        match expr.op {
            Op::Constant(value) => return vec![value; self.program.size(expr.ty)],
            Op::Input(index) => return vec![self.inputs[index].into()],
            Op::Variable(variable) => return self.load(&self.variable(variable)),
            Op::Call(function) => return self.call(function, operands),
            Op::Construct => return operands.iter().flat_map(|operand| self.value(operand)).collect(),
            _ => {}
        }
        let first = self.value(&operands[0]);
        match expr.op {
            Op::Field(_) | Op::Index | Op::Swizzle(_) => self.part(expr, &first),
            Op::ShortCircuit(goes_on) if (first[0] != 0) == goes_on => self.value(&operands[1]),
            Op::ShortCircuit(_) => first,
            Op::Choose => {
                let sides = [self.value(&operands[2]), self.value(&operands[1])];
                (0..sides[0].len()).map(|i| sides[first[i % first.len()] as usize][i]).collect()
            }
            _ => {
                let second = operands.get(1).map(|operand| self.value(operand)).unwrap_or_default();
                arithmetic(expr, &first, &second).into_iter().map(|value| expr.ty.scalar().wrap(value)).collect()
            }
        }
    }
}

/// The result of an operation on numbers, before it is brought into its type's range.
fn arithmetic(expr: &Expr, first: &[i64], second: &[i64]) -> Vec<i64> {
    let ((to, shape), from) = (expr.ty.numeric(), expr.operands[0].ty.scalar());
    let each =
        |apply: &dyn Fn(i64) -> i64| first.iter().cycle().take(shape.count()).map(|&value| apply(value)).collect();
    let dot = |left: &[i64], right: &mut dyn Iterator<Item = &i64>| {
        left.iter().zip(right).fold(0i64, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)))
    };
    let rows = || match expr.operands[0].ty.numeric().1 {
        crate::program::Shape::Matrix(_, columns) => first.chunks(columns),
        _ => first.chunks(first.len()),
    };
    match expr.op {
        Op::Convert if to.is_float() && !from.is_float() && from != Scalar::Bool => each(&|value| value & 7),
        Op::Convert => each(&|value| value),
        Op::Negate => each(&i64::wrapping_neg),
        Op::Abs => each(&i64::wrapping_abs),
        Op::Not if to == Scalar::Bool => each(&|value| 1 - value),
        Op::Not => each(&|value| !value),
        Op::Any => vec![first.iter().any(|&value| value != 0).into()],
        Op::All => vec![first.iter().all(|&value| value != 0).into()],
        Op::Binary(op) => combine(op, from, first, second),
        Op::Dot => vec![dot(first, &mut second.iter())],
        Op::Transpose => {
            (0..first.len() / rows().len()).flat_map(|column| rows().map(move |row| row[column])).collect()
        }
        Op::Product => {
            let columns = shape.count() / rows().len();
            let cell = |row, column: usize| dot(row, &mut second[column..].iter().step_by(columns));
            rows().flat_map(|row| (0..columns).map(move |column| cell(row, column))).collect()
        }
        _ => unreachable!("{:?} is no arithmetic", expr.op),
    }
}

fn combine(op: Binary, scalar: Scalar, left: &[i64], right: &[i64]) -> Vec<i64> {
    let number =
        |value: i64| if matches!(scalar, Scalar::Unsigned(_)) { i128::from(value as u64) } else { value.into() };
    let results = left.iter().zip(right).map(|(&a, &b)| {
        let (a, b) = (number(a), number(b));
        let (divisor, shift) = ((b & 127) + 1, b as u32 % scalar.bits());
        match op {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a.wrapping_mul(b),
            Binary::Divide => a / divisor,
            Binary::Remainder => a % divisor,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::ShiftLeft => a << shift,
            Binary::ShiftRight => a >> shift,
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::Equal => (a == b).into(),
            Binary::NotEqual => (a != b).into(),
            Binary::Less => (a < b).into(),
            Binary::GreaterEqual => (a >= b).into(),
        }
    });
    results.map(|result| scalar.wrap(result as i64)).collect()
}
