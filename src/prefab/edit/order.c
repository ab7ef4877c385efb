// Siblings keep the order of the file, after those that a nested prefab brings, unless they name one to go "before".
#include "prefab/edit/spots.h"

static void set_fact(Syntax *entity, const char *key, Str json) {
    Syntax *member = syntax_find(entity, str_from(key));
    if (member && json.data)
        syntax_set_value(member, json);
    else if (member)
        syntax_remove(member);
    else if (json.data)
        syntax_add(entity, str_from(key), json, false);
}

// `next` may be null.
static void put_before(Syntax *entity, Syntax *next) {
    Syntax *entities = entity->parent;
    if (entity == next || entity->next == next)
        return;
    syntax_unlink(entity);
    syntax_link(entities, next ? next->previous : entities->last, entity);
}

static bool can_move(Transaction *transaction, const Spots *spots, uint32_t parent, bool is_ordered) {
    const Entity *entities = transaction->resolved.entities;
    if (spots_with_subtrees(transaction, spots)[parent])
        return transaction_refuse(transaction, "an entity cannot go below itself");
    for (size_t i = 0; i < spots->count; i++)
        if (spots->items[i].inner.size && is_ordered && entities[spots->items[i].number].parent == parent)
            return transaction_refuse(transaction, "the order of a nested prefab's entities is that prefab's own");
    return true;
}

bool transaction_move(Transaction *transaction, Str parent, Str follower) {
    Arena *arena = transaction->arena;
    Spots spots = {0};
    if (!spots_of_selection(transaction, &spots))
        return false;
    const Prefab *prefab = &transaction->resolved;
    uint32_t above = document_find(prefab->document, parent).number;
    uint32_t next = follower.size ? document_find(prefab->document, follower).number : NO_INDEX;
    if (above == NO_INDEX || (follower.size && (next == NO_INDEX || prefab->entities[next].parent != above)))
        return transaction_refuse(transaction, "there is no such place");
    if (!can_move(transaction, &spots, above, follower.size))
        return false;
    Spot after = next == NO_INDEX ? (Spot){0} : spot_of(transaction, prefab, next);
    Syntax *own_next = after.inner.size ? NULL : after.holder;
    Str before = after.inner.size ? json_quoted(arena, document_address_today(arena, prefab->document, follower))
                                  : syntax_compact(syntax_find(own_next, STR("before")));
    Str written = json_quoted(arena, document_address_today(arena, prefab->document, parent));
    StrVec selection = transaction->selection;
    transaction->selection = (StrVec){0};
    for (size_t i = 0; i < spots.count; i++) {
        const Spot *spot = &spots.items[i];
        bool stays_below = prefab->entities[spot->number].parent == above;
        if (spot->inner.size && !stays_below)
            VEC_PUSH(arena, &transaction->selection, selection.items[i]);
        if (spot->inner.size)
            continue;
        if (!stays_below)
            set_fact(spot->holder, "parent", above ? written : (Str){0});
        set_fact(spot->holder, "before", before);
        put_before(spot->holder, own_next);
    }
    bool is_done = transaction_set(transaction, STR("parent"), written);
    transaction->selection = selection;
    transaction->is_resolved = false;
    return is_done;
}
