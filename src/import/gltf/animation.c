// Skins and clips.
#include "import/gltf/gltf.h"

static uint32_t scene_node_of(Gltf *gltf, Json reference) {
    uint32_t index = gltf_index(gltf, reference, &gltf->nodes);
    return index == NO_INDEX ? NO_INDEX : gltf->nodes.made[index];
}

static void read_skin(Gltf *gltf, Json json) {
    Json joints = gltf_require(gltf, json, "joints", JSON_ARRAY);
    Json reference = gltf_member(gltf, json, "inverseBindMatrices", JSON_NUMBER);
    GltfFloats binds = json_exists(reference) ? gltf_floats(gltf, reference, 16) : (GltfFloats){0};
    size_t count = json_count(joints);
    if (binds.values && binds.count < count)
        gltf_fail(gltf, reference, "a skin has %zu joints and %u inverse bind matrices", count, binds.count);
    Skin skin = {0, IMPORT_ARRAY(gltf->import, uint32_t, count), IMPORT_ARRAY(gltf->import, Matrix, count)};
    JSON_EACH (joint, joints) {
        double numbers[16];
        for (size_t i = 0; binds.values && i < 16; i++)
            numbers[i] = binds.values[(size_t)skin.joint_count * 16 + i];
        uint32_t node = scene_node_of(gltf, joint);
        if (node != NO_INDEX && gltf->scene->nodes.items[node].kind == NODE_EMPTY)
            gltf->scene->nodes.items[node].kind = NODE_BONE;
        skin.inverse_binds[skin.joint_count] = binds.values ? matrix_from_columns(numbers) : MATRIX_IDENTITY;
        skin.joints[skin.joint_count++] = node;
    }
    VEC_PUSH(gltf->import->arena, &gltf->scene->skins, skin);
}

void gltf_read_skins(Gltf *gltf) {
    for (uint32_t i = 0; i < gltf->skins.count; i++)
        read_skin(gltf, gltf_item(gltf, &gltf->skins, i));
    for (size_t i = 0; i < gltf->scene->nodes.count; i++) {
        const Node *node = &gltf->scene->nodes.items[i];
        if (node->skin != NO_INDEX && node->mesh != NO_INDEX &&
            gltf->mesh_infos.items[node->mesh].joints_needed > gltf->scene->skins.items[node->skin].joint_count)
            gltf_fail(gltf, gltf_item(gltf, &gltf->skins, node->skin),
                      "the mesh of \"%.*s\" uses more joints than this skin has", STR_ARG(node->name));
    }
}

static void read_keys(Gltf *gltf, Json sampler, Track *track) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    size_t interpolation =
        str_choice(json_string(gltf_member(gltf, sampler, "interpolation", JSON_STRING)), interpolations);
    GltfFloats times = gltf_floats(gltf, gltf_require(gltf, sampler, "input", JSON_NUMBER), 1);
    GltfFloats values = gltf_floats(gltf, gltf_require(gltf, sampler, "output", JSON_NUMBER), 0);
    track->plain.interpolation = interpolation == NOT_FOUND ? INTERPOLATE_LINEAR : (Interpolation)interpolation;
    track->plain.key_count = times.count;
    track->times = times.values;
    track->values = values.values;
    uint64_t wanted = (uint64_t)times.count * track->plain.width * (interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    if (times.count == 0 || (uint64_t)values.count * values.width != wanted ||
        !floats_are_finite(times.values, times.count))
        gltf_fail(gltf, sampler, "this sampler's %u values do not fit its %u times", values.count, times.count);
}

static void read_channel(Gltf *gltf, Json channel, const GltfList *samplers, Clip *clip) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    Json target = gltf_require(gltf, channel, "target", JSON_OBJECT);
    size_t path = str_choice(json_string(gltf_require(gltf, target, "path", JSON_STRING)), paths);
    uint32_t node = scene_node_of(gltf, json_get(target, "node"));
    if (path == NOT_FOUND || node == NO_INDEX)
        return;
    path = path == TRACK_SHEAR ? TRACK_WEIGHTS : path; // glTF has no shear.
    uint32_t mesh = gltf->scene->nodes.items[node].mesh;
    Track track = {.plain = {node, (TrackTarget)path, .width = path == TRACK_ROTATION ? 4 : 3}};
    if (path == TRACK_WEIGHTS)
        track.plain.width = mesh == NO_INDEX ? 0 : gltf->mesh_infos.items[mesh].shape_count;
    if (track.plain.width == 0)
        return;
    uint32_t sampler = gltf_index(gltf, gltf_require(gltf, channel, "sampler", JSON_NUMBER), samplers);
    read_keys(gltf, gltf_item(gltf, samplers, sampler), &track);
    clip->duration = MAX(clip->duration, track.times[track.plain.key_count - 1]);
    VEC_PUSH(gltf->import->arena, &clip->tracks, track);
}

void gltf_read_clips(Gltf *gltf) {
    JSON_EACH (animation, gltf_member(gltf, gltf->root, "animations", JSON_ARRAY)) {
        Clip clip = {.name = gltf_name(gltf, animation)};
        GltfList samplers = gltf_list(gltf, animation, "samplers");
        gltf_read_extras(gltf, animation, &clip.properties);
        JSON_EACH (channel, gltf_member(gltf, animation, "channels", JSON_ARRAY))
            read_channel(gltf, channel, &samplers, &clip);
        if (clip.tracks.count > 0)
            VEC_PUSH(gltf->import->arena, &gltf->scene->clips, clip);
    }
}
