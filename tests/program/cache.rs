//! The cache of `hlslc build`: what it spares, and that nothing which happens to it changes an output.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::UNIX_EPOCH;

use crate::build::{BUILD, project};
use crate::project::{HLSLC, Project};

/// A project of 64 different programs, with a clean build in `clean`.
fn large_project() -> Project {
    let values: Vec<u32> = (2..66).collect();
    let manifest = format!("[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\npermutations = {{ K = {values:?} }}");
    let source = "float4 main(float4 color : COLOR) : SV_Target { return sin(color) * K; }";
    let project = Project::new(&[("shaders.toml", &manifest), ("a.hlsl", source)]);
    project.hlslc("build shaders.toml --out clean").succeeds().says("64 compiled");
    project
}

/// The containers that a build writes, given what its summary starts with.
#[track_caller]
fn rebuilt(project: &Project, summary: &str) -> Vec<String> {
    let mut written = project.written_by("out", || drop(project.hlslc(BUILD).succeeds().says(summary)));
    written.retain(|name| name != "index.json");
    written
}

#[test]
fn a_change_rebuilds_exactly_the_shaders_that_read_it() {
    let project = project();
    project.hlslc(BUILD).succeeds();
    assert_eq!(project.written_by("out", || drop(project.hlslc(BUILD).says("5 cached"))), [""; 0]);
    project.edit("include/shadow.h", "0.5", "0.7");
    assert_eq!(rebuilt(&project, "1 compiled"), ["lit.LIGHTS-1.SHADOWS-1.dxil"]);
    project.edit("include/shadow.h", "0.7", "0.5");
    assert_eq!(rebuilt(&project, "0 compiled"), ["lit.LIGHTS-1.SHADOWS-1.dxil"]);
    project.edit("lit.hlsl", "float4 main", "/* The same program. */ float4 main");
    assert_eq!(rebuilt(&project, "3 compiled"), [""; 0]);
    project.edit("shaders.toml", "\"-I\"", "\"-Vd\", \"-I\"");
    assert_eq!(rebuilt(&project, "4 compiled").len(), 5);
}

#[test]
fn a_new_file_that_shadows_an_include_is_noticed() {
    let project = project();
    project.hlslc(BUILD).succeeds();
    project.write("light.h", "#define SHADE 3\n");
    assert_eq!(rebuilt(&project, "2 cached").len(), 3);
    assert_eq!(project.read("out/lit.LIGHTS-4.SHADOWS-0.dxil"), project.compile("-T ps_6_0 -DLIGHTS=4 lit.hlsl"));
}

#[test]
fn another_checkout_is_served_from_the_cache() {
    let (first, second) = (project(), project());
    first.hlslc(&format!("{BUILD} --cache cache")).succeeds();
    first.tree("cache").iter().for_each(|(name, bytes)| second.write(&format!("restored/{name}"), bytes));
    let mut build = second.command(HLSLC, "build --out out --cache restored");
    crate::project::run(build.arg(second.path("shaders.toml"))).succeeds().says("5 cached");
    assert_eq!(first.tree("out"), second.tree("out"));
}

#[test]
fn the_cache_keeps_to_its_size() {
    let project = large_project();
    project.hlslc(&format!("{BUILD} --cache cache --cache-size 20K")).succeeds();
    let size: usize = project.tree("cache").values().map(Vec::len).sum();
    assert!((10 << 10..=20 << 10).contains(&size), "{size}");
    project.hlslc("build shaders.toml --out again --cache cache").succeeds();
    assert_eq!(project.tree("again"), project.tree("clean"));
}

#[test]
fn trimming_spares_files_that_are_not_the_caches_own() {
    let project = project();
    let names = ["cache/v1/notes.txt", "cache/v1/0123456789abcdef0123456789abcdef", "cache/v1/.hlslc-notes"];
    for name in names {
        project.write(name, "mine");
        fs::File::options().write(true).open(project.path(name)).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }
    project.hlslc(&format!("{BUILD} --cache cache --cache-size 0")).succeeds();
    assert_eq!(names.map(|name| project.text(name)), ["mine"; 3]);
    assert_eq!(project.names("cache").len(), 2);
}

#[test]
fn a_cache_that_cannot_be_made_only_stores_nothing() {
    let project = project();
    project.hlslc(&format!("{BUILD} --cache lit.hlsl/cache")).succeeds();
    assert_eq!(project.read("out/plain.UNUSED-1.dxil"), project.compile("-T ps_6_0 plain.hlsl"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs a Unix shell")]
fn another_compiler_of_the_same_size_and_time_gets_no_hits() {
    let project = project();
    // A child process writes the program, since one that this process has open for writing cannot be started.
    for (last_byte, summary) in [('a', "0 cached"), ('a', "5 cached"), ('b', "0 cached")] {
        let install = format!("cp \"$HLSLC\" copy && printf {last_byte} >> copy && touch -t 200101010000 copy");
        crate::project::run(project.command("sh", "-c").arg(install)).succeeds();
        crate::project::run(&mut project.command(project.path("copy"), BUILD)).succeeds().says(summary);
    }
}

#[test]
fn damaged_entries_and_outputs_are_made_again() {
    let project = large_project();
    project.hlslc(&format!("{BUILD} --cache cache")).succeeds();
    let mut random = fastrand::Rng::with_seed(6);
    for folder in ["cache", "out"] {
        let mut files = project.tree(folder);
        files.remove("index.json");
        for (name, bytes) in &files {
            let (mut bytes, at) = (bytes.clone(), random.usize(..bytes.len()));
            match random.u8(..5) {
                0 => bytes.truncate(at),
                1 => bytes[at] ^= 1,
                2 => bytes.fill(0),
                3 => bytes.clone_from(random.choice(files.values()).unwrap()),
                _ => {}
            }
            project.write(&format!("{folder}/{name}"), bytes);
        }
    }
    for index in [&project.read("out/index.json")[..100], &[0; 100]] {
        project.write("out/index.json", index);
        project.hlslc(&format!("{BUILD} --cache cache")).succeeds();
        assert_eq!(project.tree("out"), project.tree("clean"));
    }
    project.hlslc(&format!("{BUILD} --cache cache")).succeeds().says("64 cached");
}

#[test]
fn a_killed_build_leaves_only_whole_outputs_and_is_taken_up_again() {
    let project = large_project();
    let clean = project.tree("clean");
    for finished in [1, 9, 20] {
        let mut child = project.command(HLSLC, BUILD).args(["-j", "2"]).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        lines.nth(finished - 1);
        child.kill().and_then(|()| child.wait()).unwrap();
        let left = project.tree("out");
        assert!(left.len() >= finished && left.iter().all(|(name, bytes)| clean[name] == *bytes));
    }
    assert!(!project.hlslc(BUILD).succeeds().stderr.contains(" 0 cached"));
    assert_eq!(project.tree("out"), clean);
}

#[test]
fn builds_at_once_can_share_a_cache_that_is_being_trimmed_and_a_folder() {
    let project = large_project();
    for size in ["1G", "30K"] {
        let builds = ["first", "first", "second"].map(|out| {
            let words = format!("build shaders.toml --out {size}/{out} --cache {size}/cache --cache-size {size}");
            project.command(HLSLC, &words).stderr(Stdio::null()).spawn().unwrap()
        });
        assert_eq!(builds.map(|mut build| build.wait().unwrap().code()), [Some(0); 3]);
        assert_eq!(project.tree(&format!("{size}/first")), project.tree("clean"));
        assert_eq!(project.tree(&format!("{size}/second")), project.tree("clean"));
        fs::remove_dir_all(project.path(size)).unwrap();
    }
}
