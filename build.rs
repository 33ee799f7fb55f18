//! Finds LLVM 22, builds the C++ shim and links both statically.

#[path = "ffi/build/mod.rs"]
mod build;

use std::process::ExitCode;

use build::{LlvmConfig, Platform};

fn main() -> ExitCode {
    let Err(problem) = run() else { return ExitCode::SUCCESS };
    eprintln!("{problem}");
    ExitCode::FAILURE
}

fn run() -> Result<(), String> {
    let platform = Platform::of_target();
    let llvm = LlvmConfig::find(platform)?;
    build::check_c_runtime(&llvm, platform)?;
    build::compile_shim(&llvm, platform);
    build::link_llvm(&llvm, platform);
    match platform {
        Platform::LinuxGnu => build::speed_up_start(&llvm),
        Platform::WindowsMsvc | Platform::WindowsGnu => {
            build::enlarge_stack(platform);
            build::describe_program()?;
        }
        Platform::MacOs | Platform::OtherUnix => {}
    }
    // For the tests, which execute IR and read the headers.
    println!("cargo::rustc-env=HLSLC_LLVM_BIN={}", llvm.query(&["--bindir"]));
    Ok(())
}
