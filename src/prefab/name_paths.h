// Another engine's objects have its ids for keys, which no one remembers. So an author may write their names instead.
#pragma once

#include "prefab/document.h"

// The address in a translated document of the one entity with this path of names. Empty if there is none, or several.
Str address_by_names(Library *library, const Document *document, Str path);
