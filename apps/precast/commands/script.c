#include "base/path.h"
#include "pipeline/views.h"
#include "precast/output.h"
#include "precast/session.h"

typedef struct ScriptQuery {
    Query query;
    Call *call;
    Str scene;
    ScriptRequest request;
} ScriptQuery;

static void show(Call *call, Arena *arena, const Generated *generated) {
    if (!call->json) {
        generation_describe(&(JsonWriter){.out = &call->out}, generated->generation);
        buffer_add_char(&call->out, '\n');
    } else {
        generation_describe(json_member(call->json, "manifest"), generated->generation);
        json_begin_object(json_member(call->json, "files"));
    }
    for (size_t i = 0; i < generated->files.count; i++) {
        const Emitted *file = &generated->files.items[i];
        if (call->json)
            json_write_uint(json_write_key(call->json, file->name), file->bytes.size);
        else
            output_line(call, 0, "// %.*s: %zu bytes", STR_ARG(scene_part_name(arena, (Str){0}, "file", file->name)),
                        file->bytes.size);
    }
    if (call->json)
        json_end_object(call->json);
}

static void ask(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    (void)diags;
    ScriptQuery *script = (ScriptQuery *)query;
    Generated generated;
    if (call_has(script->call, OPTION_SERVE))
        query_serve(reader, script->scene);
    else if (query_generate(reader, script->scene, script->request, &generated))
        show(script->call, arena, &generated);
}

static Debugging debugging_of(Call *call) {
    Number port = {0};
    if (call_has(call, OPTION_DEBUGPY) && (!number_parse(call_option(call, OPTION_DEBUGPY), &port) ||
                                           !port.is_integer || port.real < 1 || port.real > UINT16_MAX))
        call_usage_error(call, "--debugpy takes a port from 1 to 65535");
    return (Debugging){true, call_has(call, OPTION_PDB), (uint16_t)port.magnitude};
}

static void run(Call *call) {
    ScriptQuery query = {{ask}, call, .request = {.debugging = debugging_of(call)}};
    Session *session = session_prepare(call, SESSION_DRY);
    if (!session)
        return;
    // A debugger may sit here for an hour, and should keep no build waiting.
    session->options.is_for_scripts = true;
    session->options.progress = (BuildProgress){0};
    query.scene = project_scene_name(call->arena, &session->project, *VEC_LAST(&call->operands));
    for (size_t i = 0; i + 1 < call->operands.count; i++)
        VEC_PUSH(call->arena, &query.request.scripts,
                 project_path_from_root(call->arena, &session->project, call->operands.items[i]));
    session->pipeline = pipeline_open(call->arena, &session->project, &session->options, call->diags);
    pipeline_ask(session->pipeline, &query.query);
    session_finish(session);
    pipeline_close(session->pipeline);
}

const Command script_command = {
    .name = "script",
    .operands = "[SCRIPT] SCENE",
    .least_operands = 1,
    .most_operands = 2,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_PDB) | OPTION_BIT(OPTION_DEBUGPY) | OPTION_BIT(OPTION_SERVE),
    .summary = "Runs a script on a scene, and prints the manifest.",
    .details = "Without SCRIPT, it runs what the rules give the scene. It writes nothing, and has no time limit.",
    .example = "precast script scripts/process_car.py cars/car_basic.fbx",
    .run = run,
};
