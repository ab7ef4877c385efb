#include "prefab/identity/identify.h"

#include "base/hash.h"
#include "base/path.h"
#include "prefab/identity/match.h"

typedef struct Identifier {
    Arena *arena;
    Arena scratch;
    Identified *out;
    StrMap suffix_counters; // By a path that several have wanted.
    IndexVec next_suffixes;
    Buffer wanted;
} Identifier;

static Entry *entry_of(const Identified *identified, ThingKind kind, uint32_t thing) {
    return &identified->identities.of[kind].items[identified->entries[kind][thing]];
}

static uint64_t node_hash(Str name, const Signature *signature) {
    return hash_mix(hash_quick(name), signature_hash(signature));
}

static bool is_in(const IdMap *scene, const Entry *entry) {
    Str name = path_without_suffix(path_file_name(entry->path), NULL);
    return !entry->is_gone && id_map_get(scene, node_hash(name, &entry->signature)) != NO_INDEX;
}

// A merge of two exports keeps both sides' signatures, since git then keeps only one side's scene.
static bool prefers_rivals(Arena *scratch, const Entries *entries, const ThingList *nodes) {
    IdMap scene = {0};
    long lead = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const Entry *entry = &entries->items[i];
        for (size_t k = 0, end = entry->rival && scene.count == 0 ? nodes->count : 0; k < end; k++)
            id_map_add(scratch, &scene, node_hash(nodes->items[k].name, &nodes->items[k].signature), 0);
        if (entry->rival)
            lead += is_in(&scene, entry->rival) - is_in(&scene, entry);
    }
    return lead > 0;
}

static void settle_rivals(Identifier *identifier) {
    Identities *identities = &identifier->out->identities;
    bool takes_them =
        prefers_rivals(&identifier->scratch, &identities->of[THING_NODE], &identifier->out->things.of[THING_NODE]);
    for (size_t kind = 0; kind < THING_KIND_COUNT; kind++) {
        for (size_t i = 0; i < identities->of[kind].count; i++) {
            Entry *entry = &identities->of[kind].items[i];
            if (entry->rival && takes_them) {
                entry_move(identifier->arena, entry, entry->rival->path);
                entry->rival->former = entry->former;
                *entry = *entry->rival;
            }
            entry->rival = NULL;
        }
    }
}

static Str own_path_like(const Entry *entry, Str wanted) {
    for (size_t i = 0; entry && i <= entry->former.count; i++) {
        Str path = i == 0 ? entry->path : entry->former.items[i - 1];
        if (str_equal(path_without_suffix(path, NULL), wanted))
            return path;
    }
    return (Str){0};
}

static Str claim_path(Identifier *identifier, ThingKind kind, Str wanted, uint32_t entry) {
    StrMap *owners = &identifier->out->identities.owners[kind];
    Str path = str_copy(identifier->arena, wanted);
    bool is_root = kind == THING_NODE && str_is(wanted, ".");
    if (!is_root && str_map_add(identifier->arena, owners, path, entry) == entry)
        return path;
    uint32_t counter = str_map_add(&identifier->scratch, &identifier->suffix_counters, path,
                                   (uint32_t)identifier->next_suffixes.count);
    if (counter == identifier->next_suffixes.count)
        VEC_PUSH(&identifier->scratch, &identifier->next_suffixes, 2);
    do
        path = str_format(identifier->arena, "%.*s~~%u", STR_ARG(wanted), identifier->next_suffixes.items[counter]++);
    while (str_map_add(identifier->arena, owners, path, entry) != entry);
    return path;
}

static Str folder_of(const Identified *identified, ThingKind kind, const Thing *thing) {
    if (thing->parent == NO_INDEX)
        return (Str){0};
    return kind == THING_SLOT ? entry_of(identified, THING_MESH, thing->parent)->key
                              : entry_of(identified, kind, thing->parent)->path;
}

