// The built-in world: a table of entities, and a sparse set for each component type.
//
// A handle is a generation over an index. The generation is odd while the entity lives, so no handle is zero.
#include <precast/world.h>

#include "runtime/internal.h"

#include <string.h>

typedef struct WorldEntity {
    const pc_prefab *prefab;
    pc_entity parent;
    uint32_t row; // While the slot is free: the next free index, plus one.
    uint32_t generation;
} WorldEntity;

typedef struct WorldColumn {
    uint32_t item_size;
    uint32_t count;
    uint32_t capacity;
    uint32_t place_capacity;
    uint32_t *places;      // By entity index: the place in the column, plus one.
    unsigned char *values; // One block with `entities` behind it.
    pc_entity *entities;
} WorldColumn;

struct pc_world {
    pc_allocator allocator;
    WorldEntity *entities;
    uint32_t capacity;
    uint32_t used;
    uint32_t alive;
    uint32_t first_free; // Index plus one.
    uint32_t column_count;
    WorldColumn columns[];
};

static WorldEntity *find_entity(const pc_world *world, pc_entity handle) {
    uint32_t index = (uint32_t)handle;
    bool alive = index < world->used && world->entities[index].generation == handle >> 32 && (handle >> 32) % 2 == 1;
    return alive ? &world->entities[index] : NULL;
}

// Zero if there can be no such capacity.
static uint32_t capacity_for(uint32_t capacity, uint64_t wanted, size_t item_size) {
    uint64_t grown = wanted > 2ULL * capacity ? wanted : 2ULL * capacity;
    return grown < UINT32_MAX && grown <= SIZE_MAX / 2 / item_size ? (uint32_t)grown : 0;
}

static bool create_entities(void *user, const pc_prefab *prefab, pc_entity *handles, uint32_t count) {
    pc_world *world = (pc_world *)user;
    uint64_t wanted = (uint64_t)world->alive + count;
    if (wanted > world->capacity) {
        uint32_t capacity = capacity_for(world->capacity, wanted, sizeof(WorldEntity));
        if (!capacity || !pci_grow(&world->allocator, &world->entities, world->capacity * sizeof(WorldEntity),
                                   capacity * sizeof(WorldEntity)))
            return false;
        world->capacity = capacity;
    }
    for (uint32_t row = 0; row < count; row++) {
        uint32_t index = world->first_free ? world->first_free - 1 : world->used++;
        WorldEntity *entity = &world->entities[index];
        world->first_free = entity->row;
        *entity = (WorldEntity){.prefab = prefab, .row = row, .generation = entity->generation + 1};
        handles[row] = (uint64_t)entity->generation << 32 | index;
    }
    world->alive += count;
    return true;
}

static bool set_parents(void *user, const pc_entity *handles, const pc_entity *parents, uint32_t count) {
    pc_world *world = (pc_world *)user;
    for (uint32_t i = 0; i < count; i++)
        world->entities[(uint32_t)handles[i]].parent = parents[i];
    return true;
}

static size_t value_bytes(const WorldColumn *column, uint32_t capacity) {
    return pci_align_up((size_t)capacity * column->item_size, sizeof(pc_entity));
}

static size_t block_bytes(const WorldColumn *column, uint32_t capacity) {
    return value_bytes(column, capacity) + capacity * sizeof(pc_entity);
}

static bool reserve_column(pc_world *world, WorldColumn *column, uint64_t wanted) {
    if (column->place_capacity < world->capacity) {
        if (!pci_grow(&world->allocator, &column->places, column->place_capacity * sizeof(uint32_t),
                      world->capacity * sizeof(uint32_t)))
            return false;
        column->place_capacity = world->capacity;
    }
    if (wanted <= column->capacity)
        return true;
    uint32_t capacity = capacity_for(column->capacity, wanted, column->item_size + sizeof(pc_entity));
    unsigned char *block =
        capacity ? (unsigned char *)pci_alloc(&world->allocator, block_bytes(column, capacity)) : NULL;
    if (!block)
        return false;
    pc_entity *entities = (pc_entity *)(void *)(block + value_bytes(column, capacity));
    if (column->count > 0) {
        memcpy(block, column->values, (size_t)column->count * column->item_size);
        memcpy(entities, column->entities, column->count * sizeof(pc_entity));
    }
    pci_free(&world->allocator, column->values, block_bytes(column, column->capacity));
    column->values = block;
    column->entities = entities;
    column->capacity = capacity;
    return true;
}

