//! What operators and built-in functions give.

use super::program::{Binary, Builtin, Expr, Op, Scalar, Shape};

/// The result of an operation on numbers, before it is brought into its type's range.
pub fn arithmetic(expr: &Expr, operands: &[Vec<i64>]) -> Vec<i64> {
    let first = &operands[0];
    let second = &operands[operands.len() - 1];
    let ((to, shape), from) = (expr.ty.numeric(), expr.operands[0].ty.scalar());
    let each =
        |apply: &dyn Fn(i64) -> i64| first.iter().cycle().take(shape.count()).map(|&value| apply(value)).collect();
    let dot = |left: &[i64], right: &mut dyn Iterator<Item = &i64>| {
        left.iter().zip(right).fold(0i64, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)))
    };
    let rows = || match expr.operands[0].ty.numeric().1 {
        Shape::Matrix(_, columns) => first.chunks(columns),
        _ => first.chunks(first.len()),
    };
    match expr.op {
        Op::Convert if to.is_limited() && !from.is_limited() && from != Scalar::Bool => each(&|value| value & 7),
        Op::Convert if to == Scalar::MinUnsigned && from.is_limited() => each(&|value| value & 7),
        Op::Convert => each(&|value| value),
        Op::Negate => each(&i64::wrapping_neg),
        Op::Abs => each(&i64::wrapping_abs),
        Op::Not if to == Scalar::Bool => each(&|value| 1 - value),
        Op::Not => each(&|value| !value),
        Op::Any => vec![first.iter().any(|&value| value != 0).into()],
        Op::All => vec![first.iter().all(|&value| value != 0).into()],
        Op::Binary(op) => combine(op, from, first, second),
        Op::Builtin(name) => (0..first.len()).map(|i| builtin(name, from, |operand| operands[operand][i])).collect(),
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

fn builtin(name: Builtin, scalar: Scalar, operand: impl Fn(usize) -> i64) -> i64 {
    let x = operand(0);
    let spare = 64 - scalar.bits();
    let is_negative = x < 0 && !matches!(scalar, Scalar::Unsigned(_));
    match name {
        Builtin::CountBits => (x << spare).count_ones().into(),
        Builtin::FirstBitHigh => 63 - i64::from(if is_negative { !x } else { x }.leading_zeros()),
        Builtin::FirstBitLow if x == 0 => -1,
        Builtin::FirstBitLow => x.trailing_zeros().into(),
        Builtin::ReverseBits => (x << spare).reverse_bits(),
        Builtin::Sign if is_negative => -1,
        Builtin::Sign => (x != 0).into(),
        Builtin::Mad => x.wrapping_mul(operand(1)).wrapping_add(operand(2)),
        Builtin::Saturate => x.clamp(0, 1),
        Builtin::Step => (operand(1) >= x).into(),
        Builtin::Lerp => x + operand(2) * (operand(1) - x),
    }
}

pub fn combine(op: Binary, scalar: Scalar, left: &[i64], right: &[i64]) -> Vec<i64> {
    let number =
        |value: i64| if matches!(scalar, Scalar::Unsigned(_)) { i128::from(value as u64) } else { value.into() };
    let results = left.iter().zip(right).map(|(&a, &b)| {
        let a = number(a);
        let b = number(b);
        let divisor = (b & 127) + 1;
        let shift = b as u32 % scalar.bits();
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
