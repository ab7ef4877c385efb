// The end of a full build: the graph takes in what the visited jobs read and made, and lets go of what nothing needs.
#include "build/engine.h"
#include "build/graph.h"

#include "base/path.h"

typedef struct Settling {
    Build *build;
    Graph *graph;
    Diags *diags;
    Arena scratch;    // For one job.
    IndexVec flagged; // Those that are seen or proven.
} Settling;

static void flag_for_now(Settling *settling, uint32_t node, NodeFlag flag) {
    graph_flag(settling->graph, node, flag, true);
    VEC_PUSH(&settling->build->arena, &settling->flagged, node);
}

// A mark that unvisited jobs rely on must stay. If this build saw something else, the next one has to look again.
static uint32_t set_mark(Settling *settling, uint32_t index, uint64_t mark, bool is_sure) {
    Graph *graph = settling->graph;
    GraphNode *node = &graph->nodes.items[index];
    if (node->flags & NODE_OPEN) {
        node->mark = mark;
        graph_flag(graph, index, NODE_OPEN | NODE_DOUBTFUL, false);
        if (node->type != NODE_FACT)
            VEC_PUSH(&graph->arena, &graph->remarked, index);
    }
    if (!is_sure || node->mark != mark)
        graph_flag(graph, index, NODE_DOUBTFUL, true);
    return index;
}

static uint32_t mark_file(Settling *settling, uint32_t node, const KnownFile *file, Digest digest) {
    bool is_missing = file && digest_equal(file->digest, (Digest){0});
    return set_mark(settling, node, file && !is_missing ? graph_mark_of(0, file->stamp) : 0,
                    file && (file->is_trusted || is_missing) && digest_equal(file->digest, digest));
}

// No unvisited job relies on the mark of an output that only `job` makes. Else a watcher would take its new stamp for
// a stranger's change.
static uint32_t output_node(Settling *settling, uint32_t job, const Artifact *output) {
    Graph *graph = settling->graph;
    uint32_t node = graph_add(graph, NODE_OUTPUT, 0, output->name);
    const KnownFile *file =
        stamps_known(&settling->build->stamps, output_path(settling->build, &settling->scratch, output->name));
    bool is_rewritten = file && file->is_own;
    EACH_EDGE_IN (edge, graph, node)
        is_rewritten &= graph->edges.items[edge].from == job;
    if (is_rewritten)
        graph_flag(graph, node, NODE_OPEN, true);
    return mark_file(settling, node, file, output->digest);
}

static void settle_fact(Settling *settling, uint32_t node) {
    const BuildSetup *setup = &settling->build->setup;
    Graph *graph = settling->graph;
    if (graph_has(graph, node, NODE_SEEN))
        return;
    flag_for_now(settling, node, NODE_SEEN);
    Fact fact = {graph->nodes.items[node].topic, str_copy(&settling->scratch, graph_name(graph, node))};
    set_mark(settling, node, setup->facts.digest(setup->user, fact.topic, fact.key).low, true);
    StrVec paths = setup->facts.paths(setup->user, &settling->scratch, fact);
    Links links = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Look look = looks_at(setup->looks, paths.items[i]);
        uint32_t path = set_mark(settling, graph_add(graph, NODE_LOOK, 0, paths.items[i]),
                                 graph_mark_of(look.error, look.info.stamp), !look.is_young);
        VEC_PUSH(&settling->scratch, &links, (Link){path, false});
    }
    if (setup->facts.to_basis && setup->facts.to_basis(&fact)) {
        uint32_t basis = graph_add(graph, NODE_FACT, fact.topic, fact.key);
        settle_fact(settling, basis);
        VEC_PUSH(&settling->scratch, &links, (Link){basis, false});
    }
    graph_link(graph, node, &links);
    graph_flag(graph, node, NODE_POLLED, links.count == 0);
}

// NO_INDEX for a fact that needs none.
static uint32_t input_node(Settling *settling, const Input *input) {
    const BuildSetup *setup = &settling->build->setup;
    if (input->source == INPUT_FILE)
        return mark_file(settling, graph_add(settling->graph, NODE_FILE, 0, input->subject),
                         stamps_known(&settling->build->stamps, input->subject), input->digest);
    if (input->source == INPUT_PRODUCT)
        return graph_add(settling->graph, NODE_JOB, input->topic, input->subject);
    Fact fact = {input->topic, input->subject};
    if (!setup->facts.to_guard(setup->user, &settling->scratch, &fact))
        return NO_INDEX;
    uint32_t node = graph_add(settling->graph, NODE_FACT, fact.topic, fact.key);
    settle_fact(settling, node);
    return node;
}

