# shellcheck shell=bash
# The Debian 12 packages that each job needs, and a function that installs the missing ones.
# shellcheck disable=SC2034  # the scripts that source this file use the lists

packages_server=(g++ cmake ninja-build pkg-config libglm-dev libcereal-dev libxxhash-dev libzstd-dev libenet-dev
    libcli11-dev libspdlog-dev libfmt-dev libtomlplusplus-dev nlohmann-json3-dev libsodium-dev libmicrohttpd-dev
    libutfcpp-dev libtinygltf-dev libtinyobjloader-dev libstb-dev libcurl4-openssl-dev)
packages_client=(libglfw3-dev libvulkan-dev glslc libimgui-dev mesa-vulkan-drivers fonts-dejavu-core
    libopenal-dev libfontconfig-dev)
packages_tests=(libgtest-dev libgmock-dev xvfb xauth xdotool libx11-dev vulkan-validationlayers iproute2 nftables
    libgl-dev libgl1-mesa-dri fonts-wqy-microhei)
packages_packing=(dpkg-dev file)
packages_package_tests=(lintian desktop-file-utils man-db zsh fish)
packages_animation=(xvfb xdotool ffmpeg faketime)
packages_fuzz=(clang libclang-rt-14-dev)
# clang-tidy 22 skips system headers, and so takes a third of the time of Debian's default.
packages_lint=(git clang-format clang-tidy-22 shellcheck mypy g++-mingw-w64-x86-64-posix)
packages_matrix=(clang qemu-user g++-aarch64-linux-gnu)
packages_windows=(g++-mingw-w64-x86-64-posix make patch xz-utils)
packages_wine=(wine wine64)
# The compiled libraries of `backstep`, which the matrix unpacks for arm64 and does not install.
packages_arm64=(libenet7 libenet-dev libzstd1 libzstd-dev libspdlog1.10 libspdlog-dev libfmt9 libfmt-dev libsodium23
    libsodium-dev)

is_debian_12() {
    grep -qx 'ID=debian' /etc/os-release 2>/dev/null && grep -qx 'VERSION_ID="12"' /etc/os-release
}

# need_packages NAME...: on Debian 12 installs those that are missing, as root or through sudo.
# Elsewhere it names them and carries on, since they may be there under other names; in CI that is a failure.
need_packages() {
    local missing=() name
    for name in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$name" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$name")
    done
    ((${#missing[@]} > 0)) || return 0

    if ! is_debian_12; then
        echo "This is not Debian 12, so nothing is installed for you. These packages, or their equivalents, seem to" \
            "be missing: ${missing[*]}" >&2
        [[ -z ${CI:-} ]]
        return
    fi

    local as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
