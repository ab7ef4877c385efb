// Settling parents, then removals, then the order of rows.
//
// A removal takes the subtree, and with it whatever an inner file put there. What the same file or one further out
// put there, or changed there, would be work that is silently undone, so it becomes an orphan.
#include "prefab/references.h"
#include "prefab/resolve.h"

bool prefab_is_first_report(Prefab *prefab, const JsonNode *source) {
    size_t count = prefab->reported.count;
    id_map_add(prefab->library.arena, &prefab->reported, (uintptr_t)source, 0);
    return prefab->reported.count > count;
}

void prefab_report_removed(Prefab *prefab, Place place, Str address, Json kept, uint32_t entity) {
    const Layer *remover = prefab->applied.items[prefab->entities[entity].removed_by].layer;
    Place removal = json_key_place(layer_value(remover, remover->remove));
    uint32_t line = diag_wants_suggestions(prefab->library.diags) ? place_line(removal) : 0;
    Str where = line ? str_format(prefab->library.arena, "%.*s:%u", STR_ARG(removal.file), line) : removal.file;
    Diagnostic *orphan = report_orphan(&prefab->library, place, address, kept, "\"%.*s\" is removed by %.*s",
                                       STR_ARG(address), STR_ARG(where));
    // Between another engine's file and a scene, no author could settle it.
    if (remover->document->is_translated && !place.text.data)
        diag_lower_to_warning(prefab->library.diags, orphan);
    const Applied *removing = &prefab->applied.items[prefab->entities[entity].removed_by];
    diag_note(prefab->library.diags, "fix: restore \"%.*s\" with \"remove\": false, or change or delete this",
              STR_ARG(prefab_entity_address(prefab->library.arena, prefab, removing->offset + remover->target)));
}

// The entity that a layer places, if it has the last word on that. Otherwise NO_INDEX.
static uint32_t placed_by(const Prefab *prefab, size_t applied) {
    uint32_t index = prefab->applied.items[applied].offset + prefab->applied.items[applied].layer->target;
    return prefab->entities[index].placed_by == applied ? index : NO_INDEX;
}

// The sibling that it precedes, if that was placed earlier and is still its sibling. Otherwise NO_INDEX.
static uint32_t follower_of(const Prefab *prefab, const Entity *entity) {
    const Applied *placing = &prefab->applied.items[entity->placed_by];
    if (placing->layer->before == 0 || placing->layer->before == NO_INDEX)
        return NO_INDEX;
    const Entity *follower = &prefab->entities[placing->offset + placing->layer->before];
    return follower->parent == entity->parent && follower->placed_by < entity->placed_by
               ? placing->offset + placing->layer->before
               : NO_INDEX;
}

// Layers were applied innermost first and in the order of each file, which is the order that siblings keep.
static void link_children(Prefab *prefab) {
    Arena scratch = {0};
    Entity *entities = prefab->entities;
    uint32_t **ends = ARENA_RAW(&scratch, uint32_t *, prefab->document->entity_count);  // Of each list of children.
    uint32_t **links = ARENA_RAW(&scratch, uint32_t *, prefab->document->entity_count); // What leads to each entity.
    for (size_t i = 0; i < prefab->document->entity_count; i++) {
        entities[i].first_child = NO_INDEX;
        ends[i] = &entities[i].first_child;
    }
    for (size_t i = 0; i < prefab->applied.count; i++) {
        uint32_t index = placed_by(prefab, i);
        if (index == NO_INDEX)
            continue;
        uint32_t follower = follower_of(prefab, &entities[index]);
        uint32_t **link = follower == NO_INDEX ? &ends[entities[index].parent] : &links[follower];
        entities[index].next_sibling = follower;
        **link = index;
        links[index] = *link;
        *link = &entities[index].next_sibling;
    }
    arena_free(&scratch);
}

static uint32_t next_depth_first(const Prefab *prefab, uint32_t index) {
    if (prefab->entities[index].first_child != NO_INDEX)
        return prefab->entities[index].first_child;
    while (index != 0 && prefab->entities[index].next_sibling == NO_INDEX)
        index = prefab->entities[index].parent;
    return index == 0 ? NO_INDEX : prefab->entities[index].next_sibling;
}

static uint32_t depth_of(const Prefab *prefab, uint32_t applied) {
    return applied == NO_INDEX ? NO_INDEX : prefab->applied.items[applied].depth;
}

