// What a loaded prefab says about its rows.
#include "runtime/internal.h"

#include <string.h>

static pc_label label_of(const pc_prefab *prefab, pcf_label stored) {
    return (pc_label){prefab->strings + stored.name, stored.index};
}

pc_entity_info pc_prefab_entity(const pc_prefab *prefab, uint32_t row) {
    if (!prefab || row >= prefab->entity_count)
        return (pc_entity_info){.name = "", .layer = {"", -1}};
    const pcf_entity *entity = &prefab->entities[row];
    return (pc_entity_info){.id = entity->id,
                            .name = prefab->strings + entity->name,
                            .active = entity->active != 0,
                            .layer = label_of(prefab, entity->layer),
                            .tag_count = entity->tag_count};
}

pc_label pc_prefab_tag(const pc_prefab *prefab, uint32_t row, uint32_t tag) {
    if (tag >= pc_prefab_entity(prefab, row).tag_count)
        return (pc_label){"", -1};
    return label_of(prefab, prefab->tags[prefab->entities[row].first_tag + tag]);
}

size_t pc_prefab_address(const pc_prefab *prefab, uint32_t row, char *address, size_t size) {
    if (size > 0)
        address[0] = 0;
    if (!prefab || row >= prefab->entity_count)
        return 0;
    pcf_scope last = {prefab->entities[row].key, prefab->entities[row].scope};
    size_t length = strlen(prefab->strings + last.key);
    for (uint32_t scope = last.outer; scope != PCF_NO_ROW; scope = prefab->scopes[scope].outer)
        length += strlen(prefab->strings + prefab->scopes[scope].key) + 1;
    if (length >= size)
        return length;
    char *end = address + length;
    *end = 0;
    for (pcf_scope step = last;; step = prefab->scopes[step.outer]) {
        size_t key_length = strlen(prefab->strings + step.key);
        end -= key_length;
        memcpy(end, prefab->strings + step.key, key_length);
        if (step.outer == PCF_NO_ROW)
            return length;
        *--end = '/';
    }
}
