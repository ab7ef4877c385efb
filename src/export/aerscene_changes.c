// An .aerscene names a whole model, which says nothing of what a prefab has changed inside it. What was cooked does not
// say so either, so this asks the sources.
#include "export/export.h"

#include "base/text.h"
#include "import/aerscene/format.h"
#include "prefab/resolve.h"

typedef struct Changes {
    bool is_overridden;
    bool is_editable; // Its own definition is in a file that people edit, such as a converted one.
    bool has_collider_override;
} Changes;

static Changes changes_of(const Prefab *prefab, uint32_t entity) {
    Changes changes = {0};
    for (uint32_t at = prefab->entities[entity].first_applied; at != NO_INDEX; at = prefab->applied.items[at].next) {
        const Layer *layer = prefab->applied.items[at].layer;
        if (layer->document->generated || layer->document->is_translated)
            continue;
        *(layer->is_override ? &changes.is_overridden : &changes.is_editable) = true;
        JSON_EACH (component, layer->is_override ? json_get(layer->json, "components") : (Json){0})
            changes.has_collider_override |= str_starts_with(json_key(component), "Collider");
    }
    return changes;
}

static void add_part(Arena *arena, StrMap *parts, Str address, const char *mark) {
    size_t at = str_find_text(address, str_from(mark));
    Str part = str_prefix(address, at + strlen(mark));
    if (at != NOT_FOUND && str_map_get(parts, part) == NO_INDEX)
        str_map_add(arena, parts, str_copy(arena, part), 0);
}

StrMap export_find_changed_parts(Arena *arena, Arena *scratch, Reader *reader, PrefabRules rules, Str name) {
    StrMap parts = {0};
    Prefab prefab;
    if (str_ends_with_folded(name, AERSCENE_SUFFIX) ||
        !prefab_resolve(scratch, reader, rules, diags_create(scratch), name, &prefab))
        return parts;
    for (uint32_t entity = 1; entity < prefab.document->entity_count; entity++) {
        Changes changes = changes_of(&prefab, entity);
        if (!changes.is_overridden && !changes.is_editable)
            continue;
        Str address = prefab_entity_address(scratch, &prefab, entity);
        if (changes.is_overridden)
            add_part(arena, &parts, address, MODEL_CHILD);
        if (changes.has_collider_override)
            address = str_format(scratch, "%.*s" COLLIDER_CHILD, STR_ARG(address));
        add_part(arena, &parts, address, COLLIDER_CHILD);
    }
    return parts;
}
