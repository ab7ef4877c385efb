// The built-in world's storage: a record for each entity, and a table for each set of components.
//
// A handle is a generation over a record's index. The generation is odd while the entity lives, and no entity has the
// index zero. Tables grow by chunks, so growing moves nothing and leaves little unused.
#ifndef PRECAST_RUNTIME_WORLD_STORE_H
#define PRECAST_RUNTIME_WORLD_STORE_H

#include <precast/world.h>

#include "runtime/instances.h"

#include <string.h>

enum { PCW_PAGE_SHIFT = 10, PCW_PAGE_SIZE = 1 << PCW_PAGE_SHIFT };

#define PCW_SWITCHED_OFF 0x80000000U

// Indices of records. The first child's `previous` is the last child.
typedef struct pcw_links {
    uint32_t parent;
    uint32_t first_child;
    uint32_t next;
    uint32_t previous;
} pcw_links;

// Free records come in runs, so that taking many follows no chain. A run's first has the next run in `place`, and its
// length in `row`.
typedef struct pcw_record {
    uint32_t generation;
    uint32_t table;
    uint32_t place;  // In the table.
    uint32_t prefab; // Its number, or zero.
    uint32_t row;    // In the prefab, with PCW_SWITCHED_OFF for the entity's own flag.
    pcw_links links;
} pcw_record;

typedef struct pcw_column {
    uint32_t type;
    uint32_t size;
    size_t offset; // In a chunk, which starts with the entities' handles.
} pcw_column;

typedef struct pcw_table {
    uint32_t count;
    uint32_t shift; // A chunk has two to the power of this many entities.
    unsigned char **chunks;
    uint32_t chunk_count;
    uint32_t chunk_room;
    size_t chunk_size;
    uint64_t signature;
    bool is_inactive;
    uint32_t column_count;
    pcw_column columns[]; // By type.
} pcw_table;

struct pc_world {
    pc_context *context;
    pc_allocator allocator;
    pc_host host;
    uint64_t serial; // Among the context's worlds.
    pcw_record **pages;
    uint32_t page_count; // Those in use. The others are cleared when their turn comes, and so are in the cache then.
    uint32_t allocated_pages;
    uint32_t page_room;
    uint32_t first_free;
    uint32_t free_count;
    uint32_t alive;
    pcw_table **tables;
    uint32_t table_count;
    uint32_t table_room;
    uint32_t *sizes;  // By type.
    uint32_t *wanted; // Room for a set of types.
    uint32_t type_count;
    uint32_t size_room;
    uint32_t wanted_room;
    uint32_t last_table; // The one that was last searched for.
};

static inline pcw_record *pcw_record_at(const pc_world *world, uint32_t index) {
    return &world->pages[index >> PCW_PAGE_SHIFT][index & (PCW_PAGE_SIZE - 1)];
}

// Null if it is gone.
static inline pcw_record *pcw_find(const pc_world *world, pc_entity entity) {
    if ((uint32_t)entity >> PCW_PAGE_SHIFT >= world->page_count || (entity >> 32) % 2 == 0)
        return NULL;
    pcw_record *record = pcw_record_at(world, (uint32_t)entity);
    return record->generation == entity >> 32 ? record : NULL;
}

static inline pc_entity pcw_handle_of(const pc_world *world, uint32_t index) {
    return index ? (uint64_t)pcw_record_at(world, index)->generation << 32 | index : 0;
}

static inline uint32_t pcw_place_in_chunk(const pcw_table *table, uint32_t place) {
    return place & ((1U << table->shift) - 1);
}

static inline pc_entity *pcw_entity_at(const pcw_table *table, uint32_t place) {
    return (pc_entity *)(void *)table->chunks[place >> table->shift] + pcw_place_in_chunk(table, place);
}

static inline unsigned char *pcw_value_at(const pcw_table *table, const pcw_column *column, uint32_t place) {
    return table->chunks[place >> table->shift] + column->offset +
           (size_t)pcw_place_in_chunk(table, place) * column->size;
}

static inline const pcw_column *pcw_column_of(const pcw_table *table, uint32_t type) {
    for (uint32_t i = 0; i < table->column_count; i++)
        if (table->columns[i].type == type)
            return &table->columns[i];
    return NULL;
}

static inline bool pcw_is_own_prefab(const pc_world *world, const pc_prefab *prefab) {
    return prefab->number <= world->context->prefab_room && world->context->prefabs[prefab->number - 1] == prefab;
}

