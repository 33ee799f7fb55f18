//! What a host sees of a container: its parts, the features that it asks for, and mistakes in its bindings.

use dxil::container::{Container, Part};

use crate::project::{PIXEL_SHADER, Project};

fn compile(arguments: &str, source: &str) -> Container {
    Container::parse(&Project::new(&[("a.hlsl", source)]).compile(&format!("{arguments} a.hlsl"))).unwrap()
}

fn words(container: &Container, part: Part) -> Vec<u32> {
    container.part(part).unwrap().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn each_kind_of_program_has_its_parts() {
    let parts = |arguments, source| {
        compile(arguments, source).parts().iter().map(|(part, _)| part.to_string()).collect::<Vec<_>>().join(" ")
    };
    let domain =
        r#"[domain("isoline")] float4 main(float edges[2] : SV_TessFactor) : SV_Position { return edges[0]; }"#;
    assert_eq!(parts("-T ps_6_0", PIXEL_SHADER), "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL");
    assert_eq!(parts("-T ps_6_0 -validator-version 1.4", PIXEL_SHADER), "SFI0 ISG1 OSG1 PSV0 STAT DXIL");
    assert_eq!(parts("-T ds_6_0", domain), "SFI0 ISG1 OSG1 PSG1 PSV0 STAT HASH DXIL");
    assert_eq!(parts("-T lib_6_3", "export int one() { return 1; }"), "SFI0 RDAT STAT HASH DXIL");
    assert_eq!(parts("-T rootsig_1_1 -E ROOT", "#define ROOT \"CBV(b0)\""), "RTS0");
}

#[test]
fn the_pipeline_state_has_the_records_of_its_validator() {
    for (version, size) in [("1.0", 24), ("1.5", 36), ("1.6", 48), ("1.8", 52)] {
        let container = compile(&format!("-T ps_6_0 -validator-version {version}"), PIXEL_SHADER);
        assert_eq!(words(&container, Part::PIPELINE_STATE)[0], size, "validator {version}");
    }
}

#[test]
fn outputs_depend_on_the_inputs_that_reach_them_by_value_or_by_control() {
    let source = "float3 main(float3 a : A, uint view : SV_ViewID) : B {
        float chosen = 1;
        [branch] if (a.z > 0) chosen = sin(view);
        return float3(a.y, 2, chosen);
    }";
    let (_, program) = compile("-T vs_6_1", source).load().unwrap();
    // The counts of components, the outputs that depend on the view, then those that depend on each input.
    assert_eq!(program.view_id_state, [3, 3, 0b100, 0, 0b001, 0b100]);
}

#[test]
fn a_shader_asks_only_for_the_features_that_it_uses() {
    let cases = [
        ("-T cs_6_0", "", "raw.Store(0, i * 3)", ""),
        ("-T cs_6_0", "", "double unused = i; uint64_t folded = 5; raw.Store(0, uint(folded))", ""),
        ("-T cs_6_0", "", "raw.Store(0, uint(asdouble(i, i) * 2 > 1))", "doubles"),
        ("-T cs_6_0", "", "raw.Store(0, uint(double(i) / 3))", "doubles double_extensions"),
        ("-T cs_6_0", "", "raw.Store(0, uint(uint64_t(i) * i >> 32))", "int64"),
        ("-T cs_6_0", "", "raw.Store(0, WaveActiveSum(i))", "wave_ops"),
        ("-T cs_6_0", "", "raw.Store(0, uint(sin(min16float(i))))", "minimum_precision"),
        ("-T cs_6_2 -enable-16bit-types", "", "raw.Store(0, i)", ""),
        ("-T cs_6_2 -enable-16bit-types", "", "raw.Store(0, half(i))", "native_16bit"),
        ("-T cs_6_0", "RWBuffer<float> one;", "one[0] = one[i]", ""),
        ("-T cs_6_0", "RWBuffer<float4> four;", "four[0] = four[i]", "typed_uav_load_formats"),
        ("-T cs_6_0", "RWBuffer<float> many[9];", "many[8][0] = 1", "64_uavs"),
        ("-T cs_6_6", "", "RWBuffer<uint> b = ResourceDescriptorHeap[i]; b[0] = 1", "resource_heap_indexing"),
        ("-T cs_6_6", "RWBuffer<uint64_t> b;", "InterlockedAdd(b[0], i)", "int64 atomic64_on_typed_resource"),
    ];
    for (arguments, globals, body, expected) in cases {
        let source = format!(
            "RWByteAddressBuffer raw; {globals} [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body}; }}"
        );
        let (_, program) = compile(arguments, &source).load().unwrap();
        let features: Vec<_> = program.flags.features().map(|feature| feature.name).collect();
        assert_eq!(features.join(" "), expected, "{body}");
    }
}

#[test]
fn a_root_signature_is_stored_in_the_version_that_is_asked_for() {
    let source = r#"[RootSignature("RootFlags(ALLOW_STREAM_OUTPUT), SRV(t3, space=2)")] void main() {}"#;
    let stored = |arguments| words(&compile(arguments, source), Part::ROOT_SIGNATURE);
    assert_eq!(stored("-T vs_6_0"), [2, 1, 24, 0, 48, 0x40, 3, 0, 36, 3, 2, 0]);
    assert_eq!(stored("-T vs_6_0 -force-rootsig-ver rootsig_1_0"), [1, 1, 24, 0, 44, 0x40, 3, 0, 36, 3, 2]);
}

#[test]
fn mistakes_that_only_the_whole_program_shows_are_reported_at_the_source() {
    let cases = [
        (
            "Buffer<float> a[2] : register(t0);\nBuffer<float> b : register(t1);",
            "",
            "a[0][0] + b[0]",
            "2:15: error: `b` and `a` both use t1",
        ),
        ("Buffer<float> a[];\nBuffer<float> b;", "", "a[0][0] + b[0]", "2:15: error: space 0 has no t registers left"),
        ("\ncbuffer Big { float4 a[4097]; };", "", "a[0].x", "2:9: error: `Big` takes 65552 bytes"),
        (
            "struct S { float a[513]; };\nStructuredBuffer<S> s;",
            "",
            "s[0].a[0]",
            "2:21: error: an element of `s` takes 2052 bytes",
        ),
        (
            "cbuffer C { float2 a : packoffset(c0);\nfloat b : packoffset(c0.y); };",
            "",
            "b",
            "2:7: error: `b` overlaps `a`",
        ),
        (
            "cbuffer C { StructuredBuffer<float> s; float2 a : packoffset(c0);\nfloat b : packoffset(c0.y); };",
            "",
            "b",
            "2:7: error: `b` overlaps `a`",
        ),
        ("groupshared float a[8193];", "", "a[i]", "2:72: error: the shader uses too much groupshared memory"),
        (
            "\nBuffer<float> a : register(t1);",
            "UAV(u0), DescriptorTable(SRV(t0))",
            "a[0]",
            "2:15: error: `a` at t1 in space 0 is not bound",
        ),
        (
            "\nBuffer<float> a : register(t1);",
            "UAV(u0), SRV(t1)",
            "a[0]",
            "2:15: error: `a` at t1 in space 0 needs a descriptor table",
        ),
    ];
    for (globals, root_signature, value, message) in cases {
        let attribute =
            if root_signature.is_empty() { String::new() } else { format!("[RootSignature({root_signature:?})]") };
        let source = format!(
            "{globals} RWStructuredBuffer<float> result;
            {attribute} [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {{ result[i] = {value}; }}"
        );
        Project::new(&[("a.hlsl", &source)]).hlslc("-T cs_6_0 --message-format=short a.hlsl").fails_with(message);
    }
}
