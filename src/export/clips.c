// Clips as animations. Each moves every Animator that has it.
//
// A track is written as it is. What glTF holds in another shape is sampled: a mesh's weights, which go together, and a
// sheared bone, which is two nodes.
#include "export/exporter.h"

#include <math.h>

enum { SAMPLES_PER_SECOND = 60, MOST_SAMPLES = 1 << 16 };

static const char *const PATHS[] = {"translation", "rotation", "scale", NULL, "weights"};

typedef struct Animation {
    Exporter *exporter;
    Arena *scratch;
    const pc_clip *clip;
    Buffer texts[2];
    JsonWriter samplers;
    JsonWriter channels;
    uint32_t sampler_count;
    IdMap track_samplers;
    IdMap driven; // Nodes with their paths.
} Animation;

static uint32_t add_sampler(Animation *animation, const pc_track *track, const char *interpolation) {
    Glb *glb = animation->exporter->glb;
    bool is_flat = track->kind == PC_TRACK_WEIGHT;
    GlbArray times = {track->times, track->key_count, 1, GLB_FLOAT, .has_bounds = true};
    GlbArray values = {track->values, track->key_count * (is_flat ? track->width : 1), is_flat ? 1 : track->width,
                       .component = GLB_FLOAT};
    json_begin_object(&animation->samplers);
    json_write_uint(json_member(&animation->samplers, "input"), glb_add_accessor(glb, times));
    json_write_uint(json_member(&animation->samplers, "output"), glb_add_accessor(glb, values));
    json_write_text(json_member(&animation->samplers, "interpolation"), interpolation);
    json_end_object(&animation->samplers);
    return animation->sampler_count++;
}

static void add_channel(Animation *animation, uint32_t node, pc_track_kind kind, uint32_t sampler) {
    JsonWriter *writer = &animation->channels;
    uint32_t count = (uint32_t)animation->driven.count;
    if (id_map_add(animation->scratch, &animation->driven, (uint64_t)node << 8 | (kind + 1), count) != count)
        return;
    json_begin_object(writer);
    json_write_uint(json_member(writer, "sampler"), sampler);
    json_begin_object(json_member(writer, "target"));
    json_write_uint(json_member(writer, "node"), node);
    json_write_text(json_member(writer, "path"), PATHS[kind]);
    json_end_object(writer);
    json_end_object(writer);
}

static void store(float *values, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)numbers[i];
}

static void add_track(Animation *animation, uint32_t node, const pc_track *track) {
    const Space *back = &animation->exporter->back;
    uint32_t sampler =
        id_map_add(animation->scratch, &animation->track_samplers, (uintptr_t)track, animation->sampler_count);
    if (sampler == animation->sampler_count) {
        pc_track converted = *track;
        float *values = ARENA_RAW(animation->scratch, float, (size_t)track->key_count * track->width);
        for (size_t at = 0; at < (size_t)track->key_count * track->width; at += track->width) {
            const float *own = track->values + at;
            if (track->kind == PC_TRACK_ROTATION)
                store(values + at, space_rotation(back, (Quat){{own[0], own[1], own[2], own[3]}}).v, 4);
            else
                store(values + at,
                      (track->kind == PC_TRACK_SCALE ? space_reorder : space_point)(back, vec3_from_floats(own)).v, 3);
        }
        converted.values = values;
        add_sampler(animation, &converted, "LINEAR");
    }
    add_channel(animation, node, track->kind, sampler);
}

// Without values. It has a key at even steps from the clip's start to its end.
static pc_track even_track(const Animation *animation) {
    double duration = animation->clip->duration;
    uint32_t steps = (uint32_t)clamped(ceil(duration * SAMPLES_PER_SECOND), 0, MOST_SAMPLES);
    float *times = ARENA_ARRAY(animation->scratch, float, steps + 1);
    for (uint32_t i = 1; i <= steps; i++)
        times[i] = (float)(duration * i / steps);
    return (pc_track){.key_count = steps + 1, .times = times};
}

// The tracks of so many bones or weights, as a clip that does not loop. Its targets count from `first`.
static BoundClip excerpt(const Animation *animation, const BoundClip *bound, bool of_weights, uint32_t first,
                         uint32_t count) {
    VEC(pc_track) tracks = {0};
    IndexVec targets = {0};
    for (size_t i = 0; i < bound->clip->track_count; i++) {
        if ((bound->clip->tracks[i].kind == PC_TRACK_WEIGHT) == of_weights && bound->targets[i] - first < count) {
            VEC_PUSH(animation->scratch, &tracks, bound->clip->tracks[i]);
            VEC_PUSH(animation->scratch, &targets, bound->targets[i] - first);
        }
    }
    pc_clip clip = {bound->clip->duration, false, (uint32_t)tracks.count, .tracks = tracks.items};
    return (BoundClip){bound->name, arena_copy(animation->scratch, &clip, 1, sizeof clip), targets.items};
}

