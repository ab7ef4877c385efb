// A save's transaction, and how the instance's rows match the source that it began on.
#pragma once

#include "builder/save.h"
#include "prefab/components.h"

typedef struct SaveEdit {
    ValueNames names; // First, so that its callback finds the rest.
    Save *save;
    Transaction transaction;
    Prefab found;            // The source, before any edit.
    uint32_t *numbers;       // By row: the entity in that, or NO_INDEX if it has gone.
    uint32_t *rows;          // The other way round.
    VEC(Difference) written; // The changes that were not left out.
    bool removes_entities;
} SaveEdit;

// What the source has now in the place of a change.
typedef struct SourcePart {
    Component *component;
    const Type *type;
    const Value *value; // Null if it has nothing there.
} SourcePart;

// save_edits.c
SourcePart save_part_in(Prefab *prefab, uint32_t entity, const Difference *change, Arena *arena);

// save_result.c. Both need the transaction to be resolved. The first returns whether it has changed the draft.
bool result_put_items_in_order(SaveEdit *edit);
void result_check_values(SaveEdit *edit);

// save_clashes.c. These warn of what the game's change replaces.
void clash_check_parent(const SaveEdit *edit, uint32_t row);
void clash_check_value(SaveEdit *edit, const Difference *change, SourcePart source, Str path);
void clash_check_new_components(SaveEdit *edit, uint32_t row);
void clash_check_labels(const SaveEdit *edit, uint32_t row);
// And this refuses a result that lacks an entity which the game did not destroy.
void clash_check_survivors(const SaveEdit *edit, const Prefab *result);

// save_unseen.c. A reference in the part that the change would replace, whose target the game never had. May be empty.
Str unseen_reference_in(const SaveEdit *edit, const Difference *change, SourcePart source);
