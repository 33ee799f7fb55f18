//! Shaders that grow in one direction each, for the table of growth.
//!
//! In their text, what stands between two backticks is repeated, a line each time. `$i` counts the repeats from 0, `$j`
//! from 1, `$n` is their number, and `$k` is a literal that differs each time, so that little can be folded away.

pub struct Shape {
    pub name: &'static str,
    /// The repeats in the small shader.
    pub size: u32,
    pub profile: &'static str,
    declarations: &'static str,
    /// Statements of the entry point. They change `x`, which is stored, and may read `t` and the buffer `In`.
    body: &'static str,
}

const fn shape(name: &'static str, size: u32, declarations: &'static str, body: &'static str) -> Shape {
    Shape { name, size, profile: "cs_6_9", declarations, body }
}

const fn library(name: &'static str, size: u32, declarations: &'static str) -> Shape {
    Shape { name, size, profile: "lib_6_6", declarations, body: "" }
}

#[rustfmt::skip]
pub const SHAPES: &[Shape] = &[
    // The preprocessor
    shape("macros", 2000, "`#define M$i(v) ((v) * $k + t)`", "`x = M$i(x);`"),
    shape("includes in the wrong case", 500, "`#include \"HEADER$i.h\"`", ""),
    shape("warning pragmas", 1000,
        "`#pragma dxc diagnostic ignored \"-Wconversion\"\nfloat3 f$i(float4 v) { return v; }`", ""),

    // The checker
    shape("unused functions", 2000, "`float3 f$i(float3 v) { return normalize(v) * pow(v.x, $j.5); }`", ""),
    shape("overloads", 500,
        "`struct S$i { uint a; }; uint f(S$i s) { return s.a * $k + 1; }`", "`{ S$i s = { x }; x = f(s); }`"),
    shape("using directives", 1000, "`namespace n$i { static const uint v$i = $k; } using namespace n$i;`", "`x += v$i;`"),
    shape("template instances", 500, "template <uint N> uint f(uint v) { return v * N + In[v]; }", "`x = f<$j>(x);`"),
    shape("inheritance", 24,
        "struct S0 { uint a0; }; `struct S$j : S$i { uint a$j; uint f$i() { return a$j * a0; } };`",
        "S$n s = (S$n)x; `x += s.f$i();`"),
    shape("enumerators", 1000, "enum E { `e$i,` };", "switch ((E)x) { `case e$i: x = $k; break;` }"),

    // Expressions and control flow
    shape("long expression", 1000, "", "x = `(x >> ($i % 31)) * $k ^` t;"),
    shape("&& chain", 500, "", "if (`In[t + $i] != x &&` t) x = In[x];"),
    shape("else-if chain", 500, "", "`if (x < $j * 7) x = In[t + $i]; else` x = t;"),
    shape("cases that fall through", 500, "", "switch (t) { `case $i: x = In[x];` }"),
    shape("early returns", 500, "uint f(uint v) { `if (v == $k) return $i; v = In[v];` return v; }", "x = f(x);"),
    shape("loops", 200, "", "`for (uint i$i = 0; i$i < t; i$i++) x = x * $k + In[i$i];`"),
    shape("unrolled loop", 500, "", "[unroll] for (uint i = 0; i < $n; i++) x = (x ^ x >> 11) * 5 + In[t + i];"),
    shape("calls", 400, "`uint f$i(uint v) { if (v & $k) return In[v]; return v * 3; }`", "`x = f$i(x);`"),
    shape("call chain", 300, "uint f0(uint v) { return v; } `uint f$j(uint v) { return In[f$i(v)] * $k; }`", "x = f$n(x);"),

    // Data
    shape("constant table", 6554, "static const uint table[] = { `$k,` };", "x = table[x];"),
    shape("array initializer", 6554, "", "uint a[] = { `x * $k,` }; x = a[x];"),
    shape("unrolled array stores", 1600, "", "uint a[$n]; [unroll] for (uint i = 0; i < $n; i++) a[i] = In[i]; x = a[x];"),
    shape("conditional array stores", 200,
        "", "uint a[$n] = (uint[$n])0; `if (t & $k) a[$i] = In[x + $i];` `x = x * 3 + a[$i];`"),
    shape("long vector", 100, "RWByteAddressBuffer B; typedef vector<float, $n> V;",
        "V v = B.Load<V>(x); `v[$i] = v[$i] * x + $i;` B.Store(x, v * v);"),
    shape("struct fields", 500, "struct S { `uint a$i;` };", "S s; `s.a$i = In[x + $i];` `x = x * s.a$i + 1;`"),
    shape("cbuffer members", 1000, "cbuffer C { `uint a$i;` }", "`x = x * a$i + 1;`"),
    shape("groupshared variables", 500,
        "`groupshared uint g$i;`", "`g$i = In[x + $i];` GroupMemoryBarrierWithGroupSync(); `x = x * g$i + 1;`"),
    shape("resources", 400, "`Texture2D<uint> T$i;`", "`x += T$i[uint2(x, t)];`"),

    // Libraries
    library("exports", 300, "`export uint f$i(uint v) { for (uint i = 0; i < v; i++) v = In[v] * $k; return v; }`"),
    library("ray tracing shaders", 300,
        "struct P { uint c; }; `Buffer<uint> B$i; [shader(\"miss\")] void m$i(inout P p) { p.c = B$i[p.c] * $k; }`"),
];

impl Shape {
    pub fn source(&self, repeats: u32) -> String {
        let Self { declarations, body, .. } = self;
        let text = format!(
            "StructuredBuffer<uint> In;\nRWStructuredBuffer<uint> Out;\n{declarations}\n\
             [shader(\"compute\")] [numthreads(64, 1, 1)]\n\
             void main(uint t : SV_DispatchThreadID) {{\nuint x = In[t];\n{body}\nOut[t] = x;\n}}\n"
        );
        expand(&text, repeats)
    }

    /// The empty files that the source needs beside it.
    pub fn headers(&self, repeats: u32) -> impl Iterator<Item = String> {
        let count = if self.declarations.contains("#include") { repeats } else { 0 };
        (0..count).map(|i| format!("header{i}.h"))
    }
}

fn expand(text: &str, repeats: u32) -> String {
    let mut source = String::new();
    for (index, part) in text.replace("$n", &repeats.to_string()).split('`').enumerate() {
        if index % 2 == 0 {
            source += part;
            continue;
        }
        for i in 0..repeats {
            let j = i + 1;
            let literal = format!("{}u", j.wrapping_mul(0x9e37_79b1) | 1);
            source += &part.replace("$i", &i.to_string()).replace("$j", &j.to_string()).replace("$k", &literal);
            source += "\n";
        }
    }
    source
}

#[test]
fn only_the_text_between_backticks_is_repeated() {
    assert_eq!(expand("a[$n] = {`$i + $j,`};", 2), "a[2] = {0 + 1,\n1 + 2,\n};");
}
