//! `--reflect-json`, which is made from the same STAT part that Microsoft's reflection reads.

use serde_json::{Value, json};

use crate::project::Project;

const SHADER: &str = "
struct Light { float3 direction; uint kind : 3; uint layer : 5; row_major float2x3 cone; };
cbuffer Frame : register(b2, space1) { float unused; Light lights[2]; };
StructuredBuffer<Light> more;
Texture2D<unorm float2> maps[];
SamplerComparisonState shadow;
float4 main(float2 uv : TEXCOORD3, nointerpolation uint i : INDEX) : SV_Target1 {
    return lights[i].kind + more[i].kind + WaveActiveSum(maps[i].SampleCmp(shadow, uv.xx, 0));
}";

fn reflect(project: &Project, arguments: &str) -> Value {
    project.hlslc(&format!("{arguments} --reflect-json a.json")).succeeds();
    serde_json::from_slice(&project.read("a.json")).unwrap()
}

fn report() -> Value {
    reflect(&Project::new(&[("a.hlsl", SHADER)]), "-T ps_6_0 a.hlsl")
}

/// The values of some keys, for each object in a list.
fn columns(list: &Value, keys: &[&str]) -> Value {
    list.as_array().unwrap().iter().map(|row| keys.iter().map(|&key| row[key].clone()).collect::<Value>()).collect()
}

#[test]
fn bindings_signatures_and_features_are_listed() {
    let report = report();
    assert_eq!(json!([report["version"], report["profile"], report["features"]]), json!([1, "ps_6_0", ["wave_ops"]]));
    assert_eq!(
        columns(&report["bindings"], &["name", "class", "kind", "space", "register", "count", "comparison"]),
        json!([
            ["Frame", "constant_buffer", "constant_buffer", 1, 2, 1, false],
            ["shadow", "sampler", "sampler", 0, 0, 1, true],
            ["more", "srv", "structured_buffer", 0, 0, 1, false],
            ["maps", "srv", "texture_2d", 0, 1, null, false],
        ])
    );
    let keys = ["semantic", "index", "system_value", "component", "register", "mask", "used_mask"];
    let entry = &report["entries"][0];
    assert_eq!(
        columns(&entry["inputs"], &keys),
        json!([["TEXCOORD", 3, null, "f32", 0, 3, 1], ["INDEX", 0, null, "u32", 1, 1, 1]])
    );
    assert_eq!(columns(&entry["outputs"], &keys), json!([["SV_Target", 1, "target", "f32", 1, 15, 15]]));
}

#[test]
fn one_struct_has_a_layout_for_each_kind_of_buffer() {
    let report = report();
    let variables = &report["bindings"][0]["contents"]["members"];
    assert_eq!(columns(variables, &["name", "offset", "used"]), json!([["unused", 0, false], ["lights", 16, true]]));
    let lights = &variables[1]["type"];
    assert_eq!(json!([lights["length"], lights["stride"], lights["size"]]), json!([2, 48, 92]));

    for (light, size, stride) in [(&lights["element"], 44, 16), (&report["bindings"][2]["contents"], 40, 12)] {
        assert_eq!(
            json!([light["name"], light["size"], light["members"][2]["type"]["stride"]]),
            json!(["Light", size, stride])
        );
        assert_eq!(
            columns(&light["members"], &["name", "offset", "bit_fields"]),
            json!([["direction", 0, null], ["", 12, [["kind", 3], ["layer", 5]]], ["cone", 16, null]])
        );
    }
}

#[test]
fn a_container_reflects_as_its_source_did() {
    let project = Project::new(&[("a.hlsl", SHADER)]);
    project.compile("-T ps_6_0 a.hlsl");
    assert_eq!(reflect(&project, "-dumpbin compiled.dxil"), report());
    assert_eq!(reflect(&project, "-T ps_6_0 a.hlsl -Qstrip_reflect"), report());
}

#[test]
fn a_library_lists_its_entries_and_leaves_registers_open() {
    let source = r#"
        RWBuffer<float> result;
        struct Payload { float3 color; };
        [shader("compute")] [numthreads(8, 4, 1)] void clear() { result[0] = 0; }
        [shader("closesthit")] void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {}"#;
    let report = reflect(&Project::new(&[("a.hlsl", source)]), "-T lib_6_3 a.hlsl");
    assert_eq!(
        columns(&report["entries"], &["name", "stage", "threads", "payload_size", "attribute_size"]),
        json!([["hit", "closest_hit", null, 12, 8], ["clear", "compute", [8, 4, 1], null, null]])
    );
    assert_eq!(columns(&report["bindings"], &["name", "register"]), json!([["result", null]]));
}

