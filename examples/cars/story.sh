#!/bin/sh
# Re-exports the grey-box car of a new project three times, and checks that the level's overrides survive.
# Usage: story.sh PRECAST PROJECT
set -eu
precast=$1
project=$2
cars=$(dirname "$0")

export_car() {
    printf '\n== %s: %s\n' "$1" "$2"
    cp "$cars/$1/car_basic.fbx" "$project/assets/cars/"
    "$precast" -C "$project" build 2>&1
}

ids() {
    "$precast" -C "$project" dump --json levels/town.prefab.json | grep -o '"id": *"[0-9a-f]*"'
}

check_level() {
    "$precast" -C "$project" why levels/town.prefab.json red_car/carBody/spoiler Health.max | grep -x 'Health.max = 20'
    [ "$(ids | grep -cFx "$first_ids")" = "$(echo "$first_ids" | wc -l)" ]
    echo "Every entity has kept its id."
}

first_ids=$(ids)
export_car v2 "final art, with every mesh new"
check_level
export_car v3 "the body is renamed, and the spoiler is in a new group"
check_level
if export_car v4 "the spoiler is deleted, so the build must fail"; then
    exit 1
fi
export_car v3 "the spoiler is back"
check_level
