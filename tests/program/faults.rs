//! The promises of docs/limits.md about outputs, each for a single compile and for a build.

use std::fs;
use std::process::Stdio;

use crate::project::{HLSLC, PIXEL_SHADER, Project, Run, run};

/// One compile, alone and as a build. Both write `out/a.dxil`, and take further arguments from `more.rsp`.
const WAYS: [&str; 2] = ["-T ps_6_0 a.hlsl -Fo out/a.dxil @more.rsp", "build shaders.toml --out out"];

fn project(more: &str) -> Project {
    Project::new(&[
        ("a.hlsl", "#include \"body.h\""),
        ("body.h", PIXEL_SHADER),
        ("shaders.toml", "[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\nargs = ['@more.rsp']"),
        ("more.rsp", more),
        ("data.bin", "private"),
        ("out/a.dxil", "earlier"),
    ])
}

/// Runs hlslc where no file can grow past 1024 bytes or so. `trap` says whether that is an error, or kills it.
fn with_little_room(project: &Project, trap: &str, words: &str) -> Run {
    run(project.command("sh", "-c").arg(format!("trap {trap} XFSZ; ulimit -f 2; exec \"$HLSLC\" {words}")))
}

fn temporary_files(project: &Project) -> usize {
    let names = fs::read_dir(project.path("out")).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with(".hlslc-")).count()
}

