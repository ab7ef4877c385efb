// Spawning is a copy and a fix-up: columns go to the host as they are, unless they hold entities to remap.
#include "runtime/internal.h"

#include <string.h>

typedef struct Spawning {
    const pc_entity *entities;
    unsigned char *memory; // The instance's, which holds its lists.
    size_t used;
} Spawning;

static void remap_values(Spawning *spawning, const pc_layout *layout, unsigned char *values, size_t count);

static void remap_list(Spawning *spawning, const pc_layout *item, unsigned char *at) {
    const void *shared;
    uint64_t count;
    memcpy(&shared, at, sizeof shared);
    memcpy(&count, at + sizeof(uint64_t), sizeof count);
    if (count == 0)
        return;
    unsigned char *own = spawning->memory + pci_align_up(spawning->used, item->align);
    spawning->used = (size_t)(own - spawning->memory) + (size_t)count * item->size;
    memcpy(own, shared, (size_t)count * item->size);
    memcpy(at, &own, sizeof own);
    remap_values(spawning, item, own, (size_t)count);
}

static void remap_values(Spawning *spawning, const pc_layout *layout, unsigned char *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (uint32_t s = 0; s < layout->slot_count; s++) {
            const pc_slot *slot = &layout->slots[s];
            unsigned char *at = values + i * layout->size + slot->offset;
            if (slot->kind == PC_SLOT_ENTITY) {
                uint64_t row_plus_one;
                memcpy(&row_plus_one, at, sizeof row_plus_one);
                if (row_plus_one)
                    memcpy(at, &spawning->entities[row_plus_one - 1], sizeof(pc_entity));
            } else if (slot->kind == PC_SLOT_LIST && slot->item->has_entities) {
                remap_list(spawning, slot->item, at);
            }
        }
    }
}

static size_t handle_bytes(const pc_prefab *prefab) {
    return pci_align_up(prefab->entity_count * sizeof(pc_entity), PCF_MAX_ALIGN);
}

static size_t instance_bytes(const pc_prefab *prefab) {
    return handle_bytes(prefab) + prefab->list_bytes;
}

// `scratch` has room for a handle per row, and behind that for any column that holds entities.
static bool fill_entities(const pc_context *context, const pci_instance *instance, void *scratch) {
    const pc_prefab *prefab = &instance->asset->as.prefab;
    const pc_host *host = &instance->host;
    pc_entity *handles = (pc_entity *)scratch;
    unsigned char *remapped = (unsigned char *)scratch + handle_bytes(prefab);
    Spawning spawning = {instance->entities, (unsigned char *)instance->entities, handle_bytes(prefab)};

    handles[0] = 0;
    for (uint32_t row = 1; row < prefab->entity_count; row++)
        handles[row] = instance->entities[prefab->entities[row].parent];
    if (!host->set_parents(host->user, instance->entities, handles, prefab->entity_count))
        return false;

    for (uint32_t c = 0; c < prefab->column_count; c++) {
        const pci_column *column = &prefab->columns[c];
        const pc_layout *layout = context->desc.types[column->type].layout;
        const void *values = column->values;
        for (uint32_t i = 0; i < column->count; i++)
            handles[i] = instance->entities[column->rows[i]];
        if (layout->has_entities) {
            values = memcpy(remapped, values, (size_t)column->count * layout->size);
            remap_values(&spawning, layout, remapped, column->count);
        }
        if (!host->add_column(host->user, column->type, handles, values, column->count))
            return false;
    }
    return true;
}

static pc_status make_entities(const pc_context *context, const pci_instance *instance) {
    const pc_prefab *prefab = &instance->asset->as.prefab;
    const pc_host *host = &instance->host;
    size_t scratch_size = handle_bytes(prefab) + prefab->scratch_bytes;
    void *scratch = pci_alloc(&context->desc.allocator, scratch_size);
    if (!scratch)
        return PC_ERROR_MEMORY;
    bool created = host->create(host->user, prefab, instance->entities, prefab->entity_count);
    bool filled = created && fill_entities(context, instance, scratch);
    if (created && !filled)
        host->destroy(host->user, instance->entities, prefab->entity_count);
    pci_free(&context->desc.allocator, scratch, scratch_size);
    return filled ? PC_OK : PC_ERROR_HOST;
}

static void return_slot(pc_context *context, uint32_t index) {
    context->instances[index].asset = NULL;
    context->instances[index].next_free = context->first_free_instance;
    context->first_free_instance = index + 1;
}

