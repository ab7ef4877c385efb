// Finds the boxes that touch another, among many.
#include "import/ifc/program/solid.h"

struct BoxTree {
    Bounds bounds;
    uint32_t box; // In a leaf.
    struct BoxTree *halves[2];
};

typedef struct Ranked {
    double key;
    uint32_t box;
} Ranked;

bool bounds_touch(Bounds a, Bounds b) {
    for (size_t axis = 0; axis < 3; axis++)
        if (!(a.min.v[axis] <= b.max.v[axis] + SOLID_SLACK && b.min.v[axis] <= a.max.v[axis] + SOLID_SLACK))
            return false;
    return true;
}

static int compare_ranked(const void *a, const void *b) {
    const Ranked *first = a;
    const Ranked *second = b;
    return first->key != second->key ? COMPARE(first->key, second->key) : COMPARE(first->box, second->box);
}

static void sort_along(const Bounds *boxes, Ranked *ranked, size_t count, size_t axis) {
    for (size_t i = 0; i < count; i++)
        ranked[i].key = boxes[ranked[i].box].min.v[axis];
    sort_items(ranked, count, sizeof *ranked, compare_ranked);
}

static size_t widest_axis(const Bounds *boxes, const Ranked *ranked, size_t count) {
    Bounds corners = bounds_of(NULL, 0);
    for (size_t i = 0; i < count; i++)
        corners = bounds_joined(corners, bounds_of(&boxes[ranked[i].box].min, 1));
    Vec3 size = vec3_subtract(corners.max, corners.min);
    size_t axis = size.v[1] > size.v[0];
    return size.v[2] > size.v[axis] ? 2 : axis;
}

static BoxTree *grow(Arena *arena, const Bounds *boxes, Ranked *ranked, size_t count) {
    BoxTree *tree = ARENA_NEW(arena, BoxTree);
    *tree = (BoxTree){boxes[ranked->box], .box = ranked->box};
    if (count == 1)
        return tree;
    sort_along(boxes, ranked, count, widest_axis(boxes, ranked, count));
    tree->halves[0] = grow(arena, boxes, ranked, count / 2);
    tree->halves[1] = grow(arena, boxes, ranked + count / 2, count - count / 2);
    tree->bounds = bounds_joined(tree->halves[0]->bounds, tree->halves[1]->bounds);
    return tree;
}

BoxTree *box_tree_of(Arena *arena, const Bounds *boxes, size_t count) {
    VEC(Ranked) ranked = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!bounds_are_empty(&boxes[i]))
            VEC_PUSH(arena, &ranked, (Ranked){.box = i});
    return ranked.count ? grow(arena, boxes, ranked.items, ranked.count) : NULL;
}

static void search(Arena *arena, const BoxTree *tree, const Bounds *bounds, IndexVec *found) {
    if (!tree || !bounds_touch(tree->bounds, *bounds))
        return;
    if (!tree->halves[0])
        VEC_PUSH(arena, found, tree->box);
    search(arena, tree->halves[0], bounds, found);
    search(arena, tree->halves[1], bounds, found);
}

IndexVec boxes_touching(Arena *arena, const BoxTree *tree, Bounds bounds) {
    IndexVec found = {0};
    search(arena, tree, &bounds, &found);
    return found;
}

bool boxes_divide(Arena *arena, const Bounds *boxes, IndexVec some, Vec3 *point, Vec3 *normal) {
    Ranked *ranked = ARENA_RAW(arena, Ranked, some.count);
    size_t most = some.count * 2 / 3;
    size_t best = most + 1;
    for (size_t i = 0; i < some.count; i++)
        ranked[i].box = some.items[i];
    for (size_t axis = 0; axis < 3; axis++) {
        size_t before = 0;
        size_t after = 0;
        sort_along(boxes, ranked, some.count, axis);
        const Vec3 *middle = &boxes[ranked[some.count / 2].box].min;
        for (size_t i = 0; i < some.count; i++) {
            before += boxes[some.items[i]].min.v[axis] <= middle->v[axis] + 2 * SOLID_SLACK;
            after += boxes[some.items[i]].max.v[axis] >= middle->v[axis] - 2 * SOLID_SLACK;
        }
        if (MAX(before, after) >= best)
            continue;
        best = MAX(before, after);
        *point = *middle;
        *normal = VEC3(axis == 0, axis == 1, axis == 2);
    }
    return best <= most;
}
