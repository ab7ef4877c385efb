// Values of component types, whole or partial. An override is a partial value, and merging is all that applies it.
#pragma once

#include "base/map.h"
#include "json/writer.h"

typedef struct Type Type;
typedef struct Field Field;
typedef struct Value Value;

typedef enum ValueState {
    VALUE_UNSET,
    VALUE_SET,
    VALUE_REMOVED, // A component, or an item of a keyed list, that is set to null.
    VALUE_BY_KEY   // A keyed list whose items change those below, and do not replace them.
} ValueState;

// A value does not know its type; whoever holds it does.
struct Value {
    ValueState state;
    uint32_t count;         // Of `items`: a struct's fields, or an array's or list's items.
    const JsonNode *source; // Where it was written. Null for a default.
    union {
        Str text;      // A string, or an asset's name. It is first, so that a zeroed value is zero throughout.
        uint64_t bits; // A boolean, an integer, an enum or flags.
        double real;
        Json any;
        Value *items;
        struct {
            const JsonDocument *document;
            uint32_t number; // Zero is null. What the others mean is the prefab's business.
        } entity;
    };
};

typedef struct ValueReader ValueReader;

struct ValueReader {
    Arena *arena;
    Diags *diags;
    // For text that artists and annotations give: "20" is a number, 1 is true, and an enum's case does not matter.
    bool lenient;
    bool ignores_limits; // Those of @min and @max.
    // For JSON that is not in a file: errors go to this place, after this lead and before this note.
    const Place *place;
    Str lead;
    const char *fix;
    // Each reports its own errors. A null callback refuses entities, and takes asset names as they are.
    uint32_t (*find_entity)(ValueReader *reader, Json written, Str address);
    Str (*find_asset)(ValueReader *reader, Json written, Str name, const Field *field);
    // Is told of each component, field or enumerator that is written with a former name. May be null.
    void (*note_former_name)(ValueReader *reader, Json written, bool is_key, Str former, Str present);
    void *user;
    bool is_in_key; // For the callbacks: what is being read is a member's key, and not its value.
    IdMap keyed_items;
};

// What a piece of JSON sets: `path` is the rest of a dotted key, and `label` names the value in errors.
typedef struct ValueTarget {
    const Type *type;
    const Field *field; // May be null.
    Str label;
    Str path;
} ValueTarget;

// Adds to what `value` has so far, and reports whatever is wrong or is set twice.
void value_read(ValueReader *reader, ValueTarget target, Json json, Value *value);

static inline void value_note_name(ValueReader *reader, Json written, bool is_key, Str name, Str present) {
    if (reader->note_former_name && !str_equal(name, present))
        reader->note_former_name(reader, written, is_key, name, present);
}

void value_report(ValueReader *reader, DiagCode code, Place place, const char *format, ...) PRINTF_LIKE(4);

// Renumbers the entities of the patch, which counts them within its own file.
typedef struct EntityMap {
    uint32_t (*apply)(const struct EntityMap *map, uint32_t number);
} EntityMap;

// Neither input changes, and the result shares what it can with both. `map` may be null.
Value value_merge(Arena *arena, const Type *type, const Value *base, const Value *patch, const EntityMap *map);

// Two patches as one that does what they do in turn.
Value value_combine(Arena *arena, const Type *type, const Value *first, const Value *second);

// Both are whole.
bool values_are_equal(const Type *type, const Value *a, const Value *b);

// The patch that makes one whole value of another. It is not set if they are equal.
Value value_difference(Arena *arena, const Type *type, const Value *from, const Value *to);

// Zero, or each field's default.
Value value_initial(Arena *arena, const Type *type);

// Of a keyed list's item.
uint64_t value_key_hash(const Type *list, const Value *item);
const Value *value_key(const Type *list, const Value *item);

// Whether it is an entity or an asset, and refers to none.
bool value_is_null_reference(const Type *type, const Value *value);

typedef struct ValueNames {
    Str (*entity_address)(const struct ValueNames *names, uint32_t number);
} ValueNames;

// Leaves out what is not set. With null `names`, an entity is as it was written.
void value_write(JsonWriter *writer, const Type *type, const Value *value, const ValueNames *names);
// The same, as one line of JSON.
Str value_json(Arena *arena, const Type *type, const Value *value, const ValueNames *names);

// The part of a value that a dotted path names, or null if it is not set. `type` becomes the part's, or null if the
// type has no such part.
const Value *value_part(Arena *arena, const Type **type, const Value *value, Str path);

// Calls `visit` for each entity reference that is not null. The value must be the result of a merge with a map.
void value_each_entity(const Type *type, Value *value, void (*visit)(Value *reference, void *user), void *user);

// An index of an array as a key: "x", "g" or "7". NOT_FOUND if it is none.
size_t value_index_of(const Type *array, Str key);
