// What a build tells its caller. It must not depend on timing, or on which jobs an earlier build left to be visited.
#include "build/engine.h"
#include "build/graph.h"

// A job's diagnostics, from its record or from the graph.
typedef struct Voice {
    uint32_t rank;
    JobName name;
    Diagnostics diagnostics;
    Job *job;
} Voice;

typedef VEC(Voice) Voices;

// Causes come before their effects.
static int compare_voices(const void *first, const void *second) {
    const Voice *a = first;
    const Voice *b = second;
    int order = COMPARE(a->rank, b->rank);
    order = order ? order : str_compare(a->name.subject, b->name.subject);
    return order ? order : COMPARE(a->name.kind, b->name.kind);
}

static void reach(Build *build, Job *job) {
    if (job->is_reached || !job->history.record)
        return;
    job->is_reached = true;
    VEC_PUSH(&build->arena, &build->reached, job);
}

// Others may have been visited only to check a record that turned out stale.
static void reach_from_requests(Build *build) {
    for (size_t i = 0; i < build->requested.count; i++)
        reach(build, build->requested.items[i]);
    for (size_t i = 0; i < build->reached.count; i++) {
        const Record *record = build->reached.items[i]->history.record;
        for (size_t k = 0; k < record->inputs.count; k++)
            if (record->inputs.items[k].source == INPUT_PRODUCT)
                reach(build, job_named(build, input_job(&record->inputs.items[k])));
        for (size_t k = 0; k < record->follow_ups.count; k++)
            reach(build, job_named(build, record->follow_ups.items[k]));
    }
}

static void reach_from_graph(Build *build) {
    for (size_t i = 0; i < build->jobs.count; i++) {
        Job *job = build->jobs.items[i];
        if (job_kind(build, job)->is_transient || graph_find_job(build->graph, job->name) != NO_INDEX)
            reach(build, job);
    }
}

static Voices gather_voices(Build *build) {
    const Graph *graph = build->graph;
    Voices voices = {0};
    for (size_t i = 0; i < build->reached.count; i++) {
        Job *job = build->reached.items[i];
        VEC_PUSH(&build->arena, &voices,
                 (Voice){job_kind(build, job)->rank, job->name, job->history.record->diagnostics, job});
    }
    for (size_t i = 0; graph && i < graph->listed.count; i++) {
        uint32_t node = graph->listed.items[i];
        if (!graph_has(graph, node, NODE_NOISY) || job_named(build, graph_job(graph, node))->is_reached)
            continue;
        Voice voice = {build->setup.kinds[graph_job(graph, node).kind].rank, .name = graph_job(graph, node)};
        Wire wire = wire_loader(&build->arena, graph_notes(graph, node));
        diagnostics_transfer(&wire, &voice.diagnostics);
        VEC_PUSH(&build->arena, &voices, voice);
    }
    VEC_SORT(&voices, compare_voices);
    return voices;
}

// Every prefab that nests a faulty one finds the same fault. A milder word must not stand in for an error.
static void say_once(Arena *arena, StrMap *said, const Diagnostic *diagnostic, Diags *diags) {
    Str key = str_format(arena, "%.*s:%u:%u:%d:%.*s", STR_ARG(diagnostic->file), diagnostic->line, diagnostic->column,
                         (int)diagnostic->severity, STR_ARG(diagnostic->message));
    uint32_t next = (uint32_t)said->count;
    if (str_map_add(arena, said, key, next) == next)
        diag_add_copy(diags, diagnostic);
}

static void report_difference(const Build *build, const Job *job, Diags *diags) {
    diag_report(diags, DIAG_NOT_REPRODUCIBLE, place_of_file(build->setup.main_file(build->setup.user, job->name)),
                "two runs of the job \"%s %.*s\" disagree: %.*s", job_kind(build, job)->name,
                STR_ARG(job->name.subject), STR_ARG(job->difference));
    diag_note(diags,
              "fix: look for the time, random numbers, or a file that its script or tool reads without saying so");
}

static BuildCounts count_jobs(const Build *build) {
    BuildCounts counts = {0};
    size_t visited = 0;
    for (size_t i = 0; i < build->reached.count; i++) {
        const JobKind *kind = job_kind(build, build->reached.items[i]);
        JobStatus status = build->reached.items[i]->history.status;
        counts.failed += status == JOB_FAILED && !kind->is_transient;
        if (kind->is_transient || kind->is_minor)
            continue;
        visited++;
        counts.built += status == JOB_BUILT;
        counts.remote += status == JOB_BUILT && build->reached.items[i]->is_remote;
        counts.cached += status == JOB_CACHED;
        counts.fresh += status == JOB_FRESH;
    }
    counts.fresh += build->graph ? build->graph->totals.counted_jobs - visited : 0;
    return counts;
}

BuildCounts build_finish(Build *build, Diags *diags) {
    Diags *late = diags_create(&build->arena);
    stamps_ripen(&build->stamps);
    if (build->graph)
        settle_graph(build, late);
    else
        outputs_remove_withdrawn(build, late);
    (build->graph ? reach_from_graph : reach_from_requests)(build);
    Voices voices = gather_voices(build);
    StrMap said = {0};
    build->reached.count = 0;
    VEC_EACH (const Voice, voice, &voices) {
        for (size_t i = 0; i < voice->diagnostics.count; i++)
            say_once(&build->arena, &said, &voice->diagnostics.items[i], diags);
        if (voice->job)
            build->reached.items[build->reached.count++] = voice->job;
        if (voice->job && voice->job->difference.size)
            report_difference(build, voice->job, diags);
    }
    for (size_t i = 0; i < late->list.count; i++)
        say_once(&build->arena, &said, &late->list.items[i], diags);
    return count_jobs(build);
}
