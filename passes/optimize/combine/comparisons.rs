//! Rules for comparisons of `i32`. One with a constant is read as the interval of values that pass it.

use super::{Combiner, constant, is_single, with_constant};
use crate::ffi::{Builder, IntPredicate, Opcode, Value};

const WORDS: u64 = 1 << 32;
const SMALLEST_SIGNED: u32 = i32::MIN as u32;

/// `length` words from `start` on, where 0 follows the largest.
#[derive(Clone, Copy, PartialEq, Debug)]
struct Interval {
    start: u32,
    length: u64,
}

impl Interval {
    fn of(predicate: IntPredicate, number: u32) -> Self {
        use IntPredicate::*;
        let start = if predicate.is_signed() { SMALLEST_SIGNED } else { 0 };
        let below = u64::from(number.wrapping_sub(start));
        match predicate.unsigned() {
            Eq => Self { start: number, length: 1 },
            Ult => Self { start, length: below },
            Ule => Self { start, length: below + 1 },
            _ => Self::of(predicate.inverse(), number).complement(),
        }
    }

    fn end(self) -> u32 {
        self.start.wrapping_add(self.length as u32)
    }

    fn complement(self) -> Self {
        Self { start: self.end(), length: WORDS - self.length }
    }

    fn complement_if(self, wanted: bool) -> Self {
        if wanted { self.complement() } else { self }
    }

    /// `None` if that may be two intervals.
    fn intersection(self, other: Self) -> Option<Self> {
        // The part of `outer` from the start of `inner` on.
        let part = |outer: Self, inner: Self| {
            let skipped = u64::from(inner.start.wrapping_sub(outer.start));
            Self { start: inner.start, length: outer.length.saturating_sub(skipped).min(inner.length) }
        };
        match [part(self, other), part(other, self)] {
            [one, another] if one == another || another.length == 0 => Some(one),
            [one, another] => (one.length == 0).then_some(another),
        }
    }

    /// The one comparison that tests for it, if there is one. Its predicate is strict.
    fn comparison(self) -> Option<(IntPredicate, u32)> {
        use IntPredicate::*;
        match (self.start, self.end()) {
            _ if self.length == 1 => Some((Eq, self.start)),
            (_, end) if self.length == WORDS - 1 => Some((Ne, end)),
            (SMALLEST_SIGNED, end) => Some((Slt, end)),
            (start, SMALLEST_SIGNED) => Some((Sgt, start.wrapping_sub(1))),
            (0, end) => Some((Ult, end)),
            (start, 0) => Some((Ugt, start.wrapping_sub(1))),
            _ => None,
        }
    }

    fn build<'a>(self, builder: &Builder<'a>, x: Value<'a>) -> Value<'a> {
        let context = builder.context();
        if self.length.is_multiple_of(WORDS) {
            return context.const_bool(self.length == WORDS);
        }
        match self.comparison() {
            Some((predicate, number)) => builder.icmp(predicate, x, context.const_i32(number)),
            None => {
                let distance = builder.add(x, context.const_i32(self.start.wrapping_neg()));
                builder.icmp(IntPredicate::Ult, distance, context.const_i32(self.length as u32))
            }
        }
    }
}

