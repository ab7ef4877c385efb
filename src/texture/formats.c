#include "texture/formats.h"

// Compressing so few pixels saves nothing, and they are often a palette whose colours must not bleed.
enum { MOST_PIXELS_KEPT_RAW = 256 };

const FormatTraits TEXTURE_FORMATS[PCF_TEXTURE_FORMAT_COUNT] = {
    [PC_TEXTURE_RGBA8] = {"rgba8", FAMILY_RAW, IMAGE_8, 4},
    [PC_TEXTURE_R8] = {"r8", FAMILY_RAW, IMAGE_8, 1},
    [PC_TEXTURE_RG8] = {"rg8", FAMILY_RAW, IMAGE_8, 2},
    [PC_TEXTURE_R16] = {"r16", FAMILY_RAW, IMAGE_16, 1},
    [PC_TEXTURE_RGBA16F] = {"rgba16f", FAMILY_RAW, IMAGE_FLOAT, 4},
    [PC_TEXTURE_BC1] = {"bc1", FAMILY_BC, IMAGE_8, 4},
    [PC_TEXTURE_BC3] = {"bc3", FAMILY_BC, IMAGE_8, 4},
    [PC_TEXTURE_BC4] = {"bc4", FAMILY_BC, IMAGE_8, 1},
    [PC_TEXTURE_BC5] = {"bc5", FAMILY_BC, IMAGE_8, 2},
    [PC_TEXTURE_BC7] = {"bc7", FAMILY_BC, IMAGE_8, 4},
    [PC_TEXTURE_ASTC_4X4] = {"astc_4x4", FAMILY_ASTC, IMAGE_8, 4},
    [PC_TEXTURE_ASTC_6X6] = {"astc_6x6", FAMILY_ASTC, IMAGE_8, 4},
    [PC_TEXTURE_ASTC_8X8] = {"astc_8x8", FAMILY_ASTC, IMAGE_8, 4},
};

const char *const TEXTURE_USAGES[] = {"color", "data", "normal", NULL};

// A rule for an image or a scene covers all its uses, and a format of few channels cannot be meant for each of them.
static bool is_named_and_fits(const TextureRecipe *recipe) {
    static const uint32_t least_channels[] = {[PC_TEXTURE_COLOR] = 4, [PC_TEXTURE_DATA] = 1, [PC_TEXTURE_NORMAL] = 2};
    return recipe->options.choice == FORMAT_NAMED &&
           TEXTURE_FORMATS[recipe->options.format].channel_count >= least_channels[recipe->usage];
}

// A GPU reads missing channels as 0, and missing alpha as 1. So no automatic format changes what a shader sees.
static pc_texture_format automatic_format(const TextureRecipe *recipe, const Image *image, const TexturePlan *plan) {
    const TextureOptions *options = &recipe->options;
    bool is_small = options->choice == FORMAT_SMALL && !plan->has_alpha;
    if (image->depth == IMAGE_FLOAT && recipe->usage != PC_TEXTURE_NORMAL)
        return PC_TEXTURE_RGBA16F;
    if (options->family == FAMILY_RAW || plan->width * plan->height <= MOST_PIXELS_KEPT_RAW)
        return PC_TEXTURE_RGBA8;
    if (options->family == FAMILY_ASTC)
        return is_small && recipe->usage != PC_TEXTURE_NORMAL ? PC_TEXTURE_ASTC_6X6 : PC_TEXTURE_ASTC_4X4;
    if (recipe->usage == PC_TEXTURE_NORMAL)
        return plan->has_alpha ? PC_TEXTURE_BC7 : PC_TEXTURE_BC5;
    if (recipe->usage == PC_TEXTURE_DATA && !plan->has_alpha && image_channel_is(image, 2, false)) {
        if (image_channel_is(image, 1, false))
            return PC_TEXTURE_BC4;
        return is_small ? PC_TEXTURE_BC1 : PC_TEXTURE_BC5;
    }
    return is_small ? PC_TEXTURE_BC1 : PC_TEXTURE_BC7;
}

static void fit_within(TexturePlan *plan, uint32_t max_side) {
    uint32_t longest = MAX(plan->width, plan->height);
    if (!max_side || longest <= max_side)
        return;
    plan->width = MAX((plan->width * max_side + longest / 2) / longest, 1);
    plan->height = MAX((plan->height * max_side + longest / 2) / longest, 1);
}

