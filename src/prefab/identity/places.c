// Nodes that are exactly where they were, or exactly where the move of the whole scene took them.
#include "prefab/identity/nodes.h"

#include <math.h>

enum { SHIFT_CANDIDATES = 16, SHIFT_SAMPLES = 256 };

// The cells' edges lie away from round numbers, where most nodes are.
static int64_t cell_of(double coordinate, double cell) {
    double number = floor(coordinate / cell + 0.4142);
    return fabs(number) < 1e18 ? (int64_t)number : 0;
}

static uint64_t cell_key(uint64_t salt, int64_t x, int64_t y, int64_t z) {
    return hash_mix(hash_mix(hash_mix(salt, (uint64_t)x), (uint64_t)y), (uint64_t)z);
}

void grid_add(Arena *arena, Buckets *grid, uint64_t salt, double cell, Vec3 point, uint32_t index) {
    buckets_add(arena, grid,
                cell_key(salt, cell_of(point.v[0], cell), cell_of(point.v[1], cell), cell_of(point.v[2], cell)), index);
}

bool grid_search(Arena *arena, const Buckets *grid, uint64_t salt, double cell, Vec3 point, double radius,
                 IndexVec *found) {
    int64_t low[3];
    int64_t spans[3];
    size_t start = found->count;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_of(point.v[axis] - MIN(radius, cell / 2), cell);
        spans[axis] = cell_of(point.v[axis] + MIN(radius, cell / 2), cell) > low[axis];
    }
    for (int64_t corner = 0; corner < 8; corner++) {
        int64_t step[] = {corner & 1, corner >> 1 & 1, corner >> 2};
        if (step[0] > spans[0] || step[1] > spans[1] || step[2] > spans[2])
            continue;
        Bucket bucket = buckets_find(grid, cell_key(salt, low[0] + step[0], low[1] + step[1], low[2] + step[2]));
        if (bucket.count > CROWD) {
            found->count = start;
            return false;
        }
        BUCKET_EACH (at, grid, bucket)
            VEC_PUSH(arena, found, at->index);
    }
    return true;
}

bool is_same_place(const Matrix *a, const Matrix *b, double tolerance) {
    for (int column = 3; column >= 0; column--) {
        double allowed = column == 3 ? tolerance : 3e-5 + 2e-3 * vec3_length(matrix_column(a, column));
        for (int row = 0; row < 3; row++)
            if (!(fabs(a->m[row][column] - b->m[row][column]) <= allowed))
                return false;
    }
    return true;
}

uint64_t shape_salt(const Item *item) {
    return hash_mix(item->marks->shape, item->pose->kind);
}

typedef struct ExactGrid {
    Buckets buckets;
    double cell;
    IndexVec found;
} ExactGrid;

static ExactGrid exact_grid(NodeMatcher *matcher, double tolerance, bool has_matched_too) {
    ExactGrid grid = {.cell = 16 * tolerance};
    for (uint32_t i = 0; i < matcher->after.count; i++) {
        const Item *item = &matcher->after.items[i];
        if (has_matched_too || is_unmatched(item))
            grid_add(&matcher->scratch, &grid.buckets, shape_salt(item), grid.cell, position_of(item), i);
    }
    return grid;
}

// Leaves them in `found`. False in a crowd.
static bool find_exact(NodeMatcher *matcher, ExactGrid *grid, const Item *item, const Matrix *shift) {
    Matrix place = shift ? matrix_multiply(*shift, item->pose->world) : item->pose->world;
    size_t kept = 0;
    grid->found.count = 0;
    bool is_complete = grid_search(&matcher->scratch, &grid->buckets, shape_salt(item), grid->cell,
                                   matrix_column(&place, 3), grid->cell / 16, &grid->found);
    for (size_t i = 0; i < grid->found.count; i++)
        if (is_same_place(&place, &matcher->after.items[grid->found.items[i]].pose->world, grid->cell / 16))
            grid->found.items[kept++] = grid->found.items[i];
    grid->found.count = kept;
    return is_complete;
}

typedef VEC(Matrix) Shifts;

static void offer_shifts(NodeMatcher *matcher, const Pairs *pairs, Shifts *shifts) {
    for (size_t i = 0; i < pairs->count; i += 1 + pairs->count / SHIFT_CANDIDATES) {
        Matrix back = matrix_inverse(matcher->before.items[pairs->items[i].before].pose->world);
        VEC_PUSH(&matcher->scratch, shifts,
                 matrix_multiply(matcher->after.items[pairs->items[i].after].pose->world, back));
    }
}

static Vec3 centre_of(const Tree *tree) {
    Vec3 sum = {0};
    double count = 0;
    for (size_t i = 0; i < tree->count; i++) {
        sum = tree->items[i].is_gone ? sum : vec3_add(sum, position_of(&tree->items[i]));
        count += !tree->items[i].is_gone;
    }
    return vec3_scale(sum, 1 / MAX(count, 1));
}

