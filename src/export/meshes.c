// Meshes and collision shapes. Every vertex format becomes floats.
#include "export/exporter.h"

#include <math.h>

typedef struct Writing {
    Exporter *exporter;
    const pc_mesh_view *mesh;
    Arena *scratch;
} Writing;

static void store(float *numbers, Vec3 vector) {
    for (size_t i = 0; i < 3; i++)
        numbers[i] = (float)vector.v[i];
}

// Coarse formats lose a direction's length, and glTF is strict about it.
static void bring_back(const Space *back, pc_stream_kind kind, float numbers[4]) {
    Vec3 vector = vec3_from_floats(numbers);
    if (kind == PC_STREAM_POSITION)
        store(numbers, space_point(back, vector));
    if (kind == PC_STREAM_NORMAL || kind == PC_STREAM_TANGENT)
        store(numbers, vec3_dot(vector, vector) > 0 ? vec3_normalize(space_direction(back, vector)) : VEC3(0, 1, 0));
    if (kind == PC_STREAM_TANGENT)
        numbers[3] = numbers[3] * space_sign(back) < 0 ? -1 : 1;
    for (size_t i = 0; i < 4 && kind == PC_STREAM_COLOR; i++)
        numbers[i] = (float)clamped(numbers[i], 0, 1);
}

static float weight_total(const pc_mesh_view *mesh, uint32_t vertex) {
    float total = 0;
    for (const pc_mesh_stream *stream = mesh->streams; stream < mesh->streams + mesh->stream_count; stream++) {
        float weights[4] = {0};
        if (stream->kind == PC_STREAM_WEIGHTS)
            pc_mesh_read(mesh, stream, vertex, weights);
        total += weights[0] + weights[1] + weights[2] + weights[3];
    }
    return total;
}

static uint32_t add_floats(const Writing *writing, const pc_mesh_stream *stream) {
    const pc_mesh_view *mesh = writing->mesh;
    float *all = ARENA_RAW(writing->scratch, float, (size_t)mesh->vertex_count * stream->width);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float numbers[4];
        float total = stream->kind == PC_STREAM_WEIGHTS ? weight_total(mesh, vertex) : 0;
        pc_mesh_read(mesh, stream, vertex, numbers);
        bring_back(&writing->exporter->back, stream->kind, numbers);
        for (size_t i = 0; i < stream->width; i++)
            all[(size_t)vertex * stream->width + i] = total > 0 ? numbers[i] / total : numbers[i];
    }
    return glb_add_accessor(writing->exporter->glb,
                            (GlbArray){all, mesh->vertex_count, stream->width, GLB_FLOAT, GLB_VERTICES,
                                       .has_bounds = stream->kind == PC_STREAM_POSITION});
}

static uint32_t add_joints(const Writing *writing, const pc_mesh_stream *stream) {
    const pc_mesh_view *mesh = writing->mesh;
    uint16_t *all = ARENA_RAW(writing->scratch, uint16_t, (size_t)mesh->vertex_count * 4);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float joints[4];
        pc_mesh_read(mesh, stream, vertex, joints);
        for (size_t i = 0; i < 4; i++)
            all[(size_t)vertex * 4 + i] = (uint16_t)joints[i];
    }
    return glb_add_accessor(writing->exporter->glb,
                            (GlbArray){all, mesh->vertex_count, 4, GLB_UINT16, .target = GLB_VERTICES});
}

static Str attribute_name(Arena *arena, pc_stream_kind kind, uint32_t set) {
    static const char *const names[] = {"POSITION", "NORMAL", "TANGENT", "TEXCOORD", "COLOR", "JOINTS", "WEIGHTS"};
    return kind < PC_STREAM_UV ? str_from(names[kind]) : str_format(arena, "%s_%u", names[kind], set);
}

// A rule may keep "uv1" without "uv", but glTF numbers sets without gaps. Missing UVs are zero, and colours white.
static void fill_gap_below(const Writing *writing, const pc_mesh_stream *stream, ExportedGeometry *geometry) {
    Exporter *exporter = writing->exporter;
    uint32_t count = writing->mesh->vertex_count;
    uint32_t filler = NO_INDEX;
    for (uint32_t set = stream->set; set-- > 0 && !pc_mesh_find_stream(writing->mesh, stream->kind, set);) {
        if (filler == NO_INDEX) {
            float *numbers = ARENA_RAW(writing->scratch, float, (size_t)count * stream->width);
            for (size_t i = 0; i < (size_t)count * stream->width; i++)
                numbers[i] = stream->kind == PC_STREAM_COLOR ? 1 : 0;
            filler = glb_add_accessor(exporter->glb,
                                      (GlbArray){numbers, count, stream->width, GLB_FLOAT, .target = GLB_VERTICES});
        }
        VEC_PUSH(exporter->arena, &geometry->attributes,
                 (Attribute){attribute_name(exporter->arena, stream->kind, set), filler});
    }
}

