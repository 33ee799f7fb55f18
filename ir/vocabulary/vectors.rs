//! Finds the vector behind a list of scalars, so that one that was taken apart is not put together again.

use crate::ffi::{Builder, Opcode, Type, Value};

/// The most components that a vector has before shader model 6.9. One with more is *long*.
pub const LONGEST_SHORT_VECTOR: u32 = 4;

/// The components of a vector; 1 for any other type.
pub fn lane_count(ty: Type) -> u32 {
    if ty.is_vector() { ty.member_count() as u32 } else { 1 }
}

/// The vector of `count` components that `lane` is component `index` of.
fn source(index: usize, lane: Value<'_>, count: usize) -> Option<Value<'_>> {
    let is_in_place = lane.is(Opcode::ExtractElement) && lane.operand(1).as_int() == Some(index as u64);
    is_in_place.then(|| lane.operand(0)).filter(|vector| vector.ty().member_count() == count as u64)
}

/// The vector whose components these are, in their order.
pub fn whole_of<'a>(lanes: &[Value<'a>]) -> Option<Value<'a>> {
    let vector = source(0, lanes[0], lanes.len())?;
    lanes.iter().enumerate().all(|(index, &lane)| source(index, lane, lanes.len()) == Some(vector)).then_some(vector)
}

pub fn are_equal(lanes: &[Value]) -> bool {
    lanes.iter().all(|&lane| lane == lanes[0])
}

impl<'a> Builder<'a> {
    /// A vector of these scalars. It starts from a vector or a constant that has many of them in place.
    pub fn gather(&self, lanes: &[Value<'a>]) -> Value<'a> {
        let count = lanes.len();
        let zero = lanes[0].ty().zero();
        if are_equal(lanes) {
            return self.splat(lanes[0], count as u32);
        }
        let sources: Vec<_> = lanes.iter().enumerate().map(|(index, &lane)| source(index, lane, count)).collect();
        let share = |vector: &Value| sources.iter().filter(|&&source| source == Some(*vector)).count();
        let known = || sources.iter().flatten().copied();
        let base = known().next().into_iter().chain(known().next_back()).max_by_key(share).filter(|it| share(it) > 1);
        let start = base.unwrap_or_else(|| {
            let constants: Vec<_> = lanes.iter().map(|&lane| if lane.is_constant() { lane } else { zero }).collect();
            zero.ty().vector(count as u32).const_aggregate(&constants)
        });
        (0..).zip(lanes).zip(&sources).fold(start, |vector, ((index, &lane), &source)| {
            let is_there = if base.is_some() { source == base } else { lane.is_constant() };
            if is_there { vector } else { self.insert_element(vector, lane, self.context().const_i32(index)) }
        })
    }
}
