// An identity file: written back, united with the project's own, and then matched against the car in a build.
#include "fuzz/fuzz.h"

#include "prefab/identity/identify.h"

#define RECORD "car.glb" IDENTITY_SUFFIX

static Identities read_sound(Arena *arena, Str text) {
    Identities identities = {0};
    Diags *diags = diags_create(arena);
    if (!identities_read(arena, STR(RECORD), text, diags, &identities))
        fail_msg("Precast cannot read what it wrote: %s\n%s", diags->list.items[0].message.data, text.data);
    return identities;
}

bool fuzz_identity(Arena *arena, Str input) {
    Identities given = {0};
    if (!identities_read(arena, STR(RECORD), input, diags_create(arena), &given))
        return false;
    read_sound(arena, identities_write(arena, &given));
    Identities own = read_sound(arena, disk_get(STR(ROOT "/Assets/" RECORD)));
    bool has_conflict = false;
    Str united = identities_unite(arena, &(Identities){0}, &own, &given, &has_conflict);
    if (!has_conflict)
        read_sound(arena, united);
    disk_put(STR(ROOT "/Assets/" RECORD), input);
    project_build(arena, &(StrVec){&STR(LEVEL), 1, 1});
    read_sound(arena, disk_get(STR(ROOT "/Assets/" RECORD)));
    return true;
}
