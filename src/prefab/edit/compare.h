// Prefabs and data assets compared and merged by entity and field. Neither needs the project or its types, since git
// hands over temporary files.
#pragma once

#include "prefab/edit/transaction.h"

// One thing that a file says.
typedef struct Statement {
    Str entity; // An address.
    Str field;  // Such as "Health.max" or "parent". Empty for the entity itself.
    Syntax *value;
    bool is_component;
} Statement;

typedef VEC(Statement) Statements;

// Dotted and nested keys give the same fields.
Statements statements_of(Syntax *root);

typedef struct Difference {
    Str entity;
    Str field;
    Syntax *before; // Either may be null.
    Syntax *after;
    bool is_component;
    bool is_implied; // By the entity being added or removed.
} Difference;

typedef VEC(Difference) Differences;

Differences prefabs_compare(Syntax *before, Syntax *after);

// Brings their changes into the transaction's draft, which is ours. Returns the number of conflicts: each is reported,
// and is printed in the draft with both sides between git's markers.
size_t prefabs_merge(Transaction *ours, Syntax *base, Syntax *theirs);

// Puts one side in the place of each conflict.
void prefabs_settle(Syntax *draft, bool keeps_ours);
