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

// What merge.c, merge_order.c and clashes.c share.
typedef struct Merge {
    Transaction *transaction;
    Syntax *base;
    Syntax *sides[2]; // Ours as it was, and theirs.
    size_t conflict_count;
} Merge;

// Puts a dispute in the draft's object, in the member's place or at the end.
void merge_dispute(Merge *merge, Syntax *object, Str key, const Syntax *ours, const Syntax *theirs);
void merge_report(Merge *merge, const char *format, ...) PRINTF_LIKE(2);
// Finds changes that do not overlap in the text, but cannot both hold.
void merge_find_clashes(Merge *merge);
// Gives `ours` their changes of order too. It warns if it cannot keep those of both sides.
void merge_order(Merge *merge, Syntax *base, Syntax *ours, Syntax *theirs);
