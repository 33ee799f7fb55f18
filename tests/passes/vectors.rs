//! The values of shaders whose vectors stay whole. They run in the interpreter, as dxil-spirv has no long vectors.

use std::fmt::Write;
use std::process::Command;

use interpreter::{Buffer, run_compute};

use crate::{hlslc, run, text_of};

const THREADS: usize = 4;

/// Thread `id` has the vectors `a` and `b`, and `Put` writes its next result.
const PRELUDE: &str = "
    #define Of(T) vector<T, N>
    typedef Of(int) V;
    StructuredBuffer<V> source : register(t0);
    RWStructuredBuffer<V> results : register(u0);
    static uint next;
    void Put(uint id, V value) { results[4 * next++ + id] = value; }
";

/// What one component of one thread knows.
#[derive(Clone, Copy)]
struct Lane {
    id: usize,
    index: usize,
    length: usize,
    a: i32,
    b: i32,
}

impl Lane {
    fn new(id: usize, index: usize, length: usize) -> Self {
        let input = |vector: usize| ((vector * length + index) * 37 % 101) as i32 * 2 - 99;
        Self { id, index, length, a: input(id), b: input(THREADS + id) }
    }

    fn at(self, index: usize) -> Self {
        Self::new(self.id, index, self.length)
    }

    fn in_thread(self, id: usize) -> Self {
        Self::new(id, self.index, self.length)
    }

    fn across(self) -> impl Iterator<Item = Self> {
        (0..self.length).map(move |index| self.at(index))
    }

    fn in_wave(self) -> impl Iterator<Item = Self> {
        (0..THREADS).map(move |id| self.in_thread(id))
    }
}

