//! What is warned about. In each source, exactly the lines that end in `// GROUP` or `// GROUP TEXT` get a warning.

use crate::project::Project;

#[track_caller]
fn check(options: &str, source: &str) {
    let project = Project::new(&[("a.hlsl", source)]);
    let run = project.hlslc(&format!("-T lib_6_6 -fsyntax-only --message-format=short a.hlsl {options}")).succeeds();
    for (index, line) in source.lines().enumerate() {
        let place = format!("a.hlsl:{}:", index + 1);
        let warning = run.stderr.lines().find(|message| message.starts_with(&place) && message.contains(": warning: "));
        let is_right = match (line.split_once("// "), warning) {
            (Some((_, expected)), Some(warning)) => {
                let (group, text) = expected.split_once(' ').unwrap_or((expected, ""));
                warning.ends_with(&format!("[-W{group}]")) && warning.contains(text)
            }
            (expected, warning) => expected.is_none() && warning.is_none(),
        };
        assert!(is_right, "{line}\ngot {warning:?}");
    }
}

#[test]
fn likely_mistakes() {
    check(
        "",
        "
        #define EITHER(a, b, c) a && b || c
        #define CHECK(condition) if (condition) {}
        enum Mode { Off, On };
        globallycoherent RWBuffer<int> coherent;
        void clear(RWBuffer<int> buffer) {}
        cbuffer Mixed {
            float placed : packoffset(c1);
            float unplaced; // packoffset-mix
        };
        [sahder(\"pixel\")] void misspelled() {} // unknown-attributes
        [unroll] void misplaced() {} // attribute-statement
        void f(int a, int b, int c, float4 v, Mode mode) {
            if (a = b) {} // parentheses
            if ((a = b)) {}
            if (a & b == 1) {} // parentheses
            if (a == 1 & b == 1) {}
            a = a << b + 1; // shift-op-parentheses
            a = a & b | c; // bitwise-op-parentheses
            a = a && b || c; // logical-op-parentheses
            a = (a && b) || EITHER(a, b, c);
            CHECK(a && b || c)
            a == b; // unused-comparison
            a + 1; // unused-value
            saturate(v); // unused-value
            modf(v, v);
            (void)a;
            switch (mode) { case Off: break; } // switch the value 1
            switch (mode) { case Off: default: break; }
            clear(coherent); // conversion coherence
        }",
    );
}

#[test]
fn some_warnings_never_fail_a_build() {
    check("-WX", "float exposure = 1; // ignored-initializer\n#pragma message(\"hello\") // #pragma-messages hello");
}

const UNINITIALIZED: &str = "
    struct Light { float3 color; float range[2]; void reset() { this = (Light)0; } };
    void fill(inout Light light) {}
    float use(Light light) { return 0; }
    float partly(float x) {
        float3 v;
        v.xy = x;
        float2 set = v.yx;
        return length(v); // uninitialized `v.z`
    }
    float branches(int i) {
        float both, one, cases, most;
        if (i) { both = 1; one = 1; } else if (i > 3) return 0; else both = 2;
        switch (i) { case 0: most = 1; case 1: cases = 1; break; default: cases = most = 2; }
        return both + cases
            + one // uninitialized `one`
            + most; // uninitialized `most`
    }
    float loops(int n) {
        float sum, table[4], found, skipped;
        for (int i = 0; i < 4; ++i) table[i] = i;
        for (int j = 0; j < n; ++j) sum += table[j]; // uninitialized `sum`
        while (true) { if (n--) { found = n; break; } }
        do { if (n) continue; skipped = 1; } while (false);
        return table[3] + found
            + skipped; // uninitialized `skipped`
    }
    float calls(Texture2D image) {
        Light filled, cleared, halfway;
        uint2 size;
        fill(filled);
        cleared.reset();
        image.GetDimensions(size.x, size.y);
        halfway.color = size.x + size.y;
        halfway.range[0] = 1;
        return use(filled) + use(cleared)
            + use(halfway); // uninitialized `halfway.range[1]`
    }
    void outputs(bool early, out float2x2 m, out float last) {
        m[0] = 0;
        m._21 = 0;
        last = 0;
        if (early) return; // uninitialized `m[1][1]` may not be set
        m._22 = 0;
    }";

#[test]
fn reads_before_writes() {
    check("-Wuninitialized", UNINITIALIZED);
    check("-Wall -Wno-unused", UNINITIALIZED);
    check("", &UNINITIALIZED.replace("// ", "//"));
}

#[test]
fn out_parameters_left_unset() {
    let source = "
        static const bool Never = false;
        enum Side { Left, Right };
        bool find(out int at) { at = 1; return at; }
        void bump(inout int n) { ++n; }
        void empty(out float a) {
        } // parameter-usage `a` is not set
        void excused([maybe_unused] out float a, [[maybe_unused]] out float b, out float2 onlyScalarsAreFollowed) {}
        void oneSide(int n, out int a) {
            if (n > 1) a = 1;
            else if (n > 0) a = 2; // parameter-usage if this is false
        }
        void early(int n, out int a) {
            if (n) return; // parameter-usage is not set
            a = 1;
        }
        void readFirst(out int a, out int b, out int c) {
            a += 1; // parameter-usage `a` is read
            bump(b); // parameter-usage `b` is read
            find(c);
            bump(c);
        }
        void shortCircuit(bool wanted, out int a) {
            if (wanted && // parameter-usage if this is false
                find(a)) {}
        }
        void searched(int n, out int a) {
            for (int i = 0; i < n; ++i) // parameter-usage if this is false
                if (i == 3) { a = i; return; }
        }
        void mayLoop(int n, out int a) { for (int i = 0; i < n; ++i) a = i; }
        void mayCorrelate(int n, out int a) { if (n) a = 1; if (!n) a = 2; }
        void endless(int n, out int a) { while (true) if (n--) { a = n; break; } }
        void constant(out int a) { if (Never) return; a = 1; }
        void mayMatch(int n, out int a) { switch (n) { case 0: a = 0; break; case 1: a = 1; } }
        void covered(Side side, out int a) { switch (side) { case Left: a = 0; break; case Right: a = 1; } }
        void oneCase(int n, out int a) {
            switch (n) {
            case 0: break; // parameter-usage in this case
            default: a = 1;
            }
        }
        void unnamed(out int) {}
        template <typename T> void generic(out T a, bool b) { if (b) a = 0; }
        template <> void generic<int>(out int a, bool b) {
            if (b) a = 0; // parameter-usage
        }
        void instance(out uint a, RWByteAddressBuffer counter, out uint old) {
            generic(a, true);
            counter.InterlockedAdd(0, 1, old);
        }";
    check("", source);
    check("-Wno-parameter-usage", &source.replace("// ", "//"));
}

const PAYLOAD: &str = "
    struct Surface { float3 normal; };
    struct [raypayload] Payload {
        float3 color : write(caller, closesthit) : read(caller, closesthit);
        float distance : write(closesthit, miss) : read(caller);
        uint depth : write(caller) : read(closesthit);
    };
    RaytracingAccelerationStructure scene;
    RWBuffer<float> result;
    #define TRACE(payload) TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, payload)
    #define HIT(name) [shader(\"closesthit\")] void name(inout Payload p, BuiltInTriangleIntersectionAttributes hit)
";

#[test]
fn payload_accesses_in_shaders() {
    let shaders = "
        void elsewhere(inout Payload p);
        void shade(inout Payload p) {
            p.depth = 0; // payload-access-shader `depth` is not `write(closesthit)`
            p.color = p.distance;
        }
        HIT(right) { p.distance = 1; p.color *= p.distance + p.depth; }
        HIT(throughHelper) { p.distance = 1; shade(p); }
        HIT(readsTooSoon) {
            if (p.depth) p.distance = 1;
            p.color = p.distance; // payload-access-shader `distance` is not `read(closesthit)`
        }
        [shader(\"miss\")] void miss(inout Payload p) {
            p.color = 0;
            p.color.r = 1; // payload-access-shader `color` is not `write(miss)`
        }
        HIT(overlookedByDxc) { p.distance = p.distance * 2; return; p.depth = 0; }
        HIT(leaks) { elsewhere(p); } // payload-access-call
        struct [raypayload] Tint { float tint : write(caller, miss) : read(caller); };
        [shader(\"miss\")] void sometimes(inout Tint p) { if (result[0]) p.tint = 1; } // payload-access-shader may lose
        [shader(\"miss\")] void always(inout Tint p) { if (result[0]) p.tint = 1; else p.tint = 2; }";
    let source = PAYLOAD.to_owned() + shaders;
    check("-enable-payload-qualifiers", &source);
    check("", &source.replace("// ", "//"));
}

#[test]
fn payload_accesses_in_callers() {
    let shaders = "
        void start(out Payload p) { p.color = 0; p.depth = 0; }
        [shader(\"raygeneration\")] void right() {
            Payload p;
            start(p);
            for (int i = 0; i < 2; ++i) {
                TRACE(p);
                if (i) result[i] = p.color.r + p.distance;
            }
        }
        [shader(\"raygeneration\")] void wrong() {
            Payload a, b, c;
            a.color = 0;
            TRACE(a); // payload-access-trace `depth` is `write(caller)`
            b.color = b.distance = b.depth = 0;
            TRACE(b); // payload-access-trace `distance` is not `write(caller)`
            c.color = c.depth = 0;
            TRACE(c); // payload-access-perf `color`
            result[0] = a.color.r + a.distance + b.color.r + b.distance + c.distance
                + c.depth; // payload-access-trace `depth` is not `read(caller)`
        }";
    check("-enable-payload-qualifiers", &(PAYLOAD.to_owned() + shaders));
}

#[test]
fn a_width_that_is_taken_for_a_semantic() {
    check(
        "",
        "
        static const uint Bits = 3;
        static const float Weight = 3;
        struct Packed {
            uint index : Bits; // semantic-identifier-collision
            uint rest : (Bits);
            float weight : Weight;
        };",
    );
}

#[test]
fn groups_that_must_be_asked_for() {
    let source = "
        static const int Length = 2;
        static const int Spare = 1; // unused-const-variable
        static int total; // unused-static-variable
        static void idle() {} // unused-function
        float scale;
        struct Light {
            float range;
            void set(float range) { this.range = range; } // shadow
        };
        void f(int i, uint u,
               int ignored, // unused-parameter
               [maybe_unused] int excused) {
            const int count = Length;
            float table[count];
            float spare = table[0]; // unused-variable
            { int scale = i; scale++; } // shadow
            if (i < u) {} // sign-compare
            if (count < u) {}
            if ((uint)i < u) {}
            i = u; // sign-conversion
            u = i & 3;
            i = scale; // float-conversion
            double wide = scale; // double-promotion
            wide++;
        }";
    check("-Wall -Wextra -Wno-uninitialized -Wshadow -Wconversion -Wdouble-promotion", source);
    check("", &source.replace("// ", "//"));
}

#[test]
fn a_pragma_turns_an_analysis_on() {
    check(
        "",
        "
        void before() { int spare; }
        #pragma dxc diagnostic warning \"-Wunused\"
        void after() { int spare; } // unused-variable
        #pragma dxc diagnostic ignored \"-Wgnu-designator\"
        #pragma dxc diagnostic ignored \"-Wunusde\" // unknown-pragmas `unusde`",
    );
}

#[test]
fn an_option_that_names_no_group() {
    let project = Project::new(&[("a.hlsl", "")]);
    let compile = |options| project.hlslc(&format!("-T lib_6_6 -fsyntax-only -WX a.hlsl {options}")).succeeds().stderr;
    for options in ["-Wshadwo", "-Wno-shadwo", "-Werror=shadwo"] {
        assert!(compile(options).contains("there is no warning group `shadwo`"), "{options}");
    }
    assert_eq!(compile("-Wno-c++11-long-long -Wno-error=pedantic -Wfatal-errors -W -Wno-everything"), "");
    assert_eq!(compile("-Wshadwo -Wno-unknown-warning-option"), "");
}
