#include "generate/lod_sets.h"

#include "generate/fits.h"
#include "generate/variants.h"

struct LodSets {
    VEC(LodSet) list;
    IdMap by_holder; // A placement, or NO_INDEX for the root.
    IdMap coarser;   // The placements that start inactive.
};

typedef struct Finder {
    Arena *arena;
    Generation *generation;
    Blueprint *blueprint;
    LodSets *sets;
} Finder;

static const Value *setting_of(const Finder *finder, const Placement *placement, Setting setting) {
    return node_setting(placement->view, generation_steerings_of(finder->generation, placement->view), placement->node,
                        setting);
}

static const Node *node_of(const Placement *placement) {
    return &placement->view->scene.nodes.items[placement->node];
}

static LodSet *set_of(const Finder *finder, uint32_t holder) {
    LodSets *sets = finder->sets;
    uint32_t index = id_map_add(finder->arena, &sets->by_holder, holder, (uint32_t)sets->list.count);
    if (index == sets->list.count)
        VEC_PUSH(finder->arena, &sets->list, (LodSet){.holder = holder});
    return &sets->list.items[index];
}

static LodLevel level_of(const Finder *finder, const Placement *placement, uint32_t number) {
    const Value *distance = setting_of(finder, placement, SETTING_LOD_DISTANCE);
    return (LodLevel){placement, number, distance->state == VALUE_UNSET ? NO_THRESHOLD : distance->real};
}

// A level that the prefab lacks is left out.
static void add_group(const Finder *finder, uint32_t holder) {
    const Placement *placement = &finder->blueprint->placements.items[holder];
    const LodGroup *group = &placement->view->scene.lod_groups.items[node_of(placement)->lod_group];
    const IndexVec *children = node_children(placement->view, placement->node);
    LodSet *set = set_of(finder, holder);
    set->is_group = true;
    set->by_screen_size = group->by_screen_size;
    for (uint32_t i = 0; i < children->count; i++) {
        const Placement *child = blueprint_find_node(finder->blueprint, placement->view, children->items[i]);
        if (!child || setting_of(finder, child, SETTING_COLLISION_ONLY)->bits)
            continue;
        LodLevel level = level_of(finder, child, i);
        if (level.threshold == NO_THRESHOLD || group->by_screen_size)
            level.threshold = i > 0 && i <= group->threshold_count ? group->thresholds[i - 1] : NO_THRESHOLD;
        VEC_PUSH(finder->arena, &set->levels, level);
    }
}

static void add_level(const Finder *finder, const Placement *placement) {
    const Value *number = setting_of(finder, placement, SETTING_LOD);
    uint32_t parent = node_of(placement)->parent;
    if (number->state == VALUE_UNSET || setting_of(finder, placement, SETTING_COLLISION_ONLY)->bits ||
        (parent != NO_INDEX && placement->view->scene.nodes.items[parent].instance_count))
        return;
    LodSet *set = set_of(finder, placement->parent);
    if (!set->is_group)
        VEC_PUSH(finder->arena, &set->levels, level_of(finder, placement, (uint32_t)number->bits));
}

static int compare_levels(const void *a, const void *b) {
    const LodLevel *first = a;
    const LodLevel *second = b;
    return first->number != second->number ? COMPARE(first->number, second->number)
                                           : COMPARE(first->placement, second->placement);
}

// A parent with a mesh is level 0 if none of its children is.
static void complete(const Finder *finder, LodSet *set) {
    const Placement *holder = set->holder == NO_INDEX ? NULL : &finder->blueprint->placements.items[set->holder];
    VEC_SORT(&set->levels, compare_levels);
    if (set->is_group || set->levels.items[0].number == 0 || !holder || !holder->view ||
        !node_draws_mesh(node_of(holder)) || setting_of(finder, holder, SETTING_LOD)->bits)
        return;
    set->starts_with_holder = true;
    VEC_PUSH(finder->arena, &set->levels, level_of(finder, holder, 0));
    VEC_SORT(&set->levels, compare_levels);
}

