// Authored references, and what is said when their target is not there.
//
// Such a reference is an orphan. It stays in its file, and the build fails unless the settings ask for a warning.
#pragma once

#include "prefab/document.h"

// Reports the address as written at `place`, and what is not applied because of it. `kept` may be missing.
void report_orphan(Library *library, Place place, Str address, Json kept, const char *format, ...) PRINTF_LIKE(5);

// For an address that names no entity.
void report_lost_address(Library *library, Place place, Str address, Json kept, const Lookup *lookup);

// Empty if the document has no entities.
Str document_closest_key(const Document *document, Str wrong);

// Reports an asset of another kind. An empty kind is any that can be cooked.
bool asset_has_kind(Diags *diags, const Found *found, Str kind, Place place);

// A ValueReader's find_asset, with a Library as its user.
Str library_find_asset(ValueReader *reader, Json written, Str name, const Field *field);