static uint32_t whole_blocks(uint32_t side, uint32_t max_side) {
    uint32_t rounded = (side + 3) / 4 * 4;
    return max_side && rounded > max_side && rounded > 4 ? rounded - 4 : rounded;
}

// If "max" has changed the size already, a few pixels more or less are no news.
static void round_to_blocks(const Bench *bench, const Image *image, uint32_t max_side, TexturePlan *plan) {
    bool is_scaled = plan->width != image->width || plan->height != image->height;
    plan->width = whole_blocks(plan->width, max_side);
    plan->height = whole_blocks(plan->height, max_side);
    if (is_scaled || (plan->width == image->width && plan->height == image->height))
        return;
    diag_report(bench->diags, DIAG_TEXTURE_CHANGED, place_of_file(bench->file),
                "\"%.*s\" is stretched from %u x %u to %u x %u, since Direct3D takes %s only in multiples of four",
                STR_ARG(bench->name), image->width, image->height, plan->width, plan->height,
                TEXTURE_FORMATS[plan->format].name);
    diag_note(bench->diags, "fix: save it at such a size, or give it a rule with \"texture\": {\"format\": \"rgba8\"}");
}

static void warn_of_losses(const Bench *bench, const TextureRecipe *recipe, const Image *image, TexturePlan *plan) {
    const FormatTraits *format = &TEXTURE_FORMATS[plan->format];
    if (image->depth == IMAGE_FLOAT && format->depth != IMAGE_FLOAT && recipe->usage != PC_TEXTURE_NORMAL) {
        diag_report(bench->diags, DIAG_TEXTURE_CHANGED, place_of_file(bench->file),
                    "\"%.*s\" has a high dynamic range, and %s holds nothing above 1", STR_ARG(bench->name),
                    format->name);
        diag_note(bench->diags, "fix: give it the format \"auto\" or \"rgba16f\"");
    }
    if (plan->has_alpha && plan->format == PC_TEXTURE_BC1 && !(recipe->alpha_cutoff > 0)) {
        diag_report(bench->diags, DIAG_TEXTURE_CHANGED, place_of_file(bench->file),
                    "\"%.*s\" has alpha, and in bc1 a pixel is either opaque or transparent black",
                    STR_ARG(bench->name));
        diag_note(bench->diags, "fix: give it an \"alpha_cutoff\", or the format \"small\" or \"bc7\"");
    }
    plan->has_alpha &= format->channel_count == 4;
}

static bool platform_takes(const Bench *bench, TextureFamily family, const FormatTraits *format) {
    if (family == FAMILY_UNSAID || format->family == FAMILY_RAW || format->family == family)
        return true;
    diag_report(bench->diags, DIAG_WRONG_FORMAT, place_of_file(bench->file),
                "a rule gives \"%.*s\" the format %s, which the platform's \"textures\" rule out", STR_ARG(bench->name),
                format->name);
    diag_note(bench->diags, "fix: give that rule a \"platform\", or the format \"auto\" or \"small\"");
    return false;
}

bool texture_plan(const Bench *bench, const TextureRecipe *recipe, const Image *image, TexturePlan *plan) {
    const TextureOptions *options = &recipe->options;
    *plan = (TexturePlan){.usage = recipe->usage,
                          .has_alpha = !image_channel_is(image, 3, true),
                          .width = image->width,
                          .height = image->height,
                          .level_count = 1};
    fit_within(plan, options->max_side);
    plan->format = is_named_and_fits(recipe) ? options->format : automatic_format(recipe, image, plan);
    if (!platform_takes(bench, options->family, &TEXTURE_FORMATS[plan->format]))
        return false;
    plan->is_srgb = recipe->usage == PC_TEXTURE_COLOR && pcf_texture_layout_of(plan->format)->vk_formats[1];
    if (TEXTURE_FORMATS[plan->format].family == FAMILY_BC)
        round_to_blocks(bench, image, options->max_side, plan);
    warn_of_losses(bench, recipe, image, plan);
    while (!options->has_no_mips && MAX(plan->width, plan->height) >> plan->level_count)
        plan->level_count++;
    return true;
}
