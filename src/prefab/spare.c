// A scene's bones are all in its prefab, so that any file can address them. Those that none does are not cooked.
#include "prefab/resolve.h"

static bool is_spare(const Prefab *prefab, const Entity *entity) {
    return entity->first_applied == entity->last_applied && prefab->applied.items[entity->first_applied].layer->is_spare;
}

void prefab_drop_spare_entities(Prefab *prefab) {
    for (size_t row = prefab->rows.count; row-- > 1;) {
        Entity *entity = &prefab->entities[prefab->rows.items[row]];
        if (entity->is_needed || !is_spare(prefab, entity))
            prefab->entities[entity->parent].is_needed = true;
        else
            entity->row = NO_INDEX;
    }
    uint32_t kept = 0;
    for (size_t row = 0; row < prefab->rows.count; row++) {
        uint32_t index = prefab->rows.items[row];
        if (prefab->entities[index].row != NO_INDEX) {
            prefab->entities[index].row = kept;
            prefab->rows.items[kept++] = index;
        }
    }
    prefab->rows.count = kept;
}
