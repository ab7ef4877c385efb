// The runtime against cut and changed files, failing allocations and a failing host.
// Usage: strain_runtime PREFAB, in a project that is built.
#include "counting.h"
#include "unit.h"

#include <precast/animation.h>
#include <precast/mesh.h>
#include <precast/texture.h>
#include <precast/world.h>

#include "pipeline/pipeline.h"
#include "runtime/format.h"
#include "types/unpack.h"

typedef struct CookedFile {
    Str path;
    Str bytes;
} CookedFile;

typedef struct Bench {
    Arena arena;
    const TypeSet *types;
    const pc_type *table;
    pc_asset prefab;
    VEC(CookedFile) files;
    Counter counter;
    bool uses_callbacks;
} Bench;

static CookedFile *file_at(Bench *bench, const char *path) {
    for (size_t i = 0; i < bench->files.count; i++)
        if (str_is(bench->files.items[i].path, path))
            return &bench->files.items[i];
    CookedFile file = {.path = str_copy(&bench->arena, str_from(path))};
    if (os_disk()->read(os_disk(), &bench->arena, file.path, &file.bytes) != 0)
        return NULL;
    VEC_PUSH(&bench->arena, &bench->files, file);
    return VEC_LAST(&bench->files);
}

static bool file_size(void *user, const char *path, size_t *size) {
    const CookedFile *file = file_at(user, path);
    *size = file ? file->bytes.size : 0;
    return file != NULL;
}

static bool file_read(void *user, const char *path, void *bytes, size_t size) {
    return memcpy(bytes, file_at(user, path)->bytes.data, size) != NULL;
}

typedef struct Toucher {
    Unpacker unpacker;
    const pc_context *context;
    const TypeSet *types;
    const pc_skeleton *skeleton;
} Toucher;

static uint32_t touch_entity(Unpacker *unpacker, pc_entity entity) {
    (void)unpacker;
    return entity != 0;
}

static void touch_table(Toucher *toucher, pc_asset asset) {
    for (uint32_t k = 0; k < toucher->types->table.count; k++) {
        const pc_table *table = pc_get_table(toucher->context, asset, k);
        for (uint32_t i = 0; table && i < table->count; i++)
            if (pc_find_row(table, table->keys[i].data))
                value_unpack(&toucher->unpacker, toucher->types->table.items[k],
                             pc_find_row(table, table->keys[i].data));
    }
}

