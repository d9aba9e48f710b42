# Tests anura on each platform, and builds its program and its wheel there. A tag such as v0.2.0 also drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  build:
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since the program needs a C library as new as the one that it is built on.
          - { name: linux-x64, runner: ubuntu-22.04, program: anura }
          - { name: macos-arm64, runner: macos-15, program: anura }
          - { name: macos-x64, runner: macos-15-intel, program: anura }
          - { name: windows-x64, runner: windows-2022, program: anura.exe }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      PACKAGE: anura-${{ matrix.name }}
      PROGRAM: target/release/${{ matrix.program }}
      PYTHONUTF8: "1"
      # An instrument's computer may lack Microsoft's C runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Test
        run: cargo test --release --locked
      - name: Pack the program
        run: |
          cargo build --release --locked
          mkdir dist "$PACKAGE"
          cp -R "$PROGRAM" README.md CHANGELOG.md LICENSE-MIT LICENSE-APACHE docs "$PACKAGE"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$PACKAGE.zip" "$PACKAGE"
          else
            tar -czf "dist/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - name: Build and test the wheel
        run: |
          python -m pip install "maturin>=1.17,<2" pytest pandas polars
          maturin build --release --out dist
          python -m pip install dist/*.whl
          cd "$RUNNER_TEMP"
          python -m pytest -p no:cacheprovider "$GITHUB_WORKSPACE/python/tests"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "anura ${GITHUB_REF_NAME#v}" \
            --notes "CHANGELOG.md says what to change when you upgrade." -- *
