#include "base/path.h"
#include "pipeline/job_reader.h"
#include "precast/output.h"
#include "precast/session.h"

typedef struct Lister {
    Query query;
    Call *call;
    const Project *project;
    Str pattern;
} Lister;

static void show(Call *call, Str name, Str kind) {
    if (!call->json) {
        output_line(call, 0, "%-10.*s %.*s", STR_ARG(kind), STR_ARG(name));
        return;
    }
    json_begin_object(call->json);
    json_write_string(json_member(call->json, "name"), name);
    json_write_string(json_member(call->json, "kind"), kind);
    json_end_object(call->json);
}

static void show_parts(Call *call, JobReader *reader, Str scene) {
    const Parts *parts = &job_reader_parts(reader, scene)->parts;
    for (size_t i = 0; i < parts->list.count; i++)
        show(call, str_format(call->arena, "%.*s#%.*s", STR_ARG(scene), STR_ARG(parts->list.items[i].name)),
             str_from(PART_KINDS[part_kind(parts->list.items[i].name)].asset_kind));
}

static void ask(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    (void)arena, (void)diags;
    const Lister *lister = (Lister *)query;
    const Assets *assets = assets_all(&lister->project->assets);
    VEC_EACH (const Asset, asset, assets) {
        if (!asset_is_cooked(asset) ||
            !(str_equal(lister->pattern, asset->name) || glob_matches(lister->pattern, asset->name)))
            continue;
        show(lister->call, asset->name, reader->find_asset(reader, asset->name).kind);
        if (asset->kind == ASSET_SCENE && call_has(lister->call, OPTION_PARTS))
            show_parts(lister->call, (JobReader *)reader, asset->name);
    }
}

static void write_names(JsonWriter *writer, const StrVec *names) {
    if (names)
        json_write_strings(writer, names);
    else
        json_write_null(writer);
}

static void write_project(Call *call, const Project *project) {
    const Settings *settings = &project->settings;
    StrVec type_files = {0};
    for (size_t i = 0; i < settings->headers.headers.count; i++)
        VEC_PUSH(call->arena, &type_files, settings->headers.headers.items[i]);
    for (size_t i = 0; i < settings->type_files.count; i++)
        VEC_PUSH(call->arena, &type_files, settings->type_files.items[i]);
    json_write_string(json_member(call->json, "root"), project->root);
    json_write_strings(json_member(call->json, "type_files"), &type_files);
    write_names(json_member(call->json, "tags"), settings->prefab_rules.tags);
    write_names(json_member(call->json, "layers"), settings->prefab_rules.layers);
}

static void run(Call *call) {
    Session *session = session_prepare(call, SESSION_DRY);
    if (!session)
        return;
    const Project *project = &session->project;
    Lister lister = {{ask},
                     call,
                     project,
                     call->operands.count ? project_asset_name(call->arena, project, call->operands.items[0])
                                          : STR("**")};
    // The assets' own faults are for check to report.
    Diags *faults = diags_create(call->arena);
    if (call->json) {
        write_project(call, project);
        json_begin_array(json_member(call->json, "assets"));
    }
    session->pipeline = pipeline_open(call->arena, project, &session->options, faults);
    bool has_types = pipeline_types(session->pipeline) != NULL;
    pipeline_ask(session->pipeline, &lister.query);
    session_finish(session);
    pipeline_close(session->pipeline);
    if (call->json)
        json_end_array(call->json);
    if (!has_types)
        diags_add_all(call->diags, faults);
}

const Command assets_command = {
    .name = "assets",
    .operands = "[PATTERN]",
    .most_operands = 1,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_PARTS),
    .summary = "Lists the assets that a prefab can name, with their kinds.",
    .details =
        "PATTERN is a glob over their names, or one asset. With --json it says what else an exporter needs to know.",
    .example = "precast assets cars/** --parts",
    .run = run,
};
