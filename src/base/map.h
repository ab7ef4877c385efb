// Hash tables from a string or a 64-bit id to an index. Zero is empty, and nothing is ever removed.
#pragma once

#include "base/str.h"

typedef struct StrMapEntry StrMapEntry;
typedef struct IdMapEntry IdMapEntry;

typedef struct StrMap {
    StrMapEntry *entries;
    size_t count;
    size_t capacity;
} StrMap;

typedef struct IdMap {
    IdMapEntry *entries;
    size_t count;
    size_t capacity;
} IdMap;

// NO_INDEX if the key is absent.
uint32_t str_map_get(const StrMap *map, Str key);
uint32_t id_map_get(const IdMap *map, uint64_t key);

// Adds the key unless it is there, and returns its index either way. The key's bytes must outlive the map.
uint32_t str_map_add(Arena *arena, StrMap *map, Str key, uint32_t index);
uint32_t id_map_add(Arena *arena, IdMap *map, uint64_t key, uint32_t index);

// Empties it, and gives its memory back if that is much.
void id_map_free(Arena *arena, IdMap *map);
