// What an ECS gives the runtime to be spawned into, and spawners, which make runtime components from definitions.
#ifndef PRECAST_HOST_H
#define PRECAST_HOST_H

#include <precast/precast.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PC_MAX_COMPONENT_SIZE 1024

/// Makes a component that cannot be cooked, such as a physics body, for each entity that has a definition.
/// Spawners run in their order, once all the cooked components and parents are there. Definitions stay components.
typedef struct pc_spawner {
    uint32_t definition;     ///< An index into the layout table.
    uint32_t component;      ///< A type of the host's own, which no other spawner makes.
    uint32_t component_size; ///< Up to PC_MAX_COMPONENT_SIZE. It is copied as bytes.
    /// Fills `components`, which start as zeros: all, or none, and then the whole spawn is undone.
    bool (*make)(void *user, const pc_host *host, const pc_entity *entities, const void *definitions, void *components,
                 uint32_t count);
    /// Optional. The components have been taken from their entities, which are otherwise still whole.
    void (*destroy)(void *user, const pc_entity *entities, void *components, uint32_t count);
    /// Optional: a reload has changed the definition. Without it, or if it returns false, the component is made anew.
    bool (*update)(void *user, const pc_host *host, pc_entity entity, const void *definition, void *component);
    /// Other types whose change counts as one of the definition. Transform counts for those above it in its instance
    /// too.
    const uint32_t *inputs;
    uint32_t input_count;
    void *user;
} pc_spawner;

/// `type` is an index into the layout table, or a spawner's `component`. Values are in their cooked form.
/// A callback that returns false must leave nothing that `destroy` would miss.
struct pc_host {
    /// Makes an entity for each of those rows, all or none, and stores handles that are not zero and never come again.
    /// The prefab stays valid while the entity lives.
    bool (*create)(void *user, const pc_prefab *prefab, const uint32_t *rows, pc_entity *entities, uint32_t count);
    /// Makes each the last child of its parent, or a root if that is zero. Parents come before their children.
    bool (*set_parents)(void *user, const pc_entity *entities, const pc_entity *parents, uint32_t count);
    /// Copies a struct to each entity, none of which has one yet.
    bool (*add_column)(void *user, uint32_t type, const pc_entity *entities, const void *values, uint32_t count);
    /// Just these, among which may be zeros and ones that are gone. Their other children become roots.
    void (*destroy)(void *user, const pc_entity *entities, uint32_t count);

    // The next five are needed for spawners, gradual spawns and reloading. Any handle may be one that is gone.
    bool (*is_alive)(void *user, pc_entity entity);
    pc_entity (*parent_of)(void *user, pc_entity entity);
    /// False if the entity has no such component. `value` may be null; what it points to lasts until the next read.
    bool (*read)(void *user, uint32_t type, pc_entity entity, void *value);
    /// Writes only the whole fields of `value` that lie in that range of its bytes. The entity has the component.
    bool (*update)(void *user, uint32_t type, pc_entity entity, const void *value, uint32_t offset, uint32_t size);
    /// Does nothing if the entity has no such component.
    bool (*remove)(void *user, uint32_t type, pc_entity entity);

    /// Optional: after a reload the entity is this row, whose name, tags, layer and `active` flag may differ.
    bool (*relabel)(void *user, pc_entity entity, const pc_prefab *prefab, uint32_t row);
    void *user;
    const pc_spawner *spawners; ///< Set them before the first spawn.
    uint32_t spawner_count;
    const struct pc_shortcut *shortcut; ///< The built-in world's own. Clear it in a copy whose callbacks you change.
};

/// Destroys just these entities, after their spawners' destructors. A reload does not bring them back.
void pc_destroy(pc_context *context, const pc_host *host, const pc_entity *entities, uint32_t count);

/// The entity's place in the world now, row by row, with the translation at 3, 7 and 11.
/// False, with the identity, if the host lacks `read` or `parent_of`.
bool pc_matrix(const pc_context *context, const pc_host *host, pc_entity entity, float matrix[16]);

#ifdef __cplusplus
}
#endif

#endif