static void set_notes(Settling *settling, uint32_t node, Diagnostics diagnostics) {
    Graph *graph = settling->graph;
    graph_flag(graph, node, NODE_NOISY, diagnostics.count > 0);
    Wire wire = wire_saver(&settling->scratch);
    if (diagnostics.count)
        diagnostics_transfer(&wire, &diagnostics);
    Str notes = {wire.output.data, wire.output.size};
    if (str_equal(notes, graph_notes(graph, node)))
        return;
    graph->totals.waste += graph_notes(graph, node).size;
    graph->nodes.items[node].mark = (uint64_t)graph_add_text(graph, notes) << 32 | notes.size;
}

static void set_live(Settling *settling, uint32_t node, bool is_live) {
    Graph *graph = settling->graph;
    if (graph_has(graph, node, NODE_LIVE) != is_live &&
        !settling->build->setup.kinds[graph->nodes.items[node].topic].is_minor)
        graph->totals.counted_jobs += is_live ? 1 : UINT64_MAX;
    graph_flag(graph, node, NODE_LIVE, is_live);
}

static void settle_job(Settling *settling, const Job *job) {
    Graph *graph = settling->graph;
    Arena *scratch = &settling->scratch;
    const Record *record = job->history.record;
    uint32_t node = graph_add(graph, NODE_JOB, job->name.kind, job->name.subject);
    Links links = {0};
    for (size_t i = 0; i < record->inputs.count; i++) {
        Link link = {input_node(settling, &record->inputs.items[i]), false};
        if (link.to != NO_INDEX)
            VEC_PUSH(scratch, &links, link);
    }
    VEC_EACH (const Artifact, output, &record->outputs)
        VEC_PUSH(scratch, &links, (Link){output_node(settling, node, output), false});
    VEC_EACH (const JobName, next, &record->follow_ups)
        VEC_PUSH(scratch, &links, (Link){graph_add(graph, NODE_JOB, next->kind, next->subject), true});
    graph_link(graph, node, &links);
    set_notes(settling, node, record->diagnostics);
    graph_flag(graph, node, NODE_DOUBTFUL, job_has_failed(job) || record->needs_visits || job->is_unshared);
    // It may have been visited only to check a record that turned out stale.
    if (!graph_has(graph, node, NODE_LIVE))
        VEC_PUSH(&graph->arena, &graph->unused, node);
    set_live(settling, node, true);
}

static void drop(Settling *settling, uint32_t node) {
    Graph *graph = settling->graph;
    Build *build = settling->build;
    NodeType type = graph->nodes.items[node].type;
    if (type == NODE_OUTPUT && !build->setup.dry)
        output_remove(build, &settling->scratch, graph_name(graph, node), settling->diags);
    if (type == NODE_JOB && !build->setup.dry)
        state_forget(build, graph_job(graph, node), settling->diags);
    if (type == NODE_JOB)
        set_live(settling, node, false);
    graph_link(graph, node, &(Links){0});
    graph_flag(graph, node, NODE_DOUBTFUL | NODE_POLLED | NODE_NOISY, false);
    graph_flag(graph, node, NODE_OPEN, true);
    graph->totals.waste += sizeof(GraphNode) + graph->nodes.items[node].name_size;
}

