//! What a build may replace or remove in a folder that it shares with the user and with other manifests.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::build::{BUILD, project};
use crate::project::{HLSLC, PIXEL_SHADER, Project};

const SOURCE: &str = "float4 main() : SV_Target { return V; }";

/// Writes a manifest, with its source, of one shader that has a permutation for each of `values`.
fn write_manifest(project: &Project, folder: &str, name: &str, values: &str) {
    let shader = format!("name = '{name}'\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\npermutations = {{ V = [{values}] }}");
    project.write(&format!("{folder}/shaders.toml"), format!("[[shader]]\n{shader}"));
    project.write(&format!("{folder}/a.hlsl"), SOURCE);
}

fn build(project: &Project, folder: &str, name: &str, values: &str) {
    write_manifest(project, folder, name, values);
    project.hlslc(&format!("build {folder}/shaders.toml --out out")).succeeds();
}

fn listed(project: &Project, key: &str) -> Vec<Value> {
    project.index().iter().map(|shader| shader[key].clone()).collect()
}

#[test]
fn an_output_that_is_no_longer_made_is_removed_unless_somebody_changed_it() {
    let project = Project::new(&[]);
    build(&project, "game", "a", "1, 2, 3");
    project.hlslc("build game/shaders.toml --out out --reflect-json").succeeds();
    project.write("out/a.V-2.dxil", "mine");
    project.write("out/a.V-3.reflect.json", "mine");
    build(&project, "game", "a", "1");
    assert_eq!(project.names("out"), ["a.V-1.dxil", "a.V-2.dxil", "a.V-3.reflect.json", "index.json"]);
}

#[test]
fn a_failed_shader_keeps_its_last_good_output_until_it_leaves_the_manifest() {
    let project = Project::new(&[]);
    build(&project, "game", "a", "1, 2");
    let good = project.read("out/a.V-2.dxil");
    project.edit("game/a.hlsl", "return", "retrun");
    for _ in 0..2 {
        project.hlslc("build game/shaders.toml --out out").fails_with("2 failed");
        assert_eq!(project.read("out/a.V-2.dxil"), good);
        assert_eq!(listed(&project, "file"), [Value::Null, Value::Null]);
    }
    build(&project, "game", "a", "1");
    assert_eq!(project.names("out"), ["a.V-1.dxil", "index.json"]);
}

#[test]
fn an_index_of_the_users_is_not_replaced() {
    let project = project();
    for text in ["{\"version\": 1, \"manifest\": \"art\", \"shaders\": [], \"textures\": []}", "notes"] {
        project.write("out/index.json", text);
        project.hlslc(BUILD).fails_with("is not an index that hlslc wrote");
        assert_eq!(project.text("out/index.json"), text);
        project.remove("out/index.json");
        project.hlslc(BUILD).succeeds();
    }
}

#[test]
#[cfg_attr(windows, ignore = "making a symbolic link takes a privilege")]
fn a_link_in_the_folder_does_not_get_a_file_of_the_users_replaced() {
    let project = project();
    project.hlslc(BUILD).succeeds();
    project.write("notes.txt", "mine");
    project.link("out/plain.UNUSED-0.dxil", "../notes.txt");
    project.remove("out/plain.UNUSED-1.dxil");
    std::fs::hard_link(project.path("notes.txt"), project.path("out/plain.UNUSED-1.dxil")).unwrap();
    project.hlslc(BUILD).fails_with("is a link to another file").says("1 failed");
    assert_eq!(project.text("notes.txt"), "mine");
}

#[test]
fn manifests_of_one_name_share_a_folder_and_its_index() {
    let project = Project::new(&[]);
    build(&project, "game", "hero", "1, 2");
    build(&project, "engine", "sky", "1");
    // The index is enough to tell them apart.
    std::fs::remove_dir_all(project.path("out/.hlslc")).unwrap();
    build(&project, "./engine/../game", "hero", "1");
    assert_eq!(project.names("out"), ["hero.V-1.dxil", "index.json", "sky.V-1.dxil"]);
    assert_eq!(listed(&project, "manifest"), ["../engine/shaders.toml", "../game/shaders.toml"]);
    assert_eq!(project.written_by("out", || build(&project, "engine", "sky", "1")), [""; 0]);
}

