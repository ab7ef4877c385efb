// Files that cmake/Embed.cmake compiles into the program. The name is the file's, with "_" for each other mark.
#pragma once

#include "base/str.h"

#define EMBEDDED_FILE(name)                       \
    extern const unsigned char embedded_##name[]; \
    extern const size_t embedded_##name##_size

#define EMBEDDED(name) ((Str){(const char *)embedded_##name, embedded_##name##_size})
