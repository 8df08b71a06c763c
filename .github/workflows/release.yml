# Builds every package and tries it. It publishes nothing: the packages are the run's artifacts.
name: Release packages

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
  binaries:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-python@v7
        with: { python-version: "3.13" }
      - uses: actions/setup-node@v7
        with: { node-version: 24 }
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: python -m pip install --requirement packaging/requirements.txt
      - run: python packaging/build.py dist
      - run: python packaging/try_installed.py dist
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.os }}
          path: dist
          if-no-files-found: error

  sources:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Pack the crate, and the source distribution for platforms without a wheel
        run: |
          cargo package --locked --no-verify
          pipx run maturin sdist --out dist
          cp target/package/*.crate dist
      - name: Install the crate and try it
        run: |
          tar --extract --file dist/*.crate --directory "$RUNNER_TEMP"
          cargo install --locked --path "$RUNNER_TEMP"/git-ctx-* --root "$RUNNER_TEMP/installed"
          python3 packaging/try_installed.py --bin "$RUNNER_TEMP/installed/bin"
      - uses: actions/upload-artifact@v7
        with:
          name: packages-sources
          path: dist
          if-no-files-found: error
