//! `seed TARGET COMPILER`: fills a target's corpus from the project's own tests.

use std::error::Error;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use dxil::container::{Container, Part};
use dxil::root_signature::{self, Scope, Version};
use walkdir::WalkDir;

/// The folders that hold shaders, and Rust tests with source text in their strings.
const FOLDERS: [&str; 4] = ["tests", "examples", "hlsl", "dxil/root_signature"];

fn main() -> Result<(), Box<dyn Error>> {
    let [_, target, compiler] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: seed TARGET COMPILER".into());
    };
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR"));
    let corpus = fuzz.join("corpus").join(target);
    fs::create_dir_all(&corpus)?;
    for path in files(&fuzz.join("../..")) {
        let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        let seeds: Vec<Vec<u8>> = match target.as_str() {
            "preprocessor" | "hlsl" if path.extension() != Some("rs".as_ref()) => vec![text.into_bytes()],
            "preprocessor" | "hlsl" => strings(&text).filter(|it| it.contains(['#', ';'])).map(Vec::from).collect(),
            "root-signature" => strings(&text).flat_map(root_signature_forms).collect(),
            "bitcode" => containers(compiler, &path, &text).flat_map(|bytes| modules(&bytes)).collect(),
            "container" => containers(compiler, &path, &text).collect(),
            _ => return Err(format!("there is no fuzz target `{target}`").into()),
        };
        for seed in seeds {
            let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(&seed);
            fs::write(corpus.join(format!("seed-{name:016x}")), seed)?;
        }
    }
    Ok(())
}

fn files(root: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = |folder| WalkDir::new(root.join(folder)).into_iter().filter_entry(|entry| entry.file_name() != "target");
    let paths = FOLDERS.into_iter().flat_map(walk).flatten().map(|entry| entry.into_path());
    paths.filter(|path| path.extension().is_some_and(|end| ["hlsl", "hlsli", "h", "rs"].iter().any(|it| end == *it)))
}

/// Roughly, the string literals of Rust or HLSL source.
fn strings(text: &str) -> impl Iterator<Item = String> {
    let text = text.replace("\\\"", "\0").replace("\\n", "\n");
    text.split('"').skip(1).step_by(2).map(|string| string.replace('\0', "\"")).collect::<Vec<_>>().into_iter()
}

/// A root signature's text and its serialised form; nothing for other text.
fn root_signature_forms(text: String) -> Vec<Vec<u8>> {
    match root_signature::compile(&text, Version::V1_1, Scope::Any) {
        Ok(serialised) => vec![text.into_bytes(), serialised],
        Err(_) => Vec::new(),
    }
}

/// What each `// run:` line of a shader test compiles to; for the first line also with debug information.
fn containers(compiler: &str, path: &Path, text: &str) -> impl Iterator<Item = Vec<u8>> {
    let runs = text.lines().filter_map(|line| line.strip_prefix("// run:"));
    let with_debug = runs.clone().next().map(|run| format!("{run} -Zi -Qembed_debug"));
    runs.map(str::to_owned).chain(with_debug).filter_map(move |arguments| {
        let object = tempfile::NamedTempFile::new().ok()?.into_temp_path();
        let mut command = Command::new(compiler);
        command.args(arguments.split_whitespace()).arg(path).arg("-Fo").arg(&object).stderr(Stdio::null());
        command.status().ok()?.success().then(|| fs::read(&object).ok())?
    })
}

fn modules(container: &[u8]) -> Vec<Vec<u8>> {
    let container = Container::parse(container).unwrap_or_default();
    let parts = [Part::PROGRAM, Part::REFLECTION, Part::DEBUG_PROGRAM].into_iter();
    parts.filter_map(|part| container.bitcode(part).ok()).map(Vec::from).collect()
}
