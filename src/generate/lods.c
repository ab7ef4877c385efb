// Levels of detail.
#include "generate/builtins.h"

static const IndexVec *levels_of(SceneView *view, uint32_t group) {
    const Scene *scene = &view->scene;
    if (!view->lod_levels) {
        view->lod_levels = ARENA_ARRAY(view->views->arena, IndexVec, scene->nodes.count);
        for (uint32_t i = 0; i < scene->nodes.count; i++) {
            uint32_t parent = scene->nodes.items[i].parent;
            if (parent != NO_INDEX && scene->nodes.items[parent].lod_group != NO_INDEX)
                VEC_PUSH(view->views->arena, &view->lod_levels[parent], i);
        }
    }
    return &view->lod_levels[group];
}

// A level that the prefab lacks is left out.
static void write_lod(const Source *source, JsonWriter *writer) {
    const Subject *subject = source->subject;
    const LodGroup *group = &source->scene->lod_groups.items[source->node->lod_group];
    const IndexVec *levels = levels_of(subject->view, subject->placement->node);
    float threshold = group->by_screen_size ? 1 : 0;
    json_begin_array(json_member(writer, "levels"));
    for (size_t i = 0; i < levels->count; i++) {
        const Placement *level = blueprint_find_node(subject->blueprint, subject->view, levels->items[i]);
        threshold = i > 0 && i <= group->threshold_count ? group->thresholds[i - 1] : threshold;
        if (!level)
            continue;
        json_begin_object(writer);
        json_write_string(json_member(writer, "entity"), level->key);
        json_write_float(json_member(writer, "threshold"), threshold);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_write_bool(json_member(writer, "by_screen_size"), group->by_screen_size);
}

void add_lod_component(const Source *source, SceneComponents *components) {
    if (source->node && source->node->lod_group != NO_INDEX)
        add_builtin(source, components, "Lod", write_lod);
}
