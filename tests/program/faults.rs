//! Outputs that cannot be written.

use std::process::Stdio;

use crate::project::{HLSLC, PIXEL_SHADER, Project, run};

fn project() -> Project {
    let manifest = "[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\n";
    Project::new(&[("a.hlsl", PIXEL_SHADER), ("shaders.toml", manifest), ("out/a.dxil", "earlier")])
}

/// Runs hlslc where no file can grow past 512 bytes. `trap` says whether that is an error, or kills it.
fn with_little_room(project: &Project, trap: &str, words: &str) -> crate::project::Run {
    run(project.command("sh", "-c").arg(format!("trap {trap} XFSZ; ulimit -f 1; exec \"$HLSLC\" {words}")))
}

#[test]
fn a_full_disk_leaves_the_earlier_output_and_nothing_else() {
    let project = project();
    with_little_room(&project, "''", "-T ps_6_0 a.hlsl -Fo out/a.dxil").fails_with("cannot write `out/a.dxil`");
    assert_eq!(std::fs::read_dir(project.path("out")).unwrap().count(), 1);
    assert_eq!(project.text("out/a.dxil"), "earlier");

    with_little_room(&project, "''", "build shaders.toml --out out").fails_with("cannot write `out/a.dxil`");
    assert_eq!(project.text("out/a.dxil"), "earlier");
    project.hlslc("build shaders.toml --out out").succeeds();
    assert_eq!(project.read("out/a.dxil"), project.compile("-T ps_6_0 a.hlsl"));
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_earlier_output() {
    let project = project();
    assert_eq!(with_little_room(&project, "-", "-T ps_6_0 a.hlsl -Fo out/a.dxil").code, None);
    assert_eq!(project.text("out/a.dxil"), "earlier");
}

#[test]
fn no_output_is_written_unless_all_can_be() {
    let project = project();
    let written = project.written_by("", || {
        project.hlslc("-T ps_6_0 a.hlsl -Fo out/a.dxil -Fh missing/a.h").fails_with("cannot write `missing/a.h`");
        project.hlslc("-T ps_6_0 a.hlsl -Fo out/a.dxil -Fh out").fails_with("cannot write `out`");
        project.hlslc("-T ps_6_0 a.hlsl -E absent -Fo out/a.dxil -MF a.d").fails_with("absent");
        project.hlslc("build shaders.toml --out a.hlsl/out").fails_with("cannot create `a.hlsl/out");
    });
    assert_eq!(written, [""; 0]);
}

#[test]
fn an_output_cannot_replace_a_source() {
    let project = project();
    project.hlslc("-T ps_6_0 a.hlsl -Fo ./a.hlsl").fails_with("is the source");
    assert_eq!(project.text("a.hlsl"), PIXEL_SHADER);
}

#[test]
fn a_link_is_written_through() {
    let project = project();
    std::os::unix::fs::symlink("out/a.dxil", project.path("link")).unwrap();
    project.hlslc("-T ps_6_0 a.hlsl -Fo link").succeeds();
    assert!(project.path("link").is_symlink() && project.read("out/a.dxil").starts_with(b"DXBC"));
}

#[test]
fn closed_pipes_do_not_stop_the_files() {
    let project = project();
    for words in ["-T ps_6_0 a.hlsl -Fc - -Fo out/a.dxil", "build shaders.toml --out out"] {
        project.write("out/a.dxil", "earlier");
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        assert!(project.command(HLSLC, words).stdout(closed()).stderr(closed()).status().unwrap().success());
        assert_eq!(project.read("out/a.dxil"), project.compile("-T ps_6_0 a.hlsl"));
    }
}
