// Opening and closing a build, and its report.
#include "build/engine.h"

Build *build_open(Arena *arena, const BuildSetup *setup) {
    Build *build = ARENA_NEW(arena, Build);
    build->setup = *setup;
    size_t threads = setup->threads ? setup->threads : os_core_count();
    build->setup.threads = MIN(threads, BUILD_MAX_THREADS);
    build->lock = monitor_create(arena);
    build->by_subject = ARENA_ARRAY(arena, StrMap, setup->kind_count);
    build->workers = ARENA_ARRAY(arena, Worker, build->setup.threads);
    for (size_t i = 0; i < build->setup.threads; i++)
        build->workers[i].build = build;
    stamps_open(&build->stamps, setup->fs, setup->root);
    state_load(build);
    return build;
}

bool build_product(Build *build, const Job *job, Str name, Arena *arena, Str *bytes) {
    const Product *product = record_product(job->record, name);
    return product && store_get(build, arena, product, bytes);
}

typedef struct Report {
    Build *build;
    Diags *diags;
    BuildCounts counts;
    Jobs pending;
    StrMap said;
} Report;

// Every prefab that nests a faulty one finds the same fault.
static void say_once(Report *report, const Diagnostic *diagnostic) {
    Arena *arena = &report->build->arena;
    Str key = str_format(arena, "%.*s:%u:%u:%.*s", STR_ARG(diagnostic->file), diagnostic->line, diagnostic->column,
                         STR_ARG(diagnostic->message));
    uint32_t next = (uint32_t)report->said.count;
    if (str_map_add(arena, &report->said, key, next) == next)
        diag_add_copy(report->diags, diagnostic);
}

// Causes come before their effects. Ranks bound the depth.
static void reach(Report *report, Job *job) {
    if (job->is_reached)
        return;
    job->is_reached = true;
    VEC_PUSH(&report->build->arena, &report->build->reached, job);
    const Record *record = job->record;
    for (size_t i = 0; i < record->inputs.count; i++)
        if (record->inputs.items[i].source == INPUT_PRODUCT)
            reach(report, job_named(report->build, input_job(&record->inputs.items[i])));
    for (size_t i = 0; i < record->diagnostics.count; i++)
        say_once(report, &record->diagnostics.items[i]);
    for (size_t i = 0; i < record->follow_ups.count; i++) {
        Job *follow_up = job_named(report->build, record->follow_ups.items[i]);
        VEC_PUSH(&report->build->arena, &report->pending, follow_up);
    }
    const JobKind *kind = &report->build->setup.kinds[job->name.kind];
    if (kind->is_transient || (kind->is_minor && job->status != JOB_FAILED))
        return;
    report->counts.built += job->status == JOB_BUILT;
    report->counts.cached += job->status == JOB_CACHED;
    report->counts.fresh += job->status == JOB_FRESH;
    report->counts.failed += job->status == JOB_FAILED;
}

BuildCounts build_report(Build *build, Diags *diags) {
    Report report = {build, diags, .pending = build->requested};
    for (size_t i = 0; i < report.pending.count; i++)
        reach(&report, report.pending.items[i]);
    return report.counts;
}

const Job *build_next_reached(const Build *build, uint32_t kind, size_t *cursor) {
    while (*cursor < build->reached.count)
        if (build->reached.items[(*cursor)++]->name.kind == kind)
            return build->reached.items[*cursor - 1];
    return NULL;
}

Str build_subject(const Job *job) {
    return job->name.subject;
}

void build_close(Build *build, bool everything, Diags *diags) {
    if (!build->setup.dry && everything)
        outputs_sweep(build, &build->arena, diags);
    if (!build->setup.dry)
        state_save(build, everything, diags);
    for (size_t i = 0; i < build->setup.threads; i++)
        arena_free(&build->workers[i].kept);
    stamps_close(&build->stamps);
    monitor_destroy(build->lock);
    arena_free(&build->arena);
}
