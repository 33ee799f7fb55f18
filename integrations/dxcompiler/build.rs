//! Gives the shared library the name that programs linked against Microsoft's look for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        // Hosts may load and unload the library for each compile, and LLVM's globals are not made for that.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libdxcompiler.so,-z,nodelete");
    }
}
