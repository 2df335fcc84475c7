#!/usr/bin/env bash
# debian.sh PACKAGE_FOLDER: checks the .deb packages as Debian would, and installs, uses, removes and purges them.
# That happens on overlays of /usr, /etc and /var in a namespace of its own, so the system stays as it is. It needs root.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tools/lib/checks.sh
source "$checkout/tools/lib/checks.sh"
if [[ ${1:-} != --inside ]]; then
    packages=$(realpath "${1:?usage: debian.sh PACKAGE_FOLDER}")
    lintian --fail-on error "$packages"/*.deb
    isolated 1200 "$0" --inside "$packages"
    exit
fi

packages=$2
enter_work_folder
ip link set lo up
mount -t tmpfs tmpfs /run
for folder in usr etc var; do
    mkdir -p /run/overlay/$folder/{upper,work}
    mount -t overlay overlay -o "lowerdir=/$folder,upperdir=/run/overlay/$folder/upper,workdir=/run/overlay/$folder/work" /$folder
done

# It looks as if systemd ran, and what it is told is written down.
mkdir -p /run/systemd/system /run/bin
for command in systemctl deb-systemd-invoke; do
    printf '#!/bin/sh\necho "$*" >>/run/told\n' >/run/bin/$command
    chmod +x /run/bin/$command
done
PATH=/run/bin:$PATH
# told TEXT DPKG_ARGUMENT...
told() {
    : >/run/told
    dpkg --path-include='*' "${@:2}" &>dpkg.log || fail "dpkg $2"
    [[ $(paste -sd ';' /run/told) == "$1" ]] || fail "dpkg $2 told systemd: $(paste -sd ';' /run/told)"
}
unit=backstep-server.service
reload='--system daemon-reload'

told "$reload" --install "$packages"/*.deb
ldconfig -p | grep libbackstep.so.0 >/dev/null || fail "the shared library is not known"
desktop-file-validate /usr/share/applications/{backstep,joyride}-client.desktop
for program in {backstep,joyride}{,-server,-client}; do
    man --warnings -l "/usr/share/man/man1/$program.1.gz" 2>man.log | grep -- --version >/dev/null
    [[ ! -s man.log ]] || fail "the man page of $program"
    bash -n "/usr/share/bash-completion/completions/$program"
    zsh -n "/usr/share/zsh/vendor-completions/_$program"
done
[[ $(HOME=$PWD fish -c 'complete -C "backstep replay ver"') == verify* ]] || fail "fish does not complete a command"
[[ $(HOME=$PWD fish -c 'complete -C "backstep-server --ticket"') == --ticket-key* ]] || fail "fish does not complete an option"
"$checkout/tests/package/consume.sh" system
told "$reload" --install "$packages"/backstep-server_*.deb

state=/var/lib/private/backstep
mkdir -p /etc/systemd/system/multi-user.target.wants $state/keys
ln -s /usr/lib/systemd/system/$unit /etc/systemd/system/multi-user.target.wants
touch /etc/backstep/password $state/{keys/server.key,bans.txt,match.replay}
told "stop $unit;$reload" --remove backstep-{client,server,dev} libbackstep0
[[ ! -L /etc/systemd/system/multi-user.target.wants/$unit ]] || fail "a reinstall would start the server"
[[ -e /etc/backstep/server.toml && -e $state/keys/server.key ]] || fail "removing has lost the settings"
told "$reload" --purge backstep-server
[[ ! -e /etc/backstep && $(ls $state) == match.replay ]] || fail "purging must leave the recordings, and nothing else"
echo "The packages install, work and go"
