// What the product leaves to other programs. The IFC reader runs in this one, and no other starts.
#include "fuzz.h"
#include "wrapping.h"

#include "import/child.h"
#include "import/ifc/program/ifc.h"
#include "os/process.h"
#include "texture/decode.h"

#include <errno.h>

STAND_IN(int, os_child_start, Arena *arena, const ChildSetup *setup, Channel *channel) {
    (void)arena, (void)setup, (void)channel;
    return ENOENT;
}

STAND_IN(void, import_in_child, Import *import, const ChildReader *reader) {
    if (strcmp(reader->program, "read-ifc") == 0)
        read_model(import);
    else
        REAL(import_in_child)(import, reader);
}

// Every image is the same, so that materials get as far as their textures.
STAND_IN(bool, image_decode, const Bench *bench, const ImageSource *source, Image *image) {
    (void)source;
    *image = image_create(bench->arena, 2, 2, IMAGE_8);
    memset(image->pixels, 0xc0, image_size(image));
    return true;
}
