#include "live/question.h"
#include "pipeline/caches.h"
#include "pipeline/needs.h"
#include "pipeline/timeline.h"
#include "precast/reports.h"
#include "precast/result_files.h"

// False after an error.
static bool choose_assets(Call *call, Session *session, StrVec *names) {
    if (!call_has(call, OPTION_DEPENDANTS)) {
        for (size_t i = 0; i < call->operands.count; i++)
            VEC_PUSH(call->arena, names, project_asset_name(call->arena, &session->project, call->operands.items[i]));
        return true;
    }
    const Kin *kin = kin_find(call->arena, &session->project, session->options, &call->operands, call->diags);
    for (size_t i = 0; kin && i < call->operands.count; i++) {
        if (kin[i].is_asset)
            VEC_PUSH(call->arena, names, kin[i].name);
        for (size_t k = 0; k < kin[i].dependants.count; k++)
            VEC_PUSH(call->arena, names, kin[i].dependants.items[k]);
    }
    return kin != NULL;
}

static bool has_cache_for_cluster(Call *call, const Session *session) {
    CacheChoice cache = cache_choice(call->arena, &session->project, &session->options);
    if (!session->options.cluster.size || (cache.address.size && !cache.is_read_only))
        return true;
    call_usage_error(call, "--cluster passes sources and results through the team's cache, and %s",
                     cache.address.size ? "that is read-only here" : "there is none");
    diag_note(call->diags, "fix: %s",
              cache.address.size ? "set PRECAST_CACHE_READ_ONLY=0, and leave out --cache-read-only"
                                 : "add --cache URL, with an address that the workers can reach too");
    return false;
}

static BuildCounts build_here(Call *call, Session *session) {
    StrVec names = {0};
    if (has_cache_for_cluster(call, session) && choose_assets(call, session, &names))
        session->pipeline = pipeline_open(call->arena, &session->project, &session->options, call->diags);
    if (!session->pipeline)
        return (BuildCounts){0};
    for (size_t i = 0; i < names.count; i++)
        pipeline_request_or_validate(session->pipeline, names.items[i]);
    if (call->operands.count == 0)
        pipeline_request_everything(session->pipeline);
    Timeline *timeline = call_has(call, OPTION_TIMELINE) ? timeline_request(call->arena, session->pipeline) : NULL;
    BuildCounts counts = session_finish(session);
    pipeline_close(session->pipeline);
    if (timeline)
        result_file_write(call, call_option(call, OPTION_TIMELINE), buffer_text(&timeline->text));
    return counts;
}

static bool ask_watcher(Call *call, Session *session, BuildCounts *counts) {
    bool is_plain = !call->operands.count && !call_has(call, OPTION_VERIFY) && !call_has(call, OPTION_TIMELINE) &&
                    !call_has(call, OPTION_CLUSTER);
    return is_plain && question_ask(call->arena, &session->project, &session->options, call->diags, counts);
}

static void run(Call *call) {
    if ((call_has(call, OPTION_ONLY) || call_has(call, OPTION_DEPENDANTS)) && call->operands.count == 0)
        call_usage_error(call, "%s needs the assets to build", call_has(call, OPTION_ONLY) ? "--only" : "--dependants");
    Session *session = session_prepare(call, SESSION_COOK);
    BuildCounts counts = {0};
    if (session && !ask_watcher(call, session, &counts))
        counts = build_here(call, session);
    report_build(call, session ? &session->project : NULL, counts);
    if (session || call->json)
        report_counts(call, session ? session->project.output_folder : (Str){0}, counts);
}

const Command build_command = {
    .name = "build",
    .operands = "[ASSET...]",
    .most_operands = SIZE_MAX,
    .options = PROJECT_OPTIONS | CACHE_OPTIONS | OPTION_BIT(OPTION_ONLY) | OPTION_BIT(OPTION_DEPENDANTS) |
               OPTION_BIT(OPTION_TIMELINE) | OPTION_BIT(OPTION_VERIFY) | OPTION_BIT(OPTION_LOCKED) |
               OPTION_BIT(OPTION_NOTIFY) | OPTION_BIT(OPTION_JUNIT) | OPTION_BIT(OPTION_REPORT) |
               OPTION_BIT(OPTION_STRICT) | OPTION_BIT(OPTION_CLUSTER),
    .summary = "Cooks every asset, or these and what they need.",
    .details = "Only what changed is cooked again, and a broken asset stops no other.\n"
               "An ASSET is its name, or a path to its file.",
    .example = "precast build levels/town.prefab.json",
    .run = run,
};
