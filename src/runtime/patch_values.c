// A reload's work on components, cooked and spawned.
#include "runtime/patch.h"

#include <string.h>

// One type in both versions. Either column may be null.
typedef struct Pair {
    const pci_patching *patching;
    uint32_t type;
    const pci_column *before;
    const pci_column *after;
} Pair;

static Pair pair_of(const pci_patching *patching, uint32_t type) {
    return (Pair){patching, type, pci_find_column(patching->before->prefab, type),
                  pci_find_column(patching->after->prefab, type)};
}

// Either value may be null. A root that the game placed is not the file's to move.
static pci_versions versions_at(const Pair *pair, uint32_t row) {
    const pci_patching *patching = pair->patching;
    const pc_context *context = patching->context;
    pci_versions versions = {patching->before->handles, patching->after->handles,
                             .layout = pci_layout(context, pair->type)};
    bool is_new = patching->flags[row] & PCI_ROW_IS_NEW;
    if (!(patching->flags[row] & PCI_ROW_LIVES) ||
        (row == 0 && !is_new && pair->type == context->transform_type && (patching->before->flags & PCI_IS_PLACED)))
        return versions;
    versions.old_value =
        is_new ? NULL : (const unsigned char *)pci_value_at(context, pair->before, patching->old_rows[row]);
    versions.new_value = (const unsigned char *)pci_value_at(context, pair->after, row);
    return versions;
}

static bool has_changed(const pci_versions *versions) {
    return versions->old_value && versions->new_value ? pci_value_differs(versions)
                                                      : versions->old_value || versions->new_value;
}

static const void *remapped(const Pair *pair, const pci_versions *versions) {
    void *value = memcpy(pair->patching->batch->values, versions->new_value, versions->layout->size);
    pci_remap(pair->patching->after, pair->after, versions->layout, value, 1);
    return value;
}

static bool write_changed_fields(const Pair *pair, const pci_versions *versions, pc_entity entity) {
    const pc_host *host = pair->patching->host;
    const void *value = remapped(pair, versions);
    bool is_fine = true;
    for (const pc_field *field = versions->layout->fields;
         field && field < versions->layout->fields + versions->layout->field_count; field++)
        for (uint32_t i = 0; i < field->count; i++)
            if (!versions->old_value || pci_field_differs(versions, field, i))
                is_fine &=
                    host->update(host->user, pair->type, entity, value, field->offset + i * field->size, field->size);
    return is_fine;
}

// A component that the game took away stays away, unless the file adds it anew.
static bool patch_component(const Pair *pair, const pci_versions *versions, pc_entity entity) {
    const pc_host *host = pair->patching->host;
    if (!versions->new_value)
        return host->remove(host->user, pair->type, entity);
    if (host->read(host->user, pair->type, entity, NULL))
        return write_changed_fields(pair, versions, entity);
    if (versions->old_value)
        pair->patching->after->flags |= PCI_HAS_MISSED_EDITS;
    return versions->old_value || !host->is_alive(host->user, entity) ||
           host->add_column(host->user, pair->type, &entity, remapped(pair, versions), 1);
}

bool pci_patch_value(const pci_patching *patching, uint32_t type, const pci_versions *versions, pc_entity entity) {
    Pair pair = pair_of(patching, type);
    return patch_component(&pair, versions, entity);
}

static bool patch_type(const pci_patching *patching, uint32_t type) {
    Pair pair = pair_of(patching, type);
    bool moves = type == patching->context->transform_type || type == patching->context->shear_type;
    bool is_fine = true;
    for (uint32_t row = 0; row < patching->after->prefab->entity_count; row++) {
        pci_versions versions = versions_at(&pair, row);
        if (!has_changed(&versions))
            continue;
        is_fine &= patch_component(&pair, &versions, patching->after->handles[row + 1]);
        patching->flags[row] |= moves ? PCI_ROW_HAS_MOVED : 0;
    }
    return is_fine;
}

