//! Integer idioms that LLVM replaces by intrinsics or odd widths, and that chance alone would not put together.

use super::Generator;
use crate::general::program::Binary::{self, *};
use crate::general::program::{Expr, Op, Scalar, Type};

fn apply(left: &Expr, op: Binary, right: &Expr) -> Expr {
    let is_comparison = matches!(op, Equal | NotEqual | Less | GreaterEqual);
    let ty = if is_comparison { Type::Numeric(Scalar::Bool, left.ty.numeric().1) } else { left.ty };
    Expr::new(ty, Op::Binary(op), [left.clone(), right.clone()])
}

fn choose(condition: Expr, then: &Expr, otherwise: &Expr) -> Expr {
    Expr::new(then.ty, Op::Choose, [condition, then.clone(), otherwise.clone()])
}

impl Generator {
    pub(super) fn idiom(&mut self, ty: Type, depth: u32) -> Expr {
        let a = &self.leaf(ty, depth.min(1));
        let b = &self.leaf(ty, depth.min(1));
        let (scalar, shape) = ty.numeric();
        let number = |value: i64| Expr::constant(ty, scalar.wrap(value));
        let convert = |ty, value: Expr| Expr::new(ty, Op::Convert, [value]);
        let widen = |value: &Expr| {
            let wide = if matches!(scalar, Scalar::Signed(_)) { Scalar::Signed(64) } else { Scalar::Unsigned(64) };
            convert(Type::Numeric(wide, shape), value.clone())
        };
        let bits = i64::from(scalar.bits());
        let shift = self.random.i64(1..bits);
        let sum = &apply(a, Add, b);
        let difference = &apply(a, Subtract, b);
        match self.random.u32(..14) {
            // Rotations and funnel shifts.
            0 => apply(&apply(a, ShiftLeft, b), Or, &apply(a, ShiftRight, &apply(&number(bits), Subtract, b))),
            1 => apply(&apply(a, ShiftLeft, &number(shift)), Or, &apply(b, ShiftRight, &number(bits - shift))),
            // Saturation, carries and distances.
            2 => choose(apply(a, Less, b), &number(0), difference),
            3 => choose(apply(sum, Less, a), &number(-1), sum),
            4 => choose(apply(a, Less, b), &apply(b, Subtract, a), difference),
            5 => apply(&apply(sum, Max, &number(-128)), Min, &number(127)),
            // A three-way comparison, and a test for a power of two.
            6 => apply(&convert(ty, apply(b, Less, a)), Subtract, &convert(ty, apply(a, Less, b))),
            7 => convert(ty, apply(&apply(a, And, &apply(a, Subtract, &number(1))), Equal, &number(0))),
            // Sign extension of a field, and arithmetic on bytes.
            8 => apply(&apply(a, ShiftLeft, &number(shift)), ShiftRight, &number(shift)),
            9 => apply(&apply(a, And, &number(255)), self.operator(scalar), &apply(b, And, &number(255))),
            // Arithmetic on halves of words and a test of one, which must not become minimum precision.
            11 => apply(&apply(a, And, &number(0xffff)), self.operator(scalar), &apply(b, And, &number(0xffff))),
            12 => {
                let extended = apply(&apply(a, ShiftLeft, &number(bits - 16)), ShiftRight, &number(bits - 16));
                convert(ty, apply(&extended, self.pick(&[Equal, Less]), self.pick(&[a, &number(3)])))
            }
            // The upper half of a product.
            10 => {
                let product = apply(&widen(a), Multiply, &widen(b));
                convert(ty, apply(&product, ShiftRight, &Expr::constant(product.ty, bits.min(32))))
            }
            // The bytes in reverse.
            _ => (0..bits).step_by(8).fold(number(0), |swapped, low| {
                let byte = apply(&apply(a, ShiftRight, &number(low)), And, &number(255));
                apply(&swapped, Or, &apply(&byte, ShiftLeft, &number(bits - 8 - low)))
            }),
        }
    }
}
