#include "texture/fault.h"

#include "runtime/texture_format.h"

ImageFault image_size_fault(Arena *arena, const Image *image) {
    if (!image->width || !image->height)
        return image_damage("has no pixels");
    bool is_too_long = MAX(image->width, image->height) > PCF_TEXTURE_MAX_SIDE;
    if (!is_too_long && image_size(image) <= IMAGE_MAX_BYTES)
        return (ImageFault){0};
    Str predicate = str_format(arena, "is %u x %u, past the limit of %s", image->width, image->height,
                               is_too_long ? "16384 pixels a side" : "1 GiB of pixels");
    return (ImageFault){DIAG_LIMIT, predicate.data, "scale it down, or split it"};
}
