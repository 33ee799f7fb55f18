//! Each way of installing gives a program that compiles a shader from an empty folder.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use crate::project::{CHECKOUT, PIXEL_SHADER, Project, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// All routes share one target folder, so that the dependencies are compiled once.
fn builder(project: &Project, program: impl AsRef<OsStr>, words: &str) -> Command {
    let mut command = project.command(program, words);
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("install"));
    command
}

#[track_caller]
fn assert_compiles(program: &Path) {
    let empty = Project::new(&[("a.hlsl", &format!("#include <type_traits>\n{PIXEL_SHADER}"))]);
    run(empty.command(program, "-T ps_6_0 a.hlsl -Fo a.dxil").env_clear()).succeeds();
    assert_eq!(empty.read("a.dxil"), empty.compile("-T ps_6_0 a.hlsl"));
}

/// Ubuntu 22.04 and RHEL 9 have these versions of the C and C++ libraries, or newer ones.
fn assert_runs_on_old_systems(project: &Project, file: &str) {
    let newest = [("GLIBC_", "2.34"), ("GLIBCXX_", "3.4.29"), ("CXXABI_", "1.3.13")];
    let numbers = |version: &str| version.split('.').map(|part| part.parse().unwrap_or(u32::MAX)).collect::<Vec<_>>();
    let headers = run(project.command("objdump", "--private-headers").arg(file)).succeeds().stdout;
    for word in headers.split_whitespace() {
        for (prefix, limit) in newest {
            let is_newer = word.strip_prefix(prefix).is_some_and(|version| numbers(version) > numbers(limit));
            assert!(!is_newer, "{file} needs {word}");
        }
    }
}

/// Builds a program against the header and the library of the archive in `installed`, and runs it.
fn assert_serves_a_host(project: &Project) {
    let mut configure = project.command("cmake", &format!("-B host -DWANTED={VERSION} -S"));
    configure.arg(Path::new(CHECKOUT).join("tests/acceptance/host"));
    run(configure.env_remove("HLSLC").env("CMAKE_PREFIX_PATH", project.path("installed"))).succeeds();
    run(&mut project.command("cmake", "--build host")).succeeds();
    run(project.command(project.path("host/host"), "installed/lib/libdxil.so").env_clear()).succeeds();
}

#[test]
fn from_git() {
    let project = Project::new(&[]);
    run(project.command("git", "clone --quiet").args([CHECKOUT, "clone"])).succeeds();
    let url = format!("file://{}", project.path("clone").display());
    run(builder(&project, env!("CARGO"), "install --locked --root installed hlslc --git").arg(url)).succeeds();
    std::fs::remove_dir_all(project.path("clone")).unwrap();
    assert_compiles(&project.path("installed/bin/hlslc"));
}

#[test]
fn from_the_packages() {
    let project = Project::new(&[]);
    let mut package = project.command(env!("CARGO"), "package --workspace --no-verify --allow-dirty --target-dir");
    run(package.arg(project.path("target")).current_dir(CHECKOUT)).succeeds();
    let mut install = builder(&project, env!("CARGO"), &format!("install --root installed --path hlslc-{VERSION}"));
    for name in ["hlslc", "hlslc-hlsl", "hlslc-dxil"] {
        run(&mut project.command("tar", &format!("-xf target/package/{name}-{VERSION}.crate"))).succeeds();
    }
    // A registry would supply these two.
    for name in ["hlslc-hlsl", "hlslc-dxil"] {
        install.arg(format!("--config=patch.crates-io.{name}.path='{name}-{VERSION}'"));
    }
    run(&mut install).succeeds();
    assert_compiles(&project.path("installed/bin/hlslc"));
}

#[test]
fn from_the_archive() {
    let project = Project::copy_of(&["examples/cmake-app"]);
    let archive = run(&mut builder(&project, Path::new(CHECKOUT).join("x"), "dist")).succeeds().stdout;
    run(project.command("tar", "--strip-components=1 --one-top-level=installed -xf").arg(archive.trim())).succeeds();
    assert_compiles(&project.path("installed/bin/hlslc"));
    assert_compiles(&project.path("installed/bin/dxc"));
    assert!(project.text("installed/share/completions/hlslc.bash").contains("complete "));
    assert!(project.text("installed/share/licenses/LLVM.txt").contains("LLVM Exceptions"));
    assert!(project.tree("installed/share/licenses").keys().any(|name| name.starts_with("crates/clap-")));
    for file in ["installed/bin/hlslc", "installed/lib/libdxcompiler.so"] {
        assert!(project.read(file).starts_with(b"\x7FELF"));
        let libraries = run(&mut project.command("ldd", file)).stdout;
        assert!(!libraries.contains("LLVM") && !libraries.contains("not found"), "{libraries}");
        assert_runs_on_old_systems(&project, file);
    }
    assert_serves_a_host(&project);

    let mut configure = project.command("cmake", "-S examples/cmake-app -B build");
    run(configure.env_remove("HLSLC").env("CMAKE_PREFIX_PATH", project.path("installed"))).succeeds();
    assert!(project.text("build/CMakeCache.txt").contains("installed/bin/hlslc"));
    run(&mut project.command("cmake", "--build build")).succeeds();
}
