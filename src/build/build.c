// Opening and closing a build.
#include "build/cache.h"
#include "build/graph.h"

#include "base/path.h"

// Transfers at once, besides the jobs that run.
enum { NETWORK_WORKERS = 8 };

Build *build_open(Arena *arena, const BuildSetup *setup) {
    Build *build = ARENA_NEW(arena, Build);
    build->setup = *setup;
    size_t threads = setup->threads ? setup->threads : os_core_count();
    build->free_cores = build->setup.threads = MIN(threads, BUILD_MAX_THREADS);
    build->worker_count = build->setup.threads + (setup->caches[CACHE_TEAM] ? NETWORK_WORKERS : 0);
    build->worker_count += setup->delegate ? MIN(setup->delegate->slots, BUILD_MAX_THREADS) : 0;
    build->lock = monitor_create(arena);
    build->by_subject = ARENA_ARRAY(arena, StrMap, setup->kind_count);
    build->workers = ARENA_ARRAY(arena, Worker, build->worker_count);
    for (size_t i = 0; i < build->worker_count; i++)
        build->workers[i].build = build;
    build->team_mark = cache_team_mark(setup, arena);
    state_open(build);
    return build;
}

void build_request_everything(Build *build, JobName name) {
    const BuildSetup *setup = &build->setup;
    Graph *graph = build->graph = setup->graph ? setup->graph : ARENA_NEW(&build->arena, Graph);
    Digest premises = digest_join(digest_of(setup->version), setup->facts.premises);
    if (!graph->nodes.count && !setup->verifies) {
        graph_load(graph, setup->fs, graph_path(&build->arena, setup->root, setup->state_folder), premises);
        build->setup.changed = NULL;
    }
    bool has_to_share = build->team_mark && build->team_mark != graph->totals.shared_with;
    build->visits_all =
        setup->verifies || has_to_share || !graph->nodes.count || !digest_equal(graph->totals.premises, premises);
    if (build->visits_all) {
        graph_free(graph);
        graph->totals.premises = premises;
        graph->is_anew = build->has_strangers = true;
    } else {
        survey_changes(build);
    }
    graph->totals.shared_with = build->team_mark;
    if (graph_find_job(graph, name) == NO_INDEX)
        build_request(build, name);
}

bool build_product(Build *build, const Job *job, Str name, Arena *arena, Str *bytes) {
    const Artifact *product = artifact_named(&job->history.record->products, name);
    return product && product_read(build, arena, job->name, product, bytes);
}

const Job *build_next_visited(const Build *build, size_t *cursor) {
    return *cursor < build->reached.count ? build->reached.items[(*cursor)++] : NULL;
}

JobName build_job_name(const Job *job) {
    return job->name;
}

const JobHistory *build_history(const Job *job) {
    return &job->history;
}

const Job *build_visited(const Build *build, JobName name) {
    monitor_enter(build->lock);
    uint32_t index = str_map_get(&build->by_subject[name.kind], name.subject);
    const Job *job = index == NO_INDEX ? NULL : build->jobs.items[index];
    monitor_leave(build->lock);
    return job && job->history.record ? job : NULL;
}

static void save(Build *build, Diags *diags) {
    const BuildSetup *setup = &build->setup;
    size_t errors = diags->error_count;
    if (build->visits_all)
        products_sweep(build, diags);
    state_save(build, diags);
    if (!build->graph || setup->graph)
        return;
    int error = graph_save(build->graph, setup->fs, graph_path(&build->arena, setup->root, setup->state_folder));
    if (error && diags->error_count == errors)
        diag_unwritable(diags, setup->state_folder, os_error_text(error));
}

void build_close(Build *build, Diags *diags) {
    if (!build->setup.dry)
        save(build, diags);
    if (build->graph && !build->setup.graph)
        graph_free(build->graph);
    for (size_t i = 0; i < build->worker_count; i++)
        arena_free(&build->workers[i].kept);
    stamps_close(&build->stamps);
    ledger_close(&build->ledger);
    monitor_destroy(build->lock);
    arena_free(&build->arena);
}
