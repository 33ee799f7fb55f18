//! What a manifest can say: configurations, switches, entry points, globs, headers and PDBs.

use std::collections::BTreeSet;

use dxil::container::Container;
use serde_json::{Value, json};

use crate::build::BUILD;
use crate::project::{PIXEL_SHADER, Project, Run};

const SHADER: &str = "[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\n";
const FOGGY: &str = "float4 main() : SV_Target {\n#ifdef FOG\nreturn 1;\n#endif\nreturn 0; }";

fn project(manifest: &str, source: &str) -> Project {
    Project::new(&[("shaders.toml", manifest), ("a.hlsl", source)])
}

fn build(project: &Project, more: &str) -> Run {
    project.hlslc(&format!("{BUILD} {more}"))
}

#[test]
fn the_command_line_goes_over_the_configuration_and_that_over_the_shader() {
    let manifest = format!(
        "[defaults]\ndefines = {{ A = 1, B = 1, C = 1, D = 1 }}\n\
         [configurations.debug]\nargs = ['-Od']\ndefines = {{ C = 3, D = 3 }}\n[configurations.final]\n\
         {SHADER}args = ['-O1']\ndefines = {{ B = 2, C = 2, D = 2 }}"
    );
    let project = project(&manifest, "float4 main() : SV_Target { return float4(A, B, C, D); }");
    for (more, words) in [
        ("", "-DC=2 -DD=2 -O1"),
        ("--configuration debug", "-DC=3 -DD=3 -Od"),
        ("--configuration Debug -D D=4 -- -Qstrip_reflect", "-DC=3 -DD=4 -Od -Qstrip_reflect"),
        ("--optional-configuration RelWithDebInfo -DD", "-DC=2 -DD=1 -O1"),
    ] {
        assert!(!build(&project, more).succeeds().stderr.contains("warning"));
        assert_eq!(
            project.read("out/a.dxil"),
            project.compile(&format!("-T ps_6_0 a.hlsl -DA=1 -DB=2 {words}")),
            "{more}"
        );
    }
    build(&project, "--configuration debgu").fails_with("no configuration `debgu`; the manifest has `debug`, `final`");
    assert_eq!(build(&project, "-- -Odd").stderr, "error: unknown option `-Odd`; did you mean `-Od`?\n\n");
}

#[test]
fn the_command_line_reaches_a_list_of_jobs_too() {
    let source = "#include <k.h>\nfloat4 main() : SV_Target { return J + K; }";
    let project = Project::new(&[("game/a.hlsl", source), ("inc/k.h", "#define K 2")]);
    project.write("jobs.jsonl", json!({"id": "a", "args": ["-T", "ps_6_0", "a.hlsl"], "cwd": "game"}).to_string());
    project.hlslc("build --jobs jobs.jsonl --out out -D J=1 -I inc -- -Od").succeeds();
    assert_eq!(project.read("out/a.dxil"), project.compile("-T ps_6_0 game/a.hlsl -DJ=1 -I inc -Od"));
}

#[test]
fn the_nearest_include_folder_wins() {
    let manifest = format!("[defaults]\nincludes = ['far']\n{SHADER}includes = ['near']");
    let project = project(&manifest, "#include <k.h>\n#include <j.h>\nfloat4 main() : SV_Target { return J + K; }");
    [("far/k.h", "#error"), ("far/j.h", "#define J 1"), ("near/k.h", "#define K 2")]
        .iter()
        .for_each(|(name, text)| project.write(name, text));
    build(&project, "").succeeds();
    assert_eq!(project.index()[0]["dependencies"], json!(["a.hlsl", "near/k.h", "far/j.h"]));
}

#[test]
fn a_switch_is_undefined_or_1_whatever_else_defines_it() {
    let project = project(&format!("[defaults]\ndefines = {{ FOG = 7 }}\n{SHADER}switches = ['FOG']"), FOGGY);
    assert!(!build(&project, "-D FOG").succeeds().stderr.contains("warning"));
    assert_eq!(project.read("out/a.FOG-0.dxil"), project.compile("-T ps_6_0 a.hlsl"));
    assert_eq!(project.read("out/a.FOG-1.dxil"), project.compile("-T ps_6_0 a.hlsl -DFOG=1"));
    assert_eq!(project.index()[0]["permutation"], json!({"FOG": "0"}));
    build(&project, "-- -DFOG").fails_with("the switch `FOG` is never off, since an argument defines it");

    project.edit("shaders.toml", "switches", "exclude = [{ FOG = false }]\nswitches");
    build(&project, "").succeeds();
    assert_eq!(project.names("out"), ["a.FOG-1.dxil", "index.json"]);
}

