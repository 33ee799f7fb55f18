# Builds a game's shaders on each pull request. Copy it to .github/workflows/shaders.yml.
# Set the repository variable HLSLC_ARCHIVE_URL to where you keep the archive of `./x dist`.
name: Shaders

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  shaders:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - name: Install hlslc
        shell: bash
        env:
          URL: ${{ vars.HLSLC_ARCHIVE_URL }}
        run: |
          mkdir "$RUNNER_TEMP/hlslc"
          curl --fail --silent --show-error --location "$URL" | tar -xz --strip-components=1 -C "$RUNNER_TEMP/hlslc"
          echo "$RUNNER_TEMP/hlslc/bin" >>"$GITHUB_PATH"

      # hlslc checks every entry against the compiler and the sources, so the newest cache is always safe to start from.
      - uses: actions/cache@v4
        with:
          path: .shader-cache
          key: shaders-${{ github.sha }}
          restore-keys: shaders-

      - run: hlslc build shaders.toml --out build/shaders --cache .shader-cache --cache-size 1G --message-format=github

      - uses: actions/upload-artifact@v4
        with:
          name: shaders
          path: build/shaders
