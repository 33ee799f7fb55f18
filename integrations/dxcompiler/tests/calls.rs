//! Runs `calls.cpp` on our library and, with `DXC_BIN`, on Microsoft's. `HLSLC_BLESS` rewrites `calls.txt`, or on
//! Windows `calls-on-windows.txt`, which holds the lines that are different there.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use super::cpp::{self, Product, TESTS};
use super::{library_path, microsofts_library};

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| cpp::build("calls", Product::Host));

fn transcript(library: &Path, pdb: Option<&Path>) -> String {
    let folder = tempfile::tempdir().unwrap();
    cpp::output_of(cpp::command(&PROGRAM).arg(library).args(pdb).current_dir(folder.path()))
}

/// The labels of the lines that differ, each with both lines.
fn differences<'a>(ours: &'a str, others: &str) -> Vec<(&'a str, String)> {
    assert_eq!(ours.lines().count(), others.lines().count(), "{ours}\n{others}");
    let pairs = ours.lines().zip(others.lines()).filter(|(our, other)| our != other);
    pairs.map(|(our, other)| (label(our), format!("{our}\n{other}\n"))).collect()
}

fn label(line: &str) -> &str {
    line.split_once(": ").unwrap().0
}

/// The answers that our library should give on this system.
fn recorded() -> String {
    let read = |name| fs::read_to_string(Path::new(TESTS).join(name)).unwrap();
    let own = if cfg!(windows) { read("calls-on-windows.txt") } else { String::new() };
    let answer = |line| format!("{}\n", own.lines().find(|own| label(own) == label(line)).unwrap_or(line));
    read("calls.txt").lines().map(answer).collect()
}

fn record(answers: &str) {
    let common = Path::new(TESTS).join("calls.txt");
    if cfg!(windows) {
        let common = fs::read_to_string(common).unwrap();
        let own = answers.split_inclusive('\n').filter(|&line| !common.split_inclusive('\n').any(|it| it == line));
        fs::write(Path::new(TESTS).join("calls-on-windows.txt"), own.collect::<String>()).unwrap();
    } else {
        fs::write(common, answers).unwrap();
    }
}

#[test]
fn our_answers_are_the_recorded_ones() {
    let ours = transcript(&library_path(), None);
    if env::var_os("HLSLC_BLESS").is_some() {
        record(&ours);
    }
    let changed: String = differences(&ours, &recorded()).into_iter().map(|it| it.1).collect();
    assert!(changed.is_empty(), "now, and as recorded:\n{changed}");
}

#[test]
fn the_manual_lists_just_what_differs_from_dxc() {
    let manual = fs::read_to_string(Path::new(TESTS).join("../../../docs/dxcompiler.md")).unwrap();
    let section = manual.split("\n## ").find(|section| section.starts_with("Where calls differ")).unwrap();
    let first_cells = section.lines().filter_map(|row| row.strip_prefix("| `")?.split_once("` |"));
    let listed: Vec<_> = first_cells.flat_map(|(cell, _)| cell.split("`, `")).collect();
    let ours = &recorded();
    for label in &listed {
        assert!(ours.lines().any(|line| line.starts_with(&format!("{label}: "))), "no call is labelled `{label}`");
    }

    let Some(microsoft) = &microsofts_library() else { return };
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
