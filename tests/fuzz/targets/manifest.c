// A manifest of the project's car, or of a scene that comes with it: generated, cooked and spawned.
#include "fuzz/fuzz.h"

bool fuzz_manifest(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    return parts_are_json(arena, &parts, ".json") && project_try(arena, &parts, "car.glb.manifest.json");
}
