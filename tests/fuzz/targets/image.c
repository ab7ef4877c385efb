// A PSD or DDS file, the two kinds of image that are decoded here.
#include "fuzz/fuzz.h"

#include "texture/dds.h"
#include "texture/psd.h"

bool fuzz_image(Arena *arena, Str input) {
    Image image = {0};
    bool is_psd = str_starts_with(input, "8BPS");
    if ((!is_psd && !str_starts_with(input, "DDS ")) ||
        (is_psd ? psd_decode : dds_decode)(arena, input, &image).predicate)
        return false;
    hash_quick((Str){image.pixels, image_size(&image)});
    return true;
}
