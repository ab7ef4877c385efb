// The components that tie a prefab's entities to its scene's skeleton.
#include "generate/builtins.h"

static Str skeleton_name(const Source *source, const SceneView *view) {
    return scene_part_name(source->subject->scratch, view->name, "skeleton", (Str){0});
}

static uint32_t own_bone(const Generation *generation, const Placement *placement) {
    return placement && placement->view == generation->view && generation->rig.bone_of
               ? generation->rig.bone_of[placement->node]
               : NO_INDEX;
}

static void write_animator(const Source *source, JsonWriter *writer) {
    const Generation *generation = source->subject->generation;
    json_write_string(json_member(writer, "skeleton"), skeleton_name(source, generation->view));
    json_begin_object(json_member(writer, "clips"));
    for (size_t i = 0; i < generation->rig.clips.count; i++) {
        Str key = generation->rig.clips.items[i].key;
        json_write_string(json_write_key(writer, key),
                          scene_part_name(source->subject->scratch, generation->view->name, "clip", key));
    }
    json_end_object(writer);
}

static void write_bone(const Source *source, JsonWriter *writer) {
    json_write_text(json_member(writer, "animator"), ".");
    json_write_uint(json_member(writer, "index"), own_bone(source->subject->generation, source->subject->placement));
}

static void write_skin(const Source *source, JsonWriter *writer) {
    json_write_text(json_member(writer, "animator"), ".");
    json_write_uint(json_member(writer, "bone"), own_bone(source->subject->generation, source->subject->placement));
}

static bool has_posed_entity(const Subject *subject) {
    const Blueprint *blueprint = subject->blueprint;
    for (size_t i = 0; i < blueprint->placements.count && subject->generation->rig.bone_of; i++) {
        const Placement *placement = &blueprint->placements.items[i];
        if (own_bone(subject->generation, placement) != NO_INDEX &&
            placement->view->scene.nodes.items[placement->node].is_posed)
            return true;
    }
    return false;
}

// Under another parent, the numbers of a pose would mean another place.
static bool is_under_own_parent(const Subject *subject) {
    uint32_t parent = subject->placement->parent;
    const Placement *above = parent == NO_INDEX ? NULL : &subject->blueprint->placements.items[parent];
    return above ? above->view == subject->view && above->node == subject->node->parent
                 : subject->node->parent == NO_INDEX;
}

static bool bends(const Source *source) {
    const Node *node = source->node;
    return source->drawing.key.size && node_draws_mesh(node) &&
           (node->skin != NO_INDEX || source->scene->meshes.items[node->mesh].channel_count > 0);
}

static void warn_of_stiffness(const Subject *subject) {
    SceneView *own = subject->generation->view;
    if (!view_first_warning(own, subject->view->name))
        return;
    diag_report(own->views->diags, DIAG_SCENE_SKIPPED, place_of_file(own->file),
                "\"%.*s\" is taken from %.*s without that scene's skeleton, so its mesh does not bend",
                STR_ARG(subject->placement->key), STR_ARG(subject->view->name));
    diag_note(own->views->diags, "fix: nest a prefab of that scene");
}

void add_rig_components(const Source *source, SceneComponents *components) {
    const Subject *subject = source->subject;
    const Node *node = source->node;
    if (!subject->placement && has_posed_entity(subject))
        add_builtin(source, components, "Animator", write_animator);
    if (subject->view != subject->generation->view && bends(source))
        warn_of_stiffness(subject);
    uint32_t bone = own_bone(subject->generation, subject->placement);
    if (!node || bone == NO_INDEX)
        return;
    if (subject->generation->rig.bones.items[bone].can_move && is_under_own_parent(subject))
        add_builtin(source, components, "Bone", write_bone);
    if (bends(source))
        add_builtin(source, components, "Skin", write_skin);
}

bool is_spare_bone(const Subject *subject, const SceneComponents *components) {
    static const char *const plain[] = {"Transform", "Shear", "Bone", "Properties", NULL};
    if (!subject->node || subject->node->kind != NODE_BONE || subject->blueprint->layer)
        return false;
    const Steering *steering = subject->generation->steerings.own[subject->placement->node];
    bool is_spare = !steering || (!steering->values[SETTING_KEEP_BONE].bits &&
                                  !steering->values[SETTING_PREFAB].state && !steering->values[SETTING_TAGS].state);
    for (size_t i = 0; i < components->count; i++)
        is_spare &= components->items[i].type->origin != ORIGIN_GAME &&
                    str_choice(components->items[i].type->name, plain) != NOT_FOUND;
    return is_spare;
}
