#!/bin/sh
# Installs from conda-forge what Debian does not have, unless it is there: EnTT; SeaweedFS, the tests' S3 server;
# and, into a folder of its own, windows: Python and libcurl as they are built for Windows.
# Usage: tools/conda.sh FOLDER PACKAGE...
set -eu
folder=$1
shift

missing=
platform=
for package in "$@"; do
    case $package in
    entt) [ -d "$folder/include/entt" ] || missing="$missing entt=3.16" ;;
    seaweedfs) [ -x "$folder/bin/weed" ] || command -v weed >/dev/null || missing="$missing seaweedfs" ;;
    windows) [ -f "$folder/python.exe" ] || missing="python=3.11 libcurl" platform=--platform=win-64 ;;
    *) echo "Only entt, seaweedfs and windows come from conda-forge, not $package." >&2 && exit 1 ;;
    esac
done
[ -n "$missing" ] || exit 0

if ! command -v micromamba >/dev/null; then
    echo "Put micromamba on the PATH to install these from conda-forge:$missing" >&2
    exit 0
fi
echo "Installing from conda-forge into $folder:$missing"
mkdir -p "$(dirname "$folder")"
if [ -d "$folder/conda-meta" ]; then action=install; else action=create; fi
# shellcheck disable=SC2086 # A list of names.
micromamba "$action" -y -q -p "$(realpath "$folder")" --override-channels -c conda-forge $platform $missing >/dev/null
