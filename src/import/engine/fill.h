// The game's own types, filled from another engine's untyped fields.
//
// Names match whatever their case, spaces, underscores and "m_". A field that the game lacks goes into the summary.
#pragma once

#include "import/engine/level.h"

typedef struct Filler Filler;

struct Filler {
    Level *level;
    Matrix axes; // From the engine's space to Precast's, for fields with a @space.
    Place place;
    // Any of these may be null. The first gives an index or NO_INDEX, and the second a name or nothing.
    uint32_t (*entity_of)(Filler *filler, Json reference);
    Str (*asset_of)(Filler *filler, Json reference, const Field *field);
    // For what only the wanted type can make sense of. It may return the value as it is.
    Json (*reshape)(Filler *filler, Json value, const Type *type);
};

// What a rule maps the name to, or else the game's type of that name. Null if there is none with that role.
const Type *fill_find_type(Level *level, Str name, TypeRole role);

// The field that the engine's one fills, or null. The rule is the component's, and may be null.
const Field *fill_find_field(const Type *type, const ComponentRule *rule, Str name);

// The fields as level_set takes them. `name` is the engine's.
Str fill_fields(Filler *filler, Str name, const Type *type, Json fields);
