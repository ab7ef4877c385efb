// Open addressing with linear probing, at most two thirds full.
#include "base/map.h"

#include "base/hash.h"

struct StrMapEntry {
    Str key;
    uint32_t hash;
    uint32_t index_plus_one;
};

struct IdMapEntry {
    uint64_t key;
    uint32_t index_plus_one;
};

static bool is_crowded(size_t count, size_t capacity) {
    return count * 3 >= capacity * 2;
}

static StrMapEntry *str_entry(const StrMap *map, Str key, uint32_t hash) {
    for (size_t at = hash;; at++) {
        StrMapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->index_plus_one || (entry->hash == hash && str_equal(entry->key, key)))
            return entry;
    }
}

uint32_t str_map_get(const StrMap *map, Str key) {
    return map->count ? str_entry(map, key, (uint32_t)hash_quick(key))->index_plus_one - 1 : NO_INDEX;
}

uint32_t str_map_add(Arena *arena, StrMap *map, Str key, uint32_t index) {
    if (is_crowded(map->count, map->capacity)) {
        StrMap old = *map;
        map->capacity = MAX(old.capacity * 2, 8);
        map->entries = ARENA_ARRAY(arena, StrMapEntry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].index_plus_one)
                *str_entry(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
        arena_resize(arena, old.entries, old.capacity * sizeof(StrMapEntry), 0);
    }
    uint32_t hash = (uint32_t)hash_quick(key);
    StrMapEntry *entry = str_entry(map, key, hash);
    if (!entry->index_plus_one) {
        *entry = (StrMapEntry){key, hash, index + 1};
        map->count++;
    }
    return entry->index_plus_one - 1;
}

static IdMapEntry *id_entry(const IdMap *map, uint64_t key) {
    for (size_t at = (size_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15ULL) >> 32);; at++) {
        IdMapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->index_plus_one || entry->key == key)
            return entry;
    }
}

uint32_t id_map_get(const IdMap *map, uint64_t key) {
    return map->count ? id_entry(map, key)->index_plus_one - 1 : NO_INDEX;
}

uint32_t id_map_add(Arena *arena, IdMap *map, uint64_t key, uint32_t index) {
    if (is_crowded(map->count, map->capacity)) {
        IdMap old = *map;
        map->capacity = MAX(old.capacity * 2, 8);
        map->entries = ARENA_ARRAY(arena, IdMapEntry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].index_plus_one)
                *id_entry(map, old.entries[i].key) = old.entries[i];
        arena_resize(arena, old.entries, old.capacity * sizeof(IdMapEntry), 0);
    }
    IdMapEntry *entry = id_entry(map, key);
    if (!entry->index_plus_one) {
        *entry = (IdMapEntry){key, index + 1};
        map->count++;
    }
    return entry->index_plus_one - 1;
}

void id_map_free(Arena *arena, IdMap *map) {
    arena_resize(arena, map->entries, map->capacity * sizeof(IdMapEntry), 0);
    *map = (IdMap){0};
}
