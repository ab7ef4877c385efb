// Plays a clip on a prefab's root as a game would, and prints where each mesh's vertices are at each time.
// Usage: pose_prefab COOKED_FOLDER PREFAB CLIP SECONDS..., in a project that is built.
#include <precast/animation.h>
#include <precast/components.h>
#include <precast/mesh.h>
#include <precast/world.h>

#include "pipeline/pipeline.h"
#include "types/unpack.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Player {
    Arena arena;
    const TypeSet *types;
    pc_context *context;
    pc_world *world;
    const pc_entity *entities;
    uint32_t entity_count;
    const pc_skeleton *skeleton;
    pc_pose *poses;
    float *weights;
    float *matrices;
} Player;

static void *component(const Player *player, pc_entity entity, const char *name) {
    return pc_world_get(player->world, entity, types_find(player->types, str_from(name))->index);
}

static void pose_entities(const Player *player) {
    for (uint32_t i = 0; i < player->entity_count; i++) {
        const pc_bone *bone = component(player, player->entities[i], "Bone");
        pc_shear *shear = component(player, player->entities[i], "Shear");
        if (bone)
            memcpy(component(player, player->entities[i], "Transform"), &player->poses[bone->index],
                   sizeof(pc_transform));
        if (bone && shear)
            memcpy(shear, player->poses[bone->index].shear, sizeof *shear);
    }
}

static Vec3 transformed(const float *matrix, Vec3 point) {
    Vec3 result;
    for (size_t row = 0; row < 3; row++)
        result.v[row] = vec3_dot(vec3_from_floats(matrix + 4 * row), point) + matrix[4 * row + 3];
    return result;
}

static Vec3 skinned(const pc_mesh_view *mesh, const float *palette, uint32_t vertex, Vec3 point) {
    Vec3 sum = {0};
    for (uint32_t set = 0; pc_mesh_find_stream(mesh, PC_STREAM_JOINTS, set); set++) {
        float joints[4];
        float weights[4];
        pc_mesh_read(mesh, pc_mesh_find_stream(mesh, PC_STREAM_JOINTS, set), vertex, joints);
        pc_mesh_read(mesh, pc_mesh_find_stream(mesh, PC_STREAM_WEIGHTS, set), vertex, weights);
        for (size_t i = 0; i < 4; i++)
            sum = vec3_add(sum, vec3_scale(transformed(palette + 16 * (size_t)joints[i], point), weights[i]));
    }
    return sum;
}

static Vec3 *bent_points(Player *player, const pc_mesh_view *mesh, const pc_skin *skin) {
    Vec3 *points = ARENA_RAW(&player->arena, Vec3, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        float numbers[4];
        pc_mesh_read(mesh, mesh->streams, i, numbers);
        points[i] = vec3_from_floats(numbers);
    }
    if (!skin)
        return points;
    const pc_bone_info *holder = &player->skeleton->bones[skin->bone];
    for (const pc_blend_shape *shape = mesh->blend_shapes; shape < mesh->blend_shapes + mesh->blend_shape_count;
         shape++) {
        double weight = player->weights[holder->first_weight + shape->channel] / shape->full_weight;
        for (size_t i = 0; i < shape->count; i++)
            points[shape->vertices[i]] = vec3_add(
                points[shape->vertices[i]], vec3_scale(vec3_from_floats(shape->position_offsets + 3 * i), weight));
    }
    float *palette = ARENA_RAW(&player->arena, float, (size_t)16 * holder->joint_count);
    pc_skin_matrices(player->skeleton, skin->bone, player->matrices, palette);
    for (uint32_t i = 0; i < mesh->vertex_count && holder->joint_count; i++)
        points[i] = skinned(mesh, palette, i, points[i]);
    return points;
}

