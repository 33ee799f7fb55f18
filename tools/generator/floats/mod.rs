//! Float arithmetic at every magnitude, whose results must have the very bits that the source's order gives.
//!
//! Programs avoid what DXIL or the compiler leaves open. No result is infinite, a NaN or denormal, and the sign of a
//! zero is ignored. At most one constant goes into a value, so that no two can be folded together, and a constant
//! divisor is a power of two, so that its reciprocal is exact. Only comparisons see NaNs and infinities.

mod evaluate;
mod generate;
mod print;

use half::f16;
use interpreter::{Buffer, run_compute};

use crate::subject::{Fault, Steps, Subject, compare};

const THREADS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Half,
    Float,
    Double,
}

impl Width {
    const ALL: [Self; 3] = [Self::Half, Self::Float, Self::Double];

    fn name(self) -> &'static str {
        ["half", "float", "double"][self as usize]
    }

    fn size(self) -> usize {
        2 << self as usize
    }

    /// That of the largest value. The least normal value has 1 minus this.
    fn largest_exponent(self) -> i32 {
        [15, 127, 1023][self as usize]
    }

    /// A `double` has over twice the digits of the others, so rounding its result again gives theirs.
    fn round(self, number: f64) -> f64 {
        self.decode(&self.encode(number))
    }

    fn encode(self, number: f64) -> Vec<u8> {
        match self {
            Self::Half => f16::from_f32(number as f32).to_le_bytes().into(),
            Self::Float => (number as f32).to_le_bytes().into(),
            Self::Double => number.to_le_bytes().into(),
        }
    }

    fn decode(self, bytes: &[u8]) -> f64 {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match self {
            Self::Half => f16::from_bits(bits as u16).to_f64(),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }
}

/// All values have one shape, and every operation works on each component. A lane is one component in one thread.
#[derive(Clone)]
pub struct Program {
    /// What follows the name of an element, such as `3` or `2x2`, and how many components that is.
    shape: (&'static str, usize),
    minor_version: u32,
    /// The value of each input in each lane.
    inputs: Vec<(Width, Vec<f64>)>,
    /// For each thread, the bits that decide its branches.
    choices: [u32; THREADS],
    statements: Vec<Statement>,
}

#[derive(Clone)]
enum Statement {
    Declare(usize, Expr),
    /// To a variable, with `op=` if there is an operator.
    Assign(usize, Option<Operator>, Expr),
    /// To the output of this number.
    Store(usize, Expr),
    /// On a bit of the thread's choices.
    If {
        attribute: &'static str,
        bit: u32,
        sides: [Vec<Statement>; 2],
    },
    /// Without a count, the two lowest bits of the thread's choices are the count.
    Loop {
        attribute: &'static str,
        count: Option<usize>,
        body: Vec<Statement>,
    },
}

/// The most trips of a loop.
const TRIPS: usize = 4;

#[derive(Clone)]
struct Expr {
    width: Width,
    op: Op,
    operands: Vec<Expr>,
}

#[derive(Clone, Copy, PartialEq)]
enum Op {
    Input(usize),
    /// The input that lies as far after this one as the loop has had trips.
    InputOfTrip(usize),
    Variable(usize),
    Constant(f64),
    Binary(Operator),
    Negate,
    Abs,
    Min,
    Max,
    /// To the next wider or narrower type.
    Convert,
    /// Compares the first two operands, and picks the third or the fourth.
    Choose {
        comparison: &'static str,
        is_negated: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Subject for Program {
    fn generate(seed: u64) -> Self {
        generate::generate(seed)
    }

    fn source(&self) -> String {
        print::print(self)
    }

    fn arguments(&self) -> String {
        format!("-T cs_6_{} -enable-16bit-types", self.minor_version)
    }

    /// Each width has a buffer of inputs and one of outputs, with room for every number.
    fn verify(&self, container: &[u8]) -> Result<(), Fault> {
        let expected = evaluate::evaluate(self).expect("the program is well defined");
        let lanes = THREADS * self.shape.1;
        let count = expected.iter().map(|stored| stored.output + 1).max().unwrap_or(0);
        let mut buffers =
            Vec::from(Width::ALL.map(|width| Buffer::u(width as u32, vec![0; count * lanes * width.size()])));
        for width in Width::ALL {
            let numbers = self.inputs.iter().flat_map(|(_, lanes)| lanes);
            buffers.push(Buffer::t(width as u32, numbers.flat_map(|&number| width.encode(number)).collect()));
        }
        buffers.push(Buffer::t(3, self.choices.iter().flat_map(|bits| bits.to_le_bytes()).collect()));
        run_compute(container, [1; 3], &mut buffers)?;
        let found = expected.iter().map(|&evaluate::Stored { output, lane, width, .. }| {
            let bytes = &buffers[width as usize].bytes[(output * lanes + lane) * width.size()..];
            (output, width.decode(&bytes[..width.size()]))
        });
        let expected: Vec<_> = expected.iter().map(|stored| (stored.output, stored.number)).collect();
        compare("values", &expected, &found.collect::<Vec<_>>())
    }

    fn take_step(&self, step: usize) -> Option<Self> {
        let mut program = self.clone();
        shrink_block(&mut program.statements, &mut Steps(step)).then_some(program)
    }

    fn is_defined(&self) -> bool {
        evaluate::evaluate(self).is_some()
    }
}

fn shrink_block(block: &mut Vec<Statement>, steps: &mut Steps) -> bool {
    (0..block.len()).rev().any(|i| {
        if steps.is_due() {
            block.remove(i);
            return true;
        }
        match &mut block[i] {
            Statement::Declare(_, expr) | Statement::Assign(_, _, expr) | Statement::Store(_, expr) => {
                shrink_expr(expr, steps)
            }
            Statement::If { sides, .. } => sides.iter_mut().any(|side| shrink_block(side, steps)),
            Statement::Loop { body, .. } => shrink_block(body, steps),
        }
    })
}

fn shrink_expr(expr: &mut Expr, steps: &mut Steps) -> bool {
    let can_replace = |operand: &&Expr| operand.width == expr.width && !matches!(operand.op, Op::Constant(_));
    match expr.operands.iter().filter(can_replace).find(|_| steps.is_due()) {
        Some(operand) => *expr = operand.clone(),
        None => return expr.operands.iter_mut().any(|operand| shrink_expr(operand, steps)),
    }
    true
}
