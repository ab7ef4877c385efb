#!/bin/sh
# Runs every linter, and leaves a line for each in BUILD/checks.txt.
# Usage: tools/check.sh BUILD
set -u
build=$1
cd "$(dirname "$0")/.." || exit 1
: >"$build/checks.txt"

sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

check_format() {
    sources '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror
}

# A game needs the header that cooking writes. Takes its project and any options, and leaves the header in $output.
write_header() {
    project=$1
    output=$(realpath "$build")/tidy/$(basename "$project")
    shift
    "$build/bin/precast" -C "$project" types "$@" --header -o "$output/precast_types.h"
}

tidy_example() {
    write_header "examples/$1" &&
        clang-tidy --quiet "examples/$1"/*.c -- -std=c11 -Iinclude "-I$output" ${2:+"$2"} 2>/dev/null
}

# Takes a project, then its game's sources. The analyzer is left out, since it spends minutes inside EnTT.
tidy_on_entt() {
    entt=$(realpath "$build")/conda/include
    write_header "$1" -I "$entt" && shift &&
        clang-tidy --quiet '--checks=-clang-analyzer-*' '--header-filter=(integrations|include)/precast/|bench/|tests/' \
            "$@" -- -std=c++20 -Iinclude -Iintegrations "-I$output" -isystem "$entt" '-DPRECAST_COOKED_DIR=""' 2>/dev/null
}

# For sources that get their project only when they run. Takes its name, and a header of components.
make_project() {
    mkdir -p "$build/tidy/$1/assets" && cp "$2" "$build/tidy/$1/components.${2##*.}" &&
        echo '{"precast": 1}' | tee "$build/tidy/$1/assets/small.prefab.json" >"$build/tidy/$1/assets/level.prefab.json" &&
        printf '{"types": ["components.%s"], "foreign_types": {"game::Id": "entity"}}' "${2##*.}" >"$build/tidy/$1/precast.json"
}

tidy_entt() {
    make_project spawn bench/spawn/components.h && tidy_on_entt "$build/tidy/spawn" bench/spawn/main.cpp &&
        make_project hosts tests/hosts/entt_components.hpp && tidy_on_entt "$build/tidy/hosts" tests/hosts/*.cpp &&
        tidy_on_entt examples/entt_game examples/entt_game/game.cpp
}

# Each handle of Windows is a pointer made from a number.
tidy_windows() {
    sources 'src/os/windows/*.c' | xargs -I FILE -P "$(nproc)" clang-tidy --quiet --checks=-performance-no-int-to-ptr FILE -- \
        --target=x86_64-w64-mingw32 -std=c11 -Isrc -Iinclude 2>/dev/null
}

tidy_games() {
    tidy_example town && tidy_example live && tidy_example connected &&
        { [ ! -d "$build/conda/include/entt" ] || [ ! -d /usr/include/glm ] || tidy_entt; } &&
        { [ ! -d /usr/include/ode ] || tidy_example physics; } &&
        { [ ! -d /usr/include/SDL2 ] || tidy_example scatter -isystem/usr/include/SDL2; }
}

tidy_build() {
    sources '*.c' '*.cpp' ':!examples' ':!tests/hosts' ':!bench/spawn' ':!src/os/windows' | xargs -n 1 -P "$(nproc)" \
        clang-tidy --quiet -p "$build" --extra-arg=-Wno-ignored-optimization-argument 2>/dev/null
}

# The games keep one core busy for a minute, so they run beside the rest.
check_tidy() {
    tidy_games &
    games=$!
    tidy_windows && tidy_build
    rest=$?
    wait "$games" && return "$rest"
}

check_flake8() {
    sources '*.py' | xargs /usr/bin/flake8
}

check_mypy() {
    sources '*.py' ':!tests' | MYPYPATH=tests:python xargs /usr/bin/mypy --cache-dir "$build/mypy"
}

check_shellcheck() {
    sources '*.sh' .ci/run | xargs shellcheck
}

record() {
    if [ "$1" = 0 ]; then outcome=passed; else outcome=failed; fi
    echo "$2 $outcome" | tee -a "$build/checks.txt"
}

check_format
record $? clang-format
check_tidy
record $? clang-tidy
check_flake8
record $? flake8
check_mypy
record $? mypy
check_shellcheck
record $? shellcheck
tools/check_layers.sh
record $? layers
! grep -q failed "$build/checks.txt"
