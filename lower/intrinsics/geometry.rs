//! The functions of whole vectors and matrices.

use dxil::Op;
use hlsl::hir::BinaryOp;
use hlsl::types::Scalar;
use smallvec::SmallVec;

use super::numbers::Numbers;
use crate::ffi::Value;
use crate::lower::value::{Parts, Shape};

pub fn dot<'a>(n: Numbers<'a>, left: &[Value<'a>], right: &[Value<'a>]) -> Value<'a> {
    let op = match left.len() {
        _ if !n.scalar.is_float() || n.scalar == Scalar::F64 => None,
        length => [Op::Dot2, Op::Dot3, Op::Dot4].get(length.wrapping_sub(2)),
    };
    match op {
        Some(&op) => n.op(op, &left.iter().chain(right).copied().collect::<SmallVec<[_; 8]>>()),
        None => sum_of_products(n, left.iter().copied().zip(right.iter().copied())),
    }
}

fn sum_of_products<'a>(n: Numbers<'a>, pairs: impl Iterator<Item = (Value<'a>, Value<'a>)>) -> Value<'a> {
    let sum = pairs.fold(None, |sum, (x, y)| Some(sum.map_or_else(|| n.mul(x, y), |sum| n.mad(x, y, sum))));
    sum.expect("a vector has components")
}

pub fn length<'a>(n: Numbers<'a>, vector: &[Value<'a>]) -> Value<'a> {
    if vector.len() == 1 { n.op(Op::FAbs, vector) } else { n.op(Op::Sqrt, &[dot(n, vector, vector)]) }
}

pub fn normalize<'a>(n: Numbers<'a>, vector: &[Value<'a>]) -> Parts<'a> {
    let factor = n.op(Op::Rsqrt, &[dot(n, vector, vector)]);
    vector.iter().map(|&x| n.mul(x, factor)).collect()
}

pub fn cross<'a>(n: Numbers<'a>, left: &[Value<'a>], right: &[Value<'a>]) -> Parts<'a> {
    let component = |(i, j): (usize, usize)| n.sub(n.mul(left[i], right[j]), n.mul(left[j], right[i]));
    [(1, 2), (2, 0), (0, 1)].into_iter().map(component).collect()
}

pub fn reflect<'a>(n: Numbers<'a>, incident: &[Value<'a>], normal: &[Value<'a>]) -> Parts<'a> {
    let twice = n.scale(dot(n, incident, normal), 2.0);
    incident.iter().zip(normal).map(|(&along, &across)| n.sub(along, n.mul(twice, across))).collect()
}

pub fn refract<'a>(n: Numbers<'a>, incident: &[Value<'a>], normal: &[Value<'a>], ratio: Value<'a>) -> Parts<'a> {
    let cosine = dot(n, incident, normal);
    let one = n.constant(1.0);
    let squared = n.sub(one, n.mul(n.sub(one, n.mul(cosine, cosine)), n.mul(ratio, ratio)));
    let passes = n.against_zero(BinaryOp::GreaterEqual, squared);
    let bend = n.add(n.mul(ratio, cosine), n.op(Op::Sqrt, &[squared]));
    let refracted =
        incident.iter().zip(normal).map(|(&along, &across)| n.sub(n.mul(along, ratio), n.mul(bend, across)));
    refracted.map(|x| n.b.select(passes, x, n.constant(0.0))).collect()
}

pub fn face_forward<'a>(
    n: Numbers<'a>,
    normal: &[Value<'a>],
    incident: &[Value<'a>],
    geometric: &[Value<'a>],
) -> Parts<'a> {
    let faces = n.is_negative(dot(n, incident, geometric));
    normal.iter().map(|&x| n.b.select(faces, x, n.negate(x))).collect()
}

pub fn transpose<'a>(matrix: &[Value<'a>], Shape { rows, columns, .. }: Shape) -> Parts<'a> {
    (0..rows * columns).map(|i| matrix[(i % rows * columns + i / rows) as usize]).collect()
}

/// The product of two matrices, of which either may be a vector. `inner` is the size that they share.
pub fn product<'a>(n: Numbers<'a>, left: &[Value<'a>], right: &[Value<'a>], inner: usize) -> Parts<'a> {
    let columns = right.len() / inner;
    let row_of = |row: &[Value<'a>]| -> Parts<'a> {
        let column_of = |column| right.iter().copied().skip(column).step_by(columns);
        (0..columns).map(|column| sum_of_products(n, row.iter().copied().zip(column_of(column)))).collect()
    };
    left.chunks(inner).flat_map(row_of).collect()
}

/// Expands along the first row. The minors that recur are merged by the optimiser.
pub fn determinant<'a>(n: Numbers<'a>, matrix: &[Value<'a>], size: usize) -> Value<'a> {
    let (first_row, rest) = matrix.split_at(size);
    if rest.is_empty() {
        return first_row[0];
    }
    let term = |column: usize| {
        let minor: Vec<_> = (0..rest.len()).filter(|i| i % size != column).map(|i| rest[i]).collect();
        n.mul(first_row[column], determinant(n, &minor, size - 1))
    };
    (1..size)
        .fold(term(0), |sum, column| if column % 2 == 0 { n.add(sum, term(column)) } else { n.sub(sum, term(column)) })
}
