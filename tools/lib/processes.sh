# shellcheck shell=bash

# Ends this shell's background jobs, and waits for them.
stop_jobs() {
    local running
    mapfile -t running < <(jobs -pr)
    ((${#running[@]} == 0)) || kill "${running[@]}" 2>/dev/null || true
    wait
}

# start_server LOG PROGRAM [OPTION...]: starts a server on a free port of 127.0.0.1, and sets $server to its process id
# and $address to where it listens. If it does not listen within 10 s, this shows its log and fails.
# shellcheck disable=SC2034  # the caller uses them
start_server() {
    local log=$1
    shift
    : >"$log"
    "$@" --bind 127.0.0.1 --port 0 2>>"$log" &
    server=$!
    for _ in {1..200}; do
        address=$(sed -n 's/.*listening on //p' "$log")
        [[ -z $address ]] || return 0
        sleep 0.05
    done
    cat "$log" >&2
    return 1
}
