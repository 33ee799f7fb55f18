# shellcheck shell=bash disable=SC2154 # The variables and helpers are those of ./x, which reads this file.
# Builds for other platforms on x86-64 Debian, and runs the result under Wine or QEMU (docs/platforms.md).

cross_tools=$root/tools/cross
# shellcheck source=tools/cross/rust-library.sh
source "$cross_tools/rust-library.sh"
# shellcheck source=tools/cross/windows.sh
source "$cross_tools/windows.sh"
# shellcheck source=tools/cross/arm64.sh
source "$cross_tools/arm64.sh"

# What users run. The other packages are tools for this machine.
cross_packages=(--package hlslc --package hlslc-dxcompiler --package hlslc-hlsl --package hlslc-dxil)

# Sets one of cargo's variables for the triple in $triple, so that build scripts are still made for this machine.
set_for_target() {
    local name=CARGO_TARGET_${triple//-/_}_$1
    export "${name^^}=$2"
}

# cross PLATFORM [CARGO_COMMAND] [ARGUMENTS]
cross() {
    local platform=${1:-} command=test
    case $platform in
    windows | arm64) shift ;;
    *) usage >&2 && exit 2 ;;
    esac
    case ${1:-} in
    build | test) command=$1 && shift ;;
    esac
    install_build_tools
    local arguments=("${cross_packages[@]}")
    if [ "$command" = test ]; then
        install_test_tools
        arguments+=(--no-fail-fast)
    fi
    arguments+=("$@")
    # Under QEMU, a test can use this machine's tools, such as CMake. Under Wine it cannot.
    if [ "$command $platform" = "test arm64" ]; then
        [[ " $* " == *" -- "* ]] || arguments+=(--)
        arguments+=(--include-ignored)
    fi
    # Microsoft's programs for this machine cannot judge there.
    unset DXC_BIN
    "cargo_for_$platform" "$command" "${arguments[@]}"
}
