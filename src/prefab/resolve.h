// A prefab with everything that it nests laid out as one tree.
//
// Nothing is copied or merged here. Each entity gets the list of layers that speak of it, innermost first, and its
// values are worked out from that list when they are asked for. The same list answers "why is this so?".
#pragma once

#include "prefab/document.h"

// A layer, in one instance of its document.
typedef struct Applied {
    const Layer *layer;
    uint32_t offset; // Of the instance's root.
    uint32_t depth;  // Zero for the outermost file.
    uint32_t next;
} Applied;

// The address of an instance.
typedef struct Scope {
    Str key;
    uint32_t outer;
    uint64_t id;
} Scope;

typedef struct Entity {
    const Member *member;
    uint32_t scope;
    uint32_t first_applied;
    uint32_t last_applied;
    uint32_t parent;
    uint32_t placed_by;  // The applied layer that set the parent.
    uint32_t removed_by; // The outermost one that removes it or an ancestor, or NO_INDEX.
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t row;   // NO_INDEX if it is removed.
    bool is_needed; // A field refers to it.
} Entity;

typedef struct Prefab {
    Library library;
    const Document *document;
    Entity *entities; // By the document's numbers.
    VEC(Applied) applied;
    VEC(Scope) scopes;
    IndexVec rows; // The entities that are left, depth first.
    const Type *transform_type;
    const Type *mesh_type;
    IdMap reported; // A file that is placed many times has each fault once.
} Prefab;

typedef struct EntityFacts {
    Str name;
    bool active;
    Json tags;
    Str layer;
} EntityFacts;

// False if there is no tree to look at. There may be errors even if there is one.
bool prefab_resolve(Arena *arena, Reader *reader, PrefabRules rules, Diags *diags, Str name, Prefab *prefab);

// The same tree, for asking: what that allocates and reports goes to `arena`.
Prefab prefab_borrow(const Prefab *prefab, Arena *arena);

// "levels/town.prefab.json" gives "town".
Str prefab_root_name(Str asset);

uint64_t prefab_entity_id(const Prefab *prefab, uint32_t entity);
Str prefab_entity_address(Arena *arena, const Prefab *prefab, uint32_t entity);
EntityFacts prefab_entity_facts(const Prefab *prefab, uint32_t entity);

// In the result, a reference is the target's number plus one. Reports those whose target is removed.
Components prefab_entity_components(Prefab *prefab, uint32_t entity, Arena *scratch);

// The same, but from the layers of at least that depth, and with references as they are.
Components prefab_inner_components(Prefab *prefab, uint32_t entity, uint32_t depth, Arena *scratch);

// Whether it has the component from a prefab that the outermost file nests.
bool prefab_inherits(const Prefab *prefab, uint32_t entity, const Type *type);

// Whether it is a bone that only its scene speaks of.
bool prefab_entity_is_spare(const Prefab *prefab, uint32_t entity);
// For cooking: takes the bones that nothing needs out of the rows.
void prefab_drop_spare_entities(Prefab *prefab);

// For the files of this folder: true the first time that it is given a piece of a file.
bool prefab_is_first_report(Prefab *prefab, const JsonNode *source);
// Reports that the address leads to a removed entity.
void prefab_report_removed(Prefab *prefab, Place place, Str address, Json kept, uint32_t entity);
// tree.c
bool prefab_settle_tree(Prefab *prefab);
