// Each source row is filtered along its length, and then added to the target rows that it counts for.
#include "texture/resample.h"

#include <math.h>

enum { ROWS_IN_A_BAND = 32 };

// For one axis: each target pixel is a weighted sum of `count` source pixels in a row.
typedef struct Taps {
    size_t count;
    int32_t *firsts;   // Before wrapping, so they may lie outside.
    uint32_t *sources; // `count` for each target pixel, like the next.
    float *weights;
} Taps;

typedef struct Plan {
    const Resampling *resampling;
    const Image *target;
    Taps across;
    Taps down;
} Plan;

static uint32_t wrapped(int32_t index, int32_t size, pc_wrap wrap) {
    if (wrap == PC_WRAP_CLAMP)
        return (uint32_t)(index < 0 ? 0 : MIN(index, size - 1));
    int32_t period = wrap == PC_WRAP_MIRROR ? 2 * size : size;
    index = (index % period + period) % period;
    return (uint32_t)(index < size ? index : period - 1 - index);
}

// Catmull-Rom, or a tent.
static double kernel(double x, bool is_sharp) {
    if (!is_sharp)
        return x < 1 ? 1 - x : 0;
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0;
}

static Taps plan_taps(Arena *arena, uint32_t from, uint32_t to, pc_wrap wrap, bool is_sharp) {
    double step = (double)from / to;
    double stretch = MAX(step, 1);
    double radius = stretch * (is_sharp ? 2 : 1);
    size_t count = (size_t)ceil(2 * radius);
    Taps taps = {count, ARENA_RAW(arena, int32_t, to), ARENA_RAW(arena, uint32_t, to * count),
                 ARENA_RAW(arena, float, to *count)};
    for (size_t i = 0; i < to; i++) {
        double centre = ((double)i + 0.5) * step - 0.5;
        int32_t first = taps.firsts[i] = (int32_t)floor(centre - radius) + 1;
        double sum = 0;
        for (int32_t k = first; k < first + (int32_t)count; k++)
            sum += kernel(fabs(k - centre) / stretch, is_sharp);
        for (size_t k = 0; k < count; k++) {
            int32_t index = first + (int32_t)k;
            taps.sources[i * count + k] = wrapped(index, (int32_t)from, wrap);
            taps.weights[i * count + k] = (float)(kernel(fabs(index - centre) / stretch, is_sharp) / sum);
        }
    }
    return taps;
}

static void filter_row(const Taps *taps, const float *restrict from, float *restrict to, size_t width) {
    const uint32_t *source = taps->sources;
    const float *weight = taps->weights;
    for (size_t x = 0; x < width; x++) {
        float sum[4] = {0};
        for (size_t k = 0; k < taps->count; k++, source++, weight++)
            for (size_t channel = 0; channel < 4; channel++)
                sum[channel] += *weight * from[(size_t)4 * *source + channel];
        memcpy(to + 4 * x, sum, sizeof sum);
    }
}

static void add_row(float *restrict sums, const float *restrict values, float weight, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * values[i];
}

static void resample_band(void *user, size_t band) {
    const Plan *plan = user;
    const Resampling *resampling = plan->resampling;
    const Image *source = resampling->source;
    const Image *target = plan->target;
    const Taps *down = &plan->down;
    size_t top = band * ROWS_IN_A_BAND;
    size_t bottom = MIN(top + ROWS_IN_A_BAND, target->height);
    Arena arena = {0};
    float *read = ARENA_RAW(&arena, float, (size_t)4 * source->width);
    float *filtered = ARENA_RAW(&arena, float, (size_t)4 * target->width);
    memset(image_row(target, top), 0, (bottom - top) * target->width * image_pixel_size(IMAGE_FLOAT));
    for (int32_t row = down->firsts[top]; row < down->firsts[bottom - 1] + (int32_t)down->count; row++) {
        uint32_t source_y = wrapped(row, (int32_t)source->height, resampling->wrap[1]);
        if (resampling->light)
            light_read_row(resampling->light, source, source_y, read);
        else
            image_read_row(source, source_y, read);
        filter_row(&plan->across, read, filtered, target->width);
        for (size_t y = top; y < bottom && down->firsts[y] <= row; y++) {
            size_t tap = (size_t)(row - down->firsts[y]);
            if (tap < down->count)
                add_row(image_row(target, y), filtered, down->weights[y * down->count + tap],
                        (size_t)4 * target->width);
        }
    }
    arena_free(&arena);
}

void resample(Crew *crew, const Resampling *resampling, const Image *target) {
    Arena arena = {0};
    const Image *source = resampling->source;
    Plan plan = {resampling, target,
                 plan_taps(&arena, source->width, target->width, resampling->wrap[0], resampling->is_sharp),
                 plan_taps(&arena, source->height, target->height, resampling->wrap[1], resampling->is_sharp)};
    crew_share(crew, (target->height + ROWS_IN_A_BAND - 1) / ROWS_IN_A_BAND, resample_band, &plan);
    arena_free(&arena);
}