// The error goes to the outermost file that has a part in the loop.
static void report_loop(Prefab *prefab, uint32_t start) {
    enum { SHOWN = 8 };
    const Entity *entities = prefab->entities;
    for (size_t i = 0; i < prefab->document->entity_count; i++)
        start = entities[start].parent;
    for (uint32_t first = start, i = entities[first].parent; i != first; i = entities[i].parent)
        start = entities[i].placed_by > entities[start].placed_by ? i : start;
    Buffer loop = {.arena = prefab->library.arena};
    uint32_t at = start;
    for (int shown = 0; shown == 0 || (at != start && shown < SHOWN); shown++, at = entities[at].parent)
        buffer_format(&loop, "%.*s -> ", STR_ARG(prefab_entity_address(loop.arena, prefab, at)));
    const Layer *layer = prefab->applied.items[entities[start].placed_by].layer;
    diag_report(prefab->library.diags, DIAG_PARENT_CYCLE,
                json_place(layer->parent_address ? layer_value(layer, layer->parent_address) : layer->json),
                "parents form a loop: %s%s%.*s; change one of them", buffer_text(&loop).data,
                at == start ? "" : "... -> ", STR_ARG(prefab_entity_address(loop.arena, prefab, start)));
}

static bool check_for_loops(Prefab *prefab) {
    link_children(prefab);
    for (uint32_t index = 0; index != NO_INDEX; index = next_depth_first(prefab, index))
        prefab->entities[index].row = 0;
    for (uint32_t index = 0; index < prefab->document->entity_count; index++) {
        if (prefab->entities[index].row == NO_INDEX) {
            report_loop(prefab, index);
            return false;
        }
    }
    return true;
}

// Returns the entities whose parent is an orphan.
static IndexVec spread_removals(Prefab *prefab) {
    IndexVec stranded = {0};
    for (uint32_t index = next_depth_first(prefab, 0); index != NO_INDEX; index = next_depth_first(prefab, index)) {
        Entity *entity = &prefab->entities[index];
        uint32_t above = prefab->entities[entity->parent].removed_by;
        if (above == NO_INDEX || depth_of(prefab, entity->removed_by) <= depth_of(prefab, above))
            continue;
        if (depth_of(prefab, entity->placed_by) <= depth_of(prefab, above))
            VEC_PUSH(prefab->library.arena, &stranded, index);
        else
            entity->removed_by = above;
    }
    return stranded;
}

static void rescue(Prefab *prefab, uint32_t index) {
    Entity *entity = &prefab->entities[index];
    const Applied *placing = &prefab->applied.items[entity->placed_by];
    Json address = layer_value(placing->layer, placing->layer->parent_address);
    if (json_exists(address) && prefab_is_first_report(prefab, address.node))
        prefab_report_removed(prefab, json_place(address), json_string(address), address, entity->parent);
    entity->parent = placing->offset + placing->layer->parent_at_need;
    if (prefab->entities[entity->parent].removed_by != NO_INDEX || entity->parent == index)
        entity->parent = placing->offset;
}

static void report_lost_overrides(Prefab *prefab, uint32_t index) {
    const Entity *entity = &prefab->entities[index];
    for (uint32_t i = entity->first_applied; i != NO_INDEX; i = prefab->applied.items[i].next) {
        const Layer *layer = prefab->applied.items[i].layer;
        bool removes = json_bool(layer_value(layer, layer->remove));
        if (layer->is_override && !removes && depth_of(prefab, i) <= depth_of(prefab, entity->removed_by) &&
            prefab_is_first_report(prefab, layer->json.node))
            prefab_report_removed(prefab, json_key_place(layer->json), json_key(layer->json), layer->json, index);
    }
}

bool prefab_settle_tree(Prefab *prefab) {
    if (!check_for_loops(prefab))
        return false;
    IndexVec stranded = spread_removals(prefab);
    for (size_t i = 0; i < stranded.count; i++)
        rescue(prefab, stranded.items[i]);
    for (size_t i = 0; stranded.count > 0 && i < prefab->document->entity_count; i++)
        prefab->entities[i].row = NO_INDEX;
    if (stranded.count > 0 && !check_for_loops(prefab))
        return false;
    for (uint32_t index = 0; index != NO_INDEX; index = next_depth_first(prefab, index)) {
        Entity *entity = &prefab->entities[index];
        if (index != 0 && entity->removed_by == NO_INDEX)
            entity->removed_by = prefab->entities[entity->parent].removed_by;
        entity->row = entity->removed_by == NO_INDEX ? (uint32_t)prefab->rows.count : NO_INDEX;
        if (entity->removed_by == NO_INDEX)
            VEC_PUSH(prefab->library.arena, &prefab->rows, index);
        else
            report_lost_overrides(prefab, index);
    }
    return true;
}
