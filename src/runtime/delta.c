// A delta is a reload of a few values. They are written into the loaded prefab, so it stays the version that the next
// reload is compared with, and that the next spawn gets.
#include "runtime/patch.h"

#include <string.h>

typedef struct Change {
    pc_context *context;
    pc_prefab *prefab;
    uint32_t type;
    uint32_t row;
    const unsigned char *old_value;
    const unsigned char *new_value;
} Change;

static pci_versions versions_of(const pci_instance *instance, const pc_layout *layout, const void *old_value,
                                const void *new_value) {
    return (pci_versions){instance->handles, instance->handles, layout, (const unsigned char *)old_value,
                          (const unsigned char *)new_value};
}

// Rows are depth first, so those below one follow it.
static uint32_t end_of_subtree(const pc_prefab *prefab, uint32_t row) {
    uint32_t end = row + 1;
    while (end < prefab->entity_count && prefab->entities[end].parent >= row)
        end++;
    return end;
}

// The rows, from the changed one on, whose component this spawner has to make again.
static uint32_t end_of_affected(const Change *change, const pc_spawner *spawner) {
    const pc_context *context = change->context;
    bool moves = change->type == context->transform_type || change->type == context->shear_type;
    bool is_input = change->type == spawner->definition;
    for (uint32_t i = 0; i < spawner->input_count; i++) {
        if (moves && spawner->inputs[i] == context->transform_type)
            return end_of_subtree(change->prefab, change->row);
        is_input |= spawner->inputs[i] == change->type;
    }
    return change->row + is_input;
}

static bool follow_with_spawner(const Change *change, const pci_patching *patching, const pc_spawner *spawner) {
    const pci_column *definitions = pci_find_column(change->prefab, spawner->definition);
    uint32_t end = definitions ? end_of_affected(change, spawner) : 0;
    bool is_fine = true;
    for (uint32_t row = change->row; row < end; row++) {
        const void *value = pci_value_at(change->context, definitions, row);
        pc_entity entity = patching->after->handles[row + 1];
        pci_versions versions = versions_of(patching->after, pci_layout(change->context, spawner->definition),
                                            value == change->new_value ? change->old_value : value, value);
        if (value && patching->host->is_alive(patching->host->user, entity))
            is_fine &= pci_respawn(patching, spawner, &versions, entity);
    }
    return is_fine;
}

// A root that the game placed is not the file's to move.
static bool follow_change(const Change *change, const pci_patching *patching) {
    const pc_host *host = patching->host;
    const pci_instance *instance = patching->after;
    pc_entity entity = instance->handles[change->row + 1];
    if (!pci_host_can_edit(host))
        return false;
    if (!entity ||
        (change->row == 0 && change->type == change->context->transform_type && (instance->flags & PCI_IS_PLACED)))
        return true;
    pci_versions versions =
        versions_of(instance, pci_layout(change->context, change->type), change->old_value, change->new_value);
    bool is_fine = pci_patch_value(patching, change->type, &versions, entity);
    for (uint32_t i = 0; i < host->spawner_count; i++)
        is_fine &= follow_with_spawner(change, patching, &host->spawners[i]);
    return is_fine;
}

static void report_failure(pc_context *context, pc_status status, const pci_asset *asset, pc_instance id) {
    pci_fail(context, status, "a change of %s could not be wholly applied: %s", pci_name(context, asset->id),
             status == PC_ERROR_MEMORY ? "out of memory" : "the host or a spawner failed");
    if (pci_reserve_event(context))
        pci_add_event(context, PC_EVENT_FAILED, status, asset->id, id);
}

static void follow_in_instances(const Change *change, pci_batch *batch) {
    pc_context *context = change->context;
    for (uint32_t i = 0; i < context->slot_count; i++) {
        pc_instance id = pci_id_of_slot(context, i);
        pci_instance *instance = pci_find_instance(context, id);
        if (instance && instance->prefab == change->prefab &&
            !follow_change(change, &(pci_patching){context, instance->host, instance, instance, .batch = batch}))
            report_failure(context, PC_ERROR_HOST, change->prefab->asset, id);
    }
}

static unsigned char *find_value(Change *change, const pcf_change *stored) {
    change->row = pci_row_with_id(change->prefab, stored->entity);
    for (uint32_t i = 0; i < change->prefab->column_count && change->row != PCI_NONE; i++) {
        const pci_column *column = &change->prefab->columns[i];
        const pc_type *type = &change->context->desc.types[column->type];
        change->type = column->type;
        if (type->fingerprint == stored->fingerprint && type->layout->size == stored->value.count)
            return (unsigned char *)pci_value_at(change->context, column, change->row);
    }
    return NULL;
}

// `old_value` has room for any type.
static bool apply_change(pc_context *context, pc_prefab *prefab, const pci_load *delta, const pcf_change *stored,
                         unsigned char *old_value, pci_batch *batch) {
    Change change = {context, prefab, .old_value = old_value};
    unsigned char *value = find_value(&change, stored);
    if (!value)
        return false;
    const pc_layout *layout = pci_layout(context, change.type);
    memcpy(old_value, value, layout->size);
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (!layout->fields[i].slot)
            memcpy(value + layout->fields[i].offset, delta->file + stored->value.offset + layout->fields[i].offset,
                   (size_t)layout->fields[i].size * layout->fields[i].count);
    if (memcmp(old_value, value, layout->size) == 0)
        return false;
    change.new_value = value;
    // The world's plan has copies of the values.
    pci_free(&context->desc.allocator, prefab->plan, prefab->plan_size);
    prefab->plan = NULL;
    follow_in_instances(&change, batch);
    return true;
}

static pci_load *oldest_first(pci_load *deltas) {
    pci_load *reversed = NULL;
    while (deltas) {
        pci_load *earlier = deltas->earlier;
        deltas->earlier = reversed;
        reversed = deltas;
        deltas = earlier;
    }
    return reversed;
}

bool pci_apply_deltas(pc_context *context, pci_asset *asset) {
    pci_load *deltas = oldest_first(asset->deltas);
    pci_load *load = asset->load;
    pci_batch *batch = pci_take_batch(context);
    unsigned char *old_value = (unsigned char *)pci_alloc(&context->desc.allocator, context->largest_type + 1);
    bool has_changed = false;
    asset->deltas = NULL;
    if (!batch || !old_value)
        report_failure(context, PC_ERROR_MEMORY, asset, 0);
    bool can_apply = batch && old_value && pci_header(load)->kind == PCF_PREFAB;
    for (const pci_load *delta = deltas; delta && can_apply; delta = delta->earlier) {
        const pcf_change *changes = (const pcf_change *)(const void *)(delta->file + delta->as.bytes.offset);
        for (uint32_t i = 0; i < delta->as.bytes.count; i++)
            has_changed |= apply_change(context, &load->as.prefab, delta, &changes[i], old_value, batch);
    }
    // It is no file's version any more.
    load->seal = has_changed ? 1 : load->seal;
    pci_free(&context->desc.allocator, old_value, context->largest_type + 1);
    pci_give_batch(context, batch);
    pci_free_load(context, deltas);
    return has_changed;
}