static void write_meshes(Player *player, JsonWriter *out) {
    json_begin_object(json_member(out, "meshes"));
    for (uint32_t i = 0; i < player->entity_count; i++) {
        uint32_t row;
        float world[16];
        const pc_mesh *drawn = component(player, player->entities[i], "Mesh");
        if (!drawn)
            continue;
        const pc_mesh_view *mesh = pc_get_mesh(player->context, drawn->asset);
        const pc_prefab *prefab = pc_world_origin(player->world, player->entities[i], &row);
        const Vec3 *points = bent_points(player, mesh, component(player, player->entities[i], "Skin"));
        pc_matrix(player->context, pc_world_host(player->world), player->entities[i], world);
        json_begin_array(json_member(out, pc_prefab_entity(prefab, row).name));
        for (uint32_t k = 0; k < mesh->vertex_count; k++)
            json_write_vector(out, transformed(world, points[k]).v, 3);
        json_end_array(out);
    }
    json_end_object(out);
}

static void write_frame(Player *player, JsonWriter *out, const pc_clip *clip, const uint32_t *targets, double time) {
    const pc_skeleton *skeleton = player->skeleton;
    player->poses = arena_copy(&player->arena, skeleton->rest, skeleton->bone_count, sizeof(pc_pose));
    player->weights = arena_copy(&player->arena, skeleton->rest_weights, skeleton->weight_count, sizeof(float));
    player->matrices = ARENA_RAW(&player->arena, float, (size_t)16 * skeleton->bone_count);
    pc_sample_clip(clip, targets, time, player->poses, player->weights);
    pc_pose_matrices(skeleton, player->poses, player->matrices);
    pose_entities(player);
    pc_pose root = pc_root_motion(clip, 0, time);
    json_begin_object(out);
    write_meshes(player, out);
    json_begin_object(json_member(out, "bones"));
    for (size_t i = 0; i < skeleton->bone_count; i++) {
        json_begin_array(json_member(out, skeleton->bones[i].name));
        for (size_t k = 0; k < 16; k++)
            json_write_float(out, player->matrices[16 * i + k]);
        json_end_array(out);
    }
    json_end_object(out);
    json_write_vector(json_member(out, "travel"), vec3_from_floats(root.position).v, 3);
    json_write_vector(json_member(out, "turn"),
                      (const double[]){root.rotation[0], root.rotation[1], root.rotation[2], root.rotation[3]}, 4);
    json_end_object(out);
}

static bool play(Player *player, int count, char **arguments) {
    pc_instance instance;
    pc_spawn_desc spawn = {pc_asset_from_name(arguments[2]), .host = pc_world_host(player->world)};
    if (pc_mount(player->context, arguments[1]) || pc_acquire(player->context, spawn.prefab) ||
        pc_acquire(player->context, pc_asset_from_name(arguments[3])) || pc_spawn(player->context, &spawn, &instance))
        return false;
    player->entities = pc_instance_entities(player->context, instance, &player->entity_count);
    const pc_animator *animator = component(player, player->entities[0], "Animator");
    const pc_clip *clip = pc_get_clip(player->context, pc_asset_from_name(arguments[3]));
    uint32_t *targets = ARENA_RAW(&player->arena, uint32_t, clip->track_count);
    player->skeleton = pc_get_skeleton(player->context, animator->skeleton);
    pc_bind_clip(clip, player->skeleton, targets);
    Buffer text = {.arena = &player->arena};
    JsonWriter out = {.out = &text};
    json_begin_array(&out);
    for (int i = 4; i < count; i++)
        write_frame(player, &out, clip, targets, strtod(arguments[i], NULL));
    json_end_array(&out);
    return puts(buffer_text(&text).data) >= 0;
}

int main(int count, char **arguments) {
    Player player = {0};
    Diags diags = {.arena = &player.arena};
    Project project;
    if (count < 4 || !project_open(&player.arena, &(ProjectOptions){0}, &diags, &project))
        return 2;
    Pipeline *pipeline = pipeline_open(&player.arena, &project, &(PipelineOptions){.dry = true}, &diags);
    pipeline_finish(pipeline);
    pipeline_close(pipeline);
    player.types = pipeline_types(pipeline);
    player.context = pc_context_create(&(pc_context_desc){types_runtime_table(&player.arena, player.types),
                                                          .type_count = (uint32_t)player.types->table.count});
    player.world = pc_world_create(player.context);
    bool has_played = play(&player, count, arguments);
    if (!has_played)
        puts(pc_error_message(player.context));
    pc_context_destroy(player.context);
    pc_world_destroy(player.world);
    arena_free(&player.arena);
    return !has_played;
}