/// Statements that leave a result in `r`, which starts as `a`, and the value of each component.
type Case = (&'static str, fn(Lane) -> i32);

const ARITHMETIC: &[Case] = &[
    ("r = -a * b + 3 - ~b;", |x| -x.a * x.b + 3 - !x.b),
    ("r = a * 100 / b % 7;", |x| x.a * 100 / x.b % 7),
    ("r = a << b >> id;", |x| x.a.wrapping_shl(x.b as u32) >> x.id),
    ("r++; r *= b; r[1] += 5; r -= a;", |x| (x.a + 1) * x.b + if x.index == 1 { 5 } else { 0 } - x.a),
    (
        "r = select(and(a < b, b > 0), abs(a), max(a, 3));",
        |x| if x.a < x.b && x.b > 0 { x.a.abs() } else { x.a.max(3) },
    ),
    ("r = select(a < b, a, b) + sign(a);", |x| x.a.min(x.b) + x.a.signum()),
    ("r = firstbithigh((Of(uint))abs(a)) + countbits(b);", |x| (x.a.abs().ilog2() + x.b.count_ones()) as i32),
    ("r = floor(lerp((Of(float))a, b, 0.25)) + pow((Of(float))b, 2);", |x| (3 * x.a + x.b).div_euclid(4) + x.b * x.b),
    ("Of(float) whole; r = 4 * modf((Of(float))a * 0.25, whole); r += 10 * whole;", |x| x.a % 4 + x.a / 4 * 10),
    ("r = asint(asfloat(a)) + (Of(int16_t))(b * 1000);", |x| x.a + i32::from((x.b * 1000) as i16)),
    ("r = (Of(int64_t))a * b * 0x10000000ll >> 32;", |x| (x.a * x.b) >> 4),
    ("r = (Of(double))a * 0.5;", |x| x.a / 2),
    ("r = isnormal((Of(half))a * (half)0.00001);", |x| i32::from(x.a.abs() > 6)),
    ("r = f16tof32(f32tof16(a));", |x| x.a),
    ("precise Of(float) f = a; f = f * 2 + b; r = f;", |x| 2 * x.a + x.b),
    ("r = (int)dot((Of(float))a, (Of(float))b);", |x| x.across().map(|x| x.a * x.b).sum()),
    ("r = any(a > 80) + 2 * all(b > -80);", |x| {
        i32::from(x.across().any(|x| x.a > 80)) + 2 * i32::from(x.across().all(|x| x.b > -80))
    }),
    ("r = (int16_t)(b[1] >> 16) + (int16_t)(a * b)[0];", |x| (x.at(1).b >> 16) + x.at(0).a * x.at(0).b),
    ("r = (int)(((uint64_t)(uint)b[1] << 32 | (uint)b[0]) * 3 >> 32);", |x| {
        ((u64::from(x.at(1).b as u32) << 32 | u64::from(x.at(0).b as u32)).wrapping_mul(3) >> 32) as i32
    }),
];

const FLOW_AND_MEMORY: &[Case] = &[
    ("[loop] for (uint i = 0; i < id; i++) r = r * 2 + b;", |x| (0..x.id).fold(x.a, |r, _| r * 2 + x.b)),
    ("V s = b; [loop] for (uint i = 0; i < id; i++) { V t = r; r = s; s = t; }", |x| [x.a, x.b][x.id % 2]),
    ("switch (id) { case 0: case 3: r = b; break; case 1: r = 7; }", |x| [x.b, 7, x.a, x.b][x.id]),
    ("r = id > 1 ? source[id + 4] : a + 1;", |x| if x.id > 1 { x.b } else { x.a + 1 }),
    ("r[id % N] = (a + b)[(id + 1) % N];", |x| {
        let other = x.at((x.id + 1) % x.length);
        if x.index == x.id % x.length { other.a + other.b } else { x.a }
    }),
    ("V list[4] = {a, b, a + b, (V)9}; list[3 - id][1] = 0; r = list[3 - id];", |x| {
        if x.index == 1 { 0 } else { [9, x.a + x.b, x.b, x.a][x.id] }
    }),
    ("static V kept[2] = {(V)1, (V)2}; kept[1] += a; r = kept[0] + kept[1];", |x| x.a + 3),
    ("static V sums[2] = {(V)1, (V)2}; sums[id & 1] += a; r = sums[1];", |x| 2 + [0, x.a][x.id % 2]),
    ("static const V table[2] = {(V)5, (V)6}; r += table[id & 1];", |x| x.a + 5 + x.id as i32 % 2),
    ("Of(bool) flags[2] = {a > 0, b > 0}; r = flags[id & 1];", |x| i32::from([x.a, x.b][x.id % 2] > 0)),
    (
        "common[id] = a; GroupMemoryBarrierWithGroupSync(); InterlockedAdd(common[0][1], 1);
         GroupMemoryBarrierWithGroupSync(); r = common[3 - id];",
        |x| x.in_thread(3 - x.id).a + if (x.id, x.index) == (3, 1) { 4 } else { 0 },
    ),
];

const WAVES: &[Case] = &[
    ("r = WaveActiveSum(a);", |x| x.in_wave().map(|x| x.a).sum()),
    ("r = WaveActiveMin(a);", |x| x.in_wave().map(|x| x.a).min().unwrap()),
    ("r = WavePrefixSum(b);", |x| x.in_wave().take(x.id).map(|x| x.b).sum()),
    ("r = WaveActiveBitXor((Of(uint))a);", |x| x.in_wave().fold(0, |bits, x| bits ^ x.a)),
    ("r = WaveReadLaneAt(a, 2) - QuadReadAcrossX(b);", |x| x.in_thread(2).a - x.in_thread(x.id ^ 1).b),
    ("r[0] = 1; r = WaveActiveAllEqual(r);", |x| i32::from(x.index == 0)),
    ("r = a * 0; r[1] = id / 2; r = WaveMatch(r).x;", |x| 3 << (x.id & 2)),
];

fn shader(cases: &[Case], length: usize) -> String {
    let mut text = format!("#define N {length}\n{PRELUDE}groupshared V common[4];\n");
    text += "[shader(\"compute\")] [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {\n";
    text += "V a = source[id], b = source[4 + id];\n";
    cases.iter().for_each(|(code, _)| writeln!(text, "{{ V r = a; {code} Put(id, r); }}").unwrap());
    text + "}\n"
}

/// Runs the compiler in a folder, and gives the container that it writes there.
fn compile(folder: &std::path::Path, arguments: &str, output: &str) -> Vec<u8> {
    let mut command = hlslc();
    command.args(arguments.split(' ')).args(["-enable-16bit-types", "-no-warnings", "-Fo", output]);
    text_of(run(command.current_dir(folder), b"")).unwrap();
    if let Some(tools) = std::env::var_os("DXC_BIN") {
        let mut validator = Command::new(std::path::Path::new(&tools).join("dxv"));
        text_of(run(validator.env_remove("LD_LIBRARY_PATH").arg(folder.join(output)), b"")).unwrap();
    }
    std::fs::read(folder.join(output)).unwrap()
}

fn check(cases: &[Case]) {
    let folder = tempfile::tempdir().unwrap();
    for length in [3, 7, 20] {
        std::fs::write(folder.path().join("vectors.hlsl"), shader(cases, length)).unwrap();
        compile(folder.path(), "-T lib_6_9 vectors.hlsl", "vectors.lib");
        for arguments in ["9 -Od vectors.hlsl", "9 vectors.hlsl", "9 -link vectors.lib", "5 -link vectors.lib"] {
            let container = compile(folder.path(), &format!("-E main -T cs_6_{arguments}"), "vectors.dxil");
            let lanes = || (0..THREADS * length).map(|i| Lane::new(i / length, i % length, length));
            let inputs = lanes().map(|x| x.a).chain(lanes().map(|x| x.b)).flat_map(i32::to_le_bytes);
            let mut buffers =
                [Buffer::u(0, vec![0; cases.len() * THREADS * length * 4]), Buffer::t(0, inputs.collect())];
            run_compute(&container, [1; 3], &mut buffers).unwrap();
            let results: Vec<_> = buffers[0].bytes.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
            for ((code, expected), found) in cases.iter().zip(results.chunks(THREADS * length)) {
                assert_eq!(
                    found,
                    Vec::from_iter(lanes().map(expected)),
                    "{length} components, cs_6_{arguments}: {code}"
                );
            }
        }
    }
}

#[test]
fn arithmetic() {
    check(ARITHMETIC);
}

#[test]
fn flow_and_memory() {
    check(FLOW_AND_MEMORY);
}

#[test]
fn waves() {
    check(WAVES);
}
