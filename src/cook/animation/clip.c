// A clip as linear tracks.
#include "cook/animation/motion.h"
#include "cook/space.h"
#include "cook/space_values.h"
#include "cook/writer.h"
#include "runtime/animation_format.h"

#include <float.h>
#include <math.h>

// The stated error holds for points so many metres from a bone.
#define REACH 1.0

typedef struct ClipWriter {
    CookWriter file;
    Motion motion;
    VEC(pcf_track) tracks;
    VEC(uint64_t) aliases;
    VEC(float) numbers;
    bool is_too_large; // A number is, for a float.
} ClipWriter;

static void add_number(ClipWriter *writer, double number) {
    writer->is_too_large |= !(fabs(number) <= FLT_MAX);
    VEC_PUSH(writer->motion.arena, &writer->numbers, writer->is_too_large ? 0 : (float)number + 0.0F);
}

// `track` has its names.
static void add_track(ClipWriter *writer, pcf_track track, const Curve *curve, double tolerance) {
    static const pc_track_kind kinds[] = {PC_TRACK_POSITION, PC_TRACK_ROTATION, PC_TRACK_SCALE, PC_TRACK_SHEAR,
                                          PC_TRACK_WEIGHT};
    IndexVec keys = curve_reduce(writer->motion.arena, curve, tolerance);
    track.kind = kinds[curve->target];
    track.first_number = (uint32_t)writer->numbers.count;
    track.key_count = (uint32_t)keys.count;
    for (size_t i = 0; i < keys.count; i++)
        add_number(writer, curve->times[keys.items[i]]);
    for (size_t i = 0; i < keys.count; i++)
        for (size_t k = 0; k < pcf_track_width(track.kind); k++)
            add_number(writer, curve->values[keys.items[i]].v[k]);
    VEC_PUSH(writer->motion.arena, &writer->tracks, track);
}

static pcf_track track_of_bone(ClipWriter *writer, uint32_t index) {
    const Rig *rig = writer->motion.rig;
    const RigBone *bone = &rig->bones.items[index];
    pcf_track track = {.bone = cook_string(&writer->file, bone->name),
                       .first_alias = (uint32_t)writer->aliases.count,
                       .alias_count = bone->plain.alias_count};
    for (size_t i = 0; i < bone->plain.alias_count; i++)
        VEC_PUSH(writer->motion.arena, &writer->aliases, rig->aliases.items[bone->plain.first_alias + i]);
    return track;
}

static Quat part_of(const Trs *pose, TrackTarget target) {
    const double *vector = (target == TRACK_POSITION ? &pose->position
                            : target == TRACK_SCALE  ? &pose->scale
                                                     : &pose->shear)
                               ->v;
    return target == TRACK_ROTATION ? quat_normalize(pose->rotation) : (Quat){{vector[0], vector[1], vector[2], 0}};
}

static void add_bone(ClipWriter *writer, pcf_track track, const BoneMotion *bone, const Tolerances tolerances) {
    Quat *values = ARENA_RAW(writer->motion.arena, Quat, bone->count);
    for (TrackTarget target = 0; target < TRACK_WEIGHTS; target++) {
        if (!(bone->driven & 1U << target))
            continue;
        for (size_t i = 0; i < bone->count; i++) {
            values[i] = part_of(&bone->poses[i], target);
            bool is_opposite = target == TRACK_ROTATION && i > 0 && quat_dot(values[i - 1], values[i]) < 0;
            for (size_t k = 0; k < 4 && is_opposite; k++)
                values[i].v[k] = -values[i].v[k];
        }
        add_track(writer, track, &(Curve){target, bone->count, bone->times, values}, tolerances[target]);
    }
    arena_resize(writer->motion.arena, values, bone->count * sizeof(Quat), 0);
}

static void add_weight(ClipWriter *writer, const Scene *scene, const WeightMotion *weight, double tolerance) {
    const Node *node = &scene->nodes.items[writer->motion.rig->bones.items[weight->bone].plain.node];
    const Mesh *mesh = &scene->meshes.items[node->mesh];
    if (weight->channel >= mesh->channel_count)
        return;
    pcf_track track = track_of_bone(writer, weight->bone);
    Quat *values = ARENA_ARRAY(writer->motion.arena, Quat, weight->count);
    track.shape = cook_string(&writer->file, mesh->channels[weight->channel].name);
    for (size_t i = 0; i < weight->count; i++)
        values[i].v[0] = weight->weights[i];
    add_track(writer, track, &(Curve){TRACK_WEIGHTS, weight->count, weight->times, values}, tolerance);
}

