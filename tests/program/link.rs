//! `-link`. A linked shader must compute what the same source computes when it is compiled in one piece.

use interpreter::{Inputs, Launch, Shader};

use crate::project::Project;

const SHARED: &str = "#pragma once
struct Particle { float3 position; int history[3]; };
RWStructuredBuffer<Particle> particles : register(u1);
cbuffer Frame { float2x3 basis; uint steps; }
float3 advance(inout Particle particle, float2x3 turn, uint slot);
uint total(uint lane);
";

const PHYSICS: &str = r#"#include "shared.hlsli"
groupshared uint sums[2][2];
Buffer<float> unused;
export float never(uint i) { return unused[i]; }
export float3 advance(inout Particle particle, float2x3 turn, uint slot) {
    for (uint i = 0; i < steps % 4; i++) {
        if (i == slot) return turn[1];
        particle.history[i % 3] += i << slot;
    }
    return mul(particle.position.xy, turn) / 3;
}
export uint total(uint lane) {
    sums[lane / 2][lane % 2] = particles[lane].history[1];
    GroupMemoryBarrierWithGroupSync();
    return sums[1][0] + sums[lane % 2][1];
}
"#;

const SHADER: &str = r#"#include "shared.hlsli"
RWBuffer<uint> totals[2];
[shader("compute")] [numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    totals[NonUniformResourceIndex(lane % 2)][lane] = total(lane);
    Particle particle = particles[lane + 4];
    particle.position = advance(particle, basis, lane);
    particles[lane + 4] = particle;
}
"#;

fn project(library: &str) -> Project {
    let whole = "#include \"physics.hlsl\"\n#include \"main.hlsl\"\n";
    let project = Project::new(&[
        ("shared.hlsli", SHARED),
        ("physics.hlsl", PHYSICS),
        ("main.hlsl", SHADER),
        ("whole.hlsl", whole),
    ]);
    for name in ["physics", "main"] {
        project.hlslc(&format!("-T {library} {name}.hlsl -Fo {name}.lib")).succeeds();
    }
    project
}

#[track_caller]
fn assert_same_results(linked: &[u8], compiled: &[u8]) {
    let [linked, compiled] = [linked, compiled].map(|container| Shader::load(container).unwrap());
    for seed in 0..8 {
        let mut inputs = Inputs::new(seed);
        let [ours, expected] = [&linked, &compiled].map(|it| it.run(&Launch::default(), &mut inputs).unwrap().outputs);
        assert!(!expected.is_empty());
        assert_eq!(ours, expected);
    }
}

#[test]
fn libraries_link_to_a_shader_of_any_model() {
    for (library, shader) in
        [("lib_6_3", "cs_6_0"), ("lib_6_3", "cs_6_6"), ("lib_6_6", "cs_6_2"), ("lib_6_x", "cs_6_5")]
    {
        let project = project(library);
        let linked = project.compile(&format!("-T {shader} -link main.lib;physics.lib"));
        assert!(dxil::container::is_signed(&linked));
        assert_same_results(&linked, &project.compile(&format!("-T {shader} whole.hlsl")));
    }
}

