#include "texture/dds.h"

bool dds_decode(const Bench *bench, const ImageSource *source, Image *image) {
    (void)image;
    return image_refuse(bench, source, DIAG_WRONG_FORMAT, STR("is DDS, which Precast does not read"), "save it as PNG");
}
