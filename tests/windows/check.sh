#!/usr/bin/env bash
# Builds the zip and the tests for Windows, and runs them under Wine. build/release must hold the Linux programs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tools/lib/packages.sh
source tools/lib/windows.sh
source tools/lib/checks.sh

need_packages "${packages_tests[@]}" "${packages_wine[@]}" jq
zip=$(tools/package-windows)
suites=(base physics physics_allocation physics_shapes physics_gameplay netcode netcode_allocation secure platform)
build_windows ON "${suites[@]/%/_tests}"
use_wine "$windows/wine"

# Wine takes a second to start, so each program runs all its tests at once.
# shellcheck disable=SC2016  # the inner shell expands it
printf '%s\n' "${suites[@]}" | env -u DISPLAY -u WAYLAND_DISPLAY -C "$windows/backstep/tests" xargs -P "$(nproc)" -I '{}' \
    bash -c 'timeout 1200 wine "$1_tests.exe" --gtest_brief=1 &>"$1.log" || { cat "$1.log" && exit 1; }
             echo "$1: $(grep PASSED "$1.log")"' suite '{}'
wineserver --wait

tests/windows/play.sh "$zip" build/release/bin