static bool take_slot(pc_context *context, uint32_t *index) {
    if (!context->first_free_instance) {
        uint32_t old = context->instance_capacity;
        uint32_t capacity = old ? old * 2 : 16;
        if (!pci_grow(&context->desc.allocator, &context->instances, old * sizeof(pci_instance),
                      capacity * sizeof(pci_instance)))
            return false;
        context->instance_capacity = capacity;
        while (capacity > old)
            return_slot(context, --capacity);
    }
    *index = context->first_free_instance - 1;
    context->first_free_instance = context->instances[*index].next_free;
    return true;
}

// The slot stays empty until the host is done, since its callbacks may spawn too and so move the table.
static pc_status spawn_in_slot(pc_context *context, pci_asset *asset, const pc_host *host, uint32_t index) {
    size_t size = instance_bytes(&asset->as.prefab);
    pci_instance instance = {.generation = context->instances[index].generation + 1,
                             .asset = asset,
                             .host = *host,
                             .entities = (pc_entity *)pci_alloc(&context->desc.allocator, size)};
    pc_status status = instance.entities ? make_entities(context, &instance) : PC_ERROR_MEMORY;
    if (status == PC_OK) {
        context->instances[index] = instance;
    } else {
        pci_free(&context->desc.allocator, instance.entities, size);
        return_slot(context, index);
    }
    return status;
}

pc_status pc_spawn(pc_context *context, const pc_spawn_desc *desc, pc_instance *instance) {
    const pc_host *host = &desc->host;
    pci_asset *asset = pci_find_asset(context, desc->prefab);
    *instance = 0;
    if (!asset)
        return pci_fail(context, PC_ERROR_USAGE, "the prefab is not loaded; call pc_acquire before pc_spawn");
    const char *name = pci_string(asset, pci_header(asset)->name);
    if (pci_header(asset)->kind != PCF_PREFAB)
        return pci_fail(context, PC_ERROR_USAGE, "%s is no prefab, so it cannot be spawned", name);
    if (!host->create || !host->set_parents || !host->add_column || !host->destroy)
        return pci_fail(context, PC_ERROR_USAGE, "the host for %s lacks a callback", name);

    pc_acquire(context, desc->prefab);
    uint32_t index;
    pc_status status = take_slot(context, &index) ? spawn_in_slot(context, asset, host, index) : PC_ERROR_MEMORY;
    if (status == PC_OK) {
        *instance = (uint64_t)context->instances[index].generation << 32 | (index + 1);
        return PC_OK;
    }
    pci_fail(context, status, "%s while spawning %s", status == PC_ERROR_HOST ? "the host failed" : "out of memory",
             name);
    pc_release(context, desc->prefab);
    return status;
}

static const pci_instance *find_instance(const pc_context *context, pc_instance id) {
    uint32_t index = (uint32_t)id - 1;
    if (index >= context->instance_capacity)
        return NULL;
    const pci_instance *instance = &context->instances[index];
    return instance->asset && instance->generation == id >> 32 ? instance : NULL;
}

static void despawn_slot(pc_context *context, uint32_t index) {
    pci_instance instance = context->instances[index];
    const pc_prefab *prefab = &instance.asset->as.prefab;
    return_slot(context, index);
    instance.host.destroy(instance.host.user, instance.entities, prefab->entity_count);
    pci_free(&context->desc.allocator, instance.entities, instance_bytes(prefab));
    pc_release(context, instance.asset->id);
}

void pc_despawn(pc_context *context, pc_instance instance) {
    if (find_instance(context, instance))
        despawn_slot(context, (uint32_t)instance - 1);
}

void pci_free_instances(pc_context *context) {
    for (uint32_t i = 0; i < context->instance_capacity; i++)
        if (context->instances[i].asset)
            despawn_slot(context, i);
    pci_free(&context->desc.allocator, context->instances, context->instance_capacity * sizeof(pci_instance));
}

const pc_entity *pc_instance_entities(const pc_context *context, pc_instance id, uint32_t *count) {
    const pci_instance *instance = find_instance(context, id);
    *count = instance ? instance->asset->as.prefab.entity_count : 0;
    return instance ? instance->entities : NULL;
}

pc_entity pc_instance_find(const pc_context *context, pc_instance id, const char *address) {
    const pci_instance *instance = find_instance(context, id);
    if (!instance)
        return 0;
    const pc_prefab *prefab = &instance->asset->as.prefab;
    uint64_t wanted = pcf_fnv(PCF_FNV_START, address, strlen(address));
    uint32_t low = 0;
    uint32_t high = prefab->entity_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t row = prefab->rows_by_id[middle];
        if (prefab->entities[row].id == wanted)
            return instance->entities[row];
        if (prefab->entities[row].id < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}
