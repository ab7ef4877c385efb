#include "cook/texture.h"

#include "cook/writer.h"
#include "texture/channels.h"
#include "texture/codec.h"
#include "texture/ktx2.h"
#include "texture/mips.h"

enum { PLACEHOLDER_SIDE = 64, PLACEHOLDER_SQUARE = 8 };

static TextureRecipe with_options(TextureRecipe recipe) {
    if (recipe.options.alpha_cutoff > 0)
        recipe.alpha_cutoff = recipe.options.alpha_cutoff;
    if (recipe.options.sets_wrap)
        recipe.wrap[0] = recipe.wrap[1] = recipe.options.wrap;
    return recipe;
}

static Cooked cook_levels(const CookRequest *request, const Encoder *encoder, Mips *mips) {
    const TexturePlan *plan = encoder->plan;
    CookWriter writer = cook_begin(request, sizeof(pcf_texture));
    size_t offsets[PCF_TEXTURE_MAX_LEVELS];
    size_t start = buffer_align(&writer.out, PCF_FILE_ALIGN);
    size_t size = ktx2_begin(&writer.out, plan, offsets);
    if (!cook_spend(&writer, size))
        return (Cooked){0};
    buffer_fill(&writer.out, 0, start + size - writer.out.size);
    for (size_t i = 0; i < plan->level_count; i++)
        if (!encoder_encode(encoder, mips_next(mips), (uint8_t *)writer.out.data + start + offsets[i]))
            return (Cooked){0};
    pcf_texture body = {plan->usage, plan->has_alpha, {(uint32_t)start, (uint32_t)size}};
    return cook_finish(&writer, PCF_TEXTURE, &body, sizeof body);
}

static Cooked cook_image(const CookRequest *request, const Bench *bench, const TextureRecipe *recipe, Image image) {
    TexturePlan plan;
    Encoder encoder = {bench, &plan, recipe->options.effort, .alpha_cutoff = recipe->alpha_cutoff};
    if (!texture_plan(bench, recipe, &image, &plan) || !encoder_open(&encoder))
        return (Cooked){0};
    Mips mips = mips_begin(bench, recipe, &plan, image);
    Cooked cooked = cook_levels(request, &encoder, &mips);
    encoder_close(&encoder);
    return cooked;
}

Cooked cook_texture(const CookRequest *request, const TextureRecipe *recipe, Crew *crew) {
    Arena scratch = {0};
    Bench bench = {&scratch, request->diags, crew, request->file, request->name};
    TextureRecipe settled = with_options(*recipe);
    Image image;
    Cooked cooked =
        channels_gather(&bench, &settled, &image) ? cook_image(request, &bench, &settled, image) : (Cooked){0};
    arena_free(&scratch);
    return cooked;
}

void cook_check_texture(const CookRequest *request, const TextureRecipe *recipe) {
    Arena scratch = {0};
    Bench bench = {&scratch, request->diags, NULL, request->file, request->name};
    TextureRecipe settled = with_options(*recipe);
    Image image;
    TexturePlan plan;
    if (channels_gather(&bench, &settled, &image))
        texture_plan(&bench, &settled, &image, &plan);
    arena_free(&scratch);
}

// It is raw, so that every platform can take it.
Cooked cook_placeholder_texture(const CookRequest *request) {
    static const uint8_t colours[2][4] = {{255, 0, 255, 255}, {0, 0, 0, 255}};
    Image image = image_create(request->arena, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, IMAGE_8);
    for (size_t y = 0; y < PLACEHOLDER_SIDE; y++)
        for (size_t x = 0; x < PLACEHOLDER_SIDE; x++)
            memcpy((uint8_t *)image_row(&image, y) + 4 * x, colours[((x ^ y) / PLACEHOLDER_SQUARE) % 2], 4);
    return cook_image(request, &(Bench){request->arena, request->diags, .name = request->name},
                      &(TextureRecipe){.options.family = FAMILY_RAW}, image);
}
