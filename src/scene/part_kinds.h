// The parts that an asset can have, such as "cars/a.fbx#mesh/tire".
#pragma once

#include "base/str.h"

typedef enum PartKind {
    PART_MESH,
    PART_HULL,
    PART_COLLISION,
    PART_MATERIAL,
    PART_TEXTURE,
    PART_SKELETON,
    PART_CLIP,
    PART_PREFAB,
    PART_FILE,
    PART_ROW,
    PART_KIND_COUNT
} PartKind;

typedef struct PartWords {
    const char *word;       // Between the "#" and the slash.
    const char *asset_kind; // As a field's @kind gives it.
} PartWords;

extern const PartWords PART_KINDS[PART_KIND_COUNT];

// Of what follows the "#". PART_KIND_COUNT if that is no part's name.
PartKind part_kind(Str name);
// The scene or table of a part, and otherwise the name itself.
Str part_owner(Str name);

// What follows a mesh's key in the name of something that is made from it, such as "tire~~keep0.5".
#define VARIANT_KEEP "~~keep"
#define VARIANT_ERROR "~~error"
#define VARIANT_SURFACES "~~surfaces"

// The key without those.
Str part_source_key(Str key);

static inline bool part_is_shape(PartKind kind) {
    return kind == PART_HULL || kind == PART_COLLISION;
}

// Things that are alike share one part, which is named after one of them. It answers to the others' names too, so that
// a reference holds when a re-export changes which is first.
typedef struct PartAlias {
    Str name;
    uint32_t part;
} PartAlias;

typedef VEC(PartAlias) PartAliases;