impl<'a> Combiner<'a> {
    pub(super) fn comparison(&self, test: Value<'a>) -> Option<Value<'a>> {
        let predicate = test.int_predicate()?;
        let x = Some(test.operand(0)).filter(|x| x.ty() == self.word)?;
        let right = test.operand(1);
        if let Some(verdict) = self.facts.verdict(test) {
            return Some(self.flag.const_int(verdict.into()));
        }
        let Some(number) = constant(right) else {
            return constant(x).map(|_| self.at(test).icmp(predicate.swapped(), right, x));
        };
        let passing = Interval::of(predicate, number);
        let possible = Interval { start: 0, length: u64::from(self.bounds(x).most) + 1 };
        for verdict in [true, false] {
            if passing.complement_if(verdict).intersection(possible).is_some_and(|rest| rest.length == 0) {
                return Some(self.flag.const_int(verdict.into()));
            }
        }
        if let Some((y, addend)) = with_constant(x, Opcode::Add).filter(|_| is_single(x)) {
            let moved = Interval { start: passing.start.wrapping_sub(addend), ..passing };
            if moved.length.is_multiple_of(WORDS) || moved.comparison().is_some() {
                return Some(moved.build(self.at(test), y));
            }
        }
        if let Some((y, count @ 1..32)) = with_constant(x, Opcode::LShr).filter(|_| is_single(x))
            && let Some(kept) = passing.intersection(Interval { start: 0, length: WORDS >> count })
            && kept.length > 0
        {
            let scaled = Interval { start: kept.start << count, length: kept.length << count };
            if scaled.comparison().is_some() {
                return Some(scaled.build(self.at(test), y));
            }
        }
        if passing.length.is_multiple_of(WORDS) || passing.comparison()? != (predicate, number) {
            return Some(passing.build(self.at(test), x));
        }
        let tests_for_zero = number == 0 && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
        (tests_for_zero && is_single(x)).then(|| self.zero_test(test, predicate, x))?
    }

    fn zero_test(&self, test: Value<'a>, predicate: IntPredicate, x: Value<'a>) -> Option<Value<'a>> {
        match x.opcode()? {
            Opcode::Sub | Opcode::Xor => Some(self.at(test).icmp(predicate, x.operand(0), x.operand(1))),
            // The bits are tested where they are.
            Opcode::And => {
                let (y, count) = with_constant(x.operand(0), Opcode::LShr).filter(|_| is_single(x.operand(0)))?;
                let mask = self.number(constant(x.operand(1))?.checked_shl(count)?);
                let builder = self.at(test);
                Some(builder.icmp(predicate, builder.and(y, mask), self.word.zero()))
            }
            _ => None,
        }
    }

    /// One test for the `and` or `or` of two that die with it.
    pub(super) fn joint_test(&self, place: Value<'a>, opcode: Opcode, tests: [Value<'a>; 2]) -> Option<Value<'a>> {
        // An `or` fails where both sides do.
        let is_or = opcode == Opcode::Or;
        let read = |test: Value<'a>| {
            let predicate = test.int_predicate().filter(|_| is_single(test) && test.operand(0).ty() == self.word)?;
            Some((test.operand(0), Interval::of(predicate, constant(test.operand(1))?).complement_if(is_or)))
        };
        let (x, first) = read(tests[0])?;
        let (y, second) = read(tests[1])?;
        if x == y {
            return Some(first.intersection(second)?.complement_if(is_or).build(self.at(place), x));
        }
        let tests_high_bits = first == second && first.start == 0 && first.length.is_power_of_two();
        (tests_high_bits && first.length < WORDS).then(|| {
            let builder = self.at(place);
            first.complement_if(is_or).build(builder, builder.or(x, y))
        })
    }
}

#[cfg(test)]
mod tests {
    use IntPredicate::*;

    use super::*;

    const EDGES: [u32; 10] = [0, 1, 2, 9, 0x7fff_fffe, 0x7fff_ffff, 0x8000_0000, 0x8000_0001, !1, !0];

    fn passes(predicate: IntPredicate, x: u32, y: u32) -> bool {
        let order = if predicate.is_signed() { x.cast_signed().cmp(&y.cast_signed()) } else { x.cmp(&y) };
        match predicate {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
        }
    }

    #[test]
    fn intervals_hold_what_passes_their_tests() {
        let predicates = [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge];
        let tests = Vec::from_iter(predicates.into_iter().flat_map(|it| EDGES.map(|number| (it, number))));
        for (&(p, a), &(q, b)) in tests.iter().flat_map(|first| tests.iter().map(move |second| (first, second))) {
            let Some(both) = Interval::of(p, a).intersection(Interval::of(q, b)) else { continue };
            let joint = both.comparison().filter(|_| !both.length.is_multiple_of(WORDS));
            for x in EDGES {
                let expected = passes(p, x, a) && passes(q, x, b);
                assert_eq!(u64::from(x.wrapping_sub(both.start)) < both.length, expected, "{x} {p:?} {a} {q:?} {b}");
                assert!(joint.is_none_or(|(predicate, number)| passes(predicate, x, number) == expected));
            }
        }
    }
}
