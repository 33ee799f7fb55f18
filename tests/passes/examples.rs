//! Each file in `ir/` is run through the pipeline of its `; passes:` line. Some line of the result must hold the text
//! of each `; check:`, and none that of a `; check-not:`; `...` matches anything. With `; error:` it must be refused.

use std::path::Path;

use crate::{hlslc, opt, run, text_of};

fn holds(text: &str, pattern: &str) -> bool {
    let follows =
        |line: &str| pattern.split("...").try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some();
    text.lines().any(follows)
}

fn faults(module: &str) -> Vec<String> {
    let claims =
        |kind: &'static str| module.lines().filter_map(move |line| line.trim().strip_prefix(kind)).map(str::trim);
    let (text, kind) = match opt(claims("; passes:").next().unwrap(), module) {
        Ok(text) if claims("; error:").next().is_none() => (text, "; check:"),
        Err(text) if claims("; error:").next().is_some() => (text, "; error:"),
        other => return vec![format!("{other:?}")],
    };
    let missing = claims(kind).filter(|pattern| !holds(&text, pattern)).map(|pattern| format!("no `{pattern}`"));
    let unwanted =
        claims("; check-not:").filter(|pattern| holds(&text, pattern)).map(|pattern| format!("a `{pattern}`"));
    missing.chain(unwanted).map(|fault| format!("{fault} in\n{text}")).collect()
}

#[test]
fn examples_meet_their_claims() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes/ir");
    let mut report = String::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        report.extend(
            faults(&std::fs::read_to_string(&path).unwrap())
                .first()
                .map(|fault| format!("{}: {fault}\n", path.display())),
        );
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn bitcode_goes_in_and_out() {
    let folder = tempfile::tempdir().unwrap();
    let bitcode = folder.path().join("module.bc");
    let module = "define float @f(float %x) {\n  %y = fneg float %x\n  ret float %y\n}";
    text_of(run(hlslc().args(["opt", "--passes=verify", "-o"]).arg(&bitcode), module.as_bytes())).unwrap();
    assert!(std::fs::read(&bitcode).unwrap().starts_with(b"BC"));

    let output = run(hlslc().args(["opt", "--passes=legalize", "--stats"]).arg(&bitcode), b"");
    let statistics = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(
        holds(&statistics, " 1  legalize-instructions") && holds(&statistics, " 0  legalize-memory"),
        "{statistics}"
    );
    assert!(text_of(output).unwrap().contains("fsub float -0.0"));
}

#[test]
fn a_bad_pipeline_is_named() {
    for (passes, message) in [
        ("function(sroa", "parentheses"),
        ("sroa)", "parentheses"),
        ("legalise", "there is no pass `legalise`"),
        ("sroa<fast>", "no parameter `fast`"),
        ("sroa(dce)", "`sroa` takes no list"),
    ] {
        let error = opt(passes, "").unwrap_err();
        assert!(error.contains(message), "{passes}: {error}");
    }
}

/// Whether compiling the body of a compute shader makes a pass change something.
fn fires(pass: &str, declarations: &str, body: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let source = format!(
        "RWStructuredBuffer<uint> io; {declarations} [numthreads(8, 1, 1)] void main(uint t : SV_GroupIndex) {{ {body} }}"
    );
    std::fs::write(folder.path().join("in.hlsl"), source).unwrap();
    let output = run(hlslc().current_dir(&folder).args(["-T", "cs_6_0", "in.hlsl", "-Fo", "out.dxil", "--stats"]), b"");
    let statistics = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && holds(&statistics, pass), "{statistics}");
    !holds(&statistics, &format!(" 0  {pass}"))
}

#[test]
fn each_legalization_fires_on_hlsl() {
    let copy = "rows[t] = rows[io[t]]; GroupMemoryBarrierWithGroupSync(); io[t] = rows[io[t]][1];";
    assert!(fires("legalize-memory", "groupshared float rows[8][40];", copy));
    assert!(fires("refine-types", "groupshared float rows[8][2];", copy));
    let cases = "switch (io[t] & 255) { case 1: io[1] = t; break; case 7: io[2] = t; break; case 200: io[3] = t; }";
    assert!(fires("legalize-integers", "", cases));
    for pass in ["legalize-memory", "refine-types", "legalize-integers"] {
        assert!(!fires(pass, "", "io[t] += 1;"));
    }
}
