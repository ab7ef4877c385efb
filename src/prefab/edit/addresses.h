// The strings in a draft that are addresses, for edits that give entities other ones.
#pragma once

#include "prefab/edit/spots.h"

typedef enum AddressRole { ADDRESS_PARENT, ADDRESS_BEFORE, ADDRESS_VALUE } AddressRole;

typedef struct Address {
    uint32_t offset;
    AddressRole role;
    uint32_t owner; // The entity that it is said of.
    uint32_t target;
    Str beyond; // If it leads nowhere for now: what follows the address of `target`, which is as far as it gets.
    Syntax *item;
} Address;

typedef VEC(Address) Addresses;

// Those whose owner or target is marked, by number. The draft must be unchanged.
Addresses addresses_find(Transaction *transaction, const bool *is_marked);

// `written` is the new address of its target. A null one empties a field, and takes a "parent" or "before" out.
void address_rewrite(const Address *address, Str written);

// Calls `visit` for each reference to an entity or asset that a layer has written, even if that leads nowhere.
typedef void ReferenceVisitor(const Type *type, const Value *reference, void *user);
void value_each_written_reference(const Type *type, const Value *value, ReferenceVisitor *visit, void *user);

// For an edit that cannot take along an address that leads nowhere. Returns false.
bool transaction_refuse_orphan(const Transaction *transaction, Str written);
