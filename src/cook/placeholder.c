#include "cook/placeholder.h"

#include "cook/mesh.h"
#include "cook/shape.h"
#include "prefab/components.h"
#include "prefab/placeholders.h"

#include <math.h>

enum { FACES = 8, CORNERS = 3 * FACES };

// Each face lies in one octant, with a corner on each axis. The bits of its number say which axes are negative there.
static uint32_t corner_axis(uint32_t corner) {
    uint32_t octant = corner / 3;
    return (octant ^ octant >> 1 ^ octant >> 2) & 1 ? 2 - corner % 3 : corner % 3;
}

Cooked cook_placeholder_mesh(const CookRequest *request, const MeshOptions *options) {
    float positions[CORNERS][3] = {0};
    float normals[CORNERS][3];
    float uvs[CORNERS][2] = {0};
    uint32_t triangles[CORNERS];
    for (uint32_t corner = 0; corner < CORNERS; corner++) {
        uint32_t octant = corner / 3;
        float signs[] = {octant & 1 ? -1.0F : 1.0F, octant & 2 ? -1.0F : 1.0F, octant & 4 ? -1.0F : 1.0F};
        uint32_t axis = corner_axis(corner);
        positions[corner][axis] = signs[axis] / 2;
        for (size_t i = 0; i < 3; i++)
            normals[corner][i] = signs[i] / sqrtf(3);
        uvs[corner][axis % 2] = axis < 2 ? 1.0F : 0.0F;
        triangles[corner] = corner;
    }
    MeshStream streams[] = {{.kind = PC_STREAM_NORMAL, .count = CORNERS, .values = (const float *)normals},
                            {.kind = PC_STREAM_UV, .count = CORNERS, .values = (const float *)uvs}};
    Mesh mesh = {.vertex_count = CORNERS,
                 .corner_count = CORNERS,
                 .triangle_count = FACES,
                 .slot_count = 1,
                 .positions = (const float *)positions,
                 .triangles = triangles,
                 .streams = streams,
                 .stream_count = COUNT_OF(streams)};
    Str slot = STR(PLACEHOLDER_SLOT);
    return cook_mesh(request, options, &mesh, &(StrVec){&slot, 1, 1});
}

// It needs no Qhull: its points are the two ends of each axis.
Cooked cook_placeholder_shape(const CookRequest *request) {
    Hull hull = {0};
    for (size_t i = 0; i < 6; i++) {
        Vec3 point = {0};
        point.v[i / 2] = i % 2 ? -0.5 : 0.5;
        VEC_PUSH(request->arena, &hull.points, point);
    }
    for (uint32_t corner = 0; corner < CORNERS; corner++)
        VEC_PUSH(request->arena, &hull.corners, corner_axis(corner) * 2 + (corner / 3 >> corner_axis(corner) & 1));
    for (uint32_t face = 0; face <= FACES; face++)
        VEC_PUSH(request->arena, &hull.starts, face * 3);
    return cook_made_hull(request, &hull);
}

static bool draws_placeholder(Reader *reader, const Component *mesh, Arena *scratch) {
    const Type *type = mesh->type;
    const Value *asset = value_part(scratch, &type, &mesh->value, STR("asset"));
    return asset && type->kind == TYPE_ASSET && asset->text.size &&
           (str_is(asset->text, PLACEHOLDER_MESH) ||
            reader->find_asset(reader, asset->text).outcome == OUTCOME_MISSING);
}

// The list is read as a file's would be, since a game's stand-in for Mesh has types of its own.
void paint_if_placeholder(Reader *reader, Component *mesh, Arena *scratch) {
    const Field *field = type_find_field(mesh->type, STR("materials"));
    if (!field || !draws_placeholder(reader, mesh, scratch))
        return;
    Str text = field->type->is_map
                   ? STR("{\"" PLACEHOLDER_SLOT "\": \"" PLACEHOLDER_MATERIAL "\"}")
                   : STR("[{\"slot\": \"" PLACEHOLDER_SLOT "\", \"material\": \"" PLACEHOLDER_MATERIAL "\"}]");
    ValueReader values = {.arena = scratch, .diags = diags_create(scratch)};
    Value magenta = {0};
    value_read(&values, (ValueTarget){field->type, field, field->name, {0}},
               json_parse(scratch, (Str){0}, text, (JsonOptions){.generated = true}, NULL), &magenta);
    bool fits = values.diags->error_count == 0 && builtin_type(reader, "Material");
    mesh->value.items = arena_copy(scratch, mesh->value.items, mesh->value.count, sizeof(Value));
    mesh->value.items[field - mesh->type->fields.items] =
        fits ? value_merge(scratch, field->type, &field->type->initial, &magenta, NULL) : field->type->initial;
}
