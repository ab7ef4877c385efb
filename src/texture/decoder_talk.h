// What Precast and its image decoder say over their channel.
//
// Precast sends the file's size as a uint64_t, then its bytes. The decoder replies with the size that the header
// claims, and waits for one byte as leave to go on. Then it replies again, and sends the pixels.
#pragma once

#include <stdint.h>

#define DECODER_PROGRAM "lib/precast/decode-image"

enum { IMAGE_MAX_BYTES = 1 << 30 };

typedef struct DecoderReply {
    uint32_t width;
    uint32_t height;
    uint32_t depth;    // An ImageDepth.
    char failure[116]; // Empty if all is well.
} DecoderReply;
