// The typed custom properties that artists put on nodes, meshes, materials and scenes.
#pragma once

#include <precast/types.h>

#include "json/writer.h"

typedef enum PropertyType {
    PROPERTY_BOOL,
    PROPERTY_INT,
    PROPERTY_NUMBER,
    PROPERTY_ENUM,
    PROPERTY_VECTOR,
    PROPERTY_STRING,
    PROPERTY_JSON // Any other shape.
} PropertyType;

// An exporter's own lasting id of a thing.
#define STAMP_PROPERTY "precast.id"

typedef struct Property {
    Str name;
    PropertyType type;
    uint32_t count; // Of a vector's numbers.
    int64_t integer;
    double numbers[4];
    Str text; // Also an enum's labels with "~" between them, and the digits of an integer beyond 64 signed bits.
} Property;

// Sorted by name once the scene is read.
typedef VEC(Property) Properties;

// Of two with one name, the later stays.
void properties_sort(Arena *arena, Properties *properties);

// The type follows the spelling: 1200 is an integer and 1200.0 is not.
Property property_from_json(Arena *arena, Str name, Json value);

// A value as an artist types it: true, 20, 1.5, "1, 2, 3" or any other text.
Property property_from_text(Arena *arena, Str name, Str text);

// Maya allows no dot in a name, so two underscores stand for one.
Str property_name_with_dots(Arena *arena, Str name);

const char *property_type_text(PropertyType type);
// Empty if the file gives none.
Str property_enum_label(const Property *property);
void property_write_value(JsonWriter *writer, const Property *property);
// Without its text.
pc_value property_public_value(const Property *property);
