# shellcheck shell=bash disable=SC2154
# Provides Rust's standard library for the triple in $triple.

# Adds to the array rust_flags what rustc needs to find it.
install_rust_library() {
    [ ! -d "$(rustc --print target-libdir --target "$triple")" ] || return 0
    if ! has micromamba; then
        rustup target add "$triple"
        return
    fi
    # A machine with conda-forge may not reach rustup's server, and conda-forge has only the source for these targets.
    local version sysroot
    version=$(rustc --version | cut -d' ' -f2)
    sysroot=$cache/rust-$version
    [ -d "$sysroot/lib/rustlib/$triple" ] || build_rust_library "$version" "$sysroot"
    rust_flags+=(--sysroot "$sysroot")
}

build_rust_library() {
    local version=$1 sysroot=$2 work object
    local library=$sysroot/lib/rustlib/src/rust/library
    [ -d "$library" ] || micromamba create --quiet --yes --prefix "$sysroot" --override-channels --channel conda-forge \
        --no-deps "rust-src=$version" >&2
    work=$(mktemp -d "$sysroot/build.XXXXXX")
    echo "x: building Rust's library for $triple" >&2
    RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zforce-unstable-if-unmarked --cap-lints=allow' CARGO_PROFILE_RELEASE_OPT_LEVEL=1 \
        cargo build --quiet --release --manifest-path "$library/sysroot/Cargo.toml" --features backtrace \
        --target "$triple" --target-dir "$work/target"
    mkdir -p "$work/$triple/lib"
    cp "$work/target/$triple"/release/deps/*.{rlib,rmeta} "$work/$triple/lib/"
    if [[ $triple = *-windows-gnu ]]; then
        for object in rsbegin rsend; do
            RUSTC_BOOTSTRAP=1 rustc --target "$triple" --emit obj --cap-lints=allow \
                -o "$work/$triple/lib/$object.o" "$library/rtstartup/$object.rs"
        done
    fi
    # Only a whole library gets the name.
    mv "$work/$triple" "$sysroot/lib/rustlib/"
    rm -rf "$work"
}
