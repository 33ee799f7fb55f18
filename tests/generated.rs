//! A short run of generated programs. `./x fuzz programs` runs many more.

use std::path::PathBuf;

use hlslc_generator::{Checker, Family};

fn check(family: Family, count: u64) {
    let checker = Checker {
        compiler: env!("CARGO_BIN_EXE_hlslc").into(),
        arguments: Vec::new(),
        validator: std::env::var_os("DXC_BIN").map(|folder| PathBuf::from(folder).join("dxv")),
        shrinks: true,
    };
    if let Some(finding) = (0..count).find_map(|seed| checker.check(family, seed)) {
        panic!("{finding}");
    }
}

#[test]
fn generated_programs_give_their_expected_values() {
    check(Family::General, 100);
}

#[test]
fn generated_floats_round_in_the_order_of_the_source() {
    check(Family::Floats, 60);
}

#[test]
fn generated_names_bind_as_in_cpp() {
    check(Family::Names, 60);
}
