// Finding the nodes that a manifest or a script names, through every rename.
#include "base/path.h"
#include "base/text.h"
#include "generate/view.h"

static void add_name(Arena *arena, StrMap *names, IndexVec *owners, Str path, uint32_t node) {
    uint32_t slot = str_map_add(arena, names, path_file_name(path), (uint32_t)owners->count);
    if (slot == owners->count)
        VEC_PUSH(arena, owners, node);
    else if (owners->items[slot] != node)
        owners->items[slot] = NAME_IS_SHARED;
}

const NodeIndex *view_index(SceneView *view) {
    if (view->index)
        return view->index;
    Arena *arena = view->views->arena;
    const StrVec *keys = &view->keys.nodes;
    NodeIndex *index = view->index = ARENA_NEW(arena, NodeIndex);
    index->lineage = view->views->load_lineage(view->views, view->name);
    index->paths = arena_copy(arena, keys->items, keys->count, sizeof(Str));
    index->former_paths = ARENA_ARRAY(arena, StrVec, keys->count);
    for (uint32_t i = 0; i < keys->count; i++)
        str_map_add(arena, &index->by_key, keys->items[i], i);
    for (size_t i = 0; i < index->lineage->paths[THING_NODE].count; i++) {
        const KnownPath *known = &index->lineage->paths[THING_NODE].items[i];
        uint32_t node = str_map_get(&index->by_key, known->key);
        if (node == NO_INDEX)
            continue;
        index->paths[node] = known->today;
        if (!str_equal(known->path, known->today))
            VEC_PUSH(arena, &index->former_paths[node], known->path);
    }
    return index;
}

static void index_names(SceneView *view) {
    Arena *arena = view->views->arena;
    NodeIndex *index = view->index;
    for (uint32_t i = 0; i < view->keys.nodes.count; i++) {
        add_name(arena, &index->by_first_name, &index->owners, view->keys.nodes.items[i], i);
        add_name(arena, &index->by_any_name, &index->owners, index->paths[i], i);
        for (size_t k = 0; k < index->former_paths[i].count; k++)
            add_name(arena, &index->by_any_name, &index->owners, index->former_paths[i].items[k], i);
    }
}

uint32_t view_find(SceneView *view, Str text) {
    const NodeIndex *index = view_index(view);
    const KnownPath *known = lineage_find(index->lineage, THING_NODE, text);
    uint32_t node = str_map_get(&index->by_key, known ? known->key : text);
    if (node != NO_INDEX || known)
        return node;
    if (index->owners.count == 0)
        index_names(view);
    uint32_t slot = str_map_get(&index->by_first_name, text);
    slot = slot == NO_INDEX ? str_map_get(&index->by_any_name, text) : slot;
    return slot == NO_INDEX ? NO_INDEX : index->owners.items[slot];
}

static const KnownPath *find_gone(const NodeIndex *index, Str text) {
    const KnownPath *known = lineage_find(index->lineage, THING_NODE, text);
    for (size_t i = 0; !known && i < index->lineage->paths[THING_NODE].count; i++) {
        const KnownPath *each = &index->lineage->paths[THING_NODE].items[i];
        known = each->plain.is_gone && str_equal(path_file_name(each->path), text) ? each : NULL;
    }
    return known;
}

void view_report_gone(SceneView *view, ThingKind kind, Str text, const KnownPath *gone, Place place, Diags *diags) {
    Arena *arena = diags->arena;
    Diagnostic *orphan = diag_report(diags, DIAG_ORPHAN, place, "\"%.*s\" is %s in %.*s", STR_ARG(text),
                                     gone->plain.is_in_doubt ? "in doubt" : "no longer", STR_ARG(view->name));
    orphan->address = str_copy(arena, text);
    if (view->views->rules->orphans_warn)
        diag_lower_to_warning(diags, orphan);
    for (size_t i = 0; i < gone->closest.count; i += 2)
        diag_note(diags, "closest: \"%.*s\" (%.*s)", STR_ARG(gone->closest.items[i]),
                  STR_ARG(gone->closest.items[i + 1]));
    diag_note(diags, "fix: bring it back, take it out here, or run: precast relink %.*s %.*s %.*s",
              STR_ARG(shell_word(arena, view->name)), STR_ARG(shell_word(arena, thing_label(arena, kind, gone->path))),
              STR_ARG(gone->closest.count ? shell_word(arena, thing_label(arena, kind, gone->closest.items[0]))
                                          : STR("NEW")));
}

