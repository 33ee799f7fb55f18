//! Jobs of one build that read one another's outputs.

use crate::project::Project;

const CALLER: &str = "float f(float x); [shader(\"pixel\")] float4 main(float x : X) : SV_Target { return f(x); }";

/// Each job comes before those that it needs, and spells their outputs in its own way.
const JOBS: [(&str, &str); 5] = [
    ("signed", "-dumpbin out/linked.dxil -setprivate gen/hash"),
    ("linked", "-T ps_6_3 -link ./out/../out/f.dxil;gen/main.dxil"),
    ("main", "-T lib_6_3 main.hlsl -Fo gen/main.dxil"),
    ("f", "-T lib_6_3 -I gen f.hlsl -Fsh gen/hash"),
    ("header", "-P -Fi gen/k.h k.in"),
];

fn project() -> Project {
    let library = "#include <k.h>\nexport float f(float x) { return x * k; }";
    Project::new(&[("main.hlsl", CALLER), ("f.hlsl", library), ("k.in", "static const float k = 2;")])
}

#[test]
fn a_job_gets_the_new_version_of_what_another_makes() {
    let project = project();
    for (old, new) in [("2", "3"), ("3", "4"), ("4", "3")] {
        project.edit("k.in", old, new);
        project.build_jobs(&JOBS).succeeds();
        assert!(project.hlslc("-dumpbin out/signed.dxil").stdout.contains(&format!("{new}.000000e+00")));
        for (id, words) in &JOBS[..2] {
            assert_eq!(project.read(&format!("out/{id}.dxil")), project.compile(words), "{id}");
        }
    }
    project.build_jobs(&JOBS).succeeds().says("5 cached");
}

#[test]
fn a_job_fails_with_the_one_that_it_needs() {
    let project = project();
    project.build_jobs(&JOBS).succeeds();
    let good = project.read("out/linked.dxil");
    project.edit("f.hlsl", "return", "retrun");
    project.build_jobs(&JOBS).fails_with("it is an output of `f`, which failed").says("Failed: signed, linked, f\n");
    assert_eq!(project.read("out/linked.dxil"), good);
}

#[test]
fn an_output_that_is_no_longer_made_stays_while_a_job_reads_it() {
    let project = project();
    project.build_jobs(&JOBS).succeeds();
    project.build_jobs(&JOBS[1..2]).succeeds();
    assert_eq!(project.names("out"), ["f.dxil", "index.json", "linked.dxil"]);
    project.build_jobs(&[]).succeeds();
    assert_eq!(project.names("out"), ["index.json"]);
}

#[test]
fn jobs_that_need_one_another_in_a_circle_fail() {
    let project = project();
    let jobs = [("a", "-dumpbin out/b.dxil"), ("b", "-dumpbin out/a.dxil"), ("c", "-dumpbin out/c.dxil"), JOBS[2]];
    project.build_jobs(&jobs).fails_with("in a circle").says("of the same job").says("Failed: a, b, c\n");
}
