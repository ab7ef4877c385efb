// Saving an instance back: its changes are gathered on the game's thread, written into a transaction by a query, and
// then the instance moves on to the version that has them.
#pragma once

#include "builder/builder.h"
#include "pipeline/plan.h"
#include "runtime/instances.h"

// One entity. The instance's rows come first, and the additions follow. In values, a reference is the index plus one.
typedef struct Subject {
    pc_entity handle;
    Str label;   // For messages: the address, or an addition's name.
    Str address; // An addition gets its own from the transaction.
    uint64_t id;
    uint32_t parent; // Once the save is done.
    bool is_alive;
    bool is_chosen;
    bool is_moved;
    bool is_removed;
} Subject;

// Values are in the sources' space.
typedef struct Difference {
    uint32_t subject;
    const Type *component;
    Str path; // Below the component. If it is empty, the component is added, or removed if there is no `after`.
    const Type *type;
    const Value *before; // Null if the entity had no such component, or the list no such item.
    const Value *after;
    const Type *list; // If this is an item that a keyed list gains or loses.
} Difference;

typedef struct Save {
    Arena *arena;
    Diags *diags;
    const pc_save_desc *desc;
    pc_context *context;
    const pci_instance *instance;
    const Project *project;
    Str name;
    Str file;
    uint32_t row_count;
    VEC(Subject) subjects;
    IdMap by_handle;
    VEC(Difference) changes;
} Save;

// save.c. A warning that starts with the subject's label.
void save_leave_out(const Save *save, uint32_t subject, Str what, const char *why);

// save_entities.c
void save_gather_entities(Save *save);

// save_values.c. The first gives such as "Health.max".
Str difference_path(Arena *arena, const Difference *change);
void save_gather_values(Save *save, const TypeSet *types);

// save_compare.c. `tolerance` is a share of each number's size.
bool values_match(Arena *arena, const Type *type, const Value *a, const Value *b, double tolerance);

// save_edits.c
void save_plan(Save *save, Plan *plan);

// save_adopt.c. False if the new version cannot be loaded or applied.
bool save_adopt(const Save *save);
