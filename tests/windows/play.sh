#!/usr/bin/env bash
# play.sh ZIP LINUX_PROGRAMS: plays with the zip's programs under Wine, with and against those for Linux, in a
# network namespace of its own. Screenshots and logs stay beside the zip, in "played".
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tools/lib/checks.sh
source "$checkout/tools/lib/checks.sh"
if [[ ${1:-} != --inside ]]; then
    zip=$(realpath "${1:?usage: play.sh ZIP LINUX_PROGRAMS}")
    played=${zip%/*}/played
    rm -rf "$played"
    mkdir "$played"
    isolated 600 env -C "$played" "$(realpath "$0")" --inside "$zip" "$(realpath "${2:?}")"
    exit
fi
# shellcheck source=tools/lib/windows.sh
source "$checkout/tools/lib/windows.sh"

linux=$3
own='Zoë 世界' # No old code page has all of these.
ip link set lo up
unset DISPLAY WAYLAND_DISPLAY BACKSTEP_PASSWORD
export XDG_STATE_HOME=$PWD/state XDG_CACHE_HOME=$PWD/cache
use_wine "$PWD/wine"
wineserver --wait
wineserver --persistent
mkdir "$own"
(cd "$own" && cmake -E tar xf "$2" && mv backstep-* programs)
programs=$PWD/$own/programs
cp "$programs/scenes/park.toml" "$own/парк.toml"
cp "$programs/scenes/park.glb" "$own"

# play NAME BOT_COMMAND...: against $address, whose server writes NAME-server.hashes.
play() {
    local name=$1
    timeout 100 "${@:2}" bot "$address" --name "$own" --latency 60 --loss 1 --inject-desync 240 --duration 8 \
        --report-dir "$own/$name" --hash-log "$own/$name.hashes" --summary "$own/$name.json" 2>"$name-bot.log" ||
        fail "$name: the bot does not play"
    grep -q 'repaired in' "$name-bot.log" || fail "$name: the desync was not repaired"
}

# compare NAME: only the ticks from the injected desync to its repair may differ.
compare() {
    local ticks wrong
    ticks=$(wc -l <"$own/$1.hashes")
    wrong=$(grep -cvxFf "$own/$1-server.hashes" "$own/$1.hashes") || fail "$1: the injected desync does not show"
    jq -e --arg name "$own" '.players[] | select(.name == $name) | .desyncs == 1 and .hashes_checked > 300' \
        "$own/$1-server.json" >/dev/null || fail "$1: the server saw something else than one desync"
    ((ticks > 400 && wrong < 60)) || fail "$1: $wrong of $ticks hashes differ"
    echo "$1: $((ticks - wrong)) of $ticks hashes are equal, and the rest are the injected desync's"
}

serve() {
    start_server "$1-server.log" "${@:2}" --scene "$own/парк.toml" --bots 2 --hash-log "$own/$1-server.hashes" \
        --summary "$own/$1-server.json" --record "$own/$1.replay"
}

serve on-linux "$linux/backstep-server"
play on-linux wine "$programs/backstep.exe"
wine "$programs/backstep.exe" explain "$own"/on-linux/*.desync >explain.log
grep -q 'Verdict: the state was changed outside the step' explain.log || fail "the desync was not explained"

start_display
DISPLAY=$display timeout 120 wine "$programs/backstep-client.exe" "$address" --name Ёж --autoplay --latency 100 --duration 6 \
    --screenshot "$own/match.png" 2>client.log || fail "the client does not play"
# A picture of one colour takes under 40 kB.
(($(stat -c %s "$own/match.png") > 100000)) || fail "the screenshot is blank"
kill "$server"
wait "$server"
grep -q 'Ёж left .* desyncs: 0' on-linux-server.log || fail "the client did not play in sync"
compare on-linux
wine "$programs/backstep.exe" replay verify "$own/on-linux.replay" >verify.log || fail "Linux's recording does not verify"

serve on-windows wine "$programs/backstep-server.exe" --name "$own"
play on-windows "$linux/backstep"
wine "$programs/backstep.exe" discover "$address" | grep -qF "$own" || fail "the server is not found"
wine "$programs/backstep.exe" admin players | grep -q 'bot 2' || fail "the admin socket does not answer"
kill -INT "$server"
wait "$server" || fail "the server does not end cleanly on Ctrl-C"
compare on-windows
"$linux/backstep" replay verify "$own/on-windows.replay" >verify.log || fail "Windows' recording does not verify"

wine "$programs/joyride.exe" synctest race --ticks 200 --bots 3 >synctest.log || fail "the sync test, in a child process"

! x86_64-w64-mingw32-objdump -p "$programs/c-api/backstep.dll" | sed -n '/Ordinal\/Name Pointer/,/^$/s/^\s*\[[ 0-9]*\] //p' |
    grep -v '^backstep_' || fail "the DLL exports these too"
x86_64-w64-mingw32-gcc-posix -O2 -ffp-contract=off -I "$programs/c-api" "$checkout"/tools/games/example-c/{sumo,commands}.c \
    -L "$programs/c-api" -lbackstep -o "$programs/c-api/sumo.exe"
wine "$programs/c-api/sumo.exe" run --ticks 600 --bots 6 --hash-log sumo-windows.hashes >sumo.log
"$linux/../tests/sumo" run --ticks 600 --bots 6 --hash-log sumo-linux.hashes >sumo.log
cmp sumo-{windows,linux}.hashes || fail "the game in C has other hashes on Windows"

wineserver --kill
rm -rf wine "$programs"
echo "Played under Wine"