#[test]
fn a_macro_that_changes_no_output_is_reported() {
    let project = project(&format!("{SHADER}permutations = {{ FOG = [false, true] }}"), FOGGY);
    let expected = "\
warning: the macro `FOG` changes no output
  --> shaders.toml:4:24
  |
4 | permutations = { FOG = [false, true] }
  |                        ^^^^^^^^^^^^^
  |
  = check its spelling; if the source tests it with `#ifdef`, write `switches = [\"FOG\"]`

";
    // Debug information records the macros, and the second build of each kind is from the cache.
    for more in ["", "", "-- -Zi -Zss", "-- -Zs -Qpdb_in_private"] {
        assert_eq!(build(&project, &format!("--quiet {more}")).succeeds().stderr, expected);
    }
    project.write("shaders.toml", format!("{SHADER}switches = ['FOG', 'FGO']\npermutations = {{ ONE = [1] }}"));
    let said = build(&project, "--quiet --message-format=short").succeeds().stderr;
    assert_eq!(said.lines().next(), Some("shaders.toml:4:20: warning: the macro `FGO` changes no output"));
    assert_eq!(said.matches("warning").count(), 1);
}

#[test]
fn one_source_has_several_entry_points_and_a_macro_need_matter_to_only_one() {
    let source =
        format!("float4 vs() : SV_Position {{ return 0; }}\nfloat4 flat() : SV_Target {{ return 2; }}\n{FOGGY}");
    let manifest = "[[shader]]\nsource = 'a.hlsl'\nentries = { vs = 'vs_6_0', main = 'ps_6_2' }\nswitches = ['FOG']\n\
                    [[shader]]\nname = 'b'\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\nentries = ['flat']";
    let project = project(manifest, &source);
    assert_eq!(build(&project, "--quiet").succeeds().stderr, "");
    let names =
        ["a_main.FOG-0.dxil", "a_main.FOG-1.dxil", "a_vs.FOG-0.dxil", "a_vs.FOG-1.dxil", "b_flat.dxil", "index.json"];
    assert_eq!(project.names("out"), names);
    assert_eq!(project.read("out/a_main.FOG-1.dxil"), project.compile("-T ps_6_2 a.hlsl -DFOG=1"));
    assert_eq!(project.read("out/a_vs.FOG-0.dxil"), project.compile("-T vs_6_0 -E vs a.hlsl"));
    assert_eq!(project.read("out/b_flat.dxil"), project.compile("-T ps_6_0 -E flat a.hlsl"));
}

#[test]
fn a_glob_follows_the_files_that_come_and_go() {
    let manifest = "[defaults]\nprofile = 'ps_6_0'\n[[shader]]\nsource = 'fx\\**\\*.hlsl'\n\
                    [[shader]]\nname = 'top'\nsource = '[?].hlsl'\n[[shader]]\nsource = 'x[1].hlsl'";
    let project = Project::new(&[("shaders.toml", manifest), ("fx/note.txt", ""), ("fx/.#a.hlsl", "")]);
    for name in ["fx/a.hlsl", "fx/B.HLSL", "fx/deep/a.hlsl", "[c].hlsl", "c.hlsl", "x[1].hlsl"] {
        project.write(name, PIXEL_SHADER);
    }
    build(&project, "").succeeds();
    assert_eq!(project.names("out"), ["B.dxil", "a.dxil", "deep/a.dxil", "index.json", "top/[c].dxil", "x[1].dxil"]);
    assert_eq!(project.index()[0]["searched"], "fx/");
    project.rename("fx/a.hlsl", "fx/z.hlsl");
    build(&project, "").succeeds();
    assert!(project.path("out/z.dxil").exists() && !project.path("out/a.dxil").exists());
}

#[test]
fn each_permutation_has_its_own_header_and_pdb_in_the_output_folder() {
    let project =
        project(&format!("[configurations.debug]\npdb = true\n{SHADER}header = true\nswitches = ['FOG']"), FOGGY);
    build(&project, "--configuration debug").succeeds();
    let files = |id: &str| ["dxil", "h", "pdb"].map(|extension| format!("{id}.{extension}"));
    assert_eq!(project.names("out")[..6], [files("a.FOG-0"), files("a.FOG-1")].concat());
    assert_eq!(project.names("").iter().filter(|name| !name.starts_with("out/")).count(), 2);
    assert!(project.text("out/a.FOG-1.h").contains("const unsigned char g_a_FOG_1[]"));
    assert_eq!(Container::parse(&project.read("out/a.FOG-1.dxil")).unwrap().debug_name().unwrap(), "a.FOG-1.pdb");
    assert_eq!([&project.index()[1]["header"], &project.index()[1]["pdb"]], ["a.FOG-1.h", "a.FOG-1.pdb"]);
    assert_ne!(project.read("out/a.FOG-0.pdb"), project.read("out/a.FOG-1.pdb"));

    // What is no longer made goes, unless somebody has changed it.
    project.write("out/a.FOG-0.pdb", "mine");
    build(&project, "").succeeds();
    assert!(project.text("out/a.FOG-0.pdb") == "mine" && !project.path("out/a.FOG-1.pdb").exists());
}

