//! What a program computes, found without the compiler.

use super::arithmetic::{arithmetic, combine};
use super::program::{Direction, Expr, INPUTS, Kind, LoopForm, Op, Program, Scalar, Stage, Statement, THREADS, Wave};

/// What each thread leaves behind.
pub struct Results {
    pub hashes: Vec<u32>,
    pub payloads: Vec<Vec<i64>>,
}

pub fn evaluate(program: &Program) -> Results {
    // Nothing recurses, so every variable has one place for good.
    let mut starts = vec![0];
    for variable in &program.variables {
        starts.push(starts[starts.len() - 1] + program.size(variable.ty));
    }
    let mut cells = vec![0; starts[program.variables.len()]];
    for (variable, &start) in program.variables.iter().zip(&starts) {
        cells[start..][..variable.values.len()].copy_from_slice(&variable.values);
    }
    let run = |inputs| {
        let mut thread = Thread {
            program,
            inputs,
            starts: &starts,
            cells: cells.clone(),
            objects: vec![None; starts.len()],
            path: vec![],
            seen: vec![],
            has_ended: false,
        };
        thread.call(program.functions.len() - 1, &[]);
        let payload = program.payload().map(|payload| thread.load(&thread.variable(payload)));
        (thread.seen, payload.unwrap_or_default())
    };
    let (threads, payloads): (Vec<_>, _) = program.inputs.chunks(INPUTS).map(run).unzip();
    let hash = |lane: usize| {
        threads[lane].iter().fold(0u32, |hash, seen| hash.wrapping_mul(31).wrapping_add(seen.result(lane, &threads)))
    };
    let mut hashes: Vec<u32> = (0..THREADS).map(hash).collect();
    if program.stage != Stage::AnyHit {
        // The threads pass their results on through shared memory.
        hashes.rotate_left(1 % THREADS);
    }
    Results { hashes, payloads }
}

struct Thread<'p> {
    program: &'p Program,
    inputs: &'p [u32],
    /// The first cell of each variable.
    starts: &'p [usize],
    cells: Vec<i64>,
    /// The cells that the object of a method stands for, by its variable.
    objects: Vec<Option<Vec<usize>>>,
    /// The statements and loop iterations that it is in. Threads meet where their paths are equal.
    path: Vec<usize>,
    seen: Vec<Observation>,
    /// Once the shader has ended, every call returns at once, and still copies its arguments out.
    has_ended: bool,
}

/// A term of a thread's result. Nothing else depends on one, so threads can run one after another.
struct Observation {
    value: u32,
    /// The operation that the value goes through, and the path to it.
    wave: Option<(Wave, Vec<usize>)>,
}

impl Observation {
    fn result(&self, lane: usize, threads: &[Vec<Observation>]) -> u32 {
        let Some((operation, _)) = self.wave else { return self.value };
        let lanes = if operation == Wave::PrefixSum { &threads[..lane] } else { threads };
        let mut values = lanes.iter().flatten().filter(|other| other.wave == self.wave).map(|other| other.value);
        match operation {
            Wave::ActiveSum | Wave::PrefixSum => values.fold(0, u32::wrapping_add),
            Wave::ActiveMax => values.fold(0, u32::max),
            Wave::ReadLaneFirst => values.next().expect("this thread is among them"),
        }
    }
}

/// A way out of a block other than its end.
enum Jump {
    Break,
    Continue,
    Return(Vec<i64>),
    End,
}

impl Thread<'_> {
    fn block(&mut self, block: &[Statement]) -> Result<(), Jump> {
        block.iter().try_for_each(|next| self.within(std::ptr::from_ref(next).addr(), |thread| thread.statement(next)))
    }

    fn within(&mut self, step: usize, run: impl FnOnce(&mut Self) -> Result<(), Jump>) -> Result<(), Jump> {
        self.path.push(step);
        let outcome = run(self);
        self.path.pop();
        outcome
    }

    fn statement(&mut self, Statement { kind, exprs, blocks, .. }: &Statement) -> Result<(), Jump> {
        let mut values = exprs.last().map(|expr| self.value(expr)).unwrap_or_default();
        self.has_ended |= matches!(kind, Kind::EndShader(_));
        match *kind {
            _ if self.has_ended => return Err(Jump::End),
            Kind::EndShader(_) => {}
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
                self.seen.push(Observation { value: (values[0] ^ high) as u32, wave: None });
            }
            Kind::ObserveWave(operation) => {
                self.seen.push(Observation { value: values[0] as u32, wave: Some((operation, self.path.clone())) });
            }
            Kind::If => self.block(&blocks[usize::from(values[0] == 0)])?,
            Kind::Loop { counter, most, form } => {
                let count = (values[0] % (most + 1)).max(i64::from(form == LoopForm::DoWhile));
                for i in 0..count {
                    self.cells[self.starts[counter]] = match form {
                        LoopForm::For | LoopForm::Endless => i,
                        LoopForm::Backwards => count - 1 - i,
                        LoopForm::While | LoopForm::DoWhile => i + 1,
                    };
                    match self.within(i as usize, |thread| thread.block(&blocks[0])) {
                        Ok(()) | Err(Jump::Continue) => {}
                        Err(Jump::Break) => break,
                        jump => return jump,
                    }
                }
            }
            Kind::Switch { mask, ref labels } => {
                let case = |label| labels.iter().position(|&other| other == label);
                let first = case(Some(values[0] & mask)).or_else(|| case(None)).unwrap_or(blocks.len());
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
            Err(Jump::End) => vec![0; self.program.size(function.result.ty)],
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
        let program = self.program;
        let size = self.program.size(expr.ty);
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
            Op::Flatten => self.program.scalars(expr.ty).iter().zip(first).map(|(to, value)| to.wrap(value)).collect(),
            _ => {
                let others = operands[1..].iter().map(|operand| self.value(operand));
                let values: Vec<_> = [first].into_iter().chain(others).collect();
                arithmetic(expr, &values).into_iter().map(|value| expr.ty.scalar().wrap(value)).collect()
            }
        }
    }
}