// As the last child. Nothing is read back after a write, since a level's spawn would wait for each.
static inline void pcw_link(const pc_world *world, uint32_t child, uint32_t parent) {
    pcw_links *links = &pcw_record_at(world, child)->links;
    pcw_links *above = &pcw_record_at(world, parent)->links;
    uint32_t last = child;
    if (above->first_child) {
        pcw_links *first = &pcw_record_at(world, above->first_child)->links;
        last = first->previous;
        first->previous = child;
        pcw_record_at(world, last)->links.next = child;
    } else {
        above->first_child = child;
    }
    links->parent = parent;
    links->next = 0;
    links->previous = last;
}

// The records must be dead.
static inline void pcw_free_run(pc_world *world, uint32_t first, uint32_t count) {
    pcw_record *head = pcw_record_at(world, world->first_free);
    world->free_count += count;
    if (world->first_free && world->first_free + head->row == first) {
        head->row += count;
        return;
    }
    pcw_record *record = pcw_record_at(world, first);
    bool joins = first + count == world->first_free;
    record->place = joins ? head->place : world->first_free;
    record->row = joins ? head->row + count : count;
    world->first_free = first;
}

// world.c
void pcw_open_page(pc_world *world);

// Gives handles for so many reserved records, which the caller then has to fill.
static inline void pcw_take_handles(pc_world *world, pc_entity *handles, uint32_t count) {
    world->free_count -= count;
    world->alive += count;
    while (count) {
        if (!world->first_free)
            pcw_open_page(world);
        uint32_t first = world->first_free;
        const pcw_record *head = pcw_record_at(world, first);
        uint32_t left_in_page = PCW_PAGE_SIZE - first % PCW_PAGE_SIZE;
        uint32_t taken = count < head->row ? count : head->row;
        taken = taken < left_in_page ? taken : left_in_page;
        for (uint32_t i = 0; i < taken; i++)
            handles[i] = (uint64_t)(head[i].generation + 1) << 32 | (first + i);
        // The next spawn would wait for its generations.
        for (uint32_t i = taken; i < 2 * taken && i < left_in_page; i++)
            PCI_PREFETCH(&head[i]);
        world->first_free = taken < head->row ? first + taken : head->place;
        if (taken < head->row) {
            pcw_record_at(world, first + taken)->place = head->place;
            pcw_record_at(world, first + taken)->row = head->row - taken;
        }
        handles += taken;
        count -= taken;
    }
}

// world.c
bool pcw_reserve_records(pc_world *world, uint64_t count);
// Each lies in a table with no columns. `prefab` may be null.
bool pcw_create(pc_world *world, const pc_prefab *prefab, const uint32_t *rows, pc_entity *entities, uint32_t count);
void pcw_destroy(pc_world *world, const pc_entity *entities, uint32_t count);

// tables.c. The first takes its types, sorted, from `wanted`, and gives PCI_NONE if memory runs out.
uint32_t pcw_table_for(pc_world *world, uint32_t type_count, bool is_inactive);
bool pcw_grow_table(pc_world *world, pcw_table *table, uint64_t count);
// The last entities take the places of these.
void pcw_vacate(pc_world *world, pcw_table *table, uint32_t first, uint32_t count);
// Moves it to the table that has or lacks that type, which may be PCI_NONE. A new component is not set.
bool pcw_move(pc_world *world, pcw_record *record, uint32_t type, bool has_type, bool is_inactive);
void pcw_free_tables(pc_world *world);

static inline bool pcw_reserve_places(pc_world *world, pcw_table *table, uint64_t more) {
    return table->count + more <= (uint64_t)table->chunk_count << table->shift ||
           pcw_grow_table(world, table, table->count + more);
}

// hierarchy.c
void pcw_unlink(pc_world *world, uint32_t child);
// Moves the entity, and those below it, to the tables that fit their flags.
bool pcw_refresh_activity(pc_world *world, uint32_t top);

// host.c
pc_host pcw_host(pc_world *world);

// shortcut.c
void pcw_place_root(pc_world *world, const pci_spawn *spawn, uint32_t copy, pc_entity root);
pci_outcome pcw_spawn(void *world, const pci_spawn *spawn);
bool pcw_despawn(void *world, const pci_instance *instance);

#endif
