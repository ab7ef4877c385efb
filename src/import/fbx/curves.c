#include "import/fbx/curves.h"

#include "import/fbx/arrays.h"

#include <math.h>

enum {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_CONSTANT_NEXT = 0x100,
    KEY_TCB = 0x200,
    KEY_WEIGHTED_START = 0x1000000,
    KEY_WEIGHTED_END = 0x2000000
};

static const float THIRD = 1.0F / 3;

static FbxKey plain_key(double ticks, double value) {
    return (FbxKey){ticks / FBX_TICKS_PER_SECOND, (float)value, SEGMENT_LINEAR, {NAN, NAN}, {THIRD, THIRD}};
}

// Four floats: two slopes, and then two weights in 9999ths packed into the third.
static void apply_attributes(FbxKey *key, uint32_t flags, const uint32_t *data) {
    if (flags & KEY_CONSTANT)
        key->segment = flags & KEY_CONSTANT_NEXT ? SEGMENT_CONSTANT_NEXT : SEGMENT_CONSTANT;
    if (!(flags & KEY_CUBIC))
        return;
    key->segment = SEGMENT_CUBIC;
    if (flags & KEY_TCB)
        return;
    memcpy(key->slopes, data, sizeof key->slopes);
    if (flags & KEY_WEIGHTED_START)
        key->weights[0] = (float)(data[2] & 0xffff) / 9999;
    if (flags & KEY_WEIGHTED_END)
        key->weights[1] = (float)(data[2] >> 16) / 9999;
}

static FbxExtrapolation read_extrapolation(const FbxFile *file, FbxRecord curve, const char *name) {
    FbxRecord record = fbx_child(file, curve, name);
    return (FbxExtrapolation){(char)fbx_child_value(file, record, "Type").integer,
                              fbx_child_value(file, record, "Repetition").real};
}

static FbxCurve checked_curve(const FbxFile *file, FbxRecord record, const FbxKey *keys, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!isfinite(keys[i].time) || !isfinite(keys[i].value) || (i > 0 && keys[i].time < keys[i - 1].time)) {
            import_warn(file->import, fbx_place(file, record),
                        "an animation curve has keys that are out of order or not finite, and is left out");
            return (FbxCurve){0};
        }
    }
    return (FbxCurve){keys, count, read_extrapolation(file, record, "Pre-Extrapolation"),
                      read_extrapolation(file, record, "Post-Extrapolation")};
}

