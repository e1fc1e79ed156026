name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libegl1 libxkbcommon0
      - run: pip install -e ".[test]"
      - run: pytest -n auto

  weights:
    if: github.event_name == 'release'
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install ".[deep]"
      - run: LVQSTUDIO_STATE=weights lvqstudio weights
      - uses: actions/upload-artifact@v4
        with:
          name: weights
          path: weights/*.onnx

  release:
    needs: [test, weights]
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, because a Linux build runs only on systems as new as its own.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: weights
          path: weights
      - if: runner.os == 'Linux'
        name: Install the libraries that the build carries for Qt
        run: >
          sudo apt-get update && sudo apt-get install -y libegl1 libxcb-cursor0 libxcb-icccm4
          libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0
      - run: pip install ".[package]"
      - run: python packaging/build.py --weights weights/*.onnx
      - name: Try the build
        run: |
          program=$(find dist/lvqstudio -type f \( -name lvqstudio -o -name lvqstudio.exe \) | head -1)
          "$program" demo --preset deep -o "$RUNNER_TEMP/demo"
      - run: gh release upload "$TAG" dist/lvqstudio-*
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
