// The user's word on what matching could not decide.
#include "prefab/identity/identify.h"

static bool spells_with_suffixes(Str path, Str plain) {
    while (path.size && plain.size)
        if (!str_equal(path_without_suffix(str_cut(&path, '/'), NULL), str_cut(&plain, '/')))
            return false;
    return path.size == 0 && plain.size == 0;
}

// A user who types "crate" means the node that is called so today, even if a node that is gone owns that path.
static Entry *present_entry(const Identities *identities, ThingKind kind, Str path) {
    Entry *owner = identities_owner(identities, kind, path);
    if (owner && !owner->is_gone && str_equal(owner->path, path))
        return owner;
    Entry *bearer = NULL;
    size_t bearers = 0;
    for (size_t i = 0; i < identities->of[kind].count; i++) {
        Entry *entry = &identities->of[kind].items[i];
        if (!entry->is_gone && spells_with_suffixes(entry->path, path)) {
            bearer = entry;
            bearers++;
        }
    }
    return bearers == 1 ? bearer : bearers == 0 && owner && !owner->is_gone ? owner : NULL;
}

static Entry joined(Arena *arena, const Entry *former, Str former_path, const Entry *present) {
    Entry entry = {former ? former->key : present->key, former ? former->path : former_path,
                   .signature = present->signature};
    entry.former = former ? former->former : entry.former;
    for (size_t i = 0; i < present->former.count; i++)
        entry_move(arena, &entry, present->former.items[i]);
    entry_move(arena, &entry, present->path);
    return entry;
}

Str identified_relink(Arena *arena, Identified *identified, ThingKind kind, Str former_path, Str present_path) {
    Identities *identities = &identified->identities;
    const Entry *former = identities_owner(identities, kind, former_path);
    const Entry *present = present_entry(identities, kind, present_path);
    if (!present || present == former)
        return present ? present->key : (Str){0};
    Entries entries = identities->of[kind];
    Entry entry = joined(arena, former, former_path, present);
    identities->of[kind] = (Entries){0};
    identities->owners[kind] = (StrMap){0};
    VEC_EACH (const Entry, each, &entries)
        if (each != former)
            identities_add(arena, identities, kind, each == present ? entry : *each);
    *identified = identify(arena, *identities, &identified->things);
    return entry.key;
}
