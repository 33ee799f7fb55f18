//! Compiles the C++ shim as LLVM itself was compiled.

use std::fs;

use super::{LlvmConfig, Platform};

const FOLDER: &str = "ffi/shim";

pub fn compile_shim(llvm: &LlvmConfig, platform: Platform) {
    println!("cargo::rerun-if-changed={FOLDER}");
    let entries = fs::read_dir(FOLDER).expect("the package has the shim");
    let mut sources: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();

    let mut build = cc::Build::new();
    // The linker may pick the shim's copy of any inline function for all of LLVM, so it is optimised in every profile.
    build.cpp(true).opt_level(2).debug(false).warnings(false).define("NDEBUG", None);
    // It must follow LLVM's libraries.
    build.cpp_link_stdlib(None);
    build.include(llvm.query(&["--includedir"]));
    // The folder that follows `-I` may hold spaces.
    let flags = llvm.query(&["--cxxflags"]).replace(&llvm.query(&["--includedir"]), "");
    for flag in flags.split_whitespace().filter(|flag| flag.starts_with(['-', '/']) && !flag.starts_with("-I")) {
        build.flag(flag);
    }
    if platform.is_windows() {
        // Otherwise LLVM's headers may declare its functions as imported from a DLL.
        build.define("LLVM_BUILD_STATIC", None);
    }
    if platform == Platform::WindowsMsvc {
        // LLVM's headers want standard C++, and `llvm-config` does not ask MSVC for that.
        build.flag("-permissive-").flag("-Zc:__cplusplus").flag("-Zc:preprocessor").flag("-utf-8");
    }
    build.files(sources).compile("hlslc_shim");
}
