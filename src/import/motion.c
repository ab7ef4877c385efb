#include "import/motion.h"

#include "base/map.h"
#include "scene/keys.h"

#include <float.h>

static bool is_weighted(const MeshExtras *extras, uint32_t vertex) {
    bool is_sound = extras->influence_starts[vertex] < extras->influence_starts[vertex + 1];
    for (uint32_t i = extras->influence_starts[vertex]; i < extras->influence_starts[vertex + 1]; i++)
        is_sound &= extras->influences[i].weight <= FLT_MAX;
    return is_sound;
}

// Returns how many vertices had no weight, and now follow `joint` alone.
static uint32_t weigh_the_rest(Import *import, const Mesh *mesh, uint32_t joint) {
    MeshExtras *extras = mesh->extras;
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        count += !is_weighted(extras, vertex);
    if (count == 0)
        return 0;
    uint32_t *starts = IMPORT_ARRAY(import, uint32_t, (uint64_t)mesh->vertex_count + 1);
    Influence *influences = IMPORT_ARRAY(import, Influence, (uint64_t)extras->influence_count + count);
    starts[0] = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        uint32_t first = extras->influence_starts[vertex];
        uint32_t own = is_weighted(extras, vertex) ? extras->influence_starts[vertex + 1] - first : 0;
        influences[starts[vertex]] = (Influence){joint, 1};
        memcpy(influences + starts[vertex], extras->influences + first, own * sizeof *influences);
        starts[vertex + 1] = starts[vertex] + MAX(own, 1);
    }
    extras->influence_starts = starts;
    extras->influences = influences;
    extras->influence_count = starts[mesh->vertex_count];
    return count;
}

static void lengthen_skin(Import *import, Skin *skin, uint32_t count) {
    if (skin->joint_count >= count)
        return;
    Skin longer = {count, IMPORT_ARRAY(import, uint32_t, count), IMPORT_ARRAY(import, Matrix, count)};
    for (uint32_t i = 0; i < count; i++) {
        longer.joints[i] = i < skin->joint_count ? skin->joints[i] : NO_INDEX;
        longer.inverse_binds[i] = i < skin->joint_count ? skin->inverse_binds[i] : MATRIX_IDENTITY;
    }
    *skin = longer;
}

static bool has_influences(const Mesh *mesh) {
    return mesh->extras && mesh->extras->influence_starts;
}

// By mesh: the most joints that any of its nodes has. A skin without weights goes, and so do weights without a skin.
static uint32_t *pair_skins_with_weights(Import *import) {
    Scene *scene = import->scene;
    uint32_t *joint_counts = ARENA_ARRAY(&import->working, uint32_t, scene->meshes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        Node *node = &scene->nodes.items[i];
        if (node->mesh == NO_INDEX || node->instance_count || !has_influences(&scene->meshes.items[node->mesh]))
            node->skin = NO_INDEX;
        if (node->skin != NO_INDEX)
            joint_counts[node->mesh] = MAX(joint_counts[node->mesh], scene->skins.items[node->skin].joint_count);
    }
    for (size_t i = 0; i < scene->meshes.count; i++) {
        MeshExtras *extras = scene->meshes.items[i].extras;
        if (extras && joint_counts[i] == 0) {
            extras->influence_starts = NULL;
            extras->influences = NULL;
            extras->influence_count = 0;
        }
    }
    return joint_counts;
}

static void finish_skin(Import *import, Node *node) {
    Scene *scene = import->scene;
    const Skin *skin = &scene->skins.items[node->skin];
    import_spend(import, skin->joint_count, sizeof(Matrix));
    node->is_posed = true;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        if (!matrix_is_sound(&skin->inverse_binds[i]))
            import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "the bind pose of \"%.*s\" is not finite",
                        STR_ARG(scene_node_name(scene, node)));
        if (skin->joints[i] != NO_INDEX)
            scene->nodes.items[skin->joints[i]].is_joint = true;
    }
}

