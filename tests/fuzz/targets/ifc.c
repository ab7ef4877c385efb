// An IFC model, in the text that STEP shares: imported, cooked and spawned.
#include "fuzz/fuzz.h"

bool fuzz_ifc(Arena *arena, Str input) {
    return project_try_scene(arena, input, "fuzzed.ifc");
}
