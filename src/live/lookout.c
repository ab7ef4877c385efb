#include "live/lookout.h"

#include "base/path.h"
#include "pipeline/packages.h"
#include "pipeline/settings.h"

enum { PATROL_SIZE = 1000 };
enum { IS_PLACED = 1 << 0, IS_POLLED = 1 << 1, IS_LISTED = 1 << 2 };

void lookout_open(Lookout *lookout, Str root, const Graph *graph) {
    *lookout = (Lookout){.graph = graph};
    folders_open(&lookout->folders, root);
}

void lookout_close(Lookout *lookout) {
    folders_close(&lookout->folders);
    changes_clear(&lookout->changes);
    arena_free(&lookout->arena);
}

static bool is_in_use(const Lookout *lookout, uint32_t node) {
    return lookout->graph->nodes.items[node].type <= NODE_OUTPUT && lookout->graph->nodes.items[node].users;
}

uint32_t lookout_find(const Lookout *lookout, NodeType type, Str name) {
    uint32_t node = graph_find(lookout->graph, type, 0, name);
    return node != NO_INDEX && is_in_use(lookout, node) ? node : NO_INDEX;
}

static void place(Lookout *lookout, uint32_t node, Str path) {
    uint32_t folder = folders_add(&lookout->folders, path_folder(path));
    VEC_PUSH(&lookout->arena, &lookout->folders.all.items[folder].nodes, node);
    lookout->node_flags.items[node] |= IS_PLACED;
}

static void set_polled(Lookout *lookout, uint32_t node, bool is_polled) {
    uint8_t *flags = &lookout->node_flags.items[node];
    if (is_polled && !(*flags & IS_LISTED))
        VEC_PUSH(&lookout->arena, &lookout->polled_nodes, node);
    *flags = (uint8_t)(is_polled ? *flags | IS_POLLED | IS_LISTED : *flags & ~IS_POLLED);
}

// What is in a package has the package's stamp, so the package is watched in its place.
static Str watched_path(const Lookout *lookout, Arena *scratch, Str path) {
    Str full = folders_full_path(&lookout->folders, scratch, path);
    Str package = package_of_path(full);
    return package.size ? str_prefix(path, path.size - (full.size - package.size)) : path;
}

// Sees to it that the next change of the path is noticed, and notes one that has come already.
void lookout_examine(Lookout *lookout, uint32_t index) {
    if (!is_in_use(lookout, index))
        return;
    const GraphNode *node = &lookout->graph->nodes.items[index];
    Folders *folders = &lookout->folders;
    Arena scratch = {0};
    Str name = graph_name(lookout->graph, index);
    Str path = node->type == NODE_OUTPUT ? folders_child_path(&scratch, lookout->output_folder, name)
                                         : watched_path(lookout, &scratch, name);
    bool is_packed = path.size < name.size;
    if (!(lookout->node_flags.items[index] & IS_PLACED))
        place(lookout, index, path);
    Str full = folders_full_path(folders, &scratch, path);
    PathState state = os_path_state(full);
    bool is_deaf = false;
    if (node->type == NODE_LOOK && state.info.is_folder) {
        uint32_t itself = folders_add(folders, path);
        is_deaf = folders->all.items[itself].is_deaf;
        state = os_path_state(full);
    }
    // The folder is new if the node was placed by a package that is gone.
    uint32_t holder = folders_add(folders, path_folder(path));
    is_deaf |= folders->all.items[holder].is_deaf || (is_packed && lookout_find(lookout, NODE_LOOK, path) == NO_INDEX);
    set_polled(lookout, index, is_deaf || state.is_link || state.has_other_names);
    // The graph has no stamp to compare for a file that was out of reach then too.
    bool is_still_lost = state.error && !os_error_is_missing(state.error) && (node->flags & NODE_DOUBTFUL);
    // Nor has it one for what a package lacks.
    is_still_lost |= is_packed && (!node->mark || (node->flags & NODE_DOUBTFUL));
    if (graph_mark_of(state.error, state.info.stamp) != node->mark && !is_still_lost &&
        !changes_have(&lookout->changes, path))
        changes_add_urgent(&lookout->changes, path);
    arena_free(&scratch);
}

// Whether it differs from the last one.
static bool take_mark(Lookout *lookout, Landmark landmark) {
    Str paths[LANDMARK_COUNT] = {STR(SETTINGS_FILE), {0}, lookout->output_folder};
    Arena scratch = {0};
    PathState state = os_path_state(folders_full_path(&lookout->folders, &scratch, paths[landmark]));
    uint64_t former = lookout->marks[landmark];
    lookout->marks[landmark] = graph_mark_of(state.error, state.info.stamp);
    arena_free(&scratch);
    return former != lookout->marks[landmark];
}

void lookout_mark_settings(Lookout *lookout) {
    take_mark(lookout, LANDMARK_SETTINGS);
    take_mark(lookout, LANDMARK_ROOT);
}

static void find_strangers(Lookout *lookout) {
    Arena scratch = {0};
    FolderListing listing;
    os_disk()->list(os_disk(), &scratch, folders_full_path(&lookout->folders, &scratch, lookout->output_folder),
                    &listing);
    VEC_EACH (const FolderEntry, entry, &listing)
        if (!entry->is_folder && lookout_find(lookout, NODE_OUTPUT, entry->name) == NO_INDEX)
            changes_add_urgent(&lookout->changes, folders_child_path(&scratch, lookout->output_folder, entry->name));
    arena_free(&scratch);
}

