//! What only Windows needs: one C runtime for all objects, and the program's resources.

use std::fs;

use super::{LlvmConfig, Platform, target};

/// Lets the working folder be a long path too; Rust's library takes care of all others.
const MANIFEST: &str = r#"<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
<application xmlns="urn:schemas-microsoft-com:asm.v3"><windowsSettings>
<longPathAware xmlns="http://schemas.microsoft.com/SMI/2016/WindowsSettings">true</longPathAware>
</windowsSettings></application>
</assembly>"#;

/// Microsoft's linker refuses to mix the static and the shared C runtime, in hundreds of lines that name no cure.
pub fn check_c_runtime(llvm: &LlvmConfig, platform: Platform) -> Result<(), String> {
    if platform != Platform::WindowsMsvc {
        return Ok(());
    }
    // `llvm-config` does not tell, but each object does, and this is the smallest library.
    let library = fs::read(llvm.library_folder().join("LLVMDemangle.lib")).unwrap_or_default();
    let is_static = target("FEATURE").split(',').any(|feature| feature == "crt-static");
    let (other, kind, sign) = if is_static { ("MD_Dynamic", "shared", '-') } else { ("MT_Static", "static", '+') };
    if String::from_utf8_lossy(&library).contains(&format!("RuntimeLibrary={other}")) {
        return Err(format!(
            "This LLVM uses the {kind} C runtime, and so must hlslc: set RUSTFLAGS to -Ctarget-feature={sign}crt-static."
        ));
    }
    Ok(())
}

/// Gives the main thread as much stack as it has on Linux. Microsoft's linker would give it 1 MiB.
pub fn enlarge_stack(platform: Platform) {
    let option = if platform == Platform::WindowsMsvc { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg-bins={option}{}", 8 << 20);
}

/// Adds the version that Explorer and installers show, and the manifest.
pub fn describe_program() -> Result<(), String> {
    let mut resource = winresource::WindowsResource::new();
    resource.set("FileDescription", "hlslc, an HLSL compiler").set("OriginalFilename", "hlslc.exe");
    resource.set_manifest(MANIFEST).compile_for("hlslc").map_err(|error| format!("cannot compile resources: {error}"))
}
