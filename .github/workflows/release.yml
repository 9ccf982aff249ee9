# Builds the command line for each system. A tag such as v1.0.0 also publishes the archives, which action.yml downloads.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Each name is the RUNNER_OS and RUNNER_ARCH that it serves.
        include:
          - {name: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {name: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {name: macos-arm64, runner: macos-latest, target: aarch64-apple-darwin}
          - {name: macos-x64, runner: macos-latest, target: x86_64-apple-darwin}
          - {name: windows-x64, runner: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: heatscope${{ matrix.ending }}
      ARCHIVE: heatscope-${{ matrix.name }}.tar.gz
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - run: rustup toolchain install stable --profile minimal --no-self-update --target "$TARGET"
      - run: cargo +stable build --release --locked --bin heatscope --target "$TARGET"
      - run: cp "target/$TARGET/release/$PROGRAM" . && tar -czf "$ARCHIVE" "$PROGRAM" LICENSE
      - if: matrix.name != 'macos-x64'
        run: '"./$PROGRAM" --version'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ env.ARCHIVE }}

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum heatscope-*.tar.gz > SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes heatscope-*.tar.gz SHA256SUMS
