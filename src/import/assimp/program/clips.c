// Clips, and bringing them and skins to our axes.
#include "import/assimp/program/reading.h"

static void add_track(Reading *reading, Clip *clip, double ticks, const struct aiNodeAnim *channel,
                      TrackTarget target) {
    uint32_t node = str_map_get(&reading->nodes, text_of(reading, &channel->mNodeName));
    const struct aiVectorKey *vectors = target == TRACK_POSITION ? channel->mPositionKeys : channel->mScalingKeys;
    uint32_t count = target == TRACK_POSITION   ? channel->mNumPositionKeys
                     : target == TRACK_ROTATION ? channel->mNumRotationKeys
                                                : channel->mNumScalingKeys;
    uint32_t width = target == TRACK_ROTATION ? 4 : 3;
    if (node == NO_INDEX || count == 0)
        return;
    float *times = IMPORT_ARRAY(reading->import, float, count);
    float *values = IMPORT_ARRAY(reading->import, float, (uint64_t)count *width);
    for (size_t i = 0; i < count; i++) {
        const struct aiQuatKey *turn = target == TRACK_ROTATION ? &channel->mRotationKeys[i] : NULL;
        times[i] = clamp_to_float((turn ? turn->mTime : vectors[i].mTime) / ticks, -1e9, 1e9);
        if (turn)
            memcpy(values + 4 * i, (float[]){turn->mValue.x, turn->mValue.y, turn->mValue.z, turn->mValue.w},
                   sizeof(float[4]));
        else
            memcpy(values + 3 * i, &vectors[i].mValue, sizeof(float[3]));
    }
    VEC_PUSH(reading->import->arena, &clip->tracks,
             (Track){{node, target, .width = width, .key_count = count}, times, values});
}

void read_clips(Reading *reading) {
    for (size_t i = 0; i < reading->source->mNumAnimations; i++) {
        const struct aiAnimation *source = reading->source->mAnimations[i];
        double ticks = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : 1;
        Clip clip = {text_of(reading, &source->mName), .duration = source->mDuration / ticks};
        for (size_t k = 0; k < source->mNumChannels; k++)
            for (TrackTarget target = 0; target <= TRACK_SCALE; target++)
                add_track(reading, &clip, ticks, source->mChannels[k], target);
        if (clip.tracks.count)
            VEC_PUSH(reading->import->arena, &reading->scene->clips, clip);
    }
}

static void convert_track(const Scene *scene, const Conversion *conversion, const Track *track) {
    float *values = (float *)track->values;
    for (size_t i = 0; i < track->plain.key_count; i++, values += track->plain.width) {
        Trs pose = TRS_IDENTITY;
        double *part = track->plain.target == TRACK_POSITION ? pose.position.v
                       : track->plain.target == TRACK_SCALE  ? pose.scale.v
                                                             : pose.rotation.v;
        for (size_t k = 0; k < track->plain.width; k++)
            part[k] = values[k];
        scene_convert_poses(conversion, scene, track->plain.node, &pose, 1);
        for (size_t k = 0; k < track->plain.width; k++)
            values[k] = (float)part[k];
    }
}

void convert_motion(Reading *reading, const Conversion *conversion) {
    const Scene *scene = reading->scene;
    for (size_t i = 0; i < scene->clips.count; i++)
        for (size_t k = 0; k < scene->clips.items[i].tracks.count; k++)
            convert_track(scene, conversion, &scene->clips.items[i].tracks.items[k]);
    for (size_t i = 0; i < scene->skins.count; i++) {
        const Skin *skin = &scene->skins.items[i];
        for (size_t k = 0; k < skin->joint_count; k++)
            skin->inverse_binds[k] = scene_convert_bind(conversion, scene, skin->joints[k], skin->inverse_binds[k]);
    }
}
