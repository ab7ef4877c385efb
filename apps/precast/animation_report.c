#include "precast/animation_report.h"

static void write_numbers(JsonWriter *writer, const char *key, const float *numbers, size_t count) {
    json_begin_array(json_member(writer, key));
    for (size_t i = 0; i < count; i++)
        json_write_float(writer, numbers[i]);
    json_end_array(writer);
}

static void write_bone(JsonWriter *writer, const pc_skeleton *skeleton, uint32_t index) {
    const pc_bone_info *bone = &skeleton->bones[index];
    json_begin_object(writer);
    json_write_text(json_member(writer, "name"), bone->name);
    if (bone->parent == PC_NO_BONE)
        json_write_null(json_member(writer, "parent"));
    else
        json_write_uint(json_member(writer, "parent"), bone->parent);
    write_numbers(writer, "position", skeleton->rest[index].position, 3);
    write_numbers(writer, "rotation", skeleton->rest[index].rotation, 4);
    write_numbers(writer, "scale", skeleton->rest[index].scale, 3);
    json_begin_array(json_member(writer, "joints"));
    for (size_t i = 0; i < bone->joint_count; i++)
        json_write_uint(writer, bone->joints[i].bone);
    json_end_array(writer);
    json_begin_object(json_member(writer, "weights"));
    for (size_t i = bone->first_weight; i < bone->first_weight + bone->weight_count; i++)
        json_write_float(json_member(writer, skeleton->weight_names[i]), skeleton->rest_weights[i]);
    json_end_object(writer);
    json_end_object(writer);
}

void write_skeleton(JsonWriter *writer, const pc_skeleton *skeleton) {
    json_begin_object(writer);
    json_begin_array(json_member(writer, "bones"));
    for (uint32_t i = 0; i < skeleton->bone_count; i++)
        write_bone(writer, skeleton, i);
    json_end_array(writer);
    json_end_object(writer);
}

static void write_root_motion(JsonWriter *writer, const pc_clip *clip) {
    if (!clip->root_motion) {
        json_write_null(writer);
        return;
    }
    pc_pose whole = pc_root_motion(clip, 0, clip->duration);
    json_begin_object(writer);
    write_numbers(writer, "position", whole.position, 3);
    write_numbers(writer, "rotation", whole.rotation, 4);
    json_end_object(writer);
}

void write_clip(JsonWriter *writer, const pc_clip *clip) {
    static const char *const kinds[] = {"position", "rotation", "scale", "shear", "weight"};
    json_begin_object(writer);
    json_write_float(json_member(writer, "duration"), clip->duration);
    json_write_bool(json_member(writer, "loop"), clip->loops);
    write_root_motion(json_member(writer, "root_motion"), clip);
    json_begin_array(json_member(writer, "tracks"));
    for (const pc_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        json_begin_object(writer);
        json_write_text(json_member(writer, "bone"), track->bone);
        json_write_text(json_member(writer, "kind"), kinds[track->kind]);
        if (track->kind == PC_TRACK_WEIGHT)
            json_write_text(json_member(writer, "shape"), track->shape);
        json_write_uint(json_member(writer, "keys"), track->key_count);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_end_object(writer);
}
