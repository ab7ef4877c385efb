#include "import/fbx/bake.h"

#include "base/steady.h"

#include <math.h>

// A track that spans more is sampled more thinly.
enum { MOST_FRAMES = 1 << 18 };

// Tracks are linear, so a stepped key becomes a ramp that is too short to see.
#define JUMP_SECONDS 0.0005

typedef struct Drivers {
    const FbxDriver *first;
    size_t count;
} Drivers;

typedef struct Motion {
    Drivers translation;
    Drivers rotation;
    Drivers scaling;
    bool scale_varies; // Its own, or one that it carries.
} Motion;

typedef struct Baker {
    Fbx *fbx;
    const FbxTake *take;
    Motion *motions; // By node.
    Clip clip;
} Baker;

typedef VEC(double) Times;

static int compare_targets(const FbxDriver *a, const FbxDriver *b) {
    return a->object != b->object ? COMPARE(a->object, b->object) : str_compare(a->property, b->property);
}

static int compare_drivers(const void *a, const void *b) {
    int order = compare_targets(a, b);
    return order ? order : COMPARE(((const FbxDriver *)a)->order, ((const FbxDriver *)b)->order);
}

static Drivers drivers_of(const Baker *baker, const FbxObject *object, Str property) {
    const FbxTake *take = baker->take;
    FbxDriver wanted = {.object = (uint32_t)(object - baker->fbx->graph.objects.items), .property = property};
    size_t low = 0;
    for (size_t high = take->drivers.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_targets(&take->drivers.items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    Drivers drivers = {take->drivers.items + low, 0};
    while (low + drivers.count < take->drivers.count && compare_targets(&drivers.first[drivers.count], &wanted) == 0)
        drivers.count++;
    return drivers;
}

static Vec3 sample(const FbxDriver *driver, double time, Vec3 otherwise) {
    for (int axis = 0; axis < 3; axis++) {
        if (driver->curves[axis].count)
            otherwise.v[axis] = fbx_evaluate(driver->curves[axis], time);
        else if (isfinite(driver->constants[axis]))
            otherwise.v[axis] = driver->constants[axis];
    }
    return otherwise;
}

static double weight_at(const FbxDriver *driver, double time) {
    return driver->weight_curve.count ? clamp_to_float(fbx_evaluate(driver->weight_curve, time) / 100, 0, 1)
                                      : driver->weight;
}

static Vec3 blend_layer(const FbxDriver *driver, double time, Vec3 value, bool multiplies) {
    double neutral = multiplies ? 1 : 0;
    double weight = weight_at(driver, time);
    Vec3 layer = sample(driver, time, driver->additive ? VEC3(neutral, neutral, neutral) : value);
    for (int axis = 0; axis < 3; axis++) {
        double *blended = &value.v[axis];
        if (multiplies && weight > 0)
            *blended = (driver->additive ? *blended : steady_pow(fabs(*blended), 1 - weight)) *
                       copysign(steady_pow(fabs(layer.v[axis]), weight), layer.v[axis]);
        else
            *blended += (layer.v[axis] - (driver->additive ? 0 : *blended)) * weight;
    }
    return value;
}

static Vec3 blend_vectors(Drivers drivers, double time, Vec3 value, bool is_scale) {
    for (const FbxDriver *driver = drivers.first; driver < drivers.first + drivers.count; driver++)
        value = blend_layer(driver, time, value, is_scale && !driver->adds_scales);
    return value;
}

static Quat blend_rotations(Drivers drivers, double time, const FbxNode *node) {
    Quat rotation = node->pose.rotation;
    Vec3 angles = node->euler;
    for (const FbxDriver *driver = drivers.first; driver < drivers.first + drivers.count; driver++) {
        if (driver->blends_angles) {
            angles = blend_layer(driver, time, angles, false);
            rotation = quat_from_euler(angles, node->rotation_order);
            continue;
        }
        Quat layer =
            quat_from_euler(sample(driver, time, driver->additive ? VEC3(0, 0, 0) : angles), node->rotation_order);
        rotation =
            quat_partway(rotation, driver->additive ? quat_multiply(rotation, layer) : layer, weight_at(driver, time));
        angles = quat_to_euler(rotation, node->rotation_order);
    }
    return rotation;
}

static bool looks_up(const Baker *baker, uint32_t node) {
    return baker->fbx->nodes.items[node].inherit != FBX_INHERIT_RSrs &&
           baker->fbx->scene->nodes.items[node].parent != NO_INDEX;
}

static FbxScales scales_at(const Baker *baker, uint32_t index, double time) {
    const FbxNode *node = &baker->fbx->nodes.items[index];
    Vec3 scaling = blend_vectors(baker->motions[index].scaling, time, node->pose.scaling, true);
    import_spend(baker->fbx->import, 1 + baker->motions[index].scaling.count, 1);
    if (!looks_up(baker, index))
        return fbx_scales(node->inherit, scaling, NULL);
    FbxScales parent = scales_at(baker, baker->fbx->scene->nodes.items[index].parent, time);
    return fbx_scales(node->inherit, scaling, &parent);
}

static Trs local_at(const Baker *baker, uint32_t index, double time) {
    const FbxNode *node = &baker->fbx->nodes.items[index];
    const Motion *motion = &baker->motions[index];
    FbxPose pose = {blend_vectors(motion->translation, time, node->pose.translation, false),
                    blend_rotations(motion->rotation, time, node),
                    blend_vectors(motion->scaling, time, node->pose.scaling, true)};
    if (!looks_up(baker, index))
        return fbx_local_transform(baker->fbx, index, &pose, NULL);
    FbxScales parent = scales_at(baker, baker->fbx->scene->nodes.items[index].parent, time);
    return fbx_local_transform(baker->fbx, index, &pose, &parent);
}

static void add_time(const Baker *baker, Times *times, double time) {
    VEC_PUSH(&baker->fbx->import->scratch, times, MIN(MAX(time, baker->take->start), baker->take->stop));
}

static void add_curve_times(const Baker *baker, FbxCurve curve, Times *times) {
    if (!fbx_curve_varies(curve))
        return;
    for (const FbxKey *key = curve.keys; key < curve.keys + curve.count; key++) {
        bool changes = key + 1 < curve.keys + curve.count && key[1].value != key->value;
        add_time(baker, times, key->time);
        if (changes && key->segment == SEGMENT_CONSTANT)
            add_time(baker, times, key[1].time - JUMP_SECONDS);
        if (changes && key->segment == SEGMENT_CONSTANT_NEXT)
            add_time(baker, times, key->time + JUMP_SECONDS);
    }
    if (fbx_extrapolates(curve.before))
        add_time(baker, times, baker->take->start);
    if (fbx_extrapolates(curve.after))
        add_time(baker, times, baker->take->stop);
}

static void add_key_times(const Baker *baker, Drivers drivers, Times *times) {
    for (size_t d = 0; d < drivers.count; d++) {
        add_curve_times(baker, drivers.first[d].weight_curve, times);
        for (int axis = 0; axis < 3; axis++)
            add_curve_times(baker, drivers.first[d].curves[axis], times);
    }
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

// Adds the frames between the first key and the last, and sorts.
static void complete_times(const Baker *baker, Times *times, size_t driver_count) {
    Import *import = baker->fbx->import;
    double rate = baker->fbx->frame_rate;
    double start = baker->take->start;
    if (times->count == 0)
        VEC_PUSH(&import->scratch, times, start);
    double first = times->items[0];
    double last = first;
    for (size_t i = 0; i < times->count; i++) {
        first = MIN(first, times->items[i]);
        last = MAX(last, times->items[i]);
    }
    rate = MIN(rate, MOST_FRAMES / MAX(last - first, 1));
    uint64_t frames = (uint64_t)((last - first) * rate);
    import_spend(import, frames + times->count, 8 * (driver_count + 4));
    double first_frame = ceil((first - start) * rate);
    for (uint64_t i = 0; i < frames; i++)
        VEC_PUSH(&import->scratch, times, start + (first_frame + (double)i) / rate);
    VEC_SORT(times, compare_times);
    size_t kept = 1;
    for (size_t i = 1; i < times->count; i++)
        if (times->items[i] - times->items[kept - 1] > 1e-4)
            times->items[kept++] = times->items[i];
    times->count = kept;
}

static const float *store_times(const Baker *baker, const Times *times) {
    float *stored = IMPORT_ARRAY(baker->fbx->import, float, times->count);
    for (size_t i = 0; i < times->count; i++)
        stored[i] = (float)(times->items[i] - baker->take->start);
    return stored;
}

// One that never changes keeps one key.
static void add_track(Baker *baker, Track track) {
    size_t width = track.plain.width;
    bool varies = false;
    for (size_t i = width; i < track.plain.key_count * width && !varies; i++)
        varies = fabsf(track.values[i] - track.values[i % width]) > 1e-6F;
    track.plain.key_count = varies ? track.plain.key_count : 1;
    track.values = arena_copy(baker->fbx->import->arena, track.values, track.plain.key_count * width, sizeof(float));
    VEC_PUSH(baker->fbx->import->arena, &baker->clip.tracks, track);
}

static void bake_node(Baker *baker, uint32_t node, bool follows_parent_scale) {
    Arena *scratch = &baker->fbx->import->scratch;
    const Motion *motion = &baker->motions[node];
    Times times = {0};
    add_key_times(baker, motion->translation, &times);
    add_key_times(baker, motion->rotation, &times);
    add_key_times(baker, motion->scaling, &times);
    for (int end = 0; follows_parent_scale && end < 2; end++)
        VEC_PUSH(scratch, &times, end ? baker->take->stop : baker->take->start);
    complete_times(baker, &times, motion->translation.count + motion->rotation.count + motion->scaling.count);
    uint32_t count = (uint32_t)times.count;
    float *positions = ARENA_RAW(scratch, float, (size_t)count * 3);
    float *rotations = ARENA_RAW(scratch, float, (size_t)count * 4);
    float *scales = ARENA_RAW(scratch, float, (size_t)count * 3);
    float *shears = ARENA_RAW(scratch, float, (size_t)count * 3);
    bool is_sheared = false;
    Quat previous = baker->fbx->scene->nodes.items[node].local.rotation;
    for (size_t i = 0; i < count; i++) {
        Trs local = local_at(baker, node, times.items[i]);
        double sign = quat_dot(previous, local.rotation) < 0 ? -1 : 1;
        for (size_t k = 0; k < 4; k++)
            rotations[i * 4 + k] = (float)(previous.v[k] = sign * local.rotation.v[k]);
        for (size_t k = 0; k < 3; k++) {
            positions[i * 3 + k] = (float)local.position.v[k];
            scales[i * 3 + k] = (float)local.scale.v[k];
            shears[i * 3 + k] = (float)local.shear.v[k];
        }
        is_sheared |= trs_is_sheared(&local);
    }
    const float *stored = store_times(baker, &times);
    add_track(baker, (Track){{node, TRACK_POSITION, .width = 3, .key_count = count}, stored, positions});
    add_track(baker, (Track){{node, TRACK_ROTATION, .width = 4, .key_count = count}, stored, rotations});
    add_track(baker, (Track){{node, TRACK_SCALE, .width = 3, .key_count = count}, stored, scales});
    if (is_sheared || trs_is_sheared(&baker->fbx->scene->nodes.items[node].local))
        add_track(baker, (Track){{node, TRACK_SHEAR, .width = 3, .key_count = count}, stored, shears});
    arena_reset(scratch);
}

static bool drivers_vary(Drivers drivers) {
    for (size_t d = 0; d < drivers.count; d++)
        for (int axis = 0; axis < 3; axis++)
            if (fbx_curve_varies(drivers.first[d].curves[axis]))
                return true;
    return false;
}

static void bake_nodes(Baker *baker) {
    for (uint32_t i = 0; i < baker->fbx->nodes.count; i++) {
        const FbxObject *model = baker->fbx->nodes.items[i].model;
        Motion *motion = &baker->motions[i];
        motion->translation = drivers_of(baker, model, STR("Lcl Translation"));
        motion->rotation = drivers_of(baker, model, STR("Lcl Rotation"));
        motion->scaling = drivers_of(baker, model, STR("Lcl Scaling"));
        bool follows = looks_up(baker, i) && baker->motions[baker->fbx->scene->nodes.items[i].parent].scale_varies;
        motion->scale_varies = follows || drivers_vary(motion->scaling);
        if (follows || motion->translation.count || motion->rotation.count || motion->scaling.count)
            bake_node(baker, i, follows);
    }
}

static void bake_channel(Baker *baker, uint32_t node, const FbxChannel *channel) {
    Arena *scratch = &baker->fbx->import->scratch;
    Drivers drivers = drivers_of(baker, channel->object, channel->name);
    import_spend(baker->fbx->import, 1, 8);
    if (drivers.count == 0)
        return;
    Times times = {0};
    add_key_times(baker, drivers, &times);
    complete_times(baker, &times, drivers.count);
    float *weights = ARENA_RAW(scratch, float, times.count);
    for (size_t i = 0; i < times.count; i++)
        weights[i] =
            (float)(blend_vectors(drivers, times.items[i], VEC3(channel->weight * 100.0, 0, 0), false).v[0] / 100);
    Track track = {
        {node, TRACK_WEIGHTS, .first_channel = channel->index, .width = 1, .key_count = (uint32_t)times.count},
        store_times(baker, &times),
        weights};
    add_track(baker, track);
    arena_reset(scratch);
}

// Channels are listed mesh by mesh.
static void bake_weights(Baker *baker) {
    const Fbx *fbx = baker->fbx;
    uint32_t *firsts = ARENA_ARRAY(&fbx->import->step, uint32_t, fbx->scene->meshes.count);
    for (size_t i = fbx->channels.count; i-- > 0;)
        firsts[fbx->channels.items[i].mesh] = (uint32_t)i;
    for (uint32_t node = 0; node < fbx->nodes.count; node++) {
        uint32_t mesh = fbx->scene->nodes.items[node].mesh;
        for (size_t i = mesh == NO_INDEX ? NO_INDEX : firsts[mesh];
             i < fbx->channels.count && fbx->channels.items[i].mesh == mesh; i++)
            bake_channel(baker, node, &fbx->channels.items[i]);
    }
}

static void take_range_from_keys(FbxTake *take) {
    take->start = INFINITY;
    take->stop = -INFINITY;
    for (size_t i = 0; i < take->drivers.count * 3; i++) {
        FbxCurve curve = take->drivers.items[i / 3].curves[i % 3];
        take->start = curve.count ? MIN(take->start, curve.keys[0].time) : take->start;
        take->stop = curve.count ? MAX(take->stop, curve.keys[curve.count - 1].time) : take->stop;
    }
    if (take->start > take->stop)
        take->start = take->stop = 0;
}

void fbx_bake_take(Fbx *fbx, FbxTake *take) {
    if (take->drivers.count > 0) {
        import_spend(fbx->import, fbx->nodes.count, 8);
        VEC_SORT(&take->drivers, compare_drivers);
        if (!(take->stop > take->start) || !isfinite(take->stop - take->start))
            take_range_from_keys(take);
        Baker baker = {fbx, take, ARENA_ARRAY(&fbx->import->step, Motion, fbx->nodes.count),
                       (Clip){take->name, take->stop - take->start, take->start, .frame_rate = fbx->frame_rate}};
        bake_nodes(&baker);
        bake_weights(&baker);
        if (baker.clip.tracks.count > 0)
            VEC_PUSH(fbx->import->arena, &fbx->scene->clips, baker.clip);
    }
    arena_reset(&fbx->import->step);
}
