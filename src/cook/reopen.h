// Cooked bytes as the runtime sees them. It checks them, so they may come from anywhere.
#pragma once

#include "cook/cook.h"
#include "runtime/internal.h"

// The request names the asset, and its arena holds the result. Null after an error. `types` may be null.
const pci_load *cook_reopen(const CookRequest *request, const TypeSet *types, Str bytes, pcf_kind kind);