// For a folder whose events were not heard. These two may get files that matter, and that the graph does not know.
static void check_unheard(Lookout *lookout, uint32_t folder) {
    Str path = lookout->folders.all.items[folder].path;
    if (!path.size && take_mark(lookout, LANDMARK_ROOT))
        changes_raise_alarm(&lookout->changes);
    if (path.size && str_equal(path, lookout->output_folder) && take_mark(lookout, LANDMARK_OUTPUTS))
        find_strangers(lookout);
}

void lookout_refresh(Lookout *lookout, uint32_t folder) {
    Arena scratch = {0};
    IndexVec renewed = {0};
    folders_refresh(&lookout->folders, folder, &scratch, &renewed);
    for (size_t i = 0; i < renewed.count; i++) {
        IndexVec nodes = lookout->folders.all.items[renewed.items[i]].nodes;
        uint32_t itself = lookout_find(lookout, NODE_LOOK, lookout->folders.all.items[renewed.items[i]].path);
        for (size_t k = 0; k < nodes.count; k++)
            lookout_examine(lookout, nodes.items[k]);
        if (itself != NO_INDEX)
            lookout_examine(lookout, itself);
        check_unheard(lookout, renewed.items[i]);
    }
    arena_free(&scratch);
}

void lookout_forget(Lookout *lookout) {
    for (size_t i = 0; i < lookout->folders.all.count; i++)
        lookout->folders.all.items[i].nodes = (IndexVec){0};
    arena_free(&lookout->arena);
    memset(&lookout->node_flags, 0, sizeof lookout->node_flags);
    lookout->polled_nodes = (IndexVec){0};
    lookout->premises = (Digest){0};
}

// A second write within the clock's grain leaves the stamp as it was, so only an event could have told of it.
static bool may_hide_a_change(const Lookout *lookout, uint32_t node, size_t older_folders) {
    const Graph *graph = lookout->graph;
    if (!is_in_use(lookout, node) || graph->nodes.items[node].type == NODE_OUTPUT ||
        !graph_has(graph, node, NODE_DOUBTFUL))
        return false;
    Arena scratch = {0};
    Str path = watched_path(lookout, &scratch, graph_name(graph, node));
    arena_free(&scratch);
    uint32_t itself = str_map_get(&lookout->folders.by_path, path);
    return (itself != NO_INDEX ? itself : str_map_get(&lookout->folders.by_path, path_folder(path))) >= older_folders;
}

void lookout_follow(Lookout *lookout, Str output_folder) {
    const Graph *graph = lookout->graph;
    size_t older_folders = lookout->folders.all.count;
    bool is_another = !digest_equal(lookout->premises, graph->totals.premises);
    if (is_another)
        lookout_forget(lookout);
    lookout->premises = graph->totals.premises;
    while (lookout->node_flags.count < graph->nodes.count)
        VEC_PUSH(&lookout->arena, &lookout->node_flags, 0);
    uint32_t outputs = folders_add(&lookout->folders, output_folder);
    lookout->output_folder = lookout->folders.all.items[outputs].path;
    take_mark(lookout, LANDMARK_OUTPUTS);
    if (outputs >= older_folders || lookout->folders.all.items[outputs].is_deaf)
        find_strangers(lookout);
    // As when a stale file could not be removed, which every build has to say.
    lookout->changes.are_unknown |= lookout->marks[LANDMARK_OUTPUTS] != graph->totals.output_folder_mark;
    for (size_t i = 0; i < (is_another ? graph->nodes.count : graph->remarked.count); i++) {
        uint32_t node = is_another ? (uint32_t)i : graph->remarked.items[i];
        lookout_examine(lookout, node);
        if (may_hide_a_change(lookout, node, older_folders))
            changes_raise_alarm(&lookout->changes);
    }
}

static void poll_folders(Lookout *lookout) {
    IndexVec *polled = &lookout->folders.polled;
    size_t kept = 0;
    for (size_t i = 0; i < polled->count; i++) {
        uint32_t index = polled->items[i];
        lookout_refresh(lookout, index);
        Folder *folder = &lookout->folders.all.items[index];
        folder->is_listed = folder->is_polled || folder->is_deaf;
        if (folder->is_listed)
            polled->items[kept++] = index;
        if (folder->is_deaf)
            check_unheard(lookout, index);
    }
    polled->count = kept;
}

void lookout_poll(Lookout *lookout) {
    IndexVec *polled = &lookout->polled_nodes;
    size_t kept = 0;
    if (take_mark(lookout, LANDMARK_SETTINGS))
        changes_raise_alarm(&lookout->changes);
    poll_folders(lookout);
    for (size_t i = 0; i < polled->count; i++) {
        uint32_t node = polled->items[i];
        lookout_examine(lookout, node);
        if (is_in_use(lookout, node) && (lookout->node_flags.items[node] & IS_POLLED))
            polled->items[kept++] = node;
        else
            lookout->node_flags.items[node] &= IS_PLACED;
    }
    polled->count = kept;
}

void lookout_patrol(Lookout *lookout) {
    size_t count = lookout->node_flags.count;
    for (size_t i = 0; i < MIN(count, PATROL_SIZE); i++)
        lookout_examine(lookout, (uint32_t)(lookout->next_patrolled++ % count));
}
