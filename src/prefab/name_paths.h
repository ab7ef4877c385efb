// Another engine's objects have its ids for keys, which no one remembers. So an author may write their names instead.
#pragma once

#include "prefab/document.h"

// The same address in ids, if what was not found is one entity's path of names in another engine's file. Otherwise
// nothing.
Str address_in_ids(Library *library, const Lookup *lookup, Str address);

// For what was not found: the nearest key, or in another engine's file perhaps a path of names.
Str closest_address(Library *library, const Lookup *lookup);

// Adds a note to the last diagnostic, if what was not found is the path of names of several entities.
void note_shared_path(Library *library, const Lookup *lookup);

// The document itself or what it is a variant of, whichever is another engine's. Null if none is.
const Document *translated_base(const Document *document);