static ChangeKind change_of(const Identities *identities, ThingKind kind, const Entry *entry, Str path) {
    if (entry->is_gone)
        return CHANGE_RESTORED;
    if (kind == THING_NODE && identities_owner(identities, kind, path_folder(entry->path)) !=
                                  identities_owner(identities, kind, path_folder(path)))
        return CHANGE_MOVED;
    bool keeps_name = str_equal(path_without_suffix(path_file_name(entry->path), NULL),
                                path_without_suffix(path_file_name(path), NULL));
    return keeps_name ? CHANGE_CARRIED : CHANGE_RENAMED;
}

static void record_thing(Identifier *identifier, ThingKind kind, uint32_t index, const Fate *fates) {
    Identified *out = identifier->out;
    const Thing *thing = &out->things.of[kind].items[index];
    Entries *entries = &out->identities.of[kind];
    uint32_t *number = &out->entries[kind][index];
    Entry *entry = *number == NO_INDEX ? NULL : &entries->items[*number];
    Buffer *wanted = &identifier->wanted;
    wanted->size = 0;
    buffer_add(wanted, folder_of(out, kind, thing));
    buffer_add_text(wanted, wanted->size ? "/" : "");
    buffer_add(wanted, thing->name);
    *number = entry ? *number : (uint32_t)entries->count;
    Str path = own_path_like(entry, buffer_text(wanted));
    path = path.size ? path : claim_path(identifier, kind, buffer_text(wanted), *number);
    if (!entry) {
        VEC_PUSH(identifier->arena, entries, (Entry){path, path, .signature = thing->signature});
        VEC_PUSH(identifier->arena, &out->changes, (Change){kind, CHANGE_ADDED, .entry = *number});
        return;
    }
    if (entry->is_gone || !str_equal(entry->path, path))
        VEC_PUSH(identifier->arena, &out->changes,
                 (Change){kind, change_of(&out->identities, kind, entry, path), *number, entry->path,
                          fates[*number].by_stamp});
    entry_move(identifier->arena, entry, path);
    *entry = (Entry){entry->key, path, entry->former, .signature = thing->signature};
}

static void record_loss(Identifier *identifier, ThingKind kind, uint32_t number, const Fate *fate) {
    Entry *entry = &identifier->out->identities.of[kind].items[number];
    if (!entry->is_gone) {
        ChangeKind change = fate->is_in_doubt ? CHANGE_DOUBTFUL : CHANGE_REMOVED;
        VEC_PUSH(identifier->arena, &identifier->out->changes, (Change){kind, change, number, entry->path, false});
        entry->is_gone = true;
        entry->is_in_doubt = fate->is_in_doubt;
    } else if (entry->is_in_doubt || fate->hint_count == 0) {
        return;
    }
    entry->candidates.count = 0;
    for (size_t i = 0; i < fate->hint_count; i++)
        VEC_PUSH(
            identifier->arena, &entry->candidates,
            (Candidate){entry_of(identifier->out, kind, fate->hints[i].thing)->key, str_from(fate->hints[i].reason)});
}

