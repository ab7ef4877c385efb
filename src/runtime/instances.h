// What the files that make, patch and find instances share.
#ifndef PRECAST_RUNTIME_INSTANCES_H
#define PRECAST_RUNTIME_INSTANCES_H

#include "runtime/internal.h"

// Few enough that a batch stays in the processor's cache.
enum { PCI_BATCH_SIZE = 512, PCI_COMPONENT_BYTES = 16 << 10 };

// Room for the arguments of one call of a host or a spawner.
typedef struct pci_batch {
    size_t value_bytes;
    unsigned char *values; // Both aligned for any type.
    unsigned char *components;
    pc_entity entities[PCI_BATCH_SIZE];
    pc_entity parents[PCI_BATCH_SIZE];
    uint32_t rows[PCI_BATCH_SIZE];
    uint32_t all_rows[PCI_BATCH_SIZE]; // Counting from zero.
    pc_entity *targets[PCI_BATCH_SIZE];
} pci_batch;

// Copies of one prefab, which have their slots and their memory.
typedef struct pci_spawn {
    pc_context *context;
    const pc_host *host;
    pc_prefab *prefab;
    const pc_instance *ids;
    uint32_t count;
    pc_entity parent;
    const unsigned char *transforms;
    const bool *hidden; // The rows to skip, or null.
    bool is_gradual;    // The game may have destroyed entities in between.
    pci_batch *batch;
} pci_spawn;

typedef struct pci_rows {
    uint32_t first;
    uint32_t end;
} pci_rows;

typedef enum pci_outcome { PCI_DONE, PCI_OUT_OF_MEMORY, PCI_DECLINED } pci_outcome;

// A host that can take whole prefabs at once, without the callbacks. It makes all or nothing.
struct pc_shortcut {
    pci_outcome (*spawn)(void *user, const pci_spawn *spawn);
    // False if it leaves that to `destroy`.
    bool (*despawn)(void *user, const pci_instance *instance);
};

static inline pci_slot *pci_slot_at(const pc_context *context, pc_instance id) {
    return &context->slots[(uint32_t)id - 1];
}

static inline pc_instance pci_id_of_slot(const pc_context *context, uint32_t index) {
    return (uint64_t)context->slots[index].generation << 32 | (index + 1);
}

static inline pci_instance *pci_copy(const pci_spawn *spawn, uint32_t copy) {
    return pci_slot_at(spawn->context, spawn->ids[copy])->instance;
}

static inline bool pci_host_can_edit(const pc_host *host) {
    return host->is_alive && host->parent_of && host->read && host->update && host->remove;
}

static inline const pc_layout *pci_layout(const pc_context *context, uint32_t type) {
    return context->desc.types[type].layout;
}

// prefab.c. The first two give null and PCI_NONE if there is none.
const pci_column *pci_find_column(const pc_prefab *prefab, uint32_t type);
uint32_t pci_row_with_id(const pc_prefab *prefab, uint64_t id);
// The place of the first value whose row is not below this one.
uint32_t pci_first_from(const pci_column *column, uint32_t row);
// Null if the row has none. `column` may be null.
const void *pci_value_at(const pc_context *context, const pci_column *column, uint32_t row);

// pool.c
bool pci_pool_reserve(pc_context *context, pc_prefab *prefab, uint32_t count);
void pci_pool_free(pc_context *context, pc_prefab *prefab);

// After pci_pool_reserve. Its handles are not set.
static inline pci_instance *pci_pool_take(pc_prefab *prefab, const pc_host *host, uint64_t flags) {
    pci_instance *instance = prefab->pool.free;
    prefab->pool.free = instance->earlier;
    prefab->pool.free_count--;
    PCI_PREFETCH(prefab->pool.free);
    instance->prefab = prefab;
    instance->host = host;
    instance->earlier = NULL;
    instance->flags = flags;
    instance->handles[0] = 0;
    return instance;
}