#[test]
fn variables_that_are_read_through_a_local_array_are_used() {
    for (body, used) in [
        ("float4 l[3] = {a, b[0], b[1]}; return l[i];", [true, true, false]),
        ("float4 l[2] = {b[1], b[0]}; return l[i - 2];", [false, true, false]),
        ("float4 l[2] = {b[0], b[1]}; return l[i - 1];", [false, true, false]),
        ("float l[8] = {b[1], c}; return l[i];", [false, true, true]),
        ("float l[8] = (float[8])b; return l[i - 9];", [false, true, false]),
    ] {
        let shader = format!("cbuffer C {{ float4 a, b[2], c; }}; float4 main(uint i : I) : SV_Target {{ {body} }}");
        let report = reflect(&Project::new(&[("a.hlsl", &shader)]), "-T ps_6_0 a.hlsl");
        assert_eq!(
            columns(&report["bindings"][0]["contents"]["members"], &["used"]),
            json!(used.map(|it| [it])),
            "{body}"
        );
    }
}

/// Each pair has one name and one IR type, but differs in what only annotations say.
const NAMESAKES: &str = "
cbuffer Frame : register(b0) { struct { float near; } first; struct { float far; } second; }
cbuffer Pass : register(b1) { int signed_count; }
cbuffer Pass : register(b2) { uint unsigned_count; }
StructuredBuffer<unorm float> shares : register(t0);
StructuredBuffer<float> weights : register(t1);
[shader(\"pixel\")] float main() : SV_Target {
    return first.near + second.far + signed_count + unsigned_count + shares[0] + weights[0];
}";

#[test]
fn structs_of_one_name_and_shape_keep_their_own_members() {
    let project = Project::new(&[("a.hlsl", NAMESAKES)]);
    project.hlslc("-T lib_6_3 a.hlsl -Fo a.lib").succeeds();
    for arguments in ["-T ps_6_0 a.hlsl", "-T lib_6_3 a.hlsl", "-T lib_6_6 a.hlsl", "-T ps_6_0 -link a.lib"] {
        let report = reflect(&project, arguments);
        let contents = |binding: usize| &report["bindings"][binding]["contents"];
        let inner = |index: usize| &contents(0)["members"][index]["type"];
        assert_eq!(json!([inner(0)["name"], inner(1)["name"]]), json!(["anon", "anon.0"]), "{arguments}");
        assert_eq!(json!([inner(0)["members"][0]["name"], inner(1)["members"][0]["name"]]), json!(["near", "far"]));
        let only = |binding: usize| &contents(binding)["members"][0];
        assert_eq!(json!([only(1)["name"], only(1)["type"]["component"]]), json!(["signed_count", "i32"]));
        assert_eq!(json!([only(2)["name"], only(2)["type"]["component"]]), json!(["unsigned_count", "u32"]));
        assert_eq!(json!([contents(3)["component"], contents(4)["component"]]), json!(["unorm_f32", "f32"]));
    }
}

#[test]
fn linked_libraries_may_each_have_a_struct_of_one_name() {
    let project = Project::new(&[
        ("a.hlsl", "struct Item { float a; }; StructuredBuffer<Item> one; export float f() { return one[0].a; }"),
        (
            "b.hlsl",
            "struct Item { float b; }; StructuredBuffer<Item> two; float f();
            [shader(\"pixel\")] float main() : SV_Target { return two[0].b + f(); }",
        ),
    ]);
    project.hlslc("-T lib_6_3 a.hlsl -Fo a.lib").succeeds();
    project.hlslc("-T lib_6_3 b.hlsl -Fo b.lib").succeeds();
    let report = reflect(&project, "-T ps_6_0 -link a.lib;b.lib");
    let member = |binding: usize| &report["bindings"][binding]["contents"]["members"][0]["name"];
    assert_eq!(json!([member(0), member(1)]), json!(["a", "b"]));
}

#[test]
fn an_array_is_used_wherever_its_index_seems_to_point() {
    let source = "
        cbuffer Arrays { float4 first, down[4], next[4], up[4], last, dead[2]; float4x4 copied; };
        float4 main(uint i : I) : SV_Target {
            float4 unused = dead[i - 9], copy[4] = (float4[4])copied;
            return down[i - 1] + next[i - 5] + up[i + 4] + copy[i - 3];
        }";
    for level in ["-O3", "-Od"] {
        let report = reflect(&Project::new(&[("a.hlsl", source)]), &format!("-T ps_6_0 {level} a.hlsl"));
        let members = report["bindings"][0]["contents"]["members"].as_array().unwrap();
        let is_used = |name: &str| members.iter().any(|member| member["name"] == name && member["used"] == true);
        assert_eq!(["down", "next", "up", "copied", "dead"].map(is_used), [true, true, true, true, false], "{level}");
    }
}
