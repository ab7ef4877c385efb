// The order of the evidence, and the decisions.
#include "prefab/identity/nodes.h"

#include <math.h>

enum { MOST_ROUNDS = 16 };

#define CLEAR_MARGIN 1.0F
#define DECISIVE_MARGIN 3.0F

void pair_up(NodeMatcher *matcher, uint32_t before, uint32_t after) {
    matcher->before.items[before].partner = after;
    matcher->after.items[after].partner = before;
    matcher->match_count++;
    uint64_t affix = affix_between(matcher->before.items[before].name, matcher->after.items[after].name);
    if (affix)
        id_map_add(&matcher->arena, &matcher->affixes, affix, 0);
    if (matcher->before.items[before].first_child != NO_INDEX)
        VEC_PUSH(&matcher->arena, &matcher->unvisited, before);
}

static bool is_open(const Item *item) {
    return is_unmatched(item) && !item->is_gone;
}

typedef enum Sameness { SAME_WITH_NAMES, SAME_BELOW, SAME_STACK } Sameness;

static Buckets file_children(NodeMatcher *matcher, const Tree *tree, uint32_t parent, Sameness sameness) {
    Buckets buckets = {0};
    EACH_CHILD (child, tree, parent) {
        const Item *item = &tree->items[child];
        const uint64_t keys[] = {item->named_subtree, item->subtree, item->stack};
        if (is_open(item) && (sameness != SAME_STACK || item->is_stacked))
            buckets_add(&matcher->scratch, &buckets, keys[sameness], child);
    }
    return buckets;
}

// Children that are the same all the way down, or at least as far as the empties that sit on them.
static void match_subtrees(NodeMatcher *matcher, uint32_t parent, Sameness sameness) {
    Buckets before = file_children(matcher, &matcher->before, parent, sameness);
    Buckets after = before.filed.count
                        ? file_children(matcher, &matcher->after, matcher->before.items[parent].partner, sameness)
                        : (Buckets){0};
    Pairs pairs =
        buckets_pair(&matcher->scratch, &before, &after, sameness == SAME_WITH_NAMES ? TIES_IN_ORDER : TIES_REFUSED);
    for (size_t i = 0; i < pairs.count; i++)
        if (sameness != SAME_STACK || is_believable(matcher, pairs.items[i].before, pairs.items[i].after))
            pair_up(matcher, pairs.items[i].before, pairs.items[i].after);
    arena_reset(&matcher->scratch);
}

// This settles a whole scene that has not changed, so matching again changes nothing.
static void match_untouched(NodeMatcher *matcher) {
    for (size_t i = 0; i < matcher->unvisited.count; i++)
        match_subtrees(matcher, matcher->unvisited.items[i], SAME_WITH_NAMES);
    matcher->unvisited.count = MIN(matcher->unvisited.count, 1);
}

typedef enum StampPass { STAMP_ALONE, STAMP_AND_PATH, STAMP_OF_GONE } StampPass;

static Buckets file_stamps(NodeMatcher *matcher, const Tree *tree, bool is_global, StampPass pass) {
    Buckets buckets = {0};
    uint64_t *paths = ARENA_ARRAY(&matcher->scratch, uint64_t, pass == STAMP_AND_PATH ? tree->count + 1 : 0);
    for (size_t i = 1; i < tree->order.count; i++) {
        uint32_t index = tree->order.items[i];
        const Item *item = &tree->items[index];
        uint64_t stamp = is_global ? item->marks->global_id : item->marks->stamp;
        if (pass == STAMP_AND_PATH)
            paths[index] = hash_mix(paths[item->parent], item->name_hash);
        if (stamp && (!item->is_gone || pass == STAMP_OF_GONE))
            buckets_add(&matcher->scratch, &buckets, pass == STAMP_AND_PATH ? hash_mix(stamp, paths[index]) : stamp,
                        index);
    }
    return buckets;
}

