// The built-in world: a small host for games and tools that have no ECS of their own.
#ifndef PRECAST_WORLD_H
#define PRECAST_WORLD_H

#include <precast/precast.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pc_world pc_world;

/// Takes the context's types and allocator. Returns null if memory runs out.
pc_world *pc_world_create(const pc_context *context);

/// Despawn its instances, or destroy the context, first.
void pc_world_destroy(pc_world *world);

pc_host pc_world_host(pc_world *world);

uint32_t pc_world_count(const pc_world *world);

/// The entity's component of the type at this index of the layout table, or null. Valid until a spawn or despawn.
void *pc_world_get(const pc_world *world, pc_entity entity, uint32_t type);

/// Every component of one type, packed, beside its entity. Valid until a spawn or despawn.
typedef struct pc_column {
    uint32_t count;
    const pc_entity *entities;
    void *values;
} pc_column;

pc_column pc_world_column(const pc_world *world, uint32_t type);

/// Zero for a root, and for an entity that is gone.
pc_entity pc_world_parent(const pc_world *world, pc_entity entity);

/// The prefab and row that the entity came from, for pc_prefab_entity. Null for an entity that is gone.
const pc_prefab *pc_world_origin(const pc_world *world, pc_entity entity, uint32_t *row);

#ifdef __cplusplus
}
#endif

#endif
