//! Finds the installation of LLVM that is made for the target.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Platform, target};

/// LLVM renumbers the enums of its C interface between versions, so another would link and then go wrong.
const MAJOR: &str = "22";
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";

/// The `llvm-config` program of the installation that we build against.
pub struct LlvmConfig(PathBuf);

impl LlvmConfig {
    pub fn find(platform: Platform) -> Result<Self, String> {
        println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
        let candidates = candidates(platform);
        let mut problem = format!("{} was not found", candidates[0].display());
        for candidate in candidates.into_iter().map(Self) {
            let Some(version) = output(&candidate.0, &["--version"]) else { continue };
            let host = candidate.query(&["--host-target"]);
            if version.split('.').next() != Some(MAJOR) {
                problem = format!("{} is version {version}", candidate.0.display());
            } else if !suits_target(&host, platform) {
                problem = format!("{} is for {host}", candidate.0.display());
            } else {
                return Ok(candidate);
            }
        }
        let triple = env::var("TARGET").unwrap_or_default();
        Err(format!("hlslc needs LLVM {MAJOR} for {triple}, but {problem}.\n{}", advice(platform)))
    }

    pub fn query(&self, arguments: &[&str]) -> String {
        output(&self.0, arguments).unwrap_or_else(|| panic!("`{} {}` failed", self.0.display(), arguments.join(" ")))
    }

    pub fn library_folder(&self) -> PathBuf {
        self.query(&["--libdir"]).into()
    }
}

fn output(program: impl AsRef<OsStr>, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Where Homebrew keeps a formula.
pub fn homebrew_prefix(formula: &str) -> Option<PathBuf> {
    output("brew", &["--prefix", formula]).map(PathBuf::from)
}

fn candidates(platform: Platform) -> Vec<PathBuf> {
    let in_prefix = |prefix: &Path| prefix.join("bin").join("llvm-config");
    if let Some(prefix) = env::var_os(PREFIX_VARIABLE) {
        return vec![in_prefix(prefix.as_ref())];
    }
    let mut candidates = vec![format!("llvm-config-{MAJOR}").into(), "llvm-config".into()];
    if platform == Platform::MacOs {
        // Homebrew keeps LLVM off the `PATH`.
        let prefixes = [&format!("llvm@{MAJOR}"), "llvm"].map(homebrew_prefix);
        candidates.extend(prefixes.iter().flatten().map(|prefix| in_prefix(prefix)));
    } else if let Some(folder) = env::var_os("LOCALAPPDATA") {
        // Where `tools/install-llvm.cmd` puts it.
        candidates.push(in_prefix(&Path::new(&folder).join("hlslc").join(format!("llvm-{MAJOR}"))));
    }
    candidates
}

/// Whether an LLVM that runs on `host` can be linked for the target. The two spell their triples differently.
fn suits_target(host: &str, platform: Platform) -> bool {
    let system = match platform {
        Platform::LinuxGnu => host.contains("linux"),
        Platform::MacOs => host.contains("apple"),
        Platform::WindowsGnu => host.ends_with("windows-gnu") || host.ends_with("mingw32"),
        Platform::WindowsMsvc => host.ends_with("windows-msvc"),
        Platform::OtherUnix => return true,
    };
    let processor = match target("ARCH").as_str() {
        "aarch64" => host.starts_with("aarch64") || host.starts_with("arm64"),
        "x86_64" => host.starts_with("x86_64"),
        _ => true,
    };
    system && processor
}

fn advice(platform: Platform) -> String {
    match platform {
        Platform::LinuxGnu | Platform::OtherUnix => format!(
            "Install it with `sudo apt-get install llvm-{MAJOR}-dev`, or with\n\
             `micromamba create -n llvm -c conda-forge llvmdev={MAJOR}` and set {PREFIX_VARIABLE} to that environment."
        ),
        Platform::MacOs => format!("Install it with `brew install llvm@{MAJOR}`."),
        Platform::WindowsGnu => {
            format!("Run `pacman -S $MINGW_PACKAGE_PREFIX-llvm` in MSYS2, or set {PREFIX_VARIABLE} to a MinGW build.")
        }
        Platform::WindowsMsvc => format!(
            "Run tools\\install-llvm.cmd, or unpack LLVM's clang+llvm-{MAJOR}.*-pc-windows-msvc.tar.xz and set \
             {PREFIX_VARIABLE} to that folder.\nLLVM's installer, which winget uses, lacks the libraries."
        ),
    }
}