// The two turns may jump from one sample to the next, so nothing is blended.
static void add_sheared_bone(Animation *animation, const ExportedRig *rig, const BoundClip *bound, uint32_t bone) {
    static const pc_track_kind kinds[] = {PC_TRACK_POSITION, PC_TRACK_ROTATION, PC_TRACK_SCALE, PC_TRACK_ROTATION};
    BoundClip own = excerpt(animation, bound, false, bone, 1);
    pc_track track = even_track(animation);
    float *values[COUNT_OF(kinds)];
    for (size_t part = 0; part < COUNT_OF(kinds); part++)
        values[part] = ARENA_RAW(animation->scratch, float, (size_t)4 * track.key_count);
    for (size_t i = 0; i < track.key_count; i++) {
        pc_pose pose = rig->skeleton->rest[bone];
        Quat inner;
        pc_sample_clip(own.clip, own.targets, track.times[i], &pose, NULL);
        Trs outer = split_transform(animation->exporter, pose_as_trs(&pose), &inner);
        store(values[0] + 3 * i, outer.position.v, 3);
        store(values[1] + 4 * i, quat_normalize(outer.rotation).v, 4);
        store(values[2] + 3 * i, outer.scale.v, 3);
        store(values[3] + 4 * i, quat_normalize(inner).v, 4);
    }
    for (size_t part = 0; part < COUNT_OF(kinds); part++) {
        track.kind = kinds[part];
        track.width = track.kind == PC_TRACK_ROTATION ? 4 : 3;
        track.values = values[part];
        add_channel(animation, part < 3 ? rig->nodes[bone] : export_inner_node(animation->exporter, rig->nodes[bone]),
                    track.kind, add_sampler(animation, &track, "STEP"));
    }
}

static void add_morph(Animation *animation, const ExportedRig *rig, const BoundClip *bound,
                      const ExportedMorph *morph) {
    const pc_bone_info *bone = morph->bone;
    BoundClip own = excerpt(animation, bound, true, bone->first_weight, bone->weight_count);
    if (own.clip->track_count == 0)
        return;
    pc_track track = even_track(animation);
    float *weights = arena_copy(animation->scratch, rig->skeleton->rest_weights + bone->first_weight,
                                bone->weight_count, sizeof(float));
    float *values = ARENA_RAW(animation->scratch, float, (size_t)track.key_count * morph->mesh->blend_shape_count);
    track.kind = PC_TRACK_WEIGHT;
    track.width = morph->mesh->blend_shape_count;
    track.values = values;
    for (size_t i = 0; i < track.key_count; i++) {
        pc_sample_clip(own.clip, own.targets, track.times[i], NULL, weights);
        for (uint32_t k = 0; k < track.width; k++) {
            const pc_blend_shape *shape = &morph->mesh->blend_shapes[k];
            *values++ = blend_shape_weight(
                morph->mesh, k, shape->channel < bone->weight_count ? weights[shape->channel] : shape->rest_weight);
        }
    }
    add_channel(animation, export_inner_node(animation->exporter, morph->node), track.kind,
                add_sampler(animation, &track, "LINEAR"));
}

static void add_rig(Animation *animation, const ExportedRig *rig, const BoundClip *bound) {
    const ExportedNode *nodes = animation->exporter->nodes.items;
    for (size_t i = 0; i < bound->clip->track_count; i++) {
        uint32_t bone = bound->targets[i];
        if (bone == PC_NO_BONE || bound->clip->tracks[i].kind == PC_TRACK_WEIGHT)
            continue;
        if (!nodes[rig->nodes[bone]].is_split)
            add_track(animation, rig->nodes[bone], &bound->clip->tracks[i]);
        else if (i == 0 || bound->targets[i - 1] != bone)
            add_sheared_bone(animation, rig, bound, bone);
    }
    for (size_t i = 0; i < rig->morphs.count; i++)
        add_morph(animation, rig, bound, &rig->morphs.items[i]);
    // Root motion goes on the Animator's inner node, unless a shear has taken that.
    for (size_t i = 0; i < 2 && bound->clip->root_motion && vec3_length(nodes[rig->row].local.shear) == 0; i++)
        add_track(animation, export_inner_node(animation->exporter, rig->row), &bound->clip->root_motion[i]);
}

typedef struct Use {
    Str name;
    uint32_t rig;
    const BoundClip *bound;
} Use;

static int compare_uses(const void *a, const void *b) {
    int order = str_compare_items(a, b);
    return order ? order : COMPARE(((const Use *)a)->rig, ((const Use *)b)->rig);
}

static void write_animation(Exporter *exporter, const Use *uses, size_t count) {
    Arena scratch = {0};
    Animation animation = {exporter, &scratch, uses->bound->clip, .texts = {{.arena = &scratch}, {.arena = &scratch}}};
    animation.samplers.out = &animation.texts[0];
    animation.channels.out = &animation.texts[1];
    json_begin_array(&animation.samplers);
    json_begin_array(&animation.channels);
    for (size_t i = 0; i < count; i++)
        add_rig(&animation, &exporter->rigs.items[uses[i].rig], uses[i].bound);
    json_end_array(&animation.samplers);
    json_end_array(&animation.channels);
    if (animation.driven.count) {
        JsonWriter *writer = glb_begin(exporter->glb, GLB_ANIMATIONS);
        json_write_string(json_member(writer, "name"), uses->name);
        json_write_raw(json_member(writer, "samplers"), buffer_text(&animation.texts[0]));
        json_write_raw(json_member(writer, "channels"), buffer_text(&animation.texts[1]));
        glb_end(exporter->glb, GLB_ANIMATIONS);
    }
    arena_free(&scratch);
}

void export_clips(Exporter *exporter) {
    VEC(Use) uses = {0};
    for (uint32_t i = 0; i < exporter->rigs.count; i++) {
        const ExportedRig *rig = &exporter->rigs.items[i];
        for (size_t k = 0; k < rig->clips.count; k++)
            VEC_PUSH(exporter->arena, &uses, (Use){rig->clips.items[k].name, i, &rig->clips.items[k]});
    }
    VEC_SORT(&uses, compare_uses);
    for (size_t first = 0, end = 0; first < uses.count; first = end) {
        while (end < uses.count && str_equal(uses.items[end].name, uses.items[first].name))
            end++;
        write_animation(exporter, &uses.items[first], end - first);
    }
}
