#!/usr/bin/env bash
# Builds, runs, tests and packs hlslc. On Debian and Ubuntu it first installs what is missing.
set -euo pipefail

usage() {
    cat <<'TEXT'
usage: ./x COMMAND [ARGUMENTS]

  run ARGUMENTS    build the compiler and run it, with dxc's arguments
  test [FILTER]    run the tests; with DXC_BIN set, also Microsoft's validator
  acceptance       run the tests that take minutes: Bazel, and each way of installing
  lint             check formatting, clippy (for Windows too), the API documentation and the licences of crates
  bench ARGUMENTS  time hlslc beside dxc (./x bench --help)
  compare ARGS     execute our output and dxc's, and compare (./x compare --help)
  fuzz [TARGET]    check generated programs, or fuzz one parser (docs/trust.md)
  cross PLATFORM   run the tests for windows under Wine, or for arm64 under QEMU
  dist             pack an archive into target/dist
TEXT
}

root=$(cd "$(dirname "$0")" && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
# Tools that take minutes to set up are shared by all checkouts.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hlslc
mesa_version=26.2.3
cargo_deny_version=0.19.0
ruff_version=0.14.0

has() { command -v "$1" >/dev/null; }

# Installs those of the named Debian packages that are absent.
install_packages() {
    has apt-get || { echo "x: no apt-get here; assuming the equivalents of: $*" >&2; return; }
    local package missing=() sudo=()
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "x: installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq >&2 || echo "x: some package lists could not be refreshed" >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

install_build_tools() {
    [ -n "${LLVM_SYS_221_PREFIX:-}" ] || install_packages g++ llvm-22-dev zlib1g-dev libzstd-dev
}

# Runs a cargo command on this workspace without leaving the caller's folder.
workspace() { cargo "$1" --manifest-path "$root/Cargo.toml" "${@:2}"; }

build_compiler() {
    install_build_tools
    workspace build --release --bin hlslc
}

# Execution tests run on lavapipe. Debian 12's lacks mesh shaders and ray tracing, so conda-forge's
# is preferred; without it those tests are reported as ignored.
install_vulkan() {
    local mesa=$cache/mesa-$mesa_version
    if [ ! -e "$mesa/lib/libvulkan_lvp.so" ] && has micromamba; then
        micromamba create --quiet --yes --prefix "$mesa" --override-channels --channel conda-forge \
            "mesa-lavapipe=$mesa_version" libvulkan-loader >&2
    fi
    if [ -e "$mesa/lib/libvulkan_lvp.so" ]; then
        export VK_DRIVER_FILES=$mesa/share/vulkan/icd.d HLSLC_VULKAN_LOADER=$mesa/lib/libvulkan.so.1
    else
        install_packages libvulkan1 mesa-vulkan-drivers
    fi
}

install_runner_tools() { install_packages g++ cmake make libclang1-22 libclang-common-22-dev; }

build_runner() {
    [ -z "${HLSLC_RUNNER:-}" ] || return 0
    install_vulkan
    (cd "$root/tools/runner" && cargo build --release --target-dir "$cache/runner")
    export HLSLC_RUNNER=$cache/runner/release/hlslc-runner
}

install_test_tools() {
    install_runner_tools
    install_packages git ninja-build llvm-22 clang-22 g++-mingw-w64-x86-64-posix
    build_runner
}

# Building cargo-deny takes minutes, so conda-forge's is preferred.
install_cargo_deny() {
    local deny=$cache/cargo-deny-$cargo_deny_version
    export PATH=$deny/bin:$PATH
    if ! has cargo-deny && has micromamba; then
        micromamba create --quiet --yes --prefix "$deny" --override-channels --channel conda-forge \
            "cargo-deny=$cargo_deny_version" >&2 || true
    fi
    has cargo-deny || cargo install --locked --root "$deny" "cargo-deny@$cargo_deny_version"
}

lint_workflows() {
    export PATH=$PATH:$cache/actionlint/bin
    if ! has actionlint && has micromamba; then
        micromamba create --quiet --yes --prefix "$cache/actionlint" --override-channels --channel conda-forge \
            actionlint=1.7 >&2
    fi
    has actionlint || { echo "x: no actionlint here; the workflows are not checked" >&2; return; }
    actionlint "$root"/.github/workflows/*.yml "$root/examples/github-workflow.yml"
}

lint_python() {
    local ruff=$cache/ruff-$ruff_version
    if [ ! -e "$ruff/bin/ruff" ]; then
        install_packages python3-venv
        python3 -m venv "$ruff"
        "$ruff/bin/pip" install --quiet "ruff==$ruff_version" >&2
    fi
    "$ruff/bin/ruff" check --no-cache "$root/tests"
    "$ruff/bin/ruff" format --no-cache --check --line-length 120 "$root/tests"
}

install_bazel() {
    local bazel=$cache/bazel-9
    if [ ! -e "$bazel/bin/bazel" ] && has micromamba; then
        micromamba create --quiet --yes --prefix "$bazel" --override-channels --channel conda-forge bazel=9 >&2
    fi
    [ ! -e "$bazel/bin/bazel" ] || export PATH=$PATH:$bazel/bin JAVA_HOME=$bazel/lib/jvm
}

# The server for remote execution. This version keeps its state in SQLite, where the newest need PostgreSQL.
install_buildgrid() {
    local buildgrid=$cache/buildgrid-0.2.10
    if [ ! -e "$buildgrid/bin/bgd" ]; then
        install_packages python3-venv
        python3 -m venv "$buildgrid"
        "$buildgrid/bin/pip" install --quiet buildgrid==0.2.10 >&2
    fi
    export BUILDGRID_BIN=$buildgrid/bin
}

# Runs one target of tools/fuzz for 15 minutes; later arguments are libFuzzer's. The parsers hold no unsafe code, so
# they need no sanitizer and no nightly toolchain.
fuzz_parser() {
    has cargo-fuzz || cargo install --locked cargo-fuzz
    cargo run --manifest-path "$root/tools/fuzz/Cargo.toml" --example seed -- "$1" "$HLSLC"
    cargo fuzz run --fuzz-dir "$root/tools/fuzz" --sanitizer none --codegen-units 16 --debug-assertions --release "$1" -- \
        -max_total_time=900 -timeout=20 -max_len=16384 "${@:2}"
}

fuzz() {
    [ -n "${HLSLC:-}" ] || build_compiler
    export HLSLC=${HLSLC:-$target/release/hlslc}
    case ${1:-programs} in
    programs) workspace run --release -p hlslc-generator -- "${@:2}" ;;
    -*) workspace run --release -p hlslc-generator -- "$@" ;;
    *) fuzz_parser "$@" ;;
    esac
}

command=${1:-}
[ $# -eq 0 ] || shift
case $command in
run)
    build_compiler
    exec "$target/release/hlslc" "$@"
    ;;
test)
    install_build_tools
    install_test_tools
    # Tests that need the tools above are marked as ignored, so that plain `cargo test` works without them.
    # Elsewhere than on Linux the mark also stands on tests that cannot run at all.
    [[ " $* " == *" -- "* ]] || set -- "$@" --
    [ "$(uname)" != Linux ] || set -- "$@" --include-ignored
    workspace test --workspace --no-fail-fast "$@"
    ;;
lint)
    install_build_tools
    install_runner_tools
    workspace fmt --all --check
    cargo fmt --manifest-path "$root/tools/runner/Cargo.toml" --check
    workspace clippy --workspace --all-targets --test acceptance -- -D warnings
    (cd "$root/tools/runner" && cargo clippy --release --target-dir "$cache/runner" -- -D warnings)
    cargo fmt --manifest-path "$root/tools/fuzz/Cargo.toml" --check
    cargo clippy --manifest-path "$root/tools/fuzz/Cargo.toml" --all-targets --target-dir "$target" -- -D warnings
    RUSTDOCFLAGS='-D warnings' workspace doc --workspace --no-deps
    source "$root/tools/cross/cross.sh"
    (lint_windows)
    lint_workflows
    lint_python
    install_cargo_deny
    cargo-deny --manifest-path "$root/Cargo.toml" --workspace check --hide-inclusion-graph licenses
    ;;
bench | compare)
    build_compiler
    HLSLC=${HLSLC:-$target/release/hlslc} workspace run --release -p "hlslc-$command" -- "$@"
    ;;
acceptance)
    install_build_tools
    install_packages cmake make git nginx-light
    install_bazel
    install_buildgrid
    PATH=$PATH:/usr/sbin workspace test --test acceptance -- --test-threads 1 "$@"
    ;;
fuzz) fuzz "$@" ;;
cross)
    source "$root/tools/cross/cross.sh"
    cross "$@"
    ;;
dist)
    source "$root/tools/dist.sh"
    dist
    ;;
help | -h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
