#include "precast/output.h"
#include "precast/session.h"
#include "prefab/explain.h"

typedef struct WhyQuery {
    Query query;
    Call *call;
    Str asset;
    PrefabRules rules;
} WhyQuery;

static void write_explanation(JsonWriter *writer, const Explanation *explanation) {
    json_write_raw(json_member(writer, "value"), explanation->value);
    json_write_bool(json_member(writer, "removed"), explanation->is_removed);
    json_begin_array(json_member(writer, "layers"));
    for (size_t i = 0; i < explanation->layers.count; i++) {
        const Contribution *layer = &explanation->layers.items[i];
        json_begin_object(writer);
        json_write_text(json_member(writer, "kind"), layer->kind);
        if (layer->file.size)
            json_write_string(json_member(writer, "file"), layer->file);
        if (layer->line)
            json_write_uint(json_member(writer, "line"), layer->line);
        json_write_raw(json_member(writer, "value"), layer->value);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void print_explanation(Call *call, Arena *arena, Str label, const Explanation *explanation) {
    output_line(call, 0, "%.*s = %.*s%s", STR_ARG(label), STR_ARG(explanation->value),
                explanation->is_removed ? " (the entity is removed)" : "");
    for (size_t i = 0; i < explanation->layers.count; i++) {
        const Contribution *layer = &explanation->layers.items[i];
        Str place = layer->line ? str_format(arena, "%.*s:%u", STR_ARG(layer->file), layer->line) : layer->file;
        output_line(call, 1, "%-8s  %.*s: %.*s", layer->kind, STR_ARG(place.size ? place : STR("built in")),
                    STR_ARG(layer->value));
    }
}

static void ask(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    const WhyQuery *why = (const WhyQuery *)query;
    Call *call = why->call;
    Str address = call->operands.items[1];
    Str path = call->operands.count > 2 ? call->operands.items[2] : (Str){0};
    Prefab prefab;
    Explanation explanation;
    if (!prefab_resolve(arena, reader, why->rules, diags, why->asset, &prefab) ||
        !prefab_explain(&prefab, address, path, &explanation))
        return;
    if (call->json)
        write_explanation(call->json, &explanation);
    else
        print_explanation(call, arena, path.size ? path : address, &explanation);
}

static void run(Call *call) {
    Session *session = session_open(call, SESSION_DRY);
    if (!session)
        return;
    Str asset = project_asset_name(call->arena, &session->project, call->operands.items[0]);
    WhyQuery why = {{ask}, call, asset, session->project.settings.prefab_rules};
    pipeline_ask(session->pipeline, &why.query);
    session_finish(session);
    pipeline_close(session->pipeline);
}

const Command why_command = {
    .name = "why",
    .operands = "ASSET ADDRESS [Component.field]",
    .least_operands = 2,
    .most_operands = 3,
    .options = PROJECT_OPTIONS,
    .summary = "Says where a value came from, layer by layer.",
    .details = "The innermost layer comes first, and the last one wins. The root's address is \".\".\n"
               "In place of a field, give a whole component, name, active, tags, layer or parent.",
    .example = "precast why levels/town.prefab.json red_car/carBody/spoiler Health.max",
    .run = run,
};
