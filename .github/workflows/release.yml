name: Release binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, binary: git-ctx }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, binary: git-ctx }
          - { os: macos-latest, target: aarch64-apple-darwin, binary: git-ctx }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, binary: git-ctx.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: ${{ matrix.binary }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked
      - name: Ask about this repository
        run: '"target/release/$BINARY" context "evict unused layers from the cache"'
      - name: Pack, keeping the file's mode
        run: tar --create --gzip --file "git-ctx-$TARGET.tar.gz" LICENSE README.md -C target/release "$BINARY"
      - uses: actions/upload-artifact@v4
        with:
          name: git-ctx-${{ matrix.target }}
          path: git-ctx-${{ matrix.target }}.tar.gz
