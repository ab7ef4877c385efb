#!/bin/sh
# Prints src/types/builtin.types.json, from include/precast/components.h. Run it after changing that header.
# Usage: tools/builtin_types.sh PRECAST
set -eu
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp -R "$(dirname "$0")/../include/precast" "$project"
echo '{"types": ["precast/components.h"]}' >"$project/precast.json"
"$1" -C "$project" types -o "$project/builtin.types.json"
cat "$project/builtin.types.json"
