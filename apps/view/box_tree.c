#include "view/box_tree.h"

static uint32_t take_branch(BoxTree *tree) {
    uint32_t index = tree->spare;
    if (index) {
        tree->spare = tree->branches.items[index].parent;
        return index;
    }
    if (!tree->branches.count)
        LIST_PUSH(&tree->branches, (BoxBranch){0});
    LIST_PUSH(&tree->branches, (BoxBranch){0});
    return (uint32_t)tree->branches.count - 1;
}

static void give_branch(BoxTree *tree, uint32_t index) {
    tree->branches.items[index].parent = tree->spare;
    tree->spare = index;
}

// The sum of the sides, unlike the surface, also tells flat boxes and points apart.
static float size_of(ViewBounds box) {
    return box.max[0] - box.min[0] + box.max[1] - box.min[1] + box.max[2] - box.min[2];
}

static void replace_child(BoxTree *tree, uint32_t parent, uint32_t old, uint32_t new) {
    BoxBranch *all = tree->branches.items;
    *(parent ? &all[parent].children[all[parent].children[1] == old] : &tree->root) = new;
    all[new].parent = parent;
}

static void refit(BoxBranch *all, uint32_t index) {
    const BoxBranch *one = &all[all[index].children[0]], *other = &all[all[index].children[1]];
    all[index].box = bounds_united(&one->box, &other->box);
    all[index].height = 1 + (one->height > other->height ? one->height : other->height);
}

// A child that is much lower than its sibling changes places with one of that sibling's children.
static void balance(BoxTree *tree, uint32_t index) {
    BoxBranch *all = tree->branches.items;
    const uint32_t *children = all[index].children;
    bool side = all[children[1]].height > all[children[0]].height;
    uint32_t high = children[side], low = children[!side];
    if (all[high].height < all[low].height + 3)
        return;
    const uint32_t *below = all[high].children;
    bool rises = all[below[0]].height != all[below[1]].height
                     ? all[below[1]].height > all[below[0]].height
                     : size_of(bounds_united(&all[low].box, &all[below[0]].box)) <
                           size_of(bounds_united(&all[low].box, &all[below[1]].box));
    uint32_t risen = below[rises];
    replace_child(tree, index, low, risen);
    replace_child(tree, high, risen, low);
    refit(all, high);
}

static void mend_upwards(BoxTree *tree, uint32_t index) {
    for (; index; index = tree->branches.items[index].parent) {
        balance(tree, index);
        refit(tree->branches.items, index);
    }
}

// It goes down the side that grows less, with a little favour for the smaller one.
static uint32_t choose_sibling(const BoxTree *tree, const ViewBounds *box) {
    const BoxBranch *all = tree->branches.items;
    uint32_t index = tree->root;
    while (all[index].height) {
        float costs[2];
        for (int side = 0; side < 2; side++) {
            const ViewBounds *child = &all[all[index].children[side]].box;
            costs[side] = size_of(bounds_united(child, box)) - 0.9F * size_of(*child);
        }
        const uint32_t *children = all[index].children;
        index =
            children[costs[0] == costs[1] ? all[children[1]].height < all[children[0]].height : costs[1] < costs[0]];
    }
    return index;
}

static void attach(BoxTree *tree, uint32_t leaf) {
    if (!tree->root) {
        replace_child(tree, 0, 0, leaf);
        return;
    }
    uint32_t fork = take_branch(tree);
    BoxBranch *all = tree->branches.items;
    uint32_t sibling = choose_sibling(tree, &all[leaf].box);
    all[fork] = (BoxBranch){.children = {sibling, leaf}};
    replace_child(tree, all[sibling].parent, sibling, fork);
    all[sibling].parent = all[leaf].parent = fork;
    mend_upwards(tree, fork);
}

static void detach(BoxTree *tree, uint32_t leaf) {
    BoxBranch *all = tree->branches.items;
    uint32_t fork = all[leaf].parent;
    if (!fork) {
        tree->root = 0;
        return;
    }
    uint32_t above = all[fork].parent;
    replace_child(tree, above, fork, all[fork].children[all[fork].children[0] == leaf]);
    give_branch(tree, fork);
    mend_upwards(tree, above);
}

static bool is_same(const ViewBounds *a, const ViewBounds *b) {
    return glms_vec3_eqv(v3_of(a->min), v3_of(b->min)) && glms_vec3_eqv(v3_of(a->max), v3_of(b->max));
}

void box_tree_set(BoxTree *tree, uint32_t *leaf, ViewBounds box, void *item) {
    if (*leaf && is_same(&tree->branches.items[*leaf].box, &box))
        return;
    if (*leaf) {
        detach(tree, *leaf);
        give_branch(tree, *leaf);
    }
    *leaf = bounds_are_sound(&box) ? take_branch(tree) : 0;
    if (!*leaf)
        return;
    tree->branches.items[*leaf] = (BoxBranch){box, .item = item};
    attach(tree, *leaf);
}

ViewBounds box_tree_bounds(const BoxTree *tree) {
    return tree->root ? tree->branches.items[tree->root].box : NO_BOUNDS;
}

// `open` has a bit for each plane that the branch's parent straddles.
static void find_in_planes(const BoxBranch *all, uint32_t index, const vec4s *planes, unsigned open, Pointers *found) {
    const BoxBranch *branch = &all[index];
    for (unsigned i = 0; open >> i; i++) {
        if (!(open >> i & 1))
            continue;
        float most = planes[i].w, least = planes[i].w;
        for (int axis = 0; axis < 3; axis++) {
            float slope = planes[i].raw[axis];
            most += slope * (slope > 0 ? branch->box.max : branch->box.min)[axis];
            least += slope * (slope > 0 ? branch->box.min : branch->box.max)[axis];
        }
        if (most < 0)
            return;
        open &= least < 0 ? ~0U : ~(1U << i);
    }
    if (!branch->height)
        LIST_PUSH(found, branch->item);
    for (int side = 0; side < 2 && branch->height; side++)
        find_in_planes(all, branch->children[side], planes, open, found);
}

void box_tree_find_in_planes(const BoxTree *tree, const vec4s planes[6], Pointers *found) {
    found->count = 0;
    if (tree->root)
        find_in_planes(tree->branches.items, tree->root, planes, (1U << 6) - 1, found);
}

void box_tree_find_in_box(const BoxTree *tree, const ViewBounds *box, Pointers *found) {
    vec4s planes[6] = {0};
    for (int i = 0; i < 6; i++) {
        planes[i].raw[i / 2] = i % 2 ? -1 : 1;
        planes[i].w = i % 2 ? box->max[i / 2] : -box->min[i / 2];
    }
    box_tree_find_in_planes(tree, planes, found);
}

void box_tree_free(BoxTree *tree) {
    free(tree->branches.items);
}