void view_report_lost(SceneView *view, Str text, Place place, Diags *diags) {
    const NodeIndex *index = view_index(view);
    bool is_shared = view_find(view, text) == NAME_IS_SHARED;
    const KnownPath *gone = is_shared || !diag_wants_suggestions(diags) ? NULL : find_gone(index, text);
    if (gone) {
        view_report_gone(view, THING_NODE, text, gone, place, diags);
        return;
    }
    Suggestions suggestions = {.wrong = text};
    for (size_t i = 0; i < view->keys.nodes.count && diag_wants_suggestions(diags); i++) {
        bool wants_path = is_shared || str_find(text, '/') != NOT_FOUND;
        if (!is_shared || str_equal(path_file_name(view->keys.nodes.items[i]), text) ||
            str_equal(path_file_name(index->paths[i]), text))
            suggest_offer(&suggestions, wants_path ? index->paths[i] : path_file_name(index->paths[i]));
    }
    diag_report(diags, DIAG_UNKNOWN_NAME, place,
                is_shared ? "a whole path is needed, since several nodes of %.*s are called \"%.*s\"%.*s"
                          : "%.*s has no node \"%.*s\"%.*s",
                STR_ARG(view->name), STR_ARG(text), STR_ARG(suggest_text(diags->arena, &suggestions)));
}

bool is_node_pattern(Str text) {
    return str_find(text, '*') != NOT_FOUND || str_find(text, '?') != NOT_FOUND;
}

bool pattern_matches_path(Str pattern, Str path) {
    Str subject = str_find(pattern, '/') == NOT_FOUND ? path_file_name(path) : path;
    return glob_matches(pattern, subject) || glob_matches(pattern, path_without_suffix(subject, NULL));
}

Str view_pattern_today(SceneView *view, Str pattern) {
    Str plain = str_prefix(pattern, MIN(str_find(pattern, '*'), str_find(pattern, '?')));
    size_t end = str_find_last(plain, '/');
    uint32_t node = end == NOT_FOUND ? NO_INDEX : view_find(view, str_prefix(plain, end));
    if (node >= NAME_IS_SHARED)
        return pattern;
    return str_format(view->views->arena, "%.*s%.*s", STR_ARG(view->index->paths[node]),
                      STR_ARG(str_skip(pattern, end)));
}

typedef struct Match {
    Str key;
    uint32_t node;
} Match;

// By key, so that the order is the same however the exporter has them.
static IndexVec select_by_pattern(SceneView *view, Str pattern) {
    Arena *arena = view->views->arena;
    VEC(Match) matches = {0};
    IndexVec nodes = {0};
    for (uint32_t i = 0; i < view->keys.nodes.count; i++)
        if (pattern_matches_path(pattern, view_index(view)->paths[i]))
            VEC_PUSH(arena, &matches, (Match){view->keys.nodes.items[i], i});
    VEC_SORT(&matches, str_compare_items);
    for (size_t i = 0; i < matches.count; i++)
        VEC_PUSH(arena, &nodes, matches.items[i].node);
    return nodes;
}

IndexVec view_select(SceneView *view, const ManifestLayer *layer, Json written, bool is_key) {
    Str text = is_key ? json_key(written) : json_string(written);
    uint32_t node = view_find(view, text);
    IndexVec nodes = {0};
    bool is_for_many = layer_is_for_many(layer);
    if (node < NAME_IS_SHARED)
        VEC_PUSH(view->views->arena, &nodes, node);
    else if (is_node_pattern(text))
        nodes = select_by_pattern(view, view_pattern_today(view, text));
    else if (node == NAME_IS_SHARED || !is_for_many || find_gone(view->index, text))
        view_report_lost(view, text, is_key ? json_key_place(written) : json_place(written), layer->diags);
    if (nodes.count == 0 && is_node_pattern(text) && !is_for_many)
        diag_report(layer->diags, DIAG_NO_MATCH, is_key ? json_key_place(written) : json_place(written),
                    "no node of %.*s matches this", STR_ARG(view->name));
    return nodes;
}