// Such a parent is then no level of its own parent.
static void drop_holders(const Finder *finder, LodSet *set) {
    size_t kept = 0;
    for (size_t i = 0; i < set->levels.count; i++) {
        uint32_t own = (uint32_t)(set->levels.items[i].placement - finder->blueprint->placements.items);
        uint32_t inner = set->is_group || own == set->holder ? NO_INDEX : id_map_get(&finder->sets->by_holder, own);
        if (inner == NO_INDEX || !finder->sets->list.items[inner].starts_with_holder)
            set->levels.items[kept++] = set->levels.items[i];
    }
    set->levels.count = kept;
}

static bool is_news(const Finder *finder, const char *topic, const Placement *placement) {
    return !finder->blueprint->is_excerpt &&
           view_first_warning(finder->generation->view,
                              str_format(finder->arena, "%s %.*s", topic, STR_ARG(placement->key)));
}

// Nodes that all have one number are no set: there is nothing to switch to.
static void check(const Finder *finder, LodSet *set) {
    SceneView *view = finder->generation->view;
    Diags *diags = view->views->diags;
    const LodLevel *levels = set->levels.items;
    bool is_set = set->levels.count && levels[0].number != VEC_LAST(&set->levels)->number;
    for (size_t i = 0; i < set->levels.count && (is_set || !finder->blueprint->layer); i++) {
        uint32_t expected = i ? levels[i - 1].number + 1 : 0;
        if (levels[i].number < expected && is_set && is_news(finder, "lod twice", levels[i].placement)) {
            diag_report(diags, DIAG_BAD_LOD, place_of_file(view->file),
                        "\"%.*s\" and \"%.*s\" are both level %u of detail", STR_ARG(levels[i - 1].placement->key),
                        STR_ARG(levels[i].placement->key), levels[i].number);
            diag_note(diags, "fix: give each thing's levels a parent of their own, or if these two make up one level, "
                             "put them below one node with that setting");
        } else if (levels[i].number > expected && is_news(finder, "lod gap", levels[i].placement)) {
            diag_report(diags, DIAG_ODD_LOD, place_of_file(view->file),
                        "\"%.*s\" is level %u of detail, but no node beside it is level %u; %s",
                        STR_ARG(levels[i].placement->key), levels[i].number, expected,
                        is_set ? "the levels close up" : "it is always drawn");
            diag_note(diags, "fix: give the levels one parent, and set \"precast.lod\" on each, from 0");
        }
    }
    set->levels.count = is_set ? set->levels.count : 0;
}

static const LodSets *sets_of(Generation *generation, Blueprint *blueprint) {
    if (blueprint->lod_sets)
        return blueprint->lod_sets;
    Arena *arena = generation->view->views->arena;
    Finder finder = {arena, generation, blueprint, blueprint->lod_sets = ARENA_NEW(arena, LodSets)};
    LodSets *sets = finder.sets;
    const Placement *placements = blueprint->placements.items;
    for (uint32_t i = 0; i < blueprint->placements.count; i++)
        if (placements[i].view && node_of(&placements[i])->lod_group != NO_INDEX)
            add_group(&finder, i);
    for (uint32_t i = 0; i < blueprint->placements.count; i++)
        if (placements[i].view)
            add_level(&finder, &placements[i]);
    for (size_t i = 0; i < sets->list.count; i++)
        complete(&finder, &sets->list.items[i]);
    VEC_EACH (LodSet, set, &sets->list) {
        drop_holders(&finder, set);
        if (!set->is_group)
            check(&finder, set);
        for (size_t i = 1; i < set->levels.count; i++)
            id_map_add(arena, &sets->coarser, (uint64_t)(set->levels.items[i].placement - placements), 0);
    }
    return sets;
}

const LodSet *lod_set_of(const Subject *subject) {
    const LodSets *sets = sets_of(subject->generation, subject->blueprint);
    uint32_t index = id_map_get(
        &sets->by_holder,
        subject->placement ? (uint64_t)(subject->placement - subject->blueprint->placements.items) : NO_INDEX);
    const LodSet *set = index == NO_INDEX ? NULL : &sets->list.items[index];
    return set && (set->is_group || set->levels.count) ? set : NULL;
}

bool is_coarser_level(const Subject *subject) {
    return subject->placement &&
           id_map_get(&sets_of(subject->generation, subject->blueprint)->coarser,
                      (uint64_t)(subject->placement - subject->blueprint->placements.items)) != NO_INDEX;
}