#[test]
fn one_manifest_cannot_take_anothers_output_while_that_still_makes_it() {
    let project = Project::new(&[]);
    build(&project, "engine", "lit", "1, 2");
    let before = project.tree("out");
    write_manifest(&project, "game", "LIT", "1");
    project.hlslc("build game/shaders.toml --out out").fails_with("would overwrite").says("engine");
    assert_eq!(project.tree("out"), before);

    write_manifest(&project, "engine", "lit", "2");
    build(&project, "game", "lit", "1");
    build(&project, "engine", "lit", "2");
    assert_eq!(listed(&project, "id"), ["lit.V-2", "lit.V-1"]);

    write_manifest(&project, "game", "lit", "2");
    project.hlslc("build game/shaders.toml --out out --take-over").succeeds();
    assert_eq!(project.names("out"), ["index.json", "lit.V-2.dxil"]);
}

#[test]
fn a_job_that_two_lists_have_stays_while_either_has_it() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER)]);
    project.write("all.jsonl", r#"{"id": "a", "args": ["-T", "ps_6_0", "a.hlsl"]}"#);
    project.hlslc("build --jobs all.jsonl --out out").succeeds();
    project.build_jobs(&[("a", "-T ps_6_0 a.hlsl")]).succeeds();
    project.build_jobs(&[]).succeeds();
    assert_eq!(listed(&project, "file"), ["a.dxil"]);
    assert_eq!(project.names("out"), ["a.dxil", "index.json"]);
}

#[test]
fn a_manifest_that_has_moved_keeps_its_outputs() {
    let project = Project::new(&[]);
    build(&project, "old", "a", "1, 2");
    project.rename("old", "new");
    build(&project, "new", "a", "1, 3");
    project.rename("new/shaders.toml", "new/main.toml");
    project.edit("new/main.toml", "1, 3", "1");
    project.hlslc("build new/main.toml --out out").succeeds();
    assert_eq!(project.names("out"), ["a.V-1.dxil", "index.json"]);
}

#[test]
fn manifests_can_build_into_one_folder_at_once() {
    let project = Project::new(&[]);
    let builds = ["a", "b", "c", "d"].map(|name| {
        write_manifest(&project, name, name, "1, 2, 3");
        project.command(HLSLC, &format!("build {name}/shaders.toml --out out")).stderr(Stdio::null()).spawn().unwrap()
    });
    assert_eq!(builds.map(|mut build| build.wait().unwrap().code()), [Some(0); 4]);
    assert_eq!(project.index().len(), 12);
    assert_eq!(project.names("out").len(), 13);
}

#[test]
fn what_a_killed_build_wrote_is_removed_when_it_is_no_longer_made() {
    let project = Project::new(&[]);
    write_manifest(&project, ".", "a", &(1..200).map(|value| format!("{value},")).collect::<String>());
    let mut child = project.command(HLSLC, BUILD).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.take().unwrap()).lines().nth(3);
    child.kill().and_then(|()| child.wait()).unwrap();
    build(&project, ".", "b", "1");
    assert_eq!(project.names("out"), ["b.V-1.dxil", "index.json"]);
}

#[test]
fn two_jobs_cannot_name_one_output() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER), ("gen/other", "")]);
    for output in ["-Fh gen/../a.h", "-Fc A.H", "-MF out/first.dxil", "-Fe out/index.json"] {
        let jobs = [("first", "-T ps_6_0 a.hlsl -Fh a.h"), ("second", &format!("-T ps_6_0 a.hlsl {output}"))];
        project.build_jobs(&jobs).fails_with("`second` would overwrite").says("jobs.jsonl:2:");
        assert_eq!(project.names(""), ["a.hlsl", "gen/other", "jobs.jsonl"]);
    }
}

#[test]
fn an_output_cannot_replace_what_another_job_reads() {
    let project = Project::new(&[("a.hlsl", PIXEL_SHADER), ("b.hlsl", "#include \"b.h\""), ("b.h", PIXEL_SHADER)]);
    project.write("flags", "-T ps_6_0");
    for file in ["b.hlsl", "./b.h", "flags", "jobs.jsonl"] {
        for option in ["-Fo", "-Fh", "-Fi"] {
            let jobs = [("a", &*format!("-T ps_6_0 a.hlsl {option} {file}")), ("b", "@flags b.hlsl")];
            project.build_jobs(&jobs).fails_with("is the source or another input").says("Failed: a\n");
            assert_eq!(project.read("out/b.dxil"), project.compile("@flags b.hlsl"));
        }
    }
    project.write("unread.h", "an earlier header");
    project.build_jobs(&[("a", "-T ps_6_0 a.hlsl -Fh unread.h"), ("b", "@flags b.hlsl")]).succeeds();
    assert!(project.text("unread.h").contains("g_main"));
}
