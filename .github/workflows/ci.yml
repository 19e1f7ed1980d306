name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    # PowerShell would swallow the `--` before a script's arguments.
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/set-up
      - run: npm run lint
      - run: npm run format:check
      - run: npm run typecheck
      - run: npm run conformance

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/set-up
      # Without the binary, the desktop spec would be left out.
      - run: npx install-electron
      - run: npm run test:unit
      - if: ${{ !cancelled() }}
        run: npm run test:e2e -- --project browser
      - if: ${{ !cancelled() }}
        run: npm run test:e2e -- --project desktop
      - if: ${{ !cancelled() }}
        run: npm run check-install -- --global
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ runner.os }}
          path: test-results
          if-no-files-found: ignore

  installers:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, targets: --linux AppImage deb }
          - { os: macos-latest, targets: --mac }
          - { os: windows-latest, targets: --win }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/set-up
      - run: npm run check-package
      - run: npm run package -- ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        with:
          name: Loopscope-${{ runner.os }}
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
          if-no-files-found: error
