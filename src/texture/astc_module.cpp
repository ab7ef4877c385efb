// libastcenc behind a C interface.
#include "texture/astc.h"

#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>

namespace {

const astcenc_swizzle AS_IT_IS = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

const char *failure(astcenc_error status) {
    return status == ASTCENC_SUCCESS ? nullptr : astcenc_get_error_string(status);
}

astcenc_context *from(void *context) {
    return static_cast<astcenc_context *>(context);
}

const char *open(const AstcSetup *setup, void **context) {
    astcenc_config config;
    astcenc_context *opened = nullptr;
    astcenc_error status = astcenc_config_init(
        setup->is_srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, setup->block_side, setup->block_side, 1,
        setup->quality, setup->thread_count ? ASTCENC_FLG_SELF_DECOMPRESS_ONLY : ASTCENC_FLG_DECOMPRESS_ONLY, &config);
    if (status == ASTCENC_SUCCESS)
        status = astcenc_context_alloc(&config, setup->thread_count ? setup->thread_count : 1, &opened);
    *context = opened;
    return failure(status);
}

const char *encode(void *context, const AstcWork *work, uint32_t thread) {
    void *slice = work->pixels;
    astcenc_image image = {work->width, work->height, 1, ASTCENC_TYPE_U8, &slice};
    return failure(astcenc_compress_image(from(context), &image, &AS_IT_IS, work->blocks, work->size, thread));
}

void reset(void *context) {
    astcenc_compress_reset(from(context));
}

const char *decode(void *context, const AstcWork *work) {
    void *slice = work->pixels;
    astcenc_image image = {work->width, work->height, 1, ASTCENC_TYPE_U8, &slice};
    return failure(astcenc_decompress_image(from(context), work->blocks, work->size, &image, &AS_IT_IS, 0));
}

void close(void *context) {
    astcenc_context_free(from(context));
}

} // namespace

extern "C" const AstcFunctions *precast_astc() {
    static const AstcFunctions functions = {open, encode, reset, decode, close};
    return &functions;
}