// Any node that can be told by its mesh or its name suggests one, and so does the move of the centre.
static Shifts possible_shifts(NodeMatcher *matcher) {
    const Tallies *tallies = tallies_of(matcher);
    Pairs by_shape = buckets_pair(&matcher->scratch, &tallies[0].shapes, &tallies[1].shapes, TIES_REFUSED);
    Pairs by_name = buckets_pair(&matcher->scratch, &tallies[0].names, &tallies[1].names, TIES_REFUSED);
    Shifts shifts = {0};
    Matrix slide = MATRIX_IDENTITY;
    offer_shifts(matcher, &by_shape, &shifts);
    offer_shifts(matcher, &by_name, &shifts);
    Vec3 way = vec3_subtract(centre_of(&matcher->after), centre_of(&matcher->before));
    for (int axis = 0; axis < 3; axis++)
        slide.m[axis][3] = way.v[axis];
    VEC_PUSH(&matcher->scratch, &shifts, slide);
    return shifts;
}

// How many of the sampled nodes it explains.
static size_t support_for(NodeMatcher *matcher, ExactGrid *grid, const IndexVec *samples, const Matrix *shift) {
    size_t support = 0;
    for (size_t i = 0; i < samples->count; i++)
        support +=
            !find_exact(matcher, grid, &matcher->before.items[samples->items[i]], shift) || grid->found.count > 0;
    return support;
}

void find_shift(NodeMatcher *matcher) {
    // Rounded axes move a far node by more than they move a near one.
    double tolerance = matcher->tolerance + 4e-5 * matcher->extent;
    ExactGrid grid = exact_grid(matcher, tolerance, true);
    IndexVec samples = {0};
    for (uint32_t i = 0; i < matcher->before.count; i += 1 + matcher->before.count / SHIFT_SAMPLES)
        if (!matcher->before.items[i].is_gone)
            VEC_PUSH(&matcher->scratch, &samples, i);
    size_t best = support_for(matcher, &grid, &samples, NULL);
    Shifts shifts = best < samples.count ? possible_shifts(matcher) : (Shifts){0};
    for (size_t i = 0; i < shifts.count; i++) {
        size_t support = support_for(matcher, &grid, &samples, &shifts.items[i]);
        if (support > best && support >= 2 && 2 * support >= samples.count) {
            best = support;
            matcher->shift = shifts.items[i];
            matcher->has_shift = true;
            matcher->tolerance = tolerance;
        }
    }
    arena_reset(&matcher->scratch);
}

// Empties all look alike, and a new group is often put right where another node is.
bool is_believable(const NodeMatcher *matcher, uint32_t before, uint32_t after) {
    const Item *old = &matcher->before.items[before];
    const Item *new = &matcher->after.items[after];
    if (old->name_hash != new->name_hash && have_other_stamps(old, new))
        return false;
    if (old->name_hash == new->name_hash || old->is_gone || old->marks->shape)
        return !old->is_gone || old->name_hash == new->name_hash;
    Kinship kinship = kinship_of(matcher, before, after);
    bool has_like_children =
        old->child_count + new->child_count == 0 || kinship.matched > 0 || old->subtree == new->subtree;
    return has_like_children && old->is_stacked == new->is_stacked && old->marks->properties == new->marks->properties;
}

static void match_under(NodeMatcher *matcher, bool takes_gone, const Matrix *shift, bool needs_name) {
    Pairs pairs = {0};
    ExactGrid grid = {0};
    uint32_t *claims = NULL;
    for (uint32_t i = 0; i < matcher->before.count; i++) {
        const Item *item = &matcher->before.items[i];
        if (!is_unmatched(item) || item->is_gone != takes_gone)
            continue;
        if (!claims) {
            grid = exact_grid(matcher, matcher->tolerance, false);
            claims = ARENA_ARRAY(&matcher->scratch, uint32_t, matcher->after.count);
        }
        find_exact(matcher, &grid, item, shift);
        for (size_t k = 0; k < grid.found.count; k++)
            claims[grid.found.items[k]]++;
        if (grid.found.count == 1 &&
            (!needs_name || matcher->after.items[grid.found.items[0]].name_hash == item->name_hash))
            VEC_PUSH(&matcher->scratch, &pairs, (Pair){i, grid.found.items[0]});
    }
    // Meshes go first, since they vouch for their parents.
    for (size_t i = 0; i < 2 * pairs.count; i++) {
        Pair pair = pairs.items[i % pairs.count];
        bool is_its_turn = (matcher->before.items[pair.before].marks->shape != 0) == (i < pairs.count);
        if (is_its_turn && claims[pair.after] == 1 && is_believable(matcher, pair.before, pair.after))
            pair_up(matcher, pair.before, pair.after);
    }
    arena_reset(&matcher->scratch);
}

// What has kept its name and its place has stayed, even if the shift would take a twin there.
void match_exactly(NodeMatcher *matcher, bool takes_gone) {
    if (matcher->has_shift) {
        match_under(matcher, takes_gone, NULL, true);
        match_under(matcher, takes_gone, &matcher->shift, false);
    }
    match_under(matcher, takes_gone, NULL, false);
}
