// How well a new node fits a recorded one. FITS_WELL takes two kinds of evidence, such as a mesh and a place.
#include "prefab/identity/nodes.h"

#include "base/hash.h"

#include <math.h>

typedef enum Filing { BY_NAME, BY_PATH, BY_SUBTREE, BY_HANDLE, BY_ORIGIN } Filing;
typedef enum Likeness { SAME, SIMILAR, DIFFERENT } Likeness;

const Tallies *tallies_of(NodeMatcher *matcher) {
    for (size_t side = 0; side < 2 && !matcher->has_tallies; side++) {
        const Tree *tree = side ? &matcher->after : &matcher->before;
        for (uint32_t i = 0; i < tree->count; i++) {
            const Item *item = &tree->items[i];
            if (item->is_gone)
                continue;
            buckets_add(&matcher->arena, &matcher->tallies[side].names, item->name_hash, i);
            if (item->marks->shape)
                buckets_add(&matcher->arena, &matcher->tallies[side].shapes, item->marks->shape, i);
            if (item->marks->mesh_name)
                buckets_add(&matcher->arena, &matcher->tallies[side].mesh_names, item->marks->mesh_name, i);
        }
    }
    matcher->has_tallies = true;
    return matcher->tallies;
}

static bool is_unique(const Buckets *before, const Buckets *after, uint64_t key, const Item *old) {
    return buckets_find(before, key).count == !old->is_gone && buckets_find(after, key).count == 1;
}

static Vec3 size_of(const Item *item) {
    Vec3 size = vec3_subtract(item->pose->box.max, item->pose->box.min);
    for (int axis = 0; axis < 3; axis++)
        size.v[axis] *= vec3_length(matrix_column(&item->pose->world, axis));
    return size;
}

// How far a nudge can go. Beyond it, a node is somewhere else.
static double reach_of(const NodeMatcher *matcher, const Item *item) {
    return MAX(MAX(0.25 * vec3_length(size_of(item)), MIN(0.35, 0.15 * matcher->extent)), 4 * matcher->tolerance);
}

// All nodes of one shape share a grid, whose cells suit the first of them.
static double cell_for(NodeMatcher *matcher, const Item *item) {
    enum { LEVEL_OF_ONE = 2000 };
    int exponent;
    frexp(MIN(2 * reach_of(matcher, item), 1e12), &exponent);
    uint32_t level =
        id_map_add(&matcher->arena, &matcher->reach_levels, shape_salt(item), (uint32_t)(exponent + LEVEL_OF_ONE));
    return ldexp(1, (int)level - LEVEL_OF_ONE);
}

static uint64_t family_key(Filing filing, uint32_t parent, uint64_t hash) {
    return hash_mix(hash_mix(filing, parent), hash);
}

void index_unmatched(NodeMatcher *matcher) {
    Arena *arena = &matcher->round;
    arena_reset(arena);
    matcher->index = (Buckets){0};
    memset(&matcher->edges, 0, sizeof matcher->edges);
    for (uint32_t i = 0; i < matcher->before.count; i++)
        matcher->before.items[i].edge_count = 0;
    for (uint32_t i = 0; i < matcher->after.count; i++) {
        Item *item = &matcher->after.items[i];
        item->first_edge = NO_INDEX;
        if (!is_unmatched(item))
            continue;
        buckets_add(arena, &matcher->index, family_key(BY_NAME, 0, item->name_hash), i);
        buckets_add(arena, &matcher->index, family_key(BY_PATH, item->parent, item->name_hash), i);
        buckets_add(arena, &matcher->index, family_key(BY_SUBTREE, item->parent, item->subtree), i);
        if (item->marks->handle)
            buckets_add(arena, &matcher->index, family_key(BY_HANDLE, 0, item->marks->handle), i);
        grid_add(arena, &matcher->index, shape_salt(item), cell_for(matcher, item), position_of(item), i);
        if (item->marks->shape)
            grid_add(arena, &matcher->index, BY_ORIGIN, 16 * matcher->tolerance, position_of(item), i);
    }
}

// A new group may have come between.
static bool hangs_from(const Tree *tree, uint32_t index, uint32_t parent) {
    const Item *above = &tree->items[tree->items[index].parent];
    return tree->items[index].parent == parent || (is_unmatched(above) && above->parent == parent);
}

