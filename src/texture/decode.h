// From an image file's bytes to pixels. The format is told by the content.
#pragma once

#include "texture/image.h"
#include "texture/recipe.h"

#define DECODER_FIX "install Precast again, with all of lib/precast"

// Whether a file of this name is an image that Precast reads.
bool image_has_extension(Str name);

// Such as "WebP", if the bytes are of a format that is known and not read. Otherwise null.
const char *image_unread_format(Str bytes);

// These two return false after an error.
bool image_decode(const Bench *bench, const ImageSource *source, Image *image);
// Whether it keeps to the limits. It need have no pixels yet.
bool image_fits(const Bench *bench, const ImageSource *source, const Image *image);

// For the doctor.
bool image_decoder_works(Arena *arena, Str *detail);
