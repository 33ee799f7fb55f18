//! What users stored with hlslc 0.1.0 goes on working.
//!
//! That release wrote `released/out` and `released/cache`, with the command in [`BUILD`].

use crate::project::Project;

const BUILD: &str = "build shaders.toml --out out --cache cache --reflect-json";

fn project() -> Project {
    let project = Project::new(&[]);
    let stored = Project::copy_of(&["tests/program/released"]).tree("tests/program/released");
    stored.iter().for_each(|(name, bytes)| project.write(name, bytes));
    project
}

#[test]
fn its_folder_is_brought_up_to_date_and_its_cache_is_missed_and_trimmed() {
    let project = project();
    project.edit("shaders.toml", "[1, 2]", "[1, 3]");
    project.hlslc(&format!("{BUILD} --cache-size 0")).succeeds().says("2 compiled");
    project.hlslc("build shaders.toml --out clean --reflect-json").succeeds();
    assert_eq!(project.tree("out"), project.tree("clean"));
    assert_eq!(project.names("cache"), [""; 0]);
}

#[test]
fn its_outputs_outlast_a_failure() {
    let project = project();
    let good = project.read("out/a.V-2.dxil");
    project.edit("a.hlsl", "return", "retrun");
    project.hlslc(BUILD).fails_with("2 failed");
    assert_eq!(project.read("out/a.V-2.dxil"), good);
}

#[test]
fn its_outputs_outlast_another_manifest_of_the_same_name() {
    let project = project();
    project
        .write("game/shaders.toml", "[[shader]]\nname = 'b'\nsource = '../a.hlsl'\nprofile = 'ps_6_0'\nargs = ['-DV']");
    project.hlslc("build game/shaders.toml --out out").succeeds();
    assert_eq!(project.index().len(), 3);
    assert_eq!(project.names("out").len(), 6);

    project.edit("shaders.toml", "[1, 2]", "[1]");
    project.hlslc(BUILD).succeeds();
    assert_eq!(project.names("out"), ["a.V-1.dxil", "a.V-1.reflect.json", "b.dxil", "index.json"]);
}
