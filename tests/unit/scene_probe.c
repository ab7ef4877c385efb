// Prints the whole neutral scene of a file as JSON, after a trip through the build's store.
// Usage: scene_probe FILE
#include "import/formats.h"
#include "pipeline/plain_files.h"
#include "scene/store.h"

#include <stdio.h>

static void write_floats(JsonWriter *out, const char *key, const float *values, size_t count) {
    json_begin_array(json_member(out, key));
    for (size_t i = 0; values && i < count; i++)
        json_write_float(out, values[i]);
    json_end_array(out);
}

static void write_indices(JsonWriter *out, const char *key, const uint32_t *values, size_t count) {
    json_begin_array(json_member(out, key));
    for (size_t i = 0; values && i < count; i++)
        json_write_int(out, (int32_t)values[i]);
    json_end_array(out);
}

static void write_number(JsonWriter *out, const char *key, double value) {
    json_write_double(json_member(out, key), value);
}

#define WRITE_EACH(out, key, array, count, write) \
    do {                                          \
        json_begin_array(json_member(out, key));  \
        for (size_t at = 0; at < (count); at++) { \
            json_begin_object(out);               \
            write(out, &(array)[at]);             \
            json_end_object(out);                 \
        }                                         \
        json_end_array(out);                      \
    } while (0)

#define WRITE_VEC(out, key, vec, write) WRITE_EACH(out, key, (vec).items, (vec).count, write)

static void write_shape(JsonWriter *out, const BlendShape *shape) {
    json_write_string(json_member(out, "name"), shape->name);
    write_number(out, "channel", shape->channel);
    write_number(out, "weight", shape->weight);
    write_indices(out, "vertices", shape->vertices, shape->count);
    write_floats(out, "offsets", shape->offsets, 3 * (size_t)shape->count);
}

static void write_influence(JsonWriter *out, const Influence *influence) {
    write_number(out, "joint", influence->joint);
    write_number(out, "weight", influence->weight);
}

// Everything is given by triangle corner, whatever the source shared.
static void write_corners(JsonWriter *out, const Mesh *mesh) {
    size_t count = 3 * (size_t)mesh->triangle_count;
    json_begin_array(json_member(out, "corners"));
    for (size_t i = 0; i < count; i++)
        json_write_uint(out, mesh_corner_vertex(mesh, mesh->triangles[i]));
    json_end_array(out);
    json_begin_array(json_member(out, "streams"));
    for (const MeshStream *stream = mesh->streams; stream && stream < mesh->streams + mesh->stream_count; stream++) {
        uint32_t width = stream_width(stream->kind);
        json_begin_object(out);
        json_write_string(json_member(out, "name"), stream->name);
        write_number(out, "kind", stream->kind);
        json_begin_array(json_member(out, "values"));
        for (size_t i = 0; i < count * width; i++)
            json_write_float(out, stream_value(stream, mesh->triangles[i / width])[i % width]);
        json_end_array(out);
        json_end_object(out);
    }
    json_end_array(out);
}

static void write_mesh(JsonWriter *out, const Mesh *mesh) {
    static const MeshExtras none;
    const MeshExtras *extras = mesh->extras ? mesh->extras : &none;
    json_write_string(json_member(out, "name"), mesh->name);
    write_floats(out, "positions", mesh->positions, 3 * (size_t)mesh->vertex_count);
    write_corners(out, mesh);
    write_indices(out, "slots", mesh->triangle_slots, mesh->triangle_count);
    write_indices(out, "influence_starts", extras->influence_starts, (size_t)mesh->vertex_count + 1);
    WRITE_EACH(out, "influences", extras->influences, extras->influence_count, write_influence);
    WRITE_VEC(out, "shapes", extras->shapes, write_shape);
}

static void write_node(JsonWriter *out, const Node *node) {
    Matrix local = matrix_from_trs(&node->local);
    const uint32_t links[] = {node->parent, node->mesh, node->light, node->camera, node->skin, node->lod_group};
    const char *const keys[] = {"parent", "mesh", "light", "camera", "skin", "lod_group"};
    json_write_string(json_member(out, "name"), node->name);
    json_write_vector(json_member(out, "local"), (const double *)&local, 12);
    for (size_t i = 0; i < COUNT_OF(links); i++)
        write_number(out, keys[i], (int32_t)links[i]);
    write_indices(out, "materials", node->materials, node->material_count);
}

