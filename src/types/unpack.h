// Reads a struct that a game has back into a value, so that it can be shown.
#pragma once

#include "types/types.h"

typedef struct Unpacker {
    Arena *arena;
    uint32_t (*entity_number)(struct Unpacker *unpacker, pc_entity entity);
    Str (*asset_name)(struct Unpacker *unpacker, pc_asset asset);
} Unpacker;

Value value_unpack(Unpacker *unpacker, const Type *type, const void *bytes);
