// The "components" object of an entity or an override.
#pragma once

#include "prefab/document.h"

// Adds what the object sets to `components`.
void components_read(ValueReader *values, Reader *reader, Json object, Components *components);

// The component that a member names, or null after an error. `path` is the rest of a dotted key.
const Type *components_type(ValueReader *values, Reader *reader, Json member, Str name, Str path);

// Applies one patch. A component that is not there yet starts from its defaults.
void components_apply(Arena *arena, Components *components, const Component *patch, const EntityMap *map);

Component *components_find(const Components *components, const Type *type);

// The type that plays a built-in's part. Null if a component of the game's hides it.
const Type *builtin_type(Reader *reader, const char *name);

// The name of the component that a wrong one most likely means. `field` is one that it was given, or empty.
Suggestions components_suggest(Reader *reader, Str wrong, Str field);
