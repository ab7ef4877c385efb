// An .aerscene file: translated, cooked and spawned.
#include "fuzz/fuzz.h"

bool fuzz_aerscene(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    return parts_are_json(arena, &parts, ".aerscene") && project_try(arena, &parts, "fuzzed.aerscene");
}
