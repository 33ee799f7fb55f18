//! What only Windows has: its kinds of path, its devices, and files that other programs hold open.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

use serde_json::json;

use crate::project::{HLSLC, PIXEL_SHADER, Project, run};

const FILE_SHARE_READ: u32 = 1;
const FILE_SHARE_WRITE: u32 = 2;

/// One compile, alone and as a build. Both write `out/a.dxil`.
const WAYS: [&str; 2] = ["-T ps_6_0 a.hlsl -Fo out/a.dxil", "build shaders.toml --out out"];

fn project() -> Project {
    Project::new(&[
        ("a.hlsl", "#include \"body.h\""),
        ("body.h", &format!("#pragma once\n{PIXEL_SHADER}")),
        ("shaders.toml", "[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_0'"),
        ("out/keep", ""),
    ])
}

/// Compiles `folder\a.hlsl`, with the folder as its only way to `body.h`, and gives what was written there.
#[track_caller]
fn compile_in(project: &Project, folder: &str) -> Vec<u8> {
    fs::write(format!(r"{folder}\a.hlsl"), "#include <body.h>").unwrap();
    fs::write(format!(r"{folder}\a.dxil"), "earlier").unwrap();
    let mut command = project.command(HLSLC, "-T ps_6_0 -I");
    run(command.args([folder, &format!(r"{folder}\a.hlsl"), "-Fo", &format!(r"{folder}\a.dxil")])).succeeds();
    fs::read(format!(r"{folder}\a.dxil")).unwrap()
}