static bool add_column(void *user, uint32_t type, const pc_entity *handles, const void *values, uint32_t count) {
    pc_world *world = (pc_world *)user;
    if (count == 0)
        return true;
    if (type >= world->column_count)
        return false;
    WorldColumn *column = &world->columns[type];
    if (!reserve_column(world, column, (uint64_t)column->count + count))
        return false;
    memcpy(column->values + (size_t)column->count * column->item_size, values, (size_t)count * column->item_size);
    memcpy(column->entities + column->count, handles, count * sizeof *handles);
    for (uint32_t i = 0; i < count; i++)
        column->places[(uint32_t)handles[i]] = ++column->count;
    return true;
}

static void remove_component(WorldColumn *column, uint32_t index) {
    if (index >= column->place_capacity || !column->places[index])
        return;
    size_t place = column->places[index] - 1;
    size_t last = --column->count;
    memmove(column->values + place * column->item_size, column->values + last * column->item_size, column->item_size);
    column->entities[place] = column->entities[last];
    column->places[(uint32_t)column->entities[place]] = (uint32_t)place + 1;
    column->places[index] = 0;
}

static void destroy_entities(void *user, const pc_entity *handles, uint32_t count) {
    pc_world *world = (pc_world *)user;
    for (uint32_t i = count; i-- > 0;) {
        WorldEntity *entity = find_entity(world, handles[i]);
        if (!entity)
            continue;
        for (uint32_t type = 0; type < world->column_count; type++)
            remove_component(&world->columns[type], (uint32_t)handles[i]);
        *entity = (WorldEntity){.row = world->first_free, .generation = entity->generation + 1};
        world->first_free = (uint32_t)handles[i] + 1;
        world->alive--;
    }
}

pc_world *pc_world_create(const pc_context *context) {
    const pc_context_desc *desc = &context->desc;
    pc_world *world = NULL;
    if (!pci_grow(&desc->allocator, &world, 0, sizeof *world + desc->type_count * sizeof(WorldColumn)))
        return NULL;
    world->allocator = desc->allocator;
    world->column_count = desc->type_count;
    for (uint32_t type = 0; type < desc->type_count; type++)
        world->columns[type].item_size = desc->types[type].layout->size;
    return world;
}

void pc_world_destroy(pc_world *world) {
    if (!world)
        return;
    pc_allocator allocator = world->allocator;
    for (uint32_t type = 0; type < world->column_count; type++) {
        WorldColumn *column = &world->columns[type];
        pci_free(&allocator, column->places, column->place_capacity * sizeof(uint32_t));
        pci_free(&allocator, column->values, block_bytes(column, column->capacity));
    }
    pci_free(&allocator, world->entities, world->capacity * sizeof(WorldEntity));
    pci_free(&allocator, world, sizeof *world + world->column_count * sizeof(WorldColumn));
}

pc_host pc_world_host(pc_world *world) {
    return (pc_host){create_entities, set_parents, add_column, destroy_entities, world};
}

uint32_t pc_world_count(const pc_world *world) {
    return world->alive;
}

void *pc_world_get(const pc_world *world, pc_entity entity, uint32_t type) {
    if (type >= world->column_count || !find_entity(world, entity))
        return NULL;
    const WorldColumn *column = &world->columns[type];
    uint32_t place = (uint32_t)entity < column->place_capacity ? column->places[(uint32_t)entity] : 0;
    return place ? column->values + (size_t)(place - 1) * column->item_size : NULL;
}

pc_column pc_world_column(const pc_world *world, uint32_t type) {
    if (type >= world->column_count)
        return (pc_column){0, NULL, NULL};
    const WorldColumn *column = &world->columns[type];
    return (pc_column){column->count, column->entities, column->values};
}

pc_entity pc_world_parent(const pc_world *world, pc_entity handle) {
    const WorldEntity *entity = find_entity(world, handle);
    return entity ? entity->parent : 0;
}

const pc_prefab *pc_world_origin(const pc_world *world, pc_entity handle, uint32_t *row) {
    const WorldEntity *entity = find_entity(world, handle);
    *row = entity ? entity->row : 0;
    return entity ? entity->prefab : NULL;
}