// With its earlier memory.
void pci_pool_give(pci_instance *instance);
// Turns the cooked references in a copy of some of the column's values into the instance's handles.
void pci_remap(pci_instance *instance, const pci_column *column, const pc_layout *layout, void *values, size_t count);

// instances.c
bool pci_reserve_slots(pc_context *context, uint32_t count);

static inline pc_instance pci_take_slot(pc_context *context, pci_instance *instance, uint64_t key) {
    uint32_t index = context->first_free_slot - 1;
    pci_slot *slot = &context->slots[index];
    context->first_free_slot = slot->next;
    context->free_slot_count--;
    *slot = (pci_slot){instance, NULL, key, slot->generation + 1, 0};
    return pci_id_of_slot(context, index);
}

// Null if it is not in use.
pci_slot *pci_find_slot(const pc_context *context, pc_instance id);
// Null unless it is whole.
pci_instance *pci_find_instance(const pc_context *context, pc_instance id);
// Null unless only its spawners may still have to run, which can look its entities up.
pci_instance *pci_find_filled(const pc_context *context, pc_instance id);
// Even inside a callback.
void pci_despawn_now(pc_context *context, pc_instance id);
// Around all that calls a host or a spawner. The outermost end despawns what their callbacks asked for.
void pci_end_callbacks(pc_context *context);
void pci_free_instances(pc_context *context);

static inline void pci_begin_callbacks(pc_context *context) {
    context->depth++;
}

// batches.c: the steps of a spawn, through the host's callbacks. Handles must start as zeros.
pci_batch *pci_take_batch(pc_context *context);
void pci_give_batch(pc_context *context, pci_batch *batch);
void pci_free_batch(pc_context *context, pci_batch *batch);
bool pci_create_rows(const pci_spawn *spawn, pci_rows rows);
bool pci_fill_rows(const pci_spawn *spawn, pci_rows rows);
// Both of those for one whole copy that fits a batch, which needs little gathering.
bool pci_make_one(const pci_spawn *spawn);
bool pci_run_spawner(const pci_spawn *spawn, const pc_spawner *spawner, pci_rows rows);

// spawners.c. The definitions and entities are the batch's first ones.
bool pci_make_components(const pc_host *host, const pc_spawner *spawner, pci_batch *batch, uint32_t count);
void pci_destroy_components(const pc_host *host, const pc_spawner *spawner, const pc_entity *entities, uint32_t count);

// spawn.c. A fault is a text that says what is wrong with a call, or null.
const char *pci_prefab_fault(const pc_context *context, const pci_asset *asset, bool is_placed);
pc_status pci_refuse_spawn(pc_context *context, pc_status status, pc_asset prefab, const char *fault);

static inline uint64_t pci_flags_of(const pc_spawn_desc *desc) {
    return (desc->skips_inactive ? (uint64_t)PCI_SKIPS_INACTIVE : 0) | (desc->transforms ? (uint64_t)PCI_IS_PLACED : 0);
}

// gradual.c
pc_status pci_spawn_gradually(pc_context *context, const pc_spawn_desc *desc, uint32_t count, pc_instance *instances);
// The instance itself, or if that is still to replace another, that one.
pc_instance pci_replaced_in_the_end(const pc_context *context, pc_instance id);
// Returns the asset that it held.
pci_asset *pci_cancel_task(pc_context *context, pc_instance id);
void pci_poll_tasks(pc_context *context, uint32_t budget);

// patch.c: brings a whole instance to its asset's present version.
pc_status pci_patch(pc_context *context, pc_instance id);

// delta.c: writes the asset's deltas into its prefab and its instances, and frees them. Returns whether that changed
// any.
bool pci_apply_deltas(pc_context *context, pci_asset *asset);

// identities.c
bool pci_reserve_keys(pc_context *context, uint32_t count);
// By any but those two.
bool pci_key_is_taken(const pc_context *context, uint64_t key, pc_instance first, pc_instance second);
void pci_index_key(pc_context *context, pc_instance id);
void pci_index_entities(pc_context *context, pc_instance id);
void pci_free_indices(pc_context *context);

#endif
