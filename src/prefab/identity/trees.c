// The record and the scene in one form.
#include "base/hash.h"
#include "base/path.h"
#include "os/memory.h"
#include "prefab/identity/nodes.h"

static Item item_of(Str name, const Signature *signature, uint32_t parent) {
    return (Item){&signature->marks,        signature->pose,     name,
                  hash_quick(name),         .parent = parent,    .first_child = NO_INDEX,
                  .next_sibling = NO_INDEX, .partner = NO_INDEX, .first_edge = NO_INDEX};
}

static Tree begin_tree(Arena *arena, size_t count) {
    static const Pose origin = {.world = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
    static const Signature root = {.pose = &origin};
    Tree tree = {ARENA_RAW(arena, Item, count + 1), .count = (uint32_t)count};
    os_expect_to_fill(tree.items, count * sizeof(Item));
    tree.items[count] = item_of((Str){0}, &root, NO_INDEX);
    return tree;
}

static void adopt(Tree *tree, uint32_t index) {
    Item *item = &tree->items[index];
    Item *parent = &tree->items[item->parent];
    item->next_sibling = parent->first_child;
    parent->first_child = index;
    parent->child_count += !item->is_gone;
}

static bool is_empty(const Item *item) {
    return item->pose->kind == NODE_EMPTY;
}

static void hash_subtrees(Tree *tree) {
    for (size_t i = tree->order.count; i-- > 1;) {
        Item *item = &tree->items[tree->order.items[i]];
        const Marks *marks = item->marks;
        uint64_t own = hash_mix(hash_quick((Str){(const char *)&item->pose->local, sizeof(Matrix)}), item->pose->kind);
        own = hash_mix(hash_mix(own, marks->shape), marks->properties ^ marks->stamp);
        item->subtree = hash_mix(item->subtree, own);
        item->stack = hash_mix(item->stack, own);
        item->named_subtree = hash_mix(hash_mix(item->named_subtree, own), item->name_hash ^ marks->global_id);
        if (item->is_gone)
            continue;
        Item *parent = &tree->items[item->parent];
        if (item->parent != tree->count && is_empty(item) && is_empty(parent) &&
            is_same_place(&item->pose->world, &parent->pose->world, 1e-3)) {
            item->is_stacked = parent->is_stacked = true;
            parent->stack += item->stack;
        }
        parent->subtree += item->subtree;
        parent->named_subtree += item->named_subtree;
    }
}

// Parents that go round in a circle, which only a merged record can have, are left out of the order.
static void finish_tree(Arena *arena, Tree *tree) {
    VEC_PUSH(arena, &tree->order, tree->count);
    for (size_t i = 0; i < tree->order.count; i++)
        EACH_CHILD (child, tree, tree->order.items[i])
            VEC_PUSH(arena, &tree->order, child);
    hash_subtrees(tree);
}

Tree tree_of_scene(Arena *arena, const ThingList *nodes) {
    Tree tree = begin_tree(arena, nodes->count);
    for (size_t i = 0; i < nodes->count; i++) {
        const Thing *node = &nodes->items[i];
        tree.items[i] = item_of(node->name, &node->signature, node->parent == NO_INDEX ? tree.count : node->parent);
    }
    for (uint32_t i = tree.count; i-- > 0;)
        adopt(&tree, i);
    finish_tree(arena, &tree);
    return tree;
}

static int compare_suffixes(const void *a, const void *b) {
    const Pair *first = a;
    const Pair *second = b;
    return first->before == second->before ? COMPARE(first->after, second->after)
                                           : COMPARE(first->before, second->before);
}

// Twins that nothing tells apart are paired in order, so they must be in the order in which they got their suffixes.
Tree tree_of_record(Arena *arena, const Identities *recorded) {
    const Entries *entries = &recorded->of[THING_NODE];
    Tree tree = begin_tree(arena, entries->count);
    Pairs twins = {0};
    IndexVec others = {0};
    for (uint32_t i = 0; i < tree.count; i++) {
        const Entry *entry = &entries->items[i];
        uint32_t suffix;
        uint32_t parent = str_map_get(&recorded->owners[THING_NODE], path_folder(entry->path));
        tree.items[i] = item_of(path_without_suffix(path_file_name(entry->path), &suffix), &entry->signature,
                                parent == NO_INDEX ? tree.count : parent);
        tree.items[i].is_gone = entry->is_gone;
        if (suffix > 1)
            VEC_PUSH(arena, &twins, (Pair){suffix, i});
        else
            VEC_PUSH(arena, &others, i);
    }
    VEC_SORT(&twins, compare_suffixes);
    for (size_t i = twins.count; i-- > 0;)
        adopt(&tree, twins.items[i].after);
    for (size_t i = others.count; i-- > 0;)
        adopt(&tree, others.items[i]);
    finish_tree(arena, &tree);
    return tree;
}

double tree_extent(const Tree *tree) {
    Bounds all = {0};
    for (size_t i = 0; i < tree->count; i++) {
        const Pose *pose = tree->items[i].pose;
        Vec3 corners[] = {matrix_point(&pose->world, pose->box.min), matrix_point(&pose->world, pose->box.max)};
        all = i == 0 ? (Bounds){corners[0], corners[0]} : all;
        for (int k = 0; k < 6; k++) {
            all.min.v[k % 3] = MIN(all.min.v[k % 3], corners[k / 3].v[k % 3]);
            all.max.v[k % 3] = MAX(all.max.v[k % 3], corners[k / 3].v[k % 3]);
        }
    }
    return vec3_length(vec3_subtract(all.max, all.min));
}