#[test]
fn a_header_or_pdb_of_the_host_is_never_replaced_or_removed() {
    for (key, file) in [("header", "out/a.h"), ("pdb", "out/a.pdb")] {
        let project = project(&format!("{SHADER}{key} = true"), PIXEL_SHADER);
        project.write(file, "mine");
        build(&project, "").fails_with("would replace a file, which no build into this folder wrote");
        assert_eq!(project.text(file), "mine");
    }
    let project = project(&format!("{SHADER}args = ['-Fh', 'out/a.h']"), PIXEL_SHADER);
    build(&project, "").succeeds();
    project.write("shaders.toml", SHADER);
    build(&project, "").succeeds();
    assert!(project.path("out/a.h").exists());
}

#[test]
fn no_state_leaves_only_the_outputs_and_removes_nothing_that_was_there() {
    let project = project(SHADER, PIXEL_SHADER);
    build(&project, "--no-state").succeeds();
    assert!(project.path("out/a.dxil").exists() && !project.path("out/.hlslc").exists());
    build(&project, "").succeeds();
    build(&project, "--no-state").succeeds();
    assert!(project.path("out/.hlslc/outputs.jsonl").exists());
}

#[test]
fn shaders_of_one_name_with_other_permutations_are_still_built() {
    let project = project(&format!("{SHADER}{SHADER}switches = ['FOG']"), FOGGY);
    assert_eq!(build(&project, "--quiet").succeeds().stderr, "");
    project.write("b/a.hlsl", PIXEL_SHADER);
    project.write("shaders.toml", format!("{}{SHADER}switches = ['FOG']", SHADER.replace("a.hlsl", "b/a.hlsl")));
    let said = build(&project, "--quiet --message-format=short").succeeds().stderr;
    assert_eq!(
        said,
        "shaders.toml:5:10: warning: two shaders are named `a`\nhlslc: note: set `name` for one of them\n"
    );
    assert_eq!(project.names("out"), ["a.FOG-0.dxil", "a.FOG-1.dxil", "a.dxil", "index.json"]);
}

#[test]
fn a_mistake_says_how_to_mend_it() {
    for (more, message) in [
        (SHADER, "two shaders are named `a`, so set `name` for one of them"),
        ("switches = ['X']\nargs = ['-Fh', 'a.h']", "in place of -Fh, `header = true` gives each permutation its own"),
        ("pdb = true\nargs = ['-Zi', '-Fd', 'a.pdb']", "`pdb = true` and -Fd exclude each other"),
        ("switches = ['X=1']", "4:13: error: a switch is the name of a macro, without a value"),
        ("switches = ['X']\npermutations = { X = [1] }", "`X` is already among the switches or permutations"),
        ("entry = 'a'\nentries = ['b']", "5:11: error: `entry` and `entries` exclude each other"),
        ("entries = { a = 'ps_6_0' }", "`profile` and a table of `entries` exclude each other"),
        ("entries = []", "there must be at least one entry point"),
        ("entries = 'a'", "expected a list of entry points, or a table that gives each one's profile"),
        ("[[shader]]\nsource = 'none/*.hlsl'", "5:10: error: `none/*.hlsl` matches no file"),
        ("[[shader]]\nsource = 'b.*'\nprofile = 'ps_6_0'", "a [[shader]] of its own, and set its `name`"),
    ] {
        let project = project(&format!("{SHADER}{more}"), PIXEL_SHADER);
        ["b.fx", "b.hlsl"].iter().for_each(|name| project.write(name, PIXEL_SHADER));
        build(&project, "--message-format=short").fails_with(message);
    }
}

#[test]
fn the_schema_has_exactly_the_keys_that_each_table_takes() {
    let project = Project::new(&[]);
    let schema: Value = serde_json::from_str(&project.hlslc("schema").succeeds().stdout).unwrap();
    let tables = ["[defaults]", "[configurations.any]", "[[shader]]", "[[pipeline]]"];
    let definitions = ["defaults", "configuration", "shader", "pipeline"].map(|name| &schema["definitions"][name]);
    for (table, definition) in tables.into_iter().zip(definitions).chain([("", &schema)]) {
        project.write("shaders.toml", format!("{table}\nunknown = 1"));
        let said = build(&project, "--message-format=short").fails_with("expected one of").stderr;
        let taken: BTreeSet<&str> = said.split('`').skip(3).step_by(2).collect();
        let properties = definition["properties"].as_object().unwrap();
        assert_eq!(taken, properties.keys().map(String::as_str).collect(), "{table}");
        for reference in properties.values().filter_map(|property| property["$ref"].as_str()) {
            assert!(schema.pointer(&reference[1..]).is_some(), "{reference}");
        }
    }
}