/// Both ways refuse the further arguments with `message`, and change no file but the index.
#[track_caller]
fn assert_refused(project: &Project, more: &str, message: &str) {
    project.write("more.rsp", more);
    let before = project.tree("");
    for words in WAYS {
        project.hlslc(words).fails_with(message);
        let _ = fs::remove_file(project.path("out/index.json"));
        assert_eq!(project.tree(""), before, "{words} with {more}");
        assert_eq!(temporary_files(project), 0);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a Unix shell")]
fn a_full_disk_leaves_the_earlier_output_and_nothing_else() {
    for words in WAYS {
        let project = project("");
        project.hlslc(words).succeeds();
        let earlier = project.read("out/a.dxil");
        project.edit("body.h", "2", "3");
        with_little_room(&project, "''", words).fails_with("cannot write `out/a.dxil`");
        assert_eq!(project.read("out/a.dxil"), earlier);
        assert_eq!(temporary_files(&project), 0);
        project.hlslc(words).succeeds();
        assert_eq!(project.read("out/a.dxil"), project.compile("-T ps_6_0 a.hlsl"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a Unix shell")]
fn a_kill_in_the_middle_of_a_write_leaves_the_earlier_output() {
    let [alone, build] = WAYS;
    let project = project("");
    assert_eq!(with_little_room(&project, "-", alone).code, None);
    assert_eq!(project.text("out/a.dxil"), "earlier");
    assert_eq!(temporary_files(&project), 1);

    // With the result in the cache, the output is the first large file that a build writes.
    project.hlslc(build).succeeds();
    project.write("out/a.dxil", "earlier");
    assert_eq!(with_little_room(&project, "-", build).code, None);
    assert_eq!(project.text("out/a.dxil"), "earlier");
    assert_eq!(temporary_files(&project), 2);
    project.hlslc(build).succeeds();
    assert_eq!(temporary_files(&project), 1, "a build clears up after a killed build, and after nobody else");
}

#[test]
fn no_output_is_written_unless_all_can_be() {
    let project = project("");
    assert_refused(&project, "-Fh data.bin/a.h", "data.bin");
    assert_refused(&project, "-Fh out", "cannot write `out`");
    assert_refused(&project, "-E absent -MF a.d", "absent");
    assert_refused(&project, "-Fh both -Fc ./both", "both");
    assert_refused(&project, "-Fc out/../out/a.dxil", "a.dxil");
    project.hlslc("-T ps_6_0 a.hlsl -Fo missing/a.dxil").fails_with("cannot write `missing/a.dxil`");
    project.hlslc("build shaders.toml --out a.hlsl/out").fails_with("cannot create `a.hlsl/out");
}

#[test]
fn no_output_can_replace_an_input() {
    let project = project("");
    fs::hard_link(project.path("a.hlsl"), project.path("hard")).unwrap();
    let mut inputs = vec!["./a.hlsl", "out/../body.h", "hard", "more.rsp", "data.bin"];
    if cfg!(windows) {
        inputs.extend(["BODY.H", "body.h."]);
    } else {
        project.link("link.h", "body.h");
        project.link("here", ".");
        inputs.extend(["link.h", "here/a.hlsl"]);
    }
    for option in ["-Fh", "-Fc", "-MF", "-Fe", "-Fi", "-Fsh", "-Fre", "--reflect-json", "-Zi -Fd"] {
        for input in &inputs {
            let more = format!("-setprivate data.bin {option} {input}");
            assert_refused(&project, &more, "is the source or another input");
        }
    }
    // The messages are written although the compile ends before it reads the data.
    assert_refused(&project, "-E absent -setprivate data.bin -Fe data.bin", "is the source or another input");
    project.hlslc("-T ps_6_0 a.hlsl -Fo body.h").fails_with("is the source or another input, `body.h`");
}

#[test]
fn only_the_object_can_replace_the_container_that_it_is_edited_from() {
    let project = project("");
    let plain = project.compile("-T ps_6_0 a.hlsl");
    project.hlslc("-T ps_6_0 a.hlsl -setprivate data.bin -Fo a.dxil").succeeds();
    project.hlslc("-dumpbin a.dxil -Fc a.dxil").fails_with("is the source");
    project.hlslc("-dumpbin a.dxil -Qstrip_priv -Fo a.dxil").succeeds();
    assert_eq!(project.read("a.dxil"), plain);
}

#[test]
fn a_pdb_stays_in_its_folder_whatever_the_container_calls_it() {
    let project = project("");
    fs::create_dir(project.path("pdb")).unwrap();
    project.hlslc("-T ps_6_0 a.hlsl -Zi -Qembed_debug -Fd pdb/../lit.pdb -Fo a.dxil").succeeds();
    project.hlslc("-dumpbin a.dxil -Fd out/").succeeds();
    assert_eq!(project.names("out"), ["a.dxil", "lit.pdb"]);
}

#[test]
#[cfg_attr(windows, ignore = "making a symbolic link takes a privilege")]
fn a_link_is_written_through_even_to_another_file_system() {
    for words in WAYS {
        let project = project("-Fh header");
        let elsewhere = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        project.link("out/a.dxil", elsewhere.path().join("a.dxil"));
        project.link("header", "out/new.h");
        project.hlslc(words).succeeds();
        assert!(project.path("out/a.dxil").is_symlink() && project.path("header").is_symlink());
        assert_eq!(fs::read(elsewhere.path().join("a.dxil")).unwrap(), project.compile("-T ps_6_0 a.hlsl"));
        assert!(project.text("out/new.h").contains("g_main"));
    }
}

#[test]
fn messages_go_to_their_file_after_a_failure_too() {
    for words in WAYS {
        let project = project("-E absent -Fe a.log");
        project.hlslc(words);
        assert!(project.text("a.log").contains("absent"));
        assert_eq!(project.text("out/a.dxil"), "earlier");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a Unix shell")]
fn a_stream_is_added_to_and_not_replaced() {
    for words in WAYS {
        let project = project("-Fc /dev/stdout -Fh /dev/null -Fsh /dev/null");
        project.write("log", "earlier\n");
        run(project.command("sh", "-c").arg(format!("\"$HLSLC\" {words} >> log"))).succeeds();
        assert!(project.text("log").starts_with("earlier\n") && project.text("log").contains("storeOutput"));
    }
}

#[test]
fn closed_pipes_do_not_stop_the_files() {
    for words in WAYS {
        let project = project("-Fc -");
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        assert!(project.command(HLSLC, words).stdout(closed()).stderr(closed()).status().unwrap().success());
        assert_eq!(project.read("out/a.dxil"), project.compile("-T ps_6_0 a.hlsl"));
    }
}