// Jobs can ask for each other in a circle, so counting users is not enough. This searches backwards for a root, and
// if there is none, nothing that it met is needed.
static void prove_or_drop(Settling *settling, uint32_t start) {
    Graph *graph = settling->graph;
    Arena *scratch = &settling->scratch;
    IndexVec met = {0};
    IndexVec came_from = {0};
    uint32_t found = NO_INDEX;
    VEC_PUSH(scratch, &met, start);
    VEC_PUSH(scratch, &came_from, NO_INDEX);
    graph_flag(graph, start, NODE_SEEN, true);
    for (uint32_t i = 0; i < met.count && found == NO_INDEX; i++)
        EACH_EDGE_IN (edge, graph, met.items[i]) {
            uint32_t user = graph->edges.items[edge].from;
            if (graph_has(graph, user, NODE_ROOT | NODE_PROVEN)) {
                found = i;
                break;
            }
            if (graph_has(graph, user, NODE_SEEN))
                continue;
            graph_flag(graph, user, NODE_SEEN, true);
            VEC_PUSH(scratch, &met, user);
            VEC_PUSH(scratch, &came_from, i);
        }
    for (size_t i = 0; i < met.count; i++) {
        graph_flag(graph, met.items[i], NODE_SEEN, false);
        if (found == NO_INDEX)
            drop(settling, met.items[i]);
    }
    for (; found != NO_INDEX; found = came_from.items[found])
        flag_for_now(settling, met.items[found], NODE_PROVEN);
}

static void drop_unused(Settling *settling) {
    Graph *graph = settling->graph;
    for (size_t i = 0; i < graph->unused.count; i++, arena_reset(&settling->scratch)) {
        uint32_t index = graph->unused.items[i];
        const GraphNode *node = &graph->nodes.items[index];
        if (node->type != NODE_JOB && !node->users)
            drop(settling, index);
        else if ((node->flags & NODE_LIVE) && !(node->flags & (NODE_ROOT | NODE_PROVEN)))
            prove_or_drop(settling, index);
    }
    graph->unused.count = 0;
}

static void remove_if_strange(Settling *settling, Str name) {
    uint32_t node = graph_find(settling->graph, NODE_OUTPUT, 0, name);
    FileInfo info;
    if (node != NO_INDEX && settling->graph->nodes.items[node].users)
        return;
    const BuildSetup *setup = &settling->build->setup;
    Str path = path_join(&settling->scratch, setup->root, output_path(settling->build, &settling->scratch, name));
    if (setup->fs->stat(setup->fs, path, &info) != 0 || !info.is_folder)
        output_remove(settling->build, &settling->scratch, name, settling->diags);
}

static void sweep_outputs(Settling *settling) {
    const BuildSetup *setup = &settling->build->setup;
    Str folder = path_join(&settling->scratch, setup->root, setup->output_folder);
    FolderListing listing;
    if (!settling->build->has_strangers || setup->fs->list(setup->fs, &settling->scratch, folder, &listing) != 0)
        listing.count = 0;
    for (size_t i = 0; i < listing.count; i++)
        remove_if_strange(settling, listing.items[i].name);
    VEC_EACH (const Str, name, &settling->build->withdrawn)
        remove_if_strange(settling, *name);
    for (size_t i = 0; setup->changed && i < setup->changed->count; i++)
        if (str_equal(path_folder(setup->changed->items[i]), setup->output_folder))
            remove_if_strange(settling, path_file_name(setup->changed->items[i]));
    FileInfo info = {0};
    int error = setup->fs->stat(setup->fs, folder, &info);
    settling->graph->totals.output_folder_mark = graph_mark_of(error, info.stamp);
}

void settle_graph(Build *build, Diags *diags) {
    Graph *graph = build->graph;
    Settling settling = {build, graph, .diags = diags};
    size_t errors = diags->error_count;
    graph->remarked.count = 0;
    for (size_t i = 0; i < build->asked_facts.count; i++, arena_reset(&settling.scratch))
        settle_fact(&settling, build->asked_facts.items[i]);
    for (size_t i = 0; i < build->jobs.count; i++, arena_reset(&settling.scratch))
        if (build->jobs.items[i]->history.record && !job_kind(build, build->jobs.items[i])->is_transient)
            settle_job(&settling, build->jobs.items[i]);
    for (size_t i = 0; i < build->requested.count; i++) {
        uint32_t node = graph_find_job(graph, build->requested.items[i]->name);
        if (node != NO_INDEX)
            graph_flag(graph, node, NODE_ROOT, true);
    }
    drop_unused(&settling);
    for (size_t i = 0; i < settling.flagged.count; i++)
        graph_flag(graph, settling.flagged.items[i], NODE_SEEN | NODE_PROVEN, false);
    graph_tidy_list(graph);
    if (!build->setup.dry)
        sweep_outputs(&settling);
    // What could not be removed is tried, and reported, again.
    graph->totals.output_folder_mark += diags->error_count != errors;
    arena_free(&settling.scratch);
}
