#!/usr/bin/env bash
# Uses Backstep as another project would, in a folder outside the checkout.
#   consume.sh installed BUILD_FOLDER   find_package, after cmake --install
#   consume.sh system                   find_package and pkg-config, where the packages are installed
#   consume.sh sources                  add_subdirectory, and FetchContent of the latest commit
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tools/lib/checks.sh
source "$checkout/tools/lib/checks.sh"
mode=${1:-}
[[ $mode == sources || $mode == system ]] ||
    backstep_build=$(realpath "${2:?usage: consume.sh installed BUILD_FOLDER | system | sources}")

enter_work_folder
export XDG_STATE_HOME=$work/state XDG_CACHE_HOME=$work/cache
unset BACKSTEP_PASSWORD WAYLAND_DISPLAY

# build SOURCE_FOLDER [CMAKE OPTION...]: builds a copy of it, in NAME/build.
build() {
    local name
    name=$(basename "$1")
    cp -r "$1" "$name"
    { cmake -S "$name" -B "$name/build" -G Ninja -DCMAKE_BUILD_TYPE=Release "${@:2}" &&
        cmake --build "$name/build" --parallel "$(nproc)"; } &>build.log || fail "$name does not build"
    rm build.log
}

# The netcode's libraries are hidden from it.
use_physics() {
    build "$checkout/tests/package/physics" -DCMAKE_DISABLE_FIND_PACKAGE_{PkgConfig,fmt,spdlog}=ON "$@"
    local plain reckless
    plain=$(physics/build/plain) || fail "the physics does not roll back exactly"
    reckless=$(physics/build/reckless) || fail "with -Ofast the physics does not roll back exactly"
    [[ $plain == "$reckless" ]] || fail "a user's flags change the results"
}

