// A mesh's primitives become one mesh with a slot for each material.
#include "base/map.h"
#include "import/gltf/gltf.h"

typedef struct Joining {
    Gltf *gltf;
    Json json;
    VEC(GltfPrimitive) primitives;
    Mesh mesh;
    GltfMeshInfo info;
} Joining;

// Where a primitive has fewer numbers, or none, the rest are `fill`.
static void copy_vertices(float *out, uint32_t width, const GltfPrimitive *primitive, const GltfFloats *from,
                          float fill) {
    out += (size_t)primitive->first_vertex * width;
    for (size_t i = 0; i < primitive->vertex_count; i++)
        for (size_t k = 0; k < width; k++)
            out[i * width + k] = from && k < from->width ? from->values[i * from->width + k] : fill;
}

// Null if no primitive has the attribute.
static const float *join_attribute(Joining *joining, Str name, pc_stream_kind kind) {
    uint32_t width = stream_width(kind);
    const GltfFloats *any = NULL;
    for (size_t i = 0; i < joining->primitives.count && !any; i++)
        any = gltf_attribute(&joining->primitives.items[i], name);
    if (!any || (any->count == joining->mesh.vertex_count && any->width == width))
        return any ? any->values : NULL;
    float *values = IMPORT_ARRAY(joining->gltf->import, float, (uint64_t)joining->mesh.vertex_count *width);
    for (size_t i = 0; i < joining->primitives.count; i++) {
        const GltfPrimitive *primitive = &joining->primitives.items[i];
        if (!primitive->shares_vertices)
            copy_vertices(values, width, primitive, gltf_attribute(primitive, name), kind == PC_STREAM_COLOR ? 1 : 0);
    }
    return values;
}

static Str set_name(Arena *arena, const char *stem, uint32_t set) {
    Buffer name = {.arena = arena};
    buffer_reserve(&name, strlen(stem) + 2);
    buffer_add_text(&name, stem);
    buffer_add_uint(&name, set);
    return buffer_text(&name);
}

static void join_streams(Joining *joining) {
    static const struct {
        const char *name;
        pc_stream_kind kind;
        bool numbered;
    } kinds[] = {{"NORMAL", PC_STREAM_NORMAL, false},
                 {"TANGENT", PC_STREAM_TANGENT, false},
                 {"TEXCOORD_", PC_STREAM_UV, true},
                 {"COLOR_", PC_STREAM_COLOR, true}};
    Import *import = joining->gltf->import;
    Mesh *mesh = &joining->mesh;
    MeshStream streams[2 + 2 * GLTF_MAX_ATTRIBUTES];
    mesh->positions = join_attribute(joining, STR("POSITION"), PC_STREAM_POSITION);
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (uint32_t set = 0; set < (kinds[k].numbered ? GLTF_MAX_ATTRIBUTES : 1); set++) {
            Str name = kinds[k].numbered ? set_name(&import->step, kinds[k].name, set) : str_from(kinds[k].name);
            const float *values = join_attribute(joining, name, kinds[k].kind);
            if (!values)
                break;
            streams[mesh->stream_count++] =
                (MeshStream){.kind = kinds[k].kind, .count = mesh->vertex_count, .values = values};
        }
    }
    mesh->streams = arena_copy(import->arena, streams, mesh->stream_count, sizeof(MeshStream));
}

static void join_triangles(Joining *joining) {
    Gltf *gltf = joining->gltf;
    Mesh *mesh = &joining->mesh;
    bool joined = joining->primitives.count != 1;
    uint32_t *triangles = joined ? IMPORT_ARRAY(gltf->import, uint32_t, (uint64_t)mesh->triangle_count * 3) : NULL;
    uint32_t *slots = joined ? IMPORT_ARRAY(gltf->import, uint32_t, mesh->triangle_count) : NULL;
    uint32_t *materials = IMPORT_ARRAY(gltf->import, uint32_t, joining->primitives.count);
    IdMap slots_by_material = {0};
    mesh->triangles = joined ? triangles : joining->primitives.items[0].triangles;
    mesh->triangle_slots = slots;
    joining->info.materials = materials;
    for (size_t p = 0; p < joining->primitives.count; p++) {
        const GltfPrimitive *primitive = &joining->primitives.items[p];
        uint32_t material = gltf_index(gltf, json_get(primitive->json, "material"), &gltf->materials);
        uint32_t slot = id_map_add(&gltf->import->step, &slots_by_material, material, mesh->slot_count);
        if (slot == mesh->slot_count)
            materials[mesh->slot_count++] = material == NO_INDEX ? NO_INDEX : gltf_add_material(gltf, material);
        for (size_t i = 0; joined && i < (size_t)primitive->triangle_count * 3; i++)
            *triangles++ = primitive->triangles[i] + primitive->first_vertex;
        for (size_t i = 0; joined && i < primitive->triangle_count; i++)
            *slots++ = slot;
    }
}

