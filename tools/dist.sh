# shellcheck shell=bash disable=SC2154 # The variables and helpers are those of ./x, which reads this file.
# Packs a release for this machine. The workflow for releases runs it too, with macOS's bash and with Git's for Windows.

# Prints the path of the archive. Its checksum lies beside it.
dist() {
    install_build_tools
    workspace build --locked --release --package hlslc --package hlslc-dxcompiler
    local version triple name stage
    version=$(workspace pkgid -p hlslc | sed 's/.*[#@]//')
    triple=$(rustc --print host-tuple)
    name=hlslc-$version-$triple
    stage=$target/dist/$name
    rm -rf "$stage"
    mkdir -p "$stage"/{bin,lib/cmake,share/completions,share/licenses}
    copy_binaries "$target/release" "$stage" "$triple"
    copy_the_rest "$stage"
    copy_licenses "$stage/share/licenses" "$triple"
    (cd "$target/dist" && pack "$name")
}

# `dxc` is the program under Microsoft's name. Some hosts load Microsoft's signing library, `dxil`, themselves, and our
# library has the same classes.
copy_binaries() {
    local built=$1 stage=$2 triple=$3 suffix=so strip=(strip)
    case $triple in
    *-windows-*)
        cp "$built"/{hlslc.exe,dxcompiler.dll} "$stage/bin/"
        if [[ $triple = *-msvc ]]; then
            cp "$built/dxcompiler.dll.lib" "$stage/lib/dxcompiler.lib"
        else
            cp "$built/libdxcompiler.dll.a" "$stage/lib/"
            strip "$stage"/bin/*
        fi
        # A link would take a privilege to unpack.
        cp "$stage/bin/hlslc.exe" "$stage/bin/dxc.exe"
        cp "$stage/bin/dxcompiler.dll" "$stage/bin/dxil.dll"
        return
        ;;
    *-apple-*) suffix=dylib strip=(strip -x) ;;
    esac
    cp "$built/hlslc" "$stage/bin/"
    cp "$built/libdxcompiler.$suffix" "$stage/lib/"
    "${strip[@]}" "$stage/bin/hlslc" "$stage/lib/libdxcompiler.$suffix"
    ln -s hlslc "$stage/bin/dxc"
    ln -s "libdxcompiler.$suffix" "$stage/lib/libdxil.$suffix"
}

copy_the_rest() {
    local stage=$1 shell
    cp -R "$root/integrations/dxcompiler/include" "$stage/"
    cp -R "$root/cmake" "$stage/lib/cmake/hlslc"
    cp -R "$root/integrations/bazel" "$stage/share/bazel"
    for shell in bash zsh fish powershell; do
        "$stage/bin/hlslc" completions "$shell" >"$stage/share/completions/hlslc.$shell"
    done
    cp -R "$root/README.md" "$root/CHANGELOG.md" "$root/CONTRIBUTING.md" "$root/docs" "$stage/"
}

# Ours, and those of everything that is linked in.
copy_licenses() {
    local folder=$1 triple=$2 llvm package
    cp "$root"/LICENSE-* "$folder/"
    case $triple in
    *-windows-*) llvm=${LLVM_SYS_221_PREFIX:-${LOCALAPPDATA:-}/hlslc/llvm-22}/LICENSE.TXT ;;
    *-apple-*)
        llvm=$(brew --prefix llvm@22)/LICENSE.TXT
        cp "$(brew --prefix zstd)/LICENSE" "$folder/zstd.txt"
        ;;
    *)
        llvm=/usr/share/doc/llvm-22-dev/copyright
        for package in libc6 libstdc++6 zlib1g libzstd1; do
            [ ! -e "/usr/share/doc/$package" ] || cp "/usr/share/doc/$package/copyright" "$folder/$package.txt"
        done
        ;;
    esac
    cp "${LLVM_LICENSE:-$llvm}" "$folder/LLVM.txt"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$folder/rust.html"
    copy_licenses_of_crates "$folder/crates" "$triple"
}

copy_licenses_of_crates() {
    local folder=$1 triple=$2 crate source file
    workspace tree --edges normal,no-proc-macro --prefix none --target "$triple" --package hlslc --package hlslc-dxcompiler |
        awk 'NF && $1 !~ /^hlslc/ { print $1 "-" substr($2, 2) }' | sort -u | while read -r crate; do
        for source in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate"; do break; done
        (cd "$source" && find . -maxdepth 2 -type f \
            \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'copyright*' -o -path ./Cargo.toml \)) |
            while read -r file; do
                mkdir -p "$folder/$crate/${file%/*}"
                cp "$source/$file" "$folder/$crate/$file"
            done
    done
}

pack() {
    local name=$1 archive sum=(sha256sum)
    if [[ $name = *-windows-* ]]; then
        archive=$name.zip
        # Git's tar cannot write this format.
        cmake -E tar cf "$archive" --format=zip "$name"
    else
        archive=$name.tar.gz
        tar -czf "$archive" "$name"
    fi
    has sha256sum || sum=(shasum -a 256)
    "${sum[@]}" "$archive" >"$archive.sha256"
    echo "$PWD/$archive"
}
