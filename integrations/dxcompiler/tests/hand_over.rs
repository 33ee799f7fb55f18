//! Runs `hand_over.cpp` with `stand_in.cpp` in the places where Microsoft's library may be, and where it may not.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::cpp::{self, Product};
use super::{library_name, library_path};

static HOST: LazyLock<PathBuf> = LazyLock::new(|| cpp::build("hand_over", Product::Host));
static STAND_IN: LazyLock<PathBuf> = LazyLock::new(|| cpp::build("stand_in", Product::Library));

const HANDED_OVER: &str = "\
spirv: 80aa0123 Compile of 39 -T ps_6_0 -spirv -fvk-unknown 1 included
metal: 80aa0123 Compile of 39 -Tps_6_0 /metal
6.10: 80aa0123 Compile of 39 -T ps_6_10
ours: 0 \nwrong shader: 80004005
wrong option: 80070057
old: 80aa0123 Old Compile ps_6_10 included
preprocess: 80aa0123 Preprocess -spirv included
debug: 80aa0123 CompileWithDebug -spirv -Zi included
link: 80aa0123 Link of 1 a;b
assemble: 80aa0123 Assemble
validate: 80aa0123 Validate
disassemble: 80aa0123 Disassemble
";

/// What the host prints if `original` is in the folder `place`. It loads ours from `ours/` by a relative path, and then
/// works in `work/`.
fn answers(original: &Path, place: &str, variable: Option<&str>) -> String {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    let name = library_name("dxcompiler");
    for (folder, library) in [("ours", library_path().as_path()), (place, original)] {
        fs::create_dir_all(root.join(folder)).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(library, root.join(folder).join(&name)).unwrap();
        #[cfg(windows)]
        fs::copy(library, root.join(folder).join(&name)).unwrap();
    }
    fs::create_dir_all(root.join("work")).unwrap();
    let mut host = cpp::command(&HOST);
    host.envs(variable.map(|folder| ("HLSLC_ORIGINAL_DXC", root.join(folder))));
    host.env("LD_LIBRARY_PATH", root.join("work")).current_dir(root);
    cpp::output_of(host.arg(Path::new("ours").join(name)).arg("work"))
}

#[track_caller]
fn assert_refused(answers: &str, why: &str) {
    let first = answers.lines().next().unwrap();
    assert!(first.starts_with("spirv: 80070057 error: ") && first.contains(why), "{answers}");
    assert!(answers.contains("ours: 0 \n") && answers.ends_with("assemble: no class\n"), "{answers}");
}

#[test]
fn the_original_gets_what_is_not_ours() {
    assert_eq!(answers(&STAND_IN, "ours/dxc-original", None), HANDED_OVER);
    assert_eq!(answers(&STAND_IN, "ours/dxc-original/lib", None), HANDED_OVER);
    assert_eq!(answers(&STAND_IN, "elsewhere/lib", Some("elsewhere")), HANDED_OVER);
}

#[test]
fn no_other_place_is_searched() {
    for place in ["work", "work/dxc-original", "work/ours/dxc-original", "dxc-original"] {
        assert_refused(&answers(&STAND_IN, place, None), "HLSLC_ORIGINAL_DXC");
    }
}

#[test]
fn nothing_is_handed_to_hlslc_or_to_a_broken_file() {
    assert_refused(&answers(&library_path(), "ours/dxc-original", None), "HLSLC_ORIGINAL_DXC");
    let other = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::write(&other, [fs::read(library_path()).unwrap(), b"another build".into()].concat()).unwrap();
    assert_refused(&answers(other.path(), "elsewhere", Some("elsewhere")), "is hlslc's library");
    fs::write(&other, "no library").unwrap();
    assert_refused(&answers(other.path(), "ours/dxc-original", None), "cannot load");
}
