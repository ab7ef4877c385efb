// Prefabs and data assets: merged as git would ask, and then built and spawned.
#include "fuzz/fuzz.h"

#include "prefab/edit/compare.h"

// With the project's own level as the base, or else with the third part.
static void merge(Arena *arena, const InputParts *parts) {
    Diags *diags = diags_create(arena);
    Str level = disk_get(STR(ROOT "/Assets/" LEVEL));
    Syntax *base = syntax_parse(arena, STR("base"), parts->count > 2 ? parts->items[2].bytes : level, diags);
    Syntax *theirs = syntax_parse(arena, STR("theirs"), parts->count > 1 ? parts->items[1].bytes : level, diags);
    Transaction ours;
    Diff diff;
    if (syntax_kind(base) != JSON_OBJECT || syntax_kind(theirs) != JSON_OBJECT ||
        !transaction_open(&ours, arena, STR("ours"), parts->items[0].bytes, diags))
        return;
    prefabs_compare(base, ours.draft);
    if (prefabs_merge(&ours, base, theirs) > 0)
        syntax_text(ours.draft);
    else
        transaction_commit(&ours, &diff, NULL);
}

bool fuzz_prefab(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    if (!parts_are_json(arena, &parts, ".json"))
        return false;
    merge(arena, &parts);
    return project_try(arena, &parts, "fuzzed.prefab.json");
}
