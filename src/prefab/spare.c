// A scene's bones are all in its prefab, so that any file can address them. Those that none does are not cooked.
#include "prefab/resolve.h"

bool prefab_entity_is_spare(const Prefab *prefab, uint32_t index) {
    const Entity *entity = &prefab->entities[index];
    return entity->first_applied == entity->last_applied &&
           prefab->applied.items[entity->first_applied].layer->is_spare;
}

void prefab_drop_spare_entities(Prefab *prefab) {
    for (size_t row = prefab->rows.count; row-- > 1;) {
        Entity *entity = &prefab->entities[prefab->rows.items[row]];
        if (entity->is_needed || !prefab_entity_is_spare(prefab, prefab->rows.items[row]))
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
