name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: debian:12
      options: --privileged # The tests make network namespaces.
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: scripts/test

  windows:
    runs-on: windows-2022
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: cmake --preset msvc
      - run: cmake --build --preset msvc --parallel 2
      - run: ctest --preset msvc --parallel 4

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: cmake --preset macos
      - run: cmake --build --preset macos --parallel 3
      - name: Play each example over real sockets, and a replay from Linux
        run: |
          for game in arena crates duel zone; do "build-macos/bin/example-$game" --check; done
          build-macos/bin/walk-replay verify tests/record/golden/walk.replay