// Copies share their original's stamp. Among those the path decides, and failing that the later evidence.
static void match_stamps(NodeMatcher *matcher, bool is_global) {
    for (StampPass pass = STAMP_ALONE; pass <= STAMP_OF_GONE; pass++) {
        Buckets after = file_stamps(matcher, &matcher->after, is_global, pass);
        if (after.filed.count == 0)
            break;
        Buckets before = file_stamps(matcher, &matcher->before, is_global, pass);
        Pairs pairs = buckets_pair(&matcher->scratch, &before, &after, TIES_REFUSED);
        for (size_t i = 0; i < pairs.count; i++) {
            Pair pair = pairs.items[i];
            if (!is_unmatched(&matcher->before.items[pair.before]) || !is_unmatched(&matcher->after.items[pair.after]))
                continue;
            pair_up(matcher, pair.before, pair.after);
            matcher->fates[pair.before].by_stamp = true;
        }
    }
    arena_reset(&matcher->scratch);
}

static const Edge *edge_at(const NodeMatcher *matcher, uint32_t index) {
    return index == NO_INDEX ? NULL : &matcher->edges.items[index];
}

// A node's edges are out of date once it is surveyed again, or either end is matched.
static bool is_current(const NodeMatcher *matcher, const Edge *edge) {
    const Item *old = &matcher->before.items[edge->before];
    return (uint32_t)(edge - matcher->edges.items) >= old->first_edge && is_unmatched(old) &&
           is_unmatched(&matcher->after.items[edge->after]);
}

// The current edges of one node, of either side.
typedef struct Edges {
    const Edge *items[8 * CROWD];
    size_t count;
} Edges;

static void edges_from(const NodeMatcher *matcher, uint32_t before, Edges *edges) {
    const Item *old = &matcher->before.items[before];
    edges->count = 0;
    for (uint32_t i = 0; i < old->edge_count && edges->count < COUNT_OF(edges->items); i++)
        if (is_current(matcher, edge_at(matcher, old->first_edge + i)))
            edges->items[edges->count++] = edge_at(matcher, old->first_edge + i);
}

static void edges_to(const NodeMatcher *matcher, uint32_t after, Edges *edges) {
    const Edge *edge = edge_at(matcher, matcher->after.items[after].first_edge);
    edges->count = 0;
    for (size_t steps = 0; edge && steps < COUNT_OF(edges->items); steps++, edge = edge_at(matcher, edge->next))
        if (is_current(matcher, edge))
            edges->items[edges->count++] = edge;
}

// Null unless exactly one has the path.
static const Edge *path_edge(const Edges *edges) {
    const Edge *found = NULL;
    for (size_t i = 0; i < edges->count; i++) {
        if (edges->items[i]->has_its_path && found)
            return NULL;
        found = edges->items[i]->has_its_path ? edges->items[i] : found;
    }
    return found;
}

// A rival is none if the node at its other end fits its own path at least as well.
static bool is_rival(const NodeMatcher *matcher, const Edge *path, const Edge *other) {
    bool is_clearly_worse = path->is_exact ? other->likeness < path->likeness + DECISIVE_MARGIN
                                           : other->likeness <= path->likeness - CLEAR_MARGIN;
    if (other == path || !other->fits_well || is_clearly_worse)
        return false;
    Edges edges;
    if (other->before == path->before)
        edges_to(matcher, other->after, &edges);
    else
        edges_from(matcher, other->before, &edges);
    const Edge *own = path_edge(&edges);
    return !own || own->likeness < other->likeness;
}

static const Edge *strongest_rival(const NodeMatcher *matcher, const Edge *path, const Edges *edges, const Edge *best) {
    for (size_t i = 0; i < edges->count; i++)
        if ((!best || edges->items[i]->likeness > best->likeness) && is_rival(matcher, path, edges->items[i]))
            best = edges->items[i];
    return best;
}

