#include "texture/astc_codec.h"

#include "os/program.h"
#include "texture/astc.h"

// An image goes to the library in strips, so that the crew can grow or shrink between them.
enum { BLOCKS_FOR_A_THREAD = 1 << 14 };

struct Astc {
    const Bench *bench;
    const AstcFunctions *functions;
    void *context;
    pc_texture_format format;
    uint32_t thread_count;
    AstcWork work;
    const char **failures; // For each thread.
};

static AstcEntry *load(Arena *arena, Str *reason) {
    return (AstcEntry *)os_module_function(arena, "astc", "precast_astc", reason);
}

bool astc_works(Arena *arena, Str *detail) {
    return load(arena, detail) != NULL;
}

static bool succeeds(const Bench *bench, const char *failure) {
    if (failure)
        diag_report(bench->diags, DIAG_TOOL_FAILED, place_of_file(bench->file), "astcenc fails on \"%.*s\" with %s",
                    STR_ARG(bench->name), failure);
    return !failure;
}

static Astc *open_with(const Bench *bench, const AstcSetup *setup) {
    Str reason = {0};
    AstcEntry *entry = load(bench->arena, &reason);
    if (!entry) {
        diag_report(bench->diags, DIAG_PART_MISSING, place_of_file(bench->file),
                    "\"%.*s\" needs the ASTC module, which cannot be loaded: %.*s", STR_ARG(bench->name),
                    STR_ARG(reason));
        diag_note(bench->diags, "fix: " ASTC_FIX);
        return NULL;
    }
    Astc *astc = ARENA_NEW(bench->arena, Astc);
    *astc = (Astc){bench, entry(), .thread_count = setup->thread_count,
                   .failures = ARENA_ARRAY(bench->arena, const char *, setup->thread_count)};
    return succeeds(bench, astc->functions->open(setup, &astc->context)) ? astc : NULL;
}

Astc *astc_open(const Bench *bench, const TexturePlan *plan, Effort effort) {
    static const float presets[] = {[EFFORT_FAST] = 10, [EFFORT_NORMAL] = 60, [EFFORT_BEST] = 98};
    Astc *astc = open_with(bench, &(AstcSetup){pcf_texture_layout_of(plan->format)->block_side, plan->is_srgb,
                                               presets[effort], bench->crew ? (uint32_t)bench->crew->size : 1});
    if (astc)
        astc->format = plan->format;
    return astc;
}

static void join_in(void *user, size_t thread) {
    Astc *astc = user;
    astc->failures[thread] = astc->functions->encode(astc->context, &astc->work, (uint32_t)thread);
}

bool astc_encode(Astc *astc, const Image *level, uint8_t *bytes) {
    uint32_t side = pcf_texture_layout_of(astc->format)->block_side;
    uint32_t strip = BLOCKS_FOR_A_THREAD * astc->thread_count / (level->width / side + 1) * side;
    for (uint32_t top = 0; top < level->height; top += strip) {
        uint32_t height = MIN(strip, level->height - top);
        size_t size = pcf_texture_level(astc->format, level->width, height, 0).size;
        astc->work = (AstcWork){level->width, height, image_row(level, top), bytes, size};
        crew_share(astc->bench->crew, astc->thread_count, join_in, astc);
        astc->functions->reset(astc->context);
        bytes += size;
        for (size_t i = 0; i < astc->thread_count; i++)
            if (!succeeds(astc->bench, astc->failures[i]))
                return false;
    }
    return true;
}

void astc_close(Astc *astc) {
    astc->functions->close(astc->context);
}

bool astc_decode(const Bench *bench, const pc_texture_view *texture, const pc_texture_level *level,
                 const Image *image) {
    Astc *astc = open_with(bench, &(AstcSetup){texture->block_width, .is_srgb = texture->is_srgb});
    if (!astc)
        return false;
    AstcWork work = {image->width, image->height, image->pixels, (uint8_t *)level->bytes, level->size};
    bool is_decoded = succeeds(bench, astc->functions->decode(astc->context, &work));
    astc_close(astc);
    return is_decoded;
}
