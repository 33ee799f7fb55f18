//! Finds LLVM 22, builds the C++ shim and links both statically.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

const LLVM_MAJOR: &str = "22";
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";
const COMPONENTS: [&str; 5] = ["scalaropts", "target", "instcombine", "irreader", "bitwriter"];
const SHIM_SOURCES: [&str; 4] =
    ["ffi/shim/ir.cpp", "ffi/shim/llvm_passes.cpp", "ffi/shim/manager.cpp", "ffi/shim/process.cpp"];
#[cfg(unix)]
const LINK_ORDER: &str = "ffi/link_order.txt";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=ffi/shim");
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    match LlvmConfig::find() {
        Ok(llvm) => {
            build_shim(&llvm);
            link_llvm(&llvm);
            #[cfg(unix)]
            if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
                speed_up_start(&llvm);
            }
            // For the tests, which execute IR and read the headers.
            println!("cargo::rustc-env=HLSLC_LLVM_BIN={}", llvm.query(&["--bindir"]));
            ExitCode::SUCCESS
        }
        Err(problem) => {
            eprintln!(
                "hlslc needs LLVM {LLVM_MAJOR}, but {problem}.\n\
                 Install it with `sudo apt-get install llvm-{LLVM_MAJOR}-dev`, or with\n\
                 `micromamba create -n llvm -c conda-forge llvmdev={LLVM_MAJOR}` and set {PREFIX_VARIABLE} to that environment."
            );
            ExitCode::FAILURE
        }
    }
}

/// The `llvm-config` program of the installation that we build against.
struct LlvmConfig(String);

impl LlvmConfig {
    fn find() -> Result<Self, String> {
        let candidates = match env::var(PREFIX_VARIABLE) {
            Ok(prefix) => vec![Path::new(&prefix).join("bin").join("llvm-config").display().to_string()],
            Err(_) => vec![format!("llvm-config-{LLVM_MAJOR}"), "llvm-config".to_owned()],
        };
        let mut problem = format!("{} was not found", candidates[0]);
        for candidate in candidates.into_iter().map(Self) {
            match candidate.try_query(&["--version"]) {
                Some(version) if version.split('.').next() == Some(LLVM_MAJOR) => return Ok(candidate),
                Some(version) => problem = format!("{} is version {version}", candidate.0),
                None => {}
            }
        }
        Err(problem)
    }

    fn try_query(&self, arguments: &[&str]) -> Option<String> {
        let output = Command::new(&self.0).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn query(&self, arguments: &[&str]) -> String {
        self.try_query(arguments).unwrap_or_else(|| panic!("`{} {}` failed", self.0, arguments.join(" ")))
    }
}

fn build_shim(llvm: &LlvmConfig) {
    let mut build = cc::Build::new();
    // The linker may pick the shim's copy of any inline function for all of LLVM, so it is optimised in every profile.
    build.cpp(true).opt_level(2).debug(false).warnings(false).define("NDEBUG", None);
    build.include(llvm.query(&["--includedir"]));
    for flag in llvm.query(&["--cxxflags"]).split_whitespace().filter(|flag| flag.starts_with(['-', '/'])) {
        if !flag.starts_with("-I") {
            build.flag(flag);
        }
    }
    build.files(SHIM_SOURCES).compile("hlslc_shim");
}

fn link_llvm(llvm: &LlvmConfig) {
    println!("cargo::rustc-link-search=native={}", llvm.query(&["--libdir"]));
    for archive in llvm.query(&[&["--link-static", "--libnames"][..], &COMPONENTS].concat()).split_whitespace() {
        println!("cargo::rustc-link-lib=static:-bundle,+verbatim={archive}");
    }
    for library in llvm.query(&["--link-static", "--system-libs"]).split_whitespace() {
        let name = library.strip_prefix("-l").or_else(|| library.strip_suffix(".lib"));
        // Only parts of LLVM that we do not link use libxml2 and Z3, which is named by its path.
        if let Some(name) = name.filter(|name| !name.contains("xml2")) {
            println!("cargo::rustc-link-lib={name}");
        }
    }
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-link-lib=stdc++");
    }
}

/// Loading libraries and relocating take as long as a small compile. So the program gets a fixed address, and is wholly
/// static if the system has the archives for that. Tests and libraries are linked as usual.
#[cfg(unix)]
fn speed_up_start(llvm: &LlvmConfig) {
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // A compile runs a quarter of LLVM's code. Gathered in one place, only that much is paged in.
    println!("cargo::rerun-if-changed={LINK_ORDER}");
    let list = Path::new(env!("CARGO_MANIFEST_DIR")).join(LINK_ORDER);
    let order = [format!("--symbol-ordering-file={}", list.display()), "--no-warn-symbol-ordering".to_owned()];
    let arguments = order.iter().flat_map(|option| ["-Xlinker", option]);
    if linker_accepts(arguments.clone()) == Some(true) {
        arguments.for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    // An LLVM that brings its own C++ library, as conda-forge's does, may need a newer one than the system's archive.
    let has_own_runtime = Path::new(&llvm.query(&["--libdir"])).join("libstdc++.so").exists();
    if let Some(folder) = folder_of_archives().filter(|_| !has_own_runtime) {
        println!("cargo::rustc-link-arg-bins=-static");
        println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
        println!("cargo::rustc-link-arg-bins=-Wl,--start-group,-lgcc_eh,-lgcc,-lc,--end-group");
    }
}

/// Links an empty program as ours will be linked. lld, which rustc prefers on x86-64, has options that GNU ld lacks.
#[cfg(unix)]
fn linker_accepts<'a>(arguments: impl Iterator<Item = &'a str>) -> Option<bool> {
    let folder = env::var_os("OUT_DIR")?;
    std::fs::write(Path::new(&folder).join("empty.rs"), "fn main() {}").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.current_dir(folder).args(["empty.rs", "--target", &env::var("TARGET").ok()?]);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Some(rustc.args(arguments.map(|argument| format!("-Clink-arg={argument}"))).output().ok()?.status.success())
}

/// rustc asks the linker for shared libraries, so it is given a folder to search first that has only their archives.
#[cfg(unix)]
fn folder_of_archives() -> Option<std::path::PathBuf> {
    let folder = Path::new(&env::var_os("OUT_DIR")?).join("archives");
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir(&folder).ok()?;
    for name in ["c", "dl", "gcc_s", "m", "pthread", "rt", "stdc++", "util", "z", "zstd"] {
        let question = format!("-print-file-name=lib{}.a", name.replace("gcc_s", "gcc_eh"));
        let answer = cc::Build::new().get_compiler().to_command().arg(question).output().ok()?.stdout;
        let archive = Path::new(str::from_utf8(&answer).ok()?.trim()).canonicalize().ok()?;
        std::os::unix::fs::symlink(archive, folder.join(format!("lib{name}.a"))).ok()?;
    }
    Some(folder)
}