static void join_influences(Joining *joining) {
    Import *import = joining->gltf->import;
    Mesh *mesh = &joining->mesh;
    const float *joints[GLTF_MAX_ATTRIBUTES];
    const float *weights[GLTF_MAX_ATTRIBUTES];
    uint32_t sets = 0;
    while (sets < GLTF_MAX_ATTRIBUTES &&
           (joints[sets] = join_attribute(joining, set_name(&import->step, "JOINTS_", sets), PC_STREAM_TANGENT)) &&
           (weights[sets] = join_attribute(joining, set_name(&import->step, "WEIGHTS_", sets), PC_STREAM_TANGENT)))
        sets++;
    if (sets == 0)
        return;
    MeshExtras *extras = mesh_extras(import->arena, mesh);
    uint32_t *starts = IMPORT_ARRAY(import, uint32_t, (uint64_t)mesh->vertex_count + 1);
    Influence *influences = IMPORT_ARRAY(import, Influence, (uint64_t)mesh->vertex_count * sets * 4);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        starts[vertex] = extras->influence_count;
        for (size_t i = 0; i < (size_t)sets * 4; i++) {
            Influence influence = {(uint32_t)clamp_to_float(joints[i / 4][vertex * 4 + i % 4], 0, 1 << 24),
                                   weights[i / 4][vertex * 4 + i % 4]};
            if (influence.weight > 0) {
                influences[extras->influence_count++] = influence;
                joining->info.joints_needed = MAX(joining->info.joints_needed, influence.joint + 1);
            }
        }
    }
    starts[mesh->vertex_count] = extras->influence_count;
    extras->influence_starts = starts;
    extras->influences = influences;
}

// `targets` holds each primitive's target for this shape.
static const float *join_offsets(Joining *joining, const Json *targets, const char *attribute) {
    Gltf *gltf = joining->gltf;
    float *values = NULL;
    for (size_t p = 0; p < joining->primitives.count; p++) {
        const GltfPrimitive *primitive = &joining->primitives.items[p];
        Json reference = gltf_member(gltf, targets[p], attribute, JSON_NUMBER);
        if (!json_exists(reference) || primitive->shares_vertices)
            continue;
        GltfFloats offsets = gltf_floats(gltf, reference, 3);
        if (offsets.count != primitive->vertex_count)
            gltf_fail(gltf, reference, "a morph target has %u items for %u vertices", offsets.count,
                      primitive->vertex_count);
        if (offsets.count == joining->mesh.vertex_count)
            return offsets.values;
        size_t count = (size_t)joining->mesh.vertex_count * 3;
        values = values ? values : memset(IMPORT_ARRAY(gltf->import, float, count), 0, count * sizeof(float));
        copy_vertices(values, 3, primitive, &offsets, 0);
    }
    return values;
}

static void join_shapes(Joining *joining) {
    Gltf *gltf = joining->gltf;
    Json *targets = ARENA_RAW(&gltf->import->step, Json, joining->primitives.count);
    for (size_t p = 0; p < joining->primitives.count; p++)
        targets[p] = json_first(gltf_member(gltf, joining->primitives.items[p].json, "targets", JSON_ARRAY));
    Json name = json_first(json_get(json_get(joining->json, "extras"), "targetNames"));
    Json weight = json_first(gltf_member(gltf, joining->json, "weights", JSON_ARRAY));
    while (joining->primitives.count > 0 && json_exists(targets[0])) {
        BlendShape shape = {str_copy(gltf->import->arena, json_string(name)), joining->info.shape_count++,
                            .full_weight = 1, .weight = clamp_to_float(json_number(weight).real, -1e6, 1e6)};
        shape.offsets = join_offsets(joining, targets, "POSITION");
        shape.normal_offsets = join_offsets(joining, targets, "NORMAL");
        shape.count = shape.offsets || shape.normal_offsets ? joining->mesh.vertex_count : 0;
        import_spend(gltf->import, joining->primitives.count, sizeof shape);
        MeshExtras *extras = mesh_extras(gltf->import->arena, &joining->mesh);
        VEC_PUSH(gltf->import->arena, &extras->shapes, shape);
        for (size_t p = 0; p < joining->primitives.count; p++)
            targets[p] = json_next(targets[p]);
        name = json_next(name);
        weight = json_next(weight);
    }
}

static void read_primitives(Joining *joining) {
    Gltf *gltf = joining->gltf;
    uint64_t vertex_count = 0;
    uint64_t triangle_count = 0;
    JSON_EACH (json, gltf_require(gltf, joining->json, "primitives", JSON_ARRAY)) {
        GltfPrimitive primitive;
        if (!gltf_read_primitive(gltf, joining->mesh.name, json,
                                 joining->primitives.count ? VEC_LAST(&joining->primitives) : NULL, &primitive))
            continue;
        if (!primitive.shares_vertices) {
            primitive.first_vertex = (uint32_t)vertex_count;
            vertex_count += primitive.vertex_count;
        }
        triangle_count += primitive.triangle_count;
        VEC_PUSH(&gltf->import->step, &joining->primitives, primitive);
    }
    import_spend(gltf->import, MAX(vertex_count, triangle_count * 3), 1);
    joining->mesh.vertex_count = joining->mesh.corner_count = (uint32_t)vertex_count;
    joining->mesh.triangle_count = (uint32_t)triangle_count;
}

uint32_t gltf_add_mesh(Gltf *gltf, uint32_t index) {
    if (gltf->meshes.made[index] != NO_INDEX)
        return gltf->meshes.made[index];
    Joining joining = {.gltf = gltf, .json = gltf_item(gltf, &gltf->meshes, index)};
    joining.mesh.name = gltf_name(gltf, joining.json);
    gltf_read_extras(gltf, joining.json, &joining.mesh.properties);
    read_primitives(&joining);
    join_streams(&joining);
    join_triangles(&joining);
    join_influences(&joining);
    join_shapes(&joining);
    arena_reset(&gltf->import->step);
    VEC_PUSH(&gltf->import->working, &gltf->mesh_infos, joining.info);
    VEC_PUSH(gltf->import->arena, &gltf->scene->meshes, joining.mesh);
    return gltf->meshes.made[index] = (uint32_t)gltf->scene->meshes.count - 1;
}
