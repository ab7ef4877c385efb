// Reading files by path, outside a build and inside one.
#pragma once

#include "base/reader.h"
#include "os/files.h"

// Offers only read_file, and records nothing.
typedef struct PlainReader {
    Reader reader;
    Arena *arena;
    FileSystem *fs;
    Str root;
} PlainReader;

PlainReader plain_reader(Arena *arena, FileSystem *fs, Str root);

// What a reader answers after a read that gave these bytes or this errno value.
Found plain_file_found(const PlainReader *plain, Str path, Str bytes, int error);