// With a shear, a change of axes mixes the parts of a pose, so all of them are driven.
static void convert_bone(const Space *space, BoneMotion *bone) {
    for (Trs *pose = bone->poses; pose < bone->poses + bone->count; pose++) {
        if (bone->driven && trs_is_sheared(pose))
            bone->driven = (1U << TRACK_WEIGHTS) - 1;
        *pose = space ? space_pose(space, pose) : *pose;
    }
}

static void add_tracks(ClipWriter *writer, const Scene *scene, double error) {
    Motion *motion = &writer->motion;
    uint32_t count = (uint32_t)motion->rig->bones.count;
    const Space *space = cook_space(writer->file.request);
    double metre = space ? space->units_per_metre : 1;
    for (uint32_t i = 0; i < count + (motion->root.count > 0); i++)
        convert_bone(space, i < count ? &motion->bones[i] : &motion->root);
    Tolerances *tolerances = motion_tolerances(motion, error * metre, REACH * metre);
    for (uint32_t i = 0; i < count; i++)
        if (motion->bones[i].driven)
            add_bone(writer, track_of_bone(writer, i), &motion->bones[i], tolerances[i]);
    for (size_t i = 0; i < motion->weights.count; i++)
        add_weight(writer, scene, &motion->weights.items[i], error / REACH);
    if (motion->root.count)
        add_bone(writer, (pcf_track){0}, &motion->root, tolerances[count]);
}

static Cooked write_file(ClipWriter *writer, const RigClip *clip) {
    CookWriter *file = &writer->file;
    if (writer->is_too_large)
        diag_report(file->request->diags, DIAG_OUT_OF_RANGE, place_of_file(file->request->file),
                    "%.*s has numbers that are too large for floats", STR_ARG(file->request->name));
    if (!cook_spend(file, writer->numbers.count * sizeof(float) + writer->tracks.count * sizeof(pcf_track)))
        return (Cooked){0};
    pcf_clip body = {(float)writer->motion.duration,
                     .flags = (clip->plain.flags & CLIP_LOOPS ? PCF_CLIP_LOOPS : 0U) |
                              (writer->motion.root.count ? PCF_CLIP_HAS_ROOT_MOTION : 0U)};
    body.tracks = COOK_APPEND(file, pcf_track, writer->tracks.items, writer->tracks.count);
    body.aliases = COOK_APPEND(file, uint64_t, writer->aliases.items, writer->aliases.count);
    body.numbers = COOK_APPEND(file, float, writer->numbers.items, writer->numbers.count);
    return cook_finish(file, PCF_CLIP, &body, sizeof body);
}

Cooked cook_clip(const CookRequest *request, Portions *portions, const RigClip *clip) {
    Arena scratch = {0};
    const Scene *scene = portions->scene;
    Rig rig = portions_take(portions, &scratch, clip);
    ClipWriter writer = {.file = cook_begin(request, sizeof(pcf_clip))};
    Cooked cooked = {0};
    if (motion_sample(&scratch, scene, &rig, clip, &writer.motion)) {
        if (clip->plain.flags & CLIP_MOVES_ROOT && !motion_extract_root(&writer.motion, clip))
            diag_report(request->diags, DIAG_NO_ROOT_MOTION, place_of_file(request->file),
                        "no bone travels in %.*s, so it has no root motion", STR_ARG(request->name));
        if (clip->plain.flags & CLIP_MATCHES_ENDS)
            motion_match_ends(&writer.motion);
        add_tracks(&writer, scene, clip->plain.error);
        cooked = write_file(&writer, clip);
    } else {
        diag_report(request->diags, DIAG_LIMIT, place_of_file(request->file),
                    "%.*s is past the limit of 20,000,000 poses of bones; cut it into shorter clips",
                    STR_ARG(request->name));
    }
    arena_free(&scratch);
    return cooked;
}