# play_tag NAME: plays the example that `build` has put there.
play_tag() {
    local bin=$work/$1/build tick
    rm -f tag.replay ./*.hashes
    ! nm -C "$bin/tag" "$bin/tag-server" | grep 'backstep::\(physics\|arena\)' || fail "Tag links more than the netcode"
    ! ldd "$bin/tag" "$bin/tag-server" | grep -iE 'vulkan|glfw|libX11|libGL' || fail "Tag's server links graphics"

    "$bin/tag" synctest --ticks 600 --bots 4 >synctest.log || fail "the sync test"
    "$bin/tag" soak --minutes 2 --profile bad &>soak.log || fail "the soak"
    grep -q '"injected_desyncs": [1-9]' soak.log || fail "the soak met no desync"

    printf 'bots = 2\nrecord = "tag.replay"\n' >tag.toml
    start_server server.log "$bin/tag-server" --config tag.toml --hash-log server.hashes
    "$bin/tag" discover "$address" | grep -q '2/16' || fail "the server is not found"
    "$bin/tag" bot "$address" --latency 100 --loss 2 --inject-desync 60 --duration 4 --hash-log bot.hashes 2>bot.log ||
        fail "the bot does not play"
    tick=$(sed -n 's/.*injected a desync at tick \([0-9]*\): flipped one bit of runners\[0\] position.x$/\1/p' bot.log)
    grep -q "desync at tick $tick, repaired in" bot.log || fail "the desync was not repaired"
    PATH=$bin:$PATH sh -ec "$(sed -n 's/.*to see more: //p' bot.log)" >explain.log || fail "explain"
    grep -q "^Desync at tick $tick of tag" explain.log || fail "explain names another tick"
    grep -q 'runners\[0\].*position.x' explain.log || fail "explain names another field"
    grep -q 'Verdict: the state was changed outside the step' explain.log || fail "explain finds another cause"

    local display
    read -r -t 20 display < <(exec timeout 60 Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -terminate 2>xvfb.log)
    DISPLAY=:$display "$bin/tag-client" "$address" --name window --inject-desync 30 --duration 3 2>window.log ||
        fail "the window does not play"
    grep -q 'repaired in' window.log || fail "the window's desync was not repaired"

    kill "$server"
    wait "$server" || fail "the server does not end cleanly"
    grep -qxF "$(tail -n 1 bot.hashes)" server.hashes || fail "the bot did not end in sync"
    "$bin/tag" replay verify tag.replay >verify.log || fail "the recording does not verify"
    "$bin/tag" replay info tag.replay | grep "tick $tick: bot .* desynced" >/dev/null || fail "the recording lacks the desync"
}

# use_c EXAMPLE_FOLDER [CMAKE OPTION...]: the game in C, by CMake and by pkg-config.
use_c() {
    local flags float_flags
    build "$@" -DCMAKE_DISABLE_FIND_PACKAGE_{glm,cereal,PkgConfig}=ON
    # shellcheck disable=SC2162  # pkg-config puts a backslash before a space
    read -a flags < <(pkg-config --cflags --libs backstep)
    read -ra float_flags < <(pkg-config --variable=float_flags backstep)
    cc -Ofast -march=native example-c/{sumo,commands}.c "${flags[@]}" "${float_flags[@]}" -o sumo || fail "pkg-config does not serve a game in C"
    ! cc -fsyntax-only -Ofast example-c/sumo.c "${flags[@]}" 2>/dev/null || fail "pkg-config lets fast-math pass"
    LD_LIBRARY_PATH=$work/prefix/lib ./sumo run --ticks 600 --bots 4 --hash-log one.hashes >sumo.log
    example-c/build/sumo run --ticks 600 --bots 4 --hash-log other.hashes >sumo.log
    cmp one.hashes other.hashes || fail "the two builds of the game in C differ"
}

if [[ $mode == system ]]; then
    use_c /usr/share/backstep/example-c
    build /usr/share/backstep/example
    for pair in server:netcode client:client; do
        # shellcheck disable=SC2046  # pkg-config gives words
        c++ -std=c++20 "example/${pair%:*}.cpp" $(pkg-config --cflags --libs "backstep-${pair#*:}") -o by-pkg-config
        ./by-pkg-config --version >/dev/null
    done
    # shellcheck disable=SC2046  # the same
    c++ -std=c++20 -DANOTHER_PROJECT "$checkout/tests/package/physics/main.cpp" $(pkg-config --cflags --libs backstep-scene) -o by-pkg-config
    ./by-pkg-config >/dev/null
    /usr/share/backstep/example-c/rollback.py >/dev/null
elif [[ $mode == sources ]]; then
    use_physics -DBACKSTEP_SOURCE="$checkout" -DCMAKE_CXX_COMPILER=clang++
    cat >fetch.cmake <<CMAKE
include(FetchContent)
set(BACKSTEP_CLIENT ON)
FetchContent_Declare(Backstep GIT_REPOSITORY "file://$checkout" GIT_TAG $(git -C "$checkout" rev-parse HEAD)
                     OVERRIDE_FIND_PACKAGE)
CMAKE
    build "$checkout/tools/games/example" -DCMAKE_PROJECT_Tag_INCLUDE="$work/fetch.cmake"
else
    cmake --install "$backstep_build" --component dev --prefix first >/dev/null
    mv first prefix # nothing may depend on where it was installed
    ! grep -rF "$checkout" prefix/lib*/{cmake,pkgconfig} prefix/include || fail "the package points into the checkout"
    printf '%s\0' prefix/include/backstep/*.hpp |
        xargs -0 -n 1 -P "$(nproc)" c++ -std=c++20 -fsyntax-only -Iprefix/include &>headers.log ||
        fail "a header does not stand alone"
    use_physics -DCMAKE_PREFIX_PATH="$work/prefix"
    build prefix/share/backstep/example -DCMAKE_PREFIX_PATH="$work/prefix"
    build "$checkout/tests/package/example-0.1" -DCMAKE_PREFIX_PATH="$work/prefix"
    play_tag example-0.1
    cmake --install "$backstep_build" --component library --prefix prefix >/dev/null
    PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig use_c prefix/share/backstep/example-c -DCMAKE_PREFIX_PATH="$work/prefix"
fi
play_tag example
echo "Built and played: $mode"