static void write_texture(JsonWriter *out, const Texture *texture) {
    json_write_string(json_member(out, "path"), texture->path);
    write_number(out, "size", (double)texture->bytes.size);
    json_write_string(json_member(out, "magic"), str_prefix(str_skip(texture->bytes, 1), 3));
}

static void write_texture_use(JsonWriter *out, const TextureUse *use) {
    write_number(out, "texture", use->plain.texture);
    write_number(out, "role", use->plain.role);
    write_number(out, "uv_set", use->sampling.uv_set);
    write_number(out, "rotation", use->sampling.rotation);
    write_floats(out, "offset", use->sampling.offset, 2);
    write_floats(out, "scale", use->sampling.scale, 2);
}

static void write_material(JsonWriter *out, const Material *material) {
    json_write_string(json_member(out, "name"), material->name);
    write_floats(out, "base_color", material->values.base_color, 4);
    WRITE_VEC(out, "textures", material->textures, write_texture_use);
}

static void write_matrix(JsonWriter *out, const Matrix *matrix) {
    json_write_vector(json_member(out, "rows"), (const double *)matrix, 12);
}

static void write_skin(JsonWriter *out, const Skin *skin) {
    write_indices(out, "joints", skin->joints, skin->joint_count);
    WRITE_EACH(out, "inverse_binds", skin->inverse_binds, skin->joint_count, write_matrix);
}

static void write_track(JsonWriter *out, const Track *track) {
    size_t per_key = track_numbers_per_key(track);
    write_number(out, "node", track->plain.node);
    write_number(out, "target", track->plain.target);
    write_number(out, "interpolation", track->plain.interpolation);
    write_floats(out, "times", track->times, track->plain.key_count);
    write_floats(out, "values", track->values, per_key * track->plain.key_count);
}

static void write_clip(JsonWriter *out, const Clip *clip) {
    json_write_string(json_member(out, "name"), clip->name);
    write_number(out, "duration", clip->duration);
    WRITE_VEC(out, "tracks", clip->tracks, write_track);
}

static void write_lod_group(JsonWriter *out, const LodGroup *group) {
    write_floats(out, "thresholds", group->thresholds, group->threshold_count);
}

static void write_scene(JsonWriter *out, const Scene *scene) {
    json_begin_object(out);
    WRITE_VEC(out, "nodes", scene->nodes, write_node);
    WRITE_VEC(out, "meshes", scene->meshes, write_mesh);
    WRITE_VEC(out, "materials", scene->materials, write_material);
    WRITE_VEC(out, "textures", scene->textures, write_texture);
    WRITE_VEC(out, "skins", scene->skins, write_skin);
    WRITE_VEC(out, "clips", scene->clips, write_clip);
    WRITE_VEC(out, "lod_groups", scene->lod_groups, write_lod_group);
    json_end_object(out);
}

int main(int count, char **arguments) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    PlainReader plain = plain_reader(&arena, os_disk(), (Str){0});
    Found file = plain.reader.read_file(&plain.reader, str_from(arguments[count - 1]));
    Scene imported;
    Scene scene = {0};
    Buffer text = {.arena = &arena};
    if (import_scene(&arena, &(ImportRequest){file.file, file.bytes, .reader = &plain.reader, .diags = &diags},
                     &imported)) {
        scene = (Scene){0};
        for (SceneSection section = 0; section < SECTION_COUNT; section++)
            scene_load(&arena, scene_save(&arena, &imported, section), section, &scene);
        for (size_t i = 0; i < scene.textures.count; i++)
            scene.textures.items[i].bytes = imported.textures.items[i].bytes;
        write_scene(&(JsonWriter){.out = &text}, &scene);
    }
    for (size_t i = 0; diags.error_count && i < diags.list.count; i++)
        diag_render(&text, &diags.list.items[i], false);
    puts(buffer_text(&text).data);
    arena_free(&arena);
    return diags.error_count > 0;
}
