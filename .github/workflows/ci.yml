name: CI

on: [push, pull_request]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    container:
      image: debian:12
      # The tests of the LAN and the menu make user, network and mount namespaces, and mount /proc in them.
      options: --privileged --init
    steps:
      # Without git the checkout is a plain folder, and tools/lint asks git for the files. The cache packs with zstd.
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git zstd
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/backstep
          key: backstep-debian-12-${{ github.sha }}
          restore-keys: backstep-debian-12-
      - run: .ci/run