FbxCurve fbx_read_curve(const FbxFile *file, Arena *arena, FbxRecord record) {
    uint32_t count, value_count, flag_count, data_count, run_count;
    const double *times = fbx_doubles(file, arena, fbx_child(file, record, "KeyTime"), &count);
    const float *values = fbx_floats(file, arena, fbx_child(file, record, "KeyValueFloat"), &value_count);
    const uint32_t *flags = fbx_indices(file, arena, fbx_child(file, record, "KeyAttrFlags"), &flag_count);
    const uint32_t *data = fbx_float_bits(file, arena, fbx_child(file, record, "KeyAttrDataFloat"), &data_count);
    const uint32_t *runs = fbx_indices(file, arena, fbx_child(file, record, "KeyAttrRefCount"), &run_count);
    if (value_count != count)
        fbx_fail(file, record, "an animation curve has %u times and %u values", count, value_count);
    FbxKey *keys = ARENA_RAW(arena, FbxKey, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = plain_key(times[i], values[i]);
    // Keys in a row share their attributes.
    uint32_t next = 0;
    for (size_t run = 0; run < MIN(MIN(run_count, flag_count), data_count / 4); run++)
        for (uint32_t i = 0; i < runs[run] && next < count; i++)
            apply_attributes(&keys[next++], flags[run], data + run * 4);
    return checked_curve(file, record, keys, count);
}

// Takes the next value only if it is a letter.
static char take_letter(const FbxFile *file, FbxRecord *values) {
    FbxRecord ahead = *values;
    FbxValue value = fbx_take_value(file, &ahead);
    if (value.kind != FBX_LETTER)
        return 0;
    *values = ahead;
    return (char)value.integer;
}

// U, then a letter for the slopes and as many numbers as it needs, then the same for the weights.
static void read_take_tangents(const FbxFile *file, FbxRecord *values, FbxKey *key) {
    char slopes = take_letter(file, values);
    int numbers = slopes == 't' ? 3 : slopes == 's' || slopes == 'b' || slopes == 'p' || slopes == 'q' ? 2 : 0;
    key->segment = SEGMENT_CUBIC;
    for (int i = 0; i < numbers; i++) {
        double number = fbx_take_value(file, values).real;
        if (slopes == 's' || slopes == 'b')
            key->slopes[i] = (float)number;
    }
    char weights = take_letter(file, values);
    if (weights == 'a' || weights == 'l')
        key->weights[0] = (float)fbx_take_value(file, values).real;
    if (weights == 'a' || weights == 'r')
        key->weights[1] = (float)fbx_take_value(file, values).real;
    take_letter(file, values);
}

FbxCurve fbx_read_take_curve(const FbxFile *file, Arena *arena, FbxRecord channel) {
    FbxRecord values = fbx_child(file, channel, "Key");
    VEC(FbxKey) keys = {0};
    for (FbxValue time = fbx_take_value(file, &values); time.kind != FBX_NONE; time = fbx_take_value(file, &values)) {
        FbxKey key = plain_key(time.real, fbx_take_value(file, &values).real);
        char mode = take_letter(file, &values);
        if (mode == 'C')
            key.segment = take_letter(file, &values) == 'n' ? SEGMENT_CONSTANT_NEXT : SEGMENT_CONSTANT;
        else if (mode == 'U')
            read_take_tangents(file, &values, &key);
        else if (mode != 'L')
            key.time = NAN;
        VEC_PUSH(arena, &keys, key);
    }
    return checked_curve(file, channel, keys.items, (uint32_t)keys.count);
}

static double slope_at(FbxCurve curve, uint32_t index, float stored) {
    if (isfinite(stored))
        return stored;
    if (index == 0 || index + 1 == curve.count)
        return 0;
    const FbxKey *before = &curve.keys[index - 1];
    const FbxKey *after = &curve.keys[index + 1];
    return after->time > before->time ? (after->value - before->value) / (after->time - before->time) : 0;
}

static double bezier(double a, double b, double c, double d, double t) {
    double u = 1 - t;
    return u * u * u * a + 3 * u * u * t * b + 3 * u * t * t * c + t * t * t * d;
}

static double evaluate_cubic(FbxCurve curve, uint32_t index, double along) {
    const FbxKey *key = &curve.keys[index];
    double length = key[1].time - key->time;
    double out = clamp_to_float(key->weights[0], 0, 1);
    double in = clamp_to_float(key->weights[1], 0, 1);
    double t = along;
    // Weighted handles bend time as well, so the parameter is found by halving.
    if (key->weights[0] != THIRD || key->weights[1] != THIRD) {
        t = 0.5;
        for (int step = 2; step < 26; step++)
            t += ldexp(bezier(0, out, 1 - in, 1, t) < along ? 1 : -1, -step);
    }
    return bezier(key->value, key->value + slope_at(curve, index, key->slopes[0]) * out * length,
                  key[1].value - slope_at(curve, index + 1, key->slopes[1]) * in * length, key[1].value, t);
}

static double evaluate_within(FbxCurve curve, double time) {
    uint32_t low = 0;
    for (uint32_t high = curve.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(curve.keys[middle].time <= time ? &low : &high) = middle;
    }
    const FbxKey *key = &curve.keys[low];
    if (time <= key->time || low + 1 == curve.count)
        return key->value;
    double along = (time - key->time) / (key[1].time - key->time);
    switch (key->segment) {
    case SEGMENT_CONSTANT: return key->value;
    case SEGMENT_CONSTANT_NEXT: return key[1].value;
    case SEGMENT_LINEAR: return key->value + (key[1].value - key->value) * along;
    default: return evaluate_cubic(curve, low, along);
    }
}

bool fbx_extrapolates(FbxExtrapolation end) {
    return end.mode == 'K' || ((end.mode == 'R' || end.mode == 'M' || end.mode == 'A') && end.repeats != 0);
}

static double slope_at_end(FbxCurve curve, bool is_last) {
    const FbxKey *key = &curve.keys[is_last ? curve.count - 2 : 0];
    if (key->segment == SEGMENT_CUBIC)
        return isfinite(key->slopes[is_last]) ? key->slopes[is_last] : 0;
    return key->segment == SEGMENT_LINEAR && key[1].time > key->time
               ? (key[1].value - key->value) / (key[1].time - key->time)
               : 0;
}

double fbx_evaluate(FbxCurve curve, double time) {
    const FbxKey *first = curve.keys;
    const FbxKey *last = &curve.keys[curve.count - 1];
    double length = last->time - first->time;
    bool is_after = time > last->time;
    FbxExtrapolation end = is_after ? curve.after : curve.before;
    if ((time >= first->time && !is_after) || length <= 0 || !fbx_extrapolates(end))
        return evaluate_within(curve, time);
    if (end.mode == 'K')
        return evaluate_within(curve, time) + slope_at_end(curve, is_after) * (time - (is_after ? last : first)->time);
    double rounds = (time - first->time) / length;
    double round = floor(rounds);
    if (end.repeats > 0)
        round = MIN(MAX(round, -end.repeats), end.repeats);
    double along = MIN(MAX(rounds - round, 0), 1);
    if (end.mode == 'M' && fmod(round, 2) != 0)
        along = 1 - along;
    return evaluate_within(curve, first->time + along * length) +
           (end.mode == 'A' ? round * (last->value - first->value) : 0);
}

bool fbx_curve_varies(FbxCurve curve) {
    for (uint32_t i = 1; i < curve.count; i++) {
        const FbxKey *key = &curve.keys[i - 1];
        bool sloped = key->segment == SEGMENT_CUBIC && (fabsf(key->slopes[0]) > 0 || fabsf(key->slopes[1]) > 0);
        if (key->value != key[1].value || sloped)
            return true;
    }
    return false;
}