// New art under the same path is the same node, unless something else fits as well.
static void match_by_path(NodeMatcher *matcher, uint32_t before) {
    Edges from;
    Edges to;
    edges_from(matcher, before, &from);
    const Edge *path = path_edge(&from);
    if (!path)
        return;
    edges_to(matcher, path->after, &to);
    if (path_edge(&to) != path)
        return;
    const Edge *rival = strongest_rival(matcher, path, &to, strongest_rival(matcher, path, &from, NULL));
    if (!rival)
        pair_up(matcher, before, path->after);
    else if (!rival->is_exact || rival->likeness < path->likeness + DECISIVE_MARGIN)
        matcher->before.items[before].is_held = matcher->after.items[path->after].is_held = true;
}

static void visit_families(NodeMatcher *matcher) {
    for (size_t i = 0; i < matcher->unvisited.count; i++) {
        uint32_t parent = matcher->unvisited.items[i];
        for (Sameness sameness = SAME_WITH_NAMES; sameness <= SAME_STACK; sameness++)
            match_subtrees(matcher, parent, sameness);
        EACH_CHILD (child, &matcher->before, parent)
            if (is_open(&matcher->before.items[child]))
                survey(matcher, child);
        EACH_CHILD (child, &matcher->before, parent)
            if (is_open(&matcher->before.items[child]))
                match_by_path(matcher, child);
    }
    matcher->unvisited.count = 0;
}

typedef struct Lead {
    float best;
    float second;
    bool has_fit_nearby;
    bool is_taken;
} Lead;

static void compete(Lead *lead, float score) {
    lead->second = MAX(lead->second, MIN(lead->best, score));
    lead->best = MAX(lead->best, score);
}

static bool wins(const Lead *lead, float score) {
    return score == lead->best && score >= lead->second + CLEAR_MARGIN;
}

static void match_by_score(NodeMatcher *matcher, bool takes_distant) {
    Lead *before = ARENA_ARRAY(&matcher->scratch, Lead, matcher->before.count + 1);
    Lead *after = ARENA_ARRAY(&matcher->scratch, Lead, matcher->after.count);
    Pairs pairs = {0};
    for (size_t i = 0; i < 2 * matcher->edges.count; i++) {
        const Edge *edge = &matcher->edges.items[i < matcher->edges.count ? i : i - matcher->edges.count];
        if (!edge->is_anchored || !is_current(matcher, edge))
            continue;
        bool is_held = matcher->before.items[edge->before].is_held || matcher->after.items[edge->after].is_held;
        if (i < matcher->edges.count) {
            compete(&before[edge->before], edge->score);
            compete(&after[edge->after], edge->score);
            before[edge->before].has_fit_nearby |= edge->fits_well && edge->place > 0;
        } else if (edge->score >= FITS_WELL && !is_held &&
                   (edge->place > 0 || (takes_distant && !before[edge->before].has_fit_nearby)) &&
                   wins(&before[edge->before], edge->score) && wins(&after[edge->after], edge->score)) {
            VEC_PUSH(&matcher->scratch, &pairs, (Pair){edge->before, edge->after});
            before[edge->before].is_taken = true;
        }
    }
    // The child of a node that has gone far waits, since its parent will say where to look for it.
    for (size_t i = 0; i < pairs.count; i++)
        if (!takes_distant || !before[matcher->before.items[pairs.items[i].before].parent].is_taken)
            pair_up(matcher, pairs.items[i].before, pairs.items[i].after);
    arena_reset(&matcher->scratch);
}

// Returns how many there are.
static size_t survey_unmatched(NodeMatcher *matcher, bool takes_gone) {
    size_t count = 0;
    for (uint32_t i = 0; i < matcher->before.count; i++) {
        if (!is_unmatched(&matcher->before.items[i]) || matcher->before.items[i].is_gone != takes_gone)
            continue;
        if (count++ == 0)
            index_unmatched(matcher);
        survey(matcher, i);
    }
    return count;
}

