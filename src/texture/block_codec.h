// Whole images in the BC formats.
#pragma once

#include "texture/blocks/blocks.h"
#include "texture/image.h"

// Both are for images of eight bits. A block that overhangs the edge repeats the last pixels.
void blocks_encode_image(Crew *crew, BlockEncoder *encode, const BlockSetup *setup, const Image *image, uint8_t *bytes);
void blocks_decode_image(BlockKind kind, const uint8_t *bytes, const Image *image);

BlockKind block_kind_of(pc_texture_format format);
