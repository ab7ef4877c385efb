// What Precast and its image decoder say over their channel.
//
// Precast sends a request and the file's bytes. The decoder sends a reply, and unless that has a fault, the pixels.
#pragma once

#include <stdint.h>

#define DECODER_PROGRAM "lib/precast/decode-image"

typedef struct DecoderRequest {
    uint64_t size;
    char format[8]; // Such as "PNG".
} DecoderRequest;

typedef struct DecoderReply {
    uint32_t width;
    uint32_t height;
    uint32_t depth;      // An ImageDepth.
    uint32_t code;       // With the next two, an ImageFault.
    char predicate[200]; // Empty if all is well.
    char fix[200];
} DecoderReply;
