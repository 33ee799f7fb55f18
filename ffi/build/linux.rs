//! Links the program so that it starts quickly on Linux.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::LlvmConfig;

const LINK_ORDER: &str = "ffi/link_order.txt";

/// Loading libraries and relocating take as long as a small compile. So the program gets a fixed address, and is wholly
/// static if the system has the archives for that. Tests and libraries are linked as usual.
pub fn speed_up_start(llvm: &LlvmConfig) {
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // A compile runs a quarter of the code. Gathered in one place, only that much is paged in.
    println!("cargo::rerun-if-changed={LINK_ORDER}");
    let list = Path::new(env!("CARGO_MANIFEST_DIR")).join(LINK_ORDER);
    link_if_accepted(&[format!("--symbol-ordering-file={}", list.display()), "--no-warn-symbol-ordering".to_owned()]);
    if let Some(script) = write_script(&list) {
        link_if_accepted(&[format!("--script={}", script.display())]);
    }
    // An LLVM that brings its own C++ library, as conda-forge's does, may need a newer one than the system's archive.
    let has_own_runtime = llvm.library_folder().join("libstdc++.so").exists();
    if let Some(folder) = folder_of_archives().filter(|_| !has_own_runtime) {
        println!("cargo::rustc-link-arg-bins=-static");
        println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
        println!("cargo::rustc-link-arg-bins=-Wl,--start-group,-lgcc_eh,-lgcc,-lc,--end-group");
    }
}

/// A script that adds to the linker's own. The names of Rust's functions end in a hash, so only patterns can order them.
fn write_script(list: &Path) -> Option<PathBuf> {
    // This constructor only fills 140 KB of tables about the vector libraries of CPUs.
    let mut sections = "/DISCARD/ : { *libLLVMAnalysis.a:TargetLibraryInfo.cpp.o(.init_array) }\n".to_owned();
    // Matching takes seconds, and an unoptimised build has other functions.
    if env::var("PROFILE").ok()? == "release" {
        let group = |names: &str| {
            let patterns = names.lines().filter(|name| name.ends_with('*'));
            let sections: String = patterns.map(|name| format!(".text.{name} .text.unlikely.{name}\n")).collect();
            if sections.is_empty() { sections } else { format!("*({sections})\n") }
        };
        let groups: String = fs::read_to_string(list).ok()?.replace('\r', "").split("\n\n").map(group).collect();
        sections += &format!(".text.common : {{\n{groups}}}\n");
    }
    let script = Path::new(&env::var_os("OUT_DIR")?).join("start.ld");
    fs::write(&script, format!("SECTIONS {{\n{sections}}} INSERT BEFORE .text;\n")).ok()?;
    Some(script)
}

fn link_if_accepted(options: &[String]) {
    let arguments = options.iter().flat_map(|option| ["-Xlinker", option]);
    if linker_accepts(arguments.clone()) == Some(true) {
        arguments.for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
}

/// Links an empty program as ours will be linked. lld, which rustc prefers on x86-64, has options that GNU ld lacks.
fn linker_accepts<'a>(arguments: impl Iterator<Item = &'a str>) -> Option<bool> {
    let folder = env::var_os("OUT_DIR")?;
    fs::write(Path::new(&folder).join("empty.rs"), "fn main() {}").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.current_dir(folder).args(["empty.rs", "--target", &env::var("TARGET").ok()?]);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Some(rustc.args(arguments.map(|argument| format!("-Clink-arg={argument}"))).output().ok()?.status.success())
}

/// rustc asks the linker for shared libraries, so it is given a folder to search first that has only their archives.
fn folder_of_archives() -> Option<PathBuf> {
    let folder = Path::new(&env::var_os("OUT_DIR")?).join("archives");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).ok()?;
    for name in ["c", "dl", "gcc_s", "m", "pthread", "rt", "stdc++", "util", "z", "zstd"] {
        let question = format!("-print-file-name=lib{}.a", name.replace("gcc_s", "gcc_eh"));
        let answer = cc::Build::new().get_compiler().to_command().arg(question).output().ok()?.stdout;
        let archive = Path::new(str::from_utf8(&answer).ok()?.trim()).canonicalize().ok()?;
        fs::copy(archive, folder.join(format!("lib{name}.a"))).ok()?;
    }
    Some(folder)
}
