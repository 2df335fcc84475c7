#!/usr/bin/env bash
# Keeps includes pointing the way that docs/architecture.md says, and shows that it would notice.
set -euo pipefail

# The folders of ours that each may include from, beside its own and the public headers. A folder's own name in an
# include leaves out common/, client/ or tools/games/.
below_client='base geometry view netcode runtime'
declare -A uses=(
    [common/include]=""
    [common/base]=""
    [common/toml]="base"
    [common/geometry]="base"
    [common/physics]="base geometry"
    [common/model]="base geometry toml"
    [common/scene]="geometry toml model"
    [common/view]="base geometry"
    [common/netcode]="base geometry"
    [common/runtime]="base netcode"
    [common/commands]="base netcode runtime"
    [server]="base toml netcode runtime fleet"
    [capi]=""
    [client/overlay]="base netcode runtime"
    [client/world]="$below_client overlay"
    [client/render]="$below_client world device"
    [client/audio]="$below_client world"
    [client/hud]="$below_client world overlay"
    [client/menu]="$below_client world overlay settings input"
    [client/settings]="base runtime render"
    [client/device]="base runtime"
    [client/input]="base runtime world device settings"
    [client/replay]="base runtime overlay"
    [client/app]="$below_client world render audio hud menu settings device input replay overlay"
    [tools/games/arena]=""
    [tools/games/example]=""
    [tools/games/example-c]=""
    [tools/games/joyride]=""
    [tools/probe]="base physics arena"
    [tools/netbench]="netcode runtime arena"
    [tools/peers]="geometry physics runtime commands arena"
)
# The public headers, and those of others, that each must do without.
physics='backstep/(physics|bodies|scene_file)'
graphics='GLFW/|vulkan/|imgui|AL/'
outside='enet/|sys/|unistd|netinet/|chrono|ctime'
system='sys/|arpa/|net(db|inet|/)|(unistd|fcntl|dlfcn|poll|link|pthread|windows|winsock2)\.h|csignal|curl/|fontconfig/'
declare -A banned=(
    [common]=$graphics
    [server]="$physics|$graphics"
    [client]=$physics
    [client/overlay]='GLFW/|vulkan/'
    [client/world]='GLFW/|vulkan/|AL/'
    [tools/games]="backstep/detail/|$graphics"
    [common/commands]=$physics
    [common/runtime]=$physics
    [common/geometry]="$physics|$outside|fstream|filesystem"
    [common/model]=$physics
    [common/view]="$physics|$outside"
    [common/netcode]="$physics|$outside|thread|mutex|fstream|filesystem"
    [common/physics]="backstep/(game|program|client|rules)|enet/|sys/|unistd|fstream|filesystem"
)

# Prints each line under the current folder that breaks a rule.
offences() {
    local folder
    for folder in "${!uses[@]}"; do
        grep -rsnE '^#include "[^"]*/' "$folder" | grep -vE "#include \"(${folder##*/}|${uses[$folder]// /|})/" || true
    done
    for folder in "${!banned[@]}"; do
        grep -rsnE "^#include <(${banned[$folder]})" "$folder" --exclude=audio_library.cpp || true
    done
    # Only the platform's two sides know the operating system.
    grep -rsnE "^#include <($system)|_WIN32|\"/proc/" common server client capi tools/games --exclude-dir={posix,win32} \
        --exclude={socket_api.hpp,backstep.h,platform.cmake} || true
    # The library knows no game. The sample config and the manifests belong to Arena's package.
    grep -rsniE '\b(arena|joyride)' common server client shaders capi --exclude=server.toml --exclude-dir=agones || true
}

cd "$(dirname "${BASH_SOURCE[0]}")/.."
for folder in common/*/ client/*/ tools/games/*/; do
    [[ -v uses[${folder%/}] ]] || { echo "$folder has no rule" && exit 1; }
done
found=$(offences; find common client -maxdepth 1 -name '*.[ch]pp')
[[ -z $found ]] || { printf 'These break the layering:\n%s\n' "$found" && exit 1; }

spoiled=$(mktemp -d)
trap 'rm -rf "$spoiled"' EXIT
cd "$spoiled"
mkdir -p common/netcode tools/games/arena server client/hud
printf '#include "physics/world.hpp"\n#include "../view/a.hpp"\n#include <thread>\n#include "base/time.hpp"\n' >common/netcode/a.cpp
printf '#include "toml/text.hpp"\n#include <backstep/physics.hpp>\n#include "arena/game.hpp"\n' >tools/games/arena/a.cpp
printf '#include <vulkan/vulkan.h>\n#include <unistd.h>\n' >server/a.cpp
echo '// As Arena has it.' >client/hud/a.cpp
[[ $(offences | wc -l) == 7 ]] || { echo "The check misses wrong lines" && exit 1; }
