//! The parts of `build.rs`. It runs on the host, so it learns of the target from cargo's variables and never by `cfg`.

mod libraries;
mod linux;
mod llvm_config;
mod shim;
mod windows;

use std::env;

pub use libraries::link_llvm;
pub use linux::speed_up_start;
pub use llvm_config::LlvmConfig;
pub use shim::compile_shim;
pub use windows::{check_c_runtime, describe_program, enlarge_stack};

/// The systems and toolchains that are linked in different ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    LinuxGnu,
    MacOs,
    /// MinGW, with GCC or with Clang.
    WindowsGnu,
    WindowsMsvc,
    OtherUnix,
}

impl Platform {
    pub fn of_target() -> Self {
        match (target("OS").as_str(), target("ENV").as_str()) {
            ("linux", "gnu") => Self::LinuxGnu,
            ("macos", _) => Self::MacOs,
            ("windows", "msvc") => Self::WindowsMsvc,
            ("windows", _) => Self::WindowsGnu,
            _ => Self::OtherUnix,
        }
    }

    fn is_windows(self) -> bool {
        matches!(self, Self::WindowsGnu | Self::WindowsMsvc)
    }
}

/// What `cfg(target_…)` is in the code that is being built.
fn target(key: &str) -> String {
    env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default()
}
