// The strings in a draft that are addresses, for edits that give entities other ones.
#pragma once

#include "prefab/edit/spots.h"

typedef enum AddressRole { ADDRESS_PARENT, ADDRESS_BEFORE, ADDRESS_VALUE } AddressRole;

typedef struct Address {
    uint32_t offset;
    AddressRole role;
    uint32_t owner; // The entity that it is said of.
    uint32_t target;
    Syntax *item;
} Address;

typedef VEC(Address) Addresses;

// Those whose owner or target is marked, by number. Orphans are left out. The draft must be unchanged.
Addresses addresses_find(Transaction *transaction, const bool *is_marked);

// A null address empties a field, and takes a "parent" or "before" out.
void address_rewrite(const Address *address, Str written);
