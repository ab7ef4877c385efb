// Data assets: one struct in a file of its own, which may start from another's values.
#pragma once

#include "prefab/document.h"

// `document` is the asset's own. Both members of the result are whole unless an error was reported.
Component data_resolve(Library *library, const Found *document);
