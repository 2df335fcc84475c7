# shellcheck shell=bash
# Cross-building for Windows into build/windows, and running the result under Wine.

windows=$PWD/build/windows
windows_toolchain=$PWD/tools/cmake/toolchains/x86_64-windows.cmake

# Downloads what tools/windows/sources.txt lists from this system's Debian mirror, checks it, and unpacks it.
fetch_windows_sources() {
    local mirror name path sum part archive folder
    # shellcheck disable=SC2016  # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
    mkdir -p "$windows/downloads"
    while read -r name path sum part; do
        archive=$windows/downloads/${path##*/}
        if [[ ! -e $archive ]]; then
            [[ -n $mirror ]] || { echo "apt knows no mirror of Debian 12; put $path into ${archive%/*}" >&2 && return 1; }
            /usr/lib/apt/apt-helper -qq -o "APT::Sandbox::User=$(id -un)" download-file "$mirror$path" "$archive" \
                "SHA256:$sum" >&2
        fi
        sha256sum --check --quiet <<<"$sum  $archive" >&2
        folder=$windows/sources/$name
        mkdir -p "$folder"
        tar -xf "$archive" -C "$folder" --no-same-owner --transform "s|^[^/]*/${part:+$part/}|./|" --wildcards "*/${part:+$part/}*"
    done < <(grep -v '^#' tools/windows/sources.txt)
    patch --quiet --reverse -p3 -d "$windows/sources/enet" -i patches/godot.patch
}

# build_windows_libraries [ENET_FOLDER]: into build/windows/libraries, unless they are there.
build_windows_libraries() {
    local stamp log=$windows/libraries.log
    stamp=$(cat tools/windows/{sources.txt,CMakeLists.txt} - <<<"${1:-}" | sha256sum)
    [[ $(cat "$windows/libraries/stamp" 2>/dev/null) != "$stamp" ]] || return 0
    rm -rf "$windows"/{sources,libraries,libraries-build,backstep}
    fetch_windows_sources
    echo "Building the libraries for Windows" >&2
    {
        cmake -S tools/windows -B "$windows/libraries-build" -G Ninja --toolchain "$windows_toolchain" \
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_C{,XX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DSOURCES="$windows/sources" \
            -DCMAKE_INSTALL_PREFIX="$windows/libraries" ${1:+-DENET_SOURCE="$1"} &&
            cmake --build "$windows/libraries-build" --parallel "$(nproc)" --target install
    } &>"$log" || { tail -n 40 "$log" >&2 && return 1; }
    echo "$stamp" >"$windows/libraries/stamp"
}

# build_windows ON|OFF TARGET...: into build/windows/backstep, with the tests or without.
build_windows() {
    cmake -S . -B "$windows/backstep" -G Ninja --toolchain "$windows_toolchain" --log-level=WARNING \
        -DCMAKE_BUILD_TYPE=Release -DBACKSTEP_WINDOWS_LIBRARIES="$windows/libraries" -DBACKSTEP_TESTS="$1" \
        ${CI:+-DBACKSTEP_WERROR=ON} >/dev/null
    cmake --build "$windows/backstep" --parallel "$(nproc)" --target "${@:2}" >&2
}

# use_wine FOLDER: gives Wine a Windows of its own there, which asks nothing and adds nothing to the user's menus.
use_wine() {
    export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=' LC_ALL=C.UTF-8
    [[ -e $1/system.reg ]] || env -u DISPLAY -u WAYLAND_DISPLAY timeout 300 wine wineboot &>"$1.log"
}
