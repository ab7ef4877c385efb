// What the files that change a transaction's draft share: where in it an entity is.
#pragma once

#include "prefab/edit/transaction.h"

typedef struct Spot {
    uint32_t number;
    const Member *member; // The entity itself, or the instance.
    Syntax *holder;       // The member's object.
    Str inner;            // Today's address inside the instance. Empty for the member itself.
} Spot;

typedef VEC(Spot) Spots;
typedef VEC(Syntax *) Syntaxes;

// The member that is this entity, or that brings it.
const Member *document_holder_of(const Document *document, uint32_t number);
// With the path that a scene's node has today.
Str document_address_today(Arena *arena, const Document *document, Str address);
// Today's address of an entity inside the instance of `nested` whose root is `root`.
Str prefab_address_below(Arena *arena, const Prefab *prefab, uint32_t root, const Document *nested, uint32_t number);

// It resolves the draft again if it has to. Null after an error.
const Prefab *transaction_current(Transaction *transaction);
// The root for an empty key.
Syntax *transaction_member(const Transaction *transaction, Str key);
// Its suffix keeps two people from ever adding the same key.
Str transaction_new_key(Transaction *transaction, Str name);
// Returns false.
bool transaction_refuse(const Transaction *transaction, const char *why);

Spot spot_of(Transaction *transaction, const Prefab *prefab, uint32_t number);
// The overrides that speak of its entity by another address than today's.
Syntaxes spot_other_overrides(Transaction *transaction, const Spot *spot);
bool spots_of_selection(Transaction *transaction, Spots *spots);
// By number: whether it is one of them, or below one.
bool *spots_with_subtrees(const Transaction *transaction, const Spots *spots);
