// The runtime against cut and changed files, failing allocations and a failing host.
// Usage: strain_runtime PREFAB, in a project that is built.
#include "counting.h"
#include "touching.h"

#include "pipeline/pipeline.h"
#include "runtime/format.h"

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
        touch_instance(bench->types, context, world, instance);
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
