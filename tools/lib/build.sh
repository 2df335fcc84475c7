# shellcheck shell=bash

# build PRESET [CMAKE OPTION...] [TARGET...]: configures build/PRESET, and builds the targets or else all. In CI a
# warning is an error.
build() {
    local preset=$1 word options=() targets=()
    for word in "${@:2}"; do
        if [[ $word == -* ]]; then options+=("$word"); else targets+=(--target "$word"); fi
    done
    cmake --preset "$preset" --log-level=WARNING ${CI:+-DBACKSTEP_WERROR=ON} "${options[@]}" >/dev/null
    cmake --build --preset "$preset" --parallel "$(nproc)" "${targets[@]}" >&2
}
