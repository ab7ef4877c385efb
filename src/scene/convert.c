#include "scene/convert.h"

#include <math.h>

const Matrix *conversion_top_axes(const Conversion *conversion) {
    return matrix_determinant(&conversion->top_axes) != 0 ? &conversion->top_axes : &conversion->axes;
}

static bool changes_nothing(const Conversion *conversion) {
    return conversion->scale == 1 && conversion_top_axes(conversion) == &conversion->axes &&
           vec3_length(conversion->origin) == 0 && matrix_equal(&conversion->axes, &MATRIX_IDENTITY);
}

static Matrix scaled(const Conversion *conversion, Matrix axes) {
    return matrix_multiply(axes, matrix_from_scale(VEC3(conversion->scale, conversion->scale, conversion->scale)));
}

// Lights and cameras go on pointing along -Z, so their own axes stay.
static Matrix axes_of(const Conversion *conversion, const Scene *scene, uint32_t index) {
    const Node *node = index == NO_INDEX ? NULL : &scene->nodes.items[index];
    bool is_aimed = node && node->mesh == NO_INDEX && (node->light != NO_INDEX || node->camera != NO_INDEX);
    return is_aimed ? MATRIX_IDENTITY : conversion->axes;
}

// What becomes of a node's local transform.
typedef struct Frames {
    Matrix outer; // With the scale, and at the top with the origin.
    Matrix inner;
    Quat outer_turn;
    Quat inner_turn_back;
} Frames;

static Frames frames_of(const Conversion *conversion, const Scene *scene, uint32_t index) {
    uint32_t parent = scene->nodes.items[index].parent;
    Matrix outer = parent == NO_INDEX ? *conversion_top_axes(conversion) : axes_of(conversion, scene, parent);
    Matrix inner = axes_of(conversion, scene, index);
    Frames frames = {scaled(conversion, outer), inner, trs_from_matrix(&outer).rotation,
                     quat_conjugate(trs_from_matrix(&inner).rotation)};
    for (int axis = 0; axis < 3 && parent == NO_INDEX; axis++)
        frames.outer.m[axis][3] = -conversion->origin.v[axis];
    return frames;
}

static Quat convert_rotation(const Frames *frames, Quat rotation) {
    return quat_multiply(quat_multiply(frames->outer_turn, rotation), frames->inner_turn_back);
}

static Matrix without_signs(Matrix axes) {
    for (int i = 0; i < 9; i++)
        axes.m[i / 3][i % 3] = fabs(axes.m[i / 3][i % 3]);
    return axes;
}

static Trs convert_local(const Conversion *conversion, const Frames *frames, const Trs *local) {
    Matrix order = without_signs(frames->inner);
    if (vec3_length(local->shear) == 0)
        return (Trs){matrix_point(&frames->outer, local->position), convert_rotation(frames, local->rotation),
                     .scale = matrix_direction(&order, local->scale)};
    Matrix matrix = matrix_multiply(matrix_multiply(frames->outer, matrix_from_trs(local)),
                                    matrix_inverse(scaled(conversion, frames->inner)));
    return trs_from_matrix(&matrix);
}

static void convert_lengths(Arena *arena, float scale, Scene *scene) {
    for (size_t i = 0; i < scene->lights.count; i++)
        scene->lights.items[i].range *= scale;
    for (size_t i = 0; i < scene->cameras.count; i++) {
        pc_camera *camera = &scene->cameras.items[i];
        camera->half_height *= camera->projection == PC_ORTHOGRAPHIC ? scale : 1;
        camera->near_plane *= scale;
        camera->far_plane *= scale;
    }
    for (size_t i = 0; i < scene->lod_groups.count; i++) {
        LodGroup *group = &scene->lod_groups.items[i];
        float *thresholds = arena_copy(arena, group->thresholds, group->threshold_count, sizeof(float));
        for (size_t k = 0; k < group->threshold_count && !group->by_screen_size; k++)
            thresholds[k] *= scale;
        group->thresholds = thresholds;
    }
}

