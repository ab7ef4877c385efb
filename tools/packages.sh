#!/bin/sh
# Installs the Debian packages that these groups lack, and says so. On other systems it only lists them.
# Usage: tools/packages.sh GROUP...
set -eu

packages_of() {
    case $1 in
    build)
        echo gcc g++ libc6-dev cmake libxxhash-dev libdeflate-dev libzstd-dev liblz4-dev libexpat1-dev libzip-dev
        echo libcurl4-openssl-dev libclang-dev libdraco-dev libmeshoptimizer-dev libstb-dev libastcenc-dev libqhull-dev
        echo libassimp-dev
        echo libpcre2-dev
        ;;
    editor)
        echo libsdl2-dev libimgui-dev libgl-dev libegl-dev libopengl-dev libode-dev libcglm-dev fonts-inter
        echo fonts-font-awesome libfreetype-dev libfontconfig-dev libgl1-mesa-dri libglx-mesa0 libegl-mesa0
        ;;
    test) echo python3-pytest python3-pytest-xdist python3-jsonschema python3-clang libcmocka-dev pkg-config git ;;
    full)
        echo assimp-testmodels gltfpack libglm-dev python3-debugpy python3-numpy blender libreoffice-calc-nogui
        echo glslc openssl nginx-light python3-distributed python3-aiosmtpd python3-pil libsquish-dev
        echo xvfb xdotool libocct-data-exchange-dev dpkg-dev file groff-base zsh fish
        ;;
    bench)
        echo gltfpack python3-numpy ninja-build assimp-testmodels libsquish-dev libyaml-dev python3-pil libjansson-dev
        echo xvfb xdotool
        ;;
    check) echo clang-format clang-tidy flake8 mypy shellcheck libocct-data-exchange-dev ;;
    windows) echo gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev libutfcpp-dev ;;
    wine) echo wine wine64 ;;
    fuzz) echo clang libclang-rt-dev llvm ;;
    package) echo dpkg-dev file ;;
    node) echo nodejs npm ;;
    *) echo "There is no group of packages called $1." >&2 && return 1 ;;
    esac
}

wanted=
for group in "$@"; do
    wanted="$wanted $(packages_of "$group")"
done

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian. If a step fails, install your system's versions of:$wanted"
    exit 0
fi

set --
for package in $wanted; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing missing Debian packages: $*"
as_root apt-get update -qq || true
# With that run level, installing nginx does not start it.
if ! as_root env DEBIAN_FRONTEND=noninteractive RUNLEVEL=1 apt-get install -y -qq --no-install-recommends "$@" >/dev/null; then
    echo "They could not be installed. If a step fails, run as root: apt-get install $*" >&2
fi
