// Changes that merge as text, but cannot both hold. Without types, any string in a component counts as a reference.
#include "prefab/edit/merge.h"

static const char *const SIDES[] = {"our", "their"};

typedef struct Removals {
    VEC(const Difference *) list;
    StrMap by_address;
} Removals;

static bool is_removal(const Difference *difference) {
    if (!difference->field.size)
        return !difference->after;
    return !difference->is_component && str_is(difference->field, "remove") && difference->after &&
           json_bool(difference->after->source);
}

static Removals removals_in(Arena *arena, const Differences *changes) {
    Removals removals = {0};
    for (size_t i = 0; i < changes->count; i++) {
        if (!is_removal(&changes->items[i]))
            continue;
        str_map_add(arena, &removals.by_address, changes->items[i].entity, (uint32_t)removals.list.count);
        VEC_PUSH(arena, &removals.list, &changes->items[i]);
    }
    return removals;
}

static const Difference *removal_of(const Removals *removals, Str address) {
    for (; address.size;
         address = str_prefix(address, str_find_last(address, '/') + 1), address.size -= address.size > 0)
        if (str_map_get(&removals->by_address, address) != NO_INDEX)
            return removals->list.items[str_map_get(&removals->by_address, address)];
    return NULL;
}

static const Difference *removal_named_in(const Removals *removals, Syntax *value) {
    const Difference *found = removal_of(removals, json_string(value->source));
    SYNTAX_EACH (item, value)
        found = found ? found : removal_named_in(removals, item);
    return found;
}

// The draft's object at the place of one in another tree. It is made if the merge took it out.
static Syntax *counterpart(Syntax *draft, const Syntax *object) {
    if (!object->parent)
        return draft;
    Syntax *holder = counterpart(draft, object->parent);
    Syntax *found = holder ? syntax_find(holder, object->key) : NULL;
    return !holder || (found && found->dispute) ? NULL : syntax_ensure(holder, object->key, true);
}

Syntax *merge_member_like(Syntax *root, const Syntax *member) {
    return member->parent ? syntax_find(merge_member_like(root, member->parent), member->key) : root;
}

bool merge_dispute_member(Merge *merge, const Syntax *member) {
    Syntax *object = counterpart(merge->transaction->draft, member->parent);
    Syntax *present = syntax_find(object, member->key);
    if (!object || (present && present->dispute))
        return false;
    merge_dispute(merge, object, member->key, merge_member_like(merge->sides[0], member),
                  merge_member_like(merge->sides[1], member));
    return true;
}

static void find_uses_of_removed(Merge *merge, const Differences *changes, size_t side) {
    Removals removals = removals_in(merge->transaction->arena, &changes[1 - side]);
    for (size_t i = 0; i < changes[side].count && removals.list.count; i++) {
        const Difference *change = &changes[side].items[i];
        if (!change->after || !change->field.size || is_removal(change))
            continue;
        const Difference *removal = removal_of(&removals, change->entity);
        bool is_edit = removal != NULL;
        if (!removal && (change->is_component || str_is(change->field, "parent") || str_is(change->field, "before")))
            removal = removal_named_in(&removals, change->after);
        if (removal && merge_dispute_member(merge, removal->after ? removal->after : removal->before))
            merge_report(merge, "%s side deletes \"%.*s\", and %s side %s: %.*s %.*s = %.*s", SIDES[1 - side],
                         STR_ARG(removal->entity), SIDES[side], is_edit ? "edits it" : "refers to it",
                         STR_ARG(change->entity), STR_ARG(change->field), STR_ARG(syntax_compact(change->after)));
    }
}

static Syntax *parent_entity(Syntax *entities, Syntax *entity) {
    Syntax *parent = syntax_find(entity, STR("parent"));
    Str address = parent && !parent->dispute ? json_string(parent->source) : (Str){0};
    return address.size ? syntax_find(entities, str_cut(&address, '/')) : NULL;
}

static void dispute_loop(Merge *merge, Syntax *entities, Syntax *start) {
    Syntax *entity = start;
    do {
        Syntax *parent = syntax_find(entity, STR("parent"));
        Syntax *next = parent_entity(entities, entity);
        if (!syntax_means_same(parent, merge_member_like(merge->sides[0], parent)) &&
            merge_dispute_member(merge, parent))
            merge_report(merge, "the two sides' new parents put \"%.*s\" below itself", STR_ARG(entity->key));
        entity = next;
    } while (entity && entity != start);
}

static void find_loops(Merge *merge) {
    Syntax *entities = syntax_find(merge->transaction->draft, STR("entities"));
    IdMap walks = {0};
    uint32_t walk = 0;
    SYNTAX_EACH (start, syntax_kind(entities) == JSON_OBJECT ? entities : NULL) {
        Syntax *entity = start;
        for (walk++; entity && id_map_get(&walks, (uintptr_t)entity) == NO_INDEX;
             entity = parent_entity(entities, entity))
            id_map_add(merge->transaction->arena, &walks, (uintptr_t)entity, walk);
        if (entity && id_map_get(&walks, (uintptr_t)entity) == walk)
            dispute_loop(merge, entities, entity);
    }
}

void merge_find_clashes(Merge *merge) {
    Differences changes[] = {prefabs_compare(merge->base, merge->sides[0]),
                             prefabs_compare(merge->base, merge->sides[1])};
    merge_spellings(merge);
    find_loops(merge);
    for (size_t side = 0; side < 2; side++)
        find_uses_of_removed(merge, changes, side);
}