static void record_fates(Identifier *identifier, ThingKind kind, const Fate *fates) {
    Identified *out = identifier->out;
    uint32_t recorded = (uint32_t)out->identities.of[kind].count;
    size_t count = out->things.of[kind].count;
    out->entries[kind] = memset(ARENA_RAW(identifier->arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
    identifier->suffix_counters = (StrMap){0};
    for (uint32_t i = 0; i < recorded; i++)
        if (fates[i].thing != NO_INDEX)
            out->entries[kind][fates[i].thing] = i;
    for (uint32_t i = 0; i < count; i++)
        record_thing(identifier, kind, i, fates);
    for (uint32_t i = 0; i < recorded; i++)
        if (fates[i].thing == NO_INDEX)
            record_loss(identifier, kind, i, &fates[i]);
}

// A node that is gone goes along with the scene, so that it is known again when it comes back.
static void shift_the_gone(Identifier *identifier, const Matrix *shift) {
    Entries *entries = &identifier->out->identities.of[THING_NODE];
    for (size_t i = 0; i < entries->count; i++) {
        Entry *entry = &entries->items[i];
        if (!entry->is_gone)
            continue;
        Pose *pose = arena_copy(identifier->arena, entry->signature.pose, 1, sizeof *pose);
        pose->world = matrix_rounded(matrix_multiply(*shift, pose->world));
        pose->local = path_folder(entry->path).size ? pose->local : pose->world;
        entry->signature.pose = pose;
    }
}

static void note_users(Identifier *identifier, ThingKind kind, ThingKind user_kind) {
    Identified *out = identifier->out;
    for (uint32_t i = 0; i < out->things.of[user_kind].count; i++) {
        const Thing *user = &out->things.of[user_kind].items[i];
        const Entry *holder =
            user_kind == THING_SLOT ? entry_of(out, THING_MESH, user->parent) : entry_of(out, user_kind, i);
        if (user->uses != NO_INDEX)
            out->things.of[kind].items[user->uses].signature.marks.users += hash_mix(hash_fnv(holder->key), 0);
    }
}

static void identify_parts(Identifier *identifier, ThingKind kind) {
    Identified *out = identifier->out;
    ThingList *parts = &out->things.of[kind];
    Str *scopes = kind == THING_SLOT ? ARENA_RAW(&identifier->scratch, Str, parts->count) : NULL;
    parts->items = arena_copy(identifier->arena, parts->items, parts->count, sizeof(Thing));
    for (size_t i = 0; i < parts->count; i++) {
        Thing *part = &parts->items[i];
        part->signature.marks.users =
            scopes && part->uses != NO_INDEX ? hash_fnv(entry_of(out, THING_MATERIAL, part->uses)->key) : 0;
        if (scopes)
            scopes[i] = folder_of(out, kind, part);
    }
    if (kind == THING_MESH || kind == THING_MATERIAL)
        note_users(identifier, kind, kind == THING_MESH ? THING_NODE : THING_SLOT);
    record_fates(identifier, kind, match_parts(&identifier->scratch, kind, &out->identities.of[kind], parts, scopes));
}

Identified identify(Arena *arena, Identities recorded, const Things *things) {
    // Each is known partly by the keys of those before it.
    static const ThingKind parts[] = {THING_MESH, THING_MATERIAL, THING_SLOT, THING_CLIP};
    Identified identified = {*things, .identities = recorded};
    Identifier identifier = {arena, .out = &identified};
    const Matrix *shift;
    identifier.wanted.arena = &identifier.scratch;
    settle_rivals(&identifier);
    record_fates(&identifier, THING_NODE,
                 match_nodes(&identifier.scratch, &identified.identities, &things->of[THING_NODE], &shift));
    if (shift)
        shift_the_gone(&identifier, shift);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        identify_parts(&identifier, parts[i]);
    arena_free(&identifier.scratch);
    return identified;
}

static StrVec keys_of(Arena *arena, const Identified *identified, ThingKind kind) {
    size_t count = identified->things.of[kind].count;
    StrVec keys = {ARENA_RAW(arena, Str, count), count, count};
    for (uint32_t i = 0; i < count; i++)
        keys.items[i] = kind == THING_SLOT ? path_file_name(entry_of(identified, kind, i)->key)
                                           : entry_of(identified, kind, i)->key;
    return keys;
}

SceneKeys identified_keys(Arena *arena, const Identified *identified) {
    SceneKeys keys = {keys_of(arena, identified, THING_NODE), keys_of(arena, identified, THING_MESH),
                      keys_of(arena, identified, THING_MATERIAL), keys_of(arena, identified, THING_CLIP),
                      ARENA_ARRAY(arena, StrVec, identified->things.of[THING_MESH].count)};
    StrVec slots = keys_of(arena, identified, THING_SLOT);
    for (size_t i = 0; i < slots.count; i++) {
        StrVec *own = &keys.slots[identified->things.of[THING_SLOT].items[i].parent];
        own->items = own->count ? own->items : &slots.items[i];
        own->capacity = ++own->count;
    }
    return keys;
}

bool identified_has_renames(const Identified *identified) {
    for (size_t kind = 0; kind < THING_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < identified->things.of[kind].count; i++)
            if (!str_equal(entry_of(identified, (ThingKind)kind, i)->key,
                           entry_of(identified, (ThingKind)kind, i)->path))
                return true;
    return false;
}
