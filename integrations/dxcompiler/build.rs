//! Gives the shared library the name that programs linked against Microsoft's look for, and on Windows its version.

use winresource::{VersionInfo, WindowsResource};

/// `VFT_DLL`
const LIBRARY_FILE_TYPE: u64 = 2;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // Hosts may load and unload the library for each compile, and LLVM's globals are not made for that.
        Ok("linux") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libdxcompiler.so,-z,nodelete"),
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libdxcompiler.dylib"),
        Ok("windows") => WindowsResource::new()
            .set("ProductName", "hlslc")
            .set("FileDescription", "hlslc as the dxcompiler library")
            .set("OriginalFilename", "dxcompiler.dll")
            .set_version_info(VersionInfo::FILETYPE, LIBRARY_FILE_TYPE)
            .compile()?,
        _ => {}
    }
    Ok(())
}
