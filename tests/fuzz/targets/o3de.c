// O3DE's prefabs and scene manifests: translated, cooked and spawned.
#include "fuzz/fuzz.h"

bool fuzz_o3de(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    return parts_are_json(arena, &parts, "prefab") && parts_are_json(arena, &parts, ".assetinfo") &&
           project_try(arena, &parts, "fuzzed.prefab");
}
