//! The comparison must catch miscompiles, and only those. Our own unoptimised output stands in for DXC's.

use std::cell::LazyCell;

use hlslc::{Compiler, FileSystem, Options};
use interpreter::Shader;

use crate::judge::{Reference, Verdict, judge};
use crate::plant::Miscompile;

const ROUNDS: u64 = 40;

fn compile(arguments: &str, source: &str) -> Shader {
    let options = Options::parse(arguments.split(' ')).unwrap();
    let output = Compiler::new(FileSystem::new(".")).compile_source(&options, source);
    Shader::load(output.object().unwrap_or_else(|| panic!("{:?}", output.messages))).unwrap()
}

fn reference(profile: &str, source: &str) -> Reference<'static> {
    let unoptimized = compile(&format!("-T {profile} -Od"), source);
    let optimized = compile(&format!("-T {profile}"), source);
    Reference { optimized, unoptimized: LazyCell::new(Box::new(|| Some(unoptimized))) }
}

/// Judges `source` with `old` replaced by `new`, against `source` as it is.
fn judge_edit(profile: &str, source: &str, old: &str, new: &str) -> Verdict {
    assert!(source.contains(old), "{old}");
    judge(&compile(&format!("-T {profile}"), &source.replace(old, new)), &reference(profile, source), ROUNDS)
}

const PIXEL: &str = "
    cbuffer Frame { float3 light; uint count; float cutoff; uint flags; };
    Texture2D<float4> maps[];
    SamplerState clamped, wrapped;
    float4 main(float2 uv : UV, float3 normal : NORMAL, nointerpolation uint map : MAP) : SV_Target {
        float4 color = maps[map].Sample(clamped, uv) + maps[0].SampleLevel(wrapped, uv, 1);
        if (color.a < cutoff) discard;
        for (uint i = 0; i < count; i++) color.rgb += dot(normal, light) / (i + 1);
        if (flags & 64) color.r *= ddx(uv.y);
        return color;
    }";

const COMPUTE: &str = "
    StructuredBuffer<uint> source;
    RWStructuredBuffer<uint> sums;
    RWByteAddressBuffer total;
    groupshared uint tile[128];
    [numthreads(128, 1, 1)]
    void main(uint i : SV_GroupIndex) {
        tile[i] = source[i] * 3;
        GroupMemoryBarrierWithGroupSync();
        uint other = tile[127 - i];
        if (other > i / 8) sums[i] = WavePrefixSum(other);
        total.InterlockedAdd(4, other);
    }";

#[test]
fn a_shader_agrees_with_its_unoptimised_self_on_all_its_code() {
    for (profile, source) in [("ps_6_0", PIXEL), ("cs_6_6", COMPUTE)] {
        let verdict = judge(&compile(&format!("-T {profile} -Od"), source), &reference(profile, source), ROUNDS);
        assert!(matches!(verdict, Verdict::Agrees(evidence) if evidence.coverage == 1.0), "{verdict:?}");
    }
}

#[test]
fn every_spoiled_instruction_is_caught() {
    for (profile, source) in [("ps_6_0", PIXEL), ("cs_6_6", COMPUTE)] {
        let reference = reference(profile, source);
        let miscompiles = Miscompile::all(&reference.optimized);
        assert!(miscompiles.len() >= 5);
        for miscompile in miscompiles {
            let verdict = judge(&miscompile.apply(&reference.optimized), &reference, ROUNDS);
            assert!(
                matches!(verdict, Verdict::Differs(_)),
                "{}: {verdict:?}",
                miscompile.describe(&reference.optimized)
            );
        }
    }
}

#[test]
fn wrong_operands_and_lost_effects_are_caught() {
    let edits = [
        ("ps_6_0", PIXEL, "Sample(clamped, uv)", "Sample(clamped, uv.yx)"),
        ("ps_6_0", PIXEL, "Sample(clamped, uv)", "Sample(clamped, uv, int2(0, 1))"),
        ("ps_6_0", PIXEL, "Sample(clamped", "Sample(wrapped"),
        ("ps_6_0", PIXEL, "maps[map]", "maps[map + 1]"),
        ("ps_6_0", PIXEL, "discard;", ";"),
        ("ps_6_0", PIXEL, "i < count", "i <= count"),
        ("ps_6_0", PIXEL, "ddx", "ddy"),
        ("ps_6_0", PIXEL, "return color", "return color * 1.001"),
        ("cs_6_6", COMPUTE, "GroupMemoryBarrierWithGroupSync();", ""),
        (
            "cs_6_6",
            COMPUTE,
            "if (other > i / 8) sums[i] = WavePrefixSum(other)",
            "uint sum = WavePrefixSum(other); if (other > i / 8) sums[i] = sum",
        ),
        ("cs_6_6", COMPUTE, "InterlockedAdd(4", "InterlockedAdd(8"),
    ];
    for (profile, source, old, new) in edits {
        let verdict = judge_edit(profile, source, old, new);
        assert!(matches!(verdict, Verdict::Differs(_)), "{new}: {verdict:?}");
    }
}

#[test]
fn other_rounding_is_no_difference() {
    let source = "float4 main(float4 a : A, float4 b : B) : SV_Position { return (a * 0.1 + b) * 0.7 + a / 3; }";
    let verdict = judge_edit("vs_6_0", source, "(a * 0.1 + b) * 0.7 + a / 3", "a * 0.40333333 + b * 0.7");
    assert!(matches!(verdict, Verdict::Agrees(_)), "{verdict:?}");
}

#[test]
fn a_shader_that_amplifies_rounding_is_not_judged() {
    let source = "float4 main(float4 a : A) : SV_Position { return frac(sin(a * 0.1 * 71.3 + 5) * 43758.5); }";
    let verdict = judge_edit("vs_6_0", source, "a * 0.1 * 71.3 + 5", "(a + 0.70126227) * 7.13");
    assert!(matches!(verdict, Verdict::Open(_)), "{verdict:?}");
}

#[test]
fn regrouping_has_no_excuse() {
    let source = "
        float4 main(float4 a : A, float4 b : B, float4 c : C) : SV_Position {
            float4 far = asfloat(asuint(b) + (16 << 23));
            float4 eye = asfloat(asuint(b) + (16 << 23) + 1);
            return far - eye - c;
        }";
    let verdict =
        judge_edit("vs_6_0", source, "return far - eye - c", "precise float4 sum = eye + c; return far - sum");
    assert!(matches!(verdict, Verdict::Differs(_)), "{verdict:?}");
}

#[test]
fn a_payload_counts_when_the_shader_ends_early() {
    let source = "
        struct Payload { float4 color; };
        [shader(\"anyhit\")] void main(inout Payload p, BuiltInTriangleIntersectionAttributes hit) {
            p.color *= 2;
            IgnoreHit();
        }";
    let verdict = judge_edit("lib_6_3", source, "p.color *= 2;", "");
    assert!(matches!(verdict, Verdict::Differs(_)), "{verdict:?}");
}

#[test]
fn constant_outputs_prove_nothing() {
    let source = "float4 main() : SV_Target { return float4(1, 2, 3, 4); }";
    assert_eq!(judge_edit("ps_6_0", source, "1", "1.0"), Verdict::Trivial);
}
