#!/bin/sh
# Lists the includes that go against the layers, and fails if there are any. A layer may use only those before it.
# It also lists what only GCC and Clang would compile.
# Usage: tools/check_layers.sh [ROOT]
set -eu
cd "${1:-$(dirname "$0")/..}"
layers="runtime base os json types scene prefab import texture geometry generate cook export script build pipeline edit live builder"
standard="assert|ctype|errno|float|inttypes|limits|math|setjmp|stdalign|stdarg|stdbool|stddef|stdint|stdio|stdlib|string"

# shellcheck disable=SC2016 # The dollars are awk's.
find src apps/view apps/player -name '*.[ch]' -o -name '*.cpp' 2>/dev/null | sort | xargs awk -v layers="$layers" -v standard="$standard" '
function refuse(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why
    failed = 1
}
BEGIN {
    count = split(layers, names, " ")
    for (i = 1; i <= count; i++)
        rank[names[i]] = i
}
FNR == 1 {
    split(FILENAME, path, "/")
    layer = path[2]
    conditions = 0
    if (path[1] == "src" && !(layer in rank))
        refuse(layer " is no layer")
}
# An include guard chooses nothing.
/^ *# *if/ && !/^#ifndef [A-Z0-9_]+_H$/ { conditions++ }
/^ *# *endif/ && conditions { conditions-- }
/(^|[^"])__(builtin_|attribute__|int128|typeof__)/ && !conditions {
    refuse("an extension of GCC needs an #if, and plain C beside it")
}
FILENAME ~ /^apps/ {
    if ($0 ~ /^ *# *include *"/ && ($0 !~ "\"(view|physics|" layer ")/" || $0 ~ /\.\./))
        refuse(layer " has only the public headers, as a game does")
    next
}
/^ *# *include *"/ {
    split($0, quoted, "\"")
    split(quoted[2], path, "/")
    if (!(path[1] in rank) || quoted[2] ~ /\.\./)
        refuse("an include starts with its layer")
    else if (rank[path[1]] > rank[layer])
        refuse(layer " may not use " path[1])
    else if (layer == "build" && path[1] != layer && rank[path[1]] > rank["os"])
        refuse("the build engine knows no asset type, so it may not use " path[1])
}
/^ *# *include *</ && layer == "runtime" && $0 !~ "<(precast/[a-z_]+|" standard ")\\.h>" {
    refuse("the runtime uses libc only")
}
/^ *# *(include *<(unistd|pthread|dlfcn|dirent|fcntl|windows|sys\/)|if.*_WIN32)/ && layer != "os" {
    refuse("only os talks to the system")
}
END { exit failed }'