void conversion_add_engine(Scene *scene, Conversion *conversion) {
    static const Matrix to_z_up = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    conversion->scale *= scene->engine.scale > 0 ? scene->engine.scale : 1;
    if (!scene->engine.keeps_z_up)
        return;
    Matrix root = matrix_multiply(matrix_from_trs(&scene->engine.root), matrix_inverse(to_z_up));
    if (scene->engine.has_root)
        scene->engine.root = trs_from_matrix(&root);
    else
        conversion->top_axes = conversion->axes;
    conversion->axes = matrix_multiply(to_z_up, conversion->axes);
}

void scene_convert_outline(Arena *arena, const Conversion *conversion, Scene *scene) {
    if (changes_nothing(conversion))
        return;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        Node *node = &scene->nodes.items[i];
        Frames frames = frames_of(conversion, scene, i);
        Frames own = {scaled(conversion, frames.inner), frames.inner, quat_conjugate(frames.inner_turn_back),
                      frames.inner_turn_back};
        Trs *instances = ARENA_RAW(arena, Trs, node->instance_count);
        for (size_t k = 0; k < node->instance_count; k++)
            instances[k] = convert_local(conversion, &own, &node->instances[k]);
        node->instances = instances;
        node->local = convert_local(conversion, &frames, &node->local);
    }
    scene->engine.root.position = vec3_scale(scene->engine.root.position, conversion->scale);
    convert_lengths(arena, (float)conversion->scale, scene);
}

static float *floats_transformed(Arena *arena, const float *values, size_t count, size_t width, const Matrix *matrix) {
    float *copy = values ? arena_copy(arena, values, count * width, sizeof(float)) : NULL;
    for (size_t i = 0; copy && i < count; i++) {
        Vec3 point = matrix_point(matrix, vec3_from_floats(values + i * width));
        for (size_t axis = 0; axis < 3; axis++)
            copy[i * width + axis] = (float)point.v[axis] + 0.0F;
    }
    return copy;
}

static void convert_mesh(Arena *arena, const Conversion *conversion, Mesh *mesh) {
    Matrix matrix = scaled(conversion, conversion->axes);
    mesh->positions = floats_transformed(arena, mesh->positions, mesh->vertex_count, 3, &matrix);
    for (size_t i = 0; i < mesh->stream_count; i++) {
        MeshStream *stream = &mesh->streams[i];
        if (stream->kind == PC_STREAM_NORMAL || stream->kind == PC_STREAM_TANGENT)
            stream->values =
                floats_transformed(arena, stream->values, stream->count, stream_width(stream->kind), &conversion->axes);
    }
    for (size_t i = 0; mesh->extras && i < mesh->extras->shapes.count; i++) {
        BlendShape *shape = &mesh->extras->shapes.items[i];
        shape->offsets = floats_transformed(arena, shape->offsets, shape->count, 3, &matrix);
        shape->normal_offsets = floats_transformed(arena, shape->normal_offsets, shape->count, 3, &conversion->axes);
    }
}

void scene_convert_geometry(Arena *arena, const Conversion *conversion, Scene *scene) {
    for (size_t i = 0; i < scene->meshes.count && !changes_nothing(conversion); i++)
        convert_mesh(arena, conversion, &scene->meshes.items[i]);
}

void scene_convert_poses(const Conversion *conversion, const Scene *scene, uint32_t node, Trs *poses, size_t count) {
    if (changes_nothing(conversion))
        return;
    Frames frames = frames_of(conversion, scene, node);
    for (size_t i = 0; i < count; i++)
        poses[i] = convert_local(conversion, &frames, &poses[i]);
}

Matrix scene_convert_bind(const Conversion *conversion, const Scene *scene, uint32_t joint, Matrix inverse_bind) {
    Matrix back = matrix_inverse(scaled(conversion, conversion->axes));
    return matrix_multiply(matrix_multiply(scaled(conversion, axes_of(conversion, scene, joint)), inverse_bind), back);
}
