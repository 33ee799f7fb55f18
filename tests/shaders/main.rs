//! Compiles each file in `tests/execute` and `tests/inspect` at `-Od` and `-O3`, and checks what its
//! comments expect: values from running it, or text in its disassembly. The files in `tests/reject`
//! must be refused, and those in `tests/clang` reach the compiler as Clang's IR. See `docs/testing.md`.

#[path = "../../tools/runner/job.rs"]
mod job;
mod script;
mod snapshot;
mod values;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use job::{Job, Reply};
use script::{Compile, Script};

fn main() {
    let mut trials = Vec::new();
    for folder in ["clang", "execute", "inspect", "reject"] {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder)).unwrap();
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        // Another compiler would not take LLVM IR.
        let takes_ir = env::var_os("HLSLC").is_none();
        files.retain(|file| has_extension(file, "ll") && takes_ir || has_extension(file, "hlsl") && folder != "clang");
        files.sort();
        for file in files {
            let name = format!("{folder}/{}", file.file_stem().unwrap().display());
            let check = if folder == "reject" { snapshot::check } else { check };
            trials.push(Trial::ignorable_test(name, move || check(&file)));
        }
    }
    let arguments = Arguments::from_args();
    let conclusion = libtest_mimic::run(&arguments, trials);
    if env::var_os("DXC_BIN").is_none() && !arguments.list {
        eprintln!("note: DXC_BIN is not set, so Microsoft's validator was not asked (docs/testing.md)\n");
    }
    conclusion.exit();
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own == extension)
}

/// The comments for Clang's `NAME.O2.ll` are in `NAME.hlsl`.
fn script_of(file: &Path) -> Result<Script, Failed> {
    let stem = file.with_extension("");
    if stem.extension().is_none() {
        return Ok(Script::parse(&fs::read_to_string(file)?, if has_extension(file, "ll") { "; " } else { "// " })?);
    }
    let mut script = Script::parse(&fs::read_to_string(stem.with_extension("hlsl"))?, "// ")?;
    if !has_extension(&stem, "O2") {
        script.compiles.iter_mut().for_each(|compile| compile.passes.clear());
    }
    Ok(script)
}

fn check(file: &Path) -> Result<Completion, Failed> {
    let script = script_of(file)?;
    let mut obstacle = None;
    for level in ["-Od", "-O3"] {
        let at_level = |failure: Failed| format!("at {level}: {}", failure.message().unwrap_or_default());
        obstacle = check_at(file, &script, level).map_err(at_level)?.or(obstacle);
    }
    Ok(obstacle.map_or(Completion::Completed, Completion::ignored_with))
}

/// If the shaders compile but cannot be run here, returns why.
fn check_at(file: &Path, script: &Script, level: &str) -> Result<Option<String>, Failed> {
    let containers = script.compiles.iter().map(|it| compile(file, it, level)).collect::<Result<_, _>>()?;
    if script.expected.is_empty() {
        return Ok(None);
    }
    let Some(runner) = env::var_os("HLSLC_RUNNER").map(PathBuf::from) else {
        return Ok(Some("compiled but not run; `./x test` builds the runner".to_owned()));
    };
    match execute(&runner, &Job { containers, work: script.work, resources: script.resources.clone() })? {
        Reply::Unsupported(extension) => Ok(Some(format!("the Vulkan driver lacks {extension}"))),
        Reply::Done(contents) => {
            for (name, expected) in &script.expected {
                values::compare(expected, &contents[name], script.tolerance).map_err(|it| format!("{name}: {it}"))?;
            }
            Ok(None)
        }
    }
}

fn compile(file: &Path, compile: &Compile, level: &str) -> Result<Vec<u8>, Failed> {
    let scratch = tempfile::tempdir()?;
    let object = scratch.path().join("shader.dxil");
    let listing = scratch.path().join("shader.txt");
    // The disassembly is checked only when optimised, since that is what it describes.
    let inspects = level == "-O3" && !compile.checks.is_empty();
    let mut command = hlslc_jobs::command(env::var_os("HLSLC").unwrap_or(env!("CARGO_BIN_EXE_hlslc").into()));
    command.arg(level).args(&compile.arguments).arg(file).arg("-Fo").arg(&object);
    if inspects {
        command.arg("-Fc").arg(&listing);
    }
    if !compile.passes.is_empty() {
        command.arg("--stats");
    }
    let output = command.output()?;
    let statistics = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    succeeded(output)?;
    if let Some(idle) = compile.passes.iter().find(|pass| !has_fired(pass, &statistics)) {
        return Err(format!("{idle} changed nothing:\n{statistics}").into());
    }
    if let Some(folder) = env::var_os("DXC_BIN") {
        succeeded(hlslc_jobs::command(Path::new(&folder).join("dxv")).arg(&object).output()?)?;
    }
    if inspects {
        let text = fs::read_to_string(listing)?;
        if let Some(check) = compile.checks.iter().find(|check| !check.holds(&text)) {
            return Err(format!("{check:?} fails on:\n{text}").into());
        }
    }
    Ok(fs::read(object)?)
}

/// Each line of `--stats` starts with how many runs of a pass changed something, and its name.
fn has_fired(pass: &str, statistics: &str) -> bool {
    let mut lines = statistics.lines().map(|line| line.split_whitespace().take(2).collect::<Vec<_>>());
    lines.any(|words| matches!(words[..], [changes, name] if name == pass && changes != "0"))
}

fn execute(runner: &Path, job: &Job) -> Result<Reply, Failed> {
    let mut child = (Command::new(runner).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))
        // Waves of eight lanes on every processor.
        .envs([("LP_NATIVE_VECTOR_WIDTH", "256"), ("LP_NUM_THREADS", "1"), ("MESA_SHADER_CACHE_DISABLE", "true")])
        .spawn()?;
    child.stdin.take().unwrap().write_all(&serde_json::to_vec(job)?)?;
    Ok(serde_json::from_slice(&succeeded(child.wait_with_output()?)?)?)
}

fn succeeded(output: Output) -> Result<Vec<u8>, Failed> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&[output.stdout, output.stderr].concat())).into())
}
