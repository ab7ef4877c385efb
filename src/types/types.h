// Component types: what the game's header says, in a form that needs no compiler.
//
// Whether they come from a header, a *.types.json file or the built-in list, types pass through one JSON form and one
// loader. A loaded set never changes, so threads share it.
#pragma once

#include <precast/precast.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/reader.h"
#include "types/value.h"

enum { TYPE_MAX_SIZE = 1 << 20, TYPE_MAX_DEPTH = 32, WIDE_PAIR_SIZE = 16 };

typedef enum TypeKind {
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_ENUM,
    TYPE_FLAGS,
    TYPE_CHARS, // char[N]
    TYPE_STRING,
    TYPE_ENTITY,
    TYPE_ASSET,
    TYPE_ANY,   // pc_value
    TYPE_ARRAY, // From here on, values have parts.
    TYPE_LIST,
    TYPE_STRUCT
} TypeKind;

typedef enum TypeRole { ROLE_PART, ROLE_COMPONENT, ROLE_ASSET } TypeRole;

typedef enum TypeOrigin {
    ORIGIN_GAME,
    ORIGIN_BUILTIN,
    ORIGIN_STAND_IN // The game's, in a built-in's place.
} TypeOrigin;

// How a field follows a platform's axes and unit.
typedef enum SpaceKind {
    SPACE_NONE,
    SPACE_POINT,
    SPACE_DIRECTION,
    SPACE_EXTENT,
    SPACE_SCALE,
    SPACE_ROTATION,
    SPACE_LENGTH
} SpaceKind;

// As annotations spell them, from SPACE_POINT on, and then a null.
extern const char *const SPACE_WORDS[];

typedef struct Enumerator {
    Str name;
    uint64_t bits;
    StrVec former_names;
    Str doc;
} Enumerator;

// Its limits, asset kind and space apply to the items of its arrays and lists too.
struct Field {
    Str name;
    const Type *type;
    uint32_t offset;
    bool is_cooked;  // False for a built-in's field that the game's stand-in lacks.
    bool is_private; // The generated header cannot name it.
    bool is_lazy;
    Value initial;
    Json min;
    Json max;
    Str asset_kind;
    SpaceKind space;
    StrVec former_names;
    Str doc;
    Json declared; // Its entry in the types file.
};

struct Type {
    Str name; // As a types file spells it: "float[3]", "list<entity>", "Health".
    TypeKind kind;
    TypeRole role;
    TypeOrigin origin;
    uint32_t size;
    uint32_t align;
    uint32_t depth;
    bool is_declared;  // It has an entry of its own in a types file.
    bool is_row;       // Of a table, which makes even a component the type of an asset.
    bool is_converted; // The game's C++ struct is not what is cooked: it has a std::string, say.
    bool is_signed;
    bool is_rotation;
    bool has_space; // Some field in it, at any depth.
    bool is_map;    // A keyed list of pairs, written as {key: value}.

    const Type *item;        // Of an array or list; an enum's integer.
    uint32_t count;          // Of an array.
    const uint32_t *offsets; // Of a foreign vector's x, y, z and w. Null if they are in a row.
    const Type *plain_twin;  // Of a vector that one field uses as a rotation: the vector itself.
    const Field *key;        // Of a keyed list.
    VEC(Field) fields;
    VEC(Enumerator) enumerators;
    Value initial;

    StrVec former_names;
    Str doc;
    Str c_name;    // Of the cooked form. Empty if the game's code cannot name it.
    Str game_name; // The same, but a converted struct has one too.
    Str c_scope;   // What precedes an enumerator's name.
    Str header;
    Json declared;

    pc_layout layout;
    uint64_t fingerprint; // Of what the runtime must agree on.
    Digest digest;        // Of all that can change cooked data. Only components and assets have one.
    uint32_t index;       // Of a component or asset in its set's table.
};

typedef struct TypeSet {
    VEC(const Type *) table; // Components and assets, by name.
    StrMap by_name;          // Into the table, with former names too.
} TypeSet;

// `documents` are parsed types files. `reader` shows the line of a header in an error, and may be null.
// `row_types` names the structs of tables, which join the set even if they are not marked.
bool types_load(Arena *arena, const Json *documents, size_t count, const StrVec *row_types, Reader *reader,
                Diags *diags, TypeSet *set);

const Type *types_find(const TypeSet *set, Str name);
// The pattern is a glob, or a part of the name. Case does not count.
bool type_matches(Arena *arena, const Type *type, Str pattern);
// By present or former name.
const Field *type_find_field(const Type *type, Str name);
const Enumerator *type_find_enumerator(const Type *type, Str name);

static inline bool type_is_of_assets(const Type *type) {
    return type->role == ROLE_ASSET || type->is_row;
}

// Of a struct's field, or of an array's or list's item.
static inline const Type *type_of_part(const Type *type, size_t index) {
    return type->kind == TYPE_STRUCT ? type->fields.items[index].type : type->item;
}

static inline uint32_t type_item_offset(const Type *array, size_t index) {
    return array->offsets ? array->offsets[index] : (uint32_t)index * array->item->size;
}

// Of a map: the field that is not the key.
static inline const Field *type_map_value(const Type *list) {
    return &list->item->fields.items[list->key == list->item->fields.items ? 1 : 0];
}

static inline bool type_is_number(const Type *type) {
    return type->kind == TYPE_FLOAT || type->kind == TYPE_INTEGER;
}

// Up to four numbers, which x, y, z and w can name.
static inline bool type_is_vector(const Type *type) {
    return type->kind == TYPE_ARRAY && type->count <= 4 && type_is_number(type->item);
}

// Three or four numbers, in an array or as all the fields of a struct. They count as x, y, z and w in that order.
bool type_has_axes(const Type *type);

typedef struct Declared {
    Str file;
    uint32_t line;
    uint32_t column; // Zero unless it is in a header.
} Declared;

// Where a type or field is written: in its header if it came from one.
Declared type_declared_at(Json declared);

enum { MOST_PLACING_NUMBERS = 10 };

// Stores a pc_type's `numbers`, and returns how many there are.
size_t type_placing_numbers(const Type *type, pc_field *numbers);

// The table that the runtime takes, in the order of the set's.
const pc_type *types_runtime_table(Arena *arena, const TypeSet *set);

// These types and all the declared ones that they use, each after those that it uses.
typedef VEC(const Type *) TypeList;
TypeList types_with_parts(Arena *arena, const Type *const *types, size_t count);

// One entry of a types file. Without docs and C names, it is what the type's digest is of.
void type_write(JsonWriter *writer, const Type *type, bool with_docs);
// The members of a whole types file.
void types_write_file(JsonWriter *writer, TypeList types);
// Of a declared type: "component", "enum" and so on.
const char *type_kind_text(const Type *type);
