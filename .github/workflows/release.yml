# On a tag such as v0.2.0, drafts a release with an archive for each platform. ./x dist decides what is in one.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  pack:
    strategy:
      matrix:
        include:
          # Debian 12 has LLVM 22, and a C library that is old enough for Ubuntu 22.04 and RHEL 9.
          - { runner: ubuntu-24.04, container: "rust:bookworm" }
          - { runner: ubuntu-24.04-arm, container: "rust:bookworm" }
          - { runner: windows-2025, container: "" }
          - { runner: macos-15, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/llvm
      - run: ./x dist
      - name: Try the program, and check that the tag names its version
        run: |
          program=target/dist/hlslc-${GITHUB_REF_NAME#v}-$(rustc --print host-tuple)/bin/hlslc
          "$program" -T ps_6_0 examples/lit.hlsl -Fo target/dist/lit.dxil
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.runner }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
            target/dist/*.sha256
      - uses: actions/upload-artifact@v4
        with:
          name: shader-${{ matrix.runner }}
          path: target/dist/lit.dxil

  publish:
    needs: [test, pack]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Check that all platforms made the same bytes
        run: diff --from-file shader-*/lit.dxil
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir release
          mv archive-*/* release/
          cd release
          cat ./*.sha256 >SHA256SUMS
          rm ./*.sha256
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ./*
