// Why an image cannot be read. The decoder's process finds most of these, and Precast reports them.
#pragma once

#include "texture/image.h"

#define IMAGE_SAVE_AGAIN "save it again from the program that made it, or restore it from version control"

enum { IMAGE_MAX_BYTES = 1 << 30 };

// Zero if there is none.
typedef struct ImageFault {
    DiagCode code;
    const char *predicate; // What the image "is" or "has".
    const char *fix;
} ImageFault;

static inline ImageFault image_damage(const char *predicate) {
    return (ImageFault){DIAG_IMAGE_DAMAGED, predicate, IMAGE_SAVE_AGAIN};
}

// It need have no pixels yet.
ImageFault image_size_fault(Arena *arena, const Image *image);
