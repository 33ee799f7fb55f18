//! Changes headers, macros and options between the compiles of one process, and expects what a lone compile gives.

use std::collections::HashMap;
use std::thread;

use fastrand::Rng;

use crate::{Artifact, Compiler, Options, Output, Status};

/// A header is one line from each row. Most lines are the first, so that compiles have much in common.
const HEADER: &[&[&str]] = &[
    &["", "// A comment moves all that follows.\n", "#pragma pack_matrix(row_major)", "#define GAIN 3"],
    &["#ifndef GAIN\n#define GAIN 2\n#endif"],
    &["typedef float2 Pair;", "typedef int2 Pair;", "typedef float3 Pair;", "typedef float1 Pair;"],
    &["static const float bias = GAIN * 0.5;", "static const float bias = 4;", "float bias;"],
    &["float2x2 turn;", "static const float2x2 turn = { 0, 1, -1, 0 };"],
    &["float half_of(float x) { return x / 2; }", "float half_of(float x, float y = 3) { return x / y; }"],
    &["float second(Pair p) { return p.y; }", "float second(float2 p) { return half_of(p.y) + bias; }"],
    &["float2 narrow(Pair p) { return p; }", "float2 narrow(float2 p) { return mul(turn, p); }"],
    &["", "float half_of(uint x) { return x >> 1; }", "float twice(int x) { return x; }"],
    &["template<class T> T twice(T x) { return x * GAIN; }", "float twice(float x) { return x + x; }"],
    &["float four_times(float x) { return twice(twice(x)); }"],
    &["", "void local_type() { struct { int a; } unnamed; }", "void counts() { static int calls; ++calls; }"],
    &["struct { float x; } unnamed_uniform;"],
    &[
        "struct Light { float power; float lit() { return dim() * 2; } float dim() { return half_of(power); } };",
        "struct Light { float power; float lit() { return 1; } float dim() { return power; } float half_of(); };",
    ],
    &["namespace sky { float blue() { return GAIN; } float red() { return blue() + bias; } }"],
    &[
        "",
        "#if CHECKED\nvoid never_called() { missing(); }\n#endif",
        "float narrow;",
        "min16float small() { return 1; }",
    ],
    &["", "export float shown(float x) { return four_times(x); }"],
];

const RESULTS: [&str; 11] = [
    "1",
    "half_of(x.x)",
    "half_of(uint(x.y))",
    "second(x.xy)",
    "narrow(x.xy).x",
    "four_times(x.x)",
    "twice(int(x.y))",
    "((Light)x.x).lit()",
    "((Light)x.x).dim() + unnamed_uniform.x",
    "sky::red()",
    "four_time(x.x)",
];

const ARGUMENTS: [&[&str]; 5] = [
    &["-Tps_6_6", "-Tps_6_2", "-Tlib_6_6", "-Tlib_6_x"],
    &["-DIDLE=1", "-DIDLE=22", "-DGAIN=5", "-DCHECKED"],
    &["-O3", "-Zi", "-Od", "-Zpr"],
    &["-O3", "-enable-16bit-types", "-WX", "-Wall"],
    &["-Emain", "-Ehalf_of"],
];

fn mostly_first<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    if random.u8(..6) > 0 { choices[0] } else { choices[random.usize(..choices.len())] }
}

fn outcome(output: Output) -> impl PartialEq + std::fmt::Debug {
    (output.status, output.artifacts, output.dependencies)
}

/// Tells whether the compile succeeds.
fn compare(random: &mut Rng) -> bool {
    let header: Vec<_> = HEADER.iter().map(|row| mostly_first(random, row)).collect();
    let result = RESULTS[random.usize(..RESULTS.len())];
    let source =
        format!("#include \"a.h\"\n[shader(\"pixel\")] float main(float4 x : X) : SV_Target {{ return {result}; }}");
    let files = HashMap::from([("a.h".to_owned(), header.join("\n")), ("a.hlsl".to_owned(), source)]);
    let arguments: Vec<_> = ARGUMENTS.iter().map(|row| mostly_first(random, row)).chain(["a.hlsl"]).collect();
    let options = Options::parse(&arguments).unwrap().with(Artifact::Messages).with(Artifact::Pdb);

    let shared = Compiler::new(files.clone()).compile(&options);
    let lone = Compiler::for_last_compile(files.clone()).compile(&options);
    let succeeds = lone.status == Status::Success;
    assert!(outcome(shared) == outcome(lone), "{arguments:?}\n{}\n{}", files["a.h"], files["a.hlsl"]);
    succeeds
}

#[test]
fn compiles_that_share_their_work_equal_lone_ones() {
    const COMPILES: usize = 100;
    let run = |seed| {
        let mut random = Rng::with_seed(seed);
        (0..COMPILES).filter(|_| compare(&mut random)).count()
    };
    thread::scope(|scope| {
        for thread in [1, 2, 3, 4].map(|seed| scope.spawn(move || run(seed))) {
            assert!((COMPILES / 2..COMPILES).contains(&thread.join().unwrap()), "both outcomes are tried");
        }
    });
}