#[test]
fn every_kind_of_absolute_path_serves() {
    let project = project();
    let expected = project.compile("-T ps_6_0 a.hlsl");
    let folder = project.path("a.hlsl").parent().unwrap().display().to_string();
    for folder in [folder.clone(), folder.to_uppercase(), format!(r"\\?\{folder}"), format!(r"\\.\{folder}")] {
        assert_eq!(compile_in(&project, &folder), expected, "{folder}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "Wine shares no drives")]
fn a_share_serves() {
    let project = project();
    let expected = project.compile("-T ps_6_0 a.hlsl");
    let folder = project.path("a.hlsl").parent().unwrap().display().to_string();
    assert_eq!(compile_in(&project, &format!(r"\\localhost\{}", folder.replacen(':', "$", 1))), expected);
}

#[test]
fn a_path_can_be_long_and_outside_the_code_page() {
    let project = project();
    let folder = ["影😀é".repeat(15), "b".repeat(120), "c".repeat(120)].join(r"\");
    project.write(&format!(r"{folder}\body.h"), PIXEL_SHADER);
    let expected = project.compile("-T ps_6_0 a.hlsl");
    assert_eq!(compile_in(&project, &project.path(&folder).display().to_string()), expected);
    project.hlslc(&format!(r"build shaders.toml --out {folder}\out")).succeeds();
    project.hlslc(&format!(r"build shaders.toml --out {folder}\out")).succeeds().says("1 cached");
    assert_eq!(project.read(&format!(r"{folder}\out\a.dxil")), expected);
}

#[test]
fn a_header_is_one_file_in_any_spelling() {
    let project = project();
    let absolute = project.path("Body.h").display().to_string();
    project.write("b.hlsl", format!("#include \"BODY.H\"\n#include \"out\\..\\body.h\"\n#include \"{absolute}\"\n"));
    assert_eq!(project.compile("-T ps_6_0 b.hlsl"), project.compile("-T ps_6_0 a.hlsl"));
}

#[test]
fn a_root_without_a_drive_is_looked_for_like_a_relative_name() {
    let project = project();
    project.write("b.hlsl", "#include \"/Engine/lit.h\"");
    project.write("shaders/Engine/lit.h", PIXEL_SHADER);
    assert_eq!(project.compile("-T ps_6_0 b.hlsl -I shaders"), project.compile("-T ps_6_0 a.hlsl"));
}

#[test]
fn a_build_follows_a_header_whatever_its_case_and_shows_plain_paths() {
    let project = project();
    project.hlslc(WAYS[1]).succeeds();
    project.rename("body.h", "BODY.H");
    project.hlslc("build SHADERS.TOML --out OUT").succeeds();
    project.edit("BODY.H", "2", "3");
    project.hlslc(WAYS[1]).succeeds().says("1 compiled");
    assert_eq!(project.read("out/a.dxil"), project.compile("-T ps_6_0 a.hlsl"));

    project.write("other.toml", "[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_1'");
    let refused = project.hlslc("build other.toml --out out").fails_with("would overwrite");
    assert!(!refused.stderr.contains('?'), "{}", refused.stderr);
}

#[test]
fn the_null_device_takes_outputs() {
    let project = project();
    let before = project.tree("");
    project.hlslc("-T ps_6_0 a.hlsl -Fo NUL -Fc nul -Fh NUL").succeeds();
    assert_eq!(project.tree(""), before);
}

#[test]
fn a_job_can_have_a_name_that_a_file_cannot() {
    let project = project();
    let ids = ["aux", "con.1", "nul/a", "a./b", "a/b", "Com1", "console"];
    project.build_jobs(&ids.map(|id| (id, "-T ps_6_0 a.hlsl"))).succeeds();
    let files =
        ["%61ux.dxil", "%63on.1.dxil", "%6Eul/a.dxil", "a%2E/b.dxil", "a/b.dxil", "%43om1.dxil", "console.dxil"];
    assert_eq!(json!(project.index().iter().map(|entry| &entry["file"]).collect::<Vec<_>>()), json!(files));
    let expected = project.compile("-T ps_6_0 a.hlsl");
    assert!(files.iter().all(|file| project.read(&format!("out/{file}")) == expected));
}

/// Makes `out/a.dxil` out of date, and opens it as another program that allows `sharing` would.
fn hold_old_output(project: &Project, words: &str, sharing: u32) -> File {
    project.edit("body.h", "2", "sin(color)");
    project.hlslc(words).succeeds();
    project.edit("body.h", "sin(color)", "3");
    File::options().read(true).share_mode(sharing).open(project.path("out/a.dxil")).unwrap()
}

fn has_temporary_files(project: &Project) -> bool {
    fs::read_dir(project.path("out")).unwrap().any(|entry| entry.unwrap().path().extension() == Some("tmp".as_ref()))
}

#[test]
fn an_output_that_a_game_has_open_is_written() {
    for words in WAYS {
        let project = project();
        let _held = hold_old_output(&project, words, FILE_SHARE_READ | FILE_SHARE_WRITE);
        project.hlslc(words).succeeds();
        assert_eq!(project.read("out/a.dxil"), project.compile("-T ps_6_0 a.hlsl"));
        assert!(!has_temporary_files(&project));
    }
}

#[test]
fn an_output_that_is_locked_stays_whole() {
    for words in WAYS {
        let project = project();
        let held = hold_old_output(&project, words, FILE_SHARE_READ);
        let earlier = project.read("out/a.dxil");
        project.hlslc(words).fails_with("another program has it open");
        assert!(project.read("out/a.dxil") == earlier && !has_temporary_files(&project));
        drop(held);
        project.hlslc(words).succeeds();
        assert_eq!(project.read("out/a.dxil"), project.compile("-T ps_6_0 a.hlsl"));
    }
}

#[test]
fn another_compiler_of_the_same_size_and_time_gets_no_hits() {
    let project = project();
    let time = fs::metadata(HLSLC).unwrap().modified().unwrap();
    for (last_byte, summary) in [(b'a', "0 cached"), (b'a', "1 cached"), (b'b', "0 cached")] {
        project.write("copy.exe", [fs::read(HLSLC).unwrap(), vec![last_byte]].concat());
        File::options().write(true).open(project.path("copy.exe")).unwrap().set_modified(time).unwrap();
        run(&mut project.command(project.path("copy.exe"), WAYS[1])).succeeds().says(summary);
    }
}

#[test]
fn the_original_gets_the_arguments_and_gives_the_streams_and_status() {
    let project = project();
    project.write("ms/dxc.exe", fs::read(std::env::var_os("ComSpec").unwrap()).unwrap());
    let mut command = project.command(HLSLC, "/c echo -spirv a.hlsl& exit 7");
    let ended = run(command.env("HLSLC_ORIGINAL_DXC", project.path("ms")));
    assert_eq!((ended.code, ended.stdout.trim()), (Some(7), "-spirv a.hlsl"));
}

#[test]
fn a_copy_of_hlslc_is_not_its_original() {
    let project = project();
    project.write("ms/dxc.exe", fs::read(HLSLC).unwrap());
    run(project.command(HLSLC, "-spirv").env("HLSLC_ORIGINAL_DXC", project.path("ms")))
        .fails_with("does not have them");
}

#[test]
fn the_program_has_a_version_resource() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let entry = wide(concat!("ProductVersion\0", env!("CARGO_PKG_VERSION"), "\0"));
    assert!(fs::read(HLSLC).unwrap().windows(entry.len()).any(|bytes| bytes == entry));
}
