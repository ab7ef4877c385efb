// Reads all that a game could of what is loaded, for the sanitizers to judge.
#pragma once

#include "unit.h"

#include <precast/animation.h>
#include <precast/mesh.h>
#include <precast/texture.h>
#include <precast/world.h>

#include "base/hash.h"
#include "types/unpack.h"

typedef struct Toucher {
    Unpacker unpacker;
    const pc_context *context;
    const TypeSet *types;
    const pc_skeleton *skeleton;
} Toucher;

static inline uint32_t touch_entity(Unpacker *unpacker, pc_entity entity) {
    (void)unpacker;
    return entity != 0;
}

static inline void touch_table(Toucher *toucher, pc_asset asset) {
    for (uint32_t k = 0; k < toucher->types->table.count; k++) {
        const pc_table *table = pc_get_table(toucher->context, asset, k);
        for (uint32_t i = 0; table && i < table->count; i++)
            if (pc_find_row(table, table->keys[i].data))
                value_unpack(&toucher->unpacker, toucher->types->table.items[k],
                             pc_find_row(table, table->keys[i].data));
    }
}

static inline void touch_mesh(const pc_mesh_view *mesh) {
    float numbers[4];
    if (!mesh)
        return;
    for (const pc_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        for (uint32_t i = 0; i < part->index_count; i++)
            assert_true(pc_mesh_index(mesh, part->first_index + i) < mesh->vertex_count);
    for (size_t i = 0; i < mesh->stream_count; i++)
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
            pc_mesh_read(mesh, &mesh->streams[i], vertex, numbers);
    for (const pc_blend_shape *shape = mesh->blend_shapes; shape < mesh->blend_shapes + mesh->blend_shape_count;
         shape++) {
        for (size_t i = 0; i < shape->count; i++)
            assert_true(shape->vertices[i] < mesh->vertex_count);
        hash_quick((Str){shape->name.data, shape->name.count});
        hash_quick((Str){(const char *)shape->position_offsets, shape->count * sizeof(float[3])});
        hash_quick(
            (Str){(const char *)shape->normal_offsets, shape->normal_offsets ? shape->count * sizeof(float[3]) : 0});
    }
}

static inline void touch_shape(const pc_shape_view *shape) {
    if (!shape)
        return;
    hash_quick((Str){(const char *)shape->points, shape->point_count * sizeof(float[3])});
    for (size_t i = 0; i < (size_t)shape->triangle_count * 3; i++)
        assert_true(shape->triangles[i] < shape->point_count);
    for (size_t i = 0; i < shape->polygon_count; i++)
        for (size_t k = 0; k < shape->polygons[i].corner_count; k++)
            assert_true(shape->corners[shape->polygons[i].first_corner + k] < shape->point_count);
    for (size_t i = 0; shape->triangle_surfaces && i < shape->triangle_count; i++) {
        pc_string surface = shape->surfaces[shape->triangle_surfaces[i]];
        assert_int_equal(surface.data[surface.count], 0);
    }
}

static inline void touch_texture(const pc_texture_view *texture) {
    for (size_t i = 0; texture && i < texture->level_count; i++) {
        const pc_texture_level *level = &texture->levels[i];
        assert_int_equal(level->size, level->row_size * ((level->height - 1) / texture->block_height + 1));
        hash_quick((Str){level->bytes, level->size});
    }
    if (texture)
        hash_quick((Str){texture->ktx2, texture->ktx2_size});
}

// An Animator names its skeleton before its clips.
static inline void touch_animation(Toucher *toucher, pc_asset asset) {
    Arena *arena = toucher->unpacker.arena;
    const pc_clip *clip = pc_get_clip(toucher->context, asset);
    const pc_skeleton *skeleton = clip ? toucher->skeleton : pc_get_skeleton(toucher->context, asset);
    toucher->skeleton = skeleton ? skeleton : toucher->skeleton;
    if (!clip || !skeleton)
        return;
    uint32_t *targets = ARENA_RAW(arena, uint32_t, clip->track_count);
    pc_pose *poses = arena_copy(arena, skeleton->rest, skeleton->bone_count, sizeof(pc_pose));
    float *matrices = ARENA_RAW(arena, float, (size_t)16 * skeleton->bone_count);
    pc_bind_clip(clip, skeleton, targets);
    for (size_t i = 0; i < clip->track_count; i++)
        assert_true(targets[i] == PC_NO_BONE ||
                    targets[i] <
                        (clip->tracks[i].kind == PC_TRACK_WEIGHT ? skeleton->weight_count : skeleton->bone_count));
    pc_sample_clip(clip, targets, 0.5, poses, ARENA_RAW(arena, float, skeleton->weight_count));
    pc_root_motion(clip, 0, 5);
    pc_pose_matrices(skeleton, poses, matrices);
    for (uint32_t i = 0; i < skeleton->bone_count; i++)
        pc_skin_matrices(skeleton, i, matrices, ARENA_RAW(arena, float, (size_t)16 * skeleton->bones[i].joint_count));
}

static inline Str touch_asset(Unpacker *unpacker, pc_asset asset) {
    touch_table((Toucher *)unpacker, asset);
    touch_animation((Toucher *)unpacker, asset);
    const pc_context *context = ((Toucher *)unpacker)->context;
    touch_mesh(pc_get_mesh(context, asset));
    touch_texture(pc_get_texture(context, asset));
    touch_shape(pc_get_shape(context, asset));
    return str_from(pc_asset_name(context, asset));
}

static inline void touch_instance(const TypeSet *types, const pc_context *context, const pc_world *world,
                                  pc_instance instance) {
    Arena scratch = {0};
    Toucher toucher = {{&scratch, touch_entity, touch_asset}, context, .types = types};
    uint32_t count;
    const pc_entity *entities = pc_instance_entities(context, instance, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row;
        char address[256];
        const pc_prefab *prefab = pc_world_origin(world, entities[i], &row);
        pc_entity_info info = pc_prefab_entity(prefab, row);
        hash_quick(str_from(info.name));
        pc_prefab_address(prefab, row, address, sizeof address);
        for (uint32_t k = 0; k < info.tag_count; k++)
            hash_quick(str_from(pc_prefab_tag(prefab, row, k).name));
        for (uint32_t k = 0; k < types->table.count; k++)
            if (pc_world_get(world, entities[i], k))
                value_unpack(&toucher.unpacker, types->table.items[k], pc_world_get(world, entities[i], k));
    }
    arena_free(&scratch);
}
