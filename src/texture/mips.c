#include "texture/mips.h"

#include <math.h>

enum { ALPHA_STEPS = 4096 };

static double coverage_of(Arena *arena, const Image *image, float cutoff) {
    float *row = ARENA_RAW(arena, float, (size_t)4 * image->width);
    size_t covered = 0;
    for (size_t y = 0; y < image->height; y++) {
        image_read_row(image, y, row);
        for (size_t x = 0; x < image->width; x++)
            covered += row[4 * x + 3] >= cutoff;
    }
    return (double)covered / ((double)image->width * image->height);
}

Mips mips_begin(const Bench *bench, const TextureRecipe *recipe, const TexturePlan *plan, Image image) {
    bool is_colour = recipe->usage == PC_TEXTURE_COLOR;
    Light *light = light_create(bench->arena, recipe->usage, image.depth);
    light->is_weighted = is_colour && plan->has_alpha;
    light->flips_green = recipe->options.flips_green;
    light->lacks_z = recipe->usage == PC_TEXTURE_NORMAL && image_channel_is(&image, 2, false);
    float cutoff = plan->has_alpha ? clamp_to_unit(recipe->alpha_cutoff) : 0;
    return (Mips){bench,
                  plan,
                  light,
                  {recipe->wrap[0], recipe->wrap[1]},
                  is_colour && !plan->has_alpha && image.depth != IMAGE_FLOAT,
                  cutoff,
                  cutoff > 0 ? coverage_of(bench->arena, &image, cutoff) : 0,
                  .source = image};
}

static uint32_t alpha_step(float alpha) {
    return (uint32_t)(clamp_to_unit(alpha) * ALPHA_STEPS);
}

// The step at and above which the right share of the pixels lies. Among equals, the nearest to the cutoff.
static uint32_t covering_step(const Mips *mips) {
    size_t counts[ALPHA_STEPS + 1] = {0};
    size_t total = (size_t)mips->values.width * mips->values.height;
    for (size_t i = 0; i < total; i++)
        counts[alpha_step(((const float *)mips->values.pixels)[4 * i + 3])]++;
    uint32_t best = ALPHA_STEPS;
    double least_miss = INFINITY;
    size_t covered = 0;
    for (uint32_t step = ALPHA_STEPS; step > 0; step--) {
        covered += counts[step];
        double miss = fabs((double)covered - mips->coverage * (double)total);
        if (miss < least_miss || (miss == least_miss && step >= alpha_step(mips->cutoff))) {
            least_miss = miss;
            best = step;
        }
    }
    return best;
}

typedef struct Storing {
    const Mips *mips;
    uint32_t covering_step; // Zero to leave alpha as it is.
} Storing;

// Alpha is scaled so that the covering step lands on the cutoff, and rounding may take no pixel across that.
static void keep_coverage(const Storing *storing, float *row, const float *values) {
    float cutoff = storing->mips->cutoff;
    float scale = cutoff * ALPHA_STEPS / (float)storing->covering_step;
    float least = (float)alpha_least_covered(cutoff) / UINT8_MAX;
    for (size_t i = 3; i < (size_t)4 * storing->mips->level.width; i += 4) {
        bool is_opaque = values[i] > 1 - 1.0F / ALPHA_STEPS;
        float alpha = is_opaque ? 1 : clamp_to_unit(values[i] * scale);
        bool is_covered = is_opaque || alpha_step(values[i]) >= storing->covering_step;
        row[i] = is_covered ? MAX(alpha, least) : MIN(alpha, least - 1.0F / UINT8_MAX);
    }
}

static void store_row(void *user, size_t y, float *scratch) {
    const Storing *storing = user;
    const Mips *mips = storing->mips;
    if (mips->values.pixels)
        image_read_row(&mips->values, y, scratch);
    else
        light_read_row(mips->light, &mips->source, y, scratch);
    light_write_row(mips->light, &mips->level, y, scratch);
    if (storing->covering_step) {
        keep_coverage(storing, scratch, image_row(&mips->values, y));
        image_write_row(&mips->level, y, scratch);
    }
}

static void filter_down(Mips *mips, uint32_t width, uint32_t height) {
    bool is_first = !mips->values.pixels;
    Image *from = is_first ? &mips->source : &mips->values;
    Image values = image_create(mips->bench->arena, width, height, IMAGE_FLOAT);
    Resampling resampling = {from, is_first ? mips->light : NULL, {mips->wrap[0], mips->wrap[1]}, mips->is_sharp};
    resample(mips->bench->crew, &resampling, &values);
    image_free(mips->bench->arena, from);
    mips->values = values;
}

const Image *mips_next(Mips *mips) {
    const TexturePlan *plan = mips->plan;
    pc_texture_level size = pcf_texture_level(plan->format, plan->width, plan->height, mips->made);
    ImageDepth depth = TEXTURE_FORMATS[plan->format].depth;
    bool is_source = mips->made++ == 0 && size.width == mips->source.width && size.height == mips->source.height;
    if (is_source && depth == mips->source.depth && mips->light->usage != PC_TEXTURE_NORMAL)
        return &mips->source;
    image_free(mips->bench->arena, &mips->level);
    if (!is_source)
        filter_down(mips, size.width, size.height);
    mips->level = image_create(mips->bench->arena, size.width, size.height, depth);
    Storing storing = {mips, mips->cutoff > 0 && !is_source ? covering_step(mips) : 0};
    image_share_rows(mips->bench->crew, &mips->level, store_row, &storing);
    return &mips->level;
}
