#include "pipeline/cluster.h"
#include "precast/output.h"

#define JOB_WORDS "convert, import, generate, meshes, prefab, texture or run"

static void run(Call *call) {
    static const char *const outcomes[CLUSTER_OUTCOME_COUNT] = {"done", "failed", "incomplete", "unusable"};
    JobName job = {cluster_kind_called(call->operands.items[0]), call->operands.items[1]};
    Str snapshot = call->operands.count > 2 ? call->operands.items[2] : (Str){0};
    CacheChoice cache = {.address = call_option(call, OPTION_CACHE)};
    if (job.kind == JOB_KIND_COUNT)
        call_usage_error(call, "a JOB is " JOB_WORDS ", not \"%.*s\"", STR_ARG(call->operands.items[0]));
    if (snapshot.size && !cache.address.size)
        call_usage_error(call, "a SNAPSHOT needs --cache, which says where it is");
    if (call->diags->error_count)
        return;
    ClusterOutcome outcome = cluster_work(call->arena, job, snapshot, cache, call->diags);
    if (call->json)
        json_write_text(json_member(call->json, "outcome"), outcomes[outcome]);
    if (outcome == CLUSTER_DONE)
        call->summary = STR("Done.");
}

const Command worker_command = {
    .name = "worker",
    .operands = "JOB ASSET [SNAPSHOT]",
    .least_operands = 2,
    .most_operands = 3,
    .options = OPTION_BIT(OPTION_CACHE),
    .summary = "Runs one job for a cluster, and leaves its result in the caches.",
    .details = "A JOB is " JOB_WORDS ".\n"
               "\"precast build --cluster\" starts this on the workers, with the name of a SNAPSHOT of its sources.\n"
               "Without one, it uses this folder's project.",
    .example = "precast worker import cars/car_basic.fbx",
    .run = run,
};