static void touch_mesh(const pc_mesh_view *mesh) {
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

static void touch_shape(const pc_shape_view *shape) {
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

static void touch_texture(const pc_texture_view *texture) {
    for (size_t i = 0; texture && i < texture->level_count; i++) {
        const pc_texture_level *level = &texture->levels[i];
        assert_int_equal(level->size, level->row_size * ((level->height - 1) / texture->block_height + 1));
        hash_quick((Str){level->bytes, level->size});
    }
    if (texture)
        hash_quick((Str){texture->ktx2, texture->ktx2_size});
}

// An Animator names its skeleton before its clips.
static void touch_animation(Toucher *toucher, pc_asset asset) {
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

static Str touch_asset(Unpacker *unpacker, pc_asset asset) {
    touch_table((Toucher *)unpacker, asset);
    touch_animation((Toucher *)unpacker, asset);
    const pc_context *context = ((Toucher *)unpacker)->context;
    touch_mesh(pc_get_mesh(context, asset));
    touch_texture(pc_get_texture(context, asset));
    touch_shape(pc_get_shape(context, asset));
    return str_from(pc_asset_name(context, asset));
}

// Reads all that a game could, for the sanitizers to judge.
static void touch(const Bench *bench, const pc_context *context, const pc_world *world, pc_instance instance) {
    Arena scratch = {0};
    Toucher toucher = {{&scratch, touch_entity, touch_asset}, context, .types = bench->types};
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
        for (uint32_t k = 0; k < bench->types->table.count; k++)
            if (pc_world_get(world, entities[i], k))
                value_unpack(&toucher.unpacker, bench->types->table.items[k], pc_world_get(world, entities[i], k));
    }
    arena_free(&scratch);
}

static pc_status spawn_in(Bench *bench, pc_context *context, pc_world *world) {
    pc_instance instance;
    pc_host *host = pc_world_host(world);
    host->shortcut = bench->uses_callbacks ? NULL : host->shortcut;
    pc_spawn_desc spawn = {bench->prefab, .host = host};
    pc_status status = pc_mount(context, "cooked/v1/host");
    status = status ? status : pc_acquire(context, bench->prefab);
    status = status ? status : pc_spawn(context, &spawn, &instance);
    assert_true(status == PC_OK || pc_error_message(context)[0]);
    if (status == PC_OK) {
        pc_release(context, bench->prefab);
        touch(bench, context, world, instance);
        pc_despawn(context, instance);
        pc_despawn(context, instance);
    }
    assert_int_equal(pc_world_count(world), 0);
    return status;
}

static pc_status play(Bench *bench) {
    bench->counter.calls = 0;
    pc_context_desc desc = {bench->table,
                            (uint32_t)bench->types->table.count,
                            {counted_alloc, counted_free, &bench->counter},
                            {file_size, file_read, .user = bench}};
    pc_context *context = pc_context_create(&desc);
    pc_world *world = context ? pc_world_create(context) : NULL;
    pc_status status = world ? spawn_in(bench, context, world) : PC_ERROR_MEMORY;
    pc_context_destroy(context);
    pc_world_destroy(world);
    assert_int_equal(bench->counter.live_bytes, 0);
    return status;
}

static void any_allocation_may_fail(void **state) {
    Bench *bench = *state;
    for (int round = 0; round < 2; round++, bench->uses_callbacks = !bench->uses_callbacks) {
        assert_int_equal(play(bench), PC_OK);
        for (bench->counter.failing_call = bench->counter.calls; bench->counter.failing_call > 0;
             bench->counter.failing_call--) {
            pc_status status = play(bench);
            assert_true(status == PC_ERROR_MEMORY || status == PC_ERROR_HOST);
        }
    }
}

static void a_file_cut_at_any_length_is_refused(void **state) {
    Bench *bench = *state;
    assert_int_equal(play(bench), PC_OK);
    for (size_t i = 0; i < bench->files.count; i++) {
        size_t size = bench->files.items[i].bytes.size;
        for (size_t cut = 0; cut < size; cut++) {
            bench->files.items[i].bytes.size = cut;
            assert_int_equal(play(bench), PC_ERROR_DAMAGED);
        }
        bench->files.items[i].bytes.size = size;
    }
}

// With the checksum mended, what is left to protect the game is the checking of each offset.
static void a_changed_byte_is_refused_and_is_harmless_even_with_the_right_checksum(void **state) {
    Bench *bench = *state;
    uint64_t seed = 1;
    assert_int_equal(play(bench), PC_OK);
    for (size_t i = 0; i < bench->files.count; i++) {
        Str whole = bench->files.items[i].bytes;
        char *copy = ARENA_RAW(&bench->arena, char, whole.size);
        bench->files.items[i].bytes.data = copy;
        for (size_t at = 0; at < whole.size; at++) {
            memcpy(copy, whole.data, whole.size);
            copy[at] = (char)(copy[at] ^ (1 << next_random(&seed) % 8));
            assert_int_not_equal(play(bench), PC_OK);
            ((pcf_header *)(void *)copy)->checksum = pcf_checksum(copy, whole.size);
            bench->uses_callbacks = at % 2;
            play(bench);
        }
        bench->files.items[i].bytes = whole;
    }
}

int main(int count, char **arguments) {
    Bench bench = {.prefab = pc_asset_from_name(arguments[count - 1])};
    Diags diags = {.arena = &bench.arena};
    Project project;
    assert_true(project_open(&bench.arena, &(ProjectOptions){0}, &diags, &project));
    Pipeline *pipeline = pipeline_open(&bench.arena, &project, &(PipelineOptions){.dry = true}, &diags);
    pipeline_finish(pipeline);
    pipeline_close(pipeline);
    bench.types = pipeline_types(pipeline);
    bench.table = types_runtime_table(&bench.arena, bench.types);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(any_allocation_may_fail, &bench),
        cmocka_unit_test_prestate(a_file_cut_at_any_length_is_refused, &bench),
        cmocka_unit_test_prestate(a_changed_byte_is_refused_and_is_harmless_even_with_the_right_checksum, &bench),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&bench.arena);
    return failed;
}