static void reopen_families(NodeMatcher *matcher) {
    matcher->unvisited.count = 0;
    for (size_t i = 0; i < matcher->before.order.count; i++) {
        uint32_t parent = matcher->before.order.items[i];
        bool has_open_child = false;
        EACH_CHILD (child, &matcher->before, parent)
            has_open_child |= is_open(&matcher->before.items[child]);
        if (has_open_child && !is_unmatched(&matcher->before.items[parent]))
            VEC_PUSH(&matcher->arena, &matcher->unvisited, parent);
        matcher->before.items[parent].is_held = false;
    }
    for (size_t i = 0; i < matcher->after.count; i++)
        matcher->after.items[i].is_held = false;
}

// Keeps the best few, and keeps a node that is gone for longer from taking one that this may be.
static void leave_hints(NodeMatcher *matcher, uint32_t before) {
    Fate *fate = &matcher->fates[before];
    Edges edges;
    edges_from(matcher, before, &edges);
    fate->is_in_doubt = matcher->before.items[before].is_held;
    for (fate->hint_count = 0; fate->hint_count < CANDIDATE_LIMIT;) {
        const Edge **best = NULL;
        VEC_EACH (const Edge *, edge, &edges)
            if (*edge && ((*edge)->place > 0 || (*edge)->is_anchored || (*edge)->has_its_path) &&
                (!best || (*edge)->score > (*best)->score))
                best = edge;
        if (!best)
            return;
        fate->hints[fate->hint_count++] = (Hint){(*best)->after, (*best)->reason};
        if ((*best)->fits_well && !matcher->before.items[before].is_gone)
            fate->is_in_doubt = matcher->after.items[(*best)->after].is_held = true;
        *best = NULL;
    }
}

static void match_the_rest(NodeMatcher *matcher, bool takes_gone) {
    size_t matched = SIZE_MAX;
    for (int round = 0; round < MOST_ROUNDS && matched != matcher->match_count; round++) {
        matched = matcher->match_count;
        if (survey_unmatched(matcher, takes_gone) == 0)
            return;
        if (!takes_gone) {
            reopen_families(matcher);
            visit_families(matcher);
        }
        // Scores are weighed afresh if there is new evidence.
        if (matched == matcher->match_count || survey_unmatched(matcher, takes_gone) > 0)
            match_by_score(matcher, false);
        // A node that seems to have gone far may be in place after all, once its parent is known.
        if (matched == matcher->match_count)
            match_by_score(matcher, true);
    }
    for (uint32_t i = 0; i < matcher->before.count; i++)
        if (is_unmatched(&matcher->before.items[i]) && matcher->before.items[i].is_gone == takes_gone)
            leave_hints(matcher, i);
}

static void match_changed(NodeMatcher *matcher) {
    matcher->extent = MAX(tree_extent(&matcher->before), tree_extent(&matcher->after));
    matcher->tolerance = 3e-4 + 1e-6 * matcher->extent;
    match_stamps(matcher, false);
    match_stamps(matcher, true);
    find_shift(matcher);
    match_exactly(matcher, false);
    match_exactly(matcher, true);
    match_the_rest(matcher, false);
    match_the_rest(matcher, true);
}

Fate *match_nodes(Arena *arena, const Identities *recorded, const ThingList *nodes, const Matrix **shift) {
    NodeMatcher matcher = {.shift = MATRIX_IDENTITY};
    matcher.before = tree_of_record(&matcher.arena, recorded);
    matcher.after = tree_of_scene(&matcher.arena, nodes);
    matcher.fates = ARENA_ARRAY(arena, Fate, matcher.before.count);
    pair_up(&matcher, matcher.before.count, matcher.after.count);
    match_untouched(&matcher);
    if (matcher.match_count <= MIN(matcher.before.count, matcher.after.count))
        match_changed(&matcher);
    for (size_t i = 0; i < matcher.before.count; i++)
        matcher.fates[i].thing = matcher.before.items[i].partner;
    *shift = matcher.has_shift ? arena_copy(arena, &matcher.shift, 1, sizeof matcher.shift) : NULL;
    arena_free(&matcher.arena);
    arena_free(&matcher.round);
    arena_free(&matcher.scratch);
    return matcher.fates;
}