Kinship kinship_of(const NodeMatcher *matcher, uint32_t before, uint32_t after) {
    Kinship kinship = {0};
    uint32_t seen = 0;
    uint32_t steps = 0;
    EACH_CHILD (index, &matcher->before, before) {
        const Item *child = &matcher->before.items[index];
        if (++steps > CROWD)
            break;
        if (child->is_gone && !matcher->before.items[before].is_gone)
            continue;
        seen++;
        if (!is_unmatched(child))
            kinship.matched += hangs_from(&matcher->after, child->partner, after);
        else
            kinship.alike += buckets_find(&matcher->index, family_key(BY_PATH, after, child->name_hash)).count ||
                             buckets_find(&matcher->index, family_key(BY_SUBTREE, after, child->subtree)).count;
    }
    double total = MAX(MAX(seen, MIN(matcher->after.items[after].child_count, CROWD)), 1);
    return (Kinship){kinship.matched / total, kinship.alike / total};
}

// Where the node would be if it had stayed, gone with the scene, or gone with its parent.
typedef struct Expected {
    Matrix places[3];
    size_t count;
} Expected;

static void expect(Expected *expected, Matrix place, double tolerance) {
    for (size_t i = 0; i < expected->count; i++)
        if (is_same_place(&expected->places[i], &place, tolerance / 4))
            return;
    expected->places[expected->count++] = place;
}

static Expected expected_places(const NodeMatcher *matcher, const Item *old) {
    Expected expected = {0};
    uint32_t parent = matcher->before.items[old->parent].partner;
    expect(&expected, matcher->has_shift ? matrix_multiply(matcher->shift, old->pose->world) : old->pose->world,
           matcher->tolerance);
    if (parent != NO_INDEX)
        expect(&expected, matrix_multiply(matcher->after.items[parent].pose->world, old->pose->local),
               matcher->tolerance);
    expect(&expected, old->pose->world, matcher->tolerance);
    return expected;
}

static bool is_at_zero(const Matrix *matrix) {
    return vec3_length(matrix_column(matrix, 3)) == 0;
}

// Nodes without a mesh gather at the origin and at their parents, so being there says little.
static bool has_common_place(const Item *old) {
    return !old->marks->shape && (is_at_zero(&old->pose->local) || is_at_zero(&old->pose->world));
}

static double weigh_place(const NodeMatcher *matcher, const Expected *expected, const Item *old, const Item *new,
                          bool *is_same) {
    double nearest = INFINITY;
    double tolerance = matcher->tolerance + 4e-5 * vec3_length(matrix_column(&old->pose->local, 3));
    for (size_t i = 0; i < expected->count; i++) {
        *is_same |= is_same_place(&expected->places[i], &new->pose->world, tolerance);
        nearest = MIN(nearest, vec3_length(vec3_subtract(matrix_column(&expected->places[i], 3), position_of(new))));
    }
    double nearness = 1 - nearest / reach_of(matcher, old);
    double weight = *is_same ? 6 : nearness >= 0 ? 3 + 2 * nearness * nearness : 0;
    return has_common_place(old) ? MIN(weight, 3) : weight;
}

static Likeness compare_shapes(const Item *old, const Item *new) {
    if (old->pose->kind != new->pose->kind || old->marks->shape == new->marks->shape)
        return old->pose->kind == new->pose->kind ? SAME : DIFFERENT;
    const Bounds *a = &old->pose->box;
    const Bounds *b = &new->pose->box;
    Vec3 sizes[] = {vec3_subtract(a->max, a->min), vec3_subtract(b->max, b->min)};
    double larger = MAX(vec3_length(sizes[0]), vec3_length(sizes[1]));
    bool is_similar = 2.5 * MIN(vec3_length(sizes[0]), vec3_length(sizes[1])) >= larger &&
                      vec3_length(vec3_subtract(vec3_add(a->min, a->max), vec3_add(b->min, b->max))) <= larger;
    for (int axis = 0; axis < 3; axis++)
        is_similar &=
            MIN(sizes[0].v[axis], sizes[1].v[axis]) + 0.05 * larger >= 0.3 * MAX(sizes[0].v[axis], sizes[1].v[axis]);
    return is_similar ? SIMILAR : DIFFERENT;
}

static double weigh_shape(const Item *old, const Item *new, Likeness likeness) {
    if (old->pose->kind != new->pose->kind)
        return -6;
    return likeness == SAME ? (old->marks->shape ? 4 : 3.5) : likeness == SIMILAR ? 1.5 : -1.5;
}

