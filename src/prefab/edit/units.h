// Entities on their way into another file, or out of an instance. Each unit becomes one of a file's own "entities".
#pragma once

#include "prefab/edit/addresses.h"

typedef struct Unit {
    uint32_t entity;
    Str key;                // Empty for a new file's root.
    const Document *nested; // That it stays an instance of. May be null.
    uint32_t depth;         // What the files down to this depth say of it is written out.
    Syntax *text;           // If it is the file's own, and is taken as it is written.
} Unit;

typedef struct Units {
    ValueNames names; // First, so that its callback finds the rest.
    Transaction *transaction;
    VEC(Unit) list;
    uint32_t *unit_of; // By number. NO_INDEX for those outside.
    bool *is_inside;
    bool drops_outside; // References to the outside become null, and do not keep their addresses.
} Units;

Units units_begin(Transaction *transaction);
void units_add(Units *units, Unit unit);
// The selected subtrees, in the order of their rows. The file's own keep their keys if `keeps_keys`.
bool units_add_selection(Units *units, bool keeps_keys);

// Where the entity will be. Null if that is outside, and dropped.
Str units_address(const Units *units, uint32_t entity);

// unit_orphans.c. Refuses if flattening would leave out something that does not apply for now.
bool units_expect_no_orphan(const Units *units);

// The unit's object, from the resolved values. A parent that is outside keeps its address.
Str units_flatten(const Units *units, const Unit *unit);

// Adds the object to "entities", and keeps the comments that it has.
Syntax *units_put(Syntax *entities, Str key, const Syntax *original, Str json);

// A prefab's text with all the units but one that has no key, whose addresses are up to date. `root` gets that one.
Syntax *units_gather(Units *units, const Addresses *addresses, Syntax **root);
