# shellcheck shell=bash disable=SC2154
# Builds for Windows with MinGW, and runs the result under Wine.
#
# Debian has no LLVM for Windows. So a Winelib DLL, the bridge, holds this machine's LLVM and the parts of the shim that
# call it. All Rust code, and the shim's process.cpp, run as Windows code. It is a test rig, and makes no release.

mingw=x86_64-w64-mingw32
rig=$target/cross/windows

# Enough to compile, though not to link.
prepare_windows_compiler() {
    triple=x86_64-pc-windows-gnu
    rust_flags=(--cfg wine)
    install_packages g++-mingw-w64-x86-64-posix
    install_rust_library
    # Cargo builds anew whenever anything in the folder llvm is touched.
    mkdir -p "$rig"/{bin,llvm/bin,llvm/lib}
    cmp -s "$cross_tools/llvm-config" "$rig/llvm/bin/llvm-config" || cp "$cross_tools/llvm-config" "$rig/llvm/bin/"
    cp "$cross_tools/bridged-gcc" "$rig/bin/"
    set_for_target LINKER "$rig/bin/bridged-gcc"
    set_for_target RUSTFLAGS "${rust_flags[*]}"
    set_for_target RUSTDOCFLAGS "${rust_flags[*]}"
    export CC_x86_64_pc_windows_gnu=$mingw-gcc-posix CXX_x86_64_pc_windows_gnu=$mingw-g++-posix
}

# write_script FILE COMMAND...: makes a script that runs the command with its own arguments added.
write_script() {
    printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" >"$1"
    chmod +x "$1"
}

# The functions that the Windows side calls, one a line: the symbol, and the name in C++.
bridged_functions() {
    local symbol
    {
        grep -rhoE '\bLLVM[A-Z]\w+' "$root/ffi" --include '*.rs' | sort -u |
            grep -Fxf <(nm -Dj --defined-only --without-symbol-versions "$(llvm-config-22 --link-shared --libfiles)")
        nm -gj --defined-only "$rig"/shim/*.o | grep '^hlslc_'
        "$mingw-nm" -uj "$rig/process.obj" | grep -E '^(LLVM|_ZN4llvm)'
    } | sort -u | while read -r symbol; do
        echo "$symbol $(c++filt --no-params "$symbol")"
    done
}

compile_shim_for_bridge() {
    local source
    rm -rf "$rig/shim"
    mkdir "$rig/shim"
    for source in "$root"/ffi/shim/*.cpp; do
        if [ "${source##*/}" = process.cpp ]; then
            "$mingw-g++-posix" "$@" -c "$source" -o "$rig/process.obj"
        else
            g++ "$@" -c "$source" -o "$rig/shim/${source##*/}.o"
        fi
    done
}

build_bridge() {
    local flags header headers shim_sum
    read -ra flags <<<"$(llvm-config-22 --cxxflags) -O1 -fPIC -DNDEBUG -w"
    shim_sum=$({ llvm-config-22 --version && cat "$root"/ffi/shim/*; } | cksum)
    if [ "$shim_sum" != "$(cat "$rig/shim/sum" 2>/dev/null)" ]; then
        echo "x: building the bridge" >&2
        compile_shim_for_bridge "${flags[@]}"
        echo "$shim_sum" >"$rig/shim/sum"
    fi
    bridged_functions >"$rig/functions"
    headers=$(llvm-config-22 --includedir)
    {
        echo "// $shim_sum $(cksum <"$cross_tools/bridge.h")"
        for header in "$cross_tools/bridge.h" "$root"/ffi/shim/*.h "$headers"/llvm-c/*.h; do
            echo "#include \"$header\""
        done
        grep '^#include <llvm/' "$root/ffi/shim/process.cpp"
        awk '{ print "BRIDGE(" $1 ", " $2 ")" }' "$rig/functions"
    } >"$rig/thunks.cpp"
    ! cmp -s "$rig/thunks.cpp" "$rig/thunks.built" || return 0

    g++ "${flags[@]}" -fvisibility-inlines-hidden -c "$rig/thunks.cpp" -o "$rig/thunks.o"
    awk '{ print "@ cdecl " $1 "() bridge_" $1 }' "$rig/functions" >"$rig/llvm-bridge.spec"
    wineg++ -m64 -shared -o "$rig/llvm-bridge.dll.so" "$rig/llvm-bridge.spec" "$rig/thunks.o" "$rig"/shim/*.o -lLLVM-22
    { echo EXPORTS && cut -d' ' -f1 "$rig/functions"; } >"$rig/llvm-bridge.def"
    "$mingw-dlltool" --input-def "$rig/llvm-bridge.def" --dllname llvm-bridge.dll \
        --temp-prefix "$rig/import" --output-lib "$rig/llvm/lib/libllvm-bridge.a"
    cp "$rig/thunks.cpp" "$rig/thunks.built"
}

# Makes a Windows installation of our own, with the bridge on its PATH.
prepare_wine() {
    export WINEPREFIX=$cache/wine WINEPATH=Z:$rig/bin WINEDEBUG=${WINEDEBUG:--all} WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    # Wine takes the encoding of file names from the locale.
    export LC_ALL=C.UTF-8
    local system=$WINEPREFIX/drive_c/windows/system32
    if [ ! -e "$WINEPREFIX/ready" ]; then
        wine wineboot --init
        # With the debugger a crash waits for a click, and with none it exits with 0. This one only reports it.
        wine reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f >/dev/null
        [ -e "$system/bcryptprimitives.dll" ] ||
            "$mingw-gcc-posix" -shared "$cross_tools/random.c" -o "$system/bcryptprimitives.dll"
        wineserver --wait
        touch "$WINEPREFIX/ready"
    fi
    ln -sf "$rig/llvm-bridge.dll.so" "$rig/bin/llvm-bridge.dll"
}

# expose NAME COMMAND...: lets Windows programs run a command of this machine as bin/NAME.exe.
expose() {
    if [ ! "$rig/unix.exe" -nt "$cross_tools/unix.rs" ]; then
        rustc --edition 2024 --target "$triple" "${rust_flags[@]}" -Clinker="$mingw-gcc-posix" -Cstrip=symbols \
            "$cross_tools/unix.rs" -o "$rig/unix.exe"
    fi
    cp "$rig/unix.exe" "$rig/bin/$1.exe"
    write_script "$rig/bin/$1.unix" "${@:2}"
}

cargo_for_windows() {
    prepare_windows_compiler
    install_packages wine wine64 wine64-tools libwine-dev
    build_bridge
    prepare_wine
    if [ "$1" = test ]; then
        expose lli "$(llvm-config-22 --bindir)/lli"
        expose c++ "$mingw-g++-posix"
        # Wine does not pass on the variables that a test sets for it.
        expose runner env LP_NATIVE_VECTOR_WIDTH=256 LP_NUM_THREADS=1 "$HLSLC_RUNNER"
        # A heap at a random address now and then lies where Wine must map a page, and the process fails to start.
        local wine=wine
        ! setarch --addr-no-randomize true 2>/dev/null || wine='setarch --addr-no-randomize wine'
        set_for_target RUNNER "env CXX=Z:$rig/bin/c++.exe HLSLC_RUNNER=Z:$rig/bin/runner.exe $wine"
    fi
    LLVM_SYS_221_PREFIX=$rig/llvm workspace "$1" --target "$triple" "${@:2}"
}

lint_windows() {
    prepare_windows_compiler
    LLVM_SYS_221_PREFIX=$rig/llvm workspace clippy --target "$triple" --workspace --all-targets -- -D warnings
}
