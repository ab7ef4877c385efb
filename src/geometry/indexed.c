#include "geometry/indexed.h"

#include "os/memory.h"

void *geometry_alloc(Arena *arena, size_t count, size_t item_size) {
    void *memory = arena_alloc(arena, count, item_size);
    os_expect_to_fill(memory, count * item_size);
    return memory;
}

Attributes mesh_attributes(Arena *arena, const Mesh *mesh) {
    Attributes attributes = {0};
    uint32_t sets[STREAM_KIND_COUNT] = {0};
    VEC_PUSH(arena, &attributes, (Attribute){PC_STREAM_POSITION, 0, mesh->positions, mesh->corner_vertices});
    for (size_t i = 0; i < mesh->stream_count; i++) {
        const MeshStream *stream = &mesh->streams[i];
        VEC_PUSH(arena, &attributes, (Attribute){stream->kind, sets[stream->kind]++, stream->values, stream->indices});
    }
    return attributes;
}

const Attribute *attributes_find(const Attributes *attributes, pc_stream_kind kind, uint32_t set) {
    for (size_t i = 0; i < attributes->count; i++)
        if (attributes->items[i].kind == kind && attributes->items[i].set == set)
            return &attributes->items[i];
    return NULL;
}

static const uint32_t *chosen_indices(Arena *arena, const uint32_t *indices, const uint32_t *vertices, uint32_t count) {
    if (!indices)
        return vertices;
    uint32_t *chosen = GEOMETRY_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        chosen[i] = indices[vertices[i]];
    return chosen;
}

// Attributes that shared a list go on sharing one. Copies of the mesh keep their own attributes.
void indexed_choose_vertices(Arena *arena, IndexedMesh *mesh, const uint32_t *vertices, uint32_t count) {
    const Attribute *before = mesh->attributes.items;
    Attribute *after = arena_copy(arena, before, mesh->attributes.count, sizeof *before);
    for (size_t i = 0; i < mesh->attributes.count; i++) {
        size_t first = 0;
        while (before[first].indices != before[i].indices)
            first++;
        after[i].indices = first < i ? after[first].indices : chosen_indices(arena, before[i].indices, vertices, count);
    }
    mesh->attributes = (Attributes){after, mesh->attributes.count, mesh->attributes.count};
    mesh->vertex_count = count;
}

void indexed_renumber(Arena *arena, IndexedMesh *mesh) {
    Arena scratch = {0};
    uint32_t *numbers = GEOMETRY_ARRAY(&scratch, uint32_t, mesh->vertex_count);
    uint32_t *vertices = GEOMETRY_ARRAY(arena, uint32_t, MIN(mesh->vertex_count, mesh->index_count));
    uint32_t count = 0;
    memset(numbers, 0xff, mesh->vertex_count * sizeof *numbers);
    for (size_t i = 0; i < mesh->index_count; i++) {
        uint32_t vertex = mesh->indices[i];
        if (numbers[vertex] == NO_INDEX) {
            numbers[vertex] = count;
            vertices[count++] = vertex;
        }
        mesh->indices[i] = numbers[vertex];
    }
    arena_free(&scratch);
    indexed_choose_vertices(arena, mesh, vertices, count);
}
