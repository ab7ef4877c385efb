#include "geometry/repair.h"

#include <math.h>

static bool is_flat(const Mesh *mesh, size_t triangle) {
    Vec3 normal = mesh_triangle_normal(mesh, triangle);
    if (vec3_dot(normal, normal) > 0)
        return false;
    if (!mesh->extras || (!mesh->extras->influence_starts && mesh->extras->shapes.count == 0))
        return true;
    uint32_t vertices[3];
    for (size_t i = 0; i < 3; i++)
        vertices[i] = mesh_corner_vertex(mesh, mesh->triangles[triangle * 3 + i]);
    return vertices[0] == vertices[1] || vertices[1] == vertices[2] || vertices[2] == vertices[0];
}

static const uint32_t *kept_rows(Arena *arena, const uint32_t *rows, size_t width, size_t count,
                                 const IndexVec *dropped) {
    if (!rows)
        return NULL;
    uint32_t *kept = ARENA_RAW(arena, uint32_t, (count - dropped->count) * width);
    for (size_t i = 0, start = 0; i <= dropped->count; i++) {
        size_t end = i < dropped->count ? dropped->items[i] : count;
        memcpy(kept + (start - i) * width, rows + start * width, (end - start) * width * sizeof *rows);
        start = end + 1;
    }
    return kept;
}

static MeshExtras *own_extras(Arena *arena, Mesh *mesh) {
    return mesh->extras = arena_copy(arena, mesh->extras, 1, sizeof(MeshExtras));
}

void mesh_drop_flat_triangles(Arena *arena, Mesh *mesh, Repairs *repairs) {
    IndexVec flat = {0};
    uint32_t count = mesh->triangle_count;
    for (uint32_t i = 0; i < count; i++)
        if (is_flat(mesh, i))
            VEC_PUSH(arena, &flat, i);
    if (flat.count == 0)
        return;
    mesh->triangles = kept_rows(arena, mesh->triangles, 3, count, &flat);
    mesh->triangle_slots = kept_rows(arena, mesh->triangle_slots, 1, count, &flat);
    if (mesh->extras) {
        MeshExtras *extras = own_extras(arena, mesh);
        extras->smoothing_groups = kept_rows(arena, extras->smoothing_groups, 1, count, &flat);
    }
    mesh->triangle_count -= (uint32_t)flat.count;
    repairs->flat_triangles += (uint32_t)flat.count;
}

static bool is_direction(pc_stream_kind kind) {
    return kind == PC_STREAM_NORMAL || kind == PC_STREAM_TANGENT;
}

static bool is_sound(pc_stream_kind kind, const float *value) {
    if (!is_direction(kind))
        return floats_are_finite(value, stream_width(kind));
    float squared = value[0] * value[0] + value[1] * value[1] + value[2] * value[2];
    return fabsf(squared - 1) < 1e-5F && (kind == PC_STREAM_NORMAL || fabsf(value[3]) == 1);
}

// Returns whether it was finite.
static bool repair_value(pc_stream_kind kind, float *value) {
    bool is_finite = floats_are_finite(value, stream_width(kind));
    Vec3 unit = is_finite && is_direction(kind) ? vec3_normalize(vec3_from_floats(value)) : (Vec3){0};
    for (size_t i = 0; i < stream_width(kind); i++) {
        if (!is_direction(kind))
            value[i] = kind == PC_STREAM_COLOR ? 1 : 0;
        else if (i < 3)
            value[i] = (float)unit.v[i];
        else
            value[i] = vec3_dot(unit, unit) == 0 ? 0.0F : value[i] < 0 ? -1.0F : 1.0F;
    }
    return is_finite;
}

// Returns the same values if they are all sound.
static const float *repaired(Arena *arena, pc_stream_kind kind, const float *values, size_t count, size_t *bad_count) {
    size_t width = stream_width(kind);
    float *copy = NULL;
    if (!values || (!is_direction(kind) && floats_are_finite(values, count * width)))
        return values;
    for (size_t i = 0; i < count; i++) {
        if (is_sound(kind, values + i * width))
            continue;
        copy = copy ? copy : arena_copy(arena, values, count * width, sizeof(float));
        *bad_count += !repair_value(kind, copy + i * width);
    }
    return copy ? copy : values;
}

void mesh_repair_values(Arena *arena, Mesh *mesh, Repairs *repairs) {
    mesh->streams = arena_copy(arena, mesh->streams, mesh->stream_count, sizeof(MeshStream));
    for (MeshStream *stream = mesh->streams; stream < mesh->streams + mesh->stream_count; stream++)
        stream->values =
            repaired(arena, stream->kind, stream->values, stream->count, &repairs->bad_values[stream->kind]);
    if (!mesh->extras)
        return;
    MeshExtras *extras = own_extras(arena, mesh);
    extras->shapes.items = arena_copy(arena, extras->shapes.items, extras->shapes.count, sizeof(BlendShape));
    VEC_EACH (BlendShape, shape, &extras->shapes) {
        shape->offsets = repaired(arena, PC_STREAM_POSITION, shape->offsets, shape->count, &repairs->bad_offsets);
        shape->normal_offsets =
            repaired(arena, PC_STREAM_POSITION, shape->normal_offsets, shape->count, &repairs->bad_offsets);
    }
}
