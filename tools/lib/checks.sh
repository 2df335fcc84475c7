# shellcheck shell=bash
# For the scripts that check packages and other platforms.
# shellcheck source=tools/lib/processes.sh
source "$(dirname "${BASH_SOURCE[0]}")/processes.sh"
PATH=$PATH:/usr/sbin:/sbin

# fail REASON: shows the logs in the current folder, and ends the script.
fail() {
    tail -n 20 ./*.log >&2 || true
    echo "FAILED: $1" >&2
    exit 1
}

# Goes to a new folder, $work, which is removed when the script ends. Its background jobs end then too.
enter_work_folder() {
    work=$(mktemp -d -t 'backstep user.XXXXXX')
    trap 'stop_jobs; rm -rf "$work"' EXIT
    cd "$work" || exit
}

# eventually COMMAND...: tries it for a minute.
eventually() {
    local until=$((SECONDS + 60))
    until "$@" &>/dev/null; do
        ((SECONDS < until)) || return 1
        sleep 0.2
    done
}

# isolated SECONDS COMMAND...: runs it without a network, with mounts of its own. Its processes end with it.
isolated() {
    local isolate=(unshare --net --mount --pid --fork --kill-child --mount-proc)
    ((EUID == 0)) || isolate+=(--map-root-user)
    timeout "$1" "${isolate[@]}" "${@:2}"
}

# Starts an X server for ten minutes at most, and sets $display.
# shellcheck disable=SC2034  # the caller uses it
start_display() {
    : >display
    timeout 600 Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -nolisten unix -noreset >display 2>xvfb.log &
    eventually test -s display || fail "Xvfb does not start"
    display=:$(<display)
}
