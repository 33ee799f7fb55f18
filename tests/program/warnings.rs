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
    check("-Wall", &UNINITIALIZED.replace("// ", "//"));
}