#[test]
fn libraries_for_the_linker_pass_resources() {
    let header = "#pragma once
        struct Source { uint scale; ByteAddressBuffer data; };
        ByteAddressBuffer choose(bool is_first, ByteAddressBuffer first, ByteAddressBuffer second);
        void find(out Source source);
        void copy(Source source, RWStructuredBuffer<uint> targets[2], uint at);
        ByteAddressBuffer spare : register(t3);";
    let helpers = r#"#include "header.hlsli"
        ByteAddressBuffer choose(bool is_first, ByteAddressBuffer first, ByteAddressBuffer second) {
            if (is_first) return first;
            return second;
        }
        void find(out Source source) { source.scale = 3; source.data = spare; }
        void copy(Source source, RWStructuredBuffer<uint> targets[2], uint at) {
            ByteAddressBuffer data = source.data;
            for (uint i = 7; i < source.scale; i++) data = spare;
            targets[1][at] = source.scale * data.Load(4 * at);
        }"#;
    let shader = r#"#include "header.hlsli"
        ByteAddressBuffer left : register(t0), right : register(t1);
        RWStructuredBuffer<uint> targets[2] : register(u0);
        [shader("compute")] [numthreads(2, 1, 1)] void main(uint lane : SV_GroupIndex) {
            Source source;
            find(source);
            copy(source, targets, lane);
            source.data = choose(false, left, right);
            copy(source, targets, lane + 2);
        }"#;
    let whole = "#include \"helpers.hlsl\"\n#include \"main.hlsl\"\n";
    let files = [("header.hlsli", header), ("helpers.hlsl", helpers), ("main.hlsl", shader), ("whole.hlsl", whole)];
    let project = Project::new(&files);
    for level in ["-O3", "-Od"] {
        for name in ["helpers", "main"] {
            project.hlslc(&format!("-T lib_6_x {level} -WX {name}.hlsl -Fo {name}.lib")).succeeds();
        }
        let linked = project.compile("-T cs_6_0 -link main.lib;helpers.lib");
        assert_same_results(&linked, &project.compile("-T cs_6_0 whole.hlsl"));
    }
}

#[test]
fn a_resource_is_passed_as_dxc_passes_it() {
    let source = "struct Factors { float gain; };
        export float scale(ConstantBuffer<Factors> factors, Buffer<float> values) { return factors.gain * values[0]; }";
    Project::new(&[("a.hlsl", source)])
        .hlslc("-T lib_6_x a.hlsl")
        .succeeds()
        .says(r#"?scale@@YAMU?$ConstantBuffer@UFactors@@@@V?$Buffer@M@@@Z"(%dx.types.Handle*, %dx.types.Handle*)"#)
        .says("load %dx.types.Handle, %dx.types.Handle* %1");
}

#[test]
fn libraries_link_to_a_library_that_links_again() {
    let project = project("lib_6_3");
    project.hlslc("-T lib_6_6 -link main.lib -exports step=main -Fo renamed.lib").succeeds();
    project.hlslc("-T lib_6_6 -link renamed.lib;physics.lib -exports step -Fo both.lib").succeeds();
    let listing = project.hlslc("-dumpbin both.lib").succeeds().says("define void @step()").stdout;
    assert!(!listing.contains("advance") && !listing.contains("unused"), "{listing}");
    assert_same_results(&project.compile("-T cs_6_6 -E step -link both.lib"), &project.compile("-T cs_6_6 whole.hlsl"));
}

#[test]
fn what_cannot_be_linked_is_named() {
    let project = project("lib_6_3");
    project.write("clash.hlsl", "RWBuffer<uint> totals[2] : register(u7); export void clear() { totals[0][0] = 0; }");
    project.hlslc("-T lib_6_3 clash.hlsl -Fo clash.lib").succeeds();
    project.compile("-T cs_6_0 whole.hlsl");
    for (words, message) in [
        ("-T cs_6_0 -link main.lib", "no library defines `total`"),
        ("-T cs_6_0 -link physics.lib", "no library has a shader `main`"),
        ("-T ps_6_0 -link main.lib;physics.lib", "`main` is a compute shader"),
        ("-T cs_6_0 -link main.lib;physics.lib;physics.lib", "is defined both in"),
        (
            "-T cs_6_0 -link main.lib;physics.lib;clash.lib",
            "`clash.lib` declares `totals` with another type or register",
        ),
        ("-T cs_6_0 -link compiled.dxil", "only libraries can be linked"),
        ("-T cs_6_0 -link main.hlsl", "not a DXIL container"),
        ("-T lib_6_3 -link main.lib -exports absent", "-exports names `absent`"),
    ] {
        project.hlslc(words).fails_with(message);
    }
}
