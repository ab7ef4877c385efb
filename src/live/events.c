// What an event means to the build. Most mean nothing: they are about other files, or the echo of a cycle's outputs.
#include "live/lookout.h"

#include "pipeline/jobs.h"

typedef struct Heard {
    FileEventKind kind;
    Str folder;
    Str name;
    Str path;
} Heard;

static bool changes_listing(const Heard *heard) {
    return heard->kind <= HEARD_GONE;
}

static PathState state_now(const Lookout *lookout, Arena *scratch, const Heard *heard) {
    return os_path_state(folders_full_path(&lookout->folders, scratch, heard->path));
}

// A cycle puts its outputs in place by renaming, so a write to one is never its own.
static void hear_in_outputs(Lookout *lookout, Arena *scratch, const Heard *heard) {
    uint32_t node = lookout_find(lookout, NODE_OUTPUT, heard->name);
    if (node != NO_INDEX && heard->kind != HEARD_WRITTEN) {
        lookout_examine(lookout, node);
        return;
    }
    if (node == NO_INDEX && heard->kind > HEARD_MOVED_IN)
        return;
    PathState state = state_now(lookout, scratch, heard);
    if (node != NO_INDEX || (!state.info.is_folder && (!state.error || state.is_link)))
        changes_add_urgent(&lookout->changes, heard->path);
}

// Asset folders leave out hidden names, such as editors' swap files. A script that lists a folder sees them all.
static bool is_entry_seen(const Lookout *lookout, uint32_t folder_node, const Heard *heard) {
    const Graph *graph = lookout->graph;
    uint32_t listing = graph_find(graph, NODE_FACT, FACT_PATH_LISTING, heard->folder);
    if (listing != NO_INDEX && graph->nodes.items[listing].users)
        return true;
    if (str_starts_with(heard->name, ".") || str_is(heard->path, OUTPUT_FOLDER))
        return false;
    EACH_EDGE_IN (edge, graph, folder_node)
        if (graph->nodes.items[graph->edges.items[edge].from].topic != FACT_PATH_KIND)
            return true;
    return false;
}

static bool shapes_project(const Heard *heard) {
    return !heard->folder.size && !str_starts_with(heard->name, ".") &&
           (str_is(heard->name, SETTINGS_FILE) ||
            (changes_listing(heard) &&
             (str_is(heard->name, "assets") || str_ends_with_folded(heard->name, TYPES_SUFFIX))));
}

static void hear_in_sources(Lookout *lookout, const Heard *heard) {
    Changes *changes = &lookout->changes;
    bool is_read = lookout_find(lookout, NODE_FILE, heard->path) != NO_INDEX;
    uint32_t folder_node = changes_listing(heard) ? lookout_find(lookout, NODE_LOOK, heard->folder) : NO_INDEX;
    if (folder_node != NO_INDEX)
        changes_add(changes, heard->folder);
    changes->has_save |= is_read || str_is(heard->path, SETTINGS_FILE);
    if (is_read || shapes_project(heard) || lookout_find(lookout, NODE_LOOK, heard->path) != NO_INDEX ||
        (folder_node != NO_INDEX && is_entry_seen(lookout, folder_node, heard)))
        changes_add_urgent(changes, heard->path);
}

// Links and folders are created too, but nobody will close those.
static void follow_writer(Lookout *lookout, Arena *scratch, const Heard *heard) {
    if (heard->kind == HEARD_TOUCHED || !changes_have(&lookout->changes, heard->path))
        return;
    bool is_open = heard->kind == HEARD_WRITTEN;
    if (heard->kind == HEARD_CREATED) {
        PathState state = state_now(lookout, scratch, heard);
        is_open =
            !state.error && !state.is_link && !state.has_other_names && !state.info.is_folder && !state.info.stamp.size;
    }
    changes_set_being_written(&lookout->changes, heard->path, is_open);
}

static void hear(Lookout *lookout, Arena *scratch, uint32_t folder, const FileEvent *event) {
    Str holder = lookout->folders.all.items[folder].path;
    Heard heard = {event->kind, holder, event->name, folders_child_path(scratch, holder, event->name)};
    uint32_t itself = str_map_get(&lookout->folders.by_path, heard.path);
    if (itself != NO_INDEX)
        lookout_refresh(lookout, itself);
    if (!event->name.size)
        return;
    if (holder.size && str_equal(holder, lookout->output_folder))
        hear_in_outputs(lookout, scratch, &heard);
    hear_in_sources(lookout, &heard);
    follow_writer(lookout, scratch, &heard);
}

static void start_over(Lookout *lookout) {
    changes_clear(&lookout->changes);
    for (uint32_t i = 0; i < lookout->folders.all.count; i++)
        lookout_refresh(lookout, i);
    lookout->changes.are_unknown = true;
    changes_raise_alarm(&lookout->changes);
}

void lookout_take_events(Lookout *lookout) {
    Arena arena = {0};
    Arena scratch = {0};
    FileEvents events = os_watch_read(&arena, lookout->folders.queue);
    for (size_t i = 0; i < events.count; i++, arena_reset(&scratch)) {
        IndexVec sharers = folders_of_watch(&lookout->folders, &scratch, events.items[i].watch);
        for (size_t k = 0; k < sharers.count; k++)
            hear(lookout, &scratch, sharers.items[k], &events.items[i]);
        if (events.items[i].kind == HEARD_TOO_MUCH)
            start_over(lookout);
    }
    arena_free(&scratch);
    arena_free(&arena);
}
