name: Install LLVM and Rust
description: Does what the README asks of someone who builds on Windows or macOS. On Linux, ./x does it.

runs:
  using: composite
  steps:
    - if: runner.os == 'Windows'
      uses: actions/cache@v4
      with:
        path: ~/AppData/Local/hlslc/llvm-22
        key: llvm-${{ hashFiles('tools/install-llvm.cmd') }}

    - if: runner.os == 'Windows'
      shell: cmd
      run: tools\install-llvm.cmd

    - if: runner.os == 'macOS'
      shell: bash
      run: brew install llvm@22

    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --no-self-update
        echo "RUSTUP_TOOLCHAIN=$version" >>"$GITHUB_ENV"