static double weigh_family(const NodeMatcher *matcher, const Edge *edge, Kinship kinship) {
    const Item *old = &matcher->before.items[edge->before];
    const Item *new = &matcher->after.items[edge->after];
    uint32_t parent = matcher->before.items[old->parent].partner;
    double weight = parent == NO_INDEX ? 0 : hangs_from(&matcher->after, edge->after, parent) ? 0.5 : -0.5;
    if (kinship.matched + kinship.alike > 0)
        return weight + 5 * kinship.matched + 2 * kinship.alike;
    return weight - (old->child_count + new->child_count > 0 && !old->marks->shape ? 1.5 : 0);
}

uint64_t affix_between(Str a, Str b) {
    Str part = a.size < b.size ? a : b;
    Str whole = a.size < b.size ? b : a;
    size_t extra = whole.size - part.size;
    if (extra == 0 || part.size == 0)
        return 0;
    if (memcmp(part.data, whole.data + extra, part.size) == 0)
        return hash_quick(str_prefix(whole, extra)) | 1;
    return memcmp(part.data, whole.data, part.size) == 0 ? ~hash_quick(str_skip(whole, part.size)) | 1 : 0;
}

static bool is_open_twin(const Item *item, const Item *other) {
    return other->is_stacked && is_unmatched(other) && is_same_place(&item->pose->world, &other->pose->world, 1e-3);
}

static bool is_in_open_stack(const Tree *tree, uint32_t index) {
    const Item *item = &tree->items[index];
    uint32_t steps = 0;
    if (!item->is_stacked)
        return false;
    EACH_CHILD (child, tree, index)
        if (++steps > CROWD || is_open_twin(item, &tree->items[child]))
            return true;
    return is_open_twin(item, &tree->items[item->parent]);
}

// Also decides whether the edge is anchored by its name.
static double weigh_names(NodeMatcher *matcher, Edge *edge) {
    const Tallies *tallies = tallies_of(matcher);
    const Item *old = &matcher->before.items[edge->before];
    const Item *new = &matcher->after.items[edge->after];
    uint64_t shape = new->marks->shape;
    bool has_own_shape = old->marks->shape == shape && is_unique(&tallies[0].shapes, &tallies[1].shapes, shape, old);
    double weight = has_own_shape ? 1.5 : 0;
    weight += old->marks->handle && old->marks->handle == new->marks->handle ? 1.5 : 0;
    weight += old->marks->stamp && new->marks->stamp ? (old->marks->stamp == new->marks->stamp ? 1.5 : -3) : 0;
    if (old->marks->mesh_name == new->marks->mesh_name && !has_own_shape)
        weight += is_unique(&tallies[0].mesh_names, &tallies[1].mesh_names, old->marks->mesh_name, old) ? 1.5 : 0;
    if (old->name_hash != new->name_hash) {
        uint64_t affix = affix_between(old->name, new->name);
        bool is_akin = affix != 0;
        // "crate12" is no "crate1", unless other names have changed in the same way.
        edge->is_anchored |= is_akin && has_own_shape && id_map_get(&matcher->affixes, affix) != NO_INDEX;
        edge->is_anchored &= !have_other_stamps(old, new);
        // Where a stack of empties has grown or shrunk, only a name can say which of them is new.
        edge->is_anchored &= is_akin || !(is_in_open_stack(&matcher->after, edge->after) ||
                                          is_in_open_stack(&matcher->before, edge->before));
        edge->is_anchored &= !old->is_gone || (edge->is_exact && old->marks->shape);
        return weight + (is_akin ? 1.5 : 0);
    }
    bool has_own_name = is_unique(&tallies[0].names, &tallies[1].names, old->name_hash, old);
    bool keeps_local = !edge->has_its_path && !is_at_zero(&old->pose->local) &&
                       is_same_place(&old->pose->local, &new->pose->local, matcher->tolerance) &&
                       (has_own_name || !is_unmatched(&matcher->after.items[new->parent]));
    edge->is_anchored |= old->is_gone ? has_own_shape : has_own_name || has_own_shape || keeps_local;
    return weight + (has_own_name ? 3 : 1.5) + (keeps_local ? 2.5 : 0);
}

