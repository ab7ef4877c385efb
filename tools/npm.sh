#!/bin/sh
# Installs from npm the independent readers that the tests hold cooked art against, unless they are there.
# Usage: tools/npm.sh FOLDER
set -eu
folder=$1
pinned="gltf-validator@2.0.0-dev.3.10 ktx-parse@2.0.0 mikktspace@1.1.1"

missing=
for package in $pinned; do
    grep -qs "\"version\": *\"${package#*@}\"" "$folder/node_modules/${package%@*}/package.json" || missing=yes
done
[ -n "$missing" ] || exit 0

if ! command -v node >/dev/null || ! command -v npm >/dev/null; then
    "$(dirname "$0")/packages.sh" node
fi
if ! command -v npm >/dev/null; then
    echo "Put npm on the PATH to install these: $pinned" >&2
    exit 0
fi
echo "Installing from npm into $folder: $pinned"
mkdir -p "$folder"
# shellcheck disable=SC2086 # A list of names.
npm install --prefix "$folder" --no-save --no-package-lock --ignore-scripts --no-audit --no-fund --silent $pinned
