// Meshes, materials, slots and clips have no place, so they are matched by their names, contents and users.
#include "base/hash.h"
#include "base/path.h"
#include "prefab/identity/buckets.h"
#include "prefab/identity/match.h"

enum {
    BY_NAME = 1,
    BY_SHAPE = 2,
    BY_USERS = 4,
    BY_STAMP = 8,
    GONE_TOO = 16,
    IN_ORDER = 32,
    UNLESS_CONTESTED = 64,
    AS_HINT = 128
};

// Strongest first. A new mesh under an old name may well be unrelated, but a material is its name.
static const uint8_t MESH_PASSES[] = {BY_NAME | BY_SHAPE | BY_USERS | IN_ORDER,
                                      BY_STAMP,
                                      BY_STAMP | GONE_TOO,
                                      BY_SHAPE | BY_USERS | GONE_TOO,
                                      BY_NAME | BY_USERS,
                                      BY_NAME | BY_SHAPE | GONE_TOO,
                                      BY_SHAPE,
                                      BY_USERS | UNLESS_CONTESTED,
                                      BY_NAME,
                                      BY_NAME | BY_USERS | GONE_TOO,
                                      0};
static const uint8_t MATERIAL_PASSES[] = {BY_NAME | BY_SHAPE | BY_USERS | IN_ORDER,
                                          BY_STAMP,
                                          BY_STAMP | GONE_TOO,
                                          BY_NAME | BY_SHAPE,
                                          BY_SHAPE | BY_USERS | GONE_TOO,
                                          BY_NAME | BY_USERS,
                                          BY_NAME,
                                          BY_NAME | GONE_TOO,
                                          BY_USERS | AS_HINT,
                                          0};
static const uint8_t SLOT_PASSES[] = {
    BY_NAME | BY_USERS | IN_ORDER, BY_USERS, BY_USERS | GONE_TOO, BY_NAME | IN_ORDER, BY_NAME | GONE_TOO, 0};
static const uint8_t CLIP_PASSES[] = {
    BY_NAME | BY_SHAPE | IN_ORDER, BY_STAMP, BY_STAMP | GONE_TOO, BY_SHAPE, BY_NAME, BY_NAME | GONE_TOO, 0};

typedef struct Side {
    uint64_t scope;
    uint64_t name;
    const Marks *marks;
    bool is_settled;
    bool is_gone;
} Side;

typedef struct PartMatcher {
    Side *before;
    Side *after;
    size_t before_count;
    size_t after_count;
    Fate *fates;
} PartMatcher;

static Buckets file_unsettled(Arena *arena, const Side *sides, size_t count, unsigned pass) {
    Buckets buckets = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Side *side = &sides[i];
        bool lacks_evidence =
            (pass & BY_STAMP && !side->marks->stamp) || (!(pass & BY_NAME) && pass & BY_USERS && !side->marks->users);
        if (side->is_settled || lacks_evidence || (side->is_gone && !(pass & GONE_TOO)))
            continue;
        uint64_t key = hash_mix(side->scope, pass & BY_NAME ? side->name : 0);
        key = hash_mix(key, pass & BY_SHAPE   ? side->marks->shape ^ side->marks->properties
                            : pass & BY_STAMP ? side->marks->stamp
                                              : 0);
        buckets_add(arena, &buckets, hash_mix(key, pass & BY_USERS ? side->marks->users : 0), i);
    }
    return buckets;
}

static void add_hint(Fate *fate, uint32_t thing, const char *reason) {
    fate->hints[fate->hint_count++] = (Hint){thing, reason};
}

static void run_pass(PartMatcher *matcher, Arena *scratch, unsigned pass) {
    Buckets before = file_unsettled(scratch, matcher->before, matcher->before_count, pass);
    Buckets after = file_unsettled(scratch, matcher->after, before.filed.count ? matcher->after_count : 0, pass);
    Buckets names =
        file_unsettled(scratch, matcher->after, pass & UNLESS_CONTESTED ? matcher->after_count : 0, BY_NAME);
    Pairs pairs = buckets_pair(scratch, &before, &after, pass & IN_ORDER ? TIES_IN_ORDER : TIES_REFUSED);
    for (size_t i = 0; i < pairs.count; i++) {
        Pair pair = pairs.items[i];
        Side *entry = &matcher->before[pair.before];
        Fate *fate = &matcher->fates[pair.before];
        const Filed *namesake =
            filed_at(&names, buckets_find(&names, hash_mix(hash_mix(hash_mix(entry->scope, entry->name), 0), 0)).first);
        entry->is_settled = matcher->after[pair.after].is_settled = true;
        fate->is_in_doubt = namesake && namesake->index != pair.after;
        fate->thing = fate->is_in_doubt || pass & AS_HINT ? NO_INDEX : pair.after;
        if (fate->is_in_doubt)
            add_hint(fate, namesake->index, "same name");
        if (fate->thing == NO_INDEX)
            add_hint(fate, pair.after, "used in its place");
    }
    arena_reset(scratch);
}

Fate *match_parts(Arena *arena, ThingKind kind, const Entries *recorded, const ThingList *parts, const Str *scopes) {
    static const uint8_t *const passes[THING_KIND_COUNT] = {CLIP_PASSES, MATERIAL_PASSES, MESH_PASSES, NULL,
                                                            SLOT_PASSES};
    Arena lists = {0};
    Arena scratch = {0};
    PartMatcher matcher = {ARENA_RAW(&lists, Side, recorded->count), ARENA_RAW(&lists, Side, parts->count),
                           recorded->count, parts->count, ARENA_ARRAY(arena, Fate, recorded->count)};
    for (size_t i = 0; i < recorded->count; i++) {
        const Entry *entry = &recorded->items[i];
        Str name = path_without_suffix(path_file_name(entry->path), NULL);
        matcher.before[i] = (Side){hash_quick(path_folder(entry->path)), hash_quick(name), &entry->signature.marks,
                                   false, entry->is_gone};
        matcher.fates[i].thing = NO_INDEX;
    }
    for (size_t i = 0; i < parts->count; i++)
        matcher.after[i] = (Side){hash_quick(scopes ? scopes[i] : (Str){0}), hash_quick(parts->items[i].name),
                                  &parts->items[i].signature.marks, false, false};
    for (const uint8_t *pass = passes[kind]; *pass; pass++)
        run_pass(&matcher, &scratch, *pass);
    arena_free(&scratch);
    arena_free(&lists);
    return matcher.fates;
}
