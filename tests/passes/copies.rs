//! Random small copies, which InstCombine and SROA turn into integers.

use crate::case::{Case, check, is_legal, widths};
use crate::shapes::{Shape, Variable};

/// Fields that fill `size` bytes.
fn fields(case: &mut Case, size: u32) -> Vec<Shape> {
    match (size, case.rng.u32(..3)) {
        (2, _) => vec![Shape::named(case.pick(&["half", "i16"]))],
        (4, 0 | 1) => vec![Shape::named(case.pick(&["float", "i32"]))],
        (8, 0) => vec![Shape::named(case.pick(&["double", "i64"]))],
        _ => [fields(case, size / 2), fields(case, size / 2)].concat(),
    }
}

fn element(case: &mut Case, fields: &[Shape]) -> (Variable, String) {
    let shape = Shape::structure(fields);
    let space = case.pick(&[0, 3]);
    let index = case.rng.u32(..3);
    let variable = Variable::new(case, shape.array(3), space);
    let mut pointer = variable.at(case, &shape, index);
    if case.rng.u32(..4) == 0 {
        let other = variable.at(case, &shape, 2 - index);
        pointer = case.either(&variable.pointer_type(), &pointer, &other);
    }
    let pointer = format!("{} {pointer}", variable.pointer_type());
    (variable, pointer)
}

fn copy(case: &mut Case) {
    let size = case.pick(&[2, 4, 8, 8]);
    let to_fields = fields(case, size);
    let from_fields = if case.rng.u32(..3) == 0 { fields(case, size) } else { to_fields.clone() };
    let ((to, to_pointer), (from, from_pointer)) = (element(case, &to_fields), element(case, &from_fields));
    let is_volatile = case.rng.u32(..8) == 0;
    let memcpy = |case: &mut Case, to: (&str, u32), from: (&str, u32)| {
        case.line(format!(
            "call void @llvm.memcpy.p{}.p{}.i32({}, {}, i32 {size}, i1 {is_volatile})",
            to.1, from.1, to.0, from.0
        ));
    };
    if case.rng.bool() {
        memcpy(case, (&to_pointer, to.space), (&from_pointer, from.space));
    } else {
        // By way of a local whose first field changes.
        let shape = Shape::structure(&from_fields);
        let first = &from_fields[0].text;
        let local = format!("ptr {}", case.value(format!("alloca {}", shape.text)));
        memcpy(case, (&local, 0), (&from_pointer, from.space));
        let old = case.value(format!("load {first}, {local}"));
        let new = case.either(first, &old, "zeroinitializer");
        case.line(format!("store {first} {new}, {local}"));
        memcpy(case, (&to_pointer, to.space), (&local, 0));
    }
    to.dump(case);
}

fn moves_no_new_integer(before: &str, after: &str) -> bool {
    let accesses: Vec<&str> = after.lines().filter(|line| line.contains("load ") || line.contains("store ")).collect();
    let accessed: String = accesses.iter().map(|line| line.split(", ptr").next().unwrap().to_owned() + "\n").collect();
    widths(&accessed).is_subset(&widths(before))
}

#[test]
fn small_copies_keep_their_values_and_types() {
    let refine = "function(instcombine<no-verify-fixpoint>,refine-types)";
    check(
        150,
        copy,
        &[(refine, moves_no_new_integer), ("instcombine,refine-types,sroa,instcombine,legalize", is_legal)],
    );
}
