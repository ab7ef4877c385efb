// A three-way merge of records. No path is ever dropped, and one that the sides gave to different things is a conflict.
#include "prefab/identity/identify.h"

typedef struct Uniter {
    Arena *arena;
    ThingKind kind;
    const Identities *base;
    const Identities *ours;
    const Identities *theirs;
    Buffer disputed[2]; // The lines of each side.
} Uniter;

static Str owner_key(const Identities *identities, ThingKind kind, Str path) {
    const Entry *owner = identities_owner(identities, kind, path);
    return owner ? owner->key : (Str){0};
}

static Str final_owner(const Uniter *uniter, Str path) {
    Str ours = owner_key(uniter->ours, uniter->kind, path);
    Str theirs = owner_key(uniter->theirs, uniter->kind, path);
    return !ours.size || (theirs.size && str_equal(ours, owner_key(uniter->base, uniter->kind, path))) ? theirs : ours;
}

// Two new nodes of one name. One that both sides have, and that one has worked on since, keeps its mesh or its place.
static bool are_strangers(const Signature *a, const Signature *b) {
    if (!a->pose || (a->marks.stamp && b->marks.stamp))
        return a->pose && a->marks.stamp != b->marks.stamp;
    Vec3 way = vec3_subtract(matrix_column(&a->pose->world, 3), matrix_column(&b->pose->world, 3));
    return vec3_length(way) > 0.35 && (!a->marks.shape || a->marks.shape != b->marks.shape);
}

static bool has_same_state(const Entry *a, const Entry *b) {
    return a && b && a->is_gone == b->is_gone && str_equal(a->path, b->path) &&
           signature_hash(&a->signature) == signature_hash(&b->signature);
}

// Only a relink gives a path a new owner. It says that the owner has become the thing there, which is in question if
// the other side has found that owner again, or has relinked it elsewhere.
static bool is_relink_contradicted(const Uniter *uniter, const Entry *relinked, const Identities *other) {
    const Entry *found = identities_called(other, uniter->kind, relinked->key);
    return found && !found->is_gone &&
           !has_same_state(identities_called(uniter->base, uniter->kind, relinked->key), found);
}

static bool disagree(const Uniter *uniter, Str path, const Entry *ours, const Entry *theirs) {
    Str base = owner_key(uniter->base, uniter->kind, path);
    if (str_equal(ours->key, theirs->key))
        return !str_equal(ours->key, base) && !identities_called(uniter->base, uniter->kind, ours->key) &&
               are_strangers(&ours->signature, &theirs->signature);
    if (str_equal(ours->key, base))
        return is_relink_contradicted(uniter, theirs, uniter->ours);
    return !str_equal(theirs->key, base) || is_relink_contradicted(uniter, ours, uniter->theirs);
}

static void note_dispute(Uniter *uniter, Str path) {
    const Entry *sides[] = {identities_owner(uniter->ours, uniter->kind, path),
                            identities_owner(uniter->theirs, uniter->kind, path)};
    if (!sides[0] || !sides[1] || !disagree(uniter, path, sides[0], sides[1]))
        return;
    for (size_t i = 0; i < 2; i++) {
        entry_write(&uniter->disputed[i], uniter->kind, sides[i]);
        buffer_add_char(&uniter->disputed[i], '\n');
    }
}

static void gather_paths(Uniter *uniter, const Entry *side, Entry *united) {
    for (size_t i = 0; side && i <= side->former.count; i++) {
        Str path = i < side->former.count ? side->former.items[i] : side->path;
        if (str_equal(final_owner(uniter, path), united->key))
            entry_move(uniter->arena, united, path);
    }
}

static Str path_if_kept(const Uniter *uniter, const Entry *entry) {
    return str_equal(final_owner(uniter, entry->path), entry->key) ? entry->path : entry->key;
}

static void unite_entry(Uniter *uniter, Str key, Identities *out) {
    const Entry *base = identities_called(uniter->base, uniter->kind, key);
    const Entry *ours = identities_called(uniter->ours, uniter->kind, key);
    const Entry *theirs = identities_called(uniter->theirs, uniter->kind, key);
    if (!str_equal(final_owner(uniter, key), key))
        return;
    const Entry *newer = !ours || (theirs && has_same_state(base, ours)) ? theirs : ours;
    Entry united = *newer;
    united.path = key;
    united.former = (StrVec){0};
    united.rival = NULL;
    gather_paths(uniter, ours, &united);
    gather_paths(uniter, theirs, &united);
    entry_move(uniter->arena, &united, path_if_kept(uniter, newer));
    const Entry *rival = newer == ours && theirs && !has_same_state(base, theirs) && !has_same_state(ours, theirs)
                             ? theirs
                             : newer->rival;
    if (rival) {
        united.rival = arena_copy(uniter->arena, rival, 1, sizeof *rival);
        united.rival->path = path_if_kept(uniter, rival);
    }
    identities_add(uniter->arena, out, uniter->kind, united);
}

Str identities_unite(Arena *arena, const Identities *base, const Identities *ours, const Identities *theirs,
                     bool *has_conflict) {
    Uniter uniter = {arena, 0, base, ours, theirs, {{.arena = arena}, {.arena = arena}}};
    Identities united = {0};
    for (; uniter.kind < THING_KIND_COUNT; uniter.kind++) {
        for (size_t i = 0; i < ours->of[uniter.kind].count; i++) {
            const Entry *entry = &ours->of[uniter.kind].items[i];
            for (size_t k = 0; k <= entry->former.count; k++)
                note_dispute(&uniter, k < entry->former.count ? entry->former.items[k] : entry->path);
            unite_entry(&uniter, entry->key, &united);
        }
        for (size_t i = 0; i < theirs->of[uniter.kind].count; i++)
            if (!identities_called(ours, uniter.kind, theirs->of[uniter.kind].items[i].key))
                unite_entry(&uniter, theirs->of[uniter.kind].items[i].key, &united);
    }
    Str text = identities_write(arena, &united);
    *has_conflict = uniter.disputed[0].size > 0;
    if (!*has_conflict)
        return text;
    return str_format(arena, "%.*s<<<<<<< ours\n%s=======\n%s>>>>>>> theirs\n", STR_ARG(text),
                      buffer_text(&uniter.disputed[0]).data, buffer_text(&uniter.disputed[1]).data);
}
