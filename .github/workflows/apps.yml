# Builds the self-contained app for each system. See docs/install.md for which have been tried.
name: Apps

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The Linux app needs a glibc as new as its builder's, so build on an old one.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python packaging/bootstrap.py build
      - uses: actions/upload-artifact@v4
        with:
          name: slopewise-${{ runner.os }}-${{ runner.arch }}
          path: dist/slopewise-*
          compression-level: 0
          if-no-files-found: error