static const char *reason_for(const Edge *edge, const Item *old, bool is_same_place, Likeness likeness) {
    static const char *const reasons[3][4] = {
        {"same place, same mesh", "same place, similar mesh", "same place, different mesh", "same place"},
        {"nearby, same mesh", "nearby, similar mesh", "nearby, different mesh", "nearby"},
        {"elsewhere, same mesh", "elsewhere, similar mesh", "elsewhere, different mesh", "elsewhere"}};
    return reasons[is_same_place ? 0 : edge->place > 0 ? 1 : 2][old->marks->shape ? likeness : 3];
}

static void add_edge(NodeMatcher *matcher, const Expected *expected, uint32_t before, uint32_t after) {
    const Item *old = &matcher->before.items[before];
    Item *new = &matcher->after.items[after];
    bool is_same = false;
    Likeness likeness = compare_shapes(old, new);
    Kinship kinship = kinship_of(matcher, before, after);
    Edge edge = {before, after, new->first_edge, .place = (float)weigh_place(matcher, expected, old, new, &is_same)};
    double properties = old->marks->properties != new->marks->properties ? -1 : old->marks->properties ? 2 : 0;
    edge.is_exact = is_same && likeness == SAME;
    edge.is_anchored = edge.place > 0 || kinship.matched >= 0.5;
    edge.has_its_path = old->name_hash == new->name_hash && matcher->before.items[old->parent].partner == new->parent;
    edge.likeness =
        (float)(edge.place + weigh_shape(old, new, likeness) + properties + weigh_family(matcher, &edge, kinship));
    edge.fits_well = edge.is_anchored && edge.likeness >= FITS_WELL;
    edge.score = edge.likeness + (float)weigh_names(matcher, &edge);
    edge.reason = reason_for(&edge, old, is_same, likeness);
    new->first_edge = (uint32_t)matcher->edges.count;
    VEC_PUSH(&matcher->round, &matcher->edges, edge);
}

static void add_filed(NodeMatcher *matcher, uint64_t key, IndexVec *found) {
    Bucket bucket = buckets_find(&matcher->index, key);
    BUCKET_EACH (at, &matcher->index, bucket.count <= CROWD ? bucket : (Bucket){.first = NO_INDEX})
        VEC_PUSH(&matcher->scratch, found, at->index);
}

static int compare_indices(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static IndexVec candidates_for(NodeMatcher *matcher, uint32_t before, const Expected *expected) {
    const Item *old = &matcher->before.items[before];
    Arena *scratch = &matcher->scratch;
    IndexVec found = {0};
    add_filed(matcher, family_key(BY_PATH, matcher->before.items[old->parent].partner, old->name_hash), &found);
    add_filed(matcher, family_key(BY_NAME, 0, old->name_hash), &found);
    add_filed(matcher, family_key(BY_HANDLE, 0, old->marks->handle), &found);
    Bucket lookalikes = buckets_find(&tallies_of(matcher)[1].shapes, old->marks->shape);
    if (lookalikes.count == 1)
        VEC_PUSH(scratch, &found, filed_at(&matcher->tallies[1].shapes, lookalikes.first)->index);
    for (size_t i = 0; i < expected->count; i++) {
        Vec3 point = matrix_column(&expected->places[i], 3);
        grid_search(scratch, &matcher->index, shape_salt(old), cell_for(matcher, old), point, reach_of(matcher, old),
                    &found);
        if (old->marks->shape)
            grid_search(scratch, &matcher->index, BY_ORIGIN, 16 * matcher->tolerance, point, 4 * matcher->tolerance,
                        &found);
    }
    uint32_t steps = 0;
    EACH_CHILD (child, &matcher->before, before) {
        uint32_t partner = matcher->before.items[child].partner;
        if (++steps > CROWD)
            break;
        if (partner != NO_INDEX)
            VEC_PUSH(scratch, &found, matcher->after.items[partner].parent);
    }
    VEC_SORT(&found, compare_indices);
    return found;
}

void survey(NodeMatcher *matcher, uint32_t before) {
    Item *old = &matcher->before.items[before];
    Expected expected = expected_places(matcher, old);
    IndexVec found = candidates_for(matcher, before, &expected);
    old->first_edge = (uint32_t)matcher->edges.count;
    for (size_t i = 0; i < found.count; i++)
        if ((i == 0 || found.items[i] != found.items[i - 1]) && is_unmatched(&matcher->after.items[found.items[i]]))
            add_edge(matcher, &expected, before, found.items[i]);
    old->edge_count = (uint32_t)matcher->edges.count - old->first_edge;
    arena_reset(&matcher->scratch);
}
