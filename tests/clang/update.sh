#!/bin/sh
# Makes the .ll files here from the HLSL beside them, with Clang 22. The sources need no hlsl.h.
set -e
cd "$(dirname "$0")"
for source in *.hlsl; do
    options=$(sed -n 's|^// Clang takes ||p' "$source")
    for level in O0 O2; do
        # shellcheck disable=SC2086
        "${CLANG:-clang-22}" -cc1 -x hlsl -emit-llvm -hlsl-entry main $options "-$level" "$source" \
            -o "${source%.hlsl}.$level.ll"
    done
done
