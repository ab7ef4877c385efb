#include "prefab/identity/record.h"

Entry *identities_owner(const Identities *identities, ThingKind kind, Str path) {
    uint32_t index = str_map_get(&identities->owners[kind], path);
    return index == NO_INDEX ? NULL : &identities->of[kind].items[index];
}

const Entry *identities_called(const Identities *identities, ThingKind kind, Str key) {
    const Entry *owner = identities_owner(identities, kind, key);
    return owner && str_equal(owner->key, key) ? owner : NULL;
}

Str identities_add(Arena *arena, Identities *identities, ThingKind kind, Entry entry) {
    uint32_t index = (uint32_t)identities->of[kind].count;
    Str taken = {0};
    VEC_PUSH(arena, &identities->of[kind], entry);
    for (size_t i = 0; i <= entry.former.count; i++) {
        Str path = i < entry.former.count ? entry.former.items[i] : entry.path;
        if (str_map_add(arena, &identities->owners[kind], path, index) != index)
            taken = path;
    }
    return taken;
}

bool identities_have_past(const Identities *identities) {
    for (size_t kind = 0; kind < THING_KIND_COUNT; kind++)
        for (size_t i = 0; i < identities->of[kind].count; i++)
            if (identities->of[kind].items[i].former.count)
                return true;
    return false;
}

void entry_move(Arena *arena, Entry *entry, Str path) {
    if (str_equal(entry->path, path))
        return;
    StrVec former = {ARENA_RAW(arena, Str, entry->former.count + 1), 0, entry->former.count + 1};
    for (size_t i = 0; i < entry->former.count; i++)
        if (!str_equal(entry->former.items[i], path))
            former.items[former.count++] = entry->former.items[i];
    former.items[former.count++] = entry->path;
    VEC_SORT(&former, str_compare_items);
    entry->former = former;
    entry->path = path;
}

Str path_without_suffix(Str path, uint32_t *suffix) {
    size_t stem = path.size;
    uint32_t number = 0;
    while (stem > 0 && char_is_digit(path.data[stem - 1]))
        stem--;
    bool has_suffix = stem < path.size && str_ends_with(str_prefix(path, stem), "~~");
    for (size_t i = stem; has_suffix && i < path.size; i++)
        number = number * 10 + (uint32_t)(path.data[i] - '0');
    if (suffix)
        *suffix = has_suffix ? number : 1;
    return has_suffix ? str_prefix(path, stem - strlen("~~")) : path;
}
