# shellcheck shell=bash disable=SC2154
# Builds for 64-bit Arm against Debian's LLVM for it, and runs the result under QEMU.

arm_root=$cache/debian-arm64

# These would replace the machine's own packages, so they are unpacked into a folder.
install_arm_packages() {
    [ ! -d "$arm_root" ] || return 0
    local work package
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/arm64.XXXXXX")
    mkdir -p "$work"/{lists/partial,root}
    touch "$work/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Dir::State::Lists="$work/lists" -o Dir::State::status="$work/status" -o Dir::Cache="$work")
    "${apt[@]}" update || echo "x: some package lists could not be refreshed" >&2
    (cd "$work" && "${apt[@]}" download llvm-22 llvm-22-dev libz3-4 zlib1g zlib1g-dev libzstd1 libzstd-dev \
        libc6 libgcc-s1 libstdc++6)
    for package in "$work"/*.deb; do
        dpkg-deb --extract "$package" "$work/root"
    done
    # The linker looks here first, and must find only archives for a program that is wholly static.
    rm "$work"/root/usr/lib/aarch64-linux-gnu/lib{z,zstd}.so
    # It only gives the tests their expected values, and this machine's is much faster.
    ln -sf "$(llvm-config-22 --bindir)/lli" "$work/root/usr/lib/llvm-22/bin/lli"
    mv "$work/root" "$arm_root"
    rm -rf "$work"
}

# Runs a command so that it and its children can start Arm programs. Where the system does not hand those to QEMU, a
# namespace of our own does, which needs Linux 6.7.
with_qemu() {
    export QEMU_LD_PREFIX=$arm_root
    if "$arm_root/usr/lib/llvm-22/bin/llvm-config" --version >/dev/null 2>&1; then
        "$@"
        return
    fi
    # The start of an ELF file, and at offset 18 the number of its processor.
    local magic='\x7fELF\x02\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xb7\x00'
    local mask='\xff\xff\xff\xff\xff\xff\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff'
    # shellcheck disable=SC2016
    unshare --map-root-user --mount bash -ec '
        mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
        printf %s "$0" >/proc/sys/fs/binfmt_misc/register
        exec "$@"' ":arm64:M::$magic:$mask:$(command -v qemu-aarch64):P" "$@"
}

cargo_for_arm64() {
    triple=aarch64-unknown-linux-gnu
    local libraries=$arm_root/usr/lib/aarch64-linux-gnu
    rust_flags=(-L "$libraries")
    install_packages g++-aarch64-linux-gnu qemu-user
    install_arm_packages
    set_for_target LINKER aarch64-linux-gnu-gcc
    install_rust_library
    set_for_target RUSTFLAGS "${rust_flags[*]}"
    set_for_target RUSTDOCFLAGS "${rust_flags[*]}"
    export CFLAGS_aarch64_unknown_linux_gnu=-B$libraries
    export LLVM_SYS_221_PREFIX=$arm_root/usr/lib/llvm-22
    # For the hosts that test the library.
    set_for_target RUNNER "env CXX=aarch64-linux-gnu-g++"
    # Newer processors sign their return addresses, which is slow to emulate.
    export QEMU_CPU=cortex-a72
    # The tests start thousands of compiles, and most of an emulated one goes into translating its code, of which an
    # optimised program has far less.
    with_qemu cargo "$1" --manifest-path "$root/Cargo.toml" --target "$triple" \
        --config profile.dev.opt-level=1 --config 'profile.dev.lto="off"' --config profile.dev.incremental=false \
        --config profile.dev.package.blake3.opt-level=3 "${@:2}"
}
