// Unity's scenes, prefabs, materials and .meta files: translated, cooked and spawned.
#include "fuzz/fuzz.h"

#include "import/unity/yaml.h"

bool fuzz_unity(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    for (const Part *part = parts.items; part < parts.items + parts.count; part++) {
        YamlFile file;
        if ((part == parts.items || str_starts_with(part->bytes, "%YAML")) &&
            !yaml_parse(arena, part->name, part->bytes, diags_create(arena), &file))
            return false;
    }
    return project_try(arena, &parts, "fuzzed.unity");
}
