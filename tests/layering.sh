#!/usr/bin/env bash
# Keeps includes pointing the way that docs/architecture.md says, and shows that it would notice.
set -euo pipefail

# The folders of ours that each may include from, beside its own.
declare -A uses=(
    [common/include]=""
    [common/base]=""
    [common/physics]="base"
    [common/netcode]="base"
    [common/runtime]="base netcode"
    [common/arena]="base physics"
    [common/inspect]="base physics netcode runtime arena"
)
# Headers of others that each must do without.
graphics='GLFW/|vulkan/|imgui|AL/'
outside='enet/|sys/|unistd|netinet/|chrono|ctime'
declare -A banned=(
    [common]=$graphics
    [server]=$graphics
    [tools/cli]=$graphics
    [common/netcode]="$outside|thread|mutex|fstream|filesystem"
    [common/physics]="enet/|sys/|unistd|fstream|filesystem"
)

# Prints each include under the current folder that breaks a rule.
offences() {
    local folder
    for folder in "${!uses[@]}"; do
        grep -rsnE '^#include "[^"]*/' "$folder" | grep -vE "#include \"(${folder#common/}|${uses[$folder]// /|})/" || true
    done
    for folder in "${!banned[@]}"; do
        grep -rsnE "^#include <(${banned[$folder]})" "$folder" || true
    done
}

cd "$(dirname "${BASH_SOURCE[0]}")/.."
for folder in common/*/; do
    [[ -v uses[${folder%/}] ]] || { echo "$folder has no rule" && exit 1; }
done
found=$(offences)
[[ -z $found ]] || { printf 'These includes point the wrong way:\n%s\n' "$found" && exit 1; }

spoiled=$(mktemp -d)
trap 'rm -rf "$spoiled"' EXIT
cd "$spoiled"
mkdir -p common/netcode server
printf '#include "physics/world.hpp"\n#include "../arena/game.hpp"\n#include <thread>\n#include "base/time.hpp"\n' >common/netcode/a.cpp
echo '#include <vulkan/vulkan.h>' >server/a.cpp
[[ $(offences | wc -l) == 4 ]] || { echo "The check misses wrong includes" && exit 1; }
