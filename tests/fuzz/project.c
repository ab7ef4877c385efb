// Real builds, on one thread, of a small project with the input among its files.
#include "fuzz.h"
#include "wrapping.h"

#include "base/path.h"
#include "pipeline/plain_files.h"

#include <stdio.h>
#include <stdlib.h>

#define ASSETS "Assets/"

static Built base;

// Loading the same types again would take longer than all the rest of a build.
STAND_IN(bool, types_load, Arena *arena, const Json *documents, size_t count, const StrVec *row_types, Reader *reader,
         Diags *diags, TypeSet *set) {
    static Str known;
    if (!base.types)
        known = documents->document->text;
    if (!base.types || !reader || count != 1 || !str_equal(documents->document->text, known))
        return REAL(types_load)(arena, documents, count, row_types, reader, diags, set);
    *set = *base.types;
    return true;
}

Built project_build(Arena *arena, const StrVec *names) {
    Built *built = ARENA_NEW(arena, Built);
    built->diags = diags_create(arena);
    assert_true(project_open(arena, &(ProjectOptions){.root = STR(ROOT)}, built->diags, &built->project));
    Pipeline *pipeline = pipeline_open(arena, &built->project, &(PipelineOptions){.threads = 1}, built->diags);
    if (!names)
        pipeline_request_everything(pipeline);
    for (size_t i = 0; names && i < names->count; i++)
        pipeline_request(pipeline, names->items[i]);
    built->counts = pipeline_finish(pipeline);
    built->types = pipeline_types(pipeline);
    pipeline_close(pipeline);
    Buffer report = {.arena = arena};
    for (size_t i = 0; i < built->diags->list.count; i++)
        diag_render(&report, &built->diags->list.items[i], false);
    if (getenv("PRECAST_FUZZ_REPORTS"))
        fputs(buffer_text(&report).data, stderr);
    return *built;
}

// The cache is filled once, and then switched off, since packing for it would take most of the time.
void project_prepare(Str folder) {
    static Arena arena;
    setenv("XDG_CACHE_HOME", ROOT "/.cache", 1);
    unsetenv("PRECAST_CACHE");
    disk_load(folder);
    base = project_build(&arena, NULL);
    assert_int_equal(base.diags->error_count, 0);
    disk_put(STR(LOCAL_CACHE "/limit"), STR("0"));
    disk_keep();
}

const Built *project_base(void) {
    return &base;
}

// The settings stay as they are, since they could name a server.
static bool may_be_written(Str path) {
    return str_starts_with(path, ASSETS) || str_starts_with(path, "ProjectSettings/") ||
           str_is(path, "game.types.json");
}

static void play_all(Arena *arena, const TypeSet *types, const StrVec *names) {
    Game game = game_open(arena, types);
    for (size_t i = 0; i < names->count; i++)
        if (game_play(&game, hash_fnv(names->items[i])) != PC_OK)
            fail_msg("%s builds, but: %s", names->items[i].data, pc_error_message(game.context));
    game_close(&game);
}

bool project_try(Arena *arena, const InputParts *parts, const char *first) {
    StrVec names = {0};
    for (size_t i = 0; i < parts->count; i++) {
        Str path = i ? path_normalize(arena, parts->items[i].name) : str_format(arena, ASSETS "%s", first);
        if (!may_be_written(path) || str_find(path, 0) != NOT_FOUND || (i == 0 && !parts->items[i].bytes.size))
            continue;
        disk_put(path_join(arena, STR(ROOT), path), parts->items[i].bytes);
        Str name = str_skip(path, strlen(ASSETS));
        if (str_starts_with(path, ASSETS) && asset_kind_of(&base.project.settings, name) != ASSET_FILE)
            VEC_PUSH(arena, &names, name);
    }
    if (!names.count)
        VEC_PUSH(arena, &names, STR(LEVEL));
    Built built = project_build(arena, &names);
    if (!built.diags->error_count)
        play_all(arena, built.types, &names);
    return !built.diags->error_count;
}

bool project_try_scene(Arena *arena, Str bytes, const char *name) {
    PlainReader plain = plain_reader(arena, os_disk(), STR(ROOT));
    ImportRequest request = {str_from(name), bytes, .reader = &plain.reader, .diags = diags_create(arena)};
    Scene scene;
    bool is_read = import_scene(arena, &request, &scene);
    assert_true(is_read == !request.diags->error_count);
    return is_read && project_try(arena, &(InputParts){&(Part){.bytes = bytes}, 1, 1}, name);
}

bool parts_are_json(Arena *arena, const InputParts *parts, const char *ending) {
    for (const Part *part = parts->items; part < parts->items + parts->count; part++)
        if ((part == parts->items ? part->bytes.size > 0 : str_ends_with(part->name, ending)) &&
            !json_exists(json_parse(arena, part->name, part->bytes, (JsonOptions){.allow_duplicates = true}, NULL)))
            return false;
    return true;
}
