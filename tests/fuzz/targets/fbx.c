// An FBX file, binary or text: imported, cooked and spawned.
#include "fuzz/fuzz.h"

bool fuzz_fbx(Arena *arena, Str input) {
    return project_try_scene(arena, input, "fuzzed.fbx");
}