static void add_streams(const Writing *writing, ExportedGeometry *geometry) {
    const pc_mesh_view *mesh = writing->mesh;
    Arena *arena = writing->exporter->arena;
    for (const pc_mesh_stream *stream = mesh->streams; stream < mesh->streams + mesh->stream_count; stream++) {
        if (stream->kind < PC_STREAM_UV && stream->set > 0)
            continue;
        uint32_t accessor =
            stream->kind == PC_STREAM_JOINTS ? add_joints(writing, stream) : add_floats(writing, stream);
        VEC_PUSH(arena, &geometry->attributes, (Attribute){attribute_name(arena, stream->kind, stream->set), accessor});
        if (stream->kind == PC_STREAM_UV || stream->kind == PC_STREAM_COLOR)
            fill_gap_below(writing, stream, geometry);
        if (stream->kind == PC_STREAM_UV)
            geometry->uv_set_count = MAX(geometry->uv_set_count, stream->set + 1U);
        arena_reset(writing->scratch);
    }
}

// Cooking for a mirrored space has swapped two corners of each triangle. `corners` is overwritten.
static uint32_t add_triangles(Exporter *exporter, uint32_t *corners, uint32_t count) {
    bool is_mirrored = space_sign(&exporter->back) < 0;
    for (size_t i = 0; i < count && is_mirrored; i += 3) {
        uint32_t second = corners[i + 1];
        corners[i + 1] = corners[i + 2];
        corners[i + 2] = second;
    }
    return glb_add_accessor(exporter->glb, (GlbArray){corners, count, 1, GLB_UINT32, .target = GLB_INDICES});
}

static uint32_t add_part(const Writing *writing, const pc_mesh_part *part) {
    uint32_t *corners = ARENA_RAW(writing->scratch, uint32_t, part->index_count);
    for (uint32_t i = 0; i < part->index_count; i++)
        corners[i] = pc_mesh_index(writing->mesh, part->first_index + i);
    return part->index_count ? add_triangles(writing->exporter, corners, part->index_count) : NO_INDEX;
}

static uint32_t add_offsets(const Writing *writing, const pc_blend_shape *shape, bool of_normals) {
    const Space *back = &writing->exporter->back;
    const float *cooked = of_normals ? shape->normal_offsets : shape->position_offsets;
    float *offsets = shape->count ? ARENA_RAW(writing->scratch, float, (size_t)shape->count * 3) : NULL;
    for (size_t i = 0; i < shape->count; i++) {
        Vec3 offset = vec3_from_floats(cooked + 3 * i);
        store(offsets + 3 * i, of_normals ? space_direction(back, offset) : space_point(back, offset));
    }
    return glb_add_accessor(writing->exporter->glb,
                            (GlbArray){offsets, writing->mesh->vertex_count, 3, GLB_FLOAT, .has_bounds = !of_normals,
                                       .sparse_items = shape->vertices, .sparse_count = shape->count});
}

static Str add_targets(const Writing *writing) {
    const pc_mesh_view *mesh = writing->mesh;
    Buffer text = {.arena = writing->exporter->arena};
    JsonWriter writer = {.out = &text};
    json_begin_array(&writer);
    for (uint32_t i = 0; i < mesh->blend_shape_count; i++, arena_reset(writing->scratch)) {
        const pc_blend_shape *shape = &mesh->blend_shapes[i];
        json_begin_object(&writer);
        json_write_uint(json_member(&writer, "POSITION"), add_offsets(writing, shape, false));
        if (shape->normal_offsets && pc_mesh_find_stream(mesh, PC_STREAM_NORMAL, 0))
            json_write_uint(json_member(&writer, "NORMAL"), add_offsets(writing, shape, true));
        json_end_object(&writer);
    }
    json_end_array(&writer);
    return buffer_text(&text);
}

