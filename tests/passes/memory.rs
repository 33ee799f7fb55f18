//! Random memcpy, memmove and memset.

use crate::case::{Case, check, is_legal, widths};
use crate::shapes::{Shape, Variable};

/// An array, and a twin that a pointer may point into instead.
struct Side {
    element: Shape,
    variables: [Variable; 2],
}

impl Side {
    fn new(case: &mut Case) -> Self {
        let element = Shape::random(case, 2);
        let space = case.pick(&[0, 0, 3]);
        let array = element.array((case.pick(&[24, 100, 300]) / element.size).max(2));
        Self { element, variables: [(); 2].map(|()| Variable::new(case, array.clone(), space)) }
    }

    /// A pointer, and how many bytes follow it.
    fn pointer(&self, case: &mut Case) -> (String, u32) {
        let size = self.variables[0].shape.size;
        let step = if case.rng.u32(..4) == 0 { Shape::named("i8") } else { self.element.clone() };
        let index = case.rng.u32(..=size / step.size / 2);
        let mut pointer = self.variables[0].at(case, &step, index);
        if step.size > 1 && case.rng.u32(..4) == 0 {
            let other = case.pick(&self.variables).at(case, &step, index / 2);
            pointer = case.either(&self.variables[0].pointer_type(), &pointer, &other);
        }
        (format!("{} {pointer}", self.variables[0].pointer_type()), size - index * step.size)
    }
}

fn transfer(case: &mut Case) {
    case.attributes = case.pick(&["", "", "optsize", "minsize"]);
    let sides = [Side::new(case), Side::new(case)];
    let kind = case.pick(&["memcpy", "memcpy", "memcpy.inline", "memmove", "memmove", "memset", "memset.inline"]);
    let from_side = &sides[usize::from(kind != "memmove")];
    let fills = kind.starts_with("memset");
    let ((to, to_room), (from, from_room)) = (sides[0].pointer(case), from_side.pointer(case));

    let room = if fills { to_room } else { to_room.min(from_room) };
    let unit = case.pick(&[1, 4, sides[0].element.size]);
    let units = case.rng.u32(..=room / unit);
    let units = case.pick(&[0, units, units, units, room / unit]);
    let width = case.pick(&[32, 32, 64]);
    let mut length = (units * unit).to_string();
    if !kind.ends_with("inline") && case.rng.u32(..3) == 0 {
        let units = case.opaque(units);
        length = case.value(format!("mul i32 {units}, {unit}"));
        length = if width == 64 { case.value(format!("zext i32 {length} to i64")) } else { length };
    }
    let mut name = format!("{kind}.p{}.p{}", sides[0].variables[0].space, from_side.variables[0].space);
    let mut source = from;
    if fills {
        let byte = case.rng.u32(..64);
        let word = case.opaque(byte + 0x700);
        source = format!(
            "i8 {}",
            if case.rng.bool() { byte.to_string() } else { case.value(format!("trunc i32 {word} to i8")) }
        );
        name = format!("{kind}.p{}", sides[0].variables[0].space);
    }
    let is_volatile = case.rng.u32(..8) == 0;
    case.line(format!("call void @llvm.{name}.i{width}({to}, {source}, i{width} {length}, i1 {is_volatile})"));
    sides.iter().flat_map(|side| &side.variables).for_each(|variable| variable.dump(case));
}

fn brings_in_no_width(before: &str, after: &str) -> bool {
    let mut known = widths(before);
    known.extend([1, 32]);
    let has_byte_values = after.lines().any(|line| line.contains("load i8") || line.contains("store i8"));
    !after.contains("@llvm.mem") && !has_byte_values && widths(after).is_subset(&known)
}

#[test]
fn memory_intrinsics_keep_their_values() {
    check(120, transfer, &[("legalize-memory", brings_in_no_width), ("legalize", is_legal)]);
}
