//! Runs `calls.cpp` on our library and, with `DXC_BIN`, on Microsoft's. `HLSLC_BLESS` rewrites `calls.txt`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use super::cpp::{self, TESTS};
use super::library_path;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| cpp::build("calls", &[]));

fn transcript(library: &Path, pdb: Option<&Path>) -> String {
    let folder = tempfile::tempdir().unwrap();
    cpp::output_of(cpp::command(&PROGRAM).arg(library).args(pdb).current_dir(folder.path()))
}

/// The labels of the lines that differ, each with both lines.
fn differences<'a>(ours: &'a str, others: &str) -> Vec<(&'a str, String)> {
    assert_eq!(ours.lines().count(), others.lines().count(), "{ours}\n{others}");
    let pairs = ours.lines().zip(others.lines()).filter(|(our, other)| our != other);
    pairs.map(|(our, other)| (our.split_once(": ").unwrap().0, format!("{our}\n{other}\n"))).collect()
}

#[test]
fn our_answers_are_the_recorded_ones() {
    let ours = transcript(&library_path(), None);
    let file = Path::new(TESTS).join("calls.txt");
    if env::var_os("HLSLC_BLESS").is_some() {
        fs::write(&file, &ours).unwrap();
    }
    let changed: String = differences(&ours, &fs::read_to_string(file).unwrap()).into_iter().map(|it| it.1).collect();
    assert!(changed.is_empty(), "now, and as recorded:\n{changed}");
}

#[test]
fn the_manual_lists_just_what_differs_from_dxc() {
    let manual = fs::read_to_string(Path::new(TESTS).join("../../../docs/dxcompiler.md")).unwrap();
    let section = manual.split("\n## ").find(|section| section.starts_with("Where calls differ")).unwrap();
    let first_cells = section.lines().filter_map(|row| row.strip_prefix("| `")?.split_once("` |"));
    let listed: Vec<_> = first_cells.flat_map(|(cell, _)| cell.split("`, `")).collect();
    let ours = include_str!("calls.txt");
    for label in &listed {
        assert!(ours.lines().any(|line| line.starts_with(&format!("{label}: "))), "no call is labelled `{label}`");
    }

    let Some(bin) = env::var_os("DXC_BIN").map(PathBuf::from) else { return };
    let places = ["libdxcompiler.so", "../lib/libdxcompiler.so"].map(|place| bin.join(place));
    let microsoft = places.iter().find(|path| path.exists()).expect("DXC_BIN has a libdxcompiler.so in or beside it");
    let differences = differences(ours, &transcript(microsoft, None));
    let unlisted: String = differences.into_iter().filter(|it| !listed.contains(&it.0)).map(|it| it.1).collect();
    assert!(unlisted.is_empty(), "ours, and Microsoft's:\n{unlisted}");

    // Each library reads in the other's PDB what that one reads there itself.
    let ours = library_path();
    for (writer, reader) in [(&ours, microsoft), (microsoft, &ours)] {
        let folder = tempfile::tempdir().unwrap();
        let pdb = folder.path().join("a.pdb");
        transcript(writer, Some(&pdb));
        assert_eq!(transcript(reader, Some(&pdb)), transcript(writer, Some(&pdb)));
    }
}