static ExportedGeometry *geometry_of(Exporter *exporter, Str name, const pc_mesh_view *mesh) {
    uint32_t index =
        str_map_add(exporter->arena, &exporter->geometry_indices, name, (uint32_t)exporter->geometries.count);
    if (index < exporter->geometries.count)
        return &exporter->geometries.items[index];
    Arena scratch = {0};
    Writing writing = {exporter, mesh, &scratch};
    ExportedGeometry geometry = {.spare_uvs = NO_INDEX,
                                 .indices = ARENA_RAW(exporter->arena, uint32_t, mesh->part_count)};
    add_streams(&writing, &geometry);
    for (uint32_t i = 0; i < mesh->part_count; i++)
        geometry.indices[i] = add_part(&writing, &mesh->parts[i]);
    geometry.targets = add_targets(&writing);
    arena_free(&scratch);
    VEC_PUSH(exporter->arena, &exporter->geometries, geometry);
    return VEC_LAST(&exporter->geometries);
}

// A material may read a set of UVs that the mesh lacks, which glTF forbids. A GPU would give it zeros.
static void write_primitive(Exporter *exporter, JsonWriter *writer, ExportedGeometry *geometry, uint32_t vertex_count,
                            uint32_t indices, ExportedMaterial material) {
    json_begin_object(writer);
    json_begin_object(json_member(writer, "attributes"));
    for (size_t i = 0; i < geometry->attributes.count; i++)
        json_write_uint(json_write_key(writer, geometry->attributes.items[i].name),
                        geometry->attributes.items[i].accessor);
    for (uint32_t set = geometry->uv_set_count; set < material.uv_set_count; set++) {
        if (geometry->spare_uvs == NO_INDEX)
            geometry->spare_uvs =
                glb_add_accessor(exporter->glb, (GlbArray){NULL, vertex_count, 2, .component = GLB_FLOAT});
        json_write_uint(json_write_key(writer, attribute_name(exporter->arena, PC_STREAM_UV, set)),
                        geometry->spare_uvs);
    }
    json_end_object(writer);
    json_write_uint(json_member(writer, "indices"), indices);
    json_write_uint(json_member(writer, "material"), material.index);
    if (geometry->targets.size > strlen("[]"))
        json_write_raw(json_member(writer, "targets"), geometry->targets);
    json_end_object(writer);
}

// From nothing at the shape before it in its channel, to all at its own weight, and to nothing again at the next.
float blend_shape_weight(const pc_mesh_view *mesh, uint32_t shape, float channel_weight) {
    const pc_blend_shape *own = &mesh->blend_shapes[shape];
    float before = 0;
    float after = INFINITY;
    for (const pc_blend_shape *other = mesh->blend_shapes; other < mesh->blend_shapes + mesh->blend_shape_count;
         other++) {
        if (other->channel == own->channel && other->full_weight < own->full_weight)
            before = MAX(before, other->full_weight);
        if (other->channel == own->channel && other->full_weight > own->full_weight)
            after = MIN(after, other->full_weight);
    }
    if (channel_weight > own->full_weight && !isinf(after))
        return MAX((after - channel_weight) / (after - own->full_weight), 0);
    if (own->full_weight == before || (before > 0 && channel_weight < before))
        return 0;
    return (channel_weight - before) / (own->full_weight - before);
}

static void write_shape_weights(JsonWriter *writer, const pc_mesh_view *mesh) {
    if (mesh->blend_shape_count == 0)
        return;
    json_begin_array(json_member(writer, "weights"));
    for (uint32_t i = 0; i < mesh->blend_shape_count; i++)
        json_write_float(writer, blend_shape_weight(mesh, i, mesh->blend_shapes[i].rest_weight));
    json_end_array(writer);
    json_begin_object(json_member(writer, "extras"));
    json_begin_array(json_member(writer, "targetNames"));
    for (uint32_t i = 0; i < mesh->blend_shape_count; i++)
        json_write_string(writer, (Str){mesh->blend_shapes[i].name.data, mesh->blend_shapes[i].name.count});
    json_end_array(writer);
    json_end_object(writer);
}

// By part.
static ExportedMaterial *materials_of(Exporter *exporter, const pc_mesh_view *mesh, Fields list) {
    Arena *scratch = exporter->loaded->unpacker.arena;
    ExportedMaterial *materials = ARENA_ARRAY(scratch, ExportedMaterial, mesh->part_count);
    StrMap by_slot = {0};
    for (uint32_t i = 0; i < fields_count(list); i++)
        str_map_add(scratch, &by_slot, fields_text(fields_item(list, i), "slot"), i);
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const pc_mesh_part *part = &mesh->parts[i];
        Fields slot = fields_item(list, str_map_get(&by_slot, (Str){part->slot.data, part->slot.count}));
        if (part->index_count)
            materials[i] = export_material(exporter, fields_text(slot, "material"));
    }
    return materials;
}