static void finish_skins(Import *import) {
    Scene *scene = import->scene;
    uint32_t *joint_counts = pair_skins_with_weights(import);
    uint32_t *unweighted = ARENA_ARRAY(&import->working, uint32_t, scene->meshes.count);
    for (size_t i = 0; i < scene->meshes.count; i++)
        unweighted[i] = joint_counts[i] ? weigh_the_rest(import, &scene->meshes.items[i], joint_counts[i]) : 0;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        Node *node = &scene->nodes.items[i];
        node->skin = node->skin != NO_INDEX && joint_counts[node->mesh] ? node->skin : NO_INDEX;
        if (node->skin != NO_INDEX && unweighted[node->mesh]) {
            lengthen_skin(import, &scene->skins.items[node->skin], joint_counts[node->mesh] + 1);
            diag_report(import->diags, DIAG_UNWEIGHTED, place_of_file(import->request->file),
                        "%u of the %u vertices of \"%.*s\" have no weight, so no bone moves them",
                        unweighted[node->mesh], scene->meshes.items[node->mesh].vertex_count,
                        STR_ARG(scene_node_name(scene, node)));
            diag_note(import->diags, "fix: paint them, and export again");
        }
        if (node->skin != NO_INDEX)
            finish_skin(import, node);
    }
}

// A channel is called after its fullest shape. Clips find it by that name, so no two may share one.
static void list_channels(Import *import, Mesh *mesh) {
    const BlendShape *shapes = mesh->extras->shapes.items;
    size_t count = mesh->extras->shapes.count;
    StrMap names = {0};
    for (size_t i = 0; i < count; i++)
        mesh->channel_count = MAX(mesh->channel_count, shapes[i].channel + 1U);
    mesh->channels = ARENA_ARRAY(import->arena, BlendChannel, mesh->channel_count);
    float *fullest = ARENA_ARRAY(&import->scratch, float, mesh->channel_count);
    for (const BlendShape *shape = shapes; shape < shapes + count; shape++) {
        if (mesh->channels[shape->channel].name.size && !(shape->full_weight > fullest[shape->channel]))
            continue;
        mesh->channels[shape->channel] = (BlendChannel){shape->name, clamp_to_float(shape->weight, -1e6, 1e6)};
        fullest[shape->channel] = shape->full_weight;
    }
    for (uint32_t i = 0; i < mesh->channel_count; i++) {
        Str *name = &mesh->channels[i].name;
        if (!name->size || str_map_add(&import->scratch, &names, *name, i) != i)
            *name = str_format(import->arena, "%.*s~~%u", STR_ARG(*name), i + 1);
    }
    arena_reset(&import->scratch);
}

static bool is_sound(const Track *track) {
    size_t count = track->plain.key_count;
    bool is_ordered = floats_are_finite(track->times, count);
    for (size_t i = 1; i < count; i++)
        is_ordered &= track->times[i] >= track->times[i - 1];
    return is_ordered && floats_are_finite(track->values, count * track_numbers_per_key(track));
}

static void finish_clip(Import *import, Clip *clip) {
    size_t kept = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        Node *node = &import->scene->nodes.items[clip->tracks.items[i].plain.node];
        if (is_sound(&clip->tracks.items[i])) {
            node->is_posed = true;
            node->is_animated |= clip->tracks.items[i].plain.target != TRACK_WEIGHTS;
            node->is_sheared_by_clips |= clip->tracks.items[i].plain.target == TRACK_SHEAR;
            clip->tracks.items[kept++] = clip->tracks.items[i];
        } else {
            import_warn(
                import, (Place){0},
                "in the clip \"%.*s\", a track of \"%.*s\" is left out: its keys are out of order, or not finite",
                STR_ARG(clip->name), STR_ARG(scene_node_name(import->scene, node)));
        }
    }
    clip->tracks.count = kept;
    clip->duration = clamp_to_float(clip->duration, 0, FLT_MAX);
}

void import_finish_motion(Import *import) {
    Scene *scene = import->scene;
    finish_skins(import);
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (scene->meshes.items[i].extras && scene->meshes.items[i].extras->shapes.count)
            list_channels(import, &scene->meshes.items[i]);
    for (size_t i = 0; i < scene->clips.count; i++)
        finish_clip(import, &scene->clips.items[i]);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        Node *node = &scene->nodes.items[i];
        node->is_posed |= node->kind == NODE_BONE || node->is_joint ||
                          (node->mesh != NO_INDEX && scene->meshes.items[node->mesh].channel_count > 0);
    }
}
