// The children that take what an entity has no room for.
//
// A patched entity is translated again, and takes back the helpers that its source gave it. So they keep their
// addresses, and other prefabs' overrides stay with them.
#include "import/o3de/expansion.h"

void helpers_open(Expansion *expansion, uint32_t owner) {
    static const Helpers none;
    Slot *slot = &expansion->slots.items[owner];
    expansion->former_helpers = slot->helpers ? slot->helpers : &none;
    slot->helpers = NULL;
}

static uint32_t add(Expansion *expansion, uint32_t owner, HelperRole role, size_t earlier, Str scene) {
    static const char *const names[HELPER_ROLE_COUNT] = {"model", "Light", "Camera", "Collider"};
    Arena *arena = expansion->reading->translation->arena;
    Str key = str_format(arena, "%.*s~~%s", STR_ARG(expansion->level->entities.items[owner].key), names[role]);
    key = earlier ? str_format(arena, "%.*s~~%zu", STR_ARG(key), earlier + 1) : key;
    return expansion_add_helper(expansion, owner, key, str_from(names[role]), scene);
}

uint32_t helpers_take(Expansion *expansion, uint32_t owner, HelperRole role, Str scene) {
    Arena *arena = expansion->reading->translation->arena;
    Slot *slot = &expansion->slots.items[owner];
    Helpers *helpers = slot->helpers = slot->helpers ? slot->helpers : ARENA_NEW(arena, Helpers);
    size_t earlier = helpers->by_role[role].count;
    const Helper *former = earlier < expansion->former_helpers->by_role[role].count
                               ? &expansion->former_helpers->by_role[role].items[earlier]
                               : NULL;
    bool is_kept = former && str_equal(former->scene, scene);
    uint32_t helper = is_kept ? owner + former->distance : add(expansion, owner, role, earlier, scene);
    if (is_kept && !scene.size)
        level_clear(expansion->level, helper);
    if (helper != NO_INDEX)
        VEC_PUSH(arena, &helpers->by_role[role], (Helper){helper - owner, scene});
    return helper;
}

void helpers_close(Expansion *expansion, uint32_t owner) {
    const Helpers *now = expansion->slots.items[owner].helpers;
    for (size_t role = 0; role < HELPER_ROLE_COUNT; role++)
        for (size_t i = 0; i < expansion->former_helpers->by_role[role].count; i++) {
            uint32_t distance = expansion->former_helpers->by_role[role].items[i].distance;
            expansion->level->entities.items[owner + distance].is_removed |=
                !now || i >= now->by_role[role].count || now->by_role[role].items[i].distance != distance;
        }
}