// glTF has the materials in the mesh, so each choice of them is a mesh of its own over the same accessors.
uint32_t export_mesh(Exporter *exporter, Str name, Fields list) {
    const pc_mesh_view *mesh = pc_get_mesh(exporter->loaded->context, exporter_acquire(exporter, name));
    if (!mesh || mesh->index_count == 0)
        return NO_INDEX;
    ExportedMaterial *materials = materials_of(exporter, mesh, list);
    Buffer choice = {.arena = exporter->loaded->unpacker.arena};
    buffer_add_bytes(&choice, &(uint64_t){hash_fnv(name)}, sizeof(uint64_t));
    buffer_add_bytes(&choice, materials, mesh->part_count * sizeof *materials);
    uint32_t index = str_map_get(&exporter->meshes, buffer_text(&choice));
    if (index != NO_INDEX)
        return index;
    ExportedGeometry *geometry = geometry_of(exporter, name, mesh);
    JsonWriter *writer = glb_begin(exporter->glb, GLB_MESHES);
    json_write_string(json_member(writer, "name"), name);
    json_begin_array(json_member(writer, "primitives"));
    for (uint32_t i = 0; i < mesh->part_count; i++)
        if (mesh->parts[i].index_count)
            write_primitive(exporter, writer, geometry, mesh->vertex_count, geometry->indices[i], materials[i]);
    json_end_array(writer);
    write_shape_weights(writer, mesh);
    return str_map_add(exporter->arena, &exporter->meshes, str_copy(exporter->arena, buffer_text(&choice)),
                       glb_end(exporter->glb, GLB_MESHES));
}

static uint32_t add_plain_mesh(Exporter *exporter, ExportedGeometry *geometry, uint32_t vertex_count, uint32_t indices,
                               Str material_name) {
    ExportedMaterial material = export_material(exporter, material_name);
    JsonWriter *writer = glb_begin(exporter->glb, GLB_MESHES);
    json_begin_array(json_member(writer, "primitives"));
    write_primitive(exporter, writer, geometry, vertex_count, indices, material);
    json_end_array(writer);
    return glb_end(exporter->glb, GLB_MESHES);
}

uint32_t export_shape(Exporter *exporter, const pc_shape_view *shape) {
    if (shape->triangle_count == 0)
        return NO_INDEX;
    float *points = ARENA_RAW(exporter->arena, float, (size_t)shape->point_count * 3);
    for (size_t i = 0; i < shape->point_count; i++)
        store(points + 3 * i, space_point(&exporter->back, vec3_from_floats(shape->points + 3 * i)));
    Attribute position = {STR("POSITION"),
                          glb_add_accessor(exporter->glb, (GlbArray){points, shape->point_count, 3, GLB_FLOAT,
                                                                     GLB_VERTICES, .has_bounds = true})};
    uint32_t count = shape->triangle_count * 3;
    uint32_t indices =
        add_triangles(exporter, arena_copy(exporter->arena, shape->triangles, count, sizeof(uint32_t)), count);
    return add_plain_mesh(exporter, &(ExportedGeometry){.attributes = {&position, 1, 1}}, shape->point_count, indices,
                          (Str){0});
}

uint32_t export_swatch(Exporter *exporter, Str material) {
    enum { CORNERS = 4 };
    static const float points[] = {-0.5F, 0, 0, 0.5F, 0, 0, 0.5F, 1, 0, -0.5F, 1, 0};
    static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    static const float tangents[] = {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    const struct {
        Str name;
        const float *numbers;
        uint32_t width;
    } streams[] = {{STR("POSITION"), points, 3},
                   {STR("NORMAL"), normals, 3},
                   {STR("TANGENT"), tangents, 4},
                   {STR("TEXCOORD_0"), uvs, 2}};
    ExportedGeometry geometry = {.uv_set_count = 1};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        GlbArray array = {streams[i].numbers, CORNERS, streams[i].width, GLB_FLOAT, GLB_VERTICES, .has_bounds = i == 0};
        VEC_PUSH(exporter->arena, &geometry.attributes,
                 (Attribute){streams[i].name, glb_add_accessor(exporter->glb, array)});
    }
    geometry.spare_uvs = VEC_LAST(&geometry.attributes)->accessor;
    uint32_t indices =
        glb_add_accessor(exporter->glb, (GlbArray){corners, COUNT_OF(corners), 1, GLB_UINT32, .target = GLB_INDICES});
    return add_plain_mesh(exporter, &geometry, CORNERS, indices, material);
}
