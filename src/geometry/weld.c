// Finds the corners that can be one vertex.
#include "geometry/indexed.h"

enum { BLOCK_ITEMS = 16384, LOOK_AHEAD = 16 };

#define MIXER 0x9e3779b97f4a7c15ULL

// Adding zero makes -0 the same as 0.
static uint64_t hash_floats(uint64_t hash, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value = values[i] + 0.0F;
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = ((hash << 23 | hash >> 41) ^ bits) * MIXER;
    }
    return hash;
}

static bool items_agree(const Attribute *attributes, size_t attribute_count, uint32_t a, uint32_t b) {
    for (const Attribute *attribute = attributes; attribute < attributes + attribute_count; attribute++)
        for (size_t i = 0; i < stream_width(attribute->kind); i++)
            if (attribute_value(attribute, a)[i] != attribute_value(attribute, b)[i])
                return false;
    return true;
}

typedef struct Hasher {
    const Attribute *attributes;
    size_t attribute_count;
    uint32_t count;
    uint32_t *hashes;
} Hasher;

static void hash_block(void *user, size_t block) {
    const Hasher *hasher = user;
    const Attribute *end = hasher->attributes + hasher->attribute_count;
    for (size_t item = block * BLOCK_ITEMS; item < MIN((block + 1) * BLOCK_ITEMS, hasher->count); item++) {
        uint64_t hash = 0;
        for (const Attribute *attribute = hasher->attributes; attribute < end; attribute++)
            hash = hash_floats(hash, attribute_value(attribute, item), stream_width(attribute->kind));
        hasher->hashes[item] = (uint32_t)((hash ^ hash >> 32) * MIXER >> 32);
    }
}

// All are hashed first, so that the table's entries can be fetched ahead of their use.
uint32_t *first_equal_items(Arena *arena, Crew *crew, const Attribute *attributes, size_t attribute_count,
                            uint32_t count) {
    Arena scratch = {0};
    uint32_t *firsts = GEOMETRY_ARRAY(arena, uint32_t, count);
    uint32_t *hashes = GEOMETRY_ARRAY(&scratch, uint32_t, count);
    size_t size = (size_t)count * 2 + 1;
    uint32_t *table = memset(GEOMETRY_ARRAY(&scratch, uint32_t, size), 0xff, size * sizeof *table);
    crew_share(crew, ((size_t)count + BLOCK_ITEMS - 1) / BLOCK_ITEMS, hash_block,
               &(Hasher){attributes, attribute_count, count, hashes});
    for (uint32_t item = 0; item < count; item++) {
        size_t at = (size_t)((uint64_t)hashes[item] * count >> 31);
        PREFETCH(&table[(uint64_t)hashes[MIN(item + LOOK_AHEAD, count - 1)] * count >> 31]);
        while (table[at] != NO_INDEX &&
               (hashes[table[at]] != hashes[item] || !items_agree(attributes, attribute_count, table[at], item)))
            at = at + 1 < size ? at + 1 : 0;
        firsts[item] = table[at] = MIN(table[at], item);
    }
    arena_free(&scratch);
    return firsts;
}

// A digest of all that blend shapes do to each vertex, as four whole numbers that floats hold.
static Attribute shape_digests(Arena *arena, const Mesh *mesh) {
    static const float none[3];
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, mesh->vertex_count);
    for (size_t index = 0; index < mesh->extras->shapes.count; index++) {
        const BlendShape *shape = &mesh->extras->shapes.items[index];
        for (size_t i = 0; i < shape->count; i++) {
            uint64_t hash = hash_floats(0, shape->offsets ? shape->offsets + i * 3 : none, 3);
            hash = hash_floats(hash, shape->normal_offsets ? shape->normal_offsets + i * 3 : none, 3);
            uint64_t *whole = &hashes[shape->vertices ? shape->vertices[i] : i];
            *whole = hash ? (((*whole << 23 | *whole >> 41) + index + 1) * MIXER ^ hash) * MIXER : *whole;
        }
    }
    float *values = ARENA_RAW(arena, float, (size_t)mesh->vertex_count * 4);
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 4; i++)
        values[i] = (uint16_t)(hashes[i / 4] >> i % 4 * 16);
    return (Attribute){PC_STREAM_COLOR, 0, values, mesh->corner_vertices};
}

IndexedMesh mesh_weld(Arena *arena, Crew *crew, const Mesh *mesh, Attributes attributes, uint32_t slot_count) {
    Arena scratch = {0};
    Attributes compared = {0};
    for (size_t i = 0; i < attributes.count; i++)
        if (attributes.items[i].values)
            VEC_PUSH(&scratch, &compared, attributes.items[i]);
    if (mesh->extras && mesh->extras->shapes.count)
        VEC_PUSH(&scratch, &compared, shape_digests(&scratch, mesh));
    const uint32_t *firsts = first_equal_items(&scratch, crew, compared.items, compared.count, mesh->corner_count);
    // Each part's start is first where the part before it is filled, and ends up in its place.
    size_t *starts = ARENA_ARRAY(arena, size_t, (size_t)MAX(slot_count, 1) + 2);
    for (size_t i = 0; i < mesh->triangle_count; i++)
        starts[mesh_triangle_slot(mesh, i) + 2] += 3;
    for (size_t slot = 0; slot < slot_count; slot++)
        starts[slot + 2] += starts[slot + 1];
    size_t index_count = (size_t)mesh->triangle_count * 3;
    uint32_t *indices = GEOMETRY_ARRAY(arena, uint32_t, index_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        size_t *next = &starts[mesh_triangle_slot(mesh, i) + 1];
        for (size_t k = 0; k < 3; k++)
            indices[*next + k] = firsts[mesh->triangles[i * 3 + k]];
        *next += 3;
    }
    arena_free(&scratch);
    return (IndexedMesh){mesh->corner_count, slot_count, index_count, indices, starts, attributes, crew};
}
