# shellcheck shell=bash

# build PRESET [CMAKE OPTION...]: configures and builds build/PRESET. In CI a warning is an error.
build() {
    local preset=$1
    shift
    cmake --preset "$preset" --log-level=WARNING ${CI:+-DBACKSTEP_WERROR=ON} "$@" >/dev/null
    cmake --build --preset "$preset" --parallel "$(nproc)" >&2
}
