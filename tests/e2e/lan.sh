#!/usr/bin/env bash
# lan.sh PROGRAM_FOLDER: three hosts on a bridge, without a default route. All of it lives in namespaces that
# end with the script, so no packet leaves them and nothing needs cleaning up.
set -euo pipefail
bin=$1
PATH=$PATH:/usr/sbin:/sbin

if [[ ${2:-} != --inside ]]; then
    isolate=(unshare --net --mount --pid --fork --kill-child --mount-proc)
    ((EUID == 0)) || isolate+=(--map-root-user)
    if ! reason=$("${isolate[@]}" sh -c 'ip link add probe type bridge && nft add table ip probe' 2>&1); then
        echo "[  SKIPPED ] network namespaces with a bridge and nftables cannot be made here: $reason"
        [[ -z ${CI:-} ]] || exit 1
        exit 77
    fi
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    XDG_STATE_HOME=$work XDG_CACHE_HOME=$work timeout 120 "${isolate[@]}" "$0" "$bin" --inside
    exit
fi

cd "$XDG_STATE_HOME"
fail() {
    echo "FAILED: $1"
    tail -n 20 ./*.log ./*.json
    exit 1
}
on() {
    ip netns exec "$@"
}

mount -t tmpfs tmpfs /run
ip link add switch type bridge
ip link set switch up
number=0
for host in server ann bob; do
    ip netns add $host
    on $host sysctl -qw net.ipv6.conf.default.accept_dad=0
    # The first interface is on another network, so that asking only there finds nothing.
    on $host ip link add other type veth peer name other-end
    on $host ip address add 10.66.0.1/24 dev other
    ip link add $host-port type veth peer name lan netns $host
    ip link set $host-port master switch up
    on $host ip address add 10.77.0.$((++number))/24 dev lan
    on $host ip address add fd77::$number/64 dev lan nodad
    for interface in lo other other-end lan; do on $host ip link set $interface up; done
done
for host in server ann; do
    on $host nft -f - <<'RULES'
table ip loss {
    chain input {
        type filter hook input priority 0;
        ip protocol udp numgen random mod 100 < 5 counter drop
    }
}
RULES
done

on ann "$bin/backstep" discover --wait 0.2 2>nobody.log && fail "a server was found before there was one"
# Not through `on`, so that $! is the server itself.
ip netns exec server "$bin/backstep-server" --name "LAN party" --password sesame --hash-log server.hashes 2>server.log &
server=$!
for _ in {1..300}; do
    grep -qs listening server.log && break
    sleep 0.1
done

bots=()
for host in ann bob; do
    on $host "$bin/backstep" discover >$host-found.log || fail "$host found no server"
    address=$(awk '/password +arena +LAN party$/ { print $1 }' $host-found.log)
    [[ $address == 10.77.0.1:27850 ]] || fail "$host found '$address'"
    on $host "$bin/backstep" bot "$address" --name $host --password sesame --duration 5 --hash-log $host.hashes \
        --summary $host.json 2>$host.log &
    bots+=($!)
done
[[ $(on server "$bin/backstep" discover | grep -c 'LAN party') == 1 ]] || fail "its own host must list the server once"

# The kernel would answer each of these from another address.
on server ip address add 10.77.0.9/24 dev lan
on server ip address add fd77::9/64 dev lan nodad
printf '%s\n' '10.77.0.200 both' 'fd77::1 both six' >hosts
mount --bind hosts /etc/hosts
calls=("bob 10.77.0.9" server\ 127.0.1.{1..3} "server 0.0.0.0" "server [::1]" "bob fd77::1" "bob fd77::9" "bob both" "bob six")
for call in "${calls[@]}"; do
    on "${call% *}" "$bin/backstep" bot "${call#* }" --password sesame --spectate --duration 0.01 2>caller.log ||
        fail "no answer to $call"
done
[[ $(on bob "$bin/backstep" discover 10.77.0.9) == *10.77.0.9:27850* ]] || fail "discovery answers from elsewhere"
[[ $(on server "$bin/backstep" discover 127.0.2.1) == *127.0.2.1:27850* ]] || fail "discovery answers from elsewhere"
on server "$bin/backstep-server" --bind 10.77.0.9 --duration 0.1 2>second.log && fail "two servers share the port"

for bot in "${bots[@]}"; do wait "$bot" || fail "a bot failed"; done

on bob "$bin/backstep" bot "$(sed -n 's/.*invite //p' server.log)" --password sesame --duration 0.01 2>caller.log ||
    fail "the invite does not work"

# As from Wi-Fi to cable: the address that it plays from goes away.
on bob "$bin/backstep" bot 10.77.0.1 --name mover --password sesame --duration 3 --hash-log mover.hashes \
    --summary mover.json 2>mover.log &
mover=$!
for _ in {1..300}; do
    [[ -s mover.hashes ]] && break
    sleep 0.1
done
on bob ip address del 10.77.0.3/24 dev lan
on bob ip address add 10.77.0.33/24 dev lan
wait $mover || fail "the bot did not survive its new address"
grep -q '"rejoins": 0,' mover.json || fail "the bot that moved had to rejoin"
grep -q '10\.77\.0\.33' server.log || fail "the server did not follow the bot"

on bob ip -4 address flush dev lan
address=$(on bob "$bin/backstep" discover | awk '/LAN party$/ { print $1 }') || true
[[ $address == \[fe80::*%lan\]:27850 ]] || fail "without IPv4, bob found '$address'"
on bob "$bin/backstep" bot "$address" --password sesame --duration 0.01 2>caller.log || fail "no answer at $address"
kill $server
wait $server || fail "the server failed"

for host in ann bob mover; do
    grep -vxFf server.hashes $host.hashes && fail "these hashes of $host are not the server's"
    grep -q '"snapshots_received": 1,' $host.json || fail "$host needed a second snapshot"
done
for host in ann bob; do
    (($(wc -l <$host.hashes) > 200)) || fail "$host hardly played"
    grep -q '"rollbacks": [1-9][0-9]' $host.json || fail "$host hardly rolled back"
done
for host in server ann; do
    [[ $(on $host nft list ruleset) =~ counter\ packets\ [1-9] ]] || fail "$host lost no packet"
done
echo "Both clients found the server by broadcast, and stayed in sync through 5% loss."
