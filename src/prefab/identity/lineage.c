#include "prefab/identity/lineage.h"

#include "base/hash.h"
#include "base/path.h"
#include "scene/part_kinds.h"

static uint64_t with_steps(uint64_t hash, Str path) {
    while (path.size)
        hash = hash_mix(hash, hash_quick(str_cut(&path, '/')));
    return hash;
}

// From the path that each thing has in the scene itself, without suffixes, to its entry.
static IdMap find_bearers(Arena *arena, const Identified *identified, ThingKind kind) {
    const ThingList *things = &identified->things.of[kind];
    uint64_t *paths = ARENA_RAW(arena, uint64_t, things->count);
    IdMap bearers = {0};
    for (size_t i = 0; i < things->count; i++) {
        const Thing *thing = &things->items[i];
        const Entry *entry = &identified->identities.of[kind].items[identified->entries[kind][i]];
        uint64_t folder = kind == THING_NODE && thing->parent != NO_INDEX ? paths[thing->parent]
                                                                          : with_steps(0, path_folder(entry->path));
        paths[i] = with_steps(folder, thing->name);
        // Only a thing that had to take a suffix, or whose ancestor did, can bear another's path.
        if (str_find_text(entry->path, STR("~~")) != NOT_FOUND)
            id_map_add(arena, &bearers, paths[i], identified->entries[kind][i]);
    }
    return bearers;
}

static KnownPath describe(Arena *arena, const Identities *identities, ThingKind kind, const Entry *entry, Str path) {
    KnownPath known = {path, entry->key, entry->path, .plain = {entry->is_gone, entry->is_in_doubt, false}};
    known.plain.has_moved = kind == THING_NODE && !str_equal(path_folder(path), path_folder(entry->path)) &&
                            identities_owner(identities, kind, path_folder(path)) !=
                                identities_owner(identities, kind, path_folder(entry->path));
    for (size_t i = 0; i < entry->candidates.count; i++) {
        const Entry *candidate = identities_owner(identities, kind, entry->candidates.items[i].key);
        if (!candidate || candidate->is_gone)
            continue;
        VEC_PUSH(arena, &known.closest, candidate->path);
        VEC_PUSH(arena, &known.closest, entry->candidates.items[i].reason);
    }
    return known;
}

static void transfer(Wire *wire, Lineage *lineage) {
    for (size_t kind = 0; kind < THING_KIND_COUNT; kind++) {
        WIRE_VEC(wire, lineage->paths[kind]);
        for (size_t i = 0; i < lineage->paths[kind].count; i++) {
            KnownPath *known = &lineage->paths[kind].items[i];
            Str *texts[] = {&known->path, &known->key, &known->today, &known->bearer};
            for (size_t k = 0; k < COUNT_OF(texts); k++)
                wire_str(wire, texts[k]);
            wire_strs(wire, &known->closest);
            WIRE_PLAIN(wire, known->plain);
        }
    }
}

Str lineage_save(Arena *arena, const Identified *identified) {
    const Identities *identities = &identified->identities;
    Arena scratch = {0};
    Lineage lineage = {0};
    for (ThingKind kind = 0; kind < THING_KIND_COUNT; kind++) {
        IdMap bearers = find_bearers(&scratch, identified, kind);
        for (uint32_t i = 0; i < identities->of[kind].count; i++) {
            const Entry *entry = &identities->of[kind].items[i];
            for (size_t k = 0; k <= entry->former.count && (entry->is_gone || entry->former.count); k++) {
                bool is_former = k < entry->former.count;
                KnownPath known =
                    describe(&scratch, identities, kind, entry, is_former ? entry->former.items[k] : entry->path);
                uint32_t bearer =
                    is_former && bearers.count ? id_map_get(&bearers, with_steps(0, known.path)) : NO_INDEX;
                known.bearer = bearer == NO_INDEX || bearer == i ? (Str){0} : identities->of[kind].items[bearer].path;
                VEC_PUSH(&scratch, &lineage.paths[kind], known);
            }
        }
        // The order must not depend on whether the record was read or has just been made.
        VEC_SORT(&lineage.paths[kind], str_compare_items);
    }
    Wire wire = wire_saver(arena);
    transfer(&wire, &lineage);
    arena_free(&scratch);
    return buffer_text(&wire.output);
}

Lineage lineage_load(Arena *arena, Str bytes) {
    Wire wire = wire_loader(arena, bytes);
    Lineage lineage = {0};
    transfer(&wire, &lineage);
    for (size_t kind = 0; kind < THING_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < lineage.paths[kind].count; i++)
            str_map_add(arena, &lineage.by_path[kind], lineage.paths[kind].items[i].path, i);
    return lineage;
}

const KnownPath *lineage_find(const Lineage *lineage, ThingKind kind, Str path) {
    uint32_t index = str_map_get(&lineage->by_path[kind], path);
    return index == NO_INDEX ? NULL : &lineage->paths[kind].items[index];
}

Str thing_label(Arena *arena, ThingKind kind, Str path) {
    ThingKind read_as;
    thing_from_label(path, &read_as);
    bool is_plain = kind == THING_NODE && read_as == THING_NODE && !str_starts_with(path, "#node/");
    return is_plain ? path : scene_part_name(arena, (Str){0}, THING_WORDS[kind], path);
}

Str thing_from_label(Str label, ThingKind *kind) {
    Str path = str_skip(label, 1);
    size_t word = str_starts_with(label, "#") ? str_choice(str_cut(&path, '/'), THING_WORDS) : NOT_FOUND;
    // A shape is its mesh, as far as identity goes.
    word = str_starts_with(label, "#") && part_is_shape(part_kind(str_skip(label, 1))) ? THING_MESH : word;
    *kind = word == NOT_FOUND ? THING_NODE : (ThingKind)word;
    return word == NOT_FOUND ? label : path;
}