bool pci_patch_components(pci_patching *patching) {
    const pc_prefab *before = patching->before->prefab;
    const pc_prefab *after = patching->after->prefab;
    bool is_fine = true;
    for (uint32_t i = 0; i < after->column_count; i++)
        is_fine &= patch_type(patching, after->columns[i].type);
    for (uint32_t i = 0; i < before->column_count; i++)
        if (!pci_find_column(after, before->columns[i].type))
            is_fine &= patch_type(patching, before->columns[i].type);
    for (uint32_t row = 1; row < after->entity_count; row++)
        patching->flags[row] |= patching->flags[after->entities[row].parent] & PCI_ROW_HAS_MOVED;
    return is_fine;
}

static bool has_changed_input(const pci_patching *patching, const pc_spawner *spawner, uint32_t row) {
    for (uint32_t i = 0; i < spawner->input_count; i++) {
        uint32_t type = spawner->inputs[i];
        if (type == patching->context->transform_type && (patching->flags[row] & PCI_ROW_HAS_MOVED))
            return true;
        if (type >= patching->context->desc.type_count)
            continue;
        Pair pair = pair_of(patching, type);
        pci_versions versions = versions_at(&pair, row);
        if (has_changed(&versions))
            return true;
    }
    return false;
}

// With the game's own changes. Strings and lists are the file's, since those that a host reads out do not last.
static const void *live_definition(const Pair *pair, const pci_versions *versions, pc_entity entity) {
    const pc_host *host = pair->patching->host;
    const pc_layout *layout = versions->layout;
    unsigned char *value = (unsigned char *)remapped(pair, versions);
    unsigned char *live = pair->patching->batch->components + PC_MAX_COMPONENT_SIZE;
    if (layout->size > PCI_COMPONENT_BYTES - PC_MAX_COMPONENT_SIZE || !host->read(host->user, pair->type, entity, live))
        return value;
    for (const pc_field *field = layout->fields; field && field < layout->fields + layout->field_count; field++)
        if (!field->slot || layout->slots[field->slot - 1].kind == PC_SLOT_ENTITY)
            memcpy(value + field->offset, live + field->offset, (size_t)field->size * field->count);
    return value;
}

static bool respawn(const Pair *pair, const pc_spawner *spawner, const pci_versions *versions, pc_entity entity) {
    const pc_host *host = pair->patching->host;
    pci_batch *batch = pair->patching->batch;
    bool has_component = host->read(host->user, spawner->component, entity, batch->components);
    if (has_component && versions->new_value && spawner->update &&
        spawner->update(spawner->user, host, entity, live_definition(pair, versions, entity), batch->components))
        return host->update(host->user, spawner->component, entity, batch->components, 0, spawner->component_size);
    // It is taken from the entity first, so that it is never destroyed twice.
    if (has_component && !host->remove(host->user, spawner->component, entity))
        return false;
    if (has_component && spawner->destroy)
        spawner->destroy(spawner->user, &entity, batch->components, 1);
    // One that is missing was removed by the game or refused by the spawner, and only a new definition is worth a try.
    if (!versions->new_value || !host->read(host->user, spawner->definition, entity, NULL) ||
        (!has_component && !has_changed(versions)))
        return true;
    live_definition(pair, versions, entity);
    batch->entities[0] = entity;
    return pci_make_components(host, spawner, batch, 1);
}

bool pci_respawn(const pci_patching *patching, const pc_spawner *spawner, const pci_versions *versions,
                 pc_entity entity) {
    Pair pair = pair_of(patching, spawner->definition);
    return respawn(&pair, spawner, versions, entity);
}

bool pci_patch_spawned(const pci_patching *patching, const pc_spawner *spawner) {
    Pair pair = pair_of(patching, spawner->definition);
    bool is_fine = true;
    for (uint32_t row = 0; (pair.before || pair.after) && row < patching->after->prefab->entity_count; row++) {
        pci_versions versions = versions_at(&pair, row);
        if (has_changed(&versions) || (versions.new_value && has_changed_input(patching, spawner, row)))
            is_fine &= respawn(&pair, spawner, &versions, patching->after->handles[row + 1]);
    }
    return is_fine;
}
