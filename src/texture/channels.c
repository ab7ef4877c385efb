#include "texture/channels.h"

#include "texture/decode.h"
#include "texture/resample.h"

typedef struct Gathering {
    const TextureRecipe *recipe;
    Image sources[RECIPE_MAX_SOURCES];
    Image *image;
} Gathering;

static bool picks_from(const ChannelPick *pick, size_t source) {
    return pick->kind != PICK_CONSTANT && pick->source == source;
}

static bool is_picked(const TextureRecipe *recipe, size_t source) {
    for (size_t i = 0; i < 4; i++)
        if (picks_from(&recipe->channels[i], source))
            return true;
    return false;
}

static bool takes_whole(const TextureRecipe *recipe, size_t source) {
    for (size_t i = 0; i < 4; i++) {
        const ChannelPick *pick = &recipe->channels[i];
        if (!picks_from(pick, source) || pick->is_inverted || (pick->kind != PICK_SAME && pick->kind != PICK_RED + i))
            return false;
    }
    return true;
}

// Luminance is written so that grey gives its own value exactly.
static float picked(const ChannelPick *pick, const float *pixel, size_t channel) {
    if (pick->kind == PICK_LUMINANCE)
        return pixel[1] + 0.2126F * (pixel[0] - pixel[1]) + 0.0722F * (pixel[2] - pixel[1]);
    return pixel[pick->kind == PICK_SAME ? channel : pick->kind - PICK_RED];
}

static void gather_row(void *user, size_t y, float *scratch) {
    const Gathering *gathering = user;
    size_t count = (size_t)4 * gathering->image->width;
    float *row = scratch + count;
    uint32_t held = NO_INDEX;
    for (size_t channel = 0; channel < 4; channel++) {
        const ChannelPick *pick = &gathering->recipe->channels[channel];
        if (pick->kind != PICK_CONSTANT && pick->source != held) {
            held = pick->source;
            image_read_row(&gathering->sources[held], y, scratch);
        }
        for (size_t i = 0; i < count; i += 4) {
            float value = pick->kind == PICK_CONSTANT ? pick->constant : picked(pick, scratch + i, channel);
            row[i + channel] = pick->is_inverted ? clamp_to_unit(1 - value) : value;
        }
    }
    image_write_row(gathering->image, y, row);
}

static void stretch(const Bench *bench, const TextureRecipe *recipe, Image *source, const Image *like) {
    Image stretched = image_create(bench->arena, like->width, like->height, IMAGE_FLOAT);
    resample(bench->crew, &(Resampling){source, .wrap = {recipe->wrap[0], recipe->wrap[1]}}, &stretched);
    image_free(bench->arena, source);
    *source = stretched;
}

// Floats would mean linear light, so only a source of the colour itself may make them so.
static ImageDepth depth_needed(const TextureRecipe *recipe, size_t source, ImageDepth depth) {
    bool gives_colour = picks_from(&recipe->channels[0], source) || picks_from(&recipe->channels[1], source) ||
                        picks_from(&recipe->channels[2], source);
    return gives_colour ? depth : IMAGE_8;
}

static void settle_opacity(TextureRecipe *recipe, size_t source, const Image *image) {
    for (ChannelPick *pick = recipe->channels; pick < recipe->channels + 4; pick++)
        if (pick->kind == PICK_OPACITY && pick->source == source)
            pick->kind = image_channel_is(image, 3, true) ? PICK_LUMINANCE : PICK_ALPHA;
}

bool channels_gather(const Bench *bench, const TextureRecipe *asked, Image *image) {
    TextureRecipe *recipe = arena_copy(bench->arena, asked, 1, sizeof *asked);
    Gathering gathering = {recipe, .image = image};
    Image shape = {1, .height = 1};
    for (size_t i = 0; i < RECIPE_MAX_SOURCES; i++) {
        Image *source = &gathering.sources[i];
        if (!is_picked(recipe, i))
            continue;
        if (!image_decode(bench, &recipe->sources[i], source))
            return false;
        settle_opacity(recipe, i, source);
        if (takes_whole(recipe, i)) {
            *image = *source;
            return true;
        }
        ImageDepth depth = depth_needed(recipe, i, source->depth);
        shape = (Image){MAX(shape.width, source->width), MAX(shape.height, source->height),
                        .depth = MAX(shape.depth, depth)};
    }
    if (!image_fits(bench, &(ImageSource){bench->file, .name = bench->name}, &shape))
        return false;
    *image = image_create(bench->arena, shape.width, shape.height, shape.depth);
    for (Image *source = gathering.sources; source < gathering.sources + RECIPE_MAX_SOURCES; source++)
        if (source->pixels && (source->width != image->width || source->height != image->height))
            stretch(bench, recipe, source, image);
    image_share_rows(bench->crew, image, gather_row, &gathering);
    for (size_t i = 0; i < RECIPE_MAX_SOURCES; i++)
        image_free(bench->arena, &gathering.sources[i]);
    return true;
}
