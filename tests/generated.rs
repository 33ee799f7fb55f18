//! A short run of generated programs. `./x fuzz programs` runs many more.

use std::path::PathBuf;

use hlslc_programs::Checker;

#[test]
fn generated_programs_give_their_expected_values() {
    let checker = Checker {
        compiler: env!("CARGO_BIN_EXE_hlslc").into(),
        validator: std::env::var_os("DXC_BIN").map(|folder| PathBuf::from(folder).join("dxv")),
        shrinks: true,
    };
    if let Some(finding) = (0..100).find_map(|seed| checker.check(seed)) {
        panic!("{finding}");
    }
}
