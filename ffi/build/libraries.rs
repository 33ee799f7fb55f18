//! Links LLVM's archives and what they need. On Windows and macOS, the result needs no library but the system's.

use super::llvm_config::homebrew_prefix;
use super::{LlvmConfig, Platform, target};

const COMPONENTS: [&str; 5] = ["scalaropts", "target", "instcombine", "irreader", "bitwriter"];
/// Only parts of LLVM that we do not link use these. LLVM's archive for Windows names an `xml2s.lib` that it lacks.
const UNUSED: [&str; 3] = ["xml2", "xml2s", "z3"];
const SUFFIXES: [&str; 6] = ["a", "dll", "dylib", "lib", "so", "tbd"];

pub fn link_llvm(llvm: &LlvmConfig, platform: Platform) {
    println!("cargo::rustc-link-search=native={}", llvm.library_folder().display());
    let archives = llvm.query(&[&["--link-static", "--libnames"][..], &COMPONENTS].concat());
    archives.split_whitespace().filter_map(library_name).for_each(link_archive);

    let needed = llvm.query(&["--link-static", "--system-libs"]);
    for name in needed.split_whitespace().filter_map(library_name).filter(|name| !UNUSED.contains(name)) {
        link_system_library(name, platform);
    }
    link_cpp_library(llvm, platform);
}

/// The `z` of `-lz`, `z.lib` or `/usr/lib/libz.so.1`. Other words are the linker's options, or pieces of a path.
fn library_name(word: &str) -> Option<&str> {
    let file = word.strip_prefix("-l").unwrap_or(word).rsplit(['/', '\\']).next()?;
    let mut parts = file.split('.');
    let stem = parts.next()?;
    let is_library = word.starts_with("-l") || !word.starts_with('-') && parts.any(|part| SUFFIXES.contains(&part));
    is_library.then(|| stem.strip_prefix("lib").unwrap_or(stem))
}

fn link_archive(name: &str) {
    println!("cargo::rustc-link-lib=static:-bundle={name}");
}

fn link_system_library(name: &str, platform: Platform) {
    match (platform, name) {
        (Platform::WindowsGnu, "z" | "zstd") => link_archive(name),
        // It follows the C++ library.
        (Platform::WindowsGnu, "pthread") => {}
        (Platform::MacOs, "zstd") if let Some(prefix) = homebrew_prefix(name) => {
            // Apple's linker prefers a shared library in the same folder, unless it is given the file's name.
            println!("cargo::rustc-link-search=native={}", prefix.join("lib").display());
            println!("cargo::rustc-link-lib=static:-bundle,+verbatim=libzstd.a");
        }
        _ => println!("cargo::rustc-link-lib={name}"),
    }
}

fn link_cpp_library(llvm: &LlvmConfig, platform: Platform) {
    let is_clangs = platform == Platform::MacOs
        || target("ABI") == "llvm"
        || target("OS").ends_with("bsd")
        || llvm.query(&["--cxxflags"]).contains("-stdlib=libc++");
    let name = if is_clangs { "c++" } else { "stdc++" };
    match platform {
        // Each object names the libraries that it needs.
        Platform::WindowsMsvc => {}
        Platform::WindowsGnu => [name, "pthread"].into_iter().for_each(link_archive),
        _ => println!("cargo::rustc-link-lib={name}"),
    }
}
