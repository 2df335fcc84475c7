#!/usr/bin/env bash
# play.sh PACKAGE_FOLDER: unpacks the .deb packages and the tarball, and plays a match with each. The matches run in
# namespaces where the checkout is hidden, and for the tarball the fonts too. Screenshots and logs stay in
# PACKAGE_FOLDER/played.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tools/lib/checks.sh
source "$checkout/tools/lib/checks.sh"

# play PREFIX CONFIG HIDDEN_FOLDER...: leaves its files in the current folder. Its processes end with the namespace.
play() {
    local prefix=$1 config=$2 folder display
    shift 2
    for folder in "$@"; do mount -t tmpfs tmpfs "$folder"; done
    ip link set lo up
    export XDG_STATE_HOME=$PWD/state XDG_CACHE_HOME=$PWD/cache XDG_CONFIG_HOME=$PWD/config XDG_RUNTIME_DIR=$PWD ALSOFT_DRIVERS=null
    unset BACKSTEP_PASSWORD WAYLAND_DISPLAY

    "$prefix/bin/backstep" check "$prefix/share/backstep/scenes/demolition.toml" >check.log
    sed 's/^#\([a-z]\)/\1/' "$config" >every-key.toml
    start_server every-key.log "$prefix/bin/backstep-server" --config every-key.toml --duration 0.5
    wait "$server"

    start_server server.log "$prefix/bin/backstep-server" --config "$config" --bots 2
    "$prefix/bin/backstep" bot "$address" --latency 100 --inject-desync 60 --duration 4 \
        --report-dir "$PWD/bot's reports" 2>bot.log
    grep -q 'repaired in' bot.log || fail "the bot's desync was not repaired"
    PATH=$prefix/bin:$PATH sh -ec "$(sed -n 's/.*to see more: //p' bot.log)" >explain.log
    grep -q 'Verdict: the state was changed outside the step' explain.log || fail "the desync was not explained"

    start_display
    DISPLAY=$display "$prefix/bin/backstep-client" "$address" --name window --autoplay --latency 100 --duration 4 \
        --screenshot match.png 2>client.log
    # A picture of one colour takes under 40 kB.
    (($(stat -c %s match.png) > 100000)) || fail "the screenshot is blank"
    kill "$server"
    wait "$server"
    grep -q 'window left .* desyncs: 0' server.log || fail "the client did not play in sync"
}

if [[ ${1:-} == --inside ]]; then
    play "${@:2}"
    exit
fi

packages=$(realpath "${1:?usage: play.sh PACKAGE_FOLDER}")
work=$(mktemp -d -t 'backstep packages.XXXXXX')
trap 'rm -rf "$work"' EXIT
rm -rf "$packages/played"
mkdir "$packages/played"

# play_isolated NAME PREFIX CONFIG HIDDEN_FOLDER...
play_isolated() {
    local status=0
    mkdir "$work/$1"
    isolated 120 env -C "$work/$1" "$checkout/tests/package/play.sh" --inside "${@:2}" || status=$?
    cp -r "$work/$1" "$packages/played/"
    ((status == 0)) || { cd "$work/$1" && fail "the match with the $1"; }
    echo "Played with the $1"
}

root="$work/from debs"
for name in backstep-{server,client,dev} libbackstep0; do
    deb=("$packages/${name}_"*.deb)
    dpkg-deb -x "${deb[0]}" "$root"
    dpkg-deb --fsys-tarfile "${deb[0]}" | tar -t | grep -v '/$' >>"$work/files"
    for file in copyright changelog.gz NOTICES.md; do
        [[ -s $root/usr/share/doc/$name/$file ]] || fail "$name has no $file"
    done
done
! sort "$work/files" | uniq -d | grep . || fail "these files are in two packages"

server_deb=("$packages"/backstep-server_*.deb)
needs=$(dpkg-deb -f "${server_deb[0]}" Depends Recommends && ldd "$root/usr/bin/backstep"{,-server} | grep -o '^\s\S*')
grep -q 'Depends:.*libenet' <<<"$needs" || fail "backstep-server does not list the libraries that it needs"
! grep -iE 'vulkan|glfw|libX11|libxcb|wayland|libGL|mesa|openal|imgui|font' <<<"$needs" ||
    fail "backstep-server depends on graphics"

config=$(sed -n 's/^ExecStart=.* --config //p' "$root/usr/lib/systemd/system/backstep-server.service")
[[ $(dpkg-deb -I "${server_deb[0]}" conffiles) == "$config" ]] || fail "the unit's config is not a conffile"
play_isolated debs "$root/usr" "$root$config" "$checkout"

root="$work/from tarball"
mkdir "$root"
tar -xf "$packages"/backstep-*.tar.gz -C "$root" --strip-components 1
[[ -d $root/include/backstep && -s $root/share/doc/backstep/NOTICES.md ]] || fail "the tarball is not complete"
play_isolated tarball "$root" "$root/share/backstep/server.toml" "$checkout" /usr/share/fonts
